/* SPDX-License-Identifier: LGPL-2.1-only */

/* Sets an analysis up with its series and their listeners, copies it, and frees it. */
#include "libcore/analysis/analysis.h"
#include "libcore/analysis/options.h"
#include "libcore/metrics/pair/measure.h"

#include <stdlib.h>

static bool add_series(struct ksl_analysis *analysis, const struct ksl_options *options,
		       const struct ksl_metric_kind *kind, struct ksl_pair_metric *pair)
{
	struct ksl_series series = {.kind = kind,
				    .system = &analysis->system,
				    .analysis = analysis,
				    .pair = pair,
				    .storage = analysis->system.storage,
				    .asked = ksl_options_want(options, kind->metric.name)};

	if (pair && pair->pair->deadline_unit == analysis->system.trace->unit)
		series.deadline = pair->pair->deadline;
	series.wanted = series.asked || (options->keep_history &&
					 (kind->names_work || kind->view == KSL_VIEW_DEVICE));
	return KSL_PUSH(analysis->series, series);
}

static bool add_all_series(struct ksl_analysis *analysis, const struct ksl_options *options)
{
	for (size_t i = 0; i < ksl_builtin_metric_count(); i++) {
		if (!add_series(analysis, options, &ksl_metric_kinds[i], NULL))
			return false;
	}
	for (size_t i = 0; i < options->pairs.all.count; i++) {
		struct ksl_pair_metric *pair = ksl_pair_metric_new(options->pairs.all.items[i]);

		if (!pair || !add_series(analysis, options, &pair->kind, pair)) {
			ksl_pair_metric_free(pair);
			return false;
		}
	}
	return true;
}

/* Built-in metrics of one kind of listener share it. Each pair has its own. */
static bool share_listener(const struct ksl_series *a, const struct ksl_series *b)
{
	return a == b || (!a->pair && a->kind->listener == b->kind->listener);
}

/* Adds the listener of a series, if any of the metrics that it feeds is wanted. */
static bool add_listener(struct ksl_analysis *analysis, const struct ksl_series *first)
{
	struct ksl_series *outputs[KSL_MAX_OUTPUTS] = {0};
	bool is_wanted = false;

	for (size_t i = 0; i < analysis->series.count; i++) {
		struct ksl_series *series = &analysis->series.items[i];

		if (share_listener(first, series)) {
			outputs[series->kind->output] = series;
			is_wanted |= series->wanted;
		}
	}

	struct ksl_listener *listener =
		is_wanted ? ksl_system_add_listener(&analysis->system, first->kind->listener)
			  : NULL;

	if (listener)
		memcpy(listener->outputs, outputs, sizeof(outputs));
	return listener || !is_wanted;
}

struct ksl_analysis *ksl_analysis_new(struct ksl_trace *trace, const struct ksl_options *options)
{
	struct ksl_analysis *analysis = calloc(1, sizeof(*analysis));
	bool ready =
		analysis && ksl_system_init(&analysis->system, trace) &&
		(analysis->system.storage = ksl_storage_new(
			 options->memory_limit ? options->memory_limit : KSL_USUAL_MEMORY_LIMIT)) &&
		(!options->keep_history || ksl_system_keep_history(&analysis->system)) &&
		add_all_series(analysis, options);

	for (size_t i = 0; ready && i < analysis->series.count; i++)
		ready = analysis->series.items[i].kind->output ||
			add_listener(analysis, &analysis->series.items[i]);
	if (!ready) {
		ksl_analysis_free(analysis);
		return NULL;
	}
	analysis->system.arch = options->arch;
	return analysis;
}

struct ksl_analysis *ksl_analysis_new_summary(struct ksl_trace *trace)
{
	struct ksl_analysis *analysis = calloc(1, sizeof(*analysis));

	if (!analysis) {
		ksl_trace_close(trace);
		return NULL;
	}
	analysis->own_trace = trace;
	if (ksl_system_init(&analysis->system, trace) &&
	    (analysis->system.storage = ksl_storage_new(KSL_USUAL_MEMORY_LIMIT)))
		return analysis;
	ksl_analysis_free(analysis);
	return NULL;
}

