// SPDX-License-Identifier: LGPL-2.1-only

/* NAME: START(KEY, ...) [if FILTER] -> END(KEY, ...) [if FILTER] [by FIELD] [first|nested] */
#include "libcore/metrics/pair/pattern.h"
#include "libcore/metrics/pair/scanner.h"

#include <stdlib.h>

static bool check_name(struct ksl_word name, struct ksl_error *error)
{
	if (strlen(name.text) > KSL_MAX_PAIR_NAME)
		return KSL_FAIL_AT(error, name.at, "a pair's name has at most %d characters",
				   KSL_MAX_PAIR_NAME);
	for (size_t i = 0; i < ksl_builtin_metric_count(); i++) {
		if (strcasecmp(ksl_builtin_metric(i)->name, name.text) == 0)
			return KSL_FAIL_AT(error, name.at,
					   "%s is a built-in metric; give the pair another name",
					   ksl_builtin_metric(i)->name);
	}
	return true;
}

static bool scan_name(struct ksl_scanner *scanner)
{
	struct ksl_word name;

	if (!ksl_scan_word(scanner, "-.", "the pair's name", &name))
		return false;
	if (!ksl_scan_sign(scanner, ":")) {
		ksl_scan_expected(scanner, "':'");
		ksl_error_append(scanner->error,
				 "; a pair is NAME: START(KEY) -> END(KEY), and its "
				 "name has only A-Z, a-z, 0-9, '-', '_' and '.'");
		return false;
	}
	scanner->pair->parts.name = name.text;
	return check_name(name, scanner->error);
}

static bool scan_field_and_pattern(struct ksl_scanner *scanner, struct ksl_field_name *field)
{
	if (ksl_scan_sees_quote(scanner))
		return KSL_FAIL_AT(
			scanner->error, scanner->at,
			"expected a field; a pattern follows its field, as in buf \"id=%%d\"");
	return ksl_scan_field(scanner, field) && ksl_scan_pattern(scanner, field);
}

static bool scan_key(struct ksl_scanner *scanner, struct ksl_side *side)
{
	struct ksl_field_name key = {0};

	if (!scan_field_and_pattern(scanner, &key))
		return false;

	size_t count = key.pattern.text ? ksl_pattern_count_captures(key.pattern.text) : 1;

	if (side->key_count + count > KSL_MAX_KEY_PARTS)
		return KSL_FAIL_AT(scanner->error, key.word.at, "an event has at most %d keys",
				   KSL_MAX_KEY_PARTS);
	if (key.pattern.text && side->pattern_count == KSL_MAX_PATTERNS)
		return KSL_FAIL_AT(scanner->error, key.word.at, "an event has at most %d patterns",
				   KSL_MAX_PATTERNS);
	if (key.pattern.text)
		side->patterns[side->pattern_count++] = key;
	for (; key.capture < count; key.capture++)
		side->keys[side->key_count++] = key;
	return true;
}

static bool scan_keys(struct ksl_scanner *scanner, struct ksl_side *side, const char **text)
{
	if (!ksl_scan_sign(scanner, "(") || ksl_scan_sign(scanner, ")"))
		return true;

	size_t from = scanner->at;

	do {
		if (!scan_key(scanner, side))
			return false;
	} while (ksl_scan_sign(scanner, ","));
	return ksl_scan_copy(scanner, from, text) &&
	       (ksl_scan_sign(scanner, ")") || ksl_scan_expected(scanner, "',' or ')'"));
}

static bool scan_side(struct ksl_scanner *scanner, struct ksl_side *side, const char **keys,
		      const char **filter)
{
	if (!ksl_scan_word(scanner, ":-./", "an event", &side->event) ||
	    !scan_keys(scanner, side, keys))
		return false;
	if (!ksl_scan_keyword(scanner, "if"))
		return true;

	size_t from = ksl_scan_blanks(scanner);

	return ksl_scan_filter(scanner, side) && ksl_scan_copy(scanner, from, filter);
}

static bool check_key_counts(const struct ksl_side *sides, struct ksl_error *error)
{
	size_t starts = sides[KSL_START].key_count, ends = sides[KSL_END].key_count;
	const struct ksl_side *longer = &sides[starts > ends ? KSL_START : KSL_END];

	return starts == ends ||
	       KSL_FAIL_AT(error, longer->keys[KSL_MIN(starts, ends)].word.at,
			   "this key has no partner: the start has %zu and the end has %zu", starts,
			   ends);
}

static bool scan_by(struct ksl_scanner *scanner)
{
	struct ksl_pair *pair = scanner->pair;

	if (!scan_field_and_pattern(scanner, &pair->by))
		return false;
	if (pair->by.pattern.text && ksl_pattern_count_captures(pair->by.pattern.text) != 1)
		return KSL_FAIL_AT(scanner->error, pair->by.pattern.at,
				   "the pattern after 'by' needs exactly one %%d, %%x or %%s; "
				   "* stands for other parts that vary");
	return ksl_scan_copy(scanner, pair->by.word.at, &pair->parts.by);
}

