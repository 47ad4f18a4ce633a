// SPDX-License-Identifier: LGPL-2.1-only
#include "readers/tracepoint/print/expression.h"

#include <stdlib.h>

#define MAX_DEPTH 128
#define INT_SIZE 4

/* ---- Computing ---- */

static uint64_t fail(struct ksl_evaluation *evaluation)
{
	evaluation->failed = true;
	return 0;
}

static void give_type(struct ksl_expression *expression, uint32_t size, bool is_signed)
{
	/* C computes with anything shorter as an int. */
	expression->size = KSL_MAX(size, INT_SIZE);
	expression->is_signed = is_signed || size < INT_SIZE;
}

/* The type to which C converts both operands. */
static void give_common_type(struct ksl_expression *expression, const struct ksl_expression *pair)
{
	uint32_t size = KSL_MAX(KSL_MAX(pair[0].size, pair[1].size), INT_SIZE);

	give_type(expression, size,
		  (pair[0].is_signed || pair[0].size < size) &&
			  (pair[1].is_signed || pair[1].size < size));
}

static uint64_t divide(struct ksl_evaluation *evaluation, bool is_signed, uint64_t a, uint64_t b)
{
	if (b == 0)
		return fail(evaluation);
	if (!is_signed)
		return a / b;
	return (int64_t)b == -1 ? -a : (uint64_t)((int64_t)a / (int64_t)b);
}

static uint64_t shift(struct ksl_evaluation *evaluation, const struct ksl_expression *expression)
{
	uint64_t value = ksl_evaluate(evaluation, &expression->operands[0]);
	uint64_t bits = ksl_evaluate(evaluation, &expression->operands[1]);

	if (bits >= 8 * (uint64_t)expression->size)
		return fail(evaluation);
	if (expression->kind == KSL_TERM_SHIFT_LEFT)
		return value << bits;
	return expression->is_signed && (int64_t)value < 0 ? ~(~value >> bits) : value >> bits;
}

static uint64_t combine(struct ksl_evaluation *evaluation, const struct ksl_expression *expression)
{
	const struct ksl_expression *operands = expression->operands;
	struct ksl_expression common;

	give_common_type(&common, operands);

	uint64_t a =
		ksl_cast(ksl_evaluate(evaluation, &operands[0]), common.size, common.is_signed);
	uint64_t b =
		ksl_cast(ksl_evaluate(evaluation, &operands[1]), common.size, common.is_signed);
	bool is_less = common.is_signed ? (int64_t)a < (int64_t)b : a < b;

	switch (expression->kind) {
	case KSL_TERM_PRODUCT:
		return a * b;
	case KSL_TERM_QUOTIENT:
		return divide(evaluation, common.is_signed, a, b);
	case KSL_TERM_REMAINDER:
		return a - b * divide(evaluation, common.is_signed, a, b);
	case KSL_TERM_SUM:
		return a + b;
	case KSL_TERM_DIFFERENCE:
		return a - b;
	case KSL_TERM_BITWISE_AND:
		return a & b;
	case KSL_TERM_BITWISE_XOR:
		return a ^ b;
	case KSL_TERM_BITWISE_OR:
		return a | b;
	case KSL_TERM_LESS:
		return is_less;
	case KSL_TERM_GREATER:
		return !is_less && a != b;
	case KSL_TERM_AT_MOST:
		return is_less || a == b;
	case KSL_TERM_AT_LEAST:
		return !is_less;
	case KSL_TERM_EQUAL:
		return a == b;
	default:
		return a != b;
	}
}

static uint64_t element(struct ksl_evaluation *evaluation, const struct ksl_expression *expression)
{
	const struct ksl_field *array = expression->operands[0].field;
	struct ksl_text bytes = ksl_evaluate_bytes(evaluation, &expression->operands[0]);
	uint64_t index = ksl_evaluate(evaluation, &expression->operands[1]);
	uint32_t size = KSL_MAX(array->element_size, 1U);

	if (index >= bytes.length / size)
		return fail(evaluation);
	return (uint64_t)ksl_load(bytes.bytes + index * size, size, array->is_signed, array->swap);
}

