// SPDX-License-Identifier: LGPL-2.1-only

/* Makes KernelShark's entries from the store. */
#include "plugin/input/stream.h"
#include "plugin/load/entry-supply.h"

#include <errno.h>
#include <libkshark-plugin.h>
#include <stdlib.h>

#define ALL_VISIBLE 0xff

/* With its place in the store's order, which settles ties. */
struct placed_entry {
	struct kshark_entry *entry;
	size_t place;
};

struct cpu {
	struct kshark_entry *last;
	/* The last switch, while only events of the task that left have followed it. */
	bool switched;
	int left, entered;
};

struct load {
	struct kshark_data_stream *stream;
	struct kshark_context *context;
	const struct ksl_store *store;
	struct ksl_range range;
	struct ksl_entry_supply supply;
	KSL_ARRAY(struct kshark_entry *) rows;
	size_t gaps_done;
	struct cpu *cpus;
	bool steps_back;
};

/* The graphs then go by this pid, and the event list still asks for the event's own. */
static void draw_as(struct kshark_entry *entry, int pid)
{
	entry->pid = pid;
	entry->visible &= (uint16_t)~KS_PLUGIN_UNTOUCHED_MASK;
}

/*
 * The graphs colour a CPU by the pid of its latest entry, so a switch is drawn as the task that it
 * starts, as KernelShark's sched_events plugin does. If the old task still emits events after the
 * switch, such as a stack trace, the last of those is drawn as the new task too.
 */
static void draw_switches(struct load *load, struct kshark_entry *entry,
			  const struct ksl_stored *stored)
{
	const struct ksl_field *next_pid = load->store->types.items[stored->id].next_pid;
	struct cpu *cpu = &load->cpus[entry->cpu];
	int own = stored->event.pid;

	if (cpu->switched && (next_pid || own != cpu->left)) {
		if (cpu->last->pid == cpu->left)
			draw_as(cpu->last, cpu->entered);
		cpu->switched = false;
	}
	if (next_pid) {
		int entered = (int)ksl_number(&stored->event, next_pid);

		draw_as(entry, KSL_MAX(entered, 0));
		*cpu = (struct cpu){cpu->last, entered > 0, own, entered};
	}
	cpu->last = entry;
}

static bool add_entry(struct load *load, struct ksl_stored *stored, int16_t id, int64_t offset)
{
	struct kshark_entry *entry = KSL_RESERVE(load->rows, load->rows.count + 1)
					     ? ksl_entry_supply_take(&load->supply)
					     : NULL;

	if (!entry)
		return false;
	*entry = (struct kshark_entry){
		.visible = ALL_VISIBLE,
		.stream_id = load->stream->stream_id,
		.event_id = id,
		.cpu = stored->event.cpu,
		.pid = stored->event.pid,
		.offset = offset,
		.ts = stored->event.time,
	};
	/* To the graphs, a negative pid means that there is no entry. */
	if (entry->pid < 0)
		draw_as(entry, 0);
	if (id != KS_EVENT_OVERFLOW)
		draw_switches(load, entry, stored);
	kshark_postprocess_entry(load->stream, &stored->event, entry);
	kshark_apply_filters(load->context, load->stream, entry);

	load->steps_back |=
		load->rows.count && entry->ts < load->rows.items[load->rows.count - 1]->ts;
	load->rows.items[load->rows.count++] = entry;
	return kshark_hash_id_add(load->stream->tasks, entry->pid) >= 0 &&
	       (stored->event.pid <= 0 || stored->event.pid == entry->pid ||
		kshark_hash_id_add(load->stream->tasks, stored->event.pid) >= 0);
}

static bool add_loss(struct load *load, int cpu, int64_t time, int64_t lost)
{
	struct ksl_stored nobody = {.event = {.time = time, .cpu = (int16_t)cpu}};

	return add_entry(load, &nobody, KS_EVENT_OVERFLOW, lost);
}

/* Adds the gaps that no event ends and that begin before `limit`, at `earliest` or later. */
static bool add_last_gaps(struct load *load, int64_t earliest, int64_t limit)
{
	for (; load->gaps_done < load->store->last_gaps.count; load->gaps_done++) {
		const struct ksl_gap *gap = &load->store->last_gaps.items[load->gaps_done];

		if (gap->start >= limit)
			break;
		if (gap->start >= load->range.from &&
		    !add_loss(load, gap->cpu, KSL_MAX(gap->start, earliest), gap->lost))
			return false;
	}
	return true;
}

