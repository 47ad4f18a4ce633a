/* SPDX-License-Identifier: LGPL-2.1-only */

/* Makes a sample of any task over any range. */
#include "libcore/query/explain/causes.h"
#include "libcore/query/selection.h"

#define MOST_TASKS_NAMED 5

static bool lived_then(const struct ksl_task *task, int64_t from, int64_t to)
{
	return (!task->parent || task->first_seen <= to) &&
	       (!task->ended || task->last_seen >= from);
}

static uint32_t find_task(const struct ksl_tasks *tasks, const char *pattern, int64_t from,
			  int64_t to, struct ksl_error *error)
{
	struct ksl_suggestion suggestion = {.typed = pattern};
	struct ksl_error list = {.message = ""};
	uint32_t found = KSL_NO_TASK;
	size_t count = 0;

	for (uint32_t id = 1; id < tasks->all.count; id++) {
		const struct ksl_task *task = &tasks->all.items[id];

		if (!lived_then(task, from, to))
			continue;
		ksl_suggestion_consider_name(&suggestion, ksl_tasks_name(tasks, id));
		if (!ksl_name_matches(pattern, ksl_tasks_name(tasks, id), task->pid))
			continue;
		found = id;
		if (++count <= MOST_TASKS_NAMED)
			ksl_error_append(&list, "%s%s-%d", count > 1 ? ", " : "",
					 ksl_tasks_name(tasks, id), task->pid);
	}
	if (count > 1) {
		ksl_error_set(error, "'%s' fits %zu tasks (%s%s); give one pid", pattern, count,
			      list.message, count > MOST_TASKS_NAMED ? ", ..." : "");
	} else if (!count) {
		ksl_error_set(error, "no task in that range fits '%s'", pattern);
		ksl_suggestion_append(&suggestion, error);
	}
	return count == 1 ? found : KSL_NO_TASK;
}

bool ksl_analysis_span(const struct ksl_analysis *analysis, const char *task, int64_t from,
		       int64_t to, struct ksl_sample *span, struct ksl_error *error)
{
	const struct ksl_summary *summary = &analysis->summary;
	const struct ksl_tasks *tasks = &analysis->system.tasks;
	int64_t duration;

	from = KSL_MAX(from, summary->start);
	to = KSL_MIN(to, summary->end);
	if (!ksl_can_explain(analysis, error))
		return false;
	if (!ksl_duration_between(from, to, &duration) || !duration)
		return KSL_FAIL(
			error, "the range holds none of the trace, which runs from %s to %s",
			ksl_format_time(summary->start, summary->unit, KSL_NANOSECONDS).text,
			ksl_format_time(summary->end, summary->unit, KSL_NANOSECONDS).text);

	uint32_t id = find_task(tasks, task, from, to, error);
	const struct ksl_step *last = ksl_step_at(analysis->system.history, id, to);
	struct ksl_actor actor = ksl_task_at(analysis, id, to);
	int cpu = last ? KSL_MAX(last->cpu, 0) : 0;

	*span = (struct ksl_sample){.series = &analysis->spans,
				    .index = KSL_NO_SAMPLE,
				    .start = from,
				    .end = to,
				    .duration = duration,
				    .row = actor.name,
				    .task = actor.name,
				    .pid = actor.pid,
				    .prio = actor.prio,
				    .cpu = cpu,
				    .start_cpu = cpu,
				    .end_cpu = cpu,
				    .task_key = id};
	return id != KSL_NO_TASK;
}
