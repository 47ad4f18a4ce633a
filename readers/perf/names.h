/* SPDX-License-Identifier: LGPL-2.1-only */

/* Task names, from the records of forks and renamings. These come in any order. */
#ifndef KSL_PERF_NAMES_H
#define KSL_PERF_NAMES_H

#include "libcore/base/storage.h"
#include "libcore/event/source.h"
#include "readers/perf/attrs.h"

/* Start from zeros, with `storage` set. */
struct ksl_perf_names {
	struct ksl_storage *storage;
	KSL_ARRAY(struct ksl_perf_naming) namings;
	KSL_ARRAY(char) text;
	bool out_of_room;
};

/* Takes a COMM or FORK record. */
void ksl_perf_names_add(struct ksl_perf_names *names, const struct ksl_perf_attrs *attrs,
			const struct ksl_perf_record *record);
/* Gives each task its last name. False if room ran out, now or before. */
bool ksl_perf_names_apply(struct ksl_perf_names *names, struct ksl_trace *trace);
void ksl_perf_names_release(struct ksl_perf_names *names);

#endif
