/* SPDX-License-Identifier: LGPL-2.1-only */

#ifndef KSL_LOG_BUCKET_H
#define KSL_LOG_BUCKET_H

#include <stddef.h>
#include <stdint.h>

#define KSL_LOG_BUCKETS(precision) ((64 - (precision)) << (precision))

/* Divides each power of two into 2^precision buckets. `value` is not negative. */
static inline size_t ksl_log_bucket(int64_t value, unsigned int precision)
{
	uint64_t at_least_one_octave = (uint64_t)value | 1U << precision;
	unsigned int shift = 63 - precision - (unsigned int)__builtin_clzll(at_least_one_octave);

	return ((size_t)shift << precision) + (size_t)(value >> shift);
}

static inline int64_t ksl_log_bucket_low(size_t bucket, unsigned int precision)
{
	size_t octave = bucket >> precision;
	size_t shift = octave ? octave - 1 : 0;

	return (int64_t)((uint64_t)(bucket - (shift << precision)) << shift);
}

static inline int64_t ksl_log_bucket_high(size_t bucket, unsigned int precision)
{
	return bucket + 1 < KSL_LOG_BUCKETS(precision)
		       ? ksl_log_bucket_low(bucket + 1, precision) - 1
		       : INT64_MAX;
}

#endif
