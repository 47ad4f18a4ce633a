// SPDX-License-Identifier: LGPL-2.1-only
#include "libcore/base/map.h"

#include "libcore/base/array.h"
#include "libcore/base/bytes.h"

#include <stdlib.h>

#define SHORT_KEY_SIZE sizeof(((struct ksl_map_key *)0)->short_key)
#define FIRST_SLOT_COUNT 16

#define CACHE_LINE 64

/*
 * Open addressing with linear probing. A slot is 0, or an entry's number plus one. Its bits above
 * the table's mask repeat those of the hash, so that a miss seldom reads an entry.
 */
static uint32_t mask_of(const struct ksl_map *map)
{
	return (uint32_t)(map->slot_count - 1);
}

static uint32_t entry_in(const struct ksl_map *map, size_t slot)
{
	return (map->slots[slot] & mask_of(map)) - 1;
}

static struct ksl_map_key *key_at(const struct ksl_map *map, size_t entry)
{
	return (struct ksl_map_key *)(map->entries + entry * ksl_map_stride(map));
}

/* Every input bit reaches the low bits, so aligned addresses spread as well as any other key. */
static inline uint64_t mix(uint64_t hash, uint64_t word)
{
	hash = (hash ^ word) * 0x9e3779b97f4a7c15U;
	return hash ^ (hash >> 32);
}

static inline __attribute__((always_inline)) struct ksl_map_key describe_key(const char *bytes,
									     size_t length)
{
	struct ksl_map_key key = {.length = (uint32_t)length};
	uint64_t hash = length;

	for (; length > SHORT_KEY_SIZE; length -= 8, bytes += 8)
		hash = mix(hash, ksl_load64(bytes, false));
	for (size_t word = 0; word < 2; word++, bytes += 8, length -= 8) {
		if (length < 8) {
			for (size_t i = 0; i < length; i++)
				key.short_key[word] |=
					(uint64_t)(uint8_t)bytes[i]
					<< (KSL_HOST_IS_BIG_ENDIAN ? 56 - 8 * i : 8 * i);
			break;
		}
		key.short_key[word] = ksl_load64(bytes, false);
	}
	key.hash = (uint32_t)mix(mix(mix(hash, key.short_key[0]), key.short_key[1]), 0);
	return key;
}

static inline bool same_key(const struct ksl_map_key *stored, const struct ksl_map_key *wanted,
			    const void *bytes)
{
	if (stored->length != wanted->length)
		return false;
	if (stored->length > SHORT_KEY_SIZE)
		return memcmp(stored->long_key, bytes, stored->length) == 0;
	return stored->short_key[0] == wanted->short_key[0] &&
	       stored->short_key[1] == wanted->short_key[1];
}

static inline uint32_t search(const struct ksl_map *map, const struct ksl_map_key *wanted,
			      const void *bytes)
{
	uint32_t mask = mask_of(map);

	if (!map->slots)
		return KSL_MAP_NONE;
	for (uint32_t at = wanted->hash & mask; map->slots[at]; at = (at + 1) & mask) {
		if ((map->slots[at] ^ wanted->hash) & ~mask)
			continue;

		const struct ksl_map_key *stored = key_at(map, entry_in(map, at));

		/* The caller is about to read the value, so its misses can overlap the key's. */
		__builtin_prefetch((const char *)stored + KSL_MIN(CACHE_LINE, ksl_map_stride(map)));
		__builtin_prefetch((const char *)stored + ksl_map_stride(map) - 1);
		if (same_key(stored, wanted, bytes))
			return entry_in(map, at);
	}
	return KSL_MAP_NONE;
}

static void index_entry(struct ksl_map *map, size_t entry)
{
	uint32_t hash = key_at(map, entry)->hash, mask = mask_of(map), at = hash & mask;

	while (map->slots[at])
		at = (at + 1) & mask;
	map->slots[at] = (hash & ~mask) | (uint32_t)(entry + 1);
}

static bool rebuild_index(struct ksl_map *map, size_t slot_count)
{
	uint32_t *slots = ksl_array_new(slot_count, sizeof(*slots));

	if (!slots)
		return false;
	free(map->slots);
	map->slots = slots;
	map->slot_count = slot_count;
	for (size_t entry = 0; entry < map->count; entry++)
		index_entry(map, entry);
	return true;
}

