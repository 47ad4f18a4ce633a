// SPDX-License-Identifier: LGPL-2.1-only

/* Formats, records, and the ring-buffer pages that hold them. */
#include "readers/words.h"
#include "tests/support/dat-parts.h"
#include "tests/support/testing.h"

#include <stdlib.h>

enum { LONGEST_SHORT_RECORD = 112, PADDING = 29, TIME_EXTEND = 30, TIME_STAMP = 31 };

#define TIME_BITS 27
#define TIME_MASK ((1U << TIME_BITS) - 1)

void dat_set(const struct dat_writer *writer, char *at, uint64_t number, size_t size)
{
	for (size_t i = 0; i < size; i++, number >>= 8)
		at[writer->machine.big_endian ? size - 1 - i : i] = (char)(number & 0xff);
}

void dat_pad_to(struct ksl_buffer *bytes, size_t size)
{
	assert_true(size == 0 || KSL_COVER(*bytes, size - 1));
}

void dat_align(struct ksl_buffer *bytes, size_t alignment)
{
	dat_pad_to(bytes, (bytes->count + alignment - 1) / alignment * alignment);
}

void dat_put(const struct dat_writer *writer, struct ksl_buffer *bytes, uint64_t number,
	     size_t size)
{
	dat_pad_to(bytes, bytes->count + size);
	dat_set(writer, bytes->items + bytes->count - size, number, size);
}

int dat_add_format(struct dat_writer *writer, const char *system, const char *name,
		   const char *fields, const char *print_format)
{
	struct dat_format format = {.system = system};
	int id = (int)writer->formats.count + 1;

	ksl_buffer_printf(
		&format.text,
		"name: %s\nID: %d\nformat:\n"
		"\tfield:unsigned short common_type;\toffset:0;\tsize:2;\tsigned:0;\n"
		"\tfield:unsigned char common_flags;\toffset:2;\tsize:1;\tsigned:0;\n"
		"\tfield:unsigned char common_preempt_count;\toffset:3;\tsize:1;\tsigned:0;\n"
		"\tfield:int common_pid;\toffset:4;\tsize:4;\tsigned:1;\n\n"
		"%s\nprint fmt: %s\n",
		name, id, fields, print_format);
	for (struct ksl_text lines = ksl_text_of(ksl_buffer_string(&format.text)); lines.length;) {
		struct ksl_declaration field;

		if (ksl_parse_declaration(ksl_take_until(&lines, '\n'), &field) &&
		    !ksl_starts_with(field.name, "common_"))
			assert_true(KSL_PUSH(format.fields, field));
	}
	assert_true(KSL_PUSH(writer->formats, format));
	return id;
}

static void set_field(const struct dat_writer *writer, struct ksl_buffer *record,
		      const struct ksl_declaration *field, struct dat_value value)
{
	size_t length = value.length || !value.text ? value.length : strlen(value.text) + 1;
	size_t at = field->offset;

	if (!value.text) {
		dat_set(writer, record->items + at, (uint64_t)value.number, field->size);
		return;
	}
	if (ksl_contains(field->type, "_loc ")) {
		size_t base = ksl_starts_with(field->type, "__rel_loc") ? at + 4 : 0;

		dat_set(writer, record->items + at, length << 16 | (record->count - base), 4);
		at = record->count;
	}
	dat_pad_to(record, at + length);
	memcpy(record->items + at, value.text, length);
}

struct ksl_buffer dat_make_record(const struct dat_writer *writer, struct dat_event event,
				  const struct dat_value *values)
{
	const struct dat_format *format = &writer->formats.items[event.id - 1];
	struct ksl_buffer record = {0};

	dat_put(writer, &record, (uint64_t)event.id, 2);
	dat_put(writer, &record, event.flags, 1);
	dat_put(writer, &record, event.preempt_count, 1);
	dat_put(writer, &record, (uint64_t)event.pid, 4);
	for (size_t i = 0; i < format->fields.count; i++) {
		const struct ksl_declaration *field = &format->fields.items[i];
		/* The kernel records only as much of a stack as there is. */
		bool is_stack = ksl_text_equals(field->name, "caller") && field->is_array;

		dat_pad_to(&record, field->offset + (is_stack ? 0 : field->size));
	}
	for (size_t i = 0; i < format->fields.count; i++)
		set_field(writer, &record, &format->fields.items[i], values[i]);
	dat_align(&record, 4);
	return record;
}

static void put_entry(const struct dat_writer *writer, struct ksl_buffer *entries, uint64_t kind,
		      uint64_t time)
{
	time &= TIME_MASK;
	dat_put(writer, entries,
		writer->machine.big_endian ? kind << TIME_BITS | time : time << 5 | kind, 4);
}

static struct ksl_buffer make_entries(const struct dat_writer *writer, struct dat_event event,
				      uint64_t previous_time, const struct ksl_buffer *record)
{
	struct ksl_buffer entries = {0};
	bool is_stamp = event.absolute_time || event.time < previous_time;
	uint64_t time = is_stamp ? event.time : event.time - previous_time;

	if (is_stamp || time > TIME_MASK) {
		put_entry(writer, &entries, is_stamp ? TIME_STAMP : TIME_EXTEND, time);
		dat_put(writer, &entries, time >> TIME_BITS, 4);
		time = 0;
	}
	if (event.discarded || record->count > LONGEST_SHORT_RECORD) {
		put_entry(writer, &entries, event.discarded ? PADDING : 0,
			  event.discarded ? KSL_MAX(time, 1) : time);
		dat_put(writer, &entries, record->count + 4, 4);
	} else {
		put_entry(writer, &entries, record->count / 4, time);
	}
	ksl_buffer_add(&entries, record->items, record->count);
	return entries;
}

void dat_add_event(struct dat_writer *writer, struct dat_event event,
		   const struct dat_value *values)
{
	const struct dat_buffer *buffer = &writer->buffers.items[event.buffer];
	struct dat_cpu *cpu = &buffer->cpus[event.cpu];
	size_t long_size = writer->machine.long_size, header = 8 + long_size;
	/* Room is kept for a time entry, a long record's header, and a count of lost events. */
	size_t room = buffer->page_size - header - 16 - long_size;
	struct ksl_buffer record = dat_make_record(writer, event, values);

	assert_true(record.count <= room);
	if (cpu->pages.count == 0 || event.lost || cpu->used + record.count > room) {
		size_t start = cpu->pages.count;

		dat_put(writer, &cpu->pages, event.time, 8);
		dat_pad_to(&cpu->pages, start + buffer->page_size);
		*cpu = (struct dat_cpu){cpu->pages, 0, event.lost, event.time};
	}

	struct ksl_buffer entries = make_entries(writer, event, cpu->time, &record);
	char *page = cpu->pages.items + cpu->pages.count - buffer->page_size;
	/* The kernel adds the flags as an int, so on 64 bits they carry their sign upwards. */
	int64_t flags = cpu->lost ? INT32_MIN + (cpu->lost > 0 ? 1 << 30 : 0) : 0;

	memcpy(page + header + cpu->used, entries.items, entries.count);
	cpu->used += entries.count;
	cpu->time = event.time;
	dat_set(writer, page + 8, (uint64_t)flags + cpu->used, long_size);
	dat_set(writer, page + header + cpu->used, (uint64_t)KSL_MAX(cpu->lost, 0), long_size);
	ksl_buffer_release(&entries);
	ksl_buffer_release(&record);
}
