// SPDX-License-Identifier: LGPL-2.1-only

/* Recorded Perfetto traces, against other readings of them and against their trace.dat twins. */
#include "libcore/base/array.h"
#include "tests/cli/shell.h"

#include <stdlib.h>
#include <string.h>

#define FOLDER MORE_TRACES "/perfetto/"
#define MONORAW " '" TEST_TRACES "/monoraw.pftrace' "
#define LOCK_PAIR                                                                                  \
	"lock: contention_begin(common_pid, lock_addr) -> contention_end(common_pid, lock_addr) first"
/* Each buffer reads the clock by itself, and now and then the emulator stalls between the two. */
#define SKEW 1000000
#define STALL 50000000
/* A timer that was armed before the twin began fires within this time. */
#define MARGIN 200000000

/* The other decoder treats a CPU's first events otherwise, so a few samples may differ. */
static void assert_near(json_object *expected, json_object *measured, int64_t cpus)
{
	int64_t count = number_at(expected, "/count"), total = number_at(expected, "/total");

	assert_in_range(number_at(measured, "/count"), KSL_MAX(count - cpus, 1), count + cpus);
	assert_in_range(number_at(measured, "/total"), total - total / 500, total + total / 500);
	assert_int_equal(number_at(measured, "/min"), number_at(expected, "/min"));
	assert_int_equal(number_at(measured, "/max"), number_at(expected, "/max"));
	if (number_at(measured, "/total") == total)
		assert_true(json_object_equal(at(measured, "/p50"), at(expected, "/p50")) &&
			    json_object_equal(at(measured, "/p99"), at(expected, "/p99")));
}

TEST(recordings_are_as_expected)
{
	skip_without_more_traces();
	json_object_object_foreach(json_of("cat '" FOLDER "expected.json'"), trace, metrics)
	{
		json_object *report = parse_json(
			shell("kslatency report -f json --top 1 '" FOLDER "%s'", trace).out);

		json_object_object_foreach(metrics, metric, expected) assert_near(
			expected,
			at(json_object_object_get(at(report, "/metrics"), metric), "/all"),
			number_at(report, "/trace/cpus"));
	}
}

struct reading {
	struct ksl_trace *trace;
	struct ksl_analysis *analysis;
};

static struct reading read_recording(const char *name, const char *pair_text)
{
	struct ksl_options *options = ksl_options_new();
	struct ksl_pair *pair = pair_text ? ksl_pair_parse(pair_text, NULL) : NULL;
	struct reading reading;
	char path[1024];

	snprintf(path, sizeof(path), FOLDER "recorded/%s", name);
	assert_true(!pair_text || ksl_options_add_pair(options, pair, NULL));
	assert_non_null(reading.trace = ksl_trace_open(path, NULL));
	assert_non_null(reading.analysis = ksl_analyse(reading.trace, options, NULL));
	ksl_options_free(options);
	ksl_pair_free(pair);
	return reading;
}

static void release(struct reading reading)
{
	ksl_analysis_free(reading.analysis);
	ksl_trace_close(reading.trace);
}

static bool are_twins(const struct ksl_sample *a, const struct ksl_sample *b)
{
	int64_t starts = llabs(a->start - b->start), ends = llabs(a->end - b->end);

	return a->pid == b->pid && a->cpu == b->cpu &&
	       (KSL_MIN(starts, ends) <= SKEW || a->duration == b->duration) &&
	       KSL_MAX(starts, ends) <= STALL;
}

/* Of the samples of `series` that lie well within `span`: how many `other` lacks. */
static size_t count_unmatched(const struct ksl_series *series, const struct ksl_series *other,
			      struct ksl_range span, size_t *compared)
{
	size_t unmatched = 0, count = ksl_series_count(other);

	for (size_t i = 0; i < ksl_series_count(series); i++) {
		struct ksl_sample sample = ksl_series_sample(series, i);
		bool is_matched = false;
		size_t at;

		if (sample.start < span.from + MARGIN || sample.end > span.to - STALL)
			continue;
		KSL_BISECT(at, 0, count, ksl_series_sample(other, at).end < sample.end - STALL);
		for (; !is_matched && at < count; at++) {
			struct ksl_sample twin = ksl_series_sample(other, at);

			if (twin.end > sample.end + STALL)
				break;
			is_matched = are_twins(&sample, &twin);
		}
		unmatched += !is_matched;
		++*compared;
	}
	return unmatched;
}

