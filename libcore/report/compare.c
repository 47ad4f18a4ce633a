// SPDX-License-Identifier: LGPL-2.1-only

/* What `compare` writes: each metric that both runs have, and the verdicts. */
#include "libcore/base/parallel.h"
#include "libcore/query/compare/comparison.h"
#include "libcore/report/comparisons.h"
#include "libcore/report/html-pages.h"
#include "libcore/report/screen.h"
#include "libcore/report/selection-warnings.h"
#include "libcore/report/spreads.h"
#include "libcore/report/summary.h"
#include "libcore/report/verdicts.h"

#include <stdlib.h>

#define LINES_PER_ROW 2
#define SHORT_SCREEN_LINES 29
#define SHORT_SCREEN_ROWS 2

enum { SHORT_SCREEN_CAUSES = 1, SCREEN_CAUSES = 3, MOST_CAUSES = 8 };

/* From here on one metric's causes fill all cores, and more at once would only take memory. */
#define EVENTS_COMPARED_IN_TURN 20000000

struct writing {
	struct ksl_write_job job; /* with only the series that both runs have */
	struct ksl_write_job baseline;
	struct ksl_report layout; /* which of those are shown, and how many rows */
	size_t most_causes;
	struct ksl_texts notes;
	struct ksl_json json;
	bool marked;
	struct ksl_comparison **comparisons; /* of the layout's series, once compared */
};

static const struct ksl_series *counterpart(const struct ksl_series *series,
					    const struct ksl_write_job *other)
{
	return ksl_analysis_find_series(other->analysis, ksl_series_metric(series)->name, NULL);
}

static void note_lone_metrics(struct ksl_texts *notes, const struct ksl_write_job *job,
			      const struct ksl_write_job *other, enum ksl_run run)
{
	for (size_t i = 0; i < job->series.count; i++) {
		if (counterpart(job->series.items[i], other))
			continue;
		if (notes->next.count)
			ksl_buffer_add_string(&notes->next, ", ");
		else
			ksl_buffer_printf(&notes->next, "Only the run %s has the events for: ",
					  ksl_run_names[run]);
		ksl_buffer_add_string(&notes->next, ksl_series_metric(job->series.items[i])->name);
	}
	if (notes->next.count)
		ksl_texts_keep(notes);
}

static bool find_shared_metrics(struct writing *writing, const struct ksl_write_job *job,
				struct ksl_error *error)
{
	note_lone_metrics(&writing->notes, &writing->baseline, job, KSL_BEFORE);
	note_lone_metrics(&writing->notes, job, &writing->baseline, KSL_AFTER);
	for (size_t i = 0; i < job->series.count; i++) {
		if (counterpart(job->series.items[i], &writing->baseline) &&
		    !KSL_PUSH(writing->job.series, job->series.items[i]))
			return ksl_no_memory(error);
	}
	if (writing->notes.failed)
		return ksl_no_memory(error);
	if (writing->job.series.count)
		return true;
	ksl_error_set(error, "the runs have no metric in common");
	for (size_t i = 0; i < writing->notes.kept.count; i++)
		ksl_error_append(error, "\n  %s", writing->notes.kept.items[i]);
	return false;
}

static bool write_metric(struct writing *writing, const struct ksl_series *series,
			 const struct ksl_comparison *comparison)
{
	const struct ksl_write_job *job = &writing->job;
	size_t top = writing->layout.top ? writing->layout.top : SIZE_MAX;
	bool written = true;
	struct ksl_compared_metric compared = {
		ksl_series_metric(series),
		comparison,
		job->summary->unit,
		KSL_MIN(top, comparison->row_count),
		writing->most_causes,
		ksl_series_why_missing(series) ||
			ksl_series_why_missing(counterpart(series, &writing->baseline))};

	if (job->format == KSL_FORMAT_JSON) {
		ksl_comparison_write_json(&compared, &writing->json);
	} else if (job->format == KSL_FORMAT_CSV) {
		ksl_comparison_write_csv(&compared, job->stream);
		for (size_t i = 0; i < comparison->note_count; i++)
			ksl_warn_of_results(job, "%s: %s", compared.metric->name,
					    comparison->notes[i]);
	} else {
		written = ksl_comparison_write_text(&compared, &writing->marked, job->stream) &&
			  ksl_spreads_write_text(counterpart(series, &writing->baseline),
						 job->selection, " before", job->stream) &&
			  ksl_spreads_write_text(series, job->selection, " after", job->stream);
	}
	return written;
}

static void compare_one(size_t index, void *context)
{
	const struct writing *writing = context;
	const struct ksl_series *series = writing->layout.series[index];

	writing->comparisons[index] = ksl_compare(counterpart(series, &writing->baseline), series,
						  writing->job.selection, NULL);
}

