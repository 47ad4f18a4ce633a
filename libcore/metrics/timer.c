// SPDX-License-Identifier: LGPL-2.1-only

/* `timer`, and `timer-wakeup`, which follows a sleeper's timer on to the sleeper's switch-in. */
#include "libcore/metrics/timer.h"
#include "libcore/metrics/expiring-keys.h"
#include "libcore/metrics/keyed.h"
#include "libcore/metrics/timer-clocks.h"

#define LEAST_UPTIME_NS 1e8
/* No expiry follows its cancel so late. */
#define LONGEST_CANCEL_NS 1000000000
#define RECORD_TIMERS "trace-cmd record -e sched -e timer"

enum { HRTIMER, TIME, FUNCTION };

/* A task whose timer has expired, and which has not run since. */
struct sleeper {
	struct ksl_mark due;
	struct ksl_mark woken;	/* inside the timer's callback */
	struct ksl_mark queued; /* by a sched_wakeup on another CPU */
	int64_t armed;
	uint32_t row;
	uint32_t gaps_seen;
	bool in_callback;
};

/* When a task last did what a sleeper does not do while its timer is pending. */
struct activity {
	int64_t woken, called;
};

/* The timer that expired last on a CPU. */
struct callback {
	uint32_t sleeper;
	uint32_t row;
	struct ksl_mark end;
};

/* A timer that the kernel found expired as it was armed. */
struct early_expiry {
	struct ksl_start timer;
	struct ksl_mark found;
	struct ksl_timer_clocks clocks;
};

struct timers {
	struct ksl_keyed keyed;
	struct ksl_timer_clocks clocks;
	KSL_ARRAY(struct sleeper) sleepers;    /* by task */
	KSL_ARRAY(struct activity) activities; /* by task, for those that armed a timer */
	KSL_ARRAY(bool) wakes_its_task;	       /* by row */
	KSL_ARRAY(struct early_expiry) early_expiries;
	struct callback callbacks[KSL_MAX_CPUS][2]; /* a hard one can interrupt a soft one */
	int64_t last_expiry;
	uint32_t gaps;
	bool saw_cancel, saw_callback_end;
};

static const char *callback_of(const struct ksl_listener *listener, uint32_t row)
{
	const struct ksl_series *series = listener->outputs[KSL_TIMER_OUTPUT];

	return series->out_of_memory ? "" : series->rows.texts.items[row];
}

static bool is_named_sleepers(const struct ksl_listener *listener, uint32_t row)
{
	return strcmp(callback_of(listener, row), "hrtimer_wakeup") == 0;
}

static bool may_be_a_sleepers(const struct ksl_listener *listener, uint32_t row)
{
	return is_named_sleepers(listener, row) ||
	       strncmp(callback_of(listener, row), "0x", 2) == 0;
}

/* Without symbols, a sleeper's callback is known by waking the very task that armed the timer. */
static bool is_a_sleepers(const struct ksl_listener *listener, uint32_t row)
{
	const struct timers *timers = listener->state;

	return is_named_sleepers(listener, row) ||
	       (row < timers->wakes_its_task.count && timers->wakes_its_task.items[row]);
}

static struct activity *activity_of(struct timers *timers, uint32_t task)
{
	return task < timers->activities.count ? &timers->activities.items[task] : NULL;
}

static struct callback *callback_at(struct timers *timers, const struct ksl_event *event)
{
	return &timers->callbacks[event->cpu][(event->flags.bits & KSL_FLAG_HARDIRQ) != 0];
}

/* It never fired, so it makes no sample. But it was late all the same. */
static void drop_if_cancelled_late(struct ksl_listener *listener, const struct ksl_start *timer)
{
	const struct timers *timers = listener->state;
	struct ksl_start late = *timer;

	if (!timer->called_off ||
	    !ksl_timer_clocks_convert(&timers->clocks, timer->value, &late.mark.time))
		return;
	late.mark.time = KSL_MAX(late.mark.time, timer->mark.time);
	if (late.mark.time >= timer->called_off_at)
		return;
	ksl_drop_now(listener->outputs[KSL_TIMER_OUTPUT], &late, KSL_DROP_CANCELLED_LATE);
	late.subject.row = 0;
	if (late.subject.task && is_a_sleepers(listener, timer->subject.row))
		ksl_drop_now(listener->outputs[KSL_TIMER_WAKEUP_OUTPUT], &late,
			     KSL_DROP_CANCELLED_LATE);
}

