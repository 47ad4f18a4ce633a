// SPDX-License-Identifier: LGPL-2.1-only

/* Clips of every kind of sample open in KernelShark's own reader, and in trace-cmd. */
#include "libcore/event/source.h"
#include "tests/support/script.h"
#include "tests/support/testing.h"

#include <libkshark.h>

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define PAIR "commit: jbd2_start_commit -> jbd2_end_commit"

static char clip_path[] = "/tmp/kslatency-clip-XXXXXX.dat";

struct opened {
	struct ksl_options *options;
	struct ksl_trace *trace;
	struct ksl_analysis *analysis;
};

static struct opened open_and_analyse(const char *path)
{
	struct opened opened = {ksl_options_new(), open_trace(path), NULL};
	struct ksl_pair *pair = ksl_pair_parse(PAIR, NULL);

	assert_true(ksl_options_add_pair(opened.options, pair, NULL));
	ksl_pair_free(pair);
	ksl_options_keep_history(opened.options, true);
	opened.analysis = ksl_analyse(opened.trace, opened.options, NULL);
	assert_non_null(opened.analysis);
	return opened;
}

static void release(struct opened opened)
{
	ksl_analysis_free(opened.analysis);
	ksl_trace_close(opened.trace);
	ksl_options_free(opened.options);
}

static void assert_kernelshark_loads(uint64_t events, int64_t end)
{
	struct kshark_context *context = NULL;
	struct kshark_entry **rows = NULL;
	bool has_end = false;

	assert_true(kshark_instance(&context));

	int stream = kshark_open(context, clip_path);

	assert_true(stream >= 0);
	assert_int_equal(kshark_load_entries(context, stream, &rows), events);
	for (size_t row = 0; row < events; row++) {
		has_end |= rows[row]->ts == end;
		free(rows[row]);
	}
	assert_true(has_end);
	free(rows);
	kshark_close(context, stream);
}

static void assert_trace_cmd_prints(uint64_t events)
{
	char command[256];

	snprintf(
		command, sizeof(command),
		"test $(trace-cmd report -Rt %s | grep -c '\\[[0-9]*\\].* [0-9]*\\.[0-9]\\{9\\}: ') = %llu",
		clip_path, (unsigned long long)events);
	assert_int_equal(system(command), 0); /* NOLINT(cert-env33-c) */
}

/* The same sample, as `view` finds it in the clip. */
static struct ksl_sample find_again(const struct opened *clip, const struct ksl_sample *sample)
{
	struct ksl_selection *selection = ksl_selection_new();
	struct ksl_sample found;

	ksl_selection_set_range(selection, sample->end, sample->end);
	assert_true(ksl_selection_add_row(selection, sample->row));

	struct ksl_query *query = ksl_query_new(selection);

	assert_true(ksl_query_add_metric(query, ksl_series_metric(sample->series)->name, NULL));
	assert_true(ksl_query_add_run(query, clip->analysis, NULL));
	assert_true(ksl_query_find_worst(query, &found, NULL));
	ksl_query_free(query);
	ksl_selection_free(selection);
	return found;
}

static void assert_clip_opens(const struct opened *whole, const struct ksl_sample *sample)
{
	FILE *file = fopen(clip_path, "w");
	struct ksl_error error;
	struct ksl_range range;

	assert_non_null(file);
	if (!ksl_clip_sample(whole->trace, whole->options, sample, -1, file, &range, &error))
		fail_msg("%s: %s", ksl_series_metric(sample->series)->name, error.message);
	fclose(file);

	struct opened clip = open_and_analyse(clip_path);
	struct ksl_sample again = find_again(&clip, sample);
	struct ksl_explanation *before = ksl_explain(sample, NULL),
			       *after = ksl_explain(&again, NULL);

	assert_int_equal(again.start, sample->start);
	assert_string_equal(after->sentence, before->sentence);
	assert_int_equal(after->step_count, before->step_count);
	assert_kernelshark_loads(ksl_analysis_summary(clip.analysis)->events, sample->end);
	assert_trace_cmd_prints(ksl_analysis_summary(clip.analysis)->events);
	ksl_explanation_free(before);
	ksl_explanation_free(after);
	release(clip);
}

static bool is_first_of_its_metric(const struct ksl_series *series, char *seen, size_t size)
{
	char name[64];

	snprintf(name, sizeof(name), "<%s>", ksl_series_metric(series)->name);
	if (strstr(seen, name))
		return false;
	strncat(seen, name, size - strlen(seen) - 1);
	return true;
}

TEST(the_worst_sample_of_every_metric)
{
	static const char *const paths[] = {
		TEST_TRACES "/io-mix.dat",	    EXAMPLE_TRACES "/rt-before.dat",
		TEST_TRACES "/6.12-arm64-ipi.dat",  TEST_TRACES "/planted/inversion.dat",
		TEST_TRACES "/planted/reclaim.dat", TEST_TRACES "/chains/locks.dat",
	};
	char seen[1024] = "";

	for (size_t i = 0; i < KSL_LENGTH(paths); i++) {
		struct opened whole = open_and_analyse(paths[i]);

		for (size_t j = 0; j < ksl_analysis_series_count(whole.analysis); j++) {
			const struct ksl_series *series = ksl_analysis_series(whole.analysis, j);
			struct ksl_sample worst;
			size_t count = 1;

			assert_true(ksl_series_worst(series, NULL, &worst, &count));
			if (count && is_first_of_its_metric(series, seen, sizeof(seen)))
				assert_clip_opens(&whole, &worst);
		}
		release(whole);
	}
	assert_contains(seen, "<commit>");
	assert_contains(seen, "<marker>");
}

