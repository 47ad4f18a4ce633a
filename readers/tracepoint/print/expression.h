/* SPDX-License-Identifier: LGPL-2.1-only */

/* The arguments of a print format, computed for one event by C's rules. */
#ifndef KSL_PRINT_EXPRESSION_H
#define KSL_PRINT_EXPRESSION_H

#include "libcore/event/type.h"
#include "readers/scan.h"
#include "readers/tracepoint/print/terms.h"

struct ksl_expression {
	enum ksl_term_kind kind;
	uint32_t size; /* of its value, if that is a number */
	bool is_signed;
	uint64_t number;
	struct ksl_text text; /* within the terms that it was read from */
	const struct ksl_field *field;
	struct ksl_expression *operands;
	size_t operand_count;
};

/* False if the terms are damaged or name a field that the type lacks. Release it in any case. */
bool ksl_expression_read(struct ksl_expression *expression, struct ksl_text terms,
			 const struct ksl_event_type *type);
void ksl_expression_release(struct ksl_expression *expression);

struct ksl_evaluation {
	const struct ksl_event *event;
	/* Something had no value: a division by zero, an index past the end, text as a number. */
	bool failed;
};

/* A signed number is extended to 64 bits. */
uint64_t ksl_evaluate(struct ksl_evaluation *evaluation, const struct ksl_expression *expression);
/* Goes through any ?: to the operand that applies. */
const struct ksl_expression *ksl_choose_branch(struct ksl_evaluation *evaluation,
					       const struct ksl_expression *expression);
/* The bytes of a field that is a text or an array. */
struct ksl_text ksl_evaluate_bytes(struct ksl_evaluation *evaluation,
				   const struct ksl_expression *expression);

/* What a cast to an integer of `size` bytes leaves. */
static inline uint64_t ksl_cast(uint64_t number, uint32_t size, bool is_signed)
{
	uint64_t top_bit = UINT64_C(1) << (8 * size - 1), bits = number & (top_bit * 2 - 1);

	return is_signed ? (bits ^ top_bit) - top_bit : bits;
}

#endif
