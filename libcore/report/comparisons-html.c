// SPDX-License-Identifier: LGPL-2.1-only

/* What the page of `compare` has beyond the text. */
#include "libcore/analysis/analysis.h"
#include "libcore/report/html-figures.h"
#include "libcore/report/html-pages.h"

static bool has_samples(const struct ksl_row *row)
{
	return row && row->stats.count;
}

bool ksl_comparison_write_headline(struct ksl_html *html, const struct ksl_comparison *comparison,
				   const struct ksl_series *after)
{
	const struct ksl_difference *max = &comparison->all.differences[KSL_COMPARED_MAX];
	enum ksl_unit unit = after->analysis->summary.unit;

	if (!has_samples(comparison->all.before) || !has_samples(comparison->all.after))
		return false;
	ksl_html_markup(html, "<div class=\"lead\">");
	fprintf(html->text, "The worst of %s: %s before, %s after", ksl_series_metric(after)->name,
		ksl_format_duration((double)max->before, unit).text,
		ksl_format_duration((double)max->after, unit).text);
	if (max->before)
		fprintf(html->text, " (%s)", ksl_format_change(max->change).text);
	fputs(".\n", html->text);
	ksl_html_markup(html, "</div>\n");
	return true;
}

bool ksl_comparison_write_figures(struct ksl_html *html, const struct ksl_comparison *comparison,
				  const struct ksl_series *before, const struct ksl_series *after,
				  const struct ksl_selection *selection)
{
	const struct ksl_row *rows[] = {comparison->all.before, comparison->all.after};
	struct ksl_charted runs[KSL_LENGTH(rows)];
	int64_t min = INT64_MAX, max = 0;
	size_t count = 0;
	bool written = true;

	for (size_t i = 0; i < KSL_LENGTH(rows); i++) {
		if (has_samples(rows[i])) {
			min = KSL_MIN(min, rows[i]->stats.min);
			max = KSL_MAX(max, rows[i]->stats.max);
		}
	}
	if (has_samples(rows[0]))
		runs[count++] = (struct ksl_charted){before, selection, "Before: ", min, max};
	if (has_samples(rows[1]))
		runs[count++] = (struct ksl_charted){after, selection, "After: ", min, max};
	ksl_html_markup(html, "<div class=\"charts\">\n");
	for (size_t i = 0; written && i < count; i++)
		written = ksl_html_draw_histogram(html, &runs[i]);
	for (size_t i = 0; written && i < count; i++)
		written = ksl_html_draw_over_time(html, &runs[i]);
	ksl_html_markup(html, "</div>\n");
	for (size_t i = 0; written && i < count; i++)
		written = ksl_html_explain_worst(html, &runs[i], false);
	return written;
}
