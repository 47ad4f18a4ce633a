// SPDX-License-Identifier: LGPL-2.1-only

/* The command on recorded CTF traces, whole and damaged. */
#include "libcore/base/array.h"
#include "tests/cli/shell.h"

#include <pthread.h>
#include <string.h>
#include <unistd.h>

#define SCSI " '" TEST_TRACES "/lttng-scsi' "
#define SCSI_FILE(name) " '" TEST_TRACES "/lttng-scsi/" name "' "
#define PUBLIC(name) " '" MORE_TRACES "/public/ctf/" name "' "
#define CASE(name) " '" TEST_TRACES "/../cases/" name "' "
#define FRESH_COPY "rm -rf t; cp -r" SCSI "t; chmod -R u+w t; "
#define SCSI_EVENTS 6019

static void need_more_traces(void)
{
	if (access(MORE_TRACES "/public/ctf", R_OK) != 0)
		skip();
}

static void assert_same_times_as_babeltrace(const char *trace)
{
	struct outcome ours =
		shell("kslatency events %s | grep -oP '^.*? \\K\\d+\\.\\d{9}(?=: )'", trace);
	struct outcome theirs =
		shell("babeltrace2 --clock-seconds %s | grep -oP '^\\[\\K[0-9.]+'", trace);

	assert_int_equal(ours.status, 0);
	assert_int_equal(theirs.status, 0);
	assert_string_equal(ours.err, "");
	assert_true(strcmp(ours.out, theirs.out) == 0);
}

TEST(times_are_those_of_babeltrace)
{
	assert_same_times_as_babeltrace(SCSI);
}

TEST(so_are_those_of_other_tracers)
{
	need_more_traces();
	assert_same_times_as_babeltrace(PUBLIC("3.2-block-cmd-sequence"));
	assert_same_times_as_babeltrace(PUBLIC("3.14-big-endian"));
	assert_same_times_as_babeltrace(PUBLIC("4.18-sched-block-syscalls"));
	assert_same_times_as_babeltrace(PUBLIC("perf-converted-arm32"));
	assert_same_times_as_babeltrace(PUBLIC("ust-sequence"));
}

TEST(old_and_converted_events_have_ftrace_names)
{
	need_more_traces();
	const char *old =
		output_of("kslatency events" PUBLIC("3.2-block-cmd-sequence") "| tr -s ' '");
	const char *perf =
		output_of("kslatency events" PUBLIC("perf-converted-arm32") "| tr -s ' '");

	assert_contains(old, " sys_enter_open: filename=");
	assert_contains(old, " sys_exit: ret=1");
	assert_contains(old, " dev=253:0 sector=2576440 nr_sector=8 bytes=0 rwbs=WS ");
	assert_contains(
		perf, " sched_switch: prev_comm=swapper/0 prev_pid=0 prev_prio=120 prev_state=R ");
	assert_contains(perf, "-1834 3");
}

TEST(a_stream_that_steps_back_is_read_whole)
{
	need_more_traces();
	json_object *info = json_of("kslatency info -f json" PUBLIC("3.6-time-goes-back"));

	/* babeltrace2 gives up after 11,679. */
	assert_int_equal(number_at(info, "/trace/events"), 85729);
	assert_contains(text_at(info, "/trace/warnings/0"), "steps back by 1,698 ns");
	assert_false(json_object_get_boolean(at(info, "/trace/damaged")));
}

TEST(discarded_events_are_counted)
{
	need_more_traces();
	json_object *info = json_of("kslatency info -f json" PUBLIC("4.15-discarded-sequences"));

	assert_int_equal(number_at(info, "/trace/events"), 272);
	assert_int_equal(number_at(info, "/gaps/0/lost"), 728);
}

