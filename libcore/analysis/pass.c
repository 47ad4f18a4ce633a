/* SPDX-License-Identifier: LGPL-2.1-only */

/* Takes events as they come, hands each to its listeners, and gives results at any time. */
#include "libcore/analysis/analysis.h"
#include "libcore/analysis/options.h"
#include "libcore/analysis/past-gaps.h"
#include "libcore/event/cursor.h"
#include "libcore/event/warnings.h"
#include "libcore/metrics/pair/measure.h"
#include "libcore/system/sweep.h"

#include <stdlib.h>

#define EVENTS_BETWEEN_CHECKS 16384

/* What the pass knows of one type of event. */
struct type_use {
	bool is_bound;
	uint64_t events; /* since the last take */
	KSL_ARRAY(struct ksl_binding) bindings;
};

struct ksl_pass {
	struct ksl_analysis *analysis; /* never finished while the pass has it */
	KSL_ARRAY(struct type_use) types;
	int cpus; /* up to the highest that had an event */
	struct ksl_past_gaps past_gaps;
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

static void bind_hook(struct ksl_listener *listener, const struct ksl_hook *hook,
		      const struct ksl_event_type *type, struct type_use *use)
{
	struct ksl_binding binding = {.handle = hook->handle, .listener = listener};

	for (size_t i = 0; i < KSL_HOOK_FIELDS && hook->fields[i]; i++) {
		struct ksl_error warning;

		if (bind_field(type, hook->fields[i], &binding.fields[i]))
			continue;
		ksl_error_set(&warning,
			      "%s events are not measured: they have no usable field '%s'",
			      type->name, hook->fields[i] + strspn(hook->fields[i], "$*"));
		ksl_warnings_add(&listener->system->warnings, KSL_NOTICE, warning.message);
		return;
	}
	if (!listener->kind->takes_type || listener->kind->takes_type(&binding, type))
		ksl_have_memory(listener->system, KSL_PUSH(use->bindings, binding));
}

static struct type_use *bind_type(struct ksl_pass *pass, const struct ksl_event_type *type)
{
	struct ksl_system *system = &pass->analysis->system;

	if (!ksl_have_memory(system, KSL_COVER(pass->types, type->index)))
		return NULL;

	struct type_use *use = &pass->types.items[type->index];

	for (size_t i = 0; i < system->listeners.count; i++) {
		struct ksl_listener *listener = &system->listeners.items[i];

		for (const struct ksl_hook *hook = listener->kind->hooks; hook && hook->handle;
		     hook++) {
			if (ksl_type_matches(type, hook->events))
				bind_hook(listener, hook, type, use);
		}
	}
	use->is_bound = true;
	return use;
}

static inline struct type_use *use_of(struct ksl_pass *pass, const struct ksl_event_type *type)
{
	if (type->index < pass->types.count && pass->types.items[type->index].is_bound)
		return &pass->types.items[type->index];
	return bind_type(pass, type);
}

static struct ksl_pass *new_pass(struct ksl_trace *trace, const struct ksl_options *options)
{
	struct ksl_pass *pass = calloc(1, sizeof(*pass));

