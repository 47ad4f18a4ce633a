/* SPDX-License-Identifier: LGPL-2.1-only */

/* A pair's filter, bound to one type of event. A zeroed one lets everything pass. */
#ifndef KSL_CONDITION_H
#define KSL_CONDITION_H

#include "libcore/metrics/pair/operand.h"

struct ksl_test;

struct ksl_condition {
	struct ksl_test *tests; /* one for each term */
	size_t count;
};

/* Release the condition even after a failure. */
bool ksl_condition_bind(struct ksl_condition *condition, const struct ksl_side *side,
			const struct ksl_event_type *type, struct ksl_error *error);
bool ksl_condition_holds(const struct ksl_condition *condition, const struct ksl_pair_input *input);
void ksl_condition_release(struct ksl_condition *condition);

#endif
