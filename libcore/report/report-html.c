// SPDX-License-Identifier: LGPL-2.1-only

/* The page of `report`. */
#include "libcore/analysis/analysis.h"
#include "libcore/report/html-figures.h"
#include "libcore/report/html-pages.h"

/* Up to so many metrics, each has several samples explained. Of more, only the first has. */
#define FEW_METRICS 3

static size_t series_count(const struct ksl_writing *writing)
{
	return writing->report->series ? writing->report->series_count
				       : ksl_analysis_series_count(writing->analysis);
}

static const struct ksl_series *series_at(const struct ksl_writing *writing, size_t index)
{
	return writing->report->series ? writing->report->series[index]
				       : ksl_analysis_series(writing->analysis, index);
}

void ksl_html_write_link(struct ksl_html *html, const struct ksl_series *series)
{
	ksl_html_markup(html, "<a href=\"#");
	ksl_html_words(html, ksl_series_metric(series)->name);
	ksl_html_markup(html, "\">");
	ksl_html_words(html, ksl_series_metric(series)->name);
	ksl_html_markup(html, "</a>\n");
}

void ksl_html_begin_section(struct ksl_html *html, const struct ksl_series *series)
{
	ksl_html_markup(html, "<section id=\"");
	ksl_html_words(html, ksl_series_metric(series)->name);
	ksl_html_markup(html, "\">\n");
	ksl_html_next_is(html, "h2");
}

/* The worst sample of the first metric that has any. */
static bool write_headline(struct ksl_html *html, const struct ksl_writing *writing)
{
	struct ksl_explanation *explanation = NULL;
	struct ksl_sample worst;
	size_t count = 0;

	for (size_t i = 0; !count && i < series_count(writing); i++) {
		count = 1;
		if (!ksl_series_worst(series_at(writing, i), writing->report->selection, &worst,
				      &count))
			return false;
	}
	if (count && writing->analysis->system.history &&
	    !(explanation = ksl_explain(&worst, NULL)))
		return false;
	ksl_html_markup(html, "<div class=\"lead\">");
	if (!count)
		fputs("No sample is selected.\n", html->text);
	else if (explanation)
		fprintf(html->text, "The worst of %s: %s\n", ksl_series_metric(worst.series)->name,
			explanation->sentence);
	else
		fprintf(html->text, "The worst of %s: %s, in %s.\n",
			ksl_series_metric(worst.series)->name,
			ksl_format_duration((double)worst.duration, writing->unit).text, worst.row);
	ksl_html_markup(html, "</div>\n");
	ksl_explanation_free(explanation);
	return true;
}

static struct ksl_writing as_text(const struct ksl_writing *writing, const struct ksl_html *html)
{
	struct ksl_writing text = *writing;

	text.stream = html->text;
	return text;
}

static bool begin(struct ksl_writing *writing)
{
	struct ksl_html html;

	if (!ksl_html_open(&html, writing->stream))
		return false;
	ksl_html_begin_page(&html, "Latency in", writing->analysis);

	struct ksl_writing text = as_text(writing, &html);
	bool written = write_headline(&html, writing);

	ksl_html_markup(&html, "<div class=\"runs\">");
	written = written && ksl_text_writer.begin(&text);
	ksl_html_write_warnings(&html, writing->analysis);
	ksl_html_markup(&html, "</div>\n<nav>");
	for (size_t i = 0; i < series_count(writing); i++)
		ksl_html_write_link(&html, series_at(writing, i));
	ksl_html_markup(&html, "</nav>\n");
	return ksl_html_close(&html) && written;
}

bool ksl_html_write_section(struct ksl_html *html, const struct ksl_writing *writing,
			    const struct ksl_section *section, bool several_samples)
{
	const struct ksl_stats *all = &ksl_table_all(section->table)->stats;
	struct ksl_charted charted = {section->series, writing->report->selection, "", all->min,
				      all->max};
	struct ksl_writing text = as_text(writing, html);
	struct ksl_section table = *section;

	table.histogram = NULL;
	ksl_html_begin_section(html, section->series);

	bool written = ksl_text_writer.section(&text, &table);

	if (written && all->count) {
		ksl_html_markup(html, "<div class=\"charts\">\n");
		written = ksl_html_draw_histogram(html, &charted) &&
			  ksl_html_draw_over_time(html, &charted);
		ksl_html_markup(html, "</div>\n");
		written = written && ksl_html_explain_worst(html, &charted, several_samples);
	}
	ksl_html_markup(html, "</section>\n");
	return written;
}

static bool write_section(struct ksl_writing *writing, const struct ksl_section *section)
{
	struct ksl_html html;

	if (!ksl_html_open(&html, writing->stream))
		return false;

	bool written = ksl_html_write_section(&html, writing, section,
					      series_count(writing) <= FEW_METRICS ||
						      section->series == series_at(writing, 0));

	return ksl_html_close(&html) && written;
}

static bool end(struct ksl_writing *writing)
{
	struct ksl_html html;

	if (!ksl_html_open(&html, writing->stream))
		return false;
	ksl_html_end_page(&html);
	return ksl_html_close(&html);
}

const struct ksl_table_writer ksl_html_writer = {
	.begin = begin, .section = write_section, .end = end};
