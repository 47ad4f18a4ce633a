/* SPDX-License-Identifier: LGPL-2.1-only */

/* Keeps a listener's starts through a sweep, and lets go of those that would pile up. */
#ifndef KSL_SWEEP_STARTS_H
#define KSL_SWEEP_STARTS_H

#include "libcore/engine/starts.h"
#include "libcore/system/sweep.h"

/* Both are optional. */
struct ksl_start_rules {
	/*
	 * Drops a start that will not end, and then returns true. One that `must_go` and is not
	 * dropped here counts as one whose end may not have been recorded.
	 */
	bool (*drop_if_over)(struct ksl_listener *listener, const struct ksl_start *start,
			     bool must_go);
	/* For each that stays, with its new numbers. */
	void (*kept)(struct ksl_listener *listener, struct ksl_sweep *sweep,
		     const struct ksl_start *start, struct ksl_text key);
};

void ksl_sweep_starts(struct ksl_listener *listener, struct ksl_sweep *sweep,
		      struct ksl_starts *starts, struct ksl_start_rules rules);

/* A rule for intervals that end in the thread that began them. */
bool ksl_drop_if_thread_died(struct ksl_listener *listener, const struct ksl_start *start,
			     bool must_go);

#endif
