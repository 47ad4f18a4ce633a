// SPDX-License-Identifier: LGPL-2.1-only

/* Statistics of the selected samples, for each group and for all. */
#include "libcore/query/table.h"

#include "libcore/engine/sieve.h"
#include "libcore/engine/tally.h"
#include "libcore/query/filter.h"

#include <stdlib.h>

/* A smaller group's durations take less room than a sieve. */
#define FEWEST_TO_SIEVE 4096
#define MOST_SIEVES 2048

struct group {
	struct ksl_tally tally;
	size_t worst;
	struct ksl_sieve *sieve; /* or NULL, and all its durations are gathered */
	int64_t *next_duration;
	struct ksl_pool *pool; /* in a summary, in place of those two */
	bool has_prio;
	uint64_t prio_weight;
	int prio;
	uint64_t open_count;
	int64_t longest_open;
	struct ksl_deadlines deadlines;
	uint64_t open_missed;
};

struct builder {
	struct ksl_filter filter;
	enum ksl_grouping grouping;
	struct group all;
	struct group *groups;
	size_t group_count;
	struct ksl_sieve *sieves;
	struct ksl_pool *pools;
	bool failed;
	uint64_t *counts_by_attributes; /* of the selected samples */
	KSL_ARRAY(int64_t) durations;	/* group after group */
};

static inline void count_sample(struct group *group, const struct ksl_stored_sample *sample,
				size_t index)
{
	if (ksl_tally_add(&group->tally, sample->duration, sample->end))
		group->worst = index;
}

static void tally_samples(struct builder *builder)
{
	const struct ksl_filter filter = builder->filter;
	struct group all = {.worst = KSL_NO_SAMPLE};

	for (size_t i = filter.first; i < filter.end; i++) {
		const struct ksl_stored_sample *sample = ksl_scanned_sample(filter.series, i);

		if (!ksl_filter_passes(&filter, sample))
			continue;
		count_sample(&all, sample, i);
		count_sample(&builder->groups[ksl_filter_group(&filter, builder->grouping, sample)],
			     sample, i);
		builder->counts_by_attributes[sample->attributes_id]++;
	}
	builder->all = all;
}

static struct group *group_of(struct builder *builder, const struct ksl_stored_sample *sample)
{
	return &builder->groups[ksl_filter_group(&builder->filter, builder->grouping, sample)];
}

static void tally_deadlines(struct builder *builder)
{
	const struct ksl_filter *filter = &builder->filter;
	const struct ksl_series *series = filter->series;

	for (size_t i = filter->first; i < filter->end; i++) {
		const struct ksl_stored_sample *sample = ksl_scanned_sample(series, i);
		int64_t deadline = ksl_deadline_of(series, sample);

		if (!ksl_filter_passes(filter, sample))
			continue;
		ksl_deadlines_add(&builder->all.deadlines, sample->duration, deadline);
		ksl_deadlines_add(&group_of(builder, sample)->deadlines, sample->duration,
				  deadline);
	}
	for (size_t i = 0; i < series->start_delays.count; i++) {
		const struct ksl_stored_sample *delay = &series->start_delays.items[i];

		if (!ksl_filter_takes(filter, delay))
			continue;
		ksl_deadlines_add_delay(&builder->all.deadlines, delay->duration);
		ksl_deadlines_add_delay(&group_of(builder, delay)->deadlines, delay->duration);
	}
}

/* The group of all samples comes after the others. */
static struct group *group_at(struct builder *builder, size_t index)
{
	return index < builder->group_count ? &builder->groups[index] : &builder->all;
}

static size_t durations_to_gather(const struct group *group)
{
	return group->sieve ? group->sieve->kept : (size_t)group->tally.count;
}

static bool merge_pool(struct group *group, const struct ksl_pool *pool, size_t index)
{
	if (!group->tally.count || pool->tally.max > group->tally.max)
		group->worst = index;

	bool merged = ksl_pool_merge(group->pool, pool);

	group->tally = group->pool->tally;
	group->deadlines = group->pool->deadlines;
	return merged;
}

