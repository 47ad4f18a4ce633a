/* SPDX-License-Identifier: LGPL-2.1-only */

/* The rows of one run that a budget names, each with the budget's statistic. */
#ifndef KSL_TESTED_ROWS_H
#define KSL_TESTED_ROWS_H

#include "libcore/base/map.h"
#include "libcore/base/text.h"
#include "libcore/query/budget/verdict.h"

/* Start with only `budget` set. */
struct ksl_tested_rows {
	const struct ksl_budget *budget;
	struct ksl_map rows; /* of struct ksl_tested_row, by a key that suits any run */
	bool only_pids;	     /* takes a row only where the budget gives its pid */
	bool takes_every_row;
	struct ksl_suggestion nearest_row; /* to the budget's, among those that it does not name */
	struct ksl_unmeasured without_row; /* what was dropped and may be of any row */
	struct ksl_buffer key;
};

/* `grouping` is not KSL_BY_ROW for a series of tasks. False when memory runs out. */
bool ksl_tested_rows_take(struct ksl_tested_rows *tested, const struct ksl_series *series,
			  const struct ksl_selection *selection, enum ksl_grouping grouping);
/* Both suit ksl_filter_narrow(), with the tested rows as context. The second accepts no row. */
bool ksl_tested_rows_name(const struct ksl_row *row, void *context);
bool ksl_tested_rows_suggest(const struct ksl_row *row, void *context);
bool ksl_tested_rows_keep(struct ksl_tested_rows *tested, const struct ksl_tested_row *result);
/* The result of the same row as `other`, which is one of another run's; or NULL. */
const struct ksl_tested_row *ksl_tested_rows_match(const struct ksl_tested_rows *tested,
						   const struct ksl_tested_row *other);
void ksl_tested_rows_release(struct ksl_tested_rows *tested);

/* "cyclictest-171 (RT 80)", "cyclictest (RT)" for a pooled row, "all samples" */
struct ksl_phrase ksl_describe_row(const struct ksl_row *row);

#endif
