/* SPDX-License-Identifier: LGPL-2.1-only */
#include "libcore/base/contents.h"

#include <stdlib.h>

void ksl_own_block(struct ksl_contents *contents, void *block, size_t size)
{
	void *old, *copy = NULL;

	memcpy(&old, block, sizeof(old));
	if (!contents->duplicates) {
		free(old);
	} else if (old) {
		copy = ksl_array_new(size, 1);
		contents->failed |= !copy;
		if (copy)
			memcpy(copy, old, size);
	}
	memcpy(block, &copy, sizeof(copy));
}

void ksl_own_sparse(struct ksl_contents *contents, void *block, size_t size, size_t room)
{
	void *old, *copy = NULL;

	memcpy(&old, block, sizeof(old));
	if (!contents->duplicates)
		ksl_sparse_free(old, room);
	else if (old && (copy = ksl_sparse_new(room)))
		memcpy(copy, old, size);
	contents->failed |= contents->duplicates && old && !copy;
	memcpy(block, &copy, sizeof(copy));
}

void ksl_own_array(struct ksl_contents *contents, void *items, size_t *count, size_t *capacity,
		   size_t item_size, ksl_contents_list *list)
{
	char *first;

	if (contents->duplicates)
		ksl_own_block(contents, items, *count * item_size);
	memcpy(&first, items, sizeof(first));
	for (size_t i = 0; list && first && i < *count; i++)
		list(first + i * item_size, contents);
	if (!contents->duplicates)
		ksl_own_block(contents, items, 0);
	*capacity = *count = first && contents->duplicates ? *count : 0;
}

void ksl_own_stored(struct ksl_contents *contents, void *items, size_t *count, size_t *capacity,
		    size_t item_size)
{
	void *old, *copy = NULL;

	memcpy(&old, items, sizeof(old));
	if (!contents->duplicates)
		ksl_storage_release(contents->storage, old, *capacity * item_size);
	*capacity = 0;
	if (contents->duplicates && *count)
		contents->failed |=
			!ksl_storage_grow(contents->storage, &copy, capacity, *count, item_size);
	if (copy)
		memcpy(copy, old, *count * item_size);
	else
		*count = 0;
	memcpy(items, &copy, sizeof(copy));
}

void ksl_own_map(struct ksl_contents *contents, struct ksl_map *map)
{
	const struct ksl_map old = *map;

	if (!contents->duplicates) {
		ksl_map_release(map);
		return;
	}
	*map = (struct ksl_map){.value_size = old.value_size};
	for (uint32_t entry = 0; entry < old.count && !contents->failed; entry++) {
		const void *value = ksl_map_value(&old, entry);
		struct ksl_text key = ksl_map_key_of(value);
		void *copy = ksl_map_put(map, key.bytes, key.length);

		contents->failed = !copy;
		if (copy)
			memcpy(copy, value, old.value_size);
	}
}

static void list_string(void *string, struct ksl_contents *contents)
{
	size_t size = contents->duplicates ? strlen(*(char **)string) + 1 : 0;

	ksl_own_block(contents, string, size);
}

void ksl_own_strings(struct ksl_contents *contents, struct ksl_strings *strings)
{
	KSL_OWN_NESTED(contents, *strings, list_string);
}

void ksl_own_names(struct ksl_contents *contents, struct ksl_names *names)
{
	ksl_own_map(contents, &names->numbers);
	ksl_own_strings(contents, &names->texts);
}
