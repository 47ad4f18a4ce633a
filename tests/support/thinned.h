/* SPDX-License-Identifier: LGPL-2.1-only */

/* A real trace, less what users' recordings often lack. */
#ifndef KSL_THINNED_H
#define KSL_THINNED_H

#include <kslatency.h>

/* A zeroed one removes nothing. */
struct thinning {
	const struct ksl_event_type *type;
	uint64_t cpus; /* a bit for each that is removed */
	int64_t before, after;
	int pid; /* the only task that is followed, as with trace-cmd record -P */
	bool symbols, flags;
};

/* `whole` must have been read once, and must outlive the result. Its types keep their numbers. */
struct ksl_trace *thinned_trace(struct ksl_trace *whole, struct thinning thinning);

#endif
