// SPDX-License-Identifier: LGPL-2.1-only

/* The command on recorded traces, with statistics that a separate implementation computed. */
#include "tests/cli/shell.h"

#include <string.h>

#define MORE(trace) " '" MORE_TRACES "/" trace "' "

static json_object *member(json_object *object, const char *key)
{
	return json_object_object_get(object, key);
}

static size_t count_differences(const char *trace, const char *metric, json_object *expected,
				json_object *measured)
{
	size_t differences = 0;

	json_object_object_foreach(expected, statistic, value)
	{
		if (!json_object_equal(value, member(measured, statistic))) {
			print_error("%s: %s.%s is %s, not %s\n", trace, metric, statistic,
				    json_object_to_json_string(member(measured, statistic)),
				    json_object_to_json_string(value));
			differences++;
		}
	}
	return differences;
}

/* For the CTF traces that the folder's expected.json names, or for the others. */
static void assert_as_expected(const char *folder, bool ctf)
{
	size_t compared = 0, differences = 0;
	json_object *traces = parse_json(shell("cat '%s/expected.json'", folder).out);

	json_object_object_foreach(traces, trace, expected)
	{
		if (ctf != (strstr(trace, "/ctf/") || strstr(trace, "lttng")))
			continue;
		struct outcome report =
			shell("kslatency report '%s/%s' --format json --top 1", folder, trace);

		if (report.status != 0)
			fail_msg("%s: %s", trace, report.err);
		json_object *metrics = at(parse_json(report.out), "/metrics");

		for (size_t i = 0; i < ksl_builtin_metric_count(); i++) {
			const char *metric = ksl_builtin_metric(i)->name;

			if (!member(expected, metric))
				continue;
			differences += count_differences(trace, metric, member(expected, metric),
							 member(member(metrics, metric), "all"));
			compared++;
		}
	}
	assert_true(compared > 0);
	assert_int_equal(differences, 0);
}

TEST(bundled_traces_are_as_expected)
{
	assert_as_expected(TEST_TRACES, false);
}

TEST(bundled_ctf_traces_are_as_expected)
{
	skip_without_ctf();
	assert_as_expected(TEST_TRACES, true);
}

TEST(further_traces_are_as_expected)
{
	skip_without_more_traces();
	assert_as_expected(MORE_TRACES, false);
}

TEST(further_ctf_traces_are_as_expected)
{
	skip_without_ctf();
	skip_without_more_traces();
	assert_as_expected(MORE_TRACES, true);
}

TEST(open_waits_are_listed)
{
	skip_without_more_traces();
	json_object *wait =
		at(json_of("kslatency report -f json" MORE("recorded/function-graph.dat")),
		   "/metrics/wakeup/open/0");

	assert_int_equal(number_at(wait, "/pid"), 15);
	assert_string_equal(text_at(wait, "/since"), "5.684017834");
	assert_int_equal(number_at(wait, "/at_least"), 531957);
	const char *text =
		output_of("kslatency report" MORE("recorded/function-graph.dat") "| tr -s ' '");

	assert_contains(text, " schedule 103 nice 0 80.64 ms 5.603905121\n");
	assert_contains(text, " open at the end, for at most 532.0 us so far\n");
}

TEST(ticks_are_never_called_time)
{
	skip_without_more_traces();
	json_object *report =
		json_of("kslatency report -f json" MORE("recorded/clock-counter.dat"));
	const char *text = output_of("kslatency report" MORE("recorded/clock-counter.dat"));

	assert_string_equal(text_at(report, "/trace/unit"), "ticks");
	assert_string_equal(text_at(report, "/metrics/wakeup/all/max_at"), "646");
	assert_contains(text, " 105 ticks");
	assert_null(strstr(text, " ns"));
	assert_refused("kslatency report --from 1.5" MORE("recorded/clock-counter.dat"), "ticks");
}

TEST(a_metric_without_its_events_says_what_to_record)
{
	skip_without_more_traces();
	json_object *info =
		json_of("kslatency info -f json" MORE("public/dat/arm64-switch-only.dat"));

	assert_contains(text_at(info, "/unsupported/wakeup"), "-e sched");
	assert_refused("kslatency report -m wakeup" MORE("public/dat/arm64-switch-only.dat"),
		       "trace-cmd record -e sched");
	assert_contains(shell("kslatency report" MORE("public/dat/x86_64-4.11-amdgpu.dat")).err,
			"no metric can be measured");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(bundled_traces_are_as_expected),
		cmocka_unit_test(bundled_ctf_traces_are_as_expected),
		cmocka_unit_test(further_traces_are_as_expected),
		cmocka_unit_test(further_ctf_traces_are_as_expected),
		cmocka_unit_test(open_waits_are_listed),
		cmocka_unit_test(ticks_are_never_called_time),
		cmocka_unit_test(a_metric_without_its_events_says_what_to_record),
	};

	return RUN_IN_SHELL(tests);
}
