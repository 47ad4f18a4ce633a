// SPDX-License-Identifier: LGPL-2.1-only

/* Pairs whose keys and rows come from text. */
#include "libcore/metrics/pair/pattern.h"
#include "tests/cli/shell.h"

#define FRAME "print(buf \"frame_start id=%d\") -> print(buf \"frame_done id=%d\")"

/* `lines` are "PID MICROSECONDS TEXT;..." */
static void write_markers(const char *lines)
{
	assert_int_equal(
		shell("echo '%s' | tr ';' '\\n' | while IFS=' ' read -r pid time text; do printf "
		      "'  app-%%d [000] ..... 1.%%06d: tracing_mark_write: %%s\\n' $pid $time \"$text\"; "
		      "done >markers.txt",
		      lines)
			.status,
		0);
}

static json_object *measure(const char *trace, const char *pair)
{
	struct outcome outcome = shell("kslatency report %s -f json -m x -p 'x: %s'", trace, pair);

	assert_int_equal(outcome.status, 0);
	return at(parse_json(outcome.out), "/metrics/x");
}

static void assert_captures(const char *pattern, const char *text, size_t index, const char *wanted)
{
	struct ksl_capture capture;

	assert_true(ksl_pattern_match(pattern, ksl_text_of(text), index, &capture));
	assert_true(ksl_text_equals(capture.text, wanted));
}

static bool matches(const char *pattern, const char *text)
{
	return ksl_pattern_match(pattern, ksl_text_of(text), 0, &(struct ksl_capture){0});
}

TEST(a_pattern_matches_the_whole_text)
{
	assert_captures("id=%d", "id=-12 ", 0, "-12");
	assert_captures("B|%d|%s", "B|7|draw all|x", 1, "draw all|x");
	assert_captures("%s n=%d", "a n=1 n=2", 0, "a n=1");
	assert_captures("%s n=%d", "a n=1 n=2", 1, "2");
	assert_captures("* q=%s *", "job q=fast size=3", 0, "fast");
	assert_captures("%d%% \\*%x", "5% *0xfF", 1, "0xfF");
	assert_true(matches("%d", "18446744073709551615"));
	assert_false(matches("%d", "18446744073709551616"));
	assert_false(matches("id=%d", "id=1 done"));
	assert_false(matches("id=%d", "pid=1"));
	assert_false(matches("id=%d", "id=-"));
	assert_false(matches("id=%s", "id="));
	assert_false(matches("a\\*", "ab"));
}

TEST(overlapping_frames_are_told_apart_and_other_markers_are_passed_over)
{
	write_markers(
		"1 10 frame_start id=1;1 20 frame_start id=2;1 25 frame_start id=x;"
		"2 30 hello;2 50 frame_done id=02;2 60 frame_done id=1 early;2 110 frame_done id=1");

	json_object *metric = measure("markers.txt", FRAME);

	assert_int_equal(number_at(metric, "/all/count"), 2);
	assert_int_equal(number_at(metric, "/all/min"), 30000);
	assert_int_equal(number_at(metric, "/all/max"), 100000);
	assert_null(strstr(
		output_of(
			"kslatency report markers.txt -m x -p 'x: print(buf \"frame_start id=%d\") -> print(buf \"frame_done id=%d\")'"),
		"dropped"));
}

TEST(captures_are_keys_like_any_other)
{
	write_markers("1 10 kick 0x10 io;1 20 kick 0x10 net;16 50 got io;16 90 got net");

	json_object *metric = measure(
		"markers.txt",
		"print(buf \"kick %x %s\") -> print(common_pid, buf \"got %s\") by buf \"kick * %s\"");

	assert_string_equal(text_at(metric, "/rows/0/name"), "net");
	assert_int_equal(number_at(metric, "/rows/0/max"), 70000);
	assert_int_equal(number_at(metric, "/rows/1/max"), 40000);
}