static void drop_expired(struct ksl_listener *listener, const struct ksl_start *timer)
{
	struct ksl_start sleeper = *timer;

	drop_if_cancelled_late(listener, timer);
	if (timer->called_off)
		return;
	ksl_drop_expired_start(listener, timer);
	sleeper.subject.row = 0;
	if (timer->subject.task && may_be_a_sleepers(listener, timer->subject.row))
		ksl_drop_start(listener->outputs[KSL_TIMER_WAKEUP_OUTPUT], &sleeper,
			       timer->key_expiry, KSL_DROP_KEY_EXPIRED);
}

static void on_start(struct ksl_binding *binding, const struct ksl_event *event)
{
	struct ksl_system *system = binding->listener->system;
	struct timers *timers = binding->listener->state;
	const struct callback *last = callback_at(timers, event);
	uint32_t row = ksl_row_of_function(binding, event, FUNCTION);
	struct ksl_start start = {
		.mark = ksl_mark_at(event),
		.subject = {.row = row, .prio = KSL_NO_PRIO},
		.value = ksl_bound_number(binding, event, TIME),
	};
	/* Without flags, a timer that restarts itself is known by following its own callback. */
	bool in_interrupt =
		event->flags.bits & KSL_FLAGS_KNOWN
			? event->flags.bits & KSL_IN_INTERRUPT
			: last->row == row && !is_named_sleepers(binding->listener, row) &&
				  last->end.set && last->end.time == system->cpus[event->cpu].time;

	if (!in_interrupt) {
		start.subject = ksl_subject_at(system, event, row);
		ksl_have_memory(system, KSL_COVER(timers->activities, start.subject.task));
	}
	ksl_note_key_field(binding->listener, ksl_starts_of(binding), &start, event,
			   &binding->fields[HRTIMER], drop_expired);
	ksl_starts_key_field(ksl_starts_of(binding), event, &binding->fields[HRTIMER]);

	const struct ksl_start *earlier = ksl_starts_find(ksl_starts_of(binding));

	if (earlier)
		drop_if_cancelled_late(binding->listener, earlier);
	ksl_starts_open(ksl_starts_of(binding), binding->listener->series, KSL_RENEW, start);
}

/* A cancel is no end, since one precedes every expiry on most kernels. */
static void on_cancel(struct ksl_binding *binding, const struct ksl_event *event)
{
	ksl_starts_key_field(ksl_starts_of(binding), event, &binding->fields[HRTIMER]);

	struct ksl_start *timer = ksl_starts_find(ksl_starts_of(binding));

	((struct timers *)binding->listener->state)->saw_cancel = true;
	if (timer && !timer->called_off) {
		timer->called_off = true;
		timer->called_off_at = event->time;
	}
}

/*
 * A sleeper that arms a past deadline is late from that deadline. But programs also say "now" with
 * one near the clock's zero.
 */
static struct ksl_mark sleepers_deadline(const struct ksl_start *timer, int64_t due, int16_t cpu)
{
	double overdue = (double)timer->mark.time - (double)due;
	bool means_now = overdue > LEAST_UPTIME_NS && overdue > (double)timer->value;

	return ksl_mark_without_event(means_now ? KSL_MAX(due, timer->mark.time) : due, cpu);
}