static bool compare_all(struct writing *writing)
{
	size_t count = writing->layout.series_count;

	writing->comparisons = ksl_array_new(count, sizeof(struct ksl_comparison *));
	if (!writing->comparisons)
		return false;
	if (writing->job.summary->events < EVENTS_COMPARED_IN_TURN) {
		ksl_in_parallel(count, compare_one, writing);
	} else {
		for (size_t i = 0; i < count; i++)
			compare_one(i, writing);
	}
	for (size_t i = 0; i < count; i++) {
		if (!writing->comparisons[i])
			return false;
	}
	return true;
}

static bool write_metrics(struct writing *writing)
{
	bool written = compare_all(writing);

	for (size_t i = 0; written && i < writing->layout.series_count; i++)
		written = write_metric(writing, writing->layout.series[i], writing->comparisons[i]);
	return written;
}

static bool write_heading(const struct writing *writing)
{
	const struct ksl_write_job *job = &writing->job;
	bool written = ksl_summary_write_two(writing->baseline.analysis, job->analysis,
					     job->selection, job->stream);

	for (size_t i = 0; i < writing->notes.kept.count; i++)
		fprintf(job->stream, "%s\n", writing->notes.kept.items[i]);
	return written;
}

static void fit_screen(struct writing *writing, const struct ksl_series **shown, int lines)
{
	ksl_screen_fit(&writing->layout, shown, &writing->job, lines / LINES_PER_ROW);
	writing->most_causes = SCREEN_CAUSES;
	if (lines < SHORT_SCREEN_LINES) {
		writing->layout.top = SHORT_SCREEN_ROWS;
		writing->most_causes = SHORT_SCREEN_CAUSES;
	}
}

static bool write_text(struct writing *writing, const struct ksl_verdicts *verdicts)
{
	const struct ksl_write_job *job = &writing->job;
	const struct ksl_series **shown = ksl_array_new(job->series.count, sizeof(*shown));
	int screen_lines = ksl_screen_lines(job);

	if (!shown)
		return false;
	writing->most_causes = MOST_CAUSES;
	if (screen_lines)
		fit_screen(writing, shown, screen_lines);

	bool written = write_heading(writing) && write_metrics(writing);

	if (writing->marked)
		ksl_comparison_write_legend(job->stream);
	ksl_screen_name_metrics_left_out(&writing->layout, job);
	if (verdicts->count) {
		putc('\n', job->stream);
		ksl_verdicts_write_text(verdicts, job->stream);
	}
	free(shown);
	return written;
}

static void write_json_spreads(struct writing *writing)
{
	const struct ksl_write_job *job = &writing->job;

	if (!job->analysis->members.count && !writing->baseline.analysis->members.count)
		return;
	ksl_json_open_object(&writing->json, "spread");
	for (size_t i = 0; i < job->series.count; i++) {
		const struct ksl_series *series = job->series.items[i];

		ksl_json_open_object(&writing->json, ksl_series_metric(series)->name);
		ksl_spreads_write_json(counterpart(series, &writing->baseline), job->selection,
				       "before", &writing->json);
		ksl_spreads_write_json(series, job->selection, "after", &writing->json);
		ksl_json_close_object(&writing->json);
	}
	ksl_json_close_object(&writing->json);
}

static bool write_json(struct writing *writing, const struct ksl_verdicts *verdicts)
{
	const struct ksl_write_job *job = &writing->job;
	struct ksl_json *json = &writing->json;

	*json = ksl_json_begin(job->stream, job->analysis);
	ksl_json_write_trace(json, "baseline", writing->baseline.analysis);
	ksl_json_write_selection(json, job->selection, job->summary->unit);
	ksl_json_write(json, "notes",
		       ksl_json_strings(json, (const char *const *)writing->notes.kept.items,
					writing->notes.kept.count));
	ksl_json_open_object(json, "metrics");
	if (!write_metrics(writing))
		return false;
	ksl_json_close_object(json);
	write_json_spreads(writing);
	ksl_verdicts_write_json(verdicts, json);
	return ksl_json_end(json);
}

static bool write_csv(struct writing *writing)
{
	for (size_t i = 0; i < writing->notes.kept.count; i++)
		ksl_warn_of_results(&writing->job, "%s", writing->notes.kept.items[i]);
	ksl_comparison_write_csv_header(writing->job.stream);
	return write_metrics(writing);
}

