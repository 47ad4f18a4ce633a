/* SPDX-License-Identifier: LGPL-2.1-only */

/*
 * Event types and their fields. An event's data is a binary record, and a field says where in it a
 * value lies. Kernel records are used as they are; other formats write theirs with record.h.
 */
#ifndef KSL_TYPE_H
#define KSL_TYPE_H

#include "libcore/base/array.h"
#include "libcore/base/bytes.h"

#include <kslatency.h>

/* Where a text or an array lies. Numbers are always fixed. */
enum ksl_place {
	KSL_PLACE_FIXED,    /* `size` bytes at `offset` */
	KSL_PLACE_TAIL,	    /* from `offset` to the end of the record */
	KSL_PLACE_DATA_LOC, /* the kernel's __data_loc: 32 bits, length << 16 | offset */
	KSL_PLACE_REL_LOC,  /* the same, counted from the end of those 32 bits */
	KSL_PLACE_WIDE_LOC, /* 64 bits, length << 32 | offset */
};

/* How a number, or each element of an array, is shown. */
enum ksl_display {
	KSL_SHOW_DECIMAL,
	KSL_SHOW_HEX,
	KSL_SHOW_SYMBOL,     /* a kernel address */
	KSL_SHOW_TASK_STATE, /* see task-state.h */
	KSL_SHOW_DEVICE,     /* major << 20 | minor */
};

struct ksl_field {
	const char *name;
	const char *alias; /* NULL, or what its tracer calls it; the source owns it */
	uint32_t offset;
	uint32_t size;	      /* of what lies at `offset` */
	uint8_t element_size; /* arrays only: 1, 2, 4 or 8 */
	uint8_t kind;	      /* enum ksl_field_kind */
	uint8_t place;	      /* enum ksl_place */
	uint8_t display;      /* enum ksl_display */
	bool is_signed;
	bool swap;
	bool expires; /* its values stand for addresses; see address_expiry in source.h */
};

struct ksl_event_type {
	uint32_t index; /* within its trace */
	char *system;	/* "" if unknown */
	char *name;
	const char *alias;		    /* as a field's */
	KSL_ARRAY(struct ksl_field) fields; /* without the common ones */
	uint32_t fixed_size;		    /* a reader must not hand on a shorter record */
	void *reader_data;
	/* Optional. Any thread may call it. See value-names.h. */
	const struct ksl_value_names *(*list_value_names)(const struct ksl_event_type *type);
};

/* Copies the field and its name. All fields are added before the type's first event is read. */
bool ksl_type_add_field(struct ksl_event_type *type, const struct ksl_field *field);

/* `name` is "name" or "system:name". */
bool ksl_type_is(const struct ksl_event_type *type, const char *name);
/* `events` is globs, each "name" or "system:name", separated by spaces. */
bool ksl_type_matches(const struct ksl_event_type *type, const char *events);

/* ksl_event_number(), for code that runs once per event. */
static inline int64_t ksl_number(const struct ksl_event *event, const struct ksl_field *field)
{
	return ksl_load(event->data + field->offset, field->size, field->is_signed, field->swap);
}

/* The bytes of a text or an array, cut to the record. */
static inline struct ksl_text ksl_event_bytes(const struct ksl_event *event,
					      const struct ksl_field *field)
{
	uint64_t offset = field->offset, length = field->size;

	if (field->place == KSL_PLACE_TAIL) {
		length = event->size;
	} else if (field->place != KSL_PLACE_FIXED) {
		uint64_t location =
			(uint64_t)ksl_load(event->data + offset, field->size, false, field->swap);
		unsigned int bits = field->place == KSL_PLACE_WIDE_LOC ? 32 : 16;

		offset = field->place == KSL_PLACE_REL_LOC ? offset + field->size : 0;
		offset += location & ((UINT64_C(1) << bits) - 1);
		length = location >> bits;
	}
	if (offset >= event->size)
		return (struct ksl_text){"", 0};
	return (struct ksl_text){(const char *)event->data + offset,
				 (size_t)KSL_MIN(length, event->size - offset)};
}

#endif
