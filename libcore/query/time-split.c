// SPDX-License-Identifier: LGPL-2.1-only
#include "libcore/query/filter.h"

const char *ksl_activity_name(enum ksl_activity activity)
{
	static const char *const names[] = {[KSL_RUNNING] = "running",
					    [KSL_WAITING_FOR_CPU] = "waiting for a CPU",
					    [KSL_BLOCKED] = "blocked",
					    [KSL_ASLEEP] = "asleep"};

	return names[activity];
}

bool ksl_options_add_activities(struct ksl_options *options)
{
	for (size_t i = 0; i < ksl_builtin_metric_count(); i++) {
		if (ksl_metric_kinds[i].activities &&
		    !ksl_options_add_metric(options, ksl_metric_kinds[i].metric.name))
			return false;
	}
	return true;
}

bool ksl_series_is_activity(const struct ksl_series *series, enum ksl_activity activity)
{
	return series->kind->activities & 1U << activity;
}

static double time_within(const struct ksl_filter *filter, const ksl_sample_list *list,
			  size_t first, const struct ksl_selection *selection)
{
	double total = 0;

	for (size_t i = first; i < list->count; i++) {
		const struct ksl_stored_sample *sample = &list->items[i];
		int64_t start = KSL_MAX(sample->end - sample->duration, selection->from);
		int64_t end = KSL_MIN(sample->end, selection->to);

		ksl_storage_keep_level_at(filter->series->storage, i);
		if (!ksl_filter_passes(filter, sample))
			continue;
		if (list == &filter->series->samples && filter->series->pools.count)
			total += ksl_total_value(filter->series->pools.items[i].tally.total);
		else if (start < end)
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
		split->known[activity] = true;
		for (size_t i = 0; i < ksl_builtin_metric_count(); i++) {
			if (!(ksl_metric_kinds[i].activities & 1U << activity))
				continue;

			const struct ksl_series *series = ksl_analysis_find_series(
				analysis, ksl_metric_kinds[i].metric.name, NULL);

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
