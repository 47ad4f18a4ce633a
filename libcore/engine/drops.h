/* SPDX-License-Identifier: LGPL-2.1-only */

/* Why an interval made no sample, and what that means for a budget. */
#ifndef KSL_DROPS_H
#define KSL_DROPS_H

#include <stdbool.h>
#include <stdint.h>

/* Those that users see under one text stand together. */
enum ksl_drop_reason {
	KSL_DROP_GAP,
	KSL_DROP_CPU_MISSING,
	KSL_DROP_START_OUTSIDE,
	KSL_DROP_NO_START,
	KSL_DROP_NEVER_ENDS, /* as when its task dies */
	KSL_DROP_NO_END,
	KSL_DROP_END_NOT_RECORDED,
	KSL_DROP_NEGATIVE,
	KSL_DROP_UNTIMED,
	KSL_DROP_NO_WAKE,
	KSL_DROP_RAN_UNSEEN,
	KSL_DROP_ALREADY_RAN,
	KSL_DROP_TASK_FILTERED,
	KSL_DROP_WAKER_UNKNOWN,
	KSL_DROP_CLOCK_UNKNOWN,
	KSL_DROP_NO_FIELD,
	KSL_DROP_REASONS
};

enum ksl_drop_weight {
	KSL_DROP_HARMLESS,   /* every recording has these, or another rule judges them */
	KSL_DROP_SUSPECT,    /* many of these show that the recording lacks events */
	KSL_DROP_MAYBE_OPEN, /* a suspect one that may still have been going at the trace's end */
};

struct ksl_drop_kind {
	const char *text;
	enum ksl_drop_weight weight;
};

extern const struct ksl_drop_kind ksl_drop_kinds[KSL_DROP_REASONS];

/* Of all intervals, the suspect drops included, a sound recording drops no more than a tenth. */
static inline bool ksl_dropped_too_many(uint64_t suspect, uint64_t all)
{
	return suspect > all / 10;
}

#endif
