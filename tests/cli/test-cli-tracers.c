/* SPDX-License-Identifier: LGPL-2.1-only */

/* The kernel's latency tracers, and traces that a latency test stopped. */
#include "tests/cli/shell.h"

#include "libcore/base/array.h"
#include "tests/support/dat-writer.h"

#include <string.h>

#define CASES TEST_TRACES "/../cases/"
#define REPORT CASES "preemptirqsoff.txt"
#define FLIGHT TEST_TRACES "/planted/flight.dat"
#define LEAD "Explain that sample with: "

static json_object *worst(const char *input, const char *metric)
{
	struct outcome outcome = shell("%s | kslatency explain - -m %s -f json", input, metric);

	assert_int_equal(outcome.status, 0);
	return at(parse_json(outcome.out), "/samples/0");
}

static void assert_holds_exactly(const char *input, const char *what, const char *value)
{
	assert_int_equal(shell("%s | kslatency check - -b '%s <= %s'", input, what, value).status,
			 0);
	assert_int_equal(shell("%s | kslatency check - -b '%s < %s'", input, what, value).status,
			 1);
}

/* Runs the command that the note on the stop gives. */
static const char *follow_stop(const char *trace, const char *note)
{
	const char *warnings = shell("kslatency info %s", trace).err;

	assert_contains(warnings, note);
	assert_contains(shell("kslatency report %s", trace).err, note);
	assert_contains(warnings, LEAD);

	const char *command = strstr(warnings, LEAD) + strlen(LEAD);
	struct outcome outcome = shell("%.*s", (int)strcspn(command, "\n"), command);

	assert_contains(outcome.err, note);
	return outcome.out;
}

TEST(a_report_is_one_sample_with_its_stack)
{
	const char *text = output_of("kslatency explain -m preempt-off " REPORT);

	assert_contains(text, "demo_spin kept preemption off for 4.200 ms on CPU 1; loader-321");
	assert_contains(text, "demo_ioctl+0xc9/0x3fe");
	assert_holds_exactly("cat " REPORT, "preempt-off[demo_spin].max", "4200us");
	assert_holds_exactly("sed s/preemptirqsoff/preemptoff/ " REPORT, "preempt-off.max",
			     "4200us");
	assert_holds_exactly("sed s/preemptirqsoff/irqsoff/ " REPORT, "irqs-off.max", "4200us");
	assert_holds_exactly("sed 's/^#/ /' " REPORT, "preempt-off.max", "4200us");
	assert_refused("kslatency report -m irqs-off " REPORT, "cannot be measured");
}

TEST(the_header_names_the_task_and_no_other_is_blamed)
{
	assert_contains(output_of("sed 's/task: loader/task: loader-of-disks/; "
				  "s/policy:0 rt_prio:0/policy:1 rt_prio:80/' " REPORT
				  " | kslatency explain - -m preempt-off"),
			"loader-of-disks-321 (RT 80) ran");
	assert_string_equal(
		text_at(worst("sed '/ 0us/s/loader-321/other-9/' " REPORT, "preempt-off"),
			"/causes/0/kind"),
		"unknown");
}

TEST(a_cut_report_keeps_its_latency_and_proves_nothing)
{
	assert_int_equal(
		shell("head -n 16 " REPORT " | kslatency check - -b 'preempt-off.max < 4ms'")
			.status,
		1);
	assert_int_equal(
		shell("head -n 16 " REPORT " | kslatency check - -b 'preempt-off.max < 5ms'")
			.status,
		2);
}

TEST(a_trace_dat_may_hold_only_a_report)
{
	struct dat_machine machines[] = {{.version = 6},
					 {.version = 7},
					 {.compression = "zstd"},
					 {.compression = "zlib", .big_endian = true}};

	for (size_t i = 0; i < KSL_LENGTH(machines); i++) {
		machines[i].report = output_of("cat " REPORT);

		struct dat_file file = dat_finish(dat_new(machines[i]));

		assert_int_equal(shell("cp %s report.dat", file.path).status, 0);
		dat_file_close(file);
		assert_holds_exactly("cat report.dat", "preempt-off.max", "4200us");
		assert_contains(output_of("kslatency explain report.dat -m preempt-off"),
				"demo_ioctl");
		assert_int_equal(
			shell("head -c -160 report.dat | kslatency check - -b 'preempt-off.max < 5ms'")
				.status,
			2);
	}
}

TEST(hwlat_takes_the_longer_stall_and_blames_no_task)
{
	assert_holds_exactly("cat " CASES "hwlat.txt", "hwlat[CPU 3].max", "410us");
	assert_holds_exactly("cat " CASES "hwlat.txt", "hwlat[CPU 5].max", "25us");
	assert_contains(text_at(worst("cat " CASES "hwlat.txt", "hwlat"), "/findings/0"),
			"firmware");
}

