/* SPDX-License-Identifier: LGPL-2.1-only */

/*
 * One CPU's events, built from its packets whatever their protocol. A packet says what happened;
 * where is told by the next address, and when by the next timestamp.
 */
#ifndef KSL_TIMELINE_H
#define KSL_TIMELINE_H

#include "libcore/base/array.h"

#include <kslatency.h>

#define KSL_UNKNOWN_LEVEL (-1)
#define KSL_REMEMBERED_RETURNS 8
#define KSL_MAX_ETM_EVENTS 16000000 /* of all timelines, which are held in memory */

enum ksl_etm_kind {
	KSL_ETM_EXCEPTION,
	KSL_ETM_RETURN,
	KSL_ETM_TRACE_ON,
	KSL_ETM_TRACE_OFF,
	KSL_ETM_CONTEXT,
	KSL_ETM_OVERFLOW,
	KSL_ETM_LOST,
	KSL_ETM_KINDS
};

/* Where a CPU executes. */
struct ksl_etm_place {
	uint64_t address; /* 0 if unknown */
	uint32_t context_id, vmid;
	int32_t pid;
	int16_t level; /* the exception level, or KSL_UNKNOWN_LEVEL */
	bool secure;
};

struct ksl_etm_event {
	int64_t time; /* 0 until it is known */
	struct ksl_etm_place place;
	/* Counts the timestamp that dates it from 1; 0 if none is near enough. */
	uint64_t stamp;
	uint64_t branches; /* the timeline's count when it happened */
	uint32_t order;
	uint16_t number; /* of an exception */
	uint8_t kind;	 /* enum ksl_etm_kind */
};

/* What all timelines share. */
struct ksl_etm_clock {
	/* From ticks to perf's clock, as TIME_CONV has it. */
	uint64_t shift, mult, zero, cycles, mask;
	bool converts;

	uint64_t stamps;
	int64_t first, last;
	uint64_t events; /* with those past the limit */
};

struct ksl_timeline {
	KSL_ARRAY(struct ksl_etm_event) events;
	struct ksl_etm_clock *clock;
	bool infers_returns; /* the protocol has no packet for them */
	bool out_of_memory, damaged;

	struct ksl_etm_place place;
	uint64_t returns[KSL_REMEMBERED_RETURNS]; /* the addresses that exceptions interrupted */
	size_t return_count;
	size_t unplaced, undated; /* the first events that wait for an address, and for a time */
	uint64_t branches;	  /* packets that stand for executed code */
	bool tracing;

	/* The last timestamp. `stamp` is 0 if it came before the current piece. */
	int64_t time;
	uint64_t stamp, branches_at_stamp;
};

/* `tid` is the only thread that the piece traces, or KSL_NO_PID. */
void ksl_timeline_begin_piece(struct ksl_timeline *timeline, int tid);
void ksl_timeline_end_piece(struct ksl_timeline *timeline);

/* An exception or a return, which the next address places. */
void ksl_timeline_add(struct ksl_timeline *timeline, enum ksl_etm_kind kind, uint16_t number);
void ksl_timeline_trace_on(struct ksl_timeline *timeline);
/* KSL_ETM_OVERFLOW or KSL_ETM_LOST */
void ksl_timeline_lose(struct ksl_timeline *timeline, enum ksl_etm_kind kind);
void ksl_timeline_go_to(struct ksl_timeline *timeline, struct ksl_etm_place place);
/* The same, for a packet without an address. */
void ksl_timeline_switch_context(struct ksl_timeline *timeline, struct ksl_etm_place place);
void ksl_timeline_stamp(struct ksl_timeline *timeline, uint64_t ticks);

static inline void ksl_timeline_execute(struct ksl_timeline *timeline)
{
	timeline->branches++;
	timeline->tracing = true;
}

/* Puts the events in time order, which pieces from different buffers are not. */
void ksl_timeline_finish(struct ksl_timeline *timeline);

#endif
