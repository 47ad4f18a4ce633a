// SPDX-License-Identifier: LGPL-2.1-only
#include "libcore/metrics/kind.h"
#include "libcore/metrics/timer.h"
#include "libcore/system/interrupt-names.h"

#define WAKES "sched_waking sched_wakeup sched_wakeup_new"
#define RECORD "trace-cmd record "
#define RECORD_SCHED RECORD "-e sched -e task:task_rename"
#define RECORD_ETM "perf record -e cs_etm/timestamp/"

extern const struct ksl_listener_kind ksl_phase_listener, ksl_cpu_busy_listener, ksl_timer_listener,
	ksl_irq_listener, ksl_softirq_listener, ksl_softirq_delay_listener, ksl_syscall_listener,
	ksl_block_listener, ksl_workqueue_delay_listener, ksl_workqueue_listener,
	ksl_irqs_off_listener, ksl_preempt_off_listener, ksl_timerlat_listener,
	ksl_function_listener, ksl_marker_listener, ksl_etm_exception_listener,
	ksl_etm_gap_listener;

/* Reports list metrics in this order. */
const struct ksl_metric_kind ksl_metric_kinds[] = {
	{
		{"wakeup", "from a task's wake until it runs", "task", RECORD_SCHED},
		&ksl_phase_listener,
		{"sched_switch", WAKES},
		.output = KSL_PHASE_WOKEN,
		.activities = 1U << KSL_WAITING_FOR_CPU,
		.rows = KSL_BY_TASK,
		.view = KSL_VIEW_QUEUE,
		.phrase = "TASK waited TIME for CPU",
	},
	{
		{"preempted", "from losing the CPU while runnable until it runs again", "task",
		 RECORD_SCHED},
		&ksl_phase_listener,
		{"sched_switch"},
		.output = KSL_PHASE_PREEMPTED,
		.activities = 1U << KSL_WAITING_FOR_CPU,
		.rows = KSL_BY_TASK,
		.view = KSL_VIEW_QUEUE,
		.phrase = "TASK was preempted and waited TIME for CPU",
	},
	{
		{"running", "one stretch on a CPU", "task", RECORD_SCHED},
		&ksl_phase_listener,
		{"sched_switch"},
		.output = KSL_PHASE_RUNNING,
		.activities = 1U << KSL_RUNNING,
		.rows = KSL_BY_TASK,
		.gaps = KSL_GAP_ON_OWN_CPU,
		.view = KSL_VIEW_TASK,
		.phrase = "TASK held CPU for TIME",
	},
	{
		{"blocked", "uninterruptible sleep, until the wake", "task", RECORD_SCHED},
		&ksl_phase_listener,
		{"sched_switch", WAKES},
		.output = KSL_PHASE_BLOCKED,
		.activities = 1U << KSL_BLOCKED,
		.rows = KSL_BY_TASK,
		.counts_for_start_cpu = true,
		.view = KSL_VIEW_TASK,
		.phrase = "TASK was blocked for TIME",
	},
	{
		{"sleep", "any other sleep, until the wake", "task", RECORD_SCHED},
		&ksl_phase_listener,
		{"sched_switch", WAKES},
		.output = KSL_PHASE_ASLEEP,
		.activities = 1U << KSL_ASLEEP,
		.rows = KSL_BY_TASK,
		.counts_for_start_cpu = true,
		.view = KSL_VIEW_TASK,
		.phrase = "TASK slept for TIME",
	},
	{
		{"cpu-busy", "from leaving idle until idle again", "CPU", RECORD_SCHED},
		&ksl_cpu_busy_listener,
		{"sched_switch"},
		.rows = KSL_BY_CPU,
		.gaps = KSL_GAP_ON_OWN_CPU,
		.view = KSL_VIEW_CPU,
		.phrase = "CPU was busy for TIME",
	},
	{
		{"irq", "in a hard interrupt's handler", "interrupt",
		 RECORD "-e irq -e irq_vectors"},
		&ksl_irq_listener,
		{KSL_IRQ_ENTRIES, KSL_IRQ_EXITS},
		.gaps = KSL_GAP_ON_OWN_CPU,
		.view = KSL_VIEW_CPU,
		.handler = KSL_ACTOR_IRQ,
		.phrase = "Interrupt ROW took TIME on CPU",
	},
	{
		{"softirq", "in a softirq, interrupts included", "softirq", RECORD "-e irq"},
		&ksl_softirq_listener,
		{"softirq_entry", "softirq_exit"},
		.gaps = KSL_GAP_ON_OWN_CPU,
		.view = KSL_VIEW_CPU,
		.handler = KSL_ACTOR_SOFTIRQ,
		.phrase = "Softirq ROW took TIME on CPU",
	},
	{
		{"softirq-delay", "from raising a softirq until it runs", "softirq",
		 RECORD "-e irq"},
		&ksl_softirq_delay_listener,
		{"softirq_raise", "softirq_entry"},
		.gaps = KSL_GAP_ON_OWN_CPU,
		.view = KSL_VIEW_CPU,
		.phrase = "Softirq ROW waited TIME for CPU",
	},
	{
		{"syscall", "from a syscall's entry to its exit", "syscall",
		 RECORD "-e raw_syscalls"},
		&ksl_syscall_listener,
		{"sys_enter sys_enter_*", "sys_exit sys_exit_*"},
		.counts_for_start_cpu = true,
		.view = KSL_VIEW_TASK,
		.phrase = "TASK spent TIME in ROW",
	},
	{
		{"block", "from issuing a request until it completes", "device", RECORD "-e block"},
		&ksl_block_listener,
		{"block_rq_issue", "block_rq_complete"},
		.counts_for_start_cpu = true,
		.view = KSL_VIEW_DEVICE,
		.phrase = "Request ROW of TASK took TIME",
	},
	{
		{"workqueue-delay", "from queueing work until it starts", "function",
		 RECORD "-e workqueue"},
		&ksl_workqueue_delay_listener,
		{"workqueue_queue_work", "workqueue_execute_start"},
		.rows = KSL_BY_ROW,
		.view = KSL_VIEW_TASK,
		.phrase = "Work ROW waited TIME for TASK",
	},
	{
		{"workqueue", "running one work item", "function", RECORD "-e workqueue"},
		&ksl_workqueue_listener,
		{"workqueue_execute_start", "workqueue_execute_end"},
		.names_work = true,
		.rows = KSL_BY_ROW,
		.view = KSL_VIEW_THREAD,
		.phrase = "TASK spent TIME in ROW",
	},
	{
		{"timer", "how late an hrtimer fired", "callback", RECORD "-e timer"},
		&ksl_timer_listener,
		{"hrtimer_start", "hrtimer_expire_entry"},
		.needs_nanoseconds = true,
		.view = KSL_VIEW_CPU,
		.phrase = "Timer ROW fired TIME late on CPU",
	},
	{
		{"timer-wakeup", "from when a sleeper's timer was due until it runs", "task",
		 RECORD_SCHED " -e timer"},
		&ksl_timer_listener,
		{"hrtimer_start", "hrtimer_expire_entry", "sched_switch", WAKES},
		.rows = KSL_BY_TASK,
		.needs_nanoseconds = true,
		.output = KSL_TIMER_WAKEUP_OUTPUT,
		.view = KSL_VIEW_TIMER_AND_QUEUE,
		.phrase = "TASK ran TIME after its timer was due",
	},
	{
		{"irqs-off", "with interrupts disabled", "caller", RECORD "-e preemptirq"},
		&ksl_irqs_off_listener,
		{"irq_disable", "irq_enable"},
		.gaps = KSL_GAP_ON_OWN_CPU,
		.view = KSL_VIEW_CPU,
		.phrase = "ROW kept interrupts off for TIME on CPU",
	},
	{
		{"preempt-off", "with preemption disabled", "caller", RECORD "-e preemptirq"},
		&ksl_preempt_off_listener,
		{"preempt_disable", "preempt_enable"},
		.gaps = KSL_GAP_ON_OWN_CPU,
		.view = KSL_VIEW_CPU,
		.phrase = "ROW kept preemption off for TIME on CPU",
	},
	{
		{"timerlat", "the timerlat tracer's own measurements", "context",
		 RECORD "-p timerlat"},
		&ksl_timerlat_listener,
		{"timerlat"},
		.gaps = KSL_GAP_NOWHERE,
		.needs_nanoseconds = true,
		.view = KSL_VIEW_CPU,
		.phrase = "timerlat measured TIME for ROW",
	},
	{
		{"function", "in a kernel function, sleep included", "function",
		 RECORD "-p function_graph -l FUNCTION"},
		&ksl_function_listener,
		{"funcgraph_exit"},
		.gaps = KSL_GAP_NOWHERE,
		.needs_nanoseconds = true,
		.view = KSL_VIEW_THREAD,
		.phrase = "TASK spent TIME in ROW",
	},
	{
		{"marker", "from a trace_marker's begin to its end", "marker",
		 RECORD "-e ftrace:print"},
		&ksl_marker_listener,
		{"print"},
		.names_work = true,
		.counts_for_start_cpu = true,
		.needs_content = "markers such as B|pid|name",
		.view = KSL_VIEW_THREAD,
		.phrase = "TASK spent TIME in ROW",
		.phrase_across_threads = "ROW, begun by TASK, took TIME",
	},
	{
		{"etm-exception", "from an exception until CoreSight sees its context resume",
		 "exception", RECORD_ETM},
		&ksl_etm_exception_listener,
		{"etm_exception"},
		.counts_for_start_cpu = true,
		.view = KSL_VIEW_CPU,
		.phrase = "Exception ROW took TIME on CPU",
	},
	{
		{"etm-gap", "from CoreSight trace off until on", "CPU", RECORD_ETM},
		&ksl_etm_gap_listener,
		{"etm_trace_on"},
		.rows = KSL_BY_CPU,
		.gaps = KSL_GAP_ON_OWN_CPU,
		.view = KSL_VIEW_CPU,
		.phrase = "CPU was not traced for TIME",
	},
};

const struct ksl_metric_kind ksl_span_kind = {
	{"span", "a task over a range of time", "task", RECORD_SCHED},
	.rows = KSL_BY_TASK,
	.view = KSL_VIEW_TASK,
	.phrase = "TASK spent LENGTH in this span",
};

size_t ksl_builtin_metric_count(void)
{
	return KSL_LENGTH(ksl_metric_kinds);
}

const struct ksl_metric *ksl_builtin_metric(size_t index)
{
	return &ksl_metric_kinds[index].metric;
}
