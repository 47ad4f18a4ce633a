// SPDX-License-Identifier: LGPL-2.1-only
#include "readers/tracepoint/print-format.h"

#include "readers/words.h"

#include <stdlib.h>

static bool is_in(char c, const char *set)
{
	return c && strchr(set, c);
}

static int take_width(struct ksl_text *format, uint64_t most)
{
	uint64_t width;

	if (ksl_take_prefix(format, "*"))
		return KSL_FROM_ARGUMENT;
	if (format->length && !ksl_is_blank(format->bytes[0]) &&
	    ksl_take_number(format, 10, &width))
		return (int)KSL_MIN(width, most);
	return KSL_NOT_GIVEN;
}

static uint32_t take_size(struct ksl_text *format, uint32_t long_size)
{
	if (ksl_take_prefix(format, "hh"))
		return 1;
	if (ksl_take_prefix(format, "h"))
		return 2;
	if (ksl_take_prefix(format, "ll") || ksl_take_prefix(format, "L"))
		return 8;
	if (format->length && is_in(format->bytes[0], "lzZt")) {
		ksl_take(format, 1);
		return long_size;
	}
	return 4;
}

struct ksl_conversion ksl_take_conversion(struct ksl_text *format, uint32_t long_size)
{
	struct ksl_conversion conversion = {.precision = KSL_NOT_GIVEN};
	size_t flags = 0;

	while (flags < format->length && is_in(format->bytes[flags], "-+ #0"))
		flags++;
	conversion.flags = ksl_take(format, flags);
	conversion.pads_right = ksl_contains(conversion.flags, "-");
	conversion.width = take_width(format, KSL_MAX_WIDTH);
	if (ksl_take_prefix(format, "."))
		conversion.precision = take_width(format, INT32_MAX);
	conversion.size = take_size(format, long_size);
	if (format->length)
		conversion.letter = ksl_take(format, 1).bytes[0];
	if (conversion.letter == 'c')
		conversion.size = 1;
	if (conversion.letter == 'p') {
		size_t length = 0;

		while (length < format->length && ksl_is_word_char(format->bytes[length]) &&
		       format->bytes[length] != '_')
			length++;
		conversion.size = long_size;
		conversion.pointer_kind = ksl_take(format, length);
	}
	return conversion;
}

void ksl_set_width(struct ksl_conversion *conversion, int32_t width)
{
	conversion->pads_right |= width < 0;
	conversion->width = (int)KSL_MIN(llabs(width), KSL_MAX_WIDTH);
}

bool ksl_prints_symbol(const struct ksl_conversion *conversion)
{
	return is_in(ksl_peek(conversion->pointer_kind), "sSfFB");
}

bool ksl_reads_through_pointer(const struct ksl_conversion *conversion)
{
	return conversion->pointer_kind.length &&
	       !is_in(conversion->pointer_kind.bytes[0], "sSfFxKe");
}

/* Up to the next comma outside brackets and quotes. */
static struct ksl_text take_argument(struct ksl_text *text)
{
	size_t length = 0, depth = 0;
	char quote = 0;

	for (; length < text->length; length++) {
		char c = text->bytes[length];

		if (quote && c == '\\')
			length++;
		else if (quote && c == quote)
			quote = 0;
		else if (quote)
			continue;
		else if (c == '"' || c == '\'')
			quote = c;
		else if (c == '(' || c == '{')
			depth++;
		else if ((c == ')' || c == '}') && depth > 0)
			depth--;
		else if (c == ',' && depth == 0)
			break;
	}

	struct ksl_text argument = ksl_take(text, length);

	ksl_take(text, 1);
	return argument;
}

/* The field of an argument such as "(void *)REC->ip" or "REC->args[0]", with nothing computed. */
static struct ksl_field *take_field(struct ksl_event_type *type, void *arguments)
{
	struct ksl_text argument = take_argument(arguments), rest = argument;

	if (!ksl_take_through(&rest, "REC->"))
		return NULL;
	for (const char *c = argument.bytes; c < rest.bytes - strlen("REC->"); c++) {
		if (!ksl_is_word_char(*c) && !is_in(*c, " ()*"))
			return NULL;
	}

	struct ksl_text name = ksl_take_word(&rest);

	if (ksl_take_prefix(&rest, "["))
		ksl_take_until(&rest, ']');
	while (rest.length && (rest.bytes[0] == ')' || ksl_is_blank(rest.bytes[0])))
		ksl_take(&rest, 1);
	for (size_t i = 0; i < type->fields.count && rest.length == 0; i++) {
		if (ksl_text_equals(name, type->fields.items[i].name))
			return &type->fields.items[i];
	}
	return NULL;
}

static void set_display(struct ksl_field *field, const struct ksl_conversion *conversion,
			uint32_t long_size)
{
	bool is_address = field->kind == KSL_FIELD_NUMBER && field->size == long_size;

	if (field->kind == KSL_FIELD_TEXT || field->display == KSL_SHOW_TASK_STATE ||
	    field->display == KSL_SHOW_DEVICE)
		return;
	/* The address of a constant string is looked up like that of a function. */
	if (ksl_prints_symbol(conversion) || (conversion->letter == 's' && is_address))
		field->display = KSL_SHOW_SYMBOL;
	else if (conversion->letter == 's' && field->element_size == 1)
		field->kind = KSL_FIELD_TEXT;
	else if (field->display == KSL_SHOW_DECIMAL && conversion->letter != 's')
		field->display = KSL_SHOW_HEX;
}

void ksl_show_as_printed(struct ksl_event_type *type, struct ksl_text format, uint32_t long_size,
			 ksl_next_argument *next, void *arguments)
{
	while (ksl_take_through(&format, "%")) {
		struct ksl_conversion conversion = ksl_take_conversion(&format, long_size);

		if (conversion.letter == '%')
			continue;
		if (conversion.width == KSL_FROM_ARGUMENT)
			next(type, arguments);
		if (conversion.precision == KSL_FROM_ARGUMENT)
			next(type, arguments);

		struct ksl_field *field = next(type, arguments);

		if (field && is_in(conversion.letter, "xXps"))
			set_display(field, &conversion, long_size);
	}
}

void ksl_apply_print_format(struct ksl_event_type *type, struct ksl_text text, uint32_t long_size)
{
	struct ksl_text format = take_argument(&text);

	ksl_show_as_printed(type, format, long_size, take_field, &text);
}
