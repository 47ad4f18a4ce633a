// SPDX-License-Identifier: LGPL-2.1-only
#include "readers/perf/loader.h"

#include "readers/perf/sample.h"

#include <pthread.h>
#include <stdlib.h>

#define MAX_DEPTH 8
#define PIECES_AHEAD 512 /* of all CPUs together */

struct channel {
	const struct ksl_perf_cpu *cpu;
	struct ksl_perf_load loads[MAX_DEPTH];
	size_t filled, taken; /* counts of pieces */
	bool busy;
};

struct ksl_perf_loader {
	const struct ksl_perf_file *file;
	size_t depth;
	struct ksl_perf_parser own_parser, helper_parser;
	bool has_helper;
	pthread_t helper;

	/* Guards what follows. */
	pthread_mutex_t lock;
	pthread_cond_t changed;
	bool stopping;
	struct channel channels[];
};

static struct ksl_perf_entry entry_of(const struct ksl_perf_sample *sample, const char *bytes)
{
	return (struct ksl_perf_entry){
		sample->time, (uint16_t)(sample->fields.bytes - bytes),
		(uint16_t)sample->fields.length,
		(uint16_t)(sample->chain.length ? sample->chain.bytes - bytes : 0),
		(uint16_t)sample->chain.length};
}

/* The file may have changed since it was opened, so nothing is taken on trust. */
static const char *find_samples(struct ksl_perf_parser *parser, const struct ksl_perf_piece *piece,
				struct ksl_perf_load *load)
{
	const char *bytes = load->bytes.items;
	size_t at = 0;

	while (piece->size - at >= KSL_PERF_HEADER_SIZE) {
		struct ksl_perf_record record = ksl_perf_record_at(bytes + at, parser->attrs->swap);
		struct ksl_perf_sample sample;

		if (record.size < KSL_PERF_HEADER_SIZE || record.size > piece->size - at)
			break;
		at += record.size;
		if (record.type == KSL_PERF_SAMPLE &&
		    ksl_perf_parse_sample(parser, &record, &sample) == KSL_PERF_TRACEPOINT &&
		    sample.cpu == piece->cpu && !KSL_PUSH(load->entries, entry_of(&sample, bytes)))
			return "out of memory";
	}
	return at == piece->size && load->entries.count
		       ? NULL
		       : "the file has changed since it was opened";
}

static const char *read_piece(const struct ksl_perf_file *file, struct ksl_perf_parser *parser,
			      const struct ksl_perf_piece *piece, struct ksl_perf_load *load)
{
	load->entries.count = 0;
	if (!KSL_RESERVE(load->bytes, piece->size))
		return "out of memory";

	const char *problem = ksl_read_at(piece->unpacked ? fileno(file->unpacked) : file->fd,
					  load->bytes.items, piece->size, piece->offset);

	return problem ? problem : find_samples(parser, piece, load);
}

/* Loads a piece of `channel` or, with none, waits for the other thread. The lock is held. */
static void load_or_wait(struct ksl_perf_loader *loader, struct channel *channel,
			 struct ksl_perf_parser *parser)
{
	if (!channel) {
		pthread_cond_wait(&loader->changed, &loader->lock);
		return;
	}

	struct ksl_perf_load *load = &channel->loads[channel->filled % loader->depth];
	const struct ksl_perf_piece *piece = &channel->cpu->pieces.items[channel->filled];

	channel->busy = true;
	pthread_mutex_unlock(&loader->lock);
	load->problem = read_piece(loader->file, parser, piece, load);
	pthread_mutex_lock(&loader->lock);
	channel->busy = false;
	channel->filled++;
	pthread_cond_signal(&loader->changed);
}

static struct channel *find_most_urgent(struct ksl_perf_loader *loader)
{
	struct channel *found = NULL;
	int64_t earliest = INT64_MAX;

	for (size_t i = 0; i < loader->file->index.cpus.count; i++) {
		struct channel *channel = &loader->channels[i];

		if (channel->busy || channel->filled == channel->cpu->pieces.count ||
		    channel->filled - channel->taken == loader->depth ||
		    channel->cpu->pieces.items[channel->filled].first_time >= earliest)
			continue;
		found = channel;
		earliest = channel->cpu->pieces.items[channel->filled].first_time;
	}
	return found;
}

static void *load_ahead(void *argument)
{
	struct ksl_perf_loader *loader = argument;

	pthread_mutex_lock(&loader->lock);
	while (!loader->stopping)
		load_or_wait(loader, find_most_urgent(loader), &loader->helper_parser);
	pthread_mutex_unlock(&loader->lock);
	return NULL;
}

void ksl_perf_loader_next(struct ksl_perf_loader *loader, size_t cpu, struct ksl_perf_load *load)
{
	struct channel *channel = &loader->channels[cpu];
	struct ksl_perf_load used = *load;

	pthread_mutex_lock(&loader->lock);
	while (channel->filled == channel->taken)
		load_or_wait(loader, channel->busy ? NULL : channel, &loader->own_parser);

	struct ksl_perf_load *slot = &channel->loads[channel->taken++ % loader->depth];
	bool runs_low = channel->filled - channel->taken <= loader->depth / 2;

	*load = *slot;
	*slot = used;
	pthread_mutex_unlock(&loader->lock);
	if (runs_low)
		pthread_cond_signal(&loader->changed);
}

/* Handing over a small piece takes longer than reading it. */
static bool is_worth_a_thread(const struct ksl_perf_index *index)
{
	uint64_t pieces = 0;

	for (size_t i = 0; i < index->cpus.count; i++)
		pieces += index->cpus.items[i].pieces.count;
	return index->bytes >= KSL_PERF_WORTH_A_THREAD && index->cpus.count <= PIECES_AHEAD &&
	       index->bytes >= pieces * (KSL_PERF_PIECE_SIZE / 16);
}

struct ksl_perf_loader *ksl_perf_loader_new(const struct ksl_perf_file *file)
{
	size_t cpus = file->index.cpus.count;
	struct ksl_perf_loader *loader = calloc(1, sizeof(*loader) + cpus * sizeof(struct channel));

	if (!loader)
		return NULL;
	loader->file = file;
	loader->depth = 1;
	loader->own_parser.attrs = loader->helper_parser.attrs = &file->attrs;
	loader->lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
	loader->changed = (pthread_cond_t)PTHREAD_COND_INITIALIZER;
	for (size_t i = 0; i < cpus; i++)
		loader->channels[i].cpu = &file->index.cpus.items[i];
	if (cpus && is_worth_a_thread(&file->index)) {
		loader->depth = KSL_MIN(PIECES_AHEAD / cpus, MAX_DEPTH);
		loader->has_helper = pthread_create(&loader->helper, NULL, load_ahead, loader) == 0;
	}
	return loader;
}

void ksl_perf_load_release(struct ksl_perf_load *load)
{
	free(load->bytes.items);
	free(load->entries.items);
}

void ksl_perf_loader_free(struct ksl_perf_loader *loader)
{
	if (!loader)
		return;
	pthread_mutex_lock(&loader->lock);
	loader->stopping = true;
	pthread_cond_signal(&loader->changed);
	pthread_mutex_unlock(&loader->lock);
	if (loader->has_helper)
		pthread_join(loader->helper, NULL);
	for (size_t i = 0; i < loader->file->index.cpus.count; i++) {
		for (size_t slot = 0; slot < loader->depth; slot++)
			ksl_perf_load_release(&loader->channels[i].loads[slot]);
	}
	pthread_cond_destroy(&loader->changed);
	pthread_mutex_destroy(&loader->lock);
	free(loader);
}
