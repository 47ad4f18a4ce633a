// SPDX-License-Identifier: LGPL-2.1-only
#include "tests/cli/shell.h"

#include <string.h>

#define WAKEUP "kslatency report $BEFORE --metric wakeup "
#define WAKEUP_JSON WAKEUP "--format json "

TEST(json_has_the_known_worst_wakeup)
{
	json_object *report = json_of(WAKEUP_JSON "--task 171");
	json_object *row = at(report, "/metrics/wakeup/rows/0");

	assert_string_equal(text_at(report, "/schema"), "kslatency/1");
	assert_string_equal(text_at(report, "/trace/file"), "rt-before.dat");
	assert_string_equal(text_at(report, "/trace/unit"), "ns");
	assert_string_equal(text_at(report, "/selection/tasks/0"), "171");
	assert_int_equal(json_object_object_length(at(report, "/metrics")), 1);
	assert_int_equal(length_at(report, "/metrics/wakeup/rows"), 1);
	assert_string_equal(text_at(row, "/name"), "cyclictest");
	assert_int_equal(number_at(row, "/pid"), 171);
	assert_int_equal(number_at(row, "/prio"), 19);
	assert_int_equal(number_at(row, "/min"), 9294);
	assert_int_equal(number_at(row, "/max"), 12097043);
	assert_string_equal(text_at(row, "/max_at"), "14.211838347");
	assert_int_equal((int64_t)json_object_get_double(at(row, "/mean")),
			 number_at(row, "/total") / number_at(row, "/count"));
}

TEST(text_is_scaled_and_says_when)
{
	const char *text = output_of(WAKEUP "--task 171 | tr -s ' '");

	assert_contains(text, "Wake events: sched_waking, sched_wakeup");
	assert_contains(text, "Selected: samples of task 171\n");
	assert_contains(text, " cyclictest 171 RT 80 ");
	assert_contains(text, " 9.294 us ");
	assert_contains(text, " 12.10 ms ");
	assert_contains(text, " 14.211838347\n");
}

TEST(csv_has_the_same_numbers)
{
	assert_string_equal(output_of(WAKEUP "--task 171 --format CSV | cut -d, -f1-5,7,8,17,18"),
			    "metric,name,pid,cpu,prio,min,max,max_at,unit\n"
			    "wakeup,cyclictest,171,,19,9294,12097043,14.211838347,ns\n");
}

TEST(damaged_symbols_give_a_warning)
{
	output_of(
		"cp $BEFORE holed.dat; chmod u+w holed.dat; dd if=/dev/zero of=holed.dat bs=4096 seek=148 count=1 conv=notrunc status=none");
	assert_contains(shell("kslatency report holed.dat -m workqueue").err,
			"cannot read the kernel's symbols");
}

TEST(a_pool_of_tasks_shows_the_priority_of_most_samples)
{
	/* Its main thread, at nice 0, lives longer than the two that measure. */
	json_object *report = json_of(WAKEUP_JSON "--by name --task cyclictest");

	assert_int_equal(number_at(report, "/metrics/wakeup/rows/0/prio"), 19);
}

TEST(every_grouping_holds_every_sample_in_order)
{
	static const char *const groupings[] = {"task", "name", "cpu", "prio"};

	for (size_t i = 0; i < sizeof(groupings) / sizeof(*groupings); i++) {
		json_object *report =
			parse_json(shell(WAKEUP_JSON "--sort count --by %s", groupings[i]).out);
		json_object *rows = at(report, "/metrics/wakeup/rows");
		int64_t sum = 0, previous = INT64_MAX;

		for (size_t row = 0; row < json_object_array_length(rows); row++) {
			int64_t count = number_at(json_object_array_get_idx(rows, row), "/count");

			assert_true(count <= previous);
			previous = count;
			sum += count;
		}
		assert_int_equal(sum, 6077);
	}
}

TEST(a_range_includes_both_its_ends)
{
	json_object *report = json_of(WAKEUP_JSON "--from 14.211838347 --to 14.211838347");

	assert_int_equal(number_at(report, "/metrics/wakeup/all/count"), 1);
	assert_int_equal(number_at(report, "/metrics/wakeup/all/max"), 12097043);
	assert_string_equal(text_at(report, "/selection/from"), "14.211838347");
}

