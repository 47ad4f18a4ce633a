/* SPDX-License-Identifier: LGPL-2.1-only */

/* A page that needs no other file and no script. Its words are those of the plain text. */
#ifndef KSL_HTML_H
#define KSL_HTML_H

#include "libcore/report/columns.h"
#include "libcore/report/markup.h"

/*
 * A part of a page, on one thread. Each line that is written to `text` becomes a paragraph, and
 * each ksl_columns a table. It must not be moved.
 */
struct ksl_html {
	FILE *text;
	FILE *stream;
	struct ksl_captured captured;
	const char *next_element; /* NULL, or what the next line is in place of a paragraph */
};

/* Both are false when memory runs out. */
bool ksl_html_open(struct ksl_html *html, FILE *stream);
bool ksl_html_close(struct ksl_html *html);

/* Markup, after the text so far. Nothing from a trace or a user may be in it. */
KSL_PRINTF(2) void ksl_html_markup(struct ksl_html *html, const char *format, ...);
void ksl_html_words(struct ksl_html *html, const char *words);
/* Makes the next line of text an element such as "h2". */
void ksl_html_next_is(struct ksl_html *html, const char *element);

void ksl_html_begin_page(struct ksl_html *html, const char *title, const struct ksl_analysis *run);
void ksl_html_end_page(struct ksl_html *html);
/* The command prints them beside its results, which a page's reader does not see. */
void ksl_html_write_warnings(struct ksl_html *html, const struct ksl_analysis *run);

#endif
