// SPDX-License-Identifier: LGPL-2.1-only
#include "readers/tracedat/walk.h"

#include "readers/facts.h"
#include "readers/tracedat/feed.h"
#include "readers/tracedat/page.h"
#include "readers/tracedat/ring.h"
#include "readers/tracedat/seek.h"
#include "readers/words.h"

#include <stdlib.h>

/* The pages were written by another core, or are too many for this one's cache. */
#define PREFETCH_DISTANCE 512

struct page_place {
	struct ksl_batch_start batch;
	size_t offset;	      /* in the batch */
	uint64_t time_before; /* where the page before it ended */
};

struct place {
	struct page_place page;
	ptrdiff_t bytes_after; /* the event, in its page */
};

struct lane {
	struct ksl_lane base; /* its event's time is INT64_MIN before the first event */
	struct ksl_page page;
	const struct ksl_tracepoints *points;
	const struct ksl_dat_clock *clock; /* NULL if it changes nothing */

	struct walk *walk;
	const struct ksl_dat_stream *stream;
	const struct ksl_batch *batch;
	struct ksl_text unread; /* of the batch */
	struct ksl_buffer kept; /* a page that outlives its batch */
	bool page_is_sound;
	int64_t lost; /* since the last event */
	struct page_place page_place;
	struct ksl_text page_bytes;

	/* Only with a ring: */
	uint64_t next_page_number;
	int64_t late;	  /* events that were left out since the last one */
	bool holds_event; /* that belongs to a later round */
};

struct walk {
	struct ksl_cursor *cursor;
	struct ksl_feed *feed; /* NULL with a ring */
	struct ksl_ring *ring;
	bool follows_ring;
	size_t lane_count;
	struct lane lanes[];
};

enum outcome { GOT_EVENT, PAGE_ENDED, BAD_ENTRY, BAD_TIME, BAD_RECORD };

static inline __attribute__((always_inline)) enum outcome read_event(struct lane *lane)
{
	struct ksl_event *event = &lane->base.event;
	const uint8_t *record;
	uint32_t size;
	enum ksl_page_step step = ksl_page_next(&lane->page, lane->points, &record, &size);

	if (step != KSL_PAGE_RECORD)
		return step == KSL_PAGE_END ? PAGE_ENDED : BAD_ENTRY;
	__builtin_prefetch(record + PREFETCH_DISTANCE);

	uint64_t time = lane->page.time;

	if (lane->clock)
		time = ksl_dat_clock_convert(lane->clock, event->cpu, time);
	if (time >= INT64_MAX)
		return BAD_TIME;
	if (!ksl_tracepoints_decode(lane->points, record, size, event))
		return BAD_RECORD;
	event->time = (int64_t)time;
	return GOT_EVENT;
}

static void add_damage(struct lane *lane, const char *problem)
{
	ksl_add_loss(&lane->lost, KSL_LOST_UNCOUNTED);
	ksl_cursor_warn(lane->walk->cursor, KSL_DAMAGE, "some events of %s cannot be read: %s",
			ksl_dat_stream_name(lane->stream).text, problem);
}

/* False at the end of the stream. */
static bool next_batch(struct lane *lane)
{
	const struct ksl_batch *done = lane->batch;

	if (done && done->is_last && lane->stream->incomplete)
		ksl_add_loss(&lane->lost, KSL_LOST_UNCOUNTED);
	else if (done && done->problem)
		add_damage(lane, done->problem);
	if (done && done->is_last)
		return false;
	lane->batch = ksl_feed_next(lane->walk->feed, (size_t)(lane - lane->walk->lanes));
	lane->unread = (struct ksl_text){lane->batch->pages.items, lane->batch->pages.count};
	return true;
}

static uint64_t time_of(const struct lane *lane, struct ksl_text page)
{
	return page.length < sizeof(uint64_t) ? 0 : ksl_load64(page.bytes, lane->points->swap);
}

/* The page after a batch's last is needed only if time leaps, so only then is that one copied. */
static struct ksl_text take_page(struct lane *lane)
{
	struct ksl_text page = ksl_take(&lane->unread, lane->stream->buffer->page_size);

