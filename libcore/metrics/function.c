// SPDX-License-Identifier: LGPL-2.1-only

/* An exit holds both times, so recursion, migration, loss and tracing_thresh need no stack. */
#include "libcore/metrics/keyed.h"

enum { FUNCTION, CALL_TIME, RETURN_TIME };

static void on_return(struct ksl_tap *tap, const struct ksl_event *event)
{
	uint64_t duration = (uint64_t)ksl_tap_number(tap, event, RETURN_TIME) -
			    (uint64_t)ksl_tap_number(tap, event, CALL_TIME);
	uint32_t row = ksl_row_of_function(tap, event, FUNCTION);

	ksl_add_duration(tap->meter.series, event, (int64_t)duration,
			 ksl_subject_at(tap->meter.analysis, event, row));
}

static const struct ksl_hook hooks[] = {
	{"funcgraph_exit", on_return, {"*func", "calltime", "rettime"}},
	{0},
};

const struct ksl_analyser ksl_function_analyser = {KSL_KEYED_ANALYSER(hooks)};
