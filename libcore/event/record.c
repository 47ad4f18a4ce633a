// SPDX-License-Identifier: LGPL-2.1-only
#include "libcore/event/record.h"

#define SLOT_SIZE sizeof(uint64_t)

bool ksl_record_declare(struct ksl_event_type *type, struct ksl_field field)
{
	field.offset = (uint32_t)(type->fields.count * SLOT_SIZE);
	field.size = SLOT_SIZE;
	field.element_size = field.kind == KSL_FIELD_ARRAY ? SLOT_SIZE : 0;
	field.place = field.kind == KSL_FIELD_NUMBER ? KSL_PLACE_FIXED : KSL_PLACE_WIDE_LOC;
	field.swap = false;
	return ksl_type_add_field(type, &field);
}

bool ksl_record_begin(struct ksl_buffer *record, const struct ksl_event_type *type)
{
	if (record->failed || !KSL_RESERVE(*record, (size_t)type->fixed_size + 1))
		return false;
	memset(record->items, 0, type->fixed_size);
	record->count = type->fixed_size;
	return true;
}

void ksl_record_set_text(struct ksl_buffer *record, size_t field, struct ksl_text text)
{
	ksl_record_set_number(record, field,
			      (int64_t)((uint64_t)text.length << 32 | record->count));
	ksl_buffer_add(record, text.bytes, text.length);
}

void ksl_record_add_element(struct ksl_buffer *record, size_t field, int64_t element)
{
	uint64_t location = ksl_load64(record->items + field * SLOT_SIZE, false);

	if (!location)
		location = record->count;
	ksl_record_set_number(record, field, (int64_t)(location + ((uint64_t)SLOT_SIZE << 32)));
	ksl_buffer_add(record, &element, sizeof(element));
}
