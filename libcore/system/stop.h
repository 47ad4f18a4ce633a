/* SPDX-License-Identifier: LGPL-2.1-only */

/* That a latency test met its limit and stopped the trace. */
#ifndef KSL_STOP_H
#define KSL_STOP_H

#include <stdint.h>

/* How the line of the timerlat and osnoise tracers begins. */
#define KSL_TRACER_STOP "stop tracing hit on cpu "

enum ksl_stopper {
	KSL_NOT_STOPPED,
	KSL_STOPPED_BY_CYCLICTEST,
	KSL_STOPPED_BY_TRACER,
	KSL_SEEMS_STOPPED,	  /* it ends with a tracer's longest sample */
	KSL_STOPPED_BY_EXCEPTION, /* a tracer could not go on, as when its thread was moved */
};

struct ksl_stop {
	enum ksl_stopper by;
	int64_t from, time; /* the sample that caused it ends between these */
	int cpu;
	const char *tracer; /* which is also its metric; NULL if it left no measurement */
	/* Of cyclictest, in its own unit: */
	int pid;
	int64_t latency, limit;
};

#endif
