// SPDX-License-Identifier: LGPL-2.1-only
#include "tests/support/script.h"

#define SEND(id, process, thread, reply, flags, code)                                              \
	" binder_transaction debug_id=" #id " to_proc=" #process " to_thread=" #thread             \
	" reply=" #reply " flags=" #flags " code=" #code ";"
#define CALL(id, process, code) SEND(id, process, 0, 0, 16, code)
#define CALLBACK(id, thread, code) SEND(id, thread, thread, 0, 16, code)
#define ONE_WAY(id, process) SEND(id, process, 0, 0, 17, 9)
#define REPLY(id, thread) SEND(id, thread, thread, 1, 0, 0)
#define GETS(id) " binder_transaction_received debug_id=" #id ";"
#define RETURNS(command) " binder_return cmd=" #command ";"
#define MAYBE_OPEN "its end may not have been recorded"

// The formatter would break the scripts inside their macros.
// clang-format off
TEST(a_call_lasts_until_its_reply_is_received)
{
	const struct ksl_analysis *analysis = analyse_script(
		"10 (1)" CALL(1, 5, 31) "12 (6)" GETS(1) "20 (6)" REPLY(2, 1) "25 (1)" GETS(2)
		"30 (1)" CALL(3, 8, 1599098439) "32 (9)" GETS(3) "33 (9)" REPLY(4, 1)
		"34 (1)" GETS(4) "40 c1 in 5");

	assert_samples(analysis, "binder", "t5 code 31=15 pid 8 code _PNG=4");
}

TEST(a_callback_nests_within_its_call)
{
	assert_samples(analyse_script("10 (1)" CALL(1, 5, 1) "11 (5)" GETS(1)
				      "12 (5)" CALLBACK(2, 1, 2) "13 (1)" GETS(2)
				      "14 (1)" CALLBACK(3, 5, 3) "15 (5)" GETS(3)
				      "16 (5)" REPLY(4, 1) "17 (1)" GETS(4)
				      "18 (1)" ONE_WAY(5, 7) "20 (1)" REPLY(6, 5) "21 (5)" GETS(6)
				      "30 (5)" REPLY(7, 1) "31 (1)" GETS(7)),
		       "binder", "pid 5 code 3=3 pid 1 code 2=9 pid 5 code 1=21");
}

TEST(a_one_way_call_is_no_sample)
{
	const struct ksl_analysis *analysis =
		analyse_script("10 (1)" ONE_WAY(1, 5) "12 (5)" GETS(1) "90 tick");

	assert_samples(analysis, "binder", "");
	assert_string_equal(open_waits_of(analysis, "binder"), "");
}

TEST(a_failed_call_ends_when_its_thread_is_told)
{
	assert_samples(analyse_script("10 (1)" CALL(1, 5, 1) "11 (5)" GETS(1) "12 (1)" RETURNS(29190)
				      "50 (1)" RETURNS(29189) "60 (1)" CALL(2, 5, 2)
				      "61 (1)" RETURNS(29202) "70 (1)" ONE_WAY(3, 5)
				      "71 (1)" RETURNS(29201)),
		       "binder", "pid 5 code 1 (failed)=40 pid 5 code 2 (failed)=1");
}

TEST(a_failure_that_was_not_recorded_takes_no_later_reply)
{
	const struct ksl_analysis *analysis = analyse_script(
		"10 (1)" CALL(1, 5, 1) "50 (1)" CALL(2, 5, 2) "51 (5)" GETS(2) "52 (5)" REPLY(3, 1)
		"53 (1)" GETS(3) "60 (2)" CALL(4, 5, 1) "70 (1)" ONE_WAY(5, 2) "71 (2)" GETS(5));

	assert_samples(analysis, "binder", "pid 5 code 2=3");
	assert_string_equal(open_waits_of(analysis, "binder"), "");
	assert_int_equal(drops_of(analysis, "binder", MAYBE_OPEN), 2);
}

TEST(a_call_is_open_only_while_its_thread_sleeps_on)
{
	const struct ksl_analysis *analysis = analyse_script(
		"1 in 1; 10" CALL(1, 7, 1) "11 switch 1 S 2; 12" CALL(2, 7, 2)
		"13 switch 2 S 5; 14" GETS(1) "20 waking 2; 21 switch 5 S 2; 100 out 2 S");

	assert_string_equal(open_waits_of(analysis, "binder"), "pid 7 code 1=90");
	assert_int_equal(drops_of(analysis, "binder", MAYBE_OPEN), 1);
}

TEST(a_wake_casts_no_doubt_where_failures_are_recorded)
{
	const struct ksl_analysis *analysis = analyse_script(
		"1 in 1; 10" CALL(1, 7, 1) "11 switch 1 S 5; 14" GETS(1) "15" RETURNS(29196)
		"20 waking 1; 21 switch 5 S 1; 100 out 1 S");

	assert_string_equal(open_waits_of(analysis, "binder"), "pid 7 code 1=90");
}

TEST(a_gap_or_the_start_of_the_trace_invents_no_call)
{
	const struct ksl_analysis *analysis =
		analyse_script("1 (5)" REPLY(1, 1) "2 (1)" GETS(1) "10 (1)" CALL(2, 5, 1)
			       "11 lost; 50 (5)" REPLY(9, 1) "51 (1)" GETS(9));

	assert_samples(analysis, "binder", "");
	assert_string_equal(open_waits_of(analysis, "binder"), "");
	assert_true(drops_of(analysis, "binder", "events were lost") > 0);
}
// clang-format on

TEST(track_markers_match_on_process_track_and_cookie)
{
	const struct ksl_analysis *analysis = analyse_script(
		"10 (1) print buf=G|1|a|first|7; 11 (1) print buf=G|1|b|second|7;"
		"12 (1) print buf=G|1|a|x|y|8; 13 (1) print buf=S|1|a|7; 14 (3) print buf=H|3|a|7;"
		"15 (1) print buf=G|1|a|9; 16 (1) print buf=H|1|a; 20 (2) print buf=H|1|a|7;"
		"31 (1) print buf=H|1|b|second|7; 42 (1) print buf=H|1|a|8; 53 (1) print buf=F|1|a|7");

	assert_samples(analysis, "marker", "first=10 second=20 x|y=30 a=40");
	assert_string_equal(open_waits_of(analysis, "marker"), "");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_call_lasts_until_its_reply_is_received),
		cmocka_unit_test(a_callback_nests_within_its_call),
		cmocka_unit_test(a_one_way_call_is_no_sample),
		cmocka_unit_test(a_failed_call_ends_when_its_thread_is_told),
		cmocka_unit_test(a_failure_that_was_not_recorded_takes_no_later_reply),
		cmocka_unit_test(a_call_is_open_only_while_its_thread_sleeps_on),
		cmocka_unit_test(a_wake_casts_no_doubt_where_failures_are_recorded),
		cmocka_unit_test(a_gap_or_the_start_of_the_trace_invents_no_call),
		cmocka_unit_test(track_markers_match_on_process_track_and_cookie),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
