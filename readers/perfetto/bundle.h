/* SPDX-License-Identifier: LGPL-2.1-only */

/* A bundle is a stretch of one CPU's events: plain ones, and columns of switches and wakings. */
#ifndef KSL_PF_BUNDLE_H
#define KSL_PF_BUNDLE_H

#include "readers/perfetto/wire.h"

#define KSL_PF_MAX_BUNDLE (16 << 20)

struct ksl_pf_plain_event {
	int64_t time;
	struct ksl_text message;
	uint32_t type_id;
	int32_t pid; /* or KSL_NO_PID */
};

/* Each list of columns begins with its times, which are deltas. */
enum ksl_pf_column {
	KSL_PF_SWITCH_TIME,
	KSL_PF_SWITCH_STATE,
	KSL_PF_SWITCH_PID,
	KSL_PF_SWITCH_PRIO,
	KSL_PF_SWITCH_NAME,
	KSL_PF_WAKING_TIME,
	KSL_PF_WAKING_PID,
	KSL_PF_WAKING_CPU,
	KSL_PF_WAKING_PRIO,
	KSL_PF_WAKING_NAME,
	KSL_PF_WAKING_FLAGS, /* may be empty */
	KSL_PF_COLUMNS
};

/* Padded with zeros. */
struct ksl_pf_comm {
	char text[16];
};

/* It points into the bytes that were parsed. A zeroed one is empty, and one can be used again. */
struct ksl_pf_bundle {
	uint64_t cpu, clock;
	bool follows_overrun, has_parse_errors;
	/* The time of the last event before it, or 0. Only if exact was that event recorded. */
	bool has_previous_end, previous_end_is_exact;
	int64_t previous_end;
	bool steps_far_back; /* its plain events did, before they were sorted */

	KSL_ARRAY(struct ksl_pf_plain_event) events; /* by time */
	KSL_ARRAY(struct ksl_text) descriptors;
	KSL_ARRAY(struct ksl_pf_comm) names;
	struct ksl_text columns[KSL_PF_COLUMNS];
};

struct ksl_pf_comm ksl_pf_comm_of(struct ksl_text name);

/* False if it is malformed, or memory runs out. */
bool ksl_pf_bundle_parse(struct ksl_pf_bundle *bundle, struct ksl_text bytes);
/* The times of its events; `from` is above `to` if it has none. False if its columns are unsound.
 */
bool ksl_pf_bundle_span(const struct ksl_pf_bundle *bundle, struct ksl_range *span);
void ksl_pf_bundle_release(struct ksl_pf_bundle *bundle);

#endif
