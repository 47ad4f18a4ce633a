// SPDX-License-Identifier: LGPL-2.1-only
#include "libcore/report/html.h"

#define MOST_WARNINGS 10

static const char head[] =
	"<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
	"<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
	"<meta http-equiv=\"Content-Security-Policy\""
	" content=\"default-src 'none'; style-src 'unsafe-inline'\">\n"
	"<style>\n"
	"body{font:15px/1.45 system-ui,sans-serif;color:#1b1f24;background:#fff;max-width:62rem;"
	"margin:0 auto;padding:1rem;overflow-wrap:anywhere}\n"
	"h1{font-size:1.4rem}h3{font-size:1rem;margin:.3rem 0}p{margin:.2rem 0}\n"
	"h2{font-size:1.15rem;margin:2rem 0 .5rem;padding-top:.6rem;border-top:1px solid #bbb}\n"
	".lead{font-size:1.15rem;font-weight:600;margin-bottom:.8rem}\n"
	".runs,footer,figcaption{color:#505862;font-size:.87rem}.runs,nav,footer{margin:1rem 0}\n"
	"nav a{display:inline-block;margin:.2rem .8rem .2rem 0;color:#1f5fa8}\n"
	".table{overflow-x:auto;margin:.5rem 0}\n"
	"table{border-collapse:collapse;font-size:.87rem;font-variant-numeric:tabular-nums}\n"
	"th,td{padding:.15rem .5rem;text-align:left;border-bottom:1px solid #e2e5e9;"
	"white-space:nowrap}\n"
	".number{text-align:right}.long{white-space:normal;min-width:12em}\n"
	"article{border-left:4px solid #bbb;padding:.1rem 0 .1rem .7rem;margin:1rem 0}\n"
	".broken{border-color:#b3261e}.broken>h3{color:#b3261e}\n"
	".unproven{border-color:#8a5a00}.unproven>h3{color:#8a5a00}\n"
	".holds{border-color:#1b6e35}.holds>h3{color:#1b6e35}\n"
	".charts{display:grid;grid-template-columns:repeat(auto-fill,minmax(min(100%,20rem),1fr));"
	"gap:0 1.5rem}\n"
	"figure{margin:.6rem 0}svg{display:block;width:100%;fill:#1f5fa8}\n"
	"text{font-size:11px;fill:#505862}line{stroke:#ccd}\n"
	".path p{font-size:.87rem;margin:.2rem 0 0}.path svg{height:12px}.path rect{fill:#e9ecf0}\n"
	".axis{display:flex;justify-content:space-between}\n"
	"@media screen and (max-width:40rem){body{padding:.6rem}table{font-size:.75rem}"
	"th,td{padding:.15rem .25rem}"
	"section>.table tr>:first-child{position:sticky;left:0;background:#fff}}\n"
	"@media print{body{font-size:10pt;max-width:none;padding:0}nav{display:none}"
	"table{font-size:7.5pt}th,td{padding:.1rem .25rem}.long{min-width:6em}"
	".table{overflow:visible}.charts{grid-template-columns:1fr 1fr}"
	"article,figure,tr{break-inside:avoid}h2,h3{break-after:avoid}}\n"
	"</style>\n";

static void write_text_so_far(struct ksl_html *html)
{
	for (const char *line = ksl_capture_take(&html->captured);
	     *(line += strspn(line, " \n"));) {
		const char *element = html->next_element ? html->next_element : "p";
		size_t length = strcspn(line, "\n");

		fprintf(html->stream, "<%s>", element);
		ksl_markup_write((struct ksl_text){line, length}, html->stream);
		fprintf(html->stream, "</%s>\n", element);
		html->next_element = NULL;
		line += length;
	}
}

void ksl_html_markup(struct ksl_html *html, const char *format, ...)
{
	va_list arguments;

	write_text_so_far(html);
	va_start(arguments, format);
	vfprintf(html->stream, format, arguments);
	va_end(arguments);
}

void ksl_html_words(struct ksl_html *html, const char *words)
{
	write_text_so_far(html);
	ksl_markup_write_string(words, html->stream);
}

void ksl_html_next_is(struct ksl_html *html, const char *element)
{
	write_text_so_far(html);
	html->next_element = element;
}

static const char *class_of(enum ksl_alignment alignment, const char *cell)
{
	enum { WRAPS_FROM = 24 };

	if (alignment == KSL_ALIGN_RIGHT)
		return " class=\"number\"";
	return strlen(cell) >= WRAPS_FROM ? " class=\"long\"" : "";
}

static void write_row(struct ksl_html *html, const struct ksl_columns *columns,
		      const size_t *widths, const char *const *row, const char *element)
{
	ksl_html_markup(html, "<tr>");
	for (size_t i = 0; i < columns->count; i++) {
		if (!widths[i])
			continue;
		ksl_html_markup(html, "<%s%s>", element,
				class_of(columns->items[i].alignment, row[i]));
		ksl_html_words(html, row[i]);
		ksl_html_markup(html, "</%s>", element);
	}
	ksl_html_markup(html, "</tr>\n");
}

static void write_table(const struct ksl_columns *columns, const size_t *widths, void *context)
{
	struct ksl_html *html = context;
	const char *row[KSL_MAX_COLUMNS] = {0};
	bool has_titles = false;

	if (!columns->cells.count)
		return;
	for (size_t i = 0; i < columns->count; i++) {
		row[i] = columns->items[i].title;
		has_titles |= *row[i] != '\0';
	}
	ksl_html_markup(html, "<div class=\"table\"><table>\n");
	if (has_titles) {
		ksl_html_markup(html, "<thead>");
		write_row(html, columns, widths, row, "th");
		ksl_html_markup(html, "</thead>");
	}
	for (size_t offset = 0; ksl_columns_next_row(columns, &offset, row);)
		write_row(html, columns, widths, row, "td");
	ksl_html_markup(html, "</table></div>\n");
}

bool ksl_html_open(struct ksl_html *html, FILE *stream)
{
	*html = (struct ksl_html){.stream = stream};
	if (!ksl_capture_begin(&html->captured))
		return false;
	html->text = html->captured.stream;
	ksl_columns_divert(html->text, write_table, html);
	return true;
}

bool ksl_html_close(struct ksl_html *html)
{
	write_text_so_far(html);
	ksl_columns_divert(NULL, NULL, NULL);
	return ksl_capture_end(&html->captured);
}

void ksl_html_begin_page(struct ksl_html *html, const char *title, const struct ksl_analysis *run)
{
	ksl_html_markup(html, "%s", head);
	ksl_html_next_is(html, "title");
	fprintf(html->text, "%s %s\n", title, ksl_analysis_summary(run)->file);
	ksl_html_markup(html, "</head>\n<body>\n");
	ksl_html_next_is(html, "h1");
	fprintf(html->text, "%s %s\n", title, ksl_analysis_summary(run)->file);
}

void ksl_html_end_page(struct ksl_html *html)
{
	ksl_html_markup(html, "<footer>Written by kslatency %s</footer>\n</body>\n</html>\n",
			ksl_version());
}

void ksl_html_write_warnings(struct ksl_html *html, const struct ksl_analysis *run)
{
	const struct ksl_summary *summary = ksl_analysis_summary(run);

	for (size_t i = 0; i < KSL_MIN(summary->warning_count, MOST_WARNINGS); i++)
		fprintf(html->text, "Warning: %s: %s\n", summary->file, summary->warnings[i]);
	if (summary->warning_count > MOST_WARNINGS)
		fprintf(html->text, "... and %zu more\n", summary->warning_count - MOST_WARNINGS);
}
