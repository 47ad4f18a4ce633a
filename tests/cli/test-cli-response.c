/* SPDX-License-Identifier: LGPL-2.1-only */

/* Periodic tasks, and deadlines that are missed. */
#include "libcore/base/array.h"
#include "tests/cli/shell.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define LOOPS TEST_TRACES "/loops/"
#define PERIODIC MORE_TRACES "/planted/periodic.dat"
#define DISTURBED " '" LOOPS "disturbed.dat' "
#define SLICES                                                                                     \
	" 'slice: sched_switch(next_pid) if next_comm == \"intruder\" -> sched_switch(prev_pid) if prev_comm == \"intruder\" "
#define MS INT64_C(1000000)

static json_object *measure(const char *metric, const char *arguments)
{
	struct outcome report = shell("kslatency report -f json -m %s %s", metric, arguments);

	assert_int_equal(report.status, 0);
	return json_object_object_get(at(parse_json(report.out), "/metrics"), metric);
}

static const char *assert_check(int status, const char *budget, const char *arguments)
{
	struct outcome outcome = shell("kslatency check -b '%s' %s", budget, arguments);

	if (outcome.status != status)
		fail_msg("%s gave %d: %s%s", budget, outcome.status, outcome.out, outcome.err);
	return outcome.out;
}

/* A loop reads its clock a little before it waits, or is preempted between the two. */
static void assert_agrees(char *counts)
{
	const char *file = strsep(&counts, " "), *task = strsep(&counts, " ");
	int64_t period = strtoll(counts, &counts, 10), jobs = strtoll(counts, &counts, 10);
	int64_t misses = strtoll(counts, &counts, 10);
	int64_t longest = strtoll(strrchr(counts, ' '), NULL, 10);
	char arguments[1024];

	snprintf(arguments, sizeof(arguments), "-t %s '" LOOPS "%s'", task, file);

	json_object *response = measure("response", arguments);

	assert_int_equal(number_at(response, "/rows/0/period"), period);
	assert_int_equal(number_at(response, "/rows/0/count"), jobs);
	assert_int_equal(number_at(response, "/rows/0/missed"), misses);
	assert_in_range(number_at(response, "/rows/0/max"), longest - 20000, longest + 20000);
}

TEST(loops_on_each_kind_of_timer_agree_with_their_own_counts)
{
	FILE *counts = fopen(LOOPS "counts.txt", "r");
	size_t loops = 0;

	assert_non_null(counts);
	for (char line[256]; fgets(line, sizeof(line), counts);) {
		if (*line != '#') {
			assert_agrees(line);
			loops++;
		}
	}
	fclose(counts);
	assert_int_equal(loops, 16);
}

TEST(a_task_that_is_not_periodic_has_no_row)
{
	assert_int_equal(length_at(measure("response", DISTURBED), "/rows"), 4);
	assert_check(2, "response[irregular].missed < 1", DISTURBED);
}

TEST(misses_are_a_budget_and_have_a_cause)
{
	assert_check(0, "response.missed < 1", "'" LOOPS "calm.dat'");
	assert_check(0, "response[sleep-loop].missed <= 8", DISTURBED);
	assert_contains(assert_check(1, "response[sleep-loop].missed < 8", DISTURBED), "intruder");
	assert_contains(assert_check(2, "wakeup.missed < 1", DISTURBED), "no deadline");
}

TEST(the_planted_misses_are_laid_on_radar)
{
	if (access(PERIODIC, R_OK) != 0)
		skip();

	json_object *response = measure("response", PERIODIC);

	assert_int_equal(number_at(response, "/all/count"), 199);
	assert_int_equal(number_at(response, "/all/missed"), 3);
	assert_int_equal(number_at(response, "/all/max"), 12629722);
	assert_contains(assert_check(1, "response[servo].missed < 1", PERIODIC),
			"First cause in the 3 samples of 10.00 ms or more: radar");
}

