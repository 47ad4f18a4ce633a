// SPDX-License-Identifier: LGPL-2.1-only
#include "libcore/base/parallel.h"
#include "libcore/query/explain/batch.h"
#include "libcore/query/filter.h"

#include <stdatomic.h>
#include <stdlib.h>

/* Among fewer samples, a second thread costs more than it saves. */
#define SAMPLES_WORTH_A_THREAD 20000

enum { PARTS, PATHS, SUMS };

struct blame {
	struct ksl_blame result;
	struct ksl_causes causes[SUMS];
	struct ksl_texts texts;
	ksl_progress *progress;
	void *context;
	atomic_bool cancelled;
};

void ksl_blame_free(struct ksl_blame *blame)
{
	struct blame *whole = (struct blame *)blame;

	if (!whole)
		return;
	for (size_t i = 0; i < SUMS; i++)
		ksl_causes_release(&whole->causes[i]);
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

/* Adds up one of the sums over one series. */
struct adder {
	struct blame *blame;
	struct ksl_causes *causes;
	const struct ksl_filter *filter;
	int64_t threshold;
	bool tells_progress; /* only on the caller's own thread */
	double done;
	bool added;
};

static bool goes_on(void *context)
{
	const struct adder *adder = context;
	struct blame *blame = adder->blame;

	if (!blame->cancelled && adder->tells_progress && blame->progress &&
	    !blame->progress(adder->done, blame->context))
		blame->cancelled = true;
	return !blame->cancelled;
}

static void add_samples(size_t thread, void *context)
{
	struct adder *adder = context;
	const struct ksl_filter *filter = adder->filter;
	struct ksl_batch batch;

	adder->tells_progress = !thread;

	bool added = goes_on(adder);

	ksl_batch_init(&batch, adder->causes, goes_on, adder);
	for (size_t i = filter->first; added && i < filter->end; i++) {
		const struct ksl_stored_sample *stored = &filter->series->samples.items[i];

		if (stored->duration >= adder->threshold && ksl_filter_passes(filter, stored)) {
			struct ksl_sample sample = ksl_series_sample(filter->series, i);

			adder->done =
				(double)(i - filter->first) / (double)(filter->end - filter->first);
			added = ksl_batch_add(&batch, &sample);
		}
	}
	adder->added = added && ksl_batch_finish(&batch);
	ksl_batch_release(&batch);
}

/* The paths take longest, so they are the caller's, and theirs is the progress that it hears of. */
static bool add_series(struct blame *blame, const struct ksl_series *series,
		       const struct ksl_selection *selection, int64_t threshold)
{
	struct ksl_filter filter;
	struct ksl_helpers helpers = {0};
	struct adder parts = {.blame = blame,
			      .causes = &blame->causes[PARTS],
			      .filter = &filter,
			      .threshold = threshold},
		     paths = parts;

	paths.causes = &blame->causes[PATHS];
	if (ksl_filter_init(&filter, series, selection)) {
		if (filter.end - filter.first >= SAMPLES_WORTH_A_THREAD)
			ksl_helpers_start(&helpers, 1, add_samples, &parts);
		if (!helpers.count)
			add_samples(0, &parts);
		add_samples(0, &paths);
		ksl_helpers_join(&helpers);
	}
	ksl_filter_release(&filter);
	return parts.added && paths.added;
}

static bool add_tails(struct blame *blame, const struct ksl_series *const *series, size_t count,
		      const struct ksl_selection *selection, int64_t threshold)
{
	blame->result.threshold = INT64_MAX;
	for (size_t i = 0; i < count; i++) {
		int64_t least = threshold;

		if ((least == KSL_ABOVE_P99 && !find_p99(series[i], selection, &least)) ||
		    !add_series(blame, series[i], selection, least))
			return false;
		blame->result.threshold = KSL_MIN(blame->result.threshold, least);
	}
	return true;
}

static struct blame *begin(const struct ksl_analysis *analysis, enum ksl_blame_by by,
			   struct ksl_error *error)
{
	if (!ksl_can_explain(analysis, error))
		return NULL;

	struct blame *blame = calloc(1, sizeof(*blame));

	if (!blame) {
		ksl_no_memory(error);
		return NULL;
	}
	blame->causes[PARTS] = (struct ksl_causes){
		.analysis = analysis,
		.cut = by == KSL_BLAME_BY_FUNCTION ? KSL_CUT_PARTS_BY_FUNCTION : KSL_CUT_PARTS};
	blame->causes[PATHS] = (struct ksl_causes){.analysis = analysis, .cut = KSL_CUT_PATH};
	return blame;
}

/* Frees `blame` unless all its samples were `added`, and it can be ranked. */
static struct ksl_blame *finish(struct blame *blame, bool added, struct ksl_error *error)
{
	struct ksl_blame *result = &blame->result;

	for (size_t i = 0; added && i < SUMS; i++) {
		ksl_causes_rank(&blame->causes[i], &blame->texts);
		added = !blame->causes[i].failed && !blame->texts.failed;
	}
	result->samples = blame->causes->samples;
	result->total = blame->causes->total;
	result->causes = blame->causes[PARTS].ranked.items;
	result->cause_count = blame->causes[PARTS].ranked.count;
	result->root_causes = blame->causes[PATHS].ranked.items;
	result->root_cause_count = blame->causes[PATHS].ranked.count;
	if (added)
		return result;
	if (blame->cancelled)
		ksl_error_set(error, "cancelled");
	else
		ksl_no_room(blame->causes->analysis->system.storage, error);
	ksl_blame_free(result);
	return NULL;
}

struct ksl_blame *ksl_blame_together(const struct ksl_series *const *series, size_t count,
				     const struct ksl_selection *selection, int64_t threshold,
				     enum ksl_blame_by by, ksl_progress *progress, void *context,
				     struct ksl_error *error)
{
	struct blame *blame = begin(series[0]->analysis, by, error);

	if (!blame)
		return NULL;
	blame->progress = progress;
	blame->context = context;
	return finish(blame, add_tails(blame, series, count, selection, threshold), error);
}

struct ksl_blame *ksl_blame_of_sample(const struct ksl_sample *sample, enum ksl_blame_by by,
				      ksl_progress *progress, void *context,
				      struct ksl_error *error)
{
	struct blame *blame = begin(sample->series->analysis, by, error);
	bool added = true;

	if (!blame)
		return NULL;
	blame->progress = progress;
	blame->context = context;
	for (size_t sum = 0; added && sum < SUMS; sum++) {
		struct ksl_batch batch;

		ksl_batch_init(&batch, &blame->causes[sum], goes_on,
			       &(struct adder){.blame = blame, .tells_progress = true});
		added = ksl_batch_add(&batch, sample) && ksl_batch_finish(&batch);
		ksl_batch_release(&batch);
	}
	return finish(blame, added, error);
}

struct ksl_blame *ksl_blame_new(const struct ksl_series *series,
				const struct ksl_selection *selection, int64_t threshold,
				struct ksl_error *error)
{
	return ksl_blame_together(&series, 1, selection, threshold, KSL_BLAME_BY_WAKER, NULL, NULL,
				  error);
}
