// SPDX-License-Identifier: LGPL-2.1-only
#include "libcore/base/glob.h"

#include "libcore/base/text.h"

#include <wctype.h>

static bool begins(struct ksl_text glob, const char *signs)
{
	return glob.length && *glob.bytes == signs[0] &&
	       strncmp(glob.bytes, signs, strlen(signs)) == 0;
}

static void skip(struct ksl_text *glob, size_t length)
{
	glob->bytes += length;
	glob->length -= length;
}

static bool take(struct ksl_text *glob, const char *signs)
{
	bool found = begins(*glob, signs);

	if (found)
		skip(glob, strlen(signs));
	return found;
}

static uint32_t take_literal(struct ksl_text *glob)
{
	if (glob->length > 1)
		take(glob, "\\");
	return ksl_text_take_character(glob);
}

/* Takes "a", "a-z" or "[:digit:]" from a set. Such a class holds only ASCII. */
static bool member_matches(struct ksl_text *set, uint32_t character)
{
	char class[sizeof("xdigit")];
	int length = 0;

	if (begins(*set, "[:") && sscanf(set->bytes, "[:%6[a-z]:]%n", class, &length) && length) {
		skip(set, (size_t)length);
		return character < 0x80 && iswctype(character, wctype(class));
	}

	uint32_t first = take_literal(set);
	bool is_range = set->length > 1 && !begins(*set, "-]") && take(set, "-");
	uint32_t last = is_range ? take_literal(set) : first;

	return character >= first && character <= last;
}

/* Takes what stands for one character. A bracket that is never closed stands for itself. */
static bool one_matches(struct ksl_text *glob, uint32_t character)
{
	if (take(glob, "?"))
		return true;
	if (!take(glob, "["))
		return take_literal(glob) == character;

	struct ksl_text set = *glob;
	bool negated = take(&set, "!") || take(&set, "^"), found = false;

	while (set.length) {
		found |= member_matches(&set, character);
		if (take(&set, "]")) {
			*glob = set;
			return found != negated;
		}
	}
	return character == '[';
}

bool ksl_glob_matches(const char *glob, struct ksl_text text)
{
	struct ksl_text rest = ksl_text_of(glob);
	/* Only the latest star ever needs to take more of the text. */
	struct ksl_text after_star = {0}, text_after_star = {0};

	while (rest.length || text.length) {
		if (take(&rest, "*")) {
			if (!rest.length)
				return true;
			after_star = rest;
			text_after_star = text;
		} else if (!rest.length || !text.length ||
			   !one_matches(&rest, ksl_text_take_character(&text))) {
			if (!text_after_star.length)
				return false;
			ksl_text_take_character(&text_after_star);
			rest = after_star;
			text = text_after_star;
		}
	}
	return true;
}
