// SPDX-License-Identifier: LGPL-2.1-only
#include "tests/support/testing.h"

#include "libcore/base/array.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define NUMBER(n) (&(struct ksl_key){.number = (n)})

static void measure(struct ksl_deltas *deltas, const struct ksl_key *key, int64_t start,
		    int64_t end)
{
	assert_true(ksl_deltas_start(deltas, key, start));
	assert_int_equal(ksl_deltas_stop(deltas, key, end), end - start);
}

TEST(start_replaces_and_continue_keeps)
{
	struct ksl_deltas *deltas = ksl_deltas_new(1, 0);
	int64_t since;

	assert_int_equal(ksl_deltas_stop(deltas, NUMBER(1), 5), KSL_NOT_STARTED);
	assert_true(ksl_deltas_continue(deltas, NUMBER(1), 10));
	assert_true(ksl_deltas_continue(deltas, NUMBER(1), 20));
	assert_true(ksl_delta_is_open(ksl_deltas_find(deltas, NUMBER(1)), &since));
	assert_int_equal(since, 10);
	assert_true(ksl_deltas_start(deltas, NUMBER(1), 30));
	assert_int_equal(ksl_deltas_stop(deltas, NUMBER(1), 34), 4);
	assert_int_equal(ksl_deltas_stop(deltas, NUMBER(1), 35), KSL_NOT_STARTED);
	assert_true(ksl_deltas_start(deltas, NUMBER(1), 50));
	assert_int_equal(ksl_deltas_stop(deltas, NUMBER(1), 49), KSL_STOPPED_BEFORE_START);
	assert_int_equal(ksl_delta_stats(ksl_deltas_at(deltas, 0)).count, 1);
	assert_false(ksl_delta_percentiles(ksl_deltas_at(deltas, 0), &(struct ksl_percentiles){0}));
	ksl_deltas_free(deltas);
}

TEST(statistics_are_exact)
{
	const int64_t base = 1000000000000000, extra[] = {4, 2, 9, 4, 5, 9, 2, 5};
	struct ksl_deltas *deltas = ksl_deltas_new(1, KSL_KEEP_SAMPLES);
	struct ksl_percentiles percentiles;
	struct ksl_histogram histogram;

	for (int64_t i = 0; i < 8; i++)
		measure(deltas, NUMBER(0), i - base - extra[i], i);

	const struct ksl_delta *delta = ksl_deltas_at(deltas, 0);
	struct ksl_stats stats = ksl_delta_stats(delta);

	assert_int_equal(stats.min, base + 2);
	assert_int_equal(stats.min_at, 1);
	assert_int_equal(stats.max, base + 9);
	assert_int_equal(stats.max_at, 2);
	assert_int_equal(stats.total.low, 8 * base + 40);
	assert_true(stats.mean == (double)(base + 5));
	assert_true(fabs(stats.stddev - sqrt(52.0 / 7)) < 1e-12);
	assert_true(ksl_delta_percentiles(delta, &percentiles));
	assert_int_equal(percentiles.p50, base + 4);
	assert_int_equal(percentiles.p90, base + 9);
	assert_true(ksl_delta_histogram(delta, &histogram));
	assert_int_equal(histogram.counts[ksl_histogram_bucket(base)], 8);
	ksl_deltas_free(deltas);
}

TEST(totals_do_not_overflow)
{
	struct ksl_deltas *deltas = ksl_deltas_new(1, 0);

	for (int i = 0; i < 5; i++)
		measure(deltas, NUMBER(0), 0, INT64_MAX);
	assert_string_equal(ksl_format_total(ksl_delta_stats(ksl_deltas_at(deltas, 0)).total).text,
			    "46116860184273879035");
	ksl_deltas_free(deltas);
}

static int order_by_max(const struct ksl_delta *a, const struct ksl_delta *b, void *context)
{
	return *(int *)context * KSL_COMPARE(ksl_delta_stats(a).max, ksl_delta_stats(b).max);
}

