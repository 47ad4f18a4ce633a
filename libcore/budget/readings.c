// SPDX-License-Identifier: LGPL-2.1-only
#include "libcore/budget/readings.h"

#include "libcore/query/grouping.h"
#include "libcore/query/selection.h"
#include "libcore/query/table.h"

/* Of two readings with one key, such as a row's and its open wait's, the larger counts. */
static bool add(struct ksl_readings *readings, struct ksl_reading reading)
{
	const struct ksl_row *row = &reading.row;
	struct ksl_buffer *key = &readings->key;
	size_t earlier = readings->rows.count;

	key->count = 0;
	ksl_buffer_printf(key, "%d %d %s", row->grouping,
			  row->grouping == KSL_BY_CLASS ? ksl_prio_is_realtime(row->prio)
							: row->pid,
			  row->name);

	struct ksl_reading *kept =
		key->failed ? NULL : ksl_map_put(&readings->rows, key->items, key->count);

	if (!kept)
		return false;
	if (readings->rows.count == earlier && reading.open)
		reading.row = kept->row;
	if (readings->rows.count > earlier || reading.value > kept->value)
		*kept = reading;
	return true;
}

static bool add_row(struct ksl_readings *readings, const struct ksl_series *series,
		    const struct ksl_row *row)
{
	return add(readings, (struct ksl_reading){
				     .row = *row,
				     .value = ksl_row_statistic(row, readings->budget->statistic),
				     .worst = ksl_series_sample(series, row->worst),
			     });
}

static bool is_named(const struct ksl_readings *readings, const struct ksl_row *row)
{
	return readings->only_pids ? ksl_pid_matches(readings->budget->row, row->name, row->pid)
				   : ksl_budget_names(readings->budget, row);
}

static bool add_named_rows(struct ksl_readings *readings, const struct ksl_series *series,
			   const struct ksl_table *table)
{
	readings->nearest_row.typed = readings->budget->row;
	for (size_t i = 0; i < table->rows.count; i++) {
		const struct ksl_row *row = &table->rows.items[i];

		if (!is_named(readings, row))
			ksl_suggestion_consider_name(&readings->nearest_row, row->name);
		else if (!add_row(readings, series, row))
			return false;
	}
	return true;
}

static bool add_open_wait(struct ksl_readings *readings, const struct ksl_table *table,
			  const struct ksl_open_wait *wait)
{
	enum ksl_grouping grouping = table->all.grouping;
	struct ksl_row row = {
		.name = wait->name,
		.pid = grouping == KSL_BY_TASK ? wait->pid : KSL_NO_PID,
		.cpu = grouping == KSL_BY_CPU ? wait->cpu : KSL_NO_CPU,
		.prio = grouping == KSL_BY_TASK || grouping == KSL_BY_CLASS ? wait->prio
									    : KSL_NO_PRIO,
		.grouping = grouping,
	};

	if (readings->budget->row && !is_named(readings, &row))
		return true;
	return add(readings, (struct ksl_reading){.row = readings->budget->row ? row : table->all,
						  .value = (double)wait->at_least,
						  .open = true,
						  .worst = wait->sample});
}

bool ksl_readings_take(struct ksl_readings *readings, const struct ksl_series *series,
		       const struct ksl_selection *selection, enum ksl_grouping grouping)
{
	struct ksl_table *table = ksl_table_new(series, selection, grouping);
	bool good = table != NULL;

	readings->rows.value_size = sizeof(struct ksl_reading);
	if (good && readings->budget->row)
		good = add_named_rows(readings, series, table);
	else if (good && table->all.stats.count)
		good = add_row(readings, series, &table->all);
	for (size_t i = 0;
	     good && readings->budget->statistic == KSL_SORT_MAX && i < table->open_waits.count;
	     i++)
		good = add_open_wait(readings, table, &table->open_waits.items[i]);
	ksl_table_free(table);
	return good;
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

bool ksl_baseline_is_open(const struct ksl_budget *budget, const struct ksl_reading *reading,
			  const struct ksl_analysis *before)
{
	const struct ksl_series *series =
		before && budget->relative && budget->statistic == KSL_SORT_MAX
			? ksl_analysis_find_series(before, budget->metric, NULL)
			: NULL;

	for (size_t i = 0; series && i < series->open_waits.count; i++) {
		struct ksl_sample wait = ksl_series_expand(series, &series->open_waits.items[i]);

		if ((double)wait.duration == reading->baseline &&
		    (!budget->row || strcmp(wait.row, reading->row.name) == 0))
			return true;
	}
	return false;
}
