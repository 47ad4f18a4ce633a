// SPDX-License-Identifier: LGPL-2.1-only
#include "cli/job.h"

static bool write_events(const struct job *job, struct ksl_error *error)
{
	ksl_writer_set_raw(job->writer, job->request->raw);
	return ksl_write_events(job->writer, job->query, job->run.trace, error);
}

static enum status run(const struct request *request, struct ksl_error *error)
{
	return job_run(request, write_events, error);
}

const struct command events_command = {
	.name = "events",
	.operands = "TRACE",
	.min_traces = 1,
	.max_traces = 1,
	.options = OPTIONS_SELECTION | OPTIONS_PAIRS | OPTIONS_OUTPUT | OPTIONS_RAW,
	.summary = "every event, with the latencies that end there",
	.details =
		"Prints one line per event: task, CPU and latency flags, time, name, fields and,\n"
		"in brackets, the samples that end there. --metric chooses among those samples.\n"
		"--task keeps a task's own events and those that end its samples, and --rt only\n"
		"the events that end a real-time sample.\n"
		"Fields are printed as the kernel prints them, unless --raw is given.",
	.examples =
		(const char *const[]){
			"trace.dat --cpu 1 --from 14.199 --to 14.212",
			"trace.dat --task cyclictest --metric wakeup",
			NULL,
		},
	.run = run,
};
