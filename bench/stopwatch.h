/* SPDX-License-Identifier: LGPL-2.1-only */

#ifndef KSL_BENCH_STOPWATCH_H
#define KSL_BENCH_STOPWATCH_H

#include <time.h>

static inline double milliseconds(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

#endif
