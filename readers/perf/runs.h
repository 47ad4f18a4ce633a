/* SPDX-License-Identifier: LGPL-2.1-only */

/*
 * Most of a file is runs: samples of one CPU in a row. All cores look for them ahead of the first
 * pass. They cannot know where records begin, so a run counts only if the pass arrives at its
 * start.
 */
#ifndef KSL_PERF_RUNS_H
#define KSL_PERF_RUNS_H

#include "readers/perf/file.h"
#include "readers/perf/sample.h"

#define KSL_PERF_STRETCHES 64 /* that are searched at a time */

/* Start from zeros, with `file` set. */
struct ksl_perf_runs {
	const struct ksl_perf_file *file;
	uint64_t start, end; /* of what was last searched */
	struct ksl_perf_stretch {
		KSL_ARRAY(struct ksl_perf_piece) runs;
		size_t passed;
	} stretches[KSL_PERF_STRETCHES];
};

static inline struct ksl_perf_piece ksl_perf_piece_of(const struct ksl_perf_sample *sample,
						      uint64_t offset, uint32_t size)
{
	return (struct ksl_perf_piece){.offset = offset,
				       .size = size,
				       .cpu = (int16_t)sample->cpu,
				       .first_time = sample->time,
				       .last_time = sample->time};
}

/* Searches from a sample on, unless that part of the file has been searched. */
void ksl_perf_runs_search(struct ksl_perf_runs *runs, uint64_t offset);
/* The run that is known to begin there, or NULL. Offsets must not decrease. */
const struct ksl_perf_piece *ksl_perf_run_at(struct ksl_perf_runs *runs, uint64_t offset);
/* Frees what was found. Call it when the attrs change, and at the end. */
void ksl_perf_runs_forget(struct ksl_perf_runs *runs);

#endif
