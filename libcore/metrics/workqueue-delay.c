/* SPDX-License-Identifier: LGPL-2.1-only */
#include "libcore/metrics/keyed.h"

enum { WORK, FUNCTION, POOL_CPU };

/* Cancelling leaves no event, so the latest queueing wins. */
static void on_queue(struct ksl_tap *tap, const struct ksl_event *event)
{
	bool stays =
		ksl_tap_has(tap, POOL_CPU) && ksl_tap_number(tap, event, POOL_CPU) == event->cpu;
	struct ksl_start start = {
		.mark = ksl_mark_at(event),
		.subject = {.row = ksl_tap_has(tap, FUNCTION)
					   ? ksl_row_of_function(tap, event, FUNCTION)
					   : ksl_series_row(tap->meter.series,
							    ksl_text_of("(none)")),
			    .prio = KSL_NO_PRIO,
			    .needs_all_cpus = !stays},
		.called_off = true,
	};

	ksl_starts_key_field(ksl_starts_of(tap), event, &tap->fields[WORK]);
	ksl_starts_open(ksl_starts_of(tap), tap->meter.series, KSL_REPLACE, start);
}

static void on_start(struct ksl_tap *tap, const struct ksl_event *event)
{
	uint32_t row = ksl_row_of_function(tap, event, FUNCTION);
	struct ksl_subject worker = ksl_subject_at(tap->meter.analysis, event, row);
	struct ksl_start queued;

	ksl_starts_key_field(ksl_starts_of(tap), event, &tap->fields[WORK]);
	if (!ksl_keyed_take(tap, event, row, &queued))
		return;
	worker.needs_all_cpus = queued.subject.needs_all_cpus;
	ksl_series_add(tap->meter.series, queued.mark, ksl_mark_at(event), worker);
}

static const struct ksl_hook hooks[] = {
	{"workqueue_queue_work", on_queue, {"*work", "?*function", "?cpu"}},
	{"workqueue_execute_start", on_start, {"*work", "*function"}},
	{0},
};

const struct ksl_analyser ksl_workqueue_delay_analyser = {
	KSL_KEYED_ANALYSER(hooks),
	.finish = ksl_keyed_list_unfinished,
};
