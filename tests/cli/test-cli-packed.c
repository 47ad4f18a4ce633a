// SPDX-License-Identifier: LGPL-2.1-only

/* Packed files. libarchive's own bsdtar makes those that GNU tar and gzip cannot. */
#include "libcore/base/array.h"
#include "tests/cli/shell.h"

#define TEXT TEST_TRACES "/sched.txt"
#define CTF TEST_TRACES "/lttng-scsi"
#define CHECK "kslatency check -b 'wakeup.max < 100s' "
#define EVENTS_OF(path) "kslatency events " path " | cksum"

static void assert_unproven(const char *making, const char *cause)
{
	struct outcome outcome = shell("%s >bad && " CHECK "bad", making);

	assert_int_equal(outcome.status, 2);
	assert_contains(outcome.err, "the packed file is cut or damaged");
	assert_contains(outcome.err, cause);
}

TEST(every_packing_gives_the_events_of_the_plain_file)
{
	static const char *const ways[] = {
		"gzip -1 <t.dat",
		"bsdtar -cf - --format raw -J --options compression-level=0 t.dat",
		"bsdtar -cf - --format raw -j t.dat",
		"bsdtar -cf z --format raw --zstd t.dat; cat z",
		"bsdtar -cf - --format zip t.dat",
		"tar cf - t.dat",
		"tar czf - t.dat",
		"gzip -1 <t.dat | gzip -1",
		"(head -c 9000 t.dat | gzip; tail -c +9001 t.dat | gzip -1)",
		"gzip -k1 t.dat && bsdtar -cf - --format zip t.dat.gz",
	};

	output_of("cp $BEFORE t.dat");

	const char *plain = output_of(EVENTS_OF("t.dat"));

	for (size_t i = 0; i < KSL_LENGTH(ways); i++) {
		assert_string_equal(shell("%s >packed && " CHECK "packed", ways[i]).err, "");
		assert_string_equal(output_of(EVENTS_OF("packed")), plain);
		assert_string_equal(output_of("cat packed | " EVENTS_OF("-")), plain);
	}
}

TEST(a_ctf_folder_opens_in_a_tar)
{
	if (!KSL_WITH_CTF)
		skip();
	output_of("cp -r " CTF " session; tar czf ctf.tgz session");
	assert_same_output(EVENTS_OF("ctf.tgz"), EVENTS_OF("session"));
	output_of("cp " TEXT " session; tar cf both.tar session");
	assert_refused("kslatency info both.tar", "They are session/sched.txt, session");
	assert_same_output(EVENTS_OF("both.tar/session/"), EVENTS_OF("session"));
}

TEST(several_traces_are_named_and_one_can_be_chosen)
{
	output_of("mkdir -p in/__MACOSX; cp $BEFORE in/a.dat; cp " TEXT " in/README;"
		  "cp $BEFORE in/__MACOSX/a.dat; echo '# tracer: nop' >in/log; tar cf one.tar in;"
		  "gzip <$MIX >in/b.gz; bsdtar -cf two.zip --format zip in");
	assert_same_output(EVENTS_OF("one.tar"), EVENTS_OF("$BEFORE"));
	assert_refused("kslatency info two.zip",
		       "2 traces; name one, as in two.zip/in/a.dat. They are in/a.dat, in/b.gz");
	assert_same_output(EVENTS_OF("two.zip/in/b.gz"), EVENTS_OF("$MIX"));
	assert_same_output("cat two.zip | " EVENTS_OF("/dev/stdin/in/b.gz"), EVENTS_OF("$MIX"));
	assert_refused("kslatency info two.zip/c.dat", "no such member");
	assert_refused("kslatency info two.zip/..", "no such member");
	assert_refused("kslatency info in/a.dat/x", "Not a directory");
	assert_refused("kslatency report two.zip/in/a.dat -o two.zip", "will not overwrite");
	assert_refused("kslatency report one.tar/in/a.dat -o one.tar", "will not overwrite");
	assert_refused("echo '+++ exited with 0 +++' >s; tar c s | kslatency info -",
		       "no trace in a known format; of s: this is the output of strace");
}

