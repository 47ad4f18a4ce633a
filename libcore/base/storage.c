/* SPDX-License-Identifier: LGPL-2.1-only */
#include "libcore/base/storage.h"

#include "libcore/base/array-file.h"
#include "libcore/base/error.h"

#include <errno.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

/* Smaller arrays would scatter the file into pieces that are slow to write and to remove. */
#define SMALLEST_IN_FILE 16384
/* The disk is asked for no more than this ahead of need. */
#define LARGEST_STEP_IN_FILE ((size_t)8 << 20)
#define BYTES_SORTED_IN_MEMORY ((size_t)4 << 20)

struct ksl_storage {
	size_t memory_limit;
	atomic_size_t sharers;
	atomic_int failure; /* an errno */
	atomic_bool is_closing;

	pthread_mutex_t lock; /* guards what follows */
	size_t in_memory;
	struct ksl_array_file *file;
	struct ksl_error warning;
};

struct ksl_storage *ksl_storage_new(size_t memory_limit)
{
	struct ksl_storage *storage = calloc(1, sizeof(*storage));

	if (storage) {
		storage->memory_limit = memory_limit;
		storage->lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
	}
	return storage;
}

struct ksl_storage *ksl_storage_new_like(const struct ksl_storage *other)
{
	return ksl_storage_new(other->memory_limit);
}

struct ksl_storage *ksl_storage_share(struct ksl_storage *storage)
{
	storage->sharers++;
	return storage;
}

void ksl_storage_free(struct ksl_storage *storage)
{
	if (!storage || storage->sharers--)
		return;
	ksl_array_file_close(storage->file);
	pthread_mutex_destroy(&storage->lock);
	free(storage);
}

void ksl_storage_begin_closing(struct ksl_storage *storage)
{
	if (storage)
		storage->is_closing = true;
}

static bool is_in_file(const struct ksl_storage *storage, const void *block)
{
	return storage->file && ksl_array_file_has(storage->file, block);
}

static void release(struct ksl_storage *storage, void *block, size_t size)
{
	if (!is_in_file(storage, block)) {
		free(block);
		storage->in_memory -= size;
	} else if (!storage->is_closing) {
		ksl_array_file_release(storage->file, block, size);
	}
}

void ksl_storage_release(struct ksl_storage *storage, void *block, size_t size)
{
	if (!block)
		return;
	pthread_mutex_lock(&storage->lock);
	release(storage, block, size);
	pthread_mutex_unlock(&storage->lock);
}

/* A machine without a writable folder may still have the memory. */
static void open_file(struct ksl_storage *storage)
{
	if (storage->file || *storage->warning.message)
		return;
	storage->file = ksl_array_file_open();
	if (!storage->file)
		ksl_error_set(
			&storage->warning,
			"all samples stay in memory, since no temporary file can be made in %s (%s); TMPDIR names another folder",
			ksl_spool_folder(), strerror(errno));
}

static bool grow_in_file(struct ksl_storage *storage, void *items, size_t *capacity, size_t wanted,
			 size_t item_size)
{
	size_t size = *capacity * item_size;
	size_t grown = KSL_MAX(wanted, *capacity + KSL_MIN(size, LARGEST_STEP_IN_FILE) / item_size);
	void *old, *block;

	memcpy(&old, items, sizeof(old));
	block = ksl_array_file_reserve(storage->file, is_in_file(storage, old) ? old : NULL, size,
				       grown * item_size);
	if (!block) {
		storage->failure = errno == ENOMEM ? 0 : errno;
		return false;
	}
	if (old && block != old) {
		memcpy(block, old, size);
		release(storage, old, size);
	}
	memcpy(items, &block, sizeof(block));
	*capacity = grown;
	return true;
}

bool ksl_storage_grow(struct ksl_storage *storage, void *items, size_t *capacity, size_t wanted,
		      size_t item_size)
{
	size_t before = *capacity, size;
	bool grown;

	if (__builtin_mul_overflow(KSL_MAX(wanted, before * 2), item_size, &size))
		return false;
	pthread_mutex_lock(&storage->lock);
	if (storage->in_memory - before * item_size + size > storage->memory_limit)
		open_file(storage);
	if (storage->file && size >= SMALLEST_IN_FILE) {
		grown = grow_in_file(storage, items, capacity, wanted, item_size);
	} else {
		grown = ksl_array_grow(items, capacity, wanted, item_size);
		storage->in_memory += (*capacity - before) * item_size;
	}
	pthread_mutex_unlock(&storage->lock);
	return grown;
}

void ksl_storage_plan(struct ksl_storage *storage, double done)
{
	pthread_mutex_lock(&storage->lock);
	if (done > 0 && storage->in_memory > storage->memory_limit / 8 &&
	    (double)storage->in_memory > 3 * done * (double)storage->memory_limit)
		open_file(storage);
	pthread_mutex_unlock(&storage->lock);
}

void ksl_storage_keep_level(struct ksl_storage *storage)
{
	pthread_mutex_lock(&storage->lock);

	struct ksl_array_file *file = storage->file;

	pthread_mutex_unlock(&storage->lock);
	if (file)
		ksl_array_file_keep_level(file);
}

struct sorting {
	struct ksl_storage *storage;
	size_t item_size;
	int (*order)(const void *, const void *, void *);
	void *context;
	KSL_ARRAY(char) first_half;
};

static bool sort(struct sorting *sorting, char *items, size_t count)
{
	size_t size = sorting->item_size, half = count / 2 * size;
	char *right = items + half, *end = items + count * size;

	if (count * size <= BYTES_SORTED_IN_MEMORY) {
		qsort_r(items, count, size, sorting->order, sorting->context);
		return true;
	}
	if (!sort(sorting, items, count / 2) || !sort(sorting, right, count - count / 2) ||
	    !KSL_STORE_RESERVE(sorting->storage, sorting->first_half, half) ||
	    !sorting->first_half.items)
		return false;

	char *left = sorting->first_half.items;

	for (size_t copied = 0; copied < half; copied += BYTES_SORTED_IN_MEMORY) {
		memcpy(left + copied, items + copied,
		       KSL_MIN(half - copied, BYTES_SORTED_IN_MEMORY));
		ksl_storage_keep_level(sorting->storage);
	}
	for (size_t merged = 0; items < right; items += size) {
		char **next = right < end && sorting->order(left, right, sorting->context) > 0
				      ? &right
				      : &left;

		memcpy(items, *next, size);
		*next += size;
		ksl_storage_keep_level_at(sorting->storage, merged++);
	}
	return true;
}

bool ksl_storage_sort(struct ksl_storage *storage, void *items, size_t count, size_t item_size,
		      int (*order)(const void *, const void *, void *), void *context)
{
	struct sorting sorting = {storage, item_size, order, context, {0}};
	bool sorted = count < 2 || sort(&sorting, items, count);

	KSL_UNSTORE(storage, sorting.first_half);
	return sorted;
}

bool ksl_storage_is_full(const struct ksl_storage *storage)
{
	return storage->failure != 0;
}

bool ksl_no_room(const struct ksl_storage *storage, struct ksl_error *error)
{
	if (!storage || !ksl_storage_is_full(storage))
		return ksl_no_memory(error);
	return KSL_FAIL(
		error,
		"cannot keep the samples in a temporary file in %s: %s; make room there, or name another folder with TMPDIR",
		ksl_spool_folder(), strerror(storage->failure));
}

const char *ksl_storage_warning(const struct ksl_storage *storage)
{
	return *storage->warning.message ? storage->warning.message : NULL;
}
