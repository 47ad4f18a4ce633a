// SPDX-License-Identifier: LGPL-2.1-only
#include "readers/tracedat/feed.h"

#include <pthread.h>
#include <stdlib.h>

#define MAX_DEPTH 4
#define LARGEST_BATCH (256 * 1024)
/* For the batches of all channels together. Only huge pages or blocks lead past the first. */
#define USUAL_MEMORY ((size_t)8 << 20)
#define MEMORY_LIMIT ((size_t)1 << 30)
/* Less than this many bytes of pages are read sooner than a thread pays off. */
#define WORTH_A_THREAD (8 << 20)
#define USUAL_COMPRESSION 8
#define MOST_CHANNELS_TO_READ_AHEAD 512

struct channel {
	struct ksl_batch_reader reader;
	struct ksl_batch batches[MAX_DEPTH];
	uint64_t filled, taken, returned; /* counts of batches */
	bool busy, ended, queued;
	struct channel *next_in_queue;
};

struct ksl_feed {
	struct channel *channels;
	size_t channel_count, depth;
	struct ksl_batch_sizes sizes;
	uint64_t bytes_taken, bytes_in_all;
	struct ksl_unpacker own_unpacker, helper_unpacker;
	bool has_helper;
	pthread_t helper;

	/* Guards what follows, and the counts and flags of the channels. */
	pthread_mutex_t lock;
	pthread_cond_t changed;
	struct channel *queue, **queue_end;
	bool stopping;
};

static bool can_fill(const struct ksl_feed *feed, const struct channel *channel)
{
	return !channel->busy && !channel->ended &&
	       channel->filled - channel->returned < feed->depth;
}

static void enqueue(struct ksl_feed *feed, struct channel *channel)
{
	if (channel->queued || !can_fill(feed, channel))
		return;
	channel->queued = true;
	channel->next_in_queue = NULL;
	*feed->queue_end = channel;
	feed->queue_end = &channel->next_in_queue;
}

static struct channel *dequeue(struct ksl_feed *feed)
{
	while (feed->queue) {
		struct channel *channel = feed->queue;

		feed->queue = channel->next_in_queue;
		if (!feed->queue)
			feed->queue_end = &feed->queue;
		channel->queued = false;
		if (can_fill(feed, channel))
			return channel;
	}
	return NULL;
}

/* Fills a batch of `channel` or, with none, waits for the other thread. The lock is held. */
static void fill_or_wait(struct ksl_feed *feed, struct channel *channel,
			 struct ksl_unpacker *unpacker)
{
	if (!channel) {
		pthread_cond_wait(&feed->changed, &feed->lock);
		return;
	}

	struct ksl_batch *batch = &channel->batches[channel->filled % feed->depth];

	channel->busy = true;
	pthread_mutex_unlock(&feed->lock);
	ksl_batch_read(&channel->reader, unpacker, feed->sizes, batch);
	pthread_mutex_lock(&feed->lock);
	channel->busy = false;
	channel->ended = batch->is_last;
	channel->filled++;
	enqueue(feed, channel);
	pthread_cond_signal(&feed->changed);
}

static void *read_ahead(void *argument)
{
	struct ksl_feed *feed = argument;

	pthread_mutex_lock(&feed->lock);
	while (!feed->stopping)
		fill_or_wait(feed, dequeue(feed), &feed->helper_unpacker);
	pthread_mutex_unlock(&feed->lock);
	return NULL;
}

const struct ksl_batch *ksl_feed_next(struct ksl_feed *feed, size_t index)
{
	struct channel *channel = &feed->channels[index];

	pthread_mutex_lock(&feed->lock);
	channel->returned = channel->taken;
	enqueue(feed, channel);
	while (channel->filled == channel->taken)
		fill_or_wait(feed, channel->busy ? dequeue(feed) : channel, &feed->own_unpacker);

	const struct ksl_batch *batch = &channel->batches[channel->taken++ % feed->depth];

	pthread_mutex_unlock(&feed->lock);
	pthread_cond_signal(&feed->changed);
	feed->bytes_taken += batch->file_bytes;
	return batch;
}

static bool plan(struct ksl_feed *feed, const struct ksl_dat_file *file, struct ksl_error *error)
{
	size_t count = KSL_MAX(file->readable.count, 1), largest_page = 0;
	uint64_t page_bytes = 0;

	for (size_t i = 0; i < file->readable.count; i++) {
		const struct ksl_dat_stream *stream = file->readable.items[i];

		feed->bytes_in_all += stream->size;
		page_bytes += stream->size * (stream->buffer->compressed ? USUAL_COMPRESSION : 1);
		largest_page = KSL_MAX(largest_page, stream->buffer->page_size);
	}
	feed->depth = 1;
	if (page_bytes >= WORTH_A_THREAD && count <= MOST_CHANNELS_TO_READ_AHEAD)
		feed->depth = count * MAX_DEPTH * LARGEST_BATCH <= USUAL_MEMORY ? MAX_DEPTH : 2;
	feed->sizes.limit = KSL_MIN(MEMORY_LIMIT / count / feed->depth, KSL_MAX_BLOCK);
	feed->sizes.usual = KSL_MIN(USUAL_MEMORY / count / feed->depth,
				    feed->depth > 1 ? LARGEST_BATCH : LARGEST_BATCH / 4);
	return largest_page <= feed->sizes.limit ||
	       KSL_FAIL(error, "%zu CPUs with pages of %zu bytes are above the limit of 1 GiB",
			count, largest_page);
}

struct ksl_feed *ksl_feed_new(const struct ksl_dat_file *file, struct ksl_error *error)
{
	struct ksl_feed *feed = malloc(sizeof(*feed));

	if (!feed) {
		ksl_no_memory(error);
		return NULL;
	}
	*feed = (struct ksl_feed){
		.channels = ksl_array_new(file->readable.count, sizeof(struct channel)),
		.own_unpacker.method = file->unpacker.method,
		.helper_unpacker.method = file->unpacker.method,
		.lock = PTHREAD_MUTEX_INITIALIZER,
		.changed = PTHREAD_COND_INITIALIZER,
		.queue_end = &feed->queue};
	if (!(feed->channels ? plan(feed, file, error) : ksl_no_memory(error))) {
		ksl_feed_free(feed);
		return NULL;
	}
	feed->channel_count = file->readable.count;
	for (size_t i = 0; i < feed->channel_count; i++) {
		feed->channels[i].reader = ksl_batch_reader(file, file->readable.items[i]);
		enqueue(feed, &feed->channels[i]);
	}
	/* Without the thread, the walk reads each batch itself. */
	feed->has_helper =
		feed->depth > 1 && pthread_create(&feed->helper, NULL, read_ahead, feed) == 0;
	return feed;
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
	if (feed->has_helper) {
		pthread_mutex_lock(&feed->lock);
		feed->stopping = true;
		pthread_cond_signal(&feed->changed);
		pthread_mutex_unlock(&feed->lock);
		pthread_join(feed->helper, NULL);
	}
	for (size_t i = 0; i < feed->channel_count; i++) {
		ksl_scan_release(&feed->channels[i].reader.scan);
		for (size_t slot = 0; slot < MAX_DEPTH; slot++)
			ksl_buffer_release(&feed->channels[i].batches[slot].pages);
	}
	ksl_unpacker_release(&feed->own_unpacker);
	ksl_unpacker_release(&feed->helper_unpacker);
	pthread_cond_destroy(&feed->changed);
	pthread_mutex_destroy(&feed->lock);
	free(feed->channels);
	free(feed);
}
