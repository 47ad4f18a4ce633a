// SPDX-License-Identifier: LGPL-2.1-only
#include "libcore/metrics/keyed.h"

enum { FUNCTION };

/* Keyed by the worker, because the work can be freed or queued again while it runs. */
static void set_key(struct ksl_tap *tap, const struct ksl_event *event)
{
	ksl_starts_key(ksl_starts_of(tap), event->pid, event->pid > 0 ? KSL_NO_CPU : event->cpu);
}

static void on_start(struct ksl_tap *tap, const struct ksl_event *event)
{
	set_key(tap, event);
	/* A bottom-half work runs in a softirq, which can interrupt another work. */
	ksl_keyed_open(tap, event, event->flags.bits & KSL_FLAG_SOFTIRQ ? KSL_NEST : KSL_REPLACE,
		       ksl_row_of_function(tap, event, FUNCTION));
}

static void on_end(struct ksl_tap *tap, const struct ksl_event *event)
{
	struct ksl_start start;

	set_key(tap, event);
	if (ksl_keyed_take(tap, event, KSL_UNKNOWN_ROW, &start))
		ksl_add_in_thread(tap->meter.series, start.mark, ksl_mark_at(event), start.subject);
}

static const struct ksl_hook hooks[] = {
	{"workqueue_execute_start", on_start, {"*function"}},
	{"workqueue_execute_end", on_end, {0}},
	{0},
};

const struct ksl_analyser ksl_workqueue_analyser = {
	KSL_KEYED_ANALYSER(hooks),
	.finish = ksl_keyed_list_in_threads,
};
