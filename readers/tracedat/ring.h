/* SPDX-License-Identifier: LGPL-2.1-only */

/*
 * The latest pages of a recording that still goes on. A trace.dat that has a ring takes its events
 * from there. One cursor follows the recording, in rounds; those of ranges look back.
 */
#ifndef KSL_DAT_RING_H
#define KSL_DAT_RING_H

#include "readers/tracedat/file.h"

struct ksl_ring_page {
	int64_t time;
	int64_t last_time; /* INT64_MAX until the following cursor has left it */
	uint64_t offset;   /* how many bytes its CPU had before it */
	size_t size;
	char bytes[];
};

struct ksl_ring_cpu {
	struct ksl_dat_stream stream;
	KSL_ARRAY(struct ksl_ring_page *) pages;
	uint64_t forgotten; /* how many pages came before those */
	uint64_t bytes_ever;
};

struct ksl_ring {
	struct ksl_dat_file *file;
	uint32_t page_size;
	size_t bytes;
	int64_t whole_from; /* no event from then on has been forgotten */
	/* The following cursor gives the events of this round. The last round ends at INT64_MAX. */
	int64_t round_start, round_end;
	int cpu_count;
	struct ksl_ring_cpu cpus[];
};

/* Gives a trace.dat a ring in place of its own pages. Free it after the trace's cursors. */
struct ksl_ring *ksl_ring_new(struct ksl_trace *trace, struct ksl_error *error);
void ksl_ring_free(struct ksl_ring *ring);

/* Copies the used part of a page. `added` becomes NULL if it says nothing. */
bool ksl_ring_add(struct ksl_ring *ring, int cpu, const char *bytes,
		  const struct ksl_ring_page **added);
/* Lets the following cursor go on to just before `end`. All pages up to then must be there. */
void ksl_ring_begin_round(struct ksl_ring *ring, struct ksl_cursor *cursor, int64_t end);
/* Forgets pages that have been read: all that end before `time`, and more to fit in `bytes`. */
void ksl_ring_trim(struct ksl_ring *ring, int64_t time, size_t bytes);

/* The index of the first page that may have an event at or after `time`. */
size_t ksl_ring_seek(const struct ksl_ring_cpu *cpu, int64_t time);
/* The size of the pages that begin in a range. */
uint64_t ksl_ring_bytes_in(const struct ksl_ring *ring, struct ksl_range range);

#endif
