// SPDX-License-Identifier: LGPL-2.1-only

/* What one stream or entry can tell. */
#include "plugin/entries/decoder.h"

#include <libkshark-tepdata.h>

int64_t ksl_stream_offset(const struct kshark_data_stream *stream)
{
	return stream->calib && stream->calib_array ? stream->calib_array[0] : 0;
}

int ksl_stream_top(struct kshark_data_stream *stream)
{
	struct kshark_context *context = NULL;

	if (!kshark_is_tep(stream) || !kshark_instance(&context))
		return stream->stream_id;
	/* The nearest one before it, since a file can be appended to itself. */
	for (int id = stream->stream_id; id >= 0; id--) {
		struct kshark_data_stream *other = kshark_get_data_stream(context, id);

		if (other && kshark_is_tep(other) && kshark_tep_is_top_stream(other) &&
		    strcmp(other->file, stream->file) == 0)
			return id;
	}
	return stream->stream_id;
}

struct ksl_event_name ksl_event_name_split(const char *text)
{
	const char *slash = strchr(text, '/');

	if (!slash)
		return (struct ksl_event_name){ksl_text_of(""), ksl_text_of(text)};
	return (struct ksl_event_name){{text, (size_t)(slash - text)}, ksl_text_of(slash + 1)};
}

bool ksl_entry_is(const struct kshark_entry *entry, const struct ksl_event_type *type)
{
	char *text = entry->event_id < 0 ? NULL
					 : kshark_event_from_id(entry->stream_id, entry->event_id);
	bool same = text && ksl_text_equals(ksl_event_name_split(text).name, type->name);

	free(text);
	return same;
}

bool ksl_entry_number(struct kshark_data_stream *stream, const struct kshark_entry *entry,
		      const char *field, int64_t *number)
{
	const struct kshark_generic_stream_interface *methods = stream->interface;
	/* This call, unlike its siblings, does not lock a trace.dat's input. */
	bool lock = kshark_is_tep(stream);

	if (!methods->read_event_field_int64 || entry->event_id < 0)
		return false;
	if (lock)
		pthread_mutex_lock(&stream->input_mutex);
	int status = methods->read_event_field_int64(stream, entry, field, number);

	if (lock)
		pthread_mutex_unlock(&stream->input_mutex);
	return status >= 0;
}

struct ksl_flags ksl_entry_flags(struct kshark_data_stream *stream,
				 const struct kshark_entry *entry)
{
	const struct kshark_generic_stream_interface *methods = stream->interface;
	char *text = methods->aux_info ? methods->aux_info(stream, entry) : NULL;
	struct ksl_flags flags = {0};

	/* The CPU's number may come first. */
	if (text && !ksl_flags_parse(ksl_text_of(text + strspn(text, " 0123456789")), &flags))
		flags = (struct ksl_flags){0};
	free(text);
	return flags;
}

void ksl_event_span_add(struct ksl_event_span *span, struct ksl_event_span more)
{
	if (!more.events)
		return;
	span->start = span->events ? KSL_MIN(span->start, more.start) : more.start;
	span->end = span->events ? KSL_MAX(span->end, more.end) : more.end;
	span->events += more.events;
}

void ksl_event_span_add_entry(struct ksl_event_span *span, const struct kshark_data_stream *stream,
			      const struct kshark_entry *entry)
{
	int64_t time = entry->ts - ksl_stream_offset(stream);

	if (entry->event_id >= 0)
		ksl_event_span_add(span, (struct ksl_event_span){1, time, time});
}
