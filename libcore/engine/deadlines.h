/* SPDX-License-Identifier: LGPL-2.1-only */

/* How samples that have a deadline kept it. A zeroed one has no such sample. */
#ifndef KSL_DEADLINES_H
#define KSL_DEADLINES_H

#include "libcore/base/array.h"

#include <stdbool.h>
#include <stdint.h>

#define KSL_MIXED_DEADLINES (-1)

struct ksl_deadlines {
	int64_t deadline; /* that all have, or KSL_MIXED_DEADLINES */
	uint64_t missed;
	bool has_delays; /* from the release of a job until it ran */
	int64_t least_delay, most_delay;
};

static inline void ksl_deadlines_add_delay(struct ksl_deadlines *sum, int64_t delay)
{
	sum->least_delay = sum->has_delays ? KSL_MIN(sum->least_delay, delay) : delay;
	sum->most_delay = KSL_MAX(sum->most_delay, delay);
	sum->has_delays = true;
}

static inline void ksl_deadlines_merge(struct ksl_deadlines *sum, struct ksl_deadlines other)
{
	if (other.deadline && other.deadline != sum->deadline)
		sum->deadline = sum->deadline ? KSL_MIXED_DEADLINES : other.deadline;
	sum->missed += other.missed;
	if (other.has_delays) {
		ksl_deadlines_add_delay(sum, other.least_delay);
		ksl_deadlines_add_delay(sum, other.most_delay);
	}
}

static inline bool ksl_misses(int64_t duration, int64_t deadline)
{
	return deadline > 0 && duration > deadline;
}

static inline void ksl_deadlines_add(struct ksl_deadlines *sum, int64_t duration, int64_t deadline)
{
	ksl_deadlines_merge(sum, (struct ksl_deadlines){.deadline = deadline,
							.missed = ksl_misses(duration, deadline)});
}

#endif
