/* SPDX-License-Identifier: LGPL-2.1-only */
#include "libcore/metrics/measure.h"

void ksl_series_add_open_on(struct ksl_series *series, struct ksl_mark start, int16_t cpu,
			    struct ksl_subject subject)
{
	ksl_series_add_to(series, &series->open_waits, start,
			  ksl_mark_without_event(series->system->now, cpu), subject);
}

void ksl_series_add_open(struct ksl_series *series, struct ksl_mark start,
			 struct ksl_subject subject)
{
	subject.needs_all_cpus |= series->kind->gaps != KSL_GAP_ON_OWN_CPU;
	ksl_series_add_open_on(series, start, start.cpu, subject);
}

void ksl_add_open_in_thread(struct ksl_series *series, struct ksl_mark start,
			    struct ksl_subject subject)
{
	const struct ksl_task *task = &series->system->tasks.all.items[subject.task];
	struct ksl_mark no_end = {0};

	if (subject.task && (task->ended || task->exiting)) {
		ksl_series_drop(series, start, no_end, subject, KSL_DROP_NEVER_ENDS);
	} else if (task->vanished_at >= start.time) {
		ksl_series_drop(series, start, no_end, subject, KSL_DROP_NO_END);
	} else {
		ksl_series_add_open(series, start, subject);
	}
}

void ksl_series_drop_maybe_open(struct ksl_series *series, struct ksl_mark start,
				struct ksl_subject subject, const char *record)
{
	series->lacks = record;
	ksl_series_drop(series, start, ksl_mark_without_event(series->system->now, start.cpu),
			subject, KSL_DROP_END_NOT_RECORDED);
}
