// SPDX-License-Identifier: LGPL-2.1-only

/* The one pass over all records that opening a file takes. */
#include "readers/perf/file.h"
#include "readers/perf/names.h"
#include "readers/perf/runs.h"
#include "readers/reader.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <zstd.h>

#define TYPES_PER_WRITER 256 /* far more than perf or simpleperf has defined */
#define READ_SIZE (256 * 1024)
#define READ_SIZE_AFTER_RUN 4096
#define MAX_EXPANSION 1000
#define BARE_TRACING_DATA_SIZE 16
#define DROPPED_BY_FILTER (1 << 15)

struct pass {
	struct ksl_perf_file *file;
	struct ksl_perf_parser parser;
	struct ksl_perf_runs runs;
	struct ksl_perf_names names;
	bool lacks_cpus;
	bool ends_with_round; /* if it is whole, as a pipe from perf record does */
	const char *problem;  /* it ends the pass */
	int spool_error;
	struct ksl_buffer split; /* the parts of a record that simpleperf found too long */

	ZSTD_DCtx *zstd;
	uint64_t unpacked_bytes, spooled_bytes;
	size_t pending; /* bytes in `unpacked` that make no whole record yet */
	size_t read_size;
	char window[READ_SIZE], unpacked[READ_SIZE];
};

/* Keeps the first problem. */
static void fail(struct pass *pass, const char *problem)
{
	if (!pass->problem)
		pass->problem = problem;
}

/* One zstd stream runs through the whole file, so its samples need a place to be read from. */
static void spool(struct pass *pass, const struct ksl_perf_record *record,
		  struct ksl_perf_piece *piece)
{
	struct ksl_perf_file *file = pass->file;

	if (!file->unpacked)
		file->unpacked = ksl_open_temporary();
	if (!file->unpacked || fwrite(record->bytes, record->size, 1, file->unpacked) != 1) {
		pass->spool_error = errno;
		fail(pass, "they cannot be unpacked");
	}
	piece->unpacked = true;
	piece->offset = pass->spooled_bytes;
	pass->spooled_bytes += record->size;
}

static inline __attribute__((always_inline)) void
take_sample(struct pass *pass, const struct ksl_perf_record *record, uint64_t offset, bool unpacked)
{
	struct ksl_perf_file *file = pass->file;
	struct ksl_perf_sample sample;
	enum ksl_perf_sample_kind kind = ksl_perf_parse_sample(&pass->parser, record, &sample);

	if (kind == KSL_PERF_BAD_SAMPLE) {
		ksl_trace_warn(file->trace, KSL_DAMAGE, "some samples are damaged");
		/* It shared a buffer with the sample before it or the one after. */
		ksl_perf_index_lose(&file->index, file->index.last_cpu, KSL_LOST_UNCOUNTED);
		ksl_perf_index_lose(&file->index, KSL_NO_CPU, KSL_LOST_UNCOUNTED);
	}
	if (kind == KSL_PERF_OVERLONG_SAMPLE)
		fail(pass, "the size of a sample is damaged");
	if (kind != KSL_PERF_TRACEPOINT)
		return;

	struct ksl_perf_piece piece = ksl_perf_piece_of(&sample, offset, record->size);

	pass->lacks_cpus |= !sample.has_cpu;
	if (unpacked)
		spool(pass, record, &piece);
	ksl_perf_index_add(&file->index, &piece);
}

static void take_loss(struct ksl_perf_file *file, const struct ksl_perf_record *record,
		      struct ksl_scan *body)
{
	struct ksl_perf_origin origin = ksl_perf_origin_of(&file->attrs, record);

	ksl_scan_skip(body, record->type == KSL_PERF_LOST ? 8 : 0); /* the id */

	uint64_t lost = ksl_scan_number(body, 8);

	if (record->type == KSL_PERF_LOST)
		ksl_perf_index_lose(&file->index, origin.cpu, (int64_t)lost);
	else if (!lost || !origin.attr || !origin.attr->is_readable)
		return;
	else if (record->misc & DROPPED_BY_FILTER)
		ksl_trace_warn(file->trace, KSL_MISSING,
			       "a BPF filter dropped some samples; record without --filter");
	else if (origin.cpu_of_id != KSL_NO_CPU)
		ksl_perf_index_count_losses(&file->index, origin.cpu_of_id, lost);
	else
		ksl_trace_warn(file->trace, KSL_MISSING,
			       "perf counted %" PRIu64 " lost samples, and does not say where",
			       lost);
}

