// SPDX-License-Identifier: LGPL-2.1-only
#include "readers/perfetto/bundle.h"

#include "readers/facts.h"

#include <stdlib.h>

enum {
	BUNDLE_CPU = 1,
	BUNDLE_EVENT = 2,
	BUNDLE_LOST_EVENTS = 3,
	BUNDLE_COMPACT = 4,
	BUNDLE_CLOCK = 5,
	BUNDLE_ERROR = 8,
	BUNDLE_LAST_READ = 9,
	BUNDLE_PREVIOUS_END = 10,
	BUNDLE_DESCRIPTOR = 11,
};
enum { EVENT_TIME = 1, EVENT_PID = 2 };
enum { COMPACT_NAME = 5 };

struct ksl_pf_comm ksl_pf_comm_of(struct ksl_text name)
{
	struct ksl_pf_comm comm = {{0}};

	memcpy(comm.text, name.bytes, strnlen(name.bytes, KSL_MIN(name.length, sizeof(comm.text))));
	return comm;
}

static bool add_event(struct ksl_pf_bundle *bundle, struct ksl_text bytes)
{
	struct ksl_pf_plain_event event = {.time = -1, .pid = KSL_NO_PID};

	for (struct ksl_wire_field field; ksl_take_field(&bytes, &field);) {
		if (field.is_bytes) {
			event.type_id = field.id;
			event.message = field.bytes;
		} else if (field.id == EVENT_TIME) {
			event.time = (int64_t)field.number;
		} else if (field.id == EVENT_PID && field.number <= INT32_MAX) {
			event.pid = (int32_t)field.number;
		}
	}
	/* A filter on markers leaves events that have no message. */
	return !bytes.length && (!event.type_id || (event.time >= 0 && event.time < INT64_MAX &&
						    KSL_PUSH(bundle->events, event)));
}

static bool add_columns(struct ksl_pf_bundle *bundle, struct ksl_text bytes)
{
	for (struct ksl_wire_field field; ksl_take_field(&bytes, &field);) {
		/* The columns are numbered in our order, with the names in their midst. */
		size_t column = field.id - (field.id < COMPACT_NAME ? 1 : 2);

		if (field.id == COMPACT_NAME) {
			if (!KSL_PUSH(bundle->names, ksl_pf_comm_of(field.bytes)))
				return false;
		} else if (column < KSL_PF_COLUMNS) {
			if (!field.is_bytes || bundle->columns[column].length)
				return false;
			bundle->columns[column] = field.bytes;
		}
	}
	return !bytes.length;
}

static int order_by_time(const void *a, const void *b)
{
	const struct ksl_pf_plain_event *left = a, *right = b;

	return left->time != right->time ? KSL_COMPARE(left->time, right->time)
					 : KSL_COMPARE(left->message.bytes, right->message.bytes);
}

/* Only other writers than Perfetto's own leave events out of order. */
static void sort_events(struct ksl_pf_bundle *bundle)
{
	struct ksl_pf_plain_event *events = bundle->events.items;
	int64_t longest_step_back = 0;

	for (size_t i = 1; i < bundle->events.count; i++)
		longest_step_back = KSL_MAX(longest_step_back, events[i - 1].time - events[i].time);
	bundle->steps_far_back = longest_step_back > KSL_MAX_STUMBLE;
	if (longest_step_back)
		ksl_sort(events, bundle->events.count, sizeof(*events), order_by_time);
}

static bool add_field(struct ksl_pf_bundle *bundle, const struct ksl_wire_field *field)
{
	switch (field->id) {
	case BUNDLE_EVENT:
		return field->is_bytes && add_event(bundle, field->bytes);
	case BUNDLE_COMPACT:
		return field->is_bytes && add_columns(bundle, field->bytes);
	case BUNDLE_DESCRIPTOR:
		return KSL_PUSH(bundle->descriptors, field->bytes);
	case BUNDLE_CPU:
		bundle->cpu = field->number;
		break;
	case BUNDLE_LOST_EVENTS:
		bundle->follows_overrun = field->number != 0;
		break;
	case BUNDLE_CLOCK:
		bundle->clock = field->number;
		break;
	case BUNDLE_ERROR:
		bundle->has_parse_errors = true;
		break;
	case BUNDLE_LAST_READ:
	case BUNDLE_PREVIOUS_END:
		bundle->has_previous_end = true;
		bundle->previous_end_is_exact = field->id == BUNDLE_PREVIOUS_END;
		bundle->previous_end = (int64_t)field->number;
		return bundle->previous_end >= 0;
	default:
		break;
	}
	return true;
}

bool ksl_pf_bundle_parse(struct ksl_pf_bundle *bundle, struct ksl_text bytes)
{
	*bundle = (struct ksl_pf_bundle){.events = bundle->events,
					 .descriptors = bundle->descriptors,
					 .names = bundle->names};
	bundle->events.count = bundle->descriptors.count = bundle->names.count = 0;
	for (struct ksl_wire_field field; ksl_take_field(&bytes, &field);) {
		if (!add_field(bundle, &field))
			return false;
	}
	sort_events(bundle);
	return !bytes.length;
}

/* Each varint has one byte without the top bit. */
static size_t count_varints(struct ksl_text column)
{
	const uint64_t ones = UINT64_MAX / 0xff;
	size_t count = 0;

	for (uint64_t word; column.length >= sizeof(word); ksl_skip(&column, sizeof(word))) {
		memcpy(&word, column.bytes, sizeof(word));
		count += (size_t)((~word >> 7 & ones) * ones >> 56);
	}
	for (size_t i = 0; i < column.length; i++)
		count += (uint8_t)column.bytes[i] < 0x80;
	return count;
}

static bool add_list_to_span(const struct ksl_text *columns, size_t column_count,
			     struct ksl_range *span)
{
	struct ksl_text times = columns[0];
	size_t count = 0;
	int64_t time = 0;

	for (uint64_t delta; ksl_take_varint(&times, &delta); count++) {
		if (delta >= (uint64_t)(INT64_MAX - time))
			return false;
		time += (int64_t)delta;
		span->from = KSL_MIN(span->from, time);
	}
	if (count)
		span->to = KSL_MAX(span->to, time);
	for (size_t i = 1; i < column_count; i++) {
		if (count_varints(columns[i]) != count)
			return false;
	}
	return !times.length;
}

bool ksl_pf_bundle_span(const struct ksl_pf_bundle *bundle, struct ksl_range *span)
{
	const struct ksl_text *columns = bundle->columns;
	size_t end = columns[KSL_PF_WAKING_FLAGS].length ? KSL_PF_COLUMNS : KSL_PF_WAKING_FLAGS;

	*span = (struct ksl_range){INT64_MAX, INT64_MIN};
	if (bundle->events.count)
		*span = (struct ksl_range){bundle->events.items[0].time,
					   bundle->events.items[bundle->events.count - 1].time};
	return add_list_to_span(columns, KSL_PF_WAKING_TIME, span) &&
	       add_list_to_span(columns + KSL_PF_WAKING_TIME, end - KSL_PF_WAKING_TIME, span);
}

void ksl_pf_bundle_release(struct ksl_pf_bundle *bundle)
{
	free(bundle->events.items);
	free(bundle->descriptors.items);
	free(bundle->names.items);
}
