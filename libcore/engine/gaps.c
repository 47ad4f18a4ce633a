// SPDX-License-Identifier: LGPL-2.1-only
#include "libcore/engine/gaps.h"

#include <stdlib.h>

static int order_by_start(const void *a, const void *b)
{
	const struct ksl_gap *left = a, *right = b;

	return left->start != right->start ? KSL_COMPARE(left->start, right->start)
					   : KSL_COMPARE(left->cpu, right->cpu);
}

static int order_by_cpu(const void *a, const void *b)
{
	const struct ksl_gap *left = a, *right = b;

	return left->cpu != right->cpu ? KSL_COMPARE(left->cpu, right->cpu) : order_by_start(a, b);
}

bool ksl_gaps_add(struct ksl_gaps *gaps, const struct ksl_gap *found, size_t count)
{
	for (size_t i = 0; i < count; i++) {
		struct ksl_gap anywhere = found[i];

		anywhere.cpu = KSL_NO_CPU;
		if (!KSL_PUSH(gaps->by_start, found[i]) || !KSL_PUSH(gaps->reach, found[i]) ||
		    !KSL_PUSH(gaps->reach, anywhere))
			return false;
	}
	return true;
}

void ksl_gaps_index(struct ksl_gaps *gaps)
{
	ksl_sort(gaps->by_start.items, gaps->by_start.count, sizeof(struct ksl_gap),
		 order_by_start);
	ksl_sort(gaps->reach.items, gaps->reach.count, sizeof(struct ksl_gap), order_by_cpu);
	for (size_t i = 1; i < gaps->reach.count; i++) {
		struct ksl_gap *gap = &gaps->reach.items[i];

		if (gap[-1].cpu == gap->cpu)
			gap->end = KSL_MAX(gap->end, gap[-1].end);
	}
}

void ksl_gaps_release(struct ksl_gaps *gaps)
{
	free(gaps->by_start.items);
	free(gaps->reach.items);
}

bool ksl_gaps_overlap(const struct ksl_gaps *gaps, int cpu, int64_t start, int64_t end)
{
	const struct ksl_gap *reach = gaps->reach.items;
	size_t after;

	KSL_BISECT(after, 0, gaps->reach.count,
		   reach[after].cpu < cpu || (reach[after].cpu == cpu && reach[after].start < end));
	return after && reach[after - 1].cpu == cpu && reach[after - 1].end > start;
}
