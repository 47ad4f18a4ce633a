/* SPDX-License-Identifier: LGPL-2.1-only */

/* The cursor as the analysis sees it. */
#ifndef KSL_CURSOR_H
#define KSL_CURSOR_H

#include "libcore/event/source.h"

typedef bool ksl_type_filter(const struct ksl_event_type *type, void *context);

struct ksl_queued_lane {
	int64_t time;
	size_t order; /* in which the source added it; this settles ties */
	struct ksl_lane *lane;
};

/* The tasks that an event takes off a CPU, wakes, and puts on a CPU. */
struct ksl_sched_fields {
	bool resolved;
	const struct ksl_field *out, *woken, *in;
};

/* The latest event of one CPU. */
struct ksl_latest_event {
	int64_t time;
	const struct ksl_event_type *type;
	bool is_tied; /* with the one before it */
};

struct ksl_cursor {
	struct ksl_trace *trace;
	void *walk;
	ksl_type_filter *wants;
	void *wants_context;
	bool has_range;
	struct ksl_range range;
	int64_t time_to_stop;
	bool seeks_time;
	const struct ksl_checkpoint *resumed; /* or NULL */
	bool knows_gaps;		      /* from an earlier walk */

	struct ksl_checkpoints *checkpoints; /* that this walk is making, or NULL */
	uint64_t until_checkpoint;	     /* events */
	int64_t latest_time,
		earliest_time; /* no event since the last checkpoint is before the second */

	KSL_ARRAY(struct ksl_lane *) lanes;
	KSL_ARRAY(struct ksl_queued_lane) heap; /* the current event is its root's */
	bool started;
	KSL_ARRAY(struct ksl_sched_fields) sched_fields; /* by type */
	KSL_ARRAY(int32_t) pids_plus_one;		 /* by CPU, for implicit pids */
	KSL_ARRAY(struct ksl_latest_event) latest;	 /* by CPU */
	struct ksl_map ties; /* by CPU and type: the latest tied event's time and rank */

	KSL_ARRAY(struct ksl_gap) gaps;
	struct ksl_warnings warnings; /* the trace's and the walk's */
	struct ksl_buffer line;
};

/* Events of the types that `wants` turns down may come without data. */
struct ksl_cursor *ksl_cursor_open_for(struct ksl_trace *trace, ksl_type_filter *wants,
				       void *context, struct ksl_error *error);
/*
 * For a recording that still goes on: once the cursor has run out of events, it asks every lane
 * again. Call it before the first event too.
 */
void ksl_cursor_continue(struct ksl_cursor *cursor);

#endif
