// SPDX-License-Identifier: LGPL-2.1-only

/* Matches the rows of two runs. */
#include "libcore/query/compare/comparison.h"

#include "libcore/query/grouping.h"
#include "libcore/query/table.h"

#include <math.h>
#include <stdlib.h>

const char *const ksl_run_names[KSL_RUNS] = {"before", "after"};
const enum ksl_order ksl_compared_statistics[KSL_COMPARED_STATISTICS] = {
	KSL_SORT_COUNT, KSL_SORT_P50, KSL_SORT_P99, KSL_SORT_MAX};

static int64_t value_of(const struct ksl_row *row, enum ksl_compared statistic)
{
	if (!row)
		return 0;

	const int64_t values[] = {(int64_t)row->stats.count, row->percentiles.p50,
				  row->percentiles.p99, row->stats.max};

	return values[statistic];
}

static bool has_few_samples(const struct ksl_row *row, enum ksl_compared statistic)
{
	return row && row->stats.count < ksl_samples_needed(ksl_compared_statistics[statistic]);
}

static void find_differences(struct ksl_change *change)
{
	for (enum ksl_compared i = 0; i < KSL_COMPARED_STATISTICS; i++) {
		int64_t before = value_of(change->before, i), after = value_of(change->after, i);
		struct ksl_difference *difference = &change->differences[i];

		*difference = (struct ksl_difference){before, after, NAN,
						      has_few_samples(change->before, i),
						      has_few_samples(change->after, i)};
		if (change->before && change->after && (before || !after))
			difference->change = before ? (double)(after - before) / (double)before : 0;
	}
}

static int order_by_identity(const void *a, const void *b)
{
	const struct ksl_change *left = a, *right = b;
	int result = strcmp(left->name, right->name);

	return result ? result : KSL_COMPARE(right->realtime, left->realtime);
}

static int presence_rank(const struct ksl_change *change)
{
	return !change->before + 2 * !change->after;
}

static int64_t counted_value(const struct ksl_row *row, enum ksl_compared statistic)
{
	int64_t value = value_of(row, statistic);

	return row && statistic == KSL_COMPARED_MAX ? KSL_MAX(value, row->longest_open) : value;
}

static int64_t growth(const struct ksl_change *change, int statistic)
{
	int64_t before = counted_value(change->before, (enum ksl_compared)statistic);

	return change->after ? counted_value(change->after, (enum ksl_compared)statistic) - before
			     : before;
}

static int order_by_regression(const void *a, const void *b)
{
	int result = KSL_COMPARE(presence_rank(a), presence_rank(b));

	for (int i = KSL_COMPARED_MAX; !result && i >= 0; i--)
		result = KSL_COMPARE(growth(b, i), growth(a, i));
	return result ? result : order_by_identity(a, b);
}

static bool add_rows(struct ksl_comparing *comparing, enum ksl_run run)
{
	const struct ksl_series *series = comparing->series[run];
	struct ksl_table *table = ksl_table_new(
		series, comparing->selection,
		series->kind->numbers_its_rows ? KSL_BY_PATTERN : ksl_pooled_grouping(series));

	comparing->tables[run] = table;
	for (size_t i = 0; table && i < table->rows.count; i++) {
		const struct ksl_row *row = &table->rows.items[i];
		struct ksl_change change = {.name = row->name,
					    .realtime = ksl_prio_is_realtime(row->prio)};

		if (row->grouping == KSL_BY_PATTERN)
			change.name = ksl_patterns_of(series)->globs.texts.items[row->key];
		*(run == KSL_BEFORE ? &change.before : &change.after) = row;
		if (!KSL_PUSH(comparing->rows, change))
			return false;
	}
	return table != NULL;
}

/* A pattern that has one and the same name in each run goes by that. */
static const char *title_of(const struct ksl_change *change)
{
	const struct ksl_row *one = change->before ? change->before : change->after;

	return !one || (change->after && strcmp(one->name, change->after->name) != 0) ? change->name
										      : one->name;
}