static void take_throttle(struct ksl_perf_file *file, const struct ksl_perf_record *record,
			  struct ksl_scan *body)
{
	struct ksl_perf_origin origin = ksl_perf_origin_of(&file->attrs, record);
	int64_t time = (int64_t)(ksl_scan_number(body, 8) & INT64_MAX);

	if (!origin.attr || !origin.attr->is_readable)
		return;
	if (origin.cpu == KSL_NO_CPU)
		ksl_trace_warn(file->trace, KSL_MISSING,
			       "the kernel throttled a tracepoint, and does not say on which CPU");
	else if (record->type == KSL_PERF_THROTTLE)
		ksl_perf_index_throttle(&file->index, origin.cpu, time);
	else
		ksl_perf_index_unthrottle(&file->index, origin.cpu, time);
}

static void change_attrs(struct pass *pass, uint32_t type, struct ksl_scan *body)
{
	struct ksl_perf_attrs *attrs = &pass->file->attrs;

	pass->parser = (struct ksl_perf_parser){.attrs = attrs};
	ksl_perf_runs_forget(&pass->runs);
	if (type == KSL_PERF_ID_INDEX) {
		attrs->cpus = pass->file->present_cpus;
		ksl_perf_read_id_cpus(attrs, body);
	} else if (type == KSL_PERF_THREAD_MAP) {
		ksl_perf_read_thread_map(attrs, body);
	} else if (type == KSL_SIMPLEPERF_EVENT_IDS) {
		ksl_perf_read_simpleperf_ids(attrs, body);
	} else {
		struct ksl_scan ahead = *body;

		ksl_scan_skip(&ahead, 4);
		ksl_perf_read_attr(attrs, body, ksl_scan_number(&ahead, 4));
		ksl_perf_read_ids(attrs, body);
	}
	fail(pass, body->problem);
}

/* Any record that holds no others, is no sample, and has nothing after it. */
static void take_plain(struct pass *pass, const struct ksl_perf_record *record)
{
	struct ksl_perf_file *file = pass->file;
	struct ksl_scan body = ksl_scan_memory(ksl_perf_body(record), file->swap);

	switch (record->type) {
	case KSL_PERF_COMM:
	case KSL_PERF_FORK:
		ksl_perf_names_add(&pass->names, &file->attrs, record);
		break;
	case KSL_PERF_MMAP:
	case KSL_PERF_MMAP2:
		if (!ksl_perf_kernel_take_map(&file->kernel, record, file->swap))
			fail(pass, "out of memory");
		break;
	case KSL_PERF_LOST:
	case KSL_PERF_LOST_SAMPLES:
		take_loss(file, record, &body);
		break;
	case KSL_PERF_THROTTLE:
	case KSL_PERF_UNTHROTTLE:
		take_throttle(file, record, &body);
		break;
	case KSL_PERF_FINISHED_INIT:
		pass->ends_with_round = file->is_pipe;
		break;
	case KSL_PERF_BUILD_ID:
		ksl_perf_kernel_take_build_id(&file->kernel, record);
		/* perf inject adds these, and holds samples back past their round. */
		pass->ends_with_round = false;
		break;
	case KSL_PERF_FINISHED_ROUND:
		ksl_perf_index_end_round(&file->index);
		break;
	case KSL_PERF_ATTR:
	case KSL_PERF_ID_INDEX:
	case KSL_PERF_THREAD_MAP:
	case KSL_SIMPLEPERF_EVENT_IDS:
		change_attrs(pass, record->type, &body);
		break;
	case KSL_PERF_AUXTRACE_INFO:
	case KSL_PERF_AUX:
	case KSL_PERF_AUX_HW_ID:
	case KSL_PERF_TIME_CONV:
		ksl_perf_auxtrace_take(file, record);
		break;
	case KSL_PERF_FEATURE:
		ksl_perf_read_feature(file, ksl_scan_number(&body, 8), &body);
		break;
	case KSL_PERF_TRACING_DATA:
	case KSL_SIMPLEPERF_TRACING_DATA:
		ksl_scan_skip(&body, 4);
		ksl_perf_read_formats(file, &body);
		break;
	case KSL_SIMPLEPERF_KERNEL_SYMBOLS:
		if (!file->symbols.by_address.count)
			ksl_symbols_read(&file->symbols, &body, file->trace);
		break;
	default:
		if (!record->type ||
		    (record->type & ~(uint32_t)KSL_SIMPLEPERF_FIRST) >= TYPES_PER_WRITER)
			fail(pass, "a record is damaged");
	}
}

