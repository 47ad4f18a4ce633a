/* SPDX-License-Identifier: LGPL-2.1-only */

/* A digest as an analysis, so that every query and writer takes it. */
#include "libcore/analysis/options.h"
#include "libcore/event/warnings.h"
#include "libcore/query/digest/digest.h"

#include <stdlib.h>

struct building {
	const struct ksl_digest *digest;
	struct ksl_analysis *analysis;
	struct ksl_map tasks; /* numbered from 0, and the analysis's from 1 */
	bool failed;
};

static struct ksl_text text_of(const struct building *building, uint32_t name)
{
	return ksl_text_of(building->digest->names.texts.items[name]);
}

static uint32_t task_name_of(struct building *building, uint32_t name)
{
	uint32_t number = name ? ksl_names_add(&building->analysis->system.tasks.names,
					       text_of(building, name))
			       : 0;

	building->failed |= number == KSL_MAP_NONE;
	return number;
}

/* Without a pid, a task stands for all of its name and class. */
static uint32_t task_of(struct building *building, struct ksl_pool_identity whose)
{
	struct ksl_tasks *tasks = &building->analysis->system.tasks;
	uint32_t key[] = {whose.task, (uint32_t)whose.pid,
			  whose.pid == KSL_NO_PID && ksl_prio_is_realtime(whose.prio)};
	uint32_t task =
		whose.task ? ksl_map_add(&building->tasks, key, sizeof(key)) + 1 : KSL_NO_TASK;

	building->failed |= whose.task && !task;
	if (task == tasks->all.count)
		building->failed |= !KSL_PUSH(
			tasks->all, (struct ksl_task){.pid = whose.pid,
						      .prio = whose.prio,
						      .name = task_name_of(building, whose.task)});
	return task;
}

static struct ksl_stored_sample interval_of(struct building *building, struct ksl_series *series,
					    struct ksl_pool_identity whose, int64_t end,
					    int64_t duration)
{
	struct ksl_subject subject = {.row = whose.row,
				      .task = task_of(building, whose),
				      .name = task_name_of(building, whose.former_name),
				      .prio = whose.prio};
	int16_t cpu = (int16_t)KSL_MAX(whose.cpu, 0);

	if (series->kind->rows == KSL_BY_ROW && whose.row != KSL_UNKNOWN_ROW)
		subject.row = ksl_series_row(series, text_of(building, whose.row));

	struct ksl_mark nowhere = ksl_mark_without_event(0, 0);
	struct ksl_stored_sample interval = {
		end, duration, ksl_series_attributes(series, subject, nowhere, nowhere), cpu, cpu};

	building->failed |= series->out_of_memory || interval.attributes_id == KSL_MAP_NONE;
	building->analysis->summary.cpus = KSL_MAX(building->analysis->summary.cpus, cpu + 1);
	return interval;
}

static int order_by_worst_end(const void *a, const void *b)
{
	const struct ksl_pool *left = *(const struct ksl_pool *const *)a,
			      *right = *(const struct ksl_pool *const *)b;

	return left->tally.max_at != right->tally.max_at
		       ? KSL_COMPARE(left->tally.max_at, right->tally.max_at)
		       : KSL_COMPARE(left, right);
}

static void add_pool(struct building *building, struct ksl_series *series,
		     const struct ksl_pool *pool)
{
	struct ksl_pool_identity whose = ksl_identity_of(pool);
	struct ksl_stored_sample worst =
		interval_of(building, series, whose, pool->tally.max_at, pool->tally.max);
	size_t index = series->pools.count;

	building->failed = building->failed ||
			   !KSL_STORE(series->storage, series->samples, worst) ||
			   !KSL_COVER(series->pools, index) ||
			   !ksl_pool_merge(&series->pools.items[index], pool) ||
			   !ksl_tasks_weigh_prio(&building->analysis->system.tasks,
						 ksl_subject_of(series, &worst)->task, whose.prio,
						 pool->tally.count);
}

static void add_pools(struct building *building, struct ksl_series *series,
		      const struct ksl_map *pools)
{
	const struct ksl_pool **order = ksl_array_new(pools->count, sizeof(*order));

	building->failed |= !order;
	if (!order)
		return;
	for (uint32_t i = 0; i < pools->count; i++)
		order[i] = ksl_map_value(pools, i);
	ksl_sort(order, pools->count, sizeof(*order), order_by_worst_end);
	for (size_t i = 0; !building->failed && i < pools->count; i++)
		add_pool(building, series, order[i]);
	free(order);
}

