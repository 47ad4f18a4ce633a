// SPDX-License-Identifier: LGPL-2.1-only

/* Finds where cyclictest -b, or the tracer behind rtla, stopped the trace. */
#include "libcore/base/saturate.h"
#include "libcore/system/parts.h"

#include <stdlib.h>

/* From a sample to the stop, the tracer may write a stack. */
#define LONGEST_WAY_TO_STOP_NS 1000000
#define CONTEXTS 3

enum { RUNTIME, DURATION, CONTEXT };

struct measurement {
	const char *tracer; /* NULL before the first */
	int64_t from;	    /* its samples end no earlier */
	bool is_longest;    /* of its context, on any CPU, so far */
};

struct measurements {
	KSL_ARRAY(struct measurement) latest; /* by CPU */
	int64_t longest[CONTEXTS];
};

static int64_t time_before(int64_t time, int64_t microseconds)
{
	int64_t length = ksl_from_microseconds(microseconds);

	return length >= 0 && length < time ? time - length : 0;
}

/* Only osnoise's sum of a period has a runtime. */
static void on_measurement(struct ksl_binding *binding, const struct ksl_event *event)
{
	struct measurements *all = binding->listener->state;
	int64_t duration = ksl_bound_number(binding, event, DURATION);
	int64_t *longest =
		&all->longest[(uint64_t)ksl_bound_number(binding, event, CONTEXT) % CONTEXTS];

	if (ksl_have_memory(binding->listener->system, KSL_COVER(all->latest, event->cpu)))
		all->latest.items[event->cpu] = (struct measurement){
			ksl_type_is(event->type, "timerlat") ? "timerlat" : "osnoise",
			time_before(event->time, ksl_bound_number(binding, event, RUNTIME)),
			duration > *longest};
	*longest = KSL_MAX(*longest, duration);
}

static void read_tracer_stop(struct ksl_listener *listener, const struct ksl_event *event,
			     const char *line)
{
	const struct measurements *all = listener->state;
	struct ksl_stop *stop = &listener->system->stop;

	*stop = (struct ksl_stop){
		.by = KSL_STOPPED_BY_TRACER, .time = event->time, .cpu = event->cpu};
	if (strstr(line, " due to exception")) {
		stop->by = KSL_STOPPED_BY_EXCEPTION;
	} else if ((size_t)event->cpu < all->latest.count) {
		stop->tracer = all->latest.items[event->cpu].tracer;
		stop->from = all->latest.items[event->cpu].from;
	}
}

/* The late wake is the one that began the thread's run, unless it was preempted since. */
static void read_cyclictest_stop(struct ksl_system *system, const struct ksl_event *event,
				 const char *numbers)
{
	char *rest;
	int64_t latency = strtoll(numbers, &rest, 10);

	if (rest == numbers || strncmp(rest, " > ", strlen(" > ")) != 0)
		return;

	const struct ksl_cpu *cpu = &system->cpus[event->cpu];
	int64_t from = time_before(event->time, latency);

	system->stop = (struct ksl_stop){
		.by = KSL_STOPPED_BY_CYCLICTEST,
		.time = event->time,
		.cpu = event->cpu,
		.pid = event->pid,
		.latency = latency,
		.limit = strtoll(rest + strlen(" > "), NULL, 10),
		.from = cpu->is_followed ? KSL_MIN(from, cpu->switched_at) : from,
	};
}

static bool begins_with(struct ksl_text text, const char *start)
{
	return text.length > strlen(start) && memcmp(text.bytes, start, strlen(start)) == 0;
}

static void on_print(struct ksl_binding *binding, const struct ksl_event *event)
{
	static const char of_cyclictest[] = "hit latency threshold (";
	struct ksl_text text = ksl_event_text(event, &binding->fields[0]);
	bool is_cyclictest = begins_with(text, of_cyclictest);
	char line[96];

	if (!is_cyclictest && !begins_with(text, KSL_TRACER_STOP))
		return;
	snprintf(line, sizeof(line), "%.*s", (int)KSL_MIN(text.length, sizeof(line)), text.bytes);
	if (is_cyclictest)
		read_cyclictest_stop(binding->listener->system, event,
				     line + strlen(of_cyclictest));
	else
		read_tracer_stop(binding->listener, event, line);
}

/* Many kernels write no line. But the first sample past a limit is the longest, and the last. */
static void infer_stop(struct ksl_listener *listener)
{
	const struct measurements *all = listener->state;
	struct ksl_system *system = listener->system;

	for (size_t cpu = 0; cpu < all->latest.count; cpu++) {
		const struct measurement *last = &all->latest.items[cpu];
		bool is_later = !system->stop.by || (system->stop.by == KSL_SEEMS_STOPPED &&
						     last->from > system->stop.time);

		if (last->is_longest && is_later &&
		    system->now - last->from <= LONGEST_WAY_TO_STOP_NS)
			system->stop = (struct ksl_stop){.by = KSL_SEEMS_STOPPED,
							 .from = last->from,
							 .time = last->from,
							 .cpu = (int)cpu,
							 .tracer = last->tracer};
	}
}

static void list_state(void *state, struct ksl_contents *contents)
{
	struct measurements *all = state;

	KSL_OWN_ARRAY(contents, all->latest);
}

static const struct ksl_hook hooks[] = {
	{"timerlat", on_measurement, {"?runtime", "?timer_latency", "?context"}},
	{"sample_threshold osnoise", on_measurement, {"?runtime", "?duration"}},
	{"print", on_print, {"?$buf"}},
	{0},
};

const struct ksl_listener_kind ksl_stop_listener = {
	.state_size = sizeof(struct measurements),
	.list_state = list_state,
	.hooks = hooks,
	.finish = infer_stop,
};
