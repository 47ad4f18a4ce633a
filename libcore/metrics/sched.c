// SPDX-License-Identifier: LGPL-2.1-only

/*
 * The six scheduler metrics, from one state machine for each task. docs/metrics.md has the rules.
 */
#include "libcore/metrics/sched.h"
#include "libcore/event/warnings.h"
#include "libcore/system/history/history.h"

#include <stdlib.h>

/* Each correction costs a restart, and a damaged trace could contradict itself for ever. */
#define MAX_STATE_CORRECTIONS 2

/* With a filter on pids, more than one switch in this many comes from an unexpected task. */
#define FILTERED_SWITCHES 10
#define FIRST_NORMAL_PRIO 100

enum wake { WAKING, WOKEN, WOKEN_NEW };

struct task {
	struct ksl_mark since; /* not set while the phase is unknown */
	enum ksl_phase phase;
	uint32_t gaps_seen;
	uint32_t name;		    /* when the phase began */
	uint32_t weaker_choices;    /* of its CPU, as it was queued there */
	int16_t prio;		    /* when the phase began, or a real-time one that it got since */
	int16_t queue;		    /* the CPU that it waits for */
	bool maybe_preempted;	    /* see KSL_STATE_RUNNABLE_OR_ASLEEP */
	bool maybe_running;	    /* its wake was the first that was seen of it */
	bool queued;		    /* a sched_wakeup has ended its wake, or it was preempted */
	bool unsure;		    /* it may have run meanwhile, if a CPU was not recorded */
	struct ksl_mark woken_by;   /* while it waits after a wake */
	struct ksl_mark unanswered; /* a sched_waking that met it on the CPU */
};

struct cpu {
	bool known;
	bool has_events; /* of the scheduler */
	bool was_sent_task;
	uint32_t task, previous;
	uint32_t idles, normal_choices; /* switches to idle, and to anything but a real-time task */
	int64_t first_sent, switched_at;
	struct ksl_mark busy_since;
};

struct sched {
	KSL_ARRAY(struct task) tasks;
	struct cpu cpus[KSL_MAX_CPUS];
	int cpu_count;
	uint32_t gaps;
	uint64_t switches, unexpected_switches;
	uint64_t longest_wait;
	bool saw_wake, saw_sched_wakeup;
	bool saw_wait_passed_over, saw_task_leave;
	bool assumed_no_sched_waking;
};

/* A task as one event sees it. */
struct actor {
	struct ksl_meter *meter;
	uint32_t id;
	struct task *task;
	struct ksl_mark now;
	const struct ksl_event *event;
	int16_t prio;
};

/* Not for a phase that is unknown. */
static inline struct ksl_series *series_of(const struct ksl_meter *meter, enum ksl_phase phase)
{
	static const uint8_t series[] = {
		[KSL_PHASE_WOKEN] = KSL_SCHED_WAKEUP,
		[KSL_PHASE_PREEMPTED] = KSL_SCHED_PREEMPTED,
		[KSL_PHASE_RUNNING] = KSL_SCHED_RUNNING,
		[KSL_PHASE_BLOCKED] = KSL_SCHED_BLOCKED,
		[KSL_PHASE_ASLEEP] = KSL_SCHED_SLEEP,
	};

	return &meter->series[series[phase]];
}

static inline uint32_t id_of(const struct ksl_meter *meter, const struct task *task)
{
	return (uint32_t)(task - ((const struct sched *)meter->state)->tasks.items);
}

static inline struct ksl_subject subject_of(const struct ksl_meter *meter, const struct task *task)
{
	return (struct ksl_subject){.task = id_of(meter, task),
				    .name = task->name,
				    .prio = task->prio,
				    .needs_all_cpus = task->unsure};
}

static inline bool waits(const struct task *task)
{
	return task->phase == KSL_PHASE_WOKEN || task->phase == KSL_PHASE_PREEMPTED;
}

static void count_drop(struct ksl_meter *meter, const struct task *task,
		       enum ksl_drop_reason reason)
{
	if (task->since.set && task->phase < KSL_PHASE_UNKNOWN)
		ksl_series_drop(
			series_of(meter, task->phase), task->since,
			ksl_mark_without_event(meter->analysis->summary.end, task->since.cpu),
			subject_of(meter, task), reason);
}

