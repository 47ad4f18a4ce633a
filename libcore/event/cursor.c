// SPDX-License-Identifier: LGPL-2.1-only

/* Merges a source's lanes into one sequence of events. */
#include "libcore/event/cursor.h"

#include "libcore/event/checkpoints.h"
#include "libcore/event/describe.h"
#include "libcore/event/warnings.h"

#include <stdlib.h>

/* A chain of ties is this long at most: switch-in after wake after switch-out. */
#define LONGEST_TIE_CHAIN 4
/* Without checkpoints, so many later events in a row end a range. A damaged time spoils fewer. */
#define EVENTS_AFTER_RANGE 8192

static struct ksl_cursor *open_cursor(struct ksl_cursor settings, struct ksl_error *error)
{
	struct ksl_trace *trace = settings.trace;
	struct ksl_cursor *cursor = malloc(sizeof(*cursor));

	if (!cursor) {
		ksl_no_memory(error);
		return NULL;
	}
	*cursor = settings;
	cursor->until_checkpoint = 1;
	cursor->latest_time = INT64_MIN;
	/* They only save time, so a walk can do without. */
	if (!trace->checkpoints && !cursor->seeks_time)
		cursor->checkpoints = calloc(1, sizeof(*cursor->checkpoints));
	ksl_warnings_add_all(&cursor->warnings, &trace->warnings);
	cursor->walk = trace->source->begin(trace, cursor, error);
	if (!cursor->walk) {
		ksl_cursor_close(cursor);
		return NULL;
	}
	return cursor;
}

struct ksl_cursor *ksl_cursor_open_for(struct ksl_trace *trace, ksl_type_filter *wants,
				       void *context, struct ksl_error *error)
{
	return open_cursor(
		(struct ksl_cursor){.trace = trace, .wants = wants, .wants_context = context},
		error);
}

struct ksl_cursor *ksl_cursor_open(struct ksl_trace *trace, struct ksl_error *error)
{
	return ksl_cursor_open_for(trace, NULL, NULL, error);
}

struct ksl_cursor *ksl_cursor_open_range(struct ksl_trace *trace, int64_t from, int64_t to,
					 struct ksl_error *error)
{
	const struct ksl_checkpoints *known = trace->checkpoints;
	struct ksl_cursor *cursor = open_cursor(
		(struct ksl_cursor){.trace = trace,
				    .has_range = true,
				    .range = {from, to},
				    .seeks_time = !known && trace->seeks_by_time &&
						  (from > INT64_MIN || to < INT64_MAX),
				    .time_to_stop = known ? ksl_checkpoints_time_to_stop(known, to)
							  : INT64_MAX,
				    .resumed = known ? ksl_checkpoints_before(known, from) : NULL},
		error);

	if (cursor && known) {
		cursor->gaps.count = 0;
		for (size_t i = 0; i < known->gaps.count; i++)
			ksl_cursor_add_gap(cursor, known->gaps.items[i]);
		cursor->knows_gaps = true;
		ksl_warnings_add_all(&cursor->warnings, &known->warnings);
	}
	return cursor;
}

void ksl_cursor_close(struct ksl_cursor *cursor)
{
	if (!cursor)
		return;
	if (cursor->walk)
		cursor->trace->source->end(cursor->walk);
	ksl_checkpoints_free(cursor->checkpoints);
	free(cursor->lanes.items);
	free(cursor->heap.items);
	free(cursor->sched_fields.items);
	free(cursor->pids_plus_one.items);
	free(cursor->latest.items);
	ksl_map_release(&cursor->ties);
	free(cursor->gaps.items);
	ksl_warnings_release(&cursor->warnings);
	ksl_buffer_release(&cursor->line);
	free(cursor);
}

bool ksl_cursor_add_lane(struct ksl_cursor *cursor, struct ksl_lane *lane)
{
	struct ksl_queued_lane queued = {.order = cursor->heap.count, .lane = lane};

	return KSL_PUSH(cursor->lanes, lane) && KSL_PUSH(cursor->heap, queued);
}

