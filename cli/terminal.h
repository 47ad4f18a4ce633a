/* SPDX-License-Identifier: LGPL-2.1-only */

/* What goes to standard error beside the results. */
#ifndef KSL_CLI_TERMINAL_H
#define KSL_CLI_TERMINAL_H

#include "libcore/base/error.h"

KSL_PRINTF(1) void warning(const char *format, ...);
/* On a clock that never jumps. */
int64_t now_ms(void);

/* Shows only on a terminal, and only once the work has taken a moment. */
struct progress_bar {
	const char *title;
	bool enabled, shown;
	int64_t next_draw_ms;
};

struct progress_bar progress_bar_start(const char *title);
/* A ksl_progress, whose context is the bar. */
bool progress_bar_update(double done, void *context);
void progress_bar_clear(struct progress_bar *bar);

/* A bar for each stage of writing. Start with only `results` set. */
struct stage_bars {
	FILE *results;
	enum ksl_stage stage;
	struct progress_bar bar;
};

/* A ksl_stage_progress, whose context is the bars. */
bool stage_bars_update(enum ksl_stage stage, double done, void *context);

struct terminal_size {
	int lines, columns;
};

/* Of the terminal that `stream` writes to, or zeros if it is none. */
struct terminal_size terminal_size(FILE *stream);

#endif
