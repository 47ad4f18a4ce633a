// SPDX-License-Identifier: LGPL-2.1-only
#include "cli/misses.h"

#include "libcore/base/text.h"
#include "libcore/pair/measure.h"
#include "libcore/query/selection.h"
#include "libcore/report/summary.h"

static bool warn_if_outside_trace(const struct job *job)
{
	const struct ksl_selection *selection = job->selection;
	const struct ksl_summary *trace = job->summary;
	bool outside =
		trace->events && (selection->from > trace->end || selection->to < trace->start);

	if (outside)
		job_warning(job, "the selected time is outside the trace, which runs from %s to %s",
			    ksl_format_time(trace->start, trace->unit, KSL_NANOSECONDS).text,
			    ksl_format_time(trace->end, trace->unit, KSL_NANOSECONDS).text);
	for (size_t i = 0; i < selection->cpus.count; i++) {
		if (selection->cpus.items[i] >= trace->cpus) {
			job_warning(job, "the trace has no CPU %d; its last is CPU %d",
				    selection->cpus.items[i], trace->cpus - 1);
			return true;
		}
	}
	return outside;
}

/* False also when memory runs out, since that shows nothing. */
static bool finds_nothing(const struct job *job, const struct ksl_selection *selection)
{
	for (size_t i = 0; i < job->series.count; i++) {
		struct ksl_sample sample;
		size_t count = 1;

		if (!ksl_series_worst(job->series.items[i], selection, &sample, &count) || count)
			return false;
	}
	return true;
}

static void warn_of_task(const struct job *job, const char *task)
{
	struct ksl_suggestion suggestion = {.typed = task};
	const char *containing = NULL;
	struct ksl_error message;

	for (size_t i = 0; i < job->series.count; i++) {
		const struct ksl_series *series = job->series.items[i];
		struct ksl_table *names = ksl_table_new(series, NULL, KSL_BY_NAME);

		for (size_t row = 0; names && row < ksl_table_row_count(names); row++) {
			/* The sample's name, unlike the row's, outlives the table. */
			const char *name =
				ksl_series_sample(series, ksl_table_row(names, row)->worst).task;

			if (!name)
				continue;
			ksl_suggestion_consider(&suggestion, name);
			if (!containing && (strcasestr(name, task) || strcasestr(task, name)))
				containing = name;
		}
		ksl_table_free(names);
	}
	if (!suggestion.best)
		suggestion.best = containing;
	ksl_error_set(&message, "no task that matches '%s' has samples", task);
	ksl_suggestion_append(&suggestion, &message);
	job_warning(job, "%s", message.message);
}

static bool warn_of_tasks(const struct job *job)
{
	bool warned = false;

	for (size_t i = 0; i < job->selection->tasks.count; i++) {
		const char *task = job->selection->tasks.items[i];
		struct ksl_selection *alone = ksl_selection_new();

		if (alone && ksl_selection_add_task(alone, task) && finds_nothing(job, alone)) {
			warn_of_task(job, task);
			warned = true;
		}
		ksl_selection_free(alone);
	}
	return warned;
}

void warn_of_empty_pairs(const struct job *job)
{
	for (size_t i = 0; i < job->series.count; i++) {
		const struct ksl_series *series = job->series.items[i];

		/* What the trace lacks has had its warning. */
		if (ksl_series_note(series) && series->pair->fits_trace)
			job_warning(job, "%s has no samples: %s", ksl_series_metric(series)->name,
				    ksl_series_note(series));
	}
}

void warn_of_missing_samples(const struct job *job)
{
	if (!job->series.count) {
		struct ksl_error missing;

		ksl_analysis_find_series(job->analysis, ksl_builtin_metric(0)->name, &missing);
		job_warning(job, "no metric can be measured in this trace: %s", missing.message);
		return;
	}
	bool explained = warn_if_outside_trace(job);

	if (!warn_of_tasks(job) && !explained && ksl_selection_narrows(job->selection) &&
	    finds_nothing(job, job->selection))
		job_warning(job, "no sample meets all the conditions of the selection%s",
			    job->selection->realtime ? "; without --rt, normal tasks count too"
						     : "");
}