	if (pass && (pass->analysis =
			     ksl_analysis_new(trace, options ? options : &(struct ksl_options){0})))
		return pass;
	free(pass);
	return NULL;
}

struct ksl_pass *ksl_pass_new(struct ksl_trace *trace, const struct ksl_options *options)
{
	trace->states.fault = ksl_state_guess_fault(&trace->states, trace->kernel);
	return new_pass(trace, options);
}

void ksl_pass_free(struct ksl_pass *pass)
{
	if (!pass)
		return;
	for (size_t i = 0; i < pass->types.count; i++)
		free(pass->types.items[i].bindings.items);
	free(pass->types.items);
	free(pass->past_gaps.all.items);
	ksl_analysis_free(pass->analysis);
	free(pass);
}

KSL_PER_EVENT void add_event(struct ksl_pass *pass, struct ksl_system *system,
			     const struct ksl_event *event)
{
	struct type_use *use = use_of(pass, event->type);

	if (!use)
		return;
	if (event->cpu >= pass->cpus)
		ksl_system_add_cpus(system, pass->cpus = event->cpu + 1);

	struct ksl_cpu *cpu = &system->cpus[event->cpu];

	use->events++;
	system->start = KSL_MIN(system->start, event->time);
	system->now = KSL_MAX(system->now, event->time);
	if (cpu->unseen_runs)
		ksl_system_end_silence(system, event->cpu, event->time);
	if (event->lost)
		ksl_system_end_gap(system, event->cpu);
	for (size_t i = 0; i < use->bindings.count; i++)
		use->bindings.items[i].handle(&use->bindings.items[i], event);
	cpu->time = event->time;
	cpu->pid_changes += event->pid != cpu->pid;
	cpu->pid = event->pid;
	cpu->flags = event->flags;
}

bool ksl_pass_add(struct ksl_pass *pass, const struct ksl_event *event)
{
	add_event(pass, &pass->analysis->system, event);
	return !pass->analysis->system.out_of_memory;
}

/* Events of one name may come in several layouts, each a type. The first counts for all. */
static bool count_events(const struct ksl_pass *pass, struct ksl_analysis *analysis)
{
	struct ksl_map first_types = KSL_MAP(size_t);
	struct ksl_buffer name = {0};
	bool counted = true;

	for (size_t i = 0; counted && i < pass->types.count; i++) {
		const struct ksl_event_type *type = analysis->system.trace->types.items[i];
		size_t known = first_types.count;

		name.count = 0;
		ksl_buffer_add(&name, type->system, strlen(type->system) + 1);
		ksl_buffer_add_string(&name, type->name);

		size_t *first =
			name.failed ? NULL : ksl_map_put(&first_types, name.items, name.count);

		counted = first && KSL_COVER(analysis->system.event_counts, i);
		if (!counted)
			break;
		if (first_types.count > known)
			*first = i;
		analysis->system.event_counts.items[*first] += pass->types.items[i].events;
		analysis->summary.events += pass->types.items[i].events;
	}
	ksl_buffer_release(&name);
	ksl_map_release(&first_types);
	return counted;
}

static bool list_gaps(const struct ksl_pass *pass, struct ksl_analysis *analysis,
		      const struct ksl_cursor *cursor)
{
	struct ksl_gap misread = {0, INT64_MIN, analysis->system.recording.misread_until,
				  KSL_LOST_UNCOUNTED};

	if (!ksl_past_gaps_recall(&pass->past_gaps, &analysis->gaps) ||
	    (misread.end != INT64_MIN &&
	     !ksl_past_gaps_add_new(&pass->past_gaps, &misread, 1, &analysis->gaps)) ||
	    !ksl_past_gaps_add_new(&pass->past_gaps, cursor->gaps.items, cursor->gaps.count,
				   &analysis->gaps))
		return false;
	ksl_gaps_index(&analysis->gaps);
	return true;
}

/* Frees the analysis if it fails. */
static struct ksl_analysis *finish(const struct ksl_pass *pass, struct ksl_analysis *analysis,
				   const struct ksl_cursor *cursor, struct ksl_error *error)
{
	analysis->summary.cpus = pass->cpus;
	ksl_warnings_add_all(&analysis->system.warnings, &cursor->warnings);
	if (count_events(pass, analysis) && list_gaps(pass, analysis, cursor) &&
	    ksl_analysis_finish(analysis))
		return analysis;
	ksl_no_room_for_runs(analysis, pass->analysis, error);
	ksl_analysis_free(analysis);
	return NULL;
}

struct ksl_analysis *ksl_pass_results(const struct ksl_pass *pass, const struct ksl_cursor *cursor,
				      struct ksl_error *error)
{
	struct ksl_analysis *copy = ksl_analysis_copy(pass->analysis, error);