TEST(a_trace_is_found_from_its_metadata_or_a_parent)
{
	const char *events = "kslatency events" SCSI;

	assert_same_output(events, "kslatency events" SCSI_FILE("metadata"));
	output_of(FRESH_COPY "mkdir -p s/1/2/3/4/5/6/7 none; mv t s/1/2/3/4/5/6/7/kernel");
	assert_same_output("kslatency report -f csv" SCSI, "kslatency report -f csv s");
	assert_refused("mkdir up; mv s up; kslatency info up", "up to 8 folders below");
	assert_refused("kslatency info none", "holds no CTF trace");
	assert_refused("kslatency info" SCSI_FILE("k_0"), "name its folder");
	assert_refused("cat" SCSI_FILE("metadata") "| kslatency info -", "name its folder");
}

TEST(a_sequence_has_the_length_of_its_event)
{
	assert_string_equal(
		output_of("kslatency events" SCSI
			  "| sed -nE 's/.* cmd_len=([0-9]+) .*cmnd=\\[([^]]*)\\].*/\\1,\\2/p'"
			  "| awk -F, '{print $1, NF - 1}' | sort -u | sort -n"),
		"6 6\n10 10\n16 16\n");
}

static int64_t count_scsi(const char *filter)
{
	struct outcome report =
		shell("kslatency report -f json -m p" SCSI
		      "-p 'p: scsi_dispatch_cmd_start(cmnd) if %s -> scsi_dispatch_cmd_done(cmnd)'",
		      filter);

	return number_at(parse_json(report.out), "/metrics/p/all/count");
}

TEST(a_sequence_is_a_key_and_can_be_filtered)
{
	int64_t six = count_scsi("cmd_len == 6"), ten = count_scsi("cmd_len == 10");
	int64_t sixteen = count_scsi("cmd_len == 16");

	assert_true(six && ten && sixteen);
	assert_int_equal(count_scsi("cmnd[5] >= 0"), six + ten + sixteen);
	assert_int_equal(count_scsi("cmnd[6] >= 0"), ten + sixteen);
	assert_int_equal(count_scsi("cmnd[10] >= 0"), sixteen);
	assert_true(count_scsi("cmnd == [0x12, 0x1, 0, 0, 0x4, 0]") > 0);
	assert_int_equal(count_scsi("cmnd == [0x12, 0x1, 0, 0, 0x4, 0, 0]"), 0);
}

TEST(a_pair_takes_the_names_of_lttng_too)
{
	json_object *report =
		json_of("kslatency report -f json" SCSI
			"-p 'a: irq_softirq_entry(cpu) -> irq_softirq_exit(cpu)' "
			"-p 'b: sched_switch(next_tid) if next_tid > 0 -> sched_switch(prev_tid)'");

	assert_int_equal(number_at(report, "/metrics/a/all/total"),
			 number_at(report, "/metrics/softirq/all/total"));
	assert_int_equal(number_at(report, "/metrics/b/all/total"),
			 number_at(report, "/metrics/running/all/total"));
}

static void *count_events(void *count)
{
	struct ksl_trace *trace = ksl_trace_open(TEST_TRACES "/lttng-scsi", NULL);

	for (int walk = 0; trace && walk < 2; walk++) {
		struct ksl_cursor *cursor = ksl_cursor_open(trace, NULL);

		while (cursor && ksl_cursor_next(cursor))
			++*(size_t *)count;
		ksl_cursor_close(cursor);
	}
	ksl_trace_close(trace);
	return NULL;
}

TEST(threads_read_at_once)
{
	pthread_t threads[3];
	size_t counts[KSL_LENGTH(threads)] = {0};

	for (size_t i = 0; i < KSL_LENGTH(threads); i++)
		assert_int_equal(pthread_create(&threads[i], NULL, count_events, &counts[i]), 0);
	for (size_t i = 0; i < KSL_LENGTH(threads); i++) {
		assert_int_equal(pthread_join(threads[i], NULL), 0);
		assert_int_equal(counts[i], 2 * SCSI_EVENTS);
	}
}

