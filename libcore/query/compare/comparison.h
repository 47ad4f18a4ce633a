/* SPDX-License-Identifier: LGPL-2.1-only */
#ifndef KSL_COMPARISON_H
#define KSL_COMPARISON_H

#include "libcore/query/explain/wording.h"

enum ksl_run { KSL_BEFORE, KSL_AFTER, KSL_RUNS };

/* "before" and "after" */
extern const char *const ksl_run_names[KSL_RUNS];
extern const enum ksl_order ksl_compared_statistics[KSL_COMPARED_STATISTICS];

typedef KSL_ARRAY(struct ksl_blame_change) ksl_blame_change_list;

/* What stands behind a struct ksl_comparison. */
struct ksl_comparing {
	struct ksl_comparison result;
	const struct ksl_series *series[KSL_RUNS];
	struct ksl_selection *selection;
	struct ksl_table *tables[KSL_RUNS];
	KSL_ARRAY(struct ksl_change) rows;
	ksl_blame_change_list blame, causes;
	KSL_ARRAY(const char *) notes;
	struct ksl_texts texts;
	ksl_progress *progress;
	void *context;
	struct ksl_error failure; /* of a blame, which may have been cancelled */
};

bool ksl_clocks_are_comparable(const struct ksl_summary *before, const struct ksl_summary *after,
			       struct ksl_error *error);

/* The steps of ksl_compare(). They are false when memory runs out. */
bool ksl_compare_blame(struct ksl_comparing *comparing);
bool ksl_compare_conditions(struct ksl_comparing *comparing);

#endif