TEST(keys_mix_numbers_and_strings_and_sort)
{
	const struct ksl_key sorted[][2] = {
		{{.number = -3}, {.string = ""}},
		{{.number = 0x61616161616161}, {.number = 1}}, /* the bytes of the next key */
		{{.string = "aaaaaaa"}, {.number = 1}},
		{{.string = "aaaaaaa"}, {.number = 256}},
		{{.string = "b"}, {.string = "a string too long to lie in the entry"}},
		{{.string = "bbbbbb"}, {.number = 0}},
	};
	struct ksl_deltas *deltas = ksl_deltas_new(2, 0);
	int descending = -1;

	for (size_t i = KSL_LENGTH(sorted); i--;)
		measure(deltas, sorted[i], 0, (int64_t)i);
	assert_int_equal(ksl_deltas_count(deltas), KSL_LENGTH(sorted));
	assert_true(ksl_deltas_sort(deltas, NULL, NULL));
	for (size_t i = 0; i < KSL_LENGTH(sorted); i++) {
		assert_ptr_equal(ksl_deltas_at(deltas, i), ksl_deltas_find(deltas, sorted[i]));
		for (size_t part = 0; part < 2; part++) {
			struct ksl_key key = ksl_delta_key(ksl_deltas_at(deltas, i), part);

			assert_int_equal(key.number, sorted[i][part].number);
			assert_string_equal(key.string ? key.string : "-",
					    sorted[i][part].string ? sorted[i][part].string : "-");
		}
	}
	assert_true(ksl_deltas_sort(deltas, order_by_max, &descending));
	assert_int_equal(ksl_delta_stats(ksl_deltas_at(deltas, 0)).max, 5);
	ksl_deltas_free(deltas);
}

TEST(random_operations_agree_with_a_plain_array)
{
	enum { KEYS = 300 };
	struct model {
		bool present, open;
		int64_t since;
		uint64_t total;
	} models[KEYS] = {0};
	struct ksl_deltas *deltas = ksl_deltas_new(1, KSL_KEEP_SAMPLES);
	uint64_t seed = 1;

	for (int64_t time = 0; time < 100000; time++) {
		size_t number = random_below(&seed, KEYS);
		struct model *model = &models[number];
		char name[64];

		snprintf(name, sizeof(name), "%0*zu", (int)number % 40, number);
		struct ksl_key key = {number % 2 ? name : NULL, (int64_t)number * 4096};
		uint64_t operation = random_below(&seed, 5);

		if (operation < 2) {
			assert_true(ksl_deltas_start(deltas, &key, time));
			*model = (struct model){true, true, time, model->total};
		} else if (operation < 4) {
			assert_int_equal(ksl_deltas_stop(deltas, &key, time),
					 model->open ? time - model->since : KSL_NOT_STARTED);
			model->total += model->open ? (uint64_t)(time - model->since) : 0;
			model->open = false;
		} else {
			if (model->present)
				assert_int_equal(
					ksl_delta_stats(ksl_deltas_find(deltas, &key)).total.low,
					model->total);
			assert_int_equal(ksl_deltas_remove(deltas, &key), model->present);
			*model = (struct model){0};
		}
	}
	ksl_deltas_free(deltas);
}

static int ascending(const void *a, const void *b)
{
	return KSL_COMPARE(*(const int64_t *)a, *(const int64_t *)b);
}

TEST(percentiles_are_the_samples_of_their_ranks)
{
	static int64_t values[5000], sorted[5000];
	uint64_t seed = 2;

	for (int round = 0; round < 300; round++) {
		size_t count = 1 + random_below(&seed, round % 2 ? 20 : KSL_LENGTH(values));
		uint64_t limit = UINT64_C(1) << random_below(&seed, 64);

		for (size_t i = 0; i < count; i++)
			sorted[i] = values[i] =
				(int64_t)(random_below(&seed, limit) >> random_below(&seed, 8));
		qsort(sorted, count, sizeof(*sorted), ascending);

		struct ksl_percentiles percentiles = ksl_percentiles_of(values, count);

		assert_int_equal(percentiles.p50, sorted[(count + 1) / 2 - 1]);
		assert_int_equal(percentiles.p90, sorted[(count * 9 + 9) / 10 - 1]);
		assert_int_equal(percentiles.p99, sorted[(count * 99 + 99) / 100 - 1]);
		assert_int_equal(percentiles.p999, sorted[(count * 999 + 999) / 1000 - 1]);
		assert_int_equal(ksl_percentile_of(values, count, 250000),
				 sorted[(count + 3) / 4 - 1]);
	}
}

TEST(histogram_buckets_cover_every_duration_once)
{
	assert_int_equal(ksl_histogram_low(0), 0);
	assert_int_equal(ksl_histogram_high(7), 7);
	for (size_t bucket = 0; bucket < KSL_HISTOGRAM_BUCKETS; bucket++) {
		assert_int_equal(ksl_histogram_bucket(ksl_histogram_low(bucket)), bucket);
		assert_int_equal(ksl_histogram_bucket(ksl_histogram_high(bucket)), bucket);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(start_replaces_and_continue_keeps),
		cmocka_unit_test(statistics_are_exact),
		cmocka_unit_test(totals_do_not_overflow),
		cmocka_unit_test(keys_mix_numbers_and_strings_and_sort),
		cmocka_unit_test(random_operations_agree_with_a_plain_array),
		cmocka_unit_test(percentiles_are_the_samples_of_their_ranks),
		cmocka_unit_test(histogram_buckets_cover_every_duration_once),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