TEST(a_summary_keeps_period_misses_and_jitter)
{
	json_object *direct = measure("response", "-t sleep-loop" DISTURBED);

	output_of("kslatency report -f summary" DISTURBED ">loops.json");

	json_object *kept = measure("response", "-t sleep-loop loops.json");

	assert_int_equal(number_at(kept, "/all/period"), 10 * MS);
	assert_int_equal(number_at(kept, "/all/missed"), 8);
	assert_int_equal(number_at(kept, "/all/jitter"), number_at(direct, "/all/jitter"));
	assert_check(1, "response[sleep-loop].missed < 8", "loops.json");
}

TEST(a_pair_can_have_a_deadline)
{
	json_object *slices = measure("slice", "--pair" SLICES "deadline 1.5ms'" DISTURBED);

	assert_int_equal(number_at(slices, "/all/period"), 3 * MS / 2);
	assert_true(number_at(slices, "/all/missed") >= 3);
	assert_check(1, "slice.missed < 3", "--pair" SLICES "deadline 1.5ms'" DISTURBED);
	assert_check(0, "slice.missed < 1", "--pair" SLICES "deadline 30ms'" DISTURBED);
	assert_check(2, "slice.missed < 1", "--pair" SLICES "'" DISTURBED);
	assert_contains(shell("kslatency report --pair" SLICES "deadline 0ms'" DISTURBED).err,
			"longer than 0");
}

static void write_event(FILE *trace, int64_t time, const char *event)
{
	fprintf(trace, "loop-7 [000] d..1. %" PRId64 ".%09" PRId64 ": %s", time / 1000 / MS,
		time % (1000 * MS), event);
}

static FILE *begin_loop(int64_t release)
{
	FILE *trace = fopen("loop.txt", "w");

	assert_non_null(trace);
	write_event(trace, release, "sched_waking: comm=loop pid=7 prio=9 target_cpu=000\n");
	write_event(
		trace, release,
		"sched_switch: prev_comm=swapper/0 prev_pid=0 prev_prio=120 prev_state=R ==> next_comm=loop next_pid=7 next_prio=9\n");
	return trace;
}

static void write_job(FILE *trace, int64_t release, int64_t end, int64_t next)
{
	write_event(trace, release,
		    "hrtimer_expire_entry: hrtimer=00000000aa function=hrtimer_wakeup");
	fprintf(trace, " now=%" PRId64 "\n", release);
	write_event(trace, end, "hrtimer_start: hrtimer=00000000aa function=hrtimer_wakeup");
	fprintf(trace, " expires=%" PRId64 " softexpires=%" PRId64 " mode=ABS\n", next, next);
}

/* Twenty jobs of 1 ms in a period of 10. The tenth takes `long_job`, and the period starts anew. */
static void write_loop(int64_t long_job, int64_t idle_at_end)
{
	int64_t release = 1000 * MS;
	FILE *trace = begin_loop(release);

	for (int job = 0; job <= 20; job++) {
		int64_t end = release + (job == 10 ? long_job : MS);
		int64_t next = (end > release + 10 * MS ? end : release) + 10 * MS;

		write_job(trace, release, end, next);
		release = next;
	}
	write_event(trace, release + idle_at_end, "tracing_mark_write: end\n");
	fclose(trace);
}

TEST(a_loop_that_starts_its_period_anew_has_missed)
{
	write_loop(13 * MS, 0);

	json_object *response = measure("response", "loop.txt");

	assert_int_equal(number_at(response, "/all/count"), 20);
	assert_int_equal(number_at(response, "/all/missed"), 1);
	assert_int_equal(number_at(response, "/all/max"), 13 * MS);
}

TEST(a_job_that_is_open_past_its_deadline_has_missed)
{
	write_loop(MS, 9 * MS);
	assert_check(0, "response.missed < 1", "loop.txt");
	write_loop(MS, 11 * MS);
	assert_check(1, "response.missed < 1", "loop.txt");
	output_of("kslatency report -f summary loop.txt >open.json");
	assert_check(1, "response.missed < 1", "open.json");
}

