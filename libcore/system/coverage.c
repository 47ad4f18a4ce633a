/* SPDX-License-Identifier: LGPL-2.1-only */

/* Finds what the recording missed: the last switches of a CPU, whole CPUs, or whole tasks. */
#include "libcore/event/warnings.h"
#include "libcore/system/parts.h"

/* More than one switch in this many from an unexpected task shows a filter on pids. */
#define FILTERED_SWITCHES 10
/* Where the followed tasks mostly switch with idle, a filter makes only a few such switches. */
#define FEWEST_SIGNS_OF_A_FILTER 2

/* One may be a wake that met the task running. */
#define UNSEEN_RUNS_OF_A_SILENCE 3

/* No recorder takes longer to read all CPUs for the last time. */
#define LONGEST_LAST_READ_NS 1000000000

void ksl_note_unseen_run(struct ksl_system *system, const struct ksl_task_phase *wait)
{
	struct ksl_cpu *cpu = &system->cpus[wait->queue];

	ksl_note_sent(system, wait->queue, wait->since.time);
	cpu->unseen_runs += !cpu->pid_changes || cpu->time < wait->since.time;
}

void ksl_system_end_silence(struct ksl_system *system, int number, int64_t time)
{
	struct ksl_cpu *cpu = &system->cpus[number];
	struct ksl_gap silence = {number, cpu->pid_changes || cpu->time ? cpu->time : INT64_MIN,
				  time, KSL_LOST_UNCOUNTED};

	if (cpu->unseen_runs >= UNSEEN_RUNS_OF_A_SILENCE &&
	    (silence.start != INT64_MIN || time != INT64_MAX))
		ksl_have_memory(system, KSL_PUSH(system->silences, silence));
	cpu->unseen_runs = 0;
}

void ksl_note_unexpected_switch(struct ksl_system *system, const struct ksl_event *event,
				uint32_t task)
{
	struct ksl_gap loss = {event->cpu, system->cpus[event->cpu].switched_at, event->time,
			       KSL_LOST_UNCOUNTED};

	system->recording.unexpected_switches++;
	system->tasks.all.items[task].jumped = true;
	ksl_lose_cpu(system, event->cpu);
	if (system->trace->how_to_show_losses && loss.start < loss.end)
		ksl_have_memory(system, KSL_PUSH(system->silences, loss));
}

/* An event that names a third task, after the last switch, shows that the CPU switched unseen. */
static void check_last_event(struct ksl_system *system, int16_t number)
{
	const struct ksl_cpu *cpu = &system->cpus[number];
	uint32_t task = ksl_tasks_find(&system->tasks, cpu->pid, INT64_MAX);

	if (!cpu->is_followed || (!task && cpu->pid) || task == ksl_cpu_task(cpu) ||
	    task == cpu->previous)
		return;
	ksl_lose_cpu(system, number);
	if (task && ksl_phase_of(system, task)->since.time < cpu->time)
		ksl_abandon_wait(system, task, false);
}

/* A wake of a task whose state was not known may have met it on the CPU. */
static bool holds_its_cpu(const struct ksl_system *system, uint32_t id)
{
	const struct ksl_task *task = &system->tasks.all.items[id];
	const struct ksl_cpu *cpu = &system->cpus[task->phase.queue];

	return cpu->is_followed ? ksl_cpu_task(cpu) == id
				: ksl_sole_pid(system, task->phase.queue) == task->pid;
}

static bool outlasts_every_wait(const struct ksl_system *system, int64_t since)
{
	return (uint64_t)system->now - (uint64_t)since > system->recording.longest_wait;
}

/* If the CPU passed it over only as the trace ended, it may have had no time to come back. */
static bool was_left_behind(const struct ksl_system *system, const struct ksl_task_phase *wait)
{
	uint32_t times = ksl_weaker_choices(system, wait) - wait->weaker_choices;

	return times &&
	       outlasts_every_wait(system, times > 1 ? wait->since.time
						     : system->cpus[wait->queue].switched_at);
}

static bool may_follow_last_read(const struct ksl_system *system, const struct ksl_task_phase *wait)
{
	return system->trace->cpus_end_apart && system->cpus[wait->queue].time < wait->since.time &&
	       system->now - wait->since.time < LONGEST_LAST_READ_NS;
}

