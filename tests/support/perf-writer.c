// SPDX-License-Identifier: LGPL-2.1-only
#include "tests/support/perf-writer.h"

#include "readers/perf/record.h"
#include "readers/words.h"
#include "tests/support/dat-parts.h"
#include "tests/support/testing.h"

#include <linux/perf_event.h>
#include <stdlib.h>
#include <zstd.h>

#define USUAL_PARTS                                                                                \
	(PERF_SAMPLE_IDENTIFIER | PERF_SAMPLE_IP | PERF_SAMPLE_TID | PERF_SAMPLE_TIME |            \
	 PERF_SAMPLE_CPU | PERF_SAMPLE_PERIOD | PERF_SAMPLE_RAW)
#define TRAILER_PARTS                                                                              \
	(PERF_SAMPLE_TID | PERF_SAMPLE_TIME | PERF_SAMPLE_ID | PERF_SAMPLE_STREAM_ID |             \
	 PERF_SAMPLE_CPU)
#define TINY_BLOCK 333
#define FILE_HEADER_SIZE 104

struct perf_writer perf_new(struct dat_writer *formats, struct perf_style style)
{
	style.attr_size = style.attr_size ? style.attr_size : 128;
	style.parts = style.parts ? style.parts : USUAL_PARTS;
	return (struct perf_writer){.dat = formats, .style = style};
}

static struct ksl_text text_of(const struct ksl_buffer *bytes)
{
	return (struct ksl_text){bytes->items ? bytes->items : "", bytes->count};
}

static void put(const struct perf_writer *writer, struct ksl_buffer *out, uint64_t number,
		size_t size)
{
	dat_put(writer->dat, out, number, size);
}

/* Empties `body`. */
static void put_record(const struct perf_writer *writer, struct ksl_buffer *out, uint32_t type,
		       struct ksl_buffer *body)
{
	put(writer, out, type, 4);
	put(writer, out, 0, 2);
	put(writer, out, KSL_PERF_HEADER_SIZE + body->count, 2);
	ksl_buffer_add(out, body->items, body->count);
	ksl_buffer_release(body);
	*body = (struct ksl_buffer){0};
}

void perf_add_record(struct perf_writer *writer, uint32_t type, struct ksl_text body)
{
	struct ksl_buffer copy = {0};

	ksl_buffer_add(&copy, body.bytes, body.length);
	put_record(writer, &writer->data, type, &copy);
}

static uint64_t id_of(size_t attr, int cpu)
{
	return 1000 + attr * PERF_WRITER_CPUS + (uint64_t)cpu;
}

static void put_parts(const struct perf_writer *writer, struct ksl_buffer *out,
		      struct dat_event event, uint64_t parts)
{
	uint64_t id = id_of((size_t)event.id, event.cpu);
	const uint64_t in_order[][3] = {
		{PERF_SAMPLE_IDENTIFIER, id, 8},
		{PERF_SAMPLE_IP, 0x1234, 8},
		{PERF_SAMPLE_TID, (uint64_t)event.pid, 4},
		{PERF_SAMPLE_TID, (uint64_t)event.pid, 4},
		{PERF_SAMPLE_TIME, event.time, 8},
		{PERF_SAMPLE_ADDR, 0x5678, 8},
		{PERF_SAMPLE_ID, id, 8},
		{PERF_SAMPLE_STREAM_ID, 77, 8},
		{PERF_SAMPLE_CPU, (uint64_t)event.cpu, 4},
		{PERF_SAMPLE_CPU, 0, 4},
		{PERF_SAMPLE_PERIOD, 1, 8},
		/* A group of one counter, with its id. */
		{PERF_SAMPLE_READ, 1, 8},
		{PERF_SAMPLE_READ, 99, 8},
		{PERF_SAMPLE_READ, id, 8},
	};

	for (size_t i = 0; i < KSL_LENGTH(in_order); i++) {
		if (writer->style.parts & parts & in_order[i][0])
			put(writer, out, in_order[i][1], (size_t)in_order[i][2]);
	}
}

