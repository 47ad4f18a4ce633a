// SPDX-License-Identifier: LGPL-2.1-only
#include "readers/tracedat/ring.h"

#include "libcore/event/cursor.h"
#include "readers/reader.h"
#include "readers/tracedat/page.h"

#include <stdlib.h>

struct ksl_ring *ksl_ring_new(struct ksl_trace *trace, struct ksl_error *error)
{
	struct ksl_dat_file *file = trace->source_data;

	if (trace->source != &ksl_tracedat_reader.source || !trace->cpus ||
	    file->points.page_size <= file->points.page_header_size ||
	    file->points.page_size > KSL_DAT_MAX_PAGE) {
		ksl_error_set(error, "the recording's header gives no CPUs or no size of a page");
		return NULL;
	}

	struct ksl_ring *ring =
		calloc(1, sizeof(*ring) + (size_t)trace->cpus * sizeof(*ring->cpus));

	if (!ring) {
		ksl_no_memory(error);
		return NULL;
	}
	ring->file = file;
	ring->page_size = file->points.page_size;
	ring->cpu_count = trace->cpus;
	for (int cpu = 0; cpu < ring->cpu_count; cpu++)
		ring->cpus[cpu].stream =
			(struct ksl_dat_stream){.buffer = file->buffers.items, .cpu = cpu};
	file->ring = ring;
	trace->seeks_by_time = true;
	return ring;
}

static void forget_pages(struct ksl_ring *ring, struct ksl_ring_cpu *cpu, size_t count)
{
	if (!count)
		return;
	for (size_t i = 0; i < count; i++) {
		struct ksl_ring_page *page = cpu->pages.items[i];

		ring->bytes -= page->size;
		free(page);
	}
	cpu->forgotten += count;
	cpu->pages.count -= count;
	memmove(cpu->pages.items, cpu->pages.items + count,
		cpu->pages.count * sizeof(struct ksl_ring_page *));
}

void ksl_ring_free(struct ksl_ring *ring)
{
	if (!ring)
		return;
	for (struct ksl_ring_cpu *cpu = ring->cpus; cpu < ring->cpus + ring->cpu_count; cpu++) {
		forget_pages(ring, cpu, cpu->pages.count);
		free(cpu->pages.items);
	}
	ring->file->ring = NULL;
	free(ring);
}

bool ksl_ring_add(struct ksl_ring *ring, int number, const char *bytes,
		  const struct ksl_ring_page **added)
{
	const struct ksl_tracepoints *points = &ring->file->points;
	struct ksl_ring_cpu *cpu = &ring->cpus[number];
	int64_t time = cpu->pages.count ? cpu->pages.items[cpu->pages.count - 1]->time : 0, lost;
	size_t size = ring->page_size;
	struct ksl_page parsed;

	*added = NULL;
	/* A damaged page is kept whole, for the walk to report. */
	if (ksl_page_open(&parsed, points, (struct ksl_text){bytes, size}, &lost)) {
		if (parsed.at == parsed.end && !lost)
			return true;
		size = KSL_MIN(size,
			       (size_t)((const char *)parsed.end - bytes) + points->long_size);
		time = KSL_MAX(time, (int64_t)parsed.time);
	}

	struct ksl_ring_page *page = malloc(sizeof(*page) + size);

	if (!page || !KSL_PUSH(cpu->pages, page)) {
		free(page);
		return false;
	}
	*page = (struct ksl_ring_page){time, INT64_MAX, cpu->bytes_ever, size};
	memcpy(page->bytes, bytes, size);
	cpu->bytes_ever += size;
	ring->bytes += size;
	*added = page;
	return true;
}

void ksl_ring_begin_round(struct ksl_ring *ring, struct ksl_cursor *cursor, int64_t end)
{
	ring->round_start = ring->round_end;
	ring->round_end = KSL_MAX(end, ring->round_end);
	ksl_cursor_continue(cursor);
}

size_t ksl_ring_seek(const struct ksl_ring_cpu *cpu, int64_t time)
{
	size_t index;

	KSL_BISECT(index, 0, cpu->pages.count, cpu->pages.items[index]->time < time);
	return index ? index - 1 : 0;
}

static uint64_t bytes_before(const struct ksl_ring_cpu *cpu, int64_t time)
{
	size_t index;

	KSL_BISECT(index, 0, cpu->pages.count, cpu->pages.items[index]->time < time);
	return index < cpu->pages.count ? cpu->pages.items[index]->offset : cpu->bytes_ever;
}

uint64_t ksl_ring_bytes_in(const struct ksl_ring *ring, struct ksl_range range)
{
	uint64_t bytes = 0;

	for (int cpu = 0; range.from < range.to && cpu < ring->cpu_count; cpu++)
		bytes += bytes_before(&ring->cpus[cpu], range.to) -
			 bytes_before(&ring->cpus[cpu], range.from);
	return bytes;
}

void ksl_ring_trim(struct ksl_ring *ring, int64_t time, size_t bytes)
{
	int64_t low = KSL_MAX(time, ring->whole_from), high = ring->round_end;

	while (low < high) {
		int64_t middle = low + (high - low) / 2;

		if (ksl_ring_bytes_in(ring, (struct ksl_range){middle, INT64_MAX}) > bytes)
			low = middle + 1;
		else
			high = middle;
	}
	for (struct ksl_ring_cpu *cpu = ring->cpus; cpu < ring->cpus + ring->cpu_count; cpu++) {
		size_t count = 0;

		for (; count < cpu->pages.count && cpu->pages.items[count]->last_time < low;
		     count++)
			ring->whole_from =
				KSL_MAX(ring->whole_from, cpu->pages.items[count]->last_time + 1);
		forget_pages(ring, cpu, count);
	}
}
