// SPDX-License-Identifier: LGPL-2.1-only
#include "readers/perf/loader.h"

#include "readers/perf/sample.h"
#include "readers/read-ahead.h"

#include <stdlib.h>

#define MAX_DEPTH 8
#define PIECES_AHEAD 512 /* of all CPUs together */

struct channel {
	struct ksl_perf_load loads[MAX_DEPTH];
	size_t next_piece;
};

struct ksl_perf_loader {
	const struct ksl_perf_file *file;
	struct ksl_perf_parser parsers[KSL_MAX_THREADS];
	struct ksl_read_ahead *ahead;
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

static bool fill(void *context, size_t cpu, size_t slot, size_t thread)
{
	struct ksl_perf_loader *loader = context;
	const struct ksl_perf_cpu *known = &loader->file->index.cpus.items[cpu];
	struct channel *channel = &loader->channels[cpu];
	struct ksl_perf_load *load = &channel->loads[slot];

	if (channel->next_piece < known->pieces.count)
		load->problem = read_piece(loader->file, &loader->parsers[thread],
					   &known->pieces.items[channel->next_piece++], load);
	return channel->next_piece < known->pieces.count;
}

void ksl_perf_loader_next(struct ksl_perf_loader *loader, size_t cpu, struct ksl_perf_load *load)
{
	struct ksl_perf_load *slot =
		&loader->channels[cpu].loads[ksl_read_ahead_next(loader->ahead, cpu)];
	struct ksl_perf_load used = *load;

	*load = *slot;
	*slot = used;
}

/* Handing over a small piece takes longer than reading it. */
static bool is_worth_a_thread(const struct ksl_perf_index *index)
{
	uint64_t pieces = 0;

	for (size_t i = 0; i < index->cpus.count; i++)
		pieces += index->cpus.items[i].pieces.count;
	return index->bytes >= KSL_PERF_WORTH_A_THREAD && index->cpus.count <= PIECES_AHEAD / 2 &&
	       index->bytes >= pieces * (KSL_PERF_PIECE_SIZE / 16);
}

struct ksl_perf_loader *ksl_perf_loader_new(const struct ksl_perf_file *file)
{
	size_t cpus = file->index.cpus.count;
	struct ksl_perf_loader *loader = calloc(1, sizeof(*loader) + cpus * sizeof(struct channel));

	if (!loader)
		return NULL;
	loader->file = file;
	for (size_t i = 0; i < KSL_MAX_THREADS; i++)
		loader->parsers[i].attrs = &file->attrs;
	return loader;
}

void ksl_perf_loader_seek(struct ksl_perf_loader *loader, size_t cpu, size_t piece)
{
	loader->channels[cpu].next_piece = piece;
}

bool ksl_perf_loader_start(struct ksl_perf_loader *loader)
{
	const struct ksl_perf_file *file = loader->file;
	size_t cpus = file->index.cpus.count;

	loader->ahead = ksl_read_ahead_start((struct ksl_read_ahead_plan){
		.channels = cpus,
		.depth = cpus && is_worth_a_thread(&file->index)
				 ? KSL_MIN(PIECES_AHEAD / cpus, MAX_DEPTH)
				 : 1,
		.fill = fill,
		.context = loader});
	return loader->ahead != NULL;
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
	ksl_read_ahead_stop(loader->ahead);
	for (size_t i = 0; i < loader->file->index.cpus.count; i++) {
		for (size_t slot = 0; slot < MAX_DEPTH; slot++)
			ksl_perf_load_release(&loader->channels[i].loads[slot]);
	}
	free(loader);
}
