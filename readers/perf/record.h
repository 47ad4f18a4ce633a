/* SPDX-License-Identifier: LGPL-2.1-only */

/* The records that make up the data of a perf.data. */
#ifndef KSL_PERF_RECORD_H
#define KSL_PERF_RECORD_H

#include "readers/scan.h"

enum ksl_perf_record_type {
	/* The kernel's */
	KSL_PERF_MMAP = 1,
	KSL_PERF_LOST = 2,
	KSL_PERF_COMM = 3,
	KSL_PERF_THROTTLE = 5,
	KSL_PERF_UNTHROTTLE = 6,
	KSL_PERF_FORK = 7,
	KSL_PERF_SAMPLE = 9,
	KSL_PERF_MMAP2 = 10,
	KSL_PERF_AUX = 11,
	KSL_PERF_LOST_SAMPLES = 13,
	KSL_PERF_AUX_HW_ID = 21,
	/* perf's */
	KSL_PERF_ATTR = 64,
	KSL_PERF_TRACING_DATA = 66,
	KSL_PERF_BUILD_ID = 67,
	KSL_PERF_FINISHED_ROUND = 68,
	KSL_PERF_ID_INDEX = 69,
	KSL_PERF_AUXTRACE_INFO = 70,
	KSL_PERF_AUXTRACE = 71,
	KSL_PERF_THREAD_MAP = 73,
	KSL_PERF_TIME_CONV = 79,
	KSL_PERF_FEATURE = 80,
	KSL_PERF_COMPRESSED = 81,
	KSL_PERF_FINISHED_INIT = 82,
	KSL_PERF_COMPRESSED2 = 83,
	/* simpleperf's */
	KSL_SIMPLEPERF_FIRST = 32768,
	KSL_SIMPLEPERF_KERNEL_SYMBOLS = 32769,
	KSL_SIMPLEPERF_SPLIT = 32772,
	KSL_SIMPLEPERF_SPLIT_END = 32773,
	KSL_SIMPLEPERF_EVENT_IDS = 32774,
	KSL_SIMPLEPERF_TRACING_DATA = 32777,
};

#define KSL_PERF_HEADER_SIZE 8

struct ksl_perf_record {
	uint32_t type;
	uint16_t misc;
	uint32_t size; /* with the header */
	const char *bytes;
};

/* `bytes` holds at least a header. Nothing is checked. */
static inline struct ksl_perf_record ksl_perf_record_at(const char *bytes, bool swap)
{
	return (struct ksl_perf_record){ksl_load32(bytes, swap), ksl_load16(bytes + 4, swap),
					ksl_load16(bytes + 6, swap), bytes};
}

static inline struct ksl_text ksl_perf_body(const struct ksl_perf_record *record)
{
	return (struct ksl_text){record->bytes + KSL_PERF_HEADER_SIZE,
				 record->size - KSL_PERF_HEADER_SIZE};
}

#endif
