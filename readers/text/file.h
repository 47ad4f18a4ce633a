/* SPDX-License-Identifier: LGPL-2.1-only */

/* What is known about an open text trace. */
#ifndef KSL_TEXT_FILE_H
#define KSL_TEXT_FILE_H

#include "libcore/event/source.h"
#include "readers/text/columns.h"
#include "readers/text/lines.h"
#include "readers/text/script.h"

struct ksl_text_file {
	struct ksl_text_input input;
	enum ksl_text_clock clock; /* that of most of the first events */
	bool has_tracer;	   /* other than nop, so that lines need not name an event */
	uint64_t title_lines;	   /* above the header */
	bool is_script;		   /* perf script printed it */
	struct ksl_script_facts script;

	/* These grow in the first walk. */
	struct ksl_map types;	  /* by name and fields */
	struct ksl_map instances; /* buffer n is entry n - 1 */
};

void *ksl_text_begin(struct ksl_trace *trace, struct ksl_cursor *cursor, struct ksl_error *error);
double ksl_text_progress(const void *state);
void ksl_text_end(void *state);

#endif
