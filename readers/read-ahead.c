// SPDX-License-Identifier: LGPL-2.1-only
#include "readers/read-ahead.h"

#include <stdint.h>
#include <stdlib.h>

struct channel {
	uint64_t filled, taken, returned; /* counts of slots */
	bool busy, ended, queued;
	struct channel *next_in_queue;
};

struct ksl_read_ahead {
	struct ksl_read_ahead_plan plan;
	struct ksl_helpers helpers;

	/* Guards what follows. */
	pthread_mutex_t lock;
	pthread_cond_t slot_filled; /* the walk waits for this */
	pthread_cond_t work_queued; /* the helpers wait for this */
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

/* The lock is held, except during the work itself. */
static void fill(struct ksl_read_ahead *ahead, struct channel *channel, size_t thread)
{
	size_t slot = channel->filled % ahead->plan.depth;

	channel->busy = true;
	pthread_mutex_unlock(&ahead->lock);

	bool has_more = ahead->plan.fill(ahead->plan.context, (size_t)(channel - ahead->channels),
					 slot, thread);

	pthread_mutex_lock(&ahead->lock);
	channel->busy = false;
	channel->ended = !has_more;
	channel->filled++;
	enqueue(ahead, channel);
}

static void help(size_t thread, void *context)
{
	struct ksl_read_ahead *ahead = context;

	pthread_mutex_lock(&ahead->lock);
	while (!ahead->stopping) {
		struct channel *channel = dequeue(ahead);

		if (!channel) {
			pthread_cond_wait(&ahead->work_queued, &ahead->lock);
			continue;
		}
		if (ahead->queue) /* there is work for another helper too */
			pthread_cond_signal(&ahead->work_queued);
		fill(ahead, channel, thread);
		pthread_cond_signal(&ahead->slot_filled);
	}
	pthread_mutex_unlock(&ahead->lock);
}

size_t ksl_read_ahead_next(struct ksl_read_ahead *ahead, size_t index)
{
	struct channel *channel = &ahead->channels[index];

	pthread_mutex_lock(&ahead->lock);
	channel->returned = channel->taken;
	enqueue(ahead, channel);
	while (channel->filled == channel->taken) {
		struct channel *next = channel->busy ? dequeue(ahead) : channel;

		if (next) {
			fill(ahead, next, 0);
			pthread_cond_signal(&ahead->work_queued);
		} else {
			pthread_cond_wait(&ahead->slot_filled, &ahead->lock);
		}
	}

	size_t slot = channel->taken++ % ahead->plan.depth;
	/* Waking a helper costs a syscall, so it gets several slots to fill at a time. */
	bool runs_low = channel->filled - channel->taken <= ahead->plan.depth / 2;

	pthread_mutex_unlock(&ahead->lock);
	if (runs_low)
		pthread_cond_signal(&ahead->work_queued);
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
	ahead->slot_filled = (pthread_cond_t)PTHREAD_COND_INITIALIZER;
	ahead->work_queued = (pthread_cond_t)PTHREAD_COND_INITIALIZER;
	ahead->queue_end = &ahead->queue;
	for (size_t i = 0; i < plan.channels; i++)
		enqueue(ahead, &ahead->channels[i]);
	/* Without helpers, the walk fills each slot itself. */
	ksl_helpers_start(&ahead->helpers, plan.depth > 1 ? plan.channels : 0, help, ahead);
	return ahead;
}

void ksl_read_ahead_stop(struct ksl_read_ahead *ahead)
{
	if (!ahead)
		return;
	pthread_mutex_lock(&ahead->lock);
	ahead->stopping = true;
	pthread_cond_broadcast(&ahead->work_queued);
	pthread_mutex_unlock(&ahead->lock);
	ksl_helpers_join(&ahead->helpers);
	pthread_cond_destroy(&ahead->slot_filled);
	pthread_cond_destroy(&ahead->work_queued);
	pthread_mutex_destroy(&ahead->lock);
	free(ahead);
}
