// SPDX-License-Identifier: LGPL-2.1-only

/* Times and durations to and from text, by integer arithmetic, so that no locale changes them. */
#include "libcore/base/decimal.h"
#include "libcore/base/text.h"

#include <inttypes.h>
#include <math.h>

#define NS_PER_SECOND 1000000000

static uint64_t magnitude(int64_t number)
{
	return number < 0 ? -(uint64_t)number : (uint64_t)number;
}

struct ksl_label ksl_format_time(int64_t time, enum ksl_unit unit, enum ksl_precision precision)
{
	if (unit == KSL_UNIT_TICKS)
		return ksl_format_fixed(time, 0);
	if (precision == KSL_MICROSECONDS)
		return ksl_format_decimal(time < 0, (magnitude(time) + 500) / 1000, 6, false, "");
	return ksl_format_fixed(time, 9);
}

struct ksl_label ksl_format_exact(int64_t duration, enum ksl_unit unit)
{
	const char *ticks = duration == 1 ? " tick" : " ticks";

	return ksl_format_decimal(duration < 0, magnitude(duration), 0, true,
				  unit == KSL_UNIT_TICKS ? ticks : " ns");
}

struct ksl_label ksl_format_duration(double duration, enum ksl_unit unit)
{
	static const char *const units[] = {" us", " ms", " s"};
	double size = fabs(duration);

	if (unit == KSL_UNIT_TICKS || size < 999.5)
		return ksl_format_exact(size < 9e18 ? llround(duration) : INT64_MAX, unit);

	/* `size` counts thousandths of the unit, then hundredths, then tenths. */
	for (size_t i = 0; i < KSL_LENGTH(units); i++) {
		for (int decimals = 3; decimals > 0; decimals--, size /= 10) {
			if (size < 9999.5)
				return ksl_format_decimal(duration < 0, (uint64_t)llround(size),
							  decimals, false, units[i]);
		}
	}
	return ksl_format_decimal(duration < 0, (uint64_t)llround(fmin(size, 9e18)), 0, true, " s");
}

bool ksl_parse_time(const char *text, enum ksl_unit unit, int64_t *time, struct ksl_error *error)
{
	struct ksl_decimal number;

	if (ksl_decimal_read(text, &number) && !*number.rest &&
	    ksl_decimal_scale(number, unit == KSL_UNIT_NS ? NS_PER_SECOND : 1, time))
		return true;
	if (unit == KSL_UNIT_TICKS)
		return KSL_FAIL(error, "'%s' is not a whole number of this trace's clock ticks",
				text);
	return KSL_FAIL(error, "'%s' is not a time: give seconds, such as 14.211838", text);
}

bool ksl_parse_duration(const char *text, int64_t *duration, enum ksl_unit *unit,
			struct ksl_error *error)
{
	static const struct {
		const char *name;
		int64_t factor;
		enum ksl_unit unit;
	} suffixes[] = {
		{"ns", 1, KSL_UNIT_NS},		{"us", 1000, KSL_UNIT_NS},
		{"\u00b5s", 1000, KSL_UNIT_NS}, /* the micro sign */
		{"\u03bcs", 1000, KSL_UNIT_NS}, /* the Greek letter, which looks the same */
		{"ms", 1000000, KSL_UNIT_NS},	{"s", NS_PER_SECOND, KSL_UNIT_NS},
		{"ticks", 1, KSL_UNIT_TICKS},	{"tick", 1, KSL_UNIT_TICKS},
	};
	struct ksl_decimal number;
	bool is_number = ksl_decimal_read(text, &number);

	for (size_t i = 0; is_number && i < KSL_LENGTH(suffixes); i++) {
		size_t length = strlen(suffixes[i].name);

		if (strncasecmp(number.rest, suffixes[i].name, length) != 0 ||
		    *ksl_skip_spaces(number.rest + length))
			continue;
		*unit = suffixes[i].unit;
		return ksl_decimal_scale(number, suffixes[i].factor, duration) ||
		       KSL_FAIL(error, "'%s' is too large, or finer than one %s", text,
				*unit == KSL_UNIT_NS ? "nanosecond" : "tick");
	}
	return KSL_FAIL(error,
			"'%s' is not a duration: give a number with ns, us, ms or s, such as 200us",
			text);
}
