/* SPDX-License-Identifier: LGPL-2.1-only */
#include "tests/support/thinned.h"

#include "libcore/event/source.h"
#include "tests/support/testing.h"

#include <stdlib.h>

struct thinned {
	struct ksl_lane lane;
	struct ksl_trace *whole, *trace;
	struct ksl_cursor *cursor;
	struct thinning thinning;
};

/* The kernel keeps what happens in the task, its wakes, and the switches to it. */
static bool passes_filter(int pid, const struct ksl_event *event)
{
	const char *name = event->type->name;
	const struct ksl_field *other = ksl_type_find_field(
		event->type, strcmp(name, "sched_switch") == 0 ? "next_pid" : "pid");

	return event->pid == pid ||
	       ((strcmp(name, "sched_switch") == 0 || strncmp(name, "sched_wak", 9) == 0) &&
		other && ksl_event_number(event, other) == pid);
}

static bool is_removed(const struct thinning *thinning, const struct ksl_event *event)
{
	return (thinning->pid && !passes_filter(thinning->pid, event)) ||
	       (thinning->type && strcmp(thinning->type->name, event->type->name) == 0) ||
	       (event->cpu < 64 && thinning->cpus >> event->cpu & 1) ||
	       event->time < thinning->before || (thinning->after && event->time > thinning->after);
}

static bool advance(struct ksl_lane *lane)
{
	struct thinned *thinned = (struct thinned *)lane;
	const struct ksl_event *event;

	do
		event = ksl_cursor_next(thinned->cursor);
	while (event && is_removed(&thinned->thinning, event));
	if (!event)
		return false;
	lane->event = *event;
	lane->event.type = thinned->trace->types.items[event->type->index];
	if (thinned->thinning.flags)
		lane->event.flags = (struct ksl_flags){0};
	return true;
}

static void *begin(struct ksl_trace *trace, struct ksl_cursor *cursor, struct ksl_error *error)
{
	struct thinned *thinned = trace->source_data;

	thinned->cursor = ksl_cursor_open(thinned->whole, error);
	return thinned->cursor && ksl_cursor_add_lane(cursor, &thinned->lane) ? thinned : NULL;
}

static double progress(const void *walk)
{
	(void)walk;
	return 0;
}

static void end(void *walk)
{
	ksl_cursor_close(((struct thinned *)walk)->cursor);
}

static bool symbol(struct ksl_trace *trace, uint64_t address, struct ksl_text *name,
		   uint64_t *offset)
{
	const struct thinned *thinned = trace->source_data;
	struct ksl_trace *whole = thinned->whole;

	return !thinned->thinning.symbols && whole->source->symbol &&
	       whole->source->symbol(whole, address, name, offset);
}

static void copy_types(struct ksl_trace *trace, const struct ksl_trace *whole)
{
	for (size_t i = 0; i < whole->types.count; i++) {
		const struct ksl_event_type *type = whole->types.items[i];
		struct ksl_event_type *copy = ksl_trace_add_type(trace, ksl_text_of(type->system),
								 ksl_text_of(type->name));

		assert_non_null(copy);
		copy->alias = type->alias;
		for (size_t field = 0; field < type->fields.count; field++)
			assert_true(ksl_type_add_field(copy, &type->fields.items[field]));
	}
}

struct ksl_trace *thinned_trace(struct ksl_trace *whole, struct thinning thinning)
{
	static const struct ksl_source source = {"thinned", begin, progress,
						 end,	    free,  .symbol = symbol};
	struct ksl_trace *trace = ksl_trace_new(&source, whole->path);
	struct thinned *thinned = malloc(sizeof(*thinned));

	if (!trace || !thinned)
		abort();
	*thinned = (struct thinned){
		.lane.advance = advance, .whole = whole, .trace = trace, .thinning = thinning};
	trace->source_data = thinned;
	ksl_trace_set_fact(trace->clock, ksl_text_of(whole->clock));
	ksl_trace_set_fact(trace->kernel, ksl_text_of(whole->kernel));
	ksl_trace_set_fact(trace->arch, ksl_text_of(whole->arch));
	trace->unit = whole->unit;
	trace->cpus = whole->cpus;
	trace->states = whole->states;
	copy_types(trace, whole);
	return trace;
}
