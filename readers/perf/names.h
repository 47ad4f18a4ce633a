/* SPDX-License-Identifier: LGPL-2.1-only */

/* Task names, from the records of forks and renamings. These come in any order. */
#ifndef KSL_PERF_NAMES_H
#define KSL_PERF_NAMES_H

#include "libcore/event/source.h"
#include "readers/perf/attrs.h"

/* A zeroed one is empty. */
struct ksl_perf_names {
	KSL_ARRAY(struct ksl_perf_naming) namings;
	struct ksl_buffer text;
};

/* Takes a COMM or FORK record. */
void ksl_perf_names_add(struct ksl_perf_names *names, const struct ksl_perf_attrs *attrs,
			const struct ksl_perf_record *record);
/* Gives each task its last name. False if memory ran out, now or before. */
bool ksl_perf_names_apply(struct ksl_perf_names *names, struct ksl_trace *trace);
void ksl_perf_names_release(struct ksl_perf_names *names);

#endif
