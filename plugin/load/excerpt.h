/* SPDX-License-Identifier: LGPL-2.1-only */

/* Of a trace that is too large, KernelShark loads an excerpt: what users know as the window. */
#ifndef KSL_EXCERPT_H
#define KSL_EXCERPT_H

#include <kslatency.h>

#include <libkshark.h>

#ifdef __cplusplus
extern "C" {
#endif

/* In events. */
struct ksl_excerpt_sizes {
	uint64_t largest_whole; /* the largest trace that needs no excerpt */
	uint64_t excerpt;
};

/* From KSLATENCY_WINDOW, or else from the machine's memory. */
struct ksl_excerpt_sizes ksl_excerpt_settings(void);

/* What the next load of the stream's file takes, in the trace's own times. False for all of it. */
bool ksl_excerpt_of(struct kshark_data_stream *stream, struct ksl_range *range);
bool ksl_excerpt_set(struct kshark_data_stream *stream, struct ksl_range range);
/* Whether the load that is beginning may stop short of the end, since no row is in use yet. */
bool ksl_excerpt_may_begin(struct kshark_data_stream *stream);

/* The time of every so many events of a stretch of the trace, in order. */
struct ksl_milestones {
	const int64_t *times;
	size_t count;
	uint64_t step;
	bool from_start, to_end; /* of the trace */
};

uint64_t ksl_milestone_step(void);
size_t ksl_milestones_before(struct ksl_milestones milestones, int64_t time);
/* The excerpt that has `wanted` in its middle, or else the end of it. */
struct ksl_range ksl_excerpt_around(struct ksl_milestones milestones, struct ksl_range wanted);
/* The same, by walking a part of the trace that `summary` describes. */
bool ksl_excerpt_search(struct ksl_trace *trace, const struct ksl_summary *summary,
			struct ksl_range wanted, struct ksl_range *excerpt);

#ifdef __cplusplus
}
#endif

#endif