bool ksl_cursor_resumes(const struct ksl_cursor *cursor)
{
	return cursor->resumed != NULL;
}

bool ksl_cursor_seeks_time(const struct ksl_cursor *cursor, int64_t *time)
{
	*time = cursor->range.from;
	return cursor->seeks_time && *time > INT64_MIN;
}

struct ksl_text ksl_cursor_place(const struct ksl_cursor *cursor, size_t index)
{
	const struct ksl_checkpoint *resumed = cursor->resumed;

	for (size_t i = 0; resumed && i < resumed->lanes.count; i++) {
		const struct ksl_saved_lane *saved = &resumed->lanes.items[i];

		if (saved->order == index)
			return (struct ksl_text){resumed->places.items + saved->place_at,
						 saved->place_length};
	}
	return ksl_text_of("");
}

void ksl_cursor_copy_place(const struct ksl_cursor *cursor, size_t index, void *place, size_t size)
{
	struct ksl_text told = ksl_cursor_place(cursor, index);

	memset(place, 0, size);
	memcpy(place, told.bytes, KSL_MIN(told.length, size));
}

void ksl_cursor_warn(struct ksl_cursor *cursor, enum ksl_severity severity, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	ksl_warnings_add_formatted(&cursor->warnings, severity, format, arguments);
	va_end(arguments);
}

static void ran_out_of_memory(struct ksl_cursor *cursor)
{
	ksl_warnings_add(&cursor->warnings, KSL_DAMAGE, "out of memory");
}

void ksl_cursor_add_gap(struct ksl_cursor *cursor, struct ksl_gap gap)
{
	if (!cursor->knows_gaps && !KSL_PUSH(cursor->gaps, gap))
		ran_out_of_memory(cursor);
}

static const struct ksl_field *number_field(const struct ksl_event_type *type, const char *name)
{
	const struct ksl_field *field = ksl_type_find_field(type, name);

	return field && field->kind == KSL_FIELD_NUMBER ? field : NULL;
}

static struct ksl_sched_fields sched_fields_of(struct ksl_cursor *cursor,
					       const struct ksl_event_type *type)
{
	if (!KSL_COVER(cursor->sched_fields, type->index)) {
		ran_out_of_memory(cursor);
		return (struct ksl_sched_fields){0};
	}

	struct ksl_sched_fields *fields = &cursor->sched_fields.items[type->index];

	if (fields->resolved)
		return *fields;
	fields->resolved = true;
	if (ksl_type_is(type, "sched_switch")) {
		fields->out = number_field(type, "prev_pid");
		fields->in = number_field(type, "next_pid");
	} else if (ksl_type_is(type, "sched_waking") || ksl_type_is(type, "sched_wakeup") ||
		   ksl_type_is(type, "sched_wakeup_new")) {
		fields->woken = number_field(type, "pid");
	}
	return *fields;
}

bool ksl_cursor_wants(struct ksl_cursor *cursor, const struct ksl_event_type *type)
{
	struct ksl_sched_fields fields = sched_fields_of(cursor, type);

	return !cursor->wants || cursor->wants(type, cursor->wants_context) || fields.out ||
	       fields.woken || fields.in;
}

static inline bool is_earlier(const struct ksl_queued_lane *a, const struct ksl_queued_lane *b)
{
	return a->time < b->time || (a->time == b->time && a->order < b->order);
}

static inline void sift_down(struct ksl_cursor *cursor, size_t at)
{
	struct ksl_queued_lane *heap = cursor->heap.items, sinking = heap[at];
	size_t count = cursor->heap.count;

	for (size_t child = 2 * at + 1; child < count; at = child, child = 2 * at + 1) {
		child += child + 1 < count && is_earlier(&heap[child + 1], &heap[child]);
		if (!is_earlier(&heap[child], &sinking))
			break;
		heap[at] = heap[child];
	}
	heap[at] = sinking;
}

