// SPDX-License-Identifier: LGPL-2.1-only
#include "readers/words.h"

const uint8_t ksl_digit_values[256] = {
	['0'] = 1,  ['1'] = 2,	['2'] = 3,  ['3'] = 4,	['4'] = 5,  ['5'] = 6,
	['6'] = 7,  ['7'] = 8,	['8'] = 9,  ['9'] = 10, ['a'] = 11, ['b'] = 12,
	['c'] = 13, ['d'] = 14, ['e'] = 15, ['f'] = 16, ['A'] = 11, ['B'] = 12,
	['C'] = 13, ['D'] = 14, ['E'] = 15, ['F'] = 16,
};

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

bool ksl_take_number(struct ksl_text *text, unsigned int base, uint64_t *number)
{
	ksl_skip_blanks(text);
	return base == 16 ? ksl_take_digits(text, 16, number) : ksl_take_digits(text, 10, number);
}

struct ksl_text ksl_trim(struct ksl_text text)
{
	ksl_skip_blanks(&text);
	return ksl_trim_end(text);
}