static void take_split(struct pass *pass, const struct ksl_perf_record *record)
{
	struct ksl_buffer *split = &pass->split;
	struct ksl_text part = ksl_perf_body(record);

	ksl_buffer_add(split, part.bytes, part.length);
	if (split->failed || split->count > KSL_MAX_BLOCK) {
		fail(pass, "a record is too large");
	} else if (record->type == KSL_SIMPLEPERF_SPLIT_END &&
		   split->count >= KSL_PERF_HEADER_SIZE) {
		struct ksl_perf_record whole = ksl_perf_record_at(split->items, pass->file->swap);

		whole.size = (uint32_t)split->count;
		take_plain(pass, &whole);
		split->count = 0;
	}
}

/* A record whose size leaves out the data that follows it. Returns the size of that. */
static uint64_t take_with_payload(struct pass *pass, const struct ksl_perf_record *record,
				  uint64_t start)
{
	struct ksl_perf_file *file = pass->file;
	struct ksl_scan body = ksl_scan_memory(ksl_perf_body(record), file->swap);
	uint64_t claimed = ksl_scan_number(&body, record->type == KSL_PERF_AUXTRACE ? 8 : 4);
	uint64_t size = KSL_MIN(claimed, file->data_end - start);

	if (size < claimed)
		fail(pass, "the file is cut short");
	if (record->type == KSL_PERF_TRACING_DATA) {
		struct ksl_scan scan = ksl_scan_file(file->fd, start, start + size, file->swap);

		ksl_perf_read_formats(file, &scan);
		ksl_scan_release(&scan);
	} else {
		ksl_perf_auxtrace_take_block(file, record, start, size);
	}
	return size;
}

/* False if `bytes` hold no whole record, or the pass is to end. */
static inline bool next_record(struct pass *pass, const char *bytes, size_t length,
			       struct ksl_perf_record *record)
{
	if (length < KSL_PERF_HEADER_SIZE || pass->problem)
		return false;
	*record = ksl_perf_record_at(bytes, pass->file->swap);
	if (record->size >= KSL_PERF_HEADER_SIZE)
		return record->size <= length;
	fail(pass, "a record is damaged");
	return false;
}

static void take_other(struct pass *pass, const struct ksl_perf_record *record)
{
	if (record->type == KSL_SIMPLEPERF_SPLIT || record->type == KSL_SIMPLEPERF_SPLIT_END)
		take_split(pass, record);
	else
		take_plain(pass, record);
}

static void take_unpacked(struct pass *pass, size_t length)
{
	struct ksl_perf_record record;
	size_t at = 0;

	for (; next_record(pass, pass->unpacked + at, length - at, &record); at += record.size) {
		if (record.type == KSL_PERF_SAMPLE)
			take_sample(pass, &record, 0, true);
		else
			take_other(pass, &record);
	}
	pass->pending = length - at;
	memmove(pass->unpacked, pass->unpacked + at, pass->pending);
}

static void take_compressed(struct pass *pass, const struct ksl_perf_record *record)
{
	struct ksl_scan body = ksl_scan_memory(ksl_perf_body(record), pass->file->swap);
	struct ksl_text packed =
		record->type == KSL_PERF_COMPRESSED2 ? ksl_scan_block(&body, 8) : body.ready;
	ZSTD_inBuffer in = {packed.bytes, packed.length, 0};

	if (!pass->zstd)
		pass->zstd = ZSTD_createDCtx();
	if (!pass->zstd)
		fail(pass, "out of memory");
	for (bool more = true; more && !pass->problem;) {
		ZSTD_outBuffer out = {pass->unpacked, sizeof(pass->unpacked), pass->pending};

		if (body.problem || ZSTD_isError(ZSTD_decompressStream(pass->zstd, &out, &in)))
			fail(pass, "a compressed block is damaged");
		pass->unpacked_bytes += out.pos - pass->pending;
		if (pass->unpacked_bytes / MAX_EXPANSION > pass->file->size)
			fail(pass, "they unpack to over 1,000 times the file's size");
		more = in.pos < in.size || out.pos == out.size;
		take_unpacked(pass, out.pos);
	}
}

