// SPDX-License-Identifier: LGPL-2.1-only
#include "readers/text/values.h"

#include "libcore/event/record.h"
#include "readers/text/tokens.h"

#define MOST_BYTES_OF_SHORT_LONGS 32 /* six arguments or eight callers, of four bytes each */

struct ksl_field ksl_value_field(const struct ksl_value *value)
{
	switch (value->conversion) {
	case KSL_AS_SIGNED:
		return (struct ksl_field){.is_signed = true};
	case KSL_AS_HEX:
		return (struct ksl_field){.display = KSL_SHOW_HEX};
	case KSL_AS_DEVICE:
		return (struct ksl_field){.display = KSL_SHOW_DEVICE};
	case KSL_AS_STATE:
		return (struct ksl_field){.display = KSL_SHOW_TASK_STATE, .is_signed = true};
	case KSL_AS_TEXT:
	case KSL_AS_FUNCTION:
		return (struct ksl_field){.kind = KSL_FIELD_TEXT};
	case KSL_AS_HEX_LIST:
	case KSL_AS_LONG_BYTES:
		return (struct ksl_field){.kind = KSL_FIELD_ARRAY, .display = KSL_SHOW_HEX};
	default:
		return (struct ksl_field){.kind = KSL_FIELD_NUMBER};
	}
}

/* From "name+0x1c/0x40 [module]", "name+0x0/0x40" or "name/0x0". */
static struct ksl_text function_name(struct ksl_text text)
{
	text = ksl_take_token(&text);
	text = ksl_take_until(&text, '/');
	ksl_take_suffix(&text, "+0x0");
	return text;
}

static inline bool take_element(struct ksl_text *list, uint64_t *element)
{
	ksl_take_char(list, ',');
	ksl_take_char(list, ' ');
	return ksl_take_digits(list, 16, element);
}

/* The text tells neither the size of a long nor the byte order; nearly all are little-endian. */
static void write_longs(struct ksl_buffer *record, size_t field, struct ksl_text list)
{
	size_t bytes = (list.length + strlen(", ")) / strlen("00, ");
	size_t size = bytes <= MOST_BYTES_OF_SHORT_LONGS ? sizeof(uint32_t) : sizeof(uint64_t);
	uint64_t byte, element = 0;

	for (size_t i = 0; take_element(&list, &byte); i++) {
		element |= byte << 8 * (i % size);
		if (i % size == size - 1) {
			ksl_record_add_element(record, field, (int64_t)element);
			element = 0;
		}
	}
}

static void write_value(struct ksl_buffer *record, size_t field, const struct ksl_value *value)
{
	struct ksl_text list = value->text;
	uint64_t element;

	switch (value->conversion) {
	case KSL_AS_TEXT:
		ksl_record_set_text(record, field, value->text);
		break;
	case KSL_AS_FUNCTION:
		ksl_record_set_text(record, field, function_name(value->text));
		break;
	case KSL_AS_HEX_LIST:
		while (take_element(&list, &element))
			ksl_record_add_element(record, field, (int64_t)element);
		break;
	case KSL_AS_LONG_BYTES:
		write_longs(record, field, list);
		break;
	default:
		ksl_record_set_number(record, field, value->number);
	}
}

KSL_ONCE_PER_LINE bool ksl_write_values(struct ksl_buffer *record,
					const struct ksl_event_type *type,
					const struct ksl_values *values, struct ksl_text own_text)
{
	uint32_t length = (uint32_t)own_text.length;

	if (!ksl_record_begin(record, type))
		return false;
	for (size_t i = 0; i < type->fields.count; i++)
		write_value(record, i, &values->items[i]);
	ksl_buffer_add(record, own_text.bytes, length);
	ksl_buffer_add(record, &length, sizeof(length));
	return !record->failed;
}

struct ksl_text ksl_own_text(const struct ksl_event *event)
{
	if (event->size < sizeof(uint32_t))
		return ksl_text_of("");

	const char *end = (const char *)event->data + event->size - sizeof(uint32_t);
	size_t length = (size_t)ksl_load(end, sizeof(uint32_t), false, false);

	return (struct ksl_text){end - length, length};
}
