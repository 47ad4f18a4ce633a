// SPDX-License-Identifier: LGPL-2.1-only
#include "libcore/report/selection-warnings.h"

#include "libcore/base/text.h"
#include "libcore/metrics/pair/measure.h"

static bool warn_if_outside_trace(const struct ksl_write_job *job)
{
	const struct ksl_selection *selection = job->selection;
	const struct ksl_summary *trace = job->summary;
	bool outside =
		trace->events && (selection->from > trace->end || selection->to < trace->start);

	if (outside)
		ksl_warn_of_run(job,
				"the selected time is outside the trace, which runs from %s to %s",
				ksl_format_time(trace->start, trace->unit, KSL_NANOSECONDS).text,
				ksl_format_time(trace->end, trace->unit, KSL_NANOSECONDS).text);
	for (size_t i = 0; i < selection->cpus.count; i++) {
		if (selection->cpus.items[i] >= trace->cpus) {
			ksl_warn_of_run(job, "the trace has no CPU %d; its last is CPU %d",
					selection->cpus.items[i], trace->cpus - 1);
			return true;
		}
	}
	return outside;
}

/* False when memory runs out, so that no warning is given on a guess. */
static bool finds_nothing(const struct ksl_write_job *job, const struct ksl_selection *selection)
{
	for (size_t i = 0; i < job->series.count; i++) {
		struct ksl_sample sample;
		size_t count = 1;

		if (!ksl_series_worst(job->series.items[i], selection, &sample, &count) || count)
			return false;
	}
	return true;
}

/* --task or --row */
struct name_option {
	const char *noun;
	enum ksl_grouping grouping;
	bool (*add)(struct ksl_selection *selection, const char *name);
};

static void warn_of_name(const struct ksl_write_job *job, const struct name_option *option,
			 const char *typed)
{
	struct ksl_suggestion suggestion = {.typed = typed};
	struct ksl_error message;

	for (size_t i = 0; i < job->series.count; i++) {
		struct ksl_table *names =
			ksl_table_new(job->series.items[i], NULL, option->grouping);

		/* A row's name belongs to the analysis, so it outlives the table. */
		for (size_t row = 0; names && row < ksl_table_row_count(names); row++) {
			const struct ksl_row *named = ksl_table_row(names, row);

			if (option->grouping == KSL_BY_ROW || named->pid != KSL_NO_PID)
				ksl_suggestion_consider_name(&suggestion, named->name);
		}
		ksl_table_free(names);
	}
	ksl_error_set(&message, "no %s that matches '%s' has samples", option->noun, typed);
	if (strchr(typed, ','))
		ksl_error_append(&message, "; for several, repeat --%s", option->noun);
	else
		ksl_suggestion_append(&suggestion, &message);
	ksl_warn_of_run(job, "%s", message.message);
}

static bool warn_of_names(const struct ksl_write_job *job, const struct name_option *option,
			  const struct ksl_strings *names)
{
	bool warned = false;

	for (size_t i = 0; i < names->count; i++) {
		struct ksl_selection *alone = ksl_selection_new();

		if (alone && option->add(alone, names->items[i]) && finds_nothing(job, alone)) {
			warn_of_name(job, option, names->items[i]);
			warned = true;
		}
		ksl_selection_free(alone);
	}
	return warned;
}

void ksl_warn_of_empty_pairs(const struct ksl_write_job *job)
{
	for (size_t i = 0; i < job->series.count; i++) {
		const struct ksl_series *series = job->series.items[i];

		/* A pair that does not fit the trace is for ksl_pair_check() to report. */
		if (ksl_series_note(series) && series->pair->fits_trace)
			ksl_warn_of_run(job, "%s has no samples: %s",
					ksl_series_metric(series)->name, ksl_series_note(series));
	}
}

void ksl_warn_of_missing_samples(const struct ksl_write_job *job)
{
	static const struct name_option tasks = {"task", KSL_BY_TASK, ksl_selection_add_task};
	static const struct name_option rows = {"row", KSL_BY_ROW, ksl_selection_add_row};

	if (!job->writer->warning)
		return;
	if (!job->series.count) {
		struct ksl_error missing;

		ksl_analysis_find_series(job->analysis, ksl_builtin_metric(0)->name, &missing);
		ksl_warn_of_run(job, "no metric can be measured in this trace: %s",
				missing.message);
		return;
	}
	bool explained = warn_if_outside_trace(job);

	explained |= warn_of_names(job, &tasks, &job->selection->tasks);
	explained |= warn_of_names(job, &rows, &job->selection->rows);
	if (!explained && ksl_selection_narrows(job->selection) &&
	    finds_nothing(job, job->selection))
		ksl_warn_of_run(job, "no sample meets all the conditions of the selection%s",
				job->selection->realtime ? "; without --rt, normal tasks count too"
							 : "");
}