/* The steps are in ms. Each job ends half a ms after its release, or before the next. */
static void write_steps(const int *steps, size_t count, bool is_late)
{
	int64_t release = 1000 * MS;
	FILE *trace = begin_loop(release);

	for (size_t i = 0; i < 3 * count; i++) {
		int64_t next = release + steps[i % count] * MS;

		write_job(trace, release, is_late ? next - MS / 2 : release + MS / 2, next);
		release = next;
	}
	fclose(trace);
}

static void assert_loop(int64_t period, int64_t missed)
{
	json_object *response = measure("response", "loop.txt");

	assert_int_equal(number_at(response, "/rows/0/period"), period);
	assert_int_equal(number_at(response, "/all/missed"), missed);
}

TEST(skipped_deadlines_do_not_widen_the_period_and_waits_in_a_job_do_not_narrow_it)
{
	static const int skipping[] = {2, 2, 1, 1, 10, 2, 2, 2, 2};
	static const int waiting[] = {2, 8, 2, 8, 2, 8, 2, 8};

	write_steps(skipping, KSL_LENGTH(skipping), true);
	assert_loop(MS, 20);
	write_steps(waiting, KSL_LENGTH(waiting), false);
	assert_loop(10 * MS, 0);
}

TEST(timeouts_in_whole_milliseconds_are_no_period)
{
	static const int steps[] = {3, 1, 7, 4, 1, 6, 2, 5, 1, 8, 3, 7, 1, 4, 6, 5, 3};

	write_steps(steps, KSL_LENGTH(steps), false);
	assert_refused("kslatency report -m response loop.txt", "no periodic task");
}

/* Thirty jobs of 0.2 ms at 10 ms, of which the last takes `last_job`, and thirty at `period`. */
static void write_change(int64_t period, int64_t last_job)
{
	int64_t release = 1000 * MS;
	FILE *trace = begin_loop(release);

	for (int job = 0; job <= 60; job++) {
		int64_t end = release + (job == 30 ? last_job : MS / 5);
		int64_t next = job < 30 ? release + 10 * MS : end - MS / 5 + period;

		write_job(trace, release, end, next);
		release = next;
	}
	fclose(trace);
}

TEST(any_change_of_period_costs_one_job)
{
	for (int64_t period = MS; period <= 30 * MS; period += MS / 2) {
		write_change(period, MS / 5);

		json_object *response = measure("response", "loop.txt");

		assert_int_equal(number_at(response, "/all/count"), period == 10 * MS ? 60 : 59);
		assert_int_equal(number_at(response, "/all/max"), MS / 5);
	}
	assert_check(0, "response.missed < 1", "loop.txt");
	write_change(25 * MS, 500 * MS);
	assert_check(2, "response.missed < 1", "loop.txt");
	assert_check(2, "response.max < 10ms", "loop.txt");
}

TEST(a_loop_that_may_have_skipped_every_other_deadline_proves_nothing)
{
	int64_t release = 1000 * MS;
	FILE *trace = begin_loop(release);

	for (int job = 0; job < 40; job++) {
		int64_t next = release + (job < 20 ? 20 : 10) * MS;

		write_job(trace, release, release + (job < 20 ? 12 : 1) * MS, next);
		release = next;
	}
	fclose(trace);
	assert_check(2, "response.missed < 1", "loop.txt");
}

/* The loop's next release is at 1.21 s. Its task begins a slice then, and dies at `time`. */
static void write_death(const char *time)
{
	write_loop(MS, 0);
	assert_int_equal(
		shell("printf 'loop-7 [000] d..1. %%s\\n' '1.210000000: tracing_mark_write: B|7|job' "
		      "'1.210000001: tracing_mark_write: E|7' '1.210000002: tracing_mark_write: B|7|job' "
		      "'%s: sched_switch: prev_comm=loop prev_pid=7 prev_prio=9 prev_state=X ==> "
		      "next_comm=swapper/0 next_pid=0 next_prio=120' >>loop.txt",
		      time)
			.status,
		0);
}