static void forget(struct ksl_meter *meter, struct task *task, enum ksl_drop_reason reason)
{
	count_drop(meter, task, reason);
	*task = (struct task){.phase = KSL_PHASE_UNKNOWN, .gaps_seen = task->gaps_seen};
}

static void note_unsure(struct ksl_meter *meter, uint32_t id)
{
	meter->analysis->tasks.all.items[id].unsure_at = meter->analysis->summary.end;
}

static void drop_busy_time(struct ksl_meter *meter, struct cpu *cpu, enum ksl_drop_reason reason)
{
	if (cpu->busy_since.set)
		ksl_series_drop(
			&meter->series[KSL_SCHED_CPU_BUSY], cpu->busy_since,
			ksl_mark_without_event(meter->analysis->summary.end, cpu->busy_since.cpu),
			(struct ksl_subject){.prio = KSL_NO_PRIO}, reason);
	cpu->busy_since.set = false;
}

/* For a phase that an event contradicts. */
static void abandon(struct ksl_meter *meter, struct task *task, enum ksl_drop_reason reason)
{
	struct sched *sched = meter->state;
	struct cpu *cpu = &sched->cpus[task->since.cpu];

	/* Its CPU has gone silent, as when perf stops them one by one. A later switch there counts.
	 */
	if (task->phase == KSL_PHASE_RUNNING && cpu->known && cpu->task == id_of(meter, task)) {
		reason = KSL_DROP_NEVER_ENDS;
		drop_busy_time(meter, cpu, reason);
	}
	if (task->since.set)
		note_unsure(meter, id_of(meter, task));
	if (task->since.set && meter->analysis->history)
		ksl_history_doubt(meter->analysis->history, id_of(meter, task));
	forget(meter, task, reason);
}

/* perf starts its CPUs one by one, so a CPU's first switch may follow one that it missed. */
static void abandon_wait(struct ksl_meter *meter, struct task *task, bool at_first_switch)
{
	abandon(meter, task,
		task->maybe_running || at_first_switch ? KSL_DROP_ALREADY_RAN
						       : KSL_DROP_RAN_UNSEEN);
}

static inline struct cpu *cpu_at(struct sched *sched, int cpu)
{
	sched->cpu_count = KSL_MAX(sched->cpu_count, cpu + 1);
	return &sched->cpus[cpu];
}

static inline void note_sent(struct sched *sched, int16_t number, int64_t time)
{
	struct cpu *cpu = cpu_at(sched, number);

	if (!cpu->was_sent_task)
		cpu->first_sent = time;
	cpu->was_sent_task = true;
}

/* How often a CPU has chosen a weaker class than that of a task with this priority. */
static inline uint32_t weaker_choices(const struct cpu *cpu, int16_t prio)
{
	return prio < FIRST_NORMAL_PRIO ? cpu->normal_choices : cpu->idles;
}

/* Then the task was throttled, or another CPU has taken it. */
static inline bool was_passed_over(const struct sched *sched, const struct task *task)
{
	return weaker_choices(&sched->cpus[task->queue], task->prio) != task->weaker_choices;
}

static inline void check_queue(struct sched *sched, struct task *task)
{
	task->unsure |= !sched->cpus[task->queue].has_events || was_passed_over(sched, task);
	sched->saw_wait_passed_over |= was_passed_over(sched, task);
}

static inline void queue_on(struct sched *sched, struct task *task, int16_t cpu)
{
	task->queue = cpu;
	task->weaker_choices = weaker_choices(&sched->cpus[cpu], task->prio);
}

/* A wait is real-time if the task was at any point of it. */
static inline void see_prio(struct task *task, int16_t prio)
{
	if (prio != task->prio && task->phase != KSL_PHASE_RUNNING &&
	    !ksl_prio_is_realtime(task->prio) && ksl_prio_is_realtime(prio))
		task->prio = prio;
}

