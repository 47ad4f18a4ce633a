// SPDX-License-Identifier: LGPL-2.1-only
#include "libcore/metrics/pair/condition.h"
#include "libcore/base/utf8.h"
#include "libcore/event/describe.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>

#define LAST_MAJOR 4095

enum method { AS_NUMBER, AS_TEXT, AS_FUNCTION, AS_LIST };

struct ksl_test {
	const struct ksl_term *term;
	struct ksl_operand operand;
	enum method method;
	int64_t number;
	KSL_ARRAY(int64_t) list;
};

/* ---- Values ---- */

/* Reads decimal, hex or octal, as C does, for a field of `size` bytes. Moves past it. */
static bool read_number(const char **text, uint32_t size, bool is_signed, int64_t *number)
{
	bool negative = **text == '-';
	const char *digits = *text + negative;
	char *end;

	if (!isdigit((uint8_t)*digits))
		return false;
	errno = 0;

	uint64_t bits = strtoull(digits, &end, 0);
	bool is_pattern = !negative && *digits == '0';

	*text = end;
	/* 0xffffffff is -1 to a signed field of 32 bits. */
	if (is_signed && is_pattern && size && size < sizeof(bits) && bits >> (8 * size - 1) == 1)
		bits |= UINT64_MAX << 8 * size;
	*number = (int64_t)(negative ? -bits : bits);
	if (errno)
		return false;
	return is_signed ? is_pattern || bits <= (uint64_t)INT64_MAX + negative : !negative;
}

static bool read_device(const char *text, int64_t *device)
{
	int64_t major, minor;

	if (!read_number(&text, sizeof(major), false, &major) || (*text != ':' && *text != ','))
		return false;
	text++;
	if (!read_number(&text, sizeof(minor), false, &minor) || *text ||
	    (uint64_t)major > LAST_MAJOR || (uint64_t)minor >> KSL_DEVICE_MINOR_BITS)
		return false;
	*device = major << KSL_DEVICE_MINOR_BITS | minor;
	return true;
}

static bool bind_list(struct ksl_test *test, struct ksl_error *error)
{
	const struct ksl_field *field = &test->operand.field;
	const char *at = test->term->value.text;
	bool good = *at == '[' && test->term->op <= KSL_UNEQUAL;
	int64_t number;

	test->method = AS_LIST;
	for (at += good; good && *(at += strspn(at, ", ")) != ']';) {
		good = read_number(&at, field->element_size, field->is_signed, &number) &&
		       strspn(at, ", ]");
		if (good && !KSL_PUSH(test->list, number))
			return ksl_no_memory(error);
	}
	return (good && !at[1]) ||
	       KSL_FAIL_AT(error, test->term->value.at,
			   "%s is an array: test all of it, as in %s == [0x12, 0x1], or one "
			   "element, as in %s[0] == 0x12",
			   field->name, field->name, field->name);
}

static bool bind_text(struct ksl_test *test, enum method method, struct ksl_error *error)
{
	enum ksl_operator op = test->term->op;

	test->method = method;
	return op == KSL_EQUAL || op == KSL_UNEQUAL || op == KSL_MATCHES ||
	       KSL_FAIL_AT(error, test->term->op_at,
			   "%s is compared as text here, which takes only ==, != and ~",
			   test->operand.field.name);
}

/* Whether ksl_state_format() gives this text for some state of some kernel. */
static bool is_task_state(const char *text)
{
	while (*text && strchr("RSDTtXZPIxKWNn?", *text)) {
		if (*++text != '|')
			return !*text || strcmp(text, "+") == 0 || strcmp(text, "+/I") == 0;
		text++;
	}
	return false;
}

static bool bind_name(struct ksl_test *test, struct ksl_error *error)
{
	const struct ksl_value_names *names = test->operand.names;
	struct ksl_word value = test->term->value;
	struct ksl_suggestion suggestion = {.typed = value.text};

	if (test->term->op == KSL_MATCHES || ksl_value_names_include(names, value.text))
		return bind_text(test, AS_TEXT, error);
	for (size_t i = 0; i < names->count; i++)
		ksl_suggestion_consider(&suggestion, names->all[i]);
	ksl_error_set(error, "%s is a number or a name such as %.80s, which '%.80s' is not",
		      test->term->field.word.text, names->all[0], value.text);
	ksl_suggestion_append(&suggestion, error);
	return ksl_point_at(error, value.at);
}

static bool bind_number(struct ksl_test *test, const struct ksl_event_type *type,
			struct ksl_error *error)
{
	const struct ksl_field *field = &test->operand.field;
	struct ksl_word value = test->term->value;
	const char *end = value.text;
	bool is_glob = test->term->op == KSL_MATCHES, is_device = field->display == KSL_SHOW_DEVICE;

