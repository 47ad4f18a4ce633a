// SPDX-License-Identifier: LGPL-2.1-only
#include "libcore/base/error.h"
#include "libcore/base/text.h"

#define BYTES_AROUND_PLACE 150

static bool continues_character(char byte)
{
	return (byte & 0xc0) == 0x80;
}

/* On one line, and safe for a terminal. */
static void add_excerpt(struct ksl_buffer *line, const char *text, size_t from, size_t to)
{
	while (from < to) {
		size_t length = KSL_MIN(strcspn(text + from, "\t\r\n"), to - from);

		ksl_buffer_add_printable(line, (struct ksl_text){text + from, length});
		from += length + 1;
		ksl_buffer_add(line, " ", from <= to);
	}
}

void ksl_error_show_place(const char *text, size_t position, struct ksl_error *error)
{
	if (!position)
		return;

	size_t at = position - 1;
	size_t from = at - KSL_MIN(at, BYTES_AROUND_PLACE);
	size_t to = at + strnlen(text + at, BYTES_AROUND_PLACE);
	struct ksl_buffer line = {0};
	int column = 0;

	while (from && continues_character(text[from]))
		from--;
	while (to > at && continues_character(text[to]))
		to--;
	ksl_buffer_add_string(&line, from ? "..." : "");
	add_excerpt(&line, text, from, at);
	for (size_t i = 0; i < line.count; i++)
		column += !continues_character(line.items[i]);
	add_excerpt(&line, text, at, to);
	ksl_error_append(error, "\n  %s%s\n  %*s^", ksl_buffer_string(&line), text[to] ? "..." : "",
			 column, "");
	ksl_buffer_release(&line);
}
