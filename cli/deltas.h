/* SPDX-License-Identifier: LGPL-2.1-only */

/* Finds the samples that end at each event, as a walk over the trace reaches it. */
#ifndef KSL_CLI_DELTAS_H
#define KSL_CLI_DELTAS_H

#include "cli/job.h"

struct delta_track;

struct delta_finder {
	struct delta_track *tracks; /* one for each selected metric */
	size_t track_count;
	int64_t time;
	struct ksl_sample *found;
	size_t found_count;
};

/* These are false when memory runs out. Release the finder even then. */
bool delta_finder_init(struct delta_finder *finder, const struct job *job);
/* Fills `found`. Every event must come here, so that each sample is given out once. */
bool delta_finder_visit(struct delta_finder *finder, const struct ksl_event *event);
void delta_finder_release(struct delta_finder *finder);

#endif
