/* SPDX-License-Identifier: LGPL-2.1-only */

/*
 * What a whole walk leaves in the trace, so that a later one can begin and end near a range of
 * time. It holds whatever the order of the file's times is, and its size has a limit.
 */
#ifndef KSL_CHECKPOINTS_H
#define KSL_CHECKPOINTS_H

#include "libcore/event/source.h"

struct ksl_saved_lane {
	size_t order;
	int64_t lost;		       /* of the event that it held */
	size_t place_at, place_length; /* in `places` */
};

/* A walk's state between two events. */
struct ksl_checkpoint {
	int64_t latest_before, earliest_after; /* bounds on the times on either side */
	/* The cursor's heap, whose layout decides some ties. Empty if a lane cannot resume. */
	KSL_ARRAY(struct ksl_saved_lane) lanes;
	struct ksl_buffer places;
};

/* A zeroed one is empty. */
struct ksl_checkpoints {
	KSL_ARRAY(struct ksl_checkpoint) list;
	size_t bytes;
	unsigned int halvings;

	/* All that the walk found. */
	KSL_ARRAY(struct ksl_gap) gaps;
	struct ksl_warnings warnings;
};

/* How many events to leave before the next one. */
uint64_t ksl_checkpoints_spacing(const struct ksl_checkpoints *checkpoints);
/* Notes the earliest time since the last checkpoint. Call it before the next, and at the end. */
void ksl_checkpoints_note_earliest(struct ksl_checkpoints *checkpoints, int64_t time);
/* Takes over the checkpoint's memory. */
void ksl_checkpoints_add(struct ksl_checkpoints *checkpoints, struct ksl_checkpoint checkpoint);
void ksl_checkpoints_finish(struct ksl_checkpoints *checkpoints, bool can_resume);

/* The last one to resume from that has no event at or after `from` before it, or NULL. */
const struct ksl_checkpoint *ksl_checkpoints_before(const struct ksl_checkpoints *checkpoints,
						    int64_t from);
/* After an event that is later than the result, none is at or before `to`. */
int64_t ksl_checkpoints_time_to_stop(const struct ksl_checkpoints *checkpoints, int64_t to);
void ksl_checkpoints_free(struct ksl_checkpoints *checkpoints);

#endif
