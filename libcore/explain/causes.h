/* SPDX-License-Identifier: LGPL-2.1-only */

/* Adds up the stretches of one sample, or of many, by cause. */
#ifndef KSL_CAUSES_H
#define KSL_CAUSES_H

#include "libcore/explain/wording.h"

/* Start with only `analysis` set. */
struct ksl_causes {
	const struct ksl_analysis *analysis;
	struct ksl_map sums, times_at_prio;
	uint64_t samples;
	int64_t total;
	KSL_ARRAY(struct ksl_part) ranked;
	bool failed;
};

/* The error says so if the analysis kept no history. */
bool ksl_can_explain(const struct ksl_analysis *analysis, struct ksl_error *error);

void ksl_causes_add(struct ksl_causes *causes, const struct ksl_sample *sample);
/* Fills `ranked`. */
void ksl_causes_rank(struct ksl_causes *causes, struct ksl_texts *texts);
void ksl_causes_release(struct ksl_causes *causes);

#endif
