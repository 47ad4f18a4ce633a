/* SPDX-License-Identifier: LGPL-2.1-only */

/* Partial and odd recordings: no number without evidence, and no pass for a hang. */
#include "tests/cli/shell.h"

#include <string.h>

#define CASE(name) " '" TEST_TRACES "/../cases/" name ".txt' "
#define TRACE(name) " '" TEST_TRACES "/" name "' "
#define ROWS "rcu_sched nobody 'kworker*' '*' bash stress-ng trace-cmd 1 15 's*' dd"
#define PERIOD                                                                                     \
	" --pair 'period: print(common_pid) if buf ~ \"B|*|frame\" -> print(common_pid) if buf ~ \"B|*|frame\"' "

static void assert_metric(const char *arguments, const char *metric, int64_t count, int64_t max,
			  size_t open)
{
	struct outcome report = shell("kslatency report -f json -m %s %s", metric, arguments);
	json_object *measured =
		json_object_object_get(at(parse_json(report.out), "/metrics"), metric);

	assert_int_equal(number_at(measured, "/all/count"), count);
	assert_int_equal(count ? number_at(measured, "/all/max") : 0, max);
	assert_int_equal(length_at(measured, "/open"), open);
}

TEST(a_timer_is_late_only_from_when_it_could_have_fired)
{
	assert_metric(CASE("timer-set-for-now"), "timer", 1, 12000, 0);
	assert_metric(CASE("start-expired"), "timer-wakeup", 2, 50002000, 0);
	assert_verdict(1, "check -b 'timer-wakeup.max < 1ms'" CASE("start-expired"));
	output_of("sed 's/expires=1000000000/expires=1/g'" CASE("start-expired") ">now.txt");
	assert_metric("now.txt", "timer-wakeup", 2, 10000, 0);
}

TEST(a_wake_belongs_to_a_timer_only_inside_its_callback)
{
	assert_metric(CASE("tick-not-a-sleeper"), "timer-wakeup", 0, 0, 0);
	assert_in_range(
		number_at(json_of("kslatency report -f json" TRACE("7.3-perf-compressed2.data")),
			  "/metrics/timer-wakeup/all/max"),
		1, 30000000);
}

TEST(what_went_to_an_unrecorded_cpu_is_dropped)
{
	assert_metric(CASE("one-cpu-only"), "wakeup", 1, 10000, 0);
	assert_contains(shell("kslatency report" CASE("one-cpu-only")).err,
			"CPU 0 was not recorded");
	assert_verdict(2, "check -b 'wakeup.max < 1s'" CASE("one-cpu-only"));
	assert_verdict(0, "check --allow-gaps -b 'wakeup.max < 1s'" CASE("one-cpu-only"));
	output_of("trace-cmd split -i $MIX -o one.dat -C 1 0");
	assert_in_range(
		number_at(json_of("kslatency report -f json one.dat*"), "/metrics/wakeup/all/max"),
		1, number_at(json_of("kslatency report -f json $MIX"), "/metrics/wakeup/all/max"));
}

TEST(a_request_is_open_only_if_its_like_completes)
{
	assert_metric(CASE("reissue-no-requeue"), "block", 2, 1000000, 0);
	assert_metric(CASE("old-flush"), "block", 2, 600000, 0);
	assert_verdict(0, "check -b 'block.max < 1s'" CASE("old-flush"));
	assert_metric(TRACE("7.3-zone-append.txt") "--row '* append'", "block", 6, 4492000, 0);

	/* The only write hangs, or writes complete under another key. */
	output_of("sed '$s/33.001000.*/39.000000: cpu_idle: state=1 cpu_id=1/'" CASE(
		"reissue-no-requeue") ">hung.txt");
	assert_metric("hung.txt", "block", 1, 1000000, 0);
	assert_contains(assert_verdict(2, "check -b 'block.max < 1s' hung.txt"),
			"may break the limit");
	assert_verdict(0, "check -b 'block.max < 7s' hung.txt");
	output_of("sed -i 's/ WS / R /' hung.txt");
	assert_verdict(1, "check -b 'block.max < 1s' hung.txt");
}

