/* SPDX-License-Identifier: LGPL-2.1-only */

/* What is done with each fuzzed input. A wrong result aborts, as a sanitizer's finding does. */
#ifndef KSL_FUZZ_TARGETS_H
#define KSL_FUZZ_TARGETS_H

#include <kslatency.h>

/* Returns whether the input was accepted. */
typedef bool fuzz_target(struct ksl_text input);

/* NULL if there is none of that name. */
fuzz_target *find_fuzz_target(const char *name);

#endif
