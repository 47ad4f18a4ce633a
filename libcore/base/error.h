/* SPDX-License-Identifier: LGPL-2.1-only */
#ifndef KSL_ERROR_H
#define KSL_ERROR_H

#include <kslatency.h>

#include <stdarg.h>

#define KSL_PRINTF(format_at) __attribute__((format(printf, format_at, (format_at) + 1)))
#define KSL_VPRINTF(format_at) __attribute__((format(printf, format_at, 0)))

/* `error` may be NULL. Whatever goes in, the message is printable UTF-8, apart from line ends. */
KSL_PRINTF(2) void ksl_error_set(struct ksl_error *error, const char *format, ...);
KSL_VPRINTF(2) void ksl_error_vset(struct ksl_error *error, const char *format, va_list arguments);
KSL_PRINTF(2) void ksl_error_append(struct ksl_error *error, const char *format, ...);
/* Adds two lines to the error: the text around a position, and a caret. None for position 0. */
void ksl_error_show_place(const char *text, size_t position, struct ksl_error *error);

/* False if this or any earlier write failed. The error calls the stream `name`. */
bool ksl_stream_flush(FILE *stream, const char *name, struct ksl_error *error);
/* Sets the error from errno. Always false. */
bool ksl_cannot_write(const char *name, struct ksl_error *error);

/* For `return KSL_FAIL(error, ...)`. */
#define KSL_FAIL(error, ...) (ksl_error_set(error, __VA_ARGS__), false)

static inline bool ksl_no_memory(struct ksl_error *error)
{
	return KSL_FAIL(error, "out of memory");
}

#endif
