// SPDX-License-Identifier: LGPL-2.1-only
#include "readers/perf/chains.h"

#include "libcore/event/describe.h"
#include "readers/words.h"

#include <linux/perf_event.h>

enum { CHAIN_PLACE = 0, TAIL_PLACE = 4, PLACES_END = 8 };

/* A field that runs to the end of the record would take in the chain, so it gets a length. */
static uint32_t bound_tail(struct ksl_event_type *type, bool swap)
{
	struct ksl_field *last =
		type->fields.count ? &type->fields.items[type->fields.count - 1] : NULL;

	if (!last || last->place != KSL_PLACE_TAIL)
		return 0;

	uint32_t offset = last->offset;

	last->place = KSL_PLACE_DATA_LOC;
	last->offset = TAIL_PLACE;
	last->size = 4;
	last->swap = swap;
	return offset;
}

bool ksl_perf_chains_declare(struct ksl_perf_chains *chains, const struct ksl_tracepoints *points,
			     uint64_t id)
{
	const struct ksl_event_type *known =
		id < points->by_id.count ? points->by_id.items[id] : NULL;
	struct ksl_field field = {.name = KSL_CHAIN_FIELD,
				  .offset = CHAIN_PLACE,
				  .size = 4,
				  .element_size = 8,
				  .kind = KSL_FIELD_ARRAY,
				  .place = KSL_PLACE_DATA_LOC,
				  .display = KSL_SHOW_SYMBOL,
				  .swap = points->swap};

	if (!known || points->common.end < PLACES_END || ksl_type_find_field(known, field.name))
		return true;
	if (!KSL_COVER(chains->by_type, known->index))
		return false;

	struct ksl_event_type *type = points->trace->types.items[known->index];

	chains->by_type.items[type->index] =
		(struct ksl_perf_chained){true, bound_tail(type, points->swap)};
	return ksl_type_add_field(type, &field);
}

/* Marks in the chain say whose addresses follow. */
static void add_kernel_frames(struct ksl_buffer *copy, struct ksl_text chain, bool swap)
{
	uint64_t context = 0;

	while (chain.length) {
		struct ksl_text entry = ksl_take(&chain, 8);
		uint64_t address = ksl_load64(entry.bytes, swap);

		if (address >= (uint64_t)PERF_CONTEXT_MAX)
			context = address;
		else if (context == (uint64_t)PERF_CONTEXT_KERNEL)
			ksl_buffer_add(copy, entry.bytes, entry.length);
	}
}

/* Both numbers fit, since a whole sample is below 64 KiB. */
static void set_place(char *place, size_t start, size_t end, bool swap)
{
	uint32_t native = (uint32_t)((end - start) << 16 | start);
	uint32_t stored = ksl_load32(&native, swap);

	memcpy(place, &stored, sizeof(stored));
}

static bool has_chain(const struct ksl_perf_chains *chains, const struct ksl_event_type *type)
{
	return type->index < chains->by_type.count && chains->by_type.items[type->index].has_chain;
}

bool ksl_perf_chains_attach(const struct ksl_perf_chains *chains, struct ksl_text chain, bool swap,
			    struct ksl_buffer *copy, struct ksl_event *event)
{
	uint32_t type = event->type->index;

	if (!has_chain(chains, event->type))
		return true;
	copy->count = 0;
	ksl_buffer_add(copy, event->data, event->size);
	add_kernel_frames(copy, chain, swap);
	if (copy->failed)
		return false;
	set_place(copy->items + CHAIN_PLACE, event->size, copy->count, swap);
	set_place(copy->items + TAIL_PLACE, chains->by_type.items[type].tail, event->size, swap);
	event->data = (const uint8_t *)copy->items;
	event->size = (uint32_t)copy->count;
	return true;
}

void ksl_perf_chains_print(const struct ksl_perf_chains *chains, struct ksl_trace *trace,
			   const struct ksl_event *event, struct ksl_buffer *line)
{
	if (!has_chain(chains, event->type))
		return;
	ksl_buffer_add_string(line, " " KSL_CHAIN_FIELD "=");
	ksl_describe_field(trace, event, ksl_type_find_field(event->type, KSL_CHAIN_FIELD), line);
}
