/* SPDX-License-Identifier: LGPL-2.1-only */

/*
 * Finds the few durations among which the percentiles lie. Count all, settle, gather those that it
 * keeps, and take the percentiles of those. Start from zeros.
 */
#ifndef KSL_SIEVE_H
#define KSL_SIEVE_H

#include "libcore/engine/log-bucket.h"

#include <kslatency.h>

#define KSL_SIEVE_PRECISION 5
#define KSL_PERCENTILES 4

/* Where one of struct ksl_percentiles lies among sorted durations, from 0. */
uint64_t ksl_usual_position(uint64_t count, size_t percentile);

struct ksl_sieve {
	size_t sizes[KSL_LOG_BUCKETS(KSL_SIEVE_PRECISION)];
	bool keeps[KSL_LOG_BUCKETS(KSL_SIEVE_PRECISION)];
	size_t positions[KSL_PERCENTILES]; /* among those that are kept */
	size_t kept;
};

static inline void ksl_sieve_count(struct ksl_sieve *sieve, int64_t duration)
{
	sieve->sizes[ksl_log_bucket(duration, KSL_SIEVE_PRECISION)]++;
}

/* `count` is how many were counted, and not 0. */
void ksl_sieve_settle(struct ksl_sieve *sieve, size_t count);

static inline bool ksl_sieve_keeps(const struct ksl_sieve *sieve, int64_t duration)
{
	return sieve->keeps[ksl_log_bucket(duration, KSL_SIEVE_PRECISION)];
}

/* It reorders `kept`. */
struct ksl_percentiles ksl_sieve_percentiles(const struct ksl_sieve *sieve, int64_t *kept);

#endif
