/* SPDX-License-Identifier: LGPL-2.1-only */

/* Finds the marker or work item that a task was inside at some time. */
#ifndef KSL_WORK_H
#define KSL_WORK_H

#include "libcore/engine/series.h"

struct ksl_work {
	int64_t start, end;
	const char *name;
	uint32_t task;
	uint32_t outer_plus_one;
};

typedef KSL_ARRAY(struct ksl_work) ksl_work_list;

/* From a finished series. */
bool ksl_work_add(ksl_work_list *work, const struct ksl_series *series);
/* Once all are added. */
bool ksl_work_index(ksl_work_list *work, struct ksl_storage *storage);
/* The innermost, or NULL. */
const struct ksl_work *ksl_work_at(const ksl_work_list *work, uint32_t task, int64_t time);
/* When, after `time`, the innermost next changes; or INT64_MAX. */
int64_t ksl_work_changes_at(const ksl_work_list *work, uint32_t task, int64_t time);

#endif
