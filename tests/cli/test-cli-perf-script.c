// SPDX-License-Identifier: LGPL-2.1-only

/* perf script's text, Chrome's JSON, and fields that text prints in shapes of its own. */
#include "libcore/base/array.h"
#include "tests/cli/shell.h"

#define CASE(name) " '" TEST_TRACES "/../cases/" name "'"
#define SCRIPT CASE("perf-script.txt")
#define CHROME CASE("chrome-json.json")
#define VARIED " '" TEST_TRACES "/../fuzz/texts/perf-script.txt'"
#define ESCAPED " '" TEST_TRACES "/../fuzz/texts/chrome.json'"
#define REPORT " | kslatency report - -f json"
#define LIST " | kslatency events - -f json"
#define CHECK " | kslatency check - -b 'wakeup.max < 1s'"
#define NO_LOSS " | grep -v LOST"

static void assert_longest_wakeup(const char *command, int64_t expected)
{
	json_object *report = parse_json(shell("%s" REPORT, command).out);

	assert_int_equal(number_at(report, "/metrics/wakeup/all/max"), expected);
	assert_int_equal(length_at(report, "/trace/warnings"), 0);
}

static void assert_unproven(const char *command, const char *cause)
{
	struct outcome check = shell("%s" CHECK, command);

	assert_int_equal(check.status, 2);
	assert_contains(check.err, cause);
}

TEST(both_wrappings_give_the_wakeup)
{
	assert_longest_wakeup("cat" SCRIPT, 3000000);
	assert_longest_wakeup("cat" CHROME, 3000000);
	assert_longest_wakeup("(echo '```json'; cat" CHROME ")", 3000000);
	assert_longest_wakeup("cat" VARIED NO_LOSS, 3000000);
	assert_longest_wakeup("cat" VARIED NO_LOSS " | expand | sed 's/^/> /'", 3000000);
}

TEST(the_text_of_a_recording_gives_its_numbers)
{
	static const char *const files[] = {"perf-sched", "perf-pipe", "perf-zstd-callchains",
					    "6.1-s390x-sched"};

	for (size_t i = 0; i < KSL_LENGTH(files); i++) {
		struct outcome binary =
			shell("cat '" TEST_TRACES "/%s.data' | tee file.data" REPORT, files[i]);
		json_object *expected = parse_json(binary.out);
		json_object *found = json_of(
			"perf script -f -i file.data --ns --header --show-lost-events" REPORT);

		assert_true(json_object_equal(at(expected, "/metrics"), at(found, "/metrics")));
		assert_int_equal(number_at(expected, "/trace/events"),
				 number_at(found, "/trace/events"));
		assert_int_equal(length_at(found, "/trace/warnings"), 0);
	}
}

TEST(columns_records_and_chains_are_told_apart)
{
	json_object *list = json_of("cat" VARIED LIST);

	assert_int_equal(length_at(list, "/events"), 5);
	assert_string_equal(text_at(list, "/trace/arch"), "x86_64");
	assert_string_equal(text_at(list, "/trace/clock"), "mono");
	assert_string_equal(text_at(list, "/events/0/name"), "my player");
	assert_string_equal(text_at(list, "/events/0/system"), "sched");
	assert_string_equal(text_at(list, "/events/0/fields/callchain"),
			    "__schedule+0x88 0xffffffffc0101010 wait_for_disk+0x14");
	assert_int_equal(number_at(list, "/events/1/pid"), 300);
	assert_string_equal(text_at(list, "/events/1/info"),
			    "comm=my player pid=100 prio=120 target_cpu=000");
	assert_int_equal(number_at(list, "/events/2/pid"), 300);
	assert_int_equal(number_at(list, "/events/2/fields/count"), 16);
	assert_string_equal(text_at(list, "/events/2/fields/callchain"), "do_syscall_64+0x30");
	assert_int_equal(number_at(list, "/events/4/lost"), 7);
}

TEST(a_chain_explains_a_sleep_also_in_a_clip)
{
	output_of("cat" VARIED NO_LOSS " > whole.txt");
	assert_contains(output_of("kslatency explain -m blocked whole.txt"), "wait_for_disk");
	output_of("kslatency clip -m blocked -o clip.txt whole.txt");
	assert_contains(output_of("kslatency explain -m blocked clip.txt"), "wait_for_disk");
}

TEST(ids_of_a_namespace_give_way_to_the_kernels)
{
	assert_same_output("sed 's/ 100 \\[/ 1 [/; s/ 300 \\[/ 3 [/'" SCRIPT LIST,
			   "cat" SCRIPT LIST);
}

