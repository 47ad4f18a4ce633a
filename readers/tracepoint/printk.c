// SPDX-License-Identifier: LGPL-2.1-only

/* trace_printk() records the address of its format and the packed arguments. This prints them. */
#include "readers/tracepoint/print-format.h"
#include "readers/tracepoint/tracepoints.h"
#include "readers/words.h"

#include <inttypes.h>

#define MAX_MESSAGE (64 * 1024)

struct printer {
	const struct ksl_tracepoints *points;
	struct ksl_scan arguments;
	struct ksl_buffer text;
};

static void add_symbol(struct printer *printer, uint64_t address, bool with_offset)
{
	struct ksl_trace *trace = printer->points->trace;
	struct ksl_text name;
	uint64_t offset;

	if (!trace->source->symbol(trace, address, &name, &offset)) {
		ksl_buffer_add_hex(&printer->text, address);
		return;
	}
	ksl_buffer_add(&printer->text, name.bytes, name.length);
	if (with_offset)
		ksl_buffer_printf(&printer->text, "+0x%" PRIx64, offset);
}

/* Numbers are aligned to their size, but to no more than 4 bytes. */
static uint64_t take_number(struct printer *printer, uint32_t size, bool is_signed)
{
	struct ksl_scan *scan = &printer->arguments;

	ksl_scan_skip(scan, -scan->position % KSL_MIN(size, 4));

	struct ksl_text bytes = ksl_scan_bytes(scan, size);

	return (uint64_t)ksl_load(bytes.bytes, (uint32_t)bytes.length, is_signed, scan->swap);
}

static int take_width(struct printer *printer)
{
	int64_t width = (int64_t)take_number(printer, 4, true);

	return (int)KSL_MAX(KSL_MIN(width, KSL_MAX_WIDTH), -KSL_MAX_WIDTH);
}

static bool has_flag(const struct ksl_conversion *conversion, const char *flag)
{
	return ksl_contains(conversion->flags, flag);
}

/* A negative width pads on the right. */
static void add_padded(struct printer *printer, struct ksl_text text, int width)
{
	ksl_buffer_printf(&printer->text, "%*.*s", width, (int)text.length, text.bytes);
}

static void add_integer(struct printer *printer, const struct ksl_conversion *conversion)
{
	char letter = conversion->letter, number[KSL_MAX_WIDTH + 8];
	bool is_signed = letter == 'd' || letter == 'i';
	uint64_t value = take_number(printer, conversion->size, is_signed);
	int digits = KSL_MAX(conversion->precision, 1);
	const char *prefix = "";

	if (is_signed && (int64_t)value < 0) {
		prefix = "-";
		value = -value;
	} else if (is_signed) {
		prefix = has_flag(conversion, "+") ? "+" : has_flag(conversion, " ") ? " " : "";
	} else if (has_flag(conversion, "#") && letter != 'u') {
		prefix = letter == 'o' ? "0" : letter == 'x' ? "0x" : "0X";
	}
	if (has_flag(conversion, "0"))
		digits = KSL_MAX(digits, conversion->width - (int)strlen(prefix));
	snprintf(number, sizeof(number),
		 letter == 'x'	 ? "%s%.*" PRIx64
		 : letter == 'X' ? "%s%.*" PRIX64
		 : letter == 'o' ? "%s%.*" PRIo64
				 : "%s%.*" PRIu64,
		 prefix, digits, value);
	add_padded(printer, ksl_text_of(number), conversion->width);
}

static void add_pointer(struct printer *printer, const struct ksl_conversion *conversion)
{
	char kind = conversion->pointer_kind;

	/* Since 4.16, what has to be read through the pointer is recorded as text. */
	if (kind && !strchr("sSfFxKe", kind) &&
	    ksl_kernel_version(printer->points->trace->kernel) >= KSL_KERNEL(4, 16, 0)) {
		add_padded(printer, ksl_scan_string(&printer->arguments), 0);
		return;
	}

	uint64_t address = take_number(printer, conversion->size, false);

	if (ksl_prints_symbol(conversion))
		add_symbol(printer, address, kind != 's' && kind != 'f');
	else
		ksl_buffer_add_hex(&printer->text, address);
}