static bool is_keyed_by_address(const char *metric)
{
	return strstr(metric, "timer") || strcmp(metric, "workqueue-delay") == 0 ||
	       strcmp(metric, "lock") == 0;
}

static void assert_agrees(const char *name, const char *twin_name, const char *pair, bool is_whole)
{
	struct reading own = read_recording(name, pair), twin = read_recording(twin_name, pair);
	const struct ksl_summary *span = ksl_analysis_summary(twin.analysis);
	struct ksl_range common = {span->start, span->end};
	size_t compared = 0, faults = 0;

	for (size_t i = 0; i < ksl_analysis_series_count(twin.analysis); i++) {
		const struct ksl_series *truth = ksl_analysis_series(twin.analysis, i);
		const char *metric = ksl_series_metric(truth)->name;
		const struct ksl_series *series =
			ksl_analysis_find_series(own.analysis, metric, NULL);

		/* What is left may be too little to show a period. */
		if (!series && !is_whole && strcmp(metric, "response") == 0)
			continue;
		assert_non_null(series);

		size_t invented = count_unmatched(series, truth, common, &compared);
		size_t missed = is_whole && !is_keyed_by_address(metric)
					? count_unmatched(truth, series, common, &compared)
					: 0;

		if (invented || missed)
			print_error("%s, %s: %zu invented, %zu missed\n", name, metric, invented,
				    missed);
		faults += invented + missed;
	}
	release(own);
	release(twin);
	assert_true(compared > 1000);
	assert_int_equal(faults, 0);
}

TEST(whole_recordings_have_the_samples_of_their_twins)
{
	skip_without_more_traces();
	assert_agrees("twin-compact.pftrace", "twin.dat", NULL, true);
	assert_agrees("twin-plain.pftrace", "twin.dat", NULL, true);
	assert_agrees("twin-deflate.pftrace", "twin.dat", NULL, true);
	assert_agrees("generic-described.pftrace", "generic-twin.dat", LOCK_PAIR, true);
	assert_agrees("generic-old.pftrace", "generic-twin.dat", LOCK_PAIR, true);
}

TEST(lossy_recordings_invent_nothing)
{
	skip_without_more_traces();
	assert_agrees("twin-ring.pftrace", "twin.dat", NULL, false);
	assert_agrees("lost.pftrace", "lost-twin.dat", NULL, false);
	assert_contains(shell("kslatency check --budget 'wakeup.max < 9s' '" FOLDER
			      "recorded/twin-discard.pftrace' 2>&1")
				.out,
			"2 gaps");
}

TEST(a_range_gives_the_events_of_a_whole_walk)
{
	skip_without_more_traces();
	assert_same_output("kslatency events --from 50 --to 51 '" FOLDER
			   "recorded/twin-deflate.pftrace'",
			   "kslatency events '" FOLDER
			   "recorded/twin-deflate.pftrace' | grep -E ' 50\\.[0-9]{9}: '");
}

TEST(a_clip_has_the_same_explanation)
{
	json_object *report = json_of("kslatency report -f json" MONORAW);

	assert_string_equal(text_at(report, "/trace/clock"), "mono_raw");
	assert_int_equal(number_at(report, "/metrics/wakeup/all/max"), 20095469);
	assert_int_equal(length_at(report, "/metrics/wakeup/open"), 0);
	output_of("kslatency clip -m wakeup -o clip.txt" MONORAW);
	assert_same_output("kslatency explain -m wakeup" MONORAW "| grep '^1\\. '",
			   "kslatency explain -m wakeup clip.txt | grep '^1\\. '");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(recordings_are_as_expected),
		cmocka_unit_test(whole_recordings_have_the_samples_of_their_twins),
		cmocka_unit_test(lossy_recordings_invent_nothing),
		cmocka_unit_test(a_range_gives_the_events_of_a_whole_walk),
		cmocka_unit_test(a_clip_has_the_same_explanation),
	};

	return RUN_IN_SHELL(tests);
}
