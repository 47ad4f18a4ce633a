// SPDX-License-Identifier: LGPL-2.1-only
#include "libcore/report/html-figures.h"

#include "libcore/analysis/analysis.h"
#include "libcore/query/explain/wording.h"
#include "libcore/query/selection.h"

#include <math.h>

/* A chart is about as wide as a phone. Coordinates are whole, so that no locale changes them. */
enum { LEFT = 64, WIDTH = 300, TOP = 8, HEIGHT = 100, BOTTOM = TOP + HEIGHT, BINS = WIDTH / 2 };
enum { PATH_WIDTH = 600, MOST_LANES = 6, MOST_EXPLAINED = 3 };

static enum ksl_unit unit_of(const struct ksl_series *series)
{
	return series->analysis->summary.unit;
}

static void write_label(struct ksl_html *html, int x, int y, const char *anchor,
			struct ksl_label label)
{
	ksl_html_markup(html, "<text x=\"%d\" y=\"%d\" text-anchor=\"%s\">%s</text>", x, y, anchor,
			label.text);
}

static void begin_chart(struct ksl_html *html, const struct ksl_charted *charted,
			const char *caption, struct ksl_label highest)
{
	ksl_html_markup(html,
			"<figure><figcaption>%s%s</figcaption>"
			"<svg viewBox=\"0 0 %d %d\" role=\"img\" aria-label=\"%s\">",
			charted->prefix, caption, LEFT + WIDTH, BOTTOM + 18, caption);
	for (int y = TOP; y <= BOTTOM; y += HEIGHT)
		ksl_html_markup(html, "<line x1=\"%d\" x2=\"%d\" y1=\"%d\" y2=\"%d\"/>", LEFT,
				LEFT + WIDTH, y, y);
	write_label(html, LEFT - 4, TOP + 4, "end", highest);
	write_label(html, LEFT - 4, BOTTOM + 2, "end", ksl_format_count(0));
	ksl_html_markup(html, "<path d=\"");
}

/* Never invisible: the rare samples matter most. */
static void draw_bar(struct ksl_html *html, size_t place, size_t places, double share)
{
	int from = (int)(place * WIDTH / places), to = (int)((place + 1) * WIDTH / places);
	int width = to - from > 3 ? to - from - 1 : to - from;
	int height = KSL_MAX((int)lround(share * HEIGHT), 1);

	ksl_html_markup(html, "M%d %dv-%dh%dv%dz", LEFT + from, BOTTOM, height, width, height);
}

static void end_chart(struct ksl_html *html, struct ksl_label first, struct ksl_label last)
{
	ksl_html_markup(html, "\"/>");
	write_label(html, LEFT, BOTTOM + 14, "start", first);
	write_label(html, LEFT + WIDTH, BOTTOM + 14, "end", last);
	ksl_html_markup(html, "</svg></figure>\n");
}

bool ksl_html_draw_histogram(struct ksl_html *html, const struct ksl_charted *charted)
{
	size_t first = ksl_histogram_bucket(charted->min),
	       last = ksl_histogram_bucket(charted->max);
	enum ksl_unit unit = unit_of(charted->series);
	struct ksl_histogram histogram = {0};
	uint64_t largest = 1;

	if (!ksl_series_histogram(charted->series, charted->selection, &histogram))
		return false;
	for (size_t i = first; i <= last; i++)
		largest = KSL_MAX(largest, histogram.counts[i]);
	begin_chart(html, charted, "Samples by duration, on log scales", ksl_format_count(largest));
	for (size_t i = first; i <= last; i++) {
		if (histogram.counts[i])
			draw_bar(html, i - first, last - first + 1,
				 log1p((double)histogram.counts[i]) / log1p((double)largest));
	}
	end_chart(html, ksl_format_duration((double)ksl_histogram_low(first), unit),
		  ksl_format_duration((double)ksl_histogram_high(last), unit));
	return true;
}

