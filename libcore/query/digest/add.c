/* SPDX-License-Identifier: LGPL-2.1-only */

/* Pools an analysis's selected samples into a digest. */
#include "libcore/event/warnings.h"
#include "libcore/query/compare/comparison.h"
#include "libcore/query/digest/digest.h"
#include "libcore/query/filter.h"

#include <stdlib.h>

/* A run that goes on for days would otherwise gain pools without end. */
#define MOST_POOLS_WITH_PIDS 512
#define MOST_POOLS_OF_A_PASS 4096
#define OTHERS "(others)"

struct adding {
	struct ksl_digest *digest;
	struct ksl_digested_metric *metric;
	struct ksl_filter filter;
	bool is_part;
	uint32_t *pools_plus_one; /* by attributes, or by CPU */
	bool failed;
};

static uint32_t name_of(struct adding *adding, const char *name)
{
	uint32_t number = ksl_digest_name(adding->digest, name);

	adding->failed |= number == KSL_MAP_NONE;
	return number;
}

static uint32_t known_name_of(const struct adding *adding, const char *name)
{
	return ksl_map_find(&adding->digest->names.numbers, name, strlen(name));
}

static bool has_pool(const struct adding *adding, const struct ksl_pool_identity *identity)
{
	return ksl_map_get(&adding->metric->pools, identity, sizeof(*identity)) != NULL;
}

/* `known` is how many of its kind the metric has so far. */
static struct ksl_pool_identity identify(struct adding *adding,
					 const struct ksl_stored_sample *interval, size_t known)
{
	const struct ksl_series *series = adding->filter.series;
	const struct ksl_subject *subject = ksl_subject_of(series, interval);
	const struct ksl_tasks *tasks = &series->analysis->system.tasks;
	enum ksl_grouping rows = series->kind->rows;
	struct ksl_pool_identity identity = {
		.pid = KSL_NO_PID, .prio = KSL_NO_PRIO, .cpu = KSL_NO_CPU};

	if (rows == KSL_BY_CPU) {
		identity.cpu = (int16_t)ksl_sample_cpu(series, interval);
		return identity;
	}
	if (subject->row == KSL_UNKNOWN_ROW && rows == KSL_BY_ROW) {
		identity.row = KSL_UNKNOWN_ROW;
		return identity;
	}

	const char *name = ksl_group_name(series, rows, ksl_group_of(series, rows, interval));
	bool is_full = adding->is_part && known >= MOST_POOLS_OF_A_PASS;
	uint32_t number = name_of(
		adding, is_full && known_name_of(adding, name) == KSL_MAP_NONE ? OTHERS : name);

	if (rows == KSL_BY_ROW) {
		identity.row = number;
		return identity;
	}
	identity.task = subject->task ? number : 0;
	identity.prio = subject->prio;

	const char *former = ksl_former_name(series, subject);

	if (former && (!is_full || known_name_of(adding, former) != KSL_MAP_NONE))
		identity.former_name = name_of(adding, former);

	struct ksl_pool_identity alone = identity;

	alone.pid = tasks->all.items[subject->task].pid;
	return adding->is_part && (known < MOST_POOLS_WITH_PIDS || has_pool(adding, &alone))
		       ? alone
		       : identity;
}

static struct ksl_pool *pool_of(struct adding *adding, const struct ksl_stored_sample *sample)
{
	const struct ksl_series *series = adding->filter.series;
	struct ksl_map *pools = &adding->metric->pools;
	uint32_t *known = &adding->pools_plus_one[series->kind->rows == KSL_BY_CPU
							  ? (uint32_t)ksl_sample_cpu(series, sample)
							  : sample->attributes_id];

	if (!*known) {
		struct ksl_pool_identity identity = identify(adding, sample, pools->count);

		*known = ksl_map_add(pools, &identity, sizeof(identity)) + 1;
	}
	return ksl_map_value(pools, *known - 1);
}

static void add_samples(struct adding *adding)
{
	const struct ksl_filter *filter = &adding->filter;
	const struct ksl_series *series = filter->series;

	for (size_t i = filter->first; i < filter->end && !adding->failed; i++) {
		const struct ksl_stored_sample *sample = ksl_scanned_sample(series, i);

		if (!ksl_filter_passes(filter, sample))
			continue;

		struct ksl_pool *pool = pool_of(adding, sample);

		adding->failed |=
			!pool ||
			!(series->pools.count ? ksl_pool_merge(pool, &series->pools.items[i])
					      : ksl_pool_add(pool, sample->duration, sample->end));
		if (pool && !series->pools.count)
			ksl_deadlines_add(&pool->deadlines, sample->duration,
					  ksl_deadline_of(series, sample));
	}
}

