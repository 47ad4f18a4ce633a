// SPDX-License-Identifier: LGPL-2.1-only

/* `response`: the jobs of periodic tasks, each from its release until the task waits for the next.
 */
#include "libcore/metrics/jobs.h"
#include "libcore/metrics/keyed.h"
#include "libcore/metrics/timer-clocks.h"
#include "libcore/metrics/timer.h"

#include <stdlib.h>

#define MODE_RELATIVE 1
#define TEXT_ROUNDING_NS 1000
#define PROMPT_READING_NS 50000
#define MOST_LATE_READINGS 64
#define PERIODS_OF_AN_EXIT 8
#define LOCKS_OF_A_YIELD 2 /* of its run queue and of the timer */

enum { HRTIMER, TIME, FUNCTION, SOFT_TIME, MODE };

/* A timer that is armed before its task waits for it. */
struct repeating {
	uint64_t timer;
	int64_t deadline;
	uint32_t callback;
	bool is_pending; /* the task has yet to wait for this deadline */
};

struct loop {
	struct ksl_jobs jobs;
	struct repeating repeating;
	struct ksl_mark
		disarmed; /* when the task cancelled that timer, unless it has set it since */
	uint32_t woken_by_plus_one; /* the callback that last woke it */
	bool awaits_start;	    /* of its latest release */
};

struct loops {
	struct ksl_keyed keyed; /* only for the names of callbacks */
	struct ksl_timer_clocks clocks;
	KSL_ARRAY(struct loop) by_task;
	KSL_ARRAY(uint8_t) uses;	    /* by callback */
	uint64_t expiring[KSL_MAX_CPUS][2]; /* a hard timer can interrupt a soft one */
	bool has_repeating;
	uint32_t trust_in_same_clock; /* how many more readings may be far off */
};

static struct loop *loop_of(const struct ksl_listener *listener, uint32_t task)
{
	struct loops *loops = listener->state;

	return task < loops->by_task.count ? &loops->by_task.items[task] : NULL;
}

static struct ksl_job_sink sink_of(struct ksl_listener *listener, uint32_t task)
{
	return (struct ksl_job_sink){listener->series,
				     ksl_task_subject(&listener->system->tasks, task, 0)};
}

static bool trace_time_of(const struct ksl_listener *listener, int64_t deadline, int64_t *time)
{
	const struct loops *loops = listener->state;
	const char *clock = listener->system->trace->clock;
	struct ksl_timer_clocks clocks = loops->clocks;

	/* A reading is a little late, and this clock needs none. */
	if (*clock ? strcmp(clock, "mono") == 0 : loops->trust_in_same_clock > 0) {
		clocks.known[0] = true;
		clocks.offsets[0] = 0;
	}
	return ksl_timer_clocks_convert(&clocks, deadline, time);
}

static void note_wait(struct ksl_listener *listener, uint32_t task, enum ksl_timer_use use,
		      int64_t deadline, struct ksl_mark waited)
{
	struct loop *loop = loop_of(listener, task);
	const struct ksl_release *latest = ksl_jobs_latest_release(&loop->jobs);
	struct ksl_job_sink sink = sink_of(listener, task);
	struct ksl_release release = {.deadline = deadline,
				      .waited = waited,
				      .gaps_seen = listener->system->gaps,
				      .use = (uint8_t)use};
	int64_t due;

	loop->awaits_start = true;
	/* It goes on with a wait that was interrupted. */
	if (latest->use == use && latest->deadline == deadline)
		return;
	release.has_clock = trace_time_of(listener, deadline, &due) &&
			    !__builtin_sub_overflow(due, deadline, &release.clock_offset);
	ksl_have_memory(listener->system, ksl_jobs_add(&loop->jobs, &sink, &release));
}

/* ---- Timers ---- */

static enum ksl_timer_use use_by_name(const char *callback)
{
	static const char *const repeating[] = {"timerfd_tmrproc", "posix_timer_fn", "it_real_fn"};

	for (size_t i = 0; i < KSL_LENGTH(repeating); i++) {
		if (strcmp(callback, repeating[i]) == 0)
			return KSL_TIMER_REPEATS;
	}
	if (strcmp(callback, "hrtimer_wakeup") == 0)
		return KSL_TIMER_SLEEP;
	if (strcmp(callback, "dl_task_timer") == 0)
		return KSL_TIMER_REFILL;
	return strncmp(callback, "0x", 2) == 0 ? KSL_TIMER_UNNAMED : KSL_TIMER_OTHER;
}

static enum ksl_timer_use use_of(struct ksl_listener *listener, uint32_t callback)
{
	struct loops *loops = listener->state;
	const struct ksl_names *names = &listener->series->rows;

