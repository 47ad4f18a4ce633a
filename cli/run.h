/* SPDX-License-Identifier: LGPL-2.1-only */

#ifndef KSL_CLI_RUN_H
#define KSL_CLI_RUN_H

#include "cli/job.h"

bool run_make_options(const struct job *job, struct run *run, struct ksl_error *error);
/* Several traces stay closed until they are merged. */
bool run_open(const struct job *job, struct run *run, struct ksl_error *error);
bool run_merge(const struct job *job, struct run *side, struct ksl_error *error);
void run_release(struct run *run);
/* If there are several traces, the error says which. Always false. */
bool run_name_in_error(const struct job *job, const struct run *run, struct ksl_error *error);

#endif