bool ksl_html_draw_over_time(struct ksl_html *html, const struct ksl_charted *charted)
{
	const struct ksl_series *series = charted->series;
	const struct ksl_selection *selection = charted->selection;
	const struct ksl_summary *summary = &series->analysis->summary;
	int64_t from = selection ? KSL_MAX(summary->start, selection->from) : summary->start;
	int64_t to = selection ? KSL_MIN(summary->end, selection->to) : summary->end;
	size_t longest[BINS];

	if (ksl_analysis_is_summary(series->analysis) || to < from)
		return true;

	uint64_t span = (uint64_t)to - (uint64_t)from, width = span / BINS + 1;
	size_t bins = (size_t)(span / width) + 1;
	struct ksl_peaks *peaks = ksl_peaks_new(series, selection, KSL_ONE_LANE);

	if (!peaks)
		return false;
	ksl_peaks_find(peaks, 0, from, (int64_t)width, bins, longest);
	ksl_peaks_free(peaks);
	begin_chart(html, charted, "The longest samples over time",
		    ksl_format_duration((double)charted->max, summary->unit));
	for (size_t i = 0; i < bins; i++) {
		if (longest[i] != KSL_NO_SAMPLE)
			draw_bar(html, i, bins,
				 (double)ksl_series_sample(series, longest[i]).duration /
					 (double)KSL_MAX(charted->max, 1));
	}
	end_chart(html, ksl_format_time(from, summary->unit, KSL_MICROSECONDS),
		  ksl_format_time(to, summary->unit, KSL_MICROSECONDS));
	return true;
}

static double path_position(const struct ksl_sample *sample, int64_t time)
{
	return ((double)time - (double)sample->start) / (double)sample->duration * PATH_WIDTH;
}

/* The steps of the causes from `first` to before `end`. */
static void draw_lane(struct ksl_html *html, const struct ksl_explanation *explanation,
		      size_t first, size_t end)
{
	bool filled[PATH_WIDTH + 1] = {0};

	for (size_t i = 0; i < explanation->step_count; i++) {
		const struct ksl_path_step *step = &explanation->path[i];
		double from = fmax(path_position(&explanation->sample, step->start), 0);
		double to = fmin(path_position(&explanation->sample, step->end), PATH_WIDTH);

		if (step->cause < first || step->cause >= end)
			continue;
		for (int x = (int)from; x < to; x++)
			filled[x] = true;
	}
	ksl_html_markup(
		html,
		"<svg viewBox=\"0 0 %d 1\" preserveAspectRatio=\"none\" aria-hidden=\"true\">"
		"<rect width=\"%d\" height=\"1\"/><path d=\"",
		PATH_WIDTH, PATH_WIDTH);
	for (int x = 0, from = 0; x <= PATH_WIDTH; x++) {
		if (filled[x])
			continue;
		if (from < x)
			ksl_html_markup(html, "M%d 0H%dV1H%dz", from, x, from);
		from = x + 1;
	}
	ksl_html_markup(html, "\"/></svg>\n");
}

void ksl_html_draw_path(struct ksl_html *html, const struct ksl_explanation *explanation)
{
	const struct ksl_sample *sample = &explanation->sample;
	size_t count = explanation->cause_count;
	size_t named = count > MOST_LANES ? MOST_LANES - 1 : count;

	if (!count || sample->duration <= 0)
		return;
	ksl_html_markup(html, "<figure class=\"path\">\n");
	for (size_t i = 0; i < named; i++) {
		fprintf(html->text, "%s: %s\n", explanation->causes[i].label,
			ksl_format_share(explanation->causes[i].share).text);
		draw_lane(html, explanation, i, i + 1);
	}
	if (named < count) {
		fprintf(html->text, "%zu smaller causes\n", count - named);
		draw_lane(html, explanation, named, count);
	}
	ksl_html_markup(
		html,
		"<figcaption class=\"axis\"><span>0</span><span>the critical path</span>"
		"<span>%s</span></figcaption></figure>\n",
		ksl_format_duration((double)sample->duration, unit_of(sample->series)).text);
}

static bool explain(struct ksl_html *html, const struct ksl_sample *sample, const char *prefix)
{
	struct ksl_explanation *explanation = ksl_explain(sample, NULL);

	if (!explanation)
		return false;
	ksl_html_markup(html, "<article>\n");
	ksl_html_next_is(html, "h3");
	fputs(prefix, html->text);

	bool written = ksl_explanation_write(explanation, html->text);

	ksl_html_draw_path(html, explanation);
	ksl_html_markup(html, "</article>\n");
	ksl_explanation_free(explanation);
	return written;
}

bool ksl_html_explain_worst(struct ksl_html *html, const struct ksl_charted *charted, bool several)
{
	struct ksl_sample worst[MOST_EXPLAINED];
	size_t count = several ? MOST_EXPLAINED : 1;

	if (!charted->series->analysis->system.history)
		return true;

	bool written = ksl_series_worst(charted->series, charted->selection, worst, &count);

	for (size_t i = 0; written && i < count; i++)
		written = explain(html, &worst[i], charted->prefix);
	return written;
}
