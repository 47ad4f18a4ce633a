/* SPDX-License-Identifier: LGPL-2.1-only */

/* What the parts of the system call in each other. */
#ifndef KSL_PARTS_H
#define KSL_PARTS_H

#include "libcore/system/system.h"

extern const struct ksl_listener_kind ksl_identity_listener, ksl_scheduler_listener,
	ksl_interrupt_listener, ksl_stop_listener;

/* ---- phases.c ---- */

/* The task's phase, which is unknown if a gap has ended since it began. */
static inline struct ksl_task_phase *ksl_phase_of(struct ksl_system *system, uint32_t task)
{
	struct ksl_task_phase *phase = &system->tasks.all.items[task].phase;

	if (phase->gaps_seen != system->gaps) {
		if (phase->since.set)
			KSL_TELL(system, phase_dropped, task, KSL_DROP_GAP);
		*phase = (struct ksl_task_phase){.kind = KSL_PHASE_UNKNOWN,
						 .gaps_seen = system->gaps};
	}
	return phase;
}

/* For a phase that an event contradicts. */
void ksl_abandon_phase(struct ksl_system *system, uint32_t id, enum ksl_drop_reason reason);
/* The same, where the task turns out to have run. */
void ksl_abandon_wait(struct ksl_system *system, uint32_t task, bool at_first_switch);
/* The CPU runs another task than the one that was switched in, so switches are missing. */
void ksl_lose_cpu(struct ksl_system *system, int16_t number);

/* ---- coverage.c: what the recording misses ---- */

#define KSL_FIRST_NORMAL_PRIO 100

static inline void ksl_note_sent(struct ksl_system *system, int16_t number, int64_t time)
{
	struct ksl_cpu *cpu = ksl_system_cpu(system, number);

	if (!cpu->was_sent_task)
		cpu->first_sent = time;
	cpu->was_sent_task = true;
}

/* How often the task's CPU has chosen a weaker class than the task's. */
static inline uint32_t ksl_weaker_choices(const struct ksl_system *system,
					  const struct ksl_task_phase *wait)
{
	const struct ksl_cpu *cpu = &system->cpus[wait->queue];

	return wait->prio < KSL_FIRST_NORMAL_PRIO ? cpu->normal_choices : cpu->idles;
}

/* Then the task was throttled, or another CPU has taken it. */
static inline bool ksl_was_passed_over(const struct ksl_system *system,
				       const struct ksl_task_phase *wait)
{
	return ksl_weaker_choices(system, wait) != wait->weaker_choices;
}

/* As a task leaves a queue: it may have run meanwhile, on a CPU that is not recorded. */
static inline void ksl_check_queue(struct ksl_system *system, struct ksl_task_phase *wait)
{
	bool passed_over = ksl_was_passed_over(system, wait);

	wait->unsure |= passed_over || !system->cpus[wait->queue].has_sched_events;
	system->recording.saw_wait_passed_over |= passed_over;
}

/* The task is woken again, so it ran where it was queued. */
void ksl_note_unseen_run(struct ksl_system *system, const struct ksl_task_phase *wait);
/* The switch takes a task off its CPU that the switch before did not put there. */
void ksl_note_unexpected_switch(struct ksl_system *system, const struct ksl_event *event,
				uint32_t task);
/* Drops the phases that the last events contradict, and finds what was not recorded. */
void ksl_check_coverage(struct ksl_system *system);

/* ---- interrupts.c ---- */

/* Before `prev` leaves the CPU. No interrupt lasts across a switch; on PREEMPT_RT a softirq does.
 */
void ksl_interrupts_switch(struct ksl_system *system, const struct ksl_switch *change);
/* Leaves `depth` of them, since the exits of the others will never be seen. */
void ksl_interrupts_lose(struct ksl_system *system, int16_t number, size_t depth);

#endif
