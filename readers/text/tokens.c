// SPDX-License-Identifier: LGPL-2.1-only
#include "readers/text/tokens.h"

bool ksl_take_hex(struct ksl_text *text, int64_t *number)
{
	struct ksl_text rest = *text;
	uint64_t bits;

	ksl_take_prefix(&rest, "0x");
	if (ksl_is_blank(ksl_peek(rest)) || !ksl_take_number(&rest, 16, &bits))
		return false;
	*text = rest;
	*number = (int64_t)bits;
	return true;
}

bool ksl_take_integer(struct ksl_text *text, int64_t *number)
{
	if (ksl_starts_with(*text, "0x"))
		return ksl_take_hex(text, number);

	struct ksl_text rest = *text;
	bool negative = ksl_take_char(&rest, '-');
	uint64_t bits;

	if (!ksl_is_digit(ksl_peek(rest)) || !ksl_take_number(&rest, 10, &bits) ||
	    (negative && bits > (uint64_t)INT64_MIN))
		return false;
	*text = rest;
	*number = (int64_t)(negative ? -bits : bits);
	return true;
}

bool ksl_take_decimal(struct ksl_text *text, size_t places, int64_t *number)
{
	static const int64_t powers[] = {1,	 10,	  100,	    1000,      10000,
					 100000, 1000000, 10000000, 100000000, 1000000000};
	struct ksl_text rest = *text;
	int64_t whole, fraction = 0;

	if (!ksl_take_count(&rest, INT64_MAX, &whole) ||
	    __builtin_mul_overflow(whole, powers[places], &whole) ||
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

bool ksl_take_device(struct ksl_text *text, int64_t *device)
{
	struct ksl_text rest = *text;
	int64_t major, minor;

	if (!ksl_take_count(&rest, UINT32_MAX >> KSL_DEVICE_MINOR_BITS, &major) ||
	    !(ksl_take_char(&rest, ',') || ksl_take_char(&rest, ':')) ||
	    !ksl_take_count(&rest, (1 << KSL_DEVICE_MINOR_BITS) - 1, &minor))
		return false;
	*text = rest;
	*device = major << KSL_DEVICE_MINOR_BITS | minor;
	return true;
}
