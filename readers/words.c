// SPDX-License-Identifier: LGPL-2.1-only
#include "readers/words.h"

bool ksl_take_through(struct ksl_text *text, const char *part)
{
	size_t length = strlen(part);
	const char *found = memmem(text->bytes, text->length, part, length);

	if (found)
		ksl_take(text, (size_t)(found - text->bytes) + length);
	return found != NULL;
}

struct ksl_text ksl_take_word(struct ksl_text *text)
{
	size_t length = 0;

	while (length < text->length && ksl_is_word_char(text->bytes[length]))
		length++;
	return ksl_take(text, length);
}

static unsigned int digit_value(char c)
{
	if (c >= '0' && c <= '9')
		return (unsigned int)(c - '0');
	if ((c | 0x20) >= 'a' && (c | 0x20) <= 'f')
		return (unsigned int)((c | 0x20) - 'a' + 10);
	return 16;
}

static void take_blanks(struct ksl_text *text)
{
	while (text->length && ksl_is_blank(text->bytes[0]))
		ksl_take(text, 1);
}

bool ksl_take_number(struct ksl_text *text, unsigned int base, uint64_t *number)
{
	uint64_t value = 0;
	size_t length = 0;

	take_blanks(text);
	for (; length < text->length; length++) {
		unsigned int digit = digit_value(text->bytes[length]);

		if (digit >= base)
			break;
		if (__builtin_mul_overflow(value, base, &value) ||
		    __builtin_add_overflow(value, digit, &value))
			return false;
	}
	ksl_take(text, length);
	*number = value;
	return length > 0;
}

struct ksl_text ksl_trim(struct ksl_text text)
{
	take_blanks(&text);
	while (text.length && ksl_is_blank(text.bytes[text.length - 1]))
		text.length--;
	return text;
}
