// SPDX-License-Identifier: LGPL-2.1-only
#include "plugin/entries/decoder.h"

#include <libkshark-tepdata.h>
#include <trace-cmd.h>

static enum ksl_place place_of(const struct tep_format_field *format)
{
	if (format->flags & TEP_FIELD_IS_RELATIVE)
		return KSL_PLACE_REL_LOC;
	if (format->flags & TEP_FIELD_IS_DYNAMIC)
		return KSL_PLACE_DATA_LOC;
	return format->size ? KSL_PLACE_FIXED : KSL_PLACE_TAIL;
}

static bool is_integer_size(unsigned int size)
{
	return size == 1 || size == 2 || size == 4 || size == 8;
}

static struct ksl_field field_of(const struct tep_format_field *format, bool swap)
{
	struct ksl_field field = {
		.name = format->name,
		.offset = (uint32_t)format->offset,
		.size = (uint32_t)format->size,
		.kind = KSL_FIELD_NUMBER,
		.place = (uint8_t)place_of(format),
		.is_signed = format->flags & TEP_FIELD_IS_SIGNED,
		.swap = swap,
	};

	if (format->flags & TEP_FIELD_IS_STRING) {
		field.kind = KSL_FIELD_TEXT;
	} else if (format->flags & TEP_FIELD_IS_ARRAY || field.place != KSL_PLACE_FIXED ||
		   !is_integer_size(field.size)) {
		field.kind = KSL_FIELD_ARRAY;
		field.element_size =
			is_integer_size(format->elementsize) ? (uint8_t)format->elementsize : 1;
	}
	return field;
}

static bool declare(struct kshark_data_stream *stream, const struct kshark_entry *entry,
		    struct ksl_event_type *type)
{
	struct tep_handle *tep = kshark_get_tep(stream);
	const struct tep_event *event = tep_find_event(tep, entry->event_id);
	bool swap = tep_is_file_bigendian(tep) != KSL_HOST_IS_BIG_ENDIAN;

	if (!event)
		return true;
	for (const struct tep_format_field *format = event->format.fields; format;
	     format = format->next) {
		struct ksl_field field = field_of(format, swap);

		if (!ksl_type_add_field(type, &field))
			return false;
	}
	return true;
}

static void copy_record(struct ksl_decoding *decoding, struct tep_record *record,
			struct ksl_event *event)
{
	struct tep_handle *tep = kshark_get_tep(decoding->stream);

	decoding->record.count = 0;
	ksl_buffer_add(&decoding->record, record->data, (size_t)record->size);
	event->data = (const uint8_t *)decoding->record.items;
	event->size = (uint32_t)decoding->record.count;
	event->pid = tep_data_pid(tep, record);
	event->flags = ksl_flags_decode(decoding->flag_codes, (uint8_t)tep_data_flags(tep, record),
					(uint8_t)tep_data_preempt_count(tep, record));
}

static bool decode(struct ksl_decoding *decoding, const struct kshark_entry *entry,
		   struct ksl_event *event)
{
	struct kshark_data_stream *stream = decoding->stream;

	pthread_mutex_lock(&stream->input_mutex);
	struct tep_record *record = tracecmd_read_at(kshark_get_tep_input(stream),
						     (unsigned long long)entry->offset, NULL);
	bool found = record && record->size >= (int)event->type->fixed_size;

	if (found)
		copy_record(decoding, record, event);
	tracecmd_free_record(record);
	pthread_mutex_unlock(&stream->input_mutex);
	return found && !decoding->record.failed;
}

const struct ksl_decoder ksl_tep_decoder = {declare, decode};