/* A gap makes us forget every task; each one learns of that when it is next looked at. */
static inline struct task *task_state(struct ksl_meter *meter, uint32_t id)
{
	struct sched *sched = meter->state;

	if (!ksl_have_memory(meter->analysis, KSL_COVER(sched->tasks, id)))
		return NULL;

	struct task *task = &sched->tasks.items[id];

	if (task->gaps_seen != sched->gaps || !task->since.set) {
		if (task->since.set && meter->analysis->history)
			ksl_history_miss_gaps(meter->analysis, id, task->gaps_seen);
		forget(meter, task, KSL_DROP_GAP);
	}
	task->gaps_seen = sched->gaps;
	return task;
}

/* `first` is the first of three fields: pid, prio and comm. `task` is NULL for idle. */
KSL_PER_EVENT struct actor actor_in(struct ksl_tap *tap, const struct ksl_event *event,
				    size_t first)
{
	struct ksl_tasks *tasks = &tap->meter.analysis->tasks;
	struct actor actor = {
		.meter = &tap->meter,
		.id = ksl_tasks_get(tasks, ksl_tap_number(tap, event, first), event->time),
		.now = ksl_mark_at(event),
		.event = event,
		.prio = ksl_tap_prio(tap, event, first + 1),
	};

	if (actor.id) {
		ksl_tasks_see_prio(tasks, actor.id, actor.prio, event->time);
		ksl_tasks_see_comm(tasks, actor.id, event, &tap->fields[first + 2]);
		actor.task = task_state(&tap->meter, actor.id);
	}
	return actor;
}

KSL_PER_EVENT void enter(const struct actor *actor, enum ksl_phase phase, struct ksl_mark since)
{
	*actor->task = (struct task){
		.since = since,
		.phase = phase,
		.gaps_seen = actor->task->gaps_seen,
		.name = actor->meter->analysis->tasks.all.items[actor->id].name,
		.prio = actor->prio,
	};
	queue_on(actor->meter->state, actor->task, actor->now.cpu);
	if (actor->meter->analysis->history) {
		int64_t time = since.set ? since.time : actor->event->time;

		ksl_history_step(actor->meter->analysis, actor->id, phase, time, actor->event);
		ksl_history_prio(actor->meter->analysis, actor->id, time, actor->prio);
	}
}

KSL_PER_EVENT void measure(const struct actor *actor, struct ksl_mark end)
{
	if (actor->task->unsure)
		note_unsure(actor->meter, actor->id);
	ksl_series_add(series_of(actor->meter, actor->task->phase), actor->task->since, end,
		       subject_of(actor->meter, actor->task));
}

static bool sleeps(const struct task *task)
{
	return task->phase == KSL_PHASE_BLOCKED || task->phase == KSL_PHASE_ASLEEP;
}

KSL_PER_EVENT void begin_wait(const struct actor *actor, struct ksl_mark since,
			      struct ksl_mark wake)
{
	enter(actor, KSL_PHASE_WOKEN, since);
	actor->task->woken_by = wake;
}

KSL_PER_EVENT void end_sleep(const struct actor *actor, struct ksl_mark end, struct ksl_mark wake)
{
	measure(actor, end);
	begin_wait(actor, end, wake);
}

KSL_PER_EVENT void publish_wake(struct ksl_meter *meter, uint32_t id, const struct task *task)
{
	meter->analysis->tasks.all.items[id].woken_by = task->woken_by;
	meter->analysis->tasks.all.items[id].wait_prio = task->prio;
}

static void drop_without_start(const struct actor *actor, enum ksl_sched_series series,
			       enum ksl_drop_reason reason)
{
	ksl_series_drop(&actor->meter->series[series], (struct ksl_mark){0}, actor->now,
			ksl_task_subject(&actor->meter->analysis->tasks, actor->id, 0), reason);
}

