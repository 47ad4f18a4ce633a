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
	KSL_DROP_NEVER_ENDS,
	KSL_DROP_GIVEN_UP, /* as when its task dies, perhaps killed because it hung */
	KSL_DROP_NO_END,
	KSL_DROP_END_NOT_RECORDED,
	KSL_DROP_REISSUED,
	KSL_DROP_CANCELLED_LATE,
	KSL_DROP_NEGATIVE,
	KSL_DROP_UNTIMED,
	KSL_DROP_NO_WAKE,
	KSL_DROP_RAN_UNSEEN,
	KSL_DROP_ALREADY_RAN,
	KSL_DROP_TASK_FILTERED,
	KSL_DROP_WAKER_UNKNOWN,
	KSL_DROP_CLOCK_UNKNOWN,
	KSL_DROP_NO_FIELD,
	KSL_DROP_CPU_ENDED,
	KSL_DROP_KEY_EXPIRED, /* one is enough to leave a budget unproven */
	KSL_DROP_REASONS
};

/* What a drop means for a budget. Without either, it is of a kind that every recording has. */
enum ksl_drop_weight {
	KSL_DROP_HARMLESS = 0,
	KSL_DROP_SUSPECT = 1 << 0,   /* many of these show that the recording lacks events */
	KSL_DROP_MAY_BREAK = 1 << 1, /* it may well have lasted as long as it seems to */
};

struct ksl_drop_kind {
	const char *text;
	unsigned int weight;
	bool was_open; /* it is known to have gone on until it was dropped */
};

extern const struct ksl_drop_kind ksl_drop_kinds[KSL_DROP_REASONS];

/* Of all intervals, the suspect drops included, a sound recording drops no more than a tenth. */
static inline bool ksl_dropped_too_many(uint64_t suspect, uint64_t all)
{
	return suspect > all / 10;
}

#endif
