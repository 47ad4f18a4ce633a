/* SPDX-License-Identifier: LGPL-2.1-only */
#include "tests/cli/shell.h"

#include "libcore/base/array.h"

#define STORY "-n 1 -f json | sed -n '/\"samples\": \\[/,/\"waker\"/p'"

TEST(a_clip_tells_the_same_story)
{
	static const char *const samples[][2] = {
		{"$BEFORE", "-t 171"},
		{"$BEFORE", "-m timer-wakeup"},
		{"$MIX", "-m block"},
		{"$MIX", "-m irq"},
		{"$MIX", "-m blocked"},
		{"$MIX", "-m workqueue"},
		{"$LOST", "-m preempted"},
		{"$INSTANCES", "-m wakeup"},
		{TEST_TRACES "/planted/inversion.dat", "-m marker"},
		{TEST_TRACES "/chains/disk.dat", "-m marker"},
		{TEST_TRACES "/perf-sched.data", "-m wakeup"},
		{TEST_TRACES "/perf-zstd-callchains.data", "-m preempted"},
		{TEST_TRACES "/6.1-s390x-sched.data", "-m wakeup"},
		{TEST_TRACES "/lttng-scsi", "-m wakeup"},
		{TEST_TRACES "/lttng-scsi", "-m irq"},
		{TEST_TRACES "/sched.txt", "-m wakeup"},
		{TEST_TRACES "/function-graph.txt", "-m function"},
	};

	for (size_t i = 0; i < KSL_LENGTH(samples); i++) {
		const char *trace = samples[i][0], *selection = samples[i][1];
		const char *whole = shell("kslatency explain %s %s " STORY, trace, selection).out;

		assert_int_equal(
			shell("rm -f c.dat && kslatency clip %s %s -o c.dat", trace, selection)
				.status,
			0);
		assert_contains(whole, "\"path\"");
		assert_string_equal(shell("kslatency explain c.dat %s " STORY, selection).out,
				    whole);
		assert_int_equal(shell("test $(wc -c <c.dat) -lt 400000").status, 0);
	}
}

TEST(a_range_holds_its_events_for_us_and_for_trace_cmd)
{
	output_of("kslatency clip $MIX --from 10.7 --to 11.2 -o range.dat");
	assert_same_output(
		"kslatency events range.dat -m irq -f csv --from 10.71 | cut -d, -f1,2,4-",
		"kslatency events $MIX -m irq -f csv --from 10.71 --to 11.2 | cut -d, -f1,2,4-");
	assert_same_output(
		"trace-cmd report -t -R range.dat | grep -o '\\[00.\\][^ ]* *[0-9].*' | tr -s ' '",
		"trace-cmd report -t -R $MIX | grep -o '\\[00.\\][^ ]* *[0-9].*' | tr -s ' ' | awk '$2 + 0 >= 10.7 && $2 + 0 <= 11.2'");
}

TEST(text_gives_the_numbers_of_any_format)
{
	static const char *const traces[] = {
		"perf-sched.data",
		"perf-pipe.data",
		"perf-zstd-callchains.data",
		"7.3-perf-compressed2.data",
		"6.1-s390x-sched.data",
		"lttng-scsi",
		"sched.txt",
		"function-graph.txt",
		"7.3-syscalls.txt",
		"7.3-zone-append.txt",
		"wakeup-rt-tracer.txt",
		"../cases/lost-after-to.txt",
		"../cases/lttng-2.9.14",
	};

	for (size_t i = 0; i < KSL_LENGTH(traces); i++) {
		struct outcome clipped = shell("kslatency clip " TEST_TRACES
					       "/%s --from 0 --to 9000000000 -o all.txt",
					       traces[i]);

		assert_contains(clipped.out, "ftrace text");
		assert_string_equal(
			output_of("kslatency report all.txt -f csv"),
			shell("kslatency report " TEST_TRACES "/%s -f csv", traces[i]).out);
	}
}

