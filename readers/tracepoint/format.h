/* SPDX-License-Identifier: LGPL-2.1-only */

/* The text of an event's format file. */
#ifndef KSL_FORMAT_H
#define KSL_FORMAT_H

#include "readers/tracepoint/tracepoints.h"

#define KSL_MAX_FIELD_END (1 << 24)
#define KSL_MAX_FORMAT_NAME 256 /* of an event or a field, with its terminator */

/* A line such as "field:char comm[16]; offset:8; size:16; signed:0;" */
struct ksl_declaration {
	struct ksl_text type, name;
	uint32_t offset, size;
	bool is_signed;
	bool is_array;
	uint64_t length; /* of an array, or 0 if it is not a plain number */
};

bool ksl_parse_declaration(struct ksl_text line, struct ksl_declaration *field);
/* The declaration must be within the limits above. False when memory runs out. */
bool ksl_add_declared_field(const struct ksl_tracepoints *points, struct ksl_event_type *type,
			    const struct ksl_declaration *declared);

/* Adds the event type, or warns that the text is damaged. False when memory runs out. */
bool ksl_add_format(struct ksl_tracepoints *points, const char *system, struct ksl_text text);
/* The type that has been added with this format's id and name, or NULL. */
const struct ksl_event_type *ksl_type_of_format(const struct ksl_tracepoints *points,
						struct ksl_text text);

#endif
