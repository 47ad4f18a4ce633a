/* SPDX-License-Identifier: LGPL-2.1-only */
#include "libcore/metrics/work.h"

/* Deeper than markers nest, so that unended ones cannot make a look-up slow. */
#define MOST_LEVELS 64

static bool add_list(ksl_work_list *work, const struct ksl_series *series,
		     const ksl_sample_list *list)
{
	for (size_t i = 0; i < list->count; i++) {
		const struct ksl_stored_sample *sample = &list->items[i];
		const struct ksl_subject *subject = ksl_subject_of(series, sample);

		ksl_storage_keep_level_at(series->storage, i);
		if (subject->task &&
		    !KSL_STORE(series->storage, *work,
			       (struct ksl_work){sample->end - sample->duration, sample->end,
						 series->rows.texts.items[subject->row],
						 subject->task, 0}))
			return false;
	}
	return true;
}

bool ksl_work_add(ksl_work_list *work, const struct ksl_series *series)
{
	return add_list(work, series, &series->samples) &&
	       add_list(work, series, &series->open_waits);
}

static int order_outer_first(const void *a, const void *b, void *context)
{
	const struct ksl_work *left = a, *right = b;

	(void)context;
	if (left->task != right->task)
		return KSL_COMPARE(left->task, right->task);
	return left->start != right->start ? KSL_COMPARE(left->start, right->start)
					   : KSL_COMPARE(right->end, left->end);
}

bool ksl_work_index(ksl_work_list *work, struct ksl_storage *storage)
{
	if (!ksl_storage_sort(storage, work->items, work->count, sizeof(*work->items),
			      order_outer_first, NULL))
		return false;
	for (size_t i = 1; i < work->count; i++) {
		uint32_t outer = work->items[i - 1].task == work->items[i].task ? (uint32_t)i : 0;

		ksl_storage_keep_level_at(storage, i);
		while (outer && work->items[outer - 1].end <= work->items[i].start)
			outer = work->items[outer - 1].outer_plus_one;
		work->items[i].outer_plus_one = outer;
	}
	return true;
}

static size_t count_until(const ksl_work_list *work, uint32_t task, int64_t time)
{
	const struct ksl_work *items = work->items;
	size_t at;

	KSL_BISECT(at, 0, work->count,
		   items[at].task < task || (items[at].task == task && items[at].start <= time));
	return at;
}

const struct ksl_work *ksl_work_at(const ksl_work_list *work, uint32_t task, int64_t time)
{
	const struct ksl_work *items = work->items;

	for (size_t level = 0, at = count_until(work, task, time);
	     at && items[at - 1].task == task && level < MOST_LEVELS;
	     level++, at = items[at - 1].outer_plus_one) {
		if (items[at - 1].end > time)
			return &items[at - 1];
	}
	return NULL;
}

int64_t ksl_work_changes_at(const ksl_work_list *work, uint32_t task, int64_t time)
{
	const struct ksl_work *present = ksl_work_at(work, task, time);
	size_t next = count_until(work, task, time);
	int64_t end = present ? present->end : INT64_MAX;

	return next < work->count && work->items[next].task == task
		       ? KSL_MIN(end, work->items[next].start)
		       : end;
}
