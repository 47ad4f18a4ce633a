// SPDX-License-Identifier: LGPL-2.1-only
#include "tests/cli/shell.h"

#include <stdlib.h>

#define WORST "kslatency events $BEFORE --from 14.211838347 --to 14.211838347 "

TEST(a_line_has_task_flags_time_fields_and_deltas)
{
	const char *line = output_of(WORST "--metric wakeup | tr -s ' '");

	assert_contains(line, " 1d..2. 14.211838347: sched_switch: ");
	assert_contains(line, "next_pid=171");
	assert_contains(line, " [wakeup cyclictest-171 12.10 ms]\n");
	assert_contains(output_of("kslatency events $BEFORE | sed -n 1p | tr -s ' '"),
			"<idle>-0 0d.h1. 12.85096");
}

#define SOFTIRQ "| sed -n 's/.*softirq_entry:\\? *\\(.*vec=9\\)/\\1/p' | sed -n 1p"

TEST(text_prints_as_the_kernel_does_and_the_rest_as_name_and_value)
{
	assert_string_equal(output_of("kslatency events $MIX -m wakeup " SOFTIRQ),
			    "vec=9 [action=RCU]\n");
	assert_string_equal(output_of("kslatency events $MIX -m wakeup --raw " SOFTIRQ), "vec=9\n");
	assert_contains(output_of("kslatency events $MIX -m wakeup -f csv " SOFTIRQ), ",vec=9,");
	assert_same_output(WORST "-f json", WORST "-f json --raw");
	assert_refused("kslatency report $MIX --raw", "only goes after these commands: events");
}

#define ALONE                                                                                      \
	"rm -rf alone; mkdir -p alone/bin alone/libexec/kslatency; cp $PROGRAMS/kslatency alone/bin; "
#define PARSER "alone/libexec/kslatency/kslatency-formats"
#define BY_RESULT " --pair 'p: irq_handler_exit -> irq_handler_entry by ret'"
#define COUNT_WARNINGS(cause)                                                                      \
	" 2>&1 >out.txt | grep -c 'warning: .*kslatency-formats " cause "' || :"

TEST(a_parser_that_cannot_run_gives_one_warning)
{
	output_of(ALONE);
	assert_string_equal(
		output_of("alone/bin/kslatency events $MIX" COUNT_WARNINGS("is not installed")),
		"1\n");
	assert_same_output("cat out.txt", "kslatency events $MIX --raw");
	assert_string_equal(
		output_of("alone/bin/kslatency events $MIX" BY_RESULT COUNT_WARNINGS("")), "1\n");
	assert_string_equal(
		output_of("alone/bin/kslatency report $MIX" BY_RESULT COUNT_WARNINGS("")), "1\n");
	assert_string_equal(output_of("alone/bin/kslatency report $MIX" COUNT_WARNINGS("")), "0\n");
	assert_string_equal(output_of("alone/bin/kslatency events $MIX --raw" COUNT_WARNINGS("")),
			    "0\n");
	/* As when the loader finds no libtraceevent. */
	output_of("printf '#!/bin/sh\\nexit 127\\n' >" PARSER "; chmod +x " PARSER);
	assert_string_equal(
		output_of("alone/bin/kslatency events $MIX" COUNT_WARNINGS("cannot be run")),
		"1\n");
}

TEST(one_start_of_the_parser_serves_all_formats)
{
	output_of(ALONE "printf '#!/bin/sh\\necho >>starts\\nexec %s $1\\n' "
			"$PROGRAMS/../libexec/kslatency/kslatency-formats >" PARSER
			"; chmod +x " PARSER);
	assert_same_output("alone/bin/kslatency events $MIX", "kslatency events $MIX");
	assert_string_equal(output_of("wc -l <starts"), "1\n");
}

TEST(formats_that_the_parser_did_not_reach_are_parsed_again)
{
	/* Its last answers are cut, as by a crash. */
	output_of(
		ALONE
		"printf '#!/bin/sh\\n%s $1\\n[ -e cut ] || truncate -s -3000 /dev/stdin\\n: >cut\\n' "
		"$PROGRAMS/../libexec/kslatency/kslatency-formats >" PARSER "; chmod +x " PARSER);
	assert_same_output("alone/bin/kslatency events $MIX", "kslatency events $MIX");
}

TEST(cpus_times_and_names_equal_those_of_trace_cmd)
{
	assert_same_output(
		"kslatency events $BEFORE | sed -E 's/^.{17}//' | awk '{print $1, $2 + 0, $3, $4}' | sort",
		"trace-cmd report -l -t $BEFORE | sed -E '1d; s/^.{9}//' | "
		"awk '{print $1, $2 + 0, $3, $4}' | sort");
}

TEST(every_sample_is_shown_once)
{
	json_object *samples = at(json_of("kslatency info $MIX -f json"), "/supported");

	output_of("kslatency events $MIX >events.txt");
	json_object_object_foreach(samples, metric, count)
	{
		const char *shown = shell("grep -cE '(  \\[|, )%s ' events.txt", metric).out;

		assert_int_equal(strtol(shown, NULL, 10), json_object_get_int64(count));
	}
}

