/* SPDX-License-Identifier: LGPL-2.1-only */

/* Moves each task from phase to phase, as the scheduler's events say. docs/metrics.md has the
 * rules. */
#include "libcore/system/parts.h"

/* A damaged trace could contradict itself for ever. */
#define MAX_STATE_CORRECTIONS 2

/* A task as one event names it. */
struct named {
	struct ksl_system *system;
	const struct ksl_event *event;
	uint32_t id;
	int16_t prio;
};

/* `first` is the first of three fields: pid, prio and comm. */
KSL_PER_EVENT struct named task_in(struct ksl_binding *binding, const struct ksl_event *event,
				   size_t first)
{
	struct ksl_system *system = binding->listener->system;
	struct named task = {
		system, event,
		ksl_tasks_get(&system->tasks, ksl_bound_number(binding, event, first), event->time),
		ksl_bound_prio(binding, event, first + 1)};

	if (task.id) {
		ksl_tasks_see_prio(&system->tasks, task.id, task.prio, event->time);
		ksl_tasks_see_comm(&system->tasks, task.id, event, &binding->fields[first + 2]);
	}
	return task;
}

static inline int16_t cpu_in(const struct ksl_binding *binding, const struct ksl_event *event,
			     size_t field)
{
	int64_t cpu = ksl_bound_number(binding, event, field);

	return (int16_t)(ksl_bound_has(binding, field) && cpu >= 0 && cpu < KSL_MAX_CPUS
				 ? cpu
				 : KSL_NO_CPU);
}

static inline void queue_on(struct ksl_system *system, struct ksl_task_phase *phase, int16_t cpu)
{
	ksl_system_cpu(system, cpu);
	phase->queue = cpu;
	phase->weaker_choices = ksl_weaker_choices(system, phase);
}

/* A wait is real-time if the task was at any point of it. */
static inline void see_prio(struct ksl_task_phase *phase, int16_t prio)
{
	if (prio != phase->prio && phase->kind != KSL_PHASE_RUNNING &&
	    !ksl_prio_is_realtime(phase->prio) && ksl_prio_is_realtime(prio))
		phase->prio = prio;
}

KSL_PER_EVENT void begin_phase(const struct named *task, enum ksl_phase kind, struct ksl_mark since,
			       struct ksl_mark wake)
{
	struct ksl_system *system = task->system;
	struct ksl_task *stored = &system->tasks.all.items[task->id];

	stored->phase = (struct ksl_task_phase){
		.since = since,
		.wake = wake,
		.kind = (uint8_t)kind,
		.gaps_seen = system->gaps,
		.name = stored->name,
		.prio = task->prio,
		.queue = task->event->cpu,
		.queued = kind == KSL_PHASE_PREEMPTED,
	};
	stored->phase.weaker_choices = ksl_weaker_choices(system, &stored->phase);
	KSL_TELL(system, phase_began, task->id, task->event);
}

KSL_PER_EVENT void end_phase(const struct named *task, struct ksl_mark end)
{
	struct ksl_task *stored = &task->system->tasks.all.items[task->id];

	if (stored->phase.unsure)
		stored->unsure_at = task->system->now;
	KSL_TELL(task->system, phase_ended, task->id, end);
}

KSL_PER_EVENT void end_sleep(const struct named *task, struct ksl_mark end, struct ksl_mark wake)
{
	end_phase(task, end);
	begin_phase(task, KSL_PHASE_WOKEN, end, wake);
}

static void miss_phase(const struct named *task, enum ksl_phase kind, enum ksl_drop_reason reason)
{
	KSL_TELL(task->system, phase_missed, task->id, (int)kind, ksl_mark_at(task->event), reason);
}

/* ---- Switches ---- */

