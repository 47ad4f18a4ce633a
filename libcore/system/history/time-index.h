/* SPDX-License-Identifier: LGPL-2.1-only */

/*
 * The time of every thousandth item of a list, kept in memory. A search of a list in the temporary
 * file then brings in the pages of one place, and not those of each halving.
 */
#ifndef KSL_TIME_INDEX_H
#define KSL_TIME_INDEX_H

#include "libcore/base/array.h"

#include <stdint.h>

#define KSL_ITEMS_PER_INDEXED_TIME 1000

/* It lacks the first item. */
typedef KSL_ARRAY(int64_t) ksl_time_index;

/* For each item as it is put at `place`. False when memory runs out. */
static inline bool ksl_time_index_note(ksl_time_index *index, size_t place, int64_t time)
{
	if (!place || place % KSL_ITEMS_PER_INDEXED_TIME)
		return true;
	index->count = KSL_MIN(index->count, place / KSL_ITEMS_PER_INDEXED_TIME - 1);
	return KSL_PUSH(*index, time);
}

static inline int64_t ksl_time_of_item(const void *items, size_t item_size, size_t place)
{
	return *(const int64_t *)((const char *)items + place * item_size);
}

/*
 * How many items are at `time` or before. Each begins with its time. They may have moved since they
 * were noted, so the index is only a guess. It may be NULL.
 */
static inline size_t ksl_count_until(const ksl_time_index *index, const void *items, size_t count,
				     size_t item_size, int64_t time)
{
	size_t low = 0, high = count, found;

	if (index && index->count) {
		KSL_BISECT(found, 0, index->count, index->items[found] <= time);

		size_t first = found * KSL_ITEMS_PER_INDEXED_TIME,
		       next = first + KSL_ITEMS_PER_INDEXED_TIME;

		if (first < count && ksl_time_of_item(items, item_size, first) <= time)
			low = first + 1;
		if (next < count && ksl_time_of_item(items, item_size, next) > time)
			high = next;
	}
	KSL_BISECT(found, low, high, ksl_time_of_item(items, item_size, found) <= time);
	return found;
}

#endif
