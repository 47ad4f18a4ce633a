/* SPDX-License-Identifier: LGPL-2.1-only */

/* A selection, worked out for one series so that testing a sample is two look-ups. */
#ifndef KSL_FILTER_H
#define KSL_FILTER_H

#include "libcore/query/grouping.h"
#include "libcore/query/selection.h"

struct ksl_filter {
	const struct ksl_series *series;
	size_t first, end; /* the samples in the time range */
	int64_t from, to;
	bool reaches_trace_end;
	bool *attributes, *cpus;
	bool *by_former_name; /* or NULL: attributes that are pooled under the name at the time */
};

/* A summary does not keep all by which samples can be selected. */
bool ksl_can_select(const struct ksl_series *series, const struct ksl_selection *selection,
		    struct ksl_error *error);

/* Release it also when this fails. */
bool ksl_filter_init(struct ksl_filter *filter, const struct ksl_series *series,
		     const struct ksl_selection *selection);
void ksl_filter_release(struct ksl_filter *filter);

/* Apart from the time range. */
static inline bool ksl_filter_passes(const struct ksl_filter *filter,
				     const struct ksl_stored_sample *sample)
{
	return filter->attributes[sample->attributes_id] &&
	       filter->cpus[ksl_sample_cpu(filter->series, sample)];
}

/* For an interval that is not among the series' samples. */
static inline bool ksl_filter_takes(const struct ksl_filter *filter,
				    const struct ksl_stored_sample *interval)
{
	return interval->end >= filter->from && interval->end <= filter->to &&
	       ksl_filter_passes(filter, interval);
}

/* Cuts an interval at the end of the range. False if it had not begun by then, or is not selected.
 */
bool ksl_filter_cut(const struct ksl_filter *filter, struct ksl_stored_sample *interval);
/* Whether it was still going on at the end of the range. If it only may have been, its weight
 * grows. */
bool ksl_filter_is_open_at_end(const struct ksl_filter *filter, struct ksl_dropped *dropped);

/* NULL unless the task had another name at the time than its last. */
const char *ksl_former_name(const struct ksl_series *series, const struct ksl_subject *subject);

static inline bool ksl_rows_have_former_names(enum ksl_grouping grouping)
{
	return grouping == KSL_BY_TASK || grouping == KSL_BY_CLASS;
}

/* Narrows it to the rows that `is_named` accepts, under a task's last name or that at the time. */
bool ksl_filter_narrow(struct ksl_filter *filter, enum ksl_grouping grouping,
		       bool (*is_named)(const struct ksl_row *row, void *context), void *context);

static inline uint32_t ksl_filter_group(const struct ksl_filter *filter, enum ksl_grouping grouping,
					const struct ksl_stored_sample *sample)
{
	const struct ksl_subject *subject = ksl_subject_of(filter->series, sample);

	if (filter->by_former_name && filter->by_former_name[sample->attributes_id])
		return ksl_class_of(subject->name, subject->prio);
	return ksl_group_of(filter->series, grouping, sample);
}

#endif
