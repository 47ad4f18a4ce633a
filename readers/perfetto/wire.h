/* SPDX-License-Identifier: LGPL-2.1-only */

/* Protobuf's wire format. Calls that get a pointer consume what they read. */
#ifndef KSL_PF_WIRE_H
#define KSL_PF_WIRE_H

#include "readers/words.h"

enum { KSL_WIRE_VARINT = 0, KSL_WIRE_64_BITS = 1, KSL_WIRE_BYTES = 2, KSL_WIRE_32_BITS = 5 };

#define KSL_LONGEST_VARINT 10

/* A field is either a number or bytes. The other member is 0 or empty. */
struct ksl_wire_field {
	uint32_t id;
	bool is_bytes;
	uint64_t number;
	struct ksl_text bytes;
};

static inline bool ksl_take_varint(struct ksl_text *text, uint64_t *number)
{
	const uint8_t *bytes = (const uint8_t *)text->bytes;
	uint64_t value = 0;

	if (text->length && bytes[0] < 0x80) {
		*number = bytes[0];
		ksl_skip(text, 1);
		return true;
	}
	for (size_t i = 0, most = KSL_MIN(text->length, KSL_LONGEST_VARINT); i < most; i++) {
		value |= (uint64_t)(bytes[i] & 0x7f) << 7 * i;
		if (bytes[i] < 0x80) {
			*number = value;
			ksl_skip(text, i + 1);
			return true;
		}
	}
	return false;
}

/* False at the message's end, and at a malformed field, which stays in the message. */
static inline __attribute__((always_inline)) bool ksl_take_field(struct ksl_text *message,
								 struct ksl_wire_field *field)
{
	struct ksl_text rest = *message;
	uint64_t tag, number = 0;

	if (!ksl_take_varint(&rest, &tag) || tag < 8 || tag > UINT32_MAX)
		return false;

	unsigned int wire = tag & 7;

	*field = (struct ksl_wire_field){(uint32_t)(tag >> 3), wire == KSL_WIRE_BYTES, 0, {"", 0}};
	if (wire == KSL_WIRE_VARINT) {
		if (!ksl_take_varint(&rest, &field->number))
			return false;
	} else if (wire == KSL_WIRE_BYTES) {
		if (!ksl_take_varint(&rest, &number) || number > rest.length)
			return false;
		field->bytes = ksl_take(&rest, (size_t)number);
	} else {
		size_t size = wire == KSL_WIRE_64_BITS ? 8 : 4;

		if ((wire != KSL_WIRE_64_BITS && wire != KSL_WIRE_32_BITS) || size > rest.length)
			return false;
		memcpy(&number, ksl_take(&rest, size).bytes, size);
		field->number = le64toh(number);
	}
	*message = rest;
	return true;
}

/* The first field with this number. Its id is 0 if there is none. */
static inline struct ksl_wire_field ksl_find_field(struct ksl_text message, uint32_t id)
{
	for (struct ksl_wire_field field; ksl_take_field(&message, &field);) {
		if (field.id == id)
			return field;
	}
	return (struct ksl_wire_field){.bytes = {"", 0}};
}

#endif
