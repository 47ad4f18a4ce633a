// SPDX-License-Identifier: LGPL-2.1-only
#include "libcore/report/csv.h"

#include <string.h>

static void write_text(FILE *stream, const char *text)
{
	char first = text[strspn(text, " ")];
	bool formula = first && strchr("=+-@", first);

	/* Where the comma is the decimal mark, spreadsheets split cells at semicolons. */
	if (!formula && !strpbrk(text, "\",;")) {
		fputs_unlocked(text, stream);
		return;
	}
	fputs_unlocked(formula ? "\"'" : "\"", stream);
	for (const char *at = text; *at; at++) {
		if (*at == '"')
			putc_unlocked('"', stream);
		putc_unlocked(*at, stream);
	}
	putc_unlocked('"', stream);
}

void ksl_csv_header(FILE *stream, const struct ksl_values *values)
{
	for (size_t i = 0; i < values->count; i++)
		fprintf(stream, "%s%c", values->items[i].key, i + 1 < values->count ? ',' : '\n');
}

void ksl_csv_line(FILE *stream, const struct ksl_values *values)
{
	for (size_t i = 0; i < values->count; i++) {
		const struct ksl_value *value = &values->items[i];

		if (value->kind == KSL_VALUE_TEXT)
			write_text(stream, value->text);
		else if (value->kind != KSL_VALUE_NONE)
			fputs_unlocked(value->digits.text, stream);
		putc_unlocked(i + 1 < values->count ? ',' : '\n', stream);
	}
}
