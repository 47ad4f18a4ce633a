/* SPDX-License-Identifier: LGPL-2.1-only */

/* The table of `watch`. It keeps to a terminal's last lines, and COMMAND's output scrolls above. */
#ifndef KSL_CLI_LIVE_TABLE_H
#define KSL_CLI_LIVE_TABLE_H

#include "cli/terminal.h"

/* Start with only `stream` and `selection` set. */
struct live_table {
	FILE *stream;
	const struct ksl_selection *selection;
	struct terminal_size reserved_in; /* zeros while it is not shown */
};

/* Whether the stream is a terminal that can show it. */
bool live_table_fits(FILE *stream);
/* `worst` may be NULL. */
void live_table_draw(struct live_table *table, const struct ksl_analysis *analysis,
		     const struct ksl_caught *worst, int64_t elapsed_ms);
void live_table_clear(struct live_table *table);

#endif
