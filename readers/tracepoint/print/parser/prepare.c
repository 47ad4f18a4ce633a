// SPDX-License-Identifier: LGPL-2.1-only
#include "readers/tracepoint/print/parser/prepare.h"

#include "libcore/event/value-names.h"
#include "readers/words.h"

#include <ctype.h>

struct rewrite {
	struct ksl_text rest;
	struct ksl_buffer *out;
	char previous; /* the last character of the token before */
	bool in_entry; /* between the braces of a table's entry */
	bool has_unknown_value;
};

char take_character(struct ksl_text *text)
{
	bool is_escape = ksl_take_prefix(text, "\\");
	char c = ksl_peek(ksl_take(text, 1));

	if (!is_escape)
		return c;
	return (char)(c == 'n' ? '\n' : c == 't' ? '\t' : c == 'r' ? '\r' : c == '0' ? '\0' : c);
}

static void copy_string(struct rewrite *rewrite)
{
	char mark = rewrite->has_unknown_value ? UNKNOWN_VALUE_MARK : STRING_MARK;
	const char *start = rewrite->rest.bytes;

	ksl_buffer_add_string(rewrite->out, "\"");
	/* Adjacent strings become one. */
	if (rewrite->previous != '"')
		ksl_buffer_add(rewrite->out, &mark, 1);
	while (rewrite->rest.length && !ksl_take_prefix(&rewrite->rest, "\""))
		take_character(&rewrite->rest);
	ksl_buffer_add(rewrite->out, start, (size_t)(rewrite->rest.bytes - start));
}

/* The cast keeps the library from computing with a constant, which it does in the wrong order. */
static void begin_number(struct rewrite *rewrite)
{
	if (!strchr("(,{[", rewrite->previous))
		ksl_buffer_add_string(rewrite->out, "(" GROUP_TYPE ")");
}

/* Kernels leave the names of some enumerations' constants in their formats. */
static bool find_constant(struct ksl_text word, size_t *value)
{
	static const struct {
		const char *name;
		size_t value;
	} timers[] = {
		{"HRTIMER_MODE_ABS", 0},
		{"HRTIMER_MODE_REL", 1},
		{"HRTIMER_MODE_ABS_PINNED", 2},
		{"HRTIMER_MODE_REL_PINNED", 3},
		{"HRTIMER_MODE_ABS_SOFT", 4},
		{"HRTIMER_MODE_REL_SOFT", 5},
		{"HRTIMER_MODE_ABS_PINNED_SOFT", 6},
		{"HRTIMER_MODE_REL_PINNED_SOFT", 7},
		{"HRTIMER_MODE_ABS_HARD", 8},
		{"HRTIMER_MODE_REL_HARD", 9},
		{"HRTIMER_MODE_ABS_PINNED_HARD", 10},
		{"HRTIMER_MODE_REL_PINNED_HARD", 11},
	};

	for (size_t i = 0; i < KSL_LENGTH(timers); i++) {
		*value = timers[i].value;
		if (ksl_text_equals(word, timers[i].name))
			return true;
	}
	for (*value = 0; *value < KSL_SOFTIRQS; ++*value) {
		struct ksl_text rest = word;

		if (ksl_take_prefix(&rest, ksl_softirq_names[*value]) &&
		    ksl_text_equals(rest, "_SOFTIRQ"))
			return true;
	}
	return false;
}

static bool has_capital(struct ksl_text word)
{
	while (word.length && !isupper((uint8_t)word.bytes[0]))
		ksl_skip(&word, 1);
	return word.length > 0;
}

static void copy_word(struct rewrite *rewrite, struct ksl_text word)
{
	size_t value;

	if (find_constant(word, &value)) {
		begin_number(rewrite);
		ksl_buffer_add_unsigned(rewrite->out, value);
		return;
	}
	if (isdigit((uint8_t)word.bytes[0]))
		begin_number(rewrite);
	else if (rewrite->in_entry && has_capital(word))
		rewrite->has_unknown_value = true; /* the library would take it for 0 */
	else if (ksl_text_equals(word, "__print_symbolic_u64") ||
		 ksl_text_equals(word, "__print_flags_u64"))
		word.length -= strlen("_u64");
	ksl_buffer_add(rewrite->out, word.bytes, word.length);
}

static void copy_punctuation(struct rewrite *rewrite, char c)
{
	if (c == '(' && !ksl_is_word_char(rewrite->previous))
		ksl_buffer_add_string(rewrite->out, "(" GROUP_TYPE ")");
	if (c == '{' || c == '}') {
		rewrite->in_entry = c == '{';
		rewrite->has_unknown_value = false;
	}
	/* The library takes no empty entry, which ends some tables. */
	if (c == '}' && rewrite->previous == '{')
		ksl_buffer_add_string(rewrite->out, "0, 0");
	ksl_buffer_add(rewrite->out, &c, 1);
}

static void copy_token(struct rewrite *rewrite)
{
	struct ksl_text *rest = &rewrite->rest;

	if (ksl_take_prefix(rest, "\"")) {
		copy_string(rewrite);
	} else if (ksl_take_prefix(rest, "'")) {
		begin_number(rewrite);
		ksl_buffer_add_unsigned(rewrite->out, (uint8_t)take_character(rest));
		ksl_take_until(rest, '\'');
	} else if (ksl_is_word_char(ksl_peek(*rest))) {
		copy_word(rewrite, ksl_take_word(rest));
	} else {
		copy_punctuation(rewrite, ksl_peek(ksl_take(rest, 1)));
	}
	rewrite->previous = rest->bytes[-1];
}

void prepare_format(struct ksl_text format, struct ksl_buffer *prepared)
{
	struct rewrite rewrite = {.rest = format, .out = prepared, .previous = ','};

	ksl_take_through(&rewrite.rest, "\nprint fmt:");
	ksl_buffer_add(prepared, format.bytes, format.length - rewrite.rest.length);
	for (rewrite.rest = ksl_trim_end(rewrite.rest); rewrite.rest.length;) {
		if (ksl_skip_blanks(&rewrite.rest))
			ksl_buffer_add_string(prepared, " ");
		else
			copy_token(&rewrite);
	}
}
