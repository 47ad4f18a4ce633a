// SPDX-License-Identifier: LGPL-2.1-only

/* The one pass over all records that opening a file takes. */
#include "readers/perf/file.h"
#include "readers/perf/names.h"
#include "readers/perf/scout.h"
#include "readers/reader.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <zstd.h>

#define TYPES_PER_WRITER 256 /* far more than perf or simpleperf has defined */
#define MAX_EXPANSION 1000
#define BARE_TRACING_DATA_SIZE 16
#define DROPPED_BY_FILTER (1 << 15)

struct survey {
	struct ksl_perf_file *file;
	struct ksl_perf_parser parser;
	struct ksl_perf_names names;
	struct ksl_perf_scout *scout;
	bool has_sent_scout, lacks_cpus;
	bool ends_with_round; /* if it is whole, as a pipe from perf record does */
	const char *problem;  /* it ends the pass */
	int spool_error;
	struct ksl_buffer split; /* the parts of a record that simpleperf found too long */

	ZSTD_DCtx *zstd;
	uint64_t unpacked_bytes, spooled_bytes;
	size_t pending; /* bytes in `unpacked` that make no whole record yet */
	char window[KSL_PERF_READ_SIZE], unpacked[KSL_PERF_READ_SIZE];
};

/* Keeps the first problem. */
static void fail(struct survey *survey, const char *problem)
{
	if (!survey->problem)
		survey->problem = problem;
}

/* One zstd stream runs through the whole file, so its samples need a place to be read from. */
static void spool(struct survey *survey, const struct ksl_perf_record *record,
		  struct ksl_perf_piece *piece)
{
	struct ksl_perf_file *file = survey->file;

	if (!file->unpacked)
		file->unpacked = ksl_open_temporary();
	if (!file->unpacked || fwrite(record->bytes, record->size, 1, file->unpacked) != 1) {
		survey->spool_error = errno;
		fail(survey, "they cannot be unpacked");
	}
	piece->unpacked = true;
	piece->offset = survey->spooled_bytes;
	survey->spooled_bytes += record->size;
}

