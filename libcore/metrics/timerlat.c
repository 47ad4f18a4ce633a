// SPDX-License-Identifier: LGPL-2.1-only
#include "libcore/metrics/keyed.h"

enum { CONTEXT, LATENCY };
enum context { IN_IRQ, IN_THREAD, IN_USER, OTHER, CONTEXTS };

static void name_row(const struct ksl_tap *tap, int64_t number, struct ksl_buffer *name)
{
	static const char *const names[] = {"irq", "thread", "user", "other"};

	(void)tap;
	ksl_buffer_printf(name, "CPU %d %s", (int)(number / CONTEXTS), names[number % CONTEXTS]);
}

static void on_sample(struct ksl_tap *tap, const struct ksl_event *event)
{
	int64_t context = KSL_MIN((uint32_t)ksl_tap_number(tap, event, CONTEXT), OTHER);
	uint32_t row = ksl_row_of_number(tap, event->cpu * CONTEXTS + context, name_row);
	struct ksl_subject subject = {.row = row, .prio = KSL_NO_PRIO};

	if (context != IN_IRQ)
		subject = ksl_subject_at(tap->meter.analysis, event, row);
	ksl_add_duration(tap->meter.series, event, ksl_tap_number(tap, event, LATENCY), subject);
}

static const struct ksl_hook hooks[] = {
	{"timerlat", on_sample, {"context", "timer_latency"}},
	{0},
};

const struct ksl_analyser ksl_timerlat_analyser = {KSL_KEYED_ANALYSER(hooks)};
