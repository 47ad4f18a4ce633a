// SPDX-License-Identifier: LGPL-2.1-only

/*
 * Version 7 describes each buffer after its pages, so a cut file lacks that. Sections follow each
 * other, and within a buffer's section so do the CPUs that have events, each from a page boundary.
 */
#include "readers/tracedat/file.h"

static uint64_t align_up(uint64_t offset, uint32_t page_size)
{
	return (offset + page_size - 1) / page_size * page_size;
}

/* These two return where the CPU's data that begins at `start` ends, or 0 if not by `end`. */
static uint64_t end_of_blocks(struct ksl_dat_file *file, uint64_t start, uint64_t end)
{
	struct ksl_scan scan = ksl_scan_file(file->fd, start, end, file->points.swap);

	for (uint64_t left = ksl_scan_number(&scan, 4); left > 0 && !scan.problem; left--)
		ksl_unpack_skip(&scan);
	ksl_scan_release(&scan);
	return scan.problem ? 0 : scan.position;
}

/* The next CPU begins where time starts over. */
static uint64_t end_of_pages(struct ksl_dat_file *file, uint64_t start, uint64_t end)
{
	uint64_t previous = 0;

	for (uint64_t page = start; page + 8 <= end; page += file->points.page_size) {
		char bytes[8];

		if (ksl_read_at(file->fd, bytes, sizeof(bytes), page))
			break;

		uint64_t time = ksl_load64(bytes, file->points.swap);

		if (time < previous)
			return page;
		previous = time;
	}
	return 0;
}

static void recover_buffer(struct ksl_dat_file *file, struct ksl_dat_buffer *buffer,
			   struct ksl_dat_section section, bool whole, struct ksl_scan *scan)
{
	uint64_t end = whole ? section.start + section.size : file->size;
	uint64_t start = align_up(section.start, buffer->page_size);
	size_t cpu = 0;

	buffer->compressed = section.compressed;
	for (size_t i = 0; i < buffer->streams.count; i++)
		buffer->streams.items[i].size = 0;
	for (; start < end; cpu++) {
		struct ksl_dat_stream *stream = ksl_dat_stream(file, buffer, cpu, scan);

		if (!stream)
			return;
		if (stream->known_empty)
			continue;

		uint64_t stop = section.compressed ? end_of_blocks(file, start, end)
						   : end_of_pages(file, start, end);

		stream->offset = start;
		stream->size = (stop ? stop : end) - start;
		stream->incomplete = !stop && (!whole || section.compressed);
		start = align_up(start + stream->size, buffer->page_size);
	}
	if (!whole)
		ksl_dat_lose_cpus(file, buffer, cpu, scan);
	if (cpu > 0)
		ksl_trace_warn(
			file->trace, KSL_NOTICE,
			"the list of CPUs is lost, so their numbers are inferred from the order of their events in the file");
}

/* The statistics name the buffers in the order of their sections. */
static struct ksl_dat_buffer *buffer_of(struct ksl_dat_file *file, uint64_t offset, size_t nth,
					struct ksl_scan *scan)
{
	char name[32];

	for (size_t i = 0; i < file->buffers.count; i++) {
		if (file->buffers.items[i].offset == offset)
			return NULL;
	}
	if (nth < file->buffers.count && !file->buffers.items[nth].offset)
		return &file->buffers.items[nth];
	snprintf(name, sizeof(name), "unnamed-%zu", nth);
	return ksl_dat_buffer(file, ksl_text_of(name), scan);
}

static void walk_sections(struct ksl_dat_file *file, struct ksl_scan *walk, struct ksl_scan *scan)
{
	for (size_t buffers = 0; !scan->problem && buffers < KSL_MAX_BUFFERS;) {
		uint64_t offset = walk->position;
		struct ksl_dat_section section = ksl_dat_read_section_header(walk);
		/* The size is written last. */
		bool whole = section.size > 0 && section.size <= ksl_scan_left(walk);

		if (walk->problem)
			return;
		if (section.id >= KSL_DAT_PAGE_LAYOUT && section.id <= KSL_DAT_TASK_NAMES)
			file->parts[section.id] = offset;
		if (section.id == KSL_DAT_TEXT_BUFFER)
			file->text_offset = offset;

		struct ksl_dat_buffer *buffer = section.id == KSL_DAT_BUFFER
							? buffer_of(file, offset, buffers++, scan)
							: NULL;

		if (buffer) {
			buffer->offset = offset;
			buffer->page_size = file->points.page_size;
			recover_buffer(file, buffer, section, whole, scan);
		}
		if (!whole)
			return;
		ksl_scan_skip(walk, section.size);
	}
}

void ksl_dat_recover_sections(struct ksl_dat_file *file, struct ksl_scan *scan)
{
	struct ksl_scan walk = ksl_dat_scan(file, scan->position);

	if (file->points.page_size < 64)
		ksl_scan_fail(scan, "the page size is impossible");
	walk_sections(file, &walk, scan);
	ksl_scan_release(&walk);
	for (size_t i = 0; i < file->buffers.count && !file->text_offset; i++) {
		struct ksl_dat_buffer *buffer = &file->buffers.items[i];

		if (!buffer->offset) {
			buffer->offset = file->size;
			ksl_dat_lose_cpus(file, buffer, 0, scan);
		}
	}
}
