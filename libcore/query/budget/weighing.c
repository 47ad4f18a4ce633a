// SPDX-License-Identifier: LGPL-2.1-only

/* Whether each row keeps to the limit, in one run or by the medians of several. */
#include "libcore/base/text.h"
#include "libcore/query/budget/trial.h"
#include "libcore/query/selection.h"
#include "libcore/query/table.h"

#include <math.h>
#include <stdlib.h>

static bool has_samples(const struct ksl_tested_row *result)
{
	return result && result->row.stats.count;
}

static bool exists(const struct ksl_tested_row *result)
{
	return result && (result->row.stats.count || result->unmeasured.open);
}

static bool has_value(const struct ksl_budget *budget, const struct ksl_tested_row *result)
{
	if (!budget->lower)
		return exists(result);
	return has_samples(result) || (result && ksl_budget_asks_for_an_amount(budget));
}

/* False if a percentage meets a baseline of 0. */
static bool test(const struct ksl_budget *budget, struct ksl_tested_row *result, double value,
		 double baseline)
{
	bool lacks_baseline = budget->kind == KSL_LIMIT_MILLIPERCENT && baseline <= 0;

	result->value = value;
	result->baseline = baseline;
	result->limit = ksl_budget_limit(budget, baseline);
	result->broken = lacks_baseline ? !ksl_budget_allows(budget, 0, (double)budget->amount)
					: !ksl_budget_allows(budget, value, result->limit);
	return !lacks_baseline || value <= 0;
}

/*
 * An open interval in the baseline excuses only another open one. So the samples are tested by
 * themselves too, and the worse result counts.
 */
static bool test_both_ways(const struct ksl_budget *budget, struct ksl_tested_row *result,
			   const struct ksl_tested_row *before)
{
	struct ksl_tested_row alone = *result;

	if (has_samples(before) && has_samples(result) &&
	    !test(budget, &alone, result->of_samples, before->of_samples))
		return false;
	if (!test(budget, result, result->with_open, before ? before->with_open : 0))
		return false;
	if (budget->lower)
		return true;
	result->open = result->with_open > result->of_samples || !has_samples(result);
	result->baseline_open =
		before && (before->with_open > before->of_samples || !has_samples(before));
	if (alone.broken && !result->broken)
		*result = alone;
	if (result->open &&
	    (!has_samples(result) || result->longest_open.duration > result->worst.duration))
		result->worst = result->longest_open;
	return true;
}

/* Those of the runs that have the row. */
static bool gather_values(struct ksl_trial *trial, enum ksl_run run,
			  const struct ksl_tested_row *found, ksl_value_list *values)
{
	for (size_t i = 0; i < trial->each[run].count; i++) {
		const struct ksl_tested_row *own =
			ksl_tested_rows_match(&trial->each[run].items[i], found);

		if (has_value(trial->budget, own) &&
		    !KSL_PUSH(*values, trial->budget->lower ? own->of_samples : own->with_open))
			return false;
	}
	return true;
}

static void test_medians(struct ksl_trial *trial, struct ksl_tested_row *result)
{
	const char *doubt = NULL;

	result->open = result->baseline_open = false;
	if (!test(trial->budget, result, result->runs_after.median, result->runs_before.median))
		doubt = "its baseline is 0, so no percentage applies";
	else if (result->broken && result->chance > KSL_SIGNIFICANT)
		doubt = "it is past the limit, but within the noise between runs; record more runs (three a side are the fewest that can tell), or widen the limit";
	else if (!result->broken && (result->runs_before.runs < trial->each[KSL_BEFORE].count ||
				     result->runs_after.runs < trial->each[KSL_AFTER].count))
		doubt = "some runs have no sample of it";
	if (doubt) {
		DOUBT(trial, "%s: %s", ksl_describe_row(&result->row).text, doubt);
		result->broken = false;
	}
}

