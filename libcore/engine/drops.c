/* SPDX-License-Identifier: LGPL-2.1-only */
#include "libcore/engine/drops.h"

const struct ksl_drop_kind ksl_drop_kinds[] = {
	[KSL_DROP_GAP] = {"events were lost", KSL_DROP_HARMLESS, true},
	[KSL_DROP_CPU_MISSING] = {"a CPU was not recorded", KSL_DROP_HARMLESS, false},
	[KSL_DROP_START_OUTSIDE] = {"no start seen", KSL_DROP_HARMLESS, false},
	[KSL_DROP_NO_START] = {"no start seen", KSL_DROP_SUSPECT, false},
	[KSL_DROP_NEVER_ENDS] = {"no end seen", KSL_DROP_HARMLESS, true},
	[KSL_DROP_GIVEN_UP] = {"no end seen", KSL_DROP_MAY_BREAK, true},
	[KSL_DROP_NO_END] = {"no end seen", KSL_DROP_SUSPECT, false},
	[KSL_DROP_END_NOT_RECORDED] = {"its end may not have been recorded", KSL_DROP_MAY_BREAK,
				       false},
	[KSL_DROP_REISSUED] = {"it was issued again", KSL_DROP_HARMLESS, true},
	[KSL_DROP_CANCELLED_LATE] = {"it was cancelled when overdue", KSL_DROP_MAY_BREAK, true},
	[KSL_DROP_NEGATIVE] = {"ends before it starts", KSL_DROP_SUSPECT, false},
	[KSL_DROP_UNTIMED] = {"no timestamp at its start or end", KSL_DROP_SUSPECT, false},
	[KSL_DROP_NO_WAKE] = {"no wake seen", KSL_DROP_SUSPECT | KSL_DROP_MAY_BREAK, false},
	[KSL_DROP_RAN_UNSEEN] = {"the task ran unseen", KSL_DROP_SUSPECT, false},
	[KSL_DROP_ALREADY_RAN] = {"the task ran unseen", KSL_DROP_HARMLESS, false},
	[KSL_DROP_TASK_FILTERED] = {"the task's events were filtered", KSL_DROP_SUSPECT, false},
	[KSL_DROP_WAKER_UNKNOWN] = {"the waker is not known", KSL_DROP_SUSPECT, false},
	[KSL_DROP_CLOCK_UNKNOWN] = {"the timer's clock is not known", KSL_DROP_SUSPECT, false},
	[KSL_DROP_NO_FIELD] = {"the event lacks a field", KSL_DROP_SUSPECT, false},
	[KSL_DROP_CPU_ENDED] = {"its CPU's events end before it", KSL_DROP_MAY_BREAK, false},
	[KSL_DROP_KEY_EXPIRED] = {"the recorder renumbered its address", KSL_DROP_HARMLESS, false},
};
