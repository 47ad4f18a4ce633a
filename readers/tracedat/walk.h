/* SPDX-License-Identifier: LGPL-2.1-only */

/* Turns each CPU's pages into a lane of events, and whatever is missing into gaps. */
#ifndef KSL_DAT_WALK_H
#define KSL_DAT_WALK_H

#include "libcore/event/source.h"

/* As in struct ksl_source. */
void *ksl_dat_walk_begin(struct ksl_trace *trace, struct ksl_cursor *cursor,
			 struct ksl_error *error);
double ksl_dat_walk_progress(const void *walk);
void ksl_dat_walk_end(void *state);

/* Where a record's entry lies. */
struct ksl_dat_place {
	const struct ksl_dat_stream *stream;
	uint64_t batch_offset; /* in the file: of a page, a compressed block, or the stream */
	uint64_t in_batch;     /* in unpacked bytes from there */
	int64_t marked_loss;   /* what its page's header says, if it is the page's first entry */
};

/* Only for what ksl_cursor_next() has just given for a trace.dat, not for a copy of that. */
struct ksl_dat_place ksl_dat_place_of(const struct ksl_event *event);

#endif