/* Replaces a lane that has ended with the last one. */
static inline void advance_lane(struct ksl_cursor *cursor, size_t at)
{
	struct ksl_queued_lane *queued = &cursor->heap.items[at];

	if (queued->lane->advance(queued->lane))
		queued->time = queued->lane->event.time;
	else
		*queued = cursor->heap.items[--cursor->heap.count];
}

static void start_lanes(struct ksl_cursor *cursor)
{
	for (size_t at = cursor->heap.count; at--;)
		advance_lane(cursor, at);
	for (size_t at = cursor->heap.count / 2; at--;)
		sift_down(cursor, at);
}

void ksl_cursor_continue(struct ksl_cursor *cursor)
{
	ksl_checkpoints_free(cursor->checkpoints);
	cursor->checkpoints = NULL;
	cursor->started = false;
	cursor->until_checkpoint = 1;
	cursor->heap.count = cursor->lanes.count;
	for (size_t i = 0; i < cursor->lanes.count; i++)
		cursor->heap.items[i] =
			(struct ksl_queued_lane){.order = i, .lane = cursor->lanes.items[i]};
}

/* ---- Checkpoints ---- */

static void resume_lanes(struct ksl_cursor *cursor)
{
	cursor->heap.count = 0;
	for (size_t i = 0; i < cursor->resumed->lanes.count; i++) {
		const struct ksl_saved_lane *saved = &cursor->resumed->lanes.items[i];
		struct ksl_lane *lane = cursor->lanes.items[saved->order];

		if (!lane->advance(lane))
			continue; /* the file has changed */
		lane->event.lost = saved->lost;
		cursor->heap.items[cursor->heap.count++] =
			(struct ksl_queued_lane){lane->event.time, saved->order, lane};
	}
}

static bool save_lanes(const struct ksl_cursor *cursor, struct ksl_checkpoint *checkpoint)
{
	struct ksl_buffer *places = &checkpoint->places;

	for (size_t i = 0; i < cursor->heap.count; i++) {
		const struct ksl_queued_lane *queued = &cursor->heap.items[i];
		const struct ksl_lane *lane = queued->lane;
		size_t at = places->count;

		if (!lane->tell || !lane->tell(lane, places) || places->failed ||
		    !KSL_PUSH(checkpoint->lanes,
			      (struct ksl_saved_lane){queued->order, lane->event.lost, at,
						      places->count - at}))
			return false;
	}
	return true;
}

/* Ranks need not be saved: a range resumes only after events that are all earlier than it. */
static void add_checkpoint(struct ksl_cursor *cursor)
{
	struct ksl_checkpoint checkpoint = {.latest_before = cursor->latest_time};

	if (cursor->trace->implicit_pids || !save_lanes(cursor, &checkpoint))
		checkpoint.lanes.count = 0;
	ksl_checkpoints_note_earliest(cursor->checkpoints, cursor->earliest_time);
	ksl_checkpoints_add(cursor->checkpoints, checkpoint);
	cursor->earliest_time = cursor->latest_time;
}

static __attribute__((noinline)) void leave_checkpoints(struct ksl_cursor *cursor)
{
	struct ksl_checkpoints *made = cursor->checkpoints;
	bool can_resume = true;

	if (!made || cursor->trace->checkpoints || !KSL_RESERVE(made->gaps, cursor->gaps.count))
		return;
	for (size_t i = 0; i < cursor->gaps.count; i++)
		made->gaps.items[made->gaps.count++] = cursor->gaps.items[i];
	ksl_warnings_add_all(&made->warnings, &cursor->warnings);
	for (size_t i = 0; i < cursor->lanes.count; i++)
		can_resume &= cursor->lanes.items[i]->tell != NULL;
	ksl_checkpoints_note_earliest(made, cursor->earliest_time);
	ksl_checkpoints_finish(made, can_resume);
	cursor->trace->checkpoints = made;
	cursor->checkpoints = NULL;
}

