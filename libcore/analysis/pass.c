// SPDX-License-Identifier: LGPL-2.1-only

/* One pass over a trace: binds each event type to the analysers, and hands them its events. */
#include "libcore/analysis/analysis.h"
#include "libcore/event/cursor.h"
#include "libcore/event/warnings.h"

#include <stdlib.h>

#define EVENTS_BETWEEN_CHECKS 16384

struct binding {
	bool done;
	uint64_t events;
	KSL_ARRAY(struct ksl_tap) taps;
};

struct pass {
	struct ksl_analysis *analysis;
	KSL_ARRAY(struct ksl_meter) meters;
	KSL_ARRAY(struct binding) bindings; /* by type */
};

static bool bind_field(const struct ksl_event_type *type, const char *request,
		       struct ksl_field *bound)
{
	const struct ksl_field *field = ksl_type_find_field(type, request + strspn(request, "?$*"));
	bool takes_text = strpbrk(request, "$*"), takes_number = !strchr(request, '$');

	if (field && ((field->kind == KSL_FIELD_TEXT && takes_text) ||
		      (field->kind == KSL_FIELD_NUMBER && takes_number)))
		*bound = *field;
	return bound->name || request[0] == '?';
}

static void bind_hook(struct ksl_meter meter, const struct ksl_hook *hook,
		      const struct ksl_event_type *type, struct binding *binding)
{
	struct ksl_tap tap = {.handle = hook->handle, .meter = meter};

	for (size_t i = 0; i < KSL_HOOK_FIELDS && hook->fields[i]; i++) {
		struct ksl_error warning;

		if (bind_field(type, hook->fields[i], &tap.fields[i]))
			continue;
		ksl_error_set(&warning,
			      "%s events are not measured: they have no usable field '%s'",
			      type->name, hook->fields[i] + strspn(hook->fields[i], "$*"));
		ksl_warnings_add(&meter.analysis->warnings, KSL_NOTICE, warning.message);
		return;
	}
	if (!meter.analyser->takes_type || meter.analyser->takes_type(&tap, type))
		ksl_have_memory(meter.analysis, KSL_PUSH(binding->taps, tap));
}

static struct binding *bind_type(struct pass *pass, const struct ksl_event_type *type)
{
	if (!ksl_have_memory(pass->analysis, KSL_COVER(pass->bindings, type->index)))
		return NULL;

	struct binding *binding = &pass->bindings.items[type->index];

	for (size_t i = 0; i < pass->meters.count; i++) {
		struct ksl_meter meter = pass->meters.items[i];

		for (const struct ksl_hook *hook = meter.analyser->hooks; hook->handle; hook++) {
			if (ksl_type_matches(type, hook->events))
				bind_hook(meter, hook, type, binding);
		}
	}
	binding->done = true;
	return binding;
}

static inline struct binding *binding_of(struct pass *pass, const struct ksl_event_type *type)
{
	if (type->index < pass->bindings.count && pass->bindings.items[type->index].done)
		return &pass->bindings.items[type->index];
	return bind_type(pass, type);
}

static bool wants_type(const struct ksl_event_type *type, void *context)
{
	const struct binding *binding = binding_of(context, type);

	return binding && binding->taps.count;
}

static bool add_meter(struct pass *pass, const struct ksl_analyser *analyser,
		      struct ksl_series *series)
{
	struct ksl_meter meter = {analyser, pass->analysis, series,
				  ksl_array_new(analyser->state_size, 1)};

	if (meter.state && KSL_PUSH(pass->meters, meter))
		return true;
	free(meter.state);
	return false;
}

static bool add_meters(struct pass *pass)
{
	struct ksl_series *series = pass->analysis->series.items;
	size_t count = pass->analysis->series.count;

	if (!add_meter(pass, &ksl_identity_analyser, NULL))
		return false;
	if (pass->analysis->history && (!add_meter(pass, &ksl_cpu_history_analyser, NULL) ||
					!add_meter(pass, &ksl_stack_analyser, NULL)))
		return false;
	for (size_t first = 0, next = 0; first < count; first = next) {
		const struct ksl_analyser *analyser = series[first].kind->analyser;
		bool needed = analyser->always_runs || series[first].wanted;

		/* Each pair has a meter to itself. */
		for (next++;
		     next < count && series[next].kind->analyser == analyser && !series[next].pair;
		     next++)
			needed |= series[next].wanted;
		if (needed && !add_meter(pass, analyser, &series[first]))
			return false;
	}
	return true;
}

static void release_pass(struct pass *pass)
{
	for (size_t i = 0; i < pass->meters.count; i++) {
		struct ksl_meter *meter = &pass->meters.items[i];

		if (meter->analyser->release)
			meter->analyser->release(meter->state);
		free(meter->state);
	}
	for (size_t i = 0; i < pass->bindings.count; i++)
		free(pass->bindings.items[i].taps.items);
	free(pass->meters.items);
	free(pass->bindings.items);
}

