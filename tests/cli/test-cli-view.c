// SPDX-License-Identifier: LGPL-2.1-only

/* A script stands in for KernelShark here, and shows what the real one would be given. */
#include "tests/cli/shell.h"
#include "tests/support/dat-writer.h"

/* From a tree whose path has a comma, at which the host would split it. */
#define VIEW                                                                                       \
	"mkdir -p a,b/bin a,b/lib; cp $PROGRAMS/kslatency a,b/bin; "                               \
	"cp -r $PROGRAMS/../libexec a,b; : >a,b/lib/plugin-kslatency.so; "                         \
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

TEST(a_packed_file_keeps_its_name_and_a_member_gets_a_bookmark)
{
	output_of("gzip -1 <$BEFORE >t.dat.gz; tar cf t.tar t.dat.gz");
	assert_contains(output_of(VIEW "t.dat.gz"), "-i t.dat.gz t.dat.gz\n");
	assert_contains(output_of("export XDG_CACHE_HOME=$PWD/cache; " VIEW "t.tar/t.dat.gz"),
			"-t.dat.gz.kslatency-bookmark");
	assert_contains(output_of("cat cache/kslatency/*"), "/t.tar/t.dat.gz");
}

TEST(without_a_trace_the_host_gets_the_plugin_alone)
{
	assert_string_equal(output_of(VIEW),
			    "-p plugin-kslatency.so a,b/lib/plugin-kslatency.so\n");
	assert_contains(output_of(VIEW "-p 'a: job_begin -> job_end'"),
			"pairs a: job_begin -> job_end\n");
}

TEST(kernel_symbols_are_checked_and_handed_over)
{
	output_of("printf 'ffffffff8fe00000 T _text\\nffffffff90c01d32 T _etext\\n' >symbols; "
		  "sed 1d symbols >part");
	assert_contains(output_of(VIEW TEST_TRACES "/perf-sched.data --kallsyms symbols"),
			"kallsyms (here)/symbols\n");
	assert_refused(VIEW TEST_TRACES "/perf-sched.data --kallsyms part", "it lacks _text");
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
	assert_contains(
		output_of(VIEW TEST_TRACES "/sched.txt -p 'b: sched_waking -> sched_switch'"),
		"-i sched.txt");
	assert_refused(VIEW "sched.dat -p 'a: job_begin -> job_end'", "no event");
	assert_refused("echo '{' >bad.json; " VIEW "sched.dat --config bad.json", "line 1");
}

TEST(a_watchs_folder_is_handed_over_with_its_pairs)
{
	const char *expected = "run (here)/run/summary.json\n"
			       "pairs b: sched_waking -> sched_switch\n"
			       "-p plugin-kslatency.so a,b/lib/plugin-kslatency.so\n";

	output_of(
		"mkdir run cut; echo '{\"schema\": \"kslatency/1\"' >cut/summary.json; "
		"kslatency report $BEFORE -p 'b: sched_waking -> sched_switch' -f summary >run/summary.json");
	assert_string_equal(output_of(VIEW "run"), expected);
	assert_string_equal(output_of(VIEW "run/summary.json"), expected);
	assert_refused(VIEW "run $BEFORE", "opens alone");
	assert_refused(VIEW "run --task cyclictest", "without a selection");
	assert_refused(VIEW "cut", "damaged");
}

