/* SPDX-License-Identifier: LGPL-2.1-only */

/*
 * The critical path: where a task sleeps, it goes on through whatever ended that sleep. The work
 * that is left stands on a list and not on the stack, so a chain may be of any depth.
 */
#include "libcore/query/explain/throttling.h"

/* Each wake on a chain comes no later than the one before. Only a damaged trace has so many at
 * once. */
#define MOST_SIMULTANEOUS_WAKES 64
/* Where nothing shows the start of a handler, a completion is taken for the cause of a wake this
 * soon after. */
#define COMPLETION_TO_WAKE_NS 500000
#define MOST_LOOKED_BACK 256

enum pending_kind {
	TASK_TIME, /* `on` is the task */
	WAKE,	   /* the time before `who` acted on `cpu` at `at`, for which `on` slept */
	STRETCH,
};

struct ksl_pending {
	enum pending_kind what;
	struct ksl_stretch stretch;
	int64_t at;	    /* for a task: its sleeps must have ended by then */
	uint32_t ties;	    /* wakes at that very time on the way here */
	uint32_t next_step; /* for a task: 0 at first */
};

/* ---- Visiting ---- */

typedef void layer(struct ksl_walk *walk, struct ksl_stretch stretch);

/* What lies in one of the periods gets `kind`, and the rest goes on to `beneath`. */
static void overlay(struct ksl_walk *walk, struct ksl_stretch whole, const ksl_period_list *periods,
		    enum ksl_part_kind kind, layer *beneath)
{
	for (size_t i = periods->count ? ksl_first_period_after(periods, whole.start) : 0;
	     i < periods->count && periods->items[i].start < whole.end; i++) {
		struct ksl_stretch before = whole, inside = whole;

		before.end = inside.start = KSL_MAX(periods->items[i].start, whole.start);
		whole.start = inside.end = KSL_MIN(periods->items[i].end, whole.end);
		inside.kind = kind;
		if (kind == KSL_PART_SUSPENDED)
			inside.who = (struct ksl_who){.prio = KSL_NO_PRIO};
		if (before.end > before.start)
			beneath(walk, before);
		if (inside.end > inside.start)
			walk->visit(&inside, walk->context);
	}
	if (whole.end > whole.start)
		beneath(walk, whole);
}

static void visit_plain(struct ksl_walk *walk, struct ksl_stretch stretch)
{
	walk->visit(&stretch, walk->context);
}

static void visit_faults(struct ksl_walk *walk, struct ksl_stretch stretch)
{
	overlay(walk, stretch, &ksl_notes_of(walk->analysis->system.history, stretch.on)->faults,
		KSL_PART_FAULT, visit_plain);
}

static void visit_reclaims(struct ksl_walk *walk, struct ksl_stretch stretch)
{
	if (stretch.kind == KSL_PART_RAN)
		overlay(walk, stretch,
			&ksl_notes_of(walk->analysis->system.history, stretch.on)->reclaims,
			KSL_PART_RECLAIM, visit_faults);
	else
		visit_plain(walk, stretch);
}

void ksl_visit_step(struct ksl_walk *walk, struct ksl_stretch stretch)
{
	overlay(walk, stretch, &walk->analysis->system.history->suspends, KSL_PART_SUSPENDED,
		visit_reclaims);
}

/* The stretch as the time of its own task. */
static struct ksl_stretch own(const struct ksl_walk *walk, struct ksl_stretch stretch,
			      enum ksl_part_kind kind)
{
	stretch.kind = kind;
	stretch.who = ksl_task_as_of(walk->analysis->system.history, stretch.on, stretch.start);
	return stretch;
}

/* The list is taken from its end, so what comes first in time is added last. */
static void add_pending(struct ksl_walk *walk, struct ksl_pending pending)
{
	if (pending.stretch.end > pending.stretch.start)
		walk->stops |= !KSL_PUSH(walk->pending, pending);
}

/* ---- What ended a sleep ---- */

/* When the interrupt or softirq that has the CPU at `time` began, or a guess. */
static int64_t handler_start(const struct ksl_history *history, int cpu, int64_t time)
{
	const ksl_moment_list *moments = ksl_moments_of(history, cpu);
	size_t last = ksl_moments_until(moments, time), first = last;

	if (!last || moments->items[last - 1].who.kind <= KSL_ACTOR_TASK)
		return KSL_MAX(time - COMPLETION_TO_WAKE_NS,
			       last ? moments->items[last - 1].time - COMPLETION_TO_WAKE_NS
				    : INT64_MIN);

	struct ksl_who handler = moments->items[last - 1].who;

	for (size_t i = last; i && last - i < MOST_LOOKED_BACK; i--) {
		struct ksl_who who = moments->items[i - 1].who;

		if (who.kind == handler.kind && who.id == handler.id)
			first = i;
		else if (who.kind <= handler.kind)
			break;
	}
	return moments->items[first - 1].time;
}

