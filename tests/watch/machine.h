/* SPDX-License-Identifier: LGPL-2.1-only */

/* The recording of a made-up machine. CPU 0 ticks, CPUs 1 and 2 have spikes, and CPU 3 is idle. */
#ifndef KSL_TEST_MACHINE_H
#define KSL_TEST_MACHINE_H

#include "tests/watch/replay.h"

/* A hog holds the CPU, and the victims wait. Times are in ms; those of a CPU are in order. */
struct spike {
	int cpu;
	int64_t start, length; /* it may outlast the recording */
	int more_victims;
	int64_t lost; /* events, just before its end */
};

#define HOG_PID(cpu) (100 * (cpu))

/* Of wakeups, from 1,000 ms to `end`. The list ends with a zeroed spike. */
struct replay *replay_spikes(int64_t end, const struct spike *spikes);
/* CPU 0 records some 18 MB a second. */
struct replay *replay_flood(int64_t end, const struct spike *spikes);

#define SPIKES(...) ((const struct spike[]){__VA_ARGS__, {0}})

#endif
