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
	return ksl_log_bucket_low(bucket, PRECISION);
}

int64_t ksl_histogram_high(size_t bucket)
{
	return ksl_log_bucket_high(bucket, PRECISION);
}
