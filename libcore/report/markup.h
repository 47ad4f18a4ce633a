/* SPDX-License-Identifier: LGPL-2.1-only */

/* What XML and HTML share. */
#ifndef KSL_MARKUP_H
#define KSL_MARKUP_H

#include "libcore/base/text.h"

/* Any bytes, so that they stay text in an element or a quoted attribute. Line ends are kept. */
void ksl_markup_write(struct ksl_text text, FILE *stream);

static inline void ksl_markup_write_string(const char *text, FILE *stream)
{
	ksl_markup_write(ksl_text_of(text), stream);
}

/* Collects what the writers of plain text give, to be put in markup. It must not be moved. */
struct ksl_captured {
	FILE *stream;
	char *text;
	size_t size, taken;
};

/* False when memory runs out. */
bool ksl_capture_begin(struct ksl_captured *captured);
/* What was written since the last take. It is valid until the next write. */
const char *ksl_capture_take(struct ksl_captured *captured);
/* False if memory ran out on the way. */
bool ksl_capture_end(struct ksl_captured *captured);

#endif