static enum ksl_pair_mode scan_mode(struct ksl_scanner *scanner)
{
	if (ksl_scan_keyword(scanner, "first"))
		return KSL_PAIR_FIRST;
	return ksl_scan_keyword(scanner, "nested") ? KSL_PAIR_NESTED : KSL_PAIR_REPLACE;
}

static bool scan_deadline(struct ksl_scanner *scanner, size_t at)
{
	struct ksl_pair *pair = scanner->pair;
	struct ksl_error cause;
	struct ksl_word word;

	if (pair->deadline)
		return KSL_FAIL_AT(scanner->error, at, "a pair takes only one 'deadline'");
	if (!ksl_scan_word(scanner, ".µμ", "a duration, such as 5ms", &word))
		return false;
	if (!ksl_parse_duration(word.text, &pair->deadline, &pair->deadline_unit, &cause))
		return KSL_FAIL_AT(scanner->error, word.at, "%s", cause.message);
	return pair->deadline > 0 ||
	       KSL_FAIL_AT(scanner->error, word.at, "a deadline must be longer than 0");
}

static bool scan_ending(struct ksl_scanner *scanner)
{
	struct ksl_pair *pair = scanner->pair;

	for (size_t at; pair->text[at = ksl_scan_blanks(scanner)];) {
		enum ksl_pair_mode mode = scan_mode(scanner);

		if (mode != KSL_PAIR_REPLACE) {
			if (pair->parts.mode != KSL_PAIR_REPLACE)
				return KSL_FAIL_AT(scanner->error, at,
						   "a pair takes only one of 'first' and 'nested'");
			pair->parts.mode = mode;
		} else if (ksl_scan_keyword(scanner, "deadline")) {
			if (!scan_deadline(scanner, at))
				return false;
		} else if (!ksl_scan_keyword(scanner, "by")) {
			return ksl_scan_expected(
				scanner,
				"'by FIELD', 'first', 'nested', 'deadline TIME' or no more");
		} else if (pair->by.word.text) {
			return KSL_FAIL_AT(scanner->error, at, "a pair takes only one 'by'");
		} else if (!scan_by(scanner)) {
			return false;
		}
	}
	return true;
}

static bool scan_pair(struct ksl_scanner *scanner)
{
	struct ksl_pair *pair = scanner->pair;
	struct ksl_pair_parts *parts = &pair->parts;
	struct ksl_side *start = &pair->sides[KSL_START], *end = &pair->sides[KSL_END];

	if (!scan_name(scanner) ||
	    !scan_side(scanner, start, &parts->start.keys, &parts->start.filter))
		return false;
	if (!ksl_scan_arrow(scanner))
		return ksl_scan_expected(scanner, start->filter.count ? "'&&', '||' or '->'"
								      : "'if' or '->'");
	if (!scan_side(scanner, end, &parts->end.keys, &parts->end.filter))
		return false;
	parts->start.event = start->event.text;
	parts->end.event = end->event.text;
	return scan_ending(scanner) && check_key_counts(pair->sides, scanner->error) &&
	       ksl_scan_copy(scanner, start->event.at, &pair->definition);
}

/* Makes it one line, with every byte still in its place. */
static bool clean_text(char *text, struct ksl_error *error)
{
	size_t same = 0;

	for (char *blank = text; (blank = strpbrk(blank, "\t\r\n"));)
		*blank = ' ';

	char *printable = ksl_printable(ksl_text_of(text));

	if (!printable)
		return ksl_no_memory(error);
	while (text[same] && text[same] == printable[same])
		same++;
	free(printable);
	return !text[same] || KSL_FAIL_AT(error, same, "the byte \\x%02x is not printable UTF-8",
					  (uint8_t)text[same]);
}

struct ksl_pair *ksl_pair_parse(const char *text, struct ksl_error *error)
{
	if (strnlen(text, KSL_MAX_PAIR_LENGTH + 1) > KSL_MAX_PAIR_LENGTH) {
		ksl_error_set(error, "a pair has at most %d bytes", KSL_MAX_PAIR_LENGTH);
		return NULL;
	}

	struct ksl_pair *pair = malloc(sizeof(*pair));

	if (pair)
		*pair = (struct ksl_pair){
			.text = strdup(text),
			.parts = {"", {"", "", ""}, {"", "", ""}, "", KSL_PAIR_REPLACE},
		};
	if (!pair || !pair->text)
		ksl_no_memory(error);
	else if (clean_text(pair->text, error) &&
		 scan_pair(&(struct ksl_scanner){.pair = pair, .error = error}))
		return pair;
	ksl_pair_free(pair);
	return NULL;
}
