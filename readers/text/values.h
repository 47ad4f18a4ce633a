/* SPDX-License-Identifier: LGPL-2.1-only */

/* An event's text, taken apart. */
#ifndef KSL_TEXT_VALUES_H
#define KSL_TEXT_VALUES_H

#include "libcore/event/source.h"

#define KSL_MAX_EVENT_NAME 128
#define KSL_MAX_VALUES 64
#define KSL_MAX_ARGUMENTS 7
#define KSL_MAX_STRING_NAME 48

/* Each is also its letter after the % of a form. */
enum ksl_conversion {
	KSL_AS_SIGNED = 'd',
	KSL_AS_UNSIGNED = 'u',
	KSL_AS_HEX = 'x',
	KSL_AS_DEVICE = 'D',
	KSL_AS_STATE = 'S',
	KSL_AS_SECONDS = 't',
	KSL_AS_CONTEXT = 'c', /* timerlat's */
	KSL_AS_NAMED = 'N',   /* a number that is printed by name: "ABS|HARD", "true" */
	KSL_AS_TEXT = 's',
	KSL_AS_FUNCTION = 'f',	/* text, less the size and module */
	KSL_AS_HEX_LIST = 'a',	/* "0, e7" or "28 00" */
	KSL_AS_LONG_BYTES = 'A' /* an array of longs, which trace-cmd prints byte by byte */
};

struct ksl_value {
	struct ksl_text name; /* a form leaves it unset until ksl_form_name_values() */
	enum ksl_conversion conversion;
	int64_t number;
	struct ksl_text text; /* what any other value is made from */
};

struct ksl_values {
	size_t count;
	struct ksl_value items[KSL_MAX_VALUES];
	char string_names[KSL_MAX_ARGUMENTS][KSL_MAX_STRING_NAME]; /* see arguments.c */
	bool modern_states; /* lasts from line to line; see states.c */
};

/* ---- forms.c, match.c: events whose text is known ---- */

/*
 * In a pattern a blank matches any number of them, %* any text, and %. the end or further words.
 * Texts are as short as the rest of the pattern allows.
 */
struct ksl_form {
	const char *events; /* globs, separated by blanks */
	const char *pattern;
	const char *fields; /* a name for each conversion */
};

/* The first form of the type's event that follows `after`, which may be NULL; or NULL. */
const struct ksl_form *ksl_next_form(const struct ksl_event_type *type,
				     const struct ksl_form *after);
bool ksl_form_match(const struct ksl_form *form, struct ksl_text text, struct ksl_values *values);
void ksl_form_name_values(const struct ksl_form *form, struct ksl_values *values);

/* ---- labels.c: all others ---- */

/* From "key=value", "key: value" or "key value". */
void ksl_read_labelled(struct ksl_text text, struct ksl_values *values);

/* ---- supplements.c ---- */

/* A bit for each supplement that the type's event has. */
uint32_t ksl_find_supplements(const struct ksl_event_type *type);
/* To values that have their names. */
void ksl_add_supplements(uint32_t rows, struct ksl_text text, struct ksl_values *values);
/* Replaces the value of that name, or adds it if there is room. */
void ksl_put_value(struct ksl_values *values, struct ksl_value value);

/* ---- arguments.c ---- */

/* A syscall's "fd: 3, count: 0x10". False if the text is not of that shape. */
bool ksl_read_arguments(struct ksl_text text, struct ksl_values *values);

/* ---- states.c ---- */

/* A task state in letters or as any kernel's number, as a number of today's kernels. */
bool ksl_take_state(struct ksl_text *text, bool *modern, int64_t *state);

/* ---- values.c ---- */

struct ksl_field ksl_value_field(const struct ksl_value *value);
/* Writes the values, and the text that they came from for ksl_own_text(). */
bool ksl_write_values(struct ksl_buffer *record, const struct ksl_event_type *type,
		      const struct ksl_values *values, struct ksl_text own_text);
struct ksl_text ksl_own_text(const struct ksl_event *event);

#endif
