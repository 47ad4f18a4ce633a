// SPDX-License-Identifier: LGPL-2.1-only

/* The list of buffers and their CPUs, and which of them can be read. */
#include "readers/tracedat/file.h"

#include <inttypes.h>
#include <stdlib.h>

#define USUAL_COMPRESSION 8

struct ksl_dat_buffer *ksl_dat_buffer(struct ksl_dat_file *file, struct ksl_text name,
				      struct ksl_scan *scan)
{
	struct ksl_dat_buffer buffer = {.page_size = file->points.page_size};
	uint32_t index = ksl_map_add(&file->buffer_names, name.bytes, name.length);

	if (index == KSL_MAP_NONE)
		ksl_scan_fail(scan, "out of memory");
	else if (index >= KSL_MAX_BUFFERS)
		ksl_scan_fail(scan, "there are more than 4,096 buffers");
	if (!scan->problem && index == file->buffers.count) {
		buffer.name = ksl_printable(name);
		if (!buffer.name || !KSL_PUSH(file->buffers, buffer)) {
			free(buffer.name);
			ksl_scan_fail(scan, "out of memory");
		}
	}
	if (scan->problem && index == file->buffers.count)
		ksl_map_remove(&file->buffer_names, index);
	return scan->problem ? NULL : &file->buffers.items[index];
}

struct ksl_dat_stream *ksl_dat_stream(struct ksl_dat_file *file, struct ksl_dat_buffer *buffer,
				      uint64_t cpu, struct ksl_scan *scan)
{
	size_t known = buffer->streams.count;

	if (cpu >= KSL_MAX_CPUS)
		ksl_scan_fail(scan, "there are more than 8,192 CPUs");
	else if (cpu >= known && file->stream_count + cpu - known >= KSL_DAT_MAX_STREAMS)
		ksl_scan_fail(scan, "all buffers together have more than 65,536 CPUs");
	else if (!scan->problem && !KSL_COVER(buffer->streams, cpu))
		ksl_scan_fail(scan, "out of memory");
	file->stream_count += buffer->streams.count - known;
	return scan->problem ? NULL : &buffer->streams.items[cpu];
}

void ksl_dat_lose_cpus(struct ksl_dat_file *file, struct ksl_dat_buffer *buffer, size_t first,
		       struct ksl_scan *scan)
{
	/* If nothing says how many CPUs there were, there may have been one more. */
	size_t count = file->trace->cpus ? (size_t)file->trace->cpus : first + 1;

	for (size_t cpu = first; cpu < count; cpu++) {
		struct ksl_dat_stream *stream = ksl_dat_stream(file, buffer, cpu, scan);

		if (!stream)
			return;
		stream->size = 0;
		stream->incomplete = !stream->known_empty;
	}
}

struct ksl_phrase ksl_dat_stream_name(const struct ksl_dat_stream *stream)
{
	const char *buffer = stream->buffer->name;
	struct ksl_phrase name;

	if (*buffer)
		snprintf(name.text, sizeof(name.text), "CPU %d of buffer '%s'", stream->cpu,
			 buffer);
	else
		snprintf(name.text, sizeof(name.text), "CPU %d", stream->cpu);
	return name;
}

bool ksl_dat_has_pages(const struct ksl_dat_buffer *buffer)
{
	for (size_t cpu = 0; cpu < buffer->streams.count; cpu++) {
		if (buffer->streams.items[cpu].size)
			return true;
	}
	return false;
}

static const char *clock_of(const struct ksl_dat_file *file, const struct ksl_dat_buffer *buffer)
{
	return *buffer->clock ? buffer->clock : file->clock_name;
}

/* The first with events. Others are read if they share its clock and its boot. */
static const struct ksl_dat_buffer *main_buffer(const struct ksl_dat_file *file)
{
	for (size_t i = 0; i < file->buffers.count; i++) {
		if (ksl_dat_has_pages(&file->buffers.items[i]))
			return &file->buffers.items[i];
	}
	return &file->buffers.items[0];
}

static bool is_of_same_boot(const struct ksl_dat_file *file, const struct ksl_dat_buffer *buffer)
{
	if (!file->last_boot || !buffer->last_boot)
		return file->last_boot == buffer->last_boot;
	return strcmp(file->last_boot, buffer->last_boot) == 0;
}

static const char *settle_clock(struct ksl_dat_file *file)
{
	const char *clock = clock_of(file, main_buffer(file));

	if (*clock)
		ksl_trace_set_clock(file->trace, ksl_text_of(clock));
	if (file->clock.multiplier) {
		file->trace->unit = KSL_UNIT_NS;
	} else if (!*clock && file->options_lost) {
		file->trace->unit = KSL_UNIT_TICKS;
		ksl_trace_warn(
			file->trace, KSL_NOTICE,
			"the name of the clock is lost, so times are given in its ticks; most clocks tick in nanoseconds");
	}
	return clock;
}

static bool add_streams(struct ksl_dat_file *file, struct ksl_dat_buffer *buffer,
			struct ksl_error *error)
{
	/* The statistics also name the CPUs that recorded nothing. */
	file->trace->cpus = KSL_MAX(file->trace->cpus, (int)buffer->streams.count);
	for (size_t cpu = 0; cpu < buffer->streams.count; cpu++) {
		struct ksl_dat_stream *stream = &buffer->streams.items[cpu];

		if (!stream->size && !stream->incomplete)
			continue;
		if (buffer->page_size <= file->points.page_header_size ||
		    buffer->page_size > KSL_DAT_MAX_PAGE)
			return KSL_FAIL(error,
					"the page size, %" PRIu32
					" bytes, is impossible or above the limit of 16 MiB",
					buffer->page_size);
		if (!KSL_PUSH(file->readable, stream))
			return ksl_no_memory(error);
	}
	return true;
}

