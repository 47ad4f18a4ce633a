// SPDX-License-Identifier: LGPL-2.1-only

/* A lane for each CPU. It merges those of the CPU's pieces whose times overlap. */
#include "readers/perf/file.h"
#include "readers/perf/sample.h"

#include <stdlib.h>

struct open_piece {
	struct ksl_perf_sample sample; /* its earliest that the lane has not passed */
	size_t order;
	int64_t lost; /* before that sample */
	size_t at;
	KSL_ARRAY(char) bytes;
};

struct lane {
	struct ksl_lane base; /* its event's time is INT64_MIN before the first event */
	struct walk *walk;
	const struct ksl_perf_cpu *cpu;
	size_t next_piece;
	/* The first `open` are a heap. The others keep their memory for the next pieces. */
	KSL_ARRAY(struct open_piece) pieces;
	size_t open;
	int64_t lost; /* since the last event */
	struct ksl_buffer chained;
};

struct walk {
	struct ksl_cursor *cursor;
	const struct ksl_perf_file *file;
	struct ksl_perf_parser parser;
	uint64_t bytes_read;
	struct lane lanes[];
};

static void add_damage(struct lane *lane, const char *problem)
{
	lane->lost = KSL_LOST_UNCOUNTED;
	ksl_cursor_warn(lane->walk->cursor, KSL_DAMAGE, "some events of CPU %d cannot be read: %s",
			lane->base.event.cpu, problem);
}

/* The file may have changed since it was opened, so nothing is taken on trust. */
static inline __attribute__((always_inline)) bool next_sample(struct lane *lane,
							      struct open_piece *piece)
{
	struct walk *walk = lane->walk;

	while (piece->bytes.count - piece->at >= KSL_PERF_HEADER_SIZE) {
		struct ksl_perf_record record =
			ksl_perf_record_at(piece->bytes.items + piece->at, walk->file->swap);

		if (record.size < KSL_PERF_HEADER_SIZE ||
		    record.size > piece->bytes.count - piece->at) {
			add_damage(lane, "the file has changed since it was opened");
			break;
		}
		piece->at += record.size;
		if (record.type == KSL_PERF_SAMPLE &&
		    ksl_perf_parse_sample(&walk->parser, &record, &piece->sample) ==
			    KSL_PERF_TRACEPOINT &&
		    piece->sample.cpu == lane->base.event.cpu)
			return true;
	}
	return false;
}

static inline bool precedes(int64_t time, size_t order, const struct open_piece *other)
{
	return time < other->sample.time || (time == other->sample.time && order < other->order);
}

/* Exchanges two pieces if the one at `later` is in fact the earlier. */
static bool put_in_order(struct open_piece *heap, size_t earlier, size_t later)
{
	struct open_piece moved = heap[later];

	if (!precedes(moved.sample.time, moved.order, &heap[earlier]))
		return false;
	heap[later] = heap[earlier];
	heap[earlier] = moved;
	return true;
}

static void sift_down(struct lane *lane)
{
	struct open_piece *heap = lane->pieces.items;

	for (size_t at = 0, child = 1; child < lane->open; at = child, child = 2 * at + 1) {
		child += child + 1 < lane->open &&
			 precedes(heap[child + 1].sample.time, heap[child + 1].order, &heap[child]);
		if (!put_in_order(heap, at, child))
			break;
	}
}

static void close_first_piece(struct lane *lane)
{
	struct open_piece *heap = lane->pieces.items, done = heap[0];

	heap[0] = heap[--lane->open];
	heap[lane->open] = done;
}

static const char *read_piece(struct lane *lane, const struct ksl_perf_piece *place)
{
	const struct ksl_perf_file *file = lane->walk->file;

	if (!KSL_COVER(lane->pieces, lane->open) ||
	    !KSL_RESERVE(lane->pieces.items[lane->open].bytes, place->size))
		return "out of memory";

	struct open_piece *piece = &lane->pieces.items[lane->open];

	piece->order = place->order;
	piece->lost = place->lost;
	piece->at = 0;
	piece->bytes.count = place->size;
	return ksl_read_at(place->unpacked ? fileno(file->unpacked) : file->fd, piece->bytes.items,
			   place->size, place->offset);
}

static __attribute__((noinline)) void open_next_piece(struct lane *lane)
{
	const struct ksl_perf_piece *place = &lane->cpu->pieces.items[lane->next_piece++];
	const char *problem = read_piece(lane, place);

	lane->walk->bytes_read += place->size;
	if (problem)
		add_damage(lane, problem);
	if (problem || !next_sample(lane, &lane->pieces.items[lane->open]))
		return;
	for (size_t at = lane->open++;
	     at > 0 && put_in_order(lane->pieces.items, (at - 1) / 2, at);)
		at = (at - 1) / 2;
}

