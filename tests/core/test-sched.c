// SPDX-License-Identifier: LGPL-2.1-only
#include "tests/support/script.h"

#include "libcore/event/source.h"

static struct ksl_sample first_sample(const struct ksl_analysis *analysis, const char *metric)
{
	assert_true(ksl_series_count(series_of(analysis, metric)) > 0);
	return ksl_series_sample(series_of(analysis, metric), 0);
}

TEST(one_cycle_gives_every_metric)
{
	const struct ksl_analysis *a = analyse_script(
		"0 in 1; 10 out 1 D; 30 waking 1; 33 in 1; 40 switch 1 R 2; 45 switch 2 S 1;"
		"50 waking 2; 60 out 1 S");

	assert_samples(a, "running", "t1=10 t1=7 t2=5 t1=15");
	assert_samples(a, "blocked", "t1=20");
	assert_samples(a, "wakeup", "t1=3");
	assert_samples(a, "preempted", "t1=5");
	assert_samples(a, "sleep", "t2=5");
	assert_samples(a, "cpu-busy", "CPU 0=10 CPU 0=27");
	assert_string_equal(open_waits_of(a, "wakeup"), "t2=10");
}

TEST(a_wake_that_meets_a_running_task_is_no_latency)
{
	const struct ksl_analysis *a =
		analyse_script("0 in 1; 100 waking 1; 101 wakeup 1; 200 out 1 R+; 900 in 1");

	assert_samples(a, "wakeup", "");
	assert_samples(a, "preempted", "t1=700");
	assert_samples(analyse_script("0 in 1; 5 waking 1; 6 wakeup 1; 7 out 1 S; 9 in 1"),
		       "wakeup", "");
}

TEST(an_unanswered_waking_starts_the_wait_at_the_switch_out)
{
	const char *scripts[] = {
		"0 in 1; 100 c1 waking 1; 102 out 1 S; 105 wakeup 1; 110 in 1",
		"0 in 1; 100 c1 waking 1; 102 out 1 S; 110 in 1",
	};

	for (size_t i = 0; i < KSL_LENGTH(scripts); i++) {
		const struct ksl_analysis *a = analyse_script(scripts[i]);

		assert_samples(a, "wakeup", "t1=8");
		assert_samples(a, "sleep", "t1=0");
	}
}

TEST(a_second_waking_replaces_an_unanswered_one)
{
	const struct ksl_analysis *a =
		analyse_script("0 in 1; 100 waking 1; 200 out 1 S; 900 waking 1; 910 in 1");

	assert_samples(a, "wakeup", "t1=10");
	assert_samples(a, "sleep", "t1=700");
}

TEST(the_first_kind_of_wake_starts_the_wait)
{
	const struct ksl_analysis *a =
		analyse_script("10 (2) waking 1 0; 14 c2 wakeup 1 2; 20 c2 in 1");

	assert_samples(a, "wakeup", "t1=10");
	assert_int_equal(first_sample(a, "wakeup").cpu, 2);
	assert_int_equal(first_sample(a, "wakeup").start_cpu, 0);
	assert_string_equal(ksl_type_name(first_sample(a, "wakeup").start_event), "sched_waking");
	assert_samples(analyse_script("14 c2 wakeup 1 2; 20 c2 in 1"), "wakeup", "t1=6");
}

TEST(the_first_wake_of_a_sleep_wins)
{
	assert_samples(analyse_script("0 out 1 S; 10 wakeup 1; 40 wakeup 1; 50 in 1"), "wakeup",
		       "t1=40");
	assert_samples(analyse_script("0 out 1 S; 10 sched_wakeup pid=1 success=0;"
				      "40 sched_wakeup pid=1 success=1; 50 in 1"),
		       "wakeup", "t1=10");
}

TEST(a_second_waking_shows_that_the_task_ran_unseen)
{
	const struct ksl_analysis *a = analyse_script("10 waking 1; 40 waking 1; 50 in 1");

	assert_samples(a, "wakeup", "t1=10");
	assert_int_equal(drops_of(a, "wakeup", "the task ran unseen"), 1);
}

TEST(a_wake_does_not_restart_a_preemption)
{
	assert_samples(analyse_script("0 out 1 R; 30 waking 1; 31 wakeup 1; 50 in 1"), "preempted",
		       "t1=50");

	const struct ksl_analysis *a =
		analyse_script("0 out 1 R+; 30 waking 1; 31 wakeup 1; 50 in 1");

	assert_samples(a, "preempted", "t1=50");
	assert_samples(a, "wakeup", "");
}

static const struct ksl_analysis *on_kernel(const char *release, const char *script)
{
	struct ksl_trace *trace = script_trace(script);

	ksl_trace_set_fact(trace->kernel, ksl_text_of(release));
	return analyse_trace(trace, NULL);
}