static bool merge_pools(struct builder *builder)
{
	const struct ksl_filter *filter = &builder->filter;
	bool merged = (builder->pools = ksl_array_new(builder->group_count + 1,
						      sizeof(*builder->pools))) != NULL;

	builder->all.worst = KSL_NO_SAMPLE;
	for (size_t i = 0; merged && i <= builder->group_count; i++)
		group_at(builder, i)->pool = &builder->pools[i];
	for (size_t i = filter->first; merged && i < filter->end; i++) {
		const struct ksl_stored_sample *worst = &filter->series->samples.items[i];
		const struct ksl_pool *pool = &filter->series->pools.items[i];

		if (!ksl_filter_passes(filter, worst))
			continue;
		merged = merge_pool(&builder->all, pool, i) &&
			 merge_pool(&builder->groups[ksl_filter_group(filter, builder->grouping,
								      worst)],
				    pool, i);
		builder->counts_by_attributes[worst->attributes_id] += pool->tally.count;
	}
	return merged;
}

typedef void duration_use(struct group *group, int64_t duration);

KSL_PER_EVENT void for_each_duration(struct builder *builder, duration_use *use)
{
	const struct ksl_filter filter = builder->filter;

	for (size_t i = filter.first; i < filter.end; i++) {
		const struct ksl_stored_sample *sample = ksl_scanned_sample(filter.series, i);

		if (!ksl_filter_passes(&filter, sample))
			continue;
		use(&builder->groups[ksl_filter_group(&filter, builder->grouping, sample)],
		    sample->duration);
		use(&builder->all, sample->duration);
	}
}

static inline void count_duration(struct group *group, int64_t duration)
{
	if (group->sieve)
		ksl_sieve_count(group->sieve, duration);
}

static inline void gather_duration(struct group *group, int64_t duration)
{
	if (!group->sieve || ksl_sieve_keeps(group->sieve, duration))
		*group->next_duration++ = duration;
}

static bool sieve_large_groups(struct builder *builder)
{
	uint64_t fewest = KSL_MAX(FEWEST_TO_SIEVE, builder->all.tally.count / MOST_SIEVES);
	size_t count = 0;

	for (size_t i = 0; i <= builder->group_count; i++)
		count += group_at(builder, i)->tally.count >= fewest;
	if (!count)
		return true;
	builder->sieves = ksl_array_new(count, sizeof(*builder->sieves));
	if (!builder->sieves)
		return false;
	for (size_t i = 0; i <= builder->group_count; i++) {
		if (group_at(builder, i)->tally.count >= fewest)
			group_at(builder, i)->sieve = &builder->sieves[--count];
	}
	for_each_duration(builder, count_duration);
	for (size_t i = 0; i <= builder->group_count; i++) {
		if (group_at(builder, i)->sieve)
			ksl_sieve_settle(group_at(builder, i)->sieve,
					 (size_t)group_at(builder, i)->tally.count);
	}
	return true;
}

static bool gather_durations(struct builder *builder)
{
	size_t count = 0;

	if (!sieve_large_groups(builder))
		return false;
	for (size_t i = 0; i <= builder->group_count; i++)
		count += durations_to_gather(group_at(builder, i));
	if (!KSL_STORE_RESERVE(builder->filter.series->storage, builder->durations, count + 1))
		return false;
	count = 0;
	for (size_t i = 0; i <= builder->group_count; i++) {
		group_at(builder, i)->next_duration = builder->durations.items + count;
		count += durations_to_gather(group_at(builder, i));
	}
	for_each_duration(builder, gather_duration);
	return true;
}

static void offer_prio(struct group *group, int prio, uint64_t weight)
{
	if (group->has_prio && weight <= group->prio_weight)
		return;
	group->has_prio = true;
	group->prio_weight = weight;
	group->prio = prio;
}

