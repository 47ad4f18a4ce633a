/* SPDX-License-Identifier: LGPL-2.1-only */

/* Explains a sample from the pages that the ring still holds, and cuts its clip from them. */
#ifndef KSL_WATCH_CUT_H
#define KSL_WATCH_CUT_H

#include "readers/tracedat/ring.h"

struct ksl_cutter {
	struct ksl_ring *ring;
	const struct ksl_options *options;
	int own_pid;
};

struct ksl_cut {
	char *story; /* the sentence of cause, for the caller to free */
	/* The part of the sample that the clip holds. A long one has only its start or its end. */
	struct ksl_range held;
	bool shows_sample; /* the clip has it as a sample, or as an open interval */
};

/* Whether a clip that is cut now could hold all of the sample. */
bool ksl_can_cut_whole(const struct ksl_cutter *cutter, const struct ksl_sample *sample);
/* `sample` is of the latest round, and may be open. */
bool ksl_cut(const struct ksl_cutter *cutter, const struct ksl_sample *sample, FILE *stream,
	     struct ksl_cut *cut, struct ksl_error *error);

/* What tells an interval from others, in any analysis and before it has ended. */
struct ksl_interval_id {
	const char *metric, *row;
	int pid;
	int64_t start;
};

bool ksl_sample_is(const struct ksl_sample *sample, struct ksl_interval_id id);

#endif
