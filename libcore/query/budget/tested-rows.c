// SPDX-License-Identifier: LGPL-2.1-only
#include "libcore/query/budget/tested-rows.h"

#include "libcore/engine/tally.h"
#include "libcore/query/filter.h"
#include "libcore/query/table.h"

#include <stdlib.h>

/* Of one kind of drop in a summary. So many decide a verdict as well as more would. */
#define MOST_REPEATS 1000000

typedef KSL_ARRAY(int64_t) duration_list;

struct group {
	struct ksl_tested_row result;
	bool exists;
	/* Those that can make the statistic worse. */
	duration_list open, maybe_open;
	duration_list samples; /* gathered only where there are such */
	struct ksl_pool pool;  /* the same, of a summary */
};

struct taking {
	struct ksl_tested_rows *tested;
	struct ksl_filter filter;
	enum ksl_grouping grouping;
	enum ksl_order statistic;
	struct group *groups; /* only one if the budget has no row */
	size_t group_count;
};

bool ksl_tested_rows_name(const struct ksl_row *row, void *context)
{
	const struct ksl_tested_rows *tested = context;

	if (tested->takes_every_row)
		return true;
	return tested->only_pids ? ksl_pid_matches(tested->budget->row, row->name, row->pid)
				 : ksl_budget_names(tested->budget, row);
}

bool ksl_tested_rows_suggest(const struct ksl_row *row, void *context)
{
	if (!ksl_tested_rows_name(row, context))
		ksl_suggestion_consider_name(&((struct ksl_tested_rows *)context)->nearest_row,
					     row->name);
	return false;
}

/* Comparing spellings is slow, so it waits until a budget turns out to name no sample. */
static bool find_nearest_row(struct ksl_tested_rows *tested, const struct ksl_series *series,
			     const struct ksl_selection *selection, enum ksl_grouping grouping)
{
	struct ksl_filter filter;
	bool searched = ksl_filter_init(&filter, series, selection) &&
			ksl_filter_narrow(&filter, grouping, ksl_tested_rows_suggest, tested);

	ksl_filter_release(&filter);
	return searched;
}

static struct group *group_of(const struct taking *taking, const struct ksl_stored_sample *interval)
{
	if (!taking->tested->budget->row)
		return taking->groups;

	uint32_t key = ksl_filter_group(&taking->filter, taking->grouping, interval);
	struct group *group = &taking->groups[key];

	if (!group->exists) {
		group->exists = true;
		group->result.row = ksl_group_row(taking->filter.series, taking->grouping, key);
		if (taking->grouping == KSL_BY_TASK || taking->grouping == KSL_BY_CLASS)
			group->result.row.prio =
				ksl_subject_of(taking->filter.series, interval)->prio;
	}
	return group;
}

static bool read_samples(struct taking *taking)
{
	struct ksl_table *table = ksl_table_of(&taking->filter, taking->grouping);
	bool has_rows = taking->tested->budget->row;

	for (size_t i = 0; table && i < (has_rows ? table->rows.count : 1); i++) {
		const struct ksl_row *row = has_rows ? &table->rows.items[i] : &table->all;
		struct group *group = &taking->groups[has_rows ? row->key : 0];

		group->exists = true;
		group->result.row = *row;
		/* With one, the row would be told as the real-time samples alone. */
		if (taking->grouping == KSL_BY_NAME)
			group->result.row.prio = KSL_NO_PRIO;
		group->result.of_samples = ksl_row_statistic(row, taking->statistic);
		if (row->stats.count)
			group->result.worst = ksl_series_sample(taking->filter.series, row->worst);
	}
	ksl_table_free(table);
	return table != NULL;
}

static bool makes_worse(const struct taking *taking, const struct ksl_tested_row *result,
			const struct ksl_stored_sample *interval)
{
	enum ksl_order statistic = taking->statistic;
	int64_t duration = interval->duration;

	/* Its true length has no upper end, so it cannot show that anything is too small. */
	if (taking->tested->budget->lower)
		return false;
	if (statistic == KSL_SORT_MISSED)
		return ksl_misses(duration, ksl_deadline_of(taking->filter.series, interval));
	if (!result->row.stats.count || statistic == KSL_SORT_COUNT || statistic == KSL_SORT_TOTAL)
		return true;
	if (statistic == KSL_SORT_MIN)
		return false;
	return (double)duration >
	       (statistic == KSL_SORT_STDDEV ? result->row.stats.mean : result->of_samples);
}

/* A job that was dropped does not keep its period. */
static bool may_make_worse(const struct taking *taking, const struct ksl_tested_row *result,
			   const struct ksl_stored_sample *dropped)
{
	return (taking->statistic == KSL_SORT_MISSED && !taking->tested->budget->lower &&
		!ksl_deadline_of(taking->filter.series, dropped)) ||
	       makes_worse(taking, result, dropped);
}

