// SPDX-License-Identifier: LGPL-2.1-only
#include "libcore/base/text.h"

#include "libcore/base/decimal.h"

#include "libcore/base/utf8.h"

#include <ctype.h>
#include <stdarg.h>
#include <stdlib.h>

#define LONGEST_SUGGESTED_WORD 96

static const char hex_digits[] = "0123456789abcdef";

bool ksl_buffer_make_room(struct ksl_buffer *buffer, size_t length)
{
	if (!buffer->failed && !KSL_RESERVE(*buffer, buffer->count + length + 1))
		buffer->failed = true;
	return !buffer->failed && buffer->items;
}

void ksl_buffer_add_string(struct ksl_buffer *buffer, const char *string)
{
	ksl_buffer_add(buffer, string, strlen(string));
}

/* printf would take most of the time of listing a trace's events. */
static inline void add_digits(struct ksl_buffer *buffer, uint64_t number, unsigned int base)
{
	char digits[20];
	size_t first = sizeof(digits);

	do {
		digits[--first] = hex_digits[number % base];
		number /= base;
	} while (number);
	ksl_buffer_add(buffer, digits + first, sizeof(digits) - first);
}

void ksl_buffer_add_unsigned(struct ksl_buffer *buffer, uint64_t number)
{
	add_digits(buffer, number, 10);
}

void ksl_buffer_add_signed(struct ksl_buffer *buffer, int64_t number)
{
	if (number < 0)
		ksl_buffer_add(buffer, "-", 1);
	ksl_buffer_add_unsigned(buffer, number < 0 ? -(uint64_t)number : (uint64_t)number);
}

void ksl_buffer_add_hex(struct ksl_buffer *buffer, uint64_t number)
{
	ksl_buffer_add(buffer, "0x", 2);
	add_digits(buffer, number, 16);
}

static bool is_printable(uint32_t code_point)
{
	bool control = code_point < 0xa0;
	/* These break a line, or reverse the numbers that follow a name. */
	bool steers_layout = (code_point >= 0x2028 && code_point <= 0x202e) ||
			     (code_point >= 0x2066 && code_point <= 0x2069);

	return !control && !steers_layout && code_point <= 0x10ffff;
}

/* The length of the printable character at `bytes`, or 0. */
static inline size_t printable_length(const uint8_t *bytes, size_t available)
{
	if (bytes[0] < 0x80)
		return bytes[0] >= ' ' && bytes[0] < 0x7f;

	uint32_t code_point = 0;
	size_t length =
		ksl_utf8_decode((struct ksl_text){(const char *)bytes, available}, &code_point);

	return is_printable(code_point) ? length : 0;
}

struct escape {
	char bytes[4];
};

static struct escape escape_of(uint8_t byte)
{
	return (struct escape){{'\\', 'x', hex_digits[byte >> 4], hex_digits[byte & 15]}};
}

void ksl_copy_printable(char *to, size_t size, const char *from)
{
	size_t used = 0;

	for (size_t left = strlen(from); left;) {
		size_t length = *from == '\n' ? 1 : printable_length((const uint8_t *)from, left);
		struct escape escape = escape_of((uint8_t)*from);
		size_t written = length ? length : sizeof(escape);

		if (used + written >= size)
			break;
		memcpy(to + used, length ? from : escape.bytes, written);
		used += written;
		from += KSL_MAX(length, 1);
		left -= KSL_MAX(length, 1);
	}
	to[used] = '\0';
}

void ksl_buffer_add_printable(struct ksl_buffer *buffer, struct ksl_text text)
{
	const uint8_t *bytes = (const uint8_t *)text.bytes;
	size_t copied = 0;

	if (!text.length)
		return;
	for (size_t at = 0; at < text.length;) {
		size_t length = printable_length(bytes + at, text.length - at);

		if (length) {
			at += length;
			continue;
		}
		struct escape escape = escape_of(bytes[at]);

		ksl_buffer_add(buffer, bytes + copied, at - copied);
		ksl_buffer_add(buffer, escape.bytes, sizeof(escape));
		copied = ++at;
	}
	ksl_buffer_add(buffer, bytes + copied, text.length - copied);
}

void ksl_buffer_printf(struct ksl_buffer *buffer, const char *format, ...)
{
	va_list arguments;
	char *text;

	va_start(arguments, format);
	int length = vasprintf(&text, format, arguments);
	va_end(arguments);

	if (length < 0) {
		buffer->failed = true;
		return;
	}
	ksl_buffer_add(buffer, text, (size_t)length);
	free(text);
}

const char *ksl_buffer_string(struct ksl_buffer *buffer)
{
	if (!ksl_buffer_make_room(buffer, 0))
		return "";
	buffer->items[buffer->count] = '\0';
	return buffer->items;
}

void ksl_buffer_release(struct ksl_buffer *buffer)
{
	free(buffer->items);
	*buffer = (struct ksl_buffer){0};
}

char *ksl_printable(struct ksl_text text)
{
	struct ksl_buffer copy = {0};

	ksl_buffer_add_printable(&copy, text);
	ksl_buffer_string(&copy);
	if (copy.failed)
		ksl_buffer_release(&copy);
	return copy.items;
}

/* Letter case aside, and with two swapped letters as one edit. */
static size_t edit_distance(const char *a, size_t a_length, const char *b, size_t b_length)
{
	size_t rows[3][LONGEST_SUGGESTED_WORD + 1] = {0};

	for (size_t j = 0; j <= b_length; j++)
		rows[0][j] = j;
	for (size_t i = 1; i <= a_length; i++) {
		size_t *row = rows[i % 3], *above = rows[(i + 2) % 3],
		       *twice_above = rows[(i + 1) % 3];

		row[0] = i;
		for (size_t j = 1; j <= b_length; j++) {
			bool differ = tolower((uint8_t)a[i - 1]) != tolower((uint8_t)b[j - 1]);

			row[j] = KSL_MIN(KSL_MIN(above[j], row[j - 1]) + 1, above[j - 1] + differ);
			if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
				row[j] = KSL_MIN(row[j], twice_above[j - 2] + 1);
		}
	}
	return rows[a_length % 3][b_length];
}

void ksl_suggestion_consider(struct ksl_suggestion *suggestion, const char *candidate)
{
	size_t typed_length = strlen(suggestion->typed), length = strlen(candidate);

	if (typed_length > LONGEST_SUGGESTED_WORD || length > LONGEST_SUGGESTED_WORD)
		return;

	size_t distance = edit_distance(suggestion->typed, typed_length, candidate, length);
	bool near = distance <= (typed_length + 2) / 3 ||
		    (typed_length >= 3 && strcasestr(candidate, suggestion->typed));

	if (near && (!suggestion->best || distance < suggestion->distance)) {
		suggestion->best = candidate;
		suggestion->distance = distance;
	}
}

void ksl_suggestion_consider_name(struct ksl_suggestion *suggestion, const char *name)
{
	ksl_suggestion_consider(suggestion, name);
	if (!suggestion->best && *name &&
	    (strcasestr(name, suggestion->typed) || strcasestr(suggestion->typed, name))) {
		suggestion->best = name;
		suggestion->distance = SIZE_MAX;
	}
}

void ksl_suggestion_append(const struct ksl_suggestion *suggestion, struct ksl_error *error)
{
	if (suggestion->best)
		ksl_error_append(error, "; did you mean %s?", suggestion->best);
}

struct ksl_label ksl_format_count(uint64_t count)
{
	return ksl_format_decimal(false, count, 0, true, "");
}

const char *ksl_plural(uint64_t count)
{
	return count == 1 ? "" : "s";
}
