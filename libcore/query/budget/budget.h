/* SPDX-License-Identifier: LGPL-2.1-only */
#ifndef KSL_BUDGET_H
#define KSL_BUDGET_H

#include <kslatency.h>

#define KSL_MAX_BUDGET_LENGTH 1024
#define KSL_WHOLE_IN_MILLIPERCENT 100000

enum ksl_limit_kind { KSL_LIMIT_DURATION, KSL_LIMIT_COUNT, KSL_LIMIT_MILLIPERCENT };

struct ksl_budget {
	char *text, *metric;
	char *row;	     /* NULL for all samples together */
	char *realtime_name; /* NAME, where the row is "NAME (RT)" as compare shows it; or NULL */
	enum ksl_order statistic;
	bool lower;	/* > or >= */
	bool inclusive; /* <= or >= */
	bool relative;	/* the amount is added to a baseline */
	enum ksl_limit_kind kind;
	int64_t amount;
	enum ksl_unit unit; /* of a duration */
	size_t line;	    /* of the config file that it was loaded from, or 0 */
};

/* `baseline` counts only for a relative limit. */
double ksl_budget_limit(const struct ksl_budget *budget, double baseline);
bool ksl_budget_allows(const struct ksl_budget *budget, double value, double limit);
/* How far the value is on the wrong side of the limit. */
double ksl_budget_excess(const struct ksl_budget *budget, double value, double limit);
/* A least count or total, for which a row without samples has 0. */
bool ksl_budget_asks_for_an_amount(const struct ksl_budget *budget);
/* Whether tasks that share a name are judged together, unless the budget gives a pid. */
bool ksl_budget_adds_up_tasks(const struct ksl_budget *budget, const struct ksl_series *series);
bool ksl_budget_suits_unit(const struct ksl_budget *budget, enum ksl_unit unit);
/* For a budget that has a row. */
bool ksl_budget_names(const struct ksl_budget *budget, const struct ksl_row *row);

static inline bool ksl_is_a_count(enum ksl_order statistic)
{
	return statistic == KSL_SORT_COUNT || statistic == KSL_SORT_MISSED;
}

#endif
