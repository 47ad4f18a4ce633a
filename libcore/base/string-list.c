// SPDX-License-Identifier: LGPL-2.1-only
#include "libcore/base/string-list.h"

#include "libcore/base/array.h"

#include <stdlib.h>
#include <strings.h>

char *ksl_strings_adopt(struct ksl_strings *strings, char *string)
{
	if (string && KSL_PUSH(*strings, string))
		return string;
	free(string);
	return NULL;
}

void ksl_strings_release(struct ksl_strings *strings)
{
	for (size_t i = 0; i < strings->count; i++)
		free(strings->items[i]);
	free(strings->items);
	*strings = (struct ksl_strings){0};
}

bool ksl_is_among(const char *name, char *const *names, size_t count)
{
	for (size_t i = 0; i < count; i++) {
		if (strcasecmp(names[i], name) == 0)
			return true;
	}
	return !count;
}
