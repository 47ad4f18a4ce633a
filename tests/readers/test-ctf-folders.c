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
	assert_int_equal(reading.lacks_events, !damaged);
	release_reading(&reading);
}

TEST(an_empty_stream_of_the_kernel_lacks_events)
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

TEST(other_files_are_passed_over)
{
	assert_int_equal(symlink(TEST_TRACES "/sched.txt", "trace/notes_1"), 0);
	assert_int_equal(symlink(TEST_TRACES "/etm.data", "trace/perf.data"), 0);
	assert_int_equal(mknod("trace/report.txt", S_IFREG | 0600, 0), 0);

	struct reading reading = read_path(".");

	assert_true(reading.events.count > 0);
	assert_string_equal(ksl_buffer_string(&reading.warnings), "");
	release_reading(&reading);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(an_empty_stream_of_the_kernel_lacks_events),
		cmocka_unit_test(streams_without_metadata_are_damage),
		cmocka_unit_test(other_files_are_passed_over),
	};

	return KSL_WITH_CTF ? cmocka_run_group_tests(tests, make_trace, remove_trace) : 0;
}
