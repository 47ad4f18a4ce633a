/* SPDX-License-Identifier: LGPL-2.1-only */

/* Many budgets on one statistic of one series share the work on all its rows. */
#ifndef KSL_SHARED_ROWS_H
#define KSL_SHARED_ROWS_H

#include "libcore/query/budget/tested-rows.h"

/* A zeroed one is empty. It serves one selection. */
struct ksl_shared_rows {
	struct ksl_map by_subject;
};

/* As ksl_tested_rows_take(). `shared` may be NULL. */
bool ksl_shared_rows_take(struct ksl_shared_rows *shared, struct ksl_tested_rows *tested,
			  const struct ksl_series *series, const struct ksl_selection *selection,
			  enum ksl_grouping grouping);
void ksl_shared_rows_release(struct ksl_shared_rows *shared);

#endif
