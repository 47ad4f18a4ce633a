// SPDX-License-Identifier: LGPL-2.1-only
#include "readers/tracepoint/print/parser/translate.h"

#include "readers/tracepoint/print/parser/prepare.h"
#include "readers/tracepoint/print/terms.h"
#include "readers/words.h"

#include <ctype.h>
#include <event-parse.h>
#include <stdlib.h>

struct output {
	struct ksl_buffer *terms;
	uint16_t long_size;
	bool failed;
};

/* An operator, or else an operand, of an expression without parentheses. */
struct token {
	const char *op;
	bool is_unary;
	const struct tep_print_arg *operand;
};

struct tokens {
	struct token *items;
	size_t count, capacity;
};

static void add_expression(struct output *out, const struct tep_print_arg *argument);

static void add_term(struct output *out, struct ksl_term_head head, const char *escaped_text)
{
	struct ksl_buffer text = {0};

	for (struct ksl_text rest = ksl_text_of(escaped_text); rest.length;) {
		char c = take_character(&rest);

		ksl_buffer_add(&text, &c, 1);
	}
	head.text_length = (uint32_t)text.count;
	ksl_buffer_add(out->terms, &head, sizeof(head));
	ksl_buffer_add(out->terms, text.items, text.count);
	out->failed |= text.failed;
	ksl_buffer_release(&text);
}

static void begin_term(struct output *out, enum ksl_term_kind kind, uint32_t operands,
		       const char *text)
{
	add_term(out, (struct ksl_term_head){.kind = kind, .operand_count = operands}, text);
}

/* ---- Operands ---- */

/* With the type that C gives the constant. */
static void add_number(struct output *out, const char *digits)
{
	char *suffix;
	uint64_t number = strtoull(digits, &suffix, 0);
	bool is_unsigned = strpbrk(suffix, "uU");
	uint64_t most_in_32_bits = is_unsigned || digits[0] == '0' ? UINT32_MAX : INT32_MAX;
	uint16_t size = strpbrk(suffix, "lL") ? out->long_size : 4;

	if (strcasestr(suffix, "ll") || number > most_in_32_bits)
		size = 8;
	out->failed |= !isdigit((uint8_t)digits[0]) || suffix[strspn(suffix, "uUlL")];
	add_term(out,
		 (struct ksl_term_head){.kind = KSL_TERM_NUMBER,
					.number = number,
					.size = size,
					.is_signed = !is_unsigned && !(number >> (8 * size - 1))},
		 "");
}

/* A cast to any type but these leaves the value as it is. */
static void add_cast(struct output *out, const char *type)
{
	static const struct {
		const char *name;
		uint16_t size; /* 0 for a long */
		bool is_signed;
	} types[] = {
		{"char", 1, true},    {"short", 2, true},    {"int", 4, true},
		{"long", 0, true},    {"long int", 0, true}, {"long long", 8, true},
		{"s8", 1, true},      {"s16", 2, true},	     {"s32", 4, true},
		{"s64", 8, true},     {"u8", 1, false},	     {"u16", 2, false},
		{"u32", 4, false},    {"u64", 8, false},     {"unsigned", 4, false},
		{"size_t", 0, false}, {"loff_t", 8, true},
	};
	struct ksl_text name = ksl_text_of(type + strspn(type, "_"));
	bool is_unsigned = ksl_take_prefix(&name, "unsigned ");

	for (size_t i = 0; i < KSL_LENGTH(types); i++) {
		struct ksl_term_head head = {.kind = KSL_TERM_CAST,
					     .operand_count = 1,
					     .size = types[i].size ? types[i].size : out->long_size,
					     .is_signed = types[i].is_signed && !is_unsigned};

		if (ksl_text_equals(name, types[i].name))
			add_term(out, head, "");
	}
}

/* The library hangs the index of "(int)REC->a[0]" on the cast, and C on the array. */
static void add_element(struct output *out, const struct tep_print_arg_op *op)
{
	const struct tep_print_arg *array = op->left;

	for (; array->type == TEP_PRINT_TYPE; array = array->typecast.item) {
		/* Such a cast may change the size of the elements. */
		out->failed |= strchr(array->typecast.type, '*') &&
			       strcmp(array->typecast.type, "void *") != 0;
		add_cast(out, array->typecast.type);
	}
	begin_term(out, KSL_TERM_ARRAY_INDEX, 2, "");
	add_expression(out, array);
	add_expression(out, op->right);
}

