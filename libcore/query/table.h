/* SPDX-License-Identifier: LGPL-2.1-only */

#ifndef KSL_TABLE_H
#define KSL_TABLE_H

#include "libcore/base/array.h"

#include <kslatency.h>

struct ksl_table {
	struct ksl_row all;
	KSL_ARRAY(struct ksl_row) rows;
	KSL_ARRAY(struct ksl_open_wait) open_waits;
};

struct ksl_filter;

struct ksl_table *ksl_table_of(const struct ksl_filter *filter, enum ksl_grouping grouping);

/* The maximum for an order that is no statistic. */
double ksl_row_statistic(const struct ksl_row *row, enum ksl_order statistic);

/* The fewest samples that leave five above a percentile; 0 for any other statistic. */
uint64_t ksl_samples_needed(enum ksl_order statistic);

#endif
