// SPDX-License-Identifier: LGPL-2.1-only
#include "libcore/metrics/pair/scanner.h"

#include "libcore/metrics/pair/pattern.h"

#include <stdlib.h>

#define WORD_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_"
#define LONGEST_EXCERPT 40
#define LAST_ELEMENT 65535

/* Beside the plain forms stand those that documents and web pages turn them into. */
static const char *const blanks[] = {" ", "\u00a0", "\u2009", "\u200b", "\ufeff", NULL};
static const char *const arrows[] = {"->", "\u2192", "\u2013>", "\u2014>", NULL};
static const char *const value_ends[] = {")", "&&", "||", NULL};
static const char *const *const quotes[] = {
	(const char *const[]){"\"", NULL},
	(const char *const[]){"'", NULL},
	(const char *const[]){"\u201c", "\u201d", "\u201e", NULL},
	(const char *const[]){"\u2018", "\u2019", NULL},
};

/* The length of the sign that `text` begins with, or 0. */
static size_t begins_with(const char *text, const char *const *signs)
{
	for (; *signs; signs++) {
		if (strncmp(text, *signs, strlen(*signs)) == 0)
			return strlen(*signs);
	}
	return 0;
}

static const char *rest(const struct ksl_scanner *scanner)
{
	return scanner->pair->text + scanner->at;
}

static bool take(struct ksl_scanner *scanner, const char *const *signs)
{
	size_t length = begins_with(rest(scanner), signs);

	scanner->at += length;
	return length > 0;
}

size_t ksl_scan_blanks(struct ksl_scanner *scanner)
{
	while (take(scanner, blanks))
		continue;
	return scanner->at;
}

bool ksl_scan_sign(struct ksl_scanner *scanner, const char *sign)
{
	ksl_scan_blanks(scanner);
	return take(scanner, (const char *const[]){sign, NULL});
}

bool ksl_scan_arrow(struct ksl_scanner *scanner)
{
	ksl_scan_blanks(scanner);
	return take(scanner, arrows);
}

bool ksl_scan_keyword(struct ksl_scanner *scanner, const char *keyword)
{
	ksl_scan_blanks(scanner);

	size_t length = strspn(rest(scanner), WORD_CHARACTERS);

	if (length != strlen(keyword) || strncasecmp(rest(scanner), keyword, length) != 0)
		return false;
	scanner->at += length;
	return true;
}

bool ksl_scan_sees_quote(struct ksl_scanner *scanner)
{
	ksl_scan_blanks(scanner);
	for (size_t i = 0; i < KSL_LENGTH(quotes); i++) {
		if (begins_with(rest(scanner), quotes[i]))
			return true;
	}
	return false;
}

bool ksl_scan_expected(struct ksl_scanner *scanner, const char *what)
{
	size_t at = ksl_scan_blanks(scanner);
	const char *found = rest(scanner);
	size_t length = KSL_MIN(strspn(found, WORD_CHARACTERS), LONGEST_EXCERPT);

	if (!*found)
		return KSL_FAIL_AT(scanner->error, at, "expected %s, but the text ends", what);
	while (!length || (found[length] & 0xc0) == 0x80)
		length++;
	return KSL_FAIL_AT(scanner->error, at, "expected %s, not '%.*s'", what, (int)length, found);
}

static bool keep(struct ksl_scanner *scanner, size_t from, size_t length, const char **kept)
{
	*kept = ksl_strings_adopt(&scanner->pair->strings,
				  strndup(scanner->pair->text + from, length));
	return *kept || ksl_no_memory(scanner->error);
}

bool ksl_scan_copy(struct ksl_scanner *scanner, size_t from, const char **copy)
{
	size_t end = scanner->at;

	while (end > from && scanner->pair->text[end - 1] == ' ')
		end--;
	return keep(scanner, from, end - from, copy);
}

bool ksl_scan_word(struct ksl_scanner *scanner, const char *others, const char *what,
		   struct ksl_word *word)
{
	word->at = ksl_scan_blanks(scanner);
	while (*rest(scanner) && !begins_with(rest(scanner), arrows) &&
	       (strchr(WORD_CHARACTERS, *rest(scanner)) || strchr(others, *rest(scanner))))
		scanner->at++;
	if (scanner->at == word->at)
		return ksl_scan_expected(scanner, what);
	return ksl_scan_copy(scanner, word->at, &word->text);
}

bool ksl_scan_field(struct ksl_scanner *scanner, struct ksl_field_name *field)
{
	struct ksl_word index = {.text = ""};
	char *end;

	field->element = KSL_WHOLE_FIELD;
	if (!ksl_scan_word(scanner, ".", "a field", &field->word))
		return false;
	if (!ksl_scan_sign(scanner, "["))
		return true;
	if (!ksl_scan_word(scanner, "", "the number of an element", &index))
		return false;

	unsigned long element = strtoul(index.text, &end, 10);

	if (*end || element > LAST_ELEMENT)
		return KSL_FAIL_AT(scanner->error, index.at, "elements are numbered from 0 to %d",
				   LAST_ELEMENT);
	field->element = (int)element;
	return ksl_scan_sign(scanner, "]") || ksl_scan_expected(scanner, "']'");
}

static bool scan_quoted(struct ksl_scanner *scanner, const char *const *quote,
			struct ksl_word *value)
{
	size_t from = scanner->at;

	for (; *rest(scanner); scanner->at++) {
		size_t length = scanner->at - from;

		if (take(scanner, quote))
			return keep(scanner, from, length, &value->text);
	}
	return KSL_FAIL_AT(scanner->error, value->at, "this quote is never closed");
}

bool ksl_scan_value(struct ksl_scanner *scanner, bool may_be_list, struct ksl_word *value)
{
	value->at = ksl_scan_blanks(scanner);
	for (size_t i = 0; i < KSL_LENGTH(quotes); i++) {
		if (take(scanner, quotes[i]))
			return scan_quoted(scanner, quotes[i], value);
	}
	if (may_be_list && *rest(scanner) == '[') {
		scanner->at += strcspn(rest(scanner), "]");
		if (!*rest(scanner))
			return KSL_FAIL_AT(scanner->error, value->at, "this '[' is never closed");
	}
	/* After a mistyped operator, such as === or =~, its rest must not pass for the value. */
	if (strchr("=~<>&|\\", *rest(scanner)))
		return ksl_scan_expected(scanner, "a value");
	while (*rest(scanner) && !begins_with(rest(scanner), blanks) &&
	       !begins_with(rest(scanner), arrows) && !begins_with(rest(scanner), value_ends))
		scanner->at++;
	if (scanner->at == value->at)
		return ksl_scan_expected(scanner, "a value");
	return ksl_scan_copy(scanner, value->at, &value->text);
}

bool ksl_scan_pattern(struct ksl_scanner *scanner, struct ksl_field_name *field)
{
	struct ksl_word *pattern = &field->pattern;

	if (!ksl_scan_sees_quote(scanner))
		return true;
	if (!ksl_scan_value(scanner, false, pattern))
		return false;

	const char *mistake = ksl_pattern_mistake(pattern->text);
	const char *written = strstr(scanner->pair->text + pattern->at, pattern->text);

	return !mistake ||
	       KSL_FAIL_AT(
		       scanner->error,
		       (size_t)(written - scanner->pair->text + (mistake - pattern->text)),
		       "a pattern captures with %%d, %%x or %%s, which take no length or width; "
		       "%%%% is a percent sign");
}
