/* SPDX-License-Identifier: LGPL-2.1-only */
#include "readers/tracedat/page-writer.h"

#define LONGEST_SHORT_RECORD (4 * 28)
/* A time extension, an entry's header with its length, and a count of lost events. */
#define MOST_OVERHEAD (8 + 8 + 8)
#define TIME_MASK ((UINT64_C(1) << KSL_ENTRY_TIME_BITS) - 1)
#define EXTENDED_TIME_BITS (KSL_ENTRY_TIME_BITS + 32)

static void store(char *bytes, const struct ksl_tracepoints *points, uint64_t value, size_t size)
{
	for (size_t i = 0; i < size; i++)
		bytes[points->big_endian ? size - 1 - i : i] = (char)(value >> 8 * i);
}

void ksl_dat_add_number(struct ksl_buffer *bytes, const struct ksl_tracepoints *points,
			uint64_t value, size_t size)
{
	char digits[sizeof(value)];

	store(digits, points, value, size);
	ksl_buffer_add(bytes, digits, size);
}

static void add_zeros(struct ksl_buffer *bytes, size_t count)
{
	while (count--)
		ksl_buffer_add(bytes, "", 1);
}

void ksl_dat_pad(struct ksl_buffer *bytes, size_t multiple)
{
	add_zeros(bytes, (multiple - bytes->count % multiple) % multiple);
}

void ksl_page_writer_end(struct ksl_page_writer *writer)
{
	const struct ksl_tracepoints *points = writer->points;

	if (!writer->has_open_page || writer->bytes.failed)
		return;

	uint64_t commit = writer->bytes.count - writer->page_start - points->page_header_size;

	if (writer->lost)
		commit |= KSL_PAGE_LOST_EVENTS;
	if (writer->lost > 0 &&
	    writer->bytes.count - writer->page_start + points->long_size <= writer->page_size) {
		commit |= KSL_PAGE_LOSS_IS_COUNTED;
		ksl_dat_add_number(&writer->bytes, points, (uint64_t)writer->lost,
				   points->long_size);
	}
	store(writer->bytes.items + writer->page_start + sizeof(uint64_t), points, commit,
	      points->long_size);
	ksl_dat_pad(&writer->bytes, writer->page_size);
	writer->has_open_page = false;
}

static void begin_page(struct ksl_page_writer *writer, int64_t time, int64_t lost)
{
	ksl_page_writer_end(writer);
	writer->has_open_page = true;
	writer->page_start = writer->bytes.count;
	writer->time = time;
	writer->lost = lost;
	ksl_dat_add_number(&writer->bytes, writer->points, (uint64_t)time, sizeof(uint64_t));
	add_zeros(&writer->bytes, writer->points->page_header_size - sizeof(uint64_t));
}

static void add_header(struct ksl_page_writer *writer, uint64_t kind, uint64_t delta)
{
	ksl_dat_add_number(&writer->bytes, writer->points,
			   writer->points->big_endian ? kind << KSL_ENTRY_TIME_BITS | delta
						      : delta << 5 | kind,
			   4);
}

void ksl_page_writer_add(struct ksl_page_writer *writer, const struct ksl_event *event)
{
	if (!writer->has_open_page || event->lost ||
	    (uint64_t)(event->time - writer->time) >> EXTENDED_TIME_BITS ||
	    writer->bytes.count - writer->page_start + event->size + MOST_OVERHEAD >
		    writer->page_size)
		begin_page(writer, event->time, event->lost);

	uint64_t delta = (uint64_t)(event->time - writer->time);

	if (delta > TIME_MASK) {
		add_header(writer, KSL_ENTRY_TIME_EXTEND, delta & TIME_MASK);
		ksl_dat_add_number(&writer->bytes, writer->points, delta >> KSL_ENTRY_TIME_BITS, 4);
		delta = 0;
	}
	add_header(writer,
		   event->size > LONGEST_SHORT_RECORD ? KSL_ENTRY_LONG_RECORD : event->size / 4,
		   delta);
	if (event->size > LONGEST_SHORT_RECORD)
		ksl_dat_add_number(&writer->bytes, writer->points, event->size + 4, 4);
	ksl_buffer_add(&writer->bytes, (const char *)event->data, event->size);
	writer->time = event->time;
}

void ksl_page_writer_add_loss(struct ksl_page_writer *writer, int64_t time)
{
	begin_page(writer, KSL_MAX(time, writer->time), KSL_LOST_UNCOUNTED);
}
