// SPDX-License-Identifier: LGPL-2.1-only

/* The evidence that a run may lack, for which a budget is unproven. */
#include "libcore/base/text.h"
#include "libcore/query/budget/trial.h"
#include "libcore/query/selection.h"
#include "libcore/query/table.h"

#define STRAY_DROPS 2

/* What is missing cannot save a broken upper bound, but it may be what a lower bound lacks. */
static bool is_surely_broken(const struct ksl_trial *trial)
{
	return trial->verdict->broken && !trial->budget->lower;
}

void ksl_check_damage(struct ksl_trial *trial, enum ksl_run run)
{
	if (analysis_of(trial, run)->summary.damaged)
		DOUBT(trial, "the file of %s is damaged, so worse samples may be missing",
		      title_of(trial, run));
}

void ksl_check_gaps(struct ksl_trial *trial, enum ksl_run run)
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

static void add_counts(struct ksl_unmeasured *sum, struct ksl_unmeasured more)
{
	sum->open += more.open;
	sum->dropped += more.dropped;
	sum->suspect += more.suspect;
}

static void check_drops(struct ksl_trial *trial, enum ksl_run run, const char *whose,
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

static void check_maybe_open(struct ksl_trial *trial, const struct ksl_tested_row *result)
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
void ksl_check_unmeasured(struct ksl_trial *trial, enum ksl_run run)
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
