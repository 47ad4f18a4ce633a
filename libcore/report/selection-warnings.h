/* SPDX-License-Identifier: LGPL-2.1-only */

/* Tells users why a selection finds less than they meant it to. */
#ifndef KSL_SELECTION_WARNINGS_H
#define KSL_SELECTION_WARNINGS_H

#include "libcore/report/writer.h"

/* Warns of times or CPUs outside the trace, of names without samples, and of an empty result. */
void ksl_warn_of_missing_samples(const struct ksl_write_job *job);
/* For output that has no place for a pair's note. */
void ksl_warn_of_empty_pairs(const struct ksl_write_job *job);

#endif
