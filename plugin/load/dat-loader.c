// SPDX-License-Identifier: LGPL-2.1-only
#include "plugin/load/dat-loader.h"

#include "libcore/event/cursor.h"
#include "libcore/event/describe.h"
#include "plugin/load/entry-supply.h"
#include "plugin/load/excerpt.h"
#include "plugin/load/offsets.h"
#include "plugin/load/row-list.h"
#include "plugin/load/task-names.h"

#include <errno.h>
#include <libkshark-plugin.h>
#include <libkshark-tepdata.h>
#include <stdlib.h>
#include <trace-cmd.h>

#define ALL_VISIBLE 0xff
#define LOSS_LEAD 10 /* by which KernelShark dates a loss before the next record */

/* How tepdata_handle begins in KernelShark's private libkshark-tepdata.c. */
struct host_handle {
	struct tep_handle *tep;
	struct tracecmd_input *input;
	struct tep_event_filter *advanced_filter;
};

struct loader_cpu {
	struct ksl_offsets offsets;
	bool has_records;
	struct kshark_entry *last; /* of the load that is under way */
};

struct ksl_dat_loader {
	struct kshark_data_stream *stream;
	struct ksl_trace *trace;
	const struct ksl_dat_file *file;
	uint16_t buffer;
	bool borrows_checkpoints, saw_damage;
	int cpu_count;
	struct loader_cpu cpus[];
};

struct dat_load {
	struct ksl_dat_loader *loader;
	struct kshark_context *context;
	struct tep_event_filter *advanced_filter; /* NULL unless it is set */
	bool has_filters;
	struct ksl_entry_supply supply;
	struct ksl_row_list list;
	struct ksl_task_names names;
};

static const struct host_handle *handle_of(const struct kshark_data_stream *stream)
{
	return ((const struct kshark_generic_stream_interface *)stream->interface)->handle;
}

static bool find_buffer(struct ksl_dat_loader *loader)
{
	const char *name = kshark_tep_is_top_stream(loader->stream) ? "" : loader->stream->name;

	for (size_t i = 0; i < loader->trace->buffers.count; i++) {
		loader->buffer = (uint16_t)i;
		if (strcmp(ksl_trace_buffer_name(loader->trace, loader->buffer), name) == 0)
			return true;
	}
	return false;
}

/* False unless both readers have events on the same CPUs. */
static bool find_first_pages(struct ksl_dat_loader *loader)
{
	int unmatched = 0;

	for (int cpu = 0; cpu < loader->cpu_count; cpu++) {
		struct tep_record *first =
			tracecmd_read_cpu_first(kshark_get_tep_input(loader->stream), cpu);

		if (!first)
			continue;
		loader->cpus[cpu].has_records = true;
		loader->cpus[cpu].offsets.base =
			first->offset - first->offset % loader->file->points.page_size;
		unmatched++;
		tracecmd_free_record(first);
	}
	for (size_t i = 0; i < loader->file->readable.count; i++) {
		const struct ksl_dat_stream *ours = loader->file->readable.items[i];

		unmatched -= ours->buffer->index == loader->buffer &&
			     ours->cpu < loader->cpu_count && loader->cpus[ours->cpu].has_records;
	}
	return unmatched == 0;
}

struct ksl_dat_loader *ksl_dat_loader_new(struct kshark_data_stream *stream)
{
	struct ksl_error error;
	struct ksl_dat_loader *loader =
		calloc(1, sizeof(*loader) + (size_t)stream->n_cpus * sizeof(struct loader_cpu));

	if (!loader)
		return NULL;
	loader->stream = stream;
	loader->cpu_count = stream->n_cpus;
	loader->trace = ksl_trace_open(stream->file, &error);
	if (loader->trace && ksl_dat_suits_libtracecmd(loader->trace) &&
	    handle_of(stream)->input == kshark_get_tep_input(stream)) {
		loader->file = loader->trace->source_data;
		if (find_buffer(loader) && find_first_pages(loader))
			return loader;
	}
	ksl_dat_loader_free(loader);
	return NULL;
}

void ksl_dat_loader_free(struct ksl_dat_loader *loader)
{
	if (!loader)
		return;
	for (int cpu = 0; cpu < loader->cpu_count; cpu++)
		free(loader->cpus[cpu].offsets.blocks.items);
	if (loader->borrows_checkpoints)
		loader->trace->checkpoints = NULL;
	ksl_trace_close(loader->trace);
	free(loader);
}

