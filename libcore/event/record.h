/* SPDX-License-Identifier: LGPL-2.1-only */

/*
 * Writes records for formats whose events are not kernel records. Every field gets eight bytes, and
 * texts and arrays follow them.
 */
#ifndef KSL_RECORD_H
#define KSL_RECORD_H

#include "libcore/base/text.h"
#include "libcore/event/type.h"

/* Takes name, kind, display and is_signed from `field`, and lays it out after the others. */
bool ksl_record_declare(struct ksl_event_type *type, struct ksl_field field);

/* Empties `record` and sets all fields to 0 or empty. False when memory runs out. */
bool ksl_record_begin(struct ksl_buffer *record, const struct ksl_event_type *type);

/* `field` counts the declared fields from 0. */
static inline void ksl_record_set_number(struct ksl_buffer *record, size_t field, int64_t number)
{
	memcpy(record->items + field * sizeof(number), &number, sizeof(number));
}

void ksl_record_set_text(struct ksl_buffer *record, size_t field, struct ksl_text text);
/* The elements of one array must be added in a row. */
void ksl_record_add_element(struct ksl_buffer *record, size_t field, int64_t element);

/* Points the event at the record. */
static inline void ksl_record_finish(const struct ksl_buffer *record, struct ksl_event *event)
{
	event->data = (const uint8_t *)record->items;
	event->size = (uint32_t)record->count;
}

#endif
