/* SPDX-License-Identifier: LGPL-2.1-only */

/* A selection, worked out for one series so that testing a sample is two look-ups. */
#ifndef KSL_FILTER_H
#define KSL_FILTER_H

#include "libcore/query/grouping.h"
#include "libcore/query/selection.h"

struct ksl_filter {
	const struct ksl_series *series;
	size_t first, end; /* the samples in the time range */
	bool reaches_trace_end;
	bool *owners, *cpus;
};

/* Release it also when this fails. */
bool ksl_filter_init(struct ksl_filter *filter, const struct ksl_series *series,
		     const struct ksl_selection *selection);
void ksl_filter_release(struct ksl_filter *filter);

/* Apart from the time range. */
static inline bool ksl_filter_passes(const struct ksl_filter *filter,
				     const struct ksl_stored_sample *sample)
{
	return filter->owners[sample->owner] &&
	       filter->cpus[ksl_sample_cpu(filter->series, sample)];
}

#endif
