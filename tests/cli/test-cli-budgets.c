// SPDX-License-Identifier: LGPL-2.1-only

/* `check` and `compare`, as a CI job uses them. */
#include "libcore/query/budget/tested-rows.h"
#include "tests/cli/shell.h"
#include "tests/support/dat-writer.h"

#define AFTER "${BEFORE%before.dat}after.dat"
#define GATE " --budget 'wakeup[cyclictest].max < 5ms'"
#define TICKS " --pair 'beat: tick(n) -> tick(n)' "

static struct outcome expect(int status, const char *command)
{
	struct outcome outcome = shell("%s", command);

	if (outcome.status != status)
		fail_msg("%s gave %d: %s", command, outcome.status, outcome.err);
	return outcome;
}

static void assert_unproven(const char *command, const char *reason)
{
	struct outcome outcome = expect(2, command);

	assert_contains(outcome.out, "UNPROVEN");
	assert_contains(outcome.err, reason);
}

/* Four events, 10 apart. Some are lost before the one at `lost_at`, if there is one. */
static void write_ticks(const char *name, const char *clock, uint64_t lost_at)
{
	struct dat_writer *writer = dat_new((struct dat_machine){.clock = clock});
	int tick =
		dat_add_format(writer, "test", "tick",
			       "field:int n;\toffset:8;\tsize:4;\tsigned:1;\n", "\"%d\", REC->n");

	for (uint64_t time = 10; time <= 40; time += 10)
		dat_add_event(writer,
			      (struct dat_event){
				      .id = tick, .time = time, .pid = 1, .lost = time == lost_at},
			      DAT_VALUES({.number = 7}));

	struct dat_file file = dat_finish(writer);

	assert_int_equal(shell("cat %s >%s", file.path, name).status, 0);
	dat_file_close(file);
}

TEST(the_gate_fails_before_the_fix_and_passes_after_it)
{
	assert_contains(expect(1, "kslatency check $BEFORE" GATE).out,
			"waited 12.10 ms for CPU 1; sensor-poll-167");
	assert_contains(output_of("kslatency check " AFTER GATE), "1 held");
	expect(0, "kslatency compare $BEFORE " AFTER " -m irq" GATE);
	expect(1, "kslatency compare " AFTER " $BEFORE -m irq" GATE);
	expect(1, "kslatency compare " AFTER " $BEFORE --rt -b 'wakeup[cyclictest].p99 < +10%'");
	expect(0, "kslatency check $BEFORE --rt --to 13.4" GATE);
}

TEST(a_row_can_be_named_as_compare_shows_it)
{
	const char *pooled = "cyclictest (RT): count 2,945";

	assert_contains(
		output_of("kslatency check $BEFORE -b 'wakeup[cyclictest (RT)].count <= 2945'"),
		pooled);
	assert_contains(expect(1, "kslatency compare " AFTER
				  " $BEFORE -b 'wakeup[cyclic* (rt)].count < 2945'")
				.out,
			pooled);
	expect(2, "kslatency check $BEFORE -b 'wakeup[bash (RT)].max < 1s'");
}

TEST(a_lower_bound_shows_the_row_that_is_furthest_under_it)
{
	assert_contains(expect(1, "kslatency check $BEFORE -b 'wakeup[cyclictest].max > 1s'").out,
			"> 1s\n          cyclictest-170 (RT 80): max");
	assert_contains(
		expect(0, "kslatency check $BEFORE -b 'wakeup[cyclictest].count > 1000'").out,
		" cyclictest: count 3,256\n");
	expect(0, "kslatency check $BEFORE -b 'wakeup[cyclictest (RT)].count >= 2945'");
	expect(1, "kslatency check $BEFORE -b 'wakeup[cyclictest (RT)].count > 2945'");
	assert_contains(expect(2, "kslatency check $LOST -b 'wakeup.count > 9999999'").out,
			"BROKEN");
}

