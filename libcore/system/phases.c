/* SPDX-License-Identifier: LGPL-2.1-only */

/* What happens when events contradict what the system believed. */
#include "libcore/system/parts.h"

void ksl_abandon_phase(struct ksl_system *system, uint32_t id, enum ksl_drop_reason reason)
{
	struct ksl_task *task = &system->tasks.all.items[id];
	const struct ksl_cpu *cpu = &system->cpus[task->phase.since.cpu];

	/* Its CPU has gone silent, as when perf stops them one by one. */
	if (task->phase.kind == KSL_PHASE_RUNNING && cpu->is_followed && ksl_cpu_task(cpu) == id) {
		reason = KSL_DROP_NEVER_ENDS;
		KSL_TELL(system, cpu_lost, task->phase.since.cpu, reason);
	}
	if (task->phase.since.set) {
		task->unsure_at = system->now;
		KSL_TELL(system, phase_dropped, id, reason);
	}
	task->phase = (struct ksl_task_phase){.kind = KSL_PHASE_UNKNOWN,
					      .gaps_seen = task->phase.gaps_seen};
}

/* perf starts its CPUs one by one, so a CPU's first switch may follow one that it missed. */
void ksl_abandon_wait(struct ksl_system *system, uint32_t task, bool at_first_switch)
{
	bool is_harmless = at_first_switch || system->tasks.all.items[task].phase.maybe_running;

	ksl_abandon_phase(system, task, is_harmless ? KSL_DROP_ALREADY_RAN : KSL_DROP_RAN_UNSEEN);
}

void ksl_lose_cpu(struct ksl_system *system, int16_t number)
{
	struct ksl_cpu *cpu = &system->cpus[number];
	struct ksl_task *vanished = &system->tasks.all.items[ksl_cpu_task(cpu)];

	cpu->is_followed = false;
	KSL_TELL(system, cpu_lost, number, KSL_DROP_NO_END);
	vanished->jumped = true;
	if (vanished->phase.kind == KSL_PHASE_RUNNING && vanished->phase.since.cpu == number) {
		vanished->vanished_at = vanished->phase.since.time;
		ksl_abandon_phase(system, ksl_cpu_task(cpu), KSL_DROP_NO_END);
	}
}
