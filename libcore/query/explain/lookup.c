/* SPDX-License-Identifier: LGPL-2.1-only */
#include "libcore/query/explain/lookup.h"

#include "libcore/metrics/timer.h"

/* More moments than one interrupt with all its softirqs has. */
#define MOST_MOMENTS_ABOVE_A_TASK 256

const ksl_moment_list *ksl_moments_of(const struct ksl_history *history, int cpu)
{
	static const ksl_moment_list none;

	return cpu >= 0 && (size_t)cpu < history->cpus.count ? &history->cpus.items[cpu].moments
							     : &none;
}

size_t ksl_moments_until(const ksl_moment_list *moments, int64_t time)
{
	return ksl_count_until(&moments->index, moments->items, moments->count,
			       sizeof(*moments->items), time);
}

struct ksl_who ksl_holder_at(const struct ksl_history *history, int cpu, int64_t time)
{
	const ksl_moment_list *moments = ksl_moments_of(history, cpu);
	size_t count = ksl_moments_until(moments, time);

	return count ? moments->items[count - 1].who : (struct ksl_who){0};
}

struct ksl_steps ksl_steps_of(const struct ksl_history *history, uint32_t task)
{
	if (task >= history->tasks.count)
		return (struct ksl_steps){0};
	return (struct ksl_steps){history->tasks.items[task].steps.items,
				  history->tasks.items[task].steps.count,
				  &history->tasks.items[task].step_index};
}

size_t ksl_steps_until(struct ksl_steps steps, int64_t time)
{
	return ksl_count_until(steps.index, steps.items, steps.count, sizeof(*steps.items), time);
}

/* The steps of the wait that goes on in steps.items[last], if that is one. */
static struct ksl_steps wait_until(struct ksl_steps steps, size_t last)
{
	size_t first = last;

	if (steps.items[last].phase > KSL_PHASE_PREEMPTED)
		return (struct ksl_steps){0};
	while (steps.items[first].migrated)
		first--;
	return (struct ksl_steps){&steps.items[first], last - first + 1, NULL};
}

/* The task may wait and run again at the same instant, so the time alone does not tell. */
struct ksl_steps ksl_steps_of_wait(const struct ksl_sample *sample)
{
	struct ksl_steps steps =
		ksl_steps_of(sample->series->analysis->system.history, sample->task_key);

	if (!sample->end_event && steps.count)
		return wait_until(steps, steps.count - 1);
	for (size_t i = ksl_steps_until(steps, sample->end - 1);
	     i < steps.count && steps.items[i].time == sample->end; i++) {
		if (!i || steps.items[i].phase != KSL_PHASE_RUNNING)
			continue;

		struct ksl_steps wait = wait_until(steps, i - 1);

		if (wait.count && wait.items->time >= sample->start)
			return wait;
	}
	return (struct ksl_steps){0};
}

const struct ksl_moment *ksl_prio_at(const struct ksl_history *history, uint32_t task, int64_t time)
{
	if (task >= history->tasks.count)
		return NULL;

	const ksl_moment_list *prios = &history->tasks.items[task].prios;
	size_t count = ksl_moments_until(prios, time);

	return count ? &prios->items[count - 1] : NULL;
}

struct ksl_who ksl_task_as_of(const struct ksl_history *history, uint32_t task, int64_t time)
{
	const struct ksl_moment *change = ksl_prio_at(history, task, time);
	struct ksl_who who = {
		.id = task, .prio = KSL_NO_PRIO, .kind = task ? KSL_ACTOR_TASK : KSL_ACTOR_UNKNOWN};

	if (change)
		who.prio = change->who.prio;
	return who;
}

struct ksl_who ksl_waker_of(const struct ksl_history *history, const struct ksl_step *step)
{
	struct ksl_who waker = {
		.id = step->waker_id, .prio = KSL_NO_PRIO, .kind = step->waker_kind};

	if (waker.kind == KSL_ACTOR_TASK) {
		struct ksl_who holder = ksl_holder_at(history, step->waker_cpu, step->time - 1);

		if (holder.kind == KSL_ACTOR_TASK && holder.id == waker.id)
			waker.prio = holder.prio;
	}
	return waker;
}