bool ksl_analysis_add_series(struct ksl_analysis *analysis, const struct ksl_metric_kind *kind,
			     struct ksl_pair_metric *pair)
{
	if (add_series(analysis, &(struct ksl_options){0}, kind, pair))
		return true;
	ksl_pair_metric_free(pair);
	return false;
}

bool ksl_analysis_add_clip_note(struct ksl_analysis *analysis, struct ksl_clip_note note)
{
	if (note.text && KSL_PUSH(analysis->clip_notes, note))
		return true;
	free(note.text);
	return false;
}

static void list_series(void *object, struct ksl_contents *contents)
{
	struct ksl_series *series = object;
	struct ksl_pair_metric *pair = series->pair;

	series->storage = contents->storage;
	ksl_own_series(contents, series);
	if (pair && contents->duplicates) {
		series->pair = ksl_pair_metric_new(pair->pair);
		contents->failed |= !series->pair;
		if (series->pair) {
			series->kind = &series->pair->kind;
			memcpy(series->pair->seen, pair->seen, sizeof(pair->seen));
		}
	} else {
		ksl_pair_metric_free(pair);
	}
}

static void list_unfinished(struct ksl_analysis *analysis, struct ksl_contents *contents)
{
	ksl_own_system(contents, &analysis->system);
	ksl_own_history(contents, &analysis->system.history);
	KSL_OWN_NESTED(contents, analysis->series, list_series);
}

struct ksl_analysis *ksl_analysis_copy(const struct ksl_analysis *analysis, struct ksl_error *error)
{
	struct ksl_contents contents = {.duplicates = true,
					.storage = ksl_storage_new_like(analysis->system.storage)};
	struct ksl_analysis *copy = contents.storage ? malloc(sizeof(*copy)) : NULL;

	if (!copy) {
		ksl_storage_free(contents.storage);
		ksl_no_memory(error);
		return NULL;
	}
	*copy = *analysis;
	copy->system.storage = contents.storage;
	list_unfinished(copy, &contents);
	if (contents.failed) {
		ksl_no_room(contents.storage, error);
		ksl_analysis_free(copy);
		return NULL;
	}
	for (size_t i = 0; i < copy->series.count; i++) {
		copy->series.items[i].system = &copy->system;
		copy->series.items[i].analysis = copy;
	}
	for (size_t i = 0; i < copy->system.listeners.count; i++) {
		struct ksl_listener *listener = &copy->system.listeners.items[i];

		listener->system = &copy->system;
		for (size_t output = 0; output < KSL_MAX_OUTPUTS && listener->outputs[output];
		     output++)
			listener->outputs[output] =
				&copy->series
					 .items[listener->outputs[output] - analysis->series.items];
	}
	return copy;
}

void ksl_analysis_free(struct ksl_analysis *analysis)
{
	if (!analysis)
		return;

	struct ksl_storage *storage = analysis->system.storage;

	ksl_storage_begin_closing(storage);
	ksl_devices_release(&analysis->devices);
	list_unfinished(analysis, &(struct ksl_contents){.storage = storage});
	ksl_patterns_release(&analysis->task_patterns);
	free(analysis->offered.items);
	free(analysis->cpu_names.items);
	free(analysis->prio_names.items);
	free(analysis->file_name);
	ksl_gaps_release(&analysis->gaps);
	KSL_UNSTORE(storage, analysis->work);
	ksl_storage_free(storage);
	if (analysis->selection)
		analysis->free_selection(analysis->selection);
	for (size_t i = 0; i < analysis->members.count; i++)
		ksl_analysis_free(analysis->members.items[i]);
	free(analysis->members.items);
	for (size_t i = 0; i < analysis->clip_notes.count; i++)
		free(analysis->clip_notes.items[i].text);
	free(analysis->clip_notes.items);
	ksl_trace_close(analysis->own_trace);
	free(analysis);
}
