/* SPDX-License-Identifier: LGPL-2.1-only */

/* One side of a pair, bound to one type of event. */
#ifndef KSL_BIND_H
#define KSL_BIND_H

#include "libcore/metrics/pair/condition.h"

struct ksl_bound_side {
	const struct ksl_event_type *type; /* NULL if the side is not bound */
	struct ksl_operand keys[KSL_MAX_KEY_PARTS];
	size_t key_count;
	struct ksl_operand patterns[KSL_MAX_PATTERNS];
	size_t pattern_count;
	struct ksl_condition condition;
	bool has_row; /* the event has the field after `by` */
	struct ksl_operand row;
};

bool ksl_side_names(const struct ksl_side *side, const struct ksl_event_type *type);
/* The event as `trace-cmd record -e` takes it. */
const char *ksl_side_recorded_as(const struct ksl_side *side);
/* Leaves `bound` zeroed if it fails. Otherwise, release its condition. */
bool ksl_side_bind(struct ksl_bound_side *bound, const struct ksl_pair *pair, size_t side,
		   const struct ksl_event_type *type, struct ksl_error *error);

#endif
