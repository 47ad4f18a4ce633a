/* SPDX-License-Identifier: LGPL-2.1-only */

/* Who is who. A task is a pid from its fork to its death, and is known by its number here. */
#ifndef KSL_TASKS_H
#define KSL_TASKS_H

#include "libcore/engine/series.h"
#include "libcore/event/source.h"

/* Idle, a pid that is not known, or one that Linux cannot have. */
#define KSL_NO_TASK 0
#define KSL_PID_LIMIT (1 << 22)
#define KSL_LONGEST_COMM 31
#define KSL_KERNEL_COMM_SIZE 16

struct ksl_task {
	int32_t pid;
	int16_t prio;	    /* the last one seen */
	bool ended;	    /* its pid is free for another */
	bool exiting;	    /* it will not return to user space */
	bool jumped;	    /* it came to a CPU, or left one, without a switch */
	bool passed_filter; /* if the recording kept only some tasks, it seems to be one */
	uint32_t earlier;   /* the task that had this pid before */
	uint32_t name;	    /* in `names`; 0 until one is known */
	char comm[KSL_KERNEL_COMM_SIZE]; /* the first raw bytes of that name */
	int64_t prio_since, last_seen;
	int64_t unsure_at;   /* until when it may have run on a CPU that was not recorded */
	int64_t vanished_at; /* when it last turned out to have left its CPU unseen */
	int64_t first_seen;
	struct ksl_mark woken_by; /* the wake that it waits after, or that last got it a CPU */
	int16_t wait_prio;	  /* of that wait */
	/* Once the trace is read: */
	int16_t queue;	      /* the CPU that it still waits for */
	int64_t asleep_since; /* or INT64_MIN */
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

void ksl_tasks_rename(struct ksl_tasks *tasks, uint32_t task, struct ksl_text comm);

/* From a text field of the event, which may be absent. */
static inline void ksl_tasks_see_comm(struct ksl_tasks *tasks, uint32_t task,
				      const struct ksl_event *event, const struct ksl_field *field)
{
	struct ksl_text comm = ksl_event_bytes(event, field);
	const char *known = tasks->all.items[task].comm;

	/* A constant length needs no call, and the kernel's is the usual one. */
	if (comm.length == KSL_KERNEL_COMM_SIZE
		    ? memcmp(known, comm.bytes, KSL_KERNEL_COMM_SIZE) != 0
		    : comm.length > KSL_KERNEL_COMM_SIZE ||
			      (comm.length &&
			       (known[comm.length] || memcmp(known, comm.bytes, comm.length) != 0)))
		ksl_tasks_rename(tasks, task, comm);
}

static inline struct ksl_subject ksl_task_subject(const struct ksl_tasks *tasks, uint32_t task,
						  uint32_t row)
{
	return (struct ksl_subject){.row = row,
				    .task = task,
				    .name = tasks->all.items[task].name,
				    .prio = tasks->all.items[task].prio};
}

/* Gives each task that no event named the name that the file has for it. */
bool ksl_tasks_finish(struct ksl_tasks *tasks, const struct ksl_trace *trace);
uint32_t ksl_tasks_find(const struct ksl_tasks *tasks, int64_t pid, int64_t time);
uint64_t ksl_tasks_time_at_prio(const struct ksl_tasks *tasks, uint32_t task, int16_t prio);

static inline const char *ksl_tasks_name(const struct ksl_tasks *tasks, uint32_t task)
{
	return tasks->names.texts.items[tasks->all.items[task].name];
}

#endif
