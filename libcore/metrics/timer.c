// SPDX-License-Identifier: LGPL-2.1-only

/* `timer`, and `timer-wakeup`, which follows a sleeper's timer on to the sleeper's switch-in. */
#include "libcore/history/history.h"
#include "libcore/metrics/keyed.h"

#include <stdlib.h>

#define IN_INTERRUPT (KSL_FLAG_HARDIRQ | KSL_FLAG_SOFTIRQ | KSL_FLAG_NMI)
#define DROP_WAKER_UNKNOWN "the waker is not known"

enum { TIMER_SERIES, WAKEUP_SERIES };
enum { HRTIMER, TIME, FUNCTION };

/* A task whose timer has expired, and which has not run since. */
struct sleeper {
	struct ksl_mark due;
	struct ksl_mark woken;	/* on the timer's CPU */
	struct ksl_mark queued; /* by a sched_wakeup on another */
	int64_t armed;
	uint32_t row;
	uint32_t gaps_seen;
};

struct timers {
	struct ksl_keyed keyed;
	KSL_ARRAY(struct sleeper) sleepers; /* by task */
	uint32_t gaps;
};

/* A cancel is no end: one precedes every expiry, and a timer that stays cancelled is no loss. */
static void on_start(struct ksl_tap *tap, const struct ksl_event *event)
{
	struct ksl_start start = {
		.mark = ksl_mark_at(event),
		.subject = {.prio = KSL_NO_PRIO},
		.value = ksl_tap_number(tap, event, TIME),
	};

	if (!(event->flags.bits & IN_INTERRUPT))
		start.subject = ksl_subject_at(tap->meter.analysis, event, 0);
	start.subject.row = ksl_row_of_function(tap, event, FUNCTION);
	ksl_starts_key_field(ksl_starts_of(tap), event, &tap->fields[HRTIMER]);
	ksl_starts_open(ksl_starts_of(tap), tap->meter.series, KSL_RENEW, start);
}

static const char *callback_of(const struct ksl_meter *meter, uint32_t row)
{
	const struct ksl_series *series = &meter->series[TIMER_SERIES];

	return series->out_of_memory ? "" : series->rows.texts.items[row];
}

static bool is_a_sleepers(const char *callback)
{
	return strcmp(callback, "hrtimer_wakeup") == 0;
}

/* Without symbols, a sleeper's timer is known by waking the very task that armed it. */
static bool may_be_a_sleepers(const char *callback)
{
	return is_a_sleepers(callback) || strncmp(callback, "0x", 2) == 0;
}

static void note_arming(struct ksl_meter *meter, const struct sleeper *timer, uint32_t task,
			int64_t end)
{
	if (timer->armed > timer->due.time && meter->analysis->history)
		ksl_history_armed_late(meter->analysis,
				       (struct ksl_timer_sample){timer->due.time, end, task},
				       timer->armed, callback_of(meter, timer->row));
}

static void on_expiry(struct ksl_tap *tap, const struct ksl_event *event)
{
	struct timers *timers = tap->meter.state;
	struct ksl_mark due = {.cpu = event->cpu, .type = KSL_NO_TYPE, .set = true};
	struct ksl_start armed;
	int64_t lateness;

	ksl_starts_key_field(ksl_starts_of(tap), event, &tap->fields[HRTIMER]);
	if (!ksl_starts_take(ksl_starts_of(tap), &armed) ||
	    __builtin_sub_overflow(ksl_tap_number(tap, event, TIME), armed.value, &lateness)) {
		ksl_series_drop(&tap->meter.series[TIMER_SERIES], KSL_DROP_NO_START);
		return;
	}
	/* It may fire early, within its slack. */
	due.time = event->time - KSL_MAX(lateness, 0);
	ksl_series_add(&tap->meter.series[TIMER_SERIES], due, ksl_mark_at(event), armed.subject);

	struct sleeper sleeper = {.due = due,
				  .armed = armed.mark.time,
				  .row = armed.subject.row,
				  .gaps_seen = timers->gaps};
	uint32_t task = armed.subject.task;

	note_arming(&tap->meter, &sleeper, task, event->time);
	if (task && may_be_a_sleepers(callback_of(&tap->meter, sleeper.row)) &&
	    ksl_have_memory(tap->meter.analysis, KSL_COVER(timers->sleepers, task)))
		timers->sleepers.items[task] = sleeper;
}

static struct sleeper *sleeper_in(struct ksl_tap *tap, const struct ksl_event *event, size_t field)
{
	struct timers *timers = tap->meter.state;

	if (!timers->sleepers.count)
		return NULL;