KSL_PER_EVENT void switch_out(const struct actor *actor, enum ksl_task_state state, bool is_first)
{
	struct task *task = actor->task;
	struct ksl_mark unanswered =
		task->phase == KSL_PHASE_RUNNING ? task->unanswered : (struct ksl_mark){0};

	if (task->phase == KSL_PHASE_RUNNING && task->since.cpu == actor->now.cpu)
		measure(actor, actor->now);
	else if (task->phase == KSL_PHASE_UNKNOWN && !task->gaps_seen)
		drop_without_start(actor, KSL_SCHED_RUNNING,
				   is_first ? KSL_DROP_START_OUTSIDE : KSL_DROP_NO_START);
	else
		abandon_wait(actor->meter, task, is_first);

	if (state == KSL_STATE_DEAD) {
		enter(actor, KSL_PHASE_UNKNOWN, (struct ksl_mark){0});
		actor->meter->analysis->tasks.all.items[actor->id].ended = true;
	} else if (state == KSL_STATE_RUNNABLE) {
		enter(actor, KSL_PHASE_PREEMPTED, actor->now);
		task->queued = true;
	} else {
		enter(actor, state == KSL_STATE_BLOCKED ? KSL_PHASE_BLOCKED : KSL_PHASE_ASLEEP,
		      actor->now);
		task->unanswered = unanswered;
		task->maybe_preempted = state == KSL_STATE_RUNNABLE_OR_ASLEEP;
	}
}

KSL_PER_EVENT void switch_in(const struct actor *actor)
{
	struct sched *sched = actor->meter->state;
	struct task *task = actor->task;

	if (task->maybe_preempted && sched->saw_wake)
		task->phase = KSL_PHASE_PREEMPTED;
	else if (sleeps(task) && task->unanswered.set)
		end_sleep(actor, task->since, task->unanswered);
	if (waits(task))
		check_queue(sched, task);
	/* Its sched_wakeup may have been on a CPU that was not recorded. */
	task->unsure |= !task->queued && (sched->saw_sched_wakeup || task->queue != actor->now.cpu);
	if (task->prio != actor->prio && waits(task) &&
	    (ksl_prio_is_realtime(actor->prio) || !ksl_prio_is_realtime(task->prio)))
		task->prio = actor->prio;
	publish_wake(actor->meter, actor->id, task);

	if (waits(task)) {
		measure(actor, actor->now);
		if (!task->unsure)
			sched->longest_wait =
				KSL_MAX(sched->longest_wait,
					(uint64_t)actor->now.time - (uint64_t)task->since.time);
	} else if (sleeps(task)) {
		drop_without_start(actor,
				   task->maybe_preempted ? KSL_SCHED_PREEMPTED : KSL_SCHED_WAKEUP,
				   KSL_DROP_NO_WAKE);
		abandon(actor->meter, task, KSL_DROP_NO_WAKE);
	} else {
		abandon(actor->meter, task, KSL_DROP_NO_END);
	}
	enter(actor, KSL_PHASE_RUNNING, actor->now);
}

/* The CPU runs another task than the one that was switched in, so switches are missing. */
static void lose_cpu(struct ksl_meter *meter, struct cpu *cpu)
{
	struct sched *sched = meter->state;

	cpu->known = false;
	drop_busy_time(meter, cpu, KSL_DROP_NO_END);
	meter->analysis->tasks.all.items[cpu->task].jumped = true;
	if (cpu->task >= sched->tasks.count)
		return;

	struct task *vanished = &sched->tasks.items[cpu->task];

	if (vanished->phase == KSL_PHASE_RUNNING && vanished->since.cpu == cpu - sched->cpus) {
		meter->analysis->tasks.all.items[cpu->task].vanished_at = vanished->since.time;
		abandon(meter, vanished, KSL_DROP_NO_END);
	}
}

KSL_PER_EVENT void switch_cpu(struct ksl_meter *meter, struct cpu *cpu, const struct actor *prev,
			      uint32_t next)
{
	struct ksl_series *busy = &meter->series[KSL_SCHED_CPU_BUSY];
	struct ksl_subject nobody = {.prio = KSL_NO_PRIO};

	if (!prev->id && next) {
		cpu->busy_since = prev->now;
	} else if (prev->id && !next) {
		if (cpu->busy_since.set)
			ksl_series_add(busy, cpu->busy_since, prev->now, nobody);
		else
			ksl_series_drop(busy, cpu->busy_since, prev->now, nobody,
					cpu->idles ? KSL_DROP_NO_START : KSL_DROP_START_OUTSIDE);
		cpu->busy_since.set = false;
		cpu->idles++;
	}
	cpu->known = true;
	cpu->previous = prev->id;
	cpu->switched_at = prev->now.time;
	cpu->task = next;
}

