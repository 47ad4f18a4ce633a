/* SPDX-License-Identifier: LGPL-2.1-only */

/*
 * A second thread that finds unbroken runs of samples in the later half of a large file. It can
 * only guess where records begin, so a run counts once the first thread arrives at its very start.
 */
#ifndef KSL_PERF_SCOUT_H
#define KSL_PERF_SCOUT_H

#include "readers/perf/index.h"
#include "readers/perf/sample.h"

#define KSL_PERF_READ_SIZE (256 * 1024)

struct ksl_perf_scout;

/* NULL if it is not worth it, or cannot be done. The attrs must not change while it exists. */
struct ksl_perf_scout *ksl_perf_scout_start(const struct ksl_perf_attrs *attrs, int fd,
					    uint64_t start, uint64_t end);
/* These two take NULL. The first run from `offset` on, or NULL; offsets must not go back. */
const struct ksl_perf_piece *ksl_perf_scout_next(struct ksl_perf_scout *scout, uint64_t offset);
void ksl_perf_scout_free(struct ksl_perf_scout *scout);

static inline struct ksl_perf_piece ksl_perf_piece_of(const struct ksl_perf_sample *sample,
						      uint64_t offset, uint32_t size)
{
	return (struct ksl_perf_piece){.offset = offset,
				       .size = size,
				       .cpu = (int16_t)sample->cpu,
				       .first_time = sample->time,
				       .last_time = sample->time};
}

#endif
