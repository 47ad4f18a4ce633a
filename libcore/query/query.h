/* SPDX-License-Identifier: LGPL-2.1-only */

/* What a command asks: which runs, metrics, samples and budgets. */
#ifndef KSL_QUERY_H
#define KSL_QUERY_H

#include "libcore/base/error.h"
#include "libcore/query/selection.h"

typedef KSL_ARRAY(const struct ksl_series *) ksl_series_list;

struct ksl_queried_run {
	const struct ksl_analysis *analysis; /* NULL until it is added */
	ksl_series_list series;		     /* of the query's metrics */
};

struct ksl_query {
	struct ksl_queried_run run, baseline;
	struct ksl_selection *selection; /* never NULL */
	struct ksl_strings metrics;
	KSL_ARRAY(const struct ksl_budget *) budgets;
	bool allow_gaps;
	ksl_progress *progress; /* NULL, or hears of each search for a cause */
	void *context;
};

static inline bool ksl_query_has_run(const struct ksl_query *query, struct ksl_error *error)
{
	return query->run.analysis || KSL_FAIL(error, "the query has no run");
}

#endif
