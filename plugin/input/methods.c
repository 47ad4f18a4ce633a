// SPDX-License-Identifier: LGPL-2.1-only

/*
 * What KernelShark asks about an entry, from any thread. It frees every text and list. To learn a
 * name it passes an entry of which only the pid, or only the event id, is valid. Its Pointer line
 * does not even set whether the entry is untouched.
 */
#include "libcore/event/describe.h"
#include "plugin/input/stream.h"

#include <errno.h>
#include <inttypes.h>
#include <libkshark-plugin.h>
#include <stdarg.h>
#include <stdlib.h>

#define LOSS_NAME "missed_events"

KSL_PRINTF(1) static char *text_from(const char *format, ...)
{
	va_list arguments;
	char *text;

	va_start(arguments, format);
	int length = vasprintf(&text, format, arguments);

	va_end(arguments);
	return length < 0 ? NULL : text;
}

static struct ksl_stored stored_of(const struct kshark_data_stream *stream,
				   const struct kshark_entry *entry)
{
	return ksl_store_at(ksl_store_of(stream), (size_t)entry->offset);
}

static bool is_as_loaded(const struct kshark_data_stream *stream, const struct kshark_entry *entry)
{
	return entry->visible & KS_PLUGIN_UNTOUCHED_MASK || entry->event_id < 0 ||
	       !ksl_store_has(ksl_store_of(stream), (size_t)entry->offset, entry->cpu);
}

static int get_pid(struct kshark_data_stream *stream, const struct kshark_entry *entry)
{
	return is_as_loaded(stream, entry) ? entry->pid : stored_of(stream, entry).event.pid;
}

static int get_event_id(struct kshark_data_stream *stream, const struct kshark_entry *entry)
{
	return is_as_loaded(stream, entry) ? entry->event_id : stored_of(stream, entry).id;
}

static const struct ksl_event_type *type_of(const struct kshark_data_stream *stream, int id)
{
	return id >= 0 && id < stream->n_events ? ksl_store_of(stream)->types.items[id].type : NULL;
}

static char *name_of(const struct kshark_data_stream *stream, int id)
{
	const struct ksl_event_type *type = type_of(stream, id);

	if (!type)
		return id == KS_EVENT_OVERFLOW ? strdup(LOSS_NAME) : NULL;
	return text_from("%s%s%s", type->system, *type->system ? "/" : "", type->name);
}

static char *get_event_name(struct kshark_data_stream *stream, const struct kshark_entry *entry)
{
	return name_of(stream, get_event_id(stream, entry));
}

static char *get_task(struct kshark_data_stream *stream, const struct kshark_entry *entry)
{
	return ksl_store_task_name(ksl_store_of(stream), get_pid(stream, entry));
}

static char *get_info(struct kshark_data_stream *stream, const struct kshark_entry *entry)
{
	if (entry->event_id < 0)
		return entry->offset < 0 ? strdup(LOSS_NAME "=unknown")
					 : text_from(LOSS_NAME "=%" PRId64, entry->offset);

	struct ksl_trace *trace = ksl_store_of(stream)->trace;
	struct ksl_event event = stored_of(stream, entry).event;
	const char *buffer = ksl_trace_buffer_name(trace, event.buffer);
	struct ksl_buffer line = {0};

	if (*buffer)
		ksl_buffer_printf(&line, "%s: ", buffer);
	pthread_mutex_lock(&stream->input_mutex); /* a reader loads its symbols on first use */
	ksl_print_event(trace, &event, &line);
	pthread_mutex_unlock(&stream->input_mutex);

	char *info = strdup(ksl_buffer_string(&line));

	ksl_buffer_release(&line);
	return info;
}

static char *get_flags(struct kshark_data_stream *stream, const struct kshark_entry *entry)
{
	struct ksl_flags flags = {0};

	if (entry->event_id >= 0)
		flags = stored_of(stream, entry).event.flags;
	return strdup(flags.bits & KSL_FLAGS_KNOWN ? ksl_format_flags(entry->cpu, flags).text : "");
}

