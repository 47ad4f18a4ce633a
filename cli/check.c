// SPDX-License-Identifier: LGPL-2.1-only
#include "cli/budgets.h"

static bool check(const struct job *job, struct ksl_error *error)
{
	return budgets_judge(job, ksl_write_check, error);
}

static enum status run(const struct request *request, struct ksl_error *error)
{
	struct request completed = *request;

	completed.budget_use = BUDGETS_ALONE;
	return job_run(&completed, check, error);
}

const struct command check_command = {
	.name = "check",
	.operands = "RUN...",
	.min_traces = 1,
	.max_traces = SIZE_MAX,
	.options = OPTIONS_SELECTION | OPTIONS_PAIRS | OPTIONS_BUDGETS | OPTIONS_OUTPUT,
	.summary = "whether a trace keeps to its budgets",
	.details =
		"Tests the selected samples against each budget, and names the cause of a broken one.\n"
		"\n" BUDGET_STATUS_HELP,
	.examples =
		(const char *const[]){
			"trace.dat --rt --budget 'wakeup[cyclictest].max < 5ms'",
			"trace.dat --rt -b 'wakeup.p99 < 200us' -b 'preempted[*].count <= 10'",
			"trace.dat --config budgets.json -o verdicts.json",
			NULL,
		},
	.run = run,
};
