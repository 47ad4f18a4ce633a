// SPDX-License-Identifier: LGPL-2.1-only
#include "readers/text/tokens.h"

bool ksl_take_hex(struct ksl_text *text, int64_t *number)
{
	struct ksl_text rest = *text;
	uint64_t bits;

	ksl_take_prefix(&rest, "0x");
	if (!ksl_take_digits(&rest, 16, &bits))
		return false;
	*text = rest;
	*number = (int64_t)bits;
	return true;
}

bool ksl_take_decimal(struct ksl_text *text, size_t places, int64_t *number)
{
	struct ksl_text rest = *text;

	if (!ksl_take_count(&rest, INT64_MAX, number) || !ksl_take_fraction(&rest, places, number))
		return false;
	*text = rest;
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