	if (lane->unread.length || lane->batch->is_last || lane->batch->problem ||
	    time_of(lane, page) - lane->page.time <= KSL_MAX_STUMBLE ||
	    !KSL_RESERVE(lane->kept, page.length))
		return page;
	page.bytes = memcpy(lane->kept.items, page.bytes, page.length);
	next_batch(lane);
	return page;
}

/* The time of the next page, or else when the recording was over. 0 if neither is known. */
static uint64_t time_after_page(const struct lane *lane)
{
	return lane->unread.length ? time_of(lane, lane->unread) : lane->stream->stats_time;
}

static bool take_file_page(struct lane *lane)
{
	while (lane->unread.length == 0) {
		if (!next_batch(lane))
			return false;
	}

	lane->page_place = (struct page_place){lane->batch->start,
					       lane->batch->pages.count - lane->unread.length,
					       lane->page.time};
	lane->page_bytes = take_page(lane);
	return true;
}

static bool take_ring_page(struct lane *lane)
{
	const struct ksl_ring_cpu *cpu = &lane->walk->ring->cpus[lane->stream->cpu];
	size_t index = (size_t)(lane->next_page_number - cpu->forgotten);

	if (index == cpu->pages.count)
		return false;
	if (index && lane->walk->follows_ring)
		cpu->pages.items[index - 1]->last_time = lane->base.event.time;
	lane->page_bytes =
		(struct ksl_text){cpu->pages.items[index]->bytes, cpu->pages.items[index]->size};
	lane->next_page_number++;
	return true;
}

/* A page that cannot be read is left empty. False at the end of the stream. */
static bool next_page(struct lane *lane)
{
	if (!(lane->walk->ring ? take_ring_page(lane) : take_file_page(lane)))
		return false;

	struct ksl_text bytes = lane->page_bytes;
	uint64_t before = lane->page.time;
	int64_t lost;

	lane->page_is_sound = false;
	if (!ksl_page_open(&lane->page, lane->points, bytes, &lost)) {
		if (bytes.length == lane->stream->buffer->page_size || !lane->stream->incomplete)
			add_damage(lane, "the header of a page is damaged");
		lost = KSL_LOST_UNCOUNTED;
	} else if (ksl_is_out_of_line(before, lane->page.time, time_after_page(lane))) {
		add_damage(lane, "the time of a page is damaged");
		lane->page = (struct ksl_page){
			.at = lane->page.end, .end = lane->page.end, .time = before};
	}
	ksl_add_loss(&lane->lost, lost);
	return true;
}

/* After a bad record, the rest of its page is trusted only if all its lengths add up. */
static void pass_over(struct lane *lane, enum outcome outcome)
{
	if (outcome == BAD_RECORD && !lane->page_is_sound)
		lane->page_is_sound = ksl_page_is_sound(lane->page, lane->points);
	if (outcome == BAD_RECORD && lane->page_is_sound) {
		add_damage(lane, "they fit none of the file's event formats");
		return;
	}
	add_damage(lane, outcome == BAD_TIME ? "their time is out of range" : "a page is damaged");
	lane->page.at = lane->page.end;
}

static void close_gap(struct lane *lane, int64_t start, int64_t end)
{
	lane->base.event.lost = lane->lost;
	if (lane->lost)
		ksl_cursor_add_gap(lane->walk->cursor,
				   (struct ksl_gap){lane->stream->cpu, start, end, lane->lost});
	lane->lost = 0;
}

static __attribute__((noinline)) bool advance_past(struct lane *lane, enum outcome outcome)
{
	int64_t last_time = lane->base.event.time;

	for (; outcome != GOT_EVENT; outcome = read_event(lane)) {
		if (outcome != PAGE_ENDED) {
			pass_over(lane, outcome);
		} else if (!next_page(lane)) {
			if (!lane->walk->follows_ring || lane->walk->ring->round_end == INT64_MAX)
				close_gap(lane, last_time, INT64_MAX);
			return false;
		}
	}
	close_gap(lane, last_time, lane->base.event.time);
	return true;
}

static bool advance(struct ksl_lane *base)
{
	struct lane *lane = (struct lane *)base;
	enum outcome outcome = read_event(lane);

	base->event.lost = 0;
	return outcome == GOT_EVENT || advance_past(lane, outcome);
}

