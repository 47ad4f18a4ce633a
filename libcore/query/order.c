// SPDX-License-Identifier: LGPL-2.1-only

/* The ways to sort and group a table, and their names. */
#include "libcore/base/text.h"
#include "libcore/query/table.h"

#include <stdlib.h>

struct word {
	const char *text;
	int value;
};

/* The first word for a value is its name. */
static const struct word groupings[] = {
	{"row", KSL_BY_ROW},	     {"task", KSL_BY_TASK},
	{"name", KSL_BY_NAME},	     {"cpu", KSL_BY_CPU},
	{"prio", KSL_BY_PRIO},	     {"class", KSL_BY_CLASS},
	{"pattern", KSL_BY_PATTERN}, {"pid", KSL_BY_TASK},
	{"comm", KSL_BY_NAME},	     {0},
};

static const struct word orders[] = {
	{"max", KSL_SORT_MAX},
	{"count", KSL_SORT_COUNT},
	{"min", KSL_SORT_MIN},
	{"mean", KSL_SORT_MEAN},
	{"avg", KSL_SORT_MEAN},
	{"total", KSL_SORT_TOTAL},
	{"stddev", KSL_SORT_STDDEV},
	{"p50", KSL_SORT_P50},
	{"p90", KSL_SORT_P90},
	{"p99", KSL_SORT_P99},
	{"p999", KSL_SORT_P999},
	{"name", KSL_SORT_NAME},
	{"prio", KSL_SORT_PRIO},
	{"missed", KSL_SORT_MISSED},
	{"period", KSL_SORT_PERIOD},
	{"jitter", KSL_SORT_JITTER},
	{0},
};

static const struct word *find_word(const struct word *words, const char *text, const char *verb,
				    struct ksl_error *error)
{
	for (const struct word *word = words; word->text; word++) {
		if (strcasecmp(word->text, text) == 0)
			return word;
	}
	ksl_error_set(error, "cannot %s by '%.80s'; the choices are", verb, text);
	for (const struct word *word = words; word->text; word++)
		ksl_error_append(error, " %s%s", word->text, word[1].text ? "," : "");
	return NULL;
}

static const char *name_of(const struct word *words, int value)
{
	while (words->text && words->value != value)
		words++;
	return words->text;
}

bool ksl_parse_grouping(const char *text, enum ksl_grouping *grouping, struct ksl_error *error)
{
	const struct word *word = find_word(groupings, text, "group", error);

	if (word)
		*grouping = (enum ksl_grouping)word->value;
	return word != NULL;
}

bool ksl_parse_order(const char *text, enum ksl_order *order, struct ksl_error *error)
{
	const struct word *word = find_word(orders, text, "sort", error);

	if (word)
		*order = (enum ksl_order)word->value;
	return word != NULL;
}

const char *ksl_grouping_name(enum ksl_grouping grouping)
{
	return name_of(groupings, (int)grouping);
}

const char *ksl_order_name(enum ksl_order order)
{
	return name_of(orders, (int)order);
}

double ksl_row_statistic(const struct ksl_row *row, enum ksl_order statistic)
{
	switch (statistic) {
	case KSL_SORT_COUNT:
		return (double)row->stats.count;
	case KSL_SORT_MISSED:
		return (double)row->missed;
	case KSL_SORT_PERIOD:
		return (double)row->deadline;
	case KSL_SORT_JITTER:
		return (double)row->jitter;
	case KSL_SORT_MIN:
		return (double)row->stats.min;
	case KSL_SORT_MEAN:
		return row->stats.mean;
	case KSL_SORT_TOTAL:
		return ksl_total_value(row->stats.total);
	case KSL_SORT_STDDEV:
		return row->stats.stddev;
	case KSL_SORT_P50:
		return (double)row->percentiles.p50;
	case KSL_SORT_P90:
		return (double)row->percentiles.p90;
	case KSL_SORT_P99:
		return (double)row->percentiles.p99;
	case KSL_SORT_P999:
		return (double)row->percentiles.p999;
	default:
		return (double)row->stats.max;
	}
}

uint64_t ksl_samples_needed(enum ksl_order statistic)
{
	switch (statistic) {
	case KSL_SORT_P50:
		return 10;
	case KSL_SORT_P90:
		return 50;
	case KSL_SORT_P99:
		return 500;
	case KSL_SORT_P999:
		return 5000;
	default:
		return 0;
	}
}

static int order_rows(const void *a, const void *b, void *context)
{
	const struct ksl_row *left = a, *right = b;
	enum ksl_order order = *(const enum ksl_order *)context;
	int result = order == KSL_SORT_PRIO ? KSL_COMPARE(left->prio, right->prio) : 0;

	if (!result && order != KSL_SORT_NAME)
		result = KSL_COMPARE(ksl_row_statistic(right, order),
				     ksl_row_statistic(left, order));
	if (!result)
		result = strverscmp(left->name, right->name);
	if (!result)
		result = KSL_COMPARE(left->pid, right->pid);
	return result ? result : KSL_COMPARE(left->key, right->key);
}

void ksl_table_sort(struct ksl_table *table, enum ksl_order order)
{
	if (table->rows.count)
		qsort_r(table->rows.items, table->rows.count, sizeof(struct ksl_row), order_rows,
			&order);
}