/* Comes before the first event and at each checkpoint. Returns whether an event is to be passed. */
static __attribute__((noinline)) bool pause_walk(struct ksl_cursor *cursor)
{
	bool was_started = cursor->started;

	cursor->started = true;
	if (!was_started && cursor->resumed)
		resume_lanes(cursor);
	else if (!was_started)
		start_lanes(cursor);
	else if (cursor->checkpoints)
		add_checkpoint(cursor);
	cursor->until_checkpoint =
		cursor->checkpoints ? ksl_checkpoints_spacing(cursor->checkpoints) : UINT64_MAX;
	return was_started || cursor->resumed;
}

/* ---- Ties, pids and ranks ---- */

static bool same_task(const struct ksl_event *a, const struct ksl_field *a_pid,
		      const struct ksl_event *b, const struct ksl_field *b_pid)
{
	return a_pid && b_pid && ksl_number(a, a_pid) != 0 &&
	       ksl_number(a, a_pid) == ksl_number(b, b_pid);
}

/*
 * At one instant a task leaves a CPU, is woken, and enters a CPU, in that order. A switch also lets
 * any other kind of event pass, since its wake may be the next one in that lane.
 */
static bool must_follow(struct ksl_cursor *cursor, const struct ksl_event *event,
			const struct ksl_event *other)
{
	struct ksl_sched_fields own = sched_fields_of(cursor, event->type);
	struct ksl_sched_fields others = sched_fields_of(cursor, other->type);

	if (event->cpu == other->cpu)
		return false;
	if (own.in && !others.in)
		return !same_task(event, own.out, other, others.woken);
	return same_task(event, own.in ? own.in : own.woken, other, others.out);
}

/* The place, at or below `at`, of a lane with the same time that the root must follow; or 0. */
static size_t find_predecessor(struct ksl_cursor *cursor, size_t at)
{
	const struct ksl_queued_lane *heap = cursor->heap.items;

	if (at >= cursor->heap.count || heap[at].time != heap[0].time)
		return 0;
	if (at && must_follow(cursor, &heap[0].lane->event, &heap[at].lane->event))
		return at;

	size_t found = find_predecessor(cursor, 2 * at + 1);

	return found ? found : find_predecessor(cursor, 2 * at + 2);
}

static void settle_tie(struct ksl_cursor *cursor)
{
	struct ksl_queued_lane *heap = cursor->heap.items;

	for (int step = 0; step < LONGEST_TIE_CHAIN; step++) {
		struct ksl_sched_fields fields = sched_fields_of(cursor, heap[0].lane->event.type);
		size_t first = fields.in || fields.woken ? find_predecessor(cursor, 0) : 0;
		struct ksl_queued_lane root = heap[0];

		if (!first)
			return;
		heap[0] = heap[first];
		heap[first] = root;
	}
}

static void fill_in_pid(struct ksl_cursor *cursor, struct ksl_event *event)
{
	struct ksl_sched_fields fields = sched_fields_of(cursor, event->type);

	if (!KSL_COVER(cursor->pids_plus_one, event->cpu)) {
		ran_out_of_memory(cursor);
		return;
	}

	int32_t *current = &cursor->pids_plus_one.items[event->cpu];

	if (event->lost)
		*current = 0;
	if (event->pid == KSL_NO_PID)
		event->pid = fields.out ? (int32_t)ksl_number(event, fields.out) : *current - 1;
	if (fields.in) {
		int64_t pid = ksl_number(event, fields.in);

		*current = pid >= 0 && pid < INT32_MAX ? (int32_t)pid + 1 : 0;
	}
}

struct tie {
	int64_t time;
	uint16_t count;
};

