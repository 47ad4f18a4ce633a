/* SPDX-License-Identifier: LGPL-2.1-only */

/* One page of the kernel's ring buffer. Nothing outside the page is ever read. */
#ifndef KSL_DAT_PAGE_H
#define KSL_DAT_PAGE_H

#include "readers/tracepoint/tracepoints.h"

/* Bits of the word that holds a page's length. The count follows the page's entries. */
#define KSL_PAGE_LOST_EVENTS (1U << 31)
#define KSL_PAGE_LOSS_IS_COUNTED (1U << 30)

struct ksl_page {
	const uint8_t *at, *end;
	uint64_t time;	      /* of the last entry, as the kernel wrote it */
	const uint8_t *entry; /* where the last record's entry begins */
};

/* An entry begins with 5 bits of kind and 27 bits of time since the entry before. */
enum {
	KSL_ENTRY_LONG_RECORD = 0, /* the kinds from 1 are a record's length in words */
	KSL_ENTRY_PADDING = 29,
	KSL_ENTRY_TIME_EXTEND = 30,
	KSL_ENTRY_TIME_STAMP = 31,
	KSL_ENTRY_TIME_BITS = 27,
};

enum ksl_page_step {
	KSL_PAGE_RECORD,
	KSL_PAGE_END,
	KSL_PAGE_BROKEN,
};

/* False if its header is impossible. `lost` is 0, or as in struct ksl_event. */
bool ksl_page_open(struct ksl_page *page, const struct ksl_tracepoints *points,
		   struct ksl_text bytes, int64_t *lost);
/* Whether the remaining entries end exactly where the page says. */
bool ksl_page_is_sound(struct ksl_page page, const struct ksl_tracepoints *points);

static inline enum ksl_page_step ksl_page_next(struct ksl_page *page,
					       const struct ksl_tracepoints *points,
					       const uint8_t **record, uint32_t *size)
{
	const uint32_t time_mask = (1U << KSL_ENTRY_TIME_BITS) - 1;
	/* A time stamp has no room for the highest five bits. */
	const uint64_t high_bits = ~(UINT64_MAX >> 5);

	/* No entry is shorter than 8 bytes. */
	while (page->end - page->at >= 8) {
		const uint8_t *at = page->at;
		size_t room = (size_t)(page->end - at) - 4;
		uint32_t word = ksl_load32(at, points->swap);
		uint32_t kind = points->big_endian ? word >> KSL_ENTRY_TIME_BITS : word & 31;
		uint64_t delta = points->big_endian ? word & time_mask : word >> 5;
		uint64_t length = 4 * kind;

		*record = at + 4;
		if (__builtin_expect(kind == KSL_ENTRY_LONG_RECORD || kind >= KSL_ENTRY_PADDING,
				     0)) {
			uint64_t second = ksl_load32(at + 4, points->swap);

			if (kind == KSL_ENTRY_PADDING && delta == 0)
				return KSL_PAGE_END;
			/* Erased flash, which would pass for a time stamp. */
			if ((word & second) == UINT32_MAX)
				return KSL_PAGE_BROKEN;
			length = kind <= KSL_ENTRY_PADDING ? (second + 3) & ~(uint64_t)3 : 4;
			if (kind >= KSL_ENTRY_TIME_EXTEND)
				delta += second << KSL_ENTRY_TIME_BITS;
			if (kind == KSL_ENTRY_TIME_STAMP)
				page->time &= high_bits;
			*record += 4;
		}
		if (length < 4 || length > room)
			return KSL_PAGE_BROKEN;
		page->at = at + 4 + length;
		page->time += delta;
		if (kind < KSL_ENTRY_PADDING) {
			page->entry = at;
			*size = (uint32_t)(page->at - *record);
			return KSL_PAGE_RECORD;
		}
	}
	return page->at == page->end ? KSL_PAGE_END : KSL_PAGE_BROKEN;
}

#endif
