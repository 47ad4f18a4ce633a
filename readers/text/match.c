// SPDX-License-Identifier: LGPL-2.1-only
#include "readers/text/tokens.h"
#include "readers/text/values.h"

/* Far more than a real line needs. It keeps the time linear in the length of any other. */
#define MAX_ATTEMPTS 256

struct match {
	struct ksl_values *values;
	int attempts;
};

static bool match_from(struct match *match, const char *pattern, struct ksl_text text,
		       size_t index);

/* Nearly always there is just one. */
static inline bool take_blanks(struct ksl_text *text)
{
	if (text->length < 2 || text->bytes[0] != ' ' || text->bytes[1] <= ' ')
		return ksl_skip_blanks(text);
	ksl_skip(text, 1);
	return true;
}

static bool take_context(struct ksl_text *text, int64_t *context)
{
	static const char *const names[] = {"irq", "thread", "user-ret"};

	for (*context = 0; *context < (int64_t)KSL_LENGTH(names); ++*context) {
		if (ksl_take_prefix(text, names[*context]))
			return true;
	}
	return ksl_take_integer(text, context);
}

static bool take_constant(struct ksl_text *text, int64_t *number)
{
	static const struct {
		const char *name;
		int64_t number;
	} constants[] = {
		{"ABS", 0},
		{"REL", 1},
		{"PINNED", 2},
		{"SOFT", 4},
		{"HARD", 8},
		{"CLOCK_REALTIME", 0},
		{"CLOCK_MONOTONIC", 1},
		{"CLOCK_BOOTTIME", 7},
		{"CLOCK_TAI", 11},
		{"false", 0},
		{"true", 1},
	};

	for (size_t i = 0; i < KSL_LENGTH(constants); i++) {
		if (ksl_peek(*text) == constants[i].name[0] &&
		    ksl_take_prefix(text, constants[i].name)) {
			*number = constants[i].number;
			return true;
		}
	}
	return ksl_take_integer(text, number);
}

static bool take_named(struct ksl_text *text, int64_t *number)
{
	int64_t part;

	for (*number = 0; take_constant(text, &part);) {
		*number |= part;
		if (!ksl_take_char(text, '|'))
			return true;
	}
	return false;
}

static bool take_special(struct match *match, struct ksl_text *text, struct ksl_value *value)
{
	switch (value->conversion) {
	case KSL_AS_HEX:
		value->number = 0;
		return ksl_take_hex(text, &value->number) || ksl_take_prefix(text, "(nil)") ||
		       ksl_take_prefix(text, "(null)");
	case KSL_AS_DEVICE:
		return ksl_take_device(text, &value->number);
	case KSL_AS_STATE:
		return ksl_take_state(text, &match->values->modern_states, &value->number);
	case KSL_AS_NAMED:
		return take_named(text, &value->number);
	case KSL_AS_SECONDS:
		return ksl_take_decimal(text, 9, &value->number);
	default:
		return take_context(text, &value->number);
	}
}

static inline bool take_number(struct match *match, struct ksl_text *text, struct ksl_value *value)
{
	if (ksl_peek(*text) == ' ')
		ksl_skip_blanks(text);
	if (value->conversion == KSL_AS_SIGNED || value->conversion == KSL_AS_UNSIGNED)
		return ksl_take_integer(text, &value->number);

	struct ksl_text rest = *text;
	bool taken = take_special(match, &rest, value);

	*text = rest;
	return taken;
}

/* Finds the shortest text after which `pattern`, which begins with no conversion, matches. */
static bool match_text(struct match *match, const char *pattern, struct ksl_text text, size_t index,
		       struct ksl_text *found)
{
	*found = text;
	if (!*pattern) {
		match->values->count = index;
		return true;
	}
	for (const char *at = text.bytes, *end = at + text.length;
	     (at = memchr(at, *pattern, (size_t)(end - at))) && match->attempts++ < MAX_ATTEMPTS;
	     at++) {
		found->length = (size_t)(at - text.bytes);
		if (match_from(match, pattern, (struct ksl_text){at, (size_t)(end - at)}, index))
			return true;
	}
	return false;
}

static bool match_from(struct match *match, const char *pattern, struct ksl_text text, size_t index)
{
	for (; *pattern; pattern++) {
		if (*pattern != '%') {
			if (*pattern == ' ' ? !take_blanks(&text) : !ksl_take_char(&text, *pattern))
				return false;
			continue;
		}

		struct ksl_value *value = &match->values->items[index];
		struct ksl_text ignored;

		switch (*++pattern) {
		case '.':
			match->values->count = index;
			return !text.length || ksl_is_blank(text.bytes[0]);
		case '*':
			return match_text(match, pattern + 1, text, index, &ignored);
		case KSL_AS_TEXT:
		case KSL_AS_FUNCTION:
		case KSL_AS_HEX_LIST:
		case KSL_AS_LONG_BYTES:
			value->conversion = (enum ksl_conversion)pattern[0];
			return match_text(match, pattern + 1, text, index + 1, &value->text);
		default:
			value->conversion = (enum ksl_conversion)pattern[0];
			if (!take_number(match, &text, value))
				return false;
			index++;
		}
	}
	match->values->count = index;
	return !text.length;
}

bool ksl_form_match(const struct ksl_form *form, struct ksl_text text, struct ksl_values *values)
{
	return match_from(&(struct match){.values = values}, form->pattern, text, 0);
}

void ksl_form_name_values(const struct ksl_form *form, struct ksl_values *values)
{
	struct ksl_text names = ksl_text_of(form->fields);

	for (size_t i = 0; i < values->count; i++)
		values->items[i].name = ksl_take_until(&names, ' ');
}