static bool begin_round(struct ksl_lane *base);

static bool advance_in_round(struct ksl_lane *base)
{
	struct lane *lane = (struct lane *)base;

	lane->holds_event = advance(base);
	if (lane->holds_event && base->event.time < lane->walk->ring->round_end)
		return true;
	base->advance = begin_round;
	return false;
}

/* Events that come after their round would be out of order, so they count as lost. */
static bool advance_past_late_events(struct lane *lane)
{
	struct ksl_event *event = &lane->base.event;
	int64_t last_time = event->time, round_start = lane->walk->ring->round_start, late = 0;
	bool has_event;

	while ((has_event = advance(&lane->base)) && event->time < round_start)
		late++;
	if (late)
		ksl_cursor_add_gap(
			lane->walk->cursor,
			(struct ksl_gap){lane->stream->cpu, last_time, round_start, late});
	lane->late += late;
	if (has_event) {
		ksl_add_loss(&event->lost, lane->late);
		lane->late = 0;
	}
	return has_event;
}

static bool begin_round(struct ksl_lane *base)
{
	struct lane *lane = (struct lane *)base;

	lane->holds_event = lane->holds_event || advance_past_late_events(lane);
	if (!lane->holds_event || base->event.time >= lane->walk->ring->round_end)
		return false;
	base->advance = advance_in_round;
	return true;
}

static bool tell(const struct ksl_lane *base, struct ksl_buffer *told)
{
	const struct lane *lane = (const struct lane *)base;
	struct place place = {lane->page_place, lane->page.end - lane->page.at};

	ksl_buffer_add(told, &place, sizeof(place));
	return true;
}

/* Zeros if it has none. */
static struct place place_to_resume(const struct lane *lane)
{
	struct place place;

	ksl_cursor_copy_place(lane->walk->cursor, (size_t)(lane - lane->walk->lanes), &place,
			      sizeof(place));
	return place;
}

/* The first advance of a walk that resumes. It reads the page again up to the event. */
static bool resume(struct ksl_lane *base)
{
	struct lane *lane = (struct lane *)base;
	struct place place = place_to_resume(lane);

	base->advance = advance;
	next_batch(lane);
	ksl_take(&lane->unread, place.page.offset);
	lane->page.time = place.page.time_before;
	while (advance(base)) {
		if (lane->page.end - lane->page.at <= place.bytes_after)
			return true;
	}
	return false;
}

struct ksl_dat_place ksl_dat_place_of(const struct ksl_event *event)
{
	const struct lane *lane = (const struct lane *)event;
	struct ksl_dat_place place = {
		.stream = lane->stream,
		.batch_offset = lane->page_place.batch.position,
		.in_batch = lane->page_place.offset +
			    (uint64_t)((const char *)lane->page.entry - lane->page_bytes.bytes),
	};
	struct ksl_page page;
	int64_t lost;

	if (event->lost && ksl_page_open(&page, lane->points, lane->page_bytes, &lost) &&
	    page.at == lane->page.entry)
		place.marked_loss = lost;
	return place;
}

static bool marks_a_loss(struct ksl_dat_file *file, const struct ksl_dat_stream *stream,
			 struct ksl_batch_sizes sizes)
{
	struct ksl_batch_reader reader = ksl_batch_reader(file, stream);
	struct ksl_batch batch = {0};
	struct ksl_page page;
	int64_t lost = 0;

	while (!lost && !batch.is_last) {
		ksl_batch_read(&reader, &file->unpacker, sizes, &batch);

		struct ksl_text pages = {batch.pages.items, batch.pages.count};

		while (!lost && pages.length)
			ksl_page_open(&page, &file->points,
				      ksl_take(&pages, stream->buffer->page_size), &lost);
	}
	ksl_buffer_release(&batch.pages);
	ksl_scan_release(&reader.scan);
	return lost != 0;
}

/*
 * The kernel counts overwritten events whether they were lost before the first page or between two
 * later ones. Only if no page says where does the count mean that the start is missing.
 */
