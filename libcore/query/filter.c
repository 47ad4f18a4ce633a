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

bool ksl_filter_init(struct ksl_filter *filter, const struct ksl_series *series,
		     const struct ksl_selection *selection)
{
	const struct ksl_summary *summary = &series->analysis->summary;

	selection = ksl_selection_or_all(selection);
	*filter = (struct ksl_filter){
		.series = series,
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