/* Explanations tell the time apart from a deadline until its timer was armed. */
static void note_arming(struct ksl_listener *listener, const struct sleeper *timer, uint32_t task,
			int64_t end)
{
	struct ksl_system *system = listener->system;
	struct ksl_map *armings = &listener->outputs[KSL_TIMER_WAKEUP_OUTPUT]->late_armings;
	struct ksl_timer_sample sample = {timer->due.time, end, task};

	if (timer->armed <= timer->due.time)
		return;
	armings->value_size = sizeof(struct ksl_moment);

	uint32_t name =
		ksl_names_add(&system->names, ksl_text_of(callback_of(listener, timer->row)));
	struct ksl_moment *arming = ksl_map_put(armings, &sample, sizeof(sample));

	if (ksl_have_memory(system, arming && name != KSL_MAP_NONE))
		*arming = (struct ksl_moment){
			timer->armed, {.id = name, .prio = KSL_NO_PRIO, .kind = KSL_ACTOR_TIMER}};
}

static struct sleeper *sleeper_of(struct timers *timers, uint32_t task)
{
	return task < timers->sleepers.count && timers->sleepers.items[task].due.set
		       ? &timers->sleepers.items[task]
		       : NULL;
}

static void end_callback(struct timers *timers, const struct ksl_event *event)
{
	struct callback *callback = callback_at(timers, event);
	struct sleeper *sleeper = sleeper_of(timers, callback->sleeper);

	if (sleeper && sleeper->due.cpu == event->cpu)
		sleeper->in_callback = false;
	callback->sleeper = KSL_NO_TASK;
}

static void on_callback_end(struct ksl_binding *binding, const struct ksl_event *event)
{
	struct timers *timers = binding->listener->state;

	end_callback(timers, event);
	timers->saw_callback_end = true;
	callback_at(timers, event)->end = ksl_mark_at(event);
}

/* A sleeper makes no syscall between arming its timer and the wake. */
static void await_wake(struct ksl_listener *listener, const struct ksl_start *timer,
		       struct ksl_mark due, const struct ksl_event *expiry)
{
	struct timers *timers = listener->state;
	uint32_t task = timer->subject.task, row = timer->subject.row;
	const struct activity *activity = activity_of(timers, task);
	const struct sleeper *earlier = sleeper_of(timers, task);

	if (!task || !activity || !may_be_a_sleepers(listener, row) ||
	    (earlier && earlier->woken.set && earlier->woken.time > timer->mark.time) ||
	    (!is_named_sleepers(listener, row) &&
	     KSL_MAX(activity->called, activity->woken) > timer->mark.time) ||
	    !ksl_have_memory(listener->system, KSL_COVER(timers->sleepers, task)))
		return;
	struct sleeper *sleeper = &timers->sleepers.items[task];

	*sleeper = (struct sleeper){.due = due,
				    .armed = timer->mark.time,
				    .row = row,
				    .gaps_seen = timers->gaps,
				    .in_callback = true};
	callback_at(timers, expiry)->sleeper = task;
	/* Older kernels find a past deadline only here, as the task has yet to go to sleep. */
	if (expiry->pid == listener->system->tasks.all.items[task].pid &&
	    due.time < timer->mark.time && activity->woken <= timer->mark.time &&
	    is_a_sleepers(listener, row)) {
		ksl_series_add(listener->outputs[KSL_TIMER_WAKEUP_OUTPUT], due, ksl_mark_at(expiry),
			       ksl_task_subject(&listener->system->tasks, task, 0));
		note_arming(listener, sleeper, task, expiry->time);
		*sleeper = (struct sleeper){0};
	}
}

