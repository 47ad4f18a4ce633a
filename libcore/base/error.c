// SPDX-License-Identifier: LGPL-2.1-only
#include "libcore/base/error.h"

#include "libcore/base/text.h"

#include <errno.h>

#define LONGEST_CHARACTER 4

static KSL_VPRINTF(3) void write_at(struct ksl_error *error, size_t at, const char *format,
				    va_list arguments)
{
	/* Larger, so that a character which is cut here would not have fitted anyway. */
	char raw[sizeof(error->message) + LONGEST_CHARACTER];

	vsnprintf(raw, sizeof(raw), format, arguments);
	ksl_copy_printable(error->message + at, sizeof(error->message) - at, raw);
}

void ksl_error_vset(struct ksl_error *error, const char *format, va_list arguments)
{
	if (!error)
		return;
	error->position = 0;
	write_at(error, 0, format, arguments);
}

void ksl_error_set(struct ksl_error *error, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	ksl_error_vset(error, format, arguments);
	va_end(arguments);
}

void ksl_error_append(struct ksl_error *error, const char *format, ...)
{
	va_list arguments;

	if (!error)
		return;
	va_start(arguments, format);
	write_at(error, strlen(error->message), format, arguments);
	va_end(arguments);
}

bool ksl_cannot_write(const char *name, struct ksl_error *error)
{
	return KSL_FAIL(error, "cannot write %s: %s", name, strerror(errno));
}

bool ksl_stream_flush(FILE *stream, const char *name, struct ksl_error *error)
{
	return (fflush(stream) == 0 && !ferror(stream)) || ksl_cannot_write(name, error);
}
