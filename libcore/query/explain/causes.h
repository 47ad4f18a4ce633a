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
	uint32_t tasks;
	uint64_t samples;
	/* The task and priority of its latest stretches, and their time that is not counted there
	 * yet. */
	struct ksl_who latest;
	int64_t uncounted;
	uint32_t rank; /* once they are ranked */
};

/* Start with only the first two members set. */
struct ksl_causes {
	const struct ksl_analysis *analysis;
	enum ksl_cut cut; /* a path's causes pool the tasks of one name */
	struct ksl_map sums, times_at_prio, members;
	uint64_t samples;
	int64_t total;
	KSL_ARRAY(struct ksl_part) ranked;
	bool failed;
};

/* The error says so if the analysis kept no history. */
bool ksl_can_explain(const struct ksl_analysis *analysis, struct ksl_error *error);

void ksl_causes_count_sample(struct ksl_causes *causes, const struct ksl_sample *sample);
/* Adds time to the cause of a stretch. Returns its number in `sums`, or KSL_MAP_NONE on failure. */
uint32_t ksl_causes_add_time(struct ksl_causes *causes, const struct ksl_stretch *longest,
			     int64_t duration);
/* Fills `ranked`. */
void ksl_causes_rank(struct ksl_causes *causes, struct ksl_texts *texts);
/* Adds all of `other`, of the same cut. The order of merging changes no result. */
void ksl_causes_merge(struct ksl_causes *causes, struct ksl_causes *other);
void ksl_causes_release(struct ksl_causes *causes);

static inline struct ksl_cause *ksl_cause_at(const struct ksl_causes *causes, uint32_t number)
{
	return ksl_map_value(&causes->sums, number);
}

#endif
