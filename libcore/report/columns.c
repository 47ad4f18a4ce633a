// SPDX-License-Identifier: LGPL-2.1-only
#include "libcore/report/columns.h"

#include "libcore/base/decimal.h"

#include <assert.h>
#include <locale.h>
#include <wchar.h>

#define GUTTER 2

static _Thread_local struct {
	const FILE *stream;
	ksl_columns_writer *write;
	void *context;
} diverted;

void ksl_columns_divert(const FILE *stream, ksl_columns_writer *write, void *context)
{
	diverted.stream = stream;
	diverted.write = write;
	diverted.context = context;
}

static size_t unicode_width(const char *text)
{
	locale_t utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0);

	if (!utf8)
		return strlen(text);
	locale_t before = uselocale(utf8);
	mbstate_t state = {0};
	size_t width = 0;
	wchar_t character;

	while (text && mbsrtowcs(&character, &text, 1, &state) == 1) {
		int cells = wcwidth(character);

		width += cells < 0 ? 1 : (size_t)cells;
	}
	uselocale(before);
	freelocale(utf8);
	return width;
}

size_t ksl_display_width(const char *text)
{
	size_t ascii = 0;

	while (text[ascii] && (unsigned char)text[ascii] < 0x80)
		ascii++;
	return text[ascii] ? ascii + unicode_width(text + ascii) : ascii;
}

void ksl_columns_add(struct ksl_columns *columns, const char *title, enum ksl_alignment alignment)
{
	assert(columns->count < KSL_MAX_COLUMNS);
	columns->items[columns->count].title = title;
	columns->items[columns->count++].alignment = alignment;
}

void ksl_columns_cell(struct ksl_columns *columns, const char *text)
{
	ksl_buffer_add(&columns->cells, text, strlen(text) + 1);
}

bool ksl_columns_next_row(const struct ksl_columns *columns, size_t *offset, const char **row)
{
	for (size_t i = 0; i < columns->count; i++) {
		if (*offset >= columns->cells.count)
			return false;
		row[i] = columns->cells.items + *offset;
		*offset += strlen(row[i]) + 1;
	}
	return true;
}

static void write_row(const struct ksl_columns *columns, const size_t *widths,
		      const char *const *row, FILE *stream)
{
	size_t spaces = 0; /* held back, so that no line ends in any */
	bool written = false;

	for (size_t i = 0; i < columns->count; i++) {
		if (!widths[i])
			continue;
		size_t padding = widths[i] - ksl_display_width(row[i]);
		size_t after = columns->items[i].alignment == KSL_ALIGN_LEFT ? padding : 0;

		spaces += GUTTER + padding - after;
		if (*row[i]) {
			for (; spaces; spaces--)
				putc_unlocked(' ', stream);
			fputs_unlocked(row[i], stream);
			written = true;
		}
		spaces += after;
	}
	if (written)
		putc_unlocked('\n', stream);
}

static void write_rows(const struct ksl_columns *columns, FILE *stream)
{
	size_t widths[KSL_MAX_COLUMNS] = {0};
	const char *row[KSL_MAX_COLUMNS];

	for (size_t offset = 0; ksl_columns_next_row(columns, &offset, row);) {
		for (size_t i = 0; i < columns->count; i++) {
			size_t width = ksl_display_width(row[i]);

			widths[i] = KSL_MAX(widths[i], width);
		}
	}
	for (size_t i = 0; i < columns->count; i++) {
		row[i] = columns->items[i].title;
		if (widths[i])
			widths[i] = KSL_MAX(widths[i], ksl_display_width(row[i]));
	}
	if (diverted.write && stream == diverted.stream) {
		diverted.write(columns, widths, diverted.context);
		return;
	}
	write_row(columns, widths, row, stream);
	for (size_t offset = 0; ksl_columns_next_row(columns, &offset, row);)
		write_row(columns, widths, row, stream);
}

bool ksl_columns_write(struct ksl_columns *columns, FILE *stream)
{
	bool whole = !columns->cells.failed;

	if (whole)
		write_rows(columns, stream);
	ksl_buffer_release(&columns->cells);
	return whole;
}

void ksl_write_left_out(FILE *stream, size_t count, const char *noun)
{
	if (count)
		fprintf(stream, "  ... %s more %s%s left out (--top all shows everything)\n",
			ksl_format_count(count).text, noun, ksl_plural(count));
}

void ksl_write_drops(FILE *stream, const struct ksl_drop *drops, size_t count)
{
	for (size_t i = 0; i < count; i++)
		fprintf(stream, " %s (%s)%c", ksl_format_count(drops[i].count).text,
			drops[i].reason, i + 1 < count ? ',' : '\n');
}