KSL_PER_EVENT void switch_out(const struct named *task, enum ksl_task_state state, bool is_first)
{
	struct ksl_task_phase *phase = ksl_phase_of(task->system, task->id);
	struct ksl_mark now = ksl_mark_at(task->event), none = {0};
	struct ksl_mark unanswered = phase->kind == KSL_PHASE_RUNNING ? phase->wake : none;

	if (phase->kind == KSL_PHASE_RUNNING && phase->since.cpu == now.cpu)
		end_phase(task, now);
	else if (phase->kind == KSL_PHASE_UNKNOWN && !phase->gaps_seen)
		miss_phase(task, KSL_PHASE_RUNNING,
			   is_first ? KSL_DROP_START_OUTSIDE : KSL_DROP_NO_START);
	else
		ksl_abandon_wait(task->system, task->id, is_first);

	if (state == KSL_STATE_DEAD) {
		begin_phase(task, KSL_PHASE_UNKNOWN, none, none);
		task->system->tasks.all.items[task->id].ended = true;
	} else if (state == KSL_STATE_RUNNABLE) {
		begin_phase(task, KSL_PHASE_PREEMPTED, now, none);
	} else {
		begin_phase(task, state == KSL_STATE_BLOCKED ? KSL_PHASE_BLOCKED : KSL_PHASE_ASLEEP,
			    now, unanswered);
		phase->maybe_preempted = state == KSL_STATE_RUNNABLE_OR_ASLEEP;
	}
}

KSL_PER_EVENT void end_wait(const struct named *task, struct ksl_task_phase *wait)
{
	struct ksl_recording *recording = &task->system->recording;

	ksl_check_queue(task->system, wait);
	/* Its sched_wakeup may have been on a CPU that was not recorded. */
	wait->unsure |=
		!wait->queued && (recording->has_sched_wakeup || wait->queue != task->event->cpu);
	if (wait->prio != task->prio &&
	    (ksl_prio_is_realtime(task->prio) || !ksl_prio_is_realtime(wait->prio)))
		wait->prio = task->prio;
	if (!wait->unsure)
		recording->longest_wait =
			KSL_MAX(recording->longest_wait,
				(uint64_t)task->event->time - (uint64_t)wait->since.time);
	end_phase(task, ksl_mark_at(task->event));
}

KSL_PER_EVENT void switch_in(const struct named *task)
{
	struct ksl_task_phase *phase = ksl_phase_of(task->system, task->id);

	if (phase->maybe_preempted && task->system->recording.has_wakes) {
		phase->kind = KSL_PHASE_PREEMPTED;
		phase->wake.set = false;
	} else if (ksl_sleeps(phase) && phase->wake.set) {
		end_sleep(task, phase->since, phase->wake);
	}
	if (ksl_waits(phase)) {
		end_wait(task, phase);
	} else if (ksl_sleeps(phase)) {
		miss_phase(task, phase->maybe_preempted ? KSL_PHASE_PREEMPTED : KSL_PHASE_WOKEN,
			   KSL_DROP_NO_WAKE);
		ksl_abandon_phase(task->system, task->id, KSL_DROP_NO_WAKE);
	} else {
		ksl_abandon_phase(task->system, task->id, KSL_DROP_NO_END);
	}
	begin_phase(task, KSL_PHASE_RUNNING, ksl_mark_at(task->event), (struct ksl_mark){0});
}

/* Indexed values mean the same up to here. Any other correction makes the past as good as lost. */
static void correct_states(struct ksl_system *system, const struct ksl_event *event,
			   enum ksl_state_fault fault)
{
	if (system->recording.switches && fault != KSL_STATES_INDEXED) {
		system->recording.misread_until = event->time;
		ksl_system_end_gap(system, event->cpu);
	}
	system->trace->states.fault = fault;
	system->recording.state_corrections++;
}

static inline struct ksl_who as_runner(const struct named *task, bool is_idle)
{
	if (task->id)
		return (struct ksl_who){.id = task->id, .prio = task->prio, .kind = KSL_ACTOR_TASK};
	return (struct ksl_who){.prio = KSL_NO_PRIO,
				.kind = is_idle ? KSL_ACTOR_IDLE : KSL_ACTOR_UNKNOWN};
}

/* A filter on pids keeps a switch only for one of its two tasks, and idle is never that one. */
static inline void count_switch(struct ksl_system *system, struct ksl_cpu *cpu,
				const struct named *prev, const struct named *next)
{
	struct ksl_task *tasks = system->tasks.all.items;

	tasks[prev->id].passed_filter |= !next->id || tasks[next->id].jumped;
	tasks[next->id].passed_filter |= !prev->id || tasks[prev->id].jumped;
	tasks[prev->id].switches++;
	tasks[next->id].switches++;
	system->recording.switches++;
	cpu->normal_choices += next->prio >= KSL_FIRST_NORMAL_PRIO;
	cpu->idles += prev->id && !next->id;
}

enum { PREV = 0, NEXT = 3, PREV_STATE = 6 };

