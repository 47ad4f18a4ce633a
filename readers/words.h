/* SPDX-License-Identifier: LGPL-2.1-only */

/* Takes unterminated text apart. Calls that get a pointer consume what they read. */
#ifndef KSL_WORDS_H
#define KSL_WORDS_H

#include "libcore/base/text.h"

#include <endian.h>

static inline bool ksl_is_blank(char c)
{
	return c == ' ' || c == '\t' || c == '\n' || c == '\r';
}

static inline bool ksl_is_word_char(char c)
{
	return c == '_' || (c >= '0' && c <= '9') || ((c | 0x20) >= 'a' && (c | 0x20) <= 'z');
}

/* The first `length` bytes, or all if there are fewer. */
static inline struct ksl_text ksl_take(struct ksl_text *text, size_t length)
{
	struct ksl_text taken = {text->bytes, KSL_MIN(length, text->length)};

	text->bytes += taken.length;
	text->length -= taken.length;
	return taken;
}

/* The first byte, or NUL. */
static inline char ksl_peek(struct ksl_text text)
{
	return (char)(text.length ? text.bytes[0] : '\0');
}

/* For a length that is known to be there. */
static inline void ksl_skip(struct ksl_text *text, size_t length)
{
	text->bytes += length;
	text->length -= length;
}

/* Returns how many there were. Padding is much of a line, so spaces go eight at a time. */
static inline size_t ksl_skip_blanks(struct ksl_text *text)
{
	struct ksl_text rest = *text;
	uint64_t others = 0;

	while (!others && rest.length >= sizeof(others)) {
		memcpy(&others, rest.bytes, sizeof(others));
		others = le64toh(others) ^ UINT64_C(0x2020202020202020);
		ksl_skip(&rest, others ? (size_t)__builtin_ctzll(others) / 8 : sizeof(others));
	}
	while (ksl_is_blank(ksl_peek(rest)))
		ksl_skip(&rest, 1);

	size_t length = text->length - rest.length;

	*text = rest;
	return length;
}

static inline struct ksl_text ksl_trim_end(struct ksl_text text)
{
	while (text.length && ksl_is_blank(text.bytes[text.length - 1]))
		text.length--;
	return text;
}

/* What precedes the separator, which is consumed too. Everything, if there is none. */
static inline struct ksl_text ksl_take_until(struct ksl_text *text, char separator)
{
	const char *found = memchr(text->bytes, separator, text->length);
	struct ksl_text taken = ksl_take(text, found ? (size_t)(found - text->bytes) : SIZE_MAX);

	ksl_take(text, 1);
	return taken;
}

static inline bool ksl_take_prefix(struct ksl_text *text, const char *prefix)
{
	size_t length = strlen(prefix);

	if (length > text->length || memcmp(text->bytes, prefix, length) != 0)
		return false;
	ksl_take(text, length);
	return true;
}

/* One more than the value of each hexadecimal digit; 0 for other bytes. */
extern const uint8_t ksl_digit_values[256];

/* Digits of base 10 or 16 that fit 64 bits. */
static inline bool ksl_take_digits(struct ksl_text *text, unsigned int base, uint64_t *number)
{
	static const char most[] = "18446744073709551615";
	const size_t most_digits = base == 16 ? 16 : strlen(most);
	uint64_t value = 0;
	size_t length = 0;

	for (; length < text->length; length++) {
		unsigned int digit = ksl_digit_values[(uint8_t)text->bytes[length]] - 1U;

		if (digit >= base)
			break;
		value = value * base + digit;
	}
	if (!length || length > most_digits ||
	    (base == 10 && length == most_digits && memcmp(text->bytes, most, length) > 0))
		return false;
	ksl_take(text, length);
	*number = value;
	return true;
}

/* Moves past the first `part`. False, and nothing is consumed, if there is none. */
bool ksl_take_through(struct ksl_text *text, const char *part);
/* Letters, digits and underscores. */
struct ksl_text ksl_take_word(struct ksl_text *text);
/* Digits of base 10 or 16, after any blanks. False if there are none, or too many for 64 bits. */
bool ksl_take_number(struct ksl_text *text, unsigned int base, uint64_t *number);

struct ksl_text ksl_trim(struct ksl_text text);

static inline bool ksl_contains(struct ksl_text text, const char *part)
{
	return ksl_take_through(&text, part);
}

static inline bool ksl_starts_with(struct ksl_text text, const char *prefix)
{
	return ksl_take_prefix(&text, prefix);
}

static inline struct ksl_text ksl_before_nul(struct ksl_text text)
{
	return ksl_take_until(&text, '\0');
}

#endif