TEST(a_partial_recording_proves_nothing)
{
	assert_unproven("sed 's/{ 11, 12 }/{ 11 }/'" VARIED NO_LOSS, "only some CPUs");
	assert_unproven("sed 's/use_clockid/enable_on_exec/'" VARIED NO_LOSS, "only its command");
	assert_unproven("(cat" SCRIPT "; echo 'Processed 9 events and lost 1 chunks!')",
			"--show-lost-events");
	assert_int_equal(number_at(json_of("sed 's/use_clockid/freq/'" VARIED REPORT),
				   "/metrics/wakeup/all/count"),
			 0);
}

TEST(a_break_in_the_switches_is_a_loss_that_perf_did_not_print)
{
	output_of("perf script -f --ns -i '" TEST_TRACES "/perf-sched.data' > whole.txt");
	assert_int_equal(shell("cat whole.txt" CHECK).status, 0);
	assert_unproven("sed 600,700d whole.txt", "--show-lost-events");
	assert_int_equal(
		number_at(json_of("sed 600,700d whole.txt" REPORT), "/metrics/sleep/all/max"),
		15884647);

	json_object *one_task = json_of("grep poller whole.txt" REPORT);

	assert_int_equal(number_at(one_task, "/trace/gaps"), 0);
	assert_int_equal(number_at(one_task, "/metrics/wakeup/all/max"), 3778380);
}

TEST(cut_and_broken_text_is_damage)
{
	assert_unproven("(cat" SCRIPT "; printf '             hog   300 [000]    10.0')", "line 4");
	assert_unproven("sed '/^:-1.*switch/s/prev_pid=300/prev_pid=x/'" VARIED NO_LOSS, "line 24");
	assert_unproven("head -c -3" CHROME, "the JSON is cut short");
	assert_unproven("sed 's/next_comm=player/\\\\q/'" CHROME, "bad escape");
	assert_unproven("sed 's/next_comm=player/\"/'" CHROME, "stray quote");
}

TEST(text_that_cannot_be_measured_says_why)
{
	assert_refused("sed 's/\\[000\\]//'" SCRIPT REPORT, "-F +cpu");
	assert_refused("echo 'hog 300 10.000500: 250000 cycles:u: 4010 main (/hog)'" REPORT,
		       "no tracepoint");
	assert_refused("echo '{\"traceEvents\": []}'" REPORT, "systemTraceEvents");
}

TEST(json_is_unescaped_wherever_its_blocks_end)
{
	for (int padding = 65536 - 260; padding < 65536 - 40; padding += 11) {
		struct outcome list = shell(
			"(head -n 1" ESCAPED "; printf %%%ds; tail -n 2" ESCAPED ")" LIST, padding);

		assert_string_equal(text_at(parse_json(list.out), "/events/0/fields/buf"),
				    "B|1|\"caf\u00e9\"\\x09\\n / \u20ac\U0001f600");
	}
}

static int64_t longest_pair(const char *file, const char *pair)
{
	struct outcome report = shell("kslatency report -f json --pair 'p: %s' %s", pair, file);

	return number_at(parse_json(report.out), "/metrics/p/all/max");
}

TEST(fields_have_their_labels_and_the_names_of_trace_dat)
{
	assert_int_equal(longest_pair(CASE("drm-sched.txt"),
				      "drm_sched_job_run(fence) -> drm_sched_job_done(fence)"),
			 6000000);
	assert_int_equal(longest_pair(CASE("drm-sched.txt"),
				      "drm_sched_job_run(fence_context, fence_seqno) -> "
				      "drm_sched_job_done(fence_context, fence_seqno) by name"),
			 6000000);
	assert_int_equal(
		longest_pair(
			CASE("kvm.txt"),
			"kvm_exit(vcpu_id) if exit_reason != \"HLT\" -> kvm_entry(vcpu_id) by reason"),
		40000);

	json_object *fields = at(json_of("cat" VARIED LIST), "/events/4/fields");

	assert_int_equal(number_at(fields, "/ctrl_id"), 0);
	assert_int_equal(number_at(fields, "/cid"), 4100);
	assert_int_equal(number_at(fields, "/cmdid"), 4100);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(both_wrappings_give_the_wakeup),
		cmocka_unit_test(the_text_of_a_recording_gives_its_numbers),
		cmocka_unit_test(columns_records_and_chains_are_told_apart),
		cmocka_unit_test(a_chain_explains_a_sleep_also_in_a_clip),
		cmocka_unit_test(ids_of_a_namespace_give_way_to_the_kernels),
		cmocka_unit_test(a_partial_recording_proves_nothing),
		cmocka_unit_test(a_break_in_the_switches_is_a_loss_that_perf_did_not_print),
		cmocka_unit_test(cut_and_broken_text_is_damage),
		cmocka_unit_test(text_that_cannot_be_measured_says_why),
		cmocka_unit_test(json_is_unescaped_wherever_its_blocks_end),
		cmocka_unit_test(fields_have_their_labels_and_the_names_of_trace_dat),
	};

	return RUN_IN_SHELL(tests);
}
