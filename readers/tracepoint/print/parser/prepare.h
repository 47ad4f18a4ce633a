/* SPDX-License-Identifier: LGPL-2.1-only */

/* Rewrites a print format so that libtraceevent's tree keeps what it would otherwise lose. */
#ifndef KSL_FORMATS_PREPARE_H
#define KSL_FORMATS_PREPARE_H

#include "libcore/base/text.h"

/* The tree has no node for parentheses, so each group gets a cast to this type. */
#define GROUP_TYPE "group"
/* Strings and names are the same kind of node, so each string begins with one of these. */
#define STRING_MARK '$'
#define UNKNOWN_VALUE_MARK '?' /* in a table, the name of a value that the format does not tell */

void prepare_format(struct ksl_text format, struct ksl_buffer *prepared);
/* Takes one character of a C string, which may be an escape sequence. */
char take_character(struct ksl_text *text);

#endif