TEST(a_marker_s_end_closes_its_own_begin)
{
	assert_metric(CASE("named-end") "--row whole_commit", "marker", 1, 12000000, 0);
	assert_metric(CASE("named-end") "--row prepare", "marker", 1, 20000, 0);
	assert_metric(CASE("pidns-async") "--task 100", "marker", 1, 49990000, 0);
	assert_metric(CASE("pidns-async") "--task 200", "marker", 1, 100000, 0);
}

TEST(an_end_under_another_name_leaves_no_hang)
{
	output_of(
		"printf 'app-7 [000] ..... %s\\n' '1.000000: tracing_mark_write: B|7|Run|type=0|ipc' "
		"'1.000250: tracing_mark_write: E|7|Run||ipc' '1.001000: tracing_mark_write: B|7|kms' "
		"'1.001010: tracing_mark_write: E|7|ksm' '5.000000: tracing_mark_write: end' >ends.txt");
	assert_metric("ends.txt", "marker", 1, 250000, 0);
	assert_verdict(0, "check -b 'marker[Run*].max < 1ms' ends.txt");
	assert_verdict(2, "check -b 'marker.max < 1ms' ends.txt");
}

TEST(one_interrupt_is_one_sample)
{
	json_object *irq =
		at(json_of("kslatency report -f json" TRACE("6.12-arm64-ipi.dat")), "/metrics/irq");

	assert_metric(CASE("ipi-softirq"), "irq", 1, 5000, 0);
	assert_contains(output_of("kslatency explain -m irq" CASE("ipi-softirq")),
			"it ran for all of it");
	assert_int_equal(number_at(irq, "/all/count"), 628);
	assert_null(strstr(json_object_to_json_string(irq), "\"IPI\""));
}

TEST(simultaneous_events_each_have_their_own_delta)
{
	assert_string_equal(output_of("kslatency events -m sleep" CASE(
				    "simultaneous") "| grep -o 'comm=. .*\\]$' | cut -d' ' -f1,7-"),
			    "comm=a a-11 5.900 ms]\ncomm=b b-12 1.000 ms]\n");
}

TEST(a_hang_breaks_its_budget)
{
	assert_verdict(1,
		       "check --arch x86_64 -b 'syscall[fsync].max < 1ms'" CASE("stuck-syscall"));
	assert_verdict(1, "check -b 'marker[frame].max < 1ms'" CASE("stuck-marker"));
	assert_verdict(1, "check -b 'timer-wakeup[ctl].max < 1ms'" CASE("timer-never-fires"));
	assert_verdict(1, "check -b 'timer.max < 1ms'" CASE("timer-never-fires"));
	assert_verdict(1, "check -b 'period.max < 2ms'" PERIOD CASE("period-stops"));
	assert_verdict(1, "check --to 10.9 -b 'wakeup[ctl].max < 1ms'" CASE("crosses-to"));
	assert_verdict(0, "check --to 10.0015 -b 'wakeup[ctl].max < 1ms'" CASE("crosses-to"));
	assert_verdict(1, "compare -b 'wakeup[w].p99 < +10%'" CASE("cmp-before")
				  CASE("cmp-after-starved"));
}

TEST(what_happens_after_the_range_does_not_excuse_a_hang_in_it)
{
	assert_verdict(1, "check --to 12 -b 'wakeup[ctl].max < 1ms'" CASE("lost-after-to"));
	assert_verdict(1, "check --to 13 -b 'marker[frame].max < 1ms'" CASE("killed-in-marker"));
	assert_verdict(1, "check --to 30 -b 'block.max < 1ms'" CASE("request-timeout"));
	assert_verdict(1, "check --to 13 -b 'timer-wakeup.max < 1ms'" CASE("cancelled-overdue"));
}

TEST(a_hang_that_makes_no_sample_does_not_pass)
{
	assert_verdict(1, "check -b 'timerlat.max < 100ms'" CASE("timerlat-hang"));
	assert_verdict(1, "check -b 'block.max < 1ms'" CASE("never-reissued"));
	assert_verdict(2, "check -b 'timer-wakeup.max < 1ms'" CASE("cancelled-overdue"));
	assert_verdict(2, "check -b 'blocked[ctl].max < 1ms'" CASE("blocked-no-wake"));
	assert_verdict(2, "check -b 'wakeup[*].max < 1ms'" CASE("one-row-drops"));
}

