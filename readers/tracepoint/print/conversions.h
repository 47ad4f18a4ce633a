/* SPDX-License-Identifier: LGPL-2.1-only */

/* Prints one value as the kernel's printf does. The text is not made printable here. */
#ifndef KSL_PRINT_CONVERSIONS_H
#define KSL_PRINT_CONVERSIONS_H

#include "libcore/event/source.h"
#include "readers/tracepoint/print-format.h"

/* For %d, %i, %u, %x, %X, %o and %c. False for any other. */
bool ksl_convert_integer(struct ksl_buffer *out, const struct ksl_conversion *conversion,
			 uint64_t value);
/* For %p, and for %ps and its like, which name a function if the trace can. */
void ksl_convert_address(struct ksl_buffer *out, const struct ksl_conversion *conversion,
			 struct ksl_trace *trace, uint64_t address);
/* For %pI4, %pI6, %pIS, %pM and %pU. False for any other, or if there are too few bytes. */
bool ksl_convert_bytes(struct ksl_buffer *out, const struct ksl_conversion *conversion,
		       struct ksl_text bytes, bool swap);
/* Cuts what `out` holds from `start` on to the precision of a %s, and pads it to the width. */
void ksl_fit_string(struct ksl_buffer *out, const struct ksl_conversion *conversion, size_t start);

/* Two digits for each byte, with `separator` between them. */
void ksl_add_hex_bytes(struct ksl_buffer *out, struct ksl_text bytes, struct ksl_text separator);

#endif
