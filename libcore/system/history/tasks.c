// SPDX-License-Identifier: LGPL-2.1-only

/* Records each task's steps from phase to phase, with where it was queued and who woke it. */
#include "libcore/system/history/history.h"

#define STEPS_AHEAD 4

static struct ksl_step *last_step(const struct ksl_history *history, uint32_t task)
{
	const struct ksl_task_history *steps =
		task < history->tasks.count ? &history->tasks.items[task] : NULL;

	return steps && steps->steps.count ? &steps->steps.items[steps->steps.count - 1] : NULL;
}

/* Saves explanations from searching a busy task's whole past. */
static uint32_t wake_answered(const struct ksl_task_history *task)
{
	const struct ksl_step *last = &task->steps.items[task->steps.count - 1];

	if (last->phase == KSL_PHASE_WOKEN && !last->migrated)
		return (uint32_t)task->steps.count;
	return last->phase <= KSL_PHASE_RUNNING ? last->wake_plus_one : 0;
}

KSL_PER_EVENT void add_step(struct ksl_system *system, struct ksl_task_history *task,
			    struct ksl_step step)
{
	size_t count = task->steps.count;

	if (!ksl_have_memory(system, KSL_STORE_RESERVE(system->storage, task->steps, count + 1) &&
					     task->steps.items))
		return;

	struct ksl_step *added = &task->steps.items[count];

	/* Each task has its own array, too many for the CPU to foresee which it writes to next. */
	__builtin_prefetch(added + STEPS_AHEAD, 1);
	*added = step;
	if (count)
		added->time = KSL_MAX(step.time, added[-1].time);
	if (count && (step.phase != KSL_PHASE_WOKEN || step.migrated))
		added->wake_plus_one = wake_answered(task);
	ksl_have_memory(system, ksl_time_index_note(&task->step_index, count, added->time));
	task->steps.count++;
}

static bool waits(const struct ksl_step *step)
{
	return step && (step->phase == KSL_PHASE_WOKEN || step->phase == KSL_PHASE_PREEMPTED);
}

static inline void note_prio(struct ksl_system *system, uint32_t id, int64_t time, int16_t prio)
{
	struct ksl_task_history *task = ksl_history_task(system, id);
	struct ksl_moment change = {time, {.id = id, .prio = prio, .kind = KSL_ACTOR_TASK}};

	if (!task || prio == KSL_NO_PRIO)
		return;
	if (task->prios.count) {
		const struct ksl_moment *last = &task->prios.items[task->prios.count - 1];

		if (last->who.prio == prio)
			return;
		change.time = KSL_MAX(time, last->time);
	}
	ksl_have_memory(system, ksl_moments_add(system->storage, &task->prios, change));
}

static void prio_inherited(struct ksl_listener *listener, uint32_t id, int16_t prio,
			   const struct ksl_event *event)
{
	note_prio(listener->system, id, event->time, prio);
}

static void phase_began(struct ksl_listener *listener, uint32_t id, const struct ksl_event *event)
{
	struct ksl_system *system = listener->system;
	const struct ksl_task_phase *began = &system->tasks.all.items[id].phase;
	enum ksl_phase phase = began->kind;
	int64_t time = began->since.set ? began->since.time : event->time;
	struct ksl_task_history *task = ksl_history_task(system, id);
	struct ksl_step *last = last_step(system->history, id);
	struct ksl_step step = {.flags = event->flags, .cpu = event->cpu, .queued = true};

	if (!task)
		return;
	/* Where no event told of the last move, the CPU that it got is the best evidence. */
	if (phase == KSL_PHASE_RUNNING && waits(last) && last->cpu != event->cpu) {
		last->cpu = event->cpu;
		last->queued = false;
	} else if (phase == KSL_PHASE_RUNNING && waits(last)) {
		last->queued = true;
	}
	if (phase == KSL_PHASE_WOKEN)
		step = task->wake;
	else if (ksl_sleeps(began))
		step.syscall = task->syscall;
	step.time = time;
	step.phase = (uint8_t)KSL_MIN(phase, KSL_PHASE_UNKNOWN);
	add_step(system, task, step);
	note_prio(system, id, time, began->prio);
}

