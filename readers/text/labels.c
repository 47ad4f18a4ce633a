// SPDX-License-Identifier: LGPL-2.1-only

/* Finds the fields of an event from its labels. Each line decides the kinds of its own values. */
#include "readers/text/tokens.h"
#include "readers/text/values.h"

#define MAX_LABEL 64
#define POINTER_DIGITS 16

static bool is_always_text(struct ksl_text name)
{
	return ksl_take_suffix(&name, "comm") || ksl_take_suffix(&name, "name") ||
	       ksl_text_equals(name, "timeline");
}

/* Nothing, or a unit such as " [ns]" or " ms". */
static bool ends_number(struct ksl_text rest)
{
	if (!rest.length)
		return true;
	if (!ksl_skip_blanks(&rest))
		return false;
	return ksl_peek(rest) == '[' || ksl_peek(rest) == '(' ||
	       (!ksl_is_digit(ksl_peek(rest)) && ksl_take_word(&rest).length && !rest.length);
}

/* The kernel prints pointers in full and without 0x. Times in nanoseconds can be as long. */
static bool is_bare_pointer(struct ksl_text text)
{
	struct ksl_text word = ksl_take_word(&text);
	bool padded = ksl_peek(word) == '0';
	int64_t decimal;

	if (word.length != POINTER_DIGITS && !(padded && word.length == POINTER_DIGITS / 2))
		return false;
	return padded || !ksl_take_integer(&word, &decimal) || word.length;
}

static enum ksl_conversion convert(struct ksl_value *value)
{
	struct ksl_text rest = value->text, name = value->name;
	bool is_device = ksl_take_suffix(&name, "dev");

	if (is_always_text(value->name))
		return KSL_AS_TEXT;
	if (is_device && ksl_take_device(&rest, &value->number))
		return rest.length ? KSL_AS_TEXT : KSL_AS_DEVICE;
	if (ksl_starts_with(rest, "0x") || is_bare_pointer(rest))
		return ksl_take_hex(&rest, &value->number) && ends_number(rest) ? KSL_AS_HEX
										: KSL_AS_TEXT;
	if (!ksl_take_integer(&rest, &value->number) || !ends_number(rest))
		return KSL_AS_TEXT;
	if (is_device && value->number >> KSL_DEVICE_MINOR_BITS > 0)
		return KSL_AS_DEVICE;
	return value->number < 0 && ksl_peek(value->text) != '-' ? KSL_AS_UNSIGNED : KSL_AS_SIGNED;
}

static bool can_add(const struct ksl_values *values, struct ksl_text name)
{
	if (!name.length || name.length > MAX_LABEL || ksl_is_digit(name.bytes[0]) ||
	    values->count == KSL_MAX_VALUES)
		return false;
	for (size_t i = 0; i < values->count; i++) {
		struct ksl_text taken = values->items[i].name;

		if (taken.length == name.length &&
		    memcmp(taken.bytes, name.bytes, name.length) == 0)
			return false;
	}
	return true;
}

static void end_last_value(struct ksl_values *values, const char *end)
{
	struct ksl_text *text = values->count ? &values->items[values->count - 1].text : NULL;

	if (text)
		text->length = KSL_MIN(text->length, (size_t)(end - text->bytes));
}

/* Each value reaches to the next label, or to the end of the brackets around its own. */
static void split_at(char separator, struct ksl_text text, struct ksl_values *values)
{
	bool in_brackets = false;

	for (; text.length; ksl_skip_blanks(&text)) {
		const char *start = text.bytes;
		bool opens = ksl_take_char(&text, '[') || ksl_take_char(&text, '(');
		struct ksl_text name = ksl_take_word(&text);

		if (ksl_take_char(&text, separator) && can_add(values, name)) {
			end_last_value(values, start);
			values->items[values->count++] = (struct ksl_value){name, .text = text};
			in_brackets |= opens;
		}

		struct ksl_text word = ksl_take_token(&text);

		if (in_brackets && (ksl_take_suffix(&word, "]") || ksl_take_suffix(&word, ")"))) {
			end_last_value(values, word.bytes + word.length);
			in_brackets = false;
		}
	}
}

/* Prose has this shape too, so a label needs a number after it, or a name after "reason". */
static bool is_labelled(struct ksl_text label, struct ksl_text value)
{
	struct ksl_text digits = value;

	ksl_take_char(&digits, '-');
	return ksl_is_digit(ksl_peek(digits)) || is_bare_pointer(value) ||
	       (ksl_text_equals(label, "reason") && ksl_is_word_char(ksl_peek(value)));
}

static void split_at_blanks(struct ksl_text text, struct ksl_values *values)
{
	while (text.length) {
		struct ksl_text word = ksl_take_token(&text), name = ksl_take_word(&word);

		ksl_skip_blanks(&text);

		struct ksl_text rest = text, value = ksl_take_token(&rest);

		if (!word.length && is_labelled(name, value) && can_add(values, name))
			values->items[values->count++] = (struct ksl_value){name, .text = value};
	}
}

void ksl_read_labelled(struct ksl_text text, struct ksl_values *values)
{
	values->count = 0;
	split_at('=', text, values);
	if (!values->count)
		split_at(':', text, values);
	if (!values->count)
		split_at_blanks(text, values);
	for (struct ksl_value *value = values->items; value < values->items + values->count;
	     value++) {
		value->text = ksl_trim(value->text);
		ksl_take_suffix(&value->text, ",");
		value->conversion = convert(value);
	}
}
