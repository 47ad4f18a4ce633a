/* SPDX-License-Identifier: LGPL-2.1-only */

#ifndef KSL_PARALLEL_H
#define KSL_PARALLEL_H

#include <stddef.h>

typedef void ksl_chore(size_t index, void *context);

/* Does each chore from 0 to `count` once, sharing them with a second thread if one can be had. */
void ksl_in_parallel(size_t count, ksl_chore *chore, void *context);

#endif
