// SPDX-License-Identifier: LGPL-2.1-only
#include "libcore/history/history.h"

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
	for (size_t i = 0; i < history->tasks.count; i++)
		free(history->tasks.items[i].steps.items);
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
	free(history);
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
