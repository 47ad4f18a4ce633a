// SPDX-License-Identifier: LGPL-2.1-only

/* A lane for each CPU. It merges those of the CPU's pieces whose times overlap. */
#include "readers/perf/loader.h"

#include <stdlib.h>

/* Another core may have loaded the samples. */
#define PREFETCH_DISTANCE 512
/* For the pieces whose times overlap, beyond the two that any CPU may have. */
#define MEMORY_LIMIT ((size_t)256 << 20)

struct open_piece {
	const struct ksl_perf_entry *entry, *end; /* the lane has passed those before `entry` */
	size_t index, order; /* among the CPU's pieces: by time, and in the file */
	int64_t lost;	     /* before that entry */
	struct ksl_perf_load load;
};

struct place {
	size_t first_open, piece; /* as indexes */
	ptrdiff_t entries_left;	  /* in that piece */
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
	struct ksl_perf_loader *loader;
	struct ksl_etm_walk *etm;
	uint64_t bytes_read;
	size_t bytes_held; /* by the pieces of all lanes */
	struct lane lanes[];
};

static void add_damage(struct lane *lane, const char *problem)
{
	lane->lost = KSL_LOST_UNCOUNTED;
	ksl_cursor_warn(lane->walk->cursor, KSL_DAMAGE, "some events of CPU %d cannot be read: %s",
			lane->base.event.cpu, problem);
}

static inline bool precedes(int64_t time, size_t order, const struct open_piece *other)
{
	return time < other->entry->time || (time == other->entry->time && order < other->order);
}

/* Exchanges two pieces if the one at `later` is in fact the earlier. */
static bool put_in_order(struct open_piece *heap, size_t earlier, size_t later)
{
	struct open_piece moved = heap[later];

	if (!precedes(moved.entry->time, moved.order, &heap[earlier]))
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
			 precedes(heap[child + 1].entry->time, heap[child + 1].order, &heap[child]);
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

static const char *make_room(struct lane *lane)
{
	const struct walk *walk = lane->walk;

	if (lane->open && walk->bytes_held > MEMORY_LIMIT + walk->file->index.cpus.count * 2 *
								    KSL_PERF_PIECE_SIZE)
		return "they are so far out of order that sorting them passes the limit of 256 MiB";
	return KSL_COVER(lane->pieces, lane->open) ? NULL : "out of memory";
}

static __attribute__((noinline)) void open_next_piece(struct lane *lane)
{
	const struct ksl_perf_piece *place = &lane->cpu->pieces.items[lane->next_piece++];
	const char *problem = make_room(lane);

	if (problem) {
		add_damage(lane, problem);
		lane->base.tell = NULL; /* a walk that resumes would get further */
		lane->next_piece = lane->cpu->pieces.count;
		lane->open = 0;
		return;
	}

	struct open_piece *piece = &lane->pieces.items[lane->open];

	lane->walk->bytes_held -= piece->load.bytes.capacity;
	ksl_perf_loader_next(lane->walk->loader, (size_t)place->cpu, &piece->load);
	lane->walk->bytes_held += piece->load.bytes.capacity;
	lane->walk->bytes_read += place->size;
	if (piece->load.problem) {
		add_damage(lane, piece->load.problem);
		return;
	}
	piece->entry = piece->load.entries.items;
	piece->end = piece->entry + piece->load.entries.count;
	piece->index = lane->next_piece - 1;
	piece->order = place->order;
	piece->lost = place->lost;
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
	if (lane->open && ++lane->pieces.items->entry == lane->pieces.items->end)
		close_first_piece(lane);
	if (lane->open > 1)
		sift_down(lane);
	while (next_piece_is_due(lane))
		open_next_piece(lane);
	return lane->open > 0;
}

static inline bool decode(struct lane *lane, const struct open_piece *piece)
{
	const struct ksl_perf_file *file = lane->walk->file;
	const struct ksl_perf_entry *entry = piece->entry;
	const uint8_t *fields = (const uint8_t *)piece->load.bytes.items + entry->fields_at;
	struct ksl_text chain = {piece->load.bytes.items + entry->chain_at, entry->chain_size};
	struct ksl_event *event = &lane->base.event;

	__builtin_prefetch(fields + PREFETCH_DISTANCE);
	__builtin_prefetch(fields + PREFETCH_DISTANCE + 64);
	if (!ksl_tracepoints_decode(&file->points, fields, entry->fields_size, event))
		add_damage(lane, "they fit none of the file's event formats");
	else if (file->chains.by_type.count &&
		 !ksl_perf_chains_attach(&file->chains, chain, file->swap, &lane->chained, event))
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

	ksl_add_loss(&lane->lost, lane->cpu->lost);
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
			ksl_add_loss(&lane->lost, piece->lost);
		piece->lost = 0;
		if (!decode(lane, piece))
			continue;
		base->event.lost = lane->lost;
		close_gap(lane, base->event.time, piece->entry->time);
		base->event.time = piece->entry->time;
		return true;
	}
	end_lane(lane);
	return false;
}

