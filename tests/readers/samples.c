// SPDX-License-Identifier: LGPL-2.1-only
#include "tests/readers/samples.h"

#include "libcore/event/cursor.h"
#include "tests/support/testing.h"

#include <stdlib.h>

const struct dat_machine containers[4] = {
	{.version = 6},
	{.version = 7},
	{.version = 7, .compression = "zstd"},
	{.version = 7, .compression = "zlib"},
};

struct dat_writer *new_writer(struct dat_machine machine)
{
	struct dat_writer *writer = dat_new(machine);

	dat_add_format(writer, "test", "note",
		       FIELD("int number", 8, 4, 1) FIELD("__data_loc char[] text", 12, 4, 1),
		       "\"%d %s\", REC->number, __get_str(text)");
	return writer;
}

void add_note(struct dat_writer *writer, struct dat_event event, int number)
{
	char text[200];

	/* Lengths on both sides of the one at which an entry needs a second word. */
	snprintf(text, sizeof(text), "%0*d", number % 128, number);
	event.id = 1;
	dat_add_event(writer, event, DAT_VALUES({.number = number}, {.text = text}));
}

void add_notes(struct dat_writer *writer, struct dat_event first, int count, uint64_t step)
{
	for (int i = 0; i < count; i++, first.time += step, first.lost = 0)
		add_note(writer, first, i);
}

static void read_events(struct reading *reading, struct ksl_cursor *cursor)
{
	for (const struct ksl_event *event; (event = ksl_cursor_next(cursor));) {
		struct ksl_text line = ksl_cursor_describe(cursor);

		assert_true(KSL_PUSH(reading->events, *event));
		ksl_buffer_add(&reading->lines, line.bytes, line.length);
		ksl_buffer_add_string(&reading->lines, "\n");
	}
	for (size_t i = 0; i < cursor->gaps.count; i++)
		assert_true(KSL_PUSH(reading->gaps, cursor->gaps.items[i]));
	for (size_t i = 0; i < cursor->warnings.texts.count; i++)
		ksl_buffer_printf(&reading->warnings, "%s\n", cursor->warnings.texts.items[i]);
	reading->damaged = ksl_cursor_damage(cursor) != NULL;
	reading->lacks_events = cursor->warnings.missing != NULL;
	ksl_cursor_close(cursor);
}

struct reading read_path(const char *path)
{
	struct reading reading = {0};
	struct ksl_trace *trace = ksl_trace_open(path, &reading.error);
	struct ksl_cursor *cursor = trace ? ksl_cursor_open(trace, &reading.error) : NULL;

	if (cursor) {
		reading.trace = trace;
		read_events(&reading, cursor);
	} else {
		ksl_trace_close(trace);
	}
	return reading;
}

struct reading read_bytes(const void *bytes, size_t size)
{
	struct dat_file file = dat_file_of(bytes, size);
	struct reading reading = read_path(file.path);

	dat_file_close(file);
	return reading;
}

struct reading read_written(struct dat_writer *writer)
{
	struct ksl_buffer bytes = dat_finish_bytes(writer);
	struct reading reading = read_bytes(bytes.items, bytes.count);

	ksl_buffer_release(&bytes);
	if (!reading.trace)
		fail_msg("%s", reading.error.message);
	return reading;
}

void release_reading(struct reading *reading)
{
	free(reading->gaps.items);
	ksl_trace_close(reading->trace);
	free(reading->events.items);
	ksl_buffer_release(&reading->lines);
	ksl_buffer_release(&reading->warnings);
}

struct ksl_buffer load_file(const char *path)
{
	FILE *file = fopen(path, "r");
	struct ksl_buffer bytes = {0};
	char block[4096];

	assert_non_null(file);
	for (size_t got; file && (got = fread(block, 1, sizeof(block), file));)
		ksl_buffer_add(&bytes, block, got);
	if (file)
		fclose(file);
	return bytes;
}