const struct ksl_moment *ksl_late_arming_of(const struct ksl_sample *sample)
{
	struct ksl_timer_sample key = {sample->start, sample->end, sample->task_key};

	return ksl_map_get(&sample->series->late_armings, &key, sizeof(key));
}

const struct ksl_step *ksl_wake_before(const struct ksl_history *history, uint32_t task,
				       int64_t time)
{
	struct ksl_steps steps = ksl_steps_of(history, task);
	size_t count = ksl_steps_until(steps, time);

	if (!steps.items)
		return NULL;
	while (count && steps.items[count - 1].time == time &&
	       steps.items[count - 1].phase != KSL_PHASE_RUNNING)
		count--;
	if (!count || steps.items[count - 1].phase > KSL_PHASE_RUNNING)
		return NULL;

	const struct ksl_step *step = &steps.items[count - 1];

	if (ksl_is_wake(step))
		return step;
	return step->wake_plus_one ? &steps.items[step->wake_plus_one - 1] : NULL;
}

struct ksl_who ksl_runner_at(const struct ksl_history *history, int cpu, int64_t time)
{
	const ksl_moment_list *moments = ksl_moments_of(history, cpu);
	size_t count = ksl_moments_until(moments, time);

	for (size_t back = 1; back <= KSL_MIN(count, MOST_MOMENTS_ABOVE_A_TASK); back++) {
		if (moments->items[count - back].who.kind <= KSL_ACTOR_TASK)
			return moments->items[count - back].who;
	}
	return (struct ksl_who){0};
}

const struct ksl_step *ksl_step_at(const struct ksl_history *history, uint32_t task, int64_t time)
{
	struct ksl_steps steps = ksl_steps_of(history, task);
	size_t count = ksl_steps_until(steps, time);

	return count ? &steps.items[count - 1] : NULL;
}

const struct ksl_task_notes *ksl_notes_of(const struct ksl_history *history, uint32_t task)
{
	static const struct ksl_task_notes none;

	return task < history->notes.count ? &history->notes.items[task] : &none;
}

const struct ksl_sleep_note *ksl_note_on_sleep(const struct ksl_history *history, uint32_t task,
					       const struct ksl_step *sleep)
{
	static const struct ksl_sleep_note none;
	const struct ksl_task_notes *notes = ksl_notes_of(history, task);
	size_t at;

	KSL_BISECT(at, 0, notes->sleeps.count, notes->sleeps.items[at].since < sleep->time);
	return at < notes->sleeps.count && notes->sleeps.items[at].since == sleep->time
		       ? &notes->sleeps.items[at]
		       : &none;
}

const struct ksl_sleep_note *ksl_note_on_sleep_at(const struct ksl_history *history, uint32_t task,
						  int64_t time)
{
	const struct ksl_step *step = ksl_step_at(history, task, time);

	return step && ksl_is_sleep(step) ? ksl_note_on_sleep(history, task, step) : NULL;
}

const struct ksl_sleep_note *ksl_lock_awaited(const struct ksl_history *history, uint32_t task,
					      int64_t time)
{
	const struct ksl_sleep_note *note = ksl_note_on_sleep_at(history, task, time);

	return note && (note->lock == KSL_KERNEL_LOCK || note->lock == KSL_FUTEX_LOCK) ? note
										       : NULL;
}

const struct ksl_boost *ksl_boost_at(const struct ksl_history *history, uint32_t task, int64_t time)
{
	const struct ksl_task_notes *notes = ksl_notes_of(history, task);
	size_t count;

	KSL_BISECT(count, 0, notes->boosts.count, notes->boosts.items[count].time <= time);

	const struct ksl_boost *latest = count ? &notes->boosts.items[count - 1] : NULL;

	return latest && latest->prio < latest->own_prio && latest->own_prio != KSL_NO_PRIO ? latest
											    : NULL;
}

size_t ksl_first_period_after(const ksl_period_list *periods, int64_t time)
{
	size_t at;

	KSL_BISECT(at, 0, periods->count, periods->items[at].end <= time);
	return at;
}