void perf_add_sample(struct perf_writer *writer, struct dat_event event,
		     const struct dat_value *values, const uint64_t *chain)
{
	struct ksl_buffer body = {0};
	size_t frames = 0;

	put_parts(writer, &body, event, UINT64_MAX);
	while (chain && chain[frames])
		frames++;
	if (writer->style.parts & PERF_SAMPLE_CALLCHAIN)
		put(writer, &body, frames, 8);
	for (size_t i = 0; i < frames; i++)
		put(writer, &body, chain[i], 8);
	if (event.id) {
		struct ksl_buffer record = dat_make_record(writer->dat, event, values);

		dat_pad_to(&record, record.count | 4);
		put(writer, &body, record.count, 4);
		ksl_buffer_add(&body, record.items, record.count);
		ksl_buffer_release(&record);
	}
	put_record(writer, &writer->data, KSL_PERF_SAMPLE, &body);
}

static void add_with_trailer(struct perf_writer *writer, uint32_t type, struct ksl_buffer *body,
			     struct dat_event event)
{
	dat_align(body, 8);
	put_parts(writer, body, event, TRAILER_PARTS);
	put_parts(writer, body, event, PERF_SAMPLE_IDENTIFIER);
	put_record(writer, &writer->data, type, body);
}

void perf_add_lost(struct perf_writer *writer, struct dat_event event)
{
	struct ksl_buffer body = {0};

	put(writer, &body, id_of((size_t)event.id, event.cpu), 8);
	put(writer, &body, (uint64_t)event.lost, 8);
	add_with_trailer(writer, KSL_PERF_LOST, &body, event);
}

void perf_add_throttle(struct perf_writer *writer, struct dat_event event, bool begins)
{
	struct ksl_buffer body = {0};

	put(writer, &body, event.time, 8);
	put(writer, &body, id_of((size_t)event.id, event.cpu), 8);
	put(writer, &body, 0, 8);
	add_with_trailer(writer, begins ? KSL_PERF_THROTTLE : KSL_PERF_UNTHROTTLE, &body, event);
}

void perf_add_lost_total(struct perf_writer *writer, struct dat_event event)
{
	struct ksl_buffer body = {0};

	/* Of the trailer, perf fills in only the id. */
	put(writer, &body, (uint64_t)event.lost, 8);
	put_parts(writer, &body, (struct dat_event){0}, TRAILER_PARTS);
	put_parts(writer, &body, event, PERF_SAMPLE_IDENTIFIER);
	put_record(writer, &writer->data, KSL_PERF_LOST_SAMPLES, &body);
}

void perf_add_name(struct perf_writer *writer, struct dat_event event, const char *name)
{
	struct ksl_buffer body = {0};

	put(writer, &body, 1, 4);
	put(writer, &body, (uint64_t)event.pid, 4);
	ksl_buffer_add(&body, name, strlen(name) + 1);
	add_with_trailer(writer, KSL_PERF_COMM, &body, event);
}

void perf_add_fork(struct perf_writer *writer, struct dat_event event, int child)
{
	struct ksl_buffer body = {0};

	put(writer, &body, 0, 8);
	put(writer, &body, (uint64_t)child, 4);
	put(writer, &body, (uint64_t)event.pid, 4);
	put(writer, &body, event.time, 8);
	add_with_trailer(writer, KSL_PERF_FORK, &body, event);
}

static void set_flag(const struct perf_writer *writer, char *flags, int flag)
{
	int bit = writer->dat->machine.big_endian ? 7 - flag % 8 : flag % 8;

	flags[flag / 8] = (char)(flags[flag / 8] | 1 << bit);
}

