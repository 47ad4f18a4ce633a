// SPDX-License-Identifier: LGPL-2.1-only
#include "readers/text/prefixes.h"

#define ESCAPE '\033'
#define LONGEST_STAMP 48
#define WORDS_TO_SOURCE 3 /* "UTC host kernel:" */
#define FIRST_UNIX_TIME 1000000000

/* ---- Prefixes. Each call may consume text even if it fails. ---- */

static bool take_digits(struct ksl_text *text)
{
	uint64_t number;

	return ksl_take_digits(text, 10, &number);
}

/* Then what was taken for a prefix is a task's name, as in "<6>-6". */
static bool pid_follows(struct ksl_text text)
{
	return ksl_take_char(&text, '-') && take_digits(&text) && ksl_peek(text) == ' ';
}

/* The "host kernel:" that syslog and journalctl put after the time. */
static bool take_source(struct ksl_text *text)
{
	struct ksl_text rest = *text;

	for (int i = 0; i < WORDS_TO_SOURCE && ksl_take_char(&rest, ' '); i++) {
		if (ksl_text_equals(ksl_take_token(&rest), "kernel:")) {
			*text = rest;
			return true;
		}
	}
	return false;
}

/* "[  812.100020]", "[Sat Jan  2 12:34:58 2027]", or printk's caller: "[  T100]", "[    C0]" */
static bool take_bracketed(struct ksl_text *text)
{
	const char *end = memchr(text->bytes, ']', KSL_MIN(text->length, LONGEST_STAMP));

	if (!end)
		return false;

	struct ksl_text inside = ksl_take_until(text, ']');

	ksl_take(&inside, 1);
	ksl_skip_blanks(&inside);
	take_source(text);
	if (ksl_take_char(&inside, 'T') || ksl_take_char(&inside, 'C')) {
		if (take_digits(&inside))
			return !inside.length;
	}
	for (size_t i = 1; i < inside.length; i++) {
		if (ksl_is_digit(inside.bytes[i]) && strchr(".:", inside.bytes[i - 1]))
			return true;
	}
	return false;
}

/* Any date, up to the end of a word with "12:34:58" in it. */
static bool take_date(struct ksl_text *text)
{
	const char *colon = memchr(text->bytes, ':', KSL_MIN(text->length, LONGEST_STAMP));

	if (!colon || colon == text->bytes || !ksl_is_digit(colon[-1]))
		return false;
	ksl_skip(text, (size_t)(colon - text->bytes) + 1);
	if (text->length < strlen("34:58") || text->bytes[2] != ':' || !take_digits(text) ||
	    !ksl_take_char(text, ':') || !take_digits(text))
		return false;

	/* A task may be named for a time: "12:34:58-7 [001]". */
	struct ksl_text word = ksl_take_token(text), rest = *text;

	ksl_skip_blanks(&rest);
	if (ksl_peek(word) == '-' && ksl_peek(rest) == '[' && !take_bracketed(&rest))
		return false;
	take_source(text);
	return true;
}

/* /dev/kmsg's "0,1234,812100020,-;", or journalctl's "1798893298.100020 host kernel:" */
static bool take_numbered(struct ksl_text *text)
{
	int64_t number;

	if (!ksl_take_count(text, INT64_MAX, &number))
		return false;
	if (ksl_take_char(text, ','))
		return take_digits(text) && ksl_take_char(text, ',') && take_digits(text) &&
		       ksl_take_char(text, ',') && ksl_take_through(text, ";");
	return number >= FIRST_UNIX_TIME && ksl_take_char(text, '.') && take_digits(text) &&
	       take_source(text);
}

/* dmesg -x: "kern  :emerg :" */
static bool take_named_level(struct ksl_text *text)
{
	return ksl_take_prefix(text, "kern  :") && ksl_take_through(text, ":");
}