static void add_unmeasured(struct building *building, struct ksl_series *series,
			   const struct ksl_digested_metric *metric)
{
	for (size_t i = 0; !building->failed && i < metric->open.count; i++) {
		const struct ksl_open_interval *open = &metric->open.items[i];
		struct ksl_stored_sample interval =
			interval_of(building, series, open->whose, open->since + open->at_least,
				    open->at_least);

		building->failed |= !ksl_series_set_period(series, &interval, open->deadline) ||
				    !KSL_STORE(series->storage, series->open_waits, interval);
	}
	for (uint32_t i = 0; !building->failed && i < metric->drops.count; i++) {
		const struct ksl_drop_sum *sum = ksl_map_value(&metric->drops, i);
		struct ksl_drop_identity identity = ksl_identity_of_drops(sum);
		struct ksl_dropped dropped = {
			interval_of(building, series, identity.whose, sum->longest, sum->longest),
			(uint8_t)identity.reason, (uint8_t)identity.weight, 0};

		for (uint64_t left = sum->count; left && !building->failed;
		     left -= dropped.repeats + UINT64_C(1)) {
			dropped.repeats = (uint32_t)KSL_MIN(left - 1, UINT32_MAX);
			building->failed = !KSL_STORE(series->storage, series->dropped, dropped);
		}
	}
}

static void add_metric(struct building *building, const struct ksl_digested_metric *metric)
{
	struct ksl_analysis *analysis = building->analysis;
	struct ksl_pair_metric *pair =
		metric->pair ? ksl_pair_metric_new(metric->pair->pair) : NULL;

	building->failed =
		(metric->pair && !pair) ||
		!ksl_analysis_add_series(analysis, pair ? &pair->kind : metric->kind, pair);
	if (building->failed)
		return;

	struct ksl_series *series = &analysis->series.items[analysis->series.count - 1];

	series->runs_without_it = building->digest->runs - metric->runs;
	add_pools(building, series, &metric->pools);
	add_unmeasured(building, series, metric);
	if (pair) {
		memcpy(pair->seen, metric->pair->seen, sizeof(pair->seen));
		building->failed |= !ksl_pair_metric_explain_counts(series);
	}
}

/* In the order of any analysis: the built-in ones first. */
static void add_metrics(struct building *building, const struct ksl_options *options)
{
	for (size_t rank = 0; rank <= ksl_builtin_metric_count(); rank++) {
		for (size_t i = 0; !building->failed && i < building->digest->metrics.count; i++) {
			const struct ksl_digested_metric *metric =
				&building->digest->metrics.items[i];

			if ((metric->pair ? ksl_builtin_metric_count()
					  : (size_t)(metric->kind - ksl_metric_kinds)) == rank &&
			    (!options || ksl_options_want(options, metric->kind->metric.name)))
				add_metric(building, metric);
		}
	}
}

static bool add_facts(struct ksl_analysis *analysis, const struct ksl_digest *digest)
{
	struct ksl_trace *trace = analysis->own_trace;

	memcpy(trace->clock, digest->facts->clock, KSL_FACT_SIZE);
	memcpy(trace->kernel, digest->facts->kernel, KSL_FACT_SIZE);
	memcpy(trace->arch, digest->facts->arch, KSL_FACT_SIZE);
	trace->unit = digest->facts->unit;
	trace->cpus = digest->facts->cpus;
	analysis->runs = digest->runs;
	analysis->system.start = digest->start <= digest->end ? digest->start : 0;
	analysis->system.now = digest->start <= digest->end ? digest->end : 0;
	ksl_warnings_add_all(&analysis->system.warnings, &digest->facts->warnings);
	for (uint32_t i = 0; i < digest->event_counts.count; i++) {
		const uint64_t *count = ksl_map_value(&digest->event_counts, i);
		struct ksl_text both = ksl_map_key_of(count);
		const char *colon = memchr(both.bytes, ':', both.length);
		size_t system = colon ? (size_t)(colon - both.bytes) : 0,
		       name = colon ? system + 1 : 0;

		if (!ksl_trace_add_type(trace, (struct ksl_text){both.bytes, system},
					(struct ksl_text){both.bytes + name, both.length - name}) ||
		    !KSL_PUSH(analysis->system.event_counts, *count))
			return false;
		analysis->summary.events += *count;
	}
	analysis->free_selection = ksl_selection_free;
	analysis->selection = ksl_selection_copy(digest->selection);
	return analysis->selection &&
	       ksl_gaps_add(&analysis->gaps, digest->gaps.items, digest->gaps.count);
}

struct ksl_analysis *ksl_digest_results_for(const struct ksl_digest *digest, const char *name,
					    const struct ksl_options *options,
					    struct ksl_error *error)
{
	struct ksl_trace *trace = ksl_trace_new(&ksl_summary_source, name);
	struct building building = {.digest = digest,
				    .analysis = trace ? ksl_analysis_new_summary(trace) : NULL};

	building.failed = !building.analysis || !add_facts(building.analysis, digest);
	add_metrics(&building, options);
	ksl_map_release(&building.tasks);
	if (!building.failed && ksl_analysis_finish_summary(building.analysis))
		return building.analysis;
	ksl_analysis_free(building.analysis);
	ksl_no_memory(error);
	return NULL;
}

struct ksl_analysis *ksl_digest_results(const struct ksl_digest *digest, const char *name,
					struct ksl_error *error)
{
	return ksl_digest_results_for(digest, name, NULL, error);
}
