// SPDX-License-Identifier: LGPL-2.1-only
#include "readers/coresight/timeline.h"

/* With more packets of executed code between them, a timestamp only bounds an event's time. */
#define MAX_BRANCHES_TO_STAMP 16

static struct ksl_etm_event *last_event(struct ksl_timeline *timeline)
{
	return &timeline->events.items[timeline->events.count - 1];
}

static bool push(struct ksl_timeline *timeline, enum ksl_etm_kind kind, struct ksl_etm_place place)
{
	struct ksl_etm_event event = {
		.place = place, .branches = timeline->branches, .kind = (uint8_t)kind};

	if (++timeline->clock->events > KSL_MAX_ETM_EVENTS)
		return false;
	if (KSL_PUSH(timeline->events, event))
		return true;
	timeline->out_of_memory = true;
	return false;
}

static struct ksl_etm_place without_address(struct ksl_etm_place place)
{
	place.address = 0;
	return place;
}

static void date_waiting_events(struct ksl_timeline *timeline, uint64_t stamp)
{
	for (; timeline->undated < timeline->events.count; timeline->undated++) {
		struct ksl_etm_event *event = &timeline->events.items[timeline->undated];

		event->time = timeline->time;
		if (timeline->branches - event->branches <= MAX_BRANCHES_TO_STAMP)
			event->stamp = stamp;
	}
}

/* No packet says that trace stops. It did so at its last timestamp, if little came after that. */
static void stop(struct ksl_timeline *timeline)
{
	bool is_near = timeline->undated == timeline->events.count &&
		       timeline->branches - timeline->branches_at_stamp <= MAX_BRANCHES_TO_STAMP;

	if (timeline->tracing) {
		push(timeline, KSL_ETM_TRACE_OFF, without_address(timeline->place));
		if (timeline->stamp)
			date_waiting_events(timeline, is_near ? timeline->stamp : 0);
		/* Nothing is near across a stretch without trace. */
		timeline->branches += MAX_BRANCHES_TO_STAMP + 1;
	}
	timeline->tracing = false;
	timeline->unplaced = timeline->events.count;
}

void ksl_timeline_begin_piece(struct ksl_timeline *timeline, int tid)
{
	timeline->place = (struct ksl_etm_place){.pid = tid, .level = KSL_UNKNOWN_LEVEL};
	timeline->stamp = 0;
}

void ksl_timeline_end_piece(struct ksl_timeline *timeline)
{
	stop(timeline);
	date_waiting_events(timeline, 0);
}

void ksl_timeline_add(struct ksl_timeline *timeline, enum ksl_etm_kind kind, uint16_t number)
{
	struct ksl_etm_place place = without_address(timeline->place);

	if (kind != KSL_ETM_EXCEPTION)
		place.level = KSL_UNKNOWN_LEVEL;
	if (push(timeline, kind, place))
		last_event(timeline)->number = number;
	timeline->tracing = true;
}

void ksl_timeline_trace_on(struct ksl_timeline *timeline)
{
	stop(timeline);
	ksl_timeline_add(timeline, KSL_ETM_TRACE_ON, 0);
}

void ksl_timeline_lose(struct ksl_timeline *timeline, enum ksl_etm_kind kind)
{
	stop(timeline);
	timeline->place.level = KSL_UNKNOWN_LEVEL;
	if (kind == KSL_ETM_OVERFLOW || timeline->undated == timeline->events.count ||
	    last_event(timeline)->kind != kind)
		push(timeline, kind, without_address(timeline->place));
	timeline->unplaced = timeline->events.count;
}

static bool same_context(const struct ksl_etm_place *a, const struct ksl_etm_place *b)
{
	return a->level == b->level && a->secure == b->secure && a->context_id == b->context_id &&
	       a->vmid == b->vmid;
}

void ksl_timeline_switch_context(struct ksl_timeline *timeline, struct ksl_etm_place place)
{
	if (!same_context(&timeline->place, &place))
		push(timeline, KSL_ETM_CONTEXT, without_address(place));
	timeline->place = place;
}

static void infer_return(struct ksl_timeline *timeline, struct ksl_etm_place place)
{
	for (size_t i = 0; place.address && i < KSL_REMEMBERED_RETURNS; i++) {
		if (timeline->returns[i] == place.address) {
			timeline->returns[i] = 0;
			push(timeline, KSL_ETM_RETURN, place);
			return;
		}
	}
}

/* An exception's address may bring a new context, in which the CPU then was before it. */
static void put_context_before_exception(struct ksl_timeline *timeline)
{
	struct ksl_etm_event *context = last_event(timeline), exception = context[-1];

	context[-1].kind = KSL_ETM_CONTEXT;
	*context = exception;
	if (timeline->undated == timeline->events.count - 1)
		timeline->undated++;
}

void ksl_timeline_go_to(struct ksl_timeline *timeline, struct ksl_etm_place place)
{
	bool awaited = timeline->unplaced < timeline->events.count;
	bool interrupted = awaited && last_event(timeline)->kind == KSL_ETM_EXCEPTION;

	for (size_t i = timeline->unplaced; i < timeline->events.count; i++)
		timeline->events.items[i].place = place;
	if (interrupted)
		timeline->returns[timeline->return_count++ % KSL_REMEMBERED_RETURNS] =
			place.address;
	else if (timeline->infers_returns)
		infer_return(timeline, place);
	if (!same_context(&timeline->place, &place) && push(timeline, KSL_ETM_CONTEXT, place) &&
	    interrupted)
		put_context_before_exception(timeline);
	timeline->place = place;
	timeline->unplaced = timeline->events.count;
}

static uint64_t to_perf_clock(const struct ksl_etm_clock *clock, uint64_t ticks)
{
	uint64_t unwrapped = clock->cycles + ((ticks - clock->cycles) & clock->mask);
	uint64_t fraction = unwrapped & ((UINT64_C(1) << clock->shift) - 1);

	return clock->zero + (unwrapped >> clock->shift) * clock->mult +
	       (fraction * clock->mult >> clock->shift);
}

void ksl_timeline_stamp(struct ksl_timeline *timeline, uint64_t ticks)
{
	struct ksl_etm_clock *clock = timeline->clock;
	uint64_t time = clock->converts ? to_perf_clock(clock, ticks) : ticks;

	if (!ticks) /* the board has no timestamp generator, or it is off */
		return;
	if (time >= INT64_MAX || (timeline->stamp && (int64_t)time < timeline->time)) {
		timeline->damaged = true;
		ksl_timeline_lose(timeline, KSL_ETM_LOST);
		timeline->stamp = 0;
		return;
	}
	timeline->time = (int64_t)time;
	clock->first = clock->stamps ? KSL_MIN(clock->first, timeline->time) : timeline->time;
	clock->last = KSL_MAX(clock->last, timeline->time);
	timeline->stamp = ++clock->stamps;
	timeline->branches_at_stamp = timeline->branches;
	date_waiting_events(timeline, timeline->stamp);
}

static int order_by_time(const void *left, const void *right)
{
	const struct ksl_etm_event *a = left, *b = right;

	return a->time != b->time ? KSL_COMPARE(a->time, b->time) : KSL_COMPARE(a->order, b->order);
}

void ksl_timeline_finish(struct ksl_timeline *timeline)
{
	for (size_t i = 0; i < timeline->events.count; i++) {
		struct ksl_etm_event *event = &timeline->events.items[i];

		event->time = KSL_MAX(event->time, timeline->clock->first);
		event->order = (uint32_t)i;
	}
	ksl_sort(timeline->events.items, timeline->events.count, sizeof(struct ksl_etm_event),
		 order_by_time);
}