TEST(a_selection_is_checked_and_handed_over)
{
	assert_contains(
		output_of(
			VIEW
			"$BEFORE $MIX -m irq,block -t 'a b' -t 7 --row \"$(printf 'x\\nrt=1')\" -c 0,2-3 --from 14.5"),
		"selection traces=2;metric=irq;metric=block;task=a b;task=7;row=x\\x0art=1;cpu=0;cpu=2;cpu=3;from=14500000000\n");
	assert_contains(output_of(VIEW "$BEFORE --rt --to 15"),
			"selection traces=1;metric=wakeup;rt=1;to=15000000000\n");
	assert_contains(output_of(VIEW "$BEFORE -t 1 -p 'b: sched_waking -> sched_switch'"),
			"selection traces=1;metric=b;task=1\n");
	assert_refused(VIEW "$BEFORE -m wakup", "did you mean wakeup?");
	assert_refused(VIEW "$BEFORE --from 2 --to 1", "is later than");
	assert_refused(VIEW "$BEFORE --from soon", "--from");
	assert_refused(VIEW "--rt", "a selection needs a trace");
	assert_refused(VIEW "$BEFORE --arch arm", "only goes after");
}

TEST(a_missing_cache_folder_is_made)
{
	output_of("cp $BEFORE first.dat; export KS_USER_CACHE_DIR=$PWD/new/cache; " VIEW
		  "first.dat");
	assert_int_equal(shell("test -d new/cache").status, 0);
}

TEST(what_the_hosts_reader_cannot_take_gets_another_suffix)
{
	output_of("head -c -50000 $BEFORE >cut.dat; cp cut.dat cut.bin; "
		  "cp " TEST_TRACES "/sched.txt text.dat; cp -r " TEST_TRACES "/lttng-scsi .; "
		  "mkdir -p a,b; cp -r $PROGRAMS/../libexec a,b");
	assert_contains(output_of(VIEW "cut.dat cut.bin text.dat lttng-scsi/"),
			"-i cut.dat.trace cut.dat\n"
			"-a cut.bin cut.bin\n"
			"-a text.dat.trace text.dat\n"
			"-a lttng-scsi lttng-scsi\n");
	assert_refused(VIEW "absent.dat", "absent.dat");
}

TEST(so_does_a_sound_file_that_the_hosts_library_refuses)
{
	if (shell("cp " MORE_TRACES "/public/dat/x86_64-amdgpu-option8.dat odd.dat").status)
		skip();
	assert_contains(output_of(VIEW "odd.dat"), "-i odd.dat.trace odd.dat\n");
}

/* Whether libtracecmd has zlib depends on its build, and trace-cmd shows it. */
TEST(a_zlib_file_goes_to_a_reader_that_can_take_it)
{
	struct dat_writer *writer = dat_new((struct dat_machine){.compression = "zlib"});
	int id =
		dat_add_format(writer, "test", "tick",
			       "\tfield:int n;\toffset:8;\tsize:4;\tsigned:1;\n", "\"%d\", REC->n");

	dat_add_event(writer, (struct dat_event){.id = id, .time = 1}, DAT_VALUES({.number = 1}));

	struct dat_file file = dat_finish(writer);

	assert_int_equal(shell("cat %s >zlib.dat", file.path).status, 0);
	dat_file_close(file);
	if (shell("command -v trace-cmd").status)
		skip();
	assert_contains(output_of(VIEW "zlib.dat"), shell("trace-cmd report zlib.dat").status
							    ? "-i zlib.dat.trace "
							    : "-i zlib.dat ");
}

