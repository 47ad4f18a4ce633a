/* SPDX-License-Identifier: LGPL-2.1-only */

/* The gaps of a pass's earlier takes. Each is given once, but later samples may overlap it. */
#ifndef KSL_PAST_GAPS_H
#define KSL_PAST_GAPS_H

#include "libcore/engine/gaps.h"

/* A zeroed one is empty. */
struct ksl_past_gaps {
	KSL_ARRAY(struct ksl_gap) all; /* by start */
	bool has_forgotten;
	int64_t forgotten_until; /* the latest start of one that is no longer in `all` */
};

/* `gaps`, which is empty, will find overlaps with these, but not list them. */
bool ksl_past_gaps_recall(const struct ksl_past_gaps *past, struct ksl_gaps *gaps);
/* Adds to `gaps` those of `reported` that no take has given. */
bool ksl_past_gaps_add_new(const struct ksl_past_gaps *past, const struct ksl_gap *reported,
			   size_t count, struct ksl_gaps *gaps);
/* Keeps those that `gaps` lists, and takes out of that list any that has not ended. */
bool ksl_past_gaps_keep(struct ksl_past_gaps *past, struct ksl_gaps *gaps, int64_t now);

#endif
