// SPDX-License-Identifier: LGPL-2.1-only

/* Which samples a watch keeps, and what their clips say. */
#include "tests/watch/machine.h"
#include "watch/cut.h"

#define PLANTED TEST_TRACES "/planted/"
#define CHAINS TEST_TRACES "/chains/"
#define STEP (250 * MS)

static const char *cause_of(const struct replay *replay, size_t index)
{
	assert_non_null(ksl_watch_clip(replay->watch, index));
	return ksl_watch_clip(replay->watch, index)->cause;
}

TEST(the_worst_clip_has_the_cause_that_the_whole_trace_gives)
{
	static const struct {
		const char *path, *metric, *task, *planted;
	} truths[] = {
		{PLANTED "inversion.dat", "marker", "control", "video"},
		{PLANTED "rpc.dat", "marker", "*", "backup"},
		{PLANTED "periodic.dat", "preempted", "servo", "radar"},
		{PLANTED "flight.dat", "timer-wakeup", "cyclictest", "fwupdate"},
		{CHAINS "locks.dat", "marker", "*", "encoder"},
		{CHAINS "disk.dat", "marker", "*", "254:0 write"},
	};

	for (size_t i = 0; i < KSL_LENGTH(truths); i++) {
		struct replay *replay = replay_new(truths[i].path, truths[i].metric);
		json_object *whole =
			parse_json(shell("kslatency explain %s -m %s -t '%s' -n 1 -f json",
					 truths[i].path, truths[i].metric, truths[i].task)
					   .out);

		assert_true(ksl_selection_add_task(replay->selection, truths[i].task));
		replay_all(replay, STEP);
		assert_clips(replay, NULL);
		assert_contains(cause_of(replay, 0), truths[i].planted);
		assert_string_equal(cause_of(replay, 0), text_at(whole, "/samples/0/sentence"));
		replay_free(replay);
	}
}

TEST(clips_are_renumbered_as_worse_ones_come)
{
	struct replay *replay =
		replay_spikes(9000, SPIKES({1, 2000, .length = 20}, {1, 3000, .length = 40},
					   {2, 4000, .length = 30}, {1, 5000, .length = 10},
					   {2, 6000, .length = 50}, {1, 6100, .length = 35}));

	assert_true(replay_until(replay, 3500 * MS, STEP));
	assert_clips(replay, "40 20");
	assert_true(replay_until(replay, 5500 * MS, STEP));
	assert_clips(replay, "40 30 20");
	replay_all(replay, STEP);
	assert_clips(replay, "50 40 35");
	assert_string_equal(ksl_buffer_string(&replay->news), "20 40 50 ");
	assert_contains(cause_of(replay, 0), "hog-200");
	replay_free(replay);
}

TEST(one_spike_takes_one_place_whatever_the_rounds)
{
	for (int64_t step = 10 * MS; step <= 10000 * MS; step *= 10) {
		struct replay *replay =
			replay_spikes(4000, SPIKES({1, 2000, .length = 20},
						   {1, 3000, .length = 80, .more_victims = 50},
						   {2, 3010, .length = 5}));

		replay_all(replay, step);
		assert_clips(replay, "80 20 5");
		replay_free(replay);
	}
}

TEST(a_stall_of_several_cpus_takes_one_place)
{
	struct replay *replay =
		replay_spikes(5000, SPIKES({1, 2000, .length = 40}, {2, 2001, .length = 10},
					   {1, 3000, .length = 30}, {2, 3020, .length = 9}));

	replay_all(replay, STEP);
	assert_clips(replay, "40 30");
	replay_free(replay);
}

TEST(a_flood_is_measured_in_several_rounds_and_its_clips_are_bounded)
{
	struct replay *replay =
		replay_flood(3000, SPIKES({1, 1100, .length = 1300}, {2, 2800, .length = 5}));

	replay_all(replay, 10000 * MS);
	assert_clips(replay, "1300 5");
	assert_contains(cause_of(replay, 0), "only that first part, of 1.300 s.");
	assert_string_equal(shell("find %s -size +20M", replay->folder.text).out, "");

	struct ksl_analysis *results = ksl_watch_results(replay->watch, NULL);

	assert_int_equal(ksl_analysis_summary(results)->events, 3 * 200001 + 2 * 5);
	assert_int_equal(ksl_analysis_summary(results)->gap_count, 0);
	ksl_analysis_free(results);
	replay_free(replay);
}

TEST(only_selected_samples_at_the_threshold_are_kept)
{
	struct replay *replay =
		replay_spikes(6000, SPIKES({1, 2000, .length = 20}, {1, 3000, .length = 19},
					   {2, 4000, .length = 30}));

	replay->settings.above = 20 * MS;
	assert_true(ksl_selection_add_cpu(replay->selection, 1));
	replay_all(replay, STEP);
	assert_clips(replay, "20");
	replay_free(replay);
}

