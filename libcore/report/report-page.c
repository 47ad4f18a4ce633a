// SPDX-License-Identifier: LGPL-2.1-only

/* What `report` writes: the tables that fit, and the notes below them. */
#include "libcore/report/screen.h"
#include "libcore/report/selection-warnings.h"
#include "libcore/report/summary-file.h"

#include <stdlib.h>
#include <string.h>

static bool write_time_split(const struct ksl_write_job *job)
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

/* `shown` may be the report's own series. */
static void move_first_metrics_up(struct ksl_report *report, const struct ksl_series **shown,
				  const struct ksl_write_job *job)
{
	for (size_t i = 0, moved = 0; i < report->series_count; i++) {
		const struct ksl_series *series = report->series[i];
		size_t place = ksl_writer_puts_first(job->writer, series) ? moved++ : i;

		memmove(shown + place + 1, shown + place, (i - place) * sizeof(*shown));
		shown[place] = series;
	}
	report->series = shown;
}

static bool write_tables(const struct ksl_write_job *job, struct ksl_error *error)
{
	const struct ksl_writer *writer = job->writer;
	const struct ksl_series **shown = ksl_array_new(job->series.count, sizeof(*shown));
	int screen_lines = ksl_screen_lines(job);
	struct ksl_report report = {
		.series = job->series.count ? job->series.items : shown,
		.series_count = job->series.count,
		.selection = job->selection,
		.grouping = writer->grouping,
		.order = writer->order,
		.top = ksl_writer_rows(writer),
		.histogram = writer->histogram,
		.format = writer->format,
	};

	if (!shown)
		return ksl_no_memory(error);
	if (screen_lines)
		ksl_screen_fit(&report, shown, job, screen_lines);
	if (report.format == KSL_FORMAT_TEXT || report.format == KSL_FORMAT_HTML)
		move_first_metrics_up(&report, shown, job);

	bool written = ksl_report_write(job->analysis, &report, job->stream, error);

	if (written)
		ksl_screen_name_metrics_left_out(&report, job);
	else if (ferror(job->stream))
		ksl_stream_flush(job->stream, writer->stream_name, error); /* to name the file */
	free(shown);
	return written;
}

static bool write_report(const struct ksl_write_job *job, struct ksl_error *error)
{
	if (job->format == KSL_FORMAT_SUMMARY ? !ksl_write_summary_file(job, error)
					      : !write_tables(job, error))
		return false;
	if (job->format == KSL_FORMAT_TEXT && job->selection->tasks.count && !write_time_split(job))
		return ksl_no_memory(error);
	ksl_warn_of_missing_samples(job);
	if (job->format == KSL_FORMAT_CSV)
		ksl_warn_of_empty_pairs(job);
	return true;
}

bool ksl_write_report(const struct ksl_writer *writer, const struct ksl_query *query,
		      struct ksl_error *error)
{
	struct ksl_write_job job;

	return ksl_write_job_begin_for(&job, writer, query,
				       1U << KSL_FORMAT_SUMMARY | 1U << KSL_FORMAT_HTML, error) &&
	       write_report(&job, error) && ksl_write_job_end(&job, error);
}
