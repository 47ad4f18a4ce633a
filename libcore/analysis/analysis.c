// SPDX-License-Identifier: LGPL-2.1-only
#include "libcore/analysis/analysis.h"

#include "libcore/analysis/options.h"
#include "libcore/event/warnings.h"
#include "libcore/metrics/pair/measure.h"
#include "libcore/system/history/history.h"

#include <stdlib.h>

void ksl_analysis_free(struct ksl_analysis *analysis)
{
	if (!analysis)
		return;
	for (size_t i = 0; i < analysis->series.count; i++) {
		ksl_series_release(&analysis->series.items[i]);
		ksl_pair_metric_free(analysis->series.items[i].pair);
	}
	free(analysis->series.items);
	free(analysis->offered.items);
	free(analysis->event_counts.items);
	free(analysis->cpu_names.items);
	free(analysis->prio_names.items);
	free(analysis->file_name);
	ksl_tasks_release(&analysis->tasks);
	ksl_gaps_release(&analysis->gaps);
	ksl_history_free(analysis->history);
	ksl_warnings_release(&analysis->warnings);
	free(analysis);
}

static char *name_without_folder(const char *path)
{
	size_t end = strlen(path);

	while (end > 1 && path[end - 1] == '/')
		end--;

	const char *slash = memrchr(path, '/', end);
	const char *name = slash ? slash + 1 : path;

	return ksl_printable((struct ksl_text){name, (size_t)(path + end - name)});
}

static bool add_series(struct ksl_analysis *analysis, const struct ksl_options *options,
		       const struct ksl_metric_kind *kind, struct ksl_pair_metric *pair)
{
	struct ksl_series series = {
		.kind = kind,
		.analysis = analysis,
		.pair = pair,
		.wanted = ksl_options_want(options, kind->metric.name),
	};

	return KSL_PUSH(analysis->series, series);
}

static bool add_all_series(struct ksl_analysis *analysis, const struct ksl_options *options)
{
	for (size_t i = 0; i < ksl_builtin_metric_count(); i++) {
		if (!add_series(analysis, options, &ksl_metric_kinds[i], NULL))
			return false;
	}
	for (size_t i = 0; i < options->pairs.all.count; i++) {
		struct ksl_pair_metric *pair = ksl_pair_metric_new(options->pairs.all.items[i]);

		if (!pair || !add_series(analysis, options, &pair->kind, pair)) {
			ksl_pair_metric_free(pair);
			return false;
		}
	}
	return true;
}

static struct ksl_analysis *new_analysis(struct ksl_trace *trace, const struct ksl_options *options,
					 struct ksl_hindsight hindsight)
{
	struct ksl_analysis *analysis = calloc(1, sizeof(*analysis));

	if (!analysis)
		return NULL;
	analysis->trace = trace;
	analysis->arch = options->arch;
	analysis->hindsight = hindsight;
	analysis->hindsight.restart = false;
	analysis->file_name = name_without_folder(trace->path);
	if (options->keep_history)
		analysis->history = calloc(1, sizeof(*analysis->history));
	if (analysis->file_name && (analysis->history || !options->keep_history) &&
	    ksl_tasks_init(&analysis->tasks) && add_all_series(analysis, options))
		return analysis;
	ksl_analysis_free(analysis);
	return NULL;
}

static void summarise(struct ksl_analysis *analysis)
{
	const struct ksl_trace *trace = analysis->trace;
	struct ksl_summary *summary = &analysis->summary;

	summary->file = analysis->file_name;
	summary->format = trace->source->format;
	summary->clock = trace->clock;
	summary->kernel = trace->kernel;
	summary->arch = trace->arch;
	summary->unit = trace->unit;
	summary->cpus = KSL_MAX(summary->cpus, trace->cpus);
	summary->gaps = analysis->gaps.by_start.items;
	summary->gap_count = analysis->gaps.by_start.count;
}

