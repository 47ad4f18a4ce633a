// SPDX-License-Identifier: LGPL-2.1-only

/* The one sample that a query leads to, or why there is none. */
#include "libcore/report/selection-warnings.h"

typedef bool finder(const struct ksl_series *series, const struct ksl_selection *selection,
		    struct ksl_sample *longest);

static bool find_ended(const struct ksl_series *series, const struct ksl_selection *selection,
		       struct ksl_sample *longest)
{
	size_t count = 1;

	return ksl_series_worst(series, selection, longest, &count);
}

static bool find_open(const struct ksl_series *series, const struct ksl_selection *selection,
		      struct ksl_sample *longest)
{
	struct ksl_table *table = ksl_table_new(series, selection, KSL_BY_CPU);
	const struct ksl_open_wait *waits;

	if (!table)
		return false;
	if (ksl_table_open_waits(table, &waits))
		*longest = waits->sample;
	ksl_table_free(table);
	return true;
}

static bool find_longest(const struct ksl_write_job *job, finder *find, struct ksl_sample *worst)
{
	for (size_t i = 0; i < job->series.count; i++) {
		struct ksl_sample sample = {0};

		if (!find(job->series.items[i], job->selection, &sample))
			return false;
		if (sample.series && (!worst->series || sample.duration > worst->duration))
			*worst = sample;
	}
	return true;
}

static void add_reason(const char *text, const struct ksl_analysis *run, void *error)
{
	(void)run;
	ksl_error_append(error, "; %s", text);
}

bool ksl_query_find_worst(const struct ksl_query *query, struct ksl_sample *worst,
			  struct ksl_error *error)
{
	struct ksl_writer writer = {.warning = add_reason, .warning_context = error};
	struct ksl_write_job job;

	*worst = (struct ksl_sample){0};
	if (!ksl_write_job_begin(&job, &writer, query, error))
		return false;
	if (!find_longest(&job, find_ended, worst) ||
	    (!worst->series && !find_longest(&job, find_open, worst)))
		return ksl_no_memory(error);
	if (!worst->series && error) {
		ksl_error_set(error, "no sample is selected");
		ksl_warn_of_missing_samples(&job);
		ksl_warn_of_empty_pairs(&job);
	}
	return worst->series != NULL;
}
