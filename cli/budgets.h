/* SPDX-License-Identifier: LGPL-2.1-only */

/* What `check` and `compare` share: the budgets of a command line, and their verdicts. */
#ifndef KSL_CLI_BUDGETS_H
#define KSL_CLI_BUDGETS_H

#include "cli/job.h"

#define BUDGET_STATUS_HELP                                                                         \
	"The exit status is 0 if every budget holds, and 1 if one is broken. It is 2, even\n"      \
	"then, if evidence is missing: a rule matches no sample or has no baseline, a time\n"      \
	"limit meets a clock that counts ticks, a file is damaged, or events were lost."

/* Adds those of --budget to the config, and checks that all name a metric. */
bool budgets_load(struct ksl_config *config, const struct request *request,
		  struct ksl_error *error);

typedef bool verdict_writer(const struct ksl_writer *writer, const struct ksl_query *query,
			    const struct ksl_verdicts *verdicts, struct ksl_error *error);

/* Judges the job's budgets, sets its outcome, and has the results written. */
bool budgets_judge(const struct job *job, verdict_writer *write, struct ksl_error *error);

#endif
