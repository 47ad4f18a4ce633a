/* SPDX-License-Identifier: LGPL-2.1-only */

/* What the names and fields of events suggest for a pair. */
#ifndef KSL_GUESS_H
#define KSL_GUESS_H

#include "libcore/metrics/pair/recipes.h"

/*
 * Goes by names and fields alone, not by recipes. Returns whether that leaves little doubt: the
 * events share an object, or they enter and leave something. `end` may be NULL.
 */
bool ksl_guess_from_names(const struct ksl_trace *trace, const struct ksl_event_type *start,
			  const struct ksl_event_type *end, struct ksl_pair_guess *guess);

#endif
