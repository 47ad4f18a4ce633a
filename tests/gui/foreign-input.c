// SPDX-License-Identifier: LGPL-2.1-only

/*
 * Stands for somebody else's input plugin: a format that our readers do not know, and whose fields
 * come only through libkshark's calls. A ".foreign" file holds the path of a trace.dat, and on a
 * second line, if it is to be slow, the microseconds that reading a field takes.
 */
#include <libkshark-tepdata.h>

#include <event-parse.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static stream_read_event_field read_tep_field;
static useconds_t delay;

static int read_field(struct kshark_data_stream *stream, const struct kshark_entry *entry,
		      const char *field, int64_t *value)
{
	if (delay)
		usleep(delay);
	pthread_mutex_lock(&stream->input_mutex);
	int status = read_tep_field(stream, entry, field, value);

	pthread_mutex_unlock(&stream->input_mutex);
	return status;
}

/* libkshark's own answer for a trace.dat leaves out pointers, which are integers too. */
static kshark_event_field_format type_of_field(struct kshark_data_stream *stream,
					       const struct kshark_entry *entry, const char *name)
{
	struct tep_event *event = tep_find_event(kshark_get_tep(stream), entry->event_id);
	const struct tep_format_field *field = event ? tep_find_any_field(event, name) : NULL;

	return field && !(field->flags & TEP_FIELD_IS_ARRAY) ? KS_INTEGER_FIELD : KS_INVALID_FIELD;
}

#pragma GCC visibility push(default)

const char *KSHARK_INPUT_FORMAT(void);
bool KSHARK_INPUT_CHECK(const char *path);
int KSHARK_INPUT_INITIALIZER(struct kshark_data_stream *stream);
int KSHARK_INPUT_DEINITIALIZER(struct kshark_data_stream *stream);

const char *KSHARK_INPUT_FORMAT(void)
{
	return "foreign";
}

bool KSHARK_INPUT_CHECK(const char *path)
{
	return strstr(path, ".foreign");
}

int KSHARK_INPUT_INITIALIZER(struct kshark_data_stream *stream)
{
	char text[4096] = "";
	char *own_path = stream->file;
	FILE *file = fopen(own_path, "r");

	if (!file)
		return -ENOENT;
	text[fread(text, 1, sizeof(text) - 1, file)] = '\0';
	fclose(file);

	size_t length = strcspn(text, "\n");

	delay = (useconds_t)strtoul(text + length, NULL, 10);
	text[length] = '\0';
	stream->file = text;
	int status = kshark_tep_init_input(stream);

	stream->file = own_path;
	if (status < 0)
		return status;

	struct kshark_generic_stream_interface *methods = stream->interface;

	read_tep_field = methods->read_event_field_int64;
	methods->read_event_field_int64 = (stream_read_event_field)read_field;
	methods->get_event_field_type = (stream_event_field_type)type_of_field;
	return 0;
}

int KSHARK_INPUT_DEINITIALIZER(struct kshark_data_stream *stream)
{
	return kshark_tep_close_interface(stream);
}

#pragma GCC visibility pop
