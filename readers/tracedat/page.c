// SPDX-License-Identifier: LGPL-2.1-only
#include "readers/tracedat/page.h"

/* The second word of a page holds the length of its entries, and these. */
bool ksl_page_open(struct ksl_page *page, const struct ksl_tracepoints *points,
		   struct ksl_text bytes, int64_t *lost)
{
	const uint8_t *start = (const uint8_t *)bytes.bytes;

	*lost = 0;
	page->at = page->end = start;
	if (bytes.length < points->page_header_size)
		return false;

	uint32_t commit = (uint32_t)ksl_load(start + 8, points->long_size, false, points->swap);
	size_t length = commit & ~(KSL_PAGE_LOST_EVENTS | KSL_PAGE_LOSS_IS_COUNTED);
	size_t room = bytes.length - points->page_header_size;
	uint64_t time = ksl_load64(start, points->swap);

	/* A page of zeros is a hole in the file: the kernel hands out no such page. */
	if (length > room || (length == 0 && time == 0))
		return false;
	page->time = time;
	page->at = start + points->page_header_size;
	page->end = page->at + length;
	if (commit & KSL_PAGE_LOST_EVENTS) {
		if (commit & KSL_PAGE_LOSS_IS_COUNTED && room - length >= points->long_size)
			*lost = ksl_load(page->end, points->long_size, false, points->swap);
		if (*lost <= 0)
			*lost = KSL_LOST_UNCOUNTED;
	}
	return true;
}

bool ksl_page_is_sound(struct ksl_page page, const struct ksl_tracepoints *points)
{
	enum ksl_page_step step;
	const uint8_t *record;
	uint32_t size;

	do
		step = ksl_page_next(&page, points, &record, &size);
	while (step == KSL_PAGE_RECORD);
	return step == KSL_PAGE_END;
}
