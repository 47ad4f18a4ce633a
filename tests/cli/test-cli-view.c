// SPDX-License-Identifier: LGPL-2.1-only

/* A script stands in for KernelShark here, and shows what the real one would be given. */
#include "tests/cli/shell.h"

/* From a tree whose path has a comma, at which the host would split it. */
#define VIEW                                                                                         \
	"mkdir -p a,b/bin a,b/lib; cp $PROGRAMS/kslatency a,b/bin; : >a,b/lib/plugin-kslatency.so; " \
	"PATH='" STAND_IN "':$PATH DISPLAY=unused a,b/bin/kslatency view "

TEST(the_plugin_comes_first_and_every_path_suits_the_host)
{
	output_of("for name in one.dat 'two words.dat' trace.bin; do cp $BEFORE \"$name\"; done");
	assert_string_equal(output_of(VIEW "one.dat 'two words.dat' trace.bin"),
			    "-p plugin-kslatency.so a,b/lib/plugin-kslatency.so\n"
			    "-i one.dat one.dat\n"
			    "-a two_words.dat two words.dat\n"
			    "-a trace.bin.dat trace.bin\n");
}

TEST(pairs_and_a_config_are_checked_and_handed_over)
{
	output_of("cp $BEFORE sched.dat; cp $MIX mix.dat; cp " TEST_TRACES
		  "/../configs/version-1.json c.json");
	assert_contains(
		output_of(
			VIEW
			"sched.dat mix.dat --config c.json -p 'a: jbd2_start_commit ->\njbd2_end_commit' -p 'b: sched_switch -> sched_switch'"),
		"config (here)/c.json\n"
		"pairs a: jbd2_start_commit -> jbd2_end_commit\n"
		"b: sched_switch -> sched_switch\n");
	assert_refused(VIEW "sched.dat -p 'a: job_begin -> job_end'", "no event");
	assert_refused("echo '{' >bad.json; " VIEW "sched.dat --config bad.json", "line 1");
}

TEST(a_missing_cache_folder_is_made)
{
	output_of("cp $BEFORE first.dat; export KS_USER_CACHE_DIR=$PWD/new/cache; " VIEW
		  "first.dat");
	assert_int_equal(shell("test -d new/cache").status, 0);
}

TEST(files_that_would_crash_the_host_are_refused)
{
	assert_refused("head -c -50000 $BEFORE >cut.dat; " VIEW "$BEFORE cut.dat",
		       "'kslatency report' measures the part");
	assert_refused(VIEW "absent.dat", "absent.dat");
}

TEST(what_is_missing_is_named)
{
	assert_refused(
		"env -u DISPLAY -u WAYLAND_DISPLAY -u QT_QPA_PLATFORM kslatency view $BEFORE",
		"needs a display");
	assert_refused("mkdir -p bare/bin; cp $PROGRAMS/kslatency bare/bin; "
		       "DISPLAY=unused bare/bin/kslatency view $BEFORE",
		       "cannot find plugin-kslatency.so");
	assert_refused("mkdir bare/lib; : >bare/lib/plugin-kslatency.so; "
		       "DISPLAY=unused PATH=$PWD/bare bare/bin/kslatency view $BEFORE",
		       "no kernelshark on the PATH");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(the_plugin_comes_first_and_every_path_suits_the_host),
		cmocka_unit_test(pairs_and_a_config_are_checked_and_handed_over),
		cmocka_unit_test(a_missing_cache_folder_is_made),
		cmocka_unit_test(files_that_would_crash_the_host_are_refused),
		cmocka_unit_test(what_is_missing_is_named),
	};

	return RUN_IN_SHELL(tests);
}