static inline bool next_piece_is_due(const struct lane *lane)
{
	if (lane->next_piece == lane->cpu->pieces.count)
		return false;

	const struct ksl_perf_piece *next = &lane->cpu->pieces.items[lane->next_piece];

	return !lane->open || precedes(next->first_time, next->order, lane->pieces.items);
}

/* Brings the CPU's next sample to the top of the heap. False if there is none. */
static inline bool step(struct lane *lane)
{
	if (lane->open && !next_sample(lane, lane->pieces.items))
		close_first_piece(lane);
	if (lane->open > 1)
		sift_down(lane);
	while (next_piece_is_due(lane))
		open_next_piece(lane);
	return lane->open > 0;
}

static inline bool decode(struct lane *lane, const struct ksl_perf_sample *sample)
{
	const struct ksl_perf_file *file = lane->walk->file;
	struct ksl_event *event = &lane->base.event;

	if (!ksl_tracepoints_decode(&file->points, (const uint8_t *)sample->fields.bytes,
				    (uint32_t)sample->fields.length, event))
		add_damage(lane, "they fit none of the file's event formats");
	else if (file->chains.by_type.count &&
		 !ksl_perf_chains_attach(&file->chains, sample->chain, file->swap, &lane->chained,
					 event))
		add_damage(lane, "out of memory");
	else
		return true;
	return false;
}

static void close_gap(struct lane *lane, int64_t start, int64_t end)
{
	if (lane->lost)
		ksl_cursor_add_gap(lane->walk->cursor,
				   (struct ksl_gap){lane->base.event.cpu, start, end, lane->lost});
	lane->lost = 0;
}

static void end_lane(struct lane *lane)
{
	const struct ksl_perf_index *index = &lane->walk->file->index;
	int64_t start = lane->base.event.time;

	ksl_perf_add_loss(&lane->lost, lane->cpu->lost);
	if (index->ends_early) {
		/* A CPU that was merely quiet is known to have been so for a while. */
		if (!lane->lost && index->complete_until)
			start = KSL_MAX(start, index->complete_until);
		lane->lost = KSL_LOST_UNCOUNTED;
	}
	close_gap(lane, start, INT64_MAX);
}

static bool advance(struct ksl_lane *base)
{
	struct lane *lane = (struct lane *)base;

	while (step(lane)) {
		struct open_piece *piece = lane->pieces.items;

		if (piece->lost)
			ksl_perf_add_loss(&lane->lost, piece->lost);
		piece->lost = 0;
		if (!decode(lane, &piece->sample))
			continue;
		base->event.lost = lane->lost;
		close_gap(lane, base->event.time, piece->sample.time);
		base->event.time = piece->sample.time;
		return true;
	}
	end_lane(lane);
	return false;
}

void *ksl_perf_walk_begin(struct ksl_trace *trace, struct ksl_cursor *cursor,
			  struct ksl_error *error)
{
	const struct ksl_perf_file *file = trace->source_data;
	struct walk *walk = calloc(1, sizeof(*walk) + file->index.cpus.count * sizeof(struct lane));

	if (!walk) {
		ksl_no_memory(error);
		return NULL;
	}
	walk->cursor = cursor;
	walk->file = file;
	walk->parser.attrs = &file->attrs;
	for (size_t cpu = 0; cpu < file->index.cpus.count; cpu++) {
		walk->lanes[cpu] =
			(struct lane){.base.event = {.time = INT64_MIN, .cpu = (int16_t)cpu},
				      .base.advance = advance,
				      .walk = walk,
				      .cpu = &file->index.cpus.items[cpu]};
		if (!ksl_cursor_add_lane(cursor, &walk->lanes[cpu].base)) {
			ksl_no_memory(error);
			ksl_perf_walk_end(walk);
			return NULL;
		}
	}
	return walk;
}

double ksl_perf_walk_progress(const void *state)
{
	const struct walk *walk = state;
	uint64_t all = walk->file->index.bytes;

	return all ? (double)walk->bytes_read / (double)all : 1;
}

void ksl_perf_walk_end(void *state)
{
	struct walk *walk = state;

	for (size_t cpu = 0; cpu < walk->file->index.cpus.count; cpu++) {
		struct lane *lane = &walk->lanes[cpu];

		for (size_t i = 0; i < lane->pieces.count; i++)
			free(lane->pieces.items[i].bytes.items);
		free(lane->pieces.items);
		ksl_buffer_release(&lane->chained);
	}
	free(walk);
}
