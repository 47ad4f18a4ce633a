/* SPDX-License-Identifier: LGPL-2.1-only */

/* What every CPU and task was doing at every moment. Explanations are read from it. */
#ifndef KSL_HISTORY_H
#define KSL_HISTORY_H

#include "libcore/system/history/time-index.h"
#include "libcore/system/system.h"

/* `who` has the CPU or the device from `time` to the next moment. */
struct ksl_moment {
	int64_t time;
	struct ksl_who who;
};

/* A stored array, with its index. */
typedef struct {
	struct ksl_moment *items;
	size_t count, capacity;
	ksl_time_index index;
} ksl_moment_list;

/* False when there is no room. */
static inline bool ksl_moments_add(struct ksl_storage *storage, ksl_moment_list *moments,
				   struct ksl_moment moment)
{
	return ksl_time_index_note(&moments->index, moments->count, moment.time) &&
	       KSL_STORE(storage, *moments, moment);
}

void ksl_own_moments(struct ksl_contents *contents, ksl_moment_list *moments);

struct ksl_stack_note {
	int64_t time;	 /* of the event that the stack belongs to */
	uint32_t frames; /* in the history's `stacks` */
};

struct ksl_cpu_history {
	ksl_moment_list moments;
	KSL_ARRAY(struct ksl_stack_note) stacks;
	size_t run_start; /* the first moment since the last switch or gap */
};

/* A CPU that was choosing its next task may miss one that is just being queued. */
#define KSL_QUEUEING_NS 100000

/* A task is in `phase` from `time` to its next step. */
struct ksl_step {
	int64_t time;
	struct ksl_flags flags;
	int16_t cpu;   /* on which it runs, is queued, or last ran */
	uint8_t phase; /* enum ksl_phase */
	bool migrated; /* the phase goes on from the step before, on another CPU */
	union {
		uint32_t waker_id;	/* in the first step after a wake */
		uint32_t wake_plus_one; /* in any other, the step of the wake that the task is
					   answering, or 0 */
	};
	union {
		int16_t waker_cpu;
		uint16_t syscall; /* of a sleep: see struct ksl_task_history */
	};
	uint8_t waker_kind;
	bool queued : 1;	 /* a sched_wakeup has confirmed `cpu` */
	bool queued_at_once : 1; /* and that came within KSL_QUEUEING_NS of the wake */
};

#define KSL_NAMED_SYSCALL 0x8000

struct ksl_task_history {
	KSL_ARRAY(struct ksl_step) steps;
	ksl_time_index step_index;
	ksl_moment_list prios; /* each change of its priority */
	struct ksl_step wake;  /* the latest, whose wait may begin later */
	/* The one that it is in: its number plus one, KSL_NAMED_SYSCALL | its event's type, or 0.
	 */
	uint16_t syscall;
};

enum ksl_lock_kind { KSL_NO_LOCK, KSL_KERNEL_LOCK, KSL_FUTEX_LOCK, KSL_OTHER_FUTEX };

/* What is known of one sleep, beyond its syscall. */
struct ksl_sleep_note {
	int64_t since;
	uint64_t address;	    /* of the lock or futex */
	uint32_t function_plus_one; /* in the system's `names` */
	uint8_t lock;		    /* enum ksl_lock_kind */
	bool iowait;
};

struct ksl_period {
	int64_t start, end;
	bool reads_disk; /* for a page fault: it was a major one */
};

typedef KSL_ARRAY(struct ksl_period) ksl_period_list;

/* From `time` on, the task has `prio`. That is a boost if it is stronger than its own. */
struct ksl_boost {
	int64_t time;
	uint32_t lender;
	int16_t own_prio, prio;
};

/* What few tasks have. Every list is in time order. */
struct ksl_task_notes {
	KSL_ARRAY(struct ksl_sleep_note) sleeps;
	KSL_ARRAY(struct ksl_boost) boosts;
	ksl_period_list reclaims, faults;

	/* The present: */
	struct ksl_sleep_note lock;	     /* that it waits for */
	struct ksl_period fault, sure_fault; /* the present one, and how much of it is proven */
	bool last_blocked_in_fault;	     /* by its stack */
	int64_t reclaim_since;
	bool in_fault, in_reclaim, sleeps_in_fault;
};

/* An expiry of the timer that refills a cgroup's CPU quota. */
struct ksl_refill {
	int64_t time;
	uint32_t timer;
};

/* Which of the events that explanations rest on the trace has. */
struct ksl_recorded {
	bool switches, wakes, wakers, migrations, idle_states;
	bool interrupts, handlers, vectors, softirqs;
	bool noise, sections; /* see noise.c */
};

struct ksl_history {
	struct ksl_recorded recorded;
	KSL_ARRAY(struct ksl_cpu_history) cpus;
	KSL_ARRAY(struct ksl_task_history) tasks;
	KSL_ARRAY(struct ksl_task_notes) notes; /* by task */
	ksl_period_list suspends;
	KSL_ARRAY(struct ksl_refill) refills;
	struct ksl_map refill_timers; /* how often each expired */
	struct ksl_map
		stack_numbers; /* by a stack as it was recorded; each with its telling function */
	struct ksl_strings stacks; /* as text */
	/* For each gap that has ended, the earliest start from it on. */
	KSL_ARRAY(int64_t) gap_starts;
};

/* Before the first event. The history is the caller's to free. */
bool ksl_system_keep_history(struct ksl_system *system);
/* `history` is the address of a pointer, which may be NULL. */
void ksl_own_history(struct ksl_contents *contents, struct ksl_history **pointer);

/* ---- For its own listeners ---- */

void ksl_history_note_sleep_stack(struct ksl_system *system, uint32_t task, const char *frames);

extern const struct ksl_listener_kind ksl_cpu_history_listener, ksl_task_history_listener,
	ksl_stack_listener, ksl_sleep_listener, ksl_memory_listener, ksl_policy_listener,
	ksl_noise_listener;

/* NULL when memory runs out. */
struct ksl_task_notes *ksl_history_notes(struct ksl_system *system, uint32_t task);
/* Of the task's latest sleep; NULL if there is none. */
struct ksl_sleep_note *ksl_history_sleep_note(struct ksl_system *system, uint32_t id);

/* NULL when memory runs out. */
static inline struct ksl_cpu_history *ksl_history_cpu(struct ksl_system *system, int cpu)
{
	struct ksl_history *history = system->history;

	return ksl_have_memory(system, KSL_COVER(history->cpus, cpu)) ? &history->cpus.items[cpu]
								      : NULL;
}

static inline struct ksl_task_history *ksl_history_task(struct ksl_system *system, uint32_t task)
{
	struct ksl_history *history = system->history;

	return ksl_have_memory(system, KSL_COVER(history->tasks, task))
		       ? &history->tasks.items[task]
		       : NULL;
}

/* A gap has ended that began at `start`, on a CPU that `task` had, if any did. */
void ksl_history_gap(struct ksl_system *system, int64_t start, int cpu, uint32_t task);
/* A task of which nothing was known turns out to have been running. */
void ksl_history_ran_since(struct ksl_system *system, uint32_t id, int64_t time, int16_t cpu);

#endif
