/* SPDX-License-Identifier: LGPL-2.1-only */

#ifndef KSL_SELECTION_H
#define KSL_SELECTION_H

#include "libcore/base/array.h"

#include <kslatency.h>

/* The key of ksl_table_all(). */
#define KSL_ALL_ROWS UINT32_MAX

struct ksl_selection {
	KSL_ARRAY(char *) tasks;
	KSL_ARRAY(int) cpus;
	bool realtime;
	int64_t from, to;

	bool one_row;
	enum ksl_grouping row_grouping;
	uint32_t row_key;
};

#endif
