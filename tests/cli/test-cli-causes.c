/* SPDX-License-Identifier: LGPL-2.1-only */

/* Traces whose root cause is known. */
#include "tests/cli/shell.h"

#include "libcore/base/array.h"

#include <string.h>

#define PLANTED TEST_TRACES "/planted/"
#define CHAINS TEST_TRACES "/chains/"
#define CASES TEST_TRACES "/../cases/"

static const char *explain(const char *arguments)
{
	struct outcome outcome = shell("kslatency explain %s", arguments);

	assert_int_equal(outcome.status, 0);
	return outcome.out;
}

TEST(the_first_cause_is_the_planted_one)
{
	static const struct {
		const char *arguments, *kind, *name;
	} truths[] = {
		{PLANTED "inversion.dat -m marker --row cycle", "task", "video"},
		{PLANTED "inversion-pi.dat -m marker --row cycle", "running", "logger"},
		{PLANTED "rpc.dat -m marker --row request", "task", "backup"},
		{PLANTED "flow.dat -m marker --row frame", "running", "filter"},
		{PLANTED "throttle-busy.dat -m marker", "throttled", "web"},
		{PLANTED "throttle-idle.dat -m marker", "throttled", "web"},
		{PLANTED "reclaim.dat -m marker", "fault", "cache"},
		{PLANTED "periodic.dat -m preempted -t servo", "task", "radar"},
		{PLANTED "flight.dat -m timer-wakeup -t cyclictest", "task", "fwupdate"},
		{CHAINS "locks.dat -m marker", "task", "encoder"},
		{CHAINS "forks.dat -m marker", "timer", "resolver"},
		{CHAINS "disk.dat -m marker", "request", "254:0 write"},
	};

	for (size_t i = 0; i < KSL_LENGTH(truths); i++) {
		json_object *json =
			parse_json(shell("kslatency explain %s -f json", truths[i].arguments).out);

		assert_string_equal(text_at(json, "/samples/0/causes/0/name"), truths[i].name);
		assert_string_equal(text_at(json, "/samples/0/causes/0/kind"), truths[i].kind);
		assert_string_equal(text_at(json, "/causes/0/name"), truths[i].name);
	}
}

TEST(findings_name_locks_boosts_and_memory)
{
	assert_contains(
		explain(PLANTED "inversion.dat -m marker --row cycle -n 1"),
		"Priority inversion: control-142 (RT 80) waited for futex 0x4bd420, held by logger-143 (RT 10), which video-144 (RT 50) kept off the CPU for 26.94 ms. logger was not boosted.");
	assert_null(
		strstr(explain(PLANTED "inversion-pi.dat -m marker --row cycle -n 1"), "video"));
	assert_contains(explain(PLANTED "reclaim.dat --span -t cache"),
			"720.2 ms in 175 direct reclaims");
}

/* The kernel counted 3.67 s of throttling. */
TEST(throttling_is_found_also_where_the_task_runs_late_after_a_refill)
{
	json_object *json = json_of("kslatency explain " PLANTED
				    "throttle-busy.dat -m preempted -t web --above 0 -f json");

	assert_string_equal(text_at(json, "/causes/0/kind"), "throttled");
	assert_in_range(number_at(json, "/causes/0/duration"), 3300000000, 3700000000);
}

TEST(causes_that_the_trace_holds_are_told)
{
	static const char *const cases[][2] = {
		{CASES "rt-pi-boost.txt -t cyclictest",
		 "rcuc/1-21 is RT 1, boosted to RT 70 by irq/77-fieldbus"},
		{CASES "timerlat-rtla.txt -m timerlat", "900.0 us  builder-400"},
		{CASES "timerlat-rtla.txt -m timerlat", "11.00 us  interrupt local_timer"},
		{CASES "blocked-reason.txt -m blocked", "I/O wait in wait_on_page_bit_common"},
		{CASES "rt-throttle.txt -m preempted -t ctl",
		 "it was throttled (inferred) for all of it"},
		{CASES "suspend.txt", "the machine was suspended"},
		{CASES "aimed-cpu.txt",
		 "for CPU 0; hog-300 (nice 0) ran for 99% of it, and then it ran on CPU 1"},
		{CASES "running-no-waker.txt -m running",
		 "The run resumed one that was preempted 2.000 ms earlier"},
	};

	for (size_t i = 0; i < KSL_LENGTH(cases); i++)
		assert_contains(explain(cases[i][0]), cases[i][1]);
}