static void on_expiry(struct ksl_binding *binding, const struct ksl_event *event)
{
	struct timers *timers = binding->listener->state;
	struct ksl_series *series = binding->listener->outputs[KSL_TIMER_OUTPUT];
	int64_t now = ksl_bound_number(binding, event, TIME), lateness, due;
	uint32_t row = ksl_bound_has(binding, FUNCTION)
			       ? ksl_row_of_function(binding, event, FUNCTION)
			       : KSL_UNKNOWN_ROW;
	struct ksl_start timer;

	end_callback(timers, event);
	callback_at(timers, event)->row = row;
	timers->last_expiry = event->time;
	ksl_timer_clocks_read(&timers->clocks, event->time, now);
	ksl_starts_key_field(ksl_starts_of(binding), event, &binding->fields[HRTIMER]);
	if (!ksl_keyed_take(binding, event, row, &timer))
		return;
	callback_at(timers, event)->row = timer.subject.row;
	/* It may fire early, within its slack. */
	if (__builtin_sub_overflow(now, timer.value, &lateness) ||
	    __builtin_sub_overflow(event->time, KSL_MAX(lateness, 0), &due))
		due = timer.mark.time;

	struct ksl_mark late_since =
		ksl_mark_without_event(KSL_MAX(due, timer.mark.time), event->cpu);
	bool clock_jumped = due < binding->listener->system->start &&
			    ksl_timer_clock_may_jump(&timers->clocks, event->time, now);

	ksl_add_in_thread(series, late_since, ksl_mark_at(event), timer.subject);
	await_wake(binding->listener, &timer,
		   clock_jumped ? late_since : sleepers_deadline(&timer, due, event->cpu), event);
}

/* Its deadline may be on a clock that only a later expiry reads, so the sample waits for the end.
 */
static void on_early_expiry(struct ksl_binding *binding, const struct ksl_event *event)
{
	struct timers *timers = binding->listener->state;
	struct early_expiry expiry = {.found = ksl_mark_at(event), .clocks = timers->clocks};

	ksl_starts_key_field(ksl_starts_of(binding), event, &binding->fields[HRTIMER]);
	if (ksl_starts_take(ksl_starts_of(binding), &expiry.timer) && expiry.timer.subject.task &&
	    may_be_a_sleepers(binding->listener, expiry.timer.subject.row))
		ksl_have_memory(binding->listener->system,
				KSL_STORE(binding->listener->system->storage,
					  timers->early_expiries, expiry));
}

static void on_syscall(struct ksl_binding *binding, const struct ksl_event *event)
{
	struct timers *timers = binding->listener->state;
	struct activity *activity =
		timers->activities.count
			? activity_of(timers, ksl_tasks_find(&binding->listener->system->tasks,
							     event->pid, INT64_MAX))
			: NULL;

	if (activity)
		activity->called = event->time;
}

/* Unlike sched_waking, sched_wakeup may run on the task's CPU and not on the waker's. */
static void task_woken(struct ksl_listener *listener, uint32_t task, const struct ksl_wake *wake)
{
	const struct ksl_event *event = wake->event;
	struct activity *activity = activity_of(listener->state, task);
	struct sleeper *sleeper = sleeper_of(listener->state, task);

	if (activity)
		activity->woken = event->time;
	if (!sleeper || sleeper->woken.set)
		return;
	if (sleeper->due.cpu == event->cpu && sleeper->in_callback)
		sleeper->woken = ksl_mark_at(event);
	else if (sleeper->due.cpu != event->cpu && wake->kind == KSL_WAKEUP && !sleeper->queued.set)
		sleeper->queued = ksl_mark_at(event);
}

/* The wake after which the task waits for a CPU. It is not set if there is none. */
static struct ksl_mark wake_of(const struct ksl_task *task)
{
	return task->phase.kind == KSL_PHASE_WOKEN ? task->phase.wake : (struct ksl_mark){0};
}

static bool sleeps_since(const struct ksl_task *task, int64_t time)
{
	return ksl_sleeps(&task->phase) && !task->ended && task->phase.since.time >= time;
}

static struct ksl_subject waiting_subject(const struct ksl_listener *listener, uint32_t id,
					  int64_t since)
{
	const struct ksl_task *task = &listener->system->tasks.all.items[id];

	return (struct ksl_subject){
		.task = id,
		.name = task->name,
		.prio = (int16_t)(wake_of(task).set ? task->phase.prio : task->prio),
		.needs_all_cpus = task->unsure_at > since};
}

static bool is_same_event(struct ksl_mark a, struct ksl_mark b)
{
	return a.set && b.set && a.time == b.time && a.type == b.type && a.cpu == b.cpu;
}

