// SPDX-License-Identifier: LGPL-2.1-only
#include "libcore/metrics/keyed.h"

enum { WORK, FUNCTION };

/* Cancelling leaves no event, so the latest queueing wins, and none is listed as an open wait. */
static void on_queue(struct ksl_tap *tap, const struct ksl_event *event)
{
	ksl_starts_key_field(ksl_starts_of(tap), event, &tap->fields[WORK]);
	ksl_starts_open(ksl_starts_of(tap), tap->meter.series, KSL_REPLACE,
			(struct ksl_start){.mark = ksl_mark_at(event)});
}

static void on_start(struct ksl_tap *tap, const struct ksl_event *event)
{
	struct ksl_start queued;

	ksl_starts_key_field(ksl_starts_of(tap), event, &tap->fields[WORK]);
	if (ksl_starts_take(ksl_starts_of(tap), &queued))
		ksl_series_add(tap->meter.series, queued.mark, ksl_mark_at(event),
			       ksl_subject_at(tap->meter.analysis, event,
					      ksl_row_of_function(tap, event, FUNCTION)));
	else
		ksl_series_drop(tap->meter.series, KSL_DROP_NO_START);
}

static const struct ksl_hook hooks[] = {
	{"workqueue_queue_work", on_queue, {"*work"}},
	{"workqueue_execute_start", on_start, {"*work", "*function"}},
	{0},
};

const struct ksl_analyser ksl_workqueue_delay_analyser = {
	KSL_KEYED_ANALYSER(hooks),
	.finish = ksl_keyed_drop_unfinished,
};
