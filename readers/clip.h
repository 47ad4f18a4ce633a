/* SPDX-License-Identifier: LGPL-2.1-only */

/* What the writers of clips share. */
#ifndef KSL_CLIP_H
#define KSL_CLIP_H

#include "libcore/event/source.h"

/* Which events go into a clip. They come through a cursor, so from any source. */
struct ksl_clip_job {
	struct ksl_trace *trace;
	struct ksl_range range;
	ksl_progress *progress; /* or NULL */
	void *progress_context;
	uint64_t event_count; /* once they have been visited */
};

struct ksl_clip_visitor {
	void (*event)(const struct ksl_event *event, void *context);
	/* After all events: the CPU lost some between its last one and the range's end. */
	void (*loss)(int cpu, int64_t time, void *context);
	void *context;
};

/* Fails if the range holds no event, or the work is cancelled. */
bool ksl_clip_visit(struct ksl_clip_job *job, struct ksl_clip_visitor visitor,
		    struct ksl_error *error);

/* Its trace must be a trace.dat. */
bool ksl_dat_write_clip(struct ksl_clip_job *job, FILE *stream, struct ksl_error *error);
/* For a trace of any format. */
bool ksl_text_write_clip(struct ksl_clip_job *job, FILE *stream, struct ksl_error *error);
/* With the writer that suits the trace. It flushes the stream. */
bool ksl_clip_write(struct ksl_clip_job *job, FILE *stream, struct ksl_error *error);

#endif
