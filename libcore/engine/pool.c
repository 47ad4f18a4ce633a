/* SPDX-License-Identifier: LGPL-2.1-only */
#include "libcore/engine/pool.h"

#include "libcore/base/array.h"
#include "libcore/engine/sieve.h"

#include <stdlib.h>

#define BUCKET_BITS 16
#define FEWEST_SLOTS 4

_Static_assert(KSL_LOG_BUCKETS(KSL_POOL_PRECISION) <= 1 << BUCKET_BITS, "a bucket fits its bits");

static inline uint64_t *slot_of(uint64_t *slots, uint32_t count, uint16_t bucket)
{
	uint32_t at = bucket * 2654435761U >> 14 & (count - 1);

	while (slots[at] && (uint16_t)slots[at] != bucket)
		at = (at + 1) & (count - 1);
	return &slots[at];
}

static bool grow(struct ksl_pool *pool)
{
	uint32_t old_count = pool->slot_count, count = KSL_MAX(2 * old_count, FEWEST_SLOTS);
	uint64_t *old = pool->slots, *slots = ksl_array_new(count, sizeof(*slots));

	if (!slots)
		return false;
	for (uint32_t i = 0; i < old_count; i++) {
		if (old[i])
			*slot_of(slots, count, (uint16_t)old[i]) = old[i];
	}
	free(old);
	pool->slots = slots;
	pool->slot_count = count;
	return true;
}

static inline bool add_count(struct ksl_pool *pool, uint16_t bucket, uint64_t count)
{
	if (4 * pool->used >= 3 * pool->slot_count && !grow(pool))
		return false;

	uint64_t *slot = slot_of(pool->slots, pool->slot_count, bucket);

	if (count > KSL_MOST_IN_POOL - (*slot >> BUCKET_BITS))
		return false;
	pool->used += !*slot;
	*slot = (*slot | bucket) + (count << BUCKET_BITS);
	return true;
}

bool ksl_pool_add_to_bucket(struct ksl_pool *pool, int64_t duration, uint64_t count)
{
	return !count ||
	       add_count(pool, (uint16_t)ksl_log_bucket(duration, KSL_POOL_PRECISION), count);
}

bool ksl_pool_add(struct ksl_pool *pool, int64_t duration, int64_t end)
{
	ksl_tally_add(&pool->tally, duration, end);
	return ksl_pool_add_to_bucket(pool, duration, 1);
}

bool ksl_pool_merge(struct ksl_pool *pool, const struct ksl_pool *other)
{
	bool merged = other->tally.count <= KSL_MOST_IN_POOL - pool->tally.count;

	/* Filling a smaller table in the order of a larger one would crowd its first slots. */
	while (merged && pool->slot_count < other->slot_count)
		merged = grow(pool);
	for (uint32_t i = 0; merged && i < other->slot_count; i++)
		merged = !other->slots[i] ||
			 add_count(pool, (uint16_t)other->slots[i], other->slots[i] >> BUCKET_BITS);
	ksl_tally_merge(&pool->tally, &other->tally);
	ksl_deadlines_merge(&pool->deadlines, other->deadlines);
	return merged;
}

static int order_ascending(const void *a, const void *b)
{
	return KSL_COMPARE(((const struct ksl_pool_bucket *)a)->up_to,
			   ((const struct ksl_pool_bucket *)b)->up_to);
}

struct ksl_pool_bucket *ksl_pool_buckets(const struct ksl_pool *pool)
{
	struct ksl_pool_bucket *buckets = ksl_array_new(pool->used, sizeof(*buckets));
	size_t count = 0;

	for (uint32_t i = 0; buckets && i < pool->slot_count; i++) {
		int64_t high = ksl_log_bucket_high((uint16_t)pool->slots[i], KSL_POOL_PRECISION);

		if (pool->slots[i])
			buckets[count++] = (struct ksl_pool_bucket){KSL_MIN(high, pool->tally.max),
								    pool->slots[i] >> BUCKET_BITS};
	}
	ksl_sort(buckets, count, sizeof(*buckets), order_ascending);
	return buckets;
}

bool ksl_pool_percentiles(const struct ksl_pool *pool, struct ksl_percentiles *percentiles)
{
	struct ksl_pool_bucket *buckets = ksl_pool_buckets(pool);
	int64_t results[KSL_PERCENTILES] = {0};
	uint64_t seen = 0;

	if (!buckets)
		return false;
	for (size_t i = 0, next = 0; i < pool->used; i++) {
		seen += buckets[i].count;
		for (uint64_t position;
		     next < KSL_PERCENTILES &&
		     (position = ksl_usual_position(pool->tally.count, next)) < seen;
		     next++)
			results[next] = position ? buckets[i].up_to : pool->tally.min;
	}
	*percentiles = (struct ksl_percentiles){results[0], results[1], results[2], results[3]};
	free(buckets);
	return true;
}

void ksl_pool_release(struct ksl_pool *pool)
{
	free(pool->slots);
	*pool = (struct ksl_pool){0};
}
