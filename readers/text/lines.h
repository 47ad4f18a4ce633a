/* SPDX-License-Identifier: LGPL-2.1-only */

/* The lines of a text trace, taken out of whatever wraps them. */
#ifndef KSL_TEXT_LINES_H
#define KSL_TEXT_LINES_H

#include "libcore/base/text.h"

#include <zlib.h>

#define KSL_MAX_LINE (128 * 1024)

enum ksl_wrapping {
	KSL_PLAIN,
	KSL_IN_HTML,		   /* systrace */
	KSL_DEFLATED,		   /* atrace -z */
	KSL_DEFLATED_WITH_RETURNS, /* the same, spoilt by a terminal */
};

struct ksl_text_input {
	int fd;
	uint64_t start, end;
	enum ksl_wrapping wrapping;
	char line_end;
	const char *early_end; /* why the trace went on past `end`, or NULL */
};

struct ksl_lines {
	struct ksl_text_input input; /* `start` moves on as it is read */
	uint64_t number;	     /* of the latest line, from 1 */
	bool unended;		     /* the latest line has no line end */
	unsigned int prefixes;	     /* those of enum ksl_prefix that it had */
	const char *problem;	     /* why the input ended early, or NULL */

	struct ksl_text latest, ready;
	bool repeat, in_trace, drained, has_nuls;
	bool was_mended; /* so that its bytes are no longer those of the file */
	z_stream inflater;
	char window[KSL_MAX_LINE];
	unsigned char packed[16 * 1024];
};

/* From a file's first bytes, which it moves past any byte order mark. Leaves `fd` and `end` 0. */
struct ksl_text_input ksl_text_input_of(struct ksl_text *head);
/* Moves the end before any zeros that pad the file. */
void ksl_text_drop_padding(struct ksl_text_input *input);

struct ksl_lines *ksl_lines_open(struct ksl_text_input input);
/* To look ahead with. NULL when memory runs out. */
struct ksl_lines *ksl_lines_copy(struct ksl_lines *lines);
void ksl_lines_close(struct ksl_lines *lines);
/*
 * The next line without prefixes, colour codes and trailing blanks, valid until the next call.
 * Overlong ones come in parts.
 * Zeros may stand for any number of lines, so a line with a NUL comes as that byte alone.
 */
bool ksl_lines_next(struct ksl_lines *lines, struct ksl_text *line);

/* False if another walk could not go on from here. A mended text takes back what was told. */
bool ksl_lines_tell(const struct ksl_lines *lines, struct ksl_buffer *place);
void ksl_lines_resume(struct ksl_lines *lines, struct ksl_text *place);

/* Makes the next call give the latest line again. */
static inline void ksl_lines_put_back(struct ksl_lines *lines)
{
	lines->repeat = true;
}

#endif
