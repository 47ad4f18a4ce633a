// SPDX-License-Identifier: LGPL-2.1-only
#include "libcore/metrics/keyed.h"

enum { FUNCTION };

/* Keyed by the worker, because the work can be freed or queued again while it runs. */
static void set_key(struct ksl_binding *binding, const struct ksl_event *event)
{
	ksl_starts_key(ksl_starts_of(binding), event->pid,
		       event->pid > 0 ? KSL_NO_CPU : event->cpu);
}

static void on_start(struct ksl_binding *binding, const struct ksl_event *event)
{
	set_key(binding, event);
	/* A bottom-half work runs in a softirq, which can interrupt another work. */
	ksl_keyed_open(binding, event,
		       event->flags.bits & KSL_FLAG_SOFTIRQ ? KSL_NEST : KSL_REPLACE,
		       ksl_row_of_function(binding, event, FUNCTION));
}

static void on_end(struct ksl_binding *binding, const struct ksl_event *event)
{
	struct ksl_start start;

	set_key(binding, event);
	if (ksl_keyed_take(binding, event, KSL_UNKNOWN_ROW, &start))
		ksl_add_in_thread(binding->listener->series, start.mark, ksl_mark_at(event),
				  start.subject);
}

static const struct ksl_hook hooks[] = {
	{"workqueue_execute_start", on_start, {"*function"}},
	{"workqueue_execute_end", on_end, {0}},
	{0},
};

const struct ksl_listener_kind ksl_workqueue_listener = {
	KSL_THREAD_LISTENER(hooks),
	.finish = ksl_keyed_list_in_threads,
};
