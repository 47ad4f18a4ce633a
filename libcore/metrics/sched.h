/* SPDX-License-Identifier: LGPL-2.1-only */

#ifndef KSL_SCHED_H
#define KSL_SCHED_H

/* The scheduler's series, and their rows in the table of metrics. */
enum ksl_sched_series {
	KSL_SCHED_WAKEUP,
	KSL_SCHED_PREEMPTED,
	KSL_SCHED_RUNNING,
	KSL_SCHED_BLOCKED,
	KSL_SCHED_SLEEP,
	KSL_SCHED_CPU_BUSY,
};

#endif
