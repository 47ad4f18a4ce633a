// SPDX-License-Identifier: LGPL-2.1-only
#include "cli/budgets.h"

static bool compare(const struct job *job, struct ksl_error *error)
{
	return budgets_judge(job, ksl_write_compare, error);
}

static enum status run(const struct request *request, struct ksl_error *error)
{
	struct request completed = *request;

	completed.keep_history = request->format != KSL_FORMAT_CSV; /* which has no blame */
	completed.baseline_count = KSL_MAX(request->baseline_count, 1);
	completed.budget_use = BUDGETS_TOO;
	return job_run(&completed, compare, error);
}

const struct command compare_command = {
	.name = "compare",
	.operands = "BEFORE AFTER",
	.min_traces = 2,
	.max_traces = 2,
	.options = OPTIONS_SELECTION | OPTIONS_PAIRS | OPTIONS_BUDGETS | OPTIONS_SIDES |
		   OPTIONS_TOP | OPTIONS_OUTPUT,
	.summary = "what changed between two runs",
	.details =
		"Shows count, p50, p99 and max in two runs, the largest growth of max first, and how\n"
		"the blame moved. Tasks are matched by name and by being real-time or not.\n"
		"Budgets apply to AFTER, and may be relative to BEFORE.\n"
		"With several runs on a side, a relative limit tests their medians, and noise is told apart.\n"
		"\n" BUDGET_STATUS_HELP,
	.examples =
		(const char *const[]){
			"old.dat new.dat --metric wakeup --rt",
			"old.dat new.dat --budget 'wakeup[cyclictest].p99 < +10%'",
			"old.dat new.dat --config budgets.json -o changes.json",
			"--before old*.json --after new*.dat --budget 'wakeup.p99 < +10%'",
			NULL,
		},
	.run = run,
};
