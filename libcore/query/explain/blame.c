// SPDX-License-Identifier: LGPL-2.1-only
#include "libcore/query/explain/blame.h"

#include "libcore/query/explain/causes.h"
#include "libcore/query/filter.h"

#include <stdlib.h>

#define PROGRESS_EVERY 16 /* samples, or groups of spans */

struct blame {
	struct ksl_blame result;
	struct ksl_causes causes;
	struct ksl_texts texts;
	ksl_progress *progress;
	void *context;
	uint64_t steps;
	bool cancelled;
};

void ksl_blame_free(struct ksl_blame *blame)
{
	struct blame *whole = (struct blame *)blame;

	if (!whole)
		return;
	ksl_causes_release(&whole->causes);
	ksl_texts_release(&whole->texts);
	free(whole);
}

static bool find_p99(const struct ksl_series *series, const struct ksl_selection *selection,
		     int64_t *p99)
{
	struct ksl_table *table = ksl_table_new(series, selection, KSL_BY_CPU);

	if (table)
		*p99 = ksl_table_all(table)->percentiles.p99;
	ksl_table_free(table);
	return table != NULL;
}

static bool report(struct blame *blame, double done)
{
	if (blame->progress && ++blame->steps % PROGRESS_EVERY == 0)
		blame->cancelled = !blame->progress(done, blame->context);
	return !blame->cancelled;
}

/* The spans are the second half of the work. */
static bool report_spans(double done, void *blame)
{
	return report(blame, (1 + done) / 2);
}

static bool add_samples(struct blame *blame, const struct ksl_series *series,
			const struct ksl_selection *selection, int64_t threshold)
{
	struct ksl_filter filter;
	bool ready = ksl_filter_init(&filter, series, selection);

	for (size_t i = filter.first; ready && !blame->cancelled && i < filter.end; i++) {
		const struct ksl_stored_sample *stored = &series->samples.items[i];

		if (stored->duration >= threshold && ksl_filter_passes(&filter, stored)) {
			struct ksl_sample sample = ksl_series_sample(series, i);

			ksl_causes_add_outside_spans(&blame->causes, &sample);
			report(blame, (double)(i - filter.first) /
					      (double)(filter.end - filter.first) / 2);
		}
	}
	ksl_filter_release(&filter);
	return ready && !blame->cancelled &&
	       ksl_causes_add_spans(&blame->causes, report_spans, blame);
}

static bool build(struct blame *blame, const struct ksl_series *const *series, size_t count,
		  const struct ksl_selection *selection, int64_t threshold)
{
	struct ksl_blame *result = &blame->result;

	blame->causes.analysis = series[0]->analysis;
	result->threshold = INT64_MAX;
	for (size_t i = 0; i < count; i++) {
		int64_t least = threshold;

		if ((least == KSL_ABOVE_P99 && !find_p99(series[i], selection, &least)) ||
		    !add_samples(blame, series[i], selection, least))
			return false;
		result->threshold = KSL_MIN(result->threshold, least);
	}
	ksl_causes_rank(&blame->causes, &blame->texts);
	result->samples = blame->causes.samples;
	result->total = blame->causes.total;
	result->causes = blame->causes.ranked.items;
	result->cause_count = blame->causes.ranked.count;
	return !blame->causes.failed && !blame->texts.failed;
}

struct ksl_blame *ksl_blame_together(const struct ksl_series *const *series, size_t count,
				     const struct ksl_selection *selection, int64_t threshold,
				     ksl_progress *progress, void *context, struct ksl_error *error)
{
	if (!ksl_can_explain(series[0]->analysis, error))
		return NULL;

	struct blame *blame = calloc(1, sizeof(*blame));

	if (blame) {
		blame->progress = progress;
		blame->context = context;
		if (build(blame, series, count, selection, threshold))
			return &blame->result;
	}
	if (blame && blame->cancelled)
		ksl_error_set(error, "cancelled");
	else
		ksl_no_memory(error);
	ksl_blame_free((struct ksl_blame *)blame);
	return NULL;
}

struct ksl_blame *ksl_blame_new(const struct ksl_series *series,
				const struct ksl_selection *selection, int64_t threshold,
				struct ksl_error *error)
{
	return ksl_blame_together(&series, 1, selection, threshold, NULL, NULL, error);
}
