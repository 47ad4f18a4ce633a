/* SPDX-License-Identifier: LGPL-2.1-only */

/*
 * Writes perf.data files, with records in the order of the calls. The formats and the byte order
 * are those of a trace.dat writer. Any failure fails the test.
 */
#ifndef KSL_PERF_WRITER_H
#define KSL_PERF_WRITER_H

#include "tests/support/dat-writer.h"

#define PERF_WRITER_CPUS 4

enum perf_container { PERF_FILE, PERF_PIPE, PERF_SIMPLEPERF };

/* Zero is the default of every member. */
struct perf_style {
	uint64_t parts; /* PERF_SAMPLE_*: as perf asks of tracepoints */
	enum perf_container container;
	uint32_t compression; /* the type of the records that hold the data, in tiny blocks */
	uint32_t attr_size;   /* 128 */
	bool backward;
	uint64_t period;		    /* 1 */
	int thread;			    /* the only one that was recorded; all */
	uint32_t more_online, more_offline; /* CPUs besides those that were recorded */
};

/* It has a tracepoint for each format, and a counter of cycles. */
struct perf_writer {
	struct dat_writer *dat;
	struct perf_style style;
	struct ksl_buffer data;
};

struct perf_writer perf_new(struct dat_writer *formats, struct perf_style style);
/* An event with id 0 is a sample of the counter. `chain` ends in 0, or is NULL. */
void perf_add_sample(struct perf_writer *writer, struct dat_event event,
		     const struct dat_value *values, const uint64_t *chain);
/* These are the kernel's records, written at the place and time of `event`. */
void perf_add_lost(struct perf_writer *writer, struct dat_event event);
void perf_add_name(struct perf_writer *writer, struct dat_event event, const char *name);
void perf_add_fork(struct perf_writer *writer, struct dat_event event, int child);
void perf_add_throttle(struct perf_writer *writer, struct dat_event event, bool begins);
/* What perf adds when it stops: all that the event lost on that CPU. */
void perf_add_lost_total(struct perf_writer *writer, struct dat_event event);
void perf_add_record(struct perf_writer *writer, uint32_t type, struct ksl_text body);

/* Frees both writers. */
struct ksl_buffer perf_finish(struct perf_writer *writer);

#endif
