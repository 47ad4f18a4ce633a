// SPDX-License-Identifier: LGPL-2.1-only
#include "readers/tracedat/file.h"
#include "tests/support/dat-parts.h"
#include "tests/support/testing.h"

#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>
#include <zlib.h>

#define PAGES_PER_BLOCK 10
#define SECTION_HEADER_SIZE 16
#define OR(value, otherwise) ((value) ? (value) : (otherwise))

static void put_string(struct ksl_buffer *out, const char *string)
{
	ksl_buffer_add(out, string, strlen(string) + 1);
}

static void put_text(const struct dat_writer *writer, struct ksl_buffer *out, const char *text,
		     size_t length_size)
{
	dat_put(writer, out, strlen(text), length_size);
	ksl_buffer_add_string(out, text);
}

static void put_option(const struct dat_writer *writer, struct ksl_buffer *out, uint16_t id,
		       const void *data, size_t size)
{
	dat_put(writer, out, id, 2);
	dat_put(writer, out, size, 4);
	ksl_buffer_add(out, data, size);
}

/* Returns where the number is. */
static size_t put_number_option(const struct dat_writer *writer, struct ksl_buffer *out,
				uint16_t id, uint64_t number, size_t size)
{
	char bytes[8];

	dat_set(writer, bytes, number, size);
	put_option(writer, out, id, bytes, size);
	return out->count - size;
}

void dat_add_option(struct dat_writer *writer, uint16_t id, const void *data, size_t size)
{
	put_option(writer, &writer->options, id, data, size);
}

void dat_add_text_option(struct dat_writer *writer, uint16_t id, const char *text)
{
	dat_add_option(writer, id, text, strlen(text) + 1);
}

static struct ksl_phrase clock_choices(const char *clock)
{
	struct ksl_phrase choices;

	snprintf(choices.text, sizeof(choices.text), "other [%s] another\n", clock);
	return choices;
}

int dat_add_buffer(struct dat_writer *writer, const char *name, const char *clock,
		   uint32_t page_size)
{
	const struct dat_machine *machine = &writer->machine;
	struct dat_buffer buffer = {name, OR(clock, machine->clock),
				    OR(page_size, machine->page_size),
				    ksl_array_new((size_t)machine->cpus, sizeof(struct dat_cpu))};

	assert_true(buffer.cpus && KSL_PUSH(writer->buffers, buffer));
	return (int)writer->buffers.count - 1;
}

struct dat_writer *dat_new(struct dat_machine machine)
{
	struct dat_writer *writer = ksl_array_new(1, sizeof(*writer));

	machine.version = OR(machine.version, 7);
	machine.compression = OR(machine.compression, "none");
	machine.long_size = OR(machine.long_size, 8);
	machine.page_size = OR(machine.page_size, 4096);
	machine.cpus = OR(machine.cpus, 1);
	machine.clock = OR(machine.clock, "local");
	writer->machine = machine;
	dat_add_buffer(writer, "", NULL, 0);
	dat_add_text_option(writer, KSL_DAT_CLOCK, clock_choices(machine.clock).text);
	dat_add_text_option(writer, KSL_DAT_UNAME, OR(machine.uname, "Linux test 6.1.0 x86_64"));
	return writer;
}

static void put_page_layout(const struct dat_writer *writer, struct ksl_buffer *out)
{
	uint32_t long_size = writer->machine.long_size;
	char text[256];

	snprintf(text, sizeof(text),
		 "\tfield: u64 timestamp;\toffset:0;\tsize:8;\tsigned:0;\n"
		 "\tfield: local_t commit;\toffset:8;\tsize:%u;\tsigned:1;\n"
		 "\tfield: int overwrite;\toffset:8;\tsize:1;\tsigned:1;\n"
		 "\tfield: char data;\toffset:%u;\tsize:%u;\tsigned:1;\n",
		 long_size, 8 + long_size, writer->machine.page_size - 8 - long_size);
	put_string(out, "header_page");
	put_text(writer, out, text, 8);
	put_string(out, "header_event");
	put_text(writer, out, "# compressed entry header\n", 8);
}

