// SPDX-License-Identifier: LGPL-2.1-only
#include "tests/cli/shell.h"

#define REPORT "kslatency report $BEFORE "
/* Starts in a folder that holds only the file "out". */
#define WITH_OLD_FILE "cd $(mktemp -d -p .); echo old >out; "

TEST(a_file_holds_what_would_be_printed)
{
	assert_same_output(REPORT "-o plain && cat plain", REPORT);
	assert_same_output(REPORT "-o a.json && cat a.json", REPORT "--format json");
	assert_same_output(REPORT "-o a.json -f csv && cat a.json", REPORT "--format csv");
	assert_same_output(REPORT "-o -", REPORT);
}

TEST(the_input_is_never_overwritten)
{
	output_of("cp $BEFORE own.dat; chmod u+w own.dat; ln own.dat hard; ln -s own.dat soft");
	assert_refused("kslatency report own.dat -o ./own.dat", "will not overwrite");
	assert_refused("kslatency events own.dat -o hard", "will not overwrite");
	assert_refused("kslatency info own.dat -o soft", "will not overwrite");
	assert_refused("kslatency info soft -o own.dat", "will not overwrite");
	output_of("cmp own.dat $BEFORE");
}

TEST(modes_are_kept_or_follow_the_umask)
{
	assert_string_equal(output_of(WITH_OLD_FILE "chmod 664 out; umask 027; " REPORT
						    "-o out && " REPORT
						    "-o new && stat -c %a out new"),
			    "664\n640\n");
}

TEST(links_are_followed)
{
	assert_same_output(WITH_OLD_FILE "mkdir in; ln -s ../out in/link; " REPORT
					 "-o in/link && test -L in/link && cat out",
			   REPORT);
	assert_same_output("ln -s later dangling; " REPORT "-o dangling && cat later", REPORT);
	assert_refused("ln -s loop loop; " REPORT "-o loop", "cannot write loop");
}

TEST(streams_are_written_in_place)
{
	assert_same_output(REPORT "-o /dev/stdout | cat", REPORT);
	assert_same_output(WITH_OLD_FILE REPORT "-o /dev/stdout >>out; cat out",
			   "echo old; " REPORT);
	assert_same_output("mkfifo fifo; timeout 60 cat fifo & " REPORT "-o fifo; wait", REPORT);
}

TEST(a_failure_keeps_the_old_file_and_leaves_nothing)
{
	struct outcome full = shell(WITH_OLD_FILE "(ulimit -f 4; " REPORT
						  "-f json -o out); echo $?; ls -A; cat out");

	assert_contains(full.err, "File too large");
	assert_string_equal(full.out, "2\nout\nold\n");
	assert_string_equal(shell(WITH_OLD_FILE REPORT "-m typo -o out; ls -A; cat out").out,
			    "out\nold\n");
	assert_refused(REPORT "-o absent/out", "cannot write absent/out: No such file");
	assert_refused(REPORT "-o .", "Is a directory");
}

TEST(an_interrupt_keeps_the_old_file_and_leaves_nothing)
{
	/* The first warning, written with the output open, meets a pipe that nobody reads. */
	struct outcome outcome =
		shell(WITH_OLD_FILE "exec 3> >(:); wait $!; " REPORT
				    "-t nobody -o out 2>&3; kill -l $?; ls -A; cat out");

	assert_string_equal(outcome.out, "PIPE\nout\nold\n");
}

TEST(a_full_disk_is_an_error)
{
	assert_refused(REPORT ">/dev/full", "No space left");
	assert_refused(REPORT "-o /dev/full", "cannot write /dev/full: No space left");
	assert_refused("kslatency events $BEFORE >/dev/full", "No space left");
	assert_refused("kslatency info $BEFORE -f json >/dev/full", "No space left");
	assert_refused("kslatency --help >/dev/full", "No space left");
}

TEST(no_trace_is_overwritten)
{
	output_of("cp $BEFORE other.dat; cp -r " TEST_TRACES
		  "/{lttng-scsi,perf-sched.data,sched.txt} .; "
		  "chmod -R u+w other.dat lttng-scsi perf-sched.data sched.txt");
	assert_refused("kslatency report - -o sched.txt <sched.txt", "being read as input");
	assert_refused(REPORT "-o other.dat", "it is a trace");
	assert_refused(REPORT "-o perf-sched.data", "it is a trace");
	assert_refused(REPORT "-o lttng-scsi/metadata", "it is a trace");
	assert_refused(REPORT "-o lttng-scsi/k_0", "it is a trace");
	assert_refused(REPORT "-o lttng-scsi/index/k_0.idx", "it is a trace");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_file_holds_what_would_be_printed),
		cmocka_unit_test(the_input_is_never_overwritten),
		cmocka_unit_test(modes_are_kept_or_follow_the_umask),
		cmocka_unit_test(links_are_followed),
		cmocka_unit_test(streams_are_written_in_place),
		cmocka_unit_test(a_failure_keeps_the_old_file_and_leaves_nothing),
		cmocka_unit_test(an_interrupt_keeps_the_old_file_and_leaves_nothing),
		cmocka_unit_test(a_full_disk_is_an_error),
		cmocka_unit_test(no_trace_is_overwritten),
	};

	return RUN_IN_SHELL(tests);
}
