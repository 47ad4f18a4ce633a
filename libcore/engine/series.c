// SPDX-License-Identifier: LGPL-2.1-only
#include "libcore/engine/series.h"

#include <stdlib.h>

uint32_t ksl_series_add_attributes(struct ksl_series *series,
				   const struct ksl_attributes *attributes)
{
	uint32_t number = ksl_map_add(&series->attribute_ids, attributes, sizeof(*attributes));

	if (number == series->attributes.count && !KSL_PUSH(series->attributes, *attributes))
		return KSL_MAP_NONE;
	return number;
}

bool ksl_series_set_period(struct ksl_series *series, struct ksl_stored_sample *interval,
			   int64_t period)
{
	if (interval->attributes_id == KSL_MAP_NONE)
		return false;

	struct ksl_attributes attributes = series->attributes.items[interval->attributes_id];

	attributes.period = period;
	interval->attributes_id = ksl_series_add_attributes(series, &attributes);
	return interval->attributes_id != KSL_MAP_NONE;
}

void ksl_series_add_job(struct ksl_series *series, ksl_sample_list *list, struct ksl_mark release,
			struct ksl_mark end, struct ksl_subject subject, int64_t period)
{
	size_t index = list->count;

	ksl_series_add_to(series, list, release, end, subject);
	if (list->count > index && !ksl_series_set_period(series, &list->items[index], period)) {
		list->count = index;
		series->out_of_memory = true;
	}
}

static void add_dropped(struct ksl_series *series, struct ksl_stored_sample interval,
			enum ksl_drop_reason reason)
{
	struct ksl_dropped dropped = {.interval = interval, .reason = (uint8_t)reason};

	if (interval.attributes_id == KSL_MAP_NONE ||
	    !KSL_STORE(series->storage, series->dropped, dropped))
		series->out_of_memory = true;
}

void ksl_series_drop(struct ksl_series *series, struct ksl_mark start, struct ksl_mark end,
		     struct ksl_subject subject, enum ksl_drop_reason reason)
{
	if (!series->wanted || series->goes_on)
		return;
	start = start.set ? start : end;
	end = end.set ? end : start;

	struct ksl_mark nowhere = ksl_mark_without_event(0, 0);
	struct ksl_stored_sample interval = {
		.end = end.time,
		.attributes_id = ksl_series_attributes(series, subject, nowhere, nowhere),
		.start_cpu = start.cpu,
		.end_cpu = end.cpu,
	};

	if (!ksl_duration_between(start.time, end.time, &interval.duration))
		interval.duration = 0;
	add_dropped(series, interval, reason);
}

static void drop_from(struct ksl_series *series, ksl_sample_list *list,
		      ksl_sample_test *is_in_doubt, const void *context,
		      enum ksl_drop_reason reason)
{
	size_t kept = 0;

	for (size_t i = 0; i < list->count; i++) {
		ksl_storage_keep_level_at(series->storage, i);
		if (!is_in_doubt(series, &list->items[i], context)) {
			if (kept++ < i) /* what is not written need not go to the disk again */
				list->items[kept - 1] = list->items[i];
		} else if (list == &series->samples ||
			   (list == &series->open_waits && !series->goes_on)) {
			add_dropped(series, list->items[i], reason);
		}
	}
	list->count = kept;
}

void ksl_series_drop_if(struct ksl_series *series, ksl_sample_test *is_in_doubt,
			const void *context, enum ksl_drop_reason reason)
{
	drop_from(series, &series->samples, is_in_doubt, context, reason);
	drop_from(series, &series->open_waits, is_in_doubt, context, reason);
	drop_from(series, &series->start_delays, is_in_doubt, context, reason);
}

uint64_t ksl_series_count_drops(const struct ksl_series *series, enum ksl_drop_reason reason)
{
	for (size_t i = 0; i < series->drops.count; i++) {
		if (strcmp(series->drops.items[i].reason, ksl_drop_kinds[reason].text) == 0)
			return series->drops.items[i].count;
	}
	return 0;
}

uint64_t ksl_series_count_samples(const struct ksl_series *series)
{
	uint64_t count = series->samples.count - series->pools.count;

	for (size_t i = 0; i < series->pools.count; i++)
		count += series->pools.items[i].tally.count;
	return count;
}

uint32_t ksl_series_row(struct ksl_series *series, struct ksl_text name)
{
	uint32_t row = ksl_names_add(&series->rows, name);

	series->out_of_memory |= row == KSL_MAP_NONE;
	return row;
}

static bool overlaps_gap(const struct ksl_series *series, const struct ksl_stored_sample *sample,
			 const void *context)
{
	const struct ksl_lacks *lacks = context;
	int cpu = lacks->gap_reach == KSL_GAP_ON_OWN_CPU ? sample->end_cpu : KSL_NO_CPU;

	(void)series;
	return ksl_gaps_overlap(lacks->gaps, cpu, sample->end - sample->duration, sample->end);
}

static bool needs_all_cpus(const struct ksl_series *series, const struct ksl_stored_sample *sample,
			   const void *context)
{
	(void)context;
	return ksl_subject_of(series, sample)->needs_all_cpus;
}

