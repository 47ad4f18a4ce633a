// SPDX-License-Identifier: LGPL-2.1-only
#include "cli/job.h"

#include <string.h>
#include <strings.h>

static bool set_threshold(const struct job *job, struct ksl_error *error)
{
	const char *above = job->request->above;
	int64_t threshold = KSL_ABOVE_P99;

	if (!above)
		return true;
	if (strcasecmp(above, "p99") != 0 &&
	    !job_parse_duration(job, "--above", above, ", or p99", &threshold, error))
		return false;
	ksl_writer_set_blame_threshold(job->writer, threshold);
	return true;
}

static bool write_explanations(const struct job *job, struct ksl_error *error)
{
	ksl_writer_set_blame_by(job->writer, job->request->row_title ? KSL_BLAME_BY_FUNCTION
								     : KSL_BLAME_BY_WAKER);
	ksl_writer_set_span(job->writer, job->request->span);
	return set_threshold(job, error) && ksl_write_explain(job->writer, job->query, error);
}

static enum status run(const struct request *request, struct ksl_error *error)
{
	struct request completed = *request;

	completed.keep_history = true;
	if (request->grouping != KSL_BY_ROW ||
	    (request->row_title && strcasecmp(request->row_title, "function") != 0)) {
		ksl_error_set(error, "--by: explain takes only function");
		return STATUS_BAD_INPUT;
	}
	if (request->span && (request->metrics.count || !request->selects_tasks)) {
		ksl_error_set(error, "--span needs one --task, and takes no --metric");
		return STATUS_BAD_INPUT;
	}
	return (request->span ? job_run : job_run_on_samples)(&completed, write_explanations,
							      error);
}

const struct command explain_command = {
	.name = "explain",
	.operands = "TRACE",
	.min_traces = 1,
	.max_traces = 1,
	.options = OPTIONS_SELECTION | OPTIONS_PAIRS | OPTIONS_TOP | OPTIONS_BLAME | OPTIONS_OUTPUT,
	.summary = "the worst samples, and what caused them",
	.details =
		"Follows each of the ten worst samples through wakes, locks and devices to its causes,\n"
		"then adds up those of the whole tail. It takes wakeup, unless --metric or --pair\n"
		"names another.",
	.examples =
		(const char *const[]){
			"trace.dat --task cyclictest --top 1",
			"trace.dat --rt --above 100us",
			"trace.dat --metric syscall --task dd",
			"trace.dat --span --task dd",
			NULL,
		},
	.run = run,
};