static void on_switch(struct ksl_binding *binding, const struct ksl_event *event)
{
	struct ksl_system *system = binding->listener->system;
	struct ksl_cpu *cpu = &system->cpus[event->cpu];
	struct named prev = task_in(binding, event, PREV), next = task_in(binding, event, NEXT);
	bool from_idle = !prev.id && !ksl_bound_number(binding, event, PREV);
	uint64_t state = (uint64_t)ksl_bound_number(binding, event, PREV_STATE);
	enum ksl_state_fault fault =
		ksl_state_check_fault(&system->trace->states, from_idle, state);

	if (fault != system->trace->states.fault &&
	    system->recording.state_corrections < MAX_STATE_CORRECTIONS)
		correct_states(system, event, fault);

	struct ksl_switch change = {
		event, cpu->runner, as_runner(&prev, from_idle),
		as_runner(&next, !next.id && !ksl_bound_number(binding, event, NEXT))};
	bool is_first = !cpu->is_followed;

	if (!is_first && ksl_cpu_task(cpu) != prev.id)
		ksl_note_unexpected_switch(system, event, prev.id);
	if (cpu->interrupt_depth || cpu->softirq.kind ||
	    system->tasks.all.items[next.id].softirq.kind)
		ksl_interrupts_switch(system, &change);
	cpu->runner = change.next;
	cpu->timer = (struct ksl_who){0};
	cpu->previous = prev.id;
	cpu->switched_at = event->time;
	cpu->is_followed = cpu->has_sched_events = true;
	KSL_TELL(system, cpu_switched, &change);
	if (prev.id)
		switch_out(&prev, ksl_state_decode(&system->trace->states, state), is_first);
	if (next.id)
		switch_in(&next);
	count_switch(system, cpu, &prev, &next);
}

/* ---- Wakes and migrations ---- */

/* After a gap, a sched_wakeup may be the second half of a wake. */
static void wake_unknown(const struct named *task, struct ksl_task_phase *phase,
			 enum ksl_wake_kind kind)
{
	struct ksl_mark now = ksl_mark_at(task->event);
	bool follows_gap = kind == KSL_WAKEUP && task->system->gaps;

	if (follows_gap && task->system->recording.has_sched_waking) {
		miss_phase(task, KSL_PHASE_WOKEN, KSL_DROP_GAP);
		begin_phase(task, KSL_PHASE_WOKEN_IN_GAP, now, (struct ksl_mark){0});
	} else {
		begin_phase(task, KSL_PHASE_WOKEN, now, now);
		phase->maybe_woken_in_gap = follows_gap;
		phase->maybe_running = kind != KSL_WAKEUP_NEW;
	}
}

/* The CPU in a sched_waking is only where the task last ran, and its next event corrects that. */
static inline void move_to_queue(struct ksl_system *system, struct ksl_task_phase *phase,
				 const struct ksl_event *event, int16_t cpu)
{
	ksl_note_sent(system, cpu, event->time);
	if (ksl_waits(phase) && (phase->queued || phase->since.cpu != event->cpu ||
				 phase->since.time != system->cpus[event->cpu].time))
		ksl_check_queue(system, phase);
	queue_on(system, phase, cpu);
}

/* Returns false if the task was waiting already, and goes on with that. */
KSL_PER_EVENT bool wake(const struct named *task, struct ksl_task_phase *phase,
			const struct ksl_wake *by)
{
	struct ksl_system *system = task->system;
	struct ksl_mark now = ksl_mark_at(task->event);

	if (ksl_sleeps(phase) && phase->wake.set && by->kind == KSL_WAKEUP) {
		end_sleep(task, phase->since, phase->wake);
	} else if (ksl_sleeps(phase)) {
		/* Only a sched_waking shows that the task has not run elsewhere since. */
		phase->unsure = by->kind != KSL_WAKING || by->target_cpu != phase->since.cpu;
		end_sleep(task, now, now);
	} else if (phase->kind == KSL_PHASE_RUNNING) {
		phase->wake = by->kind == KSL_WAKING ? now : (struct ksl_mark){0};
	} else if (phase->kind == KSL_PHASE_UNKNOWN) {
		wake_unknown(task, phase, by->kind);
	} else if (phase->kind != KSL_PHASE_PREEMPTED && by->kind == KSL_WAKING) {
		if (phase->kind == KSL_PHASE_WOKEN)
			ksl_note_unseen_run(system, phase);
		ksl_abandon_wait(system, task->id, false);
		begin_phase(task, KSL_PHASE_WOKEN, now, now);
	} else {
		phase->unsure |= phase->queued;
		system->recording.saw_task_leave |=
			phase->queued && ksl_was_passed_over(system, phase);
		return false;
	}
	return true;
}