static void add_table(struct output *out, enum ksl_term_kind kind, const char *separator,
		      const struct tep_print_arg *value, const struct tep_print_flag_sym *entries)
{
	uint32_t count = 1;

	for (const struct tep_print_flag_sym *entry = entries; entry; entry = entry->next)
		count += entry->str[0] == STRING_MARK;
	begin_term(out, kind, count, separator);
	add_expression(out, value);
	for (const struct tep_print_flag_sym *entry = entries; entry; entry = entry->next) {
		struct ksl_term_head head = {.kind = KSL_TERM_ENTRY,
					     .number = strtoull(entry->value, NULL, 0)};

		if (entry->str[0] == STRING_MARK)
			add_term(out, head, entry->str + 1);
	}
}

static void add_operand(struct output *out, const struct tep_print_arg *operand)
{
	switch (operand->type) {
	case TEP_PRINT_ATOM:
		if (operand->atom.atom[0] == STRING_MARK)
			begin_term(out, KSL_TERM_STRING, 0, operand->atom.atom + 1);
		else
			add_number(out, operand->atom.atom);
		break;
	case TEP_PRINT_FIELD:
		begin_term(out, KSL_TERM_FIELD, 0, operand->field.name);
		break;
	case TEP_PRINT_STRING:
		begin_term(out, KSL_TERM_FIELD, 0, operand->string.string);
		break;
	case TEP_PRINT_DYNAMIC_ARRAY_LEN:
		begin_term(out, KSL_TERM_ARRAY_SIZE, 1, "");
		__attribute__((fallthrough));
	case TEP_PRINT_DYNAMIC_ARRAY:
		begin_term(out, KSL_TERM_FIELD, 0, operand->dynarray.field->name);
		break;
	case TEP_PRINT_BITMASK:
	case TEP_PRINT_CPUMASK:
		begin_term(out, KSL_TERM_BITMASK, 1, "");
		begin_term(out, KSL_TERM_FIELD, 0, operand->bitmask.bitmask);
		break;
	case TEP_PRINT_TYPE:
		add_cast(out, operand->typecast.type);
		add_expression(out, operand->typecast.item);
		break;
	case TEP_PRINT_SYMBOL:
		add_table(out, KSL_TERM_SYMBOLIC, "", operand->symbol.field,
			  operand->symbol.symbols);
		break;
	case TEP_PRINT_FLAGS:
		add_table(out, KSL_TERM_FLAGS,
			  operand->flags.delim && operand->flags.delim[0] == STRING_MARK
				  ? operand->flags.delim + 1
				  : "",
			  operand->flags.field, operand->flags.flags);
		break;
	case TEP_PRINT_HEX:
	case TEP_PRINT_HEX_STR:
		begin_term(out, KSL_TERM_HEX, 2, operand->type == TEP_PRINT_HEX ? " " : "");
		add_expression(out, operand->hex.field);
		add_expression(out, operand->hex.size);
		break;
	case TEP_PRINT_INT_ARRAY:
		begin_term(out, KSL_TERM_ARRAY, 3, "");
		add_expression(out, operand->int_array.field);
		add_expression(out, operand->int_array.count);
		add_expression(out, operand->int_array.el_size);
		break;
	case TEP_PRINT_OP:
		add_element(out, &operand->op);
		break;
	default:
		out->failed = true;
	}
}

/* ---- Operators ---- */

/*
 * The library nests operators otherwise than C does: it takes a - b - c for a - (b - c). Their
 * order is right, so they are listed in that order and nested anew.
 */
static bool list_tokens(const struct tep_print_arg *argument, struct tokens *tokens)
{
	if (!argument)
		return false;
	if (argument->type == TEP_PRINT_NULL) /* stands to the left of a unary operator */
		return true;
	if (argument->type != TEP_PRINT_OP || strcmp(argument->op.op, "[") == 0)
		return KSL_PUSH(*tokens, (struct token){.operand = argument});
	if (!list_tokens(argument->op.left, tokens))
		return false;

	struct token token = {.op = argument->op.op,
			      .is_unary = !tokens->count || tokens->items[tokens->count - 1].op};

	return KSL_PUSH(*tokens, token) && list_tokens(argument->op.right, tokens);
}

