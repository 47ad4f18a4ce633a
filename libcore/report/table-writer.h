/* SPDX-License-Identifier: LGPL-2.1-only */

/* One format of ksl_report_write(). Each step is false when memory runs out. */
#ifndef KSL_TABLE_WRITER_H
#define KSL_TABLE_WRITER_H

#include "libcore/report/json.h"

struct ksl_writing {
	const struct ksl_analysis *analysis;
	const struct ksl_report *report;
	enum ksl_unit unit;
	FILE *stream;
	struct ksl_json json; /* the JSON writer's own */
};

/* What a report holds about one metric. */
struct ksl_section {
	const struct ksl_series *series;
	const struct ksl_metric *metric;
	const struct ksl_table *table;
	size_t rows_shown;
	const struct ksl_histogram *histogram; /* NULL unless it was asked for */
};

struct ksl_table_writer {
	bool (*begin)(struct ksl_writing *writing);
	bool (*section)(struct ksl_writing *writing, const struct ksl_section *section);
	bool (*end)(struct ksl_writing *writing); /* optional */
};

extern const struct ksl_table_writer ksl_text_writer, ksl_json_writer, ksl_csv_writer,
	ksl_html_writer;

/* Writes a metric in JSON, and leaves its object open. */
void ksl_json_open_section(struct ksl_writing *writing, const struct ksl_section *section);

#endif
