/* SPDX-License-Identifier: LGPL-2.1-only */

/* Growing arrays. A zeroed one is empty; free(array.items) releases it. */
#ifndef KSL_ARRAY_H
#define KSL_ARRAY_H

#include <stdbool.h>
#include <stddef.h>

#define KSL_ARRAY(type)                                                                            \
	struct {                                                                                   \
		type *items;                                                                       \
		size_t count, capacity;                                                            \
	}

#define KSL_LENGTH(fixed_array) (sizeof(fixed_array) / sizeof((fixed_array)[0]))
#define KSL_MIN(a, b) ((a) < (b) ? (a) : (b))
#define KSL_MAX(a, b) ((a) > (b) ? (a) : (b))
#define KSL_COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

/* Each of these is false, and changes nothing, when memory runs out. */
#define KSL_RESERVE(array, wanted)                                                                 \
	((wanted) <= (array).capacity ||                                                           \
	 ksl_array_grow(&(array).items, &(array).capacity, (wanted), sizeof(*(array).items)))

#define KSL_PUSH(array, ...)                                                                       \
	(KSL_RESERVE(array, (array).count + 1) &&                                                  \
	 ((array).items[(array).count++] = (__VA_ARGS__), true))

/* Makes `index` valid. New items are zero. */
#define KSL_COVER(array, index)                                                                    \
	((size_t)(index) < (array).count ||                                                        \
	 ksl_array_cover(&(array).items, &(array).count, &(array).capacity, (size_t)(index),       \
			 sizeof(*(array).items)))

/* Sets `index` to the first one in [low, high) for which `is_before` is false, or to `high`. */
#define KSL_BISECT(index, low, high, is_before)                                                    \
	do {                                                                                       \
		size_t lowest = (low), highest = (high);                                           \
		for ((index) = lowest; lowest < highest; (index) = lowest) {                       \
			(index) = lowest + (highest - lowest) / 2;                                 \
			if (is_before)                                                             \
				lowest = (index) + 1;                                              \
			else                                                                       \
				highest = (index);                                                 \
		}                                                                                  \
	} while (0)

/* `items` is the address of the array's pointer. */
bool ksl_array_grow(void *items, size_t *capacity, size_t wanted, size_t item_size);
bool ksl_array_cover(void *items, size_t *count, size_t *capacity, size_t index, size_t item_size);

/* calloc(), except that NULL always means failure, even for no items. */
void *ksl_array_new(size_t count, size_t item_size);

/* Zeros of which only the pages in use take memory and time; calloc() does not promise that. */
void *ksl_sparse_new(size_t size);
void ksl_sparse_free(void *block, size_t size);

/* qsort(), except that `items` may be NULL when there are none. */
void ksl_sort(void *items, size_t count, size_t item_size,
	      int (*order)(const void *, const void *));

#endif
