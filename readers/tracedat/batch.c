// SPDX-License-Identifier: LGPL-2.1-only
#include "readers/tracedat/batch.h"

#define COUNT_SIZE 4

struct ksl_batch_reader ksl_batch_reader(const struct ksl_dat_file *file,
					 const struct ksl_dat_stream *stream)
{
	uint64_t start = KSL_MIN(stream->offset, file->size);
	/* trace-cmd leaves the count of blocks out of the size. */
	uint64_t size =
		stream->size + (stream->size && stream->buffer->compressed ? COUNT_SIZE : 0);
	struct ksl_scan scan = ksl_scan_file(file->fd, start, KSL_MIN(start + size, file->size),
					     file->points.swap);

	scan.allowance = KSL_UNPACK_ALLOWANCE / file->readable.count;
	return (struct ksl_batch_reader){.stream = stream, .scan = scan};
}

struct ksl_batch_start ksl_batch_tell(const struct ksl_batch_reader *reader)
{
	return (struct ksl_batch_start){reader->scan.position, reader->scan.allowance,
					reader->blocks_left};
}

void ksl_batch_seek(struct ksl_batch_reader *reader, struct ksl_batch_start start)
{
	if (!start.position)
		return;
	ksl_scan_skip(&reader->scan, start.position - reader->scan.position);
	reader->scan.allowance = start.allowance;
	reader->blocks_left = start.blocks_left;
}

/* The count stands before a stream's first block. */
static void count_blocks(struct ksl_batch_reader *reader)
{
	if (reader->blocks_left == 0)
		reader->blocks_left = ksl_scan_number(&reader->scan, COUNT_SIZE);
}

bool ksl_batch_skip(struct ksl_batch_reader *reader, uint64_t bytes)
{
	struct ksl_scan *scan = &reader->scan;
	uint64_t end = scan->position + bytes, page_size = reader->stream->buffer->page_size;

	if (!reader->stream->buffer->compressed) {
		ksl_scan_skip(scan, (bytes + page_size - 1) / page_size * page_size);
		return !scan->problem && ksl_scan_left(scan) > 0;
	}
	count_blocks(reader);
	for (; reader->blocks_left > 0 && !scan->problem && scan->position < end;
	     reader->blocks_left--)
		ksl_unpack_skip(scan);
	return !scan->problem && reader->blocks_left > 0;
}

static void read_pages(struct ksl_batch_reader *reader, size_t usual, struct ksl_batch *batch)
{
	struct ksl_scan *scan = &reader->scan;
	size_t page_size = reader->stream->buffer->page_size;
	size_t size =
		(size_t)KSL_MIN(KSL_MAX(usual / page_size, 1) * page_size, ksl_scan_left(scan));

	batch->problem = KSL_RESERVE(batch->pages, size)
				 ? ksl_read_at(scan->fd, batch->pages.items, size, scan->position)
				 : "out of memory";
	if (!batch->problem)
		batch->pages.count = size;
	ksl_scan_skip(scan, size);
	batch->is_last = ksl_scan_left(scan) == 0;
}

static void read_blocks(struct ksl_batch_reader *reader, struct ksl_unpacker *unpacker,
			struct ksl_batch_sizes sizes, struct ksl_batch *batch)
{
	struct ksl_scan *scan = &reader->scan;
	struct ksl_buffer *pages = &batch->pages;

	count_blocks(reader);
	batch->problem = scan->problem;
	while (reader->blocks_left > 0 && !batch->problem) {
		size_t before = pages->count;

		batch->problem = ksl_unpack(unpacker, scan, sizes.limit, pages);
		reader->blocks_left--;
		if (pages->count + (pages->count - before) > sizes.usual ||
		    pages->count % reader->stream->buffer->page_size != 0)
			break;
	}
	batch->is_last = reader->blocks_left == 0 || scan->problem;
	if (batch->is_last && !batch->problem && ksl_scan_left(scan) > COUNT_SIZE)
		batch->problem = "the count of compressed blocks is too low";
}

void ksl_batch_read(struct ksl_batch_reader *reader, struct ksl_unpacker *unpacker,
		    struct ksl_batch_sizes sizes, struct ksl_batch *batch)
{
	batch->start = ksl_batch_tell(reader);
	batch->pages.count = 0;
	if (reader->stream->buffer->compressed)
		read_blocks(reader, unpacker, sizes, batch);
	else
		read_pages(reader, sizes.usual, batch);
	batch->file_bytes = reader->scan.position - batch->start.position;
}
