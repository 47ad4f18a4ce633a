// SPDX-License-Identifier: LGPL-2.1-only
#include "libcore/query/filter.h"

#include <fnmatch.h>
#include <stdlib.h>

static bool is_pid(const char *text, int pid)
{
	return pid != KSL_NO_PID && text[0] && !text[strspn(text, "0123456789")] &&
	       strtoll(text, NULL, 10) == pid;
}

bool ksl_name_matches(const char *pattern, const char *name, int pid)
{
	size_t length = strlen(name);

	/* Names may hold brackets and backslashes, so the plain reading comes first. */
	if (strncmp(pattern, name, length) == 0 &&
	    (!pattern[length] || (pattern[length] == '-' && is_pid(pattern + length + 1, pid))))
		return true;
	return is_pid(pattern, pid) || fnmatch(pattern, name, 0) == 0;
}

static bool task_passes(const struct ksl_selection *selection, const struct ksl_tasks *tasks,
			uint32_t task)
{
	for (size_t i = 0; task && i < selection->tasks.count; i++) {
		if (ksl_name_matches(selection->tasks.items[i], ksl_tasks_name(tasks, task),
				     tasks->all.items[task].pid))
			return true;
	}
	return !selection->tasks.count;
}

static bool owner_passes(const struct ksl_selection *selection, const struct ksl_series *series,
			 uint32_t owner)
{
	const struct ksl_subject *subject = &series->owners.items[owner].subject;
	struct ksl_stored_sample sample = {.owner = owner};

	if (selection->one_row && selection->row_grouping != KSL_BY_CPU &&
	    ksl_group_of(series, selection->row_grouping, &sample) != selection->row_key)
		return false;
	return (!selection->realtime || ksl_prio_is_realtime(subject->prio)) &&
	       task_passes(selection, &series->analysis->tasks, subject->task);
}

static bool cpu_passes(const struct ksl_selection *selection, int cpu)
{
	if (selection->one_row && selection->row_grouping == KSL_BY_CPU &&
	    (uint32_t)cpu != selection->row_key)
		return false;
	for (size_t i = 0; i < selection->cpus.count; i++) {
		if (selection->cpus.items[i] == cpu)
			return true;
	}
	return !selection->cpus.count;
}

bool ksl_filter_init(struct ksl_filter *filter, const struct ksl_series *series,
		     const struct ksl_selection *selection)
{
	const struct ksl_selection everything = {.from = INT64_MIN, .to = INT64_MAX};
	const struct ksl_summary *summary = &series->analysis->summary;

	if (!selection)
		selection = &everything;
	*filter = (struct ksl_filter){
		.series = series,
		.first = ksl_series_seek(series, selection->from),
		.end = selection->to == INT64_MAX ? series->samples.count
						  : ksl_series_seek(series, selection->to + 1),
		.reaches_trace_end =
			selection->from <= summary->end && selection->to >= summary->end,
		.owners = ksl_array_new(series->owners.count, sizeof(bool)),
		.cpus = ksl_array_new((size_t)summary->cpus, sizeof(bool)),
	};
	if (!filter->owners || !filter->cpus)
		return false;
	for (uint32_t owner = 0; owner < series->owners.count; owner++)
		filter->owners[owner] = owner_passes(selection, series, owner);
	for (int cpu = 0; cpu < summary->cpus; cpu++)
		filter->cpus[cpu] = cpu_passes(selection, cpu);
	return true;
}

void ksl_filter_release(struct ksl_filter *filter)
{
	free(filter->owners);
	free(filter->cpus);
}
