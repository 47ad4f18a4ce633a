// SPDX-License-Identifier: LGPL-2.1-only
#include "tests/cli/shell.h"

#include <string.h>

TEST(help_lists_commands_options_and_metrics)
{
	const char *help = output_of("kslatency --help");

	assert_contains(help, "  events  TRACE");
	assert_contains(help, "--task NAME|PID");
	for (size_t i = 0; i < ksl_builtin_metric_count(); i++)
		assert_contains(help, ksl_builtin_metric(i)->summary);
	assert_contains(output_of("kslatency report -h"), "--histogram");
	assert_null(strstr(output_of("kslatency info --help"), "--histogram"));
	assert_same_output("kslatency help events", "kslatency events --help");
	assert_contains(output_of("kslatency --version"), ksl_version());
}

TEST(the_examples_in_the_help_run)
{
	struct outcome outcome =
		shell("cp $BEFORE trace.dat; for command in report events info; do "
		      "kslatency $command --help; done | grep '^  kslatency' | bash -e");

	assert_int_equal(outcome.status, 0);
	assert_string_equal(outcome.err, "");
	assert_contains(outcome.out, "cyclictest");
}

TEST(typos_get_a_suggestion)
{
	assert_refused("kslatency reprot $BEFORE", "did you mean report?");
	assert_refused("kslatency $BEFORE", "did you mean 'kslatency report /");
	assert_refused("kslatency report $BEFORE --metirc=wakeup", "did you mean --metric?");
	assert_refused("kslatency report $BEFORE --metric wakup", "did you mean wakeup?");
	assert_refused("kslatency report $BEFORE --format jsno", "did you mean json?");
	assert_refused("kslatency report $BEFORE --sort totl", "total");
	assert_refused("kslatency report $BEFORE --by cpus", "--by: ");
}

TEST(bad_usage_names_its_cause)
{
	assert_refused("kslatency", "Usage:");
	assert_refused("kslatency report", "a trace is missing");
	assert_refused("kslatency report $BEFORE extra", "'extra' is one argument too many");
	assert_refused("kslatency report $BEFORE --task", "--task needs a value");
	assert_refused("kslatency report $BEFORE --rt=1", "--rt takes no value");
	assert_refused("kslatency report $BEFORE -x", "no option -x");
	assert_refused("kslatency info $BEFORE --top 3", "these commands: report, explain");
	assert_refused("kslatency report $BEFORE --top -1", "--top: '-1'");
	assert_refused("kslatency report $BEFORE --cpu 3-1", "--cpu: '3-1'");
	assert_refused("kslatency report $BEFORE --cpu 0-99999999999999999999", "--cpu: ");
	assert_refused("kslatency report $BEFORE --metric ,", "names no metric");
	assert_refused("kslatency report $BEFORE --from soon", "--from: 'soon'");
	assert_refused("kslatency report $BEFORE --from 15 --to 14", "later than");
}

TEST(bad_files_are_named)
{
	assert_refused("kslatency report absent.dat", "absent.dat");
	assert_refused("echo hello >notes.dat; kslatency info notes.dat", "notes.dat");
	assert_refused(": >empty.dat; kslatency events empty.dat", "empty.dat");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(help_lists_commands_options_and_metrics),
		cmocka_unit_test(the_examples_in_the_help_run),
		cmocka_unit_test(typos_get_a_suggestion),
		cmocka_unit_test(bad_usage_names_its_cause),
		cmocka_unit_test(bad_files_are_named),
	};

	return RUN_IN_SHELL(tests);
}