TEST(an_end_that_cannot_be_seen_is_no_hang)
{
	assert_verdict(2, "check -b 'syscall.max < 1ms'" CASE("exit-without-sched"));
	assert_verdict(2, "check -b 'workqueue-delay.max < 1ms'" CASE("cancelled-work"));
	assert_verdict(2, "check -b 'irqs-off.max < 1ms'" CASE("irqs-off-in-idle"));
}

/* The whole trace's longest wakeup takes 15.3 ms, and its latest timer 13.1 ms. */
TEST(a_part_of_a_cpu_or_one_task_invents_no_maximum)
{
	output_of("trace-cmd report -t $BEFORE >whole.txt");
	output_of("grep -Ev '\\[001\\].* 1[23]\\.[0-9]{9}:' whole.txt >late.txt");
	output_of("grep -Ev '\\[001\\].* 1[56]\\.[0-9]{9}:' whole.txt >stops.txt");
	output_of("grep cyclictest whole.txt >one-task.txt");
	assert_verdict(0, "check -b 'wakeup.max < 16ms' late.txt");
	assert_verdict(2, "check -b 'wakeup.max < 16ms' stops.txt");
	assert_verdict(0, "check --allow-gaps -b 'wakeup.max < 16ms' stops.txt");
	assert_verdict(0, "check --allow-gaps -b 'timer-wakeup.max < 16ms' one-task.txt");
	assert_verdict(2, "check --allow-gaps -b 'timer.max < 14ms' one-task.txt");
}

TEST(a_thread_that_died_does_not_hang)
{
	output_of("sed 's/prev_prio=19 prev_state=[SD]/prev_prio=19 prev_state=X/'" CASE(
		"period-stops") ">done.txt");
	assert_verdict(0, "check -b 'period.max < 2ms'" PERIOD "done.txt");
}

TEST(a_budget_follows_names_and_priorities_that_change)
{
	assert_verdict(1, "check -b 'wakeup[ctl].max < 1ms'" CASE("renamed-away"));
	assert_verdict(1, "check -t ctl -b 'wakeup.max < 1ms'" CASE("renamed-away"));
	assert_verdict(1, "check -b 'wakeup[ctl-done].max < 1ms'" CASE("renamed-away"));
	assert_verdict(1, "compare -b 'wakeup[ctl].max < 1ms'" CASE("renamed-away")
				  CASE("renamed-away"));
	assert_verdict(1, "check --rt -b 'wakeup.max < 1ms'" CASE("pi-boost"));
}

TEST(a_verdict_counts_what_was_not_measured)
{
	struct outcome json =
		shell("kslatency check -f json -b 'wakeup.max < 1ms'" CASE("many-dropped"));

	assert_int_equal(json.status, 2);
	assert_int_equal(number_at(parse_json(json.out), "/budgets/0/dropped"), 99);
	assert_contains(json.err, "Not measured: 99 dropped, 0 open");
	assert_contains(
		assert_verdict(1, "check -f csv -b 'marker.max < 1ms'" CASE("stuck-marker")),
		",0,1\n");
	assert_verdict(0, "check --allow-gaps -b 'wakeup.max < 1ms'" CASE("many-dropped"));
}

TEST(compare_shows_what_is_still_open)
{
	assert_int_equal(number_at(json_of("kslatency compare -f json" CASE("cmp-before")
						   CASE("cmp-after-starved")),
				   "/metrics/wakeup/rows/0/open_after"),
			 596060000);
	assert_contains(output_of("kslatency compare -m wakeup" CASE("cmp-before")
					  CASE("cmp-after-starved")),
			"still open");
}

TEST(a_sound_trace_proves_a_budget_on_each_of_its_metrics)
{
	static const char *const traces[] = {
		"$BEFORE",
		"$MIX",
		"$INSTANCES",
		TRACE("perf-sched.data"),
		TRACE("perf-pipe.data"),
		TRACE("function-graph.txt"),
		TRACE("6.1-s390x-sched.data"),
		TRACE("6.12-arm64-ipi.dat"),

		TRACE("7.3-perf-compressed2.data"),
		TRACE("7.3-syscalls.txt"),
		TRACE("7.3-zone-append.txt"),
	};

	for (size_t i = 0; i < sizeof(traces) / sizeof(*traces); i++) {
		struct outcome check = shell(
			"kslatency report -f csv %s | sed '1d; s/,.*//; s/.*/--budget=&.max<99s/' | uniq | xargs kslatency check %s",
			traces[i], traces[i]);

		if (check.status != 0 || check.err[0])
			fail_msg("%s%s", check.out, check.err);
	}
}