	while (loops->uses.count < names->texts.count) {
		uint8_t use = (uint8_t)use_by_name(names->texts.items[loops->uses.count]);

		if (!ksl_have_memory(listener->system, KSL_PUSH(loops->uses, use)))
			break;
	}
	return callback < loops->uses.count ? loops->uses.items[callback] : KSL_TIMER_OTHER;
}

static uint64_t timer_of(const struct ksl_binding *binding, const struct ksl_event *event)
{
	if (binding->fields[HRTIMER].kind == KSL_FIELD_NUMBER)
		return (uint64_t)ksl_bound_number(binding, event, HRTIMER);

	struct ksl_text address = ksl_event_bytes(event, &binding->fields[HRTIMER]);
	uint64_t hash = 0;

	for (size_t i = 0; i < address.length; i++)
		hash = hash * 131 + (uint8_t)address.bytes[i];
	return hash;
}

static bool is_relative(const struct ksl_binding *binding, const struct ksl_event *event)
{
	if (!ksl_bound_has(binding, MODE))
		return false;
	if (binding->fields[MODE].kind == KSL_FIELD_NUMBER)
		return ksl_bound_number(binding, event, MODE) & MODE_RELATIVE;

	struct ksl_text mode = ksl_event_bytes(event, &binding->fields[MODE]);

	return mode.length && mode.bytes[0] == 'R';
}

/*
 * A task that has used up its runtime gets this timer too, in the middle of its job. Every way to
 * that outside an interrupt holds one lock more than sched_yield() does.
 */
static bool may_be_a_yield(const struct ksl_event *event)
{
	return event->flags.preempt_depth <= LOCKS_OF_A_YIELD;
}

static void wait_for_repeating(struct ksl_listener *listener, uint32_t task, struct ksl_mark waited)
{
	struct loop *loop = loop_of(listener, task);
	struct repeating *repeating = &loop->repeating;

	repeating->is_pending = false;
	/* The kernel has timers of its own, which it arms in any task. */
	if (use_of(listener, repeating->callback) == KSL_TIMER_REPEATS ||
	    loop->woken_by_plus_one == repeating->callback + 1)
		note_wait(listener, task, KSL_TIMER_REPEATS, repeating->deadline, waited);
}

static bool has_passed(const struct ksl_listener *listener, int64_t deadline, double by)
{
	int64_t due;

	return trace_time_of(listener, deadline, &due) &&
	       (double)listener->system->now - (double)due >= by;
}

/* Whether it is another timer than that of the task's loop, which still goes on. */
static bool is_beside_its_loop(struct ksl_listener *listener, const struct loop *loop,
			       const struct repeating *armed)
{
	const struct repeating *own = &loop->repeating;

	if (!own->is_pending || !loop->jobs.period || loop->jobs.job.use != KSL_TIMER_REPEATS ||
	    has_passed(listener, own->deadline, (double)loop->jobs.period * KSL_GRID_POINTS))
		return false;
	/* A sleeper's timer is on its stack, so its address may change. */
	return use_of(listener, own->callback) == KSL_TIMER_REPEATS ||
	       (loop->woken_by_plus_one == own->callback + 1 && armed->callback != own->callback);
}

static void arm_repeating(struct ksl_listener *listener, uint32_t task, struct repeating armed,
			  struct ksl_mark now)
{
	struct loop *loop = loop_of(listener, task);
	const struct repeating *earlier = &loop->repeating;

	((struct loops *)listener->state)->has_repeating = true;
	if (earlier->is_pending && earlier->timer == armed.timer) {
		/* It was too late to sleep, so its wait returned at once. */
		if (has_passed(listener, earlier->deadline, 0))
			wait_for_repeating(listener, task, now);
	} else if (is_beside_its_loop(listener, loop, &armed)) {
		return;
	}
	loop->repeating = armed;
	loop->disarmed.set = false;
	if (has_passed(listener, armed.deadline, 0))
		wait_for_repeating(listener, task, now);
}

static void on_start(struct ksl_binding *binding, const struct ksl_event *event)
{
	struct ksl_listener *listener = binding->listener;
	struct ksl_system *system = listener->system;
	struct loops *loops = listener->state;

	if (event->pid <= 0 || (event->flags.bits & KSL_IN_INTERRUPT))
		return;

	uint32_t task = ksl_tasks_get(&system->tasks, event->pid, event->time);
	uint32_t callback = ksl_row_of_function(binding, event, FUNCTION);
	enum ksl_timer_use use = use_of(listener, callback);
	/* `expires` includes the slack. */
	int64_t deadline = ksl_bound_number(binding, event,
					    ksl_bound_has(binding, SOFT_TIME) ? SOFT_TIME : TIME);

	if (!task || use == KSL_TIMER_OTHER || (use == KSL_TIMER_REFILL && !may_be_a_yield(event)))
		return;
	if (use != KSL_TIMER_REPEATS && is_relative(binding, event)) {
		if (loop_of(listener, task))
			loop_of(listener, task)->awaits_start = false;
		return;
	}
	if (!ksl_have_memory(system, KSL_COVER(loops->by_task, task)))
		return;
	if (use == KSL_TIMER_SLEEP || use == KSL_TIMER_REFILL)
		note_wait(listener, task, use, deadline, ksl_mark_at(event));
	else
		arm_repeating(
			listener, task,
			(struct repeating){timer_of(binding, event), deadline, callback, true},
			ksl_mark_at(event));
}

