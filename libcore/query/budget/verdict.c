// SPDX-License-Identifier: LGPL-2.1-only
#include "libcore/base/text.h"
#include "libcore/query/budget/shared-rows.h"
#include "libcore/query/compare/comparison.h"
#include "libcore/query/filter.h"
#include "libcore/query/selection.h"
#include "libcore/query/table.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>

#define STRAY_DROPS 2

struct trial {
	struct ksl_verdict *verdict;
	const struct ksl_budget *budget;
	const struct ksl_evidence *evidence;
	const struct ksl_series *series[KSL_RUNS]; /* the first only for a relative limit */
	struct ksl_tested_rows tested[KSL_RUNS];
	/* Of each run by itself, for a relative limit with several runs on a side. */
	KSL_ARRAY(struct ksl_tested_rows) each[KSL_RUNS];
};

/* The first doubt is the one that is told. */
static struct ksl_error *room_for_doubt(const struct trial *trial)
{
	return ksl_verdict_has_doubt(trial->verdict) ? NULL : &trial->verdict->doubt;
}

#define DOUBT(trial, ...) ksl_error_set(room_for_doubt(trial), __VA_ARGS__)

static const struct ksl_analysis *analysis_of(const struct trial *trial, enum ksl_run run)
{
	return run == KSL_BEFORE ? trial->evidence->before : trial->evidence->after;
}

static const char *title_of(const struct trial *trial, enum ksl_run run)
{
	if (run == KSL_BEFORE)
		return "the run before";
	return trial->evidence->before ? "the run after" : "the trace";
}

/* What is missing cannot save a broken upper bound, but it may be what a lower bound lacks. */
static bool is_surely_broken(const struct trial *trial)
{
	return trial->verdict->broken && !trial->budget->lower;
}

static void check_damage(struct trial *trial, enum ksl_run run)
{
	if (analysis_of(trial, run)->summary.damaged)
		DOUBT(trial, "the file of %s is damaged, so worse samples may be missing",
		      title_of(trial, run));
}

static void check_gaps(struct trial *trial, enum ksl_run run)
{
	const struct ksl_summary *summary = &analysis_of(trial, run)->summary;
	int64_t to = ksl_selection_or_all(trial->evidence->selection)->to;
	struct ksl_phrase others = {""};
	size_t gaps = 0;

	/* An overwritten start only shortens a trace, and a later gap hides nothing selected. */
	for (size_t i = 0; i < summary->gap_count; i++)
		gaps += (summary->gaps[i].start != INT64_MIN ||
			 summary->gaps[i].end == INT64_MAX) &&
			summary->gaps[i].start <= to;
	if (gaps < summary->gap_count)
		snprintf(others.text, sizeof(others.text), " (besides %s at its start%s)",
			 ksl_format_count(summary->gap_count - gaps).text,
			 to < summary->end ? " or after --to" : "");
	if (gaps && !trial->evidence->allow_gaps)
		DOUBT(trial,
		      "%s lost events in %s gap%s%s; record with a larger buffer (trace-cmd record "
		      "-b, watch --buffer-size), or pass --allow-gaps",
		      title_of(trial, run), ksl_format_count(gaps).text, ksl_plural(gaps),
		      others.text);
	if (trial->series[run] && trial->series[run]->runs_without_it && !is_surely_broken(trial))
		DOUBT(trial, "%zu of the %zu runs cannot measure %s",
		      trial->series[run]->runs_without_it, analysis_of(trial, run)->runs,
		      trial->budget->metric);
	if (trial->series[run] && !trial->evidence->allow_gaps && !is_surely_broken(trial) &&
	    ksl_series_count_drops(trial->series[run], KSL_DROP_KEY_EXPIRED))
		DOUBT(trial,
		      "%s dropped the intervals of %s that outlasted the recorder's numbers for addresses, and those are the long ones; record with trace-cmd, or pass --allow-gaps",
		      title_of(trial, run), trial->budget->metric);
	if (summary->missing && !trial->evidence->allow_gaps && !is_surely_broken(trial))
		DOUBT(trial, "%s lacks events, which --allow-gaps would waive: %s",
		      title_of(trial, run), summary->missing);
}

static bool find_series(struct trial *trial, enum ksl_run run)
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

static bool can_be_judged(struct trial *trial)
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

static bool has_several_runs(const struct trial *trial)
{
	return trial->budget->relative && (trial->evidence->before->members.count > 1 ||
					   trial->evidence->after->members.count > 1);
}

static bool take_each_run(struct trial *trial, enum ksl_run run, enum ksl_grouping grouping)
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

static bool take_tested_rows(struct trial *trial, enum ksl_grouping grouping, bool only_pids)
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

static bool rows_have_counterparts(const struct trial *trial)
{
	const struct ksl_tested_rows *before = &trial->tested[KSL_BEFORE],
				     *after = &trial->tested[KSL_AFTER];
	bool have = before->rows.count == after->rows.count;

	for (uint32_t i = 0; have && i < after->rows.count; i++)
		have = ksl_tested_rows_match(before, ksl_map_value(&after->rows, i)) != NULL;
	return have;
}

/* Pooling could hide one row's regression behind another row, so it is only for names that differ.
 */
static bool match_numbered_rows(struct trial *trial)
{
	if (!trial->series[KSL_BEFORE] || rows_have_counterparts(trial))
		return true;
	for (size_t run = 0; run < KSL_RUNS; run++) {
		ksl_tested_rows_release(&trial->tested[run]);
		trial->tested[run] = (struct ksl_tested_rows){0};
	}
	return take_tested_rows(trial, KSL_BY_PATTERN, false);
}

