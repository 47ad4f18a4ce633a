// SPDX-License-Identifier: LGPL-2.1-only
#include "libcore/metrics/keyed.h"

enum { VECTOR };

/* On PREEMPT_RT a softirq can be switched out, so it belongs to its task as well as its CPU. */
static void set_key(struct ksl_binding *binding, const struct ksl_event *event)
{
	ksl_starts_key(ksl_starts_of(binding), (int64_t)event->pid * KSL_MAX_CPUS + event->cpu,
		       ksl_bound_number(binding, event, VECTOR));
}

static uint32_t row_of(struct ksl_binding *binding, const struct ksl_event *event)
{
	return ksl_row_of_number(binding, ksl_bound_number(binding, event, VECTOR),
				 ksl_name_softirq);
}

static void on_entry(struct ksl_binding *binding, const struct ksl_event *event)
{
	struct ksl_start start = {
		.mark = ksl_mark_at(event),
		.subject = ksl_subject_at(binding->listener->system, event, row_of(binding, event)),
		.value = event->flags.bits & KSL_FLAG_SOFTIRQ,
	};

	set_key(binding, event);
	ksl_starts_open(ksl_starts_of(binding), binding->listener->series, KSL_REPLACE, start);
}

static void on_end(struct ksl_binding *binding, const struct ksl_event *event)
{
	set_key(binding, event);
	ksl_keyed_close(binding, event, row_of(binding, event));
}

/* The flags tell only while the softirq's own task has the CPU, and only if they showed it. */
static void finish(struct ksl_listener *listener)
{
	const struct ksl_system *system = listener->system;

	for (struct ksl_start start; ksl_keyed_take_any(listener, &start);) {
		const struct ksl_task *task = &system->tasks.all.items[start.subject.task];
		int32_t latest = system->cpus[start.mark.cpu].pid;
		bool has_cpu = start.subject.task ? latest == task->pid : latest <= 0;

		if (has_cpu ? start.value &&
				      ksl_cpu_has_left(system, start.mark.cpu, KSL_FLAG_SOFTIRQ)
			    : !start.subject.task)
			ksl_drop_now(listener->series, &start, KSL_DROP_NO_END);
		else
			ksl_add_open_in_thread(listener->series, start.mark, start.subject);
	}
}

static const struct ksl_hook hooks[] = {
	{"softirq_entry", on_entry, {"vec"}},
	{"softirq_exit", on_end, {"vec"}},
	{0},
};

const struct ksl_listener_kind ksl_softirq_listener = {
	KSL_THREAD_LISTENER(hooks),
	.finish = finish,
};
