// SPDX-License-Identifier: LGPL-2.1-only

/* trace_printk() records the address of its format and the packed arguments. This prints them. */
#include "readers/tracepoint/print/conversions.h"
#include "readers/tracepoint/tracepoints.h"
#include "readers/words.h"

#define MAX_MESSAGE (64 * 1024)

struct printer {
	const struct ksl_tracepoints *points;
	struct ksl_scan arguments;
	struct ksl_buffer text;
};

/* Numbers are aligned to their size, but to no more than 4 bytes. */
static uint64_t take_number(struct printer *printer, uint32_t size)
{
	struct ksl_scan *scan = &printer->arguments;

	ksl_scan_skip(scan, -scan->position % KSL_MIN(size, 4));

	struct ksl_text bytes = ksl_scan_bytes(scan, size);

	return (uint64_t)ksl_load(bytes.bytes, (uint32_t)bytes.length, false, scan->swap);
}

static void add_pointer(struct printer *printer, const struct ksl_conversion *conversion)
{
	struct ksl_trace *trace = printer->points->trace;

	/* Since 4.16, what has to be read through the pointer is recorded as text. */
	if (ksl_reads_through_pointer(conversion) &&
	    ksl_kernel_version(trace->kernel) >= KSL_KERNEL(4, 16, 0)) {
		struct ksl_text text = ksl_scan_string(&printer->arguments);

		ksl_buffer_add(&printer->text, text.bytes, text.length);
	} else {
		ksl_convert_address(&printer->text, conversion, trace,
				    take_number(printer, conversion->size));
	}
}

static void add_conversion(struct printer *printer, struct ksl_conversion conversion)
{
	if (conversion.width == KSL_FROM_ARGUMENT)
		ksl_set_width(&conversion, (int32_t)take_number(printer, 4));
	if (conversion.precision == KSL_FROM_ARGUMENT)
		conversion.precision = (int32_t)take_number(printer, 4);

	if (conversion.letter == '%') {
		ksl_buffer_add_string(&printer->text, "%");
	} else if (conversion.letter == 's') {
		struct ksl_text string = ksl_scan_string(&printer->arguments);
		size_t start = printer->text.count;

		ksl_buffer_add(&printer->text, string.bytes, string.length);
		ksl_fit_string(&printer->text, &conversion, start);
	} else if (conversion.letter == 'p') {
		add_pointer(printer, &conversion);
	} else if (!ksl_convert_integer(&printer->text, &conversion,
					take_number(printer, conversion.size))) {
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
	ksl_convert_address(&printer.text, &(struct ksl_conversion){.pointer_kind = {"s", 1}},
			    points->trace, ip);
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
