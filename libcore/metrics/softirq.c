// SPDX-License-Identifier: LGPL-2.1-only
#include "libcore/metrics/interrupts.h"
#include "libcore/metrics/keyed.h"

enum { VECTOR };

/* On PREEMPT_RT a softirq can be switched out, so it belongs to its task as well as its CPU. */
static void set_key(struct ksl_tap *tap, const struct ksl_event *event)
{
	ksl_starts_key(ksl_starts_of(tap), (int64_t)event->pid * KSL_MAX_CPUS + event->cpu,
		       ksl_tap_number(tap, event, VECTOR));
}

static void on_entry(struct ksl_tap *tap, const struct ksl_event *event)
{
	set_key(tap, event);
	ksl_keyed_open(
		tap, event, KSL_REPLACE,
		ksl_row_of_number(tap, ksl_tap_number(tap, event, VECTOR), ksl_name_softirq));
}

static void on_end(struct ksl_tap *tap, const struct ksl_event *event)
{
	set_key(tap, event);
	ksl_keyed_close(tap, event);
}

static const struct ksl_hook hooks[] = {
	{"softirq_entry", on_entry, {"vec"}},
	{"softirq_exit", on_end, {"vec"}},
	{0},
};

const struct ksl_analyser ksl_softirq_analyser = {
	KSL_KEYED_ANALYSER(hooks),
	.finish = ksl_keyed_drop_unfinished,
};
