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

/* A struct ksl_actor, as it is stored. */
struct ksl_who {
	/*
	 * A task's number; a name in the system's `names`; a request's number; or for idle, the
	 * idle state plus one.
	 */
	uint32_t id;
	int16_t prio;
	uint8_t kind;  /* enum ksl_actor_kind */
	bool at_timer; /* in a history: a timer expired as this moment began */
};

enum ksl_phase {
	KSL_PHASE_WOKEN,
	KSL_PHASE_PREEMPTED,
	KSL_PHASE_RUNNING,
	KSL_PHASE_BLOCKED,
	KSL_PHASE_ASLEEP,
	KSL_PHASE_UNKNOWN,
	KSL_PHASE_WOKEN_IN_GAP, /* it waits, since a time that was lost */
};

/* What a task is doing, as far as the scheduler's events show. */
struct ksl_task_phase {
	struct ksl_mark since; /* not set while it is unknown */
	/* The wake that it waits after; else a sched_waking that met it on the CPU, still
	 * unanswered. */
	struct ksl_mark wake;
	uint32_t gaps_seen;
	uint32_t name;		 /* when the phase began */
	uint32_t weaker_choices; /* of its CPU, as it was queued there */
	int16_t prio;		 /* when the phase began, or a real-time one that it got since */
	int16_t queue;		 /* the CPU that it waits for */
	uint8_t kind;		 /* enum ksl_phase */
	bool maybe_preempted;	 /* see KSL_STATE_RUNNABLE_OR_ASLEEP */
	bool maybe_running;	 /* its wake was the first that was seen of it */
	bool maybe_woken_in_gap; /* it was, if the trace has sched_waking */
	bool queued;		 /* a sched_wakeup has ended its wake, or it was preempted */
	bool unsure;		 /* it may have run meanwhile, if a CPU was not recorded */
};

static inline bool ksl_waits(const struct ksl_task_phase *phase)
{
	return phase->kind <= KSL_PHASE_PREEMPTED;
}

static inline bool ksl_sleeps(const struct ksl_task_phase *phase)
{
	return phase->kind == KSL_PHASE_BLOCKED || phase->kind == KSL_PHASE_ASLEEP;
}

struct ksl_task {
	int32_t pid;
	int16_t prio;	    /* the last one seen */
	bool ended;	    /* its pid is free for another */
	bool exiting;	    /* it will not return to user space */
	uint32_t name;	    /* in `names`; 0 until one is known */
	bool jumped;	    /* it came to a CPU, or left one, without a switch */
	bool passed_filter; /* if the recording kept only some tasks, it seems to be one */
	char comm[KSL_KERNEL_COMM_SIZE]; /* the first raw bytes of its name */
	int64_t last_seen;
	uint64_t switches;	/* in and out */
	int64_t unsure_at;	/* until when it may have run on a CPU that was not recorded */
	struct ksl_who softirq; /* in which it was switched out */
	struct ksl_task_phase phase;
	uint32_t earlier; /* the task that had this pid before */
	uint32_t parent;  /* that forked it, if that was seen */
	int64_t first_seen, prio_since;
	int64_t vanished_at; /* the start of the last run that it left without a switch */
};

/* The kernel's own threads for softirqs and interrupts. */
static inline bool ksl_is_handler_thread(const struct ksl_task *task)
{
	return strncmp(task->comm, "irq/", 4) == 0 || strncmp(task->comm, "ksoftirqd/", 10) == 0 ||
	       strncmp(task->comm, "ktimers/", 8) == 0 ||
	       strncmp(task->comm, "ktimersoftd/", 12) == 0;
}

struct ksl_tasks {
	KSL_ARRAY(struct ksl_task) all;
	KSL_ARRAY(uint32_t) unused; /* the numbers of forgotten tasks, the lowest last */
	uint32_t *latest_by_pid;
	struct ksl_names names;
	struct ksl_map prio_times; /* how long each task had each priority */
	bool out_of_memory;
};

bool ksl_tasks_init(struct ksl_tasks *tasks);
void ksl_own_tasks(struct ksl_contents *contents, struct ksl_tasks *tasks);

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

/* Forgets the others, and gives their numbers to later tasks. */
void ksl_tasks_keep_only(struct ksl_tasks *tasks, const bool *is_kept);

/* Gives each task that no event named the name that the file has for it. */
bool ksl_tasks_finish(struct ksl_tasks *tasks, const struct ksl_trace *trace);
uint32_t ksl_tasks_find(const struct ksl_tasks *tasks, int64_t pid, int64_t time);
/* Adds to the time for which the task had a priority. */
bool ksl_tasks_weigh_prio(struct ksl_tasks *tasks, uint32_t task, int16_t prio, uint64_t weight);
uint64_t ksl_tasks_time_at_prio(const struct ksl_tasks *tasks, uint32_t task, int16_t prio);

static inline const char *ksl_tasks_name(const struct ksl_tasks *tasks, uint32_t task)
{
	return tasks->names.texts.items[tasks->all.items[task].name];
}

#endif
