// SPDX-License-Identifier: LGPL-2.1-only
#include "cli/job.h"
#include "cli/options.h"

#include <strings.h>

/* What the rows of one of the run's series are, or NULL if --metric leaves it out. */
static const char *title_of(const struct job *job, size_t series)
{
	const struct ksl_metric *metric =
		ksl_series_metric(ksl_analysis_series(job->run.analysis, series));

	return request_wants(job->request, metric->name) ? metric->row_title : NULL;
}

/* Whether any of the first `count` series has rows with this title. */
static bool has_title(const struct job *job, size_t count, const char *title)
{
	for (size_t i = 0; i < count; i++) {
		if (title_of(job, i) && strcasecmp(title_of(job, i), title) == 0)
			return true;
	}
	return false;
}

/* --by may name the rows that one of the metrics has anyway. */
static bool check_row_title(const struct job *job, struct ksl_error *error)
{
	const char *typed = job->request->row_title;
	size_t count = ksl_analysis_series_count(job->run.analysis);
	enum ksl_grouping grouping;
	struct ksl_error choices;

	if (!typed || ksl_parse_grouping(typed, &grouping, &choices) ||
	    has_title(job, count, typed))
		return true;
	for (size_t i = 0; i < count; i++) {
		const char *title = title_of(job, i);

		if (title && !has_title(job, i, title) &&
		    !ksl_parse_grouping(title, &grouping, NULL))
			ksl_error_append(&choices, ", %s", title);
	}
	return KSL_FAIL(error, "--by: %s", choices.message);
}

static bool write_report(const struct job *job, struct ksl_error *error)
{
	const struct request *request = job->request;

	ksl_writer_set_grouping(job->writer, request->row_title ? KSL_BY_ROW : request->grouping);
	ksl_writer_set_order(job->writer, request->order);
	ksl_writer_set_histogram(job->writer, request->histogram);
	return check_row_title(job, error) && ksl_write_report(job->writer, job->query, error);
}

static enum status run(const struct request *request, struct ksl_error *error)
{
	struct request completed = *request;
	struct kept_clip kept;

	completed.keep_history = request->format == KSL_FORMAT_HTML; /* which draws paths */
	completed.splits_time = request->format == KSL_FORMAT_TEXT && request->selects_tasks;
	/* A page is about one finding, whereas the other formats list all that a clip holds. */
	if (request->format == KSL_FORMAT_HTML && request->trace_count == 1 &&
	    kept_clip_find(request->traces[0], &kept))
		return job_run_on_kept_clip(&completed, &kept, write_report, error);
	return job_run(&completed, write_report, error);
}

const struct command report_command = {
	.name = "report",
	.operands = "RUN...",
	.min_traces = 1,
	.max_traces = SIZE_MAX,
	.options = OPTIONS_SELECTION | OPTIONS_PAIRS | OPTIONS_TABLE | OPTIONS_TOP | OPTIONS_OUTPUT,
	.summary = "statistics of each metric, worst first",
	.details =
		"Prints exact statistics for each metric whose events the trace has, worst first.\n"
		"A terminal gets a screenful; a pipe, a file, JSON and CSV get every row.\n"
		"A RUN is a trace or a summary. Several are merged, and their spread is shown.",
	.examples =
		(const char *const[]){
			"trace.dat --metric wakeup --rt",
			"trace.dat --task 'cyclic*' --histogram",
			"trace.dat --metric running --by name --sort total --top 10",
			"trace.dat --from 14.2 --to 14.3 -o slow.json",
			"trace.dat -p 'wake: sched_waking(pid) -> sched_wakeup(pid)'",
			NULL,
		},
	.run = run,
};
