// SPDX-License-Identifier: LGPL-2.1-only
#include "libcore/event/task-state.h"

#include "libcore/base/text.h"
#include "libcore/event/flags.h"

#define MODERN_PREEMPTED 0x100
#define INDEXED_PREEMPTED 0x1000

struct ksl_state_codes ksl_state_codes_modern(void)
{
	return (struct ksl_state_codes){.preempted = MODERN_PREEMPTED, .letters = "SDTtXZPI"};
}

/* The value that the kernel should have recorded. */
static uint64_t repair(const struct ksl_state_codes *codes, uint64_t value)
{
	switch (codes->fault) {
	case KSL_STATES_INDEXED:
		if (value & INDEXED_PREEMPTED)
			return codes->preempted;
		return value && value <= 8 ? 1U << (value - 1) : value;
	case KSL_STATES_SHIFTED:
		return value >> 1;
	default:
		return value;
	}
}

static uint64_t sleep_bits(const struct ksl_state_codes *codes, uint64_t value)
{
	return value & (codes->preempted - 1);
}

enum ksl_task_state ksl_state_decode(const struct ksl_state_codes *codes, uint64_t value)
{
	bool uninterruptible = false, idle = false;

	if (codes->fault == KSL_STATES_SHIFTED && value == codes->preempted)
		return KSL_STATE_RUNNABLE_OR_ASLEEP;
	value = repair(codes, value);
	/* Before 4.2 a preempted task kept the bits of the sleep that it was about to enter. */
	if (!sleep_bits(codes, value) || (value & codes->preempted))
		return KSL_STATE_RUNNABLE;

	for (uint64_t bits = value % (1U << KSL_STATE_BITS); bits; bits &= bits - 1) {
		char letter = codes->letters[__builtin_ctzll(bits)];

		if (letter == 'X' || letter == 'Z' || letter == 'x')
			return KSL_STATE_DEAD;
		uninterruptible |= letter == 'D';
		idle |= letter == 'N' || letter == 'I';
	}
	return uninterruptible && !idle ? KSL_STATE_BLOCKED : KSL_STATE_ASLEEP;
}

struct ksl_label ksl_state_format(const struct ksl_state_codes *codes, uint64_t value)
{
	struct ksl_label label = {""};
	size_t length = 0;

	if (ksl_state_decode(codes, value) == KSL_STATE_RUNNABLE_OR_ASLEEP)
		return (struct ksl_label){"R+/I"};
	value = repair(codes, value);
	for (size_t bit = 0; bit < KSL_STATE_BITS; bit++) {
		if (!(sleep_bits(codes, value) >> bit & 1))
			continue;
		if (length)
			label.text[length++] = '|';
		label.text[length++] = (char)(codes->letters[bit] ? codes->letters[bit] : '?');
	}
	if (!length)
		label.text[length++] = 'R';
	if (value & codes->preempted)
		label.text[length] = '+';
	return label;
}

/* Both faults came with the layout that has I in its last place. */
static bool can_be_faulty(const struct ksl_state_codes *codes)
{
	return codes->preempted == MODERN_PREEMPTED && codes->letters[7] == 'I';
}

enum ksl_state_fault ksl_state_guess_fault(const struct ksl_state_codes *codes, const char *release)
{
	int version = ksl_kernel_version(release);
	bool shifted = (version >= KSL_KERNEL(4, 14, 64) && version <= KSL_KERNEL(4, 14, 101)) ||
		       (version >= KSL_KERNEL(4, 15, 0) && version <= KSL_KERNEL(4, 19, 8));

	/* Indexed values need no guess: they mean the same until one of them gives the fault away.
	 */
	return shifted && can_be_faulty(codes) ? KSL_STATES_SHIFTED : KSL_STATES_AS_DESCRIBED;
}

enum ksl_state_fault ksl_state_check_fault(const struct ksl_state_codes *codes, bool from_idle,
					   uint64_t value)
{
	if (!can_be_faulty(codes))
		return codes->fault;
	/* The idle task never sleeps, and shifted values are never 0. */
	if (from_idle && value == 1)
		return KSL_STATES_SHIFTED;
	if (value == 0 && codes->fault == KSL_STATES_SHIFTED)
		return KSL_STATES_AS_DESCRIBED;
	if (value == INDEXED_PREEMPTED || (value < 8 && (value & (value - 1))))
		return KSL_STATES_INDEXED;
	return codes->fault;
}
