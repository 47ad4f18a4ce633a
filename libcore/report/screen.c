// SPDX-License-Identifier: LGPL-2.1-only
#include "libcore/report/screen.h"

#include <string.h>

#define LINES_AROUND_REPORT 6 /* the summary, the closing note and the next prompt */
#define LINES_AROUND_ROWS 6   /* a metric's heading, titles, total and notes */
#define FEWEST_ROWS 3
#define NOTE_WIDTH 80

static bool has_something_to_show(const struct ksl_series *series, const struct ksl_write_job *job)
{
	struct ksl_table *table = ksl_table_new(series, job->selection, KSL_BY_ROW);
	const struct ksl_open_wait *waits;
	bool has = !table || ksl_table_row_count(table) || ksl_table_open_waits(table, &waits);

	ksl_table_free(table);
	return has;
}

static bool is_named(const struct ksl_series *series, const struct ksl_write_job *job)
{
	return job->query->metrics.count || ksl_writer_puts_first(job->writer, series);
}

int ksl_screen_lines(const struct ksl_write_job *job)
{
	bool is_cut =
		job->format == KSL_FORMAT_TEXT && !job->writer->top_given && job->series.count;

	return is_cut ? job->writer->screen_lines : 0;
}

/*
 * Metrics and pairs that the user named are always shown, and so is each metric that has something
 * on the selected tasks. Others fill the room that is left.
 */
void ksl_screen_fit(struct ksl_report *report, const struct ksl_series **shown,
		    const struct ksl_write_job *job, int screen_lines)
{
	int lines = screen_lines - LINES_AROUND_REPORT;
	size_t room = (size_t)KSL_MAX(lines / (LINES_AROUND_ROWS + FEWEST_ROWS), 1);
	size_t named = 0, others = 0, count = 0;

	for (size_t i = 0; i < job->series.count; i++)
		named += is_named(job->series.items[i], job);
	for (size_t i = 0; i < job->series.count; i++) {
		const struct ksl_series *series = job->series.items[i];

		if (is_named(series, job)) {
			shown[count++] = series;
		} else if ((job->selection->tasks.count || named + others < room) &&
			   has_something_to_show(series, job)) {
			shown[count++] = series;
			others++;
		}
	}
	if (!count)
		shown[count++] = job->series.items[0];
	report->series = shown;
	report->series_count = count;
	report->top = (size_t)KSL_MAX(lines / (int)count - LINES_AROUND_ROWS, FEWEST_ROWS);
}

static void add_to_note(FILE *stream, int *column, const char *word, const char *ending)
{
	if (*column + (int)(1 + strlen(word) + strlen(ending)) >= NOTE_WIDTH)
		*column = fprintf(stream, "\n ") - 1;
	*column += fprintf(stream, " %s%s", word, ending);
}

static bool is_shown(const struct ksl_report *report, const struct ksl_series *series)
{
	for (size_t i = 0; i < report->series_count; i++) {
		if (report->series[i] == series)
			return true;
	}
	return false;
}

void ksl_screen_name_metrics_left_out(const struct ksl_report *report,
				      const struct ksl_write_job *job)
{
	size_t left_out = job->series.count - report->series_count;

	if (!left_out)
		return;

	int column = fprintf(job->stream, "\nMetrics left out:") - 1;

	for (size_t i = 0; i < job->series.count; i++) {
		if (!is_shown(report, job->series.items[i]))
			add_to_note(job->stream, &column,
				    ksl_series_metric(job->series.items[i])->name,
				    --left_out ? "," : "");
	}
	add_to_note(job->stream, &column, "(see --metric and --top)", "\n");
}
