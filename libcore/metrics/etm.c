// SPDX-License-Identifier: LGPL-2.1-only

/* etm-exception and etm-gap, from the events of a CoreSight trace. */
#include "libcore/metrics/keyed.h"

#define MAX_NESTING 8

enum { STAMP, LEVEL, ADDRESS, TYPE };

/* Two events that one timestamp dates have the same time, however far apart they were. */
static void add_if_timed(struct ksl_binding *binding, struct ksl_start start,
			 const struct ksl_event *end)
{
	int64_t stamp = ksl_bound_number(binding, end, STAMP);

	if (start.value && stamp && stamp != start.value)
		ksl_series_add(binding->listener->series, start.mark, ksl_mark_at(end),
			       start.subject);
	else
		ksl_drop_now(binding->listener->series, &start, KSL_DROP_UNTIMED);
}

static struct ksl_start start_at(struct ksl_binding *binding, const struct ksl_event *event,
				 uint32_t row)
{
	return (struct ksl_start){.mark = ksl_mark_at(event),
				  .subject = ksl_subject_at(binding->listener->system, event, row),
				  .value = ksl_bound_number(binding, event, STAMP)};
}

/* ---- etm-exception ---- */

struct exception {
	struct ksl_start start;
	int64_t level, address; /* of what it interrupted */
};

/* The open exceptions of one task, or of a CPU where the task is unknown. */
struct nest {
	struct exception open[MAX_NESTING];
	size_t depth;
};

static struct nest *nest_of(struct ksl_binding *binding, const struct ksl_event *event)
{
	struct ksl_map *nests = binding->listener->state;
	int32_t key = event->pid > 0 ? event->pid : -event->cpu;

	nests->value_size = sizeof(struct nest);

	struct nest *nest = ksl_map_put(nests, &key, sizeof(key));

	return ksl_have_memory(binding->listener->system, nest) ? nest : NULL;
}

/* Code that runs at `level` has left every exception that interrupted a higher one. */
static void drop_above(struct ksl_series *series, struct nest *nest, int64_t level)
{
	for (; nest->depth && nest->open[nest->depth - 1].level > level; nest->depth--)
		ksl_drop_now(series, &nest->open[nest->depth - 1].start, KSL_DROP_NO_END);
}

static void on_exception(struct ksl_binding *binding, const struct ksl_event *event)
{
	struct ksl_series *series = binding->listener->series;
	struct nest *nest = nest_of(binding, event);
	int64_t level = ksl_bound_number(binding, event, LEVEL);
	uint32_t row = ksl_series_row(series, ksl_event_text(event, &binding->fields[TYPE]));
	struct ksl_start start = start_at(binding, event, row);

	if (!nest)
		return;
	if (level < 0) {
		ksl_drop_now(series, &start, KSL_DROP_NO_END);
		return;
	}
	/* No handler runs at level 0, so nothing is open there. */
	drop_above(series, nest, level ? level : -1);
	if (nest->depth == MAX_NESTING)
		ksl_drop_now(series, &nest->open[--nest->depth].start, KSL_DROP_NO_END);
	nest->open[nest->depth++] =
		(struct exception){start, level, ksl_bound_number(binding, event, ADDRESS)};
}

static void on_arrival(struct ksl_binding *binding, const struct ksl_event *event)
{
	int64_t level = ksl_bound_number(binding, event, LEVEL);
	struct nest *nest = level < 0 ? NULL : nest_of(binding, event);

	if (!nest)
		return;
	drop_above(binding->listener->series, nest, level);
	if (!nest->depth)
		return;

	const struct exception *innermost = &nest->open[nest->depth - 1];
	bool is_back_in_user_space = level == 0 && event->pid > 0;
	bool is_at_its_address = innermost->address &&
				 innermost->address == ksl_bound_number(binding, event, ADDRESS);

	if (innermost->level == level && (is_back_in_user_space || is_at_its_address)) {
		add_if_timed(binding, innermost->start, event);
		nest->depth--;
	}
}

static void list_open_exceptions(struct ksl_listener *listener)
{
	struct ksl_map *nests = listener->state;

	for (uint32_t i = 0; i < nests->count; i++) {
		const struct nest *nest = ksl_map_value(nests, i);

		for (size_t depth = 0; depth < nest->depth; depth++) {
			const struct ksl_start *start = &nest->open[depth].start;

			if (start->value)
				ksl_add_open_in_thread(listener->series, start->mark,
						       start->subject);
			else
				ksl_drop_now(listener->series, start, KSL_DROP_UNTIMED);
		}
	}
}

static void sweep_exceptions(struct ksl_listener *listener, struct ksl_sweep *sweep)
{
	struct ksl_map *nests = listener->state;

	for (uint32_t i = (uint32_t)nests->count; i--;) {
		struct nest *nest = ksl_map_value(nests, i);

		for (size_t depth = 0; depth < nest->depth; depth++)
			ksl_sweep_keep_subject(sweep, &nest->open[depth].start.subject);
		if (!nest->depth)
			ksl_map_remove(nests, i);
	}
}

static void list_state(void *state, struct ksl_contents *contents)
{
	ksl_own_map(contents, state);
}

static const struct ksl_hook exception_hooks[] = {
	{"etm_exception", on_exception, {"stamp", "el", "address", "$type"}},
	{"etm_exception_return etm_trace_on etm_context", on_arrival, {"stamp", "el", "address"}},
	{0},
};

const struct ksl_listener_kind ksl_etm_exception_listener = {
	.state_size = sizeof(struct ksl_map),
	.hooks = exception_hooks,
	.sweep = sweep_exceptions,
	.finish = list_open_exceptions,
	.list_state = list_state,
};

/* ---- etm-gap ---- */

static void on_trace_off(struct ksl_binding *binding, const struct ksl_event *event)
{
	ksl_starts_key(ksl_starts_of(binding), event->cpu, 0);
	ksl_starts_open(ksl_starts_of(binding), binding->listener->series, KSL_RENEW,
			start_at(binding, event, 0));
}

/* A CPU's trace begins with an on and ends with an off, so neither counts as dropped. */
static void on_trace_on(struct ksl_binding *binding, const struct ksl_event *event)
{
	struct ksl_start start;

	ksl_starts_key(ksl_starts_of(binding), event->cpu, 0);
	if (ksl_starts_take(ksl_starts_of(binding), &start))
		add_if_timed(binding, start, event);
}

static void on_loss(struct ksl_binding *binding, const struct ksl_event *event)
{
	struct ksl_start start;

	ksl_starts_key(ksl_starts_of(binding), event->cpu, 0);
	if (ksl_starts_take(ksl_starts_of(binding), &start))
		ksl_drop_now(binding->listener->series, &start, KSL_DROP_GAP);
}

static const struct ksl_hook gap_hooks[] = {
	{"etm_trace_off", on_trace_off, {"stamp"}},
	{"etm_trace_on", on_trace_on, {"stamp"}},
	{"etm_overflow etm_lost", on_loss, {0}},
	{0},
};

const struct ksl_listener_kind ksl_etm_gap_listener = {KSL_KEYED_LISTENER(gap_hooks)};
