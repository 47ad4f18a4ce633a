/* SPDX-License-Identifier: LGPL-2.1-only */

/* A summary gives the numbers and verdicts of its trace. */
#include "tests/cli/shell.h"

#include <math.h>
#include <string.h>

#define CASE(name) " '" TEST_TRACES "/../cases/" name ".txt' "
#define STORED " '" TEST_TRACES "/../summaries/version-1.json' "
#define FSYNC " -p 'fsync: ext4_sync_file_enter(common_pid) -> ext4_sync_file_exit(common_pid)' "

static void assert_same_statistics(json_object *summed, json_object *exact)
{
	static const char *const equal[] = {"count", "min", "max", "total", "mean", "max_at"};
	static const char *const percentiles[] = {"/p50", "/p90", "/p99", "/p999"};

	for (size_t i = 0; i < sizeof(equal) / sizeof(*equal); i++)
		assert_true(json_object_equal(json_object_object_get(summed, equal[i]),
					      json_object_object_get(exact, equal[i])));
	if (!number_at(exact, "/count"))
		return;
	assert_true(fabs(json_object_get_double(at(summed, "/stddev")) -
			 json_object_get_double(at(exact, "/stddev"))) < 0.01);
	for (size_t i = 0; i < sizeof(percentiles) / sizeof(*percentiles); i++) {
		int64_t right = number_at(exact, percentiles[i]);

		assert_in_range(number_at(summed, percentiles[i]), right, right + right / 1000);
	}
}

static void assert_same_report(const char *trace, const char *options)
{
	assert_int_equal(
		shell("kslatency report %s %s -f summary -o s.json", trace, options).status, 0);

	json_object *exact = at(
		parse_json(shell("kslatency report %s %s -f json --histogram", trace, options).out),
		"/metrics");
	json_object *summed = at(
		parse_json(shell("kslatency report s.json -f json --histogram").out), "/metrics");

	assert_int_equal(json_object_object_length(summed), json_object_object_length(exact));
	json_object_object_foreach(exact, name, metric)
	{
		json_object *other = json_object_object_get(summed, name);

		assert_same_statistics(at(other, "/all"), at(metric, "/all"));
		assert_true(json_object_equal(at(other, "/histogram"), at(metric, "/histogram")));
		assert_true(*options ||
			    json_object_equal(at(other, "/dropped"), at(metric, "/dropped")));
		assert_true(*options || length_at(other, "/open") == length_at(metric, "/open"));
	}
}

TEST(a_summary_has_the_statistics_of_its_trace)
{
	assert_same_report("$MIX" FSYNC, "");
	assert_same_report("$LOST", "");
	assert_same_report("$BEFORE", "--rt --cpu 1 --from 13.5 --to 14.5");
	assert_same_output("kslatency report s.json -f summary | kslatency report - -f csv",
			   "kslatency report s.json -f csv");
	assert_contains(output_of("kslatency report s.json --cpu 1"),
			"It holds only: real-time samples on CPU 1 from 13.5");
}

TEST(rows_are_pooled_by_name_and_class)
{
	output_of("kslatency report $MIX -f summary -o s.json");

	json_object *exact = json_of("kslatency report $MIX -m wakeup --by class -f json");
	json_object *summed = json_of("kslatency report s.json -m wakeup -f json");
	size_t count = length_at(exact, "/metrics/wakeup/rows");

	assert_int_equal(length_at(summed, "/metrics/wakeup/rows"), count);
	for (size_t i = 0; i < count; i++)
		assert_same_statistics(
			json_object_array_get_idx(at(summed, "/metrics/wakeup/rows"), i),
			json_object_array_get_idx(at(exact, "/metrics/wakeup/rows"), i));
}

TEST(verdicts_are_those_of_the_trace)
{
	static const char *const cases[][3] = {
		{CASE("stuck-marker"), "", "marker.max < 100ms"},
		{CASE("stuck-syscall"), "", "syscall.p99 < 100ms"},
		{CASE("timer-never-fires"), "", "timer.max < 10ms"},
		{CASE("many-dropped"), "", "wakeup.max < 10s"},
		{CASE("one-row-drops"), "", "wakeup[*].max < 10s"},
		{CASE("blocked-no-wake"), "", "blocked.max < 10ms"},
		{CASE("cancelled-overdue"), "", "timer.p50 < 1ms"},
		{CASE("one-cpu-only"), "", "wakeup.max < 10s"},
		{"$LOST", "", "wakeup.max < 10s"},
		{"$BEFORE", "", "wakeup[cyclictest].max < 13ms"},
		{"$BEFORE", "--from 14.2 --to 14.211", "wakeup[cyclictest].max < 10ms"},
		{"$BEFORE", "-t cyclictest", "irq.max < 1s"},
	};
	unsigned int statuses = 0;

	for (size_t i = 0; i < sizeof(cases) / sizeof(*cases); i++) {
		int right = shell("kslatency check %s %s -b '%s'", cases[i][0], cases[i][1],
				  cases[i][2])
				    .status;
		struct outcome found =
			shell("kslatency report %s %s -f summary | kslatency check - %s -b '%s'",
			      cases[i][0], cases[i][1], cases[i][1], cases[i][2]);

		if (found.status != right)
			fail_msg("%s %s: %d for %d: %s%s", cases[i][0], cases[i][2], found.status,
				 right, found.out, found.err);
		statuses |= 1U << right;
	}
	assert_int_equal(statuses, 7);
}

