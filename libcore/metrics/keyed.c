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

uint32_t ksl_row_of_number(struct ksl_tap *tap, int64_t number, ksl_row_namer *namer)
{
	struct ksl_map *rows = &((struct ksl_keyed *)tap->meter.state)->rows_by_number;

	rows->value_size = sizeof(uint32_t);

	uint32_t *row_plus_one = ksl_map_put(rows, &number, sizeof(number));

	if (!ksl_have_memory(tap->meter.analysis, row_plus_one))
		return 0;
	if (!*row_plus_one) {
		struct ksl_buffer name = {0};

		namer(tap, number, &name);
		*row_plus_one =
			ksl_series_row(tap->meter.series, ksl_text_of(ksl_buffer_string(&name))) +
			1;
		ksl_have_memory(tap->meter.analysis, !name.failed);
		ksl_buffer_release(&name);
	}
	return *row_plus_one - 1;
}

void ksl_name_function(const struct ksl_tap *tap, int64_t number, struct ksl_buffer *name)
{
	struct ksl_trace *trace = tap->meter.analysis->trace;
	struct ksl_text symbol;
	uint64_t offset;

	if (trace->source->symbol &&
	    trace->source->symbol(trace, (uint64_t)number, &symbol, &offset))
		ksl_buffer_add(name, symbol.bytes, symbol.length);
	else
		ksl_buffer_add_hex(name, (uint64_t)number);
}

uint32_t ksl_row_of_function(struct ksl_tap *tap, const struct ksl_event *event, size_t field)
{
	if (tap->fields[field].kind != KSL_FIELD_TEXT)
		return ksl_row_of_number(tap, ksl_tap_number(tap, event, field), ksl_name_function);

	/* "function+0x1c/0x40 [module]" */
	struct ksl_text text = ksl_event_text(event, &tap->fields[field]);
	size_t length = 0;

	while (length < text.length && text.bytes[length] != '+' && text.bytes[length] != ' ')
		length++;
	return ksl_series_row(tap->meter.series, (struct ksl_text){text.bytes, length});
}

void ksl_keyed_forget(struct ksl_meter *meter, int cpu)
{
	(void)cpu;
	ksl_starts_drop_all(&((struct ksl_keyed *)meter->state)->starts, meter->series,
			    KSL_DROP_GAP);
}

void ksl_keyed_list_unfinished(struct ksl_meter *meter)
{
	for (struct ksl_start start; ksl_keyed_take_any(meter, &start);)
		ksl_series_add_open(meter->series, start.mark, start.subject);
}

void ksl_keyed_list_in_threads(struct ksl_meter *meter)
{
	for (struct ksl_start start; ksl_keyed_take_any(meter, &start);)
		ksl_add_open_in_thread(meter->series, start.mark, start.subject);
}

void ksl_keyed_release(void *state)
{
	struct ksl_keyed *keyed = state;

	ksl_starts_release(&keyed->starts);
	ksl_map_release(&keyed->rows_by_number);
}