TEST(the_story_names_no_bystander)
{
	static const char *const cases[][2] = {
		{CASES "paths/crowd.txt -m marker", "for 3 cc threads, which ran for 95%"},
		{CASES "paths/lock-handed-on.txt -m marker",
		 "a lock held by slow-200 (nice 0), which ran"},
		{CASES "paths/same-names.txt -m marker",
		 "which worker-300 (RT 50) kept off the CPU for 7.900 ms"},
		{CASES "paths/boosted-asleep.txt -m marker",
		 "low-200 is nice 0, boosted to RT 80 by ctl-100"},
		{CASES "paths/semaphore.txt -m marker", "it waited for producer-200"},
		{CASES "paths/two-works.txt -m marker", "mostly in slow_gc_work"},
		{CASES "paths/two-works.txt -m marker -f json", "\"inside\": \"my_work\""},
		{CASES "paths/futex-timeout.txt -m marker", "its wait on futex 0x5000 timed out"},
		{CASES "paths/first-wake.txt -m marker", "which waited for interrupt eth0 for 92%"},
		{CASES "paths/lost-in-span.txt --span -t app", "Events were lost meanwhile"},
	};

	for (size_t i = 0; i < KSL_LENGTH(cases); i++)
		assert_contains(explain(cases[i][0]), cases[i][1]);
}

TEST(a_span_needs_no_metric)
{
	json_object *json = json_of(
		"kslatency explain " PLANTED
		"inversion.dat --span -t control --from 16.633524472 --to 16.667709677 -f json");

	assert_int_equal(length_at(json, "/samples"), 1);
	assert_int_equal(number_at(json, "/tail/total"), 34185205);
	assert_string_equal(text_at(json, "/causes/0/name"), "video");
	assert_string_equal(text_at(json, "/samples/0/path/0/on"), "control");
	assert_refused("kslatency explain $BEFORE --span", "needs one --task");
	assert_refused("kslatency explain $BEFORE --span -t cyclictest", "give one pid");
	assert_refused("kslatency explain $BEFORE --span -t 171 --from 99",
		       "holds none of the trace");
}

TEST(blame_can_be_grouped_by_kernel_function)
{
	assert_contains(explain(PLANTED "reclaim.dat -m blocked --by function"),
			"blocked in folio_wait_bit_common");
	assert_refused("kslatency explain $BEFORE --by cpu", "only function");
}

TEST(a_broken_budget_and_compare_lead_with_the_root_cause)
{
	assert_contains(
		shell("kslatency check " PLANTED "inversion.dat -b 'marker[cycle].p99 < 1ms'").out,
		": video-144 (RT 50), with");
	assert_string_equal(text_at(json_of("kslatency compare " PLANTED "inversion.dat " PLANTED
					    "inversion-pi.dat -m marker --row cycle -f json"),
				    "/metrics/marker/causes/0/name"),
			    "video");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(the_first_cause_is_the_planted_one),
		cmocka_unit_test(findings_name_locks_boosts_and_memory),
		cmocka_unit_test(throttling_is_found_also_where_the_task_runs_late_after_a_refill),
		cmocka_unit_test(causes_that_the_trace_holds_are_told),
		cmocka_unit_test(the_story_names_no_bystander),
		cmocka_unit_test(a_span_needs_no_metric),
		cmocka_unit_test(blame_can_be_grouped_by_kernel_function),
		cmocka_unit_test(a_broken_budget_and_compare_lead_with_the_root_cause),
	};

	return RUN_IN_SHELL(tests);
}
