/* SPDX-License-Identifier: LGPL-2.1-only */

/* The small parts of a line. A call that returns false has consumed nothing. */
#ifndef KSL_TEXT_TOKENS_H
#define KSL_TEXT_TOKENS_H

#include "readers/words.h"

#define KSL_DEVICE_MINOR_BITS 20

static inline bool ksl_is_digit(char c)
{
	return c >= '0' && c <= '9';
}

/* The first byte, or NUL. */
static inline char ksl_peek(struct ksl_text text)
{
	return (char)(text.length ? text.bytes[0] : '\0');
}

static inline bool ksl_take_char(struct ksl_text *text, char c)
{
	if (!text->length || text->bytes[0] != c)
		return false;
	text->bytes++;
	text->length--;
	return true;
}

/* Returns how many there were. */
static inline size_t ksl_skip_blanks(struct ksl_text *text)
{
	size_t length = 0;

	while (length < text->length && (text->bytes[length] == ' ' || text->bytes[length] == '\t'))
		length++;
	return ksl_take(text, length).length;
}

/* Everything up to the next blank. */
static inline struct ksl_text ksl_take_token(struct ksl_text *text)
{
	size_t length = 0;

	while (length < text->length && !ksl_is_blank(text->bytes[length]))
		length++;
	return ksl_take(text, length);
}

static inline struct ksl_text ksl_trim_end(struct ksl_text text)
{
	while (text.length && ksl_is_blank(text.bytes[text.length - 1]))
		text.length--;
	return text;
}

static inline bool ksl_take_suffix(struct ksl_text *text, const char *suffix)
{
	size_t length = strlen(suffix);

	if (length > text->length ||
	    memcmp(text->bytes + text->length - length, suffix, length) != 0)
		return false;
	text->length -= length;
	return true;
}

/* Decimal digits, up to `most`. */
static inline bool ksl_take_count(struct ksl_text *text, int64_t most, int64_t *count)
{
	struct ksl_text rest = *text;
	uint64_t number;

	if (!ksl_is_digit(ksl_peek(rest)) || !ksl_take_number(&rest, 10, &number) ||
	    number > (uint64_t)most)
		return false;
	*text = rest;
	*count = (int64_t)number;
	return true;
}

/* Hexadecimal, with or without 0x. */
bool ksl_take_hex(struct ksl_text *text, int64_t *number);
/* Decimal with an optional minus, or hexadecimal with 0x. Any 64 bits. */
bool ksl_take_integer(struct ksl_text *text, int64_t *number);
/* A number with up to `places` decimals, multiplied by ten to that power. */
bool ksl_take_decimal(struct ksl_text *text, size_t places, int64_t *number);
/* "8,0" or "8:0" */
bool ksl_take_device(struct ksl_text *text, int64_t *device);

#endif