TEST(a_metric_of_a_budget_has_no_clips)
{
	struct replay *replay =
		replay_spikes(4000, SPIKES({1, 2000, .length = 20}, {1, 3000, .length = 10}));

	assert_true(ksl_options_add_metric(replay->options, "sleep"));
	replay->settings.metrics = (const char *[]){"wakeup"};
	replay->settings.metric_count = 1;
	replay_all(replay, STEP);
	assert_clips(replay, "20 10");
	replay_free(replay);
}

TEST(a_hang_is_caught_while_it_lasts_and_replaced_by_its_sample)
{
	struct replay *replay =
		replay_spikes(9000, SPIKES({2, 1100, .length = 700}, {1, 2000, .length = 5000},
					   {2, 4000, .length = 30}));

	assert_true(replay_until(replay, 2700 * MS, 100 * MS));
	assert_clips(replay, "700 499+");
	assert_true(replay_until(replay, 5200 * MS, 100 * MS));
	assert_clips(replay, "2999+ 700 30");
	assert_contains(cause_of(replay, 0), "hog-100");
	replay_all(replay, STEP);
	assert_clips(replay, "5000 700 30");
	assert_string_equal(cause_of(replay, 0), sentence_in_clip(replay, 0));
	replay_free(replay);
}

TEST(a_hang_that_outlasts_the_ring_keeps_its_start)
{
	struct replay *replay =
		replay_spikes(90000, SPIKES({1, 2000, .length = 80000}, {2, 70000, .length = 30}));

	replay_all(replay, 1000 * MS);
	assert_clips(replay, "80000 30");
	assert_contains(cause_of(replay, 0), "hog-100");
	assert_contains(cause_of(replay, 0), "only that first part, of 80.00 s.");
	replay_free(replay);
}

TEST(a_hang_that_outlasts_the_watch_stays_open)
{
	struct replay *replay = replay_spikes(4000, SPIKES({1, 2000, .length = 80000}));

	replay_all(replay, STEP);
	assert_clips(replay, "2000+");
	replay_free(replay);
}

TEST(a_sample_that_qualifies_only_after_its_start_is_gone_has_its_end)
{
	struct replay *replay = replay_spikes(60000, SPIKES({1, 2000, .length = 50000}));

	replay->settings.above = 49900 * MS;
	replay_all(replay, 1000 * MS);
	assert_contains(cause_of(replay, 0), "only that later part, of 50.00 s.");
	assert_contains(shell("kslatency events %s/worst-1.dat --raw | grep next_pid=101",
			      replay->folder.text)
				.out,
			"sched_switch");
	replay_free(replay);
}

static bool is_known_with_moved_start(const struct ksl_analysis *analysis, const char *metric)
{
	struct ksl_sample worst;

	assert_true(ksl_series_worst(ksl_analysis_find_series(analysis, metric, NULL), NULL, &worst,
				     &(size_t){1}));
	return ksl_sample_is(
		&worst, (struct ksl_interval_id){metric, worst.row, worst.pid, worst.start + 1000});
}

TEST(a_deadline_that_moves_a_little_is_the_same_interval)
{
	struct ksl_trace *trace = ksl_trace_open(PLANTED "flight.dat", NULL);
	struct ksl_analysis *analysis = ksl_analyse(trace, NULL, NULL);

	assert_true(is_known_with_moved_start(analysis, "timer-wakeup"));
	assert_false(is_known_with_moved_start(analysis, "wakeup"));
	ksl_analysis_free(analysis);
	ksl_trace_close(trace);
}

TEST(the_watch_says_when_it_is_the_cause)
{
	struct replay *replay =
		replay_spikes(4000, SPIKES({1, 2000, .length = 20}, {2, 3000, .length = 10}));

	replay->settings.own_pid = HOG_PID(1);
	replay_all(replay, STEP);
	assert_contains(cause_of(replay, 0), "This watch itself is a cause");
	assert_null(strstr(cause_of(replay, 1), "itself"));
	replay_free(replay);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(the_worst_clip_has_the_cause_that_the_whole_trace_gives),
		cmocka_unit_test(clips_are_renumbered_as_worse_ones_come),
		cmocka_unit_test(one_spike_takes_one_place_whatever_the_rounds),
		cmocka_unit_test(a_stall_of_several_cpus_takes_one_place),
		cmocka_unit_test(a_flood_is_measured_in_several_rounds_and_its_clips_are_bounded),
		cmocka_unit_test(only_selected_samples_at_the_threshold_are_kept),
		cmocka_unit_test(a_metric_of_a_budget_has_no_clips),
		cmocka_unit_test(a_hang_is_caught_while_it_lasts_and_replaced_by_its_sample),
		cmocka_unit_test(a_hang_that_outlasts_the_ring_keeps_its_start),
		cmocka_unit_test(a_hang_that_outlasts_the_watch_stays_open),
		cmocka_unit_test(a_sample_that_qualifies_only_after_its_start_is_gone_has_its_end),
		cmocka_unit_test(a_deadline_that_moves_a_little_is_the_same_interval),
		cmocka_unit_test(the_watch_says_when_it_is_the_cause),
	};

	return RUN_IN_SHELL(tests);
}