TEST(osnoise_is_divided_among_its_sources)
{
	const char *text = output_of("kslatency explain -m osnoise " CASES "osnoise.txt");

	assert_contains(text, "osnoise lost 37.00 us on CPU 7");
	assert_contains(text, "24.00 us  kworker/7:0-85");
	assert_contains(text, "3.000 us  interrupt thermal");
}

TEST(the_measuring_thread_is_no_source_of_noise)
{
	assert_contains(
		output_of(
			"printf '%s\\n' ' <idle>-0 [000] d..2. 1.000000: sched_switch: swapper/0:0 [120] R ==> osnoise/0:9 [120]' "
			"' osnoise/0-9 [000] ..... 1.500000: sample_threshold: start 1.499000000 duration 1000000 ns interference 0' "
			"| kslatency explain - -m osnoise"),
		"a hypervisor stalled it for all of it");
}

#define PERIOD(time)                                                                               \
	"echo ' osnoise/7-950 [007] ..... " time ": 1000000  190  99.98100  37  1 0 9 0 1';"

TEST(a_period_counts_only_if_its_longest_noise_had_no_event)
{
	assert_holds_exactly("(cat " CASES "osnoise.txt;" PERIOD("61.000000") ")", "osnoise.count",
			     "1");
	assert_holds_exactly("(cat " CASES "osnoise.txt;" PERIOD("61.000000")
				     PERIOD("62.000000") ")",
			     "osnoise.count", "2");
	assert_holds_exactly("(" PERIOD("61.000000") ")", "osnoise.max", "37us");
}

TEST(the_binary_events_count_microseconds)
{
	struct dat_writer *writer = dat_new((struct dat_machine){0});
	int hwlat = dat_add_format(writer, "ftrace", "hwlat",
				   "field:u64 duration;\toffset:8;\tsize:8;\tsigned:0;\n"
				   "field:u64 outer_duration;\toffset:16;\tsize:8;\tsigned:0;\n",
				   "\"\"");
	int osnoise =
		dat_add_format(writer, "ftrace", "osnoise",
			       "field:u64 max_sample;\toffset:8;\tsize:8;\tsigned:0;\n", "\"\"");

	dat_add_event(writer, (struct dat_event){.id = hwlat, .time = 1000000},
		      DAT_VALUES({.number = 7}, {.number = 12}));
	dat_add_event(writer, (struct dat_event){.id = osnoise, .time = 2000000},
		      DAT_VALUES({.number = 9}));

	struct dat_file file = dat_finish(writer);

	assert_int_equal(shell("cp %s binary.dat", file.path).status, 0);
	dat_file_close(file);
	assert_holds_exactly("cat binary.dat", "hwlat.max", "12us");
	assert_holds_exactly("cat binary.dat", "osnoise.max", "9us");
}

TEST(cyclictest_leads_to_the_sample_that_stopped_it)
{
	assert_contains(
		follow_stop(FLIGHT, "cyclictest stopped the trace at 28.430142814 on CPU 1"),
		"1. cyclictest-144 (RT 80) ran 78.61 ms after its timer was due; fwupdate-142");
}

TEST(rtla_leads_to_the_sample_that_stopped_it)
{
	output_of("(cat " CASES "timerlat-rtla.txt; echo ' timerlat/6-760 [006] ....... 70.000927: "
		  "timerlat_main: stop tracing hit on cpu 6') > \"it's.txt\"");
	assert_contains(follow_stop("\"it's.txt\"", "the timerlat tracer stopped the trace"),
			"1. timerlat measured 925.0 us for CPU 6 thread; builder-400");
	assert_holds_exactly("cat \"it's.txt\"", "timerlat.max", "925us");
	assert_contains(follow_stop(CASES "timerlat-rtla.txt", "seems to have stopped the trace"),
			"1. timerlat measured 925.0 us");
}

TEST(a_trace_that_goes_on_was_not_stopped)
{
	assert_string_equal(
		shell("(cat " CASES "timerlat-rtla.txt; echo ' timerlat/6-760 [006] ....... "
		      "70.001005: #502 context thread timer_latency 5000 ns') | kslatency report -")
			.err,
		"");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_report_is_one_sample_with_its_stack),
		cmocka_unit_test(the_header_names_the_task_and_no_other_is_blamed),
		cmocka_unit_test(a_cut_report_keeps_its_latency_and_proves_nothing),
		cmocka_unit_test(a_trace_dat_may_hold_only_a_report),
		cmocka_unit_test(hwlat_takes_the_longer_stall_and_blames_no_task),
		cmocka_unit_test(osnoise_is_divided_among_its_sources),
		cmocka_unit_test(the_measuring_thread_is_no_source_of_noise),
		cmocka_unit_test(a_period_counts_only_if_its_longest_noise_had_no_event),
		cmocka_unit_test(the_binary_events_count_microseconds),
		cmocka_unit_test(cyclictest_leads_to_the_sample_that_stopped_it),
		cmocka_unit_test(rtla_leads_to_the_sample_that_stopped_it),
		cmocka_unit_test(a_trace_that_goes_on_was_not_stopped),
	};

	return RUN_IN_SHELL(tests);
}
