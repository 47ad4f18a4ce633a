/* SPDX-License-Identifier: LGPL-2.1-only */

/* What the writers of clips share. */
#ifndef KSL_CLIP_H
#define KSL_CLIP_H

#include "libcore/event/source.h"

struct ksl_range_visitor {
	void (*event)(const struct ksl_event *event, void *context);
	/* After all events: the CPU lost some between its last one and the range's end. */
	void (*loss)(int cpu, int64_t time, void *context);
	void *context;
};

/* Fails if the range holds no event. */
bool ksl_visit_range(struct ksl_trace *trace, struct ksl_range range,
		     struct ksl_range_visitor visitor, struct ksl_error *error);

bool ksl_dat_write_clip(struct ksl_trace *trace, struct ksl_range range, FILE *stream,
			struct ksl_error *error);

#endif