/* Whether the task's wait is the timer's doing. If that is in doubt, it counts a drop. */
static bool woke(struct ksl_listener *listener, const struct sleeper *sleeper, uint32_t id)
{
	struct timers *timers = listener->state;
	struct ksl_mark wake = wake_of(&listener->system->tasks.all.items[id]);
	bool is_named = is_named_sleepers(listener, sleeper->row);
	bool was_woken = is_same_event(sleeper->woken, wake);
	bool was_queued = is_same_event(sleeper->queued, wake);
	enum ksl_drop_reason reason = KSL_DROP_WAKER_UNKNOWN;

	if (is_named ? was_woken || was_queued : was_woken && timers->saw_callback_end) {
		if (ksl_have_memory(listener->system,
				    KSL_COVER(timers->wakes_its_task, sleeper->row)))
			timers->wakes_its_task.items[sleeper->row] = true;
		return true;
	}
	if (!was_woken && !was_queued) {
		if (wake.set || !(sleeper->woken.set || is_a_sleepers(listener, sleeper->row)))
			return false;
		reason = sleeper->gaps_seen != timers->gaps ? KSL_DROP_GAP : KSL_DROP_NO_WAKE;
	}
	ksl_series_drop(listener->outputs[KSL_TIMER_WAKEUP_OUTPUT], sleeper->due,
			wake.set ? wake
				 : ksl_mark_without_event(listener->system->now, sleeper->due.cpu),
			waiting_subject(listener, id, sleeper->due.time), reason);
	return false;
}

static void phase_ended(struct ksl_listener *listener, uint32_t task, struct ksl_mark end)
{
	struct sleeper *sleeper = sleeper_of(listener->state, task);

	if (!sleeper || !ksl_waits(&listener->system->tasks.all.items[task].phase))
		return;
	if (woke(listener, sleeper, task)) {
		ksl_series_add(listener->outputs[KSL_TIMER_WAKEUP_OUTPUT], sleeper->due, end,
			       waiting_subject(listener, task, sleeper->due.time));
		note_arming(listener, sleeper, task, end.time);
	}
	*sleeper = (struct sleeper){0};
}

/* A sleeper that runs without a measured wait, or leaves its CPU unwoken, gets no sample. */
static void phase_began(struct ksl_listener *listener, uint32_t task, const struct ksl_event *event)
{
	struct sleeper *sleeper = sleeper_of(listener->state, task);

	(void)event;
	if (!sleeper)
		return;

	enum ksl_phase phase = listener->system->tasks.all.items[task].phase.kind;

	if (phase == KSL_PHASE_RUNNING)
		woke(listener, sleeper, task);
	if (phase == KSL_PHASE_RUNNING ||
	    (phase != KSL_PHASE_WOKEN && phase != KSL_PHASE_WOKEN_IN_GAP && !sleeper->woken.set))
		*sleeper = (struct sleeper){0};
}

/* A timer may have been armed anew in a gap. */
static void gap_ended(struct ksl_listener *listener, int cpu)
{
	((struct timers *)listener->state)->gaps++;
	ksl_keyed_forget(listener, cpu);
}

static void finish_sleeper(struct ksl_listener *listener, const struct sleeper *sleeper,
			   uint32_t id)
{
	const struct ksl_task *task = &listener->system->tasks.all.items[id];
	struct ksl_subject subject = waiting_subject(listener, id, sleeper->due.time);
	bool is_about_to_wake = sleeper->in_callback && !sleeper->woken.set &&
				sleeps_since(task, sleeper->armed) &&
				is_a_sleepers(listener, sleeper->row) &&
				((const struct timers *)listener->state)->saw_callback_end;

	if (!is_about_to_wake && (!wake_of(task).set || !woke(listener, sleeper, id)))
		return;
	subject.needs_all_cpus = true;
	ksl_series_add_open_on(listener->outputs[KSL_TIMER_WAKEUP_OUTPUT], sleeper->due,
			       task->phase.queue, subject);
	note_arming(listener, sleeper, id, listener->system->now);
}

