// SPDX-License-Identifier: LGPL-2.1-only
#include "cli/misses.h"
#include "cli/terminal.h"
#include "libcore/query/selection.h"

#define LINES_AROUND_REPORT 6 /* the summary, the closing note and the next prompt */
#define LINES_AROUND_ROWS 6   /* a metric's heading, titles, total and notes */
#define FEWEST_ROWS 3

/* Cuts rows and, unless the user named metrics or tasks, the metrics that still do not fit. */
static void fit_screen(struct ksl_report *report, const struct job *job, int screen_lines)
{
	int lines = screen_lines - LINES_AROUND_REPORT;
	int metrics = (int)report->series_count;

	if (!job->request->metrics.count && !job->selection->tasks.count)
		metrics = KSL_MIN(metrics, lines / (LINES_AROUND_ROWS + FEWEST_ROWS));
	metrics = KSL_MAX(metrics, 1);
	report->series_count = (size_t)metrics;
	report->top = (size_t)KSL_MAX(lines / metrics - LINES_AROUND_ROWS, FEWEST_ROWS);
}

static void name_metrics_left_out(const struct job *job, size_t shown)
{
	if (shown == job->series.count)
		return;
	for (size_t i = shown; i < job->series.count; i++)
		fprintf(job->stream, "%s%s", i == shown ? "\nMetrics left out: " : ", ",
			ksl_series_metric(job->series.items[i])->name);
	fputs(" (see --metric and --top)\n", job->stream);
}

static bool write_report(const struct job *job, struct ksl_error *error)
{
	const struct request *request = job->request;
	int screen_lines = terminal_lines(job->stream);
	struct ksl_report report = {
		.series = job->series.items,
		.series_count = job->series.count,
		.selection = job->selection,
		.grouping = request->grouping,
		.order = request->order,
		.top = request->top,
		.histogram = request->histogram,
		.format = request->format,
	};

	if (screen_lines && report.series_count && report.format == KSL_FORMAT_TEXT &&
	    !request->top_given)
		fit_screen(&report, job, screen_lines);
	if (!ksl_report_write(job->analysis, &report, job->stream, error))
		return false;
	name_metrics_left_out(job, report.series_count);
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
