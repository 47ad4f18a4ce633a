/* SPDX-License-Identifier: LGPL-2.1-only */

/* Decimal numbers to and from text, by integer arithmetic, so that no locale changes them. */
#ifndef KSL_DECIMAL_H
#define KSL_DECIMAL_H

#include <kslatency.h>

/* `digits` with a point before the last `decimals` of them, and commas if `grouped`. */
struct ksl_label ksl_format_decimal(bool negative, uint64_t digits, int decimals, bool grouped,
				    const char *suffix);

/* With a point before the last `decimals` digits. */
static inline struct ksl_label ksl_format_fixed(int64_t digits, int decimals)
{
	return ksl_format_decimal(digits < 0, digits < 0 ? -(uint64_t)digits : (uint64_t)digits,
				  decimals, false, "");
}

struct ksl_decimal {
	int64_t whole;
	int64_t billionths;
	const char *rest; /* what follows the number and its blanks */
};

const char *ksl_skip_spaces(const char *text);
bool ksl_decimal_read(const char *text, struct ksl_decimal *number);
/* By at most a billion. False if the result is not whole, or too large. */
bool ksl_decimal_scale(struct ksl_decimal number, int64_t factor, int64_t *result);

#endif
