/* SPDX-License-Identifier: LGPL-2.1-only */

/* What mail, logs and terminals add to the lines of a trace. */
#ifndef KSL_TEXT_PREFIXES_H
#define KSL_TEXT_PREFIXES_H

#include "readers/text/tokens.h"

/* The kernel pads a task's name to this width, or in latency format to the short one. */
#define KSL_TASK_WIDTH 16
#define KSL_SHORT_TASK_WIDTH 8

enum ksl_prefix { KSL_QUOTED = 1, KSL_LOGGED = 2 };

/* If so, whatever the line begins with is the task's own name. */
static inline bool ksl_has_padded_task(struct ksl_text line)
{
	return line.length > KSL_TASK_WIDTH + 1 && line.bytes[0] == ' ' &&
	       line.bytes[KSL_TASK_WIDTH] == '-' && ksl_is_digit(line.bytes[KSL_TASK_WIDTH + 1]);
}

/* Returns a bit of enum ksl_prefix for each kind that it took. */
unsigned int ksl_take_line_prefixes(struct ksl_text *line);
/*
 * Removes colour codes and other escape sequences, but for one that the end cuts, and turns
 * no-break spaces into plain ones. Returns the new length.
 */
size_t ksl_make_plain(char *bytes, size_t length);

#endif
