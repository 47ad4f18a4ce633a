// SPDX-License-Identifier: LGPL-2.1-only
#include "plugin/entries/decoder.h"

#include <libkshark-tepdata.h>
#include <trace-cmd.h>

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

static bool find_symbol(struct kshark_data_stream *stream, uint64_t address, struct ksl_text *name,
			uint64_t *offset)
{
	struct tep_handle *tep = kshark_get_tep(stream);

	pthread_mutex_lock(&stream->input_mutex); /* the first search sorts the symbols */
	const char *found = tep_find_function(tep, address);

	if (found) {
		*name = ksl_text_of(found);
		*offset = address - tep_find_function_address(tep, address);
	}
	pthread_mutex_unlock(&stream->input_mutex);
	return found != NULL;
}

const struct ksl_decoder ksl_tep_decoder = {
	.read_formats = ksl_read_tep_formats, .decode = decode, .symbol = find_symbol};