TEST(a_row_comes_from_the_end_if_the_start_does_not_match)
{
	write_markers("1 10 begin;1 50 end result=late;1 60 begin;1 70 end");

	json_object *metric =
		measure("markers.txt",
			"print(buf \"begin\") -> print(buf \"end*\") by buf \"* result=%s\"");

	assert_string_equal(text_at(metric, "/rows/0/name"), "late");
	assert_string_equal(text_at(metric, "/rows/1/name"), "(none)");
}

TEST(only_equal_patterns_make_a_period)
{
	write_markers("1 5 b 1;1 10 a 1;1 30 b 1;1 70 a 1");
	assert_int_equal(
		number_at(measure("markers.txt", "print(buf \"a %d\") -> print(buf \"a %d\")"),
			  "/all/max"),
		60000);
	assert_contains(
		output_of(
			"kslatency report markers.txt -m x -p 'x: print(buf \"a %d\") -> print(buf \"b %d\")'"),
		"dropped");
}

TEST(a_config_file_holds_patterns)
{
	write_markers("1 10 a 1;1 30 b 1");
	output_of("cat >c.json <<'END'\n{\"schema\": \"kslatency-config/1\", \"pairs\": "
		  "[\"x: print(buf \\\"a %d\\\") -> print(buf 'b %d')\"]}\nEND");
	assert_int_equal(number_at(json_of("kslatency report markers.txt --config c.json -f json"),
				   "/metrics/x/all/max"),
			 20000);
}

TEST(mistakes_are_named)
{
	static const char *const mistakes[][2] = {
		{"print(buf \"id=%lu\") -> print(cpu)", "%d, %x or %s"},
		{"print(buf \"id=%\") -> print(cpu)", "%d, %x or %s"},
		{"print(\"id=%d\") -> print(cpu)", "a pattern follows its field"},
		{"print(buf \"id=%d) -> print(cpu)", "never closed"},
		{"print(buf \"%d %d\") -> print(cpu)", "the start has 2 and the end has 1"},
		{"print(buf \"%d\") -> print(buf \"%s\")",
		 "key 1 is a number in the start and text"},
		{"print(cpu \"%d\") -> print(cpu)", "a pattern needs text"},
		{"print(cpu, buf \"%d %d %d %d %d %d %d %d\") -> print", "at most 8 keys"},
		{"print -> print by buf \"%d %s\"", "exactly one"},
	};

	for (size_t i = 0; i < KSL_LENGTH(mistakes); i++) {
		struct outcome outcome = shell("kslatency report $MIX -p 'x: %s'", mistakes[i][0]);

		assert_int_equal(outcome.status, 2);
		assert_contains(outcome.err, mistakes[i][1]);
	}
	write_markers("1 10 frame_start id=1 more;1 30 frame_done id=1");

	struct outcome outcome = shell("kslatency report markers.txt -p 'x: %s' 2>&1", FRAME);

	assert_contains(outcome.out, "2 starts (0 matched the pattern)");
	assert_contains(outcome.out, "must match the whole text");
}

TEST(recorded_frames_agree_with_their_async_markers)
{
	skip_without_more_traces();

	json_object *frames = measure(MORE_TRACES "/planted/flow.dat", FRAME);
	json_object *markers =
		at(json_of("kslatency report -f json -m marker " MORE_TRACES "/planted/flow.dat"),
		   "/metrics/marker");

	assert_int_equal(number_at(frames, "/all/count"), number_at(markers, "/all/count"));
	assert_in_range(number_at(frames, "/all/max") - number_at(markers, "/all/max"), 0, 50000);
	assert_in_range(number_at(frames, "/all/min") - number_at(markers, "/all/min"), 0, 50000);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_pattern_matches_the_whole_text),
		cmocka_unit_test(
			overlapping_frames_are_told_apart_and_other_markers_are_passed_over),
		cmocka_unit_test(captures_are_keys_like_any_other),
		cmocka_unit_test(a_row_comes_from_the_end_if_the_start_does_not_match),
		cmocka_unit_test(only_equal_patterns_make_a_period),
		cmocka_unit_test(a_config_file_holds_patterns),
		cmocka_unit_test(mistakes_are_named),
		cmocka_unit_test(recorded_frames_agree_with_their_async_markers),
	};

	return RUN_IN_SHELL(tests);
}