TEST(verdicts_are_in_json_and_csv_and_in_the_log)
{
	assert_contains(
		expect(1, "kslatency check $BEFORE -b 'wakeup[171].p99 < 1us' -o v.json").err,
		"First cause in the 15 samples of 113.2 us or more: sensor-poll-167");

	json_object *verdict = at(json_of("cat v.json"), "/budgets/0");

	assert_string_equal(text_at(verdict, "/verdict"), "broken");
	assert_int_equal(number_at(verdict, "/rows/0/limit"), 1000);
	assert_int_equal(number_at(verdict, "/sample/duration"), 12097043);
	assert_string_equal(text_at(verdict, "/first_cause/name"), "sensor-poll");
	assert_contains(
		expect(1, "kslatency check $BEFORE -f csv" GATE).out,
		",broken,,ns,cyclictest,171,,19,1446,12097043,5000000,,true,false,false,0,0\n");
}

TEST(missing_evidence_never_passes)
{
	assert_unproven("kslatency check $BEFORE -b 'wakeup[cyclictst].max < 1s'",
			"did you mean cyclictest?");
	assert_unproven("kslatency check $BEFORE --cpu 7" GATE, "no selected wakeup sample");
	assert_unproven("kslatency check $BEFORE -b 'block.max < 1s'", "-e block");
	assert_unproven("kslatency check $BEFORE -b 'wakeup.max < +10%'", "needs a baseline");
	assert_unproven("head -c -50000 $BEFORE >cut.dat; kslatency check cut.dat --allow-gaps "
			"-b 'wakeup.max < 9s'",
			"the trace is damaged");
	assert_unproven("kslatency compare cut.dat $BEFORE -b 'wakeup.max < 9s'",
			"the run before is damaged");
	assert_refused("kslatency check $BEFORE", "there is no budget");
	assert_contains(expect(2, "kslatency check $BEFORE -b 'block.max < 1s'" GATE).out,
			"1 broken, 1 unproven");
}

TEST(only_gaps_in_mid_trace_need_allowing)
{
	write_ticks("start.dat", "mono", 10);
	write_ticks("middle.dat", "mono", 30);
	expect(0, "kslatency check start.dat" TICKS "-b 'beat.max < 1s'");
	assert_unproven("kslatency check middle.dat" TICKS "-b 'beat.max < 1s'", "--allow-gaps");
	assert_unproven("kslatency check $LOST -b 'wakeup.max < 9s'",
			"8 gaps (besides 4 at its start)");
	expect(0, "kslatency check $LOST -b 'wakeup.max < 9s' --allow-gaps");
	expect(1, "kslatency check $LOST -b 'wakeup.max < 9us' --allow-gaps");
}

TEST(ticks_compare_only_with_the_same_ticks)
{
	write_ticks("counter.dat", "counter", 0);
	write_ticks("tsc.dat", "x86-tsc", 0);
	assert_unproven("kslatency check tsc.dat" TICKS "-b 'beat.max < 1s'", "counts ticks");
	expect(1, "kslatency check tsc.dat" TICKS "-b 'beat.max < 10 ticks'");
	expect(0, "kslatency compare tsc.dat tsc.dat" TICKS "-b 'beat.max < +1%'");
	assert_refused("kslatency compare counter.dat tsc.dat" TICKS, "clocks do not compare");
	assert_refused("kslatency compare $BEFORE tsc.dat", "clocks do not compare");
}

TEST(a_mistake_in_a_rule_is_shown_in_its_place)
{
	static const char *const cases[][2] = {
		{"wakup.max < 1s", "did you mean wakeup?\n  wakup.max < 1s\n  ^"},
		{"wakeup.mxa < 1s", "did you mean max?\n  wakeup.mxa < 1s\n         ^"},
		{"wakeup.name < 1s", "expected a statistic"},
		{"wakeup[a.max < 1s", "no closing ']'"},
		{"wakeup[].max < 1s", "without the brackets"},
		{"wakeup < 1s", "such as .max"},
		{"wakeup.max", "quote the rule"},
		{"wakeup.max = 1s", "what must hold"},
		{"wakeup.max <", "expected a limit"},
		{"wakeup.max < 5", "not a duration"},
		{"wakeup.max < 5%", "needs its sign"},
		{"wakeup.max < +5m%", "expected a percentage"},
		{"wakeup.count < 5ms", "whole number"},
		{" ", "expected a metric"},
	};

	for (size_t i = 0; i < KSL_LENGTH(cases); i++) {
		struct ksl_phrase command;

		snprintf(command.text, sizeof(command.text), "kslatency check $BEFORE -b '%s'",
			 cases[i][0]);
		assert_refused(command.text, cases[i][1]);
	}
	assert_refused("kslatency check $BEFORE -b $(printf %02000d 0)", "at most 1024 bytes");
}

