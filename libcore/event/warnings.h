/* SPDX-License-Identifier: LGPL-2.1-only */

#ifndef KSL_WARNINGS_H
#define KSL_WARNINGS_H

#include "libcore/event/source.h"

#include <stdarg.h>

void ksl_warnings_add(struct ksl_warnings *warnings, enum ksl_severity severity, const char *text);
__attribute__((format(printf, 3, 0))) void ksl_warnings_add_formatted(struct ksl_warnings *warnings,
								      enum ksl_severity severity,
								      const char *format,
								      va_list arguments);
void ksl_warnings_add_all(struct ksl_warnings *warnings, const struct ksl_warnings *more);
void ksl_warnings_release(struct ksl_warnings *warnings);

#endif
