// SPDX-License-Identifier: LGPL-2.1-only
#include "cli/terminal.h"

#include <stdarg.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#define FIRST_DRAW_MS 300
#define REDRAW_MS 100
#define BAR "##############################"
#define BAR_WIDTH ((int)sizeof(BAR) - 1)
#define USUAL_LINES 24
#define USUAL_COLUMNS 80

void warning(const char *format, ...)
{
	struct ksl_error text;
	va_list arguments;

	va_start(arguments, format);
	ksl_error_vset(&text, format, arguments);
	va_end(arguments);
	fprintf(stderr, "kslatency: warning: %s\n", text.message);
}

int64_t now_ms(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return (int64_t)now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

struct progress_bar progress_bar_start(const char *title)
{
	return (struct progress_bar){.title = title,
				     .enabled = isatty(STDERR_FILENO),
				     .next_draw_ms = now_ms() + FIRST_DRAW_MS};
}

/* For work that writes to `stream`. It keeps off a screen that the results or a pager may use. */
static struct progress_bar progress_bar_start_beside(const char *title, FILE *stream)
{
	struct progress_bar bar = progress_bar_start(title);
	struct stat file;

	if (fstat(fileno(stream), &file) != 0 || !S_ISREG(file.st_mode))
		bar.enabled = false;
	return bar;
}

bool progress_bar_update(double done, void *context)
{
	struct progress_bar *bar = context;

	if (bar->enabled && now_ms() >= bar->next_draw_ms) {
		fprintf(stderr, "\r%s [%-*.*s] %3d%%", bar->title, BAR_WIDTH,
			(int)(done * BAR_WIDTH), BAR, (int)(done * 100));
		bar->shown = true;
		bar->next_draw_ms = now_ms() + REDRAW_MS;
	}
	return true;
}

void progress_bar_clear(struct progress_bar *bar)
{
	if (bar->shown)
		fputs("\r\033[K", stderr);
	bar->shown = false;
}

bool stage_bars_update(enum ksl_stage stage, double done, void *context)
{
	struct stage_bars *bars = context;

	if (stage != bars->stage) {
		progress_bar_clear(&bars->bar);
		bars->stage = stage;
		if (stage == KSL_STAGE_BLAME)
			bars->bar = progress_bar_start("Adding up causes");
		else if (stage == KSL_STAGE_EXPLAIN)
			bars->bar = progress_bar_start_beside("Explaining", bars->results);
		else if (stage == KSL_STAGE_LIST)
			bars->bar = progress_bar_start_beside("Listing", bars->results);
		else
			bars->bar.enabled = false;
	}
	return progress_bar_update(done, &bars->bar);
}

struct terminal_size terminal_size(FILE *stream)
{
	struct winsize size;

	if (ioctl(fileno(stream), TIOCGWINSZ, &size) != 0)
		return (struct terminal_size){0};
	/* A serial console has no size. */
	return (struct terminal_size){size.ws_row ? size.ws_row : USUAL_LINES,
				      size.ws_col ? size.ws_col : USUAL_COLUMNS};
}