TEST(json_has_typed_fields_and_exact_deltas)
{
	json_object *listing = json_of(WORST "--task 171 --format json");
	json_object *event = at(listing, "/events/0");

	assert_int_equal(length_at(listing, "/events"), 1);
	assert_string_equal(text_at(event, "/time"), "14.211838347");
	assert_string_equal(text_at(event, "/flags"), "d..2.");
	assert_string_equal(text_at(event, "/fields/next_comm"), "cyclictest");
	assert_int_equal(number_at(event, "/fields/next_pid"), 171);
	assert_int_equal(length_at(event, "/deltas"), 2); /* wakeup and timer-wakeup */
	assert_int_equal(number_at(event, "/deltas/0/duration"), 12097043);
}

TEST(json_is_valid_for_every_event)
{
	json_object *listing = json_of("kslatency events $MIX --format json");

	assert_int_equal(length_at(listing, "/events"), number_at(listing, "/trace/events"));
}

TEST(csv_has_a_header_and_exact_deltas)
{
	const char *csv = output_of(WORST "--metric wakeup --format csv");

	assert_contains(csv, "time,cpu,name,pid,flags,buffer,system,event,lost,info,deltas\n"
			     "14.211838347,1,");
	assert_contains(csv, ",wakeup cyclictest-171 12097043\n");
}

TEST(a_task_keeps_all_its_samples)
{
	assert_same_output(
		"kslatency events $BEFORE -t 171 -m wakeup | grep -c '\\[wakeup '",
		"kslatency report $BEFORE -t 171 -m wakeup -f csv | tail -1 | cut -d, -f6");
	assert_contains(shell("kslatency events $BEFORE --task nobody").err, "'nobody'");
}

TEST(lost_events_have_their_lines)
{
	assert_string_equal(output_of("kslatency events $LOST | grep -c '^CPU:. .LOST'"), "12\n");
	assert_contains(
		output_of("kslatency events $LOST | grep LOST"),
		"CPU:2 [LOST 4755 EVENTS]\nCPU:1 [LOST 6213 EVENTS]\nCPU:0 [LOST EVENTS]\n");
}

TEST(a_closed_pipe_ends_it_quietly)
{
	struct outcome outcome = shell("trap '' PIPE; kslatency events $BEFORE | head -1");

	assert_contains(outcome.out, "<idle>");
	assert_string_equal(outcome.err, "");
}

#define WAKE(time, task)                                                                           \
	"'z-9 [000] " time ": sched_waking: comm=t" task " pid=" task " prio=120 target_cpu=000' "
#define SLEEP_OF_7                                                                                 \
	"'t7-7 [000] 1.0: sched_switch: prev_comm=t7 prev_pid=7 prev_prio=120 prev_state=S ==> next_comm=z next_pid=9 next_prio=120' "

TEST(a_sample_goes_to_the_event_about_its_task)
{
	assert_contains(output_of("printf '%s\\n' " SLEEP_OF_7 WAKE("2.0", "8") WAKE(
				"2.0", "7") "| kslatency events - -m sleep | grep ' pid=7'"),
			"[sleep t7-7 1.000 s]");
}

TEST(a_selection_hides_no_loss)
{
	output_of("printf '%s\\n' " SLEEP_OF_7 "'CPU:0 [LOST 5000 EVENTS]' " WAKE(
		"2.0", "8") "'t7-7 [000] 3.0: tick: x=1' >lost.txt");
	assert_int_equal(
		number_at(json_of("kslatency events lost.txt -t 7 -f json"), "/events/1/lost"),
		5000);
	assert_contains(shell("kslatency events lost.txt -t 7 --to 2.5 -f csv").err,
			"CPU 0 lost events, but");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_line_has_task_flags_time_fields_and_deltas),
		cmocka_unit_test(text_prints_as_the_kernel_does_and_the_rest_as_name_and_value),
		cmocka_unit_test(a_parser_that_cannot_run_gives_one_warning),
		cmocka_unit_test(one_start_of_the_parser_serves_all_formats),
		cmocka_unit_test(formats_that_the_parser_did_not_reach_are_parsed_again),
		cmocka_unit_test(cpus_times_and_names_equal_those_of_trace_cmd),
		cmocka_unit_test(every_sample_is_shown_once),
		cmocka_unit_test(json_has_typed_fields_and_exact_deltas),
		cmocka_unit_test(json_is_valid_for_every_event),
		cmocka_unit_test(csv_has_a_header_and_exact_deltas),
		cmocka_unit_test(a_task_keeps_all_its_samples),
		cmocka_unit_test(lost_events_have_their_lines),
		cmocka_unit_test(a_closed_pipe_ends_it_quietly),
		cmocka_unit_test(a_sample_goes_to_the_event_about_its_task),
		cmocka_unit_test(a_selection_hides_no_loss),
	};

	return RUN_IN_SHELL(tests);
}
