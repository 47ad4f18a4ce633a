// SPDX-License-Identifier: LGPL-2.1-only
#include "tests/cli/shell.h"

#define CASES TEST_TRACES "/../cases/"

TEST(binder_calls_are_read_from_text)
{
	json_object *binder =
		at(json_of("kslatency report -f json " CASES "binder.txt"), "/metrics/binder");

	assert_string_equal(text_at(binder, "/rows/0/name"), "system_server code 31");
	assert_int_equal(number_at(binder, "/rows/0/max"), 8000000);
	assert_string_equal(text_at(binder, "/rows/1/name"), "system_server code 2 (failed)");
	assert_int_equal(number_at(binder, "/rows/1/max"), 20000);
}

TEST(a_binder_call_is_explained_by_the_thread_that_served_it)
{
	const char *story = output_of("kslatency explain -m binder " CASES "binder.txt | xargs");

	assert_contains(story, "in a binder call to system_server code 31; "
			       "it waited for binder:500_2-502");
	assert_contains(story, "mostly in startActivity");
}

TEST(a_track_marker_ends_in_another_thread)
{
	json_object *rows = at(json_of("kslatency report -f json " CASES "track-markers.txt"),
			       "/metrics/marker/rows");

	assert_int_equal(json_object_array_length(rows), 2);
	assert_string_equal(text_at(rows, "/0/name"), "decode");
	assert_int_equal(number_at(rows, "/0/max"), 20000000);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(binder_calls_are_read_from_text),
		cmocka_unit_test(a_binder_call_is_explained_by_the_thread_that_served_it),
		cmocka_unit_test(a_track_marker_ends_in_another_thread),
	};

	return RUN_IN_SHELL(tests);
}
