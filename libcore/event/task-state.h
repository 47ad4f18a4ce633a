/* SPDX-License-Identifier: LGPL-2.1-only */

/* What sched_switch's prev_state means. Kernels and tracers have encoded it in several ways. */
#ifndef KSL_TASK_STATE_H
#define KSL_TASK_STATE_H

#include <kslatency.h>

#define KSL_STATE_BITS 16

/* Two ranges of kernels recorded other values than their event format describes. */
enum ksl_state_fault {
	KSL_STATES_AS_DESCRIBED,
	KSL_STATES_INDEXED, /* 4.14.0 to 4.14.63: a bit's number in place of the bit */
	KSL_STATES_SHIFTED, /* 4.14.64 to 4.14.101 and 4.15 to 4.19.8: one bit too high */
};

struct ksl_state_codes {
	uint64_t preempted;	      /* the bit that prints as "+" */
	char letters[KSL_STATE_BITS]; /* of each lower bit, or 0 */
	enum ksl_state_fault fault;   /* the analysis finds it; readers leave it alone */
};

/* As kernels from 4.14 on describe it: S D T t X Z P I, and 0x100 for "+". */
struct ksl_state_codes ksl_state_codes_modern(void);
/* From the text after "print fmt:" in sched_switch's format. False if it does not tell. */
bool ksl_state_codes_from_format(struct ksl_text print_format, struct ksl_state_codes *codes);

enum ksl_task_state {
	KSL_STATE_RUNNABLE,
	KSL_STATE_BLOCKED,
	KSL_STATE_ASLEEP,
	KSL_STATE_DEAD,
	KSL_STATE_RUNNABLE_OR_ASLEEP, /* shifted values give R+ and I the same one */
};

enum ksl_task_state ksl_state_decode(const struct ksl_state_codes *codes, uint64_t value);
/* "R+", "S", "D|K" */
struct ksl_label ksl_state_format(const struct ksl_state_codes *codes, uint64_t value);

/* The fault that a kernel release is likely to have. Vendors backport, so it is only a guess. */
enum ksl_state_fault ksl_state_guess_fault(const struct ksl_state_codes *codes,
					   const char *release);
/* The fault that one switch proves, or else codes->fault. */
enum ksl_state_fault ksl_state_check_fault(const struct ksl_state_codes *codes, bool from_idle,
					   uint64_t value);

#endif