TEST(cut_metadata_is_refused)
{
	assert_refused(FRESH_COPY "truncate -s 8358 t/metadata; kslatency info t",
		       "the metadata is cut");
	assert_refused(FRESH_COPY "truncate -s 0 t/metadata; kslatency info t",
		       "the metadata is cut");
}

TEST(scribbles_give_an_error_or_a_warning)
{
	static const char *const files[] = {"metadata", "k_0", "k_1", "k_2"};
	uint64_t seed = 5;
	size_t refused = 0, damaged = 0;

	for (size_t i = 0; i < 24; i++) {
		struct outcome info = shell(
			FRESH_COPY
			"printf '\\xfe\\xfe\\xfe\\x7e%%.0s' {1..16} |"
			"dd of=t/%s bs=1 seek=%d conv=notrunc status=none; kslatency info -f json t",
			files[i % KSL_LENGTH(files)], (int)random_below(&seed, 20000));

		assert_true(info.status == 0 || info.status == 2);
		assert_true(!*info.err || strncmp(info.err, "kslatency: ", 11) == 0);
		refused += info.status == 2;
		if (info.status == 0 &&
		    number_at(parse_json(info.out), "/trace/events") < SCSI_EVENTS) {
			assert_contains(info.err, "cannot be read to its end");
			assert_int_equal(number_at(parse_json(info.out), "/trace/gaps"), 1);
			damaged++;
		}
	}
	assert_true(refused && damaged);
}

TEST(a_build_without_the_library_says_so)
{
	assert_refused("kslatency info" SCSI, "built without libbabeltrace2");
}

#define TIMES " 2>/dev/null | grep -oP '\\d+\\.\\d{9}: \\w+'"

TEST(a_cut_stream_gives_its_readable_part)
{
	static const int sizes[] = {150, 2001, 4096, 8192, 30000, 57000};
	const char *whole = output_of("kslatency events --cpu 1" SCSI TIMES);
	size_t before = 0;

	for (size_t i = 0; i < KSL_LENGTH(sizes); i++) {
		struct outcome info = shell(
			FRESH_COPY "truncate -s %d t/k_1; kslatency info -f json t", sizes[i]);
		json_object *json = parse_json(info.out);
		const char *part = output_of("kslatency events --cpu 1 t" TIMES);

		assert_contains(info.err, "stream k_1 cannot be read to its end: it is cut short");
		assert_int_equal(length_at(json, "/gaps"), 1);
		assert_int_equal(number_at(json, "/gaps/0/cpu"), 1);
		assert_true(strlen(part) > before && strncmp(part, whole, strlen(part)) == 0);
		before = strlen(part);
	}
	assert_int_equal(shell("kslatency check t -b 'wakeup.max < 1s'").status, 2);
	assert_same_output("kslatency events --cpu 2 t" TIMES,
			   "kslatency events --cpu 2" SCSI TIMES);
}

TEST(a_stream_with_nothing_readable_is_one_gap)
{
	static const char *const faults[] = {"truncate -s 0 t/k_2", "truncate -s 20 t/k_2",
					     "rm t/k_2",
					     "dd if=/dev/zero of=t/k_2 bs=9 count=1 conv=notrunc"};

	for (size_t i = 0; i < KSL_LENGTH(faults); i++) {
		struct outcome info = shell(FRESH_COPY "%s; kslatency info -f json t", faults[i]);
		json_object *json = parse_json(info.out);

		assert_contains(info.err, "stream k_2 cannot be read");
		assert_true(json_object_get_boolean(at(json, "/trace/damaged")));
		assert_true(number_at(json, "/trace/events") > 0);
		assert_int_equal(length_at(json, "/gaps"), 1);
		assert_int_equal(number_at(json, "/gaps/0/cpu"), 2);
	}
	assert_refused(FRESH_COPY "truncate -s 20 t/k_?; kslatency info t", "k_0 cannot be read");
}

