/* SPDX-License-Identifier: LGPL-2.1-only */

/* Results on the way are those of a trace that ends there, and change nothing that follows. */
#include "tests/support/script.h"
#include "tests/support/thinned.h"

#include <stdlib.h>
#include <string.h>

#define FSYNC "fsync: ext4_sync_file_enter(common_pid) -> ext4_sync_file_exit(common_pid)"

static void assert_same_results(struct ksl_analysis *on_the_way, struct ksl_trace *trace,
				const struct ksl_options *options)
{
	struct ksl_analysis *at_once = ksl_analyse(trace, options, NULL);
	char *found = describe_analysis(on_the_way), *expected = describe_analysis(at_once);

	assert_contains(expected, "\nfsync: ");
	assert_string_equal(found, expected);
	free(found);
	free(expected);
	ksl_analysis_free(on_the_way);
	ksl_analysis_free(at_once);
	ksl_trace_close(trace);
}

TEST(a_pass_gives_results_at_any_time)
{
	struct ksl_trace *whole = open_trace(TEST_TRACES "/io-mix.dat"),
			 *again = open_trace(TEST_TRACES "/io-mix.dat");
	struct ksl_trace *trace = thinned_trace(whole, (struct thinning){0});
	struct ksl_options *options = ksl_options_new();
	struct ksl_pair *pair = ksl_pair_parse(FSYNC, NULL);
	struct ksl_cursor *cursor = ksl_cursor_open(trace, NULL);
	uint64_t seed = 5, events = 0, checks = 0;
	int64_t latest = 0;

	ksl_options_keep_history(options, true);
	ksl_options_set_memory_limit(options, 200000); /* so that a file is copied too */
	assert_true(ksl_options_add_pair(options, pair, NULL));

	struct ksl_pass *pass = ksl_pass_new(trace, options);

	for (const struct ksl_event *event; (event = ksl_cursor_next(cursor));
	     latest = event->time) {
		if (++events > 100 && event->time > latest && !random_below(&seed, 8000)) {
			assert_same_results(
				ksl_pass_results(pass, cursor, NULL),
				thinned_trace(again, (struct thinning){.after = latest}), options);
			checks++;
		}
		assert_true(ksl_pass_add(pass, event));
	}
	assert_true(checks > 2);

	struct ksl_analysis *last = ksl_pass_results(pass, cursor, NULL);

	ksl_pass_free(pass);
	assert_same_results(last, thinned_trace(again, (struct thinning){0}), options);
	ksl_cursor_close(cursor);
	ksl_pair_free(pair);
	ksl_options_free(options);
	ksl_trace_close(trace);
	ksl_trace_close(whole);
	ksl_trace_close(again);
}

int main(void)
{
	const struct CMUnitTest tests[] = {cmocka_unit_test(a_pass_gives_results_at_any_time)};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
