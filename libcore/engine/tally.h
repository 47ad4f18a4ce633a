/* SPDX-License-Identifier: LGPL-2.1-only */

/* Statistics that are kept up sample by sample. A zeroed tally is empty. */
#ifndef KSL_TALLY_H
#define KSL_TALLY_H

#include <kslatency.h>

struct ksl_tally {
	uint64_t count;
	int64_t min, max;
	int64_t min_at, max_at;
	struct ksl_total total;
	/* Offsets from the first sample stay small, so their squares lose no digits to the mean. */
	int64_t first;
	double offsets, squared_offsets;
};

/* Returns whether this is the new maximum. */
static inline bool ksl_tally_add(struct ksl_tally *tally, int64_t duration, int64_t end)
{
	if (!tally->count) {
		tally->first = tally->min = duration;
		tally->min_at = end;
		tally->max = -1;
	}

	double offset = (double)(duration - tally->first);

	tally->count++;
	tally->offsets += offset;
	tally->squared_offsets += offset * offset;
	tally->total.low += (uint64_t)duration;
	tally->total.high += tally->total.low < (uint64_t)duration;
	if (duration < tally->min) {
		tally->min = duration;
		tally->min_at = end;
	}
	if (duration <= tally->max)
		return false;
	tally->max = duration;
	tally->max_at = end;
	return true;
}

void ksl_tally_merge(struct ksl_tally *tally, const struct ksl_tally *other);
/* One that gives these statistics again. */
struct ksl_tally ksl_tally_of(const struct ksl_stats *stats);
struct ksl_stats ksl_tally_stats(const struct ksl_tally *tally);

#endif
