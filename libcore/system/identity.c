// SPDX-License-Identifier: LGPL-2.1-only

/* Follows tasks through fork, exec, rename and exit. */
#include "libcore/system/parts.h"

enum { PID, COMM, OLD_PID = COMM };

static void on_fork(struct ksl_binding *binding, const struct ksl_event *event)
{
	struct ksl_tasks *tasks = &binding->listener->system->tasks;
	uint32_t parent = ksl_tasks_get(tasks, event->pid, event->time);
	uint32_t child = ksl_tasks_begin(tasks, ksl_bound_number(binding, event, PID), event->time);

	if (!child)
		return;
	tasks->all.items[child].parent = parent;
	ksl_tasks_see_comm(tasks, child, event, &binding->fields[COMM]);
}

/* A thread that calls exec takes over the pid of its process. */
static void on_exec(struct ksl_binding *binding, const struct ksl_event *event)
{
	ksl_tasks_change_pid(&binding->listener->system->tasks,
			     ksl_bound_number(binding, event, OLD_PID),
			     ksl_bound_number(binding, event, PID));
}

static void on_rename(struct ksl_binding *binding, const struct ksl_event *event)
{
	struct ksl_tasks *tasks = &binding->listener->system->tasks;

	/* Without a pid the event may be about another thread; the next switch will tell. */
	uint32_t task = ksl_tasks_get(tasks, ksl_bound_number(binding, event, PID), event->time);

	if (task)
		ksl_tasks_see_comm(tasks, task, event, &binding->fields[COMM]);
}

static void on_process_exit(struct ksl_binding *binding, const struct ksl_event *event)
{
	struct ksl_tasks *tasks = &binding->listener->system->tasks;
	uint32_t task = ksl_tasks_find(tasks, ksl_bound_number(binding, event, PID), INT64_MAX);

	tasks->all.items[task].exiting = true;
}

static const struct ksl_hook hooks[] = {
	{"sched_process_fork", on_fork, {"child_pid", "?$child_comm"}},
	{"sched_process_exec", on_exec, {"?pid", "?old_pid"}},
	{"sched_process_exit", on_process_exit, {"?pid"}},
	{"task_rename", on_rename, {"?pid", "$newcomm"}},
	{0},
};

const struct ksl_listener_kind ksl_identity_listener = {.hooks = hooks};
