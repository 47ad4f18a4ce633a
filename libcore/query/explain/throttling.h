/* SPDX-License-Identifier: LGPL-2.1-only */

/* Throttling leaves no event, so it is inferred from how a wait for a CPU begins and ends. */
#ifndef KSL_THROTTLING_H
#define KSL_THROTTLING_H

#include "libcore/query/explain/stretches.h"

enum ksl_throttling {
	KSL_NOT_THROTTLED,
	KSL_LOST_CPU_TO_WEAKER_CLASS,
	KSL_WAITED_BESIDE_IDLE_CPU,
	KSL_WAITED_FOR_REFILL,
};

/* For the task's wait in `step`. It was throttled from that step's time to `until`. */
enum ksl_throttling ksl_throttling_of(struct ksl_walk *walk, uint32_t task,
				      const struct ksl_step *step, int64_t *until);

#endif
