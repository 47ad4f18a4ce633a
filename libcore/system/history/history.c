// SPDX-License-Identifier: LGPL-2.1-only
#include "libcore/system/history/history.h"

#include "libcore/metrics/interrupts.h"

#include <stdlib.h>

void ksl_history_free(struct ksl_history *history)
{
	if (!history)
		return;
	for (size_t i = 0; i < history->cpus.count; i++) {
		free(history->cpus.items[i].moments.items);
		free(history->cpus.items[i].stacks.items);
	}
	for (size_t i = 0; i < history->tasks.count; i++) {
		free(history->tasks.items[i].steps.items);
		free(history->tasks.items[i].prios.items);
	}
	for (size_t i = 0; i < history->devices.count; i++)
		free(history->devices.items[i].items);
	for (uint32_t i = 0; i < history->stacks.count; i++)
		free(*(char **)ksl_map_value(&history->stacks, i));
	free(history->cpus.items);
	free(history->tasks.items);
	free(history->devices.items);
	free(history->device_of_row.items);
	ksl_names_release(&history->names);
	ksl_map_release(&history->stacks);
	ksl_map_release(&history->armed_late);
	free(history->gap_starts.items);
	free(history);
}

void ksl_history_armed_late(struct ksl_analysis *analysis, struct ksl_timer_sample sample,
			    int64_t time, const char *callback)
{
	struct ksl_history *history = analysis->history;
	uint32_t name = ksl_names_add(&history->names, ksl_text_of(callback));

	history->armed_late.value_size = sizeof(struct ksl_moment);

	struct ksl_moment *arming = ksl_map_put(&history->armed_late, &sample, sizeof(sample));

	if (ksl_have_memory(analysis, arming && name != KSL_MAP_NONE))
		*arming = (struct ksl_moment){
			time, {.id = name, .prio = KSL_NO_PRIO, .kind = KSL_ACTOR_TIMER}};
}

bool ksl_history_finish(struct ksl_analysis *analysis)
{
	analysis->history->recorded = (struct ksl_recorded){
		.switches = ksl_analysis_saw(analysis, "sched_switch"),
		.wakes = ksl_analysis_saw(analysis, "sched_waking sched_wakeup"),
		.wakers = ksl_analysis_saw(analysis, "sched_waking"),
		.migrations = ksl_analysis_saw(analysis, "sched_migrate_task"),
		.idle_states = ksl_analysis_saw(analysis, "cpu_idle"),
		.interrupts = ksl_analysis_saw(analysis, KSL_IRQ_ENTRIES),
		.handlers = ksl_analysis_saw(analysis, "irq_handler_entry"),
		.vectors = ksl_analysis_saw(analysis, KSL_VECTOR_EVENTS("entry")),
		.softirqs = ksl_analysis_saw(analysis, "softirq_entry"),
	};
	return ksl_history_add_devices(analysis);
}
