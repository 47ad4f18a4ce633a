// SPDX-License-Identifier: LGPL-2.1-only

/*
 * Makes event types from the formats that KernelShark has parsed. Our reader's rules decide what
 * each field is and how it is shown.
 */
#include "plugin/entries/decoder.h"
#include "readers/tracepoint/format.h"
#include "readers/tracepoint/print-format.h"

#include <event-parse.h>
#include <libkshark-tepdata.h>

static bool add_field(const struct ksl_tracepoints *points, struct ksl_event_type *type,
		      const struct tep_format_field *field)
{
	/* libtraceevent moves an array's bounds from its name to its type. */
	size_t bare = strcspn(field->type, "[");
	const struct ksl_declaration declared = {
		.type = {field->type, bare},
		.name = ksl_text_of(field->name),
		.offset = (uint32_t)field->offset,
		.size = (uint32_t)field->size,
		.is_signed = field->flags & TEP_FIELD_IS_SIGNED,
		.is_array = field->type[bare] == '[',
		.length = field->arraylen,
	};
	bool is_sound = declared.offset <= KSL_MAX_FIELD_END &&
			declared.size <= KSL_MAX_FIELD_END &&
			declared.name.length < KSL_MAX_FORMAT_NAME;

	return !is_sound || ksl_add_declared_field(points, type, &declared);
}

static struct ksl_field *take_field(struct ksl_event_type *type, void *arguments)
{
	const struct tep_print_arg **next = arguments, *argument = *next;

	if (argument)
		*next = argument->next;
	while (argument && argument->type == TEP_PRINT_TYPE)
		argument = argument->typecast.item;

	const struct ksl_field *field = argument && argument->type == TEP_PRINT_FIELD
						? ksl_type_find_field(type, argument->field.name)
						: NULL;

	return field ? &type->fields.items[field - type->fields.items] : NULL;
}

static bool add_type(struct ksl_tracepoints *points, const struct tep_event *event)
{
	const struct tep_print_arg *arguments = event->print_fmt.args;

	if (event->id < 0 || event->id > UINT16_MAX)
		return true;

	struct ksl_event_type *type = ksl_trace_add_type(points->trace, ksl_text_of(event->system),
							 ksl_text_of(event->name));

	if (!type || !KSL_COVER(points->by_id, event->id))
		return false;
	for (const struct tep_format_field *field = event->format.fields; field;
	     field = field->next) {
		if (!add_field(points, type, field))
			return false;
	}
	if (event->print_fmt.format)
		ksl_show_as_printed(type, ksl_text_of(event->print_fmt.format), points->long_size,
				    take_field, &arguments);
	points->by_id.items[event->id] = type;
	return true;
}

bool ksl_read_tep_formats(struct ksl_tracepoints *points, struct kshark_data_stream *stream)
{
	struct tep_handle *tep = kshark_get_tep(stream);
	bool ok = true;

	points->swap = tep_is_file_bigendian(tep) != KSL_HOST_IS_BIG_ENDIAN;
	points->long_size = tep_get_header_page_size(tep) == 4 ? 4 : 8;
	for (int i = 0; ok && i < tep_get_events_count(tep); i++)
		ok = add_type(points, tep_get_event(tep, i));
	return ok;
}