static bool count_open(struct taking *taking, const struct ksl_stored_sample *whole, size_t index)
{
	struct ksl_stored_sample interval = *whole;

	if (!ksl_filter_cut(&taking->filter, &interval))
		return true;

	struct group *group = group_of(taking, &interval);
	struct ksl_tested_row *result = &group->result;

	/* The whole interval is what gets explained. */
	if (!result->unmeasured.open++ ||
	    interval.end - interval.duration < result->longest_open.start) {
		result->longest_open = ksl_series_expand(
			taking->filter.series, index == KSL_NO_SAMPLE ? &interval : whole);
		result->longest_open.index = index;
	}
	return !makes_worse(taking, result, &interval) || KSL_PUSH(group->open, interval.duration);
}

static bool add_open(struct taking *taking)
{
	const struct ksl_series *series = taking->filter.series;
	bool added = true;

	for (size_t i = taking->filter.end; added && i < series->samples.count; i++)
		added = count_open(taking, ksl_scanned_sample(series, i), i);
	for (size_t i = 0; added && i < series->open_waits.count; i++)
		added = count_open(taking, &series->open_waits.items[i], KSL_NO_SAMPLE);
	return added;
}

static bool add_dropped(struct taking *taking, struct ksl_dropped dropped)
{
	if (ksl_filter_is_open_at_end(&taking->filter, &dropped))
		return count_open(taking, &dropped.interval, KSL_NO_SAMPLE);
	if (!ksl_filter_cut(&taking->filter, &dropped.interval))
		return true;

	bool lacks_row =
		taking->tested->budget->row && taking->filter.series->kind->rows == KSL_BY_ROW &&
		ksl_subject_of(taking->filter.series, &dropped.interval)->row == KSL_UNKNOWN_ROW;
	struct group *group = lacks_row ? NULL : group_of(taking, &dropped.interval);
	struct ksl_unmeasured *counts =
		group ? &group->result.unmeasured : &taking->tested->without_row;

	uint64_t count = 1 + (uint64_t)dropped.repeats;

	counts->dropped += count;
	counts->suspect += count * (dropped.weight & KSL_DROP_SUSPECT);
	if (!group || !(dropped.weight & KSL_DROP_MAY_BREAK) ||
	    !may_make_worse(taking, &group->result, &dropped.interval))
		return true;
	for (uint64_t i = 0; i < KSL_MIN(count, MOST_REPEATS); i++) {
		if (!KSL_PUSH(group->maybe_open, dropped.interval.duration))
			return false;
	}
	return true;
}

static bool needs_samples(const struct taking *taking, const struct group *group)
{
	return taking->statistic != KSL_SORT_MAX && taking->statistic != KSL_SORT_MISSED &&
	       (group->open.count || group->maybe_open.count);
}

static bool gather_samples(struct taking *taking)
{
	const struct ksl_filter *filter = &taking->filter;
	bool is_needed = false;

	for (size_t i = 0; i < taking->group_count; i++)
		is_needed |= needs_samples(taking, &taking->groups[i]);
	for (size_t i = filter->first; is_needed && i < filter->end; i++) {
		const struct ksl_stored_sample *sample = ksl_scanned_sample(filter->series, i);
		struct group *group =
			ksl_filter_passes(filter, sample) ? group_of(taking, sample) : NULL;

		if (!group || !needs_samples(taking, group))
			continue;
		if (filter->series->pools.count
			    ? !ksl_pool_merge(&group->pool, &filter->series->pools.items[i])
			    : !KSL_STORE(filter->series->storage, group->samples, sample->duration))
			return false;
	}
	return true;
}

static bool add_to_list(const struct taking *taking, duration_list *all, const duration_list *more,
			struct ksl_row *row)
{
	struct ksl_tally tally = {0};

	for (size_t i = 0; i < more->count; i++) {
		if (!KSL_STORE(taking->filter.series->storage, *all, more->items[i]))
			return false;
	}
	for (size_t i = 0; i < all->count; i++)
		ksl_tally_add(&tally, all->items[i], 0);
	row->stats = ksl_tally_stats(&tally);
	row->percentiles = ksl_percentiles_of(all->items, all->count);
	return true;
}

static bool add_to_pool(struct ksl_pool *pool, const duration_list *more, struct ksl_row *row)
{
	for (size_t i = 0; i < more->count; i++) {
		if (!ksl_pool_add(pool, more->items[i], 0))
			return false;
	}
	row->stats = ksl_tally_stats(&pool->tally);
	return ksl_pool_percentiles(pool, &row->percentiles);
}

/* Adds the intervals to the group's samples, and raises `value` to the statistic of them all. */
static bool count_as_samples(const struct taking *taking, struct group *group,
			     const duration_list *more, double *value)
{
	struct ksl_row row = {0};

	if (!more->count)
		return true;
	if (taking->statistic == KSL_SORT_MISSED) {
		*value += (double)more->count;
		return true;
	}
	if (group->pool.tally.count ? !add_to_pool(&group->pool, more, &row)
				    : !add_to_list(taking, &group->samples, more, &row))
		return false;
	*value = KSL_MAX(*value, ksl_row_statistic(&row, taking->statistic));
	return true;
}

