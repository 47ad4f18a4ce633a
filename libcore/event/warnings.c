// SPDX-License-Identifier: LGPL-2.1-only
#include "libcore/event/warnings.h"

#include <stdlib.h>

#define MAX_WARNINGS 20

void ksl_warnings_add(struct ksl_warnings *warnings, enum ksl_severity severity, const char *text)
{
	const char **first = severity == KSL_DAMAGE ? &warnings->damage : &warnings->missing;
	bool is_first = severity != KSL_NOTICE && !*first;

	if (warnings->texts.count >= MAX_WARNINGS && !is_first)
		return;

	char *copy = ksl_printable(ksl_text_of(text));
	bool is_new = copy != NULL;

	for (size_t i = 0; is_new && !is_first && i < warnings->texts.count; i++)
		is_new = strcmp(warnings->texts.items[i], copy) != 0;
	if (!is_new || !KSL_PUSH(warnings->texts, copy)) {
		free(copy);
		copy = NULL;
	}
	if (is_first)
		*first = copy ? copy : "out of memory";
}

void ksl_warnings_add_formatted(struct ksl_warnings *warnings, enum ksl_severity severity,
				const char *format, va_list arguments)
{
	struct ksl_error text;

	vsnprintf(text.message, sizeof(text.message), format, arguments);
	ksl_warnings_add(warnings, severity, text.message);
}

void ksl_warnings_add_all(struct ksl_warnings *warnings, const struct ksl_warnings *more)
{
	if (more->damage)
		ksl_warnings_add(warnings, KSL_DAMAGE, more->damage);
	if (more->missing)
		ksl_warnings_add(warnings, KSL_MISSING, more->missing);
	for (size_t i = 0; i < more->texts.count; i++)
		ksl_warnings_add(warnings, KSL_NOTICE, more->texts.items[i]);
}

void ksl_warnings_release(struct ksl_warnings *warnings)
{
	ksl_strings_release(&warnings->texts);
	*warnings = (struct ksl_warnings){0};
}