/* Outside "ftrace", each format is written as a system of its own. */
static void put_formats(const struct dat_writer *writer, struct ksl_buffer *out, bool ftrace)
{
	size_t count_at = out->count, count = 0;

	dat_put(writer, out, 0, 4);
	for (size_t i = 0; i < writer->formats.count; i++) {
		struct dat_format *format = &writer->formats.items[i];

		if ((strcmp(format->system, "ftrace") == 0) != ftrace)
			continue;
		if (!ftrace) {
			put_string(out, format->system);
			dat_put(writer, out, 1, 4);
		}
		put_text(writer, out, ksl_buffer_string(&format->text), 8);
		count++;
	}
	dat_set(writer, out->items + count_at, count, 4);
}

static void put_part(const struct dat_writer *writer, struct ksl_buffer *out, uint16_t id)
{
	if (id == KSL_DAT_PAGE_LAYOUT)
		put_page_layout(writer, out);
	else if (id == KSL_DAT_SYMBOLS)
		put_text(writer, out, OR(writer->machine.symbols, ""), 4);
	else if (id == KSL_DAT_STRINGS)
		put_text(writer, out, OR(writer->machine.strings, ""), 4);
	else if (id == KSL_DAT_TASK_NAMES)
		put_text(writer, out, OR(writer->machine.task_names, ""), 8);
	else
		put_formats(writer, out, id == KSL_DAT_FTRACE_FORMATS);
}

static bool is_compressed(const struct dat_writer *writer)
{
	return strcmp(writer->machine.compression, "none") != 0;
}

static void put_block(const struct dat_writer *writer, struct ksl_buffer *out, const char *bytes,
		      size_t size)
{
	uLongf length = 2 * size + 1024;
	void *packed = malloc(length);

	if (strcmp(writer->machine.compression, "zlib") == 0)
		assert_int_equal(compress2(packed, &length, (const Bytef *)bytes, size, 1), Z_OK);
	else
		length = ZSTD_compress(packed, length, bytes, size, 1);
	dat_put(writer, out, length, 4);
	dat_put(writer, out, size, 4);
	ksl_buffer_add(out, packed, length);
	free(packed);
}

/* Appends the CPU's offset and size to `table`. */
static void put_pages(const struct dat_writer *writer, struct ksl_buffer *out,
		      const struct dat_buffer *buffer, int cpu, struct ksl_buffer *table)
{
	const struct ksl_buffer *pages = &buffer->cpus[cpu].pages;
	size_t block = PAGES_PER_BLOCK * (size_t)buffer->page_size, start;

	dat_align(out, buffer->page_size);
	dat_put(writer, table, out->count, 8);
	if (is_compressed(writer))
		dat_put(writer, out, (pages->count + block - 1) / block, 4);
	start = out->count;
	for (size_t at = 0; at < pages->count; at += block) {
		size_t size = KSL_MIN(block, pages->count - at);

		if (is_compressed(writer))
			put_block(writer, out, pages->items + at, size);
		else
			ksl_buffer_add(out, pages->items + at, size);
	}
	dat_put(writer, table, out->count - start, 8);
}

static void put_version_6_buffer(const struct dat_writer *writer, struct ksl_buffer *out,
				 const struct dat_buffer *buffer)
{
	struct ksl_buffer table = {0};

	if (writer->machine.report) {
		put_string(out, "latency  ");
		ksl_buffer_add_string(out, writer->machine.report);
		return;
	}
	put_string(out, "flyrecord");

	size_t table_at = out->count;

	dat_pad_to(out, table_at + 16 * (size_t)writer->machine.cpus);
	put_text(writer, out, clock_choices(buffer->clock).text, 8);
	for (int cpu = 0; cpu < writer->machine.cpus; cpu++)
		put_pages(writer, out, buffer, cpu, &table);
	memcpy(out->items + table_at, OR(table.items, ""), table.count);
	ksl_buffer_release(&table);
}

