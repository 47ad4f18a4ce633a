/* SPDX-License-Identifier: LGPL-2.1-only */

/* A search finds the same with an index as without, whatever has become of the list. */
#include "libcore/system/history/time-index.h"
#include "tests/support/script.h"

#include <stdlib.h>

#define ITEMS 6500

struct list {
	int64_t times[ITEMS];
	size_t count;
	ksl_time_index index;
};

static void fill(struct list *list, size_t count, uint64_t *seed, uint64_t longest_step)
{
	for (; list->count < count; list->count++) {
		int64_t last = list->count ? list->times[list->count - 1] : 0;

		list->times[list->count] = last + (int64_t)random_below(seed, longest_step + 1);
		assert_true(
			ksl_time_index_note(&list->index, list->count, list->times[list->count]));
	}
}

static void assert_counts_every_time(const struct list *list)
{
	size_t expected = 0;

	for (int64_t time = -1; expected < list->count; time++) {
		while (expected < list->count && list->times[expected] <= time)
			expected++;
		assert_int_equal(ksl_count_until(&list->index, list->times, list->count,
						 sizeof(int64_t), time),
				 expected);
	}
}

TEST(it_counts_rightly_after_items_were_removed_or_moved)
{
	for (uint64_t round = 0, seed = 1; round < 8; round++) {
		struct list list = {0};

		fill(&list, ITEMS, &seed, round);
		assert_counts_every_time(&list);
		list.count = (size_t)random_below(&seed, ITEMS);
		assert_counts_every_time(&list);
		fill(&list, ITEMS, &seed, 3);
		assert_int_equal(list.index.count, 6);
		assert_int_equal(list.index.items[5], list.times[6000]);
		for (size_t i = 0; i < list.count; i++)
			list.times[i] = round % 2 ? list.times[i] / 2 : list.times[i] + 700;
		assert_counts_every_time(&list);
		free(list.index.items);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(it_counts_rightly_after_items_were_removed_or_moved),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
