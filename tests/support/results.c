// SPDX-License-Identifier: LGPL-2.1-only

/* An analysis as short texts that a test can compare. */
#include "tests/support/script.h"

#include "libcore/base/text.h"

#include <inttypes.h>

static struct ksl_trace *last_trace;
static struct ksl_analysis *last_analysis;
static struct ksl_buffer listing;

struct ksl_trace *open_trace(const char *path)
{
	struct ksl_error error;
	struct ksl_trace *trace = ksl_trace_open(path, &error);

	if (!trace)
		fail_msg("%s", error.message);
	return trace;
}

const struct ksl_analysis *analyse_trace(struct ksl_trace *trace, const struct ksl_options *options)
{
	struct ksl_error error;

	ksl_analysis_free(last_analysis);
	ksl_trace_close(last_trace);
	last_trace = trace;
	last_analysis = ksl_analyse(trace, options, &error);
	if (!last_analysis)
		fail_msg("%s", error.message);
	return last_analysis;
}

const struct ksl_analysis *analyse_script(const char *script)
{
	return analyse_trace(script_trace(script), NULL);
}

const struct ksl_series *series_of(const struct ksl_analysis *analysis, const char *metric)
{
	struct ksl_error error;
	const struct ksl_series *series = ksl_analysis_find_series(analysis, metric, &error);

	if (!series)
		fail_msg("%s", error.message);
	return series;
}

static void list(const char *row, int64_t duration)
{
	ksl_buffer_printf(&listing, "%s%s=%" PRId64, listing.count ? " " : "", row, duration);
}

const char *samples_of(const struct ksl_analysis *analysis, const char *metric)
{
	const struct ksl_series *series = series_of(analysis, metric);

	listing.count = 0;
	for (size_t i = 0; i < ksl_series_count(series); i++)
		list(ksl_series_sample(series, i).row, ksl_series_sample(series, i).duration);
	return ksl_buffer_string(&listing);
}

const char *open_waits_of(const struct ksl_analysis *analysis, const char *metric)
{
	struct ksl_table *table = ksl_table_new(series_of(analysis, metric), NULL, KSL_BY_ROW);
	const struct ksl_open_wait *waits;
	size_t count = ksl_table_open_waits(table, &waits);

	listing.count = 0;
	for (size_t i = 0; i < count; i++)
		list(waits[i].name, waits[i].at_least);
	ksl_table_free(table);
	return ksl_buffer_string(&listing);
}

uint64_t drops_of(const struct ksl_analysis *analysis, const char *metric, const char *reason)
{
	const struct ksl_drop *drops;

	for (size_t i = ksl_series_drops(series_of(analysis, metric), &drops); i--;) {
		if (strcmp(drops[i].reason, reason) == 0)
			return drops[i].count;
	}
	return 0;
}

char *describe_analysis(const struct ksl_analysis *analysis)
{
	char *text;
	size_t length;
	FILE *stream = open_memstream(&text, &length);

	assert_true(ksl_report_write(analysis, &(struct ksl_report){0}, stream, NULL));
	for (size_t i = 0; i < ksl_analysis_series_count(analysis); i++) {
		struct ksl_sample worst;
		size_t count = 1;

		assert_true(
			ksl_series_worst(ksl_analysis_series(analysis, i), NULL, &worst, &count));

		struct ksl_explanation *explanation = count ? ksl_explain(&worst, NULL) : NULL;

		assert_true(!count || ksl_explanation_write(explanation, stream));
		ksl_explanation_free(explanation);
	}
	fclose(stream);
	return text;
}