static void filter_entry(const struct dat_load *load, struct tep_record *record,
			 struct kshark_entry *entry)
{
	if (load->has_filters)
		kshark_apply_filters(load->context, load->loader->stream, entry);
	/* An event filter leaves the graphs their tasks. */
	if (load->advanced_filter &&
	    tep_filter_match(load->advanced_filter, record) != FILTER_MATCH)
		entry->visible &=
			(uint16_t) ~(load->context->filter_mask & ~KS_GRAPH_VIEW_FILTER_MASK);
}

static bool add_entry(struct dat_load *load, struct tep_record *record, struct kshark_entry values)
{
	struct kshark_data_stream *stream = load->loader->stream;
	struct loader_cpu *cpu = &load->loader->cpus[values.cpu];
	struct kshark_entry *entry = ksl_entry_supply_take(&load->supply);

	if (!entry)
		return false;
	*entry = values;
	kshark_postprocess_entry(stream, record, entry);
	if (values.event_id != KS_EVENT_OVERFLOW) {
		filter_entry(load, record, entry);
		if (!cpu->last || cpu->last->pid != entry->pid || cpu->last->event_id < 0)
			kshark_hash_id_add(stream->tasks, entry->pid);
	}
	if (cpu->last)
		cpu->last->next = entry;
	cpu->last = entry;
	return ksl_row_list_add(&load->list, entry);
}

/* The file may have been replaced since KernelShark opened it. */
static bool host_has(const struct ksl_dat_loader *loader, const struct tep_record *ours)
{
	struct tep_record *own =
		tracecmd_read_at(kshark_get_tep_input(loader->stream), ours->offset, NULL);
	bool same = own && own->offset == ours->offset && own->ts == ours->ts &&
		    own->cpu == ours->cpu &&
		    memcmp(own->data, ours->data, (size_t)KSL_MIN(own->size, ours->size)) == 0;

	tracecmd_free_record(own);
	return same;
}

static bool add_event(struct dat_load *load, const struct ksl_event *event)
{
	struct ksl_dat_loader *loader = load->loader;
	const struct ksl_tracepoints *points = &loader->file->points;

	if (event->cpu >= loader->cpu_count)
		return false;

	struct loader_cpu *cpu = &loader->cpus[event->cpu];
	struct ksl_dat_place place = ksl_dat_place_of(event);
	struct kshark_entry entry = {
		.visible = ALL_VISIBLE,
		.stream_id = loader->stream->stream_id,
		.event_id = (int16_t)ksl_load16(event->data + points->common.type, points->swap),
		.cpu = event->cpu,
		.pid = (int32_t)ksl_load32(event->data + points->common.pid, points->swap),
		.offset = ksl_offset_of(&cpu->offsets, loader->file, place),
		.ts = event->time,
	};
	struct tep_record record = {
		.ts = (uint64_t)event->time,
		.offset = (uint64_t)entry.offset,
		.missed_events = place.marked_loss,
		.size = (int)event->size,
		.data = (void *)(uintptr_t)event->data, /* NOLINT(performance-no-int-to-ptr) */
		.cpu = event->cpu,
		.ref_count = 1,
	};

	if (entry.offset < 0 || (!cpu->last && !host_has(loader, &record)) ||
	    (event->type == load->names.type && !ksl_task_names_note(&load->names, event)))
		return false;
	if (place.marked_loss) {
		struct kshark_entry loss = entry;

		loss.event_id = KS_EVENT_OVERFLOW;
		loss.offset = place.marked_loss;
		loss.ts -= LOSS_LEAD;
		if (!add_entry(load, &record, loss))
			return false;
	}
	return add_entry(load, &record, entry);
}

static bool is_too_large(const struct ksl_cursor *cursor, uint64_t seen, uint64_t largest)
{
	return seen >= largest ||
	       (double)seen > (double)largest * cursor->trace->source->progress(cursor->walk);
}

