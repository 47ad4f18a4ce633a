// SPDX-License-Identifier: LGPL-2.1-only

/* Everything that precedes the events. Version 6 has it in a row, and version 7 in sections. */
#include "readers/tracedat/file.h"
#include "readers/words.h"

#include <inttypes.h>

#define TAG_SIZE 10
#define MAX_CLOCK_TEXT 1024

static void skip_symbols(struct ksl_tracepoints *points, struct ksl_scan *scan)
{
	(void)points;
	ksl_symbols_skip(scan);
}

/* In the order of version 6. */
static const struct part {
	enum ksl_dat_id id;
	bool needed;
	const char *name;
	void (*read)(struct ksl_tracepoints *points, struct ksl_scan *scan);
} parts[] = {
	{KSL_DAT_PAGE_LAYOUT, true, "page layout", ksl_tracepoints_read_page_layout},
	{KSL_DAT_FTRACE_FORMATS, false, "ftrace formats", ksl_tracepoints_read_ftrace_formats},
	{KSL_DAT_EVENT_FORMATS, true, "event formats", ksl_tracepoints_read_event_formats},
	{KSL_DAT_SYMBOLS, false, "kernel symbols", skip_symbols},
	{KSL_DAT_STRINGS, false, "trace_printk formats", ksl_tracepoints_read_strings},
	{KSL_DAT_TASK_NAMES, false, "task names", ksl_tracepoints_read_task_names},
};

static struct ksl_text read_tag(struct ksl_scan *scan)
{
	return ksl_trim(ksl_before_nul(ksl_scan_bytes(scan, TAG_SIZE)));
}

/* Version 6: where each CPU's pages are, and then in all but the oldest files the clock. */
static void read_cpu_table(struct ksl_dat_file *file, struct ksl_dat_buffer *buffer,
			   struct ksl_text tag, struct ksl_scan *scan)
{
	if (ksl_text_equals(tag, "latency")) {
		file->text_offset = scan->position;
		return;
	}
	if (!ksl_text_equals(tag, "flyrecord"))
		ksl_scan_fail(scan, "its heading is missing");
	for (int cpu = 0; cpu < file->trace->cpus; cpu++) {
		struct ksl_dat_stream *stream = ksl_dat_stream(file, buffer, (uint64_t)cpu, scan);

		if (!stream)
			return;
		stream->offset = ksl_scan_number(scan, 8);
		stream->size = ksl_scan_number(scan, 8);
	}
	if (ksl_scan_left(scan) < 8)
		return;

	uint64_t length = ksl_scan_number(scan, 8);

	if (length <= KSL_MIN(MAX_CLOCK_TEXT, ksl_scan_left(scan)))
		ksl_dat_choose_clock(buffer->clock, ksl_scan_bytes(scan, length));
}

static void read_instance_table(struct ksl_dat_file *file, struct ksl_dat_buffer *buffer,
				struct ksl_scan *header)
{
	struct ksl_scan scan = ksl_dat_scan(file, buffer->offset);

	read_cpu_table(file, buffer, read_tag(&scan), &scan);
	if (scan.problem) {
		ksl_trace_warn(file->trace, KSL_DAMAGE,
			       "the file is cut short or damaged: cannot read buffer '%s': %s",
			       buffer->name, scan.problem);
		ksl_dat_lose_cpus(file, buffer, 0, header);
	}
	ksl_scan_release(&scan);
}

static bool read_version_6(struct ksl_dat_file *file, struct ksl_scan *scan,
			   struct ksl_error *error)
{
	for (const struct part *part = parts; part < parts + KSL_LENGTH(parts); part++) {
		file->parts[part->id] = scan->position;
		part->read(&file->points, scan);
		if (!ksl_check_part(scan->problem, part->name, error))
			return false;
	}

	uint64_t cpus = ksl_scan_number(scan, 4);

	if (cpus > KSL_MAX_CPUS)
		return ksl_check_part("there are more than 8,192 CPUs", "CPU table", error);
	file->trace->cpus = (int)cpus;

	struct ksl_text tag = read_tag(scan);

	if (ksl_text_equals(tag, "options")) {
		ksl_dat_read_options(file, scan);
		if (!ksl_check_part(scan->problem, "options", error))
			return false;
		tag = read_tag(scan);
	}

