// SPDX-License-Identifier: LGPL-2.1-only
#include "libcore/query/budget/budget.h"

#include "libcore/analysis/analysis.h"
#include "libcore/query/grouping.h"
#include "libcore/query/selection.h"
#include "libcore/query/table.h"

#include <stdlib.h>
#include <strings.h>

void ksl_budget_free(struct ksl_budget *budget)
{
	if (!budget)
		return;
	free(budget->text);
	free(budget->metric);
	free(budget->row);
	free(budget->realtime_name);
	free(budget);
}

const char *ksl_budget_text(const struct ksl_budget *budget)
{
	return budget->text;
}

const char *ksl_budget_metric(const struct ksl_budget *budget)
{
	return budget->metric;
}

bool ksl_budget_is_relative(const struct ksl_budget *budget)
{
	return budget->relative;
}

bool ksl_budget_same_subject(const struct ksl_budget *a, const struct ksl_budget *b)
{
	bool same_rows = a->row && b->row ? strcmp(a->row, b->row) == 0 : a->row == b->row;

	return same_rows && strcmp(a->metric, b->metric) == 0 && a->statistic == b->statistic &&
	       a->relative == b->relative && a->lower == b->lower;
}

double ksl_budget_limit(const struct ksl_budget *budget, double baseline)
{
	/* Dividing last keeps a limit exact where it is a whole number. */
	if (budget->kind == KSL_LIMIT_MILLIPERCENT)
		return (double)((long double)baseline *
				((long double)budget->amount + KSL_WHOLE_IN_MILLIPERCENT) /
				KSL_WHOLE_IN_MILLIPERCENT);
	return (double)budget->amount + (budget->relative ? baseline : 0);
}

double ksl_budget_excess(const struct ksl_budget *budget, double value, double limit)
{
	return budget->lower ? limit - value : value - limit;
}

bool ksl_budget_allows(const struct ksl_budget *budget, double value, double limit)
{
	double excess = ksl_budget_excess(budget, value, limit);

	return budget->inclusive ? excess <= 0 : excess < 0;
}

bool ksl_budget_asks_for_an_amount(const struct ksl_budget *budget)
{
	return budget->lower &&
	       (budget->statistic == KSL_SORT_COUNT || budget->statistic == KSL_SORT_TOTAL);
}

/* A program's quiet main thread must not disprove that its load ran. */
bool ksl_budget_adds_up_tasks(const struct ksl_budget *budget, const struct ksl_series *series)
{
	return ksl_budget_asks_for_an_amount(budget) && !budget->realtime_name &&
	       ksl_grouping_of(series, KSL_BY_ROW) == KSL_BY_TASK;
}

bool ksl_budget_suits_unit(const struct ksl_budget *budget, enum ksl_unit unit)
{
	return budget->kind != KSL_LIMIT_DURATION || budget->unit == unit;
}

bool ksl_budget_names(const struct ksl_budget *budget, const struct ksl_row *row)
{
	if (budget->realtime_name && row->pid == KSL_NO_PID && ksl_prio_is_realtime(row->prio) &&
	    ksl_name_matches(budget->realtime_name, row->name, KSL_NO_PID))
		return true;
	return ksl_name_matches(budget->row, row->name,
				row->grouping == KSL_BY_CPU ? row->cpu : row->pid);
}

/* Where tasks of one name add up, none breaks the budget by itself. */
static bool is_judged_alone(const struct ksl_budget *budget, const struct ksl_series *series,
			    const struct ksl_row *row)
{
	return !ksl_budget_adds_up_tasks(budget, series) || row->grouping == KSL_BY_NAME ||
	       ksl_pid_matches(budget->row, row->name, row->pid);
}

bool ksl_budget_broken_by(const struct ksl_budget *budget, const struct ksl_series *series,
			  const struct ksl_row *row)
{
	bool is_all = row->key == KSL_ALL_ROWS;
	bool binds_each_sample = budget->statistic == (budget->lower ? KSL_SORT_MIN : KSL_SORT_MAX);
	bool named = budget->row ? !is_all && ksl_budget_names(budget, row) &&
					   is_judged_alone(budget, series, row)
				 : is_all || binds_each_sample;
	double value = ksl_row_statistic(row, budget->statistic);

	if (budget->statistic == KSL_SORT_MAX && !budget->lower)
		value = KSL_MAX(value, (double)row->longest_open);
	if (budget->statistic == KSL_SORT_MISSED && !budget->lower)
		value += (double)row->open_missed;
	return named && !budget->relative &&
	       (row->stats.count || ksl_budget_asks_for_an_amount(budget)) &&
	       strcasecmp(budget->metric, ksl_series_metric(series)->name) == 0 &&
	       ksl_budget_suits_unit(budget, series->analysis->summary.unit) &&
	       !ksl_budget_allows(budget, value, ksl_budget_limit(budget, 0));
}