/* A first load judges the trace's size after each excerpt's worth of events. */
static bool add_events(struct dat_load *load, struct ksl_cursor *cursor, int64_t to)
{
	struct kshark_data_stream *stream = load->loader->stream;
	struct ksl_excerpt_sizes sizes = ksl_excerpt_settings();
	uint64_t next_check = ksl_excerpt_may_begin(stream) ? sizes.excerpt : UINT64_MAX;
	int64_t latest = INT64_MIN;
	const struct ksl_event *event;

	for (uint64_t seen = 0; (event = ksl_cursor_next(cursor)) && event->time <= to; seen++) {
		if (seen >= next_check && event->time > latest) {
			if (is_too_large(cursor, seen, sizes.largest_whole))
				return ksl_excerpt_set(stream,
						       (struct ksl_range){INT64_MIN, latest});
			next_check += sizes.excerpt;
		}
		latest = KSL_MAX(latest, event->time);
		if (event->buffer == load->loader->buffer && !add_event(load, event))
			return false;
	}
	return true;
}

static bool walk(struct dat_load *load)
{
	struct ksl_dat_loader *loader = load->loader;
	struct ksl_error error;
	struct ksl_range range = {INT64_MIN, INT64_MAX};
	struct ksl_cursor *cursor =
		ksl_excerpt_of(loader->stream, &range)
			? ksl_cursor_open_range(loader->trace, range.from, INT64_MAX, &error)
			: ksl_cursor_open(loader->trace, &error);
	bool ok = cursor && add_events(load, cursor, range.to);

	loader->saw_damage |= cursor && ksl_cursor_damage(cursor);
	ksl_cursor_close(cursor);
	ksl_entry_supply_release(&load->supply);
	return ok;
}

ssize_t ksl_dat_loader_load(struct ksl_dat_loader *loader, struct kshark_context *context,
			    struct kshark_entry ***rows)
{
	struct kshark_data_stream *stream = loader->stream;
	struct dat_load load = {
		.loader = loader,
		.context = context,
		.advanced_filter = kshark_tep_filter_is_set(stream)
					   ? handle_of(stream)->advanced_filter
					   : NULL,
		.has_filters = kshark_filter_is_set(context, stream->stream_id),
		.names = ksl_task_names_for(loader->trace),
	};

	for (int cpu = 0; cpu < loader->cpu_count; cpu++)
		loader->cpus[cpu].last = NULL;
	if (!walk(&load)) {
		ksl_map_release(&load.names.by_pid);
		ksl_row_list_release(&load.list);
		return -EIO;
	}
	ksl_task_names_register(&load.names, kshark_get_tep(stream));
	for (int cpu = 0; cpu < loader->cpu_count; cpu++) {
		if (!loader->cpus[cpu].has_records)
			kshark_hash_id_add(stream->idle_cpus, cpu);
	}
	ksl_row_list_sort(&load.list);
	*rows = load.list.rows.items;
	return (ssize_t)load.list.rows.count;
}

struct ksl_trace *ksl_dat_loader_trace(const struct ksl_dat_loader *loader)
{
	return loader->trace;
}

void ksl_dat_loader_seek_as(struct ksl_dat_loader *loader, const struct ksl_trace *walked)
{
	if (loader->borrows_checkpoints || !loader->trace->checkpoints) {
		loader->trace->checkpoints = walked->checkpoints;
		loader->borrows_checkpoints = walked->checkpoints != NULL;
	}
}

bool ksl_dat_loader_saw_damage(const struct ksl_dat_loader *loader)
{
	return loader->saw_damage;
}

char *ksl_dat_loader_info(const struct ksl_dat_loader *loader, const struct kshark_entry *entry)
{
	struct ksl_event event = {.time = entry->ts, .cpu = entry->cpu, .buffer = loader->buffer};
	struct ksl_buffer line = {0};

	pthread_mutex_lock(&loader->stream->input_mutex);
	struct tep_record *record = tracecmd_read_at(kshark_get_tep_input(loader->stream),
						     (unsigned long long)entry->offset, NULL);

	if (record && record->size > 0 &&
	    ksl_tracepoints_decode(&loader->file->points, record->data, (uint32_t)record->size,
				   &event))
		ksl_print_event(loader->trace, &event, &line);
	tracecmd_free_record(record);
	pthread_mutex_unlock(&loader->stream->input_mutex);

	char *info = strdup(ksl_buffer_string(&line));

	ksl_buffer_release(&line);
	return info;
}