static uint64_t compute(struct ksl_evaluation *evaluation, const struct ksl_expression *expression)
{
	const struct ksl_expression *operands = expression->operands;

	switch (expression->kind) {
	case KSL_TERM_ARRAY_SIZE:
		return ksl_evaluate_bytes(evaluation, operands).length;
	case KSL_TERM_ARRAY_INDEX:
		return element(evaluation, expression);
	case KSL_TERM_CAST:
		return ksl_evaluate(evaluation, operands);
	case KSL_TERM_CONDITIONAL:
		return ksl_evaluate(evaluation,
				    &operands[ksl_evaluate(evaluation, operands) ? 1 : 2]);
	case KSL_TERM_NEGATIVE:
		return -ksl_evaluate(evaluation, operands);
	case KSL_TERM_COMPLEMENT:
		return ~ksl_evaluate(evaluation, operands);
	case KSL_TERM_LOGICAL_NOT:
		return !ksl_evaluate(evaluation, operands);
	case KSL_TERM_LOGICAL_AND:
		return ksl_evaluate(evaluation, operands) && ksl_evaluate(evaluation, operands + 1);
	case KSL_TERM_LOGICAL_OR:
		return ksl_evaluate(evaluation, operands) || ksl_evaluate(evaluation, operands + 1);
	case KSL_TERM_SHIFT_LEFT:
	case KSL_TERM_SHIFT_RIGHT:
		return shift(evaluation, expression);
	default:
		return expression->kind >= KSL_TERM_PRODUCT ? combine(evaluation, expression)
							    : fail(evaluation);
	}
}

uint64_t ksl_evaluate(struct ksl_evaluation *evaluation, const struct ksl_expression *expression)
{
	if (expression->kind == KSL_TERM_NUMBER)
		return expression->number;
	if (expression->field && expression->field->kind == KSL_FIELD_NUMBER)
		return (uint64_t)ksl_number(evaluation->event, expression->field);
	return ksl_cast(compute(evaluation, expression), expression->size, expression->is_signed);
}

const struct ksl_expression *ksl_choose_branch(struct ksl_evaluation *evaluation,
					       const struct ksl_expression *expression)
{
	while (expression->kind == KSL_TERM_CONDITIONAL)
		expression =
			&expression
				 ->operands[ksl_evaluate(evaluation, expression->operands) ? 1 : 2];
	return expression;
}

struct ksl_text ksl_evaluate_bytes(struct ksl_evaluation *evaluation,
				   const struct ksl_expression *expression)
{
	const struct ksl_field *field = ksl_choose_branch(evaluation, expression)->field;

	if (field && field->kind != KSL_FIELD_NUMBER)
		return ksl_event_bytes(evaluation->event, field);
	fail(evaluation);
	return (struct ksl_text){"", 0};
}

/* ---- Reading ---- */

static bool has_right_operand_count(const struct ksl_term_head *head)
{
	switch (head->kind) {
	case KSL_TERM_FORMAT:
		return true;
	case KSL_TERM_SYMBOLIC:
	case KSL_TERM_FLAGS:
		return head->operand_count > 0;
	case KSL_TERM_NUMBER:
	case KSL_TERM_STRING:
	case KSL_TERM_FIELD:
	case KSL_TERM_ENTRY:
		return head->operand_count == 0;
	case KSL_TERM_BITMASK:
	case KSL_TERM_ARRAY_SIZE:
	case KSL_TERM_CAST:
	case KSL_TERM_NEGATIVE:
	case KSL_TERM_COMPLEMENT:
	case KSL_TERM_LOGICAL_NOT:
		return head->operand_count == 1;
	case KSL_TERM_ARRAY:
	case KSL_TERM_CONDITIONAL:
		return head->operand_count == 3;
	default:
		return head->operand_count == 2;
	}
}

