// SPDX-License-Identifier: LGPL-2.1-only

/* Text traces as people paste them: out of logs and mail, cut, joined and converted. */
#include "libcore/base/array.h"
#include "tests/cli/shell.h"

#include <stdio.h>
#include <string.h>

#define CASE(name) " '" TEST_TRACES "/../cases/" name ".txt'"
#define DUMP CASE("dmesg-dump")
#define CUT CASE("cut-at-line")
#define BARE_DUMP "cut -c16-" DUMP
#define CHECK " | kslatency check - -b 'wakeup.max < 1s'"
#define LIST " | kslatency events - -f json 2>&1"

static int64_t longest(const char *command, const char *metric)
{
	struct outcome report = shell("%s | kslatency report - -f json -m %s", command, metric);
	json_object *metrics = at(parse_json(report.out), "/metrics");

	assert_string_equal(report.err, "");
	return number_at(json_object_object_get(metrics, metric), "/all/max");
}

static void assert_holds(const char *command)
{
	struct outcome check = shell("%s" CHECK, command);

	if (check.status)
		fail_msg("%s: %s", command, check.err);
}

static void assert_unproven(const char *command, const char *cause)
{
	struct outcome check = shell("%s" CHECK, command);

	assert_int_equal(check.status, 2);
	assert_contains(check.err, cause);
}

/* The filter must change no event, no name and no warning. */
static void assert_harmless(const char *clean, const char *filter)
{
	struct outcome expected = shell("%s" LIST, clean);
	struct outcome found = shell("%s | %s" LIST, clean, filter);

	assert_int_equal(expected.status, 0);
	if (strcmp(expected.out, found.out) != 0)
		fail_msg("%s | %s: %.600s", clean, filter, found.out);
}

TEST(a_dump_in_the_kernels_log_is_read)
{
	assert_int_equal(longest("cat" DUMP, "wakeup"), 3000000);
	assert_string_equal(text_at(json_of("cat" DUMP LIST), "/events/0/name"), "player");
	assert_holds("cat" DUMP);
}

TEST(prefixes_are_no_part_of_a_line)
{
	static const char *const prefixes[] = {
		"> ",
		">> ",
		"> > ",
		"  >",
		"[  812.100020] ",
		"> [  812.100020] ",
		"    [  812.100020] ",
		"<0>[  812.100020][  T100] ",
		"[  812.100020] [     C0] ",
		"<6>",
		"[Sat Jan  2 12:34:58 2027] ",
		"[  +0.000010] ",
		"2027-01-02T12:34:58,100020+00:00 ",
		"kern  :emerg : [  812.100020] ",
		"0,1234,812100020,-,caller=T100;",
		"Jan 02 12:34:58 box kernel: ",
		"Jan  2 12:34:58 box kernel: [  812.100020] ",
		"2027-01-02T12:34:58.100020+00:00 box kernel: ",
		"Sat 2027-01-02 12:34:58 UTC box kernel: ",
		"[  812.100020] box kernel: ",
		"1798893298.100020 box kernel: ",
		"[2027-01-02 12:34:58.123] [  812.100020] ",
		"12:34:58.123 [  812.100020] ",
	};
	static const char *const texts[] = {BARE_DUMP, "cat" CUT, "cat" CASE("report-w"),
					    "cat '" TEST_TRACES "/function-graph.txt'",
					    "cat '" TEST_TRACES "/wakeup-rt-tracer.txt'"};

	for (size_t i = 0; i < KSL_LENGTH(prefixes) * KSL_LENGTH(texts); i++) {
		char filter[128];

		snprintf(filter, sizeof(filter), "sed 's/^/%s/'", prefixes[i / KSL_LENGTH(texts)]);
		assert_harmless(texts[i % KSL_LENGTH(texts)], filter);
	}
}

TEST(colours_fences_and_prose_change_nothing)
{
	static const char *const filters[] = {
		"sed 's/^/\\x1b[32m/; s/sched_/\\x1b[01;31m\\x1b[K&\\x1b(B\\x1b[m/; s/$/\\x1b[0m/'",
		"sed '1s/^/\\x1b]0;root@box\\a/'",
		"sed 's/  /\\xc2\\xa0 /g'",
		"(echo '```text'; cat; echo '```'; echo 'So pid=100 waits 35 us too long.')",
		"(echo 'Kim wrote:'; sed 's/^/> /'; echo 'So pid=100 waits 35 us too long.')",
	};

	/* This one is longer than what is read at a time. */
	for (size_t i = 0; i < KSL_LENGTH(filters); i++)
		assert_harmless("cat '" TEST_TRACES "/sched.txt'", filters[i]);
}

