/* SPDX-License-Identifier: LGPL-2.1-only */

/* Records who has each CPU: the innermost of hard interrupt, softirq, task and idle. */
#include "libcore/system/history/history.h"

static inline void add_moment(struct ksl_system *system, struct ksl_cpu_history *cpu, int64_t time,
			      struct ksl_who who)
{
	if (cpu->moments.count)
		time = KSL_MAX(time, cpu->moments.items[cpu->moments.count - 1].time);
	ksl_have_memory(system, ksl_moments_add(system->storage, &cpu->moments,
						(struct ksl_moment){time, who}));
}

/* A CPU's history begins with the trace, so that its first switch can tell who ran until then. */
static inline struct ksl_cpu_history *history_of(struct ksl_system *system, int number)
{
	struct ksl_cpu_history *cpu = ksl_history_cpu(system, number);

	if (cpu && !cpu->moments.count)
		add_moment(system, cpu, system->start, (struct ksl_who){0});
	return cpu && cpu->moments.count ? cpu : NULL;
}

static void holder_changed(struct ksl_listener *listener, int16_t number, int64_t time,
			   bool at_timer)
{
	struct ksl_cpu_history *cpu = history_of(listener->system, number);
	struct ksl_who holder = ksl_cpu_holder(&listener->system->cpus[number]);

	holder.at_timer = at_timer;
	if (cpu)
		add_moment(listener->system, cpu, time, holder);
}

static void replace(struct ksl_who *wrong, struct ksl_who right)
{
	right.at_timer = wrong->at_timer;
	*wrong = right;
}

static void holder_corrected(struct ksl_listener *listener, const struct ksl_correction *correction)
{
	struct ksl_cpu_history *cpu = history_of(listener->system, correction->cpu);

	for (size_t i = cpu ? cpu->moments.count : 0;
	     i && cpu->moments.items[i - 1].time >= correction->start; i--) {
		struct ksl_moment *moment = &cpu->moments.items[i - 1];

		if (moment->time < correction->end && moment->who.kind == correction->wrong.kind &&
		    moment->who.id == correction->wrong.id)
			replace(&moment->who, correction->right);
	}
}

/* Rewrites who ran beneath the interrupts since the last switch. */
static void correct_run(struct ksl_cpu_history *cpu, struct ksl_who task)
{
	for (size_t i = cpu->run_start; i < cpu->moments.count; i++) {
		struct ksl_who *who = &cpu->moments.items[i].who;

		if (who->kind <= KSL_ACTOR_TASK &&
		    (who->kind != KSL_ACTOR_IDLE || task.kind != KSL_ACTOR_IDLE))
			replace(who, task);
	}
}

static void fill_in_run(struct ksl_system *system, struct ksl_cpu_history *cpu, struct ksl_who task,
			int number)
{
	correct_run(cpu, task);
	if (task.kind == KSL_ACTOR_TASK)
		ksl_history_ran_since(system, task.id, cpu->moments.items[cpu->run_start].time,
				      (int16_t)number);
}

/* The task that leaves is the only proof of who really ran, and at which priority. */
static void cpu_switched(struct ksl_listener *listener, const struct ksl_switch *change)
{
	struct ksl_system *system = listener->system;
	int16_t number = change->event->cpu;
	struct ksl_cpu_history *cpu = history_of(system, number);
	struct ksl_who expected = change->expected, prev = change->prev;

	if (!cpu)
		return;
	if (expected.kind == KSL_ACTOR_UNKNOWN)
		fill_in_run(system, cpu, prev, number);
	else if (expected.kind != prev.kind ||
		 (prev.kind == KSL_ACTOR_TASK && expected.id != prev.id))
		correct_run(cpu, (struct ksl_who){0});
	else if (prev.prio < expected.prio)
		correct_run(cpu, prev);
	add_moment(system, cpu, change->event->time, ksl_cpu_holder(&system->cpus[number]));
	cpu->run_start = cpu->moments.count - 1;
}

/*
 * Where switches are recorded and none came, the task that all of a CPU's events name had it.
 * Returns the CPU's task, if one is known.
 */
static uint32_t settle_without_switch(struct ksl_system *system, int number)
{
	int32_t pid = ksl_sole_pid(system, number);
	bool is_implied = system->cpus[number].runner.kind == KSL_ACTOR_UNKNOWN &&
			  pid != KSL_NO_PID && system->recording.switches;
	struct ksl_cpu_history *cpu = is_implied ? history_of(system, number) : NULL;

	if (!cpu)
		return ksl_cpu_task(&system->cpus[number]);

	uint32_t task = ksl_tasks_get(&system->tasks, pid, cpu->moments.items[cpu->run_start].time);
	struct ksl_who who = {.id = task,
			      .prio = system->tasks.all.items[task].prio,
			      .kind = task ? KSL_ACTOR_TASK : KSL_ACTOR_IDLE};

	if (task || !pid)
		fill_in_run(system, cpu, who, number);
	return task;
}

static void finish(struct ksl_listener *listener)
{
	for (int cpu = 0; cpu < listener->system->cpu_count; cpu++)
		settle_without_switch(listener->system, cpu);
}

static void gap_ended(struct ksl_listener *listener, int number)
{
	struct ksl_system *system = listener->system;
	int64_t start = system->cpus[number].time;

	ksl_history_gap(system, start, number, settle_without_switch(system, number));

	struct ksl_cpu_history *cpu = ksl_history_cpu(system, number);

	if (!cpu)
		return;
	add_moment(system, cpu, start, (struct ksl_who){0});
	add_moment(system, cpu, system->now, (struct ksl_who){0});
	cpu->run_start = cpu->moments.count ? cpu->moments.count - 1 : 0;
}

const struct ksl_listener_kind ksl_cpu_history_listener = {
	.on = {.cpu_switched = cpu_switched,
	       .holder_changed = holder_changed,
	       .holder_corrected = holder_corrected,
	       .gap_ended = gap_ended},
	.finish = finish,
};
