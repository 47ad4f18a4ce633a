// SPDX-License-Identifier: LGPL-2.1-only
#include "tests/support/testing.h"

#include "libcore/base/text.h"
#include "libcore/base/utf8.h"
#include "libcore/event/flags.h"
#include "libcore/event/task-state.h"

#include <stdlib.h>

TEST(times_keep_every_digit)
{
	int64_t time;

	assert_string_equal(ksl_format_time(1798864096000000001, KSL_UNIT_NS, KSL_NANOSECONDS).text,
			    "1798864096.000000001");
	assert_string_equal(ksl_format_time(999999500, KSL_UNIT_NS, KSL_MICROSECONDS).text,
			    "1.000000");
	assert_string_equal(ksl_format_time(-5, KSL_UNIT_NS, KSL_NANOSECONDS).text, "-0.000000005");
	assert_string_equal(ksl_format_time(1234, KSL_UNIT_TICKS, KSL_NANOSECONDS).text, "1234");
	assert_true(ksl_parse_time("1798864096.000000001", KSL_UNIT_NS, &time, NULL));
	assert_int_equal(time, 1798864096000000001);
	assert_false(ksl_parse_time("1.0000000001", KSL_UNIT_NS, &time, NULL));
	assert_false(ksl_parse_time("99999999999", KSL_UNIT_NS, &time, NULL));
	assert_false(ksl_parse_time("1,5", KSL_UNIT_NS, &time, NULL));
	assert_false(ksl_parse_time("1.5", KSL_UNIT_TICKS, &time, NULL));
}

TEST(durations_show_four_digits)
{
	const struct {
		double ns;
		const char *text;
	} cases[] = {
		{0, "0 ns"},
		{781, "781 ns"},
		{999.6, "1.000 us"},
		{9294, "9.294 us"},
		{999950, "1.000 ms"},
		{12097043, "12.10 ms"},
		{-150000, "-150.0 us"},
		{2.5e9, "2.500 s"},
		{86400e9, "86,400 s"},
	};

	for (size_t i = 0; i < KSL_LENGTH(cases); i++)
		assert_string_equal(ksl_format_duration(cases[i].ns, KSL_UNIT_NS).text,
				    cases[i].text);
	assert_string_equal(ksl_format_exact(12097043, KSL_UNIT_NS).text, "12,097,043 ns");
}

TEST(durations_need_a_unit)
{
	const char *good[] = {"1500us",	 "1.5ms",	" 1.5 MS ",
			      "0.0015s", "1500\u00b5s", "1500\u03bcs"};
	const char *bad[] = {"",      "1500",  "ms",	       "-1ms", "1.5ns",
			     "1,5ms", "1e3us", "99999999999s", "5 m"};
	enum ksl_unit unit;
	int64_t duration;

	for (size_t i = 0; i < KSL_LENGTH(good); i++) {
		assert_true(ksl_parse_duration(good[i], &duration, &unit, NULL));
		assert_int_equal(duration, 1500000);
	}
	for (size_t i = 0; i < KSL_LENGTH(bad); i++)
		assert_false(ksl_parse_duration(bad[i], &duration, &unit, NULL));
	assert_true(ksl_parse_duration("4 ticks", &duration, &unit, NULL));
	assert_int_equal(unit, KSL_UNIT_TICKS);
}

static struct ksl_flags decode(const char *release, uint8_t common_flags, uint8_t preempt_count)
{
	struct ksl_flag_codes codes;

	ksl_flag_codes_init(&codes, release);
	return ksl_flags_decode(&codes, common_flags, preempt_count);
}

TEST(flags_show_as_the_kernels_letters_and_in_words)
{
	assert_string_equal(ksl_format_flags(0, decode("6.1.0", 0x09, 0x01)).text, "0d.h1.");
	assert_string_equal(ksl_format_flags(12, decode("6.1.0", 0xbd, 0x21)).text, "12DNH12");
	assert_string_equal(ksl_format_flags(-1, decode("4.4.0", 0x02, 0)).text, "X....");
	assert_string_equal(ksl_format_flags(-1, decode("6.13.1", 0x06, 0)).text, ".b...");
	assert_string_equal(ksl_format_flags(-1, decode("5.10.0-rt7", 0x80, 0)).text, ".l...");
	assert_string_equal(
		ksl_describe_flags(decode("", 0x09, 0x21)).text,
		"interrupts off, in a hard interrupt, preemption off (depth 1), migration off (depth 2)");
}

