/* SPDX-License-Identifier: LGPL-2.1-only */
#include "libcore/engine/intervals.h"

/* A waiting start is known by the place of its link, counted from 1. */
static uint64_t *link_of(const struct ksl_intervals *intervals, uint32_t waiting)
{
	return &intervals->waiting.items[waiting - 1];
}

static uint32_t new_waiting(struct ksl_intervals *intervals, size_t size)
{
	uint32_t unused = intervals->first_free;
	size_t end = intervals->waiting.count;

	if (unused) {
		intervals->first_free = (uint32_t)*link_of(intervals, unused);
		return unused;
	}
	return end < UINT32_MAX && KSL_COVER(intervals->waiting, end + size / sizeof(uint64_t))
		       ? (uint32_t)end + 1
		       : 0;
}

bool ksl_intervals_add_waiting(struct ksl_intervals *intervals, struct ksl_open_key *key,
			       const void *start, size_t size, bool ends_last)
{
	uint32_t added = new_waiting(intervals, size), last = key->last_waiting;

	if (!added)
		return false;
	memcpy(link_of(intervals, added) + 1, start, size);
	*link_of(intervals, added) = last ? *link_of(intervals, last) : added;
	if (last)
		*link_of(intervals, last) = added;
	if (!last || ends_last)
		key->last_waiting = added;
	return true;
}

void ksl_intervals_take_waiting(struct ksl_intervals *intervals, struct ksl_open_key *key,
				size_t size)
{
	uint32_t first = (uint32_t)*link_of(intervals, key->last_waiting);

	memcpy(ksl_next_start(key), link_of(intervals, first) + 1, size);
	*link_of(intervals, key->last_waiting) = *link_of(intervals, first);
	if (first == key->last_waiting)
		key->last_waiting = 0;
	*link_of(intervals, first) = intervals->first_free;
	intervals->first_free = first;
}

void *ksl_start_after(const struct ksl_intervals *intervals, struct ksl_open_key *key, void *start)
{
	if (!key->last_waiting || start == link_of(intervals, key->last_waiting) + 1)
		return NULL;

	const uint64_t *link = start == ksl_next_start(key) ? link_of(intervals, key->last_waiting)
							    : (uint64_t *)start - 1;

	return link_of(intervals, (uint32_t)*link) + 1;
}

void ksl_own_intervals(struct ksl_contents *contents, struct ksl_intervals *intervals)
{
	ksl_own_map(contents, &intervals->keys);
	KSL_OWN_ARRAY(contents, intervals->waiting);
}
