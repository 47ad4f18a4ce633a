/* SPDX-License-Identifier: LGPL-2.1-only */

/*
 * Many samples without their times: exact statistics, and how many fell into each of a set of
 * buckets that are under 0.1% wide. A zeroed pool is empty.
 */
#ifndef KSL_POOL_H
#define KSL_POOL_H

#include "libcore/engine/deadlines.h"
#include "libcore/engine/log-bucket.h"
#include "libcore/engine/tally.h"

#define KSL_POOL_PRECISION 10
#define KSL_MOST_IN_POOL ((UINT64_C(1) << 48) - 1)

struct ksl_pool {
	struct ksl_tally tally;
	struct ksl_deadlines deadlines;
	uint64_t
		*slots; /* a hash table: a count in the upper 48 bits, and its bucket below; or 0 */
	uint32_t slot_count, used;
};

struct ksl_pool_bucket {
	int64_t up_to; /* its greatest duration, but no more than the pool's */
	uint64_t count;
};

/* These are false when memory runs out, or the pool would pass KSL_MOST_IN_POOL. */
bool ksl_pool_add(struct ksl_pool *pool, int64_t duration, int64_t end);
bool ksl_pool_merge(struct ksl_pool *pool, const struct ksl_pool *other);
/* Leaves the tally to the caller. */
bool ksl_pool_add_to_bucket(struct ksl_pool *pool, int64_t duration, uint64_t count);

/* The `used` ones in ascending order, for the caller to free. */
struct ksl_pool_bucket *ksl_pool_buckets(const struct ksl_pool *pool);
/* Never too low. */
bool ksl_pool_percentiles(const struct ksl_pool *pool, struct ksl_percentiles *percentiles);
void ksl_pool_release(struct ksl_pool *pool);

#endif
