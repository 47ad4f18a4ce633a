// SPDX-License-Identifier: LGPL-2.1-only
#include "libcore/engine/log-bucket.h"

#include <kslatency.h>

#define PRECISION 2

_Static_assert(KSL_LOG_BUCKETS(PRECISION) == KSL_HISTOGRAM_BUCKETS, "the header states the count");

size_t ksl_histogram_bucket(int64_t duration)
{
	return duration > 0 ? ksl_log_bucket(duration, PRECISION) : 0;
}

int64_t ksl_histogram_low(size_t bucket)
{
	size_t octave = bucket >> PRECISION;
	size_t shift = octave ? octave - 1 : 0;

	return (int64_t)((uint64_t)(bucket - (shift << PRECISION)) << shift);
}

int64_t ksl_histogram_high(size_t bucket)
{
	return bucket + 1 < KSL_HISTOGRAM_BUCKETS ? ksl_histogram_low(bucket + 1) - 1 : INT64_MAX;
}