	struct ksl_dat_buffer *top = &file->buffers.items[0];

	read_cpu_table(file, top, tag, scan);
	if (*top->clock)
		memcpy(file->clock_name, top->clock, sizeof(top->clock));
	for (size_t i = 1; i < file->buffers.count && !scan->problem; i++) {
		if (file->buffers.items[i].offset)
			read_instance_table(file, &file->buffers.items[i], scan);
	}
	return ksl_check_part(scan->problem, "CPU table", error);
}

static bool read_compression(struct ksl_dat_file *file, struct ksl_scan *scan,
			     struct ksl_error *error)
{
	struct ksl_text name = ksl_scan_string(scan);
	char printable[KSL_FACT_SIZE];

	if (ksl_text_equals(name, "zstd")) {
		file->unpacker.method = KSL_ZSTD;
	} else if (ksl_text_equals(name, "zlib")) {
		file->unpacker.method = KSL_ZLIB;
	} else if (name.length && !ksl_text_equals(name, "none")) {
		ksl_trace_set_fact(printable, name);
		return KSL_FAIL(error, "it is compressed with '%s'; only zstd and zlib can be read",
				printable);
	}
	ksl_scan_string(scan); /* the library's version */
	return true;
}

static bool read_section(struct ksl_dat_file *file, const struct part *part,
			 struct ksl_error *error)
{
	if (!file->parts[part->id])
		return !part->needed || ksl_check_part("that part is missing", part->name, error);

	struct ksl_scan scan = ksl_dat_open_part(file, part->id);

	part->read(&file->points, &scan);
	ksl_scan_release(&scan);
	if (scan.problem && !part->needed)
		ksl_trace_warn(file->trace, KSL_NOTICE, "cannot read the file's %s: %s", part->name,
			       scan.problem);
	return !part->needed || ksl_check_part(scan.problem, part->name, error);
}

static bool read_version_7(struct ksl_dat_file *file, struct ksl_scan *scan,
			   struct ksl_error *error)
{
	if (!read_compression(file, scan, error))
		return false;
	ksl_dat_find_sections(file, scan);
	if (!ksl_check_part(scan->problem, "header", error))
		return false;
	for (const struct part *part = parts; part < parts + KSL_LENGTH(parts); part++) {
		if (part->id != KSL_DAT_SYMBOLS && !read_section(file, part, error))
			return false;
	}
	return true;
}

static bool read_any_version(struct ksl_dat_file *file, struct ksl_scan *scan,
			     struct ksl_error *error)
{
	file->version = ksl_tracepoints_read_start(&file->points, scan);
	if (!ksl_dat_buffer(file, ksl_text_of(""), scan))
		return ksl_check_part(scan->problem, "header", error);
	if (file->version == 6)
		return read_version_6(file, scan, error);
	if (file->version == 7)
		return read_version_7(file, scan, error);
	return KSL_FAIL(error,
			"this is a trace.dat of version %" PRIu64 "; only 6 and 7 can be read",
			file->version);
}

bool ksl_dat_read_header(struct ksl_dat_file *file, struct ksl_error *error)
{
	struct ksl_scan scan = ksl_dat_scan(file, 0);
	bool done = read_any_version(file, &scan, error);

	ksl_scan_release(&scan);
	ksl_flag_codes_init(&file->points.flag_codes, file->trace->kernel);
	if (!done || !ksl_dat_settle_buffers(file, error))
		return false;
	if (file->last_boot) {
		ksl_dat_load_symbols(file);
		ksl_dat_move_to_last_boot(file);
	}
	return true;
}

struct ksl_scan ksl_dat_open_part(struct ksl_dat_file *file, enum ksl_dat_id id)
{
	return file->version < 7 ? ksl_dat_scan(file, file->parts[id])
				 : ksl_dat_open_section(file, file->parts[id], id);
}

/* If they are damaged, addresses stay numbers. */
void ksl_dat_load_symbols(struct ksl_dat_file *file)
{
	if (file->symbols_loaded || !file->parts[KSL_DAT_SYMBOLS])
		return;

	struct ksl_scan scan = ksl_dat_open_part(file, KSL_DAT_SYMBOLS);

	ksl_symbols_read(&file->symbols, &scan, file->trace);
	ksl_scan_release(&scan);
	file->symbols_loaded = true;
}
