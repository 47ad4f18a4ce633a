/* SPDX-License-Identifier: LGPL-2.1-only */

/* The offsets by which libtracecmd finds the records of one CPU. */
#ifndef KSL_OFFSETS_H
#define KSL_OFFSETS_H

#include "readers/tracedat/file.h"
#include "readers/tracedat/walk.h"

struct ksl_block_start {
	uint64_t in_file, unpacked;
};

/* Start from zeros, set `base`, and free `blocks`. */
struct ksl_offsets {
	uint64_t base; /* of the CPU's first page. For compressed pages libtracecmd makes it up */
	KSL_ARRAY(struct ksl_block_start) blocks; /* as far as they were needed */
	struct ksl_block_start batch;		  /* the latest one */
};

bool ksl_offsets_enter_batch(struct ksl_offsets *offsets, const struct ksl_dat_file *file,
			     struct ksl_dat_place place);

/* Negative if the file cannot be read. */
static inline int64_t ksl_offset_of(struct ksl_offsets *offsets, const struct ksl_dat_file *file,
				    struct ksl_dat_place place)
{
	if (place.batch_offset != offsets->batch.in_file &&
	    !ksl_offsets_enter_batch(offsets, file, place))
		return -1;
	return (int64_t)(offsets->base + offsets->batch.unpacked + place.in_batch);
}

#endif
