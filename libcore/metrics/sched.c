// SPDX-License-Identifier: LGPL-2.1-only

/*
 * The six scheduler metrics, from one state machine for each task. docs/metrics.md has the rules.
 */
#include "libcore/metrics/sched.h"
#include "libcore/history/history.h"

#include <stdlib.h>

#define DROP_NO_WAKE "no wake seen"
#define DROP_RAN_UNSEEN "the task ran unseen"

/* Each correction costs a restart, and a damaged trace could contradict itself for ever. */
#define MAX_STATE_CORRECTIONS 2

enum wake { WAKING, WOKEN, WOKEN_NEW };

struct task {
	struct ksl_mark since; /* not set while the phase is unknown */
	enum ksl_phase phase;
	uint32_t gaps_seen;
	int16_t prio;		    /* when the phase began */
	int16_t queue;		    /* the CPU that it waits for */
	bool maybe_preempted;	    /* see KSL_STATE_RUNNABLE_OR_ASLEEP */
	struct ksl_mark woken_by;   /* while it waits after a wake */
	struct ksl_mark unanswered; /* a sched_waking that met it on the CPU */
};

struct cpu {
	bool known;
	uint32_t task;
	struct ksl_mark busy_since;
};

struct sched {
	KSL_ARRAY(struct task) tasks;
	KSL_ARRAY(struct cpu) cpus;
	uint32_t gaps;
	bool saw_wake;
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

static void count_drop(struct ksl_meter *meter, const struct task *task, const char *reason)
{
	if (task->since.set && task->phase < KSL_PHASE_UNKNOWN)
		ksl_series_drop(series_of(meter, task->phase), reason);
}

static void forget(struct ksl_meter *meter, struct task *task, const char *reason)
{
	count_drop(meter, task, reason);
	*task = (struct task){.phase = KSL_PHASE_UNKNOWN, .gaps_seen = task->gaps_seen};
}

/* For a phase that an event contradicts. */
static void abandon(struct ksl_meter *meter, struct task *task, const char *reason)
{
	const struct sched *sched = meter->state;

	if (task->since.set && meter->analysis->history)
		ksl_history_doubt(meter->analysis->history, (uint32_t)(task - sched->tasks.items));
	forget(meter, task, reason);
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
		ksl_task_set_comm(&tasks->all.items[actor.id], event, &tap->fields[first + 2]);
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
		.prio = actor->prio,
		.queue = actor->now.cpu,
	};
	if (actor->meter->analysis->history) {
		int64_t time = since.set ? since.time : actor->event->time;

		ksl_history_step(actor->meter->analysis, actor->id, phase, time, actor->event);
		ksl_history_prio(actor->meter->analysis, actor->id, time, actor->prio);
	}
}

KSL_PER_EVENT void measure(const struct actor *actor, struct ksl_mark end, int16_t prio)
{
	ksl_series_add(series_of(actor->meter, actor->task->phase), actor->task->since, end,
		       (struct ksl_subject){.task = actor->id, .prio = prio});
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
	measure(actor, end, actor->task->prio);
	begin_wait(actor, end, wake);
}

KSL_PER_EVENT void publish_wake(struct ksl_meter *meter, uint32_t id, const struct task *task)
{
	meter->analysis->tasks.all.items[id].woken_by = task->woken_by;
}

KSL_PER_EVENT void switch_out(const struct actor *actor, enum ksl_task_state state)
{
	struct task *task = actor->task;
	struct ksl_mark unanswered =
		task->phase == KSL_PHASE_RUNNING ? task->unanswered : (struct ksl_mark){0};

	if (task->phase == KSL_PHASE_RUNNING && task->since.cpu == actor->now.cpu)
		measure(actor, actor->now, task->prio);
	else if (task->phase == KSL_PHASE_UNKNOWN && !task->gaps_seen)
		ksl_series_drop(&actor->meter->series[KSL_SCHED_RUNNING], KSL_DROP_NO_START);
	else
		abandon(actor->meter, task, DROP_RAN_UNSEEN);

	if (state == KSL_STATE_DEAD) {
		enter(actor, KSL_PHASE_UNKNOWN, (struct ksl_mark){0});
		actor->meter->analysis->tasks.all.items[actor->id].ended = true;
	} else if (state == KSL_STATE_RUNNABLE) {
		enter(actor, KSL_PHASE_PREEMPTED, actor->now);
	} else {
		enter(actor, state == KSL_STATE_BLOCKED ? KSL_PHASE_BLOCKED : KSL_PHASE_ASLEEP,
		      actor->now);
		task->unanswered = unanswered;
		task->maybe_preempted = state == KSL_STATE_RUNNABLE_OR_ASLEEP;
	}
}