static char *dump_entry(struct kshark_data_stream *stream, const struct kshark_entry *entry)
{
	char *task = get_task(stream, entry), *flags = get_flags(stream, entry);
	char *name = get_event_name(stream, entry), *info = get_info(stream, entry);
	char *line = NULL;

	if (task && flags && name && info)
		line = text_from("%d; %" PRId64 "; %s-%d; CPU %d; %s; %s; %s; 0x%x",
				 entry->stream_id, entry->ts, task, get_pid(stream, entry),
				 entry->cpu, flags, name, info, entry->visible);
	free(task);
	free(flags);
	free(name);
	free(info);
	return line;
}

static int find_event_id(struct kshark_data_stream *stream, const char *wanted)
{
	for (int id = 0; id < stream->n_events; id++) {
		char *name = name_of(stream, id);
		bool found = name && strcmp(name, wanted) == 0;

		free(name);
		if (found)
			return id;
	}
	return -ENOENT;
}

static int *get_event_ids(struct kshark_data_stream *stream)
{
	int *ids = ksl_array_new((size_t)stream->n_events, sizeof(*ids));

	for (int id = 0; ids && id < stream->n_events; id++)
		ids[id] = id;
	return ids;
}

static int get_field_names(struct kshark_data_stream *stream, const struct kshark_entry *entry,
			   char ***names)
{
	const struct ksl_event_type *type = type_of(stream, entry->event_id);
	int count = 0;

	*names = type && type->fields.count ? calloc(type->fields.count, sizeof(char *)) : NULL;
	for (size_t i = 0; *names && i < type->fields.count; i++) {
		(*names)[count] = strdup(type->fields.items[i].name);
		count += (*names)[count] != NULL;
	}
	return count;
}

static const struct ksl_field *number_field(const struct ksl_event_type *type, const char *name)
{
	const struct ksl_field *field = type ? ksl_type_find_field(type, name) : NULL;

	return field && field->kind == KSL_FIELD_NUMBER ? field : NULL;
}

static kshark_event_field_format get_field_type(struct kshark_data_stream *stream,
						const struct kshark_entry *entry, const char *name)
{
	return number_field(type_of(stream, entry->event_id), name) ? KS_INTEGER_FIELD
								    : KS_INVALID_FIELD;
}

/* The record that other plugins' handlers get is a struct ksl_event. */
static int read_record_field(struct kshark_data_stream *stream, void *record, const char *name,
			     int64_t *value)
{
	const struct ksl_event *event = record;
	const struct ksl_field *field = number_field(event->type, name);

	(void)stream;
	if (!field)
		return -EINVAL;
	*value = ksl_number(event, field);
	return 0;
}

static int read_event_field(struct kshark_data_stream *stream, const struct kshark_entry *entry,
			    const char *name, int64_t *value)
{
	if (entry->event_id < 0)
		return -EINVAL;

	struct ksl_event event = stored_of(stream, entry).event;

	return read_record_field(stream, &event, name, value);
}

/* The casts are for KernelShark 2.2, which declares these to return a const int. */
struct kshark_generic_stream_interface ksl_stream_methods(struct ksl_store *store)
{
	return (struct kshark_generic_stream_interface){
		.type = KS_GENERIC_DATA_INTERFACE,
		.get_pid = (stream_get_int_func)get_pid,
		.get_event_id = (stream_get_int_func)get_event_id,
		.get_event_name = get_event_name,
		.get_task = get_task,
		.get_info = get_info,
		.aux_info = get_flags,
		.find_event_id = find_event_id,
		.get_all_event_ids = get_event_ids,
		.dump_entry = dump_entry,
		.get_all_event_field_names = get_field_names,
		.get_event_field_type = get_field_type,
		.read_event_field_int64 = (stream_read_event_field)read_event_field,
		.read_record_field_int64 = (stream_read_record_field)read_record_field,
		.load_entries = ksl_stream_load,
		.handle = store,
	};
}
