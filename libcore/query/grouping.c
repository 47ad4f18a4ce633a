// SPDX-License-Identifier: LGPL-2.1-only
#include "libcore/query/grouping.h"

#include "libcore/query/selection.h"

size_t ksl_group_count(const struct ksl_series *series, enum ksl_grouping grouping)
{
	const struct ksl_analysis *analysis = series->analysis;

	switch (grouping) {
	case KSL_BY_TASK:
		return analysis->system.tasks.all.count;
	case KSL_BY_NAME:
		return analysis->system.tasks.names.texts.count;
	case KSL_BY_CLASS:
		return 2 * analysis->system.tasks.names.texts.count;
	case KSL_BY_CPU:
		return analysis->cpu_names.count;
	case KSL_BY_PRIO:
		return analysis->prio_names.count;
	case KSL_BY_PATTERN:
		return ksl_patterns_of(series)->titles.count;
	default:
		return series->rows.texts.count;
	}
}

const char *ksl_group_name(const struct ksl_series *series, enum ksl_grouping grouping,
			   uint32_t key)
{
	const struct ksl_analysis *analysis = series->analysis;

	switch (grouping) {
	case KSL_BY_TASK:
		return ksl_tasks_name(&analysis->system.tasks, key);
	case KSL_BY_NAME:
		return analysis->system.tasks.names.texts.items[key];
	case KSL_BY_CLASS:
		return analysis->system.tasks.names.texts.items[key / 2];
	case KSL_BY_CPU:
		return analysis->cpu_names.items[key].text;
	case KSL_BY_PRIO:
		return analysis->prio_names.items[key].text;
	case KSL_BY_PATTERN:
		return ksl_patterns_of(series)->titles.items[key];
	default:
		return series->rows.texts.items[key];
	}
}

struct ksl_row ksl_group_row(const struct ksl_series *series, enum ksl_grouping grouping,
			     uint32_t key)
{
	bool is_all = key == KSL_ALL_ROWS;

	return (struct ksl_row){
		.name = is_all ? "all" : ksl_group_name(series, grouping, key),
		.pid = !is_all && grouping == KSL_BY_TASK
			       ? series->analysis->system.tasks.all.items[key].pid
			       : KSL_NO_PID,
		.cpu = !is_all && grouping == KSL_BY_CPU ? (int)key : KSL_NO_CPU,
		.prio = KSL_NO_PRIO,
		.worst = KSL_NO_SAMPLE,
		.grouping = grouping,
		.key = key,
	};
}
