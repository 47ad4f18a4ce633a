// SPDX-License-Identifier: LGPL-2.1-only

/* Times each query of the library, for every metric of a trace that is already analysed. */
#include "bench/stopwatch.h"
#include "libcore/base/array.h"

#include <kslatency.h>

#define WORST 10

static double lap(double *start)
{
	double before = *start;

	*start = milliseconds();
	return *start - before;
}

/* The slowest of the worst samples, which are the ones with the most to explain. */
static double time_explanations(const struct ksl_sample *worst, size_t count)
{
	double slowest = 0, start = milliseconds();

	for (size_t i = 0; i < count; i++) {
		ksl_explanation_free(ksl_explain(&worst[i], NULL));

		double taken = lap(&start);

		slowest = KSL_MAX(slowest, taken);
	}
	return slowest;
}

static void time_series(const struct ksl_series *series)
{
	struct ksl_sample worst[WORST];
	size_t count = WORST;
	double start = milliseconds();
	struct ksl_table *table = ksl_table_new(series, NULL, KSL_BY_ROW);

	if (!table)
		return;
	printf("%-16s %9zu %7zu %8.1f", ksl_series_metric(series)->name, ksl_series_count(series),
	       ksl_table_row_count(table), lap(&start));
	ksl_table_sort(table, KSL_SORT_NAME);
	printf(" %8.1f", lap(&start));
	ksl_series_worst(series, NULL, worst, &count);
	printf(" %8.1f", lap(&start));
	ksl_peaks_free(ksl_peaks_new(series, NULL, KSL_LANE_PER_PID));
	printf(" %8.1f", lap(&start));
	ksl_blame_free(ksl_blame_new(series, NULL, ksl_table_all(table)->percentiles.p99, NULL));
	printf(" %8.1f", lap(&start));
	printf(" %8.2f\n", time_explanations(worst, count));
	ksl_table_free(table);
}

int main(int argc, char **argv)
{
	struct ksl_error error = {.message = "usage: bench-queries TRACE"};
	struct ksl_options *options = ksl_options_new();
	double start = milliseconds();
	struct ksl_trace *trace = argc == 2 && options ? ksl_trace_open(argv[1], &error) : NULL;
	struct ksl_analysis *analysis = NULL;

	if (trace) {
		ksl_options_keep_history(options, true);
		analysis = ksl_analyse(trace, options, &error);
	}
	if (analysis) {
		printf("Analysis with history: %.0f ms. Each query, in ms:\n", lap(&start));
		puts("metric             samples    rows    table     sort    worst  markers    blame  explain");
		for (size_t i = 0; i < ksl_analysis_series_count(analysis); i++)
			time_series(ksl_analysis_series(analysis, i));
	} else {
		fprintf(stderr, "%s\n", error.message);
	}
	ksl_analysis_free(analysis);
	ksl_trace_close(trace);
	ksl_options_free(options);
	return !analysis;
}