TEST(the_cut_streams_of_other_tracers_are_read_too)
{
	static const char *const traces[] = {PUBLIC("3.2-block-cmd-sequence"),
					     PUBLIC("3.14-big-endian"),
					     PUBLIC("perf-converted-arm32")};

	need_more_traces();
	for (size_t i = 0; i < KSL_LENGTH(traces); i++) {
		json_object *info = parse_json(
			shell("rm -rf t; cp -r %s t; chmod -R u+w t; truncate -s 30001 t/*_0; kslatency info -f json t",
			      traces[i])
				.out);

		assert_true(number_at(info, "/trace/events") > 300);
		assert_int_equal(length_at(info, "/trace/warnings"), 1);
		assert_contains(text_at(info, "/trace/warnings/0"), "it is cut short");
	}
}

TEST(notes_and_reports_may_lie_beside_the_streams)
{
	assert_same_output(
		FRESH_COPY
		"echo notes >t/README; kslatency report t >t/report.txt;"
		"gzip -k t/report.txt; kslatency check t -b 'wakeup.max < 1s' >t/check.txt &&"
		"kslatency report -f csv t",
		"kslatency report -f csv" SCSI);
	/* These streams have no magic number. */
	assert_same_output(
		"rm -rf t; cp -r" CASE("lttng-2.1.2") "t; echo notes >t/README; kslatency events t",
		"kslatency events" CASE("lttng-2.1.2"));
}

TEST(a_repaired_folder_leaves_nothing_behind)
{
	output_of(FRESH_COPY "echo notes >t/README; mkdir spool; TMPDIR=spool kslatency info t;"
			     "for i in {1..100}; do rmdir spool && exit; sleep 0.1; done; false");
}

TEST(a_dead_task_of_lttng_2_9_14_does_not_sleep)
{
	assert_int_equal(
		number_at(json_of("kslatency report -f json -m sleep" CASE("lttng-2.9.14")),
			  "/metrics/sleep/all/count"),
		0);
	assert_contains(output_of("kslatency events" CASE("lttng-2.9.14")), "prev_state=X ");
}

TEST(lttng_2_1_2_has_the_barrier_bit)
{
	assert_string_equal(
		output_of("kslatency events" CASE("lttng-2.1.2") "| grep -o 'rwbs=[A-Z]*'"),
		"rwbs=WS\nrwbs=WS\nrwbs=WFS\nrwbs=WFS\n");
}

int main(void)
{
	const struct CMUnitTest without[] = {cmocka_unit_test(a_build_without_the_library_says_so)};
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(times_are_those_of_babeltrace),
		cmocka_unit_test(so_are_those_of_other_tracers),
		cmocka_unit_test(old_and_converted_events_have_ftrace_names),
		cmocka_unit_test(a_stream_that_steps_back_is_read_whole),
		cmocka_unit_test(discarded_events_are_counted),
		cmocka_unit_test(a_trace_is_found_from_its_metadata_or_a_parent),
		cmocka_unit_test(a_sequence_has_the_length_of_its_event),
		cmocka_unit_test(a_sequence_is_a_key_and_can_be_filtered),
		cmocka_unit_test(a_pair_takes_the_names_of_lttng_too),
		cmocka_unit_test(threads_read_at_once),
		cmocka_unit_test(cut_metadata_is_refused),
		cmocka_unit_test(scribbles_give_an_error_or_a_warning),
		cmocka_unit_test(a_cut_stream_gives_its_readable_part),
		cmocka_unit_test(a_stream_with_nothing_readable_is_one_gap),
		cmocka_unit_test(the_cut_streams_of_other_tracers_are_read_too),
		cmocka_unit_test(notes_and_reports_may_lie_beside_the_streams),
		cmocka_unit_test(a_repaired_folder_leaves_nothing_behind),
		cmocka_unit_test(a_dead_task_of_lttng_2_9_14_does_not_sleep),
		cmocka_unit_test(lttng_2_1_2_has_the_barrier_bit),
	};

	return KSL_WITH_CTF ? RUN_IN_SHELL(tests) : RUN_IN_SHELL(without);
}