static bool is_any(const struct ksl_series *series, const struct ksl_stored_sample *sample,
		   const void *context)
{
	(void)series, (void)sample, (void)context;
	return true;
}

void ksl_series_drop_all(struct ksl_series *series, enum ksl_drop_reason reason)
{
	ksl_series_drop_if(series, is_any, NULL, reason);
}

/* A gap has its own rule, so what it explains does not count again. */
static void weigh_drops(struct ksl_series *series, const struct ksl_lacks *lacks)
{
	for (size_t i = 0; i < series->dropped.count; i++) {
		struct ksl_dropped *dropped = &series->dropped.items[i];

		dropped->weight = (uint8_t)(overlaps_gap(series, &dropped->interval, lacks)
						    ? KSL_DROP_HARMLESS
						    : ksl_drop_kinds[dropped->reason].weight);
	}
}

bool ksl_series_sum_up_drops(struct ksl_series *series)
{
	uint64_t counts[KSL_DROP_REASONS] = {0};

	for (size_t i = 0; i < series->dropped.count; i++)
		counts[series->dropped.items[i].reason] +=
			1 + (uint64_t)series->dropped.items[i].repeats;
	for (size_t reason = 0; reason < KSL_DROP_REASONS; reason++) {
		struct ksl_drop drop = {ksl_drop_kinds[reason].text, counts[reason]};

		if (reason + 1 < KSL_DROP_REASONS &&
		    strcmp(drop.reason, ksl_drop_kinds[reason + 1].text) == 0)
			counts[reason + 1] += drop.count;
		else if (drop.count && !KSL_PUSH(series->drops, drop))
			return false;
	}
	return true;
}

static int order_by_end(const void *a, const void *b, void *series)
{
	const struct ksl_stored_sample *left = a, *right = b;

	return left->end != right->end ? KSL_COMPARE(left->end, right->end)
				       : KSL_COMPARE(ksl_end_order_of(series, left),
						     ksl_end_order_of(series, right));
}

/* Samples come almost in order, so few have to move. If many do, a full sort takes over. */
static bool sort_by_end(struct ksl_series *series)
{
	struct ksl_stored_sample *samples = series->samples.items;
	size_t count = series->samples.count, moves = 0;

	for (size_t next = 1; next < count && moves < count; next++) {
		if (samples[next - 1].end < samples[next].end)
			continue;

		struct ksl_stored_sample sample = samples[next];
		size_t at = next;

		for (; at && order_by_end(&samples[at - 1], &sample, series) > 0; at--, moves++)
			samples[at] = samples[at - 1];
		if (at < next)
			samples[at] = sample;
	}
	return moves < count || ksl_storage_sort(series->storage, samples, count, sizeof(*samples),
						 order_by_end, series);
}

bool ksl_series_finish(struct ksl_series *series, const struct ksl_lacks *lacks)
{
	if (lacks->times)
		ksl_series_drop_all(series, KSL_DROP_UNTIMED);
	if (lacks->gaps->reach.count && lacks->gap_reach != KSL_GAP_NOWHERE)
		drop_from(series, &series->samples, overlaps_gap, lacks, KSL_DROP_GAP);
	drop_from(series, &series->open_waits, overlaps_gap, lacks, KSL_DROP_GAP);
	drop_from(series, &series->start_delays, overlaps_gap, lacks, KSL_DROP_GAP);
	if (lacks->cpus)
		ksl_series_drop_if(series, needs_all_cpus, NULL, KSL_DROP_CPU_MISSING);
	ksl_map_release(&series->attribute_ids);
	weigh_drops(series, lacks);
	return !series->out_of_memory && (!series->out_of_order || sort_by_end(series)) &&
	       ksl_series_sum_up_drops(series);
}

/* A summary is never copied. */
static void free_pool(void *pool, struct ksl_contents *contents)
{
	(void)contents;
	ksl_pool_release(pool);
}

void ksl_series_empty(struct ksl_series *series)
{
	series->samples.count = series->open_waits.count = series->dropped.count = 0;
	series->start_delays.count = series->attributes.count = 0;
	series->out_of_order = false;
	ksl_map_release(&series->attribute_ids);
	ksl_map_release(&series->late_armings);
}

void ksl_own_series(struct ksl_contents *contents, struct ksl_series *series)
{
	KSL_OWN_STORED(contents, series->samples);
	KSL_OWN_STORED(contents, series->open_waits);
	KSL_OWN_STORED(contents, series->start_delays);
	KSL_OWN_STORED(contents, series->dropped);
	KSL_OWN_NESTED(contents, series->pools, free_pool);
	KSL_OWN_ARRAY(contents, series->attributes);
	KSL_OWN_ARRAY(contents, series->drops);
	KSL_OWN_ARRAY(contents, series->device_of_row);
	ksl_own_map(contents, &series->attribute_ids);
	ksl_own_map(contents, &series->late_armings);
	ksl_own_names(contents, &series->rows);
	if (!contents->duplicates)
		ksl_patterns_release(&series->row_patterns);
	ksl_own_names(contents, &series->devices);
}
