/* SPDX-License-Identifier: LGPL-2.1-only */

#ifndef KSL_SUMMARY_METRICS_H
#define KSL_SUMMARY_METRICS_H

#include "libcore/query/digest/digest.h"
#include "readers/summary/members.h"

/* Reads a member of "metrics" into the digest. */
void ksl_summary_read_metric(struct ksl_members *members, struct ksl_digest *digest,
			     const char *name, json_object *object);

static inline void ksl_members_have_memory(struct ksl_members *members, bool allocated)
{
	if (!allocated && !members->failed)
		members->failed = !ksl_no_memory(members->error);
}

#endif
