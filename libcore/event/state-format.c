// SPDX-License-Identifier: LGPL-2.1-only

/*
 * Reads the meaning of prev_state from sched_switch's print format, which goes like this:
 *
 *   ... __print_flags(..., "|", { 1, "S" }, { 2, "D" }, ...) : "R", REC->prev_state & MASK ? "+" :
 * ""
 *
 * The numbers are C constant expressions.
 */
#include "libcore/base/text.h"
#include "libcore/event/task-state.h"

#include <ctype.h>
#include <stdlib.h>

#define MAX_NESTING 32

struct expression {
	const char *next;
	bool failed;
};

static bool take(struct expression *expression, const char *token)
{
	const char *next = expression->next + strspn(expression->next, " \t");

	if (strncmp(next, token, strlen(token)) != 0)
		return false;
	expression->next = next + strlen(token);
	return true;
}

enum precedence { BITWISE_OR, SHIFT, SUM, OPERAND };

static uint64_t evaluate(struct expression *expression, enum precedence level, int nesting);

static uint64_t evaluate_operand(struct expression *expression, int nesting)
{
	if (nesting < MAX_NESTING && take(expression, "(")) {
		uint64_t value = evaluate(expression, BITWISE_OR, nesting + 1);

		expression->failed |= !take(expression, ")");
		return value;
	}

	char *end;
	uint64_t value = strtoull(expression->next, &end, 0);

	expression->failed |= end == expression->next;
	expression->next = end + strspn(end, "uUlL");
	return value;
}

static uint64_t evaluate(struct expression *expression, enum precedence level, int nesting)
{
	if (level == OPERAND)
		return evaluate_operand(expression, nesting);

	uint64_t value = evaluate(expression, level + 1, nesting);

	while (!expression->failed) {
		if (level == BITWISE_OR && take(expression, "|"))
			value |= evaluate(expression, SHIFT, nesting);
		else if (level == SHIFT && take(expression, "<<"))
			value <<= evaluate(expression, SUM, nesting) % 64;
		else if (level == SUM && take(expression, "+"))
			value += evaluate(expression, OPERAND, nesting);
		else if (level == SUM && take(expression, "-"))
			value -= evaluate(expression, OPERAND, nesting);
		else
			break;
	}
	return value;
}

static bool is_state_bit(uint64_t value)
{
	return value && !(value & (value - 1)) && value <= 1U << KSL_STATE_BITS;
}

/* Returns the highest bit that has a letter, or 0. */
static uint64_t read_letters(const char *format, struct ksl_state_codes *codes)
{
	uint64_t highest = 0;

	for (const char *pair = strchr(format, '{'); pair; pair = strchr(pair + 1, '{')) {
		struct expression expression = {.next = pair + 1};
		uint64_t bit = evaluate(&expression, BITWISE_OR, 0);

		if (expression.failed || !is_state_bit(bit) || !is_state_bit(bit * 2) ||
		    !take(&expression, ",") || !take(&expression, "\"") ||
		    !isalpha((uint8_t)*expression.next))
			continue;
		codes->letters[__builtin_ctzll(bit)] = *expression.next;
		highest = KSL_MAX(highest, bit);
	}
	return highest;
}

static uint64_t read_preempted_bit(const char *format)
{
	const char *plus = strstr(format, "\"+\"");
	const char *test = plus ? memrchr(format, '&', (size_t)(plus - format)) : NULL;

	if (!test)
		return 0;

	struct expression expression = {.next = test + 1};
	uint64_t bit = evaluate(&expression, BITWISE_OR, 0);

	return !expression.failed && is_state_bit(bit) ? bit : 0;
}

bool ksl_state_codes_from_format(struct ksl_text print_format, struct ksl_state_codes *codes)
{
	char *format = strndup(print_format.bytes, print_format.length);
	struct ksl_state_codes found = {0};
	uint64_t highest = format ? read_letters(format, &found) : 0;

	if (highest) {
		uint64_t preempted = read_preempted_bit(format);

		/* Before 3.2 there was no "+", and no bit above the letters. */
		found.preempted = preempted ? preempted : 1U << KSL_STATE_BITS;
		*codes = found;
	}
	free(format);
	return highest != 0;
}