static void check_open_phase(struct ksl_system *system, uint32_t task)
{
	struct ksl_task_phase *phase = ksl_phase_of(system, task);

	if (phase->kind == KSL_PHASE_WOKEN && holds_its_cpu(system, task))
		ksl_abandon_wait(system, task, false);
	if (ksl_waits(phase) && may_follow_last_read(system, phase))
		ksl_abandon_phase(system, task, KSL_DROP_CPU_ENDED);
	if (system->tasks.all.items[task].ended)
		return;
	/* A sched_wakeup runs on the task's new CPU, so often only an unended wait shows that. */
	if (phase->kind == KSL_PHASE_WOKEN)
		ksl_note_sent(system, phase->queue, phase->since.time);
	if (ksl_waits(phase)) {
		ksl_check_queue(system, phase);
		system->recording.saw_task_leave |= was_left_behind(system, phase);
		/* Its CPU has chosen another task since, perhaps because this one had left. */
		phase->unsure |= system->cpus[phase->queue].switched_at > phase->since.time;
	}
	phase->unsure |= ksl_sleeps(phase);
}

static bool is_unrecorded(const struct ksl_system *system, int number)
{
	const struct ksl_recording *recording = &system->recording;
	const struct ksl_cpu *cpu = &system->cpus[number];

	/* One task may have kept it from switching all along. */
	if (cpu->has_sched_events || ksl_sole_pid(system, number) > 0)
		return false;
	/* A task that was sent there just before the end may have had no time to run. */
	if (cpu->was_sent_task && outlasts_every_wait(system, cpu->first_sent))
		return true;
	/* Some traces show only that a runnable task went somewhere. */
	return number < system->trace->cpus &&
	       (recording->has_wakes ? recording->saw_task_leave : recording->saw_wait_passed_over);
}

static void find_unrecorded_cpus(struct ksl_system *system)
{
	int first = KSL_NO_CPU, others = 0;
	struct ksl_error warning;

	for (int cpu = 0; system->recording.switches && cpu < system->cpu_count; cpu++) {
		if (!is_unrecorded(system, cpu))
			continue;
		others += first != KSL_NO_CPU;
		first = first == KSL_NO_CPU ? cpu : first;
	}
	if (first == KSL_NO_CPU)
		return;
	system->recording.lacks_cpus = true;
	ksl_error_set(&warning, "CPU %d", first);
	if (others)
		ksl_error_append(&warning, " and %d more", others);
	ksl_error_append(&warning,
			 " %s not recorded, although tasks were sent there; what may have "
			 "happened there is dropped. Record all CPUs",
			 others ? "were" : "was");
	ksl_warnings_add(&system->warnings, KSL_MISSING, warning.message);
}

/* Whether some tasks take part in every switch, and none of them ever came or went unseen. */
static bool followed_tasks_hold_all_switches(const struct ksl_system *system)
{
	uint64_t held = 0;

	for (uint32_t id = 1; id < system->tasks.all.count; id++) {
		const struct ksl_task *task = &system->tasks.all.items[id];

		if (task->jumped && task->passed_filter)
			return false;
		held += task->passed_filter ? task->switches : 0;
	}
	return held >= system->recording.switches;
}

static bool is_filtered(const struct ksl_system *system)
{
	uint64_t unexpected = system->recording.unexpected_switches;

	return (unexpected >= FILTERED_SWITCHES &&
		unexpected > system->recording.switches / FILTERED_SWITCHES) ||
	       (unexpected >= FEWEST_SIGNS_OF_A_FILTER && followed_tasks_hold_all_switches(system));
}

void ksl_check_coverage(struct ksl_system *system)
{
	struct ksl_recording *recording = &system->recording;

	ksl_system_add_cpus(system, KSL_MIN(system->trace->cpus, KSL_MAX_CPUS));
	for (int cpu = 0; cpu < system->cpu_count; cpu++) {
		check_last_event(system, (int16_t)cpu);
		ksl_system_end_silence(system, cpu, INT64_MAX);
	}
	for (uint32_t task = 1; task < system->tasks.all.count; task++)
		check_open_phase(system, task);
	/* A CPU without events may only have been idle so far. */
	if (!system->goes_on)
		find_unrecorded_cpus(system);
	recording->is_filtered = is_filtered(system);
	/* A filter explains them, and leaves the tasks that it follows whole. */
	if (recording->is_filtered)
		system->silences.count = 0;
}
