/* SPDX-License-Identifier: LGPL-2.1-only */

/* The lines that perf script prints: samples, its other records, and the frames of call chains. */
#ifndef KSL_TEXT_SCRIPT_COLUMNS_H
#define KSL_TEXT_SCRIPT_COLUMNS_H

#include "libcore/base/text.h"
#include "readers/text/columns.h"

enum ksl_script_kind {
	KSL_SCRIPT_NO_RECORD,
	KSL_SCRIPT_TRACEPOINT,
	KSL_SCRIPT_LOSS,  /* the body is the count */
	KSL_SCRIPT_OTHER, /* a counter's sample, or a record of perf's own */
};

struct ksl_script_line {
	struct ksl_columns columns; /* the CPU may be KSL_NO_CPU. The body follows the name */
	struct ksl_text system, name;
};

struct ksl_script_frame {
	struct ksl_text address, symbol; /* the latter is empty if perf did not know it */
	bool is_kernel;
};

enum ksl_script_kind ksl_read_script_line(struct ksl_text text, struct ksl_script_line *line);
/* "ffffffff81c5df78 __schedule+0x88 ([kernel.kallsyms])" */
bool ksl_read_script_frame(struct ksl_text text, struct ksl_script_frame *frame);

#endif