static void assert_worst_opens(const char *path, const char *metric)
{
	struct opened whole = open_and_analyse(path);
	struct ksl_sample worst;
	size_t count = 1;

	assert_true(ksl_series_worst(ksl_analysis_find_series(whole.analysis, metric, NULL), NULL,
				     &worst, &count));
	assert_int_equal(count, 1);
	assert_clip_opens(&whole, &worst);
	release(whole);
}

TEST(the_samples_of_tracers)
{
	skip_without_more_traces();
	assert_worst_opens(MORE_TRACES "/recorded/timerlat.dat", "timerlat");
	assert_worst_opens(MORE_TRACES "/recorded/function-graph.dat", "function");
}

TEST(an_open_interval)
{
	struct opened whole = open_and_analyse(EXAMPLE_TRACES "/rt-before.dat");
	struct ksl_table *table = ksl_table_new(
		ksl_analysis_find_series(whole.analysis, "sleep", NULL), NULL, KSL_BY_ROW);
	const struct ksl_open_wait *waits;
	size_t count = ksl_table_open_waits(table, &waits);

	assert_true(count > 0);
	assert_clip_opens(&whole, &waits[count / 2].sample);
	ksl_table_free(table);
	release(whole);
}

static char *clip_of_range(struct ksl_trace *trace, struct ksl_range range, size_t *size)
{
	char *bytes = NULL;
	FILE *stream = open_memstream(&bytes, size);

	assert_true(ksl_clip_range(trace, NULL, range, stream, NULL));
	fclose(stream);
	return bytes;
}

TEST(a_reopened_trace_seeks_and_gives_the_same_clip)
{
	static const char *const paths[] = {TEST_TRACES "/io-mix.dat",
					    TEST_TRACES "/perf-sched.data"};

	for (size_t i = 0; i < KSL_LENGTH(paths); i++) {
		struct opened whole = open_and_analyse(paths[i]);
		const struct ksl_summary *summary = ksl_analysis_summary(whole.analysis);
		struct ksl_range range = {(summary->start + summary->end) / 2, summary->end};
		struct ksl_trace *again = ksl_trace_reopen(whole.trace, NULL),
				 *fresh = open_trace(paths[i]);
		size_t size, expected_size;

		assert_true(again->borrows_checkpoints);

		char *clip = clip_of_range(again, range, &size);
		char *expected = clip_of_range(fresh, range, &expected_size);

		assert_int_equal(size, expected_size);
		assert_memory_equal(clip, expected, size);
		free(clip);
		free(expected);
		ksl_trace_close(again);
		ksl_trace_close(fresh);
		release(whole);
	}
}

TEST(a_changed_file_is_read_from_its_start)
{
	struct opened whole = open_and_analyse(TEST_TRACES "/io-mix.dat");
	FILE *file = fopen(clip_path, "w");

	assert_true(
		ksl_clip_range(whole.trace, NULL, (struct ksl_range){0, INT64_MAX}, file, NULL));

	struct opened copy = open_and_analyse(clip_path);

	fputc(0, file);
	fclose(file);

	struct ksl_trace *again = ksl_trace_reopen(copy.trace, NULL);

	assert_null(again->checkpoints);
	ksl_trace_close(again);
	release(copy);
	release(whole);
}

static bool stop_half_way(double done, void *latest)
{
	assert_true(done >= *(double *)latest && done < 1);
	*(double *)latest = done;
	return done < 0.5;
}

TEST(a_cancelled_clip_writes_nothing)
{
	struct opened whole = open_and_analyse(EXAMPLE_TRACES "/rt-before.dat");
	struct ksl_sample sample = ksl_series_sample(ksl_analysis_series(whole.analysis, 0), 100);
	FILE *file = fopen(clip_path, "w");
	struct ksl_error error;
	struct ksl_range range;
	double latest = 0;

	assert_non_null(file);
	ksl_options_set_progress(whole.options, stop_half_way, &latest);
	assert_false(ksl_clip_sample(whole.trace, whole.options, &sample, INT64_MAX, file, &range,
				     &error));
	assert_string_equal(error.message, "cancelled");
	assert_int_equal(ftell(file), 0);
	fclose(file);
	release(whole);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(the_worst_sample_of_every_metric),
		cmocka_unit_test(the_samples_of_tracers),
		cmocka_unit_test(an_open_interval),
		cmocka_unit_test(a_reopened_trace_seeks_and_gives_the_same_clip),
		cmocka_unit_test(a_changed_file_is_read_from_its_start),
		cmocka_unit_test(a_cancelled_clip_writes_nothing),
	};

	if (close(mkstemps(clip_path, strlen(".dat"))) != 0)
		return EXIT_FAILURE;

	int failures = cmocka_run_group_tests(tests, NULL, NULL);

	unlink(clip_path);
	return failures;
}
