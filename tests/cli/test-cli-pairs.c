// SPDX-License-Identifier: LGPL-2.1-only
#include "libcore/base/text.h"
#include "tests/cli/shell.h"
#include "tests/support/script.h"

#include <unistd.h>

#define FSYNC "'fsync: ext4_sync_file_enter(common_pid) -> ext4_sync_file_exit(common_pid)' "
#define CONFIG TEST_TRACES "/../configs/version-1.json "
#define AMDGPU MORE_TRACES "/public/dat/x86_64-4.11-amdgpu.dat"

static json_object *run_recipe(const char *name, const char *trace)
{
	struct outcome outcome = shell("ln -sf %s trace.dat; grep \"^kslatency .*'%s: \" " PAIRS_DOC
				       " | sed 's/$/ -f json -m %s/' | bash",
				       trace, name, name);

	assert_string_equal(outcome.err, "");
	return json_object_object_get(at(parse_json(outcome.out), "/metrics"), name);
}

static int64_t count_on_mix(const char *pair)
{
	return number_at(
		parse_json(shell("kslatency report $MIX -f json -m x -p 'x: %s'", pair).out),
		"/metrics/x/all/count");
}

TEST(the_recipes_find_their_samples)
{
	assert_int_equal(number_at(run_recipe("fsync", "$MIX"), "/all/count"), 120);
	assert_int_equal(number_at(run_recipe("commit", "$MIX"), "/all/count"), 120);
	assert_string_equal(text_at(run_recipe("commit", "$MIX"), "/rows/0/name"), "254:0");
	assert_int_equal(number_at(run_recipe("lock", "$MIX"), "/all/count"), 72);
	assert_int_equal(number_at(run_recipe("scsi", "$MIX"), "/all/count"), 400);
	assert_string_equal(text_at(run_recipe("scsi", "$MIX"), "/rows/0/name"), "0x28");
	assert_int_equal(number_at(run_recipe("period", "$MIX"), "/all/count"), 39);
	assert_int_equal(number_at(run_recipe("to-layout", "$MIX"), "/all/count"), 40);
	assert_contains(output_of("sed -n '/^{/,/^}/p' " PAIRS_DOC
				  " >doc.json; kslatency info $MIX --config doc.json"),
			"  fsync ");
}

TEST(the_gpu_recipe_tells_a_finished_fence_from_a_scheduled_one)
{
	struct ksl_pair *pair =
		ksl_pair_parse(output_of("grep -m1 -o \"gpu: [^']*\" " PAIRS_DOC), NULL);
	struct ksl_options *options = ksl_options_new();
	struct ksl_trace *trace =
		script_trace("10 amdgpu_sched_run_job timeline=gfx context=5 seqno=1;"
			     "12 dma_fence_signaled timeline=gfx context=4 seqno=1;"
			     "50 c1 dma_fence_signaled timeline=gfx context=5 seqno=1");

	assert_true(ksl_options_add_pair(options, pair, NULL));
	assert_samples(analyse_trace(trace, options), "gpu", "gfx=40");
	ksl_options_free(options);
	ksl_pair_free(pair);
}

TEST(the_gpu_recipe_works_on_a_trace_without_scheduler_events)
{
	if (access(AMDGPU, R_OK) != 0)
		skip();
	assert_int_equal(number_at(run_recipe("gpu", AMDGPU), "/all/count"), 2764);
}

TEST(a_pair_that_restates_workqueue_has_its_values)
{
	json_object *report = json_of(
		"kslatency report $MIX -f json -p 'work: "
		"workqueue_execute_start(work, common_pid) -> workqueue_execute_end(work, common_pid) by function'");

	assert_int_equal(number_at(report, "/metrics/work/all/count"), 540);
	assert_true(json_object_equal(at(report, "/metrics/work/all"),
				      at(report, "/metrics/workqueue/all")));
	assert_true(json_object_equal(at(report, "/metrics/work/rows"),
				      at(report, "/metrics/workqueue/rows")));
}

/* Each of these events is both an end and a start, so there is one sample fewer than events. */
static void assert_filter_finds(const char *event, const char *filter, const char *pattern)
{
	char pair[256];
	const char *events = shell("kslatency events --raw $MIX | grep ' %s: ' | grep -c -- '%s'",
				   event, pattern)
				     .out;

	snprintf(pair, sizeof(pair), "%s if %s -> %s if %s", event, filter, event, filter);
	assert_int_equal(count_on_mix(pair) + 1, json_object_get_int64(parse_json(events)));
}

TEST(filters_take_values_as_raw_events_shows_them)
{
	assert_filter_finds("block_rq_issue", "dev == 254:0", "dev=254:0 ");
	assert_filter_finds("block_rq_issue", "dev ~ \"8:*\"", "dev=8:");
	assert_filter_finds("workqueue_execute_start", "function ~ ext4_*", "function=ext4_");
	assert_filter_finds("print", "ip == tracing_mark_write", "ip=tracing_mark_write+");
	assert_filter_finds("sched_switch", "prev_state == D", "prev_state=D ");
	assert_filter_finds("sys_exit", "ret < 0", "ret=-");
	assert_filter_finds("contention_end", "lock_addr > 0x7fffffffffffffff", "lock_addr=0xf");
	assert_filter_finds("scsi_dispatch_cmd_start", "scheduler_tag == 0xffffffff",
			    "scheduler_tag=-1");
	assert_filter_finds("scsi_dispatch_cmd_start", "cmnd[8] == 0x20", "0x20, 0x0]");
	assert_filter_finds("scsi_dispatch_cmd_start", "cmnd != [0x28, 0, 0, 0, 0, 0, 0, 0, 32, 0]",
			    "cmnd=.0x28, 0x0, 0x[0-9a-f, x]*[1-9a-f].*, 0x0, 0x20, 0x0]");
	assert_int_equal(
		count_on_mix(
			"tracing_mark_write if buf == \"B|165|frame\" -> ftrace:print if buf == E|165"),
		40);
}

