// SPDX-License-Identifier: LGPL-2.1-only
#include "libcore/budget/readings.h"

#include "libcore/delta/tally.h"
#include "libcore/query/filter.h"
#include "libcore/query/table.h"

#include <stdlib.h>

typedef KSL_ARRAY(int64_t) duration_list;

struct group {
	struct ksl_reading reading;
	bool exists;
	/* Those that can make the statistic worse. */
	duration_list open, maybe_open;
	duration_list samples; /* gathered only where there are such */
};

struct taking {
	struct ksl_readings *readings;
	struct ksl_filter filter;
	enum ksl_grouping grouping;
	enum ksl_order statistic;
	int64_t from, to;
	struct group *groups; /* only one if the budget has no row */
	size_t group_count;
};

static bool is_named(const struct ksl_row *row, void *context)
{
	struct ksl_readings *readings = context;
	bool named = readings->only_pids
			     ? ksl_pid_matches(readings->budget->row, row->name, row->pid)
			     : ksl_budget_names(readings->budget, row);

	if (!named)
		ksl_suggestion_consider_name(&readings->nearest_row, row->name);
	return named;
}

static struct group *group_of(const struct taking *taking, const struct ksl_stored_sample *interval)
{
	if (!taking->readings->budget->row)
		return taking->groups;

	uint32_t key = ksl_filter_group(&taking->filter, taking->grouping, interval);
	struct group *group = &taking->groups[key];

	if (!group->exists) {
		group->exists = true;
		group->reading.row = ksl_group_row(taking->filter.series, taking->grouping, key);
		if (taking->grouping == KSL_BY_TASK || taking->grouping == KSL_BY_CLASS)
			group->reading.row.prio =
				ksl_subject_of(taking->filter.series, interval)->prio;
	}
	return group;
}

static bool read_samples(struct taking *taking)
{
	struct ksl_table *table = ksl_table_of(&taking->filter, taking->grouping);
	bool has_rows = taking->readings->budget->row;

	for (size_t i = 0; table && i < (has_rows ? table->rows.count : 1); i++) {
		const struct ksl_row *row = has_rows ? &table->rows.items[i] : &table->all;
		struct group *group = &taking->groups[has_rows ? row->key : 0];

		group->exists = true;
		group->reading.row = *row;
		group->reading.of_samples = ksl_row_statistic(row, taking->statistic);
		if (row->stats.count)
			group->reading.worst = ksl_series_sample(taking->filter.series, row->worst);
	}
	ksl_table_free(table);
	return table != NULL;
}

static bool makes_worse(const struct ksl_reading *reading, enum ksl_order statistic,
			int64_t duration)
{
	if (!reading->row.stats.count || statistic == KSL_SORT_COUNT || statistic == KSL_SORT_TOTAL)
		return true;
	if (statistic == KSL_SORT_MIN)
		return false;
	return (double)duration >
	       (statistic == KSL_SORT_STDDEV ? reading->row.stats.mean : reading->of_samples);
}

/* Cuts an interval that goes on at the end of the range. False if it had not begun by then. */
static bool cut_at_range_end(const struct taking *taking, struct ksl_stored_sample *interval)
{
	int64_t start = interval->end - interval->duration;

	interval->end = KSL_MIN(interval->end, taking->to);
	if (start > interval->end || interval->end < taking->from)
		return false;
	interval->duration = interval->end - start;
	return true;
}

static bool add_open(struct taking *taking, const ksl_sample_list *list, size_t first)
{
	for (size_t i = first; i < list->count; i++) {
		struct ksl_stored_sample interval = list->items[i];

		if (!cut_at_range_end(taking, &interval) ||
		    !ksl_filter_passes(&taking->filter, &interval))
			continue;

		struct group *group = group_of(taking, &interval);
		struct ksl_reading *reading = &group->reading;

		/* The whole interval is what gets explained. */
		if (!reading->unmeasured.open++ ||
		    interval.end - interval.duration < reading->longest_open.start) {
			reading->longest_open =
				ksl_series_expand(taking->filter.series, &list->items[i]);
			reading->longest_open.index =
				list == &taking->filter.series->samples ? i : KSL_NO_SAMPLE;
		}
		if (makes_worse(reading, taking->statistic, interval.duration) &&
		    !KSL_PUSH(group->open, interval.duration))
			return false;
	}
	return true;
}

static bool add_dropped(struct taking *taking, struct ksl_dropped dropped)
{
	if (!cut_at_range_end(taking, &dropped.interval) ||
	    !ksl_filter_passes(&taking->filter, &dropped.interval))
		return true;

	bool lacks_row =
		taking->readings->budget->row && taking->grouping == KSL_BY_ROW &&
		ksl_subject_of(taking->filter.series, &dropped.interval)->row == KSL_UNKNOWN_ROW;
	struct group *group = lacks_row ? NULL : group_of(taking, &dropped.interval);
	struct ksl_unmeasured *counts =
		group ? &group->reading.unmeasured : &taking->readings->without_row;

	counts->dropped++;
	counts->suspect += dropped.weight == KSL_DROP_SUSPECT;
	return !group || dropped.weight != KSL_DROP_MAYBE_OPEN ||
	       !makes_worse(&group->reading, taking->statistic, dropped.interval.duration) ||
	       KSL_PUSH(group->maybe_open, dropped.interval.duration);
}