static const struct binary_operator {
	const char *op;
	int precedence;
	enum ksl_term_kind kind;
} binary_operators[] = {
	{"||", 1, KSL_TERM_LOGICAL_OR},	 {"&&", 2, KSL_TERM_LOGICAL_AND},
	{"|", 3, KSL_TERM_BITWISE_OR},	 {"^", 4, KSL_TERM_BITWISE_XOR},
	{"&", 5, KSL_TERM_BITWISE_AND},	 {"==", 6, KSL_TERM_EQUAL},
	{"!=", 6, KSL_TERM_UNEQUAL},	 {"<", 7, KSL_TERM_LESS},
	{">", 7, KSL_TERM_GREATER},	 {"<=", 7, KSL_TERM_AT_MOST},
	{">=", 7, KSL_TERM_AT_LEAST},	 {"<<", 8, KSL_TERM_SHIFT_LEFT},
	{">>", 8, KSL_TERM_SHIFT_RIGHT}, {"+", 9, KSL_TERM_SUM},
	{"-", 9, KSL_TERM_DIFFERENCE},	 {"*", 10, KSL_TERM_PRODUCT},
	{"/", 10, KSL_TERM_QUOTIENT},	 {"%", 10, KSL_TERM_REMAINDER},
};

static bool is(const struct token *token, const char *op)
{
	return token->op && strcmp(token->op, op) == 0;
}

static void add_tokens(struct output *out, const struct token *first, const struct token *end);

static bool add_conditional(struct output *out, const struct token *first, const struct token *end)
{
	const struct token *question = first;
	int depth = 0;

	while (question < end && !is(question, "?"))
		question++;
	for (const struct token *token = question; token < end; token++) {
		depth += is(token, "?") - is(token, ":");
		if (depth == 0) {
			begin_term(out, KSL_TERM_CONDITIONAL, 3, "");
			add_tokens(out, first, question);
			add_tokens(out, question + 1, token);
			add_tokens(out, token + 1, end);
			return true;
		}
	}
	return false;
}

/* Splits the tokens at the last of the operators that bind least. */
static bool add_binary(struct output *out, const struct token *first, const struct token *end)
{
	const struct binary_operator *weakest = NULL;
	const struct token *split = NULL;

	for (const struct token *token = first; token < end; token++) {
		for (size_t i = 0; i < KSL_LENGTH(binary_operators) && !token->is_unary; i++) {
			const struct binary_operator *known = &binary_operators[i];

			if (is(token, known->op) &&
			    (!weakest || known->precedence <= weakest->precedence)) {
				weakest = known;
				split = token;
			}
		}
	}
	if (!weakest)
		return false;
	begin_term(out, weakest->kind, 2, "");
	add_tokens(out, first, split);
	add_tokens(out, split + 1, end);
	return true;
}

static void add_tokens(struct output *out, const struct token *first, const struct token *end)
{
	if (add_conditional(out, first, end) || add_binary(out, first, end))
		return;
	if (end - first == 1 && first->operand) {
		add_operand(out, first->operand);
	} else if (first < end && (is(first, "-") || is(first, "~") || is(first, "!"))) {
		begin_term(out,
			   is(first, "-")   ? KSL_TERM_NEGATIVE
			   : is(first, "~") ? KSL_TERM_COMPLEMENT
					    : KSL_TERM_LOGICAL_NOT,
			   1, "");
		add_tokens(out, first + 1, end);
	} else {
		out->failed = true;
	}
}

static void add_expression(struct output *out, const struct tep_print_arg *argument)
{
	struct tokens tokens = {0};

	if (list_tokens(argument, &tokens) && tokens.count)
		add_tokens(out, tokens.items, tokens.items + tokens.count);
	else
		out->failed = true;
	free(tokens.items);
}

bool translate_format(const struct tep_print_fmt *format, uint16_t long_size,
		      struct ksl_buffer *terms)
{
	struct output out = {.terms = terms, .long_size = long_size};
	uint32_t count = 0;

	if (!format->format || format->format[0] != STRING_MARK)
		return false;
	for (const struct tep_print_arg *next = format->args; next; next = next->next)
		count++;
	begin_term(&out, KSL_TERM_FORMAT, count, format->format + 1);
	for (const struct tep_print_arg *next = format->args; next; next = next->next)
		add_expression(&out, next);
	return !out.failed && !terms->failed;
}
