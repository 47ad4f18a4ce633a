// SPDX-License-Identifier: LGPL-2.1-only
#include "libcore/base/array.h"

#include <malloc.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#define HUGE_PAGE_WORTHWHILE (4 << 20)

/*
 * Faulting in small pages costs more than filling them with samples. The advice covers the whole
 * block, or it would split the mapping and realloc() would have to copy.
 */
static void *with_huge_pages(void *block)
{
	size_t size = malloc_usable_size(block);

	if (size >= HUGE_PAGE_WORTHWHILE) {
		size_t into_page = (uintptr_t)block % (size_t)getpagesize();

		madvise((char *)block - into_page, size + into_page, MADV_HUGEPAGE);
	}
	return block;
}

bool ksl_array_grow(void *items, size_t *capacity, size_t wanted, size_t item_size)
{
	size_t grown = KSL_MAX(wanted, *capacity * 2);
	void *block;

	memcpy(&block, items, sizeof(block));
	block = with_huge_pages(reallocarray(block, grown, item_size));
	if (!block)
		return false;
	memcpy(items, &block, sizeof(block));
	*capacity = grown;
	return true;
}

bool ksl_array_cover(void *items, size_t *count, size_t *capacity, size_t index, size_t item_size)
{
	char *block;

	if (index >= *capacity && !ksl_array_grow(items, capacity, index + 1, item_size))
		return false;
	memcpy(&block, items, sizeof(block));
	memset(block + *count * item_size, 0, (index + 1 - *count) * item_size);
	*count = index + 1;
	return true;
}

void *ksl_array_new(size_t count, size_t item_size)
{
	return with_huge_pages(calloc(count ? count : 1, item_size));
}

void *ksl_sparse_new(size_t size)
{
	void *block = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	if (block == MAP_FAILED)
		return NULL;
	madvise(block, size, MADV_NOHUGEPAGE);
	return block;
}

void ksl_sparse_free(void *block, size_t size)
{
	if (block)
		munmap(block, size);
}

void ksl_sort(void *items, size_t count, size_t item_size, int (*order)(const void *, const void *))
{
	if (count > 1)
		qsort(items, count, item_size, order);
}