TEST(a_cut_or_damaged_file_proves_nothing)
{
	output_of("cp $BEFORE t.dat; cp " TEXT " t.txt; echo hello >note; gzip <t.txt >t.gz");
	assert_unproven("head -c -100 t.gz", "truncated");
	assert_contains(output_of("kslatency report bad"), "wakeup");
	assert_unproven("(head -c -8 t.gz; printf 1234; tail -c 4 t.gz)", "checksum");
	assert_unproven("tar c -b1 t.dat note | head -c -2048", "its end is missing");
	assert_unproven("tar cf t.tar t.txt; head -c 100000 t.tar", "Truncated");
	assert_unproven("bsdtar -cf t.zip --format zip t.dat; head -c -10 t.zip", "end is missing");
	assert_unproven("bsdtar -cf t.bz2 --format raw -j t.txt; (cat t.bz2; printf B)",
			"follows its end");
	assert_unproven("head -c 30 t.gz", "nothing can be unpacked");
}

TEST(no_member_is_written_outside_and_nothing_stays)
{
	output_of("mkdir -p tmp outside; cp $BEFORE t.dat; echo x >x; ln -s $PWD/outside link;"
		  "mkfifo fifo; tar cf odd.tar t.dat link fifo;"
		  "for name in $PWD/outside/a ../../../../outside/b; do "
		  "tar rPf odd.tar --transform \"s,x,$name,\" x; done");
	assert_same_output("TMPDIR=$PWD/tmp " EVENTS_OF("odd.tar"), EVENTS_OF("t.dat"));
	assert_unproven("tar rf odd.tar --transform s,x,link/c, x; cat odd.tar", "clashes");
	assert_string_equal(output_of("for i in {1..100}; do rmdir tmp && break; sleep 0.05; done;"
				      "test ! -e tmp && ls outside"),
			    "");
}

TEST(limits_are_kept)
{
	assert_refused("head -c 200M /dev/zero >zeros; bsdtar -cf z --format raw --zstd zeros;"
		       "kslatency info z",
		       "more than 500 times its size");
	assert_refused("truncate -s 65G zeros; tar cS zeros | kslatency info -",
		       "more than 64 GiB");
	assert_refused("echo x >n; for i in {1..7}; do tar cf m n; mv m n; done; kslatency info n",
		       "packed more than 6 times");
	assert_refused("mkdir d; yes d | head -n 20001 | tar c -T - | kslatency info -",
		       "more than 20000 files");
}

TEST(near_misses_are_named)
{
	static const char *const cases[][2] = {
		{"           time    cpu  task name     wait time  sch delay   run time\n"
		 "   79371.874569 [0011]  gcc[31949]        0.014      0.000      1.148",
		 "'perf sched timehist'"},
		{"  Task      |   Runtime ms  | Switches | Avg delay ms    |",
		 "'perf sched latency'"},
		{"# Samples: 4K of event cycles\n# Overhead  Command", "'perf report'"},
		{"T: 0 ( 821) P:80 I:1000 C:  100 Min:  2 Act:  3 Avg:  3 Max:  9", "cyclictest"},
		{"# RTLA timerlat histogram", "run rtla with -t"},
		{"12:00:01.000001 execve(\"/bin/true\", [\"true\"], 0x7ffc) = 0", "strace"},
		{"[{\"ph\": \"X\", \"ts\": 1}]", "without ftrace text"},
		{"[10:00:00.000000001] (+0.000001000) vm sched_switch: { cpu_id = 0 }, { a = 1 }",
		 "babeltrace"},
	};

	for (size_t i = 0; i < KSL_LENGTH(cases); i++) {
		struct outcome outcome = shell("echo '%s' | kslatency report -", cases[i][0]);

		assert_int_equal(outcome.status, 2);
		assert_contains(outcome.err, cases[i][1]);
	}
}

TEST(ctf_2_is_read_or_named)
{
	if (!KSL_WITH_CTF)
		skip();
	if (shell("pkg-config --atleast-version=2.1 babeltrace2").status == 0)
		assert_contains(output_of("kslatency events " TEST_TRACES "/../cases/ctf2"),
				"sched_switch");
	else
		assert_refused("kslatency info " TEST_TRACES "/../cases/ctf2/metadata",
			       "--trace-format=ctf-1.8");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(every_packing_gives_the_events_of_the_plain_file),
		cmocka_unit_test(a_ctf_folder_opens_in_a_tar),
		cmocka_unit_test(several_traces_are_named_and_one_can_be_chosen),
		cmocka_unit_test(a_cut_or_damaged_file_proves_nothing),
		cmocka_unit_test(no_member_is_written_outside_and_nothing_stays),
		cmocka_unit_test(limits_are_kept),
		cmocka_unit_test(near_misses_are_named),
		cmocka_unit_test(ctf_2_is_read_or_named),
	};

	return RUN_IN_SHELL(tests);
}
