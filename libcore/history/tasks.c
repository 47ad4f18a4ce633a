// SPDX-License-Identifier: LGPL-2.1-only

/* Records each task's steps from phase to phase, with where it was queued and who woke it. */
#include "libcore/history/history.h"

static struct ksl_step *last_step(const struct ksl_history *history, uint32_t task)
{
	const struct ksl_task_history *steps =
		task < history->tasks.count ? &history->tasks.items[task] : NULL;

	return steps && steps->steps.count ? &steps->steps.items[steps->steps.count - 1] : NULL;
}

static void add_step(struct ksl_analysis *analysis, struct ksl_task_history *task,
		     struct ksl_step step)
{
	size_t count = task->steps.count;

	if (!ksl_have_memory(analysis, KSL_RESERVE(task->steps, count + 1) && task->steps.items))
		return;
	if (count)
		step.time = KSL_MAX(step.time, task->steps.items[count - 1].time);
	task->steps.items[task->steps.count++] = step;
}

static bool waits(const struct ksl_step *step)
{
	return step && (step->phase == KSL_PHASE_WOKEN || step->phase == KSL_PHASE_PREEMPTED);
}

static int16_t cpu_number(int64_t cpu)
{
	return (int16_t)(cpu >= 0 && cpu < KSL_MAX_CPUS ? cpu : KSL_NO_CPU);
}

void ksl_history_step(struct ksl_analysis *analysis, uint32_t id, enum ksl_phase phase,
		      int64_t time, const struct ksl_event *event)
{
	struct ksl_task_history *task = ksl_history_task(analysis, id);
	struct ksl_step *last = last_step(analysis->history, id);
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
	step.time = time;
	step.phase = (uint8_t)KSL_MIN(phase, KSL_PHASE_UNKNOWN);
	add_step(analysis, task, step);
}

/* sched_wakeup may run on the target CPU, in an IPI or in idle, under a task that has no part in
 * it. */
static bool runs_in_waker(const struct ksl_wake *wake, const struct ksl_cpu_history *cpu)
{
	const struct ksl_event *event = wake->event;

	return wake->in_waker || cpu->timer.kind ||
	       (wake->target_cpu >= 0 && wake->target_cpu != event->cpu) ||
	       ((event->flags.bits & KSL_FLAGS_KNOWN) && !(event->flags.bits & KSL_FLAG_HARDIRQ) &&
		event->pid > 0);
}

static struct ksl_who waker_of(struct ksl_analysis *analysis, const struct ksl_wake *wake)
{
	const struct ksl_cpu_history *cpu = ksl_history_cpu(analysis, wake->event->cpu);
	uint16_t flags = wake->event->flags.bits;

	if (!cpu || !runs_in_waker(wake, cpu))
		return (struct ksl_who){0};

	struct ksl_who holder = ksl_cpu_history_holder(cpu);
	bool in_interrupt = flags & (KSL_FLAG_HARDIRQ | KSL_FLAG_SOFTIRQ | KSL_FLAG_NMI);

	if (cpu->timer.kind && (in_interrupt || !(flags & KSL_FLAGS_KNOWN)))
		return cpu->timer;
	if ((flags & (KSL_FLAG_HARDIRQ | KSL_FLAG_NMI)) && holder.kind != KSL_ACTOR_IRQ)
		return (struct ksl_who){.id = KSL_MAP_NONE, .kind = KSL_ACTOR_IRQ};
	if (holder.kind > KSL_ACTOR_TASK && (in_interrupt || !(flags & KSL_FLAGS_KNOWN)))
		return holder;
	if (in_interrupt)
		return (struct ksl_who){.id = KSL_MAP_NONE, .kind = KSL_ACTOR_SOFTIRQ};

	uint32_t task = ksl_subject_at(analysis, wake->event, 0).task;

	return (struct ksl_who){.id = task, .kind = task ? KSL_ACTOR_TASK : KSL_ACTOR_UNKNOWN};
}

/* Moves between the wake and the queueing only chose the queue. */
static void settle_queue(struct ksl_task_history *task, int16_t cpu)
{
	while (task->steps.items[task->steps.count - 1].migrated)
		task->steps.count--;
	task->steps.items[task->steps.count - 1].cpu = cpu;
	task->steps.items[task->steps.count - 1].queued = true;
}

void ksl_history_wake(struct ksl_analysis *analysis, uint32_t id, const struct ksl_wake *wake)
{
	struct ksl_task_history *task = ksl_history_task(analysis, id);
	struct ksl_step *last = last_step(analysis->history, id);
	bool is_woken = last && last->phase == KSL_PHASE_WOKEN;

	if (task && wake->counts) {
		struct ksl_who waker = waker_of(analysis, wake);

		task->wake = (struct ksl_step){
			.time = last ? last->time : 0,
			.flags = wake->event->flags,
			.cpu = cpu_number(wake->target_cpu),
			.phase = KSL_PHASE_WOKEN,
			.waker_id = waker.id,
			.waker_cpu = wake->event->cpu,
			.waker_kind = waker.kind,
		};
		if (is_woken && !last->migrated)
			*last = task->wake;
	}
	if (task && is_woken && wake->queues && !last->queued &&
	    cpu_number(wake->target_cpu) != KSL_NO_CPU)
		settle_queue(task, cpu_number(wake->target_cpu));
}

void ksl_history_doubt(struct ksl_history *history, uint32_t task)
{
	struct ksl_step *step = last_step(history, task);

	for (; step; step = step->migrated ? step - 1 : NULL)
		step->phase = KSL_PHASE_UNKNOWN;
}

void ksl_history_migrate(struct ksl_analysis *analysis, uint32_t task, int64_t time, int64_t cpu)
{
	const struct ksl_step *last = last_step(analysis->history, task);

	if (!waits(last) || last->cpu == cpu_number(cpu))
		return;

	struct ksl_step step = *last;

	step.time = time;
	step.cpu = cpu_number(cpu);
	step.migrated = true;
	add_step(analysis, &analysis->history->tasks.items[task], step);
}

void ksl_history_ran_since(struct ksl_analysis *analysis, uint32_t id, int64_t time, int16_t cpu)
{
	struct ksl_task_history *task = ksl_history_task(analysis, id);
	const struct ksl_step *last = last_step(analysis->history, id);

	if (task && (!last || last->phase == KSL_PHASE_UNKNOWN))
		add_step(analysis, task,
			 (struct ksl_step){.time = time, .cpu = cpu, .phase = KSL_PHASE_RUNNING});
}