TEST(shifted_states_are_found_from_the_release_or_the_idle_task)
{
	assert_samples(on_kernel("4.18.0", "0 out 1 1; 50 c1 switch 2 2 1"), "preempted", "t1=50");
	assert_samples(on_kernel("", "0 out 1 1; 50 switch 0 1 1"), "preempted", "t1=50");
	assert_samples(on_kernel("", "0 out 1 4; 9 waking 1; 50 switch 0 1 1"), "blocked", "t1=9");
}

TEST(a_backported_fix_overrules_the_release)
{
	assert_samples(on_kernel("4.15.0-99", "0 out 1 1; 9 waking 1; 50 in 1"), "sleep", "t1=9");
}

TEST(what_follows_tells_shifted_idle_from_preempted)
{
	const struct ksl_analysis *a = on_kernel(
		"4.18.0",
		"0 out 1 0x100; 5 waking 1; 7 switch 0 1 1; 10 out 1 0x100; 30 switch 0 1 1");

	assert_samples(a, "sleep", "t1=5");
	assert_samples(a, "preempted", "t1=20");
}

TEST(indexed_states_are_found_from_their_values)
{
	const struct ksl_analysis *a = analyse_script(
		"0 out 1 3; 5 waking 1; 6 in 1; 10 out 1 0x1000; 30 in 1; 40 out 1 6; 50 waking 1");

	assert_samples(a, "sleep", "t1=5");
	assert_samples(a, "blocked", "");
	assert_samples(a, "preempted", "t1=20");
}

TEST(no_wake_time_is_invented)
{
	const struct ksl_analysis *a = analyse_script("0 out 1 S; 40 in 1; 50 waking 2");

	assert_samples(a, "wakeup", "");
	assert_samples(a, "sleep", "");
	assert_int_equal(drops_of(a, "wakeup", "no wake seen"), 1);
}

TEST(an_idle_kernel_thread_is_not_blocked)
{
	const struct ksl_analysis *a = analyse_script("0 out 1 I; 5000 waking 1");

	assert_samples(a, "sleep", "t1=5000");
	assert_samples(a, "blocked", "");
}

TEST(idle_is_no_task)
{
	const struct ksl_analysis *a = analyse_script("0 in 1; 5 c1 out 2 S; 9 c1 in 3");

	assert_samples(a, "preempted", "");
	assert_samples(a, "running", "");
}

TEST(the_woken_task_is_not_the_one_on_the_line)
{
	const struct ksl_analysis *a =
		analyse_script("0 in 2; 12 <d.h.> waking 1; 20 switch 2 R 1");

	assert_int_equal(first_sample(a, "wakeup").pid, 1);
}

TEST(a_sample_has_the_priority_at_which_the_task_ran)
{
	assert_int_equal(first_sample(analyse_script("0 waking 1; 5 in 1:19"), "wakeup").prio, 19);
	assert_string_equal(ksl_format_prio(19).text, "RT 80");
	assert_string_equal(ksl_format_prio(120).text, "nice 0");
	assert_string_equal(ksl_format_prio(100).text, "nice -20");
	assert_string_equal(ksl_format_prio(-1).text, "deadline");
	assert_false(ksl_prio_is_realtime(120));
}

TEST(a_reused_pid_is_another_task_under_its_last_name)
{
	const struct ksl_analysis *a = analyse_script(
		"0 new 7; 1 in 7; 2 out 7 Z; 50 sched_process_fork child_pid=7 child_comm=sh;"
		"60 new 7; 65 in 7; 70 task_rename pid=7 newcomm=ls");
	struct ksl_table *table = ksl_table_new(series_of(a, "wakeup"), NULL, KSL_BY_ROW);

	assert_samples(a, "wakeup", "t7=1 ls=5");
	assert_samples(a, "sleep", "");
	assert_int_equal(ksl_table_row_count(table), 2);
	assert_string_equal(ksl_analysis_task_name(a, 7, 1), "t7");
	assert_string_equal(ksl_analysis_task_name(a, 7, 65), "ls");
	ksl_table_free(table);
}

TEST(a_fork_ends_a_task_whose_death_was_missed)
{
	const struct ksl_analysis *a =
		analyse_script("0 out 7 S; 50 sched_process_fork child_pid=7; 60 new 7; 65 in 7");

	assert_samples(a, "sleep", "");
	assert_samples(a, "wakeup", "t7=5");
}

TEST(exec_moves_a_thread_to_the_pid_of_its_process)
{
	const struct ksl_analysis *a = analyse_script(
		"10 in 101; 20 c1 out 100 Z; 30 (100) sched_process_exec pid=100 old_pid=101; 40 out 100 S");

	assert_samples(a, "running", "t100=30");
	assert_int_equal(first_sample(a, "running").pid, 100);
}

