/* SPDX-License-Identifier: LGPL-2.1-only */

/* What every kind of report says first, about the trace and the selection. */
#ifndef KSL_SUMMARY_H
#define KSL_SUMMARY_H

#include <kslatency.h>

/* The wake events that a trace holds. Where a wakeup starts depends on them. */
struct ksl_wake_events {
	const char *names[3];
	size_t count;
};

struct ksl_wake_events ksl_wake_events_of(const struct ksl_analysis *analysis);

/* A few lines of text. False when memory runs out. */
bool ksl_summary_write(const struct ksl_analysis *analysis, const struct ksl_selection *selection,
		       FILE *stream);
bool ksl_summary_write_two(const struct ksl_analysis *before, const struct ksl_analysis *after,
			   const struct ksl_selection *selection, FILE *stream);

#endif
