// SPDX-License-Identifier: LGPL-2.1-only
#include "libcore/report/markup.h"

#include "libcore/base/utf8.h"

#include <stdlib.h>

static const char *entity_of(uint32_t character)
{
	switch (character) {
	case '&':
		return "&amp;";
	case '<':
		return "&lt;";
	case '>':
		return "&gt;";
	case '"':
		return "&quot;";
	default:
		return NULL;
	}
}

/* XML has no way to write the others. */
static bool is_allowed(uint32_t character)
{
	return character == '\n' || character == '\t' ||
	       (character >= ' ' && character != 0xfffe && character != 0xffff &&
		character <= 0x10ffff);
}

void ksl_markup_write(struct ksl_text text, FILE *stream)
{
	while (text.length) {
		uint32_t character = (unsigned char)*text.bytes;
		size_t length = character < 0x80 ? 1 : ksl_utf8_decode(text, &character);

		if (!length || !is_allowed(character)) {
			fprintf(stream, "\\x%02x", (unsigned char)*text.bytes);
			length = 1;
		} else if (entity_of(character)) {
			fputs(entity_of(character), stream);
		} else {
			fwrite(text.bytes, 1, length, stream);
		}
		text.bytes += length;
		text.length -= length;
	}
}

bool ksl_capture_begin(struct ksl_captured *captured)
{
	*captured = (struct ksl_captured){0};
	captured->stream = open_memstream(&captured->text, &captured->size);
	return captured->stream != NULL;
}

const char *ksl_capture_take(struct ksl_captured *captured)
{
	size_t from = captured->taken;

	if (fflush(captured->stream))
		return "";
	captured->taken = captured->size;
	return captured->text + from;
}

bool ksl_capture_end(struct ksl_captured *captured)
{
	bool whole = !ferror(captured->stream);

	whole &= fclose(captured->stream) == 0;
	free(captured->text);
	return whole;
}
