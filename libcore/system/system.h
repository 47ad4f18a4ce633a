/* SPDX-License-Identifier: LGPL-2.1-only */

/*
 * The one model of the traced machine: its tasks and their phases, what each CPU runs, and what is
 * not known. It tells its listeners of each change.
 */
#ifndef KSL_SYSTEM_H
#define KSL_SYSTEM_H

#include "libcore/system/listener.h"
#include "libcore/system/stop.h"
#include "libcore/system/tasks.h"

#include <stddef.h>

#define KSL_MAX_NESTED_INTERRUPTS 8

/* A hard interrupt whose exit has not come yet. */
struct ksl_interrupt {
	struct ksl_who who, beneath;
	int64_t identity; /* its number, or for a vector or an IPI a negative one from its name */
	struct ksl_mark entry;
	struct ksl_mark softirq; /* the first one inside it, which ends it */
	struct ksl_subject interrupted;
	bool shown_by_flags;
	bool is_repeat; /* it only names the one around it */
};

struct ksl_cpu {
	/* Of its latest event before the current one: */
	int64_t time;
	int32_t pid; /* KSL_NO_PID after a gap */
	struct ksl_flags flags;
	uint32_t pid_changes; /* since its last gap */

	/* From its switches: */
	struct ksl_who runner; /* the task or idle; unknown before the first and after a gap */
	uint32_t previous;     /* the task before that */
	uint32_t idles, normal_choices; /* switches to idle, and to anything but a real-time task */
	int64_t switched_at;
	bool is_followed; /* nothing has contradicted `runner` */
	bool has_sched_events;
	bool was_sent_task;
	uint32_t unseen_runs; /* of tasks that were queued there, since its latest event */
	int64_t first_sent;

	/* What runs above that. One that is absent is KSL_ACTOR_UNKNOWN. */
	struct ksl_who softirq, timer;
	int64_t softirq_since;
	size_t timer_depth;	       /* `interrupt_depth` as the timer expired */
	bool timer_is_soft;	       /* its flags showed no hard interrupt */
	struct ksl_who last_interrupt; /* that ended */
	int64_t last_interrupt_at;     /* its exit, or the latest of the wakes that followed that */
	size_t interrupt_depth;
	struct ksl_interrupt interrupts[KSL_MAX_NESTED_INTERRUPTS];
};

/* What the scheduler's events show about the recording itself. */
struct ksl_recording {
	uint64_t switches, unexpected_switches;
	uint64_t longest_wait;
	bool has_wakes, has_sched_waking, has_sched_wakeup;
	bool saw_wait_passed_over, saw_task_leave;
	bool flags_show_softirqs;
	int state_corrections;
	int64_t misread_until; /* task states up to then were decoded wrongly, or INT64_MIN */
	/* Once it is finished: */
	bool lacks_cpus;  /* tasks were sent to a CPU that was not recorded */
	bool is_filtered; /* it follows only some tasks */
};

struct ksl_switch {
	const struct ksl_event *event;
	struct ksl_who expected; /* what the CPU was believed to run */
	struct ksl_who prev, next;
};

enum ksl_wake_kind { KSL_WAKING, KSL_WAKEUP, KSL_WAKEUP_NEW };

struct ksl_wake {
	const struct ksl_event *event;
	enum ksl_wake_kind kind;
	int16_t target_cpu; /* for KSL_WAKING, only where the task last ran */
};

/* From `start` to `end`, the time of `wrong` on this CPU was that of `right`. */
struct ksl_correction {
	int16_t cpu;
	int64_t start, end;
	struct ksl_who wrong, right;
};

#define KSL_CHANGES (sizeof(struct ksl_changes) / sizeof(void (*)(void)))

struct ksl_system {
	struct ksl_storage *storage; /* for all that grows with the trace; the analysis owns it */
	struct ksl_trace *trace;
	int64_t start, now; /* of the events so far */
	struct ksl_tasks tasks;
	struct ksl_cpu *cpus; /* with room for KSL_MAX_CPUS */
	int cpu_count;	      /* that had an event or were named by one */
	uint32_t gaps;	      /* that have ended */
	struct ksl_recording recording;
	struct ksl_stop stop;		    /* the latest */
	KSL_ARRAY(struct ksl_gap) silences; /* in which tasks ran on a CPU without a sign */
	struct ksl_names names;		    /* of interrupts, softirqs and timers */
	struct ksl_buffer name;		    /* while one is written */
	KSL_ARRAY(uint64_t) event_counts;   /* by type, once it is finished */
	KSL_ARRAY(bool) types_seen_earlier; /* by those takes that are over */
	bool is_take;			    /* its results are only those since the last take */
	bool goes_on;			    /* and more events will come */
	struct ksl_warnings warnings;
	uint32_t arch; /* libseccomp's token, or 0 to go by the trace */
	bool out_of_memory;