TEST(many_budgets_get_the_verdicts_that_each_gets_alone)
{
	assert_same_output(
		"unset IFS; set -f +o pipefail; kslatency check \"$MIX\" -f csv $(for row in " ROWS
		"; do printf -- '-b wakeup[%s].p99<50us ' \"$row\"; done) 2>/dev/null | tail -n +2",
		"set -f +o pipefail; for row in " ROWS
		"; do kslatency check $MIX -f csv -b \"wakeup[$row].p99<50us\" 2>/dev/null | tail -n +2; done");
}

TEST(names_that_differ_in_numbers_are_one_pattern)
{
	json_object *report =
		json_of("kslatency report -m marker --by pattern -f json" CASE("frame-ids"));

	assert_int_equal(length_at(report, "/metrics/marker/rows"), 1);
	assert_int_equal(number_at(report, "/metrics/marker/rows/0/count"), 4);
	assert_string_equal(text_at(report, "/metrics/marker/rows/0/name"),
			    "Choreographer#doFrame *");
	assert_contains(output_of("kslatency report -m running --by pattern $MIX"), "kworker/*:*H");
	assert_contains(output_of("kslatency report -m running --by pattern $MIX"),
			"caf\\xe9\\xff");

	output_of("sed 's/ 200/ 0xbeef/; s/5.056/5.060/'" CASE(
		"frame-ids") "> later.txt; sed 's/5.002/5.005/'" CASE("frame-ids") "> same.txt");
	report = json_of("kslatency compare -f json" CASE("frame-ids") "later.txt");
	assert_int_equal(length_at(report, "/metrics/marker/rows"), 1);
	assert_verdict(1, "compare -b 'marker[Chor*].max < +10%'" CASE("frame-ids") "later.txt");
	assert_verdict(0, "compare -b 'marker[Chor*].max < +60%'" CASE("frame-ids") "later.txt");
	assert_verdict(1, "compare -b 'marker[Chor*].max < +60%'" CASE("frame-ids") "same.txt");
	assert_verdict(0, "compare -b 'marker[Chor*].count > 3'" CASE("frame-ids") "later.txt");
	assert_verdict(1, "compare -b 'marker[Chor*].count > 3'" CASE("frame-ids") "same.txt");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_timer_is_late_only_from_when_it_could_have_fired),
		cmocka_unit_test(a_wake_belongs_to_a_timer_only_inside_its_callback),
		cmocka_unit_test(what_went_to_an_unrecorded_cpu_is_dropped),
		cmocka_unit_test(a_request_is_open_only_if_its_like_completes),
		cmocka_unit_test(a_marker_s_end_closes_its_own_begin),
		cmocka_unit_test(an_end_under_another_name_leaves_no_hang),
		cmocka_unit_test(one_interrupt_is_one_sample),
		cmocka_unit_test(simultaneous_events_each_have_their_own_delta),
		cmocka_unit_test(a_hang_breaks_its_budget),
		cmocka_unit_test(what_happens_after_the_range_does_not_excuse_a_hang_in_it),
		cmocka_unit_test(a_hang_that_makes_no_sample_does_not_pass),
		cmocka_unit_test(an_end_that_cannot_be_seen_is_no_hang),
		cmocka_unit_test(a_part_of_a_cpu_or_one_task_invents_no_maximum),
		cmocka_unit_test(a_thread_that_died_does_not_hang),
		cmocka_unit_test(a_budget_follows_names_and_priorities_that_change),
		cmocka_unit_test(a_verdict_counts_what_was_not_measured),
		cmocka_unit_test(compare_shows_what_is_still_open),
		cmocka_unit_test(many_budgets_get_the_verdicts_that_each_gets_alone),
		cmocka_unit_test(names_that_differ_in_numbers_are_one_pattern),
		cmocka_unit_test(a_sound_trace_proves_a_budget_on_each_of_its_metrics),
	};

	return RUN_IN_SHELL(tests);
}