TEST(an_error_points_at_its_place)
{
	assert_refused("kslatency report $MIX -p 'x: sys_enter(id) \u2192 sys_exti(id)'",
		       "did you mean sys_exit?\n"
		       "  x: sys_enter(id) \u2192 sys_exti(id)\n"
		       "                     ^\n");
	assert_refused("kslatency events $MIX -p " FSYNC "-p " FSYNC,
		       "already a pair called fsync");
	assert_refused(
		"kslatency info $MIX -p 'x: print if ip > 1 -> block_rq_issue if sector > -1'",
		"unsigned");
	assert_refused("kslatency info $MIX -p 'x: sys_enter if args == 1 -> sys_exit'",
		       "args[0] == ");
	assert_refused("kslatency report $MIX --arch pdp11", "--arch: 'pdp11'");
}

TEST(a_pair_without_samples_says_what_it_saw)
{
#define EMPTY                                                                                      \
	"kslatency report $MIX -m x -p 'x: jbd2_start_commit if dev == 1:1 -> jbd2_end_commit' "
	const char *note = "saw 120 starts (0 passed the filter) and 120 ends";
	json_object *report = json_of(EMPTY "-f json");

	assert_contains(output_of(EMPTY), note);
	assert_contains(shell(EMPTY "-f csv").err, note);
	assert_string_equal(text_at(report, "/metrics/x/note"), note);
	assert_int_equal(number_at(report, "/metrics/x/pair/starts"), 120);
	assert_int_equal(number_at(report, "/metrics/x/pair/starts_passed"), 0);
}

TEST(a_config_serves_traces_that_lack_its_events)
{
	struct outcome outcome = shell("sed s/ext4/zfs/g " CONFIG
				       ">zfs.json; kslatency report $MIX --config zfs.json");

	assert_int_equal(outcome.status, 0);
	assert_contains(outcome.err, "fsync cannot be measured: the trace has no event");
	assert_refused("kslatency report $MIX -m fsync --config zfs.json", "no event");
	/* This file describes ext4's events, and holds none. */
	assert_contains(output_of("kslatency report $BEFORE --config " CONFIG),
			"saw 0 starts and 0 ends. Record with: trace-cmd record -e ext4_sync");
	assert_same_output("kslatency events $MIX -m fsync --config " CONFIG,
			   "kslatency events $MIX -m fsync -p " FSYNC);
	assert_refused("cp " CONFIG "c.json; kslatency report $MIX --config c.json -o c.json",
		       "c.json");
}

TEST(a_typed_pair_is_on_the_screen)
{
	const char *screen = output_of("script -qec \"stty rows 24; kslatency report $MIX -p " FSYNC
				       "\" /dev/null");

	assert_contains(screen, "\nfsync: ext4_sync_file_enter");
	assert_contains(screen, "Metrics left out: preempted");
}

TEST(rows_go_by_their_title_and_architecture)
{
	assert_same_output("kslatency report $MIX -m syscall --by syscall",
			   "kslatency report $MIX -m syscall");
	assert_refused("kslatency report $MIX -m block --by syscall", "comm, device\n");
	/* Call 0 is read on x86_64. */
	assert_contains(output_of("kslatency report $MIX -m syscall --arch aarch64"), "io_setup");
}

TEST(a_task_s_report_ends_with_its_time)
{
	const char *line = output_of("kslatency report $BEFORE -t 171 | tail -n 1");

	assert_contains(line, "Time of the selected tasks: running ");
	assert_string_equal(output_of("kslatency report $BEFORE -t 171 -m irq | tail -n 1"), line);
	assert_null(strstr(output_of("kslatency report $BEFORE -t 171 -m irq"), "wakeup:"));
}

TEST(a_typed_pair_comes_first_in_text)
{
	assert_string_equal(
		output_of(
			"kslatency report $BEFORE -p 'a: sched_waking(pid) -> sched_wakeup(pid)' "
			"-p 'b: sched_waking -> sched_wakeup' | grep -oE '^[a-z]+:' | sed -n 1,4p"),
		"a:\nb:\nwakeup:\npreempted:\n");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(the_recipes_find_their_samples),
		cmocka_unit_test(the_gpu_recipe_tells_a_finished_fence_from_a_scheduled_one),
		cmocka_unit_test(the_gpu_recipe_works_on_a_trace_without_scheduler_events),
		cmocka_unit_test(a_pair_that_restates_workqueue_has_its_values),
		cmocka_unit_test(filters_take_values_as_raw_events_shows_them),
		cmocka_unit_test(an_error_points_at_its_place),
		cmocka_unit_test(a_pair_without_samples_says_what_it_saw),
		cmocka_unit_test(a_config_serves_traces_that_lack_its_events),
		cmocka_unit_test(a_typed_pair_is_on_the_screen),
		cmocka_unit_test(rows_go_by_their_title_and_architecture),
		cmocka_unit_test(a_task_s_report_ends_with_its_time),
		cmocka_unit_test(a_typed_pair_comes_first_in_text),
	};

	return RUN_IN_SHELL(tests);
}
