/* SPDX-License-Identifier: LGPL-2.1-only */

/*
 * An exit holds both times, so recursion, migration, loss and tracing_thresh cannot spoil a sample.
 * Entries are kept only to tell which calls are open.
 */
#include "libcore/metrics/keyed.h"

enum { FUNCTION, DEPTH, CALL_TIME, RETURN_TIME };

/* Forgets the thread's calls from the event's depth on: they have returned. */
static void unwind(struct ksl_binding *binding, const struct ksl_event *event)
{
	struct ksl_starts *calls = ksl_starts_of(binding);
	int64_t depth = ksl_bound_number(binding, event, DEPTH);
	struct ksl_start returned;

	ksl_starts_key(calls, event->pid, event->pid > 0 ? KSL_NO_CPU : event->cpu);
	for (const struct ksl_start *call; (call = ksl_starts_find(calls)) && call->value >= depth;)
		ksl_starts_take(calls, &returned);
}

static void on_call(struct ksl_binding *binding, const struct ksl_event *event)
{
	uint32_t row = ksl_row_of_function(binding, event, FUNCTION);
	struct ksl_start call = {.mark = ksl_mark_at(event),
				 .subject = ksl_subject_at(binding->listener->system, event, row),
				 .value = ksl_bound_number(binding, event, DEPTH)};

	unwind(binding, event);
	ksl_starts_open(ksl_starts_of(binding), binding->listener->series, KSL_NEST, call);
}

static void on_return(struct ksl_binding *binding, const struct ksl_event *event)
{
	uint64_t duration = (uint64_t)ksl_bound_number(binding, event, RETURN_TIME) -
			    (uint64_t)ksl_bound_number(binding, event, CALL_TIME);
	uint32_t row = ksl_row_of_function(binding, event, FUNCTION);

	unwind(binding, event);
	ksl_add_duration(binding->listener->series, event, (int64_t)duration,
			 ksl_subject_at(binding->listener->system, event, row));
}

static const struct ksl_hook hooks[] = {
	{"funcgraph_entry", on_call, {"*func", "?depth"}},
	{"funcgraph_exit", on_return, {"*func", "?depth", "calltime", "rettime"}},
	{0},
};

const struct ksl_listener_kind ksl_function_listener = {
	KSL_THREAD_LISTENER(hooks),
	.finish = ksl_keyed_list_in_threads,
};
