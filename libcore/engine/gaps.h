/* SPDX-License-Identifier: LGPL-2.1-only */

/* Tells whether an interval overlaps a stretch in which events were lost. */
#ifndef KSL_GAPS_H
#define KSL_GAPS_H

#include "libcore/base/array.h"

#include <kslatency.h>

struct ksl_gaps {
	KSL_ARRAY(struct ksl_gap) by_start;
	/* Each gap twice, under its CPU and under KSL_NO_CPU, by CPU and start. `end` is the latest
	 * so far. */
	KSL_ARRAY(struct ksl_gap) reach;
};

bool ksl_gaps_add(struct ksl_gaps *gaps, const struct ksl_gap *found, size_t count);
/* Once all are added. */
void ksl_gaps_index(struct ksl_gaps *gaps);
void ksl_gaps_release(struct ksl_gaps *gaps);
/* On any CPU for KSL_NO_CPU. Touching a gap's edge is not overlapping. */
bool ksl_gaps_overlap(const struct ksl_gaps *gaps, int cpu, int64_t start, int64_t end);

#endif