	return copy ? finish(pass, copy, cursor, error) : NULL;
}

/* ---- Takes ---- */

static bool forget_results(struct ksl_pass *pass)
{
	struct ksl_analysis *analysis = pass->analysis;
	struct ksl_system *system = &analysis->system;

	for (size_t i = 0; i < pass->types.count; i++) {
		if (!KSL_COVER(system->types_seen_earlier, i))
			return false;
		system->types_seen_earlier.items[i] |= pass->types.items[i].events != 0;
		pass->types.items[i].events = 0;
	}
	for (size_t i = 0; i < analysis->series.count; i++) {
		struct ksl_series *series = &analysis->series.items[i];

		ksl_series_empty(series);
		if (series->pair)
			memset(series->pair->seen, 0, sizeof(series->pair->seen));
	}
	system->silences.count = 0;
	ksl_system_sweep(system);
	return !system->out_of_memory;
}

struct ksl_analysis *ksl_pass_take_results(struct ksl_pass *pass, const struct ksl_cursor *cursor,
					   bool is_last, struct ksl_error *error)
{
	struct ksl_system *system = &pass->analysis->system;

	if (system->history) {
		ksl_error_set(error, "results cannot be taken from a pass that keeps a history");
		return NULL;
	}
	ksl_system_prepare_take(system, is_last);

	struct ksl_analysis *take = ksl_analysis_copy(pass->analysis, error);

	if (!take)
		return NULL;
	take->system.is_take = true;
	take->system.goes_on = !is_last;
	for (size_t i = 0; i < take->series.count; i++)
		take->series.items[i].goes_on = !is_last;
	take = finish(pass, take, cursor, error);
	if (!take || is_last)
		return take;
	if (!ksl_past_gaps_keep(&pass->past_gaps, &take->gaps, system->now) ||
	    !forget_results(pass)) {
		ksl_no_memory(error);
		ksl_analysis_free(take);
		return NULL;
	}
	take->summary.gap_count = take->gaps.by_start.count;
	return take;
}

/* ---- A whole file ---- */

static bool wants_type(const struct ksl_event_type *type, void *pass)
{
	const struct type_use *use = use_of(pass, type);

	return use && use->bindings.count;
}

/* False if it was cancelled. */
static bool add_all_events(struct ksl_pass *pass, struct ksl_cursor *cursor,
			   const struct ksl_options *options)
{
	struct ksl_system *system = &pass->analysis->system;

	while (!system->out_of_memory && !ksl_storage_is_full(system->storage)) {
		double done = system->trace->source->progress(cursor->walk);

		ksl_storage_plan(system->storage, done);
		if (options && options->progress &&
		    !options->progress(done, options->progress_context))
			return false;
		for (size_t i = 0; i < EVENTS_BETWEEN_CHECKS; i++) {
			const struct ksl_event *event = ksl_cursor_next(cursor);

			if (!event)
				return true;
			add_event(pass, system, event);
		}
	}
	return true;
}

/* The last results need no copy. */
static struct ksl_analysis *read_file(struct ksl_trace *trace, struct ksl_pass *pass,
				      const struct ksl_options *options, struct ksl_error *error)
{
	struct ksl_cursor *cursor =
		pass ? ksl_cursor_open_for(trace, wants_type, pass, error) : NULL;
	struct ksl_analysis *analysis = NULL;

	if (!pass) {
		ksl_no_memory(error);
	} else if (cursor && add_all_events(pass, cursor, options)) {
		analysis = finish(pass, pass->analysis, cursor, error);
		pass->analysis = NULL;
	} else if (cursor) {
		ksl_error_set(error, "cancelled");
	}
	ksl_cursor_close(cursor);
	ksl_pass_free(pass);
	return analysis;
}

struct ksl_analysis *ksl_analyse(struct ksl_trace *trace, const struct ksl_options *options,
				 struct ksl_error *error)
{
	if (trace->source->analyse)
		return trace->source->analyse(trace, options, error);

	struct ksl_analysis *analysis =
		read_file(trace, ksl_pass_new(trace, options), options, error);

	if (!analysis || analysis->system.recording.misread_until == INT64_MIN)
		return analysis;
	/* The pass has dropped what it measured before it knew the task states. A file can give it
	 * again. */
	ksl_analysis_free(analysis);
	return read_file(trace, new_pass(trace, options), options, error);
}
