// SPDX-License-Identifier: LGPL-2.1-only
#include "libcore/query/budget/tested-rows.h"
#include "libcore/query/compare/comparison.h"
#include "libcore/query/table.h"
#include "libcore/report/columns.h"
#include "libcore/report/comparisons.h"

#include <math.h>

#define FEW_MARK "~"
#define NAMES_WIDTH 70

struct ksl_label ksl_format_change(double change)
{
	struct ksl_label label = {""};

	if (change >= 9)
		snprintf(label.text, sizeof(label.text), "x%.0f", change + 1);
	else if (change < -0.99 || (fabs(change) > 0 && fabs(change) < 0.1))
		snprintf(label.text, sizeof(label.text), "%+.1f%%", 100 * change);
	else if (fabs(change) > 0)
		snprintf(label.text, sizeof(label.text), "%+.0f%%", 100 * change);
	else if (!isnan(change))
		label.text[0] = '=';
	return label;
}

static struct ksl_phrase name_of(const struct ksl_change *change)
{
	return ksl_describe_row(change->after ? change->after : change->before);
}

static void add_statistic(struct ksl_columns *columns, const struct ksl_difference *difference,
			  enum ksl_run run, const enum ksl_unit *unit, bool *marked)
{
	int64_t value = run == KSL_BEFORE ? difference->before : difference->after;
	bool few = run == KSL_BEFORE ? difference->few_before : difference->few_after;
	struct ksl_label number = unit ? ksl_format_duration((double)value, *unit)
				       : ksl_format_count((uint64_t)value);
	struct ksl_phrase cell;

	*marked |= few;
	snprintf(cell.text, sizeof(cell.text), "%s%s", few ? FEW_MARK : "", number.text);
	ksl_columns_cell(columns, cell.text);
	ksl_columns_cell(columns,
			 ksl_format_change(run == KSL_AFTER ? difference->change : NAN).text);
}

/* A line for each run that has the row. */
static void add_change(struct ksl_columns *columns, const struct ksl_change *change,
		       enum ksl_unit unit, bool *marked)
{
	static const char *const alone[KSL_RUNS] = {"went", "came"};
	bool in_both = change->before && change->after;

	for (enum ksl_run run = 0; run < KSL_RUNS; run++) {
		const struct ksl_row *row = run == KSL_BEFORE ? change->before : change->after;

		if (!row)
			continue;
		ksl_columns_cell(columns, in_both && run == KSL_AFTER ? "" : name_of(change).text);
		ksl_columns_cell(columns, in_both ? ksl_run_names[run] : alone[run]);
		for (size_t i = 0; i < KSL_COMPARED_STATISTICS; i++)
			add_statistic(columns, &change->differences[i], run,
				      i == KSL_COMPARED_COUNT ? NULL : &unit, marked);
		ksl_columns_cell(columns,
				 row->longest_open > row->stats.max
					 ? ksl_format_duration((double)row->longest_open, unit).text
					 : "");
	}
}

static bool write_rows(const struct ksl_compared_metric *compared, bool *marked, FILE *stream)
{
	const struct ksl_comparison *comparison = compared->comparison;
	struct ksl_columns columns = {0};

	ksl_columns_add(&columns, compared->metric->row_title, KSL_ALIGN_LEFT);
	ksl_columns_add(&columns, "", KSL_ALIGN_LEFT);
	for (size_t i = 0; i < KSL_COMPARED_STATISTICS; i++) {
		ksl_columns_add(&columns, ksl_order_name(ksl_compared_statistics[i]),
				KSL_ALIGN_RIGHT);
		ksl_columns_add(&columns, "", KSL_ALIGN_LEFT);
	}
	ksl_columns_add(&columns, "still open", KSL_ALIGN_RIGHT);
	for (size_t i = 0; i < compared->rows_shown; i++)
		add_change(&columns, &comparison->rows[i], compared->unit, marked);
	if (comparison->row_count > 1)
		add_change(&columns, &comparison->all, compared->unit, marked);
	return ksl_columns_write(&columns, stream);
}