static bool bind_field(struct ksl_expression *expression, const struct ksl_event_type *type)
{
	for (size_t i = 0; i < type->fields.count; i++) {
		const struct ksl_field *field = &type->fields.items[i];

		if (!ksl_text_equals(expression->text, field->name))
			continue;
		expression->field = field;
		if (field->kind == KSL_FIELD_NUMBER)
			give_type(expression, field->size, field->is_signed);
		return true;
	}
	return false;
}

static bool find_type(struct ksl_expression *expression, const struct ksl_term_head *head)
{
	const struct ksl_expression *operands = expression->operands;
	enum ksl_term_kind kind = expression->kind;

	if (kind == KSL_TERM_NUMBER || kind == KSL_TERM_CAST) {
		expression->size = head->size;
		expression->is_signed = head->is_signed;
		return head->size > 0 && head->size <= sizeof(uint64_t);
	}
	if (kind == KSL_TERM_ARRAY_INDEX) {
		if (!operands->field)
			return false;
		give_type(expression, operands->field->element_size, operands->field->is_signed);
	} else if (kind == KSL_TERM_CONDITIONAL) {
		give_common_type(expression, operands + 1);
	} else if (kind == KSL_TERM_NEGATIVE || kind == KSL_TERM_COMPLEMENT ||
		   kind == KSL_TERM_SHIFT_LEFT || kind == KSL_TERM_SHIFT_RIGHT) {
		give_type(expression, operands->size, operands->is_signed);
	} else if (kind >= KSL_TERM_PRODUCT && kind <= KSL_TERM_BITWISE_OR) {
		give_common_type(expression, operands);
	}
	return true;
}

/* Macros leave long sums of constants, which would be added up again for every event. */
static void fold_constants(struct ksl_expression *expression)
{
	const struct ksl_event no_fields = {.data = (const uint8_t *)""};
	struct ksl_evaluation evaluation = {.event = &no_fields};

	if (expression->kind < KSL_TERM_CAST)
		return;
	for (size_t i = 0; i < expression->operand_count; i++) {
		if (expression->operands[i].kind != KSL_TERM_NUMBER)
			return;
	}
	expression->number = ksl_evaluate(&evaluation, expression);
	if (!evaluation.failed) {
		ksl_expression_release(expression);
		expression->kind = KSL_TERM_NUMBER;
	}
}

static bool read_term(struct ksl_expression *expression, struct ksl_scan *scan,
		      const struct ksl_event_type *type, int depth)
{
	struct ksl_term_head head;
	struct ksl_text bytes = ksl_scan_bytes(scan, sizeof(head));

	if (scan->problem || depth > MAX_DEPTH)
		return false;
	memcpy(&head, bytes.bytes, sizeof(head));
	expression->text = ksl_scan_bytes(scan, head.text_length);
	if (scan->problem || head.kind >= KSL_TERM_KINDS || !has_right_operand_count(&head) ||
	    head.operand_count > ksl_scan_left(scan) / sizeof(head))
		return false;
	expression->kind = head.kind;
	expression->number = head.number;
	give_type(expression, INT_SIZE, true);
	if (head.kind == KSL_TERM_FIELD)
		return bind_field(expression, type);
	expression->operands = ksl_array_new(head.operand_count, sizeof(*expression));
	while (expression->operands && expression->operand_count < head.operand_count) {
		if (!read_term(&expression->operands[expression->operand_count++], scan, type,
			       depth + 1))
			return false;
	}
	if (!expression->operands || !find_type(expression, &head))
		return false;
	fold_constants(expression);
	return true;
}

bool ksl_expression_read(struct ksl_expression *expression, struct ksl_text terms,
			 const struct ksl_event_type *type)
{
	struct ksl_scan scan = ksl_scan_memory(terms, false);

	*expression = (struct ksl_expression){0};
	return read_term(expression, &scan, type, 0) && expression->kind == KSL_TERM_FORMAT;
}

void ksl_expression_release(struct ksl_expression *expression)
{
	for (size_t i = 0; i < expression->operand_count; i++)
		ksl_expression_release(&expression->operands[i]);
	free(expression->operands);
	expression->operands = NULL;
	expression->operand_count = 0;
}
