// SPDX-License-Identifier: LGPL-2.1-only

/* Each query against the plain reading of its definition, on a recorded trace. */
#include "tests/support/script.h"

#include "libcore/base/array.h"

#include <string.h>

static const struct ksl_series *recorded(const char *metric)
{
	return series_of(analyse_trace(open_trace(TEST_TRACES "/io-mix.dat"), NULL), metric);
}

static struct ksl_sample random_sample(const struct ksl_series *series, uint64_t *seed)
{
	return ksl_series_sample(series, random_below(seed, ksl_series_count(series)));
}

TEST(a_selection_keeps_exactly_its_samples)
{
	const struct ksl_series *series = recorded("running");
	uint64_t seed = 3;

	for (int round = 0; round < 60; round++) {
		struct ksl_sample like = random_sample(series, &seed), worst[5];
		int64_t from = like.end - (int64_t)random_below(&seed, 500000000), max = 0;
		struct ksl_selection *selection = ksl_selection_new();
		size_t count = 0, in_rows = 0, found = KSL_LENGTH(worst);
		char pid[16];

		ksl_selection_set_range(selection, from, like.end);
		snprintf(pid, sizeof(pid), "%d", like.pid);
		assert_true(round % 2 || ksl_selection_add_task(selection, pid));
		assert_true(round % 3 || ksl_selection_add_cpu(selection, like.cpu));
		for (size_t i = 0; i < ksl_series_count(series); i++) {
			struct ksl_sample sample = ksl_series_sample(series, i);

			if (sample.end >= from && sample.end <= like.end &&
			    (round % 2 || sample.pid == like.pid) &&
			    (round % 3 || sample.cpu == like.cpu)) {
				count++;
				max = KSL_MAX(max, sample.duration);
			}
		}

		struct ksl_table *table =
			ksl_table_new(series, selection, (enum ksl_grouping)(round % 5));

		for (size_t row = 0; row < ksl_table_row_count(table); row++)
			in_rows += ksl_table_row(table, row)->stats.count;
		assert_int_equal(ksl_table_all(table)->stats.count, count);
		assert_int_equal(in_rows, count);
		assert_int_equal(ksl_table_row(table, 0)->stats.max, max);
		assert_true(ksl_series_worst(series, selection, worst, &found));
		assert_int_equal(found, KSL_MIN(count, KSL_LENGTH(worst)));
		assert_int_equal(worst[0].index, ksl_table_all(table)->worst);
		for (size_t i = 1; i < found; i++)
			assert_true(worst[i].duration <= worst[i - 1].duration);
		ksl_table_free(table);
		ksl_selection_free(selection);
	}
}

TEST(selecting_a_row_gives_that_rows_statistics)
{
	const struct ksl_series *series = recorded("wakeup");
	struct ksl_selection *selection = ksl_selection_new();

	for (enum ksl_grouping grouping = KSL_BY_ROW; grouping <= KSL_BY_PRIO; grouping++) {
		struct ksl_table *table = ksl_table_new(series, NULL, grouping);

		for (size_t i = 0; i < ksl_table_row_count(table); i++) {
			const struct ksl_row *row = ksl_table_row(table, i);

			ksl_selection_set_row(selection, row);

			struct ksl_table *narrow = ksl_table_new(series, selection, KSL_BY_CPU);

			assert_memory_equal(&ksl_table_all(narrow)->stats, &row->stats,
					    sizeof(row->stats));
			assert_memory_equal(&ksl_table_all(narrow)->percentiles, &row->percentiles,
					    sizeof(row->percentiles));
			ksl_table_free(narrow);
		}
		ksl_table_free(table);
	}
	ksl_selection_free(selection);
}

TEST(a_row_has_the_priority_that_its_task_held_longest)
{
	const struct ksl_series *series = series_of(
		analyse_script(
			"0 in 1; 1 out 1 R; 2 in 1:9; 3 out 1 R; 4 in 1:9; 5 out 1 R; 6 in 1:19; 17 out 1 R"),
		"running");
	struct ksl_selection *selection = ksl_selection_new();

	ksl_selection_set_realtime(selection, true);

	struct ksl_table *table = ksl_table_new(series, selection, KSL_BY_ROW);

	assert_int_equal(ksl_table_row(table, 0)->stats.count, 3);
	assert_int_equal(ksl_table_row(table, 0)->prio, 19);
	ksl_table_free(table);
	ksl_selection_free(selection);
}

static void keep_longer(const struct ksl_series *series, size_t *best, struct ksl_sample sample)
{
	if (*best == KSL_NO_SAMPLE || sample.duration > ksl_series_sample(series, *best).duration)
		*best = sample.index;
}

TEST(peaks_are_the_longest_samples_of_their_bins)
{
	enum { BINS = 20 };
	const struct ksl_series *series = recorded("sleep");
	uint64_t seed = 4;

	for (int round = 0; round < 90; round++) {
		enum ksl_lanes lanes = (enum ksl_lanes)(round % 3);
		struct ksl_peaks *peaks = ksl_peaks_new(series, NULL, lanes);
		struct ksl_sample like = random_sample(series, &seed);
		int64_t width = INT64_C(1) << random_below(&seed, 28), from = like.end - 3 * width;
		int lane = (int[]){0, like.cpu, like.pid}[lanes];
		size_t found[BINS], expected[BINS], crossing = KSL_NO_SAMPLE;

		memset(expected, 0xff, sizeof(expected));
		for (size_t i = 0; i < ksl_series_count(series); i++) {
			struct ksl_sample sample = ksl_series_sample(series, i);

			if (lane != (int[]){0, sample.cpu, sample.pid}[lanes] || sample.end < from)
				continue;
			if (sample.end < from + BINS * width)
				keep_longer(series, &expected[(sample.end - from) / width], sample);
			if (sample.start < from)
				keep_longer(series, &crossing, sample);
		}
		ksl_peaks_find(peaks, lane, from, width, BINS, found);
		assert_memory_equal(found, expected, sizeof(found));
		assert_int_equal(ksl_peaks_crossing(peaks, lane, from), crossing);
		ksl_peaks_free(peaks);
	}
}

static bool give_up(double done, void *context)
{
	*(double *)context = done;
	return false;
}

TEST(an_analysis_can_be_cancelled)
{
	struct ksl_trace *trace = open_trace(TEST_TRACES "/io-mix.dat");
	struct ksl_options *options = ksl_options_new();
	struct ksl_error error;
	double done = -1;

	ksl_options_set_progress(options, give_up, &done);
	assert_null(ksl_analyse(trace, options, &error));
	assert_string_equal(error.message, "cancelled");
	assert_true(done >= 0 && done <= 1);
	ksl_options_free(options);
	ksl_trace_close(trace);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_selection_keeps_exactly_its_samples),
		cmocka_unit_test(selecting_a_row_gives_that_rows_statistics),
		cmocka_unit_test(a_row_has_the_priority_that_its_task_held_longest),
		cmocka_unit_test(peaks_are_the_longest_samples_of_their_bins),
		cmocka_unit_test(an_analysis_can_be_cancelled),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
