/* SPDX-License-Identifier: LGPL-2.1-only */
#include "libcore/system/history/history.h"

#include "libcore/system/interrupt-names.h"

#include <stdlib.h>

static void note_recorded(struct ksl_listener *listener)
{
	const struct ksl_system *system = listener->system;

	system->history->recorded = (struct ksl_recorded){
		.switches = ksl_system_saw(system, "sched_switch"),
		.wakes = ksl_system_saw(system, "sched_waking sched_wakeup"),
		.wakers = ksl_system_saw(system, "sched_waking"),
		.migrations = ksl_system_saw(system, "sched_migrate_task"),
		.idle_states = ksl_system_saw(system, "cpu_idle"),
		.interrupts = ksl_system_saw(system, KSL_IRQ_ENTRIES),
		.handlers = ksl_system_saw(system, "irq_handler_entry"),
		.vectors = ksl_system_saw(system, KSL_VECTOR_EVENTS("entry")),
		.softirqs = ksl_system_saw(system, "softirq_entry"),
		.noise = ksl_system_saw(system, KSL_NOISE_EVENTS),
		.sections = ksl_system_saw(system, KSL_SECTION_EVENTS),
	};
}

bool ksl_system_keep_history(struct ksl_system *system)
{
	static const struct ksl_listener_kind recorded_listener = {.finish = note_recorded};
	static const struct ksl_listener_kind *const kinds[] = {
		&ksl_cpu_history_listener, &ksl_task_history_listener, &ksl_stack_listener,
		&ksl_sleep_listener,	   &ksl_memory_listener,       &ksl_policy_listener,
		&ksl_noise_listener,	   &recorded_listener,
	};
	bool added = (system->history = calloc(1, sizeof(*system->history))) != NULL;

	for (size_t i = 0; added && i < KSL_LENGTH(kinds); i++)
		added = ksl_system_add_listener(system, kinds[i]) != NULL;
	return added;
}

struct ksl_task_notes *ksl_history_notes(struct ksl_system *system, uint32_t task)
{
	return task && ksl_have_memory(system, KSL_COVER(system->history->notes, task))
		       ? &system->history->notes.items[task]
		       : NULL;
}

static void list_notes(void *object, struct ksl_contents *contents)
{
	struct ksl_task_notes *notes = object;

	KSL_OWN_STORED(contents, notes->sleeps);
	KSL_OWN_STORED(contents, notes->boosts);
	KSL_OWN_STORED(contents, notes->reclaims);
	KSL_OWN_STORED(contents, notes->faults);
}

void ksl_own_moments(struct ksl_contents *contents, ksl_moment_list *moments)
{
	KSL_OWN_STORED(contents, *moments);
	KSL_OWN_ARRAY(contents, moments->index);
}

static void list_cpu(void *object, struct ksl_contents *contents)
{
	struct ksl_cpu_history *cpu = object;

	ksl_own_moments(contents, &cpu->moments);
	KSL_OWN_STORED(contents, cpu->stacks);
}

static void list_task(void *object, struct ksl_contents *contents)
{
	struct ksl_task_history *task = object;

	KSL_OWN_STORED(contents, task->steps);
	KSL_OWN_ARRAY(contents, task->step_index);
	ksl_own_moments(contents, &task->prios);
}

void ksl_own_history(struct ksl_contents *contents, struct ksl_history **pointer)
{
	if (contents->duplicates)
		ksl_own_block(contents, pointer, sizeof(**pointer));

	struct ksl_history *history = *pointer;

	if (!history)
		return;
	KSL_OWN_NESTED(contents, history->cpus, list_cpu);
	KSL_OWN_NESTED(contents, history->tasks, list_task);
	KSL_OWN_NESTED(contents, history->notes, list_notes);
	KSL_OWN_ARRAY(contents, history->suspends);
	KSL_OWN_STORED(contents, history->refills);
	ksl_own_map(contents, &history->refill_timers);
	KSL_OWN_ARRAY(contents, history->gap_starts);
	ksl_own_map(contents, &history->stack_numbers);
	ksl_own_strings(contents, &history->stacks);
	if (!contents->duplicates)
		ksl_own_block(contents, pointer, 0);
}