static uint32_t append(struct ksl_map *map, struct ksl_map_key key, const void *bytes)
{
	size_t stride = ksl_map_stride(map);

	if (map->count >= INT32_MAX)
		return KSL_MAP_NONE;
	if (map->count * 2 >= map->slot_count &&
	    !rebuild_index(map, KSL_MAX(map->slot_count * 2, FIRST_SLOT_COUNT)))
		return KSL_MAP_NONE;
	if (map->count == map->capacity &&
	    !ksl_array_grow(&map->entries, &map->capacity, map->count + 1, stride))
		return KSL_MAP_NONE;

	struct ksl_map_key *stored = key_at(map, map->count);

	memset(stored, 0, stride);
	*stored = key;
	if (key.length > SHORT_KEY_SIZE) {
		stored->long_key = malloc(key.length);
		if (!stored->long_key)
			return KSL_MAP_NONE;
		memcpy(stored->long_key, bytes, key.length);
	}
	index_entry(map, map->count);
	return (uint32_t)map->count++;
}

/* Most keys are one or two numbers, for which the compiler can unroll the loops above. */
static inline __attribute__((always_inline)) struct ksl_map_key describe_any_key(const void *key,
										 size_t length)
{
	if (length == 16)
		return describe_key(key, 16);
	return length == 8 ? describe_key(key, 8) : describe_key(key, length);
}

uint32_t ksl_map_find(const struct ksl_map *map, const void *key, size_t length)
{
	struct ksl_map_key wanted = describe_any_key(key, length);

	return search(map, &wanted, key);
}

uint32_t ksl_map_add(struct ksl_map *map, const void *key, size_t length)
{
	struct ksl_map_key wanted = describe_any_key(key, length);
	uint32_t entry = search(map, &wanted, key);

	return entry != KSL_MAP_NONE ? entry : append(map, wanted, key);
}

static size_t slot_of(const struct ksl_map *map, size_t entry)
{
	size_t mask = map->slot_count - 1;
	size_t at = key_at(map, entry)->hash & mask;

	while (entry_in(map, at) != entry)
		at = (at + 1) & mask;
	return at;
}

/* Pulls back the slots that probed past this one, so that no tombstone is needed. */
static void clear_slot(struct ksl_map *map, size_t hole)
{
	size_t mask = map->slot_count - 1;

	for (size_t at = (hole + 1) & mask; map->slots[at]; at = (at + 1) & mask) {
		size_t probed = (at - key_at(map, entry_in(map, at))->hash) & mask;

		if (probed >= ((at - hole) & mask)) {
			map->slots[hole] = map->slots[at];
			hole = at;
		}
	}
	map->slots[hole] = 0;
}

static void release_key(struct ksl_map_key *key)
{
	if (key->length > SHORT_KEY_SIZE)
		free(key->long_key);
}

void ksl_map_remove(struct ksl_map *map, uint32_t entry)
{
	size_t last = map->count - 1;

	clear_slot(map, slot_of(map, entry));
	release_key(key_at(map, entry));
	if (entry != last) {
		map->slots[slot_of(map, last)] -= (uint32_t)last - entry;
		memcpy(key_at(map, entry), key_at(map, last), ksl_map_stride(map));
	}
	map->count = last;
}

bool ksl_map_reorder(struct ksl_map *map, const uint32_t *order)
{
	if (!map->count)
		return true;

	size_t stride = ksl_map_stride(map);
	char *entries = ksl_array_new(map->count, stride);

	if (!entries)
		return false;
	for (size_t entry = 0; entry < map->count; entry++)
		memcpy(entries + entry * stride, key_at(map, order[entry]), stride);
	free(map->entries);
	map->entries = entries;
	map->capacity = map->count;
	memset(map->slots, 0, map->slot_count * sizeof(*map->slots));
	for (size_t entry = 0; entry < map->count; entry++)
		index_entry(map, entry);
	return true;
}

void ksl_map_release(struct ksl_map *map)
{
	for (size_t entry = 0; entry < map->count; entry++)
		release_key(key_at(map, entry));
	free(map->entries);
	free(map->slots);
	*map = (struct ksl_map){.value_size = map->value_size};
}

struct ksl_text ksl_map_key_of(const void *value)
{
	const struct ksl_map_key *key = (const struct ksl_map_key *)value - 1;

	return (struct ksl_text){key->length > SHORT_KEY_SIZE ? key->long_key
							      : (const char *)key->short_key,
				 key->length};
}
