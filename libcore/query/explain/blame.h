/* SPDX-License-Identifier: LGPL-2.1-only */

#ifndef KSL_BLAME_H
#define KSL_BLAME_H

#include <kslatency.h>

/*
 * Over one or more series of one analysis. Each has its own p99, and the lowest is reported.
 * `progress` may be NULL. It hears of each series in turn.
 */
struct ksl_blame *ksl_blame_together(const struct ksl_series *const *series, size_t count,
				     const struct ksl_selection *selection, int64_t threshold,
				     ksl_progress *progress, void *context,
				     struct ksl_error *error);

#endif
