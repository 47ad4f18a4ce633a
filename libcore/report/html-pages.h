/* SPDX-License-Identifier: LGPL-2.1-only */

/* The pages of `check` and `compare`, and their parts. False when memory runs out. */
#ifndef KSL_HTML_PAGES_H
#define KSL_HTML_PAGES_H

#include "libcore/report/comparisons.h"
#include "libcore/report/html.h"
#include "libcore/report/table-writer.h"
#include "libcore/report/writer.h"

bool ksl_html_write_section(struct ksl_html *html, const struct ksl_writing *writing,
			    const struct ksl_section *section, bool several_samples);
/* A link to the section of a metric, and the start of that, whose first line is its heading. */
void ksl_html_write_link(struct ksl_html *html, const struct ksl_series *series);
void ksl_html_begin_section(struct ksl_html *html, const struct ksl_series *series);

void ksl_verdicts_write_html(const struct ksl_verdicts *verdicts, struct ksl_html *html);
bool ksl_check_write_html(const struct ksl_write_job *job, const struct ksl_verdicts *verdicts);

/* Both runs' charts and worst samples. */
bool ksl_comparison_write_figures(struct ksl_html *html, const struct ksl_comparison *comparison,
				  const struct ksl_series *before, const struct ksl_series *after,
				  const struct ksl_selection *selection);
/* Nothing, and false, unless both runs have samples. */
bool ksl_comparison_write_headline(struct ksl_html *html, const struct ksl_comparison *comparison,
				   const struct ksl_series *after);

#endif
