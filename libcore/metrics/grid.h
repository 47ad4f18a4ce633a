/* SPDX-License-Identifier: LGPL-2.1-only */

/* Finds the period in the deadlines that a task waits for. */
#ifndef KSL_GRID_H
#define KSL_GRID_H

#include "libcore/engine/series.h"

/* So many deadlines, each a period after the last, make a task periodic. */
#define KSL_GRID_POINTS 8
#define KSL_MOST_RELEASES 32

enum ksl_timer_use {
	KSL_TIMER_OTHER,
	KSL_TIMER_SLEEP,   /* the task arms it in order to wait */
	KSL_TIMER_REPEATS, /* it is armed again as the task learns that it expired */
	KSL_TIMER_REFILL,  /* of a SCHED_DEADLINE task. Its deadlines are off by microseconds */
	KSL_TIMER_UNNAMED,
};

/* A deadline that a task waited for. If it is on the grid, it releases a job. */
struct ksl_release {
	int64_t deadline;	/* on the timer's clock */
	int64_t clock_offset;	/* the trace's time less that clock's, as read by then */
	struct ksl_mark waited; /* the end of the job before */
	int64_t started;	/* when the task ran again */
	uint32_t gaps_seen;
	uint8_t use; /* enum ksl_timer_use */
	bool has_clock, has_started;
};

/* 0 unless it is a whole number of them. Refills are less exact than other deadlines. */
int64_t ksl_periods_in(int64_t span, int64_t period, bool of_refills);
/* How many periods `later` is after `earlier`, or 0 if it is not on that grid. */
int64_t ksl_periods_between(const struct ksl_release *earlier, const struct ksl_release *later,
			    int64_t period);
/* The better of their two offsets. `later` must have one. */
int64_t ksl_clock_offset_of(const struct ksl_release *earlier, const struct ksl_release *later);
/* Whether `later` is the next on that grid, but for those that the task was too late for. */
bool ksl_follows(const struct ksl_release *earlier, const struct ksl_release *later,
		 int64_t period);
/* The period of a grid that ends with the last of these, or 0. */
int64_t ksl_find_period(const struct ksl_release *releases, size_t count);
/* The earliest of them that is on the grid of the last. */
size_t ksl_first_on_grid(const struct ksl_release *releases, size_t count, int64_t period);

#endif