static bool tell(const struct ksl_lane *base, struct ksl_buffer *told)
{
	const struct lane *lane = (const struct lane *)base;
	const struct open_piece *heap = lane->pieces.items;
	struct place place = {heap->index, heap->index, heap->end - heap->entry};

	for (size_t i = 1; i < lane->open; i++)
		place.first_open = KSL_MIN(place.first_open, heap[i].index);
	ksl_buffer_add(told, &place, sizeof(place));
	return true;
}

/* Zeros if it has none. */
static struct place place_to_resume(const struct lane *lane)
{
	struct place place;

	ksl_cursor_copy_place(lane->walk->cursor, (size_t)lane->base.event.cpu, &place,
			      sizeof(place));
	return place;
}

/* The first advance of a walk that resumes. It reads the open pieces again up to the event. */
static bool resume(struct ksl_lane *base)
{
	struct lane *lane = (struct lane *)base;
	struct place place = place_to_resume(lane);

	base->advance = advance;
	while (advance(base)) {
		const struct open_piece *piece = lane->pieces.items;

		if (piece->index == place.piece && piece->end - piece->entry <= place.entries_left)
			return true;
	}
	return false;
}

static size_t first_piece(const struct lane *lane)
{
	size_t earlier = 0;
	int64_t time;

	if (!ksl_cursor_seeks_time(lane->walk->cursor, &time))
		return place_to_resume(lane).first_open;
	while (earlier < lane->cpu->pieces.count &&
	       lane->cpu->pieces.items[earlier].last_time < time)
		earlier++;
	return earlier ? earlier - 1 : 0;
}

static bool add_lanes(struct walk *walk)
{
	const struct ksl_perf_index *index = &walk->file->index;

	for (size_t cpu = 0; cpu < index->cpus.count; cpu++) {
		struct lane *lane = &walk->lanes[cpu];

		*lane = (struct lane){.base.event = {.time = INT64_MIN, .cpu = (int16_t)cpu},
				      .base.advance =
					      ksl_cursor_resumes(walk->cursor) ? resume : advance,
				      .base.tell = tell,
				      .walk = walk,
				      .cpu = &index->cpus.items[cpu]};
		lane->next_piece = first_piece(lane);
		ksl_perf_loader_seek(walk->loader, cpu, lane->next_piece);
		if (!ksl_cursor_add_lane(walk->cursor, &lane->base))
			return false;
	}
	return ksl_perf_loader_start(walk->loader);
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
	walk->loader = ksl_perf_loader_new(file);
	if (!walk->loader || !add_lanes(walk)) {
		ksl_no_memory(error);
		ksl_perf_walk_end(walk);
		return NULL;
	}
	for (size_t i = 0; i < file->index.thinned.count; i++)
		ksl_cursor_add_gap(cursor, file->index.thinned.items[i]);
	if (ksl_etm_begin(file->auxtrace.etm, cursor, &walk->etm, error))
		return walk;
	ksl_perf_walk_end(walk);
	return NULL;
}

double ksl_perf_walk_progress(const void *state)
{
	const struct walk *walk = state;
	uint64_t all = walk->file->index.bytes;

	return all ? (double)walk->bytes_read / (double)all : ksl_etm_progress(walk->etm);
}

void ksl_perf_walk_end(void *state)
{
	struct walk *walk = state;

	for (size_t cpu = 0; cpu < walk->file->index.cpus.count; cpu++) {
		struct lane *lane = &walk->lanes[cpu];

		for (size_t i = 0; i < lane->pieces.count; i++)
			ksl_perf_load_release(&lane->pieces.items[i].load);
		free(lane->pieces.items);
		ksl_buffer_release(&lane->chained);
	}
	ksl_perf_loader_free(walk->loader);
	ksl_etm_end(walk->etm);
	free(walk);
}
