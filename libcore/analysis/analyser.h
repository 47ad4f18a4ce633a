/* SPDX-License-Identifier: LGPL-2.1-only */

/* What a metric implements. Adding one is a file in metrics/ and a row in metrics/table.c. */
#ifndef KSL_ANALYSER_H
#define KSL_ANALYSER_H

#include "libcore/engine/series.h"

#define KSL_HOOK_FIELDS 8
#define KSL_MAX_NEEDS 4

/* An analyser at work on one trace. */
struct ksl_meter {
	const struct ksl_analyser *analyser;
	struct ksl_analysis *analysis;
	struct ksl_series *series; /* one for each of its rows in the table */
	void *state;		   /* zeroed at first */
};

struct ksl_tap;

typedef void ksl_handler(struct ksl_tap *tap, const struct ksl_event *event);

/*
 * Asks for the events of some types. A field is a number; with "$" before its name a text, and with
 * "*" either. With "?" before that it may be missing, and then reads as 0 or as empty.
 */
struct ksl_hook {
	const char *events; /* globs, each "name" or "system:name", separated by spaces */
	ksl_handler *handle;
	const char *fields[KSL_HOOK_FIELDS];
};

/* A hook bound to one type. */
struct ksl_tap {
	ksl_handler *handle;
	struct ksl_meter meter;
	uint32_t memo; /* for the handler to remember something about the type; 0 at first */
	struct ksl_field fields[KSL_HOOK_FIELDS];
};

static inline int64_t ksl_tap_number(const struct ksl_tap *tap, const struct ksl_event *event,
				     size_t field)
{
	return ksl_number(event, &tap->fields[field]);
}

static inline bool ksl_tap_has(const struct ksl_tap *tap, size_t field)
{
	return tap->fields[field].name != NULL;
}

static inline int16_t ksl_tap_prio(const struct ksl_tap *tap, const struct ksl_event *event,
				   size_t field)
{
	int64_t prio = ksl_tap_number(tap, event, field);

	return (int16_t)(ksl_tap_has(tap, field) && prio >= -1 && prio < KSL_NO_PRIO ? prio
										     : KSL_NO_PRIO);
}

struct ksl_analyser {
	size_t state_size;
	const struct ksl_hook *hooks; /* up to one without a handler */
	bool always_runs;

	/* All optional. The first may turn down a type that a hook matches. */
	bool (*takes_type)(struct ksl_tap *tap, const struct ksl_event_type *type);
	void (*gap_ended)(struct ksl_meter *meter, int cpu);
	void (*finish)(struct ksl_meter *meter);
	void (*release)(void *state);
};

/* Where a gap could hide one of a sample's events. */
enum ksl_gap_reach {
	KSL_GAP_ON_ANY_CPU,
	KSL_GAP_ON_OWN_CPU,
	KSL_GAP_NOWHERE, /* one event holds the whole sample */
};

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
	const struct ksl_analyser *analyser; /* rows that share one stand together */
	/* The trace must have an event of each of these, written as in a hook. */
	const char *needs[KSL_MAX_NEEDS];
	enum ksl_grouping rows; /* KSL_BY_ROW if the analyser names them */
	enum ksl_gap_reach gaps;
	enum ksl_view view;
	/* How a sentence on a sample begins. TASK, ROW, CPU and TIME are filled in. */
	const char *phrase;
	bool counts_for_start_cpu;
	bool needs_nanoseconds;	   /* its durations come from fields, not from the trace's clock */
	const char *needs_content; /* what its events must hold, if they also serve other ends */
};

extern const struct ksl_metric_kind ksl_metric_kinds[];
extern const struct ksl_analyser ksl_identity_analyser, ksl_cpu_history_analyser,
	ksl_stack_analyser, ksl_timer_analyser;

#endif
