// SPDX-License-Identifier: LGPL-2.1-only
#include "libcore/metrics/keyed.h"

enum { CONTEXT, LATENCY };
enum context { IN_IRQ, IN_THREAD, IN_USER, OTHER, CONTEXTS };

static void name_row(const struct ksl_binding *binding, int64_t number, struct ksl_buffer *name)
{
	static const char *const names[] = {"irq", "thread", "user", "other"};

	(void)binding;
	ksl_buffer_printf(name, "CPU %d %s", (int)(number / CONTEXTS), names[number % CONTEXTS]);
}

/* The thread's measurement is open from the interrupt's on. */
static void on_sample(struct ksl_binding *binding, const struct ksl_event *event)
{
	int64_t context = KSL_MIN((uint32_t)ksl_bound_number(binding, event, CONTEXT), OTHER);
	uint32_t row = ksl_row_of_number(binding, event->cpu * CONTEXTS + context, name_row);
	struct ksl_subject subject = {.row = row, .prio = KSL_NO_PRIO};
	struct ksl_start earlier;

	ksl_starts_key(ksl_starts_of(binding), event->cpu, 0);
	if (context == IN_IRQ) {
		struct ksl_start thread = {
			.mark = ksl_mark_without_event(
				(int64_t)((uint64_t)event->time -
					  (uint64_t)ksl_bound_number(binding, event, LATENCY)),
				event->cpu),
			.subject = {.row = ksl_row_of_number(
					    binding, event->cpu * CONTEXTS + IN_THREAD, name_row),
				    .prio = KSL_NO_PRIO},
		};

		ksl_starts_open(ksl_starts_of(binding), binding->listener->series, KSL_RENEW,
				thread);
	} else {
		ksl_starts_take(ksl_starts_of(binding), &earlier);
		subject = ksl_subject_at(binding->listener->system, event, row);
	}
	ksl_add_duration(binding->listener->series, event,
			 ksl_bound_number(binding, event, LATENCY), subject);
}

static const struct ksl_hook hooks[] = {
	{"timerlat", on_sample, {"context", "timer_latency"}},
	{0},
};

const struct ksl_listener_kind ksl_timerlat_listener = {
	KSL_KEYED_LISTENER(hooks),
	.finish = ksl_keyed_list_unfinished,
};
