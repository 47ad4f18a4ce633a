/* SPDX-License-Identifier: LGPL-2.1-only */

/* Building text, and making a trace's bytes safe to show. */
#ifndef KSL_TEXT_H
#define KSL_TEXT_H

#include "libcore/base/array.h"
#include "libcore/base/error.h"

#include <string.h>

/* A zeroed one is empty. Once memory runs out it stops growing and `failed` stays set. */
struct ksl_buffer {
	char *items;
	size_t count, capacity;
	bool failed;
};

/* For `length` more bytes and a terminator. */
bool ksl_buffer_make_room(struct ksl_buffer *buffer, size_t length);

static inline void ksl_buffer_add(struct ksl_buffer *buffer, const void *bytes, size_t length)
{
	bool fits = buffer->items && length < buffer->capacity - buffer->count && !buffer->failed;

	if (!length || (!fits && !ksl_buffer_make_room(buffer, length)) || !buffer->items)
		return;
	memcpy(buffer->items + buffer->count, bytes, length);
	buffer->count += length;
}

void ksl_buffer_add_string(struct ksl_buffer *buffer, const char *string);
void ksl_buffer_add_signed(struct ksl_buffer *buffer, int64_t number);
void ksl_buffer_add_unsigned(struct ksl_buffer *buffer, uint64_t number);
void ksl_buffer_add_hex(struct ksl_buffer *buffer, uint64_t number); /* with 0x */
/* Control characters and invalid UTF-8 become \xNN. */
void ksl_buffer_add_printable(struct ksl_buffer *buffer, struct ksl_text text);
KSL_PRINTF(2) void ksl_buffer_printf(struct ksl_buffer *buffer, const char *format, ...);
/* The text so far, terminated. It is "" after a failure. */
const char *ksl_buffer_string(struct ksl_buffer *buffer);
void ksl_buffer_release(struct ksl_buffer *buffer);

/* "8,460,112" */
struct ksl_label ksl_format_count(uint64_t count);
/* "" for 1, else "s". */
const char *ksl_plural(uint64_t count);

/* A printable copy for the caller to free, or NULL. */
char *ksl_printable(struct ksl_text text);
/* Copies as many whole characters as fit in `size` bytes, made printable. Line ends stay. */
void ksl_copy_printable(char *to, size_t size, const char *from);

static inline struct ksl_text ksl_text_of(const char *string)
{
	return (struct ksl_text){string, strlen(string)};
}

static inline bool ksl_text_equals(struct ksl_text text, const char *string)
{
	return text.length == strlen(string) && memcmp(text.bytes, string, text.length) == 0;
}

/* Finds the candidate that a mistyped word most likely meant. Start with only `typed` set. */
struct ksl_suggestion {
	const char *typed;
	const char *best; /* NULL if none is near enough */
	size_t distance;
};

void ksl_suggestion_consider(struct ksl_suggestion *suggestion, const char *candidate);
/* For tasks and rows. Where none is near, a name that holds the word, or is part of it, will do. */
void ksl_suggestion_consider_name(struct ksl_suggestion *suggestion, const char *name);
/* Adds "; did you mean X?" if there is a candidate. */
void ksl_suggestion_append(const struct ksl_suggestion *suggestion, struct ksl_error *error);

#endif
