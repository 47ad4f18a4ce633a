// SPDX-License-Identifier: LGPL-2.1-only

/* CTF folders that lack a part, or have a file too many. */
#include "tests/readers/samples.h"
#include "tests/support/testing.h"

#include <ftw.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#define SCSI TEST_TRACES "/lttng-scsi/"

static char folder[] = "ctf-folders-XXXXXX";

static int make_trace(void **state)
{
	(void)state;
	return !mkdtemp(folder) || chdir(folder) || mkdir("trace", 0700) ||
	       symlink(SCSI "metadata", "trace/metadata") || symlink(SCSI "k_0", "trace/k_0");
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place)
{
	(void)status;
	(void)kind;
	(void)place;
	return remove(path);
}

static int remove_trace(void **state)
{
	(void)state;
	return chdir("..") || nftw(folder, remove_entry, 4, FTW_DEPTH | FTW_PHYS);
}

static void assert_warns(const char *warning, bool damaged)
{
	struct reading reading = read_path(".");

	assert_true(reading.events.count > 0);
	assert_contains(ksl_buffer_string(&reading.warnings), warning);
	assert_int_equal(reading.damaged, damaged);
	release_reading(&reading);
}

TEST(an_empty_stream_is_mentioned)
{
	assert_int_equal(mknod("trace/k_1", S_IFREG | 0600, 0), 0);
	assert_warns("stream trace/k_1 is empty", false);
	assert_int_equal(unlink("trace/k_1"), 0);
}

TEST(streams_without_metadata_are_damage)
{
	assert_int_equal(mkdir("kernel", 0700), 0);
	assert_int_equal(symlink(SCSI "k_1", "kernel/k_1"), 0);
	assert_warns("the streams in kernel/ are left out", true);
	assert_int_equal(unlink("kernel/k_1"), 0);
}

TEST(a_stray_file_is_named)
{
	assert_int_equal(symlink(TEST_TRACES "/sched.txt", "trace/notes.txt"), 0);

	struct reading reading = read_path(".");

	assert_contains(reading.error.message, "notes.txt does not begin as a stream does");
	assert_int_equal(unlink("trace/notes.txt"), 0);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(an_empty_stream_is_mentioned),
		cmocka_unit_test(streams_without_metadata_are_damage),
		cmocka_unit_test(a_stray_file_is_named),
	};

	return KSL_WITH_CTF ? cmocka_run_group_tests(tests, make_trace, remove_trace) : 0;
}
