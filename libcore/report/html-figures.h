/* SPDX-License-Identifier: LGPL-2.1-only */

/* The drawings of a page. Their size does not grow with the trace. False when memory runs out. */
#ifndef KSL_HTML_FIGURES_H
#define KSL_HTML_FIGURES_H

#include "libcore/report/html.h"

struct ksl_charted {
	const struct ksl_series *series;
	const struct ksl_selection *selection;
	const char *prefix; /* of the captions: "", "Before: " */
	int64_t min, max;   /* of the axes of durations, which two runs share */
};

bool ksl_html_draw_histogram(struct ksl_html *html, const struct ksl_charted *charted);
/* Nothing for a summary, which has no times. */
bool ksl_html_draw_over_time(struct ksl_html *html, const struct ksl_charted *charted);
void ksl_html_draw_path(struct ksl_html *html, const struct ksl_explanation *explanation);
/* The worst samples with their paths. Nothing without a history. */
bool ksl_html_explain_worst(struct ksl_html *html, const struct ksl_charted *charted, bool several);

#endif
