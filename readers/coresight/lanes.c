// SPDX-License-Identifier: LGPL-2.1-only

/* The decoded timelines as event types and lanes. */
#include "libcore/event/record.h"
#include "readers/coresight/etm.h"

#include <stdlib.h>

#define NS_PER_SECOND UINT64_C(1000000000)
#define EXCEPTION_NUMBERS 16

enum { ADDRESS, LEVEL, STAMP, COMMON_FIELDS };
enum { TYPE = COMMON_FIELDS, NUMBER };
enum { CONTEXT_ID = COMMON_FIELDS, VMID, SECURE };

static const struct ksl_field common_fields[COMMON_FIELDS] = {
	{.name = "address", .display = KSL_SHOW_HEX},
	{.name = "el", .is_signed = true},
	{.name = "stamp"},
};

static const struct {
	const char *name;
	struct ksl_field fields[3];
} kinds[KSL_ETM_KINDS] = {
	[KSL_ETM_EXCEPTION] = {"etm_exception",
			       {{.name = "type", .kind = KSL_FIELD_TEXT}, {.name = "number"}}},
	[KSL_ETM_RETURN] = {.name = "etm_exception_return"},
	[KSL_ETM_TRACE_ON] = {.name = "etm_trace_on"},
	[KSL_ETM_TRACE_OFF] = {.name = "etm_trace_off"},
	[KSL_ETM_CONTEXT] = {"etm_context",
			     {{.name = "context_id"}, {.name = "vmid"}, {.name = "secure"}}},
	[KSL_ETM_OVERFLOW] = {.name = "etm_overflow"},
	[KSL_ETM_LOST] = {.name = "etm_lost"},
};

static const char *const arm32_exceptions[EXCEPTION_NUMBERS] = {
	[1] = "debug-halt",  [2] = "smc",      [3] = "hyp",
	[4] = "async-abort", [5] = "jazelle",  [8] = "reset",
	[9] = "undefined",   [10] = "svc",     [11] = "prefetch-abort",
	[12] = "data-fault", [13] = "generic", [14] = "irq",
	[15] = "fiq",
};

static const char *const etm4_exceptions[EXCEPTION_NUMBERS] = {
	[0] = "reset",	      [1] = "debug-halt",  [2] = "call",       [3] = "trap",
	[4] = "system-error", [6] = "inst-debug",  [7] = "data-debug", [10] = "alignment",
	[11] = "inst-fault",  [12] = "data-fault", [14] = "irq",       [15] = "fiq",
};

struct etm_lane {
	struct ksl_lane lane;
	struct ksl_etm_walk *walk;
	const struct ksl_etm_unit *unit;
	size_t next;
	struct ksl_buffer record;
};

struct ksl_etm_walk {
	const struct ksl_etm *etm;
	struct ksl_cursor *cursor;
	int64_t origin; /* the tick that becomes 0 ns */
	size_t done, total;
	struct etm_lane lanes[];
};

bool ksl_etm_add_types(struct ksl_etm *etm)
{
	for (size_t kind = 0; kind < KSL_ETM_KINDS; kind++) {
		const struct ksl_field *own = kinds[kind].fields;
		struct ksl_event_type *type = ksl_trace_add_type(
			etm->trace, ksl_text_of("coresight"), ksl_text_of(kinds[kind].name));
		bool added = type != NULL;

		for (size_t i = 0; added && i < COMMON_FIELDS; i++)
			added = ksl_record_declare(type, common_fields[i]);
		for (size_t i = 0; added && i < KSL_LENGTH(kinds[kind].fields) && own[i].name; i++)
			added = ksl_record_declare(type, own[i]);
		if (!added)
			return false;
		etm->types[kind] = type;
	}
	return true;
}

static bool fits_in_ns(int64_t ticks, uint64_t rate)
{
	return !rate || (uint64_t)ticks / rate < INT64_MAX / NS_PER_SECOND;
}

static int64_t time_of(const struct ksl_etm_walk *walk, const struct ksl_etm_event *event)
{
	uint64_t rate = walk->etm->trace->tick_rate, ticks = (uint64_t)(event->time - walk->origin);

	return (int64_t)(rate ? ticks / rate * NS_PER_SECOND + ticks % rate * NS_PER_SECOND / rate
			      : ticks);
}

