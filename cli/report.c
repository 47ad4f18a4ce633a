// SPDX-License-Identifier: LGPL-2.1-only
#include "cli/misses.h"
#include "cli/screen.h"
#include "cli/terminal.h"
#include "libcore/query/selection.h"
#include "libcore/report/output.h"

#include <stdlib.h>
#include <string.h>

static const char *title_of(const struct job *job, size_t series)
{
	return ksl_series_metric(job->series.items[series])->row_title;
}

/* The first of the job's series whose rows have this title, or their count. */
static size_t find_title(const struct job *job, const char *title)
{
	size_t series = 0;

	while (series < job->series.count && strcasecmp(title_of(job, series), title) != 0)
		series++;
	return series;
}

/* --by may name the rows that one of the metrics has anyway. */
static bool check_row_title(const struct job *job, struct ksl_error *error)
{
	const char *typed = job->request->row_title;
	enum ksl_grouping grouping;
	struct ksl_error choices;

	if (!typed || ksl_parse_grouping(typed, &grouping, &choices) ||
	    find_title(job, typed) < job->series.count)
		return true;
	for (size_t i = 0; i < job->series.count; i++) {
		const char *title = title_of(job, i);

		if (find_title(job, title) == i && !ksl_parse_grouping(title, &grouping, NULL))
			ksl_error_append(&choices, ", %s", title);
	}
	return KSL_FAIL(error, "--by: %s", choices.message);
}

static bool shows_time_split(const struct request *request)
{
	return request->format == KSL_FORMAT_TEXT && request->selection->tasks.count;
}

static bool write_time_split(const struct job *job)
{
	struct ksl_time_split split;
	bool complete = true;
	double whole = 0;

	if (!ksl_analysis_split_time(job->analysis, job->selection, &split))
		return false;
	for (size_t i = 0; i < KSL_ACTIVITIES; i++) {
		complete &= split.known[i];
		whole += split.durations[i];
	}
	if (whole <= 0)
		return true;
	fputs("\nTime of the selected tasks:", job->stream);
	for (enum ksl_activity activity = 0; activity < KSL_ACTIVITIES; activity++) {
		struct ksl_label duration =
			ksl_format_duration(split.durations[activity], job->summary->unit);

		fprintf(job->stream, " %s %s", ksl_activity_name(activity),
			split.known[activity] ? duration.text : "unknown");
		if (complete)
			fprintf(job->stream, " (%.1f%%)", 100 * split.shares[activity]);
		putc(activity + 1 < KSL_ACTIVITIES ? ',' : '\n', job->stream);
	}
	return true;
}

static bool is_typed_pair(const struct job *job, const struct ksl_series *series)
{
	const struct ksl_pair *pair;

	for (size_t i = job->pairs.first_typed; (pair = ksl_config_pair(job->pairs.config, i));
	     i++) {
		if (strcmp(ksl_pair_get_parts(pair)->name, ksl_series_metric(series)->name) == 0)
			return true;
	}
	return false;
}

/* A pair that was just typed is what the user looks for. `shown` may be the report's own series. */
static void put_typed_pairs_first(struct ksl_report *report, const struct ksl_series **shown,
				  const struct job *job)
{
	for (size_t i = 0, pairs = 0; i < report->series_count; i++) {
		const struct ksl_series *series = report->series[i];
		size_t place = is_typed_pair(job, series) ? pairs++ : i;

		memmove(shown + place + 1, shown + place, (i - place) * sizeof(*shown));
		shown[place] = series;
	}
	report->series = shown;
}

static bool write_tables(const struct job *job, struct ksl_error *error)
{
	const struct request *request = job->request;
	const struct ksl_series **shown = ksl_array_new(job->series.count, sizeof(*shown));
	int screen_lines = terminal_lines(job->stream);
	struct ksl_report report = {
		.series = job->series.count ? job->series.items : shown,
		.series_count = job->series.count,
		.selection = job->selection,
		.grouping = request->row_title ? KSL_BY_ROW : request->grouping,
		.order = request->order,
		.top = request->top,
		.histogram = request->histogram,
		.format = request->format,
	};

	if (!shown)
		return ksl_no_memory(error);
	if (screen_lines && report.series_count && report.format == KSL_FORMAT_TEXT &&
	    !request->top_given)
		screen_fit(&report, shown, job, screen_lines);
	if (report.format == KSL_FORMAT_TEXT)
		put_typed_pairs_first(&report, shown, job);

	bool written = ksl_report_write(job->analysis, &report, job->stream, error);

	if (written)
		screen_name_metrics_left_out(&report, job);
	else if (ferror(job->stream))
		ksl_stream_flush(job->stream, job->stream_name, error); /* to name the file */
	free(shown);
	return written;
}

static bool write_report(const struct job *job, struct ksl_error *error)
{
	if (!check_row_title(job, error) || !write_tables(job, error))
		return false;
	if (shows_time_split(job->request) && !write_time_split(job))
		return ksl_no_memory(error);
	warn_of_missing_samples(job);
	if (job->request->format == KSL_FORMAT_CSV)
		warn_of_empty_pairs(job);
	return true;
}

static enum status run(const struct request *request, struct ksl_error *error)
{
	static const char *const parts_of_time[] = {"running", "wakeup", "preempted",
						    "blocked", "sleep",	 NULL};
	struct request whole = *request;

	if (shows_time_split(request))
		whole.further_metrics = parts_of_time;
	return job_run(&whole, write_report, error);
}

const struct command report_command = {
	.name = "report",
	.operands = "TRACE",
	.min_traces = 1,
	.max_traces = 1,
	.options = OPTIONS_SELECTION | OPTIONS_PAIRS | OPTIONS_TABLE | OPTIONS_TOP | OPTIONS_OUTPUT,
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
			"trace.dat -p 'wake: sched_waking(pid) -> sched_wakeup(pid)'",
			NULL,
		},
	.run = run,
};