static enum ksl_task_state decode_state(struct ksl_analysis *analysis, bool idle, uint64_t value)
{
	struct ksl_state_codes *codes = &analysis->trace->states;
	enum ksl_state_fault fault = ksl_state_check_fault(codes, idle, value);

	if (fault != codes->fault &&
	    analysis->hindsight.state_corrections < MAX_STATE_CORRECTIONS) {
		codes->fault = fault;
		analysis->hindsight.state_corrections++;
		analysis->hindsight.restart = true;
	}
	return ksl_state_decode(codes, value);
}

/* A filter on pids keeps a switch only for one of its two tasks, and idle is never that one. */
static inline void note_partners(struct ksl_task *tasks, uint32_t prev, uint32_t next)
{
	tasks[prev].passed_filter |= !next || tasks[next].jumped;
	tasks[next].passed_filter |= !prev || tasks[prev].jumped;
}

enum { PREV = 0, NEXT = 3, PREV_STATE = 6 };

static void on_switch(struct ksl_tap *tap, const struct ksl_event *event)
{
	struct ksl_meter *meter = &tap->meter;
	struct sched *sched = meter->state;
	struct cpu *cpu = cpu_at(sched, event->cpu);
	struct actor prev = actor_in(tap, event, PREV);
	enum ksl_task_state state =
		decode_state(meter->analysis, ksl_tap_number(tap, event, PREV) == 0,
			     (uint64_t)ksl_tap_number(tap, event, PREV_STATE));

	bool is_first = !cpu->known;
	bool expected = is_first || cpu->task == prev.id;

	cpu->has_events = true;
	sched->switches++;
	meter->analysis->cpus_seen[event->cpu].switches++;
	if (!expected) {
		sched->unexpected_switches++;
		meter->analysis->tasks.all.items[prev.id].jumped = true;
		lose_cpu(meter, cpu);
	}
	if (prev.task)
		switch_out(&prev, state, is_first);

	struct actor next = actor_in(tap, event, NEXT);

	if (next.task)
		switch_in(&next);
	cpu->normal_choices += next.prio >= FIRST_NORMAL_PRIO;
	note_partners(meter->analysis->tasks.all.items, prev.id, next.id);
	switch_cpu(meter, cpu, &prev, next.id);
}

KSL_PER_EVENT void wake_unknown(const struct actor *actor, enum wake kind)
{
	struct sched *sched = actor->meter->state;
	bool follows_gap = kind == WOKEN && sched->gaps;

	if (follows_gap && actor->meter->analysis->hindsight.has_sched_waking) {
		drop_without_start(actor, KSL_SCHED_WAKEUP, KSL_DROP_GAP);
		enter(actor, KSL_PHASE_WOKEN_IN_GAP, actor->now);
	} else {
		sched->assumed_no_sched_waking |= follows_gap;
		begin_wait(actor, actor->now, actor->now);
		actor->task->maybe_running = kind != WOKEN_NEW;
	}
}

static inline int16_t cpu_in(const struct ksl_tap *tap, const struct ksl_event *event, size_t field)
{
	int64_t cpu = ksl_tap_number(tap, event, field);

	return (int16_t)(ksl_tap_has(tap, field) && cpu >= 0 && cpu < KSL_MAX_CPUS ? cpu
										   : KSL_NO_CPU);
}

/* The CPU in a sched_waking is only where the task last ran, and its next event corrects that. */
static inline void move_to_queue(struct ksl_meter *meter, struct task *task,
				 const struct ksl_event *event, int16_t cpu)
{
	struct sched *sched = meter->state;

	note_sent(sched, cpu, event->time);
	if (waits(task) && (task->queued || task->since.cpu != event->cpu ||
			    task->since.time != meter->analysis->previous_times[event->cpu]))
		check_queue(sched, task);
	queue_on(sched, task, cpu);
}

/* A sched_wakeup runs on the task's new CPU, so often only a wait that never ends shows that. */
static void note_unended_wait(struct sched *sched, const struct task *task)
{
	if (task->phase == KSL_PHASE_WOKEN)
		note_sent(sched, task->queue, task->since.time);
}

