// SPDX-License-Identifier: LGPL-2.1-only

/* `timer`, and `timer-wakeup`, which follows a sleeper's timer on to the sleeper's switch-in. */
#include "libcore/metrics/keyed.h"

#include <stdlib.h>

#define IN_INTERRUPT (KSL_FLAG_HARDIRQ | KSL_FLAG_SOFTIRQ | KSL_FLAG_NMI)

enum { TIMER_SERIES, WAKEUP_SERIES };
enum { HRTIMER, TIME, FUNCTION };

/* A task whose timer has expired, and which has not run since. */
struct sleeper {
	struct ksl_mark due;
	struct ksl_mark woken;
};

struct timers {
	struct ksl_keyed keyed;
	KSL_ARRAY(struct sleeper) sleepers; /* by task */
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

/* Without symbols, a sleeper's timer is known by waking the very task that armed it. */
static bool may_be_a_sleepers(const struct ksl_series *series, struct ksl_subject subject)
{
	if (!subject.task || series->out_of_memory)
		return false;

	const char *callback = series->rows.texts.items[subject.row];

	return strcmp(callback, "hrtimer_wakeup") == 0 || strncmp(callback, "0x", 2) == 0;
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
	if (may_be_a_sleepers(tap->meter.series, armed.subject) &&
	    ksl_have_memory(tap->meter.analysis, KSL_COVER(timers->sleepers, armed.subject.task)))
		timers->sleepers.items[armed.subject.task] = (struct sleeper){.due = due};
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

static void on_wake(struct ksl_tap *tap, const struct ksl_event *event)
{
	struct sleeper *sleeper = sleeper_in(tap, event, 0);

	if (sleeper && !sleeper->woken.set && sleeper->due.cpu == event->cpu)
		sleeper->woken = ksl_mark_at(event);
}

static void on_switch(struct ksl_tap *tap, const struct ksl_event *event)
{
	struct timers *timers = tap->meter.state;
	struct sleeper *prev = sleeper_in(tap, event, 0), *next = sleeper_in(tap, event, 1);

	if (prev && !prev->woken.set)
		*prev = (struct sleeper){0};
	if (!next)
		return;

	uint32_t id = (uint32_t)(next - timers->sleepers.items);
	const struct ksl_task *task = &tap->meter.analysis->tasks.all.items[id];

	if (next->woken.set && task->woken_by.set && task->woken_by.time == next->woken.time)
		ksl_series_add(&tap->meter.series[WAKEUP_SERIES], next->due, ksl_mark_at(event),
			       (struct ksl_subject){.task = id, .prio = task->prio});
	*next = (struct sleeper){0};
}

static void finish(struct ksl_meter *meter)
{
	struct timers *timers = meter->state;

	for (uint32_t id = 0; id < timers->sleepers.count; id++) {
		const struct sleeper *sleeper = &timers->sleepers.items[id];
		const struct ksl_task *task = &meter->analysis->tasks.all.items[id];

		if (sleeper->woken.set && task->woken_by.set &&
		    task->woken_by.time == sleeper->woken.time)
			ksl_series_add_open(&meter->series[WAKEUP_SERIES], sleeper->due,
					    (struct ksl_subject){.task = id, .prio = task->prio});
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
	{"sched_waking sched_wakeup", on_wake, {"pid"}},
	{"sched_switch", on_switch, {"prev_pid", "next_pid"}},
	{0},
};

/* A timer may have been armed anew in a gap. */
const struct ksl_analyser ksl_timer_analyser = {
	.state_size = sizeof(struct timers),
	.hooks = hooks,
	.gap_ended = ksl_keyed_forget,
	.finish = finish,
	.release = release,
};
