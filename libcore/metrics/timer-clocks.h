/* SPDX-License-Identifier: LGPL-2.1-only */

/* Tells when in the trace a timer is due, from the clock readings of the timers that expired. */
#ifndef KSL_TIMER_CLOCKS_H
#define KSL_TIMER_CLOCKS_H

#include <kslatency.h>

/* Readings of one clock differ by less, since a batch of timers shares its `now`. */
#define KSL_SAME_CLOCK_NS 100000000

/* One for the clocks that count from the boot, and one for those that count from 1970. */
struct ksl_timer_clocks {
	bool known[2];
	int64_t offsets[2];  /* the trace's time less the clock's */
	int64_t readings[2]; /* from which those are */
};

void ksl_timer_clocks_read(struct ksl_timer_clocks *clocks, int64_t trace_time, int64_t now);
/* The trace's time of a deadline, never too early. False if no such clock has been read. */
bool ksl_timer_clocks_convert(const struct ksl_timer_clocks *clocks, int64_t expires,
			      int64_t *time);
/* Whether `now` was read from a clock that can jump, as the wall clock and the boot clock do. */
bool ksl_timer_clock_may_jump(const struct ksl_timer_clocks *clocks, int64_t trace_time,
			      int64_t now);

#endif
