/* SPDX-License-Identifier: LGPL-2.1-only */

/*
 * Where each CPU's samples lie. perf stores one CPU's buffer after another, and any of them can be
 * as large as the file, so they are not sorted in memory but read from their places.
 */
#ifndef KSL_PERF_INDEX_H
#define KSL_PERF_INDEX_H

#include "libcore/base/storage.h"
#include "libcore/event/source.h"
#include "readers/facts.h"

#define KSL_PERF_PIECE_SIZE UINT16_MAX
#define KSL_PERF_WORTH_A_THREAD (8 << 20) /* bytes */

/* Records that begin and end with a sample of one CPU, whose samples among them are in order. */
struct ksl_perf_piece {
	uint64_t offset;
	int64_t first_time, last_time;
	int64_t lost;  /* just before it */
	size_t order;  /* in the file, among the pieces of its CPU */
	bool unpacked; /* it lies in the file of unpacked samples */
	uint32_t size; /* between the two, or gcc compares them in one load that stalls */
	int16_t cpu;
};

struct ksl_perf_cpu {
	KSL_ARRAY(struct ksl_perf_piece) pieces; /* in the end, by first_time */
	int64_t lost;				 /* after the last of them */
	uint64_t placed_losses, all_losses;
	size_t throttled_events;
	int64_t throttled_since;
};

/* Start from zeros, with `storage` set. */
struct ksl_perf_index {
	struct ksl_storage *storage; /* of the pieces: where CPUs take turns, each sample is one */
	KSL_ARRAY(struct ksl_perf_cpu) cpus;
	int last_cpu;
	int64_t lost_on_next_cpu;
	KSL_ARRAY(struct ksl_gap) thinned; /* when a CPU kept only some of its events */
	uint64_t bytes;
	bool out_of_memory;

	/* No event before `complete_until` is still to come. */
	int64_t latest, latest_of_last_round, complete_until;
	bool is_in_round; /* samples have come since the last round ended */
	bool ends_early;
};

/* Joins `next` to the piece, if it follows closely enough in the file and in time. */
static inline bool ksl_perf_extend(struct ksl_perf_piece *piece, const struct ksl_perf_piece *next,
				   uint64_t largest_hole)
{
	uint64_t size = next->offset + next->size - piece->offset;

	if (next->cpu != piece->cpu || next->unpacked != piece->unpacked ||
	    (uint64_t)(next->first_time - piece->last_time) > KSL_MAX_STUMBLE ||
	    size > KSL_PERF_PIECE_SIZE || next->offset - piece->offset - piece->size > largest_hole)
		return false;
	piece->size = (uint32_t)size;
	piece->last_time = next->last_time;
	return true;
}

/* These are called in the order of the file. */
void ksl_perf_index_add(struct ksl_perf_index *index, const struct ksl_perf_piece *samples);
/* KSL_NO_CPU stands for that of the next sample. */
void ksl_perf_index_lose(struct ksl_perf_index *index, int cpu, int64_t lost);
/* A part of the total that perf reads from the kernel when it stops. */
void ksl_perf_index_count_losses(struct ksl_perf_index *index, int cpu, uint64_t lost);
void ksl_perf_index_throttle(struct ksl_perf_index *index, int cpu, int64_t time);
void ksl_perf_index_unthrottle(struct ksl_perf_index *index, int cpu, int64_t time);
void ksl_perf_index_end_round(struct ksl_perf_index *index);

/* For a file with one buffer for each CPU, written forwards. Returns whether there were any. */
bool ksl_perf_index_drop_stray_times(struct ksl_perf_index *index);
void ksl_perf_index_finish(struct ksl_perf_index *index, int cpus, bool overwritten);
/* For a finished index: no CPU has all its events at any time. */
void ksl_perf_index_thin_all(struct ksl_perf_index *index);
void ksl_perf_index_release(struct ksl_perf_index *index);

#endif