/* Names the rows that are left out and that only this run has. */
static void write_lone_rows(const struct ksl_compared_metric *compared, enum ksl_run run,
			    FILE *stream)
{
	size_t unnamed = 0;
	int width = 0;

	for (size_t i = compared->rows_shown; i < compared->comparison->row_count; i++) {
		const struct ksl_change *change = &compared->comparison->rows[i];

		if (run == KSL_BEFORE ? change->after : change->before)
			continue;
		if (!width)
			width = fprintf(stream, "      %s: %s", run == KSL_BEFORE ? "went" : "came",
					name_of(change).text);
		else if (width < NAMES_WIDTH)
			width += fprintf(stream, ", %s", name_of(change).text);
		else
			unnamed++;
	}
	if (unnamed)
		fprintf(stream, " and %s more", ksl_format_count(unnamed).text);
	if (width)
		putc('\n', stream);
}

static void write_left_out(const struct ksl_compared_metric *compared, FILE *stream)
{
	const struct ksl_comparison *comparison = compared->comparison;
	size_t count = comparison->row_count - compared->rows_shown;
	const struct ksl_change *best = NULL;

	ksl_write_left_out(stream, count, "row");
	for (size_t i = compared->rows_shown; i < comparison->row_count; i++) {
		if (comparison->rows[i].differences[KSL_COMPARED_MAX].change < 0)
			best = &comparison->rows[i];
	}
	if (best) {
		const struct ksl_difference *max = &best->differences[KSL_COMPARED_MAX];

		fprintf(stream, "      most improved: %s, max from %s to %s (%s)\n",
			name_of(best).text,
			ksl_format_duration((double)max->before, compared->unit).text,
			ksl_format_duration((double)max->after, compared->unit).text,
			ksl_format_change(max->change).text);
	}
	write_lone_rows(compared, KSL_AFTER, stream);
	write_lone_rows(compared, KSL_BEFORE, stream);
}

static void add_blame(struct ksl_columns *columns, int64_t time, double share, enum ksl_unit unit)
{
	ksl_columns_cell(columns, time ? ksl_format_duration((double)time, unit).text : "-");
	ksl_columns_cell(columns, time ? ksl_format_share(share).text : "");
}

static bool write_blame(const struct ksl_compared_metric *compared, FILE *stream)
{
	const struct ksl_comparison *comparison = compared->comparison;
	struct ksl_columns columns = {0};

	ksl_columns_add(&columns, "causes from p99 up", KSL_ALIGN_LEFT);
	for (size_t run = 0; run < KSL_RUNS; run++) {
		ksl_columns_add(&columns, ksl_run_names[run], KSL_ALIGN_RIGHT);
		ksl_columns_add(&columns, "", KSL_ALIGN_RIGHT);
	}
	for (size_t i = 0; i < KSL_MIN(comparison->cause_count, compared->most_causes); i++) {
		const struct ksl_blame_change *cause = &comparison->causes[i];

		ksl_columns_cell(&columns, cause->label);
		add_blame(&columns, cause->before, cause->share_before, compared->unit);
		add_blame(&columns, cause->after, cause->share_after, compared->unit);
	}
	if (comparison->cause_count)
		putc('\n', stream);
	return ksl_columns_write(&columns, stream);
}

bool ksl_comparison_write_text(const struct ksl_compared_metric *compared, bool *marked,
			       FILE *stream)
{
	const struct ksl_comparison *comparison = compared->comparison;

	fprintf(stream, "\n%s: %s\n", compared->metric->name, compared->metric->summary);
	for (size_t i = 0; i < comparison->note_count; i++)
		fprintf(stream, "  ! %s\n", comparison->notes[i]);
	if (compared->is_missing)
		return true;
	if (!comparison->row_count)
		fputs("  no samples in either run\n", stream);
	if (!write_rows(compared, marked, stream))
		return false;
	write_left_out(compared, stream);
	return write_blame(compared, stream);
}

void ksl_comparison_write_legend(FILE *stream)
{
	fprintf(stream, FEW_MARK " rests on too few samples: p50 needs %s, and p99 %s.\n",
		ksl_format_count(ksl_samples_needed(KSL_SORT_P50)).text,
		ksl_format_count(ksl_samples_needed(KSL_SORT_P99)).text);
}
