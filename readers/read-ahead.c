// SPDX-License-Identifier: LGPL-2.1-only
#include "readers/read-ahead.h"

#include <pthread.h>
#include <stdint.h>
#include <stdlib.h>

struct channel {
	uint64_t filled, taken, returned; /* counts of slots */
	bool busy, ended, queued;
	struct channel *next_in_queue;
};

struct ksl_read_ahead {
	struct ksl_read_ahead_plan plan;
	bool has_helper;
	pthread_t helper;

	/* Guards what follows. */
	pthread_mutex_t lock;
	pthread_cond_t changed;
	bool stopping;
	struct channel *queue, **queue_end;
	struct channel channels[];
};

static bool can_fill(const struct ksl_read_ahead *ahead, const struct channel *channel)
{
	return !channel->busy && !channel->ended &&
	       channel->filled - channel->returned < ahead->plan.depth;
}

static void enqueue(struct ksl_read_ahead *ahead, struct channel *channel)
{
	if (channel->queued || !can_fill(ahead, channel))
		return;
	channel->queued = true;
	channel->next_in_queue = NULL;
	*ahead->queue_end = channel;
	ahead->queue_end = &channel->next_in_queue;
}

static struct channel *dequeue(struct ksl_read_ahead *ahead)
{
	while (ahead->queue) {
		struct channel *channel = ahead->queue;

		ahead->queue = channel->next_in_queue;
		if (!ahead->queue)
			ahead->queue_end = &ahead->queue;
		channel->queued = false;
		if (can_fill(ahead, channel))
			return channel;
	}
	return NULL;
}

/* Fills a slot of `channel` or, with none, waits for the other thread. The lock is held. */
static void fill_or_wait(struct ksl_read_ahead *ahead, struct channel *channel,
			 enum ksl_filler filler)
{
	if (!channel) {
		pthread_cond_wait(&ahead->changed, &ahead->lock);
		return;
	}

	size_t slot = channel->filled % ahead->plan.depth;

	channel->busy = true;
	pthread_mutex_unlock(&ahead->lock);

	bool has_more = ahead->plan.fill(ahead->plan.context, (size_t)(channel - ahead->channels),
					 slot, filler);

	pthread_mutex_lock(&ahead->lock);
	channel->busy = false;
	channel->ended = !has_more;
	channel->filled++;
	enqueue(ahead, channel);
	pthread_cond_signal(&ahead->changed);
}

static void *help(void *argument)
{
	struct ksl_read_ahead *ahead = argument;

	pthread_mutex_lock(&ahead->lock);
	while (!ahead->stopping)
		fill_or_wait(ahead, dequeue(ahead), KSL_HELPER);
	pthread_mutex_unlock(&ahead->lock);
	return NULL;
}

size_t ksl_read_ahead_next(struct ksl_read_ahead *ahead, size_t index)
{
	struct channel *channel = &ahead->channels[index];

	pthread_mutex_lock(&ahead->lock);
	channel->returned = channel->taken;
	enqueue(ahead, channel);
	while (channel->filled == channel->taken)
		fill_or_wait(ahead, channel->busy ? dequeue(ahead) : channel, KSL_WALKER);

	size_t slot = channel->taken++ % ahead->plan.depth;
	/* Waking the helper costs a syscall, so it gets several slots to fill at a time. */
	bool runs_low = channel->filled - channel->taken <= ahead->plan.depth / 2;

	pthread_mutex_unlock(&ahead->lock);
	if (runs_low)
		pthread_cond_signal(&ahead->changed);
	return slot;
}

struct ksl_read_ahead *ksl_read_ahead_start(struct ksl_read_ahead_plan plan)
{
	struct ksl_read_ahead *ahead =
		calloc(1, sizeof(*ahead) + plan.channels * sizeof(struct channel));

	if (!ahead)
		return NULL;
	ahead->plan = plan;
	ahead->lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
	ahead->changed = (pthread_cond_t)PTHREAD_COND_INITIALIZER;
	ahead->queue_end = &ahead->queue;
	for (size_t i = 0; i < plan.channels; i++)
		enqueue(ahead, &ahead->channels[i]);
	/* Without the thread, the walk fills each slot itself. */
	ahead->has_helper =
		plan.depth > 1 && pthread_create(&ahead->helper, NULL, help, ahead) == 0;
	return ahead;
}

void ksl_read_ahead_stop(struct ksl_read_ahead *ahead)
{
	if (!ahead)
		return;
	if (ahead->has_helper) {
		pthread_mutex_lock(&ahead->lock);
		ahead->stopping = true;
		pthread_cond_signal(&ahead->changed);
		pthread_mutex_unlock(&ahead->lock);
		pthread_join(ahead->helper, NULL);
	}
	pthread_cond_destroy(&ahead->changed);
	pthread_mutex_destroy(&ahead->lock);
	free(ahead);
}