	struct ksl_history *history; /* NULL unless it was asked for */
	KSL_ARRAY(struct ksl_listener) listeners;
	KSL_ARRAY(uint32_t) told[KSL_CHANGES]; /* for each change, the listeners that want it */
};

/* Calls the member `change` of every listener that has it. */
#define KSL_TELL(system, change, ...)                                                              \
	do {                                                                                       \
		const size_t which =                                                               \
			offsetof(struct ksl_changes, change) / sizeof(void (*)(void));             \
                                                                                                   \
		for (size_t at = 0; at < (system)->told[which].count; at++) {                      \
			struct ksl_listener *hearer =                                              \
				&(system)->listeners.items[(system)->told[which].items[at]];       \
                                                                                                   \
			hearer->kind->on.change(hearer, __VA_ARGS__);                              \
		}                                                                                  \
	} while (0)

/* Its own listeners come first, so any other finds it up to date. Free it even if this fails. */
bool ksl_system_init(struct ksl_system *system, struct ksl_trace *trace);
/* All are added before the first event. The result is valid until the next is added. */
struct ksl_listener *ksl_system_add_listener(struct ksl_system *system,
					     const struct ksl_listener_kind *kind);
/* The CPU's next event has come, or none will. */
void ksl_system_end_silence(struct ksl_system *system, int number, int64_t time);
void ksl_system_end_gap(struct ksl_system *system, int number);
void ksl_system_prepare_take(struct ksl_system *system, bool is_last);
/* Settles what only the end of the events can show, and has every listener finish. */
void ksl_system_finish(struct ksl_system *system);
/* Apart from its history. */
void ksl_own_system(struct ksl_contents *contents, struct ksl_system *system);

/* Once it is finished: whether the trace had any of these events, written as in a hook. */
bool ksl_system_saw(const struct ksl_system *system, const char *events);

void ksl_system_add_cpus(struct ksl_system *system, int count);

static inline struct ksl_cpu *ksl_system_cpu(struct ksl_system *system, int cpu)
{
	if (cpu >= system->cpu_count)
		ksl_system_add_cpus(system, cpu + 1);
	return &system->cpus[cpu];
}

/* For `if (!ksl_have_memory(system, KSL_PUSH(...))) return;`. The analysis fails at its end. */
static inline bool ksl_have_memory(struct ksl_system *system, bool allocated)
{
	if (!allocated)
		system->out_of_memory = true;
	return allocated;
}

/* The task in which the event happened, at its last known priority. */
static inline struct ksl_subject ksl_subject_at(struct ksl_system *system,
						const struct ksl_event *event, uint32_t row)
{
	return ksl_task_subject(&system->tasks,
				ksl_tasks_get(&system->tasks, event->pid, event->time), row);
}

/* Whether the CPU's latest event shows that it has left a context that has this flag. */
static inline bool ksl_cpu_has_left(const struct ksl_system *system, int cpu, enum ksl_flag flag)
{
	uint16_t bits = system->cpus[cpu].flags.bits;

	return (bits & KSL_FLAGS_KNOWN) && !(bits & flag);
}

/* The one pid that all of a CPU's events have named since its last gap, or KSL_NO_PID. */
static inline int32_t ksl_sole_pid(const struct ksl_system *system, int cpu)
{
	return system->cpus[cpu].pid_changes == 1 ? system->cpus[cpu].pid : KSL_NO_PID;
}

/* KSL_NO_TASK for idle, or if it is not known. */
static inline uint32_t ksl_cpu_task(const struct ksl_cpu *cpu)
{
	return cpu->runner.kind == KSL_ACTOR_TASK ? cpu->runner.id : KSL_NO_TASK;
}

/* The hard interrupt that has the CPU now, or NULL. */
static inline const struct ksl_interrupt *ksl_cpu_interrupt(const struct ksl_cpu *cpu)
{
	const struct ksl_interrupt *innermost =
		cpu->interrupt_depth ? &cpu->interrupts[cpu->interrupt_depth - 1] : NULL;

	return innermost && !innermost->softirq.set ? innermost : NULL;
}

/* The innermost of hard interrupt, softirq, task and idle. */
static inline struct ksl_who ksl_cpu_holder(const struct ksl_cpu *cpu)
{
	if (ksl_cpu_interrupt(cpu))
		return ksl_cpu_interrupt(cpu)->who;
	return cpu->softirq.kind ? cpu->softirq : cpu->runner;
}

#endif
