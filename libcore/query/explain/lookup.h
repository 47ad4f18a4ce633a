/* SPDX-License-Identifier: LGPL-2.1-only */

/* Questions to a finished history. */
#ifndef KSL_LOOKUP_H
#define KSL_LOOKUP_H

#include "libcore/analysis/analysis.h"

/* Empty for a CPU that has none, or KSL_NO_CPU. */
const ksl_moment_list *ksl_moments_of(const struct ksl_history *history, int cpu);
/* How many of the moments are at or before `time`. */
size_t ksl_moments_until(const ksl_moment_list *moments, int64_t time);
struct ksl_who ksl_holder_at(const struct ksl_history *history, int cpu, int64_t time);
/* The task or idle beneath any interrupt and softirq. */
struct ksl_who ksl_runner_at(const struct ksl_history *history, int cpu, int64_t time);

struct ksl_steps {
	const struct ksl_step *items;
	size_t count;
	const ksl_time_index *index; /* NULL unless they are all of a task's */
};

struct ksl_steps ksl_steps_of(const struct ksl_history *history, uint32_t task);
/* How many of the steps are at or before `time`. */
size_t ksl_steps_until(struct ksl_steps steps, int64_t time);
/* Those of the wait for a CPU that ends the sample, without the switch-in. There may be none. */
struct ksl_steps ksl_steps_of_wait(const struct ksl_sample *sample);
/* The task's latest change of priority at or before `time`, or NULL. */
const struct ksl_moment *ksl_prio_at(const struct ksl_history *history, uint32_t task,
				     int64_t time);
/* The task, at the priority that it had then. */
struct ksl_who ksl_task_as_of(const struct ksl_history *history, uint32_t task, int64_t time);
struct ksl_who ksl_waker_of(const struct ksl_history *history, const struct ksl_step *step);

static inline bool ksl_is_wake(const struct ksl_step *step)
{
	return step->phase == KSL_PHASE_WOKEN && !step->migrated;
}

static inline bool ksl_is_sleep(const struct ksl_step *step)
{
	return step->phase == KSL_PHASE_BLOCKED || step->phase == KSL_PHASE_ASLEEP;
}

/* The task's step at `time`, or NULL. */
const struct ksl_step *ksl_step_at(const struct ksl_history *history, uint32_t task, int64_t time);
/* The wake that the task was answering as it ran at `time`, or NULL. */
const struct ksl_step *ksl_wake_before(const struct ksl_history *history, uint32_t task,
				       int64_t time);

/* Empty ones for a task that has none. */
const struct ksl_task_notes *ksl_notes_of(const struct ksl_history *history, uint32_t task);
const struct ksl_sleep_note *ksl_note_on_sleep(const struct ksl_history *history, uint32_t task,
					       const struct ksl_step *sleep);
/* NULL unless the task slept then. */
const struct ksl_sleep_note *ksl_note_on_sleep_at(const struct ksl_history *history, uint32_t task,
						  int64_t time);
/* NULL unless the task slept for a lock at `time`. */
const struct ksl_sleep_note *ksl_lock_awaited(const struct ksl_history *history, uint32_t task,
					      int64_t time);
/* NULL unless the task was boosted at `time`. */
const struct ksl_boost *ksl_boost_at(const struct ksl_history *history, uint32_t task,
				     int64_t time);
/* The index of the first period that ends after `time`, or the count. */
size_t ksl_first_period_after(const ksl_period_list *periods, int64_t time);

/* NULL unless the sample's timer was armed after its deadline. */
const struct ksl_moment *ksl_late_arming_of(const struct ksl_sample *sample);

#endif
