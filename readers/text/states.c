// SPDX-License-Identifier: LGPL-2.1-only

/*
 * Text does not say which kernel's task states it shows. One value is in doubt: 0x40, which
 * trace-cmd prints as x, was a dead task before 4.14 and is a parked one since. It counts as dead
 * until the trace has shown a state that only the newer kernels have.
 */
#include "readers/text/tokens.h"
#include "readers/text/values.h"

enum {
	ZOMBIE = 0x20,
	PARKED = 0x40,
	IDLE = 0x80,
	PREEMPTED = 0x100,

	OLD_KILLABLE = 0x82,
	OLD_PARKED = 0x200,
	OLD_IDLE = 0x402,
	OLD_PREEMPTED = 0x400 | 0x800 | 0x1000,
	BLOCKED = 2,
};

static int64_t from_number(int64_t number, bool *modern)
{
	*modern |= number == IDLE || number == PREEMPTED;
	if (number == PARKED)
		return *modern ? PARKED : ZOMBIE;
	if (number == OLD_IDLE)
		return IDLE;
	if (number & OLD_PREEMPTED)
		return PREEMPTED;
	if (number == OLD_PARKED)
		return PARKED;
	return (number & OLD_KILLABLE) == OLD_KILLABLE ? BLOCKED : number;
}

static bool take_letters(struct ksl_text *text, bool *modern, int64_t *state)
{
	static const char letters[] = "SDTtXZPI";
	bool no_load = false, waking = false;

	*state = 0;
	do {
		char letter = ksl_peek(*text);
		const char *known = strchr(letters, letter);

		if (!letter || (!known && !strchr("RxKWNn", letter)))
			return false;
		ksl_take(text, 1);
		if (known)
			*state |= 1 << (known - letters);
		else if (letter == 'x')
			*state |= from_number(PARKED, modern);
		no_load |= letter == 'N';
		waking |= letter == 'W';
	} while (ksl_take_char(text, '|'));

	if (no_load)
		*state = IDLE;
	/* Older versions of trace-cmd print I as W. */
	if (waking && !*state)
		*state = from_number(IDLE, modern);
	if (ksl_take_char(text, '+'))
		*state |= PREEMPTED;
	return true;
}

bool ksl_take_state(struct ksl_text *text, bool *modern, int64_t *state)
{
	if (!ksl_take_integer(text, state))
		return take_letters(text, modern, state);
	*state = from_number(*state, modern);
	return true;
}