/*
 * A task starts at its parent's priority and may be boosted, so of those that its samples have, its
 * own is the one that it held longest. A pool of tasks has the one that most of its samples have.
 */
static bool choose_priorities(struct builder *builder)
{
	const struct ksl_series *series = builder->filter.series;
	struct ksl_map counts = KSL_MAP(uint64_t);
	bool chosen = true;

	if (builder->grouping == KSL_BY_ROW || builder->grouping == KSL_BY_PATTERN ||
	    builder->grouping == KSL_BY_CPU)
		return true;
	for (uint32_t attributes_id = 0; chosen && attributes_id < series->attributes.count;
	     attributes_id++) {
		struct ksl_subject subject = series->attributes.items[attributes_id].subject;
		struct ksl_stored_sample sample = {.attributes_id = attributes_id};

		if (!builder->counts_by_attributes[attributes_id] || subject.prio == KSL_NO_PRIO)
			continue;

		uint32_t key = ksl_filter_group(&builder->filter, builder->grouping, &sample);
		uint64_t weight = 0;

		if (builder->grouping == KSL_BY_TASK) {
			weight = ksl_tasks_time_at_prio(&series->analysis->system.tasks,
							subject.task, subject.prio);
		} else {
			uint32_t pair[] = {key, (uint32_t)subject.prio};
			uint64_t *count = ksl_map_put(&counts, pair, sizeof(pair));

			chosen = count != NULL;
			weight = count ? *count += builder->counts_by_attributes[attributes_id] : 0;
		}
		offer_prio(&builder->groups[key], subject.prio, weight);
	}
	ksl_map_release(&counts);
	return chosen;
}

static struct ksl_percentiles percentiles_of(struct builder *builder, const struct group *group)
{
	struct ksl_percentiles percentiles = {0};
	size_t count = durations_to_gather(group);

	if (group->pool)
		builder->failed |= !ksl_pool_percentiles(group->pool, &percentiles);
	else if (group->sieve)
		percentiles = ksl_sieve_percentiles(group->sieve, group->next_duration - count);
	else
		percentiles = ksl_percentiles_of(group->next_duration - count, count);
	return percentiles;
}

static struct ksl_row make_row(struct builder *builder, const struct group *group, uint32_t key)
{
	struct ksl_row row = ksl_group_row(builder->filter.series, builder->grouping, key);

	row.prio = group->has_prio ? group->prio : KSL_NO_PRIO;
	row.stats = ksl_tally_stats(&group->tally);
	row.percentiles = percentiles_of(builder, group);
	row.is_approximate = group->pool != NULL;
	row.worst = group->worst;
	row.open_count = group->open_count;
	row.longest_open = group->longest_open;
	row.has_deadline = ksl_series_has_deadlines(builder->filter.series);
	row.deadline = KSL_MAX(group->deadlines.deadline, 0);
	row.missed = group->deadlines.missed;
	row.open_missed = group->open_missed;
	row.has_jitter = group->deadlines.has_delays;
	row.jitter = group->deadlines.most_delay - group->deadlines.least_delay;
	return row;
}

static bool add_rows(struct ksl_table *table, struct builder *builder)
{
	for (uint32_t key = 0; key < builder->group_count; key++) {
		const struct group *group = &builder->groups[key];

		if (group->tally.count && !KSL_PUSH(table->rows, make_row(builder, group, key)))
			return false;
	}
	table->all = make_row(builder, &builder->all, KSL_ALL_ROWS);
	ksl_table_sort(table, KSL_SORT_MAX);
	return !builder->failed;
}

static int order_longest_first(const void *a, const void *b)
{
	const struct ksl_open_wait *left = a, *right = b;

	return left->since != right->since ? KSL_COMPARE(left->since, right->since)
					   : KSL_COMPARE(left->pid, right->pid);
}