/* After the samples: a delay whose job is not among those would begin an empty pool. */
static void add_start_delays(struct adding *adding)
{
	const ksl_sample_list *delays = &adding->filter.series->start_delays;

	for (size_t i = 0; i < delays->count && !adding->failed; i++) {
		if (!ksl_filter_takes(&adding->filter, &delays->items[i]))
			continue;

		struct ksl_pool_identity whose =
			identify(adding, &delays->items[i], adding->metric->pools.count);
		struct ksl_pool *pool = ksl_map_get(&adding->metric->pools, &whose, sizeof(whose));

		if (pool)
			ksl_deadlines_add_delay(&pool->deadlines, delays->items[i].duration);
	}
}

static void add_open(struct adding *adding, struct ksl_stored_sample interval)
{
	if (!ksl_filter_cut(&adding->filter, &interval))
		return;

	struct ksl_open_interval open = {identify(adding, &interval, adding->metric->pools.count),
					 interval.end - interval.duration, interval.duration,
					 ksl_deadline_of(adding->filter.series, &interval)};

	adding->failed |= !KSL_PUSH(adding->metric->open, open);
}

static void add_dropped(struct adding *adding, struct ksl_dropped dropped)
{
	if (ksl_filter_is_open_at_end(&adding->filter, &dropped)) {
		add_open(adding, dropped.interval);
	} else if (ksl_filter_cut(&adding->filter, &dropped.interval)) {
		struct ksl_drop_identity identity = {
			identify(adding, &dropped.interval,
				 KSL_MAX(adding->metric->drops.count, adding->metric->pools.count)),
			dropped.reason, dropped.weight};

		adding->failed |=
			!ksl_digested_add_drops(adding->metric, identity,
						(struct ksl_drop_sum){1 + (uint64_t)dropped.repeats,
								      dropped.interval.duration});
	}
}

static void add_unmeasured(struct adding *adding)
{
	const struct ksl_series *series = adding->filter.series;

	for (size_t i = adding->filter.end; i < series->samples.count; i++)
		add_open(adding, series->samples.items[i]);
	for (size_t i = 0; i < series->open_waits.count; i++)
		add_open(adding, series->open_waits.items[i]);
	for (size_t i = 0; i < series->dropped.count; i++)
		add_dropped(adding, series->dropped.items[i]);
}

static void add_pair(struct ksl_pair_metric *sum, const struct ksl_pair_metric *pair)
{
	for (size_t side = 0; side < KSL_SIDES; side++) {
		sum->seen[side].events += pair->seen[side].events;
		sum->seen[side].matched += pair->seen[side].matched;
		sum->seen[side].passed += pair->seen[side].passed;
	}
}

static bool add_series(struct ksl_digest *digest, const struct ksl_series *series, bool is_part,
		       struct ksl_error *error)
{
	const struct ksl_analysis *analysis = series->analysis;
	struct adding adding = {
		.digest = digest,
		.is_part = is_part,
		.metric = ksl_digest_metric(digest, series->kind->metric.name,
					    series->pair ? series->pair->pair : NULL, error)};

	if (!adding.metric)
		return false;
	adding.metric->runs = is_part ? 1
				      : adding.metric->runs + KSL_MAX(analysis->runs, 1) -
						series->runs_without_it;
	if (series->pair)
		add_pair(adding.metric->pair, series->pair);
	adding.pools_plus_one =
		ksl_array_new(KSL_MAX(series->attributes.count, (size_t)analysis->summary.cpus),
			      sizeof(uint32_t));
	adding.failed = !ksl_filter_init(&adding.filter, series, digest->selection) ||
			!adding.pools_plus_one;
	if (!adding.failed)
		add_samples(&adding);
	if (!adding.failed)
		add_start_delays(&adding);
	if (!adding.failed)
		add_unmeasured(&adding);
	ksl_filter_release(&adding.filter);
	free(adding.pools_plus_one);
	return !adding.failed || ksl_no_memory(error);
}

static void add_fact(char fact[KSL_FACT_SIZE], const char *value, bool is_first)
{
	ksl_trace_set_fact(fact, ksl_text_of(is_first || strcmp(fact, value) == 0 ? value : ""));
}

