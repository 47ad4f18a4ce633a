/* SPDX-License-Identifier: LGPL-2.1-only */

/* What goes to standard error beside the results. */
#ifndef KSL_CLI_TERMINAL_H
#define KSL_CLI_TERMINAL_H

#include "libcore/base/error.h"

KSL_PRINTF(1) void warning(const char *format, ...);

/* Shows only on a terminal, and only once the work has taken a moment. */
struct progress_bar {
	const char *title;
	bool enabled, shown;
	int64_t next_draw_ms;
};

struct progress_bar progress_bar_start(const char *title);
/* For work that writes to `stream`. It keeps off a screen that the results or a pager may use. */
struct progress_bar progress_bar_start_beside(const char *title, FILE *stream);
/* A ksl_progress, whose context is the bar. */
bool progress_bar_update(double done, void *context);
void progress_bar_clear(struct progress_bar *bar);

/* The height of the terminal that `stream` writes to, or 0 if it is none. */
int terminal_lines(FILE *stream);

#endif