static void end_gap(struct pass *pass, int cpu)
{
	for (size_t i = 0; i < pass->meters.count; i++) {
		struct ksl_meter *meter = &pass->meters.items[i];

		if (meter->analyser->gap_ended)
			meter->analyser->gap_ended(meter, cpu);
	}
	pass->analysis->cpus_seen[cpu].pid = KSL_NO_PID;
	pass->analysis->cpus_seen[cpu].pid_changes = 0;
}

static inline void note_event(struct ksl_cpu_seen *seen, const struct ksl_event *event)
{
	seen->pid_changes += event->pid != seen->pid;
	seen->pid = event->pid;
	seen->flags = event->flags;
}

/* Returns whether there may be more. */
static bool read_some_events(struct pass *pass, struct ksl_cursor *cursor)
{
	struct ksl_summary *summary = &pass->analysis->summary;

	for (size_t i = 0; i < EVENTS_BETWEEN_CHECKS; i++) {
		const struct ksl_event *event = ksl_cursor_next(cursor);
		struct binding *binding = event ? binding_of(pass, event->type) : NULL;

		if (!binding)
			return false;
		binding->events++;
		summary->start = KSL_MIN(summary->start, event->time);
		summary->end = KSL_MAX(summary->end, event->time);
		summary->cpus = KSL_MAX(summary->cpus, event->cpu + 1);
		if (event->lost)
			end_gap(pass, event->cpu);
		for (size_t tap = 0; tap < binding->taps.count; tap++)
			binding->taps.items[tap].handle(&binding->taps.items[tap], event);
		pass->analysis->previous_times[event->cpu] = event->time;
		note_event(&pass->analysis->cpus_seen[event->cpu], event);
	}
	return true;
}

/* Events of one name may come in several layouts, each a type. The first counts for all. */
static bool count_events(const struct pass *pass)
{
	struct ksl_analysis *analysis = pass->analysis;
	struct ksl_map first_types = KSL_MAP(size_t);
	struct ksl_buffer name = {0};
	bool counted = true;

	for (size_t i = 0; counted && i < pass->bindings.count; i++) {
		const struct ksl_event_type *type = analysis->trace->types.items[i];
		size_t known = first_types.count;

		name.count = 0;
		ksl_buffer_add(&name, type->system, strlen(type->system) + 1);
		ksl_buffer_add_string(&name, type->name);

		size_t *first =
			name.failed ? NULL : ksl_map_put(&first_types, name.items, name.count);

		counted = first && KSL_COVER(analysis->event_counts, i);
		if (!counted)
			break;
		if (first_types.count > known)
			*first = i;
		analysis->event_counts.items[*first] += pass->bindings.items[i].events;
		analysis->summary.events += pass->bindings.items[i].events;
	}
	ksl_buffer_release(&name);
	ksl_map_release(&first_types);
	return counted;
}

static bool finish_pass(struct pass *pass, const struct ksl_cursor *cursor)
{
	struct ksl_analysis *analysis = pass->analysis;

	ksl_warnings_add_all(&analysis->warnings, &cursor->warnings);
	if (!count_events(pass))
		return false;
	if (!analysis->summary.events)
		analysis->summary.start = analysis->summary.end = 0;
	for (size_t i = 0; i < pass->meters.count; i++) {
		struct ksl_meter *meter = &pass->meters.items[i];

		if (meter->analyser->finish)
			meter->analyser->finish(meter);
	}
	/* A reader loads symbols only once they are needed, and may have found them damaged. */
	ksl_warnings_add_all(&analysis->warnings, &analysis->trace->warnings);
	return ksl_gaps_init(&analysis->gaps, cursor->gaps.items, cursor->gaps.count) &&
	       !analysis->out_of_memory;
}

static bool read_events(struct pass *pass, struct ksl_cursor *cursor, ksl_progress *progress,
			void *context, struct ksl_error *error)
{
	struct ksl_analysis *analysis = pass->analysis;

	analysis->summary.start = INT64_MAX;
	analysis->summary.end = INT64_MIN;
	for (size_t cpu = 0; cpu < KSL_MAX_CPUS; cpu++)
		analysis->cpus_seen[cpu].pid = KSL_NO_PID;
	do {
		if (progress && !progress(analysis->trace->source->progress(cursor->walk), context))
			return KSL_FAIL(error, "cancelled");
	} while (!analysis->hindsight.restart && !analysis->out_of_memory &&
		 read_some_events(pass, cursor));
	return finish_pass(pass, cursor) || ksl_no_memory(error);
}

bool ksl_analysis_read(struct ksl_analysis *analysis, ksl_progress *progress, void *context,
		       struct ksl_error *error)
{
	struct pass pass = {.analysis = analysis};
	struct ksl_cursor *cursor = NULL;

	if (add_meters(&pass))
		cursor = ksl_cursor_open_for(analysis->trace, wants_type, &pass, error);
	else
		ksl_no_memory(error);

	bool read = cursor && read_events(&pass, cursor, progress, context, error);

	ksl_cursor_close(cursor);
	release_pass(&pass);
	return read;
}
