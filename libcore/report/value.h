/* SPDX-License-Identifier: LGPL-2.1-only */

/* Named values. One list of them makes a JSON object, a line of CSV or that CSV's header. */
#ifndef KSL_VALUE_H
#define KSL_VALUE_H

#include <kslatency.h>

#define KSL_MAX_VALUES 28

enum ksl_value_kind {
	KSL_VALUE_NONE, /* null in JSON, an empty cell in CSV */
	KSL_VALUE_TEXT,
	KSL_VALUE_NUMBER,
	KSL_VALUE_TIME, /* a string in JSON, because a reader's doubles would round it */
};

struct ksl_value {
	const char *key;
	enum ksl_value_kind kind;
	const char *text;	 /* borrowed; of a text */
	struct ksl_label digits; /* of a number or a time */
};

/* Start with `count` at 0. */
struct ksl_values {
	size_t count;
	struct ksl_value items[KSL_MAX_VALUES];
};

/* A NULL text is no value. */
void ksl_values_text(struct ksl_values *values, const char *key, const char *text);
void ksl_values_digits(struct ksl_values *values, const char *key, struct ksl_label digits);
void ksl_values_number(struct ksl_values *values, const char *key, int64_t number);
/* No value where `number` is `none`, such as KSL_NO_PID. */
void ksl_values_optional(struct ksl_values *values, const char *key, int64_t number, int64_t none);
/* With three decimals and a point, in any locale. */
void ksl_values_decimal(struct ksl_values *values, const char *key, double number);
/* The same, without them if it is whole. */
void ksl_values_amount(struct ksl_values *values, const char *key, double amount);
/* With nine decimals, so that even the smallest share is not 0. */
void ksl_values_share(struct ksl_values *values, const char *key, double share);
void ksl_values_boolean(struct ksl_values *values, const char *key, bool truth);
/* No value for the open ends, INT64_MIN and INT64_MAX. */
void ksl_values_time(struct ksl_values *values, const char *key, int64_t time, enum ksl_unit unit);

/* Adds a row's count and statistics. Without samples, only the count has a value. */
void ksl_values_statistics(struct ksl_values *values, const struct ksl_row *row,
			   enum ksl_unit unit);
/* Adds period, missed and jitter. The period of a pair is its deadline. */
void ksl_values_deadlines(struct ksl_values *values, const struct ksl_row *row);
/* Adds what tells a row from the others: name, pid, cpu and prio. */
void ksl_values_identity(struct ksl_values *values, const struct ksl_row *row);
void ksl_values_bucket(struct ksl_values *values, const struct ksl_histogram *histogram,
		       size_t bucket);
void ksl_values_gap(struct ksl_values *values, const struct ksl_gap *gap, enum ksl_unit unit);

/* "ns" or "ticks" */
const char *ksl_unit_name(enum ksl_unit unit);

#endif
