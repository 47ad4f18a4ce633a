/* SPDX-License-Identifier: LGPL-2.1-only */
#include "libcore/query/explain/throttling.h"

/* A task that is pushed to another CPU also leaves its own to weaker ones, but not for so long. */
#define SHORTEST_THROTTLING_NS 1000000
/* After a refill, a normal task may still have to wait for a tick or two. */
#define REFILL_TO_RUN_NS 5000000
#define FEWEST_WAITS_FOR_REFILLS 3
/* So many are proof even if they are not most of the task's long waits. */
#define MANY_WAITS_FOR_REFILLS 10
/* How far into a wait, from either end, the evidence is sought. */
#define MOMENTS_SEARCHED 64
#define NO_TIMER KSL_MAP_NONE

static int class_of(int prio)
{
	return prio < 0 ? 0 : ksl_prio_is_realtime(prio) ? 1 : 2;
}

static bool is_weaker(struct ksl_who holder, int prio)
{
	return holder.kind == KSL_ACTOR_IDLE ||
	       (holder.kind == KSL_ACTOR_TASK && holder.prio != KSL_NO_PRIO &&
		class_of(holder.prio) > class_of(prio));
}

/* Whether the CPU chose a weaker class while the task was queued there. */
static bool was_passed_over(const struct ksl_history *history, const struct ksl_step *step,
			    int64_t end, int prio)
{
	const ksl_moment_list *moments = ksl_moments_of(history, step->cpu);
	size_t first = ksl_moments_until(moments, step->time);
	struct ksl_who runner = {0};

	/* Until its sched_wakeup, a task is on its way to the queue, and no CPU can choose it. */
	if (!first || (step->phase == KSL_PHASE_WOKEN && !step->queued_at_once))
		return false;
	if (step->phase == KSL_PHASE_PREEMPTED && !step->migrated &&
	    is_weaker(moments->items[first - 1].who, prio))
		return true;
	/* Once it has waited behind a stronger task, it may have been pushed to another CPU. */
	if (!history->recorded.migrations)
		return false;
	for (size_t i = first - 1; i < KSL_MIN(moments->count, first + MOMENTS_SEARCHED) &&
				   moments->items[i].time <= end - SHORTEST_THROTTLING_NS;
	     i++) {
		struct ksl_who who = moments->items[i].who;

		if (who.kind > KSL_ACTOR_TASK)
			continue;
		if (runner.kind &&
		    (runner.kind != who.kind ||
		     (who.kind == KSL_ACTOR_TASK && runner.id != who.id)) &&
		    moments->items[i].time - step->time > KSL_QUEUEING_NS && is_weaker(who, prio))
			return true;
		runner = who;
	}
	return false;
}

/* Stronger tasks may run first once the task is free again. */
static int64_t end_of_weaker_class(const ksl_moment_list *moments, const struct ksl_step *step,
				   int64_t end, int prio)
{
	size_t last = ksl_moments_until(moments, end - 1);

	for (size_t i = last; i && last - i < MOMENTS_SEARCHED && end > step->time;
	     end = moments->items[--i].time) {
		if (is_weaker(moments->items[i - 1].who, prio))
			break;
	}
	return KSL_MAX(end, step->time);
}

/* The latest expiry of `timer`, or of any, within the wait and `reach` of its end; or NULL. */
static const struct ksl_refill *refill_before(const struct ksl_history *history,
					      const struct ksl_step *step, uint32_t timer,
					      int64_t reach)
{
	const struct ksl_refill *refills = history->refills.items;
	size_t count;

	KSL_BISECT(count, 0, history->refills.count, refills[count].time <= step[1].time);
	for (size_t i = count;
	     i && count - i < MOMENTS_SEARCHED && refills[i - 1].time > step->time &&
	     step[1].time - refills[i - 1].time <= reach;
	     i--) {
		if (timer == NO_TIMER || refills[i - 1].timer == timer)
			return &refills[i - 1];
	}
	return NULL;
}

static bool is_long_wait(const struct ksl_step *step)
{
	return step->phase <= KSL_PHASE_PREEMPTED &&
	       step[1].time - step->time > 2 * REFILL_TO_RUN_NS;
}