static int compare_offsets(const void *left, const void *right)
{
	const struct ksl_dat_stream *const *a = left, *const *b = right;

	return KSL_COMPARE((*a)->offset, (*b)->offset);
}

static int compare_places(const void *left, const void *right)
{
	const struct ksl_dat_stream *const *a = left, *const *b = right;

	return (*a)->buffer != (*b)->buffer ? KSL_COMPARE((*a)->buffer, (*b)->buffer)
					    : KSL_COMPARE((*a)->cpu, (*b)->cpu);
}

/* Keeps each stream within the file and off the next, so no byte is read twice. */
static void clip_streams(struct ksl_dat_file *file)
{
	struct ksl_dat_stream **streams = file->readable.items;
	uint64_t limit = file->size;

	ksl_sort(streams, file->readable.count, sizeof(struct ksl_dat_stream *), compare_offsets);
	for (size_t i = file->readable.count; i-- > 0;) {
		struct ksl_dat_stream *stream = streams[i];
		uint64_t room = limit - KSL_MIN(stream->offset, limit);

		if (stream->size > room) {
			if (limit == file->size)
				ksl_trace_warn(file->trace, KSL_DAMAGE,
					       "the file is cut short: it ends after %" PRIu64
					       " bytes, before its last events",
					       file->size);
			else
				ksl_trace_warn(
					file->trace, KSL_DAMAGE,
					"the file is damaged: the events of %s overlap others",
					ksl_dat_stream_name(stream).text);
			stream->size = room;
			stream->incomplete = true;
		}
		if (stream->size)
			limit = stream->offset;
	}
	ksl_sort(streams, file->readable.count, sizeof(struct ksl_dat_stream *), compare_places);
}

static void warn_of_dropped_events(struct ksl_dat_file *file)
{
	uint64_t dropped = 0;

	for (size_t i = 0; i < file->buffers.count; i++) {
		const struct ksl_dat_buffer *buffer = &file->buffers.items[i];

		for (size_t cpu = 0; ksl_dat_has_pages(buffer) && cpu < buffer->streams.count;
		     cpu++)
			dropped +=
				KSL_MIN(buffer->streams.items[cpu].dropped, UINT64_MAX - dropped);
	}
	if (dropped)
		ksl_trace_warn(
			file->trace, KSL_MISSING,
			"the kernel dropped %" PRIu64
			" events while a buffer was full, and does not say when; record with a larger buffer (-b)",
			dropped);
}

static void place_streams(struct ksl_dat_buffer *buffer)
{
	for (size_t cpu = 0; cpu < buffer->streams.count; cpu++) {
		buffer->streams.items[cpu].buffer = buffer;
		buffer->streams.items[cpu].cpu = (int)cpu;
	}
}

uint64_t ksl_dat_page_bytes(const struct ksl_dat_file *file)
{
	uint64_t bytes = 0;

	for (size_t i = 0; i < file->readable.count; i++) {
		const struct ksl_dat_stream *stream = file->readable.items[i];

		bytes += stream->size * (stream->buffer->compressed ? USUAL_COMPRESSION : 1);
	}
	return bytes;
}

bool ksl_dat_settle_buffers(struct ksl_dat_file *file, struct ksl_error *error)
{
	const char *clock = settle_clock(file);

	file->last_boot = main_buffer(file)->last_boot;
	for (size_t i = 0; i < file->buffers.count; i++)
		place_streams(&file->buffers.items[i]);
	ksl_dat_find_unlisted(file);
	for (size_t i = 0; i < file->buffers.count; i++) {
		struct ksl_dat_buffer *buffer = &file->buffers.items[i];

		if (i > 0 && !buffer->offset)
			continue;
		buffer->index = (uint16_t)file->trace->buffers.count;
		if (!ksl_trace_add_buffer(file->trace, ksl_text_of(buffer->name)))
			return ksl_no_memory(error);
		if (ksl_dat_has_pages(buffer) && strcmp(clock_of(file, buffer), clock) != 0)
			ksl_trace_warn(
				file->trace, KSL_DAMAGE,
				"buffer '%s' is left out: its clock, %s, cannot be merged with %s; record all buffers with one clock (-C)",
				buffer->name, clock_of(file, buffer), clock);
		else if (ksl_dat_has_pages(buffer) && !is_of_same_boot(file, buffer))
			ksl_trace_warn(
				file->trace, KSL_MISSING,
				"buffer '%s' is left out: its events are from another boot; extract it alone (-B)",
				buffer->name);
		else if (!add_streams(file, buffer, error))
			return false;
	}
	if (file->text_offset && !ksl_dat_is_only_text(file))
		ksl_trace_warn(file->trace, KSL_NOTICE,
			       "a buffer that holds a latency tracer's text is left out");
	clip_streams(file);
	warn_of_dropped_events(file);
	file->trace->seeks_by_time = ksl_dat_page_bytes(file) >= KSL_WORTH_SEEKING;
	return true;
}

void ksl_dat_release_buffers(struct ksl_dat_file *file)
{
	for (size_t i = 0; i < file->readable.count; i++)
		free(file->readable.items[i]->entrances.items);
	for (size_t i = 0; i < file->buffers.count; i++) {
		free(file->buffers.items[i].name);
		free(file->buffers.items[i].last_boot);
		free(file->buffers.items[i].streams.items);
	}
	free(file->buffers.items);
	free(file->readable.items);
	ksl_map_release(&file->buffer_names);
}
