/* SPDX-License-Identifier: LGPL-2.1-only */

/* Packs events into pages of the kernel's ring buffer, as page.h reads them. */
#ifndef KSL_DAT_PAGE_WRITER_H
#define KSL_DAT_PAGE_WRITER_H

#include "readers/tracedat/page.h"

/* One CPU's pages. Set `points` and `page_size`; release `bytes`. */
struct ksl_page_writer {
	const struct ksl_tracepoints *points;
	uint32_t page_size;
	struct ksl_buffer bytes;
	bool has_open_page;
	size_t page_start;
	int64_t time; /* of the last entry */
	int64_t lost; /* before the open page */
};

/* An unsigned integer of `size` bytes, in the byte order of the file. */
void ksl_dat_add_number(struct ksl_buffer *bytes, const struct ksl_tracepoints *points,
			uint64_t value, size_t size);
void ksl_dat_pad(struct ksl_buffer *bytes, size_t multiple);

void ksl_page_writer_add(struct ksl_page_writer *writer, const struct ksl_event *event);
/* Marks that the CPU lost events after its last one. */
void ksl_page_writer_add_loss(struct ksl_page_writer *writer, int64_t time);
void ksl_page_writer_end(struct ksl_page_writer *writer);

#endif
