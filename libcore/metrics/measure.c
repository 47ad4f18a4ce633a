/* SPDX-License-Identifier: LGPL-2.1-only */
#include "libcore/metrics/measure.h"

void ksl_series_add_open_on(struct ksl_series *series, struct ksl_mark start, int16_t cpu,
			    struct ksl_subject subject)
{
	ksl_series_add_to(series, &series->open_waits, start,
			  ksl_mark_without_event(series->system->now, cpu), subject);
}

static void add_open(struct ksl_series *series, struct ksl_mark start, struct ksl_subject subject)
{
	subject.needs_all_cpus |= series->kind->gaps != KSL_GAP_ON_OWN_CPU;
	ksl_series_add_open_on(series, start, start.cpu, subject);
}

/* With a filter on pids, its end was recorded only if it came in one of those tasks. */
void ksl_series_add_open(struct ksl_series *series, struct ksl_mark start,
			 struct ksl_subject subject)
{
	if (series->system->recording.is_filtered)
		ksl_series_drop_maybe_open(series, start, subject, series->kind->metric.record);
	else
		add_open(series, start, subject);
}

void ksl_add_open_in_thread(struct ksl_series *series, struct ksl_mark start,
			    struct ksl_subject subject)
{
	const struct ksl_task *task = &series->system->tasks.all.items[subject.task];
	struct ksl_mark last_seen =
		ksl_mark_without_event(KSL_MAX(task->last_seen, start.time), start.cpu);

	if (subject.task && (task->ended || task->exiting))
		ksl_series_drop(series, start, last_seen, subject, KSL_DROP_GIVEN_UP);
	else if (task->vanished_at >= start.time)
		ksl_series_drop(series, start, last_seen, subject, KSL_DROP_NO_END);
	else
		add_open(series, start, subject);
}

static bool is_of_filtered_task(const struct ksl_series *series,
				const struct ksl_stored_sample *sample, const void *context)
{
	uint32_t id = ksl_subject_of(series, sample)->task;
	const struct ksl_task *task = &series->system->tasks.all.items[id];

	(void)context;
	return !id || task->jumped || !task->passed_filter;
}

void ksl_series_drop_filtered_tasks(struct ksl_series *series)
{
	if (series->system->recording.is_filtered)
		ksl_series_drop_if(series, is_of_filtered_task, NULL, KSL_DROP_TASK_FILTERED);
}

void ksl_series_drop_all_if_filtered(struct ksl_series *series)
{
	if (series->system->recording.is_filtered)
		ksl_series_drop_all(series, KSL_DROP_TASK_FILTERED);
}

void ksl_series_drop_maybe_open(struct ksl_series *series, struct ksl_mark start,
				struct ksl_subject subject, const char *record)
{
	series->lacks = record;
	ksl_series_drop(series, start, ksl_mark_without_event(series->system->now, start.cpu),
			subject, KSL_DROP_END_NOT_RECORDED);
}
