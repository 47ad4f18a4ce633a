// SPDX-License-Identifier: LGPL-2.1-only
#include "libcore/analysis/analysis.h"
#include "libcore/base/error.h"
#include "libcore/base/parallel.h"
#include "libcore/report/table-writer.h"

#include <stdatomic.h>
#include <stdlib.h>

static const struct ksl_table_writer *const writers[] = {
	[KSL_FORMAT_TEXT] = &ksl_text_writer,
	[KSL_FORMAT_JSON] = &ksl_json_writer,
	[KSL_FORMAT_CSV] = &ksl_csv_writer,
	[KSL_FORMAT_HTML] = &ksl_html_writer,
};

/* Each metric takes two steps: it is worked out, and written. */
struct steps {
	ksl_progress *progress;
	void *context;
	size_t count;
	atomic_size_t begun;
	atomic_bool cancelled;
};

/* False once the report is cancelled. */
static bool begin_step(struct steps *steps)
{
	if (steps->progress &&
	    !steps->progress((double)steps->begun++ / (double)steps->count, steps->context))
		steps->cancelled = true;
	return !steps->cancelled;
}

/* What is worked out for one metric before anything is written. */
struct result {
	const struct ksl_series *series;
	const struct ksl_report *report;
	struct steps *steps;
	struct ksl_table *table; /* NULL if memory ran out, or the report is cancelled */
	struct ksl_histogram histogram;
};

static void query(size_t index, void *context)
{
	struct result *result = ((struct result **)context)[index];
	const struct ksl_report *report = result->report;

	if (!begin_step(result->steps))
		return;
	if (report->histogram &&
	    !ksl_series_histogram(result->series, report->selection, &result->histogram))
		return;
	result->table = ksl_table_new(result->series, report->selection, report->grouping);
	if (result->table && report->order != KSL_SORT_MAX)
		ksl_table_sort(result->table, report->order);
}

static int order_largest_first(const void *a, const void *b)
{
	const struct result *const *left = a, *const *right = b;

	return KSL_COMPARE(ksl_series_count((*right)->series), ksl_series_count((*left)->series));
}

/* The largest goes first, so that both threads finish together. */
static bool query_all(struct result *results, size_t count)
{
	struct result **queue = ksl_array_new(count, sizeof(*queue));

	if (!queue)
		return false;
	for (size_t i = 0; i < count; i++)
		queue[i] = &results[i];
	ksl_sort(queue, count, sizeof(*queue), order_largest_first);
	ksl_in_parallel(count, query, queue);
	free(queue);
	return true;
}

static bool write_section(struct ksl_writing *writing, const struct result *result)
{
	const struct ksl_report *report = writing->report;
	size_t rows = ksl_table_row_count(result->table);
	struct ksl_section section = {
		.series = result->series,
		.metric = ksl_series_metric(result->series),
		.table = result->table,
		.rows_shown = report->top ? KSL_MIN(report->top, rows) : rows,
		.histogram = report->histogram ? &result->histogram : NULL,
	};

	return writers[report->format]->section(writing, &section);
}

static bool write_results(struct ksl_writing *writing, const struct result *results, size_t count)
{
	const struct ksl_table_writer *writer = writers[writing->report->format];
	bool written = writer->begin(writing);

	for (size_t i = 0; written && i < count && !ferror(writing->stream); i++)
		written = results[i].table && begin_step(results[i].steps) &&
			  write_section(writing, &results[i]);
	return written && (!writer->end || writer->end(writing));
}

static bool can_be_written(const struct ksl_analysis *analysis, const struct ksl_report *report,
			   size_t count, struct ksl_error *error)
{
	if ((size_t)report->format >= KSL_LENGTH(writers) || !writers[report->format])
		return KSL_FAIL(error, "tables alone are text, JSON, CSV or HTML");
	for (size_t i = 0; report->grouping != KSL_BY_ROW && report->grouping != KSL_BY_PATTERN &&
			   ksl_analysis_is_summary(analysis) && i < count;
	     i++) {
		const struct ksl_series *series =
			report->series ? report->series[i] : ksl_analysis_series(analysis, i);

		if (series->kind->rows !=
		    (report->grouping == KSL_BY_CPU ? KSL_BY_CPU : KSL_BY_TASK))
			return KSL_FAIL(error, "a summary does not keep %s samples by %s",
					series->kind->metric.name,
					ksl_grouping_name(report->grouping));
	}
	return true;
}

bool ksl_report_write(const struct ksl_analysis *analysis, const struct ksl_report *report,
		      FILE *stream, struct ksl_error *error)
{
	return ksl_report_write_with_progress(analysis, report, NULL, NULL, stream, error);
}

bool ksl_report_write_with_progress(const struct ksl_analysis *analysis,
				    const struct ksl_report *report, ksl_progress *progress,
				    void *context, FILE *stream, struct ksl_error *error)
{
	size_t count = report->series ? report->series_count : ksl_analysis_series_count(analysis);
	struct result *results = ksl_array_new(count, sizeof(*results));
	struct steps steps = {.progress = progress, .context = context, .count = 2 * count};
	struct ksl_writing writing = {
		.analysis = analysis,
		.report = report,
		.unit = ksl_analysis_summary(analysis)->unit,
		.stream = stream,
	};

	if (!results)
		return ksl_no_memory(error);
	if (!can_be_written(analysis, report, count, error)) {
		free(results);
		return false;
	}
	for (size_t i = 0; i < count; i++) {
		results[i].series =
			report->series ? report->series[i] : ksl_analysis_series(analysis, i);
		results[i].report = report;
		results[i].steps = &steps;
	}

	bool written = query_all(results, count) && write_results(&writing, results, count);

	for (size_t i = 0; i < count; i++)
		ksl_table_free(results[i].table);
	free(results);
	if (steps.cancelled)
		return KSL_FAIL(error, "cancelled");
	return written ? ksl_stream_flush(stream, "the report", error)
		       : ksl_no_room(analysis->system.storage, error);
}
