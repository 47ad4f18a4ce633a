// SPDX-License-Identifier: LGPL-2.1-only
#include "libcore/metrics/pair/measure.h"
#include "libcore/report/spreads.h"
#include "libcore/report/table-writer.h"

static bool begin(struct ksl_writing *writing)
{
	const struct ksl_report *report = writing->report;
	struct ksl_json *json = &writing->json;
	struct ksl_values layout = {0};

	*json = ksl_json_begin(writing->stream, writing->analysis);
	ksl_json_write_selection(json, report->selection, writing->unit);
	ksl_values_text(&layout, "by", ksl_grouping_name(report->grouping));
	ksl_values_text(&layout, "sort", ksl_order_name(report->order));
	ksl_values_optional(&layout, "top", (int64_t)report->top, 0);
	ksl_json_write_object(json, "layout", &layout);
	ksl_json_open_object(json, "metrics");
	return !json->failed;
}

static void add_optional_keys(struct ksl_values *values, const struct ksl_row *row)
{
	if (row->has_deadline)
		ksl_values_deadlines(values, row);
	if (row->is_approximate)
		ksl_values_boolean(values, "approximate_percentiles", true);
}

static void write_rows(struct ksl_json *json, const struct ksl_section *section, enum ksl_unit unit)
{
	struct ksl_values values = {0};
	size_t left_out = ksl_table_row_count(section->table) - section->rows_shown;

	ksl_values_statistics(&values, ksl_table_all(section->table), unit);
	add_optional_keys(&values, ksl_table_all(section->table));
	ksl_json_write_object(json, "all", &values);
	ksl_json_open_array(json, "rows");
	for (size_t i = 0; i < section->rows_shown; i++) {
		const struct ksl_row *row = ksl_table_row(section->table, i);

		values.count = 0;
		ksl_values_identity(&values, row);
		ksl_values_statistics(&values, row, unit);
		add_optional_keys(&values, row);
		ksl_json_write_object(json, NULL, &values);
	}
	ksl_json_close_array(json);
	ksl_json_write(json, "rows_left_out", json_object_new_uint64(left_out));
}

static void write_drops(struct ksl_json *json, const struct ksl_series *series)
{
	const struct ksl_drop *drops;
	size_t count = ksl_series_drops(series, &drops);
	json_object *dropped = json_object_new_object();

	for (size_t i = 0; i < count; i++)
		ksl_json_add(json, dropped, drops[i].reason,
			     json_object_new_uint64(drops[i].count));
	ksl_json_write(json, "dropped", dropped);
}

static void write_open_waits(struct ksl_json *json, const struct ksl_table *table,
			     enum ksl_unit unit)
{
	const struct ksl_open_wait *waits;
	size_t count = ksl_table_open_waits(table, &waits);

	ksl_json_open_array(json, "open");
	for (size_t i = 0; i < count; i++) {
		const struct ksl_open_wait *wait = &waits[i];
		struct ksl_row who = {
			.name = wait->name, .pid = wait->pid, .cpu = wait->cpu, .prio = wait->prio};
		struct ksl_values values = {0};

		ksl_values_identity(&values, &who);
		ksl_values_time(&values, "since", wait->since, unit);
		ksl_values_number(&values, "at_least", wait->at_least);
		ksl_json_write_object(json, NULL, &values);
	}
	ksl_json_close_array(json);
}

static void write_histogram(struct ksl_json *json, const struct ksl_histogram *histogram)
{
	ksl_json_open_array(json, "histogram");
	for (size_t bucket = 0; bucket < KSL_HISTOGRAM_BUCKETS; bucket++) {
		if (!histogram->counts[bucket])
			continue;
		struct ksl_values values = {0};

		ksl_values_bucket(&values, histogram, bucket);
		ksl_json_write_object(json, NULL, &values);
	}
	ksl_json_close_array(json);
}

static void write_pair(struct ksl_json *json, const struct ksl_series *series)
{
	const struct ksl_pair_metric *metric = series->pair;
	struct ksl_values values = {0};

	ksl_values_text(&values, "text", ksl_pair_text(metric->pair));
	ksl_values_number(&values, "starts", (int64_t)metric->seen[KSL_START].events);
	ksl_values_number(&values, "starts_passed", (int64_t)metric->seen[KSL_START].passed);
	ksl_values_number(&values, "ends", (int64_t)metric->seen[KSL_END].events);
	ksl_values_number(&values, "ends_passed", (int64_t)metric->seen[KSL_END].passed);
	ksl_json_write_object(json, "pair", &values);
	if (ksl_series_note(series))
		ksl_json_write(json, "note", json_object_new_string(ksl_series_note(series)));
}

void ksl_json_open_section(struct ksl_writing *writing, const struct ksl_section *section)
{
	struct ksl_json *json = &writing->json;

	ksl_json_open_object(json, section->metric->name);
	if (section->series->pair)
		write_pair(json, section->series);
	write_rows(json, section, writing->unit);
	write_drops(json, section->series);
	write_open_waits(json, section->table, writing->unit);
	ksl_spreads_write_json(section->series, writing->report->selection, "spread", json);
	if (section->histogram)
		write_histogram(json, section->histogram);
}

static bool write_section(struct ksl_writing *writing, const struct ksl_section *section)
{
	ksl_json_open_section(writing, section);
	ksl_json_close_object(&writing->json);
	return !writing->json.failed;
}

static bool end(struct ksl_writing *writing)
{
	ksl_json_close_object(&writing->json);
	return ksl_json_end(&writing->json);
}

const struct ksl_table_writer ksl_json_writer = {
	.begin = begin, .section = write_section, .end = end};
