/* SPDX-License-Identifier: LGPL-2.1-only */

/*
 * The delta engine: intervals that have started and not yet ended, by key. The public ksl_deltas_*,
 * the built-in metrics and pairs differ only in what they keep of a start and of a key.
 */
#ifndef KSL_INTERVALS_H
#define KSL_INTERVALS_H

#include "libcore/base/contents.h"
#include "libcore/engine/key.h"

/* What a start does while one with its key is open. */
enum ksl_repeat {
	KSL_REPLACE, /* the other one counts as dropped */
	KSL_RENEW,   /* the other one was called off, and does not count */
	KSL_KEEP_FIRST,
	KSL_NEST,  /* the newest ends first */
	KSL_QUEUE, /* the oldest ends first */
};

/* Both are multiples of 8. A key with a state stays when it has no open interval. */
struct ksl_interval_sizes {
	size_t start, key_state;
};

/* The open intervals of one key. The start that ends next follows it, and then the key's state. */
struct ksl_open_key {
	uint32_t last_waiting; /* of its further starts, which form a ring; or 0 */
	bool is_open;
	bool keeps_samples; /* in its state */
};

/* A zeroed set is empty. */
struct ksl_intervals {
	struct ksl_map keys;
	KSL_ARRAY(uint64_t) waiting; /* each a link to the next, and a start */
	uint32_t first_free;
};

static inline void *ksl_next_start(struct ksl_open_key *key)
{
	return key + 1;
}

/* NULL when memory runs out. It is valid until a key is added or removed. */
static inline struct ksl_open_key *ksl_intervals_key(struct ksl_intervals *intervals,
						     struct ksl_interval_sizes sizes,
						     struct ksl_packed_key *key)
{
	intervals->keys.value_size = sizeof(struct ksl_open_key) + sizes.start + sizes.key_state;
	return ksl_key_finish(key)
		       ? ksl_map_put(&intervals->keys, key->bytes.items, key->bytes.count)
		       : NULL;
}

/* The key's entry in `keys`, or KSL_MAP_NONE. */
static inline uint32_t ksl_intervals_find(const struct ksl_intervals *intervals,
					  struct ksl_packed_key *key)
{
	return ksl_key_finish(key)
		       ? ksl_map_find(&intervals->keys, key->bytes.items, key->bytes.count)
		       : KSL_MAP_NONE;
}

bool ksl_intervals_add_waiting(struct ksl_intervals *intervals, struct ksl_open_key *key,
			       const void *start, size_t size, bool ends_last);
void ksl_intervals_take_waiting(struct ksl_intervals *intervals, struct ksl_open_key *key,
				size_t size);

/* False when memory runs out. */
static inline bool ksl_intervals_open(struct ksl_intervals *intervals,
				      struct ksl_interval_sizes sizes, struct ksl_open_key *key,
				      enum ksl_repeat repeat, const void *start)
{
	if (key->is_open && repeat == KSL_KEEP_FIRST)
		return true;
	if (key->is_open && repeat == KSL_QUEUE)
		return ksl_intervals_add_waiting(intervals, key, start, sizes.start, true);
	if (key->is_open && repeat == KSL_NEST &&
	    !ksl_intervals_add_waiting(intervals, key, ksl_next_start(key), sizes.start, false))
		return false;
	memcpy(ksl_next_start(key), start, sizes.start);
	key->is_open = true;
	return true;
}

/* Takes the start that ends next. False if there is none. */
static inline bool ksl_intervals_close(struct ksl_intervals *intervals,
				       struct ksl_interval_sizes sizes, uint32_t entry, void *start)
{
	struct ksl_open_key *key = ksl_map_value(&intervals->keys, entry);

	if (!key || !key->is_open)
		return false;
	memcpy(start, ksl_next_start(key), sizes.start);
	if (key->last_waiting)
		ksl_intervals_take_waiting(intervals, key, sizes.start);
	else if (sizes.key_state)
		key->is_open = false;
	else
		ksl_map_remove(&intervals->keys, entry);
	return true;
}

/* False if it would be negative, or too long to count. */
static inline bool ksl_duration_between(int64_t start, int64_t end, int64_t *duration)
{
	return !__builtin_sub_overflow(end, start, duration) && *duration >= 0;
}

/* The key's start that ends after this one, or NULL. */
void *ksl_start_after(const struct ksl_intervals *intervals, struct ksl_open_key *key, void *start);

void ksl_own_intervals(struct ksl_contents *contents, struct ksl_intervals *intervals);

#endif
