/* SPDX-License-Identifier: LGPL-2.1-only */

/* The small parts of a line. A call from here that returns false has consumed nothing. */
#ifndef KSL_TEXT_TOKENS_H
#define KSL_TEXT_TOKENS_H

#include "libcore/event/describe.h"
#include "readers/words.h"

/* Inlines all that a function calls, so that its text stays in registers. */
#define KSL_ONCE_PER_LINE __attribute__((flatten))

static inline bool ksl_is_digit(char c)
{
	return c >= '0' && c <= '9';
}

static inline bool ksl_take_char(struct ksl_text *text, char c)
{
	if (!text->length || text->bytes[0] != c)
		return false;
	text->bytes++;
	text->length--;
	return true;
}

/* Everything up to the next blank. */
static inline struct ksl_text ksl_take_token(struct ksl_text *text)
{
	size_t length = 0;

	while (length < text->length && !ksl_is_blank(text->bytes[length]))
		length++;
	return ksl_take(text, length);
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

	if (!ksl_take_digits(&rest, 10, &number) || number > (uint64_t)most)
		return false;
	*text = rest;
	*count = (int64_t)number;
	return true;
}

/* Hexadecimal, with or without 0x. */
bool ksl_take_hex(struct ksl_text *text, int64_t *number);

/* Decimal with an optional minus, or hexadecimal with 0x. Any 64 bits. */
static inline bool ksl_take_integer(struct ksl_text *text, int64_t *number)
{
	struct ksl_text rest = *text;
	bool in_hex = ksl_take_prefix(&rest, "0x"), negative = !in_hex && ksl_take_char(&rest, '-');
	uint64_t bits;

	if (!(in_hex ? ksl_take_digits(&rest, 16, &bits) : ksl_take_digits(&rest, 10, &bits)) ||
	    (negative && bits > (uint64_t)INT64_MIN))
		return false;
	*text = rest;
	*number = (int64_t)(negative ? -bits : bits);
	return true;
}

/* Adds any decimals, `places` at most, to the whole number before them, and scales it by those. */
static inline bool ksl_take_fraction(struct ksl_text *text, size_t places, int64_t *number)
{
	static const int64_t powers[] = {1,	 10,	  100,	    1000,      10000,
					 100000, 1000000, 10000000, 100000000, 1000000000};
	struct ksl_text rest = *text;
	int64_t whole, fraction = 0;

	if (__builtin_mul_overflow(*number, powers[places], &whole) ||
	    whole >= INT64_MAX - powers[places])
		return false;
	if (ksl_take_char(&rest, '.')) {
		size_t before = rest.length;

		if (!ksl_take_count(&rest, INT64_MAX, &fraction) || before - rest.length > places)
			return false;
		fraction *= powers[places - (before - rest.length)];
	}
	*text = rest;
	*number = whole + fraction;
	return true;
}

/* A number with up to `places` decimals, multiplied by ten to that power. */
bool ksl_take_decimal(struct ksl_text *text, size_t places, int64_t *number);
/* "8,0" or "8:0" */
bool ksl_take_device(struct ksl_text *text, int64_t *device);

#endif
