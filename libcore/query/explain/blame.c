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

/* The tail of one series, which threads take a batch at a time, once for each sum. */
struct tail {
	struct blame *blame;
	struct ksl_filter filter;
	int64_t threshold;
	struct ksl_helpers helpers;

	pthread_mutex_t lock; /* guards what follows, and the blame's causes */
	size_t next[SUMS];
	bool failed;
};

struct adder {
	struct blame *blame;
	bool tells_progress; /* only on the caller's own thread */
	double done;
	size_t samples[KSL_BATCH_SAMPLES], count;
};

static bool goes_on(void *context)
{
	const struct adder *adder = context;
	struct blame *blame = adder->blame;

	ksl_storage_keep_level(blame->causes->analysis->system.storage);
	if (!blame->cancelled && adder->tells_progress && blame->progress &&
	    !blame->progress(adder->done, blame->context))
		blame->cancelled = true;
	return !blame->cancelled;
}

static bool take_batch(struct tail *tail, size_t sum, struct adder *adder)
{
	const struct ksl_filter *filter = &tail->filter;

	pthread_mutex_lock(&tail->lock);

	size_t next = tail->next[sum];

	if (sum == PATHS && next < filter->end)
		adder->done =
			(double)(next - filter->first) / (double)(filter->end - filter->first);
	for (adder->count = 0; next < filter->end && adder->count < KSL_BATCH_SAMPLES; next++) {
		const struct ksl_stored_sample *stored = ksl_scanned_sample(filter->series, next);

		if (stored->duration >= tail->threshold && ksl_filter_passes(filter, stored))
			adder->samples[adder->count++] = next;
	}
	tail->next[sum] = next;
	pthread_mutex_unlock(&tail->lock);
	return adder->count > 0;
}

static ksl_thread_work add_batches;

/* The caller has the first batch of paths, which may be the only one, and hears of its progress. */
static void start_helpers(struct tail *tail, const struct adder *adder)
{
	size_t all = tail->filter.end - tail->filter.first;
	double batches = adder->count < KSL_BATCH_SAMPLES
				 ? 1
				 : (double)all / (double)(tail->next[PATHS] - tail->filter.first);

	if (all >= SAMPLES_WORTH_A_THREAD)
		ksl_helpers_start(&tail->helpers, (size_t)(SUMS * batches) - 1, add_batches, tail);
}

static void add_sum(struct tail *tail, size_t sum, struct adder *adder)
{
	struct ksl_causes *whole = &tail->blame->causes[sum];
	struct ksl_causes own = {.analysis = whole->analysis, .cut = whole->cut};
	bool added = goes_on(adder), starts_helpers = adder->tells_progress && sum == PATHS;
	struct ksl_batch batch;

	ksl_batch_init(&batch, &own, goes_on, adder);
	for (; added && take_batch(tail, sum, adder); starts_helpers = false) {
		if (starts_helpers)
			start_helpers(tail, adder);
		for (size_t i = 0; added && i < adder->count; i++) {
			struct ksl_sample sample =
				ksl_series_sample(tail->filter.series, adder->samples[i]);

			added = ksl_batch_add(&batch, &sample);
		}
		added = added && ksl_batch_finish(&batch);
	}
	ksl_batch_release(&batch);
	pthread_mutex_lock(&tail->lock);
	ksl_causes_merge(whole, &own);
	tail->failed |= !added;
	pthread_mutex_unlock(&tail->lock);
	ksl_causes_release(&own);
}

/* The paths take longest, so they go first. */
static void add_batches(size_t thread, void *context)
{
	struct tail *tail = context;
	struct adder adder = {.blame = tail->blame, .tells_progress = !thread};

	add_sum(tail, PATHS, &adder);
	add_sum(tail, PARTS, &adder);
}

static bool add_series(struct blame *blame, const struct ksl_series *series,
		       const struct ksl_selection *selection, int64_t threshold)
{
	struct tail tail = {
		.blame = blame, .threshold = threshold, .lock = PTHREAD_MUTEX_INITIALIZER};

	tail.failed = !ksl_filter_init(&tail.filter, series, selection);
	tail.next[PARTS] = tail.next[PATHS] = tail.filter.first;
	if (!tail.failed)
		add_batches(0, &tail);
	ksl_helpers_join(&tail.helpers);
	ksl_filter_release(&tail.filter);
	pthread_mutex_destroy(&tail.lock);
	return !tail.failed;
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
