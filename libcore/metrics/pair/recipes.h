/* SPDX-License-Identifier: LGPL-2.1-only */

/* The pairs that are known to be worth measuring. docs/pairs.md lists the same. */
#ifndef KSL_RECIPES_H
#define KSL_RECIPES_H

#include "libcore/base/text.h"

struct ksl_recipe {
	const char *name, *summary;
	const char *start, *end;
	const char *keys;   /* of both events */
	const char *ending; /* what follows the end's keys */
};

/* Up to one without a name. Of those that share a name, the first that fits a trace is used. */
extern const struct ksl_recipe ksl_recipes[];

/* As --pair takes it. */
void ksl_recipe_write(const struct ksl_recipe *recipe, struct ksl_buffer *text);
/* Whether the trace describes its events and fields. */
bool ksl_recipe_fits(const struct ksl_recipe *recipe, const struct ksl_trace *trace);

#endif