static void add_conversion(struct printer *printer, struct ksl_conversion conversion)
{
	if (conversion.width == KSL_FROM_ARGUMENT)
		conversion.width = take_width(printer);
	else if (conversion.width == KSL_NOT_GIVEN)
		conversion.width = 0;
	if (conversion.width > 0 && has_flag(&conversion, "-"))
		conversion.width = -conversion.width;
	if (conversion.precision == KSL_FROM_ARGUMENT)
		conversion.precision = take_width(printer);

	if (conversion.letter == '%') {
		ksl_buffer_add_string(&printer->text, "%");
	} else if (conversion.letter == 'c') {
		add_padded(printer, ksl_scan_bytes(&printer->arguments, 1), conversion.width);
	} else if (conversion.letter == 's') {
		struct ksl_text string = ksl_scan_string(&printer->arguments);

		if (conversion.precision >= 0 && conversion.precision < KSL_MAX_WIDTH)
			string = ksl_take(&string, (size_t)conversion.precision);
		add_padded(printer, string, conversion.width);
	} else if (conversion.letter == 'p') {
		add_pointer(printer, &conversion);
	} else if (conversion.letter && strchr("diuxXo", conversion.letter)) {
		add_integer(printer, &conversion);
	} else {
		ksl_scan_fail(&printer->arguments, "unknown conversion");
	}
}

static void add_formatted(struct printer *printer, struct ksl_text format)
{
	while (format.length && printer->text.count < MAX_MESSAGE) {
		const char *end = format.bytes + format.length;
		struct ksl_text plain = ksl_take_until(&format, '%');

		ksl_buffer_add(&printer->text, plain.bytes, plain.length);
		if (plain.bytes + plain.length == end)
			return;

		size_t good = printer->text.count;

		add_conversion(printer, ksl_take_conversion(&format, printer->points->long_size));
		if (printer->arguments.problem) {
			printer->text.count = good;
			ksl_buffer_add_string(&printer->text, "[unreadable]");
			return;
		}
	}
}

static bool read_number(const struct ksl_event *event, const char *name, uint64_t *number)
{
	const struct ksl_field *field = ksl_type_find_field(event->type, name);

	if (!field || field->kind != KSL_FIELD_NUMBER)
		return false;
	*number = (uint64_t)ksl_number(event, field);
	return true;
}

bool ksl_tracepoints_describe(const struct ksl_tracepoints *points, const struct ksl_event *event,
			      struct ksl_buffer *line)
{
	bool has_format = strcmp(event->type->name, "bprint") == 0;
	struct printer printer = {.points = points};
	struct ksl_text string;
	uint64_t ip, address;

	if ((!has_format && strcmp(event->type->name, "bputs") != 0) ||
	    !read_number(event, "ip", &ip) ||
	    !read_number(event, has_format ? "fmt" : "str", &address) ||
	    !ksl_tracepoints_string(points, address, &string))
		return false;

	const struct ksl_field *packed = ksl_type_find_field(event->type, "buf");

	if (has_format && (!packed || packed->kind == KSL_FIELD_NUMBER))
		return false;
	add_symbol(&printer, ip, false);
	ksl_buffer_add_string(&printer.text, ": ");
	if (has_format) {
		printer.arguments = ksl_scan_memory(ksl_event_bytes(event, packed), points->swap);
		add_formatted(&printer, string);
	} else {
		ksl_buffer_add(&printer.text, string.bytes, string.length);
	}
	ksl_buffer_add_printable(line, ksl_trim(ksl_text_of(ksl_buffer_string(&printer.text))));
	line->failed |= printer.text.failed;
	ksl_buffer_release(&printer.text);
	return true;
}
