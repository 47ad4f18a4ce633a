/* SPDX-License-Identifier: LGPL-2.1-only */
#ifndef KSL_TIMER_H
#define KSL_TIMER_H

#include "libcore/system/history/history.h"

#define KSL_IN_INTERRUPT (KSL_FLAG_HARDIRQ | KSL_FLAG_SOFTIRQ | KSL_FLAG_NMI)

enum { KSL_TIMER_OUTPUT, KSL_TIMER_WAKEUP_OUTPUT };

/* The key of a series' `late_armings`. Its value is the struct ksl_moment of the arming. */
struct ksl_timer_sample {
	int64_t start, end, task;
};

#endif
