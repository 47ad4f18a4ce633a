// SPDX-License-Identifier: LGPL-2.1-only
#include "libcore/engine/series.h"
#include "libcore/query/selection.h"
#include "libcore/query/table.h"
#include "libcore/report/columns.h"
#include "libcore/report/spreads.h"
#include "libcore/report/summary.h"
#include "libcore/report/table-writer.h"

#define MOST_OPEN_WAITS 5
#define BUCKETS_PER_LINE 4 /* a power of two */

/* The columns of durations. Some appear only when the rows are sorted by them. */
static const struct {
	enum ksl_order statistic;
	bool always;
} durations[] = {
	{KSL_SORT_MIN, true},	{KSL_SORT_MEAN, true}, {KSL_SORT_STDDEV, false},
	{KSL_SORT_P50, true},	{KSL_SORT_P90, false}, {KSL_SORT_P99, true},
	{KSL_SORT_P999, false}, {KSL_SORT_MAX, true},  {KSL_SORT_TOTAL, true},
};

static bool shows_duration(const struct ksl_writing *writing, size_t column)
{
	return durations[column].always || durations[column].statistic == writing->report->order;
}

static const char *row_title(enum ksl_grouping grouping, const struct ksl_metric *metric)
{
	const char *const titles[] = {
		[KSL_BY_ROW] = metric->row_title, [KSL_BY_TASK] = "task",
		[KSL_BY_NAME] = "task name",	  [KSL_BY_CPU] = "CPU",
		[KSL_BY_PRIO] = "priority",	  [KSL_BY_CLASS] = "task name",
		[KSL_BY_PATTERN] = "pattern",
	};

	return titles[grouping];
}

static void add_identity_columns(struct ksl_columns *columns, const char *title)
{
	ksl_columns_add(columns, title, KSL_ALIGN_LEFT);
	ksl_columns_add(columns, "pid", KSL_ALIGN_RIGHT);
	ksl_columns_add(columns, "priority", KSL_ALIGN_LEFT);
}

static void add_identity(struct ksl_columns *columns, const char *name, int pid, int prio)
{
	struct ksl_label number = {""};

	if (pid != KSL_NO_PID)
		snprintf(number.text, sizeof(number.text), "%d", pid);
	ksl_columns_cell(columns, name);
	ksl_columns_cell(columns, number.text);
	ksl_columns_cell(columns, ksl_format_prio(prio).text);
}

static void add_deadline_columns(struct ksl_columns *columns, const struct ksl_series *series)
{
	ksl_columns_add(columns, series->pair ? "deadline" : "period", KSL_ALIGN_RIGHT);
	ksl_columns_add(columns, "missed", KSL_ALIGN_RIGHT);
	if (!series->pair)
		ksl_columns_add(columns, "jitter", KSL_ALIGN_RIGHT);
}

static void add_deadlines(struct ksl_columns *columns, const struct ksl_series *series,
			  const struct ksl_row *row, enum ksl_unit unit)
{
	ksl_columns_cell(columns, row->deadline
					  ? ksl_format_duration((double)row->deadline, unit).text
					  : "");
	ksl_columns_cell(columns, ksl_format_count(row->missed).text);
	if (!series->pair)
		ksl_columns_cell(
			columns,
			row->has_jitter ? ksl_format_duration((double)row->jitter, unit).text : "");
}

static void add_statistics(struct ksl_columns *columns, const struct ksl_writing *writing,
			   const struct ksl_series *series, const struct ksl_row *row)
{
	enum ksl_unit unit = writing->unit;

	ksl_columns_cell(columns, ksl_format_count(row->stats.count).text);
	if (row->has_deadline)
		add_deadlines(columns, series, row, unit);
	for (size_t i = 0; i < KSL_LENGTH(durations); i++) {
		double duration = ksl_row_statistic(row, durations[i].statistic);

		if (shows_duration(writing, i))
			ksl_columns_cell(columns, ksl_format_duration(duration, unit).text);
	}
	ksl_columns_cell(columns, ksl_format_time(row->stats.max_at, unit, KSL_NANOSECONDS).text);
}

static bool write_rows(const struct ksl_writing *writing, const struct ksl_section *section)
{
	enum ksl_grouping grouping = writing->report->grouping;
	size_t rows = ksl_table_row_count(section->table);
	struct ksl_columns columns = {0};

	add_identity_columns(&columns, row_title(grouping, section->metric));
	ksl_columns_add(&columns, "count", KSL_ALIGN_RIGHT);
	if (ksl_series_has_deadlines(section->series))
		add_deadline_columns(&columns, section->series);
	for (size_t i = 0; i < KSL_LENGTH(durations); i++) {
		if (shows_duration(writing, i))
			ksl_columns_add(&columns, ksl_order_name(durations[i].statistic),
					KSL_ALIGN_RIGHT);
	}
	ksl_columns_add(&columns, "worst ends at", KSL_ALIGN_RIGHT);

	for (size_t i = 0; i < section->rows_shown; i++) {
		const struct ksl_row *row = ksl_table_row(section->table, i);

		add_identity(&columns, row->name, row->pid,
			     grouping == KSL_BY_PRIO ? KSL_NO_PRIO : row->prio);
		add_statistics(&columns, writing, section->series, row);
	}
	if (rows != 1) {
		add_identity(&columns, "(all)", KSL_NO_PID, KSL_NO_PRIO);
		add_statistics(&columns, writing, section->series, ksl_table_all(section->table));
	}
	if (!ksl_columns_write(&columns, writing->stream))
		return false;
	ksl_write_left_out(writing->stream, rows - section->rows_shown, "row");
	return true;
}

