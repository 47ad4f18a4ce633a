/* SPDX-License-Identifier: LGPL-2.1-only */

/* What every CPU, task and block device was doing at every moment. Explanations are read from it.
 */
#ifndef KSL_HISTORY_H
#define KSL_HISTORY_H

#include "libcore/analysis/analysis.h"

/* A struct ksl_actor, as it is stored. */
struct ksl_who {
	/*
	 * A task's number; a name in the history's `names`; a request's sample; or for idle, the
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

struct ksl_cpu_history {
	ksl_moment_list moments;
	KSL_ARRAY(struct ksl_stack_note) stacks;

	/* The layers of the present. One that is absent is KSL_ACTOR_UNKNOWN. */
	struct ksl_who task, softirq, irqs[KSL_MAX_NESTED_IRQS], timer;
	size_t irq_depth;
	size_t irq_start; /* the moment of the outermost one */
	size_t run_start; /* the first moment since the last switch or gap */
};

/* Up to KSL_PHASE_UNKNOWN, in the order of the scheduler's metrics in metrics/table.c. */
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
	uint32_t waker_id;
	int16_t waker_cpu;
	uint8_t waker_kind;
	bool queued; /* a sched_wakeup has confirmed `cpu` */
};

struct ksl_task_history {
	KSL_ARRAY(struct ksl_step) steps;
	struct ksl_step wake;	/* the latest, whose wait may begin later */
	struct ksl_who softirq; /* in which it was switched out */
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
	struct ksl_map stacks; /* from a stack as recorded to its text */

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

/* The interrupt, softirq or task that has the CPU now. */
struct ksl_who ksl_cpu_history_holder(const struct ksl_cpu_history *cpu);

/* ---- What the scheduler's analyser reports ---- */

struct ksl_wake {
	const struct ksl_event *event;
	int64_t target_cpu;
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

/* ---- What the CPUs' analyser reports ---- */

void ksl_history_migrate(struct ksl_analysis *analysis, uint32_t task, int64_t time, int64_t cpu);
/* A switch shows that a task of which nothing was known has been running. */
void ksl_history_ran_since(struct ksl_analysis *analysis, uint32_t id, int64_t time, int16_t cpu);

/* Once the series are finished. It adds the devices. */
bool ksl_history_finish(struct ksl_analysis *analysis);
bool ksl_history_add_devices(struct ksl_analysis *analysis);

#endif
