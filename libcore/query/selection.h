/* SPDX-License-Identifier: LGPL-2.1-only */

#ifndef KSL_SELECTION_H
#define KSL_SELECTION_H

#include "libcore/base/array.h"
#include "libcore/base/string-list.h"

#include <kslatency.h>

/* The key of ksl_table_all(). */
#define KSL_ALL_ROWS UINT32_MAX

struct ksl_selection {
	struct ksl_strings tasks;
	struct ksl_strings rows; /* of the metric's own */
	KSL_ARRAY(int) cpus;
	bool realtime;
	int64_t from, to;

	bool one_row;
	enum ksl_grouping row_grouping;
	uint32_t row_key;
};

/* The selection that a NULL one stands for, or else the one given. */
const struct ksl_selection *ksl_selection_or_all(const struct ksl_selection *selection);
bool ksl_selection_narrows(const struct ksl_selection *selection);

/* Without what `done` selects by already. It borrows from `selection`. Either may be NULL. */
struct ksl_selection ksl_selection_beyond(const struct ksl_selection *selection,
					  const struct ksl_selection *done);

/* `name` may be NULL. */
bool ksl_selection_has_task(const struct ksl_selection *selection, int pid, const char *name);
bool ksl_selection_has_row(const struct ksl_selection *selection, const char *name);
bool ksl_selection_has_cpu(const struct ksl_selection *selection, int cpu);

/* Whether `pattern` is this "PID" or "NAME-PID". `pid` may be KSL_NO_PID. */
bool ksl_pid_matches(const char *pattern, const char *name, int pid);
/* Whether it is that, the name, or a glob for the name. */
bool ksl_name_matches(const char *pattern, const char *name, int pid);

#endif
