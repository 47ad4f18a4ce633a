/* SPDX-License-Identifier: LGPL-2.1-only */
#include "libcore/metrics/measure.h"

struct busy {
	struct ksl_mark since[KSL_MAX_CPUS];
};

static const struct ksl_subject nobody = {.prio = KSL_NO_PRIO};

static struct ksl_mark *busy_since(struct ksl_listener *listener, int cpu)
{
	return &((struct busy *)listener->state)->since[cpu];
}

static void cpu_switched(struct ksl_listener *listener, const struct ksl_switch *change)
{
	const struct ksl_event *event = change->event;
	struct ksl_mark *since = busy_since(listener, event->cpu);

	if (change->prev.kind == KSL_ACTOR_IDLE && change->next.id) {
		*since = ksl_mark_at(event);
	} else if (change->prev.id && !change->next.id) {
		if (since->set)
			ksl_series_add(listener->series, *since, ksl_mark_at(event), nobody);
		else
			ksl_series_drop(listener->series, *since, ksl_mark_at(event), nobody,
					listener->system->cpus[event->cpu].idles
						? KSL_DROP_NO_START
						: KSL_DROP_START_OUTSIDE);
		since->set = false;
	}
}

static void cpu_lost(struct ksl_listener *listener, int16_t cpu, enum ksl_drop_reason reason)
{
	struct ksl_mark *since = busy_since(listener, cpu);

	if (since->set)
		ksl_series_drop(listener->series, *since,
				ksl_mark_without_event(listener->system->cpus[cpu].time, cpu),
				nobody, reason);
	since->set = false;
}

static void gap_ended(struct ksl_listener *listener, int cpu)
{
	cpu_lost(listener, (int16_t)cpu, KSL_DROP_GAP);
}

static void finish(struct ksl_listener *listener)
{
	for (int cpu = 0; cpu < listener->system->cpu_count; cpu++) {
		if (busy_since(listener, cpu)->set)
			ksl_series_add_open(listener->series, *busy_since(listener, cpu), nobody);
	}
	ksl_series_drop_all_if_filtered(listener->series);
}

const struct ksl_listener_kind ksl_cpu_busy_listener = {
	.state_size = sizeof(struct busy),
	.on = {.cpu_switched = cpu_switched, .cpu_lost = cpu_lost, .gap_ended = gap_ended},
	.finish = finish,
};