TEST(cpus_and_priorities_select)
{
	json_object *report = json_of(WAKEUP_JSON "--cpu 1 --by cpu");

	assert_int_equal(length_at(report, "/metrics/wakeup/rows"), 1);
	assert_int_equal(number_at(report, "/metrics/wakeup/rows/0/cpu"), 1);
	assert_same_output(WAKEUP "--cpu 0-1 -f csv", WAKEUP "-f csv");
	assert_string_equal(output_of(WAKEUP "--rt | sed -n '/nice/p; /  171 /s/.*RT 80.*/kept/p'"),
			    "kept\n");
}

TEST(top_cuts_the_rows_but_not_the_whole)
{
	json_object *report = json_of(WAKEUP_JSON "--top 2");

	assert_int_equal(length_at(report, "/metrics/wakeup/rows"), 2);
	assert_int_equal(number_at(report, "/metrics/wakeup/rows_left_out") + 2,
			 length_at(json_of(WAKEUP_JSON), "/metrics/wakeup/rows"));
	assert_int_equal(number_at(report, "/metrics/wakeup/all/count"), 6077);
}

TEST(only_a_terminal_gets_a_screenful)
{
	const char *screen = output_of(
		"script -qec 'stty rows 24; kslatency report $BEFORE' /dev/null | tee screen.txt");

	assert_contains(screen, "more rows left out");
	assert_contains(screen, "Metrics left out: running, blocked");
	assert_string_equal(output_of("tail -n +24 screen.txt"), "");
	assert_null(strstr(output_of(WAKEUP), "left out"));
	assert_same_output("script -qec '" WAKEUP "--top all' /dev/null | tr -d '\\r' | tail -n +2",
			   WAKEUP "| tail -n +2");
}

TEST(a_histogram_holds_every_sample)
{
	json_object *buckets = at(json_of(WAKEUP_JSON "--histogram"), "/metrics/wakeup/histogram");
	int64_t sum = 0;

	for (size_t i = 0; i < json_object_array_length(buckets); i++)
		sum += number_at(json_object_array_get_idx(buckets, i), "/count");
	assert_int_equal(sum, 6077);
	assert_in_range(7000, number_at(buckets, "/0/low"), number_at(buckets, "/0/high"));
	assert_string_equal(
		output_of(WAKEUP "--histogram -f csv | awk -F, '{n += $4} END {print n}'"),
		"6077\n");
	assert_string_equal(output_of(WAKEUP "--histogram | tr -d , | "
					     "awk '/#$/ {n += $5} END {print n}'"),
			    "6077\n");
}

TEST(no_samples_are_not_zeros)
{
	struct outcome outcome = shell(WAKEUP_JSON "--task cyclictset");
	json_object *all = at(parse_json(outcome.out), "/metrics/wakeup/all");

	assert_int_equal(outcome.status, 0);
	assert_contains(outcome.err, "did you mean cyclictest?");
	assert_int_equal(number_at(all, "/count"), 0);
	assert_null(at(all, "/max"));
	assert_null(at(all, "/max_at"));
	assert_contains(shell(WAKEUP "--task 99999").out, "no samples");
}

TEST(an_empty_selection_says_why)
{
	assert_contains(shell(WAKEUP "--cpu 7").err, "no CPU 7");
	assert_contains(shell(WAKEUP "--from 100").err, "which runs from 12.85");
	assert_contains(shell(WAKEUP "--task cyclic").err, "did you mean cyclictest?");
	assert_contains(shell(WAKEUP "--task 171 --to 12.86").err, "no sample meets");
	assert_string_equal(shell(WAKEUP "--task 171").err, "");
}

TEST(odd_task_names_stay_text)
{
	const char *json = output_of("kslatency report $MIX --format json");
	const char *csv = output_of("kslatency report $MIX --format csv");

	parse_json(json);
	assert_contains(json, "\"name\": \"=1+2\\\"<b>\", \"pid\": 171");
	assert_contains(json, "\"name\": \"a-1 [002] x:y\", \"pid\": 170");
	assert_contains(csv, "wakeup,\"'=1+2\"\"<b>\",171,");
	assert_contains(csv, "wakeup,Web Content,168,");
	assert_contains(output_of("kslatency report $MIX | iconv -f UTF-8 -t UTF-16 | "
				  "iconv -f UTF-16 -t UTF-8"),
			"\\x");
}

