// SPDX-License-Identifier: LGPL-2.1-only

/* The shape of the selected samples: their histogram and their worst. */
#include "libcore/query/filter.h"

#include <stdlib.h>

/* A pool's buckets are narrower, and none lies across two of these. */
static bool add_pool(struct ksl_histogram *histogram, const struct ksl_pool *pool)
{
	struct ksl_pool_bucket *buckets = ksl_pool_buckets(pool);
	bool added = buckets != NULL;

	for (size_t i = 0; added && i < pool->used; i++)
		histogram->counts[ksl_histogram_bucket(buckets[i].up_to)] += buckets[i].count;
	free(buckets);
	return added;
}

bool ksl_series_histogram(const struct ksl_series *series, const struct ksl_selection *selection,
			  struct ksl_histogram *histogram)
{
	struct ksl_filter filter;
	bool ready = ksl_filter_init(&filter, series, selection);

	*histogram = (struct ksl_histogram){0};
	for (size_t i = filter.first; ready && i < filter.end; i++) {
		const struct ksl_stored_sample *sample = ksl_scanned_sample(series, i);

		if (!ksl_filter_passes(&filter, sample))
			continue;
		if (series->pools.count)
			ready = add_pool(histogram, &series->pools.items[i]);
		else
			histogram->counts[ksl_histogram_bucket(sample->duration)]++;
	}
	ksl_filter_release(&filter);
	return ready;
}

/* Of equal samples the earlier one counts as worse, to agree with max_at. */
static int order_worst_first(const void *a, const void *b)
{
	const struct ksl_sample *left = a, *right = b;

	return left->duration != right->duration ? KSL_COMPARE(right->duration, left->duration)
						 : KSL_COMPARE(left->index, right->index);
}

/* `heap` has its mildest sample first; `sample` takes that one's place. */
static void replace_mildest(struct ksl_sample *heap, size_t count, struct ksl_sample sample)
{
	size_t at = 0;

	for (size_t child = 1; child < count; at = child, child = 2 * at + 1) {
		child += child + 1 < count && order_worst_first(&heap[child + 1], &heap[child]) > 0;
		if (order_worst_first(&heap[child], &sample) < 0)
			break;
		heap[at] = heap[child];
	}
	heap[at] = sample;
}

bool ksl_series_worst(const struct ksl_series *series, const struct ksl_selection *selection,
		      struct ksl_sample *worst, size_t *count)
{
	struct ksl_filter filter;
	bool ready = ksl_filter_init(&filter, series, selection);
	size_t room = ready ? KSL_MIN(*count, series->samples.count) : 0;

	for (size_t i = 0; i < room; i++)
		worst[i] = (struct ksl_sample){.duration = -1};
	for (size_t i = filter.first; room && i < filter.end; i++) {
		const struct ksl_stored_sample *sample = ksl_scanned_sample(series, i);

		if (sample->duration > worst[0].duration && ksl_filter_passes(&filter, sample))
			replace_mildest(worst, room, ksl_series_sample(series, i));
	}
	ksl_sort(worst, room, sizeof(*worst), order_worst_first);
	KSL_BISECT(*count, 0, room, worst[*count].duration >= 0);
	ksl_filter_release(&filter);
	return ready;
}
