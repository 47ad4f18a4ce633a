/* SPDX-License-Identifier: LGPL-2.1-only */

/* Turns the deadlines that one task waits for into jobs, and follows changes of its period. */
#ifndef KSL_JOBS_H
#define KSL_JOBS_H

#include "libcore/metrics/grid.h"

/* A zeroed one has seen no deadline. */
struct ksl_jobs {
	int64_t period;		/* 0 until it is found */
	struct ksl_release job; /* the first that has made no sample yet */
	/* Since then. Each may be on the grid, a wait inside a job, or of a new period. */
	KSL_ARRAY(struct ksl_release) pending;
	int64_t shortest; /* of the jobs of this period */
};

/* Whose jobs they are, and where they go. */
struct ksl_job_sink {
	struct ksl_series *series;
	struct ksl_subject subject;
};

static inline struct ksl_release *ksl_jobs_latest_release(struct ksl_jobs *jobs)
{
	return jobs->pending.count ? &jobs->pending.items[jobs->pending.count - 1] : &jobs->job;
}

/* False when memory runs out. */
bool ksl_jobs_add(struct ksl_jobs *jobs, const struct ksl_job_sink *sink,
		  const struct ksl_release *release);

/* These need a period. */

/* The latest release on its grid. */
const struct ksl_release *ksl_jobs_current(const struct ksl_jobs *jobs);
/* Takes the pending releases on that grid for jobs. */
void ksl_jobs_settle(struct ksl_jobs *jobs, const struct ksl_job_sink *sink);
/* The loop is over at `time`. Its last job is dropped, as a possible miss if it began late or took
 * more than `periods_to_end`. */
void ksl_jobs_end(struct ksl_jobs *jobs, const struct ksl_job_sink *sink, int64_t time,
		  int64_t periods_to_end);

#endif
