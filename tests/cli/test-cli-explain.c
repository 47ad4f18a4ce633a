// SPDX-License-Identifier: LGPL-2.1-only
#include "tests/cli/shell.h"

TEST(text_leads_with_one_sentence)
{
	const char *text = output_of("kslatency explain $BEFORE --task 171 --top 1");

	assert_contains(
		text,
		"1. cyclictest-171 (RT 80) waited 12.10 ms for CPU 1; sensor-poll-167 (RT 90) ran for 98% of it.");
	assert_contains(text, "Woken by timer hrtimer_wakeup on CPU 1");
	assert_contains(text, "4 of 15  sensor-poll-167 (RT 90)");
}

TEST(json_has_ten_samples_and_the_blame)
{
	json_object *json = json_of("kslatency explain $BEFORE --task 171 --format json");

	assert_int_equal(length_at(json, "/samples"), 10);
	assert_int_equal(number_at(json, "/samples/0/duration"), 12097043);
	assert_string_equal(text_at(json, "/samples/0/end"), "14.211838347");
	assert_string_equal(text_at(json, "/samples/0/waker/kind"), "timer");
	assert_string_equal(text_at(json, "/samples/0/parts/0/kind"), "task");
	assert_int_equal(number_at(json, "/samples/0/parts/0/pid"), 167);
	assert_string_equal(text_at(json, "/blame/0/name"), "sensor-poll");
}

TEST(above_sets_only_the_threshold_for_blame)
{
	json_object *json =
		json_of("kslatency explain $BEFORE --task 171 --above 5ms --format json");

	assert_int_equal(length_at(json, "/samples"), 10);
	assert_int_equal(number_at(json, "/tail/samples"), 4);
	assert_refused("kslatency explain $BEFORE --above soon", "not a duration");
	assert_refused("kslatency explain $BEFORE --above 5ticks", "counts time");
}

TEST(a_typed_pair_is_what_gets_explained)
{
	assert_contains(
		output_of(
			"kslatency explain $MIX -n 1 --pair "
			"'fsync: ext4_sync_file_enter(common_pid) -> ext4_sync_file_exit(common_pid)'"),
		"fsync of dd-167 (nice 0) took 36.52 ms; it ran for 31% of it; next is kworker/u8:2-36 (nice 0) running with 23%, then bash-165 (nice 0) with 22%.");
}

TEST(a_row_can_be_selected)
{
	json_object *json =
		json_of("kslatency explain $MIX --metric syscall --row 'writ?' --format json");

	assert_string_equal(text_at(json, "/samples/0/name"), "write");
	assert_string_equal(text_at(json, "/selection/rows/0"), "writ?");
	assert_int_equal(
		number_at(json_of("kslatency report $BEFORE -m cpu-busy --row 'CPU 1' -f json"),
			  "/metrics/cpu-busy/all/count"),
		2147);
}

TEST(blame_on_few_samples_says_so)
{
	assert_contains(output_of("kslatency explain $MIX --metric marker"), "Only 2 samples");
}

TEST(csv_has_a_line_for_each_part)
{
	assert_string_equal(
		output_of("kslatency explain $BEFORE -t 171 -n 1 -f csv | cut -d, -f1,10,11"),
		"metric,part_kind,part_name\nwakeup,task,sensor-poll\nwakeup,irq,local_timer\nwakeup,idle,idle\n");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(text_leads_with_one_sentence),
		cmocka_unit_test(json_has_ten_samples_and_the_blame),
		cmocka_unit_test(above_sets_only_the_threshold_for_blame),
		cmocka_unit_test(a_typed_pair_is_what_gets_explained),
		cmocka_unit_test(a_row_can_be_selected),
		cmocka_unit_test(blame_on_few_samples_says_so),
		cmocka_unit_test(csv_has_a_line_for_each_part),
	};

	return RUN_IN_SHELL(tests);
}