static void count_open(struct group *group, const struct ksl_sample *open)
{
	group->open_count++;
	group->open_missed += ksl_misses(open->duration, open->deadline);
	group->longest_open = KSL_MAX(group->longest_open, open->duration);
}

static bool add_open_waits(struct ksl_table *table, struct builder *builder)
{
	const struct ksl_filter *filter = &builder->filter;
	const ksl_sample_list *stored = &filter->series->open_waits;

	for (size_t i = 0; filter->reaches_trace_end && i < stored->count; i++) {
		if (!ksl_filter_passes(filter, &stored->items[i]))
			continue;

		struct ksl_sample sample = ksl_series_expand(filter->series, &stored->items[i]);
		struct ksl_open_wait wait = {sample.row,   sample.pid,	    sample.prio, sample.cpu,
					     sample.start, sample.duration, sample};

		count_open(&builder->all, &sample);
		count_open(group_of(builder, &stored->items[i]), &sample);
		if (!KSL_PUSH(table->open_waits, wait))
			return false;
	}
	ksl_sort(table->open_waits.items, table->open_waits.count, sizeof(struct ksl_open_wait),
		 order_longest_first);
	return true;
}

struct ksl_table *ksl_table_of(const struct ksl_filter *filter, enum ksl_grouping grouping)
{
	const struct ksl_series *series = filter->series;
	struct ksl_table *table = calloc(1, sizeof(*table));
	struct builder builder = {.filter = *filter, .grouping = ksl_grouping_of(series, grouping)};

	builder.group_count = ksl_group_count(series, builder.grouping);
	builder.groups = ksl_array_new(builder.group_count, sizeof(*builder.groups));
	builder.counts_by_attributes = ksl_array_new(series->attributes.count, sizeof(uint64_t));

	bool built = table && builder.groups && builder.counts_by_attributes;

	if (built && !series->pools.count)
		tally_samples(&builder);
	if (built && !series->pools.count && ksl_series_has_deadlines(series))
		tally_deadlines(&builder);
	built = built &&
		(series->pools.count ? merge_pools(&builder) : gather_durations(&builder)) &&
		choose_priorities(&builder) && add_open_waits(table, &builder) &&
		add_rows(table, &builder);
	for (size_t i = 0; builder.pools && i <= builder.group_count; i++)
		ksl_pool_release(&builder.pools[i]);
	free(builder.pools);
	free(builder.groups);
	free(builder.sieves);
	free(builder.counts_by_attributes);
	KSL_UNSTORE(series->storage, builder.durations);
	if (built)
		return table;
	ksl_table_free(table);
	return NULL;
}

struct ksl_table *ksl_table_new(const struct ksl_series *series,
				const struct ksl_selection *selection, enum ksl_grouping grouping)
{
	struct ksl_filter filter;
	struct ksl_table *table = ksl_filter_init(&filter, series, selection)
					  ? ksl_table_of(&filter, grouping)
					  : NULL;

	ksl_filter_release(&filter);
	return table;
}

bool ksl_series_has_deadlines(const struct ksl_series *series)
{
	return series->kind->has_periods || series->deadline;
}

void ksl_table_free(struct ksl_table *table)
{
	if (!table)
		return;
	free(table->rows.items);
	free(table->open_waits.items);
	free(table);
}

size_t ksl_table_row_count(const struct ksl_table *table)
{
	return table->rows.count;
}

const struct ksl_row *ksl_table_row(const struct ksl_table *table, size_t index)
{
	return &table->rows.items[index];
}

const struct ksl_row *ksl_table_all(const struct ksl_table *table)
{
	return &table->all;
}

size_t ksl_table_open_waits(const struct ksl_table *table, const struct ksl_open_wait **waits)
{
	*waits = table->open_waits.items;
	return table->open_waits.count;
}

size_t ksl_table_long_open_waits(const struct ksl_table *table)
{
	size_t count;

	KSL_BISECT(count, 0, table->open_waits.count,
		   table->open_waits.items[count].at_least > table->all.percentiles.p99);
	return count;
}
