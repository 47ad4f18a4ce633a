// SPDX-License-Identifier: LGPL-2.1-only
#include "cli/misses.h"
#include "cli/terminal.h"

#define LINES_AROUND_REPORT 4 /* the summary and the next prompt */
#define LINES_AROUND_ROWS 6   /* a metric's heading, titles, total and notes */
#define FEWEST_ROWS 3

/* For each metric; 0 for all. */
static size_t rows_to_show(const struct job *job)
{
	const struct request *request = job->request;
	int lines = terminal_lines(job->stream);

	if (request->top_given || request->format != KSL_FORMAT_TEXT || !lines ||
	    !job->series.count)
		return request->top;
	int rows = (lines - LINES_AROUND_REPORT) / (int)job->series.count - LINES_AROUND_ROWS;

	return (size_t)KSL_MAX(rows, FEWEST_ROWS);
}

static bool write_report(const struct job *job, struct ksl_error *error)
{
	const struct request *request = job->request;
	struct ksl_report report = {
		.series = job->series.items,
		.series_count = job->series.count,
		.selection = job->selection,
		.grouping = request->grouping,
		.order = request->order,
		.top = rows_to_show(job),
		.histogram = request->histogram,
		.format = request->format,
	};

	if (!ksl_report_write(job->analysis, &report, job->stream, error))
		return false;
	warn_of_missing_samples(job);
	return true;
}

static enum status run(const struct request *request, struct ksl_error *error)
{
	return job_run(request, write_report, error);
}

const struct command report_command = {
	.name = "report",
	.operands = "TRACE",
	.min_traces = 1,
	.max_traces = 1,
	.options = OPTIONS_SELECTION | OPTIONS_TABLE | OPTIONS_OUTPUT,
	.summary = "statistics of each metric, worst first",
	.details =
		"Prints exact statistics for each metric whose events the trace has, worst first.\n"
		"A terminal gets a screenful; a pipe, a file, JSON and CSV get every row.",
	.examples =
		(const char *const[]){
			"trace.dat --metric wakeup --rt",
			"trace.dat --task 'cyclic*' --histogram",
			"trace.dat --metric running --by name --sort total --top 10",
			"trace.dat --from 14.2 --to 14.3 -o slow.json",
			NULL,
		},
	.run = run,
};