TEST(budgets_come_from_a_config_file_and_survive_saving)
{
	output_of("printf '{\"schema\": \"kslatency-config/1\",\n\"budgets\": "
		  "[\"wakeup[cyclictest].max < 5ms\"]}' >ci.json");

	struct ksl_config *loaded = ksl_config_load("ci.json", NULL);
	struct ksl_config *copy = ksl_config_copy_budgets(loaded);

	ksl_config_free(loaded);
	assert_true(ksl_config_save(copy, "saved.json", NULL));
	ksl_config_free(copy);
	expect(1, "kslatency check $BEFORE --config saved.json");
	expect(1, "cat ci.json | kslatency compare $BEFORE $BEFORE -m irq --config /dev/stdin");
	expect(0, "kslatency report $BEFORE --config ci.json");
	assert_refused("sed s/max/mx/ ci.json >bad.json; kslatency check $BEFORE --config bad.json",
		       "bad.json, line 2: expected a statistic");
}

TEST(compare_finds_the_regression_and_its_cause)
{
	json_object *wakeup =
		at(json_of("kslatency compare " AFTER " $BEFORE --rt -f json"), "/metrics/wakeup");

	assert_string_equal(text_at(wakeup, "/rows/0/name"), "cyclictest");
	assert_int_equal(number_at(wakeup, "/rows/0/max_after"), 12097043);
	assert_string_equal(text_at(wakeup, "/blame/0/name"), "sensor-poll");
	assert_contains(output_of("kslatency compare $BEFORE " AFTER " -m wakeup -f csv"),
			"\nwakeup,migration/1,true,came,0,1,,,");
	assert_contains(output_of("kslatency compare $BEFORE " AFTER " -m wakeup --rt --top 1"),
			"most improved: cyclictest (RT), max from 12.10 ms to 2.393 ms (-80%)");
	assert_contains(output_of("kslatency compare $BEFORE $MIX"),
			"Only the run after has the events for: syscall, block");
	assert_contains(
		output_of(
			"kslatency compare $MIX $BEFORE -m f -p 'f: ext4_sync_file_enter -> ext4_sync_file_exit' | tail -n 1"),
		"! It is missing in the run after: saw 0 starts and 0 ends.");
	assert_refused("kslatency compare $BEFORE $MIX -m block", "rt-before.dat has no block");
	assert_refused("cp $MIX new.dat; kslatency compare $BEFORE new.dat -o new.dat", "new.dat");
}

/* Task `name`, of this pid, is woken at second `pid` and runs `us` microseconds later. */
static void append_wakeup(const char *file, const char *name, int pid, int us)
{
	assert_int_equal(
		shell("printf '<idle>-0 [000] %%s\\n' '%d.000000: sched_waking: comm=%s pid=%d prio=120 target_cpu=000' "
		      "'%d.%06d: sched_switch: prev_comm=swapper/0 prev_pid=0 prev_prio=120 prev_state=R ==> "
		      "next_comm=%s next_pid=%d next_prio=120' >>%s",
		      pid, name, pid, pid, us, name, pid, file)
			.status,
		0);
}

TEST(a_row_is_never_hidden_by_another)
{
	append_wakeup("names.txt", "café", 100, 50000);
	append_wakeup("names.txt", "cafe", 200, 10);
	append_wakeup("names.txt", "100", 300, 10);
	expect(1, "kslatency compare names.txt names.txt -b 'wakeup[100].max < 1ms'");
	expect(1, "kslatency check names.txt -b 'wakeup[caf?].max < 1ms'");
	output_of(
		"printf '%s: x=1\\n' 'bulk-1 [000] 1.0: begin' 'bulk-1 [000] 11.0: end' 'db-2 [000] 12.0: begin' "
		"'db-2 [000] 12.0001: end' 'db-2 [000] 13.0: begin' 'bulk-1 [000] 18.0: tick' >open.txt");
	assert_contains(
		expect(1, "kslatency check open.txt -p 'op: begin(common_pid) -> end(common_pid)' "
			  "-b 'op[db].max < 1ms'")
			.out,
		"still open at the end, for 5.000 s");
}

