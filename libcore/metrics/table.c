// SPDX-License-Identifier: LGPL-2.1-only
#include "libcore/analysis/analyser.h"

#define WAKES "sched_waking sched_wakeup sched_wakeup_new"
#define RECORD_SCHED "-e sched -e task:task_rename"

extern const struct ksl_analyser ksl_sched_analyser;

const struct ksl_metric_kind ksl_metric_kinds[] = {
	{
		{"wakeup", "from a task's wake until it runs", "task", RECORD_SCHED},
		&ksl_sched_analyser,
		{"sched_switch", WAKES},
		.rows = KSL_BY_TASK,
	},
	{
		{"preempted", "from losing the CPU while runnable until it runs again", "task",
		 RECORD_SCHED},
		&ksl_sched_analyser,
		{"sched_switch"},
		.rows = KSL_BY_TASK,
	},
	{
		{"running", "one stretch on a CPU", "task", RECORD_SCHED},
		&ksl_sched_analyser,
		{"sched_switch"},
		.rows = KSL_BY_TASK,
		.gaps = KSL_GAP_ON_OWN_CPU,
	},
	{
		{"blocked", "uninterruptible sleep, until the wake", "task", RECORD_SCHED},
		&ksl_sched_analyser,
		{"sched_switch", WAKES},
		.rows = KSL_BY_TASK,
		.counts_for_start_cpu = true,
	},
	{
		{"sleep", "any other sleep, until the wake", "task", RECORD_SCHED},
		&ksl_sched_analyser,
		{"sched_switch", WAKES},
		.rows = KSL_BY_TASK,
		.counts_for_start_cpu = true,
	},
	{
		{"cpu-busy", "from leaving idle until idle again", "CPU", RECORD_SCHED},
		&ksl_sched_analyser,
		{"sched_switch"},
		.rows = KSL_BY_CPU,
		.gaps = KSL_GAP_ON_OWN_CPU,
	},
};

size_t ksl_builtin_metric_count(void)
{
	return KSL_LENGTH(ksl_metric_kinds);
}

const struct ksl_metric *ksl_builtin_metric(size_t index)
{
	return &ksl_metric_kinds[index].metric;
}