static bool needs_samples(const struct taking *taking, const struct group *group)
{
	return taking->statistic != KSL_SORT_MAX && (group->open.count || group->maybe_open.count);
}

static bool gather_samples(struct taking *taking)
{
	const struct ksl_filter *filter = &taking->filter;
	bool is_needed = false;

	for (size_t i = 0; i < taking->group_count; i++)
		is_needed |= needs_samples(taking, &taking->groups[i]);
	for (size_t i = filter->first; is_needed && i < filter->end; i++) {
		const struct ksl_stored_sample *sample = &filter->series->samples.items[i];
		struct group *group =
			ksl_filter_passes(filter, sample) ? group_of(taking, sample) : NULL;

		if (group && needs_samples(taking, group) &&
		    !KSL_PUSH(group->samples, sample->duration))
			return false;
	}
	return true;
}

/* Adds the intervals to the group's samples, and raises `value` to the statistic of them all. */
static bool count_as_samples(struct group *group, const duration_list *more,
			     enum ksl_order statistic, double *value)
{
	duration_list *all = &group->samples;
	struct ksl_tally tally = {0};

	if (!more->count)
		return true;
	for (size_t i = 0; i < more->count; i++) {
		if (!KSL_PUSH(*all, more->items[i]))
			return false;
	}
	for (size_t i = 0; i < all->count; i++)
		ksl_tally_add(&tally, all->items[i], 0);

	struct ksl_row row = {.stats = ksl_tally_stats(&tally),
			      .percentiles = ksl_percentiles_of(all->items, all->count)};

	*value = KSL_MAX(*value, ksl_row_statistic(&row, statistic));
	return true;
}

/* Of two readings with one key, such as those of a reused pid, the larger counts. */
static bool keep(struct ksl_readings *readings, const struct ksl_reading *reading)
{
	const struct ksl_row *row = &reading->row;
	struct ksl_buffer *key = &readings->key;
	size_t earlier = readings->rows.count;

	key->count = 0;
	ksl_buffer_printf(key, "%d %d %s", row->grouping,
			  row->grouping == KSL_BY_CLASS ? ksl_prio_is_realtime(row->prio)
							: row->pid,
			  row->name);

	struct ksl_reading *kept =
		key->failed ? NULL : ksl_map_put(&readings->rows, key->items, key->count);

	if (kept && (readings->rows.count > earlier || reading->with_open > kept->with_open))
		*kept = *reading;
	return kept != NULL;
}

static bool keep_group(struct taking *taking, struct group *group)
{
	struct ksl_reading *reading = &group->reading;

	reading->with_open = reading->of_samples;
	if (!count_as_samples(group, &group->open, taking->statistic, &reading->with_open))
		return false;
	reading->with_maybe_open = reading->with_open;
	return count_as_samples(group, &group->maybe_open, taking->statistic,
				&reading->with_maybe_open) &&
	       keep(taking->readings, reading);
}

static bool take(struct taking *taking)
{
	const struct ksl_series *series = taking->filter.series;

	if ((taking->readings->budget->row &&
	     !ksl_filter_narrow(&taking->filter, taking->grouping, is_named, taking->readings)) ||
	    !read_samples(taking) || !add_open(taking, &series->samples, taking->filter.end) ||
	    !add_open(taking, &series->open_waits, 0))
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

bool ksl_readings_take(struct ksl_readings *readings, const struct ksl_series *series,
		       const struct ksl_selection *selection, enum ksl_grouping grouping)
{
	struct taking taking = {
		.readings = readings,
		.grouping = grouping,
		.statistic = readings->budget->statistic,
		.from = ksl_selection_or_all(selection)->from,
		.to = ksl_selection_or_all(selection)->to,
		.group_count = readings->budget->row ? ksl_group_count(series, grouping) : 1,
	};

	readings->rows.value_size = sizeof(struct ksl_reading);
	readings->nearest_row.typed = readings->budget->row;
	taking.groups = ksl_array_new(taking.group_count, sizeof(struct group));

	bool taken = ksl_filter_init(&taking.filter, series, selection) && taking.groups &&
		     take(&taking);

	for (size_t i = 0; taking.groups && i < taking.group_count; i++) {
		free(taking.groups[i].open.items);
		free(taking.groups[i].maybe_open.items);
		free(taking.groups[i].samples.items);
	}
	free(taking.groups);
	ksl_filter_release(&taking.filter);
	return taken;
}

const struct ksl_reading *ksl_readings_match(const struct ksl_readings *readings,
					     const struct ksl_reading *other)
{
	struct ksl_text key = ksl_map_key_of(other);

	return ksl_map_get(&readings->rows, key.bytes, key.length);
}

void ksl_readings_release(struct ksl_readings *readings)
{
	ksl_map_release(&readings->rows);
	ksl_buffer_release(&readings->key);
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
