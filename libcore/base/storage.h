/* SPDX-License-Identifier: LGPL-2.1-only */

/*
 * Room for the arrays that grow with a trace. They are in memory until together they pass a limit,
 * and from then on in a mapped temporary file, of which only the pages in use stay in the process.
 * Code that reads them sees no difference. Any number of threads may share a storage.
 */
#ifndef KSL_STORAGE_H
#define KSL_STORAGE_H

#include "libcore/base/array.h"

#include <kslatency.h>

#define KSL_USUAL_MEMORY_LIMIT ((size_t)256 << 20)

struct ksl_storage;

struct ksl_storage *ksl_storage_new(size_t memory_limit);
/* An empty one with the same limit. */
struct ksl_storage *ksl_storage_new_like(const struct ksl_storage *other);
/* For a query's result, which may be freed after its analysis. Each such call needs one more free.
 */
struct ksl_storage *ksl_storage_share(struct ksl_storage *storage);
/* Only after the caller's arrays were released. */
void ksl_storage_free(struct ksl_storage *storage);
/* Says that all its arrays are about to be released, which is then quicker. */
void ksl_storage_begin_closing(struct ksl_storage *storage);

/* As KSL_RESERVE() and KSL_PUSH(), for arrays that only KSL_UNSTORE() may release. */
#define KSL_STORE_RESERVE(storage, array, wanted)                                                  \
	((wanted) <= (array).capacity ||                                                           \
	 ksl_storage_grow(storage, &(array).items, &(array).capacity, (wanted),                    \
			  sizeof(*(array).items)))

#define KSL_STORE(storage, array, ...)                                                             \
	(KSL_STORE_RESERVE(storage, array, (array).count + 1) &&                                   \
	 ((array).items[(array).count++] = (__VA_ARGS__), true))

#define KSL_UNSTORE(storage, array)                                                                \
	ksl_storage_release(storage, (array).items, (array).capacity * sizeof(*(array).items))

bool ksl_storage_grow(struct ksl_storage *storage, void *items, size_t *capacity, size_t wanted,
		      size_t item_size);
void ksl_storage_release(struct ksl_storage *storage, void *block, size_t size);

/* Tells what share of the work is done. If it will end far past the limit, the file takes over
 * early. */
void ksl_storage_plan(struct ksl_storage *storage, double done);

/* For work that reads faster than a thread can hand pages back. Call it now and then. */
void ksl_storage_keep_level(struct ksl_storage *storage);

/* The same, for each item of a scan. */
static inline void ksl_storage_keep_level_at(struct ksl_storage *storage, size_t item)
{
	if (__builtin_expect((uint16_t)item == UINT16_MAX, 0))
		ksl_storage_keep_level(storage);
}

/* A stable sort that takes its working room from the storage. False if there is none. */
bool ksl_storage_sort(struct ksl_storage *storage, void *items, size_t count, size_t item_size,
		      int (*order)(const void *, const void *, void *), void *context);

/* Whether the temporary file has ever refused to grow. */
bool ksl_storage_is_full(const struct ksl_storage *storage);
/* As ksl_no_memory(), but it names the file's trouble if there was any. */
bool ksl_no_room(const struct ksl_storage *storage, struct ksl_error *error);
/* Why all stays in memory although the limit was passed, or NULL. */
const char *ksl_storage_warning(const struct ksl_storage *storage);

#endif
