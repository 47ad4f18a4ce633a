// SPDX-License-Identifier: LGPL-2.1-only
#include "cli/job.h"

static bool write_info(const struct job *job, struct ksl_error *error)
{
	return ksl_write_info(job->writer, job->query, error);
}

static enum status run(const struct request *request, struct ksl_error *error)
{
	return job_run(request, write_info, error);
}

const struct command info_command = {
	.name = "info",
	.operands = "TRACE",
	.min_traces = 1,
	.max_traces = 1,
	.options = OPTIONS_SELECTION | OPTIONS_PAIRS | OPTIONS_OUTPUT,
	.summary = "what a trace holds, and which metrics it supports",
	.details =
		"Prints a trace's format, clock, CPUs, event counts and losses, the metrics that\n"
		"it supports, and what to record for the others. A selection narrows the counts\n"
		"of samples. CSV holds the event counts.",
	.examples = (const char *const[]){"trace.dat", "trace.dat --format json", NULL},
	.run = run,
};
