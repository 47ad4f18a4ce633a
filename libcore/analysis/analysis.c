// SPDX-License-Identifier: LGPL-2.1-only
#include "libcore/analysis/analysis.h"

#include "libcore/event/describe.h"
#include "libcore/event/warnings.h"
#include "libcore/metrics/pair/measure.h"

#include <stdlib.h>

#define LONE_ENDS_OF_A_MISSING_CPU 3

static char *name_without_folder(const char *path)
{
	size_t end = strlen(path);

	while (end > 1 && path[end - 1] == '/')
		end--;

	const char *slash = memrchr(path, '/', end);
	const char *name = slash ? slash + 1 : path;

	return ksl_printable((struct ksl_text){name, (size_t)(path + end - name)});
}

static void summarise(struct ksl_analysis *analysis)
{
	const struct ksl_trace *trace = analysis->system.trace;
	struct ksl_summary *summary = &analysis->summary;

	summary->file = analysis->file_name;
	summary->format = trace->source->format;
	summary->clock = trace->clock;
	summary->kernel = trace->kernel;
	summary->arch = trace->arch;
	summary->unit = trace->unit;
	summary->start = analysis->system.start;
	summary->end = analysis->system.now;
	summary->cpus = KSL_MAX(summary->cpus, trace->cpus);
	summary->gaps = analysis->gaps.by_start.items;
	summary->gap_count = analysis->gaps.by_start.count;
}

static void publish_warnings(struct ksl_analysis *analysis)
{
	struct ksl_summary *summary = &analysis->summary;

	summary->warnings = (const char *const *)analysis->system.warnings.texts.items;
	summary->warning_count = analysis->system.warnings.texts.count;
	summary->damaged = analysis->system.warnings.damage != NULL;
	summary->missing = analysis->system.warnings.missing;
}

static bool has_events_of(const struct ksl_analysis *analysis, const struct ksl_metric_kind *kind,
			  struct ksl_error *error)
{
	bool has_all = true;

	for (size_t i = 0; i < KSL_MAX_NEEDS && kind->needs[i]; i++) {
		if (ksl_system_saw(&analysis->system, kind->needs[i]))
			continue;
		/* The first of the alternatives is the usual one. */
		ksl_error_append(error, "%s no %.*s events", has_all ? "" : " and",
				 (int)strcspn(kind->needs[i], " "), kind->needs[i]);
		has_all = false;
	}
	return has_all;
}

bool ksl_series_can_be_measured(const struct ksl_series *series, struct ksl_error *error)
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

static bool name_groups(struct ksl_analysis *analysis)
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
	for (size_t i = 0; i < analysis->series.count; i++) {
		struct ksl_series *series = &analysis->series.items[i];

		if (series->asked && !ksl_patterns_find(&series->row_patterns, &series->rows))
			return false;
	}
	return KSL_PUSH(analysis->prio_names, (struct ksl_label){"(unknown)"}) &&
	       ksl_patterns_find(&analysis->task_patterns, &analysis->system.tasks.names);
}