static void match_rows(struct ksl_comparing *comparing)
{
	struct ksl_change *rows = comparing->rows.items;
	size_t count = 0;

	ksl_sort(rows, comparing->rows.count, sizeof(*rows), order_by_identity);
	for (size_t i = 0; i < comparing->rows.count; i++) {
		if (!count || order_by_identity(&rows[count - 1], &rows[i]) != 0)
			rows[count++] = rows[i];
		else if (rows[i].before)
			rows[count - 1].before = rows[i].before;
		else
			rows[count - 1].after = rows[i].after;
	}
	for (size_t i = 0; i < count; i++) {
		rows[i].name = title_of(&rows[i]);
		find_differences(&rows[i]);
	}
	ksl_sort(rows, count, sizeof(*rows), order_by_regression);
	comparing->rows.count = count;
}

static const struct ksl_row *all_if_any(const struct ksl_table *table)
{
	return table->all.stats.count ? &table->all : NULL;
}

static bool build(struct ksl_comparing *comparing, const struct ksl_selection *selection)
{
	comparing->selection = ksl_selection_copy(selection);
	if (!comparing->selection)
		return false;
	ksl_selection_set_row(comparing->selection, NULL);
	if (!add_rows(comparing, KSL_BEFORE) || !add_rows(comparing, KSL_AFTER) ||
	    !ksl_compare_blame(comparing) || !ksl_compare_conditions(comparing))
		return false;
	match_rows(comparing);
	comparing->result = (struct ksl_comparison){
		.all = {.name = "all",
			.before = all_if_any(comparing->tables[KSL_BEFORE]),
			.after = all_if_any(comparing->tables[KSL_AFTER])},
		.rows = comparing->rows.items,
		.row_count = comparing->rows.count,
		.blame = comparing->blame.items,
		.blame_count = comparing->blame.count,
		.causes = comparing->causes.items,
		.cause_count = comparing->causes.count,
		.notes = comparing->notes.items,
		.note_count = comparing->notes.count,
	};
	find_differences(&comparing->result.all);
	return !comparing->texts.failed;
}

struct ksl_comparison *ksl_compare(const struct ksl_series *before, const struct ksl_series *after,
				   const struct ksl_selection *selection, struct ksl_error *error)
{
	return ksl_compare_with_progress(before, after, selection, NULL, NULL, error);
}

struct ksl_comparison *ksl_compare_with_progress(const struct ksl_series *before,
						 const struct ksl_series *after,
						 const struct ksl_selection *selection,
						 ksl_progress *progress, void *context,
						 struct ksl_error *error)
{
	if (strcasecmp(before->kind->metric.name, after->kind->metric.name) != 0) {
		ksl_error_set(error, "%s and %s are different metrics", before->kind->metric.name,
			      after->kind->metric.name);
		return NULL;
	}
	if (!ksl_clocks_are_comparable(&before->analysis->summary, &after->analysis->summary,
				       error))
		return NULL;

	struct ksl_comparing *comparing = calloc(1, sizeof(*comparing));

	if (!comparing) {
		ksl_no_memory(error);
		return NULL;
	}
	comparing->series[KSL_BEFORE] = before;
	comparing->series[KSL_AFTER] = after;
	comparing->progress = progress;
	comparing->context = context;
	if (build(comparing, selection))
		return &comparing->result;
	if (*comparing->failure.message)
		ksl_error_set(error, "%s", comparing->failure.message);
	else
		ksl_no_room_for_runs(before->analysis, after->analysis, error);
	ksl_comparison_free(&comparing->result);
	return NULL;
}

void ksl_comparison_free(struct ksl_comparison *comparison)
{
	struct ksl_comparing *comparing = (struct ksl_comparing *)comparison;

	if (!comparing)
		return;
	for (size_t run = 0; run < KSL_RUNS; run++)
		ksl_table_free(comparing->tables[run]);
	ksl_selection_free(comparing->selection);
	free(comparing->rows.items);
	free(comparing->blame.items);
	free(comparing->causes.items);
	free(comparing->notes.items);
	ksl_texts_release(&comparing->texts);
	free(comparing);
}