/* An expiry cancels a timer too, but only once it is due. */
static void on_cancel(struct ksl_binding *binding, const struct ksl_event *event)
{
	struct ksl_listener *listener = binding->listener;

	if (!((struct loops *)listener->state)->has_repeating ||
	    (event->flags.bits & KSL_IN_INTERRUPT))
		return;

	struct loop *loop =
		loop_of(listener, ksl_tasks_find(&listener->system->tasks, event->pid, INT64_MAX));

	if (loop && loop->repeating.is_pending &&
	    loop->repeating.timer == timer_of(binding, event) &&
	    use_of(listener, loop->repeating.callback) == KSL_TIMER_REPEATS &&
	    !has_passed(listener, loop->repeating.deadline, -PROMPT_READING_NS))
		loop->disarmed = ksl_mark_at(event);
}

/* Setting a timer anew cancels it first, so only a sleep or the end shows that the loop is over. */
static void stop_if_disarmed(struct ksl_listener *listener, uint32_t task)
{
	struct loop *loop = loop_of(listener, task);

	if (!loop->disarmed.set)
		return;

	struct ksl_job_sink sink = sink_of(listener, task);

	if (loop->jobs.period && loop->jobs.job.use == KSL_TIMER_REPEATS)
		ksl_jobs_end(&loop->jobs, &sink, loop->disarmed.time, 1);
	loop->repeating.is_pending = loop->disarmed.set = false;
}

static uint64_t *expiring_at(struct loops *loops, const struct ksl_event *event)
{
	return &loops->expiring[event->cpu][!(event->flags.bits & KSL_FLAG_HARDIRQ)];
}

static void on_expiry(struct ksl_binding *binding, const struct ksl_event *event)
{
	struct loops *loops = binding->listener->state;
	int64_t now = ksl_bound_number(binding, event, TIME);
	double lag = (double)event->time - (double)now;

	ksl_timer_clocks_read(&loops->clocks, event->time, now);
	/* A text does not name its clock, but the readings show if it is that of the timers. */
	if (lag >= -TEXT_ROUNDING_NS && lag < PROMPT_READING_NS)
		loops->trust_in_same_clock = MOST_LATE_READINGS;
	else if (loops->trust_in_same_clock)
		loops->trust_in_same_clock--;
	if (loops->has_repeating)
		*expiring_at(loops, event) = timer_of(binding, event);
}

static void on_callback_end(struct ksl_binding *binding, const struct ksl_event *event)
{
	*expiring_at(binding->listener->state, event) = 0;
}

/* ---- The scheduler ---- */

/* Only the sleep that its timer ends is a wait for that timer. */
static void end_sleep(struct ksl_listener *listener, uint32_t task, struct ksl_mark since, int cpu)
{
	const uint64_t *expiring = ((const struct loops *)listener->state)->expiring[cpu];
	struct loop *loop = loop_of(listener, task);

	if (!loop->repeating.is_pending || !loop->repeating.timer ||
	    loop->repeating.timer != (expiring[0] ? expiring[0] : expiring[1]))
		return;
	loop->woken_by_plus_one = loop->repeating.callback + 1;
	wait_for_repeating(listener, task, since);
}

static void phase_ended(struct ksl_listener *listener, uint32_t task, struct ksl_mark end)
{
	struct loop *loop = loop_of(listener, task);

	if (!loop || !(loop->awaits_start || loop->repeating.is_pending))
		return;

	const struct ksl_task_phase *phase = &listener->system->tasks.all.items[task].phase;
	struct ksl_release *release = ksl_jobs_latest_release(&loop->jobs);

	if (ksl_sleeps(phase) && end.cpu >= 0) {
		stop_if_disarmed(listener, task);
		end_sleep(listener, task, phase->since, end.cpu);
	} else if (loop->awaits_start &&
		   (release->use == KSL_TIMER_REFILL ? ksl_waits(phase)
						     : phase->kind == KSL_PHASE_WOKEN)) {
		release->started = end.time;
		release->has_started = true;
		loop->awaits_start = false;
	}
}

/* ---- The end ---- */