static bool answers_interrupt(const struct ksl_history *history, uint32_t task, int64_t time)
{
	const struct ksl_step *woken = ksl_wake_before(history, task, time);

	return woken && woken->waker_kind > KSL_ACTOR_TASK;
}

/* The latest request that the waker completed just before, by its number; or KSL_MAP_NONE. */
static uint32_t completed_request(const struct ksl_analysis *analysis,
				  const struct ksl_pending *wake)
{
	const struct ksl_series *requests = analysis->devices.requests;
	const struct ksl_history *history = analysis->system.history;
	int cpu = wake->stretch.cpu;

	if (!requests || !requests->samples.count || wake->stretch.who.kind == KSL_ACTOR_TIMER ||
	    wake->at == INT64_MAX)
		return KSL_MAP_NONE;
	if (wake->stretch.who.kind == KSL_ACTOR_TASK &&
	    !answers_interrupt(history, wake->stretch.who.id, wake->at))
		return KSL_MAP_NONE;

	size_t after = ksl_series_seek(requests, wake->at + 1);
	int64_t since = handler_start(history, cpu, wake->at);

	for (size_t i = after;
	     i && after - i < MOST_LOOKED_BACK && requests->samples.items[i - 1].end >= since;
	     i--) {
		const struct ksl_stored_sample *request = &requests->samples.items[i - 1];

		if (request->end_cpu != cpu)
			continue;

		struct ksl_who then = ksl_holder_at(history, cpu, request->end),
			       now = ksl_holder_at(history, cpu, wake->at);

		if (then.kind == now.kind && (then.id == now.id || now.kind == KSL_ACTOR_IDLE))
			return (uint32_t)i - 1;
	}
	return KSL_MAP_NONE;
}

/* A thread that is busy with softirqs took up this one no earlier than it last finished its like.
 */
static int64_t last_run_of_softirq(const struct ksl_history *history, int cpu, int64_t time,
				   int64_t earliest)
{
	const ksl_moment_list *moments = ksl_moments_of(history, cpu);
	struct ksl_who softirq = ksl_holder_at(history, cpu, time);
	int64_t began = handler_start(history, cpu, time);
	size_t last = began > INT64_MIN ? ksl_moments_until(moments, began - 1) : 0;

	for (size_t i = last; softirq.kind == KSL_ACTOR_SOFTIRQ && i && i < moments->count &&
			      moments->items[i].time > earliest;
	     i--) {
		if ((moments->items[i - 1].who.kind == softirq.kind &&
		     moments->items[i - 1].who.id == softirq.id) ||
		    last - i == MOST_LOOKED_BACK)
			return moments->items[i].time;
	}
	return earliest;
}

static void add_task_time(struct ksl_walk *walk, const struct ksl_pending *wake, uint32_t task,
			  int64_t start)
{
	struct ksl_pending time = {TASK_TIME, wake->stretch, wake->at, wake->ties, 0};

	time.stretch.start = start;
	time.stretch.on = task;
	time.stretch.depth++;
	if (walk->put_off && start < time.stretch.end)
		walk->put_off(
			(struct ksl_span){.start = start, .end = time.stretch.end, .task = task},
			walk->context);
	else if (walk->put_off_link && start < time.stretch.end &&
		 time.stretch.depth >= walk->link_depth)
		walk->put_off_link(
			(struct ksl_link){start, time.stretch.end, time.at, time.ties, task},
			walk->context);
	else
		add_pending(walk, time);
}

/*
 * A kernel thread that an interrupt woke to finish its work only adds its own delay. Takes that
 * from the end of `wake`. False if the thread is no such one.
 */
static bool take_handler_thread(struct ksl_walk *walk, struct ksl_pending *wake, uint32_t thread,
				const struct ksl_stored_sample *request)
{
	const struct ksl_history *history = walk->analysis->system.history;
	struct ksl_stretch *sleep = &wake->stretch;
	bool is_task = sleep->who.kind == KSL_ACTOR_TASK;

	if (is_task && !request)
		return false;

	const struct ksl_step *woken = ksl_wake_before(history, thread, wake->at);

	if (is_task && (!woken || woken->time > request->end))
		return false;

	int64_t since = woken ? woken->time : wake->at;

	if (!is_task)
		since = last_run_of_softirq(history, sleep->cpu, wake->at, since);
	if (request)
		since = KSL_MAX(since, request->end - request->duration);
	since = KSL_MIN(KSL_MAX(since, sleep->start), sleep->end);
	add_task_time(walk, wake, thread, since);
	sleep->end = since;
	return true;
}