static void put_version_6(const struct dat_writer *writer, struct ksl_buffer *out)
{
	size_t *offset_at = ksl_array_new(writer->buffers.count, sizeof(size_t));

	for (int id = KSL_DAT_PAGE_LAYOUT; id <= KSL_DAT_TASK_NAMES; id++)
		put_part(writer, out, (uint16_t)id);
	dat_put(writer, out, (uint64_t)writer->machine.cpus, 4);
	put_string(out, "options  ");
	ksl_buffer_add(out, writer->options.items, writer->options.count);
	for (size_t i = 1; i < writer->buffers.count; i++) {
		const char *name = writer->buffers.items[i].name;

		dat_put(writer, out, KSL_DAT_BUFFER, 2);
		dat_put(writer, out, 8 + strlen(name) + 1, 4);
		offset_at[i] = out->count;
		dat_put(writer, out, 0, 8);
		put_string(out, name);
	}
	dat_put(writer, out, KSL_DAT_OPTIONS, 2);
	for (size_t i = 0; i < writer->buffers.count; i++) {
		if (i > 0)
			dat_set(writer, out->items + offset_at[i], out->count, 8);
		put_version_6_buffer(writer, out, &writer->buffers.items[i]);
	}
	free(offset_at);
}

static size_t begin_section(const struct dat_writer *writer, struct ksl_buffer *out, uint16_t id)
{
	size_t start = out->count;

	dat_put(writer, out, id, 2);
	dat_put(writer, out, id != KSL_DAT_OPTIONS && is_compressed(writer), 2);
	dat_pad_to(out, start + SECTION_HEADER_SIZE);
	return start;
}

static void end_section(const struct dat_writer *writer, struct ksl_buffer *out, size_t start)
{
	dat_set(writer, out->items + start + 8, out->count - start - SECTION_HEADER_SIZE, 8);
}

/* Writes and empties `options`. `link` is where the offset of the next such section belongs. */
static void put_options(const struct dat_writer *writer, struct ksl_buffer *out,
			struct ksl_buffer *options, size_t *link)
{
	size_t start = begin_section(writer, out, KSL_DAT_OPTIONS);

	dat_set(writer, out->items + *link, start, 8);
	ksl_buffer_add(out, options->items, options->count);
	*link = put_number_option(writer, out, KSL_DAT_OPTIONS, 0, 8);
	end_section(writer, out, start);
	options->count = 0;
}

static void put_version_7_buffer(struct dat_writer *writer, struct ksl_buffer *out,
				 const struct dat_buffer *buffer)
{
	size_t start = begin_section(writer, out, KSL_DAT_BUFFER), count = 0;
	struct ksl_buffer option = {0};

	dat_put(writer, &option, start, 8);
	put_string(&option, buffer->name);
	put_string(&option, buffer->clock);
	dat_put(writer, &option, buffer->page_size, 4);

	size_t count_at = option.count;

	dat_put(writer, &option, 0, 4);
	for (int cpu = 0; cpu < writer->machine.cpus; cpu++) {
		if (buffer->cpus[cpu].pages.count == 0)
			continue;
		dat_put(writer, &option, (uint64_t)cpu, 4);
		put_pages(writer, out, buffer, cpu, &option);
		dat_set(writer, option.items + count_at, ++count, 4);
	}
	end_section(writer, out, start);
	dat_add_option(writer, KSL_DAT_BUFFER, option.items, option.count);
	ksl_buffer_release(&option);
}

