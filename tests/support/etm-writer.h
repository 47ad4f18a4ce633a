/* SPDX-License-Identifier: LGPL-2.1-only */

/* Writes ETMv4 packets, and wraps CoreSight trace in a little-endian perf.data in pipe mode. */
#ifndef KSL_ETM_WRITER_H
#define KSL_ETM_WRITER_H

#include "libcore/base/text.h"

#define ETM3_MAGIC UINT64_C(0x3030303030303030)
#define ETM4_MAGIC UINT64_C(0x4040404040404040)
#define ETE_MAGIC UINT64_C(0x5050505050505050)
#define ETM_PMU_TYPE 9
#define ETM_AUX_TRUNCATED 0x1
#define ETM_AUX_RAW 0x100

/*
 * Packets from words: "sync", "on", "atom", "eret", "overflow", "ts=N", "exception=TYPE",
 * "to=ADDRESS", and "in=ADDRESS,EL,PID" for an address with a context.
 */
struct ksl_buffer etm4_packets(const char *script);
/* Puts the packets in frames under a trace ID, and frees them. */
struct ksl_buffer etm4_frames(struct ksl_buffer packets, int trace_id);

/* `units` are the words of AUXTRACE_INFO after its header. */
struct ksl_buffer etm_file_new(uint64_t version, size_t cpus, const uint64_t *units, size_t words);
void etm_file_add_record(struct ksl_buffer *file, uint32_t type, const uint64_t *words,
			 size_t count);
void etm_file_add_hw_id(struct ksl_buffer *file, int cpu, uint64_t hw_id);
/* An AUX and an AUXTRACE record. Frees the trace. */
void etm_file_add_trace(struct ksl_buffer *file, int cpu, uint64_t flags, struct ksl_buffer trace);

#endif
