/* SPDX-License-Identifier: LGPL-2.1-only */

/* Finds the selected samples that end at each event of a walk over the trace. */
#ifndef KSL_EVENT_DELTAS_H
#define KSL_EVENT_DELTAS_H

#include "libcore/query/query.h"

struct ksl_event_deltas {
	struct ksl_followed_series *series;
	size_t series_count;
	struct ksl_sample *found; /* at most one of each series */
};

/* False when memory runs out. Release it in any case. */
bool ksl_event_deltas_init(struct ksl_event_deltas *deltas, const ksl_series_list *series,
			   const struct ksl_selection *selection);
void ksl_event_deltas_release(struct ksl_event_deltas *deltas);
/* Fills `found` and returns how many. Testing the selection's time and CPUs is left to the caller.
 */
size_t ksl_event_deltas_find(struct ksl_event_deltas *deltas, const struct ksl_event *event);

#endif
