// SPDX-License-Identifier: LGPL-2.1-only
#include "cli/budgets.h"
#include "cli/misses.h"
#include "libcore/report/summary.h"

static bool write_verdicts(const struct job *job, const ksl_verdict_list *verdicts,
			   struct ksl_error *error)
{
	if (job->request->format == KSL_FORMAT_CSV) {
		ksl_verdicts_write_csv(verdicts, job->stream);
		return true;
	}
	if (job->request->format == KSL_FORMAT_JSON) {
		struct ksl_json json = ksl_json_begin(job->stream, job->analysis);

		ksl_json_write_selection(&json, job->selection, job->summary->unit);
		ksl_verdicts_write_json(verdicts, &json);
		return ksl_json_end(&json) || ksl_no_memory(error);
	}
	if (!ksl_summary_write(job->analysis, job->selection, job->stream))
		return ksl_no_memory(error);
	putc('\n', job->stream);
	ksl_verdicts_write_text(verdicts, job->stream);
	return true;
}

static bool check(const struct job *job, struct ksl_error *error)
{
	/* Without any metric, each verdict says what to record. */
	if (job->series.count)
		warn_of_missing_samples(job);
	return budgets_judge(job, write_verdicts, error);
}

static enum status run(const struct request *request, struct ksl_error *error)
{
	struct request completed = *request;

	completed.budget_use = BUDGETS_ALONE;
	return job_run(&completed, check, error);
}

const struct command check_command = {
	.name = "check",
	.operands = "TRACE",
	.min_traces = 1,
	.max_traces = 1,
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
