// SPDX-License-Identifier: LGPL-2.1-only
#include "readers/tracedat/feed.h"

#include "readers/read-ahead.h"

#include <stdlib.h>

#define MAX_DEPTH 4
#define LARGEST_BATCH (256 * 1024)
/* For the batches of all channels together. Only huge pages or blocks lead past the first. */
#define USUAL_MEMORY ((size_t)8 << 20)
#define MEMORY_LIMIT ((size_t)1 << 30)
/* Less than this many bytes of pages are read sooner than a thread pays off. */
#define WORTH_A_THREAD (8 << 20)
#define MOST_CHANNELS_TO_READ_AHEAD 512

struct channel {
	struct ksl_batch_reader reader;
	struct ksl_batch batches[MAX_DEPTH];
};

struct ksl_feed {
	size_t channel_count, depth;
	struct ksl_batch_sizes sizes;
	uint64_t bytes_taken, bytes_in_all;
	struct ksl_unpacker unpackers[KSL_MAX_THREADS];
	struct ksl_read_ahead *ahead;
	struct channel channels[];
};

static bool fill(void *context, size_t index, size_t slot, size_t thread)
{
	struct ksl_feed *feed = context;
	struct channel *channel = &feed->channels[index];

	ksl_batch_read(&channel->reader, &feed->unpackers[thread], feed->sizes,
		       &channel->batches[slot]);
	return !channel->batches[slot].is_last;
}

const struct ksl_batch *ksl_feed_next(struct ksl_feed *feed, size_t index)
{
	const struct ksl_batch *batch =
		&feed->channels[index].batches[ksl_read_ahead_next(feed->ahead, index)];

	feed->bytes_taken += batch->file_bytes;
	return batch;
}

static bool plan(struct ksl_feed *feed, const struct ksl_dat_file *file, struct ksl_error *error)
{
	size_t count = KSL_MAX(file->readable.count, 1), largest_page = 0;

	for (size_t i = 0; i < file->readable.count; i++) {
		const struct ksl_dat_stream *stream = file->readable.items[i];

		feed->bytes_in_all += stream->size;
		largest_page = KSL_MAX(largest_page, stream->buffer->page_size);
	}
	feed->depth = 1;
	if (ksl_dat_page_bytes(file) >= WORTH_A_THREAD && count <= MOST_CHANNELS_TO_READ_AHEAD)
		feed->depth = count * MAX_DEPTH * LARGEST_BATCH <= USUAL_MEMORY ? MAX_DEPTH : 2;
	feed->sizes.limit = KSL_MIN(MEMORY_LIMIT / count / feed->depth, KSL_MAX_BLOCK);
	feed->sizes.usual = KSL_MIN(USUAL_MEMORY / count / feed->depth,
				    feed->depth > 1 ? LARGEST_BATCH : LARGEST_BATCH / 4);
	return largest_page <= feed->sizes.limit ||
	       KSL_FAIL(error, "%zu CPUs with pages of %zu bytes are above the limit of 1 GiB",
			count, largest_page);
}

static void add_channels(struct ksl_feed *feed, const struct ksl_dat_file *file)
{
	feed->channel_count = file->readable.count;
	for (size_t i = 0; i < feed->channel_count; i++)
		feed->channels[i].reader = ksl_batch_reader(file, file->readable.items[i]);
	for (size_t i = 0; i < KSL_MAX_THREADS; i++)
		feed->unpackers[i].method = file->unpacker.method;
}

void ksl_feed_seek(struct ksl_feed *feed, size_t index, struct ksl_batch_start start)
{
	ksl_batch_seek(&feed->channels[index].reader, start);
}

bool ksl_feed_start(struct ksl_feed *feed)
{
	feed->ahead =
		ksl_read_ahead_start((struct ksl_read_ahead_plan){.channels = feed->channel_count,
								  .depth = feed->depth,
								  .fill = fill,
								  .context = feed});
	return feed->ahead != NULL;
}

struct ksl_feed *ksl_feed_new(const struct ksl_dat_file *file, struct ksl_error *error)
{
	struct ksl_feed *feed =
		calloc(1, sizeof(*feed) + file->readable.count * sizeof(struct channel));

	if (!feed) {
		ksl_no_memory(error);
		return NULL;
	}
	add_channels(feed, file);
	if (plan(feed, file, error))
		return feed;
	ksl_feed_free(feed);
	return NULL;
}

struct ksl_batch_sizes ksl_feed_sizes(const struct ksl_feed *feed)
{
	return feed->sizes;
}

double ksl_feed_progress(const struct ksl_feed *feed)
{
	if (feed->bytes_taken >= feed->bytes_in_all)
		return 1;
	return (double)feed->bytes_taken / (double)feed->bytes_in_all;
}

void ksl_feed_free(struct ksl_feed *feed)
{
	if (!feed)
		return;
	ksl_read_ahead_stop(feed->ahead);
	for (size_t i = 0; i < feed->channel_count; i++) {
		ksl_scan_release(&feed->channels[i].reader.scan);
		for (size_t slot = 0; slot < MAX_DEPTH; slot++)
			ksl_buffer_release(&feed->channels[i].batches[slot].pages);
	}
	for (size_t i = 0; i < KSL_MAX_THREADS; i++)
		ksl_unpacker_release(&feed->unpackers[i]);
	free(feed);
}
