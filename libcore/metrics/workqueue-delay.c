/* SPDX-License-Identifier: LGPL-2.1-only */
#include "libcore/metrics/expiring-keys.h"
#include "libcore/metrics/keyed.h"

enum { WORK, FUNCTION, POOL_CPU };

/* Cancelling leaves no event, so the latest queueing wins. */
static void on_queue(struct ksl_binding *binding, const struct ksl_event *event)
{
	bool stays = ksl_bound_has(binding, POOL_CPU) &&
		     ksl_bound_number(binding, event, POOL_CPU) == event->cpu;
	struct ksl_start start = {
		.mark = ksl_mark_at(event),
		.subject = {.row = ksl_bound_has(binding, FUNCTION)
					   ? ksl_row_of_function(binding, event, FUNCTION)
					   : ksl_series_row(binding->listener->series,
							    ksl_text_of("(none)")),
			    .prio = KSL_NO_PRIO,
			    .needs_all_cpus = !stays},
		.called_off = true,
		.called_off_at = event->time,
	};

	ksl_note_key_field(binding->listener, ksl_starts_of(binding), &start, event,
			   &binding->fields[WORK], ksl_drop_expired_start);
	ksl_starts_key_field(ksl_starts_of(binding), event, &binding->fields[WORK]);
	ksl_starts_open(ksl_starts_of(binding), binding->listener->series, KSL_REPLACE, start);
}

static void on_start(struct ksl_binding *binding, const struct ksl_event *event)
{
	uint32_t row = ksl_row_of_function(binding, event, FUNCTION);
	struct ksl_subject worker = ksl_subject_at(binding->listener->system, event, row);
	struct ksl_start queued;

	ksl_starts_key_field(ksl_starts_of(binding), event, &binding->fields[WORK]);
	if (!ksl_keyed_take(binding, event, row, &queued))
		return;
	worker.needs_all_cpus = queued.subject.needs_all_cpus;
	ksl_series_add(binding->listener->series, queued.mark, ksl_mark_at(event), worker);
}

/* Work that waits beside an idle CPU was more likely cancelled. */
static void finish(struct ksl_listener *listener)
{
	ksl_remove_expired_starts(listener, &((struct ksl_keyed *)listener->state)->starts,
				  ksl_drop_expired_start, true);
	for (struct ksl_start work; ksl_keyed_take_any(listener, &work);) {
		if (listener->system->cpus[work.mark.cpu].runner.kind == KSL_ACTOR_IDLE &&
		    listener->system->cpus[work.mark.cpu].switched_at > work.mark.time)
			ksl_series_drop_maybe_open(listener->series, work.mark, work.subject,
						   listener->series->kind->metric.record);
		else
			ksl_series_add_open(listener->series, work.mark, work.subject);
	}
}

static const struct ksl_hook hooks[] = {
	{"workqueue_queue_work", on_queue, {"*work", "?*function", "?cpu"}},
	{"workqueue_execute_start", on_start, {"*work", "*function"}},
	{0},
};

const struct ksl_listener_kind ksl_workqueue_delay_listener = {
	KSL_KEYED_LISTENER(hooks),
	.finish = finish,
};
