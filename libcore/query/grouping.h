/* SPDX-License-Identifier: LGPL-2.1-only */

/* The groups into which a table divides samples. Each has a small number, its key. */
#ifndef KSL_GROUPING_H
#define KSL_GROUPING_H

#include "libcore/analysis/analysis.h"

/* What KSL_BY_ROW means for this series. The calls below take its result. */
static inline enum ksl_grouping ksl_grouping_of(const struct ksl_series *series,
						enum ksl_grouping grouping)
{
	if (grouping == KSL_BY_PATTERN && series->kind->rows == KSL_BY_CPU)
		return KSL_BY_CPU;
	return grouping == KSL_BY_ROW ? series->kind->rows : grouping;
}

/* The rows that two runs have in common, although their pids differ. */
static inline enum ksl_grouping ksl_pooled_grouping(const struct ksl_series *series)
{
	return series->kind->rows == KSL_BY_TASK ? KSL_BY_CLASS : series->kind->rows;
}

static inline const struct ksl_patterns *ksl_patterns_of(const struct ksl_series *series)
{
	return series->kind->rows == KSL_BY_ROW ? &series->row_patterns
						: &series->analysis->task_patterns;
}

static inline uint32_t ksl_pattern_of(const struct ksl_series *series,
				      const struct ksl_subject *subject)
{
	uint32_t name = series->kind->rows == KSL_BY_ROW
				? subject->row
				: series->analysis->system.tasks.all.items[subject->task].name;

	return name == KSL_UNKNOWN_ROW ? name : ksl_patterns_of(series)->of_name.items[name];
}

static inline uint32_t ksl_class_of(uint32_t name, int prio)
{
	return 2 * name + ksl_prio_is_realtime(prio);
}

static inline uint32_t ksl_group_of(const struct ksl_series *series, enum ksl_grouping grouping,
				    const struct ksl_stored_sample *sample)
{
	const struct ksl_subject *subject =
		&series->attributes.items[sample->attributes_id].subject;

	switch (grouping) {
	case KSL_BY_TASK:
		return subject->task;
	case KSL_BY_NAME:
		return series->analysis->system.tasks.all.items[subject->task].name;
	case KSL_BY_CLASS:
		return ksl_class_of(series->analysis->system.tasks.all.items[subject->task].name,
				    subject->prio);
	case KSL_BY_CPU:
		return (uint32_t)ksl_sample_cpu(series, sample);
	case KSL_BY_PRIO:
		return (uint32_t)(subject->prio + 1);
	case KSL_BY_PATTERN:
		return ksl_pattern_of(series, subject);
	default:
		return subject->row;
	}
}

size_t ksl_group_count(const struct ksl_series *series, enum ksl_grouping grouping);
const char *ksl_group_name(const struct ksl_series *series, enum ksl_grouping grouping,
			   uint32_t key);
/* A row without statistics or priority. */
struct ksl_row ksl_group_row(const struct ksl_series *series, enum ksl_grouping grouping,
			     uint32_t key);

#endif
