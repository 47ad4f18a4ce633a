/* SPDX-License-Identifier: LGPL-2.1-only */

/* Tells users why a selection finds less than they meant it to. */
#ifndef KSL_CLI_MISSES_H
#define KSL_CLI_MISSES_H

#include "cli/job.h"

/* Warns of times or CPUs outside the trace, of names without samples, and of an empty result. */
void warn_of_missing_samples(const struct job *job);
/* For output that has no place for a pair's note. */
void warn_of_empty_pairs(const struct job *job);

#endif