TEST(damage_is_the_first_reason_given)
{
	assert_unproven("head -c 500000 $BEFORE >cut.dat; kslatency check cut.dat" GATE,
			"the trace is damaged");
	assert_unproven("head -c 1200000 $BEFORE >cut.dat; kslatency check cut.dat" GATE,
			"the trace is damaged");
}

TEST(bad_text_in_a_rule_or_config_is_named)
{
	assert_refused(
		"kslatency check $BEFORE -b \"wakeup[$(printf %0300d 0 | tr 0 '\\1')].max < 1s\"",
		"counts as four");
	assert_refused(
		"printf '{\"schema\": \"kslatency-config/1\",\n\"budgets\": [\"wakup.max < 1s\"]}' >typo.json; "
		"kslatency check $BEFORE --config typo.json",
		"typo.json, line 2: there is no metric 'wakup'");
	assert_refused(
		"sed 's/budgets/&\\\\u0000x/' typo.json | kslatency check $BEFORE --config /dev/stdin",
		"line 2: a key cannot hold");
	assert_refused(
		"kslatency report $BEFORE -p 'p: sched_switch if prev_state == d -> sched_waking'",
		"is a task state such as");
}

TEST(a_verdict_tells_what_it_rests_on)
{
	append_wakeup("quick.txt", "a", 1, 10);
	output_of(
		"sed '2s/next_pid=1/next_pid=2/; 2s/next_comm=a/next_comm=b/' quick.txt >stuck.txt");
	assert_contains(
		output_of("kslatency compare stuck.txt quick.txt -b 'wakeup[a].max < +10%'"),
		"before still open at the end, for 10.00 us");
	assert_contains(shell("kslatency explain stuck.txt -f csv").err, "CSV leaves out 1 wait ");
	assert_contains(output_of("kslatency check $LOST -b 'wakeup.max < 9s' --allow-gaps"),
			" dropped, ");
	assert_contains(expect(1, "kslatency compare $BEFORE $BEFORE -m irq -f csv" GATE).err,
			"sensor-poll-167");
}

TEST(a_long_name_is_cut_between_characters)
{
	struct ksl_row row = {
		.name = output_of("printf 'é%.0s' {1..200}"), .pid = 17, .prio = KSL_NO_PRIO};

	assert_contains(ksl_describe_row(&row).text, "é-17");
	assert_contains(
		ksl_describe_row(&(struct ksl_row){.name = row.name, .pid = 7, .prio = KSL_NO_PRIO})
			.text,
		"é-7");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(the_gate_fails_before_the_fix_and_passes_after_it),
		cmocka_unit_test(a_row_can_be_named_as_compare_shows_it),
		cmocka_unit_test(a_lower_bound_shows_the_row_that_is_furthest_under_it),
		cmocka_unit_test(verdicts_are_in_json_and_csv_and_in_the_log),
		cmocka_unit_test(missing_evidence_never_passes),
		cmocka_unit_test(only_gaps_in_mid_trace_need_allowing),
		cmocka_unit_test(ticks_compare_only_with_the_same_ticks),
		cmocka_unit_test(a_mistake_in_a_rule_is_shown_in_its_place),
		cmocka_unit_test(budgets_come_from_a_config_file_and_survive_saving),
		cmocka_unit_test(compare_finds_the_regression_and_its_cause),
		cmocka_unit_test(a_row_is_never_hidden_by_another),
		cmocka_unit_test(damage_is_the_first_reason_given),
		cmocka_unit_test(bad_text_in_a_rule_or_config_is_named),
		cmocka_unit_test(a_verdict_tells_what_it_rests_on),
		cmocka_unit_test(a_long_name_is_cut_between_characters),
	};

	return RUN_IN_SHELL(tests);
}
