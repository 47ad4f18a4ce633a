// SPDX-License-Identifier: LGPL-2.1-only

/* Comparisons as JSON and CSV. */
#include "libcore/report/comparisons.h"
#include "libcore/report/csv.h"

#include <math.h>

static const struct {
	const char *before, *after, *change, *few_before, *few_after;
} keys[KSL_COMPARED_STATISTICS] = {
	{"count_before", "count_after", "count_change_percent", NULL, NULL},
	{"p50_before", "p50_after", "p50_change_percent", "p50_few_before", "p50_few_after"},
	{"p99_before", "p99_after", "p99_change_percent", "p99_few_before", "p99_few_after"},
	{"max_before", "max_after", "max_change_percent", NULL, NULL},
};

static void add_if(struct ksl_values *values, bool exists, const char *key, int64_t number)
{
	if (exists)
		ksl_values_number(values, key, number);
	else
		ksl_values_text(values, key, NULL);
}

static void add_differences(struct ksl_values *values, const struct ksl_change *change)
{
	for (size_t i = 0; i < KSL_COMPARED_STATISTICS; i++) {
		const struct ksl_difference *difference = &change->differences[i];
		bool is_count = i == KSL_COMPARED_COUNT;

		add_if(values, change->before || is_count, keys[i].before, difference->before);
		add_if(values, change->after || is_count, keys[i].after, difference->after);
		if (isnan(difference->change))
			ksl_values_text(values, keys[i].change, NULL);
		else
			ksl_values_decimal(values, keys[i].change, 100 * difference->change);
		if (keys[i].few_before) {
			ksl_values_boolean(values, keys[i].few_before, difference->few_before);
			ksl_values_boolean(values, keys[i].few_after, difference->few_after);
		}
	}
}

static void add_open(struct ksl_values *values, const struct ksl_change *change)
{
	const struct ksl_row *before = change->before, *after = change->after;

	add_if(values, before && before->open_count, "open_before",
	       before ? before->longest_open : 0);
	add_if(values, after && after->open_count, "open_after", after ? after->longest_open : 0);
}

static void add_row(struct ksl_values *values, const struct ksl_change *change)
{
	const char *alone = change->after ? "came" : "went";

	ksl_values_text(values, "name", change->name);
	ksl_values_boolean(values, "rt", change->realtime);
	ksl_values_text(values, "status", change->before && change->after ? "both" : alone);
	add_differences(values, change);
}

static void write_blame(struct ksl_json *json, const char *key,
			const struct ksl_blame_change *causes, size_t count)
{
	ksl_json_open_array(json, key);
	for (size_t i = 0; i < count; i++) {
		const struct ksl_blame_change *cause = &causes[i];
		struct ksl_values values = {0};

		ksl_values_text(&values, "kind", cause->kind);
		ksl_values_text(&values, "name", cause->name);
		ksl_values_text(&values, "label", cause->label);
		ksl_values_number(&values, "before", cause->before);
		ksl_values_number(&values, "after", cause->after);
		ksl_values_share(&values, "share_before", cause->share_before);
		ksl_values_share(&values, "share_after", cause->share_after);
		ksl_json_write_object(json, NULL, &values);
	}
	ksl_json_close_array(json);
}

void ksl_comparison_write_json(const struct ksl_compared_metric *compared, struct ksl_json *json)
{
	const struct ksl_comparison *comparison = compared->comparison;
	struct ksl_values values = {0};

	ksl_json_open_object(json, compared->metric->name);
	add_differences(&values, &comparison->all);
	add_open(&values, &comparison->all);
	ksl_json_write_object(json, "all", &values);
	ksl_json_open_array(json, "rows");
	for (size_t i = 0; i < compared->rows_shown; i++) {
		values.count = 0;
		add_row(&values, &comparison->rows[i]);
		add_open(&values, &comparison->rows[i]);
		ksl_json_write_object(json, NULL, &values);
	}
	ksl_json_close_array(json);
	ksl_json_write(json, "rows_left_out",
		       json_object_new_uint64(comparison->row_count - compared->rows_shown));
	write_blame(json, "causes", comparison->causes, comparison->cause_count);
	write_blame(json, "blame", comparison->blame, comparison->blame_count);
	ksl_json_write(json, "notes",
		       ksl_json_strings(json, comparison->notes, comparison->note_count));
	ksl_json_close_object(json);
}

static struct ksl_values csv_values(const char *metric, const struct ksl_change *change,
				    enum ksl_unit unit)
{
	struct ksl_values values = {0};

	ksl_values_text(&values, "metric", metric);
	add_row(&values, change);
	ksl_values_text(&values, "unit", ksl_unit_name(unit));
	add_open(&values, change);
	return values;
}

void ksl_comparison_write_csv_header(FILE *stream)
{
	struct ksl_values blank = csv_values(NULL, &(struct ksl_change){0}, KSL_UNIT_NS);

	ksl_csv_header(stream, &blank);
}

void ksl_comparison_write_csv(const struct ksl_compared_metric *compared, FILE *stream)
{
	for (size_t i = 0; i < compared->rows_shown; i++) {
		struct ksl_values values = csv_values(
			compared->metric->name, &compared->comparison->rows[i], compared->unit);

		ksl_csv_line(stream, &values);
	}
}
