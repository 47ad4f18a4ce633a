/* SPDX-License-Identifier: LGPL-2.1-only */

/* Who is who. A task is a pid from its fork to its death, and is known by its number here. */
#ifndef KSL_TASKS_H
#define KSL_TASKS_H

#include "libcore/analysis/series.h"
#include "libcore/event/source.h"

/* Idle, a pid that is not known, or one that Linux cannot have. */
#define KSL_NO_TASK 0
#define KSL_PID_LIMIT (1 << 22)
#define KSL_COMM_SIZE 32
#define KSL_KERNEL_COMM_SIZE 16

struct ksl_task {
	int32_t pid;
	int16_t prio;	  /* the last one seen */
	bool ended;	  /* its pid is free for another */
	uint32_t earlier; /* the task that had this pid before */
	uint32_t name;	  /* in `names`, once the trace is read */
	int16_t queue;	  /* the CPU that it still waits for, once the trace is read */
	int64_t first_seen;
	int64_t prio_since, last_seen;
	struct ksl_mark woken_by; /* the wake that it waits after, or that last got it a CPU */
	char comm[KSL_COMM_SIZE]; /* raw bytes */
};

struct ksl_tasks {
	KSL_ARRAY(struct ksl_task) all;
	uint32_t *latest_by_pid;
	struct ksl_names names;
	struct ksl_map prio_times; /* how long each task had each priority */
	bool out_of_memory;
};

bool ksl_tasks_init(struct ksl_tasks *tasks);
void ksl_tasks_release(struct ksl_tasks *tasks);

/* Ends the task that has this pid, if any, and begins a new one. */
uint32_t ksl_tasks_begin(struct ksl_tasks *tasks, int64_t pid, int64_t time);

/* The living task with this pid, which begins now if there is none. */
static inline uint32_t ksl_tasks_get(struct ksl_tasks *tasks, int64_t pid, int64_t time)
{
	if (pid <= 0 || pid > KSL_PID_LIMIT)
		return KSL_NO_TASK;

	uint32_t task = tasks->latest_by_pid[pid];

	return tasks->all.items[task].ended ? ksl_tasks_begin(tasks, pid, time) : task;
}

/* The task that had `old_pid` goes on under `pid`. */
void ksl_tasks_change_pid(struct ksl_tasks *tasks, int64_t old_pid, int64_t pid);

void ksl_tasks_change_prio(struct ksl_tasks *tasks, uint32_t task, int16_t prio);

static inline void ksl_tasks_see_prio(struct ksl_tasks *tasks, uint32_t task, int16_t prio,
				      int64_t time)
{
	tasks->all.items[task].last_seen = time;
	if (tasks->all.items[task].prio != prio)
		ksl_tasks_change_prio(tasks, task, prio);
}

/* From a text field of the event, which may be absent. */
static inline void ksl_task_set_comm(struct ksl_task *task, const struct ksl_event *event,
				     const struct ksl_field *field)
{
	struct ksl_text comm = ksl_event_bytes(event, field);
	size_t length = KSL_MIN(comm.length, KSL_COMM_SIZE - 1);

	if (!length)
		return;
	/* A constant length needs no call, and the kernel's is the usual one. */
	if (length == KSL_KERNEL_COMM_SIZE)
		memcpy(task->comm, comm.bytes, KSL_KERNEL_COMM_SIZE);
	else
		memcpy(task->comm, comm.bytes, length);
	task->comm[length] = '\0';
}

/* Gives each task its last name, from the events or else from the file. */
bool ksl_tasks_finish(struct ksl_tasks *tasks, const struct ksl_trace *trace);
uint32_t ksl_tasks_find(const struct ksl_tasks *tasks, int64_t pid, int64_t time);
uint64_t ksl_tasks_time_at_prio(const struct ksl_tasks *tasks, uint32_t task, int16_t prio);

static inline const char *ksl_tasks_name(const struct ksl_tasks *tasks, uint32_t task)
{
	return tasks->names.texts.items[tasks->all.items[task].name];
}

#endif
