// SPDX-License-Identifier: LGPL-2.1-only

/* METRIC[ROW].STAT < LIMIT, or <=, > or >= */
#include "libcore/base/decimal.h"
#include "libcore/metrics/pair/pair.h"
#include "libcore/query/budget/budget.h"

#include <ctype.h>
#include <stdlib.h>

#define DIGITS "0123456789"
#define MOST_COUNT_DIGITS 15

struct parser {
	char text[KSL_MAX_BUDGET_LENGTH + 1]; /* every blank is a space, and none is at its end */
	size_t at;
	struct ksl_budget *budget;
	struct ksl_error *error;
};

static const char *rest(struct parser *parser)
{
	parser->at += strspn(parser->text + parser->at, " ");
	return parser->text + parser->at;
}

static bool take(struct parser *parser, char sign)
{
	bool found = *rest(parser) == sign;

	parser->at += found;
	return found;
}

static bool refuse(struct parser *parser, const char *message)
{
	KSL_FAIL_AT(parser->error, parser->at, "%s", message);
	return false;
}

static bool take_copy(struct parser *parser, size_t length, char **copy)
{
	struct ksl_text text = {parser->text + parser->at, length};

	while (text.length && text.bytes[text.length - 1] == ' ')
		text.length--;
	parser->at += length;
	*copy = ksl_printable(text);
	return *copy || ksl_no_memory(parser->error);
}

static bool read_metric(struct parser *parser)
{
	size_t length = strcspn(rest(parser), "[].<>= ");

	return length ? take_copy(parser, length, &parser->budget->metric)
		      : refuse(parser, "expected a metric, as in wakeup[cyclictest].p99 < 200us");
}

static bool read_class(struct parser *parser)
{
	static const char mark[] = " (RT)";
	struct ksl_budget *budget = parser->budget;
	size_t length = strlen(budget->row), name_length = length - strlen(mark);

	if (length <= strlen(mark) || strcasecmp(budget->row + name_length, mark) != 0)
		return true;
	budget->realtime_name = strndup(budget->row, name_length);
	return budget->realtime_name || ksl_no_memory(parser->error);
}

/* It ends at the last bracket, so that it may hold any sign. */
static bool read_row(struct parser *parser)
{
	if (!take(parser, '['))
		return true;

	const char *start = rest(parser), *end = strrchr(start, ']');

	if (!end)
		return refuse(parser, "this row has no closing ']'");
	if (end == start)
		return refuse(parser, "expected a name, a glob or a pid; without the brackets, all "
				      "samples count together");
	return take_copy(parser, (size_t)(end - start), &parser->budget->row) &&
	       read_class(parser) && take(parser, ']');
}

static bool refuse_statistic(struct parser *parser, const char *typed)
{
	struct ksl_suggestion suggestion = {.typed = typed};

	refuse(parser, "expected a statistic (");
	for (enum ksl_order each = KSL_SORT_MAX; each <= KSL_SORT_P999; each++) {
		ksl_suggestion_consider(&suggestion, ksl_order_name(each));
		ksl_error_append(parser->error, "%s, ", ksl_order_name(each));
	}
	ksl_suggestion_consider(&suggestion, ksl_order_name(KSL_SORT_MISSED));
	ksl_error_append(parser->error, "%s)", ksl_order_name(KSL_SORT_MISSED));
	if (*typed)
		ksl_suggestion_append(&suggestion, parser->error);
	return false;
}

static bool read_statistic(struct parser *parser)
{
	enum ksl_order *statistic = &parser->budget->statistic;
	struct ksl_label word;

	if (!take(parser, '.'))
		return refuse(parser, "expected '.' and a statistic, such as .max or .p99");

	const char *start = rest(parser);
	size_t length = strcspn(start, "<>= ");

	snprintf(word.text, sizeof(word.text), "%.*s", (int)length, start);
	if (strcasecmp(word.text, "p99.9") == 0)
		*statistic = KSL_SORT_P999;
	else if (!ksl_parse_order(word.text, statistic, NULL) ||
		 (*statistic > KSL_SORT_P999 && *statistic != KSL_SORT_MISSED))
		return refuse_statistic(parser, word.text);
	parser->at += length;
	return true;
}

