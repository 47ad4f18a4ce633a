// SPDX-License-Identifier: LGPL-2.1-only
#include "libcore/query/event-deltas.h"

#include "libcore/query/filter.h"

#include <stdlib.h>

struct ksl_followed_series {
	struct ksl_filter filter;
	size_t place; /* for ksl_series_ending_at() */
};

bool ksl_event_deltas_init(struct ksl_event_deltas *deltas, const ksl_series_list *series,
			   const struct ksl_selection *selection)
{
	*deltas = (struct ksl_event_deltas){
		.series = ksl_array_new(series->count, sizeof(*deltas->series)),
		.found = ksl_array_new(series->count, sizeof(*deltas->found)),
	};

	bool ready = deltas->series && deltas->found;

	for (size_t i = 0; ready && i < series->count; i++) {
		ready = ksl_filter_init(&deltas->series[i].filter, series->items[i], selection);
		deltas->series_count++;
	}
	return ready;
}

void ksl_event_deltas_release(struct ksl_event_deltas *deltas)
{
	for (size_t i = 0; i < deltas->series_count; i++)
		ksl_filter_release(&deltas->series[i].filter);
	free(deltas->series);
	free(deltas->found);
}

size_t ksl_event_deltas_find(struct ksl_event_deltas *deltas, const struct ksl_event *event)
{
	size_t count = 0;

	for (size_t i = 0; i < deltas->series_count; i++) {
		struct ksl_followed_series *followed = &deltas->series[i];
		const struct ksl_series *series = followed->filter.series;
		size_t index = ksl_series_ending_at(series, event, &followed->place);

		if (index != KSL_NO_SAMPLE &&
		    followed->filter.attributes[series->samples.items[index].attributes_id])
			deltas->found[count++] = ksl_series_sample(series, index);
	}
	return count;
}
