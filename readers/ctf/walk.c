// SPDX-License-Identifier: LGPL-2.1-only
#include "readers/ctf/walk.h"

#include "readers/ctf/feed.h"

#include <stdlib.h>

/* Each makes a decoder begin again. */
#define MAX_CRASHES 8
/* libbabeltrace2 does not tell how far into a file it is. */
#define USUAL_EVENT_SIZE 44

struct lane {
	struct ksl_lane lane;
	struct walk *walk;
	const struct ksl_ctf_stream *stream;
	struct ksl_text unread;
	int64_t clock; /* at the last event or edge of a packet */
	bool has_event, stepped_back;
	bool in_gap; /* it ends with the first event at or after gap.end */
	struct ksl_gap gap;
};

struct walk {
	struct ksl_trace *trace;
	struct ksl_cursor *cursor;
	struct ksl_ctf *ctf;
	struct ksl_ctf_feed *feed;
	int crashes;
	struct lane *lanes;
	bool *types_seen;
	uint64_t events;
};

static bool fetch_frame(struct lane *lane, struct ksl_error *error)
{
	struct walk *walk = lane->walk;

	if (walk->crashes > MAX_CRASHES)
		return KSL_FAIL(error, "too many other streams are damaged");

	const struct ksl_ctf_frame *frame =
		ksl_ctf_feed_next(walk->feed, (size_t)(lane - walk->lanes));

	if (frame->failed) {
		walk->crashes++;
		*error = frame->error;
		return false;
	}
	lane->unread = (struct ksl_text){frame->bytes.items, frame->bytes.count};
	return true;
}

/* A tracer counts its losses by packet, so events may well lie inside the gap. */
static void note_loss(struct lane *lane, int64_t start, int64_t end, int64_t count)
{
	struct ksl_gap *gap = &lane->gap;

	/* Such a gap would pass for an overwritten start. */
	if (start == INT64_MIN && lane->has_event)
		ksl_cursor_warn(lane->walk->cursor, KSL_MISSING,
				"stream %.*s lost events, and does not say when",
				(int)lane->stream->name.length, lane->stream->name.bytes);
	if (!lane->in_gap)
		*gap = (struct ksl_gap){
			.cpu = lane->lane.event.cpu,
			.start = lane->has_event ? KSL_MIN(lane->lane.event.time, start) : start};
	lane->in_gap = true;
	gap->end = KSL_MAX(KSL_MAX(gap->end, gap->start), end);
	ksl_add_loss(&gap->lost, count ? count : KSL_LOST_UNCOUNTED);
}

static void close_gap(struct lane *lane)
{
	if (lane->in_gap)
		ksl_cursor_add_gap(lane->walk->cursor, lane->gap);
	lane->in_gap = false;
}

static bool give_up(struct lane *lane, struct ksl_text cause)
{
	ksl_cursor_warn(lane->walk->cursor, KSL_DAMAGE,
			"stream %.*s cannot be read to its end: %.*s",
			(int)lane->stream->name.length, lane->stream->name.bytes, (int)cause.length,
			cause.bytes);
	note_loss(lane, lane->has_event ? INT64_MAX : INT64_MIN, INT64_MAX, KSL_LOST_UNCOUNTED);
	close_gap(lane);
	return false;
}

static bool is_wanted_or_known(struct walk *walk, const struct ksl_event_type *type)
{
	bool seen = walk->types_seen[type->index];

	walk->types_seen[type->index] = true;
	return seen || ksl_cursor_wants(walk->cursor, type);
}

static void check_order(struct lane *lane, int64_t time)
{
	int64_t step = lane->clock - time;

	lane->clock = time;
	if (step <= 0 || lane->stepped_back)
		return;
	lane->stepped_back = true;
	ksl_cursor_warn(lane->walk->cursor, KSL_NOTICE,
			"time steps back by %s in stream %.*s; its events keep their order",
			ksl_format_exact(step, KSL_UNIT_NS).text, (int)lane->stream->name.length,
			lane->stream->name.bytes);
}

