// SPDX-License-Identifier: LGPL-2.1-only

/*
 * Writes the event formats that KernelShark has parsed as format files again, so that our reader's
 * rules decide what each field is and how it is shown.
 */
#include "plugin/entries/decoder.h"
#include "readers/tracepoint/format.h"

#include <event-parse.h>
#include <libkshark-tepdata.h>

static void write_fields(struct ksl_buffer *text, const struct tep_format_field *field)
{
	for (; field; field = field->next) {
		/* libtraceevent moves an array's bounds from its name to its type. */
		int bare = (int)strcspn(field->type, "[");

		ksl_buffer_printf(text, "field:%.*s %s", bare, field->type, field->name);
		if (field->type[bare])
			ksl_buffer_printf(text, "[%u]", field->arraylen);
		ksl_buffer_printf(text, "; offset:%d; size:%d; signed:%d;\n", field->offset,
				  field->size, (field->flags & TEP_FIELD_IS_SIGNED) != 0);
	}
}

/* Only arguments that are plain fields say anything about a field. */
static void write_print_format(struct ksl_buffer *text, const struct tep_print_fmt *print)
{
	ksl_buffer_printf(text, "print fmt: \"%s\"", print->format ? print->format : "");
	for (const struct tep_print_arg *next = print->args; next; next = next->next) {
		const struct tep_print_arg *argument = next;

		while (argument && argument->type == TEP_PRINT_TYPE)
			argument = argument->typecast.item;
		if (argument && argument->type == TEP_PRINT_FIELD)
			ksl_buffer_printf(text, ", REC->%s", argument->field.name);
		else
			ksl_buffer_printf(text, ", 0");
	}
}

bool ksl_read_tep_formats(struct ksl_tracepoints *points, struct kshark_data_stream *stream)
{
	struct tep_handle *tep = kshark_get_tep(stream);
	struct ksl_buffer text = {0};
	bool ok = true;

	points->swap = tep_is_file_bigendian(tep) != KSL_HOST_IS_BIG_ENDIAN;
	points->long_size = (uint32_t)tep_get_header_page_size(tep);
	for (int i = 0; ok && i < tep_get_events_count(tep); i++) {
		const struct tep_event *event = tep_get_event(tep, i);

		text.count = 0;
		ksl_buffer_printf(&text, "name: %s\nID: %d\nformat:\n", event->name, event->id);
		write_fields(&text, event->format.common_fields);
		write_fields(&text, event->format.fields);
		write_print_format(&text, &event->print_fmt);
		ok = !text.failed && ksl_add_format(points, event->system,
						    (struct ksl_text){text.items, text.count});
	}
	ksl_buffer_release(&text);
	return ok;
}
