// SPDX-License-Identifier: LGPL-2.1-only

/*
 * Prints an event by its template. libtraceevent's own printer is not used: it reads outside a
 * damaged record, and takes several times as long.
 */
#include "readers/tracepoint/print/conversions.h"
#include "readers/tracepoint/print/template.h"
#include "readers/words.h"

#include <inttypes.h>

#define MAX_LINE (1 << 20)

static void add_text(struct ksl_printer *printer, struct ksl_text text)
{
	ksl_buffer_add(printer->out, text.bytes, text.length);
}

/* The kernel looks a value up as an unsigned long, or as a u64 if it needs one. */
static uint32_t table_value_size(const struct ksl_printer *printer,
				 const struct ksl_expression *table)
{
	return KSL_MAX(printer->points->long_size, table->operands->size);
}

static void add_symbolic(struct ksl_printer *printer, const struct ksl_expression *table)
{
	uint32_t size = table_value_size(printer, table);
	uint64_t value = ksl_cast(ksl_evaluate(&printer->evaluation, table->operands), size, false);

	for (size_t i = 1; i < table->operand_count; i++) {
		if (ksl_cast(table->operands[i].number, size, false) == value) {
			add_text(printer, table->operands[i].text);
			return;
		}
	}
	printer->lacks_name = true;
	ksl_buffer_add_hex(printer->out, value);
}

static void add_flags(struct ksl_printer *printer, const struct ksl_expression *table)
{
	uint32_t size = table_value_size(printer, table);
	uint64_t left = ksl_cast(ksl_evaluate(&printer->evaluation, table->operands), size, false);
	struct ksl_text separator = {"", 0};

	for (size_t i = 1; i < table->operand_count && left && printer->out->count < MAX_LINE;
	     i++) {
		uint64_t bits = ksl_cast(table->operands[i].number, size, false);

		if ((left & bits) != bits)
			continue;
		left &= ~bits;
		add_text(printer, separator);
		add_text(printer, table->operands[i].text);
		separator = table->text;
	}
	if (left) {
		printer->lacks_name |= table->operand_count == 1;
		add_text(printer, separator);
		ksl_buffer_add_hex(printer->out, left);
	}
}

/* The first operand's bytes, of which the second counts the elements. */
static struct ksl_text take_elements(struct ksl_printer *printer,
				     const struct ksl_expression *operands, uint64_t size)
{
	struct ksl_text bytes = ksl_evaluate_bytes(&printer->evaluation, &operands[0]);
	uint64_t count = ksl_evaluate(&printer->evaluation, &operands[1]);

	printer->evaluation.failed |= count > bytes.length / size;
	return ksl_take(&bytes, printer->evaluation.failed ? 0 : (size_t)(count * size));
}

static void add_array(struct ksl_printer *printer, const struct ksl_expression *operands)
{
	uint64_t size = ksl_evaluate(&printer->evaluation, &operands[2]);

	if (size != 1 && size != 2 && size != 4 && size != 8) {
		printer->evaluation.failed = true;
		return;
	}

	struct ksl_text bytes = take_elements(printer, operands, size);

	ksl_buffer_add_string(printer->out, "{");
	for (size_t at = 0; at < bytes.length; at += (size_t)size) {
		ksl_buffer_add(printer->out, ",", at > 0);
		ksl_buffer_add_hex(printer->out,
				   (uint64_t)ksl_load(bytes.bytes + at, (uint32_t)size, false,
						      printer->points->swap));
	}
	ksl_buffer_add_string(printer->out, "}");
}

/* An array of longs, printed in groups of 32 bits, the highest first. */
static void add_bitmask(struct ksl_printer *printer, const struct ksl_expression *array)
{
	struct ksl_text bytes = ksl_evaluate_bytes(&printer->evaluation, array);
	uint32_t size = printer->points->long_size;

	for (size_t end = bytes.length / size * size; end > 0; end -= 4) {
		size_t at = end - 4;
		uint64_t word = (uint64_t)ksl_load(bytes.bytes + at / size * size, size, false,
						   printer->points->swap);

		ksl_buffer_printf(printer->out, "%08" PRIx32 "%s",
				  (uint32_t)(word >> at % size * 8), at ? "," : "");
	}
}

/* A pointer to one of the kernel's constant strings. */
static void add_string_at(struct ksl_printer *printer, uint64_t pointer)
{
	uint64_t address = ksl_cast(pointer, printer->points->long_size, false);
	struct ksl_text string;

	if (!address)
		ksl_buffer_add_string(printer->out, "(null)");
	else if (ksl_tracepoints_string(printer->points, address, &string))
		add_text(printer, string);
	else
		ksl_buffer_add_hex(printer->out, address);
}

