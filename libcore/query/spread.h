/* SPDX-License-Identifier: LGPL-2.1-only */

/* How the values of several runs differ, and whether two sets of them differ by more than chance.
 */
#ifndef KSL_SPREAD_H
#define KSL_SPREAD_H

#include "libcore/base/array.h"

#include <kslatency.h>

#define KSL_SIGNIFICANT 0.05

typedef KSL_ARRAY(double) ksl_value_list;

struct ksl_spread {
	size_t runs;
	double least, median, most;
};

/* It sorts the values. */
struct ksl_spread ksl_spread_of(ksl_value_list *values);
/* Of all selected samples in each run that the series merges and that has any. False without
 * memory. */
bool ksl_spreads_of_series(const struct ksl_series *series, const struct ksl_selection *selection,
			   struct ksl_spread spreads[KSL_COMPARED_STATISTICS]);
/*
 * The chance that `higher` would rank at least so far above `lower` if they were split at random:
 * Wilcoxon's one-sided rank-sum test. Neither is empty. NAN when memory runs out.
 */
double ksl_chance_of_ranks(const ksl_value_list *lower, const ksl_value_list *higher);

#endif
