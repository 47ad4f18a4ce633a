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
	int width, precision; /* up to KSL_MAX_WIDTH, or one of the two values above */
	uint32_t size;	      /* of the argument */
	char letter;	      /* 0 if the format ends first */
	char pointer_kind;    /* the letter after %p, or 0 */
};

/* Consumes what follows a '%'. */
struct ksl_conversion ksl_take_conversion(struct ksl_text *format, uint32_t long_size);
bool ksl_prints_symbol(const struct ksl_conversion *conversion);

/* Shows each field that the event's "print fmt:" prints by itself in the way that it does. */
void ksl_apply_print_format(struct ksl_event_type *type, struct ksl_text text, uint32_t long_size);

#endif