static void write_exception(struct etm_lane *lane, uint16_t number)
{
	const char *const *names =
		lane->unit->protocol >= KSL_ETMV4 ? etm4_exceptions : arm32_exceptions;
	struct ksl_label name;

	if (number < EXCEPTION_NUMBERS && names[number])
		snprintf(name.text, sizeof(name.text), "%s", names[number]);
	else
		snprintf(name.text, sizeof(name.text), "exception-%d", number);
	ksl_record_set_number(&lane->record, NUMBER, number);
	ksl_record_set_text(&lane->record, TYPE, ksl_text_of(name.text));
}

static bool write_record(struct etm_lane *lane, const struct ksl_etm_event *event)
{
	struct ksl_buffer *record = &lane->record;

	if (!ksl_record_begin(record, lane->lane.event.type))
		return false;
	ksl_record_set_number(record, ADDRESS, (int64_t)event->place.address);
	ksl_record_set_number(record, LEVEL, event->place.level);
	ksl_record_set_number(record, STAMP, (int64_t)event->stamp);
	if (event->kind == KSL_ETM_EXCEPTION) {
		write_exception(lane, event->number);
	} else if (event->kind == KSL_ETM_CONTEXT) {
		ksl_record_set_number(record, CONTEXT_ID, event->place.context_id);
		ksl_record_set_number(record, VMID, event->place.vmid);
		ksl_record_set_number(record, SECURE, event->place.secure);
	}
	ksl_record_finish(record, &lane->lane.event);
	return !record->failed;
}

/* A loss lies somewhere between the events around it. */
static void report_gap(const struct etm_lane *lane, size_t index)
{
	const struct ksl_timeline *timeline = &lane->unit->timeline;
	struct ksl_gap gap = {lane->unit->setup->cpu, INT64_MIN, INT64_MAX, KSL_LOST_UNCOUNTED};

	if (timeline->clock->stamps && index > 0)
		gap.start = time_of(lane->walk, &timeline->events.items[index - 1]);
	if (timeline->clock->stamps && index + 1 < timeline->events.count)
		gap.end = time_of(lane->walk, &timeline->events.items[index + 1]);
	ksl_cursor_add_gap(lane->walk->cursor, gap);
}

static bool advance(struct ksl_lane *base)
{
	struct etm_lane *lane = (struct etm_lane *)base;

	if (lane->next == lane->unit->timeline.events.count)
		return false;

	const struct ksl_etm_event *event = &lane->unit->timeline.events.items[lane->next];
	bool is_loss = event->kind == KSL_ETM_OVERFLOW || event->kind == KSL_ETM_LOST;

	base->event = (struct ksl_event){
		.time = time_of(lane->walk, event),
		.type = lane->walk->etm->types[event->kind],
		.pid = event->place.pid,
		.cpu = (int16_t)lane->unit->setup->cpu,
		.lost = is_loss ? KSL_LOST_UNCOUNTED : 0,
	};
	if (is_loss)
		report_gap(lane, lane->next);
	lane->next++;
	lane->walk->done++;
	if (write_record(lane, event))
		return true;
	ksl_cursor_warn(lane->walk->cursor, KSL_DAMAGE, "out of memory");
	return false;
}

bool ksl_etm_begin(const struct ksl_etm *etm, struct ksl_cursor *cursor, struct ksl_etm_walk **walk,
		   struct ksl_error *error)
{
	*walk = NULL;
	if (!etm || !etm->decoded)
		return true;

	uint64_t rate = etm->trace->tick_rate;
	int64_t origin = fits_in_ns(etm->clock.last, rate) ? 0 : etm->clock.first;

	if (!fits_in_ns(etm->clock.last - origin, rate))
		return KSL_FAIL(error, "at this tick rate the trace would last for centuries");

	struct ksl_etm_walk *made =
		calloc(1, sizeof(*made) + etm->unit_count * sizeof(made->lanes[0]));

	if (!made)
		return ksl_no_memory(error);
	made->etm = etm;
	made->cursor = cursor;
	made->origin = origin;
	for (size_t i = 0; i < etm->unit_count; i++) {
		made->lanes[i] = (struct etm_lane){
			.lane.advance = advance, .walk = made, .unit = &etm->units[i]};
		made->total += etm->units[i].timeline.events.count;
		if (!ksl_cursor_add_lane(cursor, &made->lanes[i].lane)) {
			free(made);
			return ksl_no_memory(error);
		}
	}
	*walk = made;
	return true;
}

double ksl_etm_progress(const struct ksl_etm_walk *walk)
{
	return walk && walk->total ? (double)walk->done / (double)walk->total : 1;
}

void ksl_etm_end(struct ksl_etm_walk *walk)
{
	for (size_t i = 0; walk && i < walk->etm->unit_count; i++)
		ksl_buffer_release(&walk->lanes[i].record);
	free(walk);
}