static bool take_event(struct lane *lane, const struct ksl_ctf_item *item, struct ksl_text record)
{
	struct walk *walk = lane->walk;
	const struct ksl_event_type *type = item->event.type < walk->trace->types.count
						    ? walk->trace->types.items[item->event.type]
						    : NULL;

	if (!type || item->event.time < 0 || item->cpu < 0 || item->cpu >= KSL_MAX_CPUS)
		return give_up(lane, ksl_text_of("an event has an impossible time or CPU"));
	if (record.length < type->fixed_size && ksl_cursor_wants(walk->cursor, type))
		return give_up(lane, ksl_text_of("an event lacks its fields"));
	if (!is_wanted_or_known(walk, type))
		ksl_ctf_feed_skip(walk->feed, type->index);
	check_order(lane, item->event.time);
	lane->lane.event = (struct ksl_event){
		.time = item->event.time,
		.type = type,
		.data = (const uint8_t *)record.bytes,
		.size = (uint32_t)record.length,
		.pid = item->event.pid,
		.cpu = item->cpu,
		.buffer = lane->stream->buffer,
		.flags = item->event.flags,
	};
	if (lane->in_gap && item->event.time >= lane->gap.end) {
		lane->gap.end = item->event.time;
		lane->lane.event.lost = lane->gap.lost;
		close_gap(lane);
	}
	lane->has_event = true;
	walk->events++;
	return true;
}

static bool advance(struct ksl_lane *base)
{
	struct lane *lane = (struct lane *)base;
	struct ksl_ctf_item item;
	struct ksl_text bytes;
	struct ksl_error error;

	for (;;) {
		if (!ksl_ctf_take_item(&lane->unread, &item, &bytes)) {
			if (!fetch_frame(lane, &error))
				return give_up(lane, ksl_text_of(error.message));
		} else if (item.kind == KSL_CTF_EVENT) {
			return take_event(lane, &item, bytes);
		} else if (item.kind == KSL_CTF_EDGE) {
			check_order(lane, KSL_MAX(item.edge, 0));
		} else if (item.kind == KSL_CTF_LOSS) {
			note_loss(lane, item.loss.start, item.loss.end, item.loss.count);
		} else if (item.kind == KSL_CTF_TASK) {
			if (!ksl_trace_name_task(lane->walk->trace, item.task, bytes))
				return give_up(lane, ksl_text_of("out of memory"));
		} else if (item.kind == KSL_CTF_END) {
			close_gap(lane);
			return false;
		} else {
			return give_up(lane, bytes);
		}
	}
}

static bool add_lanes(struct walk *walk)
{
	walk->lanes = ksl_array_new(walk->ctf->streams.count, sizeof(*walk->lanes));
	for (size_t i = 0; walk->lanes && i < walk->ctf->streams.count; i++) {
		const struct ksl_ctf_stream *stream = &walk->ctf->streams.items[i];

		walk->lanes[i] =
			(struct lane){.lane = {.event.cpu = stream->cpu, .advance = advance},
				      .walk = walk,
				      .stream = stream};
		if (!ksl_cursor_add_lane(walk->cursor, &walk->lanes[i].lane))
			return false;
	}
	return walk->lanes != NULL;
}

void *ksl_ctf_begin(struct ksl_trace *trace, struct ksl_cursor *cursor, struct ksl_error *error)
{
	struct ksl_ctf *ctf = trace->source_data;
	struct walk *walk = malloc(sizeof(*walk));

	if (!walk) {
		ksl_no_memory(error);
		return NULL;
	}
	*walk = (struct walk){
		.trace = trace,
		.cursor = cursor,
		.ctf = ctf,
		.types_seen = ksl_array_new(trace->types.count, sizeof(*walk->types_seen)),
	};
	for (size_t i = 0; i < ctf->lost_cpus.count; i++)
		ksl_cursor_add_gap(cursor, (struct ksl_gap){ctf->lost_cpus.items[i], INT64_MIN,
							    INT64_MAX, KSL_LOST_UNCOUNTED});
	if (!walk->types_seen || !add_lanes(walk))
		ksl_no_memory(error);
	else
		walk->feed = ksl_ctf_feed_new(ctf, trace->types.count, error);
	if (walk->feed)
		return walk;
	ksl_ctf_end(walk);
	return NULL;
}

double ksl_ctf_progress(const void *state)
{
	const struct walk *walk = state;
	double share =
		(double)walk->events * USUAL_EVENT_SIZE / (double)(walk->ctf->folders.bytes + 1);

	return KSL_MIN(share, 1);
}

void ksl_ctf_end(void *state)
{
	struct walk *walk = state;

	ksl_ctf_feed_free(walk->feed);
	free(walk->lanes);
	free(walk->types_seen);
	free(walk);
}