enum { WOKEN_TASK = 0, SUCCESS = 3, TARGET_CPU };

KSL_PER_EVENT void on_wake(struct ksl_tap *tap, const struct ksl_event *event, enum wake kind)
{
	if (ksl_tap_has(tap, SUCCESS) && !ksl_tap_number(tap, event, SUCCESS))
		return;

	struct sched *sched = tap->meter.state;
	struct actor actor = actor_in(tap, event, WOKEN_TASK);
	struct task *task = actor.task;
	int16_t target = cpu_in(tap, event, TARGET_CPU);
	bool begins_wait = true;

	sched->saw_wake = true;
	sched->saw_sched_wakeup |= kind == WOKEN;
	cpu_at(sched, event->cpu)->has_events = true;
	if (!task)
		return;
	see_prio(task, actor.prio);
	if (sleeps(task) && task->unanswered.set && kind == WOKEN) {
		end_sleep(&actor, task->since, task->unanswered);
	} else if (sleeps(task)) {
		/* Only a sched_waking shows that the task has not run elsewhere since. */
		task->unsure = kind != WAKING || target != task->since.cpu;
		end_sleep(&actor, actor.now, actor.now);
	} else if (task->phase == KSL_PHASE_RUNNING) {
		task->unanswered = kind == WAKING ? actor.now : (struct ksl_mark){0};
	} else if (task->phase == KSL_PHASE_UNKNOWN) {
		wake_unknown(&actor, kind);
	} else if (task->phase != KSL_PHASE_PREEMPTED && kind == WAKING) {
		note_unended_wait(sched, task);
		abandon_wait(&tap->meter, task, false);
		begin_wait(&actor, actor.now, actor.now);
	} else {
		begins_wait = false;
		task->unsure |= task->queued;
		sched->saw_task_leave |= task->queued && was_passed_over(sched, task);
	}
	if (target != KSL_NO_CPU && (begins_wait || kind == WAKING))
		queue_on(sched, task, target);
	if (target != KSL_NO_CPU && kind != WAKING)
		move_to_queue(&tap->meter, task, event, target);
	task->queued |= kind != WAKING;
	if (tap->meter.analysis->history) {
		struct ksl_mark held = task->woken_by.set ? task->woken_by : task->unanswered;
		struct ksl_wake wake = {
			.event = event,
			.target_cpu = target,
			.counts = held.set && held.time == event->time &&
				  held.type == event->type->index,
			.queues = kind != WAKING,
			.in_waker = kind != WOKEN,
		};

		ksl_history_wake(tap->meter.analysis, actor.id, &wake);
	}
}

static void on_waking(struct ksl_tap *tap, const struct ksl_event *event)
{
	const struct sched *sched = tap->meter.state;
	struct ksl_hindsight *hindsight = &tap->meter.analysis->hindsight;

	hindsight->has_sched_waking = true;
	hindsight->restart |= sched->assumed_no_sched_waking;
	on_wake(tap, event, WAKING);
}

static void on_wakeup(struct ksl_tap *tap, const struct ksl_event *event)
{
	on_wake(tap, event, WOKEN);
}

static void on_wakeup_new(struct ksl_tap *tap, const struct ksl_event *event)
{
	on_wake(tap, event, WOKEN_NEW);
}

static void on_migrate(struct ksl_tap *tap, const struct ksl_event *event)
{
	struct ksl_analysis *analysis = tap->meter.analysis;
	uint32_t id = ksl_tasks_find(&analysis->tasks, ksl_tap_number(tap, event, 0), INT64_MAX);
	struct task *task = id ? task_state(&tap->meter, id) : NULL;
	int16_t cpu = cpu_in(tap, event, 1);
	int16_t origin = cpu_in(tap, event, 2);

	cpu_at(tap->meter.state, event->cpu)->has_events = true;
	if (!task || cpu == KSL_NO_CPU)
		return;
	task->unsure |= waits(task) && origin != KSL_NO_CPU && origin != task->queue;
	move_to_queue(&tap->meter, task, event, cpu);
	if (analysis->history)
		ksl_history_migrate(analysis, id, event->time, cpu);
}

