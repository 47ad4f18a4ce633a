// SPDX-License-Identifier: LGPL-2.1-only

/* Reading a finished series sample by sample. */
#include "libcore/query/grouping.h"

const struct ksl_metric *ksl_series_metric(const struct ksl_series *series)
{
	return &series->kind->metric;
}

size_t ksl_series_count(const struct ksl_series *series)
{
	return series->samples.count;
}

static const struct ksl_event_type *type_at(const struct ksl_series *series, uint16_t index)
{
	return index == KSL_NO_TYPE ? NULL : series->analysis->system.trace->types.items[index];
}

struct ksl_sample ksl_series_expand(const struct ksl_series *series,
				    const struct ksl_stored_sample *stored)
{
	const struct ksl_tasks *tasks = &series->analysis->system.tasks;
	const struct ksl_attributes *attributes_id =
		&series->attributes.items[stored->attributes_id];
	uint32_t task = attributes_id->subject.task;
	int cpu = ksl_sample_cpu(series, stored);
	enum ksl_grouping rows = ksl_grouping_of(series, KSL_BY_ROW);

	return (struct ksl_sample){
		.series = series,
		.index = KSL_NO_SAMPLE,
		.start = stored->end - stored->duration,
		.end = stored->end,
		.duration = stored->duration,
		.row = ksl_group_name(series, rows, ksl_group_of(series, rows, stored)),
		.task = task ? ksl_tasks_name(tasks, task) : NULL,
		.pid = tasks->all.items[task].pid,
		.prio = attributes_id->subject.prio,
		.cpu = cpu,
		.start_cpu = stored->start_cpu,
		.end_cpu = stored->end_cpu,
		.start_event = type_at(series, attributes_id->start_type),
		.end_event = type_at(series, attributes_id->end_type),
		.task_key = task,
		.start_rank = attributes_id->start_rank,
		.end_rank = attributes_id->end_rank,
		.deadline = ksl_deadline_of(series, stored),
	};
}

struct ksl_sample ksl_series_sample(const struct ksl_series *series, size_t index)
{
	struct ksl_sample sample = ksl_series_expand(series, &series->samples.items[index]);

	sample.index = index;
	return sample;
}

size_t ksl_series_seek(const struct ksl_series *series, int64_t time)
{
	size_t index;

	KSL_BISECT(index, 0, series->samples.count, series->samples.items[index].end < time);
	return index;
}

static bool ends_before(const struct ksl_series *series, size_t index, int64_t time, uint64_t order)
{
	const struct ksl_stored_sample *sample = &series->samples.items[index];

	return sample->end < time ||
	       (sample->end == time && ksl_end_order_of(series, sample) < order);
}

size_t ksl_series_ending_at(const struct ksl_series *series, const struct ksl_event *event,
			    size_t *place)
{
	const struct ksl_stored_sample *samples = series->samples.items;
	size_t count = series->samples.count, index = place ? KSL_MIN(*place, count) : 0;
	uint64_t order = ksl_end_order(event->cpu, event->type->index, event->rank);

	index += index < count && samples[index].end < event->time;
	if ((index && samples[index - 1].end >= event->time) ||
	    (index < count && samples[index].end < event->time))
		index = ksl_series_seek(series, event->time);
	if (place)
		*place = index;
	if (index == count || samples[index].end != event->time)
		return KSL_NO_SAMPLE;
	if (index + 1 < count && samples[index + 1].end == event->time)
		KSL_BISECT(index, index, count, ends_before(series, index, event->time, order));
	return index < count && samples[index].end == event->time &&
			       ksl_end_order_of(series, &samples[index]) == order
		       ? index
		       : KSL_NO_SAMPLE;
}

size_t ksl_series_drops(const struct ksl_series *series, const struct ksl_drop **drops)
{
	*drops = series->drops.items;
	return series->drops.count;
}
