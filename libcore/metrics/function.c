/* SPDX-License-Identifier: LGPL-2.1-only */

/*
 * An exit holds both times, so recursion, migration, loss and tracing_thresh cannot spoil a sample.
 * Entries are kept only to tell which calls are open.
 */
#include "libcore/metrics/keyed.h"

enum { FUNCTION, DEPTH, CALL_TIME, RETURN_TIME };

/* Forgets the thread's calls from the event's depth on: they have returned. */
static void unwind(struct ksl_tap *tap, const struct ksl_event *event)
{
	struct ksl_starts *calls = ksl_starts_of(tap);
	int64_t depth = ksl_tap_number(tap, event, DEPTH);
	struct ksl_start returned;

	ksl_starts_key(calls, event->pid, event->pid > 0 ? KSL_NO_CPU : event->cpu);
	for (const struct ksl_start *call; (call = ksl_starts_find(calls)) && call->value >= depth;)
		ksl_starts_take(calls, &returned);
}

static void on_call(struct ksl_tap *tap, const struct ksl_event *event)
{
	uint32_t row = ksl_row_of_function(tap, event, FUNCTION);
	struct ksl_start call = {.mark = ksl_mark_at(event),
				 .subject = ksl_subject_at(tap->meter.analysis, event, row),
				 .value = ksl_tap_number(tap, event, DEPTH)};

	unwind(tap, event);
	ksl_starts_open(ksl_starts_of(tap), tap->meter.series, KSL_NEST, call);
}

static void on_return(struct ksl_tap *tap, const struct ksl_event *event)
{
	uint64_t duration = (uint64_t)ksl_tap_number(tap, event, RETURN_TIME) -
			    (uint64_t)ksl_tap_number(tap, event, CALL_TIME);
	uint32_t row = ksl_row_of_function(tap, event, FUNCTION);

	unwind(tap, event);
	ksl_add_duration(tap->meter.series, event, (int64_t)duration,
			 ksl_subject_at(tap->meter.analysis, event, row));
}

static const struct ksl_hook hooks[] = {
	{"funcgraph_entry", on_call, {"*func", "?depth"}},
	{"funcgraph_exit", on_return, {"*func", "?depth", "calltime", "rettime"}},
	{0},
};

const struct ksl_analyser ksl_function_analyser = {
	KSL_KEYED_ANALYSER(hooks),
	.finish = ksl_keyed_list_in_threads,
};