static bool read_operator(struct parser *parser)
{
	parser->budget->lower = take(parser, '>');
	if (!parser->budget->lower && !take(parser, '<'))
		return refuse(
			parser,
			*rest(parser)
				? "expected '<', '<=', '>' or '>=': a budget says what must hold"
				: "expected '<' or '>' and a limit; in a shell, quote the rule");
	parser->budget->inclusive = take(parser, '=');
	return true;
}

static bool read_percentage(struct parser *parser)
{
	struct ksl_budget *budget = parser->budget;
	struct ksl_decimal number;

	if (!budget->relative)
		return refuse(parser, "a percentage needs its sign, as in +10%");
	budget->kind = KSL_LIMIT_MILLIPERCENT;
	return (ksl_decimal_read(rest(parser), &number) && strcmp(number.rest, "%") == 0 &&
		ksl_decimal_scale(number, KSL_WHOLE_IN_MILLIPERCENT / 100, &budget->amount)) ||
	       refuse(parser, "expected a percentage with at most three decimals, such as +2.5%");
}

static bool read_count(struct parser *parser)
{
	const char *start = rest(parser);
	size_t length = strspn(start, DIGITS);

	if (start[length] || length > MOST_COUNT_DIGITS)
		return refuse(parser, "expected a whole number of samples, without a unit");
	parser->budget->kind = KSL_LIMIT_COUNT;
	parser->budget->amount = strtoll(start, NULL, 10);
	return true;
}

static bool read_amount(struct parser *parser)
{
	struct ksl_budget *budget = parser->budget;
	const char *start = rest(parser);
	struct ksl_error cause;

	if (!isdigit((uint8_t)*start) && *start != '.')
		return refuse(parser, "expected a limit, such as 200us or +10%");
	if (start[strlen(start) - 1] == '%')
		return read_percentage(parser);
	if (ksl_is_a_count(budget->statistic))
		return read_count(parser);

	return ksl_parse_duration(start, &budget->amount, &budget->unit, &cause) ||
	       refuse(parser, cause.message);
}

static bool read_limit(struct parser *parser)
{
	bool negative = take(parser, '-');

	parser->budget->relative = negative || take(parser, '+');
	if (!read_amount(parser))
		return false;
	if (negative)
		parser->budget->amount = -parser->budget->amount;
	return true;
}

static bool read_budget(struct parser *parser, const char *text)
{
	for (size_t i = 0, end = 0; text[i]; i++) {
		if (i == KSL_MAX_BUDGET_LENGTH)
			return KSL_FAIL(parser->error, "a budget has at most %d bytes",
					KSL_MAX_BUDGET_LENGTH);
		if (isspace((uint8_t)text[i]))
			continue;
		memset(parser->text + end, ' ', i - end);
		parser->text[i] = text[i];
		end = i + 1;
	}
	parser->budget->text = ksl_printable(ksl_text_of(rest(parser)));
	if (!parser->budget->text)
		return ksl_no_memory(parser->error);
	/* It is this text that is saved and copied, so it must parse too. */
	if (strlen(parser->budget->text) > KSL_MAX_BUDGET_LENGTH)
		return KSL_FAIL(
			parser->error,
			"a budget has at most %d bytes, and an unprintable one counts as four",
			KSL_MAX_BUDGET_LENGTH);
	return read_metric(parser) && read_row(parser) && read_statistic(parser) &&
	       read_operator(parser) && read_limit(parser);
}

struct ksl_budget *ksl_budget_parse(const char *text, struct ksl_error *error)
{
	struct ksl_budget *budget = calloc(1, sizeof(*budget));
	struct parser parser = {.budget = budget, .error = error};

	if (budget ? read_budget(&parser, text) : ksl_no_memory(error))
		return budget;
	ksl_budget_free(budget);
	return NULL;
}
