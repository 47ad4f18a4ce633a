/* SPDX-License-Identifier: LGPL-2.1-only */

/* What is known while one budget is judged. */
#ifndef KSL_TRIAL_H
#define KSL_TRIAL_H

#include "libcore/query/budget/shared-rows.h"
#include "libcore/query/compare/comparison.h"

struct ksl_trial {
	struct ksl_verdict *verdict;
	const struct ksl_budget *budget;
	const struct ksl_evidence *evidence;
	const struct ksl_series *series[KSL_RUNS]; /* the first only for a relative limit */
	struct ksl_tested_rows tested[KSL_RUNS];
	/* Of each run by itself, for a relative limit with several runs on a side. */
	KSL_ARRAY(struct ksl_tested_rows) each[KSL_RUNS];
};

/* The first doubt is the one that is told. */
static inline struct ksl_error *room_for_doubt(const struct ksl_trial *trial)
{
	return ksl_verdict_has_doubt(trial->verdict) ? NULL : &trial->verdict->doubt;
}

#define DOUBT(trial, ...) ksl_error_set(room_for_doubt(trial), __VA_ARGS__)

static inline const struct ksl_analysis *analysis_of(const struct ksl_trial *trial,
						     enum ksl_run run)
{
	return run == KSL_BEFORE ? trial->evidence->before : trial->evidence->after;
}

static inline const char *title_of(const struct ksl_trial *trial, enum ksl_run run)
{
	if (run == KSL_BEFORE)
		return "the run before";
	return trial->evidence->before ? "the run after" : "the trace";
}

static inline bool has_several_runs(const struct ksl_trial *trial)
{
	return trial->budget->relative && (trial->evidence->before->members.count > 1 ||
					   trial->evidence->after->members.count > 1);
}

/* Each gives the verdict a doubt if that run lacks evidence. The last two follow the weighing. */
void ksl_check_damage(struct ksl_trial *trial, enum ksl_run run);
void ksl_check_gaps(struct ksl_trial *trial, enum ksl_run run);
void ksl_check_unmeasured(struct ksl_trial *trial, enum ksl_run run);

/* Tests each row against the limit. False when memory runs out. */
bool ksl_weigh_rows(struct ksl_trial *trial);

#endif
