// SPDX-License-Identifier: LGPL-2.1-only
#include "readers/tracepoint/tracepoints.h"

#include "readers/tracepoint/format.h"
#include "readers/words.h"

#include <stdlib.h>

struct string_place {
	size_t offset, length;
};

static const char no_memory[] = "out of memory";

uint64_t ksl_tracepoints_read_start(struct ksl_tracepoints *points, struct ksl_scan *scan)
{
	uint64_t version;

	ksl_scan_skip(scan, strlen(KSL_TRACING_MAGIC));

	struct ksl_text digits = ksl_scan_string(scan);

	if (!ksl_take_number(&digits, 10, &version))
		version = 0;

	uint64_t byte_order = ksl_scan_number(scan, 1);

	if (byte_order > 1)
		ksl_scan_fail(scan, "the byte order is neither little nor big");
	points->big_endian = byte_order == 1;
	points->swap = scan->swap = points->big_endian != KSL_HOST_IS_BIG_ENDIAN;
	ksl_scan_skip(scan, 1); /* the recorder's word size */
	points->page_size = (uint32_t)ksl_scan_number(scan, 4);
	/* Until a format tells, no record is long enough. */
	points->common.end = UINT32_MAX;
	return version;
}

static struct ksl_text read_named_block(struct ksl_scan *scan, const char *name)
{
	if (!ksl_text_equals(ksl_scan_string(scan), name))
		ksl_scan_fail(scan, "a heading is missing");
	return ksl_scan_block(scan, 8);
}

void ksl_tracepoints_read_page_layout(struct ksl_tracepoints *points, struct ksl_scan *scan)
{
	struct ksl_text lines = read_named_block(scan, "header_page");
	struct ksl_declaration field;

	while (lines.length) {
		if (!ksl_parse_declaration(ksl_take_until(&lines, '\n'), &field))
			continue;
		if (ksl_text_equals(field.name, "commit") && field.offset == 8)
			points->long_size = field.size;
		else if (ksl_text_equals(field.name, "data"))
			points->page_header_size = field.offset;
	}
	if ((points->long_size != 4 && points->long_size != 8) ||
	    points->page_header_size < 8 + points->long_size)
		ksl_scan_fail(scan, "it is not that of any kernel from 2.6.31 on");
	read_named_block(scan, "header_event");
}

static void read_formats(struct ksl_tracepoints *points, struct ksl_scan *scan, const char *system)
{
	for (uint64_t left = ksl_scan_number(scan, 4); left > 0; left--) {
		struct ksl_text format = ksl_scan_block(scan, 8);

		if (++points->format_count > KSL_MAX_TYPES)
			ksl_scan_fail(scan, "there are more than 65,535");
		if (scan->problem)
			return;
		if (!ksl_add_format(points, system, format))
			ksl_scan_fail(scan, no_memory);
	}
}

void ksl_tracepoints_read_ftrace_formats(struct ksl_tracepoints *points, struct ksl_scan *scan)
{
	read_formats(points, scan, "ftrace");
}

void ksl_tracepoints_read_event_formats(struct ksl_tracepoints *points, struct ksl_scan *scan)
{
	for (uint64_t left = ksl_scan_number(scan, 4); left > 0 && !scan->problem; left--) {
		char *system = ksl_printable(ksl_scan_string(scan));

		if (system)
			read_formats(points, scan, system);
		else
			ksl_scan_fail(scan, no_memory);
		free(system);
	}
}

/* The kernel writes \n, \t and \" for those characters, and any other backslash as it is. */
static void add_unescaped(struct ksl_buffer *buffer, struct ksl_text text)
{
	while (text.length) {
		if (ksl_take_prefix(&text, "\\n"))
			ksl_buffer_add(buffer, "\n", 1);
		else if (ksl_take_prefix(&text, "\\t"))
			ksl_buffer_add(buffer, "\t", 1);
		else if (ksl_take_prefix(&text, "\\\""))
			ksl_buffer_add(buffer, "\"", 1);
		else
			ksl_buffer_add(buffer, ksl_take(&text, 1).bytes, 1);
	}
}

/* Lines are: 0xffffffff84f4a238 : "text" */
void ksl_tracepoints_read_strings(struct ksl_tracepoints *points, struct ksl_scan *scan)
{
	struct ksl_text lines = ksl_scan_block(scan, 4);
	struct ksl_buffer *bytes = &points->string_bytes;

	points->strings = KSL_MAP(struct string_place);
	while (lines.length) {
		struct ksl_text line = ksl_take_until(&lines, '\n');
		size_t offset = bytes->count;
		uint64_t address;

		if (!ksl_take_prefix(&line, "0x") || !ksl_take_number(&line, 16, &address) ||
		    !ksl_take_prefix(&line, " : \"") || line.length < 2 || address == 0)
			continue;
		add_unescaped(bytes, ksl_take(&line, line.length - 1));

		struct string_place *place =
			bytes->failed ? NULL
				      : ksl_map_put(&points->strings, &address, sizeof(address));

		if (!place) {
			ksl_scan_fail(scan, no_memory);
			return;
		}
		*place = (struct string_place){offset, bytes->count - offset};
	}
}

bool ksl_tracepoints_string(const struct ksl_tracepoints *points, uint64_t address,
			    struct ksl_text *string)
{
	uint64_t key = address + points->string_shift;
	const struct string_place *place = ksl_map_get(&points->strings, &key, sizeof(key));

	if (place)
		*string = (struct ksl_text){points->string_bytes.items + place->offset,
					    place->length};
	return place != NULL;
}

/* Lines are: 171 cyclictest */
void ksl_tracepoints_read_task_names(struct ksl_tracepoints *points, struct ksl_scan *scan)
{
	struct ksl_text lines = ksl_scan_block(scan, 8);

	while (lines.length && !scan->problem) {
		struct ksl_text line = ksl_take_until(&lines, '\n');
		uint64_t pid;

		if (!ksl_take_number(&line, 10, &pid) || pid > INT32_MAX ||
		    !ksl_take_prefix(&line, " ") || ksl_text_equals(line, "<...>"))
			continue;
		if (!ksl_trace_name_task(points->trace, (int)pid, line))
			ksl_scan_fail(scan, no_memory);
	}
}

void ksl_tracepoints_release(struct ksl_tracepoints *points)
{
	ksl_tracepoints_release_formats(points);
	free(points->by_id.items);
	ksl_map_release(&points->strings);
	ksl_buffer_release(&points->string_bytes);
}