	uint32_t task = ksl_tasks_find(&tap->meter.analysis->tasks,
				       ksl_tap_number(tap, event, field), INT64_MAX);

	return task < timers->sleepers.count && timers->sleepers.items[task].due.set
		       ? &timers->sleepers.items[task]
		       : NULL;
}

static void on_waking(struct ksl_tap *tap, const struct ksl_event *event)
{
	struct sleeper *sleeper = sleeper_in(tap, event, 0);

	if (sleeper && !sleeper->woken.set && sleeper->due.cpu == event->cpu)
		sleeper->woken = ksl_mark_at(event);
}

/* Unlike sched_waking, it may run on the task's CPU and not on the waker's. */
static void on_wakeup(struct ksl_tap *tap, const struct ksl_event *event)
{
	struct sleeper *sleeper = sleeper_in(tap, event, 0);

	if (!sleeper)
		return;

	struct ksl_mark *first =
		sleeper->due.cpu == event->cpu ? &sleeper->woken : &sleeper->queued;

	if (!first->set)
		*first = ksl_mark_at(event);
}

/* Whether the task's wait is the timer's doing. If that is in doubt, it counts a drop. */
static bool woke(struct ksl_meter *meter, const struct sleeper *sleeper, struct ksl_mark wake)
{
	const struct timers *timers = meter->state;
	bool was_queued = sleeper->queued.set && wake.set && wake.time == sleeper->queued.time &&
			  wake.type == sleeper->queued.type;
	bool is_certain = is_a_sleepers(callback_of(meter, sleeper->row));

	if ((sleeper->woken.set && wake.set && wake.time == sleeper->woken.time) ||
	    (was_queued && is_certain))
		return true;
	if (was_queued)
		ksl_series_drop(&meter->series[WAKEUP_SERIES], DROP_WAKER_UNKNOWN);
	else if (sleeper->gaps_seen != timers->gaps && (sleeper->woken.set || is_certain))
		ksl_series_drop(&meter->series[WAKEUP_SERIES], KSL_DROP_GAP);
	return false;
}

static void on_switch(struct ksl_tap *tap, const struct ksl_event *event)
{
	struct timers *timers = tap->meter.state;
	struct sleeper *prev = sleeper_in(tap, event, 0), *next = sleeper_in(tap, event, 1);

	if (prev && !prev->woken.set)
		*prev = (struct sleeper){0};
	if (!next || !next->due.set)
		return;

	uint32_t id = (uint32_t)(next - timers->sleepers.items);
	const struct ksl_task *task = &tap->meter.analysis->tasks.all.items[id];

	if (woke(&tap->meter, next, task->woken_by)) {
		ksl_series_add(&tap->meter.series[WAKEUP_SERIES], next->due, ksl_mark_at(event),
			       (struct ksl_subject){.task = id, .prio = task->prio});
		note_arming(&tap->meter, next, id, event->time);
	}
	*next = (struct sleeper){0};
}

/* A timer may have been armed anew in a gap. */
static void gap_ended(struct ksl_meter *meter, int cpu)
{
	((struct timers *)meter->state)->gaps++;
	ksl_keyed_forget(meter, cpu);
}

static void finish(struct ksl_meter *meter)
{
	struct timers *timers = meter->state;

	for (uint32_t id = 0; id < timers->sleepers.count; id++) {
		const struct sleeper *sleeper = &timers->sleepers.items[id];
		const struct ksl_task *task = &meter->analysis->tasks.all.items[id];

		if (!sleeper->due.set || !woke(meter, sleeper, task->woken_by))
			continue;
		ksl_series_add_open_on(&meter->series[WAKEUP_SERIES], sleeper->due, task->queue,
				       (struct ksl_subject){.task = id, .prio = task->prio});
		note_arming(meter, sleeper, id, meter->analysis->summary.end);
	}
}

static void release(void *state)
{
	ksl_keyed_release(state);
	free(((struct timers *)state)->sleepers.items);
}

static const struct ksl_hook hooks[] = {
	{"hrtimer_start", on_start, {"*hrtimer", "expires", "*function"}},
	{"hrtimer_expire_entry", on_expiry, {"*hrtimer", "now"}},
	{"sched_waking", on_waking, {"pid"}},
	{"sched_wakeup", on_wakeup, {"pid"}},
	{"sched_switch", on_switch, {"prev_pid", "next_pid"}},
	{0},
};

const struct ksl_analyser ksl_timer_analyser = {
	.state_size = sizeof(struct timers),
	.hooks = hooks,
	.gap_ended = gap_ended,
	.finish = finish,
	.release = release,
};
