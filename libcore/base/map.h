/* SPDX-License-Identifier: LGPL-2.1-only */

/*
 * A hash map from byte strings to values of one size. Entries are numbered from 0 in the order in
 * which they were added; removing one gives its number to the last. Adding or removing moves the
 * values in memory.
 */
#ifndef KSL_MAP_H
#define KSL_MAP_H

#include <kslatency.h>

#define KSL_MAP_NONE UINT32_MAX

/* Start from KSL_MAP(type of value), or from zeros for keys alone. */
struct ksl_map {
	size_t value_size;
	char *entries;
	size_t count, capacity;
	uint32_t *slots;
	size_t slot_count;
};

#define KSL_MAP(type) ((struct ksl_map){.value_size = sizeof(type)})

/* The entry's number, or KSL_MAP_NONE. */
uint32_t ksl_map_find(const struct ksl_map *map, const void *key, size_t length);
/* Finds the key, or adds it with a zeroed value. KSL_MAP_NONE when memory runs out. */
uint32_t ksl_map_add(struct ksl_map *map, const void *key, size_t length);
void ksl_map_remove(struct ksl_map *map, uint32_t entry);
/* Renumbers the entries: order[i] becomes entry i. */
bool ksl_map_reorder(struct ksl_map *map, const uint32_t *order);
/* Leaves the map empty and ready for use. */
void ksl_map_release(struct ksl_map *map);

/* Precedes each value. */
struct ksl_map_key {
	uint32_t hash;
	uint32_t length;
	union {
		uint64_t short_key[2];
		char *long_key;
	};
};

static inline size_t ksl_map_stride(const struct ksl_map *map)
{
	return sizeof(struct ksl_map_key) + ((map->value_size + 7) & ~(size_t)7);
}

/* NULL for KSL_MAP_NONE. */
static inline void *ksl_map_value(const struct ksl_map *map, uint32_t entry)
{
	if (entry == KSL_MAP_NONE)
		return NULL;
	return map->entries + entry * ksl_map_stride(map) + sizeof(struct ksl_map_key);
}

static inline void *ksl_map_get(const struct ksl_map *map, const void *key, size_t length)
{
	return ksl_map_value(map, ksl_map_find(map, key, length));
}

static inline void *ksl_map_put(struct ksl_map *map, const void *key, size_t length)
{
	return ksl_map_value(map, ksl_map_add(map, key, length));
}

/* The key under which a value is stored. */
struct ksl_text ksl_map_key_of(const void *value);

#endif