static bool add_event_counts(struct ksl_digest *digest, const struct ksl_analysis *analysis)
{
	const struct ksl_system *system = &analysis->system;
	struct ksl_buffer name = {0};
	bool added = true;

	for (size_t i = 0; added && i < system->event_counts.count; i++) {
		const struct ksl_event_type *type = system->trace->types.items[i];

		if (!system->event_counts.items[i])
			continue;
		name.count = 0;
		ksl_buffer_printf(&name, "%s:%s", type->system, type->name);
		added = ksl_digest_count_events(digest, ksl_buffer_string(&name),
						system->event_counts.items[i]) &&
			!name.failed;
	}
	ksl_buffer_release(&name);
	return added;
}

static bool add_facts(struct ksl_digest *digest, const struct ksl_analysis *analysis, bool is_part,
		      struct ksl_error *error)
{
	const struct ksl_summary *summary = &analysis->summary;
	const struct ksl_warnings *warnings = &analysis->system.warnings;
	struct ksl_trace *facts = digest->facts;
	struct ksl_summary earlier = {
		.file = "an earlier run", .clock = facts->clock, .unit = facts->unit};
	bool added = true;

	if (digest->runs && !ksl_clocks_are_comparable(&earlier, summary, error))
		return false;
	facts->unit = summary->unit;
	facts->cpus = KSL_MAX(facts->cpus, summary->cpus);
	add_fact(facts->clock, summary->clock, !digest->runs);
	add_fact(facts->kernel, summary->kernel, !digest->runs);
	add_fact(facts->arch, summary->arch, !digest->runs);
	digest->runs = is_part ? 1 : digest->runs + KSL_MAX(analysis->runs, 1);
	if (summary->events) {
		digest->start = KSL_MIN(digest->start, summary->start);
		digest->end = KSL_MAX(digest->end, summary->end);
	}
	/* A notice about a moment of a pass would be wrong for the whole. */
	ksl_warnings_add_all(&facts->warnings,
			     is_part ? &(struct ksl_warnings){.damage = warnings->damage,
							      .missing = warnings->missing}
				     : warnings);
	if (is_part)
		ksl_warnings_add_all(&facts->warnings, &analysis->system.trace->warnings);
	for (size_t i = 0; added && i < summary->gap_count; i++)
		added = summary->gaps[i].start > digest->selection->to ||
			ksl_digest_add_gap(digest, summary->gaps[i]);
	return (added && add_event_counts(digest, analysis)) || ksl_no_memory(error);
}

/* The selection by which the runs were made holds for the whole, if they share one. */
static bool add_selection(struct ksl_digest *digest, const struct ksl_analysis *analysis,
			  struct ksl_error *error)
{
	struct ksl_selection narrower =
		ksl_selection_beyond(analysis->selection, digest->selection);

	if (!ksl_selection_narrows(&narrower))
		return true;
	if (digest->runs || digest->mixes_selections || ksl_selection_narrows(digest->selection)) {
		ksl_trace_warn(digest->facts, KSL_NOTICE,
			       "%s holds only the samples that were selected when it was made",
			       analysis->summary.file);
		return true;
	}

	struct ksl_selection *copy = ksl_selection_copy(analysis->selection);

	if (!copy)
		return ksl_no_memory(error);
	ksl_selection_free(digest->selection);
	digest->selection = copy;
	return true;
}

static bool is_to_be_added(const struct ksl_digest *digest, const struct ksl_series *series,
			   bool is_part)
{
	const char *name = series->kind->metric.name;
	/* A part may lack an event that the metric needs, which an earlier one had. */
	bool has_intervals =
		is_part && series->asked &&
		(series->samples.count || series->open_waits.count || series->dropped.count);

	return (has_intervals || ksl_analysis_find_series(series->analysis, name, NULL)) &&
	       ksl_is_among(name, digest->only_metrics.items, digest->only_metrics.count) &&
	       ksl_can_select(series, digest->selection, NULL);
}

static bool add(struct ksl_digest *digest, const struct ksl_analysis *analysis, bool is_part,
		struct ksl_error *error)
{
	bool added = add_selection(digest, analysis, error) &&
		     add_facts(digest, analysis, is_part, error);

	for (size_t i = 0; is_part && i < digest->metrics.count; i++)
		digest->metrics.items[i].open.count = 0;
	for (size_t i = 0; added && i < analysis->series.count; i++) {
		if (is_to_be_added(digest, &analysis->series.items[i], is_part))
			added = add_series(digest, &analysis->series.items[i], is_part, error);
	}
	return added;
}

bool ksl_digest_add_run(struct ksl_digest *digest, const struct ksl_analysis *analysis,
			struct ksl_error *error)
{
	return add(digest, analysis, false, error);
}

bool ksl_digest_add_part(struct ksl_digest *digest, const struct ksl_analysis *analysis,
			 struct ksl_error *error)
{
	return add(digest, analysis, true, error);
}
