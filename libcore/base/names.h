/* SPDX-License-Identifier: LGPL-2.1-only */

/* A set of printable names, numbered in the order in which they came. A zeroed one is empty. */
#ifndef KSL_NAMES_H
#define KSL_NAMES_H

#include "libcore/base/array.h"
#include "libcore/base/map.h"
#include "libcore/base/string-list.h"

struct ksl_names {
	struct ksl_map numbers;
	struct ksl_strings texts;
};

/* The number of the name with these raw bytes, or KSL_MAP_NONE when memory runs out. */
uint32_t ksl_names_add(struct ksl_names *names, struct ksl_text raw);
void ksl_names_release(struct ksl_names *names);

#endif
