// SPDX-License-Identifier: LGPL-2.1-only
#include "libcore/base/error.h"

#include <stdarg.h>
#include <string.h>

void ksl_error_set(struct ksl_error *error, const char *format, ...)
{
	va_list arguments;

	if (!error)
		return;
	error->position = 0;
	va_start(arguments, format);
	vsnprintf(error->message, sizeof(error->message), format, arguments);
	va_end(arguments);
}

void ksl_error_append(struct ksl_error *error, const char *format, ...)
{
	va_list arguments;

	if (!error)
		return;
	size_t used = strlen(error->message);

	va_start(arguments, format);
	vsnprintf(error->message + used, sizeof(error->message) - used, format, arguments);
	va_end(arguments);
}
