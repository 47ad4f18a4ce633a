// SPDX-License-Identifier: LGPL-2.1-only
#include "readers/text/place.h"

#include "readers/words.h"

void ksl_place_take(struct ksl_text *place, void *value, size_t size)
{
	struct ksl_text bytes = ksl_take(place, size);

	memcpy(value, bytes.bytes, bytes.length);
}

void ksl_place_add_text(struct ksl_buffer *place, struct ksl_text text)
{
	KSL_PLACE_ADD(place, text.length);
	ksl_buffer_add(place, text.bytes, text.length);
}

struct ksl_text ksl_place_take_text(struct ksl_text *place)
{
	size_t length = 0;

	KSL_PLACE_TAKE(place, length);
	return ksl_take(place, length);
}

void ksl_place_add_map(struct ksl_buffer *place, const struct ksl_map *map)
{
	KSL_PLACE_ADD(place, map->value_size);
	KSL_PLACE_ADD(place, map->count);
	for (uint32_t i = 0; i < map->count; i++) {
		const void *value = ksl_map_value(map, i);

		ksl_place_add_text(place, ksl_map_key_of(value));
		ksl_buffer_add(place, value, map->value_size);
	}
}

bool ksl_place_take_map(struct ksl_text *place, struct ksl_map *map)
{
	size_t count = 0;

	KSL_PLACE_TAKE(place, map->value_size);
	KSL_PLACE_TAKE(place, count);
	while (count--) {
		struct ksl_text key = ksl_place_take_text(place);
		void *value = ksl_map_put(map, key.bytes, key.length);

		if (!value)
			return false;
		ksl_place_take(place, value, map->value_size);
	}
	return true;
}
