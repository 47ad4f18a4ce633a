/* SPDX-License-Identifier: LGPL-2.1-only */
#include "libcore/metrics/timer-clocks.h"

/* 18 years: more than any uptime, and less than any date. */
#define FIRST_DATE (INT64_C(1) << 59)

static bool is_date(int64_t value)
{
	return value >= FIRST_DATE;
}

static bool is_ahead(const struct ksl_timer_clocks *clocks, int64_t trace_time, int64_t now)
{
	return clocks->known[is_date(now)] &&
	       (double)trace_time - (double)now <
		       (double)clocks->offsets[is_date(now)] - KSL_SAME_CLOCK_NS;
}

/* The timers of a batch share one reading, which ages while their callbacks run. */
static bool is_stale(const struct ksl_timer_clocks *clocks, int64_t now)
{
	int64_t latest = clocks->readings[is_date(now)];

	return clocks->known[is_date(now)] && now <= latest &&
	       (uint64_t)latest - (uint64_t)now < KSL_SAME_CLOCK_NS;
}

/* A start does not name its clock. The one that lags most gives the latest, safest deadline. */
void ksl_timer_clocks_read(struct ksl_timer_clocks *clocks, int64_t trace_time, int64_t now)
{
	int64_t offset;

	if (is_ahead(clocks, trace_time, now) || is_stale(clocks, now) ||
	    __builtin_sub_overflow(trace_time, now, &offset))
		return;
	clocks->known[is_date(now)] = true;
	clocks->offsets[is_date(now)] = offset;
	clocks->readings[is_date(now)] = now;
}

bool ksl_timer_clocks_convert(const struct ksl_timer_clocks *clocks, int64_t expires, int64_t *time)
{
	if (__builtin_add_overflow(expires, clocks->offsets[is_date(expires)], time))
		*time = expires < 0 ? INT64_MIN : INT64_MAX;
	return clocks->known[is_date(expires)];
}

bool ksl_timer_clock_may_jump(const struct ksl_timer_clocks *clocks, int64_t trace_time,
			      int64_t now)
{
	return is_date(now) || is_ahead(clocks, trace_time, now);
}