static bool write_open_waits(const struct ksl_writing *writing, const struct ksl_table *table)
{
	const struct ksl_open_wait *waits;
	size_t count = ksl_table_open_waits(table, &waits);
	size_t most = writing->report->top ? KSL_MIN(writing->report->top, MOST_OPEN_WAITS)
					   : MOST_OPEN_WAITS;
	size_t shown = KSL_MIN(ksl_table_long_open_waits(table), most);
	enum ksl_unit unit = writing->unit;
	struct ksl_columns columns = {0};

	add_identity_columns(&columns, "still open at the end");
	ksl_columns_add(&columns, "at least", KSL_ALIGN_RIGHT);
	ksl_columns_add(&columns, "since", KSL_ALIGN_RIGHT);
	for (size_t i = 0; i < shown; i++) {
		const struct ksl_open_wait *wait = &waits[i];

		add_identity(&columns, wait->name, wait->pid, wait->prio);
		ksl_columns_cell(&columns, ksl_format_duration((double)wait->at_least, unit).text);
		ksl_columns_cell(&columns,
				 ksl_format_time(wait->since, unit, KSL_NANOSECONDS).text);
	}
	if (!ksl_columns_write(&columns, writing->stream))
		return false;
	if (shown < count)
		fprintf(writing->stream, "  %s%s open at the end, for at most %s so far\n",
			ksl_format_count(count - shown).text, shown ? " more" : "",
			ksl_format_duration((double)waits[shown].at_least, unit).text);
	return true;
}

static void write_drops(const struct ksl_writing *writing, const struct ksl_series *series)
{
	const struct ksl_drop *drops;
	size_t count = ksl_series_drops(series, &drops);

	if (!count)
		return;
	fputs(ksl_selection_narrows(writing->report->selection) ? "  dropped in the whole trace:"
								: "  dropped:",
	      writing->stream);
	ksl_write_drops(writing->stream, drops, count);
}

/* As wide as its share of `largest`, and never invisible: the rare samples matter most. */
static const char *bar(uint64_t count, uint64_t largest)
{
	static const char full[] = "########################################";
	size_t width = sizeof(full) - 1;

	return full + width - (count * width + largest - 1) / largest;
}

static bool write_histogram(const struct ksl_writing *writing, const struct ksl_section *section)
{
	const struct ksl_stats *stats = &ksl_table_all(section->table)->stats;
	uint64_t counts[KSL_HISTOGRAM_BUCKETS / BUCKETS_PER_LINE] = {0};
	uint64_t largest = 1;
	struct ksl_columns columns = {0};

	for (size_t bucket = 0; bucket < KSL_HISTOGRAM_BUCKETS; bucket++) {
		uint64_t *count = &counts[bucket / BUCKETS_PER_LINE];

		*count += section->histogram->counts[bucket];
		largest = KSL_MAX(largest, *count);
	}
	ksl_columns_add(&columns, "from", KSL_ALIGN_RIGHT);
	ksl_columns_add(&columns, "to", KSL_ALIGN_RIGHT);
	ksl_columns_add(&columns, "count", KSL_ALIGN_RIGHT);
	ksl_columns_add(&columns, "", KSL_ALIGN_LEFT);
	for (size_t line = ksl_histogram_bucket(stats->min) / BUCKETS_PER_LINE;
	     line <= ksl_histogram_bucket(stats->max) / BUCKETS_PER_LINE; line++) {
		double low = (double)ksl_histogram_low(line * BUCKETS_PER_LINE);
		double high = (double)ksl_histogram_high((line + 1) * BUCKETS_PER_LINE - 1);

		ksl_columns_cell(&columns, ksl_format_duration(low, writing->unit).text);
		ksl_columns_cell(&columns, ksl_format_duration(high, writing->unit).text);
		ksl_columns_cell(&columns, ksl_format_count(counts[line]).text);
		ksl_columns_cell(&columns, bar(counts[line], largest));
	}
	putc('\n', writing->stream);
	return ksl_columns_write(&columns, writing->stream);
}

static bool begin(struct ksl_writing *writing)
{
	return ksl_summary_write(writing->analysis, writing->report->selection, writing->stream);
}

static bool write_section(struct ksl_writing *writing, const struct ksl_section *section)
{
	bool has_samples = ksl_table_all(section->table)->stats.count > 0;

	fprintf(writing->stream, "\n%s: %s\n", section->metric->name, section->metric->summary);
	if (ksl_series_note(section->series))
		fprintf(writing->stream, "  no samples: %s\n", ksl_series_note(section->series));
	else if (!has_samples)
		fputs("  no samples\n", writing->stream);
	else if (!write_rows(writing, section))
		return false;
	if (!write_open_waits(writing, section->table))
		return false;
	write_drops(writing, section->series);
	if (!ksl_spreads_write_text(section->series, writing->report->selection, "",
				    writing->stream))
		return false;
	return !has_samples || !section->histogram || write_histogram(writing, section);
}

const struct ksl_table_writer ksl_text_writer = {.begin = begin, .section = write_section};
