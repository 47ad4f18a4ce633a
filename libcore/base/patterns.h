/* SPDX-License-Identifier: LGPL-2.1-only */

/* Pools names that differ only in their numbers. A zeroed set is empty. */
#ifndef KSL_PATTERNS_H
#define KSL_PATTERNS_H

#include "libcore/base/names.h"
#include "libcore/base/text.h"

struct ksl_patterns {
	struct ksl_names globs;
	KSL_ARRAY(uint32_t) of_name;
	KSL_ARRAY(const char *) titles; /* a pattern's one name, or its glob if it has more */
};

/* Appends the name with a * for each number. */
void ksl_add_pattern_of(struct ksl_buffer *text, const char *name);
/* The names must outlive the patterns. False when memory runs out. */
bool ksl_patterns_find(struct ksl_patterns *patterns, const struct ksl_names *names);
void ksl_patterns_release(struct ksl_patterns *patterns);

#endif
