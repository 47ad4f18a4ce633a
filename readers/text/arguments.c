// SPDX-License-Identifier: LGPL-2.1-only

/*
 * A syscall's arguments. Older kernels print them in hexadecimal without 0x. Newer ones add the 0x
 * from 10 on, follow a pointer with what it points to, and print some of openat and futex in
 * decimal and by name.
 */
#include "readers/text/tokens.h"
#include "readers/text/values.h"

#include <stdio.h>

/* "fd: ", or "unsigned int fd: " with the option verbose. */
static bool take_label(struct ksl_text *text, struct ksl_text *name)
{
	struct ksl_text rest = *text;

	do
		*name = ksl_take_word(&rest);
	while (ksl_take_char(&rest, ' ') || ksl_take_char(&rest, '*'));
	if (!name->length || !ksl_take_prefix(&rest, ": "))
		return false;
	*text = rest;
	return true;
}

static bool take_octal(struct ksl_text *text, int64_t *number)
{
	struct ksl_text digits = ksl_take_word(text);

	*number = 0;
	for (size_t i = 0; i < digits.length; i++) {
		if (digits.bytes[i] < '0' || digits.bytes[i] > '7' || *number > INT32_MAX)
			return false;
		*number = *number * 8 + digits.bytes[i] - '0';
	}
	return digits.length > 0;
}

/* `spelt_out` once names have shown that this call is not printed in hexadecimal. */
static bool take_value(struct ksl_text *text, bool spelt_out, struct ksl_value *value)
{
	if (ksl_peek(*text) >= 'A' && ksl_peek(*text) <= 'Z') {
		const char *comma = memchr(text->bytes, ',', text->length);

		value->conversion = KSL_AS_TEXT;
		value->text = ksl_take(text, comma ? (size_t)(comma - text->bytes) : SIZE_MAX);
		return true;
	}
	value->conversion = KSL_AS_HEX;
	if (!spelt_out)
		return ksl_take_hex(text, &value->number);
	return ksl_text_equals(value->name, "mode") ? take_octal(text, &value->number)
						    : ksl_take_integer(text, &value->number);
}

/* A string may hold anything, so it ends at a quote that the next argument follows. */
static struct ksl_text take_string(struct ksl_text *text, bool is_only_one)
{
	const char *end = memrchr(text->bytes, '"', text->length);
	struct ksl_text rest = *text, name;

	while (!is_only_one && ksl_take_through(&rest, "\", ")) {
		struct ksl_text after = rest;

		if (take_label(&after, &name)) {
			end = rest.bytes - strlen("\", ");
			break;
		}
	}

	struct ksl_text string = ksl_take(text, end ? (size_t)(end - text->bytes) : SIZE_MAX);

	ksl_take_char(text, '"');
	return string;
}

/* ` "text"`, ` (74:65) "te"` or ` (5)`. The text gets the field that it has in trace.dat. */
static void take_contents(struct ksl_text *text, struct ksl_values *values, char *name_memory)
{
	struct ksl_text pointer = values->items[values->count - 1].name;
	bool is_buffer = ksl_take_prefix(text, " (") && ksl_take_through(text, ")");

	if (!ksl_take_prefix(text, " \""))
		return;
	snprintf(name_memory, KSL_MAX_STRING_NAME, "__%.*s_val", (int)pointer.length,
		 pointer.bytes);
	values->items[values->count++] = (struct ksl_value){ksl_text_of(name_memory), KSL_AS_TEXT,
							    .text = take_string(text, is_buffer)};
}

static bool is_spelt_out(struct ksl_text text)
{
	/* A string may hold such names too. */
	const char *quote = memrchr(text.bytes, '"', text.length);

	if (quote)
		ksl_skip(&text, (size_t)(quote - text.bytes));
	return (memchr(text.bytes, 'O', text.length) && ksl_contains(text, " flags: O_")) ||
	       (memchr(text.bytes, 'F', text.length) && ksl_contains(text, ", FUTEX_"));
}

bool ksl_read_arguments(struct ksl_text text, struct ksl_values *values)
{
	bool spelt_out = is_spelt_out(text);

	values->count = 0;
	for (size_t i = 0; text.length; i++) {
		struct ksl_value *value = &values->items[values->count];

		if (i == KSL_MAX_ARGUMENTS || (i && !ksl_take_prefix(&text, ", ")))
			return false;
		*value = (struct ksl_value){0};
		if (ksl_starts_with(text, "FUTEX_"))
			value->name = ksl_text_of("op");
		else if (!take_label(&text, &value->name))
			return false;
		if (!take_value(&text, spelt_out, value))
			return false;
		values->count++;
		take_contents(&text, values, values->string_names[i]);
	}
	return true;
}
