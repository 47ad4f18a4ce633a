// SPDX-License-Identifier: LGPL-2.1-only
#include "libcore/query/filter.h"

#include <stdlib.h>

const char *ksl_former_name(const struct ksl_series *series, const struct ksl_subject *subject)
{
	const struct ksl_tasks *tasks = &series->analysis->system.tasks;

	return subject->name && subject->name != tasks->all.items[subject->task].name
		       ? tasks->names.texts.items[subject->name]
		       : NULL;
}

/* What was dropped without a row may have been of any. */
static bool row_passes(const struct ksl_selection *selection, const struct ksl_series *series,
		       const struct ksl_stored_sample *sample)
{
	const struct ksl_subject *subject = ksl_subject_of(series, sample);
	enum ksl_grouping rows = series->kind->rows;
	const char *former = rows == KSL_BY_TASK ? ksl_former_name(series, subject) : NULL;

	return subject->row == KSL_UNKNOWN_ROW ||
	       ksl_selection_has_row(
		       selection,
		       ksl_group_name(series, rows, ksl_group_of(series, rows, sample))) ||
	       (former && ksl_selection_has_row(selection, former));
}

static bool attributes_pass(const struct ksl_selection *selection, const struct ksl_series *series,
			    uint32_t attributes_id)
{
	const struct ksl_tasks *tasks = &series->analysis->system.tasks;
	const struct ksl_subject *subject = &series->attributes.items[attributes_id].subject;
	const char *former = ksl_former_name(series, subject);
	int pid = tasks->all.items[subject->task].pid;
	struct ksl_stored_sample sample = {.attributes_id = attributes_id};

	/* A summary's tasks have names, but no pids. */
	if (subject->task && pid == KSL_NO_PID)
		pid = INT32_MAX;
	if (selection->one_row && selection->row_grouping != KSL_BY_CPU &&
	    ksl_group_of(series, selection->row_grouping, &sample) != selection->row_key)
		return false;
	if (series->kind->rows != KSL_BY_CPU && !row_passes(selection, series, &sample))
		return false;
	return (!selection->realtime || ksl_prio_is_realtime(subject->prio)) &&
	       (ksl_selection_has_task(selection, pid, ksl_tasks_name(tasks, subject->task)) ||
		(former && ksl_selection_has_task(selection, pid, former)));
}

static bool cpu_passes(const struct ksl_selection *selection, const struct ksl_series *series,
		       int cpu)
{
	if (series->kind->rows == KSL_BY_CPU &&
	    !ksl_selection_has_row(selection, ksl_group_name(series, KSL_BY_CPU, (uint32_t)cpu)))
		return false;
	if (selection->one_row && selection->row_grouping == KSL_BY_CPU &&
	    (uint32_t)cpu != selection->row_key)
		return false;
	return ksl_selection_has_cpu(selection, cpu);
}

static struct ksl_selection left_to_select(const struct ksl_series *series,
					   const struct ksl_selection *selection)
{
	return ksl_selection_beyond(selection, series->analysis->selection);
}

bool ksl_can_select(const struct ksl_series *series, const struct ksl_selection *selection,
		    struct ksl_error *error)
{
	struct ksl_selection left = left_to_select(series, selection);
	enum ksl_grouping rows = series->kind->rows;
	const char *lacks = NULL;

	if (left.from != INT64_MIN || left.to != INT64_MAX)
		lacks = "times";
	else if (left.cpus.count && rows != KSL_BY_CPU)
		lacks = "CPUs";
	else if ((left.tasks.count || left.realtime) && rows != KSL_BY_TASK)
		lacks = "tasks";
	return !lacks || !ksl_analysis_is_summary(series->analysis) ||
	       KSL_FAIL(
		       error,
		       "a summary does not keep the %s of %s samples; select them when you make it",
		       lacks, series->kind->metric.name);
}