TEST(flags_of_every_width_are_read)
{
	const char *hard_interrupts[] = {"d.h1", "d.h1.", "DBH21", "dNLh1.2"};
	struct ksl_flags flags;

	for (size_t i = 0; i < KSL_LENGTH(hard_interrupts); i++) {
		assert_true(ksl_flags_parse(ksl_text_of(hard_interrupts[i]), &flags));
		assert_true(flags.bits & KSL_FLAG_HARDIRQ);
	}
	assert_int_equal(flags.preempt_depth, 1);
	assert_int_equal(flags.migrate_depth, 2);
	assert_false(ksl_flags_parse(ksl_text_of("12.5"), &flags));
}

static struct ksl_state_codes codes_of(const char *print_format)
{
	struct ksl_state_codes codes;

	assert_true(ksl_state_codes_from_format(ksl_text_of(print_format), &codes));
	return codes;
}

TEST(task_states_follow_the_print_format)
{
	struct ksl_state_codes v4_4 = codes_of(
		"REC->prev_state & (2048-1) ? __print_flags(REC->prev_state & (2048-1), \"|\", "
		"{ 1, \"S\"} , { 2, \"D\" }, { 64, \"x\" }, { 128, \"K\" }, { 1024, \"N\" }) : \"R\", "
		"REC->prev_state & 2048 ? \"+\" : \"\"");
	struct ksl_state_codes v5_10 = codes_of(
		"{ 0x0001, \"S\" }, { 0x0002, \"D\" }, { 0x0020, \"Z\" }, { 0x0080, \"I\" }) : \"R\", "
		"REC->prev_state & (((0x0000 | 0x003f | 0x0040) + 1) << 1) ? \"+\" : \"\"");

	assert_int_equal(ksl_state_decode(&v4_4, 0x402), KSL_STATE_ASLEEP);
	assert_int_equal(ksl_state_decode(&v4_4, 0x82), KSL_STATE_BLOCKED);
	assert_int_equal(ksl_state_decode(&v4_4, 0x800), KSL_STATE_RUNNABLE);
	assert_int_equal(ksl_state_decode(&v4_4, 0x40), KSL_STATE_DEAD);
	assert_string_equal(ksl_state_format(&v4_4, 0x82).text, "D|K");
	assert_int_equal(ksl_state_decode(&v5_10, 0x100), KSL_STATE_RUNNABLE);
	assert_int_equal(ksl_state_decode(&v5_10, 0x80), KSL_STATE_ASLEEP);
	assert_int_equal(ksl_state_decode(&v5_10, 0x20), KSL_STATE_DEAD);
	assert_string_equal(ksl_state_format(&v5_10, 0x100).text, "R+");
	assert_false(ksl_state_codes_from_format(ksl_text_of("\"%ld\", REC->prev_state"), &v5_10));
}

TEST(any_bytes_become_printable_utf8)
{
	const char *cases[][2] = {
		{"caf\xc3\xa9 \xf0\x9f\x90\xa7", "caf\xc3\xa9 \xf0\x9f\x90\xa7"},
		{"cut\xc3", "cut\\xc3"},
		{"\x1b[2J\n", "\\x1b[2J\\x0a"},
		{"\xc2\x9b", "\\xc2\\x9b"},
		{"\xc0\xaf", "\\xc0\\xaf"},
		{"\xed\xa0\x80", "\\xed\\xa0\\x80"},
		{"", ""},
	};

	for (size_t i = 0; i < KSL_LENGTH(cases); i++) {
		char *printable = ksl_printable(ksl_text_of(cases[i][0]));

		assert_string_equal(printable, cases[i][1]);
		free(printable);
	}
}

TEST(a_glob_takes_whole_characters)
{
	assert_true(ksl_glob_matches("caf?", "café"));
	assert_true(ksl_glob_matches("*[éè]", "café"));
	assert_false(ksl_glob_matches("caf[!é]", "café"));
}

TEST(an_error_is_printable_wherever_it_is_cut)
{
	struct ksl_error error;
	int room = (int)sizeof(error.message) - 1;

	ksl_error_set(&error, "\033[0m\n%.1s", "é");
	assert_string_equal(error.message, "\\x1b[0m\n\\xc3");
	ksl_error_set(&error, "%*s€", room - 2, "");
	assert_int_equal(strlen(error.message), room - 2);
	ksl_error_append(&error, "éé");
	assert_string_equal(error.message + room - 2, "é");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(times_keep_every_digit),
		cmocka_unit_test(durations_show_four_digits),
		cmocka_unit_test(durations_need_a_unit),
		cmocka_unit_test(flags_show_as_the_kernels_letters_and_in_words),
		cmocka_unit_test(flags_of_every_width_are_read),
		cmocka_unit_test(task_states_follow_the_print_format),
		cmocka_unit_test(any_bytes_become_printable_utf8),
		cmocka_unit_test(a_glob_takes_whole_characters),

		cmocka_unit_test(an_error_is_printable_wherever_it_is_cut),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