static void publish_warnings(struct ksl_analysis *analysis)
{
	struct ksl_summary *summary = &analysis->summary;

	summary->warnings = (const char *const *)analysis->warnings.texts.items;
	summary->warning_count = analysis->warnings.texts.count;
	summary->damaged = analysis->warnings.damage != NULL;
	summary->missing = analysis->warnings.missing;
}

bool ksl_analysis_saw(const struct ksl_analysis *analysis, const char *events)
{
	for (size_t type = 0; type < analysis->event_counts.count; type++) {
		if (analysis->event_counts.items[type] &&
		    ksl_type_matches(analysis->trace->types.items[type], events))
			return true;
	}
	return false;
}

static bool has_events_of(const struct ksl_analysis *analysis, const struct ksl_metric_kind *kind,
			  struct ksl_error *error)
{
	bool has_all = true;

	for (size_t i = 0; i < KSL_MAX_NEEDS && kind->needs[i]; i++) {
		if (ksl_analysis_saw(analysis, kind->needs[i]))
			continue;
		/* The first of the alternatives is the usual one. */
		ksl_error_append(error, "%s no %.*s events", has_all ? "" : " and",
				 (int)strcspn(kind->needs[i], " "), kind->needs[i]);
		has_all = false;
	}
	return has_all;
}

static bool can_be_measured(const struct ksl_series *series, struct ksl_error *error)
{
	const struct ksl_analysis *analysis = series->analysis;
	const struct ksl_metric_kind *kind = series->kind;

	ksl_error_set(error, "%s cannot be measured: %s has", kind->metric.name,
		      analysis->file_name);
	if (has_events_of(analysis, kind, error)) {
		if (kind->needs_content && !series->samples.count && !series->drops.count &&
		    !series->open_waits.count)
			ksl_error_append(error, " no %s", kind->needs_content);
		else if (kind->needs_nanoseconds && analysis->summary.unit != KSL_UNIT_NS)
			ksl_error_append(error, " a clock that does not count nanoseconds");
		else
			return true;
	}
	ksl_error_append(error, ". Record with: %s", kind->metric.record);
	return false;
}

static bool name_cpus_and_priorities(struct ksl_analysis *analysis)
{
	for (int cpu = 0; cpu < analysis->summary.cpus; cpu++) {
		struct ksl_label name;

		snprintf(name.text, sizeof(name.text), "CPU %d", cpu);
		if (!KSL_PUSH(analysis->cpu_names, name))
			return false;
	}
	for (int prio = -1; prio < KSL_NO_PRIO; prio++) {
		if (!KSL_PUSH(analysis->prio_names, ksl_format_prio(prio)))
			return false;
	}
	return KSL_PUSH(analysis->prio_names, (struct ksl_label){"(unknown)"});
}

static void warn_of_drops(struct ksl_analysis *analysis, const struct ksl_series *series)
{
	const struct ksl_metric *metric = &series->kind->metric;
	size_t by_reason[KSL_DROP_REASONS] = {0}, suspect = 0, commonest = 0;
	struct ksl_error warning;

	for (size_t i = 0; i < series->dropped.count; i++) {
		const struct ksl_dropped *dropped = &series->dropped.items[i];

		if (dropped->weight == KSL_DROP_HARMLESS)
			continue;
		suspect++;
		if (++by_reason[dropped->reason] > by_reason[commonest])
			commonest = dropped->reason;
	}

	size_t all = suspect + series->samples.count + series->open_waits.count;

	if (by_reason[KSL_DROP_END_NOT_RECORDED])
		ksl_error_set(
			&warning,
			"%s: the trace cannot show whether %zu of its intervals ended; record "
			"with: %s",
			metric->name, by_reason[KSL_DROP_END_NOT_RECORDED], series->lacks);
	else if (ksl_dropped_too_many(suspect, all) && !analysis->trace->untimed)
		ksl_error_set(
			&warning,
			"%s: %zu of %zu intervals were dropped (%s); record without filters: %s",
			metric->name, suspect, all, ksl_drop_kinds[commonest].text, metric->record);
	else
		return;
	ksl_warnings_add(&analysis->warnings, KSL_NOTICE, warning.message);
}