static void put_attr(const struct perf_writer *writer, struct ksl_buffer *out, size_t attr)
{
	enum { FLAGS = 40, CLOCK = 92, SAMPLE_ID_ALL = 18, USE_CLOCK = 25, WRITE_BACKWARD = 27 };
	size_t start = out->count;

	put(writer, out, attr ? PERF_TYPE_TRACEPOINT : PERF_TYPE_HARDWARE, 4);
	put(writer, out, writer->style.attr_size, 4);
	put(writer, out, attr, 8);
	put(writer, out, KSL_MAX(writer->style.period, 1), 8);
	put(writer, out, writer->style.parts & ~(uint64_t)(attr ? 0 : PERF_SAMPLE_RAW), 8);
	put(writer, out, PERF_FORMAT_GROUP | PERF_FORMAT_ID, 8);
	dat_pad_to(out, start + writer->style.attr_size);
	set_flag(writer, out->items + start + FLAGS, SAMPLE_ID_ALL);
	set_flag(writer, out->items + start + FLAGS, USE_CLOCK);
	dat_set(writer->dat, out->items + start + CLOCK, 7, 4); /* since boot */
	if (writer->style.backward)
		set_flag(writer, out->items + start + FLAGS, WRITE_BACKWARD);
}

static void put_ids(const struct perf_writer *writer, struct ksl_buffer *out, size_t attr)
{
	for (int cpu = 0; cpu < PERF_WRITER_CPUS; cpu++)
		put(writer, out, id_of(attr, cpu), 8);
}

static size_t count_attrs(const struct perf_writer *writer)
{
	return writer->dat->formats.count + 1;
}

static void put_id_index(const struct perf_writer *writer, struct ksl_buffer *out)
{
	struct ksl_buffer body = {0};

	put(writer, &body, count_attrs(writer) * PERF_WRITER_CPUS, 8);
	for (size_t i = 0; i < count_attrs(writer) * PERF_WRITER_CPUS; i++) {
		put(writer, &body, id_of(0, 0) + i, 8);
		put(writer, &body, 0, 8);
		put(writer, &body, i % PERF_WRITER_CPUS, 8);
		put(writer, &body,
		    writer->style.thread ? (uint64_t)writer->style.thread : UINT64_MAX, 8);
	}
	put_record(writer, out, KSL_PERF_ID_INDEX, &body);
}

static void put_data(const struct perf_writer *writer, struct ksl_buffer *out)
{
	struct ksl_text rest = text_of(&writer->data);
	ZSTD_CCtx *zstd = writer->style.compression ? ZSTD_createCCtx() : NULL;

	put_id_index(writer, out);
	while (zstd && rest.length) {
		struct ksl_text block = ksl_take(&rest, TINY_BLOCK);
		char packed[2 * TINY_BLOCK];
		ZSTD_inBuffer from = {block.bytes, block.length, 0};
		ZSTD_outBuffer to = {packed, sizeof(packed), 0};
		struct ksl_buffer body = {0};
		bool is_padded = writer->style.compression == KSL_PERF_COMPRESSED2;

		assert_int_equal(ZSTD_compressStream2(zstd, &to, &from, ZSTD_e_flush), 0);
		if (is_padded)
			put(writer, &body, to.pos, 8);
		ksl_buffer_add(&body, packed, to.pos);
		dat_align(&body, is_padded ? 8 : 1);
		put_record(writer, out, writer->style.compression, &body);
	}
	ksl_buffer_add(out, rest.bytes, rest.length);
	ZSTD_freeCCtx(zstd);
}

/* perf's tracing data is how a trace.dat of version 6 begins. */
static struct ksl_buffer make_tracing_data(const struct perf_writer *writer)
{
	struct dat_writer *copy = dat_new(writer->dat->machine);

	copy->machine.version = 6;
	for (size_t i = 0; i < writer->dat->formats.count; i++) {
		const struct dat_format *own = &writer->dat->formats.items[i];
		struct dat_format format = {.system = own->system};

		ksl_buffer_add(&format.text, own->text.items, own->text.count);
		assert_true(KSL_PUSH(copy->formats, format));
	}

	struct ksl_buffer bytes = dat_finish_bytes(copy);

	dat_align(&bytes, 8);
	return bytes;
}

static void put_split_formats(const struct perf_writer *writer, struct ksl_buffer *out,
			      struct ksl_text formats)
{
	struct ksl_buffer whole = {0}, body = {0};

