/* SPDX-License-Identifier: LGPL-2.1-only */

/* wakeup, preempted, running, blocked and sleep: each is the length of one phase of a task. */
#include "libcore/metrics/measure.h"

static inline struct ksl_subject subject_of(uint32_t task, const struct ksl_task_phase *phase)
{
	return (struct ksl_subject){.task = task,
				    .name = phase->name,
				    .prio = phase->prio,
				    .needs_all_cpus = phase->unsure,
				    .needs_no_waking = phase->maybe_woken_in_gap};
}

static void phase_ended(struct ksl_listener *listener, uint32_t task, struct ksl_mark end)
{
	const struct ksl_task_phase *phase = &listener->system->tasks.all.items[task].phase;

	ksl_series_add(listener->outputs[phase->kind], phase->since, end, subject_of(task, phase));
}

static void phase_dropped(struct ksl_listener *listener, uint32_t task, enum ksl_drop_reason reason)
{
	const struct ksl_task_phase *phase = &listener->system->tasks.all.items[task].phase;
	/* A run that ended unseen may have done so at once. */
	int64_t until = reason == KSL_DROP_NEVER_ENDS ? phase->since.time : listener->system->now;

	if (phase->kind < KSL_PHASE_UNKNOWN)
		ksl_series_drop(listener->outputs[phase->kind], phase->since,
				ksl_mark_without_event(until, phase->queue),
				subject_of(task, phase), reason);
}

static void phase_missed(struct ksl_listener *listener, uint32_t task, int phase,
			 struct ksl_mark end, enum ksl_drop_reason reason)
{
	ksl_series_drop(listener->outputs[phase], (struct ksl_mark){0}, end,
			ksl_task_subject(&listener->system->tasks, task, 0), reason);
}

static bool needs_no_waking(const struct ksl_series *series, const struct ksl_stored_sample *sample,
			    const void *context)
{
	(void)context;
	return ksl_subject_of(series, sample)->needs_no_waking;
}

static void finish(struct ksl_listener *listener)
{
	const struct ksl_system *system = listener->system;

	for (uint32_t id = 1; id < system->tasks.all.count; id++) {
		const struct ksl_task_phase *phase = &system->tasks.all.items[id].phase;

		if (system->tasks.all.items[id].ended)
			phase_dropped(listener, id, KSL_DROP_NEVER_ENDS);
		else if (phase->kind < KSL_PHASE_UNKNOWN)
			ksl_series_add_open_on(listener->outputs[phase->kind], phase->since,
					       phase->queue, subject_of(id, phase));
	}
	if (system->gaps && system->recording.has_sched_waking)
		ksl_series_drop_if(listener->outputs[KSL_PHASE_WOKEN], needs_no_waking, NULL,
				   KSL_DROP_GAP);
	for (size_t phase = 0; phase < KSL_PHASE_UNKNOWN; phase++)
		ksl_series_drop_filtered_tasks(listener->outputs[phase]);
}

const struct ksl_listener_kind ksl_phase_listener = {
	.on = {.phase_ended = phase_ended,
	       .phase_dropped = phase_dropped,
	       .phase_missed = phase_missed},
	.finish = finish,
};