bool ksl_filter_init(struct ksl_filter *filter, const struct ksl_series *series,
		     const struct ksl_selection *selection)
{
	const struct ksl_summary *summary = &series->analysis->summary;
	struct ksl_selection left = left_to_select(series, selection);

	selection = &left;
	*filter = (struct ksl_filter){
		.series = series,
		.from = selection->from,
		.to = selection->to,
		.first = ksl_series_seek(series, selection->from),
		.end = selection->to == INT64_MAX ? series->samples.count
						  : ksl_series_seek(series, selection->to + 1),
		.reaches_trace_end =
			selection->from <= summary->end && selection->to >= summary->end,
		.attributes = ksl_array_new(series->attributes.count, sizeof(bool)),
		.cpus = ksl_array_new((size_t)summary->cpus, sizeof(bool)),
	};
	if (!filter->attributes || !filter->cpus)
		return false;
	for (uint32_t attributes_id = 0; attributes_id < series->attributes.count; attributes_id++)
		filter->attributes[attributes_id] =
			attributes_pass(selection, series, attributes_id);
	for (int cpu = 0; cpu < summary->cpus; cpu++)
		filter->cpus[cpu] = cpu_passes(selection, series, cpu);
	return true;
}

void ksl_filter_release(struct ksl_filter *filter)
{
	free(filter->attributes);
	free(filter->cpus);
	free(filter->by_former_name);
}

bool ksl_filter_cut(const struct ksl_filter *filter, struct ksl_stored_sample *interval)
{
	int64_t start = interval->end - interval->duration;

	interval->end = KSL_MIN(interval->end, filter->to);
	if (start > interval->end || interval->end < filter->from)
		return false;
	interval->duration = interval->end - start;
	return ksl_filter_passes(filter, interval);
}

/* What befell it after the range does not change what was going on at its end. */
bool ksl_filter_is_open_at_end(const struct ksl_filter *filter, struct ksl_dropped *dropped)
{
	const struct ksl_series *series = filter->series;
	int64_t start = dropped->interval.end - dropped->interval.duration;

	if (start >= filter->to || dropped->interval.end <= filter->to ||
	    ksl_subject_of(series, &dropped->interval)->row == KSL_UNKNOWN_ROW ||
	    ksl_gaps_overlap(&series->analysis->gaps, KSL_NO_CPU, start, filter->to))
		return false;
	dropped->weight |= KSL_DROP_MAY_BREAK;
	return ksl_drop_kinds[dropped->reason].was_open;
}

bool ksl_filter_narrow(struct ksl_filter *filter, enum ksl_grouping grouping,
		       bool (*is_named)(const struct ksl_row *row, void *context), void *context)
{
	const struct ksl_series *series = filter->series;

	for (int cpu = 0; grouping == KSL_BY_CPU && cpu < series->analysis->summary.cpus; cpu++) {
		struct ksl_row row = ksl_group_row(series, grouping, (uint32_t)cpu);

		filter->cpus[cpu] = filter->cpus[cpu] && is_named(&row, context);
	}
	if (grouping == KSL_BY_CLASS &&
	    !(filter->by_former_name = ksl_array_new(series->attributes.count, sizeof(bool))))
		return false;
	for (uint32_t attributes_id = 0;
	     grouping != KSL_BY_CPU && attributes_id < series->attributes.count; attributes_id++) {
		const struct ksl_subject *subject =
			&series->attributes.items[attributes_id].subject;
		uint32_t key =
			ksl_group_of(series, grouping,
				     &(struct ksl_stored_sample){.attributes_id = attributes_id});

		if (!filter->attributes[attributes_id] || key == KSL_UNKNOWN_ROW)
			continue;

		struct ksl_row row = ksl_group_row(series, grouping, key);

		row.prio = subject->prio;
		if (is_named(&row, context))
			continue;
		row.name = ksl_rows_have_former_names(grouping) ? ksl_former_name(series, subject)
								: NULL;
		filter->attributes[attributes_id] = row.name && is_named(&row, context);
		if (filter->by_former_name)
			filter->by_former_name[attributes_id] = true;
	}
	return true;
}
