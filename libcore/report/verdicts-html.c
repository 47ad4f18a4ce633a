// SPDX-License-Identifier: LGPL-2.1-only

/* Verdicts on a page, and the page of `check`. */
#include "libcore/report/html-figures.h"
#include "libcore/report/html-pages.h"
#include "libcore/report/summary.h"
#include "libcore/report/verdicts.h"

void ksl_verdicts_write_html(const struct ksl_verdicts *verdicts, struct ksl_html *html)
{
	ksl_html_markup(html, "<div class=\"lead\">");
	ksl_verdicts_write_counts(verdicts, html->text);
	ksl_html_markup(html, "</div>\n");
	for (size_t i = 0; i < verdicts->count; i++) {
		const struct ksl_verdict *verdict = &verdicts->items[i];

		ksl_html_markup(html, "<article class=\"%s\">\n", ksl_verdict_name(verdict));
		ksl_html_next_is(html, "h3");
		ksl_verdict_write_text(verdict, html->text);
		if (verdict->explanation)
			ksl_html_draw_path(html, verdict->explanation);
		ksl_html_markup(html, "</article>\n");
	}
}

static bool has_budget(const struct ksl_series *series, const struct ksl_verdicts *verdicts)
{
	for (size_t i = 0; i < verdicts->count; i++) {
		if (strcmp(ksl_budget_metric(verdicts->items[i].budget),
			   ksl_series_metric(series)->name) == 0)
			return true;
	}
	return false;
}

static bool write_metric(struct ksl_html *html, const struct ksl_write_job *job,
			 const struct ksl_series *series)
{
	struct ksl_table *table = ksl_table_new(series, job->selection, KSL_BY_ROW);

	if (!table)
		return false;

	struct ksl_report report = {.selection = job->selection};
	struct ksl_writing writing = {
		.analysis = job->analysis, .report = &report, .unit = job->summary->unit};
	struct ksl_section section = {
		.series = series,
		.metric = ksl_series_metric(series),
		.table = table,
		.rows_shown = KSL_MIN(ksl_table_row_count(table), KSL_HTML_ROWS),
	};
	bool written = ksl_html_write_section(html, &writing, &section, true);

	ksl_table_free(table);
	return written;
}

bool ksl_check_write_html(const struct ksl_write_job *job, const struct ksl_verdicts *verdicts)
{
	struct ksl_html html;

	if (!ksl_html_open(&html, job->stream))
		return false;
	ksl_html_begin_page(&html, "Budgets of", job->analysis);
	ksl_verdicts_write_html(verdicts, &html);
	ksl_html_markup(&html, "<div class=\"runs\">");

	bool written = ksl_summary_write(job->analysis, job->selection, html.text);

	ksl_html_write_warnings(&html, job->analysis);
	ksl_html_markup(&html, "</div>\n");
	for (size_t i = 0; written && i < ksl_analysis_series_count(job->analysis); i++) {
		const struct ksl_series *series = ksl_analysis_series(job->analysis, i);

		written = !has_budget(series, verdicts) || write_metric(&html, job, series);
	}
	ksl_html_end_page(&html);
	return ksl_html_close(&html) && written;
}
