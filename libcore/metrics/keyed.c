// SPDX-License-Identifier: LGPL-2.1-only
#include "libcore/metrics/keyed.h"

void ksl_add_duration(struct ksl_series *series, const struct ksl_event *event, int64_t duration,
		      struct ksl_subject subject)
{
	struct ksl_mark end = ksl_mark_at(event);

	if (duration < 0)
		ksl_series_drop(series, end, end, subject, KSL_DROP_NEGATIVE);
	else
		ksl_series_add(series, ksl_mark_without_event(event->time - duration, event->cpu),
			       end, subject);
}

uint32_t ksl_row_of_number(struct ksl_binding *binding, int64_t number, ksl_row_namer *namer)
{
	struct ksl_map *rows = &((struct ksl_keyed *)binding->listener->state)->rows_by_number;

	rows->value_size = sizeof(uint32_t);

	uint32_t *row_plus_one = ksl_map_put(rows, &number, sizeof(number));

	if (!ksl_have_memory(binding->listener->system, row_plus_one))
		return 0;
	if (!*row_plus_one) {
		struct ksl_buffer name = {0};

		namer(binding, number, &name);
		*row_plus_one = ksl_series_row(binding->listener->series,
					       ksl_text_of(ksl_buffer_string(&name))) +
				1;
		ksl_have_memory(binding->listener->system, !name.failed);
		ksl_buffer_release(&name);
	}
	return *row_plus_one - 1;
}

uint32_t ksl_row_of_function(struct ksl_binding *binding, const struct ksl_event *event,
			     size_t field)
{
	if (binding->fields[field].kind != KSL_FIELD_TEXT)
		return ksl_row_of_number(binding, ksl_bound_number(binding, event, field),
					 ksl_name_function);

	return ksl_series_row(binding->listener->series,
			      ksl_function_in(ksl_event_text(event, &binding->fields[field])));
}

void ksl_keyed_forget(struct ksl_listener *listener, int cpu)
{
	(void)cpu;
	ksl_starts_drop_all(&((struct ksl_keyed *)listener->state)->starts, listener->series,
			    listener->system->now, KSL_DROP_GAP);
}

void ksl_keyed_list_unfinished(struct ksl_listener *listener)
{
	for (struct ksl_start start; ksl_keyed_take_any(listener, &start);)
		ksl_series_add_open(listener->series, start.mark, start.subject);
}

void ksl_keyed_list_in_threads(struct ksl_listener *listener)
{
	for (struct ksl_start start; ksl_keyed_take_any(listener, &start);)
		ksl_add_open_in_thread(listener->series, start.mark, start.subject);
}

void ksl_keyed_sweep(struct ksl_listener *listener, struct ksl_sweep *sweep)
{
	ksl_sweep_starts(listener, sweep, &((struct ksl_keyed *)listener->state)->starts,
			 (struct ksl_start_rules){0});
}

void ksl_keyed_sweep_in_threads(struct ksl_listener *listener, struct ksl_sweep *sweep)
{
	ksl_sweep_starts(listener, sweep, &((struct ksl_keyed *)listener->state)->starts,
			 (struct ksl_start_rules){.drop_if_over = ksl_drop_if_thread_died});
}

void ksl_keyed_list_state(void *state, struct ksl_contents *contents)
{
	struct ksl_keyed *keyed = state;

	ksl_own_starts(contents, &keyed->starts);
	ksl_own_map(contents, &keyed->rows_by_number);
}
