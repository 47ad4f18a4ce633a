/* SPDX-License-Identifier: LGPL-2.1-only */

/* A pair as it was written, before it meets a trace. */
#ifndef KSL_PAIR_H
#define KSL_PAIR_H

#include "libcore/base/map.h"
#include "libcore/base/string-list.h"
#include "libcore/base/text.h"

#define KSL_MAX_PAIR_LENGTH 8192
#define KSL_MAX_PAIR_NAME 64
#define KSL_MAX_FILTER_DEPTH 32
#define KSL_MAX_PATTERNS 8
#define KSL_WHOLE_FIELD (-1)

/* A piece of the pair's text, and the byte at which it begins. */
struct ksl_word {
	const char *text;
	size_t at;
};

/* field, field[2], or field "id=%d" */
struct ksl_field_name {
	struct ksl_word word;
	int element;		 /* or KSL_WHOLE_FIELD */
	struct ksl_word pattern; /* its text is NULL without one */
	size_t capture;		 /* which of the pattern's is meant */
};

enum ksl_operator {
	KSL_EQUAL,
	KSL_UNEQUAL,
	KSL_AT_MOST,
	KSL_AT_LEAST,
	KSL_LESS,
	KSL_GREATER,
	KSL_HAS_BITS,
	KSL_MATCHES,
	/* These join other terms. */
	KSL_AND,
	KSL_OR,
	KSL_NOT,
};

/* A comparison, or a join of the terms `left` and `right`. What a value means is up to its field.
 */
struct ksl_term {
	enum ksl_operator op;
	size_t op_at;
	struct ksl_field_name field;
	struct ksl_word value;
	size_t left, right;
};

enum { KSL_START, KSL_END, KSL_SIDES };

struct ksl_side {
	struct ksl_word event;
	struct ksl_field_name keys[KSL_MAX_KEY_PARTS]; /* a pattern gives one for each capture */
	size_t key_count;
	struct ksl_field_name patterns[KSL_MAX_PATTERNS]; /* an event must match them all */
	size_t pattern_count;
	KSL_ARRAY(struct ksl_term) filter; /* the last term is the whole */
};

struct ksl_pair {
	char *text;
	const char *definition; /* what follows the name */
	struct ksl_pair_parts parts;
	struct ksl_side sides[KSL_SIDES];
	struct ksl_field_name by; /* its text is NULL without one */
	int64_t deadline;	  /* or 0 */
	enum ksl_unit deadline_unit;
	struct ksl_strings strings;
};

/* Makes `error`, which may be NULL, point at a byte of the pair. Always false. */
static inline bool ksl_point_at(struct ksl_error *error, size_t at)
{
	if (error)
		error->position = at + 1;
	return false;
}

#define KSL_FAIL_AT(error, at, ...) (ksl_error_set(error, __VA_ARGS__), ksl_point_at(error, at))

/* Pairs with different names. A zeroed list is empty. */
struct ksl_pair_list {
	KSL_ARRAY(struct ksl_pair *) all;
	struct ksl_map names;
};

/* Adds a copy. */
bool ksl_pair_list_add(struct ksl_pair_list *list, const struct ksl_pair *pair,
		       struct ksl_error *error);
/* In either letter case. NULL if there is none. */
const struct ksl_pair *ksl_pair_list_find(const struct ksl_pair_list *list, const char *name);
void ksl_pair_list_release(struct ksl_pair_list *list);

#endif
