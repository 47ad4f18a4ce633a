/* SPDX-License-Identifier: LGPL-2.1-only */

/* Adds up the stretches of one sample, or of many, by cause. */
#ifndef KSL_CAUSES_H
#define KSL_CAUSES_H

#include "libcore/query/explain/wording.h"

struct ksl_cause {
	struct ksl_stretch longest;
	int64_t duration;
	int64_t at_prio; /* how much of it was at the priority that is shown */
	int16_t prio;
	uint64_t samples;
	uint64_t last_walk; /* in which it was met */
	size_t spans_begun; /* in that walk, as its last stretch ended */
};

/* Start with only `analysis` set. */
struct ksl_causes {
	const struct ksl_analysis *analysis;
	struct ksl_map sums, times_at_prio;
	uint64_t samples, walks;
	int64_t total;
	KSL_ARRAY(struct ksl_span) spans; /* that were put off */
	KSL_ARRAY(struct ksl_part) ranked;
	bool failed;
};

/* The error says so if the analysis kept no history. */
bool ksl_can_explain(const struct ksl_analysis *analysis, struct ksl_error *error);

void ksl_causes_add(struct ksl_causes *causes, const struct ksl_sample *sample);
/* The same, except that the sample's spans wait for ksl_causes_add_spans(). */
void ksl_causes_add_outside_spans(struct ksl_causes *causes, const struct ksl_sample *sample);
/* Cuts spans that overlap only once. False if `progress`, which may be NULL, cancels it. */
bool ksl_causes_add_spans(struct ksl_causes *causes, ksl_progress *progress, void *context);
/* Adds time to the cause of a stretch, and leaves the samples to the caller. NULL on failure. */
struct ksl_cause *ksl_causes_add_time(struct ksl_causes *causes, const struct ksl_stretch *longest,
				      int64_t duration);
/* Fills `ranked`. */
void ksl_causes_rank(struct ksl_causes *causes, struct ksl_texts *texts);
void ksl_causes_release(struct ksl_causes *causes);

#endif
