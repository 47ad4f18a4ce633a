// SPDX-License-Identifier: LGPL-2.1-only
#include "readers/ctf/feed.h"

#include "readers/read-ahead.h"

#include <stdatomic.h>
#include <stdlib.h>

#define MAX_DEPTH 4
#define FRAMES_AHEAD 512 /* of all streams together */
/* Fewer bytes of streams are decoded sooner than another decoder starts. */
#define WORTH_A_DECODER (4 << 20)

struct decoder {
	pthread_mutex_t lock;		 /* held from a request to its answer */
	struct ksl_ctf_process *process; /* NULL before its first frame and after a crash */
	uint64_t starts;
	size_t skips_sent;
};

struct channel {
	struct ksl_ctf_frame slots[MAX_DEPTH];
	uint64_t frames;
	uint64_t decoder_starts; /* when its last frame came */
};

struct ksl_ctf_feed {
	const struct ksl_ctf *ctf;
	struct ksl_read_ahead *ahead;
	uint32_t *skipped_types;
	atomic_size_t skip_count;
	size_t decoder_count;
	struct decoder decoders[KSL_MAX_THREADS];
	struct channel channels[];
};

static void stop(struct decoder *decoder)
{
	ksl_ctf_stop(decoder->process);
	decoder->process = NULL;
}

static bool start(const struct ksl_ctf *ctf, struct decoder *decoder, struct ksl_error *error)
{
	const struct ksl_buffer *known = &ctf->description;
	struct ksl_buffer description = {0};

	decoder->starts++;
	decoder->skips_sent = 0;
	decoder->process = ksl_ctf_start(&ctf->folders, &description, error);
	if (decoder->process && (description.count != known->count ||
				 memcmp(description.items, known->items, known->count) != 0)) {
		ksl_error_set(error, "the trace has changed since it was opened");
		stop(decoder);
	}
	ksl_buffer_release(&description);
	return decoder->process != NULL;
}

static bool fetch(struct ksl_ctf_feed *feed, struct decoder *decoder, uint32_t stream,
		  struct ksl_ctf_frame *frame)
{
	struct channel *channel = &feed->channels[stream];

	if (!decoder->process && !start(feed->ctf, decoder, &frame->error))
		return false;
	while (decoder->skips_sent < feed->skip_count)
		ksl_ctf_ask(decoder->process,
			    (struct ksl_ctf_request){KSL_CTF_SKIP,
						     feed->skipped_types[decoder->skips_sent++]});
	/* After a crash the other streams are decoded again up to where they were. */
	for (uint64_t i = 0; channel->decoder_starts != decoder->starts && i < channel->frames; i++)
		ksl_ctf_ask(decoder->process, (struct ksl_ctf_request){KSL_CTF_DISCARD, stream});
	ksl_ctf_ask(decoder->process, (struct ksl_ctf_request){KSL_CTF_READ, stream});
	channel->decoder_starts = decoder->starts;
	channel->frames++;
	if (!ksl_ctf_receive(decoder->process, &frame->bytes, &frame->error))
		stop(decoder);
	return decoder->process != NULL;
}

/* A stream that has ended only says so again. */
static bool fill(void *context, size_t stream, size_t slot, size_t thread)
{
	struct ksl_ctf_feed *feed = context;
	struct decoder *decoder = &feed->decoders[stream % feed->decoder_count];
	struct ksl_ctf_frame *frame = &feed->channels[stream].slots[slot];

	(void)thread;
	pthread_mutex_lock(&decoder->lock);
	frame->failed = !fetch(feed, decoder, (uint32_t)stream, frame);
	pthread_mutex_unlock(&decoder->lock);
	return !frame->failed;
}

const struct ksl_ctf_frame *ksl_ctf_feed_next(struct ksl_ctf_feed *feed, size_t stream)
{
	return &feed->channels[stream].slots[ksl_read_ahead_next(feed->ahead, stream)];
}

void ksl_ctf_feed_skip(struct ksl_ctf_feed *feed, uint32_t type)
{
	feed->skipped_types[feed->skip_count] = type;
	feed->skip_count++;
}

static size_t depth_for(const struct ksl_ctf *ctf)
{
	if (ctf->folders.bytes < WORTH_A_DECODER || !ctf->streams.count ||
	    ctf->streams.count > FRAMES_AHEAD)
		return 1;
	return KSL_MIN(FRAMES_AHEAD / ctf->streams.count, MAX_DEPTH);
}

static size_t decoders_for(const struct ksl_ctf *ctf)
{
	size_t most = KSL_MIN(ksl_usable_cores(), ctf->streams.count);

	return depth_for(ctf) > 1 ? (size_t)KSL_MIN(ctf->folders.bytes / WORTH_A_DECODER, most) : 1;
}

static bool start_reading(struct ksl_ctf_feed *feed, size_t type_count)
{
	feed->skipped_types = ksl_array_new(type_count, sizeof(*feed->skipped_types));
	if (feed->skipped_types)
		feed->ahead = ksl_read_ahead_start(
			(struct ksl_read_ahead_plan){.channels = feed->ctf->streams.count,
						     .depth = depth_for(feed->ctf),
						     .fill = fill,
						     .context = feed});
	return feed->ahead != NULL;
}

struct ksl_ctf_feed *ksl_ctf_feed_new(struct ksl_ctf *ctf, size_t type_count,
				      struct ksl_error *error)
{
	struct ksl_ctf_feed *feed =
		calloc(1, sizeof(*feed) + ctf->streams.count * sizeof(struct channel));

	if (!feed) {
		ksl_no_memory(error);
		return NULL;
	}
	feed->ctf = ctf;
	feed->decoder_count = decoders_for(ctf);
	for (size_t i = 0; i < feed->decoder_count; i++)
		feed->decoders[i].lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
	feed->decoders[0].process = atomic_exchange(&ctf->unused, NULL);
	if ((feed->decoders[0].process || start(ctf, &feed->decoders[0], error)) &&
	    (start_reading(feed, type_count) || ksl_no_memory(error)))
		return feed;
	ksl_ctf_feed_free(feed);
	return NULL;
}

void ksl_ctf_feed_free(struct ksl_ctf_feed *feed)
{
	if (!feed)
		return;
	ksl_read_ahead_stop(feed->ahead);
	for (size_t i = 0; i < feed->decoder_count; i++) {
		stop(&feed->decoders[i]);
		pthread_mutex_destroy(&feed->decoders[i].lock);
	}
	for (size_t i = 0; i < feed->ctf->streams.count; i++) {
		for (size_t slot = 0; slot < MAX_DEPTH; slot++)
			ksl_buffer_release(&feed->channels[i].slots[slot].bytes);
	}
	free(feed->skipped_types);
	free(feed);
}
