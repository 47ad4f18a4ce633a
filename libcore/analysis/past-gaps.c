/* SPDX-License-Identifier: LGPL-2.1-only */
#include "libcore/analysis/past-gaps.h"

#include <string.h>

/* A sample that ends from now on needs only each CPU's latest. A few end a little earlier. */
#define RECENT_GAPS 256

static bool is_open(const struct ksl_gap *gap)
{
	return gap->end == INT64_MAX;
}

static int order_by_start(const void *a, const void *b)
{
	return KSL_COMPARE(((const struct ksl_gap *)a)->start, ((const struct ksl_gap *)b)->start);
}

static bool is_known(const struct ksl_past_gaps *past, const struct ksl_gap *gap)
{
	const struct ksl_gap *all = past->all.items;
	size_t at;

	if (past->has_forgotten && gap->start <= past->forgotten_until && !is_open(gap))
		return true;
	KSL_BISECT(at, 0, past->all.count, all[at].start < gap->start);
	for (; at < past->all.count && all[at].start == gap->start; at++) {
		if (all[at].cpu == gap->cpu && all[at].end == gap->end)
			return true;
	}
	return false;
}

bool ksl_past_gaps_recall(const struct ksl_past_gaps *past, struct ksl_gaps *gaps)
{
	bool added = ksl_gaps_add(gaps, past->all.items, past->all.count);

	gaps->by_start.count = 0;
	return added;
}

bool ksl_past_gaps_add_new(const struct ksl_past_gaps *past, const struct ksl_gap *reported,
			   size_t count, struct ksl_gaps *gaps)
{
	for (size_t i = 0; i < count; i++) {
		if (!is_known(past, &reported[i]) && !ksl_gaps_add(gaps, &reported[i], 1))
			return false;
	}
	return true;
}

static void forget_old(struct ksl_past_gaps *past, int64_t now)
{
	struct ksl_gap *all = past->all.items;
	size_t ended = 0, kept = past->all.count;
	bool has_later[KSL_MAX_CPUS] = {0};

	for (size_t i = past->all.count; i--;) {
		bool *later = &has_later[(unsigned int)all[i].cpu % KSL_MAX_CPUS];

		if (all[i].end >= now || ++ended <= RECENT_GAPS || !*later) {
			*later |= all[i].end < now;
			all[--kept] = all[i];
		} else if (!past->has_forgotten || all[i].start > past->forgotten_until) {
			past->has_forgotten = true;
			past->forgotten_until = all[i].start;
		}
	}
	past->all.count -= kept;
	if (kept)
		memmove(all, all + kept, past->all.count * sizeof(*all));
}

bool ksl_past_gaps_keep(struct ksl_past_gaps *past, struct ksl_gaps *gaps, int64_t now)
{
	size_t listed = 0;

	for (size_t i = 0; i < gaps->by_start.count; i++) {
		struct ksl_gap gap = gaps->by_start.items[i];

		if (is_open(&gap))
			continue;
		gaps->by_start.items[listed++] = gap;
		if (!KSL_PUSH(past->all, gap))
			return false;
	}
	gaps->by_start.count = listed;
	ksl_sort(past->all.items, past->all.count, sizeof(struct ksl_gap), order_by_start);
	forget_old(past, now);
	return true;
}
