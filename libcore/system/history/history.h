/* SPDX-License-Identifier: LGPL-2.1-only */

/* What every CPU, task and block device was doing at every moment. Explanations are read from it.
 */
#ifndef KSL_HISTORY_H
#define KSL_HISTORY_H

#include "libcore/analysis/analysis.h"

/* A struct ksl_actor, as it is stored. */
struct ksl_who {
	/*
	 * A task's number; a name in the history's `names`; a request's number; or for idle, the
	 * idle state plus one.
	 */
	uint32_t id;
	int16_t prio;
	uint8_t kind;  /* enum ksl_actor_kind */
	bool at_timer; /* a timer expired as this moment began */
};

/* `who` has the CPU or the device from `time` to the next moment. */
struct ksl_moment {
	int64_t time;
	struct ksl_who who;
};

typedef KSL_ARRAY(struct ksl_moment) ksl_moment_list;

struct ksl_stack_note {
	int64_t time;	 /* of the event that the stack belongs to */
	uint32_t frames; /* in the history's `stacks` */
};

#define KSL_MAX_NESTED_IRQS 4

/* An interrupt whose exit has not come yet. */
struct ksl_open_irq {
	struct ksl_who who;
	int64_t number; /* or -1 for any vector or IPI: those do not nest in each other */
	size_t start;	/* its first moment */
	bool is_ipi;
};

struct ksl_cpu_history {
	ksl_moment_list moments;
	KSL_ARRAY(struct ksl_stack_note) stacks;

	/* The layers of the present. One that is absent is KSL_ACTOR_UNKNOWN. */
	struct ksl_who task, softirq, timer;
	struct ksl_open_irq irqs[KSL_MAX_NESTED_IRQS];
	size_t irq_depth;
	size_t timer_depth;   /* `irq_depth` as the timer expired */
	bool timer_is_soft;   /* its flags showed no hard interrupt */
	size_t softirq_start; /* its first moment in this run */
	size_t run_start;     /* the first moment since the last switch or gap */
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
	int16_t waker_cpu;
	uint8_t waker_kind;
	bool queued; /* a sched_wakeup has confirmed `cpu` */
};

struct ksl_task_history {
	KSL_ARRAY(struct ksl_step) steps;
	ksl_moment_list prios;	/* each change of its priority */
	struct ksl_step wake;	/* the latest, whose wait may begin later */
	struct ksl_who softirq; /* in which it was switched out */
};

/* What tells a timer's sample from the others. */
struct ksl_timer_sample {
	int64_t start, end, task;
};

/* Which of the events that explanations rest on the trace has. */
struct ksl_recorded {
	bool switches, wakes, wakers, migrations, idle_states;
	bool interrupts, handlers, vectors, softirqs;
};

struct ksl_history {
	struct ksl_recorded recorded;
	KSL_ARRAY(struct ksl_cpu_history) cpus;
	KSL_ARRAY(struct ksl_task_history) tasks;
	struct ksl_names names;
	struct ksl_map stacks;	   /* from a stack as recorded to its text */
	struct ksl_map armed_late; /* from a struct ksl_timer_sample to the moment of its arming */
	/* For each gap that has ended, the earliest start from it on. */
	KSL_ARRAY(int64_t) gap_starts;

	/* The oldest request in flight, for each device. */
	const struct ksl_series *requests;
	KSL_ARRAY(ksl_moment_list) devices;
	KSL_ARRAY(uint32_t) device_of_row;
};

void ksl_history_free(struct ksl_history *history);

/* NULL when memory runs out. */
static inline struct ksl_cpu_history *ksl_history_cpu(struct ksl_analysis *analysis, int cpu)
{
	struct ksl_history *history = analysis->history;

	return ksl_have_memory(analysis, KSL_COVER(history->cpus, cpu)) ? &history->cpus.items[cpu]
									: NULL;
}

static inline struct ksl_task_history *ksl_history_task(struct ksl_analysis *analysis,
							uint32_t task)
{
	struct ksl_history *history = analysis->history;

	return ksl_have_memory(analysis, KSL_COVER(history->tasks, task))
		       ? &history->tasks.items[task]
		       : NULL;
}

/* Requests are numbered through the samples, and on through those that never completed. */
static inline const struct ksl_stored_sample *ksl_history_request(const struct ksl_history *history,
								  uint32_t id)
{
	const struct ksl_series *requests = history->requests;

	return id < requests->samples.count
		       ? &requests->samples.items[id]
		       : &requests->open_waits.items[id - requests->samples.count];
}

static inline uint32_t ksl_history_device(const struct ksl_history *history,
					  const struct ksl_stored_sample *request)
{
	return history->device_of_row
		.items[history->requests->attributes.items[request->attributes_id].subject.row];
}

/* The device of a sample of `requests`, or of one of its open waits. */
uint32_t ksl_history_device_of(const struct ksl_history *history, const struct ksl_sample *sample);

/* The interrupt, softirq or task that has the CPU now. */
struct ksl_who ksl_cpu_history_holder(const struct ksl_cpu_history *cpu);

/* ---- What the scheduler's analyser reports ---- */

struct ksl_wake {
	const struct ksl_event *event;
	int16_t target_cpu;
	bool counts;   /* the task waits after this wake, or will if it goes to sleep */
	bool queues;   /* `target_cpu` is where it waits, not where it last ran */
	bool in_waker; /* this kind of event always runs in the waker's context */
};

void ksl_history_step(struct ksl_analysis *analysis, uint32_t id, enum ksl_phase phase,
		      int64_t time, const struct ksl_event *event);
/* After any step that the wake causes. */
void ksl_history_wake(struct ksl_analysis *analysis, uint32_t id, const struct ksl_wake *wake);
/* The task's present phase has turned out not to be true. */
void ksl_history_doubt(struct ksl_history *history, uint32_t task);

/* Gaps have ended since the task's last step, at which there had been `gaps_seen`. */
void ksl_history_miss_gaps(struct ksl_analysis *analysis, uint32_t id, uint32_t gaps_seen);
void ksl_history_migrate(struct ksl_analysis *analysis, uint32_t task, int64_t time, int16_t cpu);
void ksl_history_prio(struct ksl_analysis *analysis, uint32_t id, int64_t time, int16_t prio);

/* ---- What the timers' analyser reports ---- */

/* The sample's timer was armed at `time`, after its deadline. */
void ksl_history_armed_late(struct ksl_analysis *analysis, struct ksl_timer_sample sample,
			    int64_t time, const char *callback);

/* ---- What the CPUs' analyser reports ---- */

/* A gap has ended that began at `start`, on a CPU that `task` had, if any did. */
void ksl_history_gap(struct ksl_analysis *analysis, int64_t start, int cpu, uint32_t task);
/* A task of which nothing was known turns out to have been running. */
void ksl_history_ran_since(struct ksl_analysis *analysis, uint32_t id, int64_t time, int16_t cpu);

/* Once the series are finished. It adds the devices. */
bool ksl_history_finish(struct ksl_analysis *analysis);
bool ksl_history_add_devices(struct ksl_analysis *analysis);

#endif
