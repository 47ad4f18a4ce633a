// SPDX-License-Identifier: LGPL-2.1-only

/* A CSV file is one table: that of the rows or, if histograms were asked for, of their buckets. */
#include "libcore/report/csv.h"
#include "libcore/report/table-writer.h"

static struct ksl_values row_values(const char *metric, const struct ksl_row *row,
				    enum ksl_unit unit)
{
	struct ksl_values values = {0};

	ksl_values_text(&values, "metric", metric);
	ksl_values_identity(&values, row);
	ksl_values_statistics(&values, row, unit);
	ksl_values_text(&values, "unit", ksl_unit_name(unit));
	ksl_values_deadlines(&values, row);
	return values;
}

static struct ksl_values bucket_values(const char *metric, const struct ksl_histogram *histogram,
				       size_t bucket, enum ksl_unit unit)
{
	struct ksl_values values = {0};

	ksl_values_text(&values, "metric", metric);
	ksl_values_bucket(&values, histogram, bucket);
	ksl_values_text(&values, "unit", ksl_unit_name(unit));
	return values;
}

static bool begin(struct ksl_writing *writing)
{
	struct ksl_values blank =
		writing->report->histogram
			? bucket_values(NULL, &(struct ksl_histogram){0}, 0, writing->unit)
			: row_values(NULL, &(struct ksl_row){0}, writing->unit);

	ksl_csv_header(writing->stream, &blank);
	return true;
}

static void write_buckets(const struct ksl_writing *writing, const struct ksl_section *section)
{
	for (size_t bucket = 0; bucket < KSL_HISTOGRAM_BUCKETS; bucket++) {
		if (!section->histogram->counts[bucket])
			continue;
		struct ksl_values values = bucket_values(section->metric->name, section->histogram,
							 bucket, writing->unit);

		ksl_csv_line(writing->stream, &values);
	}
}

static void write_rows(const struct ksl_writing *writing, const struct ksl_section *section)
{
	for (size_t i = 0; i < section->rows_shown; i++) {
		struct ksl_values values = row_values(
			section->metric->name, ksl_table_row(section->table, i), writing->unit);

		ksl_csv_line(writing->stream, &values);
	}
}

static bool write_section(struct ksl_writing *writing, const struct ksl_section *section)
{
	if (section->histogram)
		write_buckets(writing, section);
	else
		write_rows(writing, section);
	return true;
}

const struct ksl_table_writer ksl_csv_writer = {.begin = begin, .section = write_section};