/* The request back to its issue, and before that whoever issued it. */
static void add_request(struct ksl_walk *walk, struct ksl_pending wake, uint32_t id)
{
	const struct ksl_series *requests = walk->analysis->devices.requests;
	const struct ksl_stored_sample *request = &requests->samples.items[id];
	int64_t issue = request->end - request->duration;
	struct ksl_pending flight = {.what = STRETCH, .stretch = wake.stretch};
	struct ksl_who issuer =
		ksl_holder_at(walk->analysis->system.history, request->start_cpu, issue);
	uint32_t task = ksl_subject_of(requests, request)->task;

	flight.stretch.kind = KSL_PART_AWAITED;
	flight.stretch.who =
		(struct ksl_who){.id = id, .prio = KSL_NO_PRIO, .kind = KSL_ACTOR_REQUEST};
	flight.stretch.cpu = KSL_NO_CPU;
	wake.stretch.end = flight.stretch.start =
		KSL_MIN(KSL_MAX(issue, wake.stretch.start), wake.stretch.end);
	add_pending(walk, flight);
	if (issuer.kind <= KSL_ACTOR_TASK)
		issuer = (struct ksl_who){.id = task,
					  .kind = task ? KSL_ACTOR_TASK : KSL_ACTOR_UNKNOWN};
	wake.stretch.who = issuer;
	wake.stretch.cpu = request->start_cpu;
	wake.ties = issue == wake.at ? wake.ties + 1 : 0;
	wake.at = issue;
	add_pending(walk, wake);
}

static void follow_wake(struct ksl_walk *walk, struct ksl_pending wake)
{
	const struct ksl_analysis *analysis = walk->analysis;
	struct ksl_stretch *sleep = &wake.stretch;
	struct ksl_who waker = sleep->who;

	if (wake.ties > MOST_SIMULTANEOUS_WAKES ||
	    (waker.kind == KSL_ACTOR_TASK && waker.id == sleep->on)) {
		ksl_visit_step(walk, own(walk, *sleep, KSL_PART_OWN_SLEEP));
		return;
	}

	uint32_t request = completed_request(analysis, &wake);
	const struct ksl_stored_sample *stored =
		request == KSL_MAP_NONE ? NULL
					: &analysis->devices.requests->samples.items[request];
	uint32_t thread = waker.kind == KSL_ACTOR_TASK ? waker.id : KSL_NO_TASK;

	if (waker.kind > KSL_ACTOR_TASK &&
	    ksl_holder_at(analysis->system.history, sleep->cpu, wake.at).kind ==
		    KSL_ACTOR_SOFTIRQ) {
		struct ksl_who runner =
			ksl_runner_at(analysis->system.history, sleep->cpu, wake.at);

		if (runner.kind == KSL_ACTOR_TASK &&
		    ksl_is_handler_thread(&analysis->system.tasks.all.items[runner.id]))
			thread = runner.id;
	}
	if (thread && !take_handler_thread(walk, &wake, thread, stored)) {
		add_task_time(walk, &wake, thread, sleep->start);
	} else if (stored) {
		add_request(walk, wake, request);
	} else {
		sleep->kind = KSL_PART_AWAITED;
		sleep->cpu = KSL_NO_CPU;
		if (waker.kind == KSL_ACTOR_TIMER || waker.kind == KSL_ACTOR_UNKNOWN)
			*sleep = own(walk, *sleep,
				     waker.kind ? KSL_PART_OWN_TIMER : KSL_PART_OWN_SLEEP);
		ksl_visit_step(walk, *sleep);
	}
}

/* ---- A task's time ---- */

static void walk_wait(struct ksl_walk *walk, struct ksl_stretch wait, const struct ksl_step *step)
{
	int64_t until;

	if (ksl_throttling_of(walk, wait.on, step, &until) && until > wait.start) {
		struct ksl_stretch throttled = own(walk, wait, KSL_PART_THROTTLED);

		wait.start = throttled.end = KSL_MIN(until, wait.end);
		ksl_visit_step(walk, throttled);
	}
	ksl_walk_queue(walk, wait);
}

/* Before a task was forked, the path is its parent's. */
static bool follow_parent(struct ksl_walk *walk, struct ksl_pending time)
{
	const struct ksl_task *task = &walk->analysis->system.tasks.all.items[time.stretch.on];
	struct ksl_pending before = time;

	if (!task->parent || time.stretch.start >= task->first_seen ||
	    time.ties > MOST_SIMULTANEOUS_WAKES)
		return false;
	time.stretch.start = before.stretch.end = KSL_MIN(task->first_seen, time.stretch.end);
	add_pending(walk, time);
	before.ties = task->first_seen == time.at ? time.ties + 1 : 0;
	before.at = task->first_seen;
	add_task_time(walk, &before, task->parent, before.stretch.start);
	return true;
}

