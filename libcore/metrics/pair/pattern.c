// SPDX-License-Identifier: LGPL-2.1-only
#include "libcore/metrics/pair/pattern.h"

#include <ctype.h>

enum piece_kind { END, LITERAL, ANYTHING, MISTAKE, DECIMAL, HEXADECIMAL, TEXT };

struct piece {
	enum piece_kind kind;
	char literal;
};

static struct piece take_piece(const char **pattern)
{
	char first = **pattern;

	if (!first)
		return (struct piece){.kind = END};

	char second = *++*pattern;

	if (first == '*')
		return (struct piece){.kind = ANYTHING};
	if (first != '%' && !(first == '\\' && second == '*'))
		return (struct piece){LITERAL, first};
	if (first == '%' && (!second || !strchr("dxs%", second)))
		return (struct piece){.kind = MISTAKE};
	++*pattern;
	if (second == '%' || second == '*')
		return (struct piece){LITERAL, second};
	if (second == 's')
		return (struct piece){.kind = TEXT};
	return (struct piece){.kind = second == 'd' ? DECIMAL : HEXADECIMAL};
}

static bool captures(struct piece piece)
{
	return piece.kind >= DECIMAL;
}

const char *ksl_pattern_mistake(const char *pattern)
{
	while (*pattern) {
		if (take_piece(&pattern).kind == MISTAKE)
			return pattern - 1;
	}
	return NULL;
}

size_t ksl_pattern_count_captures(const char *pattern)
{
	size_t count = 0;

	while (*pattern)
		count += captures(take_piece(&pattern));
	return count;
}

bool ksl_pattern_captures_text(const char *pattern, size_t index)
{
	while (*pattern) {
		struct piece piece = take_piece(&pattern);

		if (captures(piece) && index-- == 0)
			return piece.kind == TEXT;
	}
	return false;
}

/* 16 for a byte that is no digit. */
static unsigned int digit_value(char c)
{
	if (!isxdigit((uint8_t)c))
		return 16;
	return (unsigned int)(c <= '9' ? c - '0' : (c | 0x20) - 'a' + 10);
}

/* Takes all the digits. Returns where they end, or NULL if there are none or they pass 64 bits. */
static const char *take_number(const char *at, const char *end, unsigned int base, int64_t *number)
{
	bool negative = base == 10 && at < end && *at == '-';
	uint64_t value = 0;

	if (negative)
		at++;
	else if (base == 16 && end - at > 2 && at[0] == '0' && (at[1] | 0x20) == 'x' &&
		 digit_value(at[2]) < base)
		at += 2;

	const char *first = at;

	for (; at < end && digit_value(*at) < base; at++) {
		if (__builtin_mul_overflow(value, base, &value) ||
		    __builtin_add_overflow(value, digit_value(*at), &value))
			return NULL;
	}
	*number = (int64_t)(negative ? -value : value);
	return at > first ? at : NULL;
}

/* The least that a piece takes of the text. Returns where that ends, or NULL. */
static const char *take_least(struct piece piece, const char *at, const char *end, int64_t *number)
{
	switch (piece.kind) {
	case LITERAL:
		return at < end && *at == piece.literal ? at + 1 : NULL;
	case ANYTHING:
		return at;
	case TEXT:
		return at < end ? at + 1 : NULL;
	case DECIMAL:
	case HEXADECIMAL:
		return take_number(at, end, piece.kind == DECIMAL ? 10 : 16, number);
	default:
		return NULL;
	}
}

static bool only_blanks(const char *at, const char *end)
{
	while (at < end && isspace((uint8_t)*at))
		at++;
	return at == end;
}

/*
 * After a mismatch, the last * or %s takes one more byte and the rest is tried again. Earlier ones
 * never need to grow, so the time is at most the product of the two lengths.
 */
bool ksl_pattern_match(const char *pattern, struct ksl_text text, size_t index,
		       struct ksl_capture *capture)
{
	struct place {
		const char *pattern, *text;
		size_t captures;
	} now = {pattern, text.length ? text.bytes : "", 0}, retry = {0};
	const char *end = now.text + text.length;
	bool capture_grows = false;

	while (*now.pattern || !only_blanks(now.text, end)) {
		struct piece piece = take_piece(&now.pattern);
		int64_t number = 0;
		const char *next = take_least(piece, now.text, end, &number);

		if (!next) {
			if (!retry.pattern || retry.text == end)
				return false;
			retry.text++;
			now = retry;
			if (capture_grows)
				capture->text.length++;
			continue;
		}

		bool is_wanted = captures(piece) && now.captures++ == index;

		if (is_wanted)
			*capture =
				(struct ksl_capture){{now.text, (size_t)(next - now.text)}, number};
		now.text = next;
		if (piece.kind == ANYTHING || piece.kind == TEXT) {
			retry = now;
			capture_grows = is_wanted;
		}
	}
	return true;
}
