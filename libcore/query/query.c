// SPDX-License-Identifier: LGPL-2.1-only
#include "libcore/query/query.h"

#include "libcore/query/filter.h"

#include <stdlib.h>
#include <string.h>

struct ksl_query *ksl_query_new(const struct ksl_selection *selection)
{
	struct ksl_query *query = calloc(1, sizeof(*query));

	if (!query)
		return NULL;
	query->selection = ksl_selection_copy(selection);
	if (query->selection)
		return query;
	free(query);
	return NULL;
}

void ksl_query_free(struct ksl_query *query)
{
	if (!query)
		return;
	free(query->run.series.items);
	free(query->baseline.series.items);
	free(query->budgets.items);
	ksl_strings_release(&query->metrics);
	ksl_selection_free(query->selection);
	free(query);
}

/* In the analysis's order, so that the output does not depend on how they were asked for. */
static void choose_series(struct ksl_queried_run *run, const struct ksl_query *query)
{
	const struct ksl_strings *metrics = &query->metrics;

	run->series.count = 0;
	for (size_t i = 0; run->analysis && i < ksl_analysis_series_count(run->analysis); i++) {
		const struct ksl_series *series = ksl_analysis_series(run->analysis, i);

		if (ksl_is_among(ksl_series_metric(series)->name, metrics->items, metrics->count) &&
		    ksl_can_select(series, query->selection, NULL))
			run->series.items[run->series.count++] = series;
	}
}

static bool can_have(const struct ksl_query *query, const struct ksl_analysis *analysis,
		     const char *metric, struct ksl_error *error)
{
	const struct ksl_series *series =
		analysis ? ksl_analysis_find_series(analysis, metric, error) : NULL;

	return !analysis || (series && ksl_can_select(series, query->selection, error));
}

static bool set_run(struct ksl_query *query, struct ksl_queried_run *run,
		    const struct ksl_analysis *analysis, struct ksl_error *error)
{
	size_t count = ksl_analysis_series_count(analysis);

	if (run->analysis)
		return KSL_FAIL(error, "a query takes one run, and at most one baseline");
	for (size_t i = 0; i < query->metrics.count; i++) {
		if (!can_have(query, analysis, query->metrics.items[i], error))
			return false;
	}
	if (!KSL_RESERVE(run->series, count + 1))
		return ksl_no_memory(error);
	run->analysis = analysis;
	choose_series(run, query);
	return run->series.count || !count ||
	       ksl_can_select(ksl_analysis_series(analysis, 0), query->selection, error);
}

bool ksl_query_add_run(struct ksl_query *query, const struct ksl_analysis *analysis,
		       struct ksl_error *error)
{
	return set_run(query, &query->run, analysis, error);
}

bool ksl_query_add_baseline(struct ksl_query *query, const struct ksl_analysis *analysis,
			    struct ksl_error *error)
{
	return set_run(query, &query->baseline, analysis, error);
}

bool ksl_query_add_metric(struct ksl_query *query, const char *name, struct ksl_error *error)
{
	if (!can_have(query, query->baseline.analysis, name, error) ||
	    !can_have(query, query->run.analysis, name, error))
		return false;
	if (!ksl_strings_adopt(&query->metrics, strdup(name)))
		return ksl_no_memory(error);
	choose_series(&query->baseline, query);
	choose_series(&query->run, query);
	return true;
}

bool ksl_query_add_budget(struct ksl_query *query, const struct ksl_budget *budget)
{
	return KSL_PUSH(query->budgets, budget);
}

void ksl_query_allow_gaps(struct ksl_query *query, bool allow)
{
	query->allow_gaps = allow;
}
