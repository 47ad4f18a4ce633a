// SPDX-License-Identifier: LGPL-2.1-only
#include "libcore/event/record.h"
#include "plugin/entries/decoder.h"

static bool is_own_integer(const struct kshark_entry *entry, const char *field)
{
	return strncmp(field, "common_", strlen("common_")) != 0 &&
	       kshark_get_event_field_type(entry, field) == KS_INTEGER_FIELD;
}

static bool declare(struct kshark_data_stream *stream, const struct kshark_entry *entry,
		    struct ksl_event_type *type)
{
	char **names = NULL;
	int count = kshark_get_all_event_field_names(entry, &names);
	bool ok = true;

	(void)stream;
	for (int i = 0; i < count; i++) {
		struct ksl_field field = {
			.name = names[i], .kind = KSL_FIELD_NUMBER, .is_signed = true};

		if (ok && is_own_integer(entry, names[i]))
			ok = ksl_record_declare(type, field);
		free(names[i]);
	}
	free(names);
	return ok;
}

static bool decode(struct ksl_decoding *decoding, const struct kshark_entry *entry,
		   struct ksl_event *event)
{
	struct kshark_data_stream *stream = decoding->stream;
	const struct kshark_generic_stream_interface *methods = stream->interface;

	if (!ksl_record_begin(&decoding->record, event->type))
		return false;
	for (size_t i = 0; i < event->type->fields.count; i++) {
		int64_t number;

		if (!ksl_entry_number(stream, entry, event->type->fields.items[i].name, &number))
			return false;
		ksl_record_set_number(&decoding->record, i, number);
	}
	ksl_record_finish(&decoding->record, event);
	/* Other plugins rewrite the pid in the entry itself. */
	event->pid = methods->get_pid ? methods->get_pid(stream, entry) : entry->pid;
	event->flags = ksl_entry_flags(stream, entry);
	return true;
}

const struct ksl_decoder ksl_field_decoder = {.declare = declare, .decode = decode};
