// SPDX-License-Identifier: LGPL-2.1-only

/* Walks the copied entries, with one lane for each CPU of each stream. */
#include "plugin/entries/copies.h"

struct walk;

struct cpu_lane {
	struct ksl_lane lane;
	struct walk *walk;
	const struct ksl_decoder *decoder;
	struct ksl_decoding decoding;
	const struct ksl_copy *next, *end;
	int64_t last_time;
};

struct walk {
	const struct ksl_copies *copies;
	struct ksl_cursor *cursor;
	struct ksl_flag_codes flag_codes;
	struct cpu_lane *lanes;
	size_t lane_count;
	uint64_t done;
};

static bool read_event(struct cpu_lane *cpu, const struct ksl_copy *copy)
{
	struct ksl_event *event = &cpu->lane.event;
	struct kshark_entry entry = {
		.visible = copy->visible,
		.stream_id = cpu->decoding.stream->stream_id,
		.event_id = copy->event_id,
		.cpu = event->cpu,
		.pid = copy->pid,
		.offset = copy->offset,
		.ts = copy->time,
	};

	event->time = copy->time;
	event->type = cpu->walk->copies->types.by_id.items[copy->event_id];
	/* An entry that no plugin has touched still has its own pid. */
	if (copy->visible & KS_PLUGIN_UNTOUCHED_MASK &&
	    !ksl_cursor_wants(cpu->walk->cursor, event->type)) {
		event->data = NULL;
		event->size = 0;
		event->pid = copy->pid;
		event->flags = (struct ksl_flags){0};
		return true;
	}
	return cpu->decoder->decode(&cpu->decoding, &entry, event);
}

static int64_t add_losses(int64_t lost, int64_t more)
{
	return lost < 0 || more <= 0 ? KSL_LOST_UNCOUNTED : lost + more;
}

static bool advance(struct ksl_lane *lane)
{
	struct cpu_lane *cpu = (struct cpu_lane *)lane;
	struct ksl_gap gap = {lane->event.cpu, cpu->last_time, INT64_MAX, 0};
	bool found = false;

	while (!found && cpu->next != cpu->end && !cpu->walk->copies->abandoned) {
		const struct ksl_copy *copy = cpu->next++;

		cpu->walk->done++;
		if (copy->event_id == KS_EVENT_OVERFLOW) {
			gap.lost = add_losses(gap.lost, copy->offset);
		} else if (read_event(cpu, copy)) {
			found = true;
			gap.end = cpu->last_time = copy->time;
		} else {
			gap.lost = add_losses(gap.lost, 1);
			ksl_cursor_warn(cpu->walk->cursor, KSL_DAMAGE,
					"KernelShark cannot read some entries of CPU %d", gap.cpu);
		}
	}
	lane->event.lost = gap.lost;
	if (gap.lost)
		ksl_cursor_add_gap(cpu->walk->cursor, gap);
	return found;
}

static bool add_lanes(struct walk *walk, size_t buffer)
{
	const struct ksl_stream_copies *stream = &walk->copies->streams.items[buffer];

	for (size_t cpu = 0; cpu < stream->cpus.count; cpu++) {
		const struct ksl_cpu_copies *copied = &stream->cpus.items[cpu];

		if (!copied->entries.count)
			continue;

		struct cpu_lane *lane = &walk->lanes[walk->lane_count++];

		*lane = (struct cpu_lane){
			.lane = {.event = {.cpu = (int16_t)cpu, .buffer = (uint16_t)buffer},
				 .advance = advance},
			.walk = walk,
			.decoder = stream->decoder,
			.decoding = {.stream = stream->stream, .flag_codes = &walk->flag_codes},
			.next = copied->entries.items,
			.end = copied->entries.items + copied->entries.count,
			.last_time = INT64_MIN,
		};
		if (!ksl_cursor_add_lane(walk->cursor, &lane->lane))
			return false;
	}
	return true;
}

static bool start_walk(struct walk *walk)
{
	size_t lanes = 0;

	for (size_t i = 0; i < walk->copies->streams.count; i++)
		lanes += walk->copies->streams.items[i].cpus.count;
	walk->lanes = ksl_array_new(lanes, sizeof(*walk->lanes));

	bool ok = walk->lanes;

	for (size_t i = 0; ok && i < walk->copies->streams.count; i++)
		ok = add_lanes(walk, i);
	return ok;
}

void *ksl_copies_begin(struct ksl_trace *trace, struct ksl_cursor *cursor, struct ksl_error *error)
{
	struct walk *walk = calloc(1, sizeof(*walk));

	if (walk) {
		walk->copies = trace->source_data;
		walk->cursor = cursor;
		ksl_flag_codes_init(&walk->flag_codes, trace->kernel);
		if (start_walk(walk))
			return walk;
		ksl_copies_end(walk);
	}
	ksl_no_memory(error);
	return NULL;
}

double ksl_copies_progress(const void *state)
{
	const struct walk *walk = state;

	return walk->copies->count ? (double)walk->done / (double)walk->copies->count : 1;
}

void ksl_copies_end(void *state)
{
	struct walk *walk = state;

	for (size_t i = 0; i < walk->lane_count; i++)
		ksl_buffer_release(&walk->lanes[i].decoding.record);
	free(walk->lanes);
	free(walk);
}