TEST(a_hang_that_ends_in_death_does_not_pass)
{
	write_death("1.212000000");
	assert_check(0, "response.missed < 1", "loop.txt");
	assert_check(0, "marker.max < 5ms", "loop.txt");
	write_death("1.710000000");
	assert_check(2, "response.missed < 1", "loop.txt");
	assert_check(2, "marker.max < 5ms", "loop.txt");
	output_of("kslatency report -f summary loop.txt >died.json");
	assert_check(2, "response.missed < 1", "died.json");
}

/* It sleeps from `since`, and is woken at `until`, inside its timer if `by_timer`. */
static void write_sleep(FILE *trace, int64_t since, int64_t until, bool by_timer)
{
	write_event(
		trace, since,
		"sched_switch: prev_comm=loop prev_pid=7 prev_prio=9 prev_state=S ==> next_comm=swapper/0 next_pid=0 next_prio=120\n");
	if (by_timer) {
		write_event(trace, until,
			    "hrtimer_expire_entry: hrtimer=00000000aa function=timerfd_tmrproc");
		fprintf(trace, " now=%" PRId64 "\n", until);
	}
	write_event(trace, until, "sched_waking: comm=loop pid=7 prio=9 target_cpu=000\n");
	if (by_timer)
		write_event(trace, until, "hrtimer_expire_exit: hrtimer=00000000aa\n");
	write_event(
		trace, until,
		"sched_switch: prev_comm=swapper/0 prev_pid=0 prev_prio=120 prev_state=R ==> next_comm=loop next_pid=7 next_prio=9\n");
}

TEST(a_timer_that_its_task_disarms_is_not_missed)
{
	int64_t release = 1000 * MS;
	FILE *trace = begin_loop(release);

	for (int job = 0; job < 40; job++) {
		int64_t next = release + 10 * MS;

		write_event(trace, release,
			    "hrtimer_start: hrtimer=00000000aa function=timerfd_tmrproc");
		fprintf(trace, " expires=%" PRId64 " softexpires=%" PRId64 " mode=ABS\n", next,
			next);
		if (job == 20) {
			write_event(trace, release + MS, "hrtimer_cancel: hrtimer=00000000aa\n");
			next += 500 * MS;
		}
		write_sleep(trace, release + MS, next, job != 20);
		release = next;
	}
	fclose(trace);
	assert_int_equal(number_at(measure("response", "loop.txt"), "/all/max"), MS);
}

/* Its clock is not the timers'. A reading late in a batch of timers would misplace releases. */
TEST(a_batch_of_timers_places_releases_by_its_first_reading)
{
	json_object *response = measure("response", "'" TEST_TRACES "/7.3-perf-compressed2.data'");

	assert_int_equal(number_at(response, "/all/count"), 97);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(loops_on_each_kind_of_timer_agree_with_their_own_counts),
		cmocka_unit_test(a_task_that_is_not_periodic_has_no_row),
		cmocka_unit_test(misses_are_a_budget_and_have_a_cause),
		cmocka_unit_test(the_planted_misses_are_laid_on_radar),
		cmocka_unit_test(a_summary_keeps_period_misses_and_jitter),
		cmocka_unit_test(a_pair_can_have_a_deadline),
		cmocka_unit_test(a_loop_that_starts_its_period_anew_has_missed),
		cmocka_unit_test(a_job_that_is_open_past_its_deadline_has_missed),
		cmocka_unit_test(
			skipped_deadlines_do_not_widen_the_period_and_waits_in_a_job_do_not_narrow_it),
		cmocka_unit_test(timeouts_in_whole_milliseconds_are_no_period),
		cmocka_unit_test(any_change_of_period_costs_one_job),
		cmocka_unit_test(a_loop_that_may_have_skipped_every_other_deadline_proves_nothing),
		cmocka_unit_test(a_hang_that_ends_in_death_does_not_pass),
		cmocka_unit_test(a_timer_that_its_task_disarms_is_not_missed),
		cmocka_unit_test(a_batch_of_timers_places_releases_by_its_first_reading),
	};

	return RUN_IN_SHELL(tests);
}