/* The timer after which many of the task's long waits end, if that is far more than chance. */
static uint32_t find_quota_timer(const struct ksl_analysis *analysis, uint32_t task)
{
	const struct ksl_history *history = analysis->system.history;
	struct ksl_steps steps = ksl_steps_of(history, task);
	uint32_t timer = NO_TIMER;
	size_t lead = 0, waits = 0, hits = 0;

	/* Boyer and Moore's majority vote. */
	for (size_t i = 0; i + 1 < steps.count; i++) {
		const struct ksl_refill *refill =
			is_long_wait(&steps.items[i]) ? refill_before(history, &steps.items[i],
								      NO_TIMER, REFILL_TO_RUN_NS)
						      : NULL;

		if (refill && !lead)
			timer = refill->timer;
		if (refill)
			lead = refill->timer == timer ? lead + 1 : lead - 1;
	}
	for (size_t i = 0; timer != NO_TIMER && i + 1 < steps.count; i++) {
		waits += is_long_wait(&steps.items[i]);
		hits += is_long_wait(&steps.items[i]) &&
			refill_before(history, &steps.items[i], timer, REFILL_TO_RUN_NS);
	}
	if (hits < FEWEST_WAITS_FOR_REFILLS || (2 * hits < waits && hits < MANY_WAITS_FOR_REFILLS))
		return NO_TIMER;

	double chance = (double)*(uint64_t *)ksl_map_value(&history->refill_timers, timer) *
			REFILL_TO_RUN_NS /
			((double)analysis->summary.end - (double)analysis->summary.start);

	return (double)hits > (2 * hits < waits ? 4 : 2) * chance * (double)waits ? timer
										  : NO_TIMER;
}

static const struct ksl_refill *awaited_refill(struct ksl_walk *walk, uint32_t task,
					       const struct ksl_step *step, int prio)
{
	const struct ksl_history *history = walk->analysis->system.history;
	size_t known = walk->quota_timers.count;

	if (!refill_before(history, step, NO_TIMER, INT64_MAX))
		return NULL;
	walk->quota_timers.value_size = sizeof(uint32_t);

	uint32_t *timer = ksl_map_put(&walk->quota_timers, &task, sizeof(task));

	walk->stops |= !timer;
	if (timer && walk->quota_timers.count > known)
		*timer = find_quota_timer(walk->analysis, task);
	if (!timer || *timer == NO_TIMER)
		return NULL;

	const struct ksl_refill *refill = refill_before(history, step, *timer, INT64_MAX);

	if (!refill || step[1].time - refill->time <= REFILL_TO_RUN_NS)
		return refill;

	/* It then waited for another task's turn to end. A stronger one may be the whole reason. */
	struct ksl_who runner =
		ksl_runner_at(history, step->cpu, step->time + (refill->time - step->time) / 2);

	return runner.kind == KSL_ACTOR_IDLE || (runner.prio != KSL_NO_PRIO && runner.prio >= prio)
		       ? refill
		       : NULL;
}

enum ksl_throttling ksl_throttling_of(struct ksl_walk *walk, uint32_t task,
				      const struct ksl_step *step, int64_t *until)
{
	const struct ksl_history *history = walk->analysis->system.history;
	struct ksl_steps steps = ksl_steps_of(history, task);
	bool has_end = step + 1 < steps.items + steps.count;
	int64_t end = has_end ? step[1].time : walk->analysis->summary.end;

	*until = step->time;
	if (end - step->time < SHORTEST_THROTTLING_NS ||
	    walk->analysis->summary.unit != KSL_UNIT_NS)
		return KSL_NOT_THROTTLED;

	const struct ksl_moment *change = ksl_prio_at(history, task, step->time);
	const ksl_moment_list *moments = ksl_moments_of(history, step->cpu);
	int prio = change ? change->who.prio : KSL_NO_PRIO;
	const struct ksl_refill *refill = has_end && !ksl_prio_is_realtime(prio)
						  ? awaited_refill(walk, task, step, prio)
						  : NULL;

	if (refill) {
		*until = refill->time;
		return KSL_WAITED_FOR_REFILL;
	}
	/* A priority that changed meanwhile, or a queue that is only a guess, proves nothing. */
	if (!step->queued || change != ksl_prio_at(history, task, end - 1) ||
	    !was_passed_over(history, step, end, prio))
		return KSL_NOT_THROTTLED;
	*until = end_of_weaker_class(moments, step, end, prio);
	return ksl_prio_is_realtime(prio) ? KSL_LOST_CPU_TO_WEAKER_CLASS
					  : KSL_WAITED_BESIDE_IDLE_CPU;
}