TEST(other_messages_of_a_log_are_passed_over)
{
	assert_harmless("cat" DUMP, "sed 'a [  812.123456] usb 1-1: pid=5 took 7 us [001]'");
	assert_harmless("cat" DUMP, "sed 'a Jan 02 12:34:58 box systemd[1]: Started in 0.123456s'");
	assert_harmless(BARE_DUMP, "sed 'a audit(1.123456:2): pid=5'");
	assert_harmless("cat" DUMP, "(seq -f '[    1.%06g] pci: found' 9000; cat)");
	assert_refused("echo '[    1.000000] pci: found' | kslatency info -",
		       "this log holds no ftrace events");
}

TEST(a_log_that_lacks_lines_proves_nothing)
{
	assert_unproven("head -5" DUMP, "the dump lacks its closing line");
	assert_unproven("sed '5s/ prev_prio.*//'" DUMP, "could not be read");
	assert_unproven("sed '3a ** 9 printk messages dropped **'" DUMP, "dropped messages");
	assert_unproven("sed '4a [...]'" DUMP, "line 5 says that lines were left out");
}

TEST(trace_cmds_wakeup_latencies_change_nothing)
{
	assert_int_equal(longest("cat" CASE("report-w"), "wakeup"), 12000000);
	assert_same_output("trace-cmd report \"$BEFORE\" | kslatency report - -f json 2>&1",
			   "trace-cmd report -w \"$BEFORE\" | kslatency report - -f json 2>&1");
}

TEST(a_last_flag_may_be_zero)
{
	assert_int_equal(longest("cat" CASE("irqs-off-funcgraph"), "function"), 310500);
}

TEST(several_inputs_are_refused)
{
	assert_refused("kslatency report" CASE("two-inputs"), "from several files");
	assert_refused("trace-cmd report -i \"$LOST\" -i \"$LOST\" >two; kslatency report two",
		       "from several files");
	assert_unproven("grep -v cpus=" CASE("two-inputs"), "from several files");
	assert_holds("grep host.dat" CASE("two-inputs"));
	assert_holds("sed 1p" CASE("report-w"));
}

TEST(the_closing_sync_line_is_no_event)
{
	json_object *info = json_of("kslatency info -f json" CASE("sync-at-zero"));

	assert_string_equal(text_at(info, "/trace/start"), "5000.000000000");
	assert_int_equal(number_at(info, "/trace/events"), 2);
}

TEST(openat_is_printed_in_decimal)
{
	json_object *list = json_of("cat" CASE("openat-decimal") LIST);

	assert_int_equal(number_at(list, "/events/0/fields/dfd"), 12);
}

TEST(only_a_text_that_lacks_events_is_unproven)
{
	assert_unproven("cat" CUT, "the header counts 9 events, but the text has 5");
	assert_unproven("sed 's,9/9,9/20,'" CUT, "the header counts 9 events");
	assert_int_equal(shell("cat" CUT CHECK " --allow-gaps").status, 0);
	assert_holds("sed 's,9/9,5/5,'" CUT);
	assert_holds("sed 's,9/9,5/20,'" CUT);
	assert_holds("sed 's,9/9,6/6,; $a a-1 [000] 11.0: <stack trace>\\n => f\\n => g'" CUT);
}

TEST(converters_raise_no_false_alarm)
{
	const char *traceconv = "sed 's,9/9   #P:2,30624/30624   #P:4,'" CUT;

	assert_holds(traceconv);
	assert_int_equal(number_at(parse_json(shell("%s" LIST, traceconv).out), "/trace/cpus"), 1);

	/* systrace drops all that precedes the last CPU's start, and keeps the header. */
	struct outcome trimmed =
		shell("sed 's,9/9,9/20,; 4a ##### CPU 0 buffer started ####'" CUT LIST);

	assert_int_equal(trimmed.status, 0);
	assert_null(strstr(trimmed.out, "the header counts"));
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_dump_in_the_kernels_log_is_read),
		cmocka_unit_test(prefixes_are_no_part_of_a_line),
		cmocka_unit_test(colours_fences_and_prose_change_nothing),
		cmocka_unit_test(other_messages_of_a_log_are_passed_over),
		cmocka_unit_test(a_log_that_lacks_lines_proves_nothing),
		cmocka_unit_test(trace_cmds_wakeup_latencies_change_nothing),
		cmocka_unit_test(a_last_flag_may_be_zero),
		cmocka_unit_test(several_inputs_are_refused),
		cmocka_unit_test(the_closing_sync_line_is_no_event),
		cmocka_unit_test(openat_is_printed_in_decimal),
		cmocka_unit_test(only_a_text_that_lacks_events_is_unproven),
		cmocka_unit_test(converters_raise_no_false_alarm),
	};

	return RUN_IN_SHELL(tests);
}
