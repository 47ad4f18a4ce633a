// SPDX-License-Identifier: LGPL-2.1-only

/* A recording gives the same numbers as text and as trace.dat. */
#include "tests/cli/shell.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define RECORDED "'" MORE_TRACES "/recorded'/"
#define MICROSECOND 1000
#define RECIPES                                                                                                                                          \
	" --pair 'fsync: ext4_sync_file_enter(common_pid) -> ext4_sync_file_exit(common_pid)'"                                                           \
	" --pair 'commit: jbd2_start_commit(dev, transaction) -> jbd2_end_commit(dev, transaction) by dev'"                                              \
	" --pair 'lock: contention_begin(common_pid, lock_addr) -> contention_end(common_pid, lock_addr) by lock_addr first'"                            \
	" --pair 'scsi: scsi_dispatch_cmd_start(host_no, channel, id, lun, cmnd) -> scsi_dispatch_cmd_done(host_no, channel, id, lun, cmnd) by cmnd[0]'" \
	" --pair 'period: print(common_pid) if buf ~ \"B|*|frame\" -> print(common_pid) if buf ~ \"B|*|frame\"'"

static void need_more_traces(void)
{
	if (access(MORE_TRACES "/recorded", R_OK) != 0)
		skip();
}

static json_object *metrics_of(const char *command, const char *options)
{
	struct outcome report = shell("%s -f json --top 1 %s", command, options);

	assert_int_equal(report.status, 0);
	assert_null(strstr(report.err, "could not be read"));
	return at(parse_json(report.out), "/metrics");
}

static void assert_agree(const char *binary, const char *text, const char *options, int64_t margin)
{
	static const char *const statistics[] = {"/all/min", "/all/p50", "/all/p90", "/all/max"};
	json_object *expected = metrics_of(binary, options), *found = metrics_of(text, options);

	assert_true(json_object_object_length(expected) > 0);
	json_object_object_foreach(expected, name, metric)
	{
		json_object *other = json_object_object_get(found, name);
		int64_t count = number_at(metric, "/all/count");

		if (!other || number_at(other, "/all/count") != count)
			fail_msg("%s: the count of %s differs", text, name);
		for (size_t i = 0; count && i < sizeof(statistics) / sizeof(*statistics); i++) {
			if (llabs(number_at(metric, statistics[i]) -
				  number_at(other, statistics[i])) > margin)
				fail_msg("%s: %s%s differs", text, name, statistics[i]);
		}
	}
}

TEST(trace_cmds_styles_agree_with_the_file)
{
	const char *binary = "kslatency report \"$MIX\"";

	assert_agree(binary, "trace-cmd report -t \"$MIX\" | kslatency report -", "", 0);
	assert_agree(binary, "trace-cmd report -t \"$MIX\" | kslatency report -", RECIPES, 0);
	assert_agree(binary, "trace-cmd report \"$MIX\" | kslatency report -", "", MICROSECOND);
	assert_agree(binary, "trace-cmd report -R \"$MIX\" | kslatency report -", "", MICROSECOND);
	assert_agree(binary, "trace-cmd report -l \"$MIX\" | kslatency report -", "", MICROSECOND);
}

TEST(timers_gaps_and_instances_agree)
{
	assert_agree("kslatency report \"$BEFORE\"",
		     "trace-cmd report -t \"$BEFORE\" | kslatency report -", "", 0);
	assert_agree("kslatency report \"$LOST\"",
		     "trace-cmd report -t \"$LOST\" | kslatency report -", "", 0);
	assert_agree("kslatency report \"$INSTANCES\"",
		     "trace-cmd report -t \"$INSTANCES\" | kslatency report -", "", 0);
}

TEST(the_kernels_styles_agree_with_the_file)
{
	const char *binary = "kslatency report " RECORDED "same-run.dat";

	need_more_traces();
	assert_agree(binary, "kslatency report " RECORDED "same-run.trace.txt", "", MICROSECOND);
	assert_agree(binary, "kslatency report " RECORDED "same-run.tgid.txt", "", MICROSECOND);
	assert_agree(binary, "kslatency report " RECORDED "same-run.noirq.txt", "", MICROSECOND);
	assert_agree(binary, "kslatency report " RECORDED "same-run.latency.txt", "", MICROSECOND);
}

/* Durations from 10 ms on are printed with fewer decimals. */
TEST(function_graphs_agree_with_the_file)
{
	const char *binary = "kslatency report " RECORDED "function-graph.dat";

	need_more_traces();
	assert_agree(binary, "kslatency report " RECORDED "function-graph.txt", "-m function", 10);
	assert_agree(binary, "trace-cmd report " RECORDED "function-graph.dat | kslatency report -",
		     "-m function", 10);
	assert_agree(binary,
		     "trace-cmd report -R " RECORDED "function-graph.dat | kslatency report -",
		     "-m function", 0);
}

TEST(every_line_of_real_traces_is_read)
{
	need_more_traces();
	struct outcome all =
		shell("for file in " RECORDED "*.txt " RECORDED "../public/text/* " RECORDED
		      "../newer/*.txt; do kslatency info \"$file\" || exit; done");

	assert_int_equal(all.status, 0);
	assert_null(strstr(all.err, "could not be read"));
	assert_null(strstr(all.out, "could not be read"));
	assert_null(strstr(all.err, "a number on some lines"));
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(trace_cmds_styles_agree_with_the_file),
		cmocka_unit_test(timers_gaps_and_instances_agree),
		cmocka_unit_test(the_kernels_styles_agree_with_the_file),
		cmocka_unit_test(function_graphs_agree_with_the_file),
		cmocka_unit_test(every_line_of_real_traces_is_read),
	};

	return RUN_IN_SHELL(tests);
}
