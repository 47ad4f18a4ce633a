// SPDX-License-Identifier: LGPL-2.1-only

/* ftrace's filter syntax: ! binds tighter than &&, and && tighter than ||. */
#include "libcore/metrics/pair/scanner.h"

static const char *const signs[] = {
	[KSL_EQUAL] = "==", [KSL_UNEQUAL] = "!=", [KSL_AT_MOST] = "<=", [KSL_AT_LEAST] = ">=",
	[KSL_LESS] = "<",   [KSL_GREATER] = ">",  [KSL_HAS_BITS] = "&", [KSL_MATCHES] = "~",
	[KSL_AND] = "&&",   [KSL_OR] = "||",	  [KSL_NOT] = "!",
};

static bool add_term(struct ksl_scanner *scanner, struct ksl_side *side, struct ksl_term term)
{
	return KSL_PUSH(side->filter, term) || ksl_no_memory(scanner->error);
}

static bool scan_comparison(struct ksl_scanner *scanner, struct ksl_side *side)
{
	struct ksl_term term = {.op = KSL_EQUAL};

	if (!ksl_scan_field(scanner, &term.field))
		return false;
	term.op_at = ksl_scan_blanks(scanner);

	bool lacks_operator = ksl_scan_sign(scanner, signs[KSL_AND]);

	scanner->at = term.op_at;
	while (term.op < KSL_AND && (lacks_operator || !ksl_scan_sign(scanner, signs[term.op])))
		term.op++;
	if (term.op == KSL_AND)
		return ksl_scan_expected(scanner, "one of == != < <= > >= & ~");
	return ksl_scan_value(scanner, term.op != KSL_MATCHES, &term.value) &&
	       add_term(scanner, side, term);
}

static bool scan_joined(struct ksl_scanner *scanner, struct ksl_side *side, enum ksl_operator op,
			int depth);

static bool scan_factor(struct ksl_scanner *scanner, struct ksl_side *side, int depth)
{
	if (depth > KSL_MAX_FILTER_DEPTH)
		return KSL_FAIL_AT(scanner->error, scanner->at - 1,
				   "a filter nests at most %d deep", KSL_MAX_FILTER_DEPTH);
	if (ksl_scan_sign(scanner, signs[KSL_NOT]))
		return scan_factor(scanner, side, depth + 1) &&
		       add_term(scanner, side,
				(struct ksl_term){.op = KSL_NOT, .left = side->filter.count - 1});
	if (!ksl_scan_sign(scanner, "("))
		return scan_comparison(scanner, side);
	return scan_joined(scanner, side, KSL_OR, depth + 1) &&
	       (ksl_scan_sign(scanner, ")") || ksl_scan_expected(scanner, "'&&', '||' or ')'"));
}

static bool scan_operand(struct ksl_scanner *scanner, struct ksl_side *side, enum ksl_operator op,
			 int depth)
{
	return op == KSL_OR ? scan_joined(scanner, side, KSL_AND, depth)
			    : scan_factor(scanner, side, depth);
}

static bool scan_joined(struct ksl_scanner *scanner, struct ksl_side *side, enum ksl_operator op,
			int depth)
{
	if (!scan_operand(scanner, side, op, depth))
		return false;
	while (ksl_scan_sign(scanner, signs[op])) {
		struct ksl_term join = {.op = op, .left = side->filter.count - 1};

		if (!scan_operand(scanner, side, op, depth))
			return false;
		join.right = side->filter.count - 1;
		if (!add_term(scanner, side, join))
			return false;
	}

	size_t at = ksl_scan_blanks(scanner);

	return !ksl_scan_keyword(scanner, op == KSL_OR ? "or" : "and") ||
	       KSL_FAIL_AT(scanner->error, at, "a filter writes this as %s", signs[op]);
}

bool ksl_scan_filter(struct ksl_scanner *scanner, struct ksl_side *side)
{
	return scan_joined(scanner, side, KSL_OR, 0);
}