static int64_t lost_before_start(struct ksl_dat_file *file, const struct ksl_dat_stream *stream,
				 struct ksl_batch_sizes sizes)
{
	if (!stream->overwritten || marks_a_loss(file, stream, sizes))
		return 0;
	return stream->overwritten <= INT64_MAX ? (int64_t)stream->overwritten : KSL_LOST_UNCOUNTED;
}

static void place_lane(struct lane *lane, struct ksl_dat_file *file)
{
	struct walk *walk = lane->walk;
	struct ksl_batch_sizes sizes = ksl_feed_sizes(walk->feed);
	struct ksl_batch_start start = place_to_resume(lane).page.batch;
	int64_t time;

	if (ksl_cursor_seeks_time(walk->cursor, &time)) {
		ksl_dat_list_entrances(file);
		start = ksl_dat_seek(file, lane->stream, sizes, time);
	}
	if (ksl_cursor_resumes(walk->cursor))
		lane->base.advance = resume;
	else if (!start.position)
		lane->lost = lost_before_start(file, lane->stream, sizes);
	ksl_feed_seek(walk->feed, (size_t)(lane - walk->lanes), start);
}

static void place_ring_lane(struct lane *lane)
{
	const struct ksl_ring_cpu *cpu = &lane->walk->ring->cpus[lane->stream->cpu];
	int64_t time;

	lane->base.tell = NULL;
	lane->clock = NULL;
	lane->next_page_number = cpu->forgotten;
	if (ksl_cursor_seeks_time(lane->walk->cursor, &time))
		lane->next_page_number += ksl_ring_seek(cpu, time);
	if (!lane->walk->follows_ring)
		return;
	lane->base.advance = begin_round;
	/* What is lost before the first page is a gap like any other, and no late start. */
	lane->base.event.time = 0;
}

static bool add_lanes(struct walk *walk, struct ksl_dat_file *file)
{
	static const uint8_t no_page[1];

	for (size_t i = 0; i < walk->lane_count; i++) {
		const struct ksl_dat_stream *stream =
			walk->ring ? &walk->ring->cpus[i].stream : file->readable.items[i];

		walk->lanes[i] = (struct lane){
			.base.event = {.time = INT64_MIN,
				       .cpu = (int16_t)stream->cpu,
				       .buffer = stream->buffer->index},
			.base.advance = advance,
			.base.tell = tell,
			.page = {.at = no_page, .end = no_page},
			.points = &file->points,
			.clock = ksl_dat_clock_changes_time(&file->clock) ? &file->clock : NULL,
			.walk = walk,
			.stream = stream};
		if (walk->ring)
			place_ring_lane(&walk->lanes[i]);
		else
			place_lane(&walk->lanes[i], file);
		if (!ksl_cursor_add_lane(walk->cursor, &walk->lanes[i].base))
			return false;
	}
	return walk->ring || ksl_feed_start(walk->feed);
}

void *ksl_dat_walk_begin(struct ksl_trace *trace, struct ksl_cursor *cursor,
			 struct ksl_error *error)
{
	struct ksl_dat_file *file = trace->source_data;
	size_t lane_count = file->ring ? (size_t)file->ring->cpu_count : file->readable.count;
	struct walk *walk = calloc(1, sizeof(*walk) + lane_count * sizeof(struct lane));
	int64_t time;

	if (!walk) {
		ksl_no_memory(error);
		return NULL;
	}
	walk->cursor = cursor;
	walk->lane_count = lane_count;
	walk->ring = file->ring;
	walk->follows_ring = walk->ring && !ksl_cursor_seeks_time(cursor, &time);
	walk->feed = walk->ring ? NULL : ksl_feed_new(file, error);
	if ((walk->ring || walk->feed) && (add_lanes(walk, file) || ksl_no_memory(error)))
		return walk;
	ksl_dat_walk_end(walk);
	return NULL;
}

double ksl_dat_walk_progress(const void *walk)
{
	const struct ksl_feed *feed = ((const struct walk *)walk)->feed;

	return feed ? ksl_feed_progress(feed) : 0;
}

void ksl_dat_walk_end(void *state)
{
	struct walk *walk = state;

	for (size_t i = 0; i < walk->lane_count; i++)
		ksl_buffer_release(&walk->lanes[i].kept);
	ksl_feed_free(walk->feed);
	free(walk);
}