TEST(an_open_interval_is_taken_if_no_other_is_selected)
{
	const char *said =
		output_of("kslatency clip " TEST_TRACES
			  "/../cases/stuck-syscall.txt -m syscall --from 11 -o open.txt");

	assert_contains(said, "is still open at");
	assert_contains(said, "kslatency view open.txt --metric syscall --task ");
	assert_contains(output_of("kslatency explain open.txt -m syscall"),
			"Still open at the end");
}

/* A function in place of the program shows the words that the shell makes of the command. */
#define WORDS                                                                                      \
	" | tail -n 1 >command; bash -c 'kslatency() { printf \"<%s>\" \"$@\"; }; . ./command'"

TEST(the_printed_command_keeps_text_as_text)
{
	assert_string_equal(
		output_of("kslatency clip $BEFORE -t 171 -o \"-it's \\$(x) *.dat\"" WORDS),
		"<view><./-it's $(x) *.dat><--metric><wakeup><--task><171><--from><14.211838347><--to><14.211838347>");
	assert_contains(output_of("kslatency clip $BEFORE -o \"$(printf 'a\\n\\033b')\"" WORDS),
			"<view><a\n\033b><");
	assert_contains(
		output_of(
			"kslatency clip $BEFORE -p 'b: sched_waking -> sched_switch' -o pair.dat" WORDS),
		"<--pair><b: sched_waking -> sched_switch>");

	/* Two markers end at once, so the row tells them apart. */
	output_of(
		"printf '%s\\n' 'a-1 [000] 1.0: tracing_mark_write: B|1|outer' "
		"'a-1 [000] 1.1: tracing_mark_write: B|1|`x`; $(y)' "
		"'a-1 [000] 1.2: tracing_mark_write: E|1' 'a-1 [000] 1.2: tracing_mark_write: E|1' >nested.txt");
	assert_contains(
		output_of("kslatency clip nested.txt -m marker --row '*x*' -o inner.txt" WORDS),
		"<--row><`x`; $(y)>");
}

TEST(losses_stay_gaps)
{
	output_of("kslatency clip $LOST --from 0 --to 999999 -o lost.dat");
	assert_true(length_at(json_of("kslatency info lost.dat -f json"), "/gaps") > 0);
	assert_same_output("kslatency report lost.dat -f csv", "kslatency report $LOST -f csv");
}

TEST(the_margin_is_kept)
{
	assert_contains(output_of("kslatency clip $BEFORE -t 171 --margin 100ms -o wide.dat"),
			"from 14.099741304 to 14.311838347");
}

TEST(what_cannot_be_clipped_is_refused)
{
	assert_refused("kslatency clip $BEFORE", "give -o FILE");
	assert_refused("kslatency clip $BEFORE -o $BEFORE", "rt-before.dat");
	assert_refused("kslatency clip $BEFORE -t nobody -o none.dat", "no sample is selected");
	assert_refused("kslatency clip $BEFORE --from 1 --to 2 -o none.dat", "holds no events");
	assert_refused("kslatency clip $BEFORE --margin soon -o none.dat", "--margin");
	assert_refused("kslatency clip $BEFORE -t cyclictst -o none.dat",
		       "did you mean cyclictest?");
	assert_int_equal(shell("test -e none.dat").status, 1);
}

/* Without its NUL, trace-cmd would take the clock from whatever lay in its memory. */
TEST(the_option_of_the_clock_is_a_whole_string)
{
	output_of("kslatency clip $MIX -o named.dat");
	assert_contains(output_of("trace-cmd dump --options -i named.dat"), "TRACECLOCK, 1 bytes");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_clip_tells_the_same_story),
		cmocka_unit_test(a_range_holds_its_events_for_us_and_for_trace_cmd),
		cmocka_unit_test(text_gives_the_numbers_of_any_format),
		cmocka_unit_test(an_open_interval_is_taken_if_no_other_is_selected),
		cmocka_unit_test(the_printed_command_keeps_text_as_text),
		cmocka_unit_test(losses_stay_gaps),
		cmocka_unit_test(the_margin_is_kept),
		cmocka_unit_test(what_cannot_be_clipped_is_refused),
		cmocka_unit_test(the_option_of_the_clock_is_a_whole_string),
	};

	return RUN_IN_SHELL(tests);
}
