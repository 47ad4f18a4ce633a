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
	assert_refused("kslatency report $BEFORE --by $(printf %01100d 0)", "the choices are");
	assert_refused("kslatency report $BEFORE -top 2", "did you mean --top?");
	assert_refused("kslatency report -rt $BEFORE", "did you mean --rt?");
	assert_refused("kslatency report $BEFORE --t 1", "ambiguous; it may be --task, ");
	assert_contains(shell("kslatency report $MIX --row wrte").err, "did you mean write?");
	assert_contains(shell("kslatency report $BEFORE -t 170,171").err, "repeat --task");
	assert_contains(
		shell("kslatency check $BEFORE -t 171 -t cyclictst -b 'wakeup.max < 1s'").err,
		"did you mean cyclictest?");
}

TEST(bad_usage_names_its_cause)
{
	assert_refused("kslatency", "Usage:");
	assert_refused("kslatency report", "a trace is missing");
	assert_refused("kslatency info $BEFORE extra", "'extra' is one argument too many");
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
	assert_refused("kslatency compare - - <$BEFORE", "only one trace can be '-'");
}

TEST(bad_files_are_named)
{
	assert_refused("kslatency report absent.dat", "absent.dat");
	assert_refused("echo hello >notes.dat; kslatency info notes.dat", "notes.dat");
	assert_refused(": >empty.dat; kslatency events empty.dat", "empty.dat");
}

TEST(no_escape_sequence_reaches_the_terminal)
{
	assert_refused("kslatency report $BEFORE --cpu $'\\e[31m'", "'\\x1b[31m'");
	assert_contains(shell("kslatency report $BEFORE -t $'\\e[31m'").err, "'\\x1b[31m'");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(help_lists_commands_options_and_metrics),
		cmocka_unit_test(the_examples_in_the_help_run),
		cmocka_unit_test(typos_get_a_suggestion),
		cmocka_unit_test(bad_usage_names_its_cause),
		cmocka_unit_test(bad_files_are_named),
		cmocka_unit_test(no_escape_sequence_reaches_the_terminal),
	};

	return RUN_IN_SHELL(tests);
}