static void on_inherit(struct ksl_tap *tap, const struct ksl_event *event)
{
	uint32_t id = ksl_tasks_find(&tap->meter.analysis->tasks, ksl_tap_number(tap, event, 0),
				     INT64_MAX);
	struct task *task = id ? task_state(&tap->meter, id) : NULL;

	if (task)
		see_prio(task, ksl_tap_prio(tap, event, 1));
}

static void gap_ended(struct ksl_meter *meter, int cpu)
{
	struct sched *sched = meter->state;

	sched->gaps++;
	drop_busy_time(meter, &sched->cpus[cpu], KSL_DROP_GAP);
	sched->cpus[cpu].known = false;
}

/* A wake of a task whose state was not known may have met it on the CPU. */
static bool holds_its_cpu(const struct ksl_meter *meter, uint32_t id, const struct task *task)
{
	const struct sched *sched = meter->state;

	if (sched->cpus[task->queue].known)
		return sched->cpus[task->queue].task == id;
	return ksl_sole_pid(meter->analysis, task->queue) ==
	       meter->analysis->tasks.all.items[id].pid;
}

static bool outlasts_every_wait(const struct ksl_meter *meter, int64_t since)
{
	return (uint64_t)meter->analysis->summary.end - (uint64_t)since >
	       ((const struct sched *)meter->state)->longest_wait;
}

static void finish_task(struct ksl_meter *meter, uint32_t id)
{
	struct sched *sched = meter->state;
	struct ksl_task *shared = &meter->analysis->tasks.all.items[id];
	struct task *task = task_state(meter, id);

	if (task->phase == KSL_PHASE_WOKEN && holds_its_cpu(meter, id, task))
		abandon_wait(meter, task, false);
	publish_wake(meter, id, task);
	shared->queue = task->queue;
	if (shared->ended || !task->since.set || task->phase >= KSL_PHASE_UNKNOWN) {
		count_drop(meter, task, KSL_DROP_NEVER_ENDS);
		return;
	}
	note_unended_wait(sched, task);
	if (waits(task)) {
		check_queue(sched, task);
		sched->saw_task_leave |= was_passed_over(sched, task) &&
					 outlasts_every_wait(meter, task->since.time);
		/* Its CPU has chosen another task since, perhaps because this one had left. */
		task->unsure |= sched->cpus[task->queue].switched_at > task->since.time;
	}
	if (sleeps(task)) {
		task->unsure = true;
		shared->asleep_since = task->since.time;
	}
	ksl_series_add_open_on(series_of(meter, task->phase), task->since, task->queue,
			       subject_of(meter, task));
}

/* An event that names a third task, after the last switch, shows that the CPU switched unseen. */
static void finish_cpu(struct ksl_meter *meter, int number)
{
	struct cpu *cpu = &((struct sched *)meter->state)->cpus[number];
	const struct ksl_analysis *analysis = meter->analysis;
	int32_t pid = analysis->cpus_seen[number].pid;
	uint32_t id = ksl_tasks_find(&analysis->tasks, pid, INT64_MAX);

	if (cpu->known && (id || !pid) && id != cpu->task && id != cpu->previous) {
		struct task *task = id ? task_state(meter, id) : NULL;

		lose_cpu(meter, cpu);
		if (task && task->since.time < analysis->previous_times[number])
			abandon_wait(meter, task, false);
	}
	if (cpu->busy_since.set)
		ksl_series_add_open(&meter->series[KSL_SCHED_CPU_BUSY], cpu->busy_since,
				    (struct ksl_subject){.prio = KSL_NO_PRIO});
}

static bool is_unrecorded(const struct ksl_meter *meter, int number)
{
	const struct sched *sched = meter->state;
	const struct cpu *cpu = &sched->cpus[number];
	const struct ksl_analysis *analysis = meter->analysis;

	/* One task may have kept it from switching all along. */
	if (cpu->has_events || ksl_sole_pid(analysis, number) > 0)
		return false;
	/* A task that was sent there just before the end may have had no time to run. */
	if (cpu->was_sent_task && outlasts_every_wait(meter, cpu->first_sent))
		return true;
	/* Some traces show only that a runnable task went somewhere. */
	return number < analysis->trace->cpus &&
	       (sched->saw_wake ? sched->saw_task_leave : sched->saw_wait_passed_over);
}

