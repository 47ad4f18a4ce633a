/* SPDX-License-Identifier: LGPL-2.1-only */

/* Every fact about a metric. Adding one is a listener in this folder and a row in table.c. */
#ifndef KSL_KIND_H
#define KSL_KIND_H

#include "libcore/system/system.h"

#define KSL_MAX_NEEDS 4
/* They tell which lock a task slept on, but slow every syscall a little. */
#define KSL_FUTEX_EVENTS "sys_enter_futex sys_exit_futex"

/* Whose time an explanation divides. */
enum ksl_view {
	KSL_VIEW_THREAD, /* the task's, if the sample ends in that task; else as KSL_VIEW_CPU */
	KSL_VIEW_CPU,	 /* that of the CPU on which it ends */
	KSL_VIEW_TASK,	 /* the task's, wherever the sample ends */
	KSL_VIEW_QUEUE,	 /* that of the CPUs on which the task was queued */
	KSL_VIEW_TIMER_AND_QUEUE,
	KSL_VIEW_DEVICE,
};

struct ksl_metric_kind {
	struct ksl_metric metric;
	const struct ksl_listener_kind *listener;
	/* The trace must have an event of each of these, written as in a hook. */
	const char *needs[KSL_MAX_NEEDS];
	/* What a watch enables for it, beyond the events that any explanation needs. */
	const char *records;
	const char *tracer;
	const char *kernel_option; /* that gives its events, if kernels often lack them */
	enum ksl_grouping rows;	   /* KSL_BY_ROW if the listener names them */
	enum ksl_gap_reach gaps;
	enum ksl_view view;
	/* How a sentence on a sample begins. TASK, ROW, CPU, TIME and LENGTH are filled in. */
	const char *phrase;
	const char *phrase_across_threads; /* NULL where `phrase` fits that too */
	const char *own_time_clause;	   /* in place of "TASK ran", if the task only measures */
	/* This event tells the longest sample of a window, but not when that was. */
	const char *window_event;
	const char *window_finding;  /* what an explanation says of it in place of causes */
	size_t output;		     /* which of its listener's it is */
	enum ksl_actor_kind handler; /* if its samples are the runs of such handlers */
	unsigned int activities;     /* a bit for the enum ksl_activity that its samples are */
	bool names_work; /* its rows say what a task is busy with, so explanations show them */
	bool numbers_its_rows; /* their names may hold ids, so two runs match them by pattern */
	bool counts_for_start_cpu;
	bool has_periods;	   /* its samples are jobs, each with its period as the deadline */
	bool needs_nanoseconds;	   /* its durations come from fields, not from the trace's clock */
	const char *needs_content; /* what its events must hold, if they also serve other ends */
};

static inline bool ksl_is_of_window(const struct ksl_metric_kind *kind,
				    const struct ksl_sample *sample)
{
	return kind->window_event && sample->end_event &&
	       ksl_type_is(sample->end_event, kind->window_event);
}

extern const struct ksl_metric_kind ksl_metric_kinds[];
/* A task over a range that the user chose. */
extern const struct ksl_metric_kind ksl_span_kind;

#endif
