// SPDX-License-Identifier: LGPL-2.1-only

/* Builds a trace from KernelShark's streams and rows. */
#include "plugin/entries/copies.h"

#include "readers/tracepoint/format.h"

#include <libkshark-tepdata.h>

static void close_copies(void *source_data)
{
	struct ksl_copies *copies = source_data;

	if (!copies)
		return;
	for (size_t i = 0; i < copies->streams.count; i++) {
		struct ksl_stream_copies *stream = &copies->streams.items[i];

		for (size_t cpu = 0; cpu < stream->cpus.count; cpu++)
			free(stream->cpus.items[cpu].entries.items);
		free(stream->cpus.items);
	}
	free(copies->streams.items);
	ksl_tracepoints_release(&copies->types);
	free(copies);
}

static bool find_symbol(struct ksl_trace *trace, uint64_t address, struct ksl_text *name,
			uint64_t *offset)
{
	const struct ksl_copies *copies = trace->source_data;

	if (copies->abandoned || !copies->streams.count)
		return false;

	const struct ksl_stream_copies *top = &copies->streams.items[0];

	return top->decoder->symbol && top->decoder->symbol(top->stream, address, name, offset);
}

/* The file may have been replaced, so the loaded symbols must agree with it. */
static uint64_t text_start(struct ksl_trace *trace)
{
	const struct ksl_copies *copies = trace->source_data;
	struct ksl_trace *header = copies->abandoned ? NULL : copies->header;
	uint64_t start =
		header && header->source->text_start ? header->source->text_start(header) : 0;
	struct ksl_text name;
	uint64_t offset;

	return start && find_symbol(trace, start, &name, &offset) && offset == 0 ? start : 0;
}

static const struct ksl_source entries_source = {
	.format = "KernelShark entries",
	.begin = ksl_copies_begin,
	.progress = ksl_copies_progress,
	.end = ksl_copies_end,
	.close = close_copies,
	.symbol = find_symbol,
	.text_start = text_start,
};

struct ksl_trace *ksl_entries_new(const char *path, struct ksl_trace *header)
{
	struct ksl_trace *trace = ksl_trace_new(&entries_source, path);

	if (!trace)
		return NULL;
	trace->source_data = calloc(1, sizeof(struct ksl_copies));
	if (!trace->source_data) {
		ksl_trace_close(trace);
		return NULL;
	}
	if (header) {
		((struct ksl_copies *)trace->source_data)->header = header;
		ksl_trace_set_fact(trace->clock, ksl_text_of(header->clock));
		ksl_trace_set_fact(trace->kernel, ksl_text_of(header->kernel));
		ksl_trace_set_fact(trace->arch, ksl_text_of(header->arch));
		trace->unit = header->unit;
		trace->states = header->states;
	}
	return trace;
}

static bool name_tasks(struct ksl_trace *trace, struct kshark_data_stream *stream)
{
	size_t count = stream->tasks->count;
	int *pids = kshark_hash_ids(stream->tasks);
	bool ok = pids || !count;

	for (size_t i = 0; ok && i < count; i++) {
		char *name = kshark_comm_from_pid(stream->stream_id, pids[i]);

		/* libtraceevent's word for a task that it does not know */
		if (name && strcmp(name, "<...>") != 0)
			ok = ksl_trace_name_task(trace, pids[i], ksl_text_of(name));
		free(name);
	}
	free(pids);
	return ok;
}

/* KernelShark keeps no format's text, which the names of values come from. */
static bool copy_format_texts(struct ksl_tracepoints *points, const struct ksl_trace *header)
{
	for (size_t i = 0; header && i < header->types.count; i++) {
		const struct ksl_event_type *original = header->types.items[i];
		struct ksl_text text = ksl_tracepoints_kept_format(original);
		const struct ksl_event_type *own = ksl_type_of_format(points, text);

		if (own && !ksl_tracepoints_keep_format(
				   points, points->trace->types.items[own->index], text))
			return false;
	}
	return true;
}

bool ksl_entries_add_stream(struct ksl_trace *trace, struct kshark_data_stream *stream)
{
	struct ksl_copies *copies = trace->source_data;
	bool is_top = !stream->name || strcmp(stream->name, KS_UNNAMED) == 0;
	struct ksl_stream_copies added = {
		.stream = stream,
		.decoder = kshark_is_tep(stream) ? &ksl_tep_decoder : &ksl_field_decoder,
	};

	copies->types.trace = trace;
	if (!copies->streams.count && added.decoder->read_formats &&
	    (!added.decoder->read_formats(&copies->types, stream) ||
	     !copy_format_texts(&copies->types, copies->header)))
		return false;
	trace->cpus = KSL_MAX(trace->cpus, KSL_MIN(stream->n_cpus, KSL_MAX_CPUS));
	return ksl_trace_add_buffer(trace, ksl_text_of(is_top ? "" : stream->name)) &&
	       KSL_PUSH(copies->streams, added) && name_tasks(trace, stream);
}

static bool declare_type(struct ksl_trace *trace, const struct ksl_stream_copies *stream,
			 const struct kshark_entry *entry)
{
	struct ksl_copies *copies = trace->source_data;

	if (!KSL_COVER(copies->types.by_id, entry->event_id))
		return false;
	if (copies->types.by_id.items[entry->event_id])
		return true;

	char *text = kshark_event_from_id(entry->stream_id, entry->event_id);
	struct ksl_event_name name = ksl_event_name_split(text ? text : "unknown");
	struct ksl_event_type *type = ksl_trace_add_type(trace, name.system, name.name);

	free(text);
	copies->types.by_id.items[entry->event_id] = type;
	return type &&
	       (!stream->decoder->declare || stream->decoder->declare(stream->stream, entry, type));
}

static bool add_entry(struct ksl_trace *trace, struct ksl_stream_copies *stream,
		      const struct kshark_entry *entry)
{
	struct ksl_copies *copies = trace->source_data;
	struct ksl_copy copy = {entry->ts - ksl_stream_offset(stream->stream), entry->offset,
				entry->pid, entry->event_id, entry->visible};

	if (entry->event_id < 0 && entry->event_id != KS_EVENT_OVERFLOW)
		return true;
	if (entry->cpu < 0 || entry->cpu >= KSL_MAX_CPUS) {
		ksl_trace_warn(trace, KSL_DAMAGE, "entries with no valid CPU are left out");
		return true;
	}
	copies->count++;
	return (entry->event_id < 0 || declare_type(trace, stream, entry)) &&
	       KSL_COVER(stream->cpus, entry->cpu) &&
	       KSL_PUSH(stream->cpus.items[entry->cpu].entries, copy);
}

bool ksl_entries_add_rows(struct ksl_trace *trace, struct kshark_entry *const *rows, size_t count)
{
	struct ksl_copies *copies = trace->source_data;

	for (size_t row = 0; row < count; row++) {
		for (size_t i = 0; i < copies->streams.count; i++) {
			struct ksl_stream_copies *stream = &copies->streams.items[i];

			if (stream->stream->stream_id == rows[row]->stream_id &&
			    !add_entry(trace, stream, rows[row]))
				return false;
		}
	}
	return true;
}

void ksl_entries_abandon(struct ksl_trace *trace)
{
	struct ksl_copies *copies = trace->source_data;

	copies->abandoned = true;
}
