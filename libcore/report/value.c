// SPDX-License-Identifier: LGPL-2.1-only
#include "libcore/report/value.h"

#include "libcore/base/decimal.h"

#include <assert.h>
#include <math.h>
#include <string.h>

static struct ksl_value *add(struct ksl_values *values, const char *key, enum ksl_value_kind kind)
{
	assert(values->count < KSL_MAX_VALUES);
	struct ksl_value *value = &values->items[values->count++];

	*value = (struct ksl_value){.key = key, .kind = kind};
	return value;
}

void ksl_values_text(struct ksl_values *values, const char *key, const char *text)
{
	add(values, key, text ? KSL_VALUE_TEXT : KSL_VALUE_NONE)->text = text;
}

void ksl_values_digits(struct ksl_values *values, const char *key, struct ksl_label digits)
{
	add(values, key, KSL_VALUE_NUMBER)->digits = digits;
}

void ksl_values_number(struct ksl_values *values, const char *key, int64_t number)
{
	ksl_values_digits(values, key, ksl_format_fixed(number, 0));
}

void ksl_values_optional(struct ksl_values *values, const char *key, int64_t number, int64_t none)
{
	if (number == none)
		add(values, key, KSL_VALUE_NONE);
	else
		ksl_values_number(values, key, number);
}

void ksl_values_decimal(struct ksl_values *values, const char *key, double number)
{
	double whole;
	long thousandths = lround(modf(fabs(number), &whole) * 1000);
	struct ksl_label digits;

	if (thousandths == 1000) {
		whole++;
		thousandths = 0;
	}
	snprintf(digits.text, sizeof(digits.text), "%.0f.%03ld", copysign(whole, number),
		 thousandths);
	ksl_values_digits(values, key, digits);
}

void ksl_values_amount(struct ksl_values *values, const char *key, double amount)
{
	ksl_values_decimal(values, key, amount);

	char *decimals = strstr(values->items[values->count - 1].digits.text, ".000");

	if (decimals)
		*decimals = '\0';
}

void ksl_values_share(struct ksl_values *values, const char *key, double share)
{
	ksl_values_digits(values, key, ksl_format_fixed(llround(share * 1e9), 9));
}

void ksl_values_boolean(struct ksl_values *values, const char *key, bool truth)
{
	ksl_values_digits(values, key,
			  truth ? (struct ksl_label){"true"} : (struct ksl_label){"false"});
}

void ksl_values_time(struct ksl_values *values, const char *key, int64_t time, enum ksl_unit unit)
{
	if (time == INT64_MIN || time == INT64_MAX)
		add(values, key, KSL_VALUE_NONE);
	else
		add(values, key, KSL_VALUE_TIME)->digits =
			ksl_format_time(time, unit, KSL_NANOSECONDS);
}

void ksl_values_statistics(struct ksl_values *values, const struct ksl_row *row, enum ksl_unit unit)
{
	const struct ksl_stats *stats = &row->stats;

	ksl_values_number(values, "count", (int64_t)stats->count);
	size_t measured = values->count;

	ksl_values_number(values, "min", stats->min);
	ksl_values_number(values, "max", stats->max);
	ksl_values_decimal(values, "mean", stats->mean);
	ksl_values_digits(values, "total", ksl_format_total(stats->total));
	ksl_values_decimal(values, "stddev", stats->stddev);
	ksl_values_number(values, "p50", row->percentiles.p50);
	ksl_values_number(values, "p90", row->percentiles.p90);
	ksl_values_number(values, "p99", row->percentiles.p99);
	ksl_values_number(values, "p999", row->percentiles.p999);
	ksl_values_time(values, "min_at", stats->min_at, unit);
	ksl_values_time(values, "max_at", stats->max_at, unit);
	for (size_t i = measured; !stats->count && i < values->count; i++)
		values->items[i].kind = KSL_VALUE_NONE;
}

void ksl_values_deadlines(struct ksl_values *values, const struct ksl_row *row)
{
	ksl_values_optional(values, "period", row->deadline, 0);
	ksl_values_optional(values, "missed", row->has_deadline ? (int64_t)row->missed : -1, -1);
	ksl_values_optional(values, "jitter", row->has_jitter ? row->jitter : -1, -1);
}

void ksl_values_identity(struct ksl_values *values, const struct ksl_row *row)
{
	ksl_values_text(values, "name", row->name);
	ksl_values_optional(values, "pid", row->pid, KSL_NO_PID);
	ksl_values_optional(values, "cpu", row->cpu, KSL_NO_CPU);
	ksl_values_optional(values, "prio", row->prio, KSL_NO_PRIO);
}

void ksl_values_bucket(struct ksl_values *values, const struct ksl_histogram *histogram,
		       size_t bucket)
{
	ksl_values_number(values, "low", ksl_histogram_low(bucket));
	ksl_values_number(values, "high", ksl_histogram_high(bucket));
	ksl_values_number(values, "count", (int64_t)histogram->counts[bucket]);
}

void ksl_values_gap(struct ksl_values *values, const struct ksl_gap *gap, enum ksl_unit unit)
{
	ksl_values_number(values, "cpu", gap->cpu);
	ksl_values_time(values, "start", gap->start, unit);
	ksl_values_time(values, "end", gap->end, unit);
	ksl_values_optional(values, "lost", gap->lost, KSL_LOST_UNCOUNTED);
}

const char *ksl_unit_name(enum ksl_unit unit)
{
	return unit == KSL_UNIT_NS ? "ns" : "ticks";
}