static void list_open_job(struct ksl_listener *listener, uint32_t id)
{
	const struct ksl_task *task = &listener->system->tasks.all.items[id];
	const struct loop *loop = loop_of(listener, id);
	const struct ksl_release *job = ksl_jobs_current(&loop->jobs);
	struct ksl_series *series = listener->series;
	struct ksl_subject subject = ksl_task_subject(&listener->system->tasks, id, 0);
	struct ksl_mark release = ksl_mark_without_event(0, job->waited.cpu);
	/* Its timer has yet to show that this sleep is the wait. */
	bool seems_to_wait =
		job->use == KSL_TIMER_REPEATS && loop->repeating.is_pending &&
		ksl_sleeps(&task->phase) &&
		!has_passed(listener, loop->repeating.deadline, (double)loop->jobs.period);

	if (!trace_time_of(listener, seems_to_wait ? loop->repeating.deadline : job->deadline,
			   &release.time) ||
	    release.time >= listener->system->now)
		return;
	subject.needs_all_cpus = true;
	if (job->gaps_seen != listener->system->gaps)
		ksl_series_drop(series, job->waited, (struct ksl_mark){0}, subject, KSL_DROP_GAP);
	else
		ksl_series_add_job(series, &series->open_waits, release,
				   ksl_mark_without_event(listener->system->now, release.cpu),
				   subject, loop->jobs.period);
}

static void finish_loop(struct ksl_listener *listener, uint32_t task)
{
	struct loop *loop = loop_of(listener, task);
	struct ksl_job_sink sink = sink_of(listener, task);

	/* If more events come, the pass itself will make those samples. */
	if (!listener->system->goes_on) {
		ksl_jobs_settle(&loop->jobs, &sink);
		stop_if_disarmed(listener, task);
	}
	if (loop->jobs.period && !(loop->disarmed.set && loop->jobs.job.use == KSL_TIMER_REPEATS))
		list_open_job(listener, task);
}

static void end_loops_of_dead_tasks(struct ksl_listener *listener)
{
	struct loops *loops = listener->state;
	const struct ksl_task *tasks = listener->system->tasks.all.items;

	for (uint32_t id = 0; id < loops->by_task.count; id++) {
		struct ksl_jobs *jobs = &loops->by_task.items[id].jobs;

		if (!jobs->period || (!tasks[id].ended && !tasks[id].exiting))
			continue;

		struct ksl_job_sink sink = sink_of(listener, id);

		stop_if_disarmed(listener, id);
		if (jobs->period)
			ksl_jobs_end(jobs, &sink, tasks[id].last_seen, PERIODS_OF_AN_EXIT);
	}
}

static void sweep_loops(struct ksl_listener *listener, struct ksl_sweep *sweep)
{
	(void)sweep;
	end_loops_of_dead_tasks(listener);
}

static void prepare_take(struct ksl_listener *listener, bool is_last)
{
	(void)is_last;
	end_loops_of_dead_tasks(listener);
}

static void finish(struct ksl_listener *listener)
{
	const struct loops *loops = listener->state;

	end_loops_of_dead_tasks(listener);
	for (uint32_t task = 0; task < loops->by_task.count; task++) {
		if (loops->by_task.items[task].jobs.period)
			finish_loop(listener, task);
	}
	ksl_series_drop_filtered_tasks(listener->series);
}

static void task_forgotten(struct ksl_listener *listener, uint32_t task)
{
	struct loop *loop = loop_of(listener, task);

	if (!loop)
		return;
	free(loop->jobs.pending.items);
	*loop = (struct loop){0};
}

static void own_loop(void *loop, struct ksl_contents *contents)
{
	KSL_OWN_ARRAY(contents, ((struct loop *)loop)->jobs.pending);
}

static void list_state(void *state, struct ksl_contents *contents)
{
	struct loops *loops = state;

	ksl_keyed_list_state(state, contents);
	KSL_OWN_NESTED(contents, loops->by_task, own_loop);
	KSL_OWN_ARRAY(contents, loops->uses);
}

static const struct ksl_hook hooks[] = {
	{"hrtimer_start", on_start, {"*hrtimer", "expires", "*function", "?softexpires", "?*mode"}},
	{"hrtimer_cancel", on_cancel, {"*hrtimer"}},
	{"hrtimer_expire_entry", on_expiry, {"*hrtimer", "now"}},
	{"hrtimer_expire_exit", on_callback_end, {0}},
	{0},
};

const struct ksl_listener_kind ksl_response_listener = {
	.state_size = sizeof(struct loops),
	.hooks = hooks,
	.on = {.phase_ended = phase_ended, .task_forgotten = task_forgotten},
	.prepare_take = prepare_take,
	.sweep = sweep_loops,
	.finish = finish,
	.list_state = list_state,
};
