/* SPDX-License-Identifier: LGPL-2.1-only */

#ifndef KSL_SATURATE_H
#define KSL_SATURATE_H

#include <stdint.h>

/* The sum, or the nearest number that there is. */
static inline int64_t ksl_add_saturated(int64_t a, int64_t b)
{
	int64_t sum;

	if (__builtin_add_overflow(a, b, &sum))
		return b < 0 ? INT64_MIN : INT64_MAX;
	return sum;
}

static inline int64_t ksl_from_microseconds(int64_t count)
{
	int64_t nanoseconds;

	if (__builtin_mul_overflow(count, 1000, &nanoseconds))
		return count < 0 ? INT64_MIN : INT64_MAX;
	return nanoseconds;
}

#endif