TEST(lost_events_drop_what_was_open)
{
	const struct ksl_analysis *a =
		analyse_script("10 waking 1; 11 c1 other; 12 c1 lost; 9000 c1 in 1");

	assert_samples(a, "wakeup", "");
	assert_int_equal(drops_of(a, "wakeup", "events were lost"), 1);
	assert_int_equal(ksl_analysis_summary(a)->gap_count, 1);
}

TEST(a_gap_drops_only_samples_whose_events_it_could_hide)
{
	const struct ksl_analysis *a = analyse_script(
		"1 waking 1; 5 in 1; 5 c1 other; 6 c1 lost; 20 out 1 S; 30 waking 1; 40 in 1; 90 c1 other");

	assert_samples(a, "wakeup", "t1=4");
	assert_samples(a, "running", "t1=15");
	assert_samples(a, "sleep", "");
}

TEST(a_wakeup_after_a_gap_began_earlier_if_the_trace_has_waking)
{
	assert_samples(analyse_script("0 lost; 10 wakeup 1; 12 in 1"), "wakeup", "t1=2");
	assert_samples(analyse_script("0 lost; 10 wakeup 1; 12 in 1; 20 waking 2; 23 c1 in 2"),
		       "wakeup", "t2=3");
}

TEST(a_switch_from_the_wrong_task_shows_silent_loss)
{
	const struct ksl_analysis *a =
		analyse_script("0 in 1; 10 switch 2 S 3; 20 switch 3 S 1; 25 out 1 S");

	assert_samples(a, "running", "t3=10 t1=5");
	assert_samples(a, "cpu-busy", "");
}

TEST(an_overwritten_cpu_hides_the_time_before_it_starts)
{
	assert_samples(analyse_script("100 waking 1; 0 c1 lost; 5000 c1 other; 5200 c1 in 1"),
		       "wakeup", "");
	assert_samples(analyse_script("100 waking 1; 5000 c1 other; 5200 c1 in 1"), "wakeup",
		       "t1=5100");
}

TEST(a_wait_that_outlasts_the_trace_is_listed)
{
	const struct ksl_analysis *a =
		analyse_script("0 out 2 R; 5 c1 out 3 D; 10 waking 1; 900 other");

	assert_samples(a, "wakeup", "");
	assert_string_equal(open_waits_of(a, "wakeup"), "t1=890");
	assert_string_equal(open_waits_of(a, "preempted"), "t2=900");
	assert_string_equal(open_waits_of(a, "blocked"), "t3=895");
	assert_string_equal(
		open_waits_of(analyse_script("0 in 2; 10 waking 1; 11 c1 lost; 900 other"),
			      "wakeup"),
		"");
}

TEST(a_range_selects_after_pairing)
{
	const struct ksl_analysis *a =
		analyse_script("0 waking 1; 50 in 1; 60 waking 2; 61 c1 in 2");
	struct ksl_selection *selection = ksl_selection_new();

	ksl_selection_set_range(selection, 50, 60);

	struct ksl_table *table = ksl_table_new(series_of(a, "wakeup"), selection, KSL_BY_ROW);

	assert_int_equal(ksl_table_all(table)->stats.count, 1);
	assert_int_equal(ksl_table_all(table)->stats.max, 50);
	ksl_table_free(table);
	ksl_selection_free(selection);
}

TEST(a_clock_that_counts_no_time_gives_ticks)
{
	const char *clocks[] = {"counter", "uptime", "x86-tsc", "boot"};

	for (size_t i = 0; i < KSL_LENGTH(clocks); i++) {
		struct ksl_trace *trace = script_trace("5 waking 1; 9 in 1");

		ksl_trace_set_clock(trace, ksl_text_of(clocks[i]));
		enum ksl_unit unit = ksl_analysis_summary(analyse_trace(trace, NULL))->unit;

		assert_string_equal(ksl_format_duration(4, unit).text, i < 3 ? "4 ticks" : "4 ns");
	}
}

TEST(ties_across_cpus_go_out_then_wake_then_in)
{
	assert_samples(analyse_script("0 out 1 S; 10 in 1; 10 c1 waking 1"), "wakeup", "t1=0");
	assert_samples(analyse_script("0 out 1 S; 10 in 1; 10 c1 other; 10 c1 waking 1"), "wakeup",
		       "t1=0");
	assert_samples(
		analyse_script("0 c2 in 1; 10 in 1; 10 c1 waking 1; 10 c1 wakeup 1; 10 c2 out 1 S"),
		"wakeup", "t1=0");

	const struct ksl_analysis *a =
		analyse_script("0 c1 in 1; 10 in 1; 10 c1 out 1 R; 15 out 1 S");

	assert_samples(a, "preempted", "t1=0");
	assert_samples(a, "running", "t1=10 t1=5");
}