static uint16_t count_tie(struct ksl_cursor *cursor, const struct ksl_event *event,
			  const struct ksl_event_type *type)
{
	uint32_t key[] = {(uint32_t)event->cpu, type->index};

	cursor->ties.value_size = sizeof(struct tie);

	struct tie *tie = ksl_map_put(&cursor->ties, key, sizeof(key));

	if (!tie) {
		ran_out_of_memory(cursor);
		return 0;
	}
	if (tie->time != event->time)
		*tie = (struct tie){event->time, 0};
	return tie->count < UINT16_MAX ? tie->count++ : UINT16_MAX;
}

/* Most events have a time to themselves, so counting begins only with the second of a tie. */
static inline void set_rank(struct ksl_cursor *cursor, struct ksl_event *event)
{
	event->rank = 0;
	if (!KSL_COVER(cursor->latest, event->cpu)) {
		ran_out_of_memory(cursor);
		return;
	}

	struct ksl_latest_event *latest = &cursor->latest.items[event->cpu];
	bool is_tied = latest->time == event->time && latest->type;

	if (is_tied && !latest->is_tied)
		count_tie(cursor, event, latest->type);
	if (is_tied)
		event->rank = count_tie(cursor, event, event->type);
	*latest = (struct ksl_latest_event){event->time, event->type, is_tied};
}

/* ---- Events ---- */

static const struct ksl_event *next_event(struct ksl_cursor *cursor)
{
	if ((--cursor->until_checkpoint || pause_walk(cursor)) && cursor->heap.count) {
		advance_lane(cursor, 0);
		sift_down(cursor, 0);
	}

	const struct ksl_queued_lane *heap = cursor->heap.items;
	size_t count = cursor->heap.count;

	if (!count) {
		leave_checkpoints(cursor);
		return NULL;
	}
	if (__builtin_expect(heap[0].time >= cursor->latest_time, 1))
		cursor->latest_time = heap[0].time;
	else
		cursor->earliest_time = KSL_MIN(cursor->earliest_time, heap[0].time);
	if ((count > 1 && heap[1].time == heap[0].time) ||
	    (count > 2 && heap[2].time == heap[0].time))
		settle_tie(cursor);

	struct ksl_event *event = &heap[0].lane->event;

	if (cursor->trace->implicit_pids)
		fill_in_pid(cursor, event);
	set_rank(cursor, event);
	return event;
}

static __attribute__((noinline)) const struct ksl_event *next_in_range(struct ksl_cursor *cursor)
{
	size_t later = 0;

	for (const struct ksl_event *event; (event = next_event(cursor));) {
		if (event->time >= cursor->range.from && event->time <= cursor->range.to)
			return event;
		later = event->time > cursor->range.to ? later + 1 : 0;
		if (event->time > cursor->time_to_stop ||
		    (cursor->seeks_time && later == EVENTS_AFTER_RANGE))
			cursor->heap.count = 0;
	}
	return NULL;
}

const struct ksl_event *ksl_cursor_next(struct ksl_cursor *cursor)
{
	return cursor->has_range ? next_in_range(cursor) : next_event(cursor);
}

typedef void event_writer(struct ksl_trace *trace, const struct ksl_event *event,
			  struct ksl_buffer *line);

static struct ksl_text write_line(struct ksl_cursor *cursor, event_writer *writer)
{
	cursor->line.count = 0;
	if (cursor->started && cursor->heap.count)
		writer(cursor->trace, &cursor->heap.items[0].lane->event, &cursor->line);

	const char *line = ksl_buffer_string(&cursor->line);

	if (cursor->line.failed)
		ran_out_of_memory(cursor);
	return (struct ksl_text){line, cursor->line.failed ? 0 : cursor->line.count};
}

struct ksl_text ksl_cursor_describe(struct ksl_cursor *cursor)
{
	return write_line(cursor, ksl_describe_event);
}

struct ksl_text ksl_cursor_print(struct ksl_cursor *cursor)
{
	return write_line(cursor, ksl_print_event);
}

const char *ksl_cursor_damage(const struct ksl_cursor *cursor)
{
	return cursor->warnings.damage;
}