/* From its fork until its first wake, a task waits for its parent to finish the fork. */
static void visit_unknown(struct ksl_walk *walk, struct ksl_stretch stretch,
			  bool is_before_first_step)
{
	uint32_t parent = walk->analysis->system.tasks.all.items[stretch.on].parent;
	const struct ksl_step *forking =
		parent && is_before_first_step
			? ksl_step_at(walk->analysis->system.history, parent, stretch.start)
			: NULL;

	if (forking && forking->phase == KSL_PHASE_RUNNING) {
		stretch.on = parent;
		stretch.cpu = forking->cpu;
		ksl_walk_cpu(walk, stretch, KSL_PART_RAN);
	} else {
		ksl_visit_step(walk, stretch);
	}
}

/* In a whole recording, a task whose first event is its wake has slept since before the start. */
static bool slept_from_the_start(const struct ksl_system *system, uint32_t task,
				 const struct ksl_step *first)
{
	return first && ksl_is_wake(first) && !system->tasks.all.items[task].parent &&
	       !system->gaps && !system->recording.is_filtered && !system->recording.lacks_cpus;
}

/* Goes up to the task's next sleep, and leaves that and the rest on the list. */
static void follow_task(struct ksl_walk *walk, struct ksl_pending time)
{
	const struct ksl_history *history = walk->analysis->system.history;
	struct ksl_stretch *rest = &time.stretch;
	struct ksl_steps steps = ksl_steps_of(history, rest->on);

	if (!KSL_COVER(walk->chain, rest->depth)) {
		walk->stops = true;
		return;
	}
	walk->chain.items[rest->depth] = rest->on;
	if (follow_parent(walk, time))
		return;
	for (size_t next = time.next_step ? time.next_step : ksl_steps_until(steps, rest->start);
	     rest->start < rest->end && !walk->stops; next++) {
		const struct ksl_step *step = next ? &steps.items[next - 1] : NULL;
		const struct ksl_step *following = next < steps.count ? &steps.items[next] : NULL;
		struct ksl_stretch stretch = {.start = rest->start,
					      .end = following ? KSL_MIN(following->time, rest->end)
							       : rest->end,
					      .cpu = step ? step->cpu : KSL_NO_CPU,
					      .on = rest->on,
					      .depth = rest->depth};

		rest->start = stretch.end;
		if (stretch.start == stretch.end)
			continue;
		if (step ? step->phase == KSL_PHASE_UNKNOWN
			 : !slept_from_the_start(&walk->analysis->system, rest->on, following)) {
			stretch.cpu = KSL_NO_CPU;
			visit_unknown(walk, stretch, !step);
		} else if (step && step->phase == KSL_PHASE_RUNNING) {
			ksl_walk_cpu(walk, stretch, KSL_PART_RAN);
		} else if (step && !ksl_is_sleep(step)) {
			walk_wait(walk, stretch, step);
		} else if (!following || !ksl_is_wake(following) || following->time > time.at) {
			ksl_visit_step(walk, own(walk, stretch, KSL_PART_OWN_SLEEP));
		} else {
			stretch.who = (struct ksl_who){following->waker_id, KSL_NO_PRIO,
						       following->waker_kind, false};
			stretch.cpu = following->waker_cpu;
			time.next_step = (uint32_t)next + 1;
			add_pending(walk, time);
			add_pending(walk,
				    (struct ksl_pending){
					    WAKE, stretch, following->time,
					    following->time == time.at ? time.ties + 1 : 0, 0});
			return;
		}
	}
}

void ksl_walk_link(struct ksl_walk *walk, struct ksl_link link)
{
	walk->pending.count = 0;
	follow_task(walk,
		    (struct ksl_pending){
			    .stretch = {.start = link.start, .end = link.end, .on = link.task},
			    .at = link.at,
			    .ties = link.ties});
	while (walk->pending.count && !walk->stops) {
		struct ksl_pending next = walk->pending.items[--walk->pending.count];

		if (next.what == TASK_TIME)
			follow_task(walk, next);
		else if (next.what == WAKE)
			follow_wake(walk, next);
		else
			ksl_visit_step(walk, next.stretch);
	}
}

void ksl_walk_path(struct ksl_walk *walk, uint32_t task, int64_t start, int64_t end)
{
	ksl_walk_link(walk, (struct ksl_link){start, end, INT64_MAX, 0, task});
}