enum { WOKEN_TASK = 0, SUCCESS = 3, TARGET_CPU };

KSL_PER_EVENT void on_wake(struct ksl_binding *binding, const struct ksl_event *event,
			   enum ksl_wake_kind kind)
{
	struct ksl_system *system = binding->listener->system;

	system->recording.has_sched_waking |= kind == KSL_WAKING;
	if (ksl_bound_has(binding, SUCCESS) && !ksl_bound_number(binding, event, SUCCESS))
		return;

	struct named task = task_in(binding, event, WOKEN_TASK);
	struct ksl_wake by = {event, kind, cpu_in(binding, event, TARGET_CPU)};

	system->recording.has_wakes = true;
	system->recording.has_sched_wakeup |= kind == KSL_WAKEUP;
	system->cpus[event->cpu].has_sched_events = true;
	if (!task.id)
		return;

	struct ksl_task_phase *phase = ksl_phase_of(system, task.id);

	see_prio(phase, task.prio);
	if ((wake(&task, phase, &by) || kind == KSL_WAKING) && by.target_cpu != KSL_NO_CPU)
		queue_on(system, phase, by.target_cpu);
	if (kind != KSL_WAKING && by.target_cpu != KSL_NO_CPU)
		move_to_queue(system, phase, event, by.target_cpu);
	phase->queued |= kind != KSL_WAKING;
	KSL_TELL(system, task_woken, task.id, &by);
}

static void on_waking(struct ksl_binding *binding, const struct ksl_event *event)
{
	on_wake(binding, event, KSL_WAKING);
}

static void on_wakeup(struct ksl_binding *binding, const struct ksl_event *event)
{
	on_wake(binding, event, KSL_WAKEUP);
}

static void on_wakeup_new(struct ksl_binding *binding, const struct ksl_event *event)
{
	on_wake(binding, event, KSL_WAKEUP_NEW);
}

static void on_migrate(struct ksl_binding *binding, const struct ksl_event *event)
{
	struct ksl_system *system = binding->listener->system;
	uint32_t task =
		ksl_tasks_find(&system->tasks, ksl_bound_number(binding, event, 0), INT64_MAX);
	int16_t cpu = cpu_in(binding, event, 1), origin = cpu_in(binding, event, 2);

	system->cpus[event->cpu].has_sched_events = true;
	if (!task || cpu == KSL_NO_CPU)
		return;

	struct ksl_task_phase *phase = ksl_phase_of(system, task);

	phase->unsure |= ksl_waits(phase) && origin != KSL_NO_CPU && origin != phase->queue;
	move_to_queue(system, phase, event, cpu);
	KSL_TELL(system, task_moved, task, event->time, cpu);
}

/* ---- Changes of what has a CPU, without a switch ---- */

static void on_inherit(struct ksl_binding *binding, const struct ksl_event *event)
{
	struct ksl_system *system = binding->listener->system;
	uint32_t task =
		ksl_tasks_get(&system->tasks, ksl_bound_number(binding, event, 0), event->time);
	int16_t prio = ksl_bound_prio(binding, event, 1);

	if (!task)
		return;
	see_prio(ksl_phase_of(system, task), prio);
	KSL_TELL(system, prio_inherited, task, prio, event);
	for (int cpu = 0; cpu < system->cpu_count; cpu++) {
		if (ksl_cpu_task(&system->cpus[cpu]) == task) {
			system->cpus[cpu].runner.prio = prio;
			KSL_TELL(system, holder_changed, (int16_t)cpu, event->time, false);
		}
	}
}

/* The state of all ones is the exit, and becomes 0. */
static void on_idle(struct ksl_binding *binding, const struct ksl_event *event)
{
	struct ksl_system *system = binding->listener->system;
	struct ksl_who *runner = &system->cpus[event->cpu].runner;

	if (runner->kind != KSL_ACTOR_IDLE)
		return;
	runner->id = (uint32_t)ksl_bound_number(binding, event, 0) + 1;
	KSL_TELL(system, holder_changed, event->cpu, event->time, false);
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
	{"cpu_idle", on_idle, {"state"}},
	{0},
};

const struct ksl_listener_kind ksl_scheduler_listener = {.hooks = hooks};
