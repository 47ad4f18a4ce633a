/* SPDX-License-Identifier: LGPL-2.1-only */

/* How a listener turns what it finds into samples and open intervals. */
#ifndef KSL_MEASURE_H
#define KSL_MEASURE_H

#include "libcore/metrics/kind.h"

/* For an interval within one thread, whose events may have been on any CPU that it ran on. */
KSL_PER_EVENT void ksl_add_in_thread(struct ksl_series *series, struct ksl_mark start,
				     struct ksl_mark end, struct ksl_subject subject)
{
	subject.needs_all_cpus =
		series->system->tasks.all.items[subject.task].unsure_at >= start.time;
	ksl_series_add(series, start, end, subject);
}

/* So many samples may be held back from takes, for lack of what a later event could show. */
#define KSL_MAX_HELD_BACK 1024

/* ---- For a listener's finish() ---- */

void ksl_series_add_open(struct ksl_series *series, struct ksl_mark start,
			 struct ksl_subject subject);
/* The same, for a wait that would end on `cpu`. The subject says whether it needs all CPUs. */
void ksl_series_add_open_on(struct ksl_series *series, struct ksl_mark start, int16_t cpu,
			    struct ksl_subject subject);
/* It is open unless its thread has died, or cannot be followed. */
void ksl_add_open_in_thread(struct ksl_series *series, struct ksl_mark start,
			    struct ksl_subject subject);
/* For a start whose end the trace could not show. The warning says what to `record`. */
void ksl_series_drop_maybe_open(struct ksl_series *series, struct ksl_mark start,
				struct ksl_subject subject, const char *record);

/* A recording of some tasks shows the others only where they meet those. */
void ksl_series_drop_filtered_tasks(struct ksl_series *series);
/* For a metric whose events come in whichever task happens to run. */
void ksl_series_drop_all_if_filtered(struct ksl_series *series);

#endif
