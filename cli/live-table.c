// SPDX-License-Identifier: LGPL-2.1-only
#include "cli/live-table.h"

#include "libcore/base/text.h"

#include <stdlib.h>
#include <unistd.h>

#define ROWS 6
#define CAUSE_LINES 3
#define HEIGHT (2 + ROWS + CAUSE_LINES)
#define LEAST_LINES (HEIGHT + 4)
#define ROW_FORMAT "%-15.15s %-22.22s %11s %9s %9s %9s"

#define SAVE_CURSOR "\0337"
#define RESTORE_CURSOR "\0338"
#define CLEAR_BELOW "\033[J"
#define SCROLL_ALL "\033[r"
#define CUT_LINES "\033[?7l"
#define WRAP_LINES "\033[?7h"
#define INVERSE "\033[7m"
#define PLAIN "\033[m"

bool live_table_fits(FILE *stream)
{
	const char *kind = getenv("TERM");

	return terminal_size(stream).lines >= LEAST_LINES && kind && strcmp(kind, "dumb") != 0;
}

static void add_status(struct ksl_buffer *text, const struct ksl_summary *summary, int64_t seconds)
{
	ksl_buffer_printf(text, INVERSE " %d:%02d:%02d, %s events", (int)(seconds / 3600),
			  (int)(seconds / 60 % 60), (int)(seconds % 60),
			  ksl_format_count(summary->events).text);
	if (summary->gap_count)
		ksl_buffer_printf(text, ", events LOST %zu time%s", summary->gap_count,
				  ksl_plural(summary->gap_count));
	ksl_buffer_printf(text, ". Ctrl+C stops. " PLAIN "\r\n" ROW_FORMAT "\r\n", "metric", "row",
			  "count", "p99", "max", "open");
}

static struct ksl_label format_if(bool exists, int64_t duration)
{
	return exists ? ksl_format_duration((double)duration, KSL_UNIT_NS)
		      : (struct ksl_label){"-"};
}

static void add_row(struct ksl_buffer *text, const char *metric, const struct ksl_row *row)
{
	char name[64];

	snprintf(name, sizeof(name), row->pid == KSL_NO_PID ? "%s" : "%s-%d", row->name, row->pid);
	ksl_buffer_printf(text, ROW_FORMAT "\r\n", metric, name,
			  ksl_format_count(row->stats.count).text,
			  format_if(row->stats.count, row->percentiles.p99).text,
			  format_if(row->stats.count, row->stats.max).text,
			  format_if(row->open_count, row->longest_open).text);
}

static bool has_row_for(const struct ksl_table *table, const struct ksl_open_wait *wait)
{
	for (size_t i = 0; i < ksl_table_row_count(table); i++) {
		if (ksl_table_row(table, i)->longest_open == wait->at_least)
			return true;
	}
	return false;
}

/* A task that hangs before its first sample has no row in the table. Returns the lines taken. */
static size_t add_metric(struct ksl_buffer *text, const char *metric, const struct ksl_table *table,
			 size_t room)
{
	const struct ksl_open_wait *longest;
	size_t lines = 0;

	if (ksl_table_open_waits(table, &longest) &&
	    longest->at_least > ksl_table_all(table)->stats.max && !has_row_for(table, longest)) {
		add_row(text, metric,
			&(struct ksl_row){.name = longest->name,
					  .pid = longest->pid,
					  .open_count = 1,
					  .longest_open = longest->at_least});
		lines++;
	}
	for (size_t row = 0; lines < room && row < ksl_table_row_count(table); row++, lines++)
		add_row(text, metric, ksl_table_row(table, row));
	return lines;
}

/* The metrics share the rows. */
static void add_rows(struct ksl_buffer *text, const struct ksl_analysis *analysis,
		     const struct ksl_selection *selection)
{
	size_t metrics = KSL_MIN(ksl_analysis_series_count(analysis), ROWS), left = ROWS;

	for (size_t i = 0; i < metrics; i++) {
		const struct ksl_series *series = ksl_analysis_series(analysis, i);
		struct ksl_table *table = ksl_table_new(series, selection, KSL_BY_ROW);

		if (table)
			left -= add_metric(text, ksl_series_metric(series)->name, table,
					   left / (metrics - i));
		ksl_table_free(table);
	}
	while (left--)
		ksl_buffer_add_string(text, "\r\n");
}

/* Breaks lines between words. What does not fit on the last one is cut by the terminal. */
static void add_cause(struct ksl_buffer *text, const char *cause, size_t columns)
{
	for (int line = 1; line < CAUSE_LINES && strlen(cause) > columns; line++) {
		const char *space = memrchr(cause, ' ', columns + 1);

		if (!space)
			break;
		ksl_buffer_printf(text, "%.*s\r\n", (int)(space - cause), cause);
		cause = space + 1;
	}
	ksl_buffer_add_string(text, cause);
}

static void reserve_lines(struct ksl_buffer *text, int lines)
{
	for (int i = 0; i < HEIGHT; i++)
		ksl_buffer_add_string(text, "\033D"); /* down, in the same column */
	ksl_buffer_printf(text, "\033[%dA" SAVE_CURSOR "\033[1;%dr" RESTORE_CURSOR, HEIGHT,
			  lines - HEIGHT);
}

/* In one write, so that COMMAND's output cannot land in the middle. */
static void send_text(const struct live_table *table, struct ksl_buffer *text)
{
	fflush(table->stream);
	if (!text->failed && write(fileno(table->stream), text->items, text->count) < 0)
		text->failed = true;
	ksl_buffer_release(text);
}

void live_table_draw(struct live_table *table, const struct ksl_analysis *analysis,
		     const struct ksl_caught *worst, int64_t elapsed_ms)
{
	struct terminal_size size = terminal_size(table->stream);
	struct ksl_buffer text = {0};

	if (size.lines != table->reserved_in.lines || size.columns != table->reserved_in.columns)
		live_table_clear(table);
	/* A job in the background must leave the screen to the shell. */
	pid_t foreground = tcgetpgrp(fileno(table->stream));

	if (size.lines < LEAST_LINES || (foreground > 0 && foreground != getpgrp()))
		return;
	if (!table->reserved_in.lines)
		reserve_lines(&text, size.lines);
	table->reserved_in = size;
	ksl_buffer_printf(&text, SAVE_CURSOR CUT_LINES "\033[%d;1H" CLEAR_BELOW,
			  size.lines - HEIGHT + 1);
	add_status(&text, ksl_analysis_summary(analysis), elapsed_ms / 1000);
	add_rows(&text, analysis, table->selection);
	add_cause(&text, worst ? worst->cause : "No clip yet.", (size_t)size.columns);
	ksl_buffer_add_string(&text, WRAP_LINES RESTORE_CURSOR);
	send_text(table, &text);
}

void live_table_clear(struct live_table *table)
{
	struct ksl_buffer text = {0};

	if (!table->reserved_in.lines)
		return;
	ksl_buffer_add_string(&text, SAVE_CURSOR SCROLL_ALL RESTORE_CURSOR CLEAR_BELOW);
	send_text(table, &text);
	table->reserved_in = (struct terminal_size){0};
}
