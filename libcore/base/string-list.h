/* SPDX-License-Identifier: LGPL-2.1-only */

/* A list that owns its strings. A zeroed one is empty. */
#ifndef KSL_STRING_LIST_H
#define KSL_STRING_LIST_H

#include <stdbool.h>
#include <stddef.h>

struct ksl_strings {
	char **items;
	size_t count, capacity;
};

/* Takes a string from malloc() and returns it. Given NULL, or without room, it returns NULL. */
char *ksl_strings_adopt(struct ksl_strings *strings, char *string);
void ksl_strings_release(struct ksl_strings *strings);

/* In either letter case. Every name is among no names at all. */
bool ksl_is_among(const char *name, char *const *names, size_t count);

#endif