/* The kind of the innermost thing that an event ran in. Its own flags are the best evidence. */
static enum ksl_actor_kind context_of(const struct ksl_cpu *cpu, uint16_t flags)
{
	bool in_timer = cpu->timer.kind && cpu->interrupt_depth <= cpu->timer_depth;

	if (!(flags & KSL_FLAGS_KNOWN))
		return in_timer ? KSL_ACTOR_TIMER : ksl_cpu_holder(cpu).kind;
	if (flags & (KSL_FLAG_HARDIRQ | KSL_FLAG_NMI))
		return in_timer && !cpu->timer_is_soft ? KSL_ACTOR_TIMER : KSL_ACTOR_IRQ;
	if (flags & KSL_FLAG_SOFTIRQ)
		return in_timer && cpu->timer_is_soft ? KSL_ACTOR_TIMER : KSL_ACTOR_SOFTIRQ;
	return KSL_ACTOR_TASK;
}

/* sched_wakeup may run on the target CPU, in an IPI or in idle, under a task that has no part in
 * it. */
static bool runs_in_waker(const struct ksl_wake *wake, enum ksl_actor_kind context)
{
	const struct ksl_event *event = wake->event;

	return wake->kind != KSL_WAKEUP || context == KSL_ACTOR_TIMER ||
	       (wake->target_cpu != KSL_NO_CPU && wake->target_cpu != event->cpu) ||
	       ((event->flags.bits & KSL_FLAGS_KNOWN) && context != KSL_ACTOR_IRQ &&
		event->pid > 0);
}

/* An interrupt wakes its thread, or the one for softirqs, only after its exit event. */
static bool follows_interrupt(const struct ksl_system *system, const struct ksl_event *wake,
			      uint32_t woken)
{
	const struct ksl_cpu *cpu = &system->cpus[wake->cpu];

	return cpu->last_interrupt.kind && !ksl_cpu_interrupt(cpu) &&
	       cpu->last_interrupt_at == cpu->time &&
	       ksl_is_handler_thread(&system->tasks.all.items[woken]);
}

static struct ksl_who waker_of(struct ksl_system *system, const struct ksl_wake *wake)
{
	const struct ksl_cpu *cpu = &system->cpus[wake->event->cpu];
	enum ksl_actor_kind context = context_of(cpu, wake->event->flags.bits);
	struct ksl_who unnamed = {.id = KSL_MAP_NONE, .kind = (uint8_t)context};

	if (!runs_in_waker(wake, context))
		return (struct ksl_who){0};
	switch (context) {
	case KSL_ACTOR_TIMER:
		return cpu->timer;
	case KSL_ACTOR_IRQ:
		return ksl_cpu_interrupt(cpu) ? ksl_cpu_holder(cpu) : unnamed;
	case KSL_ACTOR_SOFTIRQ:
		return cpu->softirq.kind ? cpu->softirq : unnamed;
	default: {
		uint32_t task = ksl_subject_at(system, wake->event, 0).task;

		return (struct ksl_who){.id = task,
					.kind = task ? KSL_ACTOR_TASK : KSL_ACTOR_UNKNOWN};
	}
	}
}

/* Moves between the wake and the queueing only chose the queue. */
static void settle_queue(struct ksl_task_history *task, int16_t cpu, int64_t time)
{
	while (task->steps.items[task->steps.count - 1].migrated)
		task->steps.count--;

	struct ksl_step *woken = &task->steps.items[task->steps.count - 1];

	woken->cpu = cpu;
	woken->queued = true;
	woken->queued_at_once = (uint64_t)time - (uint64_t)woken->time <= KSL_QUEUEING_NS;
}

