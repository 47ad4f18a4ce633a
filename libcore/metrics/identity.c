// SPDX-License-Identifier: LGPL-2.1-only

/* Follows tasks through fork, exec and rename. It measures nothing itself. */
#include "libcore/analysis/analysis.h"

enum { PID, COMM, OLD_PID = COMM };

static void on_fork(struct ksl_tap *tap, const struct ksl_event *event)
{
	struct ksl_tasks *tasks = &tap->meter.analysis->tasks;
	uint32_t child = ksl_tasks_begin(tasks, ksl_tap_number(tap, event, PID), event->time);

	if (child)
		ksl_task_set_comm(&tasks->all.items[child], event, &tap->fields[COMM]);
}

/* A thread that calls exec takes over the pid of its process. */
static void on_exec(struct ksl_tap *tap, const struct ksl_event *event)
{
	ksl_tasks_change_pid(&tap->meter.analysis->tasks, ksl_tap_number(tap, event, OLD_PID),
			     ksl_tap_number(tap, event, PID));
}

static void on_rename(struct ksl_tap *tap, const struct ksl_event *event)
{
	struct ksl_tasks *tasks = &tap->meter.analysis->tasks;

	/* Without a pid the event may be about another thread; the next switch will tell. */
	uint32_t task = ksl_tasks_get(tasks, ksl_tap_number(tap, event, PID), event->time);

	if (task)
		ksl_task_set_comm(&tasks->all.items[task], event, &tap->fields[COMM]);
}

static const struct ksl_hook hooks[] = {
	{"sched_process_fork", on_fork, {"child_pid", "?$child_comm"}},
	{"sched_process_exec", on_exec, {"?pid", "?old_pid"}},
	{"task_rename", on_rename, {"?pid", "$newcomm"}},
	{0},
};

const struct ksl_analyser ksl_identity_analyser = {.hooks = hooks};
