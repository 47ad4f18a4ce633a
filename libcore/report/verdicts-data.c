// SPDX-License-Identifier: LGPL-2.1-only

/* Verdicts as JSON and CSV. */
#include "libcore/base/text.h"
#include "libcore/query/table.h"
#include "libcore/report/csv.h"
#include "libcore/report/explanation-json.h"
#include "libcore/report/spreads.h"
#include "libcore/report/verdicts.h"

static void add_verdict(struct ksl_values *values, const struct ksl_verdict *verdict)
{
	const struct ksl_budget *budget = verdict->budget;

	ksl_values_text(values, "rule", budget->text);
	ksl_values_text(values, "metric", budget->metric);
	ksl_values_text(values, "statistic", ksl_order_name(budget->statistic));
	ksl_values_text(values, "verdict", ksl_verdict_name(verdict));
	ksl_values_text(values, "missing",
			ksl_verdict_has_doubt(verdict) ? verdict->doubt.message : NULL);
}

static void add_tested_row(struct ksl_values *values, const struct ksl_budget *budget,
			   const struct ksl_tested_row *result)
{
	uint64_t count = result->row.stats.count;

	ksl_values_identity(values, &result->row);
	ksl_values_number(values, "count", (int64_t)count);
	ksl_values_amount(values, "value", result->value);
	ksl_values_amount(values, "limit", result->limit);
	if (budget->relative)
		ksl_values_amount(values, "baseline", result->baseline);
	else
		ksl_values_text(values, "baseline", NULL);
	ksl_values_boolean(values, "broken", result->broken);
	ksl_values_boolean(values, "open", result->open);
	ksl_values_boolean(values, "few", count < ksl_samples_needed(budget->statistic));
}

static void add_unmeasured(struct ksl_values *values, struct ksl_unmeasured counts,
			   const char *open_key)
{
	ksl_values_number(values, "dropped", (int64_t)counts.dropped);
	ksl_values_number(values, open_key, (int64_t)counts.open);
}

static void write_json_row(const struct ksl_verdict *verdict, const struct ksl_tested_row *result,
			   struct ksl_json *json)
{
	struct ksl_values values = {0};

	add_tested_row(&values, verdict->budget, result);
	add_unmeasured(&values, result->unmeasured, "open_count");
	if (result->runs_after.runs)
		ksl_values_share(&values, "p", result->chance);
	ksl_json_open_line(json, NULL);
	ksl_json_write_members(json, &values);
	if (result->runs_after.runs) {
		ksl_spread_write_json(&result->runs_before, "runs_before", json);
		ksl_spread_write_json(&result->runs_after, "runs_after", json);
	}
	ksl_json_close_object(json);
}

static void write_json(const struct ksl_verdict *verdict, struct ksl_json *json)
{
	struct ksl_values values = {0};

	ksl_json_open_object(json, NULL);
	add_verdict(&values, verdict);
	add_unmeasured(&values, verdict->unmeasured, "open");
	if (verdict->run) {
		ksl_values_text(&values, "run", verdict->run);
		ksl_values_number(&values, "run_number", (int64_t)verdict->run_number);
	}
	if (ksl_verdict_note(verdict))
		ksl_values_text(&values, "note", ksl_verdict_note(verdict));
	ksl_json_write_members(json, &values);
	ksl_json_open_array(json, "rows");
	for (size_t i = 0; i < verdict->tested.count; i++)
		write_json_row(verdict, &verdict->tested.items[i], json);
	ksl_json_close_array(json);
	if (verdict->explanation)
		ksl_json_write_explanation(json, "sample", verdict->explanation);
	if (verdict->blame && verdict->blame->root_cause_count)
		ksl_json_write_part(json, "first_cause", verdict->blame->root_causes,
				    KSL_WITH_TASKS);
	ksl_json_close_object(json);
}

void ksl_verdicts_write_json(const struct ksl_verdicts *verdicts, struct ksl_json *json)
{
	ksl_json_open_array(json, "budgets");
	for (size_t i = 0; i < verdicts->count; i++)
		write_json(&verdicts->items[i], json);
	ksl_json_close_array(json);
}

/* A verdict without rows has one line all the same. */
static struct ksl_values csv_values(const struct ksl_verdict *verdict, size_t index)
{
	bool exists = index < verdict->tested.count;
	struct ksl_values values = {0};

	add_verdict(&values, verdict);
	ksl_values_text(&values, "unit", ksl_unit_name(verdict->unit));

	size_t first = values.count;

	add_tested_row(&values, verdict->budget,
		       exists ? &verdict->tested.items[index] : &(struct ksl_tested_row){0});
	for (size_t i = first; !exists && i < values.count; i++)
		values.items[i].kind = KSL_VALUE_NONE;
	add_unmeasured(&values,
		       exists ? verdict->tested.items[index].unmeasured : verdict->unmeasured,
		       "open_count");
	return values;
}

void ksl_verdicts_write_csv(const struct ksl_verdicts *verdicts, FILE *stream)
{
	for (size_t i = 0; i < verdicts->count; i++) {
		const struct ksl_verdict *verdict = &verdicts->items[i];

		for (size_t row = 0; row < KSL_MAX(verdict->tested.count, 1); row++) {
			struct ksl_values values = csv_values(verdict, row);

			if (!i && !row)
				ksl_csv_header(stream, &values);
			ksl_csv_line(stream, &values);
		}
	}
}