KSL_PER_EVENT void switch_in(const struct actor *actor)
{
	const struct sched *sched = actor->meter->state;
	struct task *task = actor->task;

	if (task->maybe_preempted && sched->saw_wake)
		task->phase = KSL_PHASE_PREEMPTED;
	else if (sleeps(task) && task->unanswered.set)
		end_sleep(actor, task->since, task->unanswered);
	publish_wake(actor->meter, actor->id, task);

	if (task->phase == KSL_PHASE_WOKEN || task->phase == KSL_PHASE_PREEMPTED) {
		measure(actor, actor->now, actor->prio);
	} else if (sleeps(task)) {
		ksl_series_drop(&actor->meter->series[task->maybe_preempted ? KSL_SCHED_PREEMPTED
									    : KSL_SCHED_WAKEUP],
				DROP_NO_WAKE);
		abandon(actor->meter, task, DROP_NO_WAKE);
	} else {
		abandon(actor->meter, task, KSL_DROP_NO_END);
	}
	enter(actor, KSL_PHASE_RUNNING, actor->now);
}

/* A switch away from another task than the one that we believe is running shows silent loss. */
KSL_PER_EVENT void check_cpu(struct ksl_meter *meter, struct cpu *cpu, const struct actor *prev)
{
	struct sched *sched = meter->state;

	if (!cpu->known || cpu->task == prev->id)
		return;
	if (cpu->busy_since.set)
		ksl_series_drop(&meter->series[KSL_SCHED_CPU_BUSY], KSL_DROP_NO_END);
	cpu->busy_since.set = false;
	if (cpu->task >= sched->tasks.count)
		return;

	struct task *vanished = &sched->tasks.items[cpu->task];

	if (vanished->phase == KSL_PHASE_RUNNING && vanished->since.cpu == prev->now.cpu)
		abandon(meter, vanished, KSL_DROP_NO_END);
}