static void add_string(struct ksl_printer *printer, const struct ksl_expression *expression)
{
	struct ksl_evaluation *evaluation = &printer->evaluation;
	const struct ksl_expression *value = ksl_choose_branch(evaluation, expression);

	if (value->kind == KSL_TERM_STRING)
		add_text(printer, value->text);
	else if (value->field && value->field->kind != KSL_FIELD_NUMBER)
		add_text(printer, ksl_event_text(evaluation->event, value->field));
	else if (value->kind == KSL_TERM_SYMBOLIC)
		add_symbolic(printer, value);
	else if (value->kind == KSL_TERM_FLAGS)
		add_flags(printer, value);
	else if (value->kind == KSL_TERM_HEX)
		ksl_add_hex_bytes(printer->out, take_elements(printer, value->operands, 1),
				  ksl_text_of(value->text.length ? " " : ""));
	else if (value->kind == KSL_TERM_ARRAY)
		add_array(printer, value->operands);
	else if (value->kind == KSL_TERM_BITMASK)
		add_bitmask(printer, value->operands);
	else
		add_string_at(printer, ksl_evaluate(evaluation, value));
}

static void add_pointer(struct ksl_printer *printer, const struct ksl_conversion *conversion,
			const struct ksl_expression *value)
{
	struct ksl_evaluation *evaluation = &printer->evaluation;

	if (!ksl_reads_through_pointer(conversion))
		ksl_convert_address(
			printer->out, conversion, printer->points->trace,
			ksl_cast(ksl_evaluate(evaluation, value), conversion->size, false));
	else if (!ksl_convert_bytes(printer->out, conversion, ksl_evaluate_bytes(evaluation, value),
				    printer->points->swap))
		evaluation->failed = true;
}

void ksl_print_value(struct ksl_printer *printer, const struct ksl_template_part *part)
{
	struct ksl_evaluation *evaluation = &printer->evaluation;
	struct ksl_conversion conversion = part->conversion;
	size_t start = printer->out->count;

	if (part->width)
		ksl_set_width(&conversion, (int32_t)ksl_evaluate(evaluation, part->width));
	if (part->precision)
		conversion.precision = (int32_t)ksl_evaluate(evaluation, part->precision);
	if (conversion.letter == 's') {
		add_string(printer, part->value);
		ksl_fit_string(printer->out, &conversion, start);
	} else if (conversion.letter == 'p') {
		add_pointer(printer, &conversion, part->value);
	} else if (!ksl_convert_integer(printer->out, &conversion,
					ksl_evaluate(evaluation, part->value))) {
		evaluation->failed = true;
	}
	evaluation->failed |= printer->out->count > MAX_LINE;
}

/* It has no early exit, so that the compiler can test many bytes at once. */
static bool is_plain_from(const struct ksl_buffer *line, size_t start)
{
	uint8_t highest = 0;

	for (size_t i = start; i < line->count; i++)
		highest = KSL_MAX(highest, (uint8_t)(line->items[i] - ' '));
	return highest <= '~' - ' ';
}

/* Nearly all lines are plain ASCII, and need no copy. */
static void make_printable_from(struct ksl_buffer *line, size_t start)
{
	struct ksl_buffer rest = {0};

	if (is_plain_from(line, start))
		return;
	ksl_buffer_add(&rest, line->items + start, line->count - start);
	line->count = start;
	line->failed |= rest.failed;
	ksl_buffer_add_printable(line, (struct ksl_text){rest.items, rest.count});
	ksl_buffer_release(&rest);
}

bool ksl_tracepoints_print(const struct ksl_tracepoints *points, const struct ksl_event *event,
			   struct ksl_buffer *line)
{
	const struct ksl_format_text *text = event->type->reader_data;
	const struct ksl_template *template =
		text && text->is_for_printing ? ksl_template_of(event->type) : NULL;
	struct ksl_printer printer = {.evaluation.event = event, .points = points, .out = line};
	size_t start = line->count;

	/* An empty format would hide the fields, but is right for a syscall without arguments. */
	if (!template || (!template->parts.count && strcmp(event->type->system, "syscalls") != 0))
		return false;
	for (size_t i = 0; i < template->parts.count && !printer.evaluation.failed; i++) {
		const struct ksl_template_part *part = &template->parts.items[i];

		add_text(&printer, part->plain);
		if (part->value)
			ksl_print_value(&printer, part);
	}
	while (line->count > start && ksl_is_blank(line->items[line->count - 1]))
		line->count--;
	if (printer.evaluation.failed)
		line->count = start;
	make_printable_from(line, start);
	return !printer.evaluation.failed;
}