	put(writer, &body, formats.length, 4);
	ksl_buffer_add(&body, formats.bytes, formats.length);
	put_record(writer, &whole, KSL_SIMPLEPERF_TRACING_DATA, &body);
	for (struct ksl_text rest = text_of(&whole); rest.length;) {
		struct ksl_text part = ksl_take(&rest, TINY_BLOCK);

		ksl_buffer_add(&body, part.bytes, part.length);
		put_record(writer, out, KSL_SIMPLEPERF_SPLIT, &body);
	}
	put_record(writer, out, KSL_SIMPLEPERF_SPLIT_END, &body);
	ksl_buffer_release(&whole);
}

enum { FORMATS_FEATURE = 1, CPUS_FEATURE = 7 };

static void put_cpu_counts(const struct perf_writer *writer, struct ksl_buffer *out)
{
	uint32_t online = PERF_WRITER_CPUS + writer->style.more_online;

	put(writer, out, online + writer->style.more_offline, 4);
	put(writer, out, online, 4);
}

static void put_pipe(const struct perf_writer *writer, struct ksl_buffer *out,
		     struct ksl_text formats)
{
	struct ksl_buffer body = {0};

	put(writer, out, 16, 8);
	for (size_t attr = 0; attr < count_attrs(writer); attr++) {
		put_attr(writer, &body, attr);
		put_ids(writer, &body, attr);
		put_record(writer, out, KSL_PERF_ATTR, &body);
	}
	put(writer, &body, CPUS_FEATURE, 8);
	put_cpu_counts(writer, &body);
	put_record(writer, out, KSL_PERF_FEATURE, &body);
	put(writer, &body, formats.length, 4);
	put_record(writer, out, KSL_PERF_TRACING_DATA, &body);
	ksl_buffer_add(out, formats.bytes, formats.length);
	put_data(writer, out);
}

static void put_section(const struct perf_writer *writer, struct ksl_buffer *out, size_t start,
			size_t size)
{
	put(writer, out, start, 8);
	put(writer, out, size, 8);
}

static void put_file(const struct perf_writer *writer, struct ksl_buffer *out,
		     struct ksl_text formats)
{
	bool is_simple = writer->style.container == PERF_SIMPLEPERF;
	size_t id_size = sizeof(uint64_t) * PERF_WRITER_CPUS,
	       attr_size = writer->style.attr_size + 16;
	size_t attrs = count_attrs(writer), attrs_at = FILE_HEADER_SIZE + attrs * id_size;
	struct ksl_buffer data = {0};

	if (is_simple)
		put_split_formats(writer, &data, formats);
	put_data(writer, &data);
	put(writer, out, FILE_HEADER_SIZE, 8);
	put(writer, out, attr_size, 8);
	put_section(writer, out, attrs_at, attrs * attr_size);
	put_section(writer, out, attrs_at + attrs * attr_size, data.count);
	put_section(writer, out, 0, 0);
	put(writer, out, is_simple ? 0 : 1 << FORMATS_FEATURE | 1 << CPUS_FEATURE,
	    writer->dat->machine.long_size);
	dat_pad_to(out, FILE_HEADER_SIZE);
	for (size_t attr = 0; attr < attrs; attr++)
		put_ids(writer, out, attr);
	for (size_t attr = 0; attr < attrs; attr++) {
		put_attr(writer, out, attr);
		put_section(writer, out, FILE_HEADER_SIZE + attr * id_size, id_size);
	}
	ksl_buffer_add(out, data.items, data.count);
	ksl_buffer_release(&data);
	if (is_simple)
		return;

	size_t features_at = out->count + 32;

	put_section(writer, out, features_at + 8, formats.length);
	put_section(writer, out, features_at, 8);
	put_cpu_counts(writer, out);
	ksl_buffer_add(out, formats.bytes, formats.length);
}

struct ksl_buffer perf_finish(struct perf_writer *writer)
{
	struct ksl_buffer out = {0}, formats = make_tracing_data(writer);

	put(writer, &out, UINT64_C(0x32454c4946524550), 8);
	if (writer->style.container == PERF_PIPE)
		put_pipe(writer, &out, text_of(&formats));
	else
		put_file(writer, &out, text_of(&formats));
	ksl_buffer_release(&formats);
	ksl_buffer_release(&writer->data);
	formats = dat_finish_bytes(writer->dat);
	ksl_buffer_release(&formats);
	return out;
}