KSL_PER_EVENT void switch_cpu(struct ksl_meter *meter, struct cpu *cpu, const struct actor *prev,
			      uint32_t next)
{
	if (!prev->id && next) {
		cpu->busy_since = prev->now;
	} else if (prev->id && !next) {
		if (cpu->busy_since.set)
			ksl_series_add(&meter->series[KSL_SCHED_CPU_BUSY], cpu->busy_since,
				       prev->now, (struct ksl_subject){.prio = KSL_NO_PRIO});
		else
			ksl_series_drop(&meter->series[KSL_SCHED_CPU_BUSY], KSL_DROP_NO_START);
		cpu->busy_since.set = false;
	}
	cpu->known = true;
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

enum { PREV = 0, NEXT = 3, PREV_STATE = 6 };

static void on_switch(struct ksl_tap *tap, const struct ksl_event *event)
{
	struct ksl_meter *meter = &tap->meter;
	struct sched *sched = meter->state;

	if (!ksl_have_memory(meter->analysis, KSL_COVER(sched->cpus, event->cpu)))
		return;

	struct cpu *cpu = &sched->cpus.items[event->cpu];
	struct actor prev = actor_in(tap, event, PREV);
	enum ksl_task_state state =
		decode_state(meter->analysis, ksl_tap_number(tap, event, PREV) == 0,
			     (uint64_t)ksl_tap_number(tap, event, PREV_STATE));

	check_cpu(meter, cpu, &prev);
	if (prev.task)
		switch_out(&prev, state);

	struct actor next = actor_in(tap, event, NEXT);

	if (next.task)
		switch_in(&next);
	switch_cpu(meter, cpu, &prev, next.id);
}

KSL_PER_EVENT void wake_unknown(const struct actor *actor, enum wake kind)
{
	struct sched *sched = actor->meter->state;
	bool follows_gap = kind == WOKEN && sched->gaps;

	if (follows_gap && actor->meter->analysis->hindsight.has_sched_waking) {
		ksl_series_drop(&actor->meter->series[KSL_SCHED_WAKEUP], KSL_DROP_GAP);
		enter(actor, KSL_PHASE_WOKEN_IN_GAP, actor->now);
	} else {
		sched->assumed_no_sched_waking |= follows_gap;
		begin_wait(actor, actor->now, actor->now);
	}
}

static inline int16_t cpu_in(const struct ksl_tap *tap, const struct ksl_event *event, size_t field)
{
	int64_t cpu = ksl_tap_number(tap, event, field);

	return (int16_t)(ksl_tap_has(tap, field) && cpu >= 0 && cpu < KSL_MAX_CPUS ? cpu
										   : KSL_NO_CPU);
}

enum { WOKEN_TASK = 0, SUCCESS = 3, TARGET_CPU };

KSL_PER_EVENT void on_wake(struct ksl_tap *tap, const struct ksl_event *event, enum wake kind)
{
	if (ksl_tap_has(tap, SUCCESS) && !ksl_tap_number(tap, event, SUCCESS))
		return;

	struct sched *sched = tap->meter.state;
	struct actor actor = actor_in(tap, event, WOKEN_TASK);
	struct task *task = actor.task;

	sched->saw_wake = true;
	if (!task)
		return;
	if (sleeps(task) && task->unanswered.set && kind == WOKEN) {
		end_sleep(&actor, task->since, task->unanswered);
	} else if (sleeps(task)) {
		end_sleep(&actor, actor.now, actor.now);
	} else if (task->phase == KSL_PHASE_RUNNING) {
		task->unanswered = kind == WAKING ? actor.now : (struct ksl_mark){0};
	} else if (task->phase == KSL_PHASE_UNKNOWN) {
		wake_unknown(&actor, kind);
	} else if (task->phase != KSL_PHASE_PREEMPTED && kind == WAKING) {
		abandon(&tap->meter, task, DROP_RAN_UNSEEN);
		begin_wait(&actor, actor.now, actor.now);
	}

	int16_t target = cpu_in(tap, event, TARGET_CPU);

	if (target != KSL_NO_CPU)
		task->queue = target;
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

	if (!task || cpu == KSL_NO_CPU)
		return;
	task->queue = cpu;
	if (analysis->history)
		ksl_history_migrate(analysis, id, event->time, cpu);
}

static void gap_ended(struct ksl_meter *meter, int cpu)
{
	struct sched *sched = meter->state;

	sched->gaps++;
	if ((size_t)cpu >= sched->cpus.count)
		return;
	if (sched->cpus.items[cpu].busy_since.set)
		ksl_series_drop(&meter->series[KSL_SCHED_CPU_BUSY], KSL_DROP_GAP);
	sched->cpus.items[cpu] = (struct cpu){0};
}

/* A wake of a task whose state was not known may have met it on the CPU. */
static bool holds_its_cpu(const struct ksl_meter *meter, uint32_t id, const struct task *task)
{
	const struct sched *sched = meter->state;

	if ((size_t)task->queue < sched->cpus.count && sched->cpus.items[task->queue].known)
		return sched->cpus.items[task->queue].task == id;
	return ksl_sole_pid(meter->analysis, task->queue) ==
	       meter->analysis->tasks.all.items[id].pid;
}

static void finish_task(struct ksl_meter *meter, uint32_t id)
{
	struct ksl_task *shared = &meter->analysis->tasks.all.items[id];
	struct task *task = task_state(meter, id);

	if (task->phase == KSL_PHASE_WOKEN && holds_its_cpu(meter, id, task))
		abandon(meter, task, DROP_RAN_UNSEEN);
	publish_wake(meter, id, task);
	shared->queue = task->queue;

	struct ksl_subject subject = {.task = id, .prio = task->prio};

	if (shared->ended || !task->since.set || task->phase >= KSL_PHASE_UNKNOWN)
		count_drop(meter, task, KSL_DROP_NO_END);
	else if (task->phase == KSL_PHASE_RUNNING || task->phase == KSL_PHASE_ASLEEP)
		ksl_series_add_cut_off(series_of(meter, task->phase), task->since, subject);
	else
		ksl_series_add_open_on(series_of(meter, task->phase), task->since, task->queue,
				       subject);
}

static void finish(struct ksl_meter *meter)
{
	struct sched *sched = meter->state;

	for (uint32_t id = 1; id < sched->tasks.count; id++)
		finish_task(meter, id);
	for (size_t cpu = 0; cpu < sched->cpus.count; cpu++) {
		if (sched->cpus.items[cpu].busy_since.set)
			ksl_series_drop(&meter->series[KSL_SCHED_CPU_BUSY], KSL_DROP_NO_END);
	}
}

static void release(void *state)
{
	struct sched *sched = state;

	free(sched->tasks.items);
	free(sched->cpus.items);
}

static const struct ksl_hook hooks[] = {
	{"sched_switch",
	 on_switch,
	 {"prev_pid", "?prev_prio", "?$prev_comm", "next_pid", "?next_prio", "?$next_comm",
	  "prev_state"}},
	{"sched_waking", on_waking, {"pid", "?prio", "?$comm", "?success", "?target_cpu"}},
	{"sched_wakeup", on_wakeup, {"pid", "?prio", "?$comm", "?success", "?target_cpu"}},
	{"sched_wakeup_new", on_wakeup_new, {"pid", "?prio", "?$comm", "?success", "?target_cpu"}},
	{"sched_migrate_task", on_migrate, {"pid", "dest_cpu"}},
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