static void put_version_7_report(struct dat_writer *writer, struct ksl_buffer *out)
{
	size_t start = begin_section(writer, out, KSL_DAT_TEXT_BUFFER);
	const char *report = writer->machine.report;
	size_t half = strlen(report) / 2;
	struct ksl_buffer option = {0};

	if (is_compressed(writer)) {
		dat_put(writer, out, 2, 4);
		put_block(writer, out, report, half);
		put_block(writer, out, report + half, strlen(report) - half);
	} else {
		ksl_buffer_add_string(out, report);
	}
	end_section(writer, out, start);
	dat_put(writer, &option, start, 8);
	put_string(&option, "");
	put_string(&option, "local");
	dat_add_option(writer, KSL_DAT_TEXT_BUFFER, option.items, option.count);
	ksl_buffer_release(&option);
}

static void put_version_7(struct dat_writer *writer, struct ksl_buffer *out)
{
	struct ksl_buffer part = {0};

	put_string(out, writer->machine.compression);
	put_string(out, is_compressed(writer) ? "1.0" : "");

	size_t link = out->count;

	dat_put(writer, out, 0, 8);
	for (int id = KSL_DAT_PAGE_LAYOUT; id <= KSL_DAT_TASK_NAMES; id++, part.count = 0) {
		size_t start = begin_section(writer, out, (uint16_t)id);

		put_part(writer, is_compressed(writer) ? &part : out, (uint16_t)id);
		if (is_compressed(writer))
			put_block(writer, out, part.items, part.count);
		end_section(writer, out, start);
		put_number_option(writer, &writer->options, (uint16_t)id, start, 8);
	}
	put_number_option(writer, &writer->options, KSL_DAT_CPU_COUNT,
			  (uint64_t)writer->machine.cpus, 4);
	put_options(writer, out, &writer->options, &link);
	for (size_t i = 0; i < writer->buffers.count; i++) {
		if (writer->machine.report)
			put_version_7_report(writer, out);
		else
			put_version_7_buffer(writer, out, &writer->buffers.items[i]);
		put_options(writer, out, &writer->options, &link);
	}
	ksl_buffer_release(&part);
}

static void free_writer(struct dat_writer *writer)
{
	for (size_t i = 0; i < writer->formats.count; i++) {
		ksl_buffer_release(&writer->formats.items[i].text);
		free(writer->formats.items[i].fields.items);
	}
	for (size_t i = 0; i < writer->buffers.count; i++) {
		for (int cpu = 0; cpu < writer->machine.cpus; cpu++)
			ksl_buffer_release(&writer->buffers.items[i].cpus[cpu].pages);
		free(writer->buffers.items[i].cpus);
	}
	free(writer->formats.items);
	free(writer->buffers.items);
	ksl_buffer_release(&writer->options);
	free(writer);
}

struct ksl_buffer dat_finish_bytes(struct dat_writer *writer)
{
	const struct dat_machine *machine = &writer->machine;
	struct ksl_buffer out = {0};

	ksl_buffer_printf(&out, KSL_TRACING_MAGIC "%d", machine->version);
	dat_put(writer, &out, 0, 1);
	dat_put(writer, &out, machine->big_endian, 1);
	dat_put(writer, &out, machine->long_size, 1);
	dat_put(writer, &out, machine->page_size, 4);
	if (machine->version == 6)
		put_version_6(writer, &out);
	else
		put_version_7(writer, &out);
	free_writer(writer);
	assert_false(out.failed);
	return out;
}

struct dat_file dat_file_of(const void *bytes, size_t size)
{
	struct dat_file file = {.fd = memfd_create("trace.dat", 0)};

	assert_int_equal(pwrite(file.fd, bytes, size, 0), size);
	snprintf(file.path, sizeof(file.path), "/proc/self/fd/%d", file.fd);
	return file;
}

struct dat_file dat_finish(struct dat_writer *writer)
{
	struct ksl_buffer bytes = dat_finish_bytes(writer);
	struct dat_file file = dat_file_of(bytes.items, bytes.count);

	ksl_buffer_release(&bytes);
	return file;
}

void dat_file_close(struct dat_file file)
{
	close(file.fd);
}