TEST(standard_input_is_copied_for_as_long_as_the_host_runs)
{
	assert_contains(output_of("mkdir spool; export TMPDIR=$PWD/spool; " VIEW "- <$BEFORE"),
			"-i standard-input.dat spool/kslatency-");
	output_of("timeout 30 sh -c 'until rmdir spool; do sleep 0.05; done'");
	assert_refused("DISPLAY=unused kslatency view - </dev/zero",
		       "standard input: not a trace in a known format");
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

TEST(a_plugin_for_another_qt_is_refused)
{
	const char *view = "DISPLAY=unused PATH=/absent::$PWD/qt/bin:$PATH kslatency view $BEFORE";

	output_of("mkdir -p qt/bin qt/lib; cp -r $PROGRAMS/../libexec qt; "
		  "cp $PROGRAMS/kslatency '" STAND_IN "/kernelshark' qt/bin; "
		  "echo '# libQt6Core.so.6' >>qt/bin/kernelshark; "
		  "printf 'libc.so.6\\0libQt5Core.so.5\\0' >qt/lib/plugin-kslatency.so");
	assert_refused(view, "qt/bin/kernelshark uses Qt 6");
	assert_refused(view, "the plugin was built for Qt 5");
	output_of("sed -i s/Qt5/Qt6/ qt/lib/plugin-kslatency.so");
	assert_contains(output_of(view), "-p plugin-kslatency.so");
}

/* Softirqs in a top buffer with pages of 4 KiB, and more in an instance with pages of 32 KiB. */
static struct dat_file mixed_pages(void)
{
	struct dat_writer *writer = dat_new((struct dat_machine){.compression = "zstd"});
	const char *fields = "\tfield:unsigned int vec;\toffset:8;\tsize:4;\tsigned:0;\n";
	int entry = dat_add_format(writer, "irq", "softirq_entry", fields, "\"%u\", REC->vec");
	int leave = dat_add_format(writer, "irq", "softirq_exit", fields, "\"%u\", REC->vec");
	int big = dat_add_buffer(writer, "big", NULL, 32768);

	for (uint64_t i = 0; i < 600; i++) {
		struct dat_event event = {
			.id = entry, .buffer = i % 10 == 5 ? 0 : big, .time = 1000000 + 10000 * i};

		dat_add_event(writer, event, DAT_VALUES({.number = 1}));
		event.id = leave;
		event.time += 1000 + i;
		dat_add_event(writer, event, DAT_VALUES({.number = 1}));
	}
	return dat_finish(writer);
}

TEST(pages_of_two_sizes_go_to_our_reader)
{
	struct dat_file file = mixed_pages();

	assert_int_equal(shell("cat %s >mixed.dat", file.path).status, 0);
	dat_file_close(file);
	assert_contains(output_of(VIEW "mixed.dat"), "-i mixed.dat.trace mixed.dat\n");
	/* The scenarios in KernelShark use a copy. */
	assert_same_output("kslatency events mixed.dat",
			   "kslatency events " TEST_TRACES "/mixed-pages.dat");
}

TEST(so_does_a_recording_with_such_pages)
{
	if (shell("cp " MORE_TRACES "/../cases/mixed-subbuffers.dat real.dat").status)
		skip();
	assert_contains(output_of(VIEW "real.dat"), "-i real.dat.trace real.dat\n");
	assert_int_equal(number_at(json_of("kslatency info -f json real.dat"), "/trace/events"),
			 689);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(the_plugin_comes_first_and_every_path_suits_the_host),
		cmocka_unit_test(a_packed_file_keeps_its_name_and_a_member_gets_a_bookmark),
		cmocka_unit_test(without_a_trace_the_host_gets_the_plugin_alone),
		cmocka_unit_test(kernel_symbols_are_checked_and_handed_over),
		cmocka_unit_test(pairs_and_a_config_are_checked_and_handed_over),
		cmocka_unit_test(a_watchs_folder_is_handed_over_with_its_pairs),
		cmocka_unit_test(a_selection_is_checked_and_handed_over),
		cmocka_unit_test(a_missing_cache_folder_is_made),
		cmocka_unit_test(what_the_hosts_reader_cannot_take_gets_another_suffix),
		cmocka_unit_test(so_does_a_sound_file_that_the_hosts_library_refuses),
		cmocka_unit_test(a_zlib_file_goes_to_a_reader_that_can_take_it),
		cmocka_unit_test(standard_input_is_copied_for_as_long_as_the_host_runs),
		cmocka_unit_test(what_is_missing_is_named),
		cmocka_unit_test(a_plugin_for_another_qt_is_refused),
		cmocka_unit_test(pages_of_two_sizes_go_to_our_reader),
		cmocka_unit_test(so_does_a_recording_with_such_pages),
	};

	return RUN_IN_SHELL(tests);
}
