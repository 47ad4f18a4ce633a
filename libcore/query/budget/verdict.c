// SPDX-License-Identifier: LGPL-2.1-only
#include "libcore/query/budget/trial.h"
#include "libcore/query/filter.h"
#include "libcore/query/selection.h"
#include "libcore/query/table.h"

#include <ctype.h>
#include <stdlib.h>

static bool find_series(struct ksl_trial *trial, enum ksl_run run)
{
	struct ksl_error cause;

	trial->series[run] =
		ksl_analysis_find_series(analysis_of(trial, run), trial->budget->metric, &cause);
	if (trial->series[run] &&
	    !ksl_can_select(trial->series[run], trial->evidence->selection, &cause))
		trial->series[run] = NULL;
	if (!trial->series[run] && trial->evidence->before)
		DOUBT(trial, "in %s, %s", title_of(trial, run), cause.message);
	else if (!trial->series[run])
		DOUBT(trial, "%s", cause.message);
	if (trial->series[run] && trial->budget->statistic == KSL_SORT_MISSED &&
	    !ksl_series_has_deadlines(trial->series[run])) {
		DOUBT(trial,
		      "%s has no deadline to miss; response has one, and so has a pair that ends in 'deadline TIME', in the unit of the trace's clock",
		      trial->budget->metric);
		return false;
	}
	return trial->series[run] != NULL;
}

static bool can_be_judged(struct ksl_trial *trial)
{
	const struct ksl_budget *budget = trial->budget;
	const struct ksl_evidence *evidence = trial->evidence;

	if (budget->relative && !evidence->before) {
		DOUBT(trial, "a relative limit needs a baseline: kslatency compare BEFORE AFTER");
		return false;
	}
	if (!ksl_budget_suits_unit(budget, trial->verdict->unit)) {
		DOUBT(trial, "%s",
		      budget->unit == KSL_UNIT_NS
			      ? "the clock counts ticks, not time; give the limit in ticks, or "
				"record with 'trace-cmd record -C mono'"
			      : "the clock counts time, not ticks");
		return false;
	}
	return find_series(trial, KSL_AFTER) &&
	       (!budget->relative ||
		(find_series(trial, KSL_BEFORE) &&
		 ksl_clocks_are_comparable(&evidence->before->summary, &evidence->after->summary,
					   room_for_doubt(trial))));
}

static bool take_each_run(struct ksl_trial *trial, enum ksl_run run, enum ksl_grouping grouping)
{
	const struct ksl_analysis *whole = analysis_of(trial, run);

	for (size_t i = 0; i < KSL_MAX(whole->members.count, 1); i++) {
		const struct ksl_series *series = ksl_analysis_find_series(
			whole->members.count ? whole->members.items[i] : whole,
			trial->budget->metric, NULL);

		if (!KSL_COVER(trial->each[run], i))
			return false;
		ksl_tested_rows_release(&trial->each[run].items[i]);
		trial->each[run].items[i] = (struct ksl_tested_rows){.budget = trial->budget};
		if (series && !ksl_tested_rows_take(&trial->each[run].items[i], series,
						    trial->evidence->selection, grouping))
			return false;
	}
	return true;
}

static bool take_tested_rows(struct ksl_trial *trial, enum ksl_grouping grouping, bool only_pids)
{
	for (enum ksl_run run = 0; run < KSL_RUNS; run++) {
		trial->tested[run].budget = trial->budget;
		trial->tested[run].only_pids = only_pids;
		if (!only_pids && has_several_runs(trial) && !take_each_run(trial, run, grouping))
			return false;
		if (trial->series[run] &&
		    !ksl_shared_rows_take(trial->evidence->shared_rows, &trial->tested[run],
					  trial->series[run], trial->evidence->selection, grouping))
			return false;
	}
	return true;
}

static bool ends_in_digit(const char *row)
{
	return row && *row && isdigit((uint8_t)row[strlen(row) - 1]);
}

static bool rows_have_counterparts(const struct ksl_tested_rows *before,
				   const struct ksl_tested_rows *after)
{
	bool have = before->rows.count == after->rows.count;

	for (uint32_t i = 0; have && i < after->rows.count; i++)
		have = ksl_tested_rows_match(before, ksl_map_value(&after->rows, i)) != NULL;
	return have;
}

/* False when memory runs out. Only a relative limit has read the run before by now. */
static bool compare_names(const struct ksl_trial *trial, enum ksl_grouping grouping, bool *differ)
{
	const struct ksl_evidence *evidence = trial->evidence;

	if (trial->series[KSL_BEFORE]) {
		*differ = !rows_have_counterparts(&trial->tested[KSL_BEFORE],
						  &trial->tested[KSL_AFTER]);
		return true;
	}

	const struct ksl_series *before =
		evidence->before
			? ksl_analysis_find_series(evidence->before, trial->budget->metric, NULL)
			: NULL;

	*differ = false;
	if (!before || !ksl_can_select(before, evidence->selection, NULL))
		return true;

	struct ksl_tested_rows earlier = {.budget = trial->budget};
	bool taken = ksl_shared_rows_take(evidence->shared_rows, &earlier, before,
					  evidence->selection, grouping);

	*differ = !rows_have_counterparts(&earlier, &trial->tested[KSL_AFTER]);
	ksl_tested_rows_release(&earlier);
	return taken;
}