static inline __attribute__((always_inline)) void take_sample(struct survey *survey,
							      const struct ksl_perf_record *record,
							      uint64_t offset, bool unpacked)
{
	struct ksl_perf_file *file = survey->file;
	struct ksl_perf_sample sample;
	enum ksl_perf_sample_kind kind = ksl_perf_parse_sample(&survey->parser, record, &sample);

	if (kind == KSL_PERF_BAD_SAMPLE) {
		ksl_trace_warn(file->trace, KSL_DAMAGE, "some samples are damaged");
		/* It shared a buffer with the sample before it or the one after. */
		ksl_perf_index_lose(&file->index, file->index.last_cpu, KSL_LOST_UNCOUNTED);
		ksl_perf_index_lose(&file->index, KSL_NO_CPU, KSL_LOST_UNCOUNTED);
	}
	if (kind == KSL_PERF_OVERLONG_SAMPLE)
		fail(survey, "the size of a sample is damaged");
	if (kind != KSL_PERF_TRACEPOINT)
		return;

	struct ksl_perf_piece piece = ksl_perf_piece_of(&sample, offset, record->size);

	survey->lacks_cpus |= !sample.has_cpu;
	if (unpacked) {
		spool(survey, record, &piece);
	} else if (!survey->has_sent_scout) {
		survey->scout =
			ksl_perf_scout_start(&file->attrs, file->fd, offset, file->data_end);
		survey->has_sent_scout = true;
	}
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

static void change_attrs(struct survey *survey, uint32_t type, struct ksl_scan *body)
{
	struct ksl_perf_attrs *attrs = &survey->file->attrs;

	ksl_perf_scout_free(survey->scout);
	survey->scout = NULL;
	survey->parser = (struct ksl_perf_parser){.attrs = attrs};
	if (type == KSL_PERF_ID_INDEX) {
		attrs->cpus = survey->file->present_cpus;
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
	fail(survey, body->problem);
}

/* Any record that holds no others, is no sample, and has nothing after it. */
static void take_plain(struct survey *survey, const struct ksl_perf_record *record)
{
	struct ksl_perf_file *file = survey->file;
	struct ksl_scan body = ksl_scan_memory(ksl_perf_body(record), file->swap);

	switch (record->type) {
	case KSL_PERF_COMM:
	case KSL_PERF_FORK:
		ksl_perf_names_add(&survey->names, &file->attrs, record);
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
		survey->ends_with_round = file->is_pipe;
		break;
	case KSL_PERF_BUILD_ID: /* perf inject adds these, and holds samples back past their round
				 */
		survey->ends_with_round = false;
		break;
	case KSL_PERF_FINISHED_ROUND:
		ksl_perf_index_end_round(&file->index);
		break;
	case KSL_PERF_ATTR:
	case KSL_PERF_ID_INDEX:
	case KSL_PERF_THREAD_MAP:
	case KSL_SIMPLEPERF_EVENT_IDS:
		change_attrs(survey, record->type, &body);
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
			fail(survey, "a record is damaged");
	}
}

static void take_split(struct survey *survey, const struct ksl_perf_record *record)
{
	struct ksl_buffer *split = &survey->split;
	struct ksl_text part = ksl_perf_body(record);

	ksl_buffer_add(split, part.bytes, part.length);
	if (split->failed || split->count > KSL_MAX_BLOCK) {
		fail(survey, "a record is too large");
	} else if (record->type == KSL_SIMPLEPERF_SPLIT_END &&
		   split->count >= KSL_PERF_HEADER_SIZE) {
		struct ksl_perf_record whole = ksl_perf_record_at(split->items, survey->file->swap);

		whole.size = (uint32_t)split->count;
		take_plain(survey, &whole);
		split->count = 0;
	}
}

/* A record whose size leaves out the data that follows it. Returns the size of that. */
static uint64_t take_with_payload(struct survey *survey, const struct ksl_perf_record *record,
				  uint64_t start)
{
	struct ksl_perf_file *file = survey->file;
	struct ksl_scan body = ksl_scan_memory(ksl_perf_body(record), file->swap);
	uint64_t claimed = ksl_scan_number(&body, record->type == KSL_PERF_AUXTRACE ? 8 : 4);
	uint64_t size = KSL_MIN(claimed, file->data_end - start);

	if (size < claimed)
		fail(survey, "the file is cut short");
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
static inline bool next_record(struct survey *survey, const char *bytes, size_t length,
			       struct ksl_perf_record *record)
{
	if (length < KSL_PERF_HEADER_SIZE || survey->problem)
		return false;
	*record = ksl_perf_record_at(bytes, survey->file->swap);
	if (record->size >= KSL_PERF_HEADER_SIZE)
		return record->size <= length;
	fail(survey, "a record is damaged");
	return false;
}

static void take_other(struct survey *survey, const struct ksl_perf_record *record)
{
	if (record->type == KSL_SIMPLEPERF_SPLIT || record->type == KSL_SIMPLEPERF_SPLIT_END)
		take_split(survey, record);
	else
		take_plain(survey, record);
}

static void take_unpacked(struct survey *survey, size_t length)
{
	struct ksl_perf_record record;
	size_t at = 0;

	for (; next_record(survey, survey->unpacked + at, length - at, &record);
	     at += record.size) {
		if (record.type == KSL_PERF_SAMPLE)
			take_sample(survey, &record, 0, true);
		else
			take_other(survey, &record);
	}
	survey->pending = length - at;
	memmove(survey->unpacked, survey->unpacked + at, survey->pending);
}

static void take_compressed(struct survey *survey, const struct ksl_perf_record *record)
{
	struct ksl_scan body = ksl_scan_memory(ksl_perf_body(record), survey->file->swap);
	struct ksl_text packed =
		record->type == KSL_PERF_COMPRESSED2 ? ksl_scan_block(&body, 8) : body.ready;
	ZSTD_inBuffer in = {packed.bytes, packed.length, 0};

	if (!survey->zstd)
		survey->zstd = ZSTD_createDCtx();
	if (!survey->zstd)
		fail(survey, "out of memory");
	for (bool more = true; more && !survey->problem;) {
		ZSTD_outBuffer out = {survey->unpacked, sizeof(survey->unpacked), survey->pending};

		if (body.problem || ZSTD_isError(ZSTD_decompressStream(survey->zstd, &out, &in)))
			fail(survey, "a compressed block is damaged");
		survey->unpacked_bytes += out.pos - survey->pending;
		if (survey->unpacked_bytes / MAX_EXPANSION > survey->file->size)
			fail(survey, "they unpack to over 1,000 times the file's size");
		more = in.pos < in.size || out.pos == out.size;
		take_unpacked(survey, out.pos);
	}
}

/* Takes the whole records in the window, up to `stop`. Returns the offset of the next one. */
static uint64_t take_window(struct survey *survey, uint64_t start, size_t length, uint64_t stop)
{
	struct ksl_perf_record record;
	uint64_t at = 0;

	while (at < KSL_MIN(length, stop - start) &&
	       next_record(survey, survey->window + at, (size_t)(length - at), &record)) {
		if (record.type == KSL_PERF_SAMPLE)
			take_sample(survey, &record, start + at, false);
		else if (record.type == KSL_PERF_COMPRESSED || record.type == KSL_PERF_COMPRESSED2)
			take_compressed(survey, &record);
		else if (record.type == KSL_PERF_AUXTRACE ||
			 (record.type == KSL_PERF_TRACING_DATA &&
			  record.size <= BARE_TRACING_DATA_SIZE))
			at += take_with_payload(survey, &record, start + at + record.size);
		else
			take_other(survey, &record);
		at += record.size;
	}
	return start + at;
}

/* Returns the offset after what it took: a run that the scout found, or else some records. */
static uint64_t step(struct survey *survey, uint64_t offset)
{
	struct ksl_perf_file *file = survey->file;
	const struct ksl_perf_piece *run = ksl_perf_scout_next(survey->scout, offset);

	if (run && run->offset == offset) {
		ksl_perf_index_add(&file->index, run);
		return offset + run->size;
	}

	uint64_t stop = run ? run->offset : file->data_end;
	uint64_t wanted = KSL_MIN(stop - offset + UINT16_MAX, sizeof(survey->window));
	size_t length = (size_t)KSL_MIN(wanted, file->data_end - offset);

	fail(survey, ksl_read_at(file->fd, survey->window, length, offset));

	uint64_t next = take_window(survey, offset, length, stop);

	if (next == offset)
		fail(survey, "the last record is cut short");
	return next;
}

static bool conclude(struct survey *survey, struct ksl_error *error)
{
	struct ksl_perf_file *file = survey->file;

	if (survey->lacks_cpus)
		ksl_trace_warn(file->trace, KSL_NOTICE,
			       "samples that name no CPU are shown on CPU 0; "
			       "record with --sample-cpu");
	if (survey->pending)
		fail(survey, "the last record is cut short");
	if (survey->ends_with_round && file->index.is_in_round)
		fail(survey, "the file is cut short");
	if (!file->data_problem)
		file->data_problem = survey->problem;
	if (!survey->spool_error && file->unpacked && fflush(file->unpacked) != 0)
		survey->spool_error = errno;
	if (survey->spool_error)
		return KSL_FAIL(error, "cannot unpack it to a temporary file (see TMPDIR): %s",
				strerror(survey->spool_error));
	return ksl_perf_names_apply(&survey->names, file->trace) || ksl_no_memory(error);
}

bool ksl_perf_survey(struct ksl_perf_file *file, struct ksl_error *error)
{
	struct survey *survey = calloc(1, sizeof(*survey));

	if (!survey)
		return ksl_no_memory(error);
	survey->file = file;
	survey->parser.attrs = &file->attrs;
	for (uint64_t offset = file->data_start; offset < file->data_end && !survey->problem;)
		offset = step(survey, offset);

	bool done = conclude(survey, error);

	ksl_perf_scout_free(survey->scout);
	ksl_perf_names_release(&survey->names);
	ksl_buffer_release(&survey->split);
	ZSTD_freeDCtx(survey->zstd);
	free(survey);
	return done;
}