static bool take_log_prefix(struct ksl_text *text)
{
	struct ksl_text rest = *text;

	if (ksl_peek(rest) == '[')
		return take_bracketed(text);
	if (ksl_take_char(text, '<'))
		return take_digits(text) && ksl_take_char(text, '>');
	if (take_numbered(&rest) || take_named_level(&rest)) {
		*text = rest;
		return true;
	}
	return ksl_peek(*text) != '#' && take_date(text);
}

/* Only for speed: "  player-100   " in latency format, or a graph's "5.583926 |" or "0) ". */
static bool is_plainly_bare(struct ksl_text line, struct ksl_text start)
{
	char first = ksl_peek(start);

	if (ksl_is_digit(first)) {
		while (ksl_is_digit(ksl_peek(start)) || ksl_peek(start) == '.')
			ksl_skip(&start, 1);
		return ksl_peek(start) == ')' || ksl_starts_with(start, " |");
	}
	return line.length > KSL_TASK_WIDTH && line.bytes[KSL_SHORT_TASK_WIDTH] == '-' &&
	       line.bytes[KSL_TASK_WIDTH] == ' ' && first != '>' && first != '[' &&
	       (first != '<' || !ksl_is_digit(start.bytes[1]));
}

KSL_ONCE_PER_LINE unsigned int ksl_take_line_prefixes(struct ksl_text *line)
{
	unsigned int found = 0;

	while (!ksl_has_padded_task(*line)) {
		struct ksl_text rest = *line;

		ksl_skip_blanks(&rest);
		if (is_plainly_bare(*line, rest))
			break;

		bool quoted = ksl_take_char(&rest, '>');

		if ((!quoted && !take_log_prefix(&rest)) || pid_follows(rest))
			break;
		found |= quoted ? KSL_QUOTED : KSL_LOGGED;
		*line = rest;
		ksl_take_char(line, ' ');
	}
	return found;
}

/* ---- Escape sequences, as in ECMA-48 ---- */

static void skip_range(struct ksl_text *text, char first, char last)
{
	while (ksl_peek(*text) >= first && ksl_peek(*text) <= last)
		ksl_skip(text, 1);
}

/* What follows the escape character. False if the text ends within it. */
static bool take_sequence(struct ksl_text *text)
{
	if (ksl_take_char(text, ']')) {
		/* A window's title. It ends with a bell, or with a sequence of its own. */
		while (text->length && !strchr("\a\033\r\n", text->bytes[0]))
			ksl_skip(text, 1);
		return ksl_take_char(text, '\a') || text->length;
	}
	skip_range(text, ' ', ksl_take_char(text, '[') ? '?' : '/');
	if (!text->length)
		return false;
	if (text->bytes[0] >= '0' && text->bytes[0] <= '~')
		ksl_skip(text, 1);
	return true;
}

static size_t drop_escapes(char *bytes, size_t length)
{
	struct ksl_text rest = {bytes, length};
	size_t kept = 0;

	for (const char *escape; (escape = memchr(rest.bytes, ESCAPE, rest.length));) {
		size_t plain = (size_t)(escape - rest.bytes);
		struct ksl_text after = {escape + 1, rest.length - plain - 1};

		if (!take_sequence(&after))
			break;
		memmove(bytes + kept, rest.bytes, plain);
		kept += plain;
		rest = after;
	}
	if (rest.bytes != bytes)
		memmove(bytes + kept, rest.bytes, rest.length);
	return kept + rest.length;
}

/* Web pages and HTML mail keep a trace's columns with no-break spaces. */
static size_t mend_spaces(char *bytes, size_t length)
{
	const char *first = memchr(bytes, '\xc2', length);
	size_t kept = first ? (size_t)(first - bytes) : length;

	for (struct ksl_text rest = {bytes + kept, length - kept}; rest.length;) {
		if (ksl_take_prefix(&rest, "\xc2\xa0"))
			bytes[kept++] = ' ';
		else
			bytes[kept++] = ksl_take(&rest, 1).bytes[0];
	}
	return kept;
}

size_t ksl_make_plain(char *bytes, size_t length)
{
	return mend_spaces(bytes, drop_escapes(bytes, length));
}