static void finish_early_expiry(struct ksl_listener *listener, const struct early_expiry *expiry)
{
	const struct timers *timers = listener->state;
	const struct ksl_start *timer = &expiry->timer;
	struct ksl_series *series = listener->outputs[KSL_TIMER_WAKEUP_OUTPUT];
	struct ksl_subject subject = timer->subject;
	int64_t due;

	subject.row = 0;
	if (!is_a_sleepers(listener, timer->subject.row)) {
		ksl_series_drop(series, timer->mark, expiry->found, subject,
				KSL_DROP_WAKER_UNKNOWN);
	} else if (ksl_timer_clocks_convert(&expiry->clocks, timer->value, &due) ||
		   ksl_timer_clocks_convert(&timers->clocks, timer->value, &due)) {
		struct sleeper sleeper = {
			.due = sleepers_deadline(timer, KSL_MIN(due, expiry->found.time),
						 expiry->found.cpu),
			.armed = timer->mark.time,
			.row = timer->subject.row,
		};

		ksl_series_add(series, sleeper.due, expiry->found, subject);
		note_arming(listener, &sleeper, subject.task, expiry->found.time);
	} else {
		ksl_series_drop(series, timer->mark, expiry->found, subject,
				KSL_DROP_CLOCK_UNKNOWN);
	}
}

static bool is_certain(const struct ksl_listener *listener, const struct early_expiry *expiry)
{
	int64_t due;

	return is_a_sleepers(listener, expiry->timer.subject.row) &&
	       ksl_timer_clocks_convert(&expiry->clocks, expiry->timer.value, &due);
}

static void prepare_take(struct ksl_listener *listener, bool is_last)
{
	struct timers *timers = listener->state;
	size_t held = 0;

	if (is_last)
		return;
	for (size_t i = 0; i < timers->early_expiries.count; i++) {
		const struct early_expiry *expiry = &timers->early_expiries.items[i];

		if (held == KSL_MAX_HELD_BACK || is_certain(listener, expiry))
			finish_early_expiry(listener, expiry);
		else
			timers->early_expiries.items[held++] = *expiry;
	}
	timers->early_expiries.count = held;
}

static bool drop_if_cancelled(struct ksl_listener *listener, const struct ksl_start *timer,
			      bool must_go)
{
	uint64_t age = (uint64_t)listener->system->now - (uint64_t)timer->called_off_at;

	if (!timer->called_off || (age <= LONGEST_CANCEL_NS && !must_go))
		return false;
	drop_if_cancelled_late(listener, timer);
	return true;
}

static void sweep_timers(struct ksl_listener *listener, struct ksl_sweep *sweep)
{
	struct timers *timers = listener->state;

	ksl_sweep_starts(listener, sweep, &timers->keyed.starts,
			 (struct ksl_start_rules){.drop_if_over = drop_if_cancelled});
	for (size_t i = 0; i < timers->early_expiries.count; i++)
		ksl_sweep_keep_subject(sweep, &timers->early_expiries.items[i].timer.subject);
	for (int cpu = 0; cpu < listener->system->cpu_count; cpu++) {
		ksl_sweep_keep_task(sweep, timers->callbacks[cpu][0].sleeper);
		ksl_sweep_keep_task(sweep, timers->callbacks[cpu][1].sleeper);
	}
}

static void task_forgotten(struct ksl_listener *listener, uint32_t task)
{
	struct timers *timers = listener->state;

	if (task < timers->sleepers.count)
		timers->sleepers.items[task] = (struct sleeper){0};
	if (task < timers->activities.count)
		timers->activities.items[task] = (struct activity){0};
}