static void find_unrecorded_cpus(struct ksl_meter *meter)
{
	const struct sched *sched = meter->state;
	struct ksl_analysis *analysis = meter->analysis;
	int count = KSL_MIN(KSL_MAX(sched->cpu_count, analysis->trace->cpus), KSL_MAX_CPUS);
	int first = KSL_NO_CPU, others = 0;
	struct ksl_error warning;

	for (int cpu = 0; sched->switches && cpu < count; cpu++) {
		if (!is_unrecorded(meter, cpu))
			continue;
		others += first != KSL_NO_CPU;
		first = first == KSL_NO_CPU ? cpu : first;
	}
	if (first == KSL_NO_CPU)
		return;
	analysis->lacks_cpus = true;
	ksl_error_set(&warning, "CPU %d", first);
	if (others)
		ksl_error_append(&warning, " and %d more", others);
	ksl_error_append(&warning,
			 " %s not recorded, although tasks were sent there; what may have "
			 "happened there is dropped. Record all CPUs",
			 others ? "were" : "was");
	ksl_warnings_add(&analysis->warnings, KSL_MISSING, warning.message);
}

static bool is_of_filtered_task(const struct ksl_series *series,
				const struct ksl_stored_sample *sample, const void *context)
{
	const struct ksl_task *task =
		&series->analysis->tasks.all.items[ksl_subject_of(series, sample)->task];

	(void)context;
	return task->jumped || !task->passed_filter;
}

/* A recording of some tasks shows the others only where they meet those. */
static void drop_filtered_tasks(struct ksl_meter *meter)
{
	static const enum ksl_sched_series waits_and_sleeps[] = {
		KSL_SCHED_WAKEUP, KSL_SCHED_PREEMPTED, KSL_SCHED_BLOCKED, KSL_SCHED_SLEEP};
	const struct sched *sched = meter->state;

	if (sched->unexpected_switches <= sched->switches / FILTERED_SWITCHES ||
	    sched->unexpected_switches < FILTERED_SWITCHES)
		return;
	for (size_t i = 0; i < KSL_LENGTH(waits_and_sleeps); i++)
		ksl_series_drop_if(&meter->series[waits_and_sleeps[i]], is_of_filtered_task, NULL,
				   KSL_DROP_TASK_FILTERED);
}

static void finish(struct ksl_meter *meter)
{
	struct sched *sched = meter->state;

	for (int cpu = 0; cpu < sched->cpu_count; cpu++)
		finish_cpu(meter, cpu);
	for (uint32_t id = 1; id < sched->tasks.count; id++)
		finish_task(meter, id);
	find_unrecorded_cpus(meter);
	drop_filtered_tasks(meter);
}

static void release(void *state)
{
	struct sched *sched = state;

	free(sched->tasks.items);
}

static const struct ksl_hook hooks[] = {
	{"sched_switch",
	 on_switch,
	 {"prev_pid", "?prev_prio", "?$prev_comm", "next_pid", "?next_prio", "?$next_comm",
	  "prev_state"}},
	{"sched_waking", on_waking, {"pid", "?prio", "?$comm", "?success", "?target_cpu"}},
	{"sched_wakeup", on_wakeup, {"pid", "?prio", "?$comm", "?success", "?target_cpu"}},
	{"sched_wakeup_new", on_wakeup_new, {"pid", "?prio", "?$comm", "?success", "?target_cpu"}},
	{"sched_migrate_task", on_migrate, {"pid", "dest_cpu", "?orig_cpu"}},
	{"sched_pi_setprio", on_inherit, {"pid", "newprio"}},
	{0},
};

/* It always runs, since every metric needs the names, priorities and deaths that it sees. */
const struct ksl_analyser ksl_sched_analyser = {
	.state_size = sizeof(struct sched),
	.hooks = hooks,
	.always_runs = true,
	.gap_ended = gap_ended,
	.finish = finish,
	.release = release,
};
