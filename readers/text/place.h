/* SPDX-License-Identifier: LGPL-2.1-only */

/* Reads back what a walk has added to its place (see struct ksl_lane), in the same order. */
#ifndef KSL_TEXT_PLACE_H
#define KSL_TEXT_PLACE_H

#include "libcore/base/map.h"
#include "libcore/base/text.h"

#define KSL_PLACE_ADD(place, value) ksl_buffer_add(place, &(value), sizeof(value))
#define KSL_PLACE_TAKE(place, value) ksl_place_take(place, &(value), sizeof(value))

void ksl_place_take(struct ksl_text *place, void *value, size_t size);
void ksl_place_add_text(struct ksl_buffer *place, struct ksl_text text);
struct ksl_text ksl_place_take_text(struct ksl_text *place);
/* The map's values must own nothing. It is taken into an empty one; false without memory. */
void ksl_place_add_map(struct ksl_buffer *place, const struct ksl_map *map);
bool ksl_place_take_map(struct ksl_text *place, struct ksl_map *map);

#endif
