// SPDX-License-Identifier: LGPL-2.1-only
#include "libcore/metrics/keyed.h"

enum { VECTOR };

/* Whoever happened to run at either event has no part in the delay, so it has no task. */
static void on_raise(struct ksl_binding *binding, const struct ksl_event *event)
{
	int64_t vector = ksl_bound_number(binding, event, VECTOR);
	struct ksl_start start = {
		.mark = ksl_mark_at(event),
		.subject = {.row = ksl_row_of_number(binding, vector, ksl_name_softirq),
			    .prio = KSL_NO_PRIO},
	};

	ksl_starts_key(ksl_starts_of(binding), event->cpu, vector);
	ksl_starts_open(ksl_starts_of(binding), binding->listener->series, KSL_KEEP_FIRST, start);
}

static void on_entry(struct ksl_binding *binding, const struct ksl_event *event)
{
	int64_t vector = ksl_bound_number(binding, event, VECTOR);

	ksl_starts_key(ksl_starts_of(binding), event->cpu, vector);
	ksl_keyed_close(binding, event, ksl_row_of_number(binding, vector, ksl_name_softirq));
}

static void finish(struct ksl_listener *listener)
{
	ksl_keyed_list_unfinished(listener);
	ksl_series_drop_all_if_filtered(listener->series);
}

static const struct ksl_hook hooks[] = {
	{"softirq_raise", on_raise, {"vec"}},
	{"softirq_entry", on_entry, {"vec"}},
	{0},
};

const struct ksl_listener_kind ksl_softirq_delay_listener = {
	KSL_KEYED_LISTENER(hooks),
	.finish = finish,
};