/* Pooling could hide one row's regression behind another row, so it is only for names that differ.
 */
static bool match_numbered_rows(struct ksl_trial *trial, enum ksl_grouping grouping)
{
	bool differ;

	if (!compare_names(trial, grouping, &differ))
		return false;
	if (!differ)
		return true;
	for (size_t run = 0; run < KSL_RUNS; run++) {
		ksl_tested_rows_release(&trial->tested[run]);
		trial->tested[run] = (struct ksl_tested_rows){0};
	}
	return take_tested_rows(trial, KSL_BY_PATTERN, false);
}

static enum ksl_grouping grouping_of_names(const struct ksl_trial *trial, enum ksl_grouping own)
{
	const struct ksl_budget *budget = trial->budget;

	if (ksl_budget_adds_up_tasks(budget, trial->series[KSL_AFTER]))
		return KSL_BY_NAME;
	return trial->evidence->before || budget->realtime_name
		       ? ksl_pooled_grouping(trial->series[KSL_AFTER])
		       : own;
}

/* A pid names no pooled row, so it is read too, by task. */
static bool read_runs(struct ksl_trial *trial)
{
	const struct ksl_series *series = trial->series[KSL_AFTER];
	enum ksl_grouping own = ksl_grouping_of(series, KSL_BY_ROW);
	enum ksl_grouping first = grouping_of_names(trial, own);

	return take_tested_rows(trial, first, false) &&
	       (!series->kind->numbers_its_rows || match_numbered_rows(trial, first)) &&
	       (first == own || !ends_in_digit(trial->budget->row) ||
		take_tested_rows(trial, own, true));
}

/* A percentile is made by the samples from it upwards, misses by the late ones, a sum by all. */
static int64_t least_to_blame(enum ksl_order statistic, const struct ksl_tested_row *result)
{
	if (statistic == KSL_SORT_MISSED)
		return KSL_MIN(result->row.deadline, INT64_MAX - 1) + 1;
	return ksl_samples_needed(statistic) ? (int64_t)result->value : 0;
}

static bool find_cause(struct ksl_trial *trial)
{
	struct ksl_verdict *verdict = trial->verdict;
	enum ksl_order statistic = trial->budget->statistic;

	if (!verdict->broken || trial->budget->lower || statistic == KSL_SORT_COUNT ||
	    !trial->evidence->after->system.history)
		return true;

	const struct ksl_tested_row *result = verdict->tested.items;

	verdict->explanation = ksl_explain_with_progress(&result->worst, trial->evidence->progress,
							 trial->evidence->context, NULL);
	if (!verdict->explanation || statistic == KSL_SORT_MAX ||
	    (statistic == KSL_SORT_MISSED && !result->row.deadline))
		return verdict->explanation != NULL;

	struct ksl_selection *row = ksl_selection_copy(trial->evidence->selection);

	if (!row)
		return false;
	ksl_selection_set_row(row, &result->row);
	verdict->blame = ksl_blame_together(
		&trial->series[KSL_AFTER], 1, row, least_to_blame(statistic, result),
		KSL_BLAME_BY_WAKER, trial->evidence->progress, trial->evidence->context, NULL);
	ksl_selection_free(row);
	return verdict->blame != NULL;
}

bool ksl_judge(struct ksl_verdict *verdict, const struct ksl_budget *budget,
	       const struct ksl_evidence *evidence)
{
	struct ksl_trial trial = {.verdict = verdict, .budget = budget, .evidence = evidence};

	*verdict = (struct ksl_verdict){.budget = budget, .unit = evidence->after->summary.unit};

	enum ksl_run first = evidence->before ? KSL_BEFORE : KSL_AFTER;

	/* Damage may be why a clock or a sample is missing. */
	for (enum ksl_run run = first; run < KSL_RUNS; run++)
		ksl_check_damage(&trial, run);

	bool judged = !can_be_judged(&trial) ||
		      (read_runs(&trial) && ksl_weigh_rows(&trial) && find_cause(&trial));

	for (enum ksl_run run = first; run < KSL_RUNS; run++) {
		ksl_check_gaps(&trial, run);
		ksl_check_unmeasured(&trial, run);
	}
	for (enum ksl_run run = first; run < KSL_RUNS; run++) {
		ksl_tested_rows_release(&trial.tested[run]);
		for (size_t i = 0; i < trial.each[run].count; i++)
			ksl_tested_rows_release(&trial.each[run].items[i]);
		free(trial.each[run].items);
	}
	return judged;
}

void ksl_verdict_release(struct ksl_verdict *verdict)
{
	free(verdict->tested.items);
	ksl_explanation_free(verdict->explanation);
	ksl_blame_free(verdict->blame);
}

const char *ksl_verdict_note(const struct ksl_verdict *verdict)
{
	const struct ksl_tested_row *first = verdict->tested.items;

	return verdict->budget->relative && verdict->tested.count &&
			       KSL_MIN(first->runs_before.runs, first->runs_after.runs) <= 1
		       ? "With one run on a side, noise cannot be told from change; give three each to --before and --after."
		       : NULL;
}

const char *ksl_verdict_name(const struct ksl_verdict *verdict)
{
	if (verdict->broken)
		return "broken";
	return ksl_verdict_has_doubt(verdict) ? "unproven" : "holds";
}
