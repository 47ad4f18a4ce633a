/* SPDX-License-Identifier: LGPL-2.1-only */

/* What people bring in place of a trace that we read. */
#ifndef KSL_NEAR_MISSES_H
#define KSL_NEAR_MISSES_H

#include "libcore/base/text.h"

/* What a file is that no reader knows, and the way out. NULL if that is unknown too. */
const char *ksl_advice_for(struct ksl_text head);

#endif