	if (!is_glob &&
	    ((read_number(&end, field->size, field->is_signed, &test->number) && !*end) ||
	     (is_device && read_device(value.text, &test->number))))
		return true;
	if (field->display == KSL_SHOW_SYMBOL)
		return bind_text(test, strchr(value.text, '+') ? AS_TEXT : AS_FUNCTION, error);
	if (field->display == KSL_SHOW_TASK_STATE && !is_glob && !is_task_state(value.text))
		return KSL_FAIL_AT(
			error, value.at,
			"%s is a task state such as R, R+, S, D or \"D|K\", which '%.80s' is not",
			field->name, value.text);
	if (field->display == KSL_SHOW_TASK_STATE || (is_device && is_glob))
		return bind_text(test, AS_TEXT, error);
	if (ksl_operand_use_names(&test->operand, type))
		return bind_name(test, error);
	if (is_glob)
		return KSL_FAIL_AT(error, test->term->op_at, "%s is a number, and ~ is for text",
				   field->name);
	return KSL_FAIL_AT(error, value.at, "%s is %s, which '%.80s' is not", field->name,
			   is_device	      ? "a device such as 8:0"
			   : field->is_signed ? "a signed whole number"
					      : "an unsigned whole number",
			   value.text);
}

static bool bind_comparison(struct ksl_test *test, const struct ksl_event_type *type,
			    struct ksl_error *error)
{
	if (!ksl_operand_bind(&test->operand, &test->term->field, type, error))
		return false;
	if (test->operand.field.kind == KSL_FIELD_ARRAY)
		return bind_list(test, error);
	return test->operand.field.kind == KSL_FIELD_TEXT ? bind_text(test, AS_TEXT, error)
							  : bind_number(test, type, error);
}

bool ksl_condition_bind(struct ksl_condition *condition, const struct ksl_side *side,
			const struct ksl_event_type *type, struct ksl_error *error)
{
	condition->tests = ksl_array_new(side->filter.count, sizeof(struct ksl_test));
	if (!condition->tests)
		return ksl_no_memory(error);
	condition->count = side->filter.count;
	for (size_t i = 0; i < condition->count; i++) {
		struct ksl_test *test = &condition->tests[i];

		test->term = &side->filter.items[i];
		if (test->term->op < KSL_AND && !bind_comparison(test, type, error))
			return false;
	}
	return true;
}

void ksl_condition_release(struct ksl_condition *condition)
{
	for (size_t i = 0; i < condition->count; i++)
		free(condition->tests[i].list.items);
	free(condition->tests);
}

/* ---- Events ---- */

static bool number_passes(const struct ksl_test *test, const struct ksl_event *event)
{
	int64_t number = ksl_operand_number(&test->operand, event);
	int order = test->operand.field.is_signed
			    ? KSL_COMPARE(number, test->number)
			    : KSL_COMPARE((uint64_t)number, (uint64_t)test->number);

	switch (test->term->op) {
	case KSL_EQUAL:
		return order == 0;
	case KSL_UNEQUAL:
		return order != 0;
	case KSL_AT_MOST:
		return order <= 0;
	case KSL_AT_LEAST:
		return order >= 0;
	case KSL_LESS:
		return order < 0;
	case KSL_GREATER:
		return order > 0;
	default:
		return (number & test->number) != 0;
	}
}

static bool text_passes(const struct ksl_test *test, const struct ksl_pair_input *input)
{
	struct ksl_text text = ksl_operand_text(&test->operand, input);
	const char *value = test->term->value.text;

	if (test->method == AS_FUNCTION)
		text.length = strcspn(text.bytes, "+");
	if (test->term->op != KSL_MATCHES)
		return ksl_text_equals(text, value) == (test->term->op == KSL_EQUAL);

	bool negated = *value == '!';
	struct ksl_buffer *copy = input->scratch;

	if (text.bytes == copy->items)
		copy->count = text.length;
	else
		ksl_buffer_add(copy, text.bytes, text.length);
	return ksl_glob_matches(value + negated, ksl_buffer_string(copy)) != negated;
}

static bool list_passes(const struct ksl_test *test, const struct ksl_event *event)
{
	const struct ksl_field *field = &test->operand.field;
	bool equal = ksl_event_array_length(event, field) == test->list.count;

	for (size_t i = 0; equal && i < test->list.count; i++)
		equal = ksl_event_array_at(event, field, i) == test->list.items[i];
	return equal == (test->term->op == KSL_EQUAL);
}

static bool passes(const struct ksl_test *tests, size_t index, const struct ksl_pair_input *input)
{
	const struct ksl_test *test = &tests[index];
	const struct ksl_term *term = test->term;

	if (term->op == KSL_AND)
		return passes(tests, term->left, input) && passes(tests, term->right, input);
	if (term->op == KSL_OR)
		return passes(tests, term->left, input) || passes(tests, term->right, input);
	if (term->op == KSL_NOT)
		return !passes(tests, term->left, input);
	if (!ksl_operand_is_present(&test->operand, input->event))
		return false;
	if (test->method == AS_NUMBER)
		return number_passes(test, input->event);
	return test->method == AS_LIST ? list_passes(test, input->event) : text_passes(test, input);
}

bool ksl_condition_holds(const struct ksl_condition *condition, const struct ksl_pair_input *input)
{
	return !condition->count || passes(condition->tests, condition->count - 1, input);
}