/* Takes the runs that follow each other from this sample on, or else it alone. Returns the size. */
static uint64_t take_samples(struct pass *pass, const struct ksl_perf_record *first, uint64_t start)
{
	uint64_t offset = start;

	ksl_perf_runs_search(&pass->runs, start);
	for (const struct ksl_perf_piece *run; (run = ksl_perf_run_at(&pass->runs, offset));
	     offset += run->size)
		ksl_perf_index_add(&pass->file->index, run);
	if (offset > start)
		return offset - start;
	take_sample(pass, first, start, false);
	return first->size;
}

/* Takes the whole records in the window. Returns the offset of the next one. */
static uint64_t take_window(struct pass *pass, uint64_t start, size_t length)
{
	struct ksl_perf_record record;
	uint64_t at = 0;

	while (at < length &&
	       next_record(pass, pass->window + at, (size_t)(length - at), &record)) {
		if (record.type == KSL_PERF_SAMPLE) {
			at += take_samples(pass, &record, start + at);
			continue;
		}
		if (record.type == KSL_PERF_COMPRESSED || record.type == KSL_PERF_COMPRESSED2)
			take_compressed(pass, &record);
		else if (record.type == KSL_PERF_AUXTRACE ||
			 (record.type == KSL_PERF_TRACING_DATA &&
			  record.size <= BARE_TRACING_DATA_SIZE))
			at += take_with_payload(pass, &record, start + at + record.size);
		else
			take_other(pass, &record);
		at += record.size;
	}
	return start + at;
}

/* Reads a window of the file. Returns the offset after the records that it took. */
static uint64_t step(struct pass *pass, uint64_t offset)
{
	struct ksl_perf_file *file = pass->file;
	size_t length = (size_t)KSL_MIN(pass->read_size, file->data_end - offset);

	fail(pass, ksl_read_at(file->fd, pass->window, length, offset));

	uint64_t next = take_window(pass, offset, length);

	if (next == offset && pass->read_size == READ_SIZE)
		fail(pass, "the last record is cut short");
	/* Few records lie between two runs, and the runs need not be read again. */
	pass->read_size = next > offset + length ? READ_SIZE_AFTER_RUN
						 : KSL_MIN(2 * pass->read_size, READ_SIZE);
	return next;
}

static bool conclude(struct pass *pass, struct ksl_error *error)
{
	struct ksl_perf_file *file = pass->file;

	if (pass->lacks_cpus)
		ksl_trace_warn(file->trace, KSL_NOTICE,
			       "samples that name no CPU are shown on CPU 0; "
			       "record with --sample-cpu");
	if (pass->pending)
		fail(pass, "the last record is cut short");
	if (pass->ends_with_round && file->index.is_in_round)
		fail(pass, "the file is cut short");
	if (!file->data_problem)
		file->data_problem = pass->problem;
	if (!pass->spool_error && file->unpacked && fflush(file->unpacked) != 0)
		pass->spool_error = errno;
	if (pass->spool_error)
		return KSL_FAIL(error, "cannot unpack it to a temporary file (see TMPDIR): %s",
				strerror(pass->spool_error));
	return ksl_perf_names_apply(&pass->names, file->trace) || ksl_no_room(file->storage, error);
}

bool ksl_perf_index_records(struct ksl_perf_file *file, struct ksl_error *error)
{
	struct pass *pass = calloc(1, sizeof(*pass));

	if (!pass)
		return ksl_no_memory(error);
	pass->file = file;
	pass->runs.file = file;
	pass->names.storage = file->storage;
	pass->parser.attrs = &file->attrs;
	pass->read_size = READ_SIZE;
	for (uint64_t offset = file->data_start; offset < file->data_end && !pass->problem;)
		offset = step(pass, offset);

	bool done = conclude(pass, error);

	ksl_perf_runs_forget(&pass->runs);
	ksl_perf_names_release(&pass->names);
	ksl_buffer_release(&pass->split);
	ZSTD_freeDCtx(pass->zstd);
	free(pass);
	return done;
}
