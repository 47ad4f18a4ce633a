// SPDX-License-Identifier: LGPL-2.1-only

/* Replays what fuzzing found: each file in findings/TARGET/ goes through that target. */
#include "readers/tracedat/unpack.h"
#include "tests/fuzz/scene.h"
#include "tests/fuzz/targets.h"
#include "tests/readers/samples.h"
#include "tests/support/testing.h"

#include <glob.h>
#include <libgen.h>

/* Frees the bytes. */
static bool run(const char *name, struct ksl_buffer bytes)
{
	fuzz_target *target = find_fuzz_target(name);

	assert_non_null(target);

	bool accepted = target((struct ksl_text){bytes.items, bytes.count});

	ksl_buffer_release(&bytes);
	return accepted;
}

TEST(the_seeds_get_past_the_parsers)
{
	assert_true(run("dat", scene_as_dat((struct dat_machine){0})));
	assert_true(run("perf", scene_as_perf((struct dat_machine){0}, (struct perf_style){0})));
	assert_true(run("perfetto", load_file(TEST_TRACES "/monoraw.pftrace")));
	assert_true(run("text", load_file(TEST_TRACES "/wakeup-rt-tracer.txt")));
	assert_true(find_fuzz_target("print")(ksl_text_of("\"%d %s\", REC->n, __get_str(name)")));
}

TEST(no_finding_comes_back)
{
	glob_t found;

	assert_int_equal(glob(FINDINGS "/*/*", 0, NULL, &found), 0);
	for (size_t i = 0; i < found.gl_pathc; i++) {
		char *path = found.gl_pathv[i];
		struct ksl_buffer bytes = load_file(path);

		print_message("%s\n", path);
		run(basename(dirname(path)), bytes);
	}
	globfree(&found);
}

TEST(a_block_gets_no_more_memory_than_it_could_fill)
{
	const uint32_t block[] = {4, 15 << 20, 0}; /* packed size, claimed size, packed bytes */
	struct ksl_scan scan =
		ksl_scan_memory((struct ksl_text){(const char *)block, sizeof(block)}, false);
	struct ksl_unpacker unpacker = {.method = KSL_ZSTD};
	struct ksl_buffer bytes = {0};

	assert_string_equal(ksl_unpack(&unpacker, &scan, SIZE_MAX, &bytes),
			    "a compressed block is damaged");
	assert_int_equal(bytes.capacity, 0);
	ksl_unpacker_release(&unpacker);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(the_seeds_get_past_the_parsers),
		cmocka_unit_test(no_finding_comes_back),
		cmocka_unit_test(a_block_gets_no_more_memory_than_it_could_fill),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
