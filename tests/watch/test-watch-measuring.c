// SPDX-License-Identifier: LGPL-2.1-only

/* A watch counts what a report of the same events does, and says what it has lost. */
#include "tests/watch/machine.h"

#include <inttypes.h>

/* A line for each metric. */
static struct ksl_buffer list_results(const struct ksl_analysis *analysis)
{
	struct ksl_buffer list = {0};

	assert_non_null(analysis);
	ksl_buffer_printf(&list, "%" PRIu64 " events, %zu gaps\n",
			  ksl_analysis_summary(analysis)->events,
			  ksl_analysis_summary(analysis)->gap_count);
	for (size_t i = 0; i < ksl_analysis_series_count(analysis); i++) {
		const struct ksl_series *series = ksl_analysis_series(analysis, i);
		struct ksl_table *table = ksl_table_new(series, NULL, KSL_BY_CPU);
		const struct ksl_stats *stats = &ksl_table_all(table)->stats;

		ksl_buffer_printf(&list, "%s: %" PRIu64 ", max %" PRId64 ", total %" PRIu64 "\n",
				  ksl_series_metric(series)->name, stats->count, stats->max,
				  stats->total.low);
		ksl_table_free(table);
	}
	return list;
}

static void assert_as_in_report(struct replay *replay, int64_t step)
{
	replay_all(replay, step);

	struct ksl_analysis *watched = ksl_watch_results(replay->watch, NULL);
	struct ksl_analysis *whole = ksl_analyse(replay->trace, replay->options, NULL);
	struct ksl_buffer got = list_results(watched), expected = list_results(whole);

	assert_string_equal(ksl_buffer_string(&got), ksl_buffer_string(&expected));
	ksl_buffer_release(&got);
	ksl_buffer_release(&expected);
	ksl_analysis_free(watched);
	ksl_analysis_free(whole);
	replay_free(replay);
}

TEST(results_are_those_of_a_report_for_any_size_of_round)
{
	static const char *const paths[] = {EXAMPLE_TRACES "/rt-before.dat",
					    TEST_TRACES "/io-mix.dat",
					    TEST_TRACES "/lost-events.dat"};
	static const int64_t steps[] = {7 * MS, 250 * MS, 100000 * MS};

	for (size_t i = 0; i < KSL_LENGTH(paths) * KSL_LENGTH(steps); i++) {
		struct replay *replay = replay_new(paths[i / KSL_LENGTH(steps)], NULL);

		replay->settings.keep = 0;
		assert_as_in_report(replay, steps[i % KSL_LENGTH(steps)]);
	}
}

TEST(an_idle_cpu_does_not_hold_the_others_back)
{
	struct replay *replay = replay_spikes(9000, SPIKES({1, 2000, .length = 30}));

	assert_true(replay_until(replay, 2300 * MS, 100 * MS));
	assert_clips(replay, "30");
	replay_free(replay);
}

TEST(a_watch_without_events_ends_with_a_summary)
{
	struct replay *replay = replay_spikes(2000, SPIKES({0}));

	assert_true(replay_until(replay, 0, MS));
	assert_true(ksl_watch_step(replay->watch, NULL));
	assert_true(ksl_watch_finish(replay->watch, NULL));
	assert_clips(replay, "");
	replay_free(replay);
}

/* Frees the replay. */
static void assert_unproven(struct replay *replay, size_t gaps)
{
	struct ksl_analysis *results = ksl_watch_results(replay->watch, NULL);
	struct ksl_budget *budget = ksl_budget_parse("wakeup.max < 1s", NULL);
	struct ksl_check check = {.budgets = (const struct ksl_budget *[]){budget},
				  .budget_count = 1};
	struct ksl_budget_counts counts;

	assert_int_equal(ksl_analysis_summary(results)->gap_count, gaps);
	assert_true(ksl_budgets_check(results, &check, &counts, NULL));
	assert_int_equal(counts.unproven, 1);
	ksl_budget_free(budget);
	ksl_analysis_free(results);
	replay_free(replay);
}

TEST(lost_pages_are_a_gap_and_make_no_spike)
{
	struct replay *replay = replay_spikes(
		5000, SPIKES({1, 2000, .length = 30, .lost = 500}, {1, 3000, .length = 20}));

	replay_all(replay, 50 * MS);
	assert_clips(replay, "20");
	assert_unproven(replay, 1);
}

TEST(a_page_that_is_a_little_late_is_merged_in_order)
{
	struct replay *replay = replay_spikes(5000, SPIKES({1, 2000, .length = 30}));

	assert_true(replay_until(replay, 1990 * MS, 50 * MS));
	replay->stalled_cpu = 1;
	assert_true(replay_until(replay, 2150 * MS, 10 * MS));
	replay->stalled_cpu = KSL_NO_CPU;
	assert_as_in_report(replay, 10 * MS);
}

TEST(events_that_come_after_their_round_are_a_gap)
{
	struct replay *replay =
		replay_spikes(5000, SPIKES({1, 2000, .length = 30}, {1, 4000, .length = 20}));

	replay->stalled_cpu = 1;
	assert_true(replay_until(replay, 3000 * MS, 50 * MS));
	replay->stalled_cpu = KSL_NO_CPU;
	replay_all(replay, 50 * MS);
	assert_clips(replay, "20");
	assert_unproven(replay, 1);
}

TEST(what_was_read_before_a_failure_is_measured)
{
	struct replay *replay = replay_spikes(5000, SPIKES({1, 2000, .length = 30}));

	assert_true(replay_until(replay, 2100 * MS, 50 * MS));
	replay->fails_to_read = true;
	assert_false(replay_until(replay, INT64_MAX, 50 * MS));
	assert_string_equal(replay->error.message, "the buffer is gone");
	assert_true(ksl_watch_finish(replay->watch, NULL));
	assert_clips(replay, "30");
	assert_unproven(replay, 0);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(results_are_those_of_a_report_for_any_size_of_round),
		cmocka_unit_test(an_idle_cpu_does_not_hold_the_others_back),
		cmocka_unit_test(a_watch_without_events_ends_with_a_summary),
		cmocka_unit_test(lost_pages_are_a_gap_and_make_no_spike),
		cmocka_unit_test(a_page_that_is_a_little_late_is_merged_in_order),
		cmocka_unit_test(events_that_come_after_their_round_are_a_gap),
		cmocka_unit_test(what_was_read_before_a_failure_is_measured),
	};

	return RUN_IN_SHELL(tests);
}
