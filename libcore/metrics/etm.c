// SPDX-License-Identifier: LGPL-2.1-only

/* etm-exception and etm-gap, from the events of a CoreSight trace. */
#include "libcore/metrics/keyed.h"

#define MAX_NESTING 8

enum { STAMP, LEVEL, ADDRESS, TYPE };

/* Two events that one timestamp dates have the same time, however far apart they were. */
static void add_if_timed(struct ksl_tap *tap, struct ksl_start start, const struct ksl_event *end)
{
	int64_t stamp = ksl_tap_number(tap, end, STAMP);

	if (start.value && stamp && stamp != start.value)
		ksl_series_add(tap->meter.series, start.mark, ksl_mark_at(end), start.subject);
	else
		ksl_drop_start(tap->meter.series, &start, KSL_DROP_UNTIMED);
}

static struct ksl_start start_at(struct ksl_tap *tap, const struct ksl_event *event, uint32_t row)
{
	return (struct ksl_start){.mark = ksl_mark_at(event),
				  .subject = ksl_subject_at(tap->meter.analysis, event, row),
				  .value = ksl_tap_number(tap, event, STAMP)};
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

static struct nest *nest_of(struct ksl_tap *tap, const struct ksl_event *event)
{
	struct ksl_map *nests = tap->meter.state;
	int32_t key = event->pid > 0 ? event->pid : -event->cpu;

	nests->value_size = sizeof(struct nest);

	struct nest *nest = ksl_map_put(nests, &key, sizeof(key));

	return ksl_have_memory(tap->meter.analysis, nest) ? nest : NULL;
}

/* Code that runs at `level` has left every exception that interrupted a higher one. */
static void drop_above(struct ksl_series *series, struct nest *nest, int64_t level)
{
	for (; nest->depth && nest->open[nest->depth - 1].level > level; nest->depth--)
		ksl_drop_start(series, &nest->open[nest->depth - 1].start, KSL_DROP_NO_END);
}

static void on_exception(struct ksl_tap *tap, const struct ksl_event *event)
{
	struct ksl_series *series = tap->meter.series;
	struct nest *nest = nest_of(tap, event);
	int64_t level = ksl_tap_number(tap, event, LEVEL);
	uint32_t row = ksl_series_row(series, ksl_event_text(event, &tap->fields[TYPE]));
	struct ksl_start start = start_at(tap, event, row);

	if (!nest)
		return;
	if (level < 0) {
		ksl_drop_start(series, &start, KSL_DROP_NO_END);
		return;
	}
	/* No handler runs at level 0, so nothing is open there. */
	drop_above(series, nest, level ? level : -1);
	if (nest->depth == MAX_NESTING)
		ksl_drop_start(series, &nest->open[--nest->depth].start, KSL_DROP_NO_END);
	nest->open[nest->depth++] =
		(struct exception){start, level, ksl_tap_number(tap, event, ADDRESS)};
}

static void on_arrival(struct ksl_tap *tap, const struct ksl_event *event)
{
	int64_t level = ksl_tap_number(tap, event, LEVEL);
	struct nest *nest = level < 0 ? NULL : nest_of(tap, event);

	if (!nest)
		return;
	drop_above(tap->meter.series, nest, level);
	if (!nest->depth)
		return;

	const struct exception *innermost = &nest->open[nest->depth - 1];
	bool is_back_in_user_space = level == 0 && event->pid > 0;
	bool is_at_its_address =
		innermost->address && innermost->address == ksl_tap_number(tap, event, ADDRESS);

	if (innermost->level == level && (is_back_in_user_space || is_at_its_address)) {
		add_if_timed(tap, innermost->start, event);
		nest->depth--;
	}
}

static void list_open_exceptions(struct ksl_meter *meter)
{
	struct ksl_map *nests = meter->state;

	for (uint32_t i = 0; i < nests->count; i++) {
		const struct nest *nest = ksl_map_value(nests, i);

		for (size_t depth = 0; depth < nest->depth; depth++) {
			const struct ksl_start *start = &nest->open[depth].start;

			if (start->value)
				ksl_add_open_in_thread(meter->series, start->mark, start->subject);
			else
				ksl_drop_start(meter->series, start, KSL_DROP_UNTIMED);
		}
	}
}

static void release_nests(void *state)
{
	ksl_map_release(state);
}

static const struct ksl_hook exception_hooks[] = {
	{"etm_exception", on_exception, {"stamp", "el", "address", "$type"}},
	{"etm_exception_return etm_trace_on etm_context", on_arrival, {"stamp", "el", "address"}},
	{0},
};

const struct ksl_analyser ksl_etm_exception_analyser = {
	.state_size = sizeof(struct ksl_map),
	.hooks = exception_hooks,
	.finish = list_open_exceptions,
	.release = release_nests,
};

/* ---- etm-gap ---- */

static void on_trace_off(struct ksl_tap *tap, const struct ksl_event *event)
{
	ksl_starts_key(ksl_starts_of(tap), event->cpu, 0);
	ksl_starts_open(ksl_starts_of(tap), tap->meter.series, KSL_RENEW, start_at(tap, event, 0));
}

/* A CPU's trace begins with an on and ends with an off, so neither counts as dropped. */
static void on_trace_on(struct ksl_tap *tap, const struct ksl_event *event)
{
	struct ksl_start start;

	ksl_starts_key(ksl_starts_of(tap), event->cpu, 0);
	if (ksl_starts_take(ksl_starts_of(tap), &start))
		add_if_timed(tap, start, event);
}

static void on_loss(struct ksl_tap *tap, const struct ksl_event *event)
{
	struct ksl_start start;

	ksl_starts_key(ksl_starts_of(tap), event->cpu, 0);
	if (ksl_starts_take(ksl_starts_of(tap), &start))
		ksl_drop_start(tap->meter.series, &start, KSL_DROP_GAP);
}

static const struct ksl_hook gap_hooks[] = {
	{"etm_trace_off", on_trace_off, {"stamp"}},
	{"etm_trace_on", on_trace_on, {"stamp"}},
	{"etm_overflow etm_lost", on_loss, {0}},
	{0},
};

const struct ksl_analyser ksl_etm_gap_analyser = {KSL_KEYED_ANALYSER(gap_hooks)};
