// SPDX-License-Identifier: LGPL-2.1-only
#include "libcore/base/array.h"
#include "libcore/base/error.h"
#include "libcore/report/output.h"
#include "libcore/report/writer.h"

static const struct ksl_writer *const writers[] = {
	[KSL_FORMAT_TEXT] = &ksl_text_writer,
	[KSL_FORMAT_JSON] = &ksl_json_writer,
	[KSL_FORMAT_CSV] = &ksl_csv_writer,
};

static bool write_section(struct ksl_writing *writing, const struct ksl_series *series)
{
	const struct ksl_report *report = writing->report;
	struct ksl_histogram histogram;

	if (report->histogram && !ksl_series_histogram(series, report->selection, &histogram))
		return false;
	struct ksl_table *table = ksl_table_new(series, report->selection, report->grouping);

	if (!table)
		return false;
	ksl_table_sort(table, report->order);
	size_t rows = ksl_table_row_count(table);
	struct ksl_section section = {
		.series = series,
		.metric = ksl_series_metric(series),
		.table = table,
		.rows_shown = report->top ? KSL_MIN(report->top, rows) : rows,
		.histogram = report->histogram ? &histogram : NULL,
	};
	bool written = writers[report->format]->section(writing, &section);

	ksl_table_free(table);
	return written;
}

bool ksl_report_write(const struct ksl_analysis *analysis, const struct ksl_report *report,
		      FILE *stream, struct ksl_error *error)
{
	const struct ksl_writer *writer = writers[report->format];
	size_t count = report->series ? report->series_count : ksl_analysis_series_count(analysis);
	struct ksl_writing writing = {
		.analysis = analysis,
		.report = report,
		.unit = ksl_analysis_summary(analysis)->unit,
		.stream = stream,
	};

	if (!writer->begin(&writing))
		return ksl_no_memory(error);
	for (size_t i = 0; i < count && !ferror(stream); i++) {
		const struct ksl_series *series =
			report->series ? report->series[i] : ksl_analysis_series(analysis, i);

		if (!write_section(&writing, series))
			return ksl_no_memory(error);
	}
	if (writer->end && !writer->end(&writing))
		return ksl_no_memory(error);
	return ksl_stream_flush(stream, "the report", error);
}
