/* SPDX-License-Identifier: LGPL-2.1-only */
#include "libcore/base/patterns.h"

#include <stdlib.h>

#define DIGITS "0123456789"
#define HEX_DIGITS DIGITS "abcdefABCDEF"
/* Shorter words, such as "add2", are more likely to be words. */
#define SHORTEST_BARE_HEX 6

static bool is_letter(char c)
{
	return (c | ' ') >= 'a' && (c | ' ') <= 'z';
}

static size_t number_length(const char *at, bool begins_word)
{
	size_t hex = begins_word ? strspn(at, HEX_DIGITS) : 0;

	if (at[0] == '0' && at[1] == 'x' && strspn(at + 2, HEX_DIGITS))
		return 2 + strspn(at + 2, HEX_DIGITS);
	if (hex >= SHORTEST_BARE_HEX && !is_letter(at[hex]) && strcspn(at, DIGITS) < hex)
		return hex;
	return strspn(at, DIGITS);
}

void ksl_add_pattern_of(struct ksl_buffer *text, const char *name)
{
	for (const char *at = name; *at;) {
		size_t number = number_length(at, at == name || !is_letter(at[-1]));
		/* The digits of an escaped byte are no number. */
		size_t plain = at[0] == '\\' && at[1] == 'x' ? strnlen(at, 4) : 1;

		ksl_buffer_add(text, number ? "*" : at, number ? 1 : plain);
		at += number ? number : plain;
	}
}

bool ksl_patterns_find(struct ksl_patterns *patterns, const struct ksl_names *names)
{
	struct ksl_buffer text = {0};
	bool found = true;

	for (size_t i = 0; found && i < names->texts.count; i++) {
		text.count = 0;
		ksl_add_pattern_of(&text, names->texts.items[i]);

		uint32_t number =
			ksl_names_add(&patterns->globs, ksl_text_of(ksl_buffer_string(&text)));

		found = !text.failed && number != KSL_MAP_NONE &&
			KSL_PUSH(patterns->of_name, number);
		if (found && number < patterns->titles.count)
			patterns->titles.items[number] = patterns->globs.texts.items[number];
		else
			found = found && KSL_PUSH(patterns->titles, names->texts.items[i]);
	}
	ksl_buffer_release(&text);
	return found;
}

void ksl_patterns_release(struct ksl_patterns *patterns)
{
	ksl_names_release(&patterns->globs);
	free(patterns->of_name.items);
	free(patterns->titles.items);
	*patterns = (struct ksl_patterns){0};
}
