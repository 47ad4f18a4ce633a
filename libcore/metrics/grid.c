// SPDX-License-Identifier: LGPL-2.1-only
#include "libcore/metrics/grid.h"

#include "libcore/metrics/timer-clocks.h"

#include <stdlib.h>

#define SHORTEST_PERIOD_NS 10000
#define LONGEST_STEP_NS (INT64_C(1) << 50)
#define MOST_WAITS_IN_A_JOB 4
#define LONGEST_WAIT_IN_PERIODS 1.25 /* a clock's reading errs late */
#define REFILL_ERRORS_IN_A_PERIOD 16

/* 0 unless both are of one kind of timer, and in order. */
static int64_t step_between(const struct ksl_release *earlier, const struct ksl_release *later)
{
	int64_t step;

	return earlier->use == later->use &&
			       ksl_duration_between(earlier->deadline, later->deadline, &step) &&
			       step < LONGEST_STEP_NS
		       ? step
		       : 0;
}

int64_t ksl_periods_in(int64_t span, int64_t period, bool of_refills)
{
	int64_t periods = (span + period / 2) / period;
	/* A period such as a sixtieth of a second is rounded now up and now down. */
	int64_t allowed = of_refills ? period / REFILL_ERRORS_IN_A_PERIOD : periods;

	return llabs(span - periods * period) <= allowed ? periods : 0;
}

int64_t ksl_periods_between(const struct ksl_release *earlier, const struct ksl_release *later,
			    int64_t period)
{
	return ksl_periods_in(step_between(earlier, later), period, later->use == KSL_TIMER_REFILL);
}

/* A reading can only be late, as when the CPU stalls. A large change is a jump of the clock. */
int64_t ksl_clock_offset_of(const struct ksl_release *earlier, const struct ksl_release *later)
{
	int64_t growth;

	return earlier->has_clock &&
			       ksl_duration_between(earlier->clock_offset, later->clock_offset,
						    &growth) &&
			       growth < KSL_SAME_CLOCK_NS
		       ? earlier->clock_offset
		       : later->clock_offset;
}

bool ksl_follows(const struct ksl_release *earlier, const struct ksl_release *later, int64_t period)
{
	int64_t apart = ksl_periods_between(earlier, later, period);
	double wait = (double)later->deadline + (double)ksl_clock_offset_of(earlier, later) -
		      (double)later->waited.time;

	return apart == 1 || (apart && (later->use == KSL_TIMER_REFILL || !later->has_clock ||
					wait < LONGEST_WAIT_IN_PERIODS * (double)period));
}

/* The mean step, as the roundest number that is within the error of the deadlines. */
static int64_t refill_period(int64_t span, int64_t periods, int64_t error)
{
	int64_t mean = span / periods;

	for (int64_t unit = 1000000; unit > 1; unit /= 10) {
		int64_t rounded = (mean + unit / 2) / unit * unit;

		if (rounded && llabs(rounded - mean) <= error)
			return rounded;
	}
	return mean;
}

/* Some deadlines of a loop that skips others may lie on a wider grid by chance. */
static int64_t finest_period(const struct ksl_release *first, const struct ksl_release *last,
			     int64_t period)
{
	int64_t finest = period;

	for (const struct ksl_release *at = first; at < last; at++) {
		int64_t rest = step_between(at, at + 1) % finest;

		rest = KSL_MIN(rest, finest - rest);
		finest = rest < SHORTEST_PERIOD_NS ? finest : rest;
	}
	for (const struct ksl_release *at = first; at < last; at++) {
		if (!ksl_follows(at, at + 1, finest))
			return period;
	}
	return finest;
}

/* A timer that the kernel repeats leaves out the deadlines that its task was too late for. */
static int64_t confirm_period(const struct ksl_release *releases, size_t count, int64_t period)
{
	const struct ksl_release *last = &releases[count - 1], *point = last;
	int64_t points = 1, periods = 0, error = 0;

	for (size_t i = count - 1; i-- > 0 && points < KSL_GRID_POINTS;) {
		int64_t apart = ksl_periods_between(&releases[i], point, period);

		if (!apart || apart > KSL_GRID_POINTS) {
			if ((size_t)(point - releases) - i >= MOST_WAITS_IN_A_JOB)
				return 0;
			continue;
		}
		if (!ksl_follows(&releases[i], point, period))
			return 0;
		error = KSL_MAX(error, llabs(step_between(&releases[i], point) - apart * period));
		point = &releases[i];
		periods += apart;
		points++;
	}
	if (points < KSL_GRID_POINTS)
		return 0;
	if (last->use == KSL_TIMER_REFILL)
		return refill_period(last->deadline - point->deadline, periods, error);
	return finest_period(point, last, period);
}

int64_t ksl_find_period(const struct ksl_release *releases, size_t count)
{
	int64_t period = 0;

	for (size_t back = 1; count >= KSL_GRID_POINTS && !period && back <= MOST_WAITS_IN_A_JOB;
	     back++) {
		int64_t step = step_between(&releases[count - 1 - back], &releases[count - 1]);

		if (step >= SHORTEST_PERIOD_NS)
			period = confirm_period(releases, count, step);
	}
	return period;
}

size_t ksl_first_on_grid(const struct ksl_release *releases, size_t count, int64_t period)
{
	size_t first = count - 1;

	for (size_t i = first; i-- > 0;) {
		if (ksl_periods_between(&releases[i], &releases[first], period))
			first = i;
	}
	return first;
}
