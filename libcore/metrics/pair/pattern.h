/* SPDX-License-Identifier: LGPL-2.1-only */

/* Patterns such as "frame id=%d", which match a whole text and capture parts of it. */
#ifndef KSL_PATTERN_H
#define KSL_PATTERN_H

#include "libcore/base/text.h"

struct ksl_capture {
	struct ksl_text text;
	int64_t number; /* for %d and %x */
};

/* NULL, or the first '%' that is not one of %d, %x, %s and %%. The other calls need it NULL. */
const char *ksl_pattern_mistake(const char *pattern);
size_t ksl_pattern_count_captures(const char *pattern);
bool ksl_pattern_captures_text(const char *pattern, size_t index);
/* If the text matches and the pattern has a capture with that index, `capture` is set to it. */
bool ksl_pattern_match(const char *pattern, struct ksl_text text, size_t index,
		       struct ksl_capture *capture);

#endif
