/* SPDX-License-Identifier: LGPL-2.1-only */

/*
 * Fills each channel's ring of slots, in order. Helper threads do so ahead of the walk, whose
 * own thread joins in whenever it would have to wait. What a slot holds is up to the caller.
 */
#ifndef KSL_READ_AHEAD_H
#define KSL_READ_AHEAD_H

#include "libcore/base/parallel.h"

#include <stdbool.h>

struct ksl_read_ahead_plan {
	size_t channels;
	size_t depth; /* slots in a ring. With 1 there are no helpers */
	/*
	 * Never runs twice at once for one channel or one `thread`, which is below KSL_MAX_THREADS.
	 * False after the channel's last slot.
	 */
	bool (*fill)(void *context, size_t channel, size_t slot, size_t thread);
	void *context;
};

struct ksl_read_ahead;

/* NULL when memory runs out. */
struct ksl_read_ahead *ksl_read_ahead_start(struct ksl_read_ahead_plan plan);
/* A channel's next slot, the caller's until it asks for the one after. Never ask past the last. */
size_t ksl_read_ahead_next(struct ksl_read_ahead *ahead, size_t index);
void ksl_read_ahead_stop(struct ksl_read_ahead *ahead);

#endif
