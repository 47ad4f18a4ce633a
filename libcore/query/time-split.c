// SPDX-License-Identifier: LGPL-2.1-only
#include "libcore/query/filter.h"

static const struct {
	const char *name;
	const char *metrics[2];
} activities[KSL_ACTIVITIES] = {
	[KSL_RUNNING] = {"running", {"running"}},
	[KSL_WAITING_FOR_CPU] = {"waiting for a CPU", {"wakeup", "preempted"}},
	[KSL_BLOCKED] = {"blocked", {"blocked"}},
	[KSL_ASLEEP] = {"asleep", {"sleep"}},
};

const char *ksl_activity_name(enum ksl_activity activity)
{
	return activities[activity].name;
}

static double time_within(const struct ksl_filter *filter, const ksl_sample_list *list,
			  size_t first, const struct ksl_selection *selection)
{
	double total = 0;

	for (size_t i = first; i < list->count; i++) {
		const struct ksl_stored_sample *sample = &list->items[i];
		int64_t start = KSL_MAX(sample->end - sample->duration, selection->from);
		int64_t end = KSL_MIN(sample->end, selection->to);

		if (ksl_filter_passes(filter, sample) && start < end)
			total += (double)(end - start);
	}
	return total;
}

static bool add_time(const struct ksl_series *series, const struct ksl_selection *selection,
		     double *total)
{
	struct ksl_filter filter;
	bool ready = ksl_filter_init(&filter, series, selection);

	if (ready)
		*total += time_within(&filter, &series->samples, filter.first, selection) +
			  time_within(&filter, &series->open_waits, 0, selection);
	ksl_filter_release(&filter);
	return ready;
}

bool ksl_analysis_split_time(const struct ksl_analysis *analysis,
			     const struct ksl_selection *selection, struct ksl_time_split *split)
{
	double whole = 0;

	*split = (struct ksl_time_split){0};
	for (size_t activity = 0; activity < KSL_ACTIVITIES; activity++) {
		const char *const *metrics = activities[activity].metrics;

		split->known[activity] = true;
		for (size_t i = 0; i < KSL_LENGTH(activities->metrics) && metrics[i]; i++) {
			const struct ksl_series *series =
				ksl_analysis_find_series(analysis, metrics[i], NULL);

			if (!series)
				split->known[activity] = false;
			else if (!add_time(series, ksl_selection_or_all(selection),
					   &split->durations[activity]))
				return false;
		}
		whole += split->durations[activity];
	}
	for (size_t activity = 0; whole > 0 && activity < KSL_ACTIVITIES; activity++)
		split->shares[activity] = split->durations[activity] / whole;
	return true;
}