static void task_woken(struct ksl_listener *listener, uint32_t id, const struct ksl_wake *wake)
{
	struct ksl_system *system = listener->system;
	struct ksl_mark held = system->tasks.all.items[id].phase.wake;
	/* The task waits after this wake, or will if it goes to sleep. */
	bool counts =
		held.set && held.time == wake->event->time && held.type == wake->event->type->index;
	struct ksl_task_history *task = ksl_history_task(system, id);
	struct ksl_step *last = last_step(system->history, id);
	bool is_woken = last && last->phase == KSL_PHASE_WOKEN;
	struct ksl_cpu *cpu = &system->cpus[wake->event->cpu];
	bool after_interrupt = follows_interrupt(system, wake->event, id);

	if (after_interrupt)
		cpu->last_interrupt_at = wake->event->time;
	if (task && counts) {
		struct ksl_who waker =
			after_interrupt ? cpu->last_interrupt : waker_of(system, wake);

		task->wake = (struct ksl_step){
			.time = last ? last->time : 0,
			.flags = wake->event->flags,
			.cpu = wake->target_cpu,
			.phase = KSL_PHASE_WOKEN,
			.waker_id = waker.id,
			.waker_cpu = wake->event->cpu,
			.waker_kind = waker.kind,
		};
		if (is_woken && !last->migrated)
			*last = task->wake;
	}
	if (task && is_woken && wake->kind != KSL_WAKING && !last->queued &&
	    wake->target_cpu != KSL_NO_CPU)
		settle_queue(task, wake->target_cpu, wake->event->time);
}

static void lose_track(struct ksl_system *system, uint32_t id, int64_t time)
{
	struct ksl_task_history *task = &system->history->tasks.items[id];

	for (const struct ksl_step *last = last_step(system->history, id);
	     last->migrated && last->time > time; last--)
		task->steps.count--;
	add_step(system, task,
		 (struct ksl_step){.time = time, .cpu = KSL_NO_CPU, .phase = KSL_PHASE_UNKNOWN});
}

void ksl_history_gap(struct ksl_system *system, int64_t start, int cpu, uint32_t task)
{
	struct ksl_history *history = system->history;
	const struct ksl_step *last = last_step(history, task);

	for (size_t i = history->gap_starts.count; i && history->gap_starts.items[i - 1] > start;
	     i--)
		history->gap_starts.items[i - 1] = start;
	ksl_have_memory(system, KSL_PUSH(history->gap_starts, start));
	if (last && last->phase == KSL_PHASE_RUNNING && last->cpu == cpu)
		lose_track(system, task, start);
}

/* A phase was true until a gap began. Only one on its own CPU can hide the end of a run. */
static void phase_dropped(struct ksl_listener *listener, uint32_t id, enum ksl_drop_reason reason)
{
	const struct ksl_history *history = listener->system->history;
	uint32_t gaps_seen = listener->system->tasks.all.items[id].phase.gaps_seen;
	struct ksl_step *step = last_step(history, id);

	if (reason != KSL_DROP_GAP) {
		for (; step; step = step->migrated ? step - 1 : NULL)
			step->phase = KSL_PHASE_UNKNOWN;
	} else if (step && step->phase != KSL_PHASE_RUNNING &&
		   gaps_seen < history->gap_starts.count) {
		lose_track(listener->system, id, history->gap_starts.items[gaps_seen]);
	}
}

static void task_moved(struct ksl_listener *listener, uint32_t task, int64_t time, int16_t cpu)
{
	struct ksl_system *system = listener->system;
	const struct ksl_step *last = last_step(system->history, task);

	if (!waits(last) || last->cpu == cpu)
		return;

	struct ksl_step step = *last;

	step.time = time;
	step.cpu = cpu;
	step.migrated = true;
	add_step(system, &system->history->tasks.items[task], step);
}

void ksl_history_ran_since(struct ksl_system *system, uint32_t id, int64_t time, int16_t cpu)
{
	struct ksl_task_history *task = ksl_history_task(system, id);
	const struct ksl_step *last = last_step(system->history, id);

	if (task && (!last || last->phase == KSL_PHASE_UNKNOWN))
		add_step(system, task,
			 (struct ksl_step){.time = time, .cpu = cpu, .phase = KSL_PHASE_RUNNING});
}

const struct ksl_listener_kind ksl_task_history_listener = {
	.on = {.phase_began = phase_began,
	       .phase_dropped = phase_dropped,
	       .task_woken = task_woken,
	       .task_moved = task_moved,
	       .prio_inherited = prio_inherited},
};
