/* SPDX-License-Identifier: LGPL-2.1-only */

/* The verdicts on the budgets of a query, in their order. */
#ifndef KSL_VERDICT_LIST_H
#define KSL_VERDICT_LIST_H

#include "libcore/query/budget/verdict.h"

struct ksl_verdicts {
	struct ksl_verdict *items;
	size_t count, capacity;
};

#endif