TEST(time_that_runs_backwards_makes_no_sample)
{
	const struct ksl_analysis *a =
		analyse_script("20 waking 1; 15 in 1; 16 waking 2; 30 switch 1 S 2;"
			       "21 waking 3; 22 switch 2 S 3");

	assert_samples(a, "wakeup", "t3=1 t2=14");
	assert_int_equal(drops_of(a, "wakeup", "ends before it starts"), 1);
}

TEST(a_missing_metric_says_what_to_record)
{
	const struct ksl_analysis *a = analyse_script("0 in 1; 5 out 1 S");
	struct ksl_error error;

	assert_null(ksl_analysis_find_series(a, "wakeup", &error));
	assert_contains(error.message, "no sched_waking events");
	assert_contains(error.message, "trace-cmd record -e sched");
	assert_null(ksl_analysis_find_series(a, "wakup", &error));
	assert_contains(error.message, "did you mean wakeup?");
}

TEST(every_wakeup_equals_the_kernels_own_measurement)
{
	struct ksl_trace *trace = open_trace(EXAMPLE_TRACES "/rt-before.dat");
	const struct ksl_series *wakeups = series_of(analyse_trace(trace, NULL), "wakeup");
	const struct ksl_event_type *type = ksl_trace_find_type(trace, "kernel_wakeup_lat");
	struct ksl_cursor *cursor = ksl_cursor_open(trace, NULL);
	size_t next[2] = {0}, compared = 0;

	for (const struct ksl_event *event; (event = ksl_cursor_next(cursor));) {
		if (event->type != type)
			continue;

		int pid = (int)ksl_event_number(event, ksl_type_find_field(type, "pid"));
		struct ksl_sample sample;

		assert_in_range(pid, 170, 171);
		do {
			assert_true(next[pid - 170] < ksl_series_count(wakeups));
			sample = ksl_series_sample(wakeups, next[pid - 170]++);
		} while (sample.pid != pid || ksl_type_is(sample.start_event, "sched_wakeup_new"));
		assert_int_equal(sample.duration,
				 ksl_event_number(event, ksl_type_find_field(type, "lat")));
		compared++;
	}
	assert_int_equal(compared, 2945);
	ksl_cursor_close(cursor);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(one_cycle_gives_every_metric),
		cmocka_unit_test(a_wake_that_meets_a_running_task_is_no_latency),
		cmocka_unit_test(an_unanswered_waking_starts_the_wait_at_the_switch_out),
		cmocka_unit_test(a_second_waking_replaces_an_unanswered_one),
		cmocka_unit_test(the_first_kind_of_wake_starts_the_wait),
		cmocka_unit_test(the_first_wake_of_a_sleep_wins),
		cmocka_unit_test(a_second_waking_shows_that_the_task_ran_unseen),
		cmocka_unit_test(a_wake_does_not_restart_a_preemption),
		cmocka_unit_test(shifted_states_are_found_from_the_release_or_the_idle_task),
		cmocka_unit_test(a_backported_fix_overrules_the_release),
		cmocka_unit_test(what_follows_tells_shifted_idle_from_preempted),
		cmocka_unit_test(indexed_states_are_found_from_their_values),
		cmocka_unit_test(no_wake_time_is_invented),
		cmocka_unit_test(an_idle_kernel_thread_is_not_blocked),
		cmocka_unit_test(idle_is_no_task),
		cmocka_unit_test(the_woken_task_is_not_the_one_on_the_line),
		cmocka_unit_test(a_sample_has_the_priority_at_which_the_task_ran),
		cmocka_unit_test(a_reused_pid_is_another_task_under_its_last_name),
		cmocka_unit_test(a_fork_ends_a_task_whose_death_was_missed),
		cmocka_unit_test(exec_moves_a_thread_to_the_pid_of_its_process),
		cmocka_unit_test(lost_events_drop_what_was_open),
		cmocka_unit_test(a_gap_drops_only_samples_whose_events_it_could_hide),
		cmocka_unit_test(a_wakeup_after_a_gap_began_earlier_if_the_trace_has_waking),
		cmocka_unit_test(a_switch_from_the_wrong_task_shows_silent_loss),
		cmocka_unit_test(an_overwritten_cpu_hides_the_time_before_it_starts),
		cmocka_unit_test(a_wait_that_outlasts_the_trace_is_listed),
		cmocka_unit_test(a_range_selects_after_pairing),
		cmocka_unit_test(a_clock_that_counts_no_time_gives_ticks),
		cmocka_unit_test(ties_across_cpus_go_out_then_wake_then_in),
		cmocka_unit_test(time_that_runs_backwards_makes_no_sample),
		cmocka_unit_test(a_missing_metric_says_what_to_record),
		cmocka_unit_test(every_wakeup_equals_the_kernels_own_measurement),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