static void warn_of_drops(struct ksl_analysis *analysis, const struct ksl_series *series)
{
	const struct ksl_metric *metric = &series->kind->metric;
	size_t by_reason[KSL_DROP_REASONS] = {0}, suspect = 0, commonest = 0;
	struct ksl_error warning;

	for (size_t i = 0; i < series->dropped.count; i++) {
		const struct ksl_dropped *dropped = &series->dropped.items[i];

		if (dropped->weight == KSL_DROP_HARMLESS ||
		    dropped->reason == KSL_DROP_CANCELLED_LATE)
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
	else if (ksl_dropped_too_many(suspect, all) && !analysis->system.trace->untimed)
		ksl_error_set(
			&warning,
			"%s: %zu of %zu intervals were dropped (%s); record without filters: %s",
			metric->name, suspect, all, ksl_drop_kinds[commonest].text, metric->record);
	else
		return;
	ksl_warnings_add(&analysis->system.warnings, KSL_NOTICE, warning.message);
}

static bool finish_series(struct ksl_analysis *analysis, struct ksl_series *series)
{
	struct ksl_lacks lacks = {&analysis->gaps, series->kind->gaps,
				  analysis->system.recording.lacks_cpus,
				  analysis->system.trace->untimed};

	if (!ksl_series_finish(series, &lacks) ||
	    (series->pair && !ksl_pair_metric_explain(series)))
		return false;
	/* An open wait's CPU exists, though it may have left no event. */
	for (size_t i = 0; i < series->open_waits.count; i++)
		analysis->summary.cpus =
			KSL_MAX(analysis->summary.cpus, series->open_waits.items[i].end_cpu + 1);
	for (size_t i = 0; i < series->dropped.count; i++)
		analysis->summary.cpus = KSL_MAX(analysis->summary.cpus,
						 series->dropped.items[i].interval.end_cpu + 1);
	if (!series->wanted || !ksl_series_can_be_measured(series, NULL))
		return true;
	if (analysis->system.history &&
	    ((series->kind->view == KSL_VIEW_DEVICE &&
	      !ksl_devices_init(&analysis->devices, series)) ||
	     (series->kind->names_work && !ksl_work_add(&analysis->work, series))))
		return false;
	if (!series->asked)
		return true;
	/* A pair without samples has a note that says why. */
	if (!ksl_series_note(series) && !analysis->system.is_take)
		warn_of_drops(analysis, series);
	return KSL_PUSH(analysis->offered, series);
}

/* The silences that the reader did not report are gaps too. */
static bool add_silences(struct ksl_analysis *analysis)
{
	struct ksl_system *system = &analysis->system;
	size_t count = 0;

	for (size_t i = 0; i < system->silences.count; i++) {
		struct ksl_gap silence = system->silences.items[i];

		if (!ksl_gaps_overlap(&analysis->gaps, silence.cpu, silence.start, silence.end))
			system->silences.items[count++] = silence;
	}
	if (!count)
		return true;

	struct ksl_error warning;

	ksl_error_set(
		&warning,
		"CPU %d lacks the events of a time in which tasks ran there; that counts as a gap",
		system->silences.items->cpu);
	if (system->trace->how_to_show_losses)
		ksl_error_append(&warning, ". To see every loss, %s",
				 system->trace->how_to_show_losses);
	ksl_warnings_add(&system->warnings, KSL_NOTICE, warning.message);
	if (!ksl_gaps_add(&analysis->gaps, system->silences.items, count))
		return false;
	ksl_gaps_index(&analysis->gaps);
	return true;
}

/* Without switches, only ends that lack their starts show that a CPU without events had some. */
static void find_unrecorded_cpus(struct ksl_analysis *analysis)
{
	struct ksl_system *system = &analysis->system;
	size_t lone_ends = 0;
	int silent = 0;

	for (int cpu = 0; !system->recording.switches && cpu < system->cpu_count; cpu++)
		silent += !system->cpus[cpu].time;
	for (size_t i = 0; silent && i < analysis->series.count; i++) {
		for (size_t drop = 0; drop < analysis->series.items[i].dropped.count; drop++)
			lone_ends += analysis->series.items[i].dropped.items[drop].reason ==
				     KSL_DROP_NO_START;
	}
	if (lone_ends < LONE_ENDS_OF_A_MISSING_CPU || system->goes_on)
		return;
	system->recording.lacks_cpus = true;
	ksl_warnings_add(
		&system->warnings, KSL_MISSING,
		"some CPUs have no events, and intervals end whose starts are missing; record all CPUs, with -e sched");
}

bool ksl_analysis_finish(struct ksl_analysis *analysis)
{
	struct ksl_system *system = &analysis->system;

	analysis->file_name = name_without_folder(system->trace->path);
	ksl_system_finish(system);
	/* A reader loads symbols only once they are needed, and may have found them damaged. */
	ksl_warnings_add_all(&system->warnings, &system->trace->warnings);
	if (ksl_print_warning(system->trace))
		ksl_warnings_add(&system->warnings, KSL_NOTICE, ksl_print_warning(system->trace));
	if (!analysis->file_name || system->out_of_memory || !add_silences(analysis))
		return false;
	find_unrecorded_cpus(analysis);
	summarise(analysis);
	if (!ksl_analysis_note_stop(analysis))
		return false;
	for (size_t i = 0; i < analysis->series.count; i++) {
		if (!finish_series(analysis, &analysis->series.items[i]))
			return false;
	}
	if (ksl_storage_warning(system->storage))
		ksl_warnings_add(&system->warnings, KSL_NOTICE,
				 ksl_storage_warning(system->storage));
	publish_warnings(analysis);
	analysis->spans = (struct ksl_series){.kind = &ksl_span_kind,
					      .system = system,
					      .analysis = analysis,
					      .storage = system->storage};
	return ksl_work_index(&analysis->work, system->storage) &&
	       ksl_tasks_finish(&system->tasks, system->trace) && name_groups(analysis);
}

bool ksl_analysis_finish_summary(struct ksl_analysis *analysis)
{
	analysis->file_name = name_without_folder(analysis->own_trace->path);
	ksl_gaps_index(&analysis->gaps);
	summarise(analysis);
	publish_warnings(analysis);
	for (size_t i = 0; i < analysis->series.count; i++) {
		if (!ksl_series_sum_up_drops(&analysis->series.items[i]) ||
		    !KSL_PUSH(analysis->offered, &analysis->series.items[i]))
			return false;
	}
	return analysis->file_name && name_groups(analysis);
}

bool ksl_analysis_is_summary(const struct ksl_analysis *analysis)
{
	return analysis->own_trace != NULL;
}

const struct ksl_summary *ksl_analysis_summary(const struct ksl_analysis *analysis)
{
	return &analysis->summary;
}

const struct ksl_trace *ksl_analysis_trace(const struct ksl_analysis *analysis)
{
	return analysis->system.trace;
}

uint64_t ksl_analysis_event_count(const struct ksl_analysis *analysis,
				  const struct ksl_event_type *type)
{
	return type->index < analysis->system.event_counts.count
		       ? analysis->system.event_counts.items[type->index]
		       : 0;
}

const char *ksl_analysis_task_name(const struct ksl_analysis *analysis, int pid, int64_t time)
{
	uint32_t task = ksl_tasks_find(&analysis->system.tasks, pid, time);

	return task ? ksl_tasks_name(&analysis->system.tasks, task)
		    : ksl_trace_task_name(analysis->system.trace, pid);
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
		if (!series->asked)
			ksl_error_set(error, "%s is not among the metrics that were asked for",
				      metric);
		else if (analysis->own_trace || ksl_series_can_be_measured(series, error))
			return series;
		return NULL;
	}
	if (analysis->own_trace)
		ksl_error_set(error, "%s holds no metric '%s'", analysis->file_name, metric);
	else
		ksl_error_set(error, "there is no metric '%s'", metric);
	ksl_suggestion_append(&suggestion, error);
	if (!suggestion.best && !analysis->own_trace)
		ksl_error_append(error, "; a pair can define one between any two events");
	if (!suggestion.best && analysis->own_trace)
		ksl_error_append(error, "; 'kslatency report' shows those that it has");
	return NULL;
}