/* Two runs are read by pooled rows, as is "NAME (RT)". A pid names none, so it is read too, by
 * task. */
static bool read_runs(struct trial *trial)
{
	const struct ksl_series *series = trial->series[KSL_AFTER];
	enum ksl_grouping own = ksl_grouping_of(series, KSL_BY_ROW);
	enum ksl_grouping first = trial->evidence->before || trial->budget->realtime_name
					  ? ksl_pooled_grouping(series)
					  : own;

	return take_tested_rows(trial, first, false) &&
	       (!series->kind->numbers_its_rows || match_numbered_rows(trial)) &&
	       (first == own || !ends_in_digit(trial->budget->row) ||
		take_tested_rows(trial, own, true));
}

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
	return has_samples(result) || (result && ksl_budget_judges_empty_rows(budget));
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
static bool gather_values(struct trial *trial, enum ksl_run run, const struct ksl_tested_row *found,
			  ksl_value_list *values)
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

static void test_medians(struct trial *trial, struct ksl_tested_row *result)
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

static bool weigh_several_runs(struct trial *trial, const struct ksl_tested_row *found)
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

static bool weigh(struct trial *trial, const struct ksl_tested_row *found)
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

static void add_counts(struct ksl_unmeasured *sum, struct ksl_unmeasured more)
{
	sum->open += more.open;
	sum->dropped += more.dropped;
	sum->suspect += more.suspect;
}

static void check_drops(struct trial *trial, enum ksl_run run, const char *whose,
			struct ksl_unmeasured counts, uint64_t samples)
{
	uint64_t all = samples + counts.open + counts.suspect;

	if (ksl_dropped_too_many(counts.suspect, all))
		DOUBT(trial,
		      "%s dropped %s of the %s intervals of %s; record with: %s, or pass --allow-gaps",
		      title_of(trial, run), ksl_format_count(counts.suspect).text,
		      ksl_format_count(all).text, whose,
		      ksl_series_metric(trial->series[run])->record);
}

static void check_maybe_open(struct trial *trial, const struct ksl_tested_row *result)
{
	const struct ksl_tested_row *before =
		ksl_tested_rows_match(&trial->tested[KSL_BEFORE], result);
	double limit = ksl_budget_limit(trial->budget, before ? before->with_maybe_open : 0);

	if (result->with_maybe_open > result->with_open &&
	    !ksl_budget_allows(trial->budget, result->with_maybe_open, limit))
		DOUBT(trial,
		      "%s dropped an interval of %s that may break the limit; see its report, or pass --allow-gaps",
		      title_of(trial, KSL_AFTER), ksl_describe_row(&result->row).text);
}

/* What was dropped may have been the worst. */
static void check_unmeasured(struct trial *trial, enum ksl_run run)
{
	const struct ksl_tested_rows *tested = &trial->tested[run];
	bool matters =
		!is_surely_broken(trial) && !trial->evidence->allow_gaps && trial->series[run];
	struct ksl_unmeasured sum = {0};
	uint64_t samples = 0;

	for (uint32_t i = 0; i < tested->rows.count; i++) {
		const struct ksl_tested_row *result = ksl_map_value(&tested->rows, i);

		add_counts(&sum, result->unmeasured);
		samples += result->row.stats.count;
		if (matters && run == KSL_AFTER)
			check_maybe_open(trial, result);
		/* Sound rows must not make up for another, but a stray drop is no news. */
		if (matters && result->unmeasured.suspect > STRAY_DROPS && tested->rows.count > 1)
			check_drops(trial, run, ksl_describe_row(&result->row).text,
				    result->unmeasured, result->row.stats.count);
	}
	if (run == KSL_AFTER)
		trial->verdict->unmeasured = sum;
	if (!matters)
		return;
	check_drops(trial, run, trial->budget->row ? trial->budget->row : trial->budget->metric,
		    sum, samples);
	check_drops(trial, run, trial->budget->metric, tested->without_row,
		    ksl_series_count_samples(trial->series[run]));
}

static void doubt_no_sample(struct trial *trial)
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

static bool weigh_all(struct trial *trial)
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

/* A percentile is made by the samples from it upwards, misses by the late ones, a sum by all. */
static int64_t least_to_blame(enum ksl_order statistic, const struct ksl_tested_row *result)
{
	if (statistic == KSL_SORT_MISSED)
		return KSL_MIN(result->row.deadline, INT64_MAX - 1) + 1;
	return ksl_samples_needed(statistic) ? (int64_t)result->value : 0;
}

static bool find_cause(struct trial *trial)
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
	struct trial trial = {.verdict = verdict, .budget = budget, .evidence = evidence};

	*verdict = (struct ksl_verdict){.budget = budget, .unit = evidence->after->summary.unit};

	enum ksl_run first = evidence->before ? KSL_BEFORE : KSL_AFTER;

	/* Damage may be why a clock or a sample is missing. */
	for (enum ksl_run run = first; run < KSL_RUNS; run++)
		check_damage(&trial, run);

	bool judged = !can_be_judged(&trial) ||
		      (read_runs(&trial) && weigh_all(&trial) && find_cause(&trial));

	for (enum ksl_run run = first; run < KSL_RUNS; run++) {
		check_gaps(&trial, run);
		check_unmeasured(&trial, run);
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