static bool add_entries(struct load *load)
{
	/* KernelShark closes a stream without entries, so one says that the events are missing. */
	if (!load->store->count)
		return add_loss(load, 0, 0, KSL_LOST_UNCOUNTED);

	int64_t start = ksl_store_at(load->store, 0).event.time;

	for (size_t offset = ksl_store_seek(load->store, load->range.from);
	     offset < load->store->records.count;) {
		struct ksl_stored stored = ksl_store_at(load->store, offset);
		int64_t lost = stored.event.lost;

		if (stored.event.time > load->range.to)
			return true;
		if (stored.event.time < load->range.from) {
			offset = stored.next;
			continue;
		}
		if (!add_last_gaps(load, start, stored.event.time) ||
		    (lost && !add_entry(load, &stored, KS_EVENT_OVERFLOW, lost)) ||
		    !add_entry(load, &stored, stored.id, (int64_t)offset))
			return false;
		offset = stored.next;
	}
	return add_last_gaps(load, start, INT64_MAX);
}

static int by_time(const void *left, const void *right)
{
	const struct placed_entry *a = left, *b = right;

	return a->entry->ts != b->entry->ts ? KSL_COMPARE(a->entry->ts, b->entry->ts)
					    : KSL_COMPARE(a->place, b->place);
}

static bool sort_rows(struct load *load)
{
	struct placed_entry *placed = ksl_array_new(load->rows.count, sizeof(*placed));

	if (!placed)
		return false;
	for (size_t row = 0; row < load->rows.count; row++)
		placed[row] = (struct placed_entry){load->rows.items[row], row};
	ksl_sort(placed, load->rows.count, sizeof(*placed), by_time);
	for (size_t row = 0; row < load->rows.count; row++)
		load->rows.items[row] = placed[row].entry;
	free(placed);
	return true;
}

static void chain_cpus(struct load *load)
{
	for (int cpu = 0; cpu < load->store->cpus; cpu++)
		load->cpus[cpu].last = NULL;
	for (size_t row = 0; row < load->rows.count; row++) {
		struct kshark_entry *entry = load->rows.items[row];
		struct cpu *cpu = &load->cpus[entry->cpu];

		if (cpu->last)
			cpu->last->next = entry;
		cpu->last = entry;
	}
	/* A CPU that is idle in an excerpt still needs its graph. */
	if (load->range.from > INT64_MIN || load->range.to < INT64_MAX)
		return;
	for (int cpu = 0; cpu < load->store->cpus; cpu++) {
		if (!load->cpus[cpu].last)
			kshark_hash_id_add(load->stream->idle_cpus, cpu);
	}
}

static struct ksl_range range_to_load(struct kshark_data_stream *stream)
{
	const struct ksl_store *store = ksl_store_of(stream);
	struct ksl_range range = {INT64_MIN, INT64_MAX}, start = {INT64_MIN, INT64_MIN};

	if (store->count > ksl_excerpt_settings().largest_whole && ksl_excerpt_may_begin(stream))
		ksl_excerpt_set(stream, ksl_excerpt_around(ksl_store_milestones(store), start));
	ksl_excerpt_of(stream, &range);
	return range;
}

ssize_t ksl_stream_load(struct kshark_data_stream *stream, struct kshark_context *context,
			struct kshark_entry ***loaded)
{
	const struct ksl_store *store = ksl_store_of(stream);
	struct load load = {
		.stream = stream,
		.context = context,
		.store = store,
		.range = range_to_load(stream),
		.cpus = ksl_array_new((size_t)store->cpus, sizeof(struct cpu)),
	};
	bool ok = load.cpus && add_entries(&load) && (!load.steps_back || sort_rows(&load));

	if (ok) {
		chain_cpus(&load);
		*loaded = load.rows.items;
	} else {
		for (size_t row = 0; row < load.rows.count; row++)
			free(load.rows.items[row]);
		free(load.rows.items);
	}
	ksl_entry_supply_release(&load.supply);
	free(load.cpus);
	return ok ? (ssize_t)load.rows.count : -ENOMEM;
}
