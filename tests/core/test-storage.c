/* SPDX-License-Identifier: LGPL-2.1-only */

/* Results are the same from the temporary file as from memory, and its troubles are told. */
#include "libcore/base/parallel.h"
#include "libcore/base/storage.h"
#include "tests/support/script.h"

#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

#define TRACE TEST_TRACES "/io-mix.dat"
#define LISTS 8

static struct ksl_analysis *analyse_within(struct ksl_trace *trace, size_t limit,
					   struct ksl_error *error)
{
	struct ksl_options *options = ksl_options_new();

	ksl_options_keep_history(options, true);
	ksl_options_set_memory_limit(options, limit);

	struct ksl_analysis *analysis = ksl_analyse(trace, options, error);

	ksl_options_free(options);
	return analysis;
}

TEST(results_do_not_depend_on_the_limit_and_no_file_has_a_name)
{
	char folder[] = "/tmp/kslatency-test-XXXXXX";
	struct ksl_trace *trace = open_trace(TRACE);
	struct ksl_analysis *in_memory = analyse_within(trace, 0, NULL);

	setenv("TMPDIR", mkdtemp(folder), 1);

	struct ksl_analysis *in_file = analyse_within(trace, 1, NULL);
	char *expected = describe_analysis(in_memory), *found = describe_analysis(in_file);
	struct ksl_peaks *peaks =
		ksl_peaks_new(ksl_analysis_series(in_file, 0), NULL, KSL_ONE_LANE);

	assert_int_equal(rmdir(folder), 0);
	assert_string_equal(found, expected);
	assert_int_equal(ksl_analysis_summary(in_file)->warning_count,
			 ksl_analysis_summary(in_memory)->warning_count);
	ksl_analysis_free(in_file);
	ksl_peaks_free(peaks);
	free(found);

	struct ksl_analysis *without_folder = analyse_within(trace, 1, NULL);
	const struct ksl_summary *summary = ksl_analysis_summary(without_folder);

	assert_contains(summary->warnings[summary->warning_count - 1],
			"no temporary file can be made");
	found = describe_analysis(without_folder);
	assert_string_equal(found, expected);
	unsetenv("TMPDIR");
	free(expected);
	free(found);
	ksl_analysis_free(without_folder);
	ksl_analysis_free(in_memory);
	ksl_trace_close(trace);
}

TEST(a_file_that_cannot_grow_is_named_as_the_cause)
{
	struct ksl_trace *trace = open_trace(TRACE);
	struct ksl_error error;
	struct rlimit usual;

	getrlimit(RLIMIT_FSIZE, &usual);
	setrlimit(RLIMIT_FSIZE, &(struct rlimit){1 << 20, usual.rlim_max});

	struct ksl_analysis *analysis = analyse_within(trace, 1, &error);

	setrlimit(RLIMIT_FSIZE, &usual);
	assert_null(analysis);
	assert_contains(error.message, "temporary file in /var/tmp: File too large");
	ksl_trace_close(trace);
}

struct item {
	uint32_t key, place;
};

struct filling {
	struct ksl_storage *storage;
	bool is_right[LISTS];
};

static int order_by_key(const void *a, const void *b, void *context)
{
	(void)context;
	return KSL_COMPARE(((const struct item *)a)->key, ((const struct item *)b)->key);
}

static void fill_and_sort(size_t index, void *context)
{
	struct filling *filling = context;
	KSL_ARRAY(struct item) list = {0};
	uint64_t seed = index, sum = 0;
	uint32_t count = 1200000U >> 2 * index;
	bool is_right = true;

	for (uint32_t place = 0; is_right && place < count; place++) {
		is_right = KSL_STORE(filling->storage, list,
				     (struct item){(uint32_t)random_below(&seed, 1000), place});
		sum += place;
	}
	is_right = is_right && ksl_storage_sort(filling->storage, list.items, list.count,
						sizeof(struct item), order_by_key, NULL);
	for (size_t i = 0; is_right && i < list.count; i++) {
		const struct item *item = &list.items[i];

		is_right = !i || item[-1].key < item->key ||
			   (item[-1].key == item->key && item[-1].place < item->place);
		sum -= item->place;
	}
	filling->is_right[index] = is_right && !sum;
	KSL_UNSTORE(filling->storage, list);
}

TEST(arrays_of_any_size_grow_and_sort_side_by_side)
{
	struct filling filling = {ksl_storage_new(100000), {false}};

	ksl_in_parallel(LISTS, fill_and_sort, &filling);
	for (size_t i = 0; i < LISTS; i++)
		assert_true(filling.is_right[i]);
	ksl_storage_free(filling.storage);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(results_do_not_depend_on_the_limit_and_no_file_has_a_name),
		cmocka_unit_test(a_file_that_cannot_grow_is_named_as_the_cause),
		cmocka_unit_test(arrays_of_any_size_grow_and_sort_side_by_side),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
