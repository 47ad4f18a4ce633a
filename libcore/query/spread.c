/* SPDX-License-Identifier: LGPL-2.1-only */
#include "libcore/query/spread.h"

#include "libcore/analysis/analysis.h"
#include "libcore/query/compare/comparison.h"
#include "libcore/query/table.h"

#include <math.h>
#include <stdlib.h>

/* With more steps than this, both sides are so large that the normal curve serves. */
#define MOST_EXACT_STEPS 2e8

static int order_ascending(const void *a, const void *b)
{
	return KSL_COMPARE(*(const double *)a, *(const double *)b);
}

struct ksl_spread ksl_spread_of(ksl_value_list *values)
{
	const double *sorted = values->items;
	size_t count = values->count;

	if (!count)
		return (struct ksl_spread){0};
	ksl_sort(values->items, count, sizeof(*sorted), order_ascending);
	return (struct ksl_spread){count, sorted[0],
				   (sorted[(count - 1) / 2] + sorted[count / 2]) / 2,
				   sorted[count - 1]};
}

bool ksl_spreads_of_series(const struct ksl_series *series, const struct ksl_selection *selection,
			   struct ksl_spread spreads[KSL_COMPARED_STATISTICS])
{
	ksl_value_list values[KSL_COMPARED_STATISTICS] = {0};
	bool found = true;

	for (size_t run = 0; found && run < series->analysis->members.count; run++) {
		const struct ksl_series *own = ksl_analysis_find_series(
			series->analysis->members.items[run], series->kind->metric.name, NULL);
		struct ksl_table *table = own ? ksl_table_new(own, selection, KSL_BY_CPU) : NULL;

		found = !own || table;
		for (size_t i = 0; table && table->all.stats.count && i < KSL_COMPARED_STATISTICS;
		     i++)
			found = found &&
				KSL_PUSH(values[i], ksl_row_statistic(&table->all,
								      ksl_compared_statistics[i]));
		ksl_table_free(table);
	}
	for (size_t i = 0; i < KSL_COMPARED_STATISTICS; i++) {
		spreads[i] = ksl_spread_of(&values[i]);
		free(values[i].items);
	}
	return found;
}

/* Counted from the highest if `sign` is negative. Doubled, so that ties share a whole number. */
static size_t doubled_rank(const ksl_value_list *const sides[2], double value, double sign)
{
	size_t rank = 1;

	for (size_t side = 0; side < 2; side++) {
		for (size_t i = 0; i < sides[side]->count; i++)
			rank += (size_t)(1 +
					 KSL_COMPARE(sign * value, sign * sides[side]->items[i]));
	}
	return rank;
}

/* The share of all choices of `chosen` ranks whose sum is at most `sum`. */
static double exact_chance(const size_t *ranks, size_t count, size_t chosen, size_t sum)
{
	double *ways = ksl_array_new((chosen + 1) * (sum + 1), sizeof(*ways)), chance = 0;

	if (!ways)
		return NAN;
	ways[0] = 1;
	for (size_t i = 0; i < count; i++) {
		for (size_t taken = chosen; taken; taken--) {
			for (size_t total = ranks[i]; total <= sum; total++)
				ways[taken * (sum + 1) + total] +=
					ways[(taken - 1) * (sum + 1) + total - ranks[i]];
		}
	}
	for (size_t total = 0; total <= sum; total++)
		chance += ways[chosen * (sum + 1) + total];
	free(ways);

	double all = 1;

	for (size_t i = 1; i <= chosen; i++)
		all = all * (double)(count - chosen + i) / (double)i;
	return chance / all;
}

static double normal_chance(const size_t *ranks, size_t count, size_t chosen, size_t sum)
{
	double all = (double)count, some = (double)chosen, squares = 0;

	for (size_t i = 0; i < count; i++)
		squares += pow((double)ranks[i] - (all + 1), 2);

	double variance = squares * some * (all - some) / (all * (all - 1));

	return variance > 0 ? erfc((some * (all + 1) - (double)sum - 1) / sqrt(2 * variance)) / 2
			    : 1;
}

double ksl_chance_of_ranks(const ksl_value_list *lower, const ksl_value_list *higher)
{
	bool fewer_are_lower = lower->count <= higher->count;
	const ksl_value_list *const sides[] = {fewer_are_lower ? lower : higher,
					       fewer_are_lower ? higher : lower};
	size_t count = lower->count + higher->count, chosen = sides[0]->count, sum = 0;
	size_t *ranks = ksl_array_new(count, sizeof(*ranks));

	if (!ranks)
		return NAN;
	for (size_t i = 0; i < count; i++) {
		ranks[i] = doubled_rank(
			sides, i < chosen ? sides[0]->items[i] : sides[1]->items[i - chosen],
			fewer_are_lower ? 1 : -1);
		sum += i < chosen ? ranks[i] : 0;
	}

	bool is_quick = (double)count * (double)chosen * (double)sum <= MOST_EXACT_STEPS;
	double chance = (is_quick ? exact_chance : normal_chance)(ranks, count, chosen, sum);

	free(ranks);
	return chance;
}