/* A sleeper that has slept ever since it armed its timer has not cancelled it. */
static void finish_timer(struct ksl_listener *listener, const struct ksl_start *timer)
{
	struct timers *timers = listener->state;
	const struct ksl_task *task = &listener->system->tasks.all.items[timer->subject.task];
	const struct activity *activity = activity_of(timers, timer->subject.task);
	bool is_sleepers =
		is_a_sleepers(listener, timer->subject.row) && timer->subject.task && activity;
	bool was_woken = is_sleepers && (activity->woken > timer->mark.time || task->ended);
	bool sleeps = is_sleepers && !was_woken && sleeps_since(task, timer->mark.time);
	int64_t due;

	drop_if_cancelled_late(listener, timer);
	if (timer->called_off || (was_woken && !timers->saw_cancel) ||
	    !ksl_timer_clocks_convert(&timers->clocks, timer->value, &due) ||
	    due >= listener->system->now)
		return;

	struct ksl_mark late_since =
		ksl_mark_without_event(KSL_MAX(due, timer->mark.time), timer->mark.cpu);
	struct ksl_subject sleeper = timer->subject;

	sleeper.row = 0;
	if (sleeps)
		ksl_series_add_open(listener->outputs[KSL_TIMER_WAKEUP_OUTPUT], late_since,
				    sleeper);
	/* A past deadline fires at once, or the kernel says so in an event of its own. */
	if (sleeps || (timers->saw_cancel &&
		       (due > timer->mark.time || timers->last_expiry < timer->mark.time)))
		ksl_series_add_open(listener->outputs[KSL_TIMER_OUTPUT], late_since,
				    timer->subject);
	else
		ksl_series_drop_maybe_open(listener->outputs[KSL_TIMER_OUTPUT], late_since,
					   timer->subject, RECORD_TIMERS);
}

static void finish(struct ksl_listener *listener)
{
	struct timers *timers = listener->state;

	/* A trace on the timers' usual clock needs no reading. */
	if (!timers->clocks.known[0] && strcmp(listener->system->trace->clock, "mono") == 0)
		ksl_timer_clocks_read(&timers->clocks, 0, 0);
	for (uint32_t id = 0; id < timers->sleepers.count; id++) {
		if (timers->sleepers.items[id].due.set)
			finish_sleeper(listener, &timers->sleepers.items[id], id);
	}
	for (size_t i = 0; !listener->system->goes_on && i < timers->early_expiries.count; i++)
		finish_early_expiry(listener, &timers->early_expiries.items[i]);
	ksl_remove_expired_starts(listener, &timers->keyed.starts, drop_expired, true);
	for (struct ksl_start timer; ksl_keyed_take_any(listener, &timer);)
		finish_timer(listener, &timer);
	ksl_series_drop_all_if_filtered(listener->series);
}

static void list_state(void *state, struct ksl_contents *contents)
{
	struct timers *timers = state;

	ksl_keyed_list_state(state, contents);
	KSL_OWN_ARRAY(contents, timers->sleepers);
	KSL_OWN_ARRAY(contents, timers->activities);
	KSL_OWN_ARRAY(contents, timers->wakes_its_task);
	KSL_OWN_STORED(contents, timers->early_expiries);
}

static const struct ksl_hook hooks[] = {
	{"hrtimer_start", on_start, {"*hrtimer", "expires", "*function"}},
	{"hrtimer_start_expired", on_early_expiry, {"*hrtimer"}},
	{"hrtimer_cancel", on_cancel, {"*hrtimer"}},
	{"hrtimer_expire_entry", on_expiry, {"*hrtimer", "now", "?*function"}},
	{"hrtimer_expire_exit", on_callback_end, {0}},
	{"sys_enter sys_enter_*", on_syscall, {0}},
	{0},
};

const struct ksl_listener_kind ksl_timer_listener = {
	.state_size = sizeof(struct timers),
	.hooks = hooks,
	.on = {.phase_began = phase_began,
	       .phase_ended = phase_ended,
	       .task_woken = task_woken,
	       .task_forgotten = task_forgotten,
	       .gap_ended = gap_ended},
	.prepare_take = prepare_take,
	.sweep = sweep_timers,
	.finish = finish,
	.list_state = list_state,
};
