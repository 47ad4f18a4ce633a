/* SPDX-License-Identifier: LGPL-2.1-only */

/* Where a watch gets the pages of a ring buffer: the running kernel, or a recording. */
#ifndef KSL_PAGE_SOURCE_H
#define KSL_PAGE_SOURCE_H

#include <kslatency.h>

enum ksl_page_result { KSL_PAGE_GIVEN, KSL_NO_PAGE_YET, KSL_PAGE_FAILED };

/* Make it the first member of a larger struct. */
struct ksl_page_source {
	/*
	 * A trace.dat whose table of CPUs lists no pages. It gives the number of CPUs, the size of
	 * a page, the formats, symbols, clock and uname. Only ksl_watch_new() reads it.
	 */
	struct ksl_text header;
	/*
	 * Copies the CPU's next page, as trace_pipe_raw gives it, even one that is partly filled.
	 * It never waits. KSL_NO_PAGE_YET means that the CPU has nothing more now, or is offline.
	 */
	enum ksl_page_result (*read)(struct ksl_page_source *source, int cpu, void *page,
				     size_t size, struct ksl_error *error);
	/* The present time, on the clock of the events. */
	int64_t (*now)(struct ksl_page_source *source);
};

#endif