static bool finish(struct ksl_analysis *analysis)
{
	summarise(analysis);
	for (size_t i = 0; i < analysis->series.count; i++) {
		struct ksl_series *series = &analysis->series.items[i];

		if (!ksl_series_finish(series) ||
		    (series->pair && !ksl_pair_metric_explain(series)))
			return false;
		if (!series->wanted || !can_be_measured(series, NULL))
			continue;
		/* A pair without samples has a note that says why. */
		if (!ksl_series_note(series))
			warn_of_drops(analysis, series);
		if (!KSL_PUSH(analysis->offered, series))
			return false;
	}
	publish_warnings(analysis);
	return ksl_tasks_finish(&analysis->tasks, analysis->trace) &&
	       name_cpus_and_priorities(analysis) &&
	       (!analysis->history || ksl_history_finish(analysis));
}

struct ksl_analysis *ksl_analyse(struct ksl_trace *trace, const struct ksl_options *options,
				 struct ksl_error *error)
{
	const struct ksl_options defaults = {0};
	struct ksl_hindsight hindsight = {0};
	struct ksl_analysis *analysis = NULL;

	if (!options)
		options = &defaults;
	trace->states.fault = ksl_state_guess_fault(&trace->states, trace->kernel);
	do {
		ksl_analysis_free(analysis);
		analysis = new_analysis(trace, options, hindsight);
		if (!analysis)
			goto no_memory;
		if (!ksl_analysis_read(analysis, options->progress, options->progress_context,
				       error))
			goto free_analysis;
		hindsight = analysis->hindsight;
	} while (hindsight.restart);
	if (finish(analysis))
		return analysis;
no_memory:
	ksl_no_memory(error);
free_analysis:
	ksl_analysis_free(analysis);
	return NULL;
}

const struct ksl_summary *ksl_analysis_summary(const struct ksl_analysis *analysis)
{
	return &analysis->summary;
}

const struct ksl_trace *ksl_analysis_trace(const struct ksl_analysis *analysis)
{
	return analysis->trace;
}

uint64_t ksl_analysis_event_count(const struct ksl_analysis *analysis,
				  const struct ksl_event_type *type)
{
	return type->index < analysis->event_counts.count
		       ? analysis->event_counts.items[type->index]
		       : 0;
}

const char *ksl_analysis_task_name(const struct ksl_analysis *analysis, int pid, int64_t time)
{
	uint32_t task = ksl_tasks_find(&analysis->tasks, pid, time);

	return task ? ksl_tasks_name(&analysis->tasks, task)
		    : ksl_trace_task_name(analysis->trace, pid);
}

size_t ksl_analysis_series_count(const struct ksl_analysis *analysis)
{
	return analysis->offered.count;
}

const struct ksl_series *ksl_analysis_series(const struct ksl_analysis *analysis, size_t index)
{
	return analysis->offered.items[index];
}

const struct ksl_series *ksl_analysis_find_series(const struct ksl_analysis *analysis,
						  const char *metric, struct ksl_error *error)
{
	struct ksl_suggestion suggestion = {.typed = metric};

	for (size_t i = 0; i < analysis->series.count; i++) {
		const struct ksl_series *series = &analysis->series.items[i];

		ksl_suggestion_consider(&suggestion, series->kind->metric.name);
		if (strcasecmp(series->kind->metric.name, metric) != 0)
			continue;
		if (!series->wanted)
			ksl_error_set(error, "%s is not among the metrics that were asked for",
				      metric);
		else if (can_be_measured(series, error))
			return series;
		return NULL;
	}
	ksl_error_set(error, "there is no metric '%s'", metric);
	ksl_suggestion_append(&suggestion, error);
	if (!suggestion.best)
		ksl_error_append(error, "; a pair can define one between any two events");
	return NULL;
}