TEST(gaps_and_drops_are_reported)
{
	json_object *report = json_of("kslatency report $LOST --format json");
	const char *text = output_of("kslatency report $LOST");

	assert_int_equal(number_at(report, "/trace/gaps"), 12);
	assert_true(json_object_object_length(at(report, "/metrics/running/dropped")) > 0);
	assert_contains(text, "missing in 12 gaps");
	assert_contains(text, "  dropped: ");
}

TEST(a_cut_file_gives_its_readable_part_and_says_so)
{
	struct outcome outcome =
		shell("head -c -50000 $BEFORE >cut.dat && kslatency report cut.dat -f json");

	assert_int_equal(outcome.status, 0);
	assert_contains(outcome.err, "warning");
	assert_true(json_object_get_boolean(at(parse_json(outcome.out), "/trace/damaged")));
	assert_contains(output_of("kslatency report cut.dat"), "only its readable part");
}

TEST(info_counts_events_samples_and_losses)
{
	json_object *info = json_of("kslatency info $BEFORE --format json");

	assert_string_equal(text_at(info, "/trace/clock"), "mono");
	assert_int_equal(number_at(info, "/trace/cpus"), 2);
	assert_int_equal(number_at(info, "/supported/wakeup"), 6077);
	assert_contains(output_of("kslatency info $BEFORE -f csv"), ",kernel_wakeup_lat,2945\n");
	assert_contains(output_of("kslatency info $BEFORE | tr -s ' '"), " wakeup 6,077\n");
	assert_int_equal(length_at(json_of("kslatency info $LOST -f json"), "/gaps"), 12);
	assert_contains(output_of("kslatency info $LOST"), " 4,755\n");
}

TEST(the_example_program_agrees_with_the_report)
{
	json_object *row = at(json_of("kslatency report $BEFORE -m running -t 171 -f json"),
			      "/metrics/running/all");
	struct ksl_error line;

	ksl_error_set(
		&line,
		"cyclictest-171: max %s at %s, min %s at %s, total %s, count %d, average %s\n",
		ksl_format_exact(number_at(row, "/max"), KSL_UNIT_NS).text, text_at(row, "/max_at"),
		ksl_format_exact(number_at(row, "/min"), KSL_UNIT_NS).text, text_at(row, "/min_at"),
		ksl_format_exact(number_at(row, "/total"), KSL_UNIT_NS).text,
		(int)number_at(row, "/count"),
		ksl_format_duration(json_object_get_double(at(row, "/mean")), KSL_UNIT_NS).text);
	assert_contains(output_of("on-cpu $BEFORE"), line.message);
	assert_string_equal(output_of("on-cpu $BEFORE | tr -d , | awk '/^CPU/ {total += $14; "
				      "count += $17} END {printf \"%.0f %d\", total, count}'"),
			    "2398534395 7425");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(json_has_the_known_worst_wakeup),
		cmocka_unit_test(text_is_scaled_and_says_when),
		cmocka_unit_test(csv_has_the_same_numbers),
		cmocka_unit_test(damaged_symbols_give_a_warning),
		cmocka_unit_test(a_pool_of_tasks_shows_the_priority_of_most_samples),
		cmocka_unit_test(every_grouping_holds_every_sample_in_order),
		cmocka_unit_test(a_range_includes_both_its_ends),
		cmocka_unit_test(cpus_and_priorities_select),
		cmocka_unit_test(top_cuts_the_rows_but_not_the_whole),
		cmocka_unit_test(only_a_terminal_gets_a_screenful),
		cmocka_unit_test(a_histogram_holds_every_sample),
		cmocka_unit_test(no_samples_are_not_zeros),
		cmocka_unit_test(an_empty_selection_says_why),
		cmocka_unit_test(odd_task_names_stay_text),
		cmocka_unit_test(gaps_and_drops_are_reported),
		cmocka_unit_test(a_cut_file_gives_its_readable_part_and_says_so),
		cmocka_unit_test(info_counts_events_samples_and_losses),
		cmocka_unit_test(the_example_program_agrees_with_the_report),
	};

	return RUN_IN_SHELL(tests);
}