static bool weigh_several_runs(struct ksl_trial *trial, const struct ksl_tested_row *found)
{
	struct ksl_tested_row result = *found;
	ksl_value_list before = {0}, after = {0};
	bool weighed = gather_values(trial, KSL_BEFORE, found, &before) &&
		       gather_values(trial, KSL_AFTER, found, &after);

	if (weighed && before.count && after.count) {
		result.runs_before = ksl_spread_of(&before);
		result.runs_after = ksl_spread_of(&after);

		/* Against the limit, not the baseline: a limit may ask for an improvement. */
		bool asks_for_less = trial->budget->lower ? trial->budget->amount > 0
							  : trial->budget->amount < 0;

		for (size_t i = 0; asks_for_less && i < before.count; i++)
			before.items[i] = ksl_budget_limit(trial->budget, before.items[i]);
		result.chance = trial->budget->lower ? ksl_chance_of_ranks(&after, &before)
						     : ksl_chance_of_ranks(&before, &after);
		test_medians(trial, &result);
		trial->verdict->broken += result.broken;
		weighed = !isnan(result.chance) && KSL_PUSH(trial->verdict->tested, result);
	}
	free(before.items);
	free(after.items);
	return weighed;
}

static bool weigh(struct ksl_trial *trial, const struct ksl_tested_row *found)
{
	const struct ksl_budget *budget = trial->budget;
	const struct ksl_tested_row *before =
		ksl_tested_rows_match(&trial->tested[KSL_BEFORE], found);
	struct ksl_tested_row result = *found;

	if (!has_value(budget, found)) {
		if (budget->lower)
			DOUBT(trial, "%s has no finished interval of %s",
			      title_of(trial, KSL_AFTER),
			      budget->row ? ksl_describe_row(&found->row).text : budget->metric);
		return true;
	}
	if (budget->relative && !has_value(budget, before)) {
		DOUBT(trial, "the run before has no baseline for %s",
		      ksl_describe_row(&found->row).text);
		return true;
	}
	if (has_several_runs(trial))
		return weigh_several_runs(trial, found);
	if (!test_both_ways(budget, &result, before)) {
		DOUBT(trial, "the baseline for %s is 0, so no percentage applies",
		      ksl_describe_row(&found->row).text);
		return true;
	}
	trial->verdict->broken += result.broken;
	/* An interval that is still going can break a limit, but never show that it holds. */
	return (!result.broken && !has_samples(found)) || KSL_PUSH(trial->verdict->tested, result);
}

static void doubt_no_sample(struct ksl_trial *trial)
{
	const char *note = ksl_series_note(trial->series[KSL_AFTER]);
	struct ksl_error *doubt = &trial->verdict->doubt;

	ksl_error_set(doubt, "%s has no %s%s sample", title_of(trial, KSL_AFTER),
		      ksl_selection_narrows(trial->evidence->selection) ? "selected " : "",
		      trial->budget->metric);
	if (trial->budget->row)
		ksl_error_append(doubt, " for '%s'", trial->budget->row);
	if (note)
		ksl_error_append(doubt, ": %s", note);
	ksl_suggestion_append(&trial->tested[KSL_AFTER].nearest_row, doubt);
}

static int order_by_excess(const void *a, const void *b)
{
	const struct ksl_tested_row *left = a, *right = b;
	int result = KSL_COMPARE(right->broken, left->broken);

	if (!result)
		result = KSL_COMPARE(right->excess, left->excess);
	return result ? result : KSL_COMPARE(left->worst.end, right->worst.end);
}

bool ksl_weigh_rows(struct ksl_trial *trial)
{
	const struct ksl_tested_rows *after = &trial->tested[KSL_AFTER];
	struct ksl_verdict *verdict = trial->verdict;

	for (uint32_t i = 0; i < after->rows.count; i++) {
		if (!weigh(trial, ksl_map_value(&after->rows, i)))
			return false;
	}
	if (!verdict->tested.count && !ksl_verdict_has_doubt(verdict))
		doubt_no_sample(trial);
	for (uint32_t i = 0; i < trial->tested[KSL_BEFORE].rows.count; i++) {
		const struct ksl_tested_row *before =
			ksl_map_value(&trial->tested[KSL_BEFORE].rows, i);
		const struct ksl_tested_row *match = ksl_tested_rows_match(after, before);

		if (has_samples(before) && !has_samples(match) &&
		    !(exists(match) && verdict->broken))
			DOUBT(trial, "%s has samples only in the run before",
			      ksl_describe_row(&before->row).text);
	}
	for (size_t i = 0; i < verdict->tested.count; i++) {
		struct ksl_tested_row *result = &verdict->tested.items[i];

		result->excess = ksl_budget_excess(trial->budget, result->value, result->limit);
	}
	ksl_sort(verdict->tested.items, verdict->tested.count, sizeof(struct ksl_tested_row),
		 order_by_excess);
	return true;
}