static bool write_html_section(struct writing *writing, struct ksl_html *html, size_t index)
{
	const struct ksl_series *after = writing->layout.series[index];
	const struct ksl_series *before = counterpart(after, &writing->baseline);
	const struct ksl_comparison *comparison = writing->comparisons[index];

	writing->marked = false;
	ksl_html_begin_section(html, after);

	bool written =
		ksl_write_job_progress(&writing->job, KSL_STAGE_EXPLAIN,
				       (double)index / (double)writing->layout.series_count) &&
		write_metric(writing, after, comparison);

	if (writing->marked)
		ksl_comparison_write_legend(html->text);
	written = written && ksl_comparison_write_figures(html, comparison, before, after,
							  writing->job.selection);
	ksl_html_markup(html, "</section>\n");
	return written;
}

static bool write_html(struct writing *writing, const struct ksl_verdicts *verdicts)
{
	const struct ksl_series *const *series = writing->layout.series;
	size_t count = writing->layout.series_count;
	bool has_headline = verdicts->count > 0;
	struct ksl_html html;

	if (!compare_all(writing) || !ksl_html_open(&html, writing->job.stream))
		return false;
	writing->job.stream = html.text;
	writing->most_causes = MOST_CAUSES;
	ksl_html_begin_page(&html, "Changes in", writing->job.analysis);
	if (verdicts->count)
		ksl_verdicts_write_html(verdicts, &html);
	for (size_t i = 0; !has_headline && i < count; i++)
		has_headline =
			ksl_comparison_write_headline(&html, writing->comparisons[i], series[i]);
	ksl_html_markup(&html, "<div class=\"runs\">");

	bool written = write_heading(writing);

	ksl_html_write_warnings(&html, writing->baseline.analysis);
	ksl_html_write_warnings(&html, writing->job.analysis);
	ksl_html_markup(&html, "</div>\n<nav>");
	for (size_t i = 0; i < count; i++)
		ksl_html_write_link(&html, series[i]);
	ksl_html_markup(&html, "</nav>\n");
	for (size_t i = 0; written && i < count; i++)
		written = write_html_section(writing, &html, i);
	ksl_write_job_progress(&writing->job, KSL_STAGE_NONE, 1);
	ksl_html_end_page(&html);
	writing->job.stream = html.stream;
	return ksl_html_close(&html) && written;
}

static bool write_in_format(struct writing *writing, const struct ksl_verdicts *verdicts)
{
	const struct ksl_write_job *job = &writing->job;

	writing->layout = (struct ksl_report){.series = job->series.items,
					      .series_count = job->series.count,
					      .top = ksl_writer_rows(job->writer)};
	if (job->format == KSL_FORMAT_HTML)
		return write_html(writing, verdicts);
	if (job->format == KSL_FORMAT_CSV)
		return write_csv(writing);
	return (job->format == KSL_FORMAT_JSON ? write_json : write_text)(writing, verdicts);
}

static bool write_comparison(const struct ksl_write_job *job, const struct ksl_verdicts *verdicts,
			     struct ksl_error *error)
{
	struct writing writing = {.job = *job, .baseline = ksl_write_job_of_baseline(job)};

	writing.job.series = (ksl_series_list){0};

	bool written = ksl_clocks_are_comparable(writing.baseline.summary, job->summary, error) &&
		       find_shared_metrics(&writing, job, error) &&
		       (job->format == KSL_FORMAT_JUNIT
				? ksl_verdicts_write_junit(verdicts, job, error)
				: write_in_format(&writing, verdicts) ||
					  ksl_no_room_for_runs(job->analysis,
							       writing.baseline.analysis, error));

	if (writing.job.cancelled)
		written = KSL_FAIL(error, "cancelled");
	if (written) {
		ksl_warn_of_missing_samples(&writing.baseline);
		ksl_warn_of_missing_samples(job);
	}
	for (size_t i = 0; writing.comparisons && i < writing.layout.series_count; i++)
		ksl_comparison_free(writing.comparisons[i]);
	free(writing.comparisons);
	free(writing.job.series.items);
	ksl_texts_release(&writing.notes);
	return written;
}

bool ksl_write_compare(const struct ksl_writer *writer, const struct ksl_query *query,
		       const struct ksl_verdicts *verdicts, struct ksl_error *error)
{
	static const struct ksl_verdicts none;
	struct ksl_write_job job;

	if (!ksl_write_job_begin_for(&job, writer, query,
				     1U << KSL_FORMAT_JUNIT | 1U << KSL_FORMAT_HTML, error))
		return false;
	if (!query->baseline.analysis)
		return KSL_FAIL(error, "the query has no baseline to compare with");
	return write_comparison(&job, verdicts ? verdicts : &none, error) &&
	       ksl_write_job_end(&job, error);
}
