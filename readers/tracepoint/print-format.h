/* SPDX-License-Identifier: LGPL-2.1-only */

/* The kernel's printf formats. */
#ifndef KSL_PRINT_FORMAT_H
#define KSL_PRINT_FORMAT_H

#include "libcore/event/type.h"

#define KSL_NOT_GIVEN (-1)
#define KSL_FROM_ARGUMENT (-2)
#define KSL_MAX_WIDTH 256

struct ksl_conversion {
	struct ksl_text flags;
	int width, precision; /* or one of the two values above. A width is at most KSL_MAX_WIDTH */
	bool pads_right;
	uint32_t size;		      /* of the argument */
	char letter;		      /* 0 if the format ends first */
	struct ksl_text pointer_kind; /* the letters after %p */
};

/* Consumes what follows a '%'. */
struct ksl_conversion ksl_take_conversion(struct ksl_text *format, uint32_t long_size);
/* For a width that comes from an argument. A negative one pads on the right. */
void ksl_set_width(struct ksl_conversion *conversion, int32_t width);
bool ksl_prints_symbol(const struct ksl_conversion *conversion);
/* Whether a %p prints what the pointer points at, as %pI4 does. */
bool ksl_reads_through_pointer(const struct ksl_conversion *conversion);

/* The field that the next argument of a print format is, with nothing computed; or NULL. */
typedef struct ksl_field *ksl_next_argument(struct ksl_event_type *type, void *arguments);

/* Shows each field that `format` prints by itself in the way that it does. */
void ksl_show_as_printed(struct ksl_event_type *type, struct ksl_text format, uint32_t long_size,
			 ksl_next_argument *next, void *arguments);
/* The same, from the text after "print fmt:". */
void ksl_apply_print_format(struct ksl_event_type *type, struct ksl_text text, uint32_t long_size);

#endif