TEST(what_a_summary_lacks_is_named)
{
	assert_refused("kslatency explain -m block" STORED, "holds no events");
	assert_refused("kslatency events" STORED, "holds no events");
	assert_refused("kslatency clip -m block -o c.dat" STORED, "holds no events");
	assert_refused("kslatency report --from 11" STORED, "does not keep the times");
	assert_refused("kslatency report -m block -t dd" STORED,
		       "does not keep the tasks of block");
	assert_refused("kslatency report -m block --by cpu" STORED,
		       "does not keep block samples by cpu");
	assert_refused("kslatency report -m irq" STORED, "holds no metric 'irq'");
	assert_refused("kslatency report -p 'fsync: a(x) -> b(x)'" STORED,
		       "measured in another way");
	assert_refused("kslatency check $MIX -b 'irq.max<1s' -f summary", "no format summary");
	assert_refused("kslatency report $MIX -f json | kslatency report -", "--format summary");
	assert_refused("head -c 900" STORED "| kslatency report -", "cut off");
	assert_refused("sed 's/\"counts\": \\[ 1/\"counts\": [ -1/'" STORED "| kslatency report -",
		       "\"counts\" is missing or wrong");
	assert_refused("sed 's/\"version\": 1/\"version\": 2/'" STORED "| kslatency report -",
		       "later version");
}

TEST(a_stored_summary_stays_readable)
{
	const char *options = "-m blocked,block,fsync --to 10.8 -f json";
	json_object *exact = parse_json(shell("kslatency report $MIX" FSYNC "%s", options).out);
	json_object *stored = json_of("kslatency report -f json" STORED);

	assert_same_output("mkdir run; cp" STORED "run/summary.json; kslatency report run/ -f csv",
			   "kslatency report -f csv" STORED);
	assert_same_statistics(at(stored, "/metrics/block/all"), at(exact, "/metrics/block/all"));
	assert_same_statistics(at(stored, "/metrics/blocked/all"),
			       at(exact, "/metrics/blocked/all"));
	assert_same_statistics(at(stored, "/metrics/fsync/all"), at(exact, "/metrics/fsync/all"));
	assert_same_output("kslatency report -f csv" STORED,
			   "(printf '\\357\\273\\277\\n'; sed 's/$/\\r/'" STORED
			   ") | kslatency report -f csv -");
}

TEST(a_watchs_folder_leads_to_its_clips_and_their_causes)
{
	output_of(
		"mkdir kept; cp $BEFORE kept/worst-1.dat; kslatency report $BEFORE -m preempted,wakeup -f summary |"
		"sed 's/\"clips\": \\[/&{\"file\": \"worst-1.dat\", \"metric\": \"timer-wakeup\", \"row\": \"cyclictest\", \"pid\": 171,"
		"\"start\": \"14.199741304\", \"end\": \"14.211838347\", \"open\": false, \"cause\": \"As planted.\"}/' > kept/summary.json");
	assert_same_output("kslatency explain kept",
			   "kslatency explain kept/worst-1.dat -m timer-wakeup -t 171");
	assert_same_output("cd kept; kslatency explain worst-1.dat",
			   "kslatency explain kept/ -m timer-wakeup -t 171");
	assert_contains(output_of("kslatency report kept"), "\nworst-1.dat: As planted.\n");
	assert_contains(assert_verdict(1, "check kept kept -b 'wakeup[cyclictest].max < 5ms'"),
			"  worst-1.dat: As planted.\n");
	assert_contains(assert_verdict(2, "check kept -b 'irq.max < 5ms'"),
			"shows those that it has");
	assert_same_output("kslatency report kept/worst-1.dat -f html",
			   "kslatency report kept/worst-1.dat -f html -m timer-wakeup -t 171");
	assert_refused("kslatency report kept/*", "kept/summary.json counts already");
	assert_refused("cd kept; kslatency check worst-1.dat . -b 'wakeup.max < 1s'",
		       "worst-1.dat is a clip");
}

TEST(a_pairs_clip_is_explained_by_that_pair)
{
	output_of(
		"mkdir pair; cp $MIX pair/worst-1.dat; kslatency report $MIX -m fsync -f summary" FSYNC
		"|"
		"sed 's/\"clips\": \\[/&{\"file\": \"worst-1.dat\", \"metric\": \"fsync\", \"row\": \"dd\","
		"\"start\": \"11\", \"end\": \"12\", \"open\": false, \"cause\": \"\"}/' > pair/summary.json");
	assert_same_output("kslatency explain pair", "kslatency explain pair/worst-1.dat" FSYNC);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_summary_has_the_statistics_of_its_trace),
		cmocka_unit_test(rows_are_pooled_by_name_and_class),
		cmocka_unit_test(verdicts_are_those_of_the_trace),
		cmocka_unit_test(what_a_summary_lacks_is_named),
		cmocka_unit_test(a_watchs_folder_leads_to_its_clips_and_their_causes),
		cmocka_unit_test(a_pairs_clip_is_explained_by_that_pair),
		cmocka_unit_test(a_stored_summary_stays_readable),
	};

	return RUN_IN_SHELL(tests);
}
