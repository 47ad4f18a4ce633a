// SPDX-License-Identifier: LGPL-2.1-only
#include "libcore/base/decimal.h"

#include <ctype.h>
#include <string.h>

#define BILLION 1000000000

struct ksl_label ksl_format_decimal(bool negative, uint64_t digits, int decimals, bool grouped,
				    const char *suffix)
{
	struct ksl_label label;
	char reversed[32];
	size_t count = 0, length = 0;

	for (int place = -decimals; digits || place <= 0; place++, digits /= 10) {
		if (place == 0 && decimals)
			reversed[count++] = '.';
		if (grouped && place > 0 && place % 3 == 0)
			reversed[count++] = ',';
		reversed[count++] = (char)('0' + digits % 10);
	}
	if (negative)
		label.text[length++] = '-';
	while (count)
		label.text[length++] = reversed[--count];
	memcpy(label.text + length, suffix, strlen(suffix) + 1);
	return label;
}

const char *ksl_skip_spaces(const char *text)
{
	return text + strspn(text, " \t\r\n");
}

bool ksl_decimal_read(const char *text, struct ksl_decimal *number)
{
	size_t digits = 0;

	*number = (struct ksl_decimal){0};
	for (text = ksl_skip_spaces(text); isdigit((uint8_t)*text); text++, digits++) {
		if (__builtin_mul_overflow(number->whole, 10, &number->whole) ||
		    __builtin_add_overflow(number->whole, *text - '0', &number->whole))
			return false;
	}
	if (*text == '.') {
		int64_t place = BILLION / 10;

		for (text++; isdigit((uint8_t)*text); text++, digits++, place /= 10) {
			if (!place && *text != '0')
				return false;
			number->billionths += place * (*text - '0');
		}
	}
	number->rest = ksl_skip_spaces(text);
	return digits > 0;
}

bool ksl_decimal_scale(struct ksl_decimal number, int64_t factor, int64_t *result)
{
	int64_t fraction = number.billionths * factor;

	return fraction % BILLION == 0 && !__builtin_mul_overflow(number.whole, factor, result) &&
	       !__builtin_add_overflow(*result, fraction / BILLION, result);
}