/* Of two rows with one key, such as those of a reused pid, the worse counts. */
bool ksl_tested_rows_keep(struct ksl_tested_rows *tested, const struct ksl_tested_row *result)
{
	const struct ksl_row *row = &result->row;
	struct ksl_buffer *key = &tested->key;
	size_t earlier = tested->rows.count;

	key->count = 0;
	ksl_buffer_printf(key, "%d %d ", row->grouping,
			  row->pid == KSL_NO_PID ? -ksl_prio_is_realtime(row->prio) : row->pid);
	if (row->grouping == KSL_BY_PATTERN)
		ksl_add_pattern_of(key, row->name);
	else
		ksl_buffer_add_string(key, row->name);

	struct ksl_tested_row *kept =
		key->failed ? NULL : ksl_map_put(&tested->rows, key->items, key->count);

	if (kept && (tested->rows.count > earlier ||
		     ksl_budget_excess(tested->budget, result->with_open, kept->with_open) > 0))
		*kept = *result;
	return kept != NULL;
}

static bool keep_group(struct taking *taking, struct group *group)
{
	struct ksl_tested_row *result = &group->result;

	result->with_open = result->of_samples;
	if (!count_as_samples(taking, group, &group->open, &result->with_open))
		return false;
	result->with_maybe_open = result->with_open;
	return count_as_samples(taking, group, &group->maybe_open, &result->with_maybe_open) &&
	       ksl_tested_rows_keep(taking->tested, result);
}

static bool take(struct taking *taking)
{
	const struct ksl_series *series = taking->filter.series;

	if ((taking->tested->budget->row &&
	     !ksl_filter_narrow(&taking->filter,
				taking->grouping == KSL_BY_PATTERN ? KSL_BY_ROW : taking->grouping,
				ksl_tested_rows_name, taking->tested)) ||
	    !read_samples(taking) || !add_open(taking))
		return false;
	for (size_t i = 0; i < series->dropped.count; i++) {
		if (!add_dropped(taking, series->dropped.items[i]))
			return false;
	}
	if (!gather_samples(taking))
		return false;
	for (size_t i = 0; i < taking->group_count; i++) {
		if (taking->groups[i].exists && !keep_group(taking, &taking->groups[i]))
			return false;
	}
	return true;
}

bool ksl_tested_rows_take(struct ksl_tested_rows *tested, const struct ksl_series *series,
			  const struct ksl_selection *selection, enum ksl_grouping grouping)
{
	struct taking taking = {
		.tested = tested,
		.grouping = grouping,
		.statistic = tested->budget->statistic,
		.group_count = tested->budget->row ? ksl_group_count(series, grouping) : 1,
	};

	tested->rows.value_size = sizeof(struct ksl_tested_row);
	tested->nearest_row.typed = tested->budget->row;
	taking.groups = ksl_array_new(taking.group_count, sizeof(struct group));

	bool taken = ksl_filter_init(&taking.filter, series, selection) && taking.groups &&
		     take(&taking);
	bool has_samples = false;

	for (size_t i = 0; taking.groups && i < taking.group_count; i++) {
		if (!taking.groups[i].exists)
			continue;
		has_samples |= taking.groups[i].result.row.stats.count > 0;
		ksl_pool_release(&taking.groups[i].pool);
		free(taking.groups[i].open.items);
		free(taking.groups[i].maybe_open.items);
		KSL_UNSTORE(series->storage, taking.groups[i].samples);
	}
	free(taking.groups);
	ksl_filter_release(&taking.filter);
	return taken && (has_samples || !tested->budget->row ||
			 find_nearest_row(tested, series, selection, grouping));
}

const struct ksl_tested_row *ksl_tested_rows_match(const struct ksl_tested_rows *tested,
						   const struct ksl_tested_row *other)
{
	struct ksl_text key = ksl_map_key_of(other);

	return ksl_map_get(&tested->rows, key.bytes, key.length);
}

void ksl_tested_rows_release(struct ksl_tested_rows *tested)
{
	ksl_map_release(&tested->rows);
	ksl_buffer_release(&tested->key);
}

struct ksl_phrase ksl_describe_row(const struct ksl_row *row)
{
	struct ksl_phrase phrase = {"all samples"};
	char after[2 * sizeof(struct ksl_label)];

	if (row->key == KSL_ALL_ROWS)
		return phrase;
	if (row->pid == KSL_NO_PID)
		snprintf(after, sizeof(after), "%s",
			 ksl_prio_is_realtime(row->prio) ? " (RT)" : "");
	else if (row->prio == KSL_NO_PRIO)
		snprintf(after, sizeof(after), "-%d", row->pid);
	else
		snprintf(after, sizeof(after), "-%d (%s)", row->pid,
			 ksl_format_prio(row->prio).text);
	ksl_copy_printable(phrase.text, sizeof(phrase.text) - strlen(after), row->name);
	memcpy(phrase.text + strlen(phrase.text), after, strlen(after) + 1);
	return phrase;
}
