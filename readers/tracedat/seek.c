// SPDX-License-Identifier: LGPL-2.1-only
#include "readers/tracedat/seek.h"

#include "libcore/base/parallel.h"
#include "readers/tracedat/page.h"
#include "readers/words.h"

#define MAX_ENTRANCES 4096 /* of a stream */

/* Compressed blocks tell only their own sizes, so all are passed in turn. */
static void list_entrances(size_t index, void *context)
{
	const struct ksl_dat_file *file = context;
	struct ksl_dat_stream *stream = file->readable.items[index];
	struct ksl_batch_reader reader = ksl_batch_reader(file, stream);
	uint64_t spacing = stream->size / MAX_ENTRANCES + 1;

	while (ksl_batch_skip(&reader, spacing) &&
	       KSL_PUSH(stream->entrances, ksl_batch_tell(&reader)))
		continue;
	ksl_scan_release(&reader.scan);
}

void ksl_dat_list_entrances(struct ksl_dat_file *file)
{
	if (!file->has_entrances)
		ksl_in_parallel(file->readable.count, list_entrances, file);
	file->has_entrances = true;
}

struct search {
	struct ksl_dat_file *file;
	const struct ksl_dat_stream *stream;
	struct ksl_batch_sizes sizes;
	uint64_t time;
	struct ksl_batch batch;
};

/* False too if the first event there cannot be read. */
static bool begins_earlier(struct search *search, size_t entrance)
{
	struct ksl_dat_file *file = search->file;
	const struct ksl_dat_stream *stream = search->stream;
	struct ksl_batch_reader reader = ksl_batch_reader(file, stream);

	ksl_batch_seek(&reader, stream->entrances.items[entrance]);
	ksl_batch_read(&reader, &file->unpacker, search->sizes, &search->batch);
	ksl_scan_release(&reader.scan);

	struct ksl_text pages = {search->batch.pages.items, search->batch.pages.count};
	struct ksl_page page;
	struct ksl_event event;
	const uint8_t *record;
	uint32_t size;
	int64_t lost;

	return pages.length &&
	       ksl_page_open(&page, &file->points, ksl_take(&pages, stream->buffer->page_size),
			     &lost) &&
	       ksl_page_next(&page, &file->points, &record, &size) == KSL_PAGE_RECORD &&
	       ksl_tracepoints_decode(&file->points, record, size, &event) &&
	       ksl_dat_clock_convert(&file->clock, stream->cpu, page.time) < search->time;
}

struct ksl_batch_start ksl_dat_seek(struct ksl_dat_file *file, const struct ksl_dat_stream *stream,
				    struct ksl_batch_sizes sizes, int64_t time)
{
	struct search search = {.file = file,
				.stream = stream,
				.sizes.limit = sizes.limit,
				.time = (uint64_t)KSL_MAX(time, 0)};
	size_t pairs = KSL_MAX(stream->entrances.count, 1) - 1, end;

	/* Two in a row must agree, since one time may be damaged, or a clock may stumble there. */
	KSL_BISECT(end, 0, pairs, begins_earlier(&search, end) && begins_earlier(&search, end + 1));
	ksl_buffer_release(&search.batch.pages);
	return end ? stream->entrances.items[end - 1] : (struct ksl_batch_start){0};
}
