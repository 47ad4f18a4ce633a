// SPDX-License-Identifier: LGPL-2.1-only
#include "libcore/analysis/analysis.h"

#include <stdlib.h>

uint32_t ksl_series_add_attributes(struct ksl_series *series,
				   const struct ksl_attributes *attributes_id)
{
	uint32_t number =
		ksl_map_add(&series->attribute_ids, attributes_id, sizeof(*attributes_id));

	if (number == series->attributes.count && !KSL_PUSH(series->attributes, *attributes_id))
		return KSL_MAP_NONE;
	return number;
}

void ksl_series_add_open_on(struct ksl_series *series, struct ksl_mark start, int16_t cpu,
			    struct ksl_subject subject)
{
	struct ksl_summary *summary = &series->analysis->summary;

	/* That CPU exists, though it may have left no event. */
	summary->cpus = KSL_MAX(summary->cpus, cpu + 1);
	ksl_series_add_to(series, &series->open_waits, start,
			  ksl_mark_without_event(summary->end, cpu), subject);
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
	const struct ksl_task *task = &series->analysis->tasks.all.items[subject.task];
	struct ksl_mark no_end = {0};

	if (subject.task && (task->ended || task->exiting)) {
		ksl_series_drop(series, start, no_end, subject, KSL_DROP_NEVER_ENDS);
	} else if (task->vanished_at >= start.time) {
		ksl_series_drop(series, start, no_end, subject, KSL_DROP_NO_END);
	} else {
		ksl_series_add_open(series, start, subject);
	}
}

static void add_dropped(struct ksl_series *series, struct ksl_stored_sample interval,
			enum ksl_drop_reason reason)
{
	struct ksl_dropped dropped = {.interval = interval, .reason = (uint8_t)reason};

	if (interval.attributes_id == KSL_MAP_NONE || !KSL_PUSH(series->dropped, dropped))
		series->out_of_memory = true;
}

void ksl_series_drop(struct ksl_series *series, struct ksl_mark start, struct ksl_mark end,
		     struct ksl_subject subject, enum ksl_drop_reason reason)
{
	if (!series->wanted)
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

	if (__builtin_sub_overflow(end.time, start.time, &interval.duration) ||
	    interval.duration < 0)
		interval.duration = 0;
	add_dropped(series, interval, reason);
}

void ksl_series_drop_maybe_open(struct ksl_series *series, struct ksl_mark start,
				struct ksl_subject subject, const char *record)
{
	series->lacks = record;
	ksl_series_drop(series, start,
			ksl_mark_without_event(series->analysis->summary.end, start.cpu), subject,
			KSL_DROP_END_NOT_RECORDED);
}

static void drop_from(struct ksl_series *series, ksl_sample_list *list,
		      ksl_sample_test *is_in_doubt, const void *context,
		      enum ksl_drop_reason reason)
{
	size_t kept = 0;

	for (size_t i = 0; i < list->count; i++) {
		if (is_in_doubt(series, &list->items[i], context))
			add_dropped(series, list->items[i], reason);
		else
			list->items[kept++] = list->items[i];
	}
	list->count = kept;
}

void ksl_series_drop_if(struct ksl_series *series, ksl_sample_test *is_in_doubt,
			const void *context, enum ksl_drop_reason reason)
{
	drop_from(series, &series->samples, is_in_doubt, context, reason);
	drop_from(series, &series->open_waits, is_in_doubt, context, reason);
}

uint64_t ksl_series_count_drops(const struct ksl_series *series, enum ksl_drop_reason reason)
{
	for (size_t i = 0; i < series->drops.count; i++) {
		if (strcmp(series->drops.items[i].reason, ksl_drop_kinds[reason].text) == 0)
			return series->drops.items[i].count;
	}
	return 0;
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
	int cpu = series->kind->gaps == KSL_GAP_ON_OWN_CPU ? sample->end_cpu : KSL_NO_CPU;

	(void)context;
	return ksl_gaps_overlap(&series->analysis->gaps, cpu, sample->end - sample->duration,
				sample->end);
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

/* A gap has its own rule, so what it explains does not count again. */
static bool sum_up_drops(struct ksl_series *series)
{
	uint64_t counts[KSL_DROP_REASONS] = {0};

	for (size_t i = 0; i < series->dropped.count; i++) {
		struct ksl_dropped *dropped = &series->dropped.items[i];

		dropped->weight = (uint8_t)(overlaps_gap(series, &dropped->interval, NULL)
						    ? KSL_DROP_HARMLESS
						    : ksl_drop_kinds[dropped->reason].weight);
		counts[dropped->reason]++;
	}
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

/* Most lists are in order but for a few ties, so only those are sorted unless more is amiss. */
static void sort_by_end(struct ksl_series *series)
{
	struct ksl_stored_sample *samples = series->samples.items;
	size_t count = series->samples.count;

	for (size_t first = 0, next = 1; next <= count; next++) {
		if (next < count && samples[next].end < samples[first].end) {
			qsort_r(samples, count, sizeof(*samples), order_by_end, series);
			return;
		}
		if (next < count && samples[next].end == samples[first].end)
			continue;
		if (next - first > 1)
			qsort_r(samples + first, next - first, sizeof(*samples), order_by_end,
				series);
		first = next;
	}
}

bool ksl_series_finish(struct ksl_series *series)
{
	const struct ksl_analysis *analysis = series->analysis;

	if (analysis->trace->untimed)
		ksl_series_drop_if(series, is_any, NULL, KSL_DROP_UNTIMED);
	if (analysis->summary.gap_count && series->kind->gaps != KSL_GAP_NOWHERE)
		drop_from(series, &series->samples, overlaps_gap, NULL, KSL_DROP_GAP);
	drop_from(series, &series->open_waits, overlaps_gap, NULL, KSL_DROP_GAP);
	if (analysis->lacks_cpus)
		ksl_series_drop_if(series, needs_all_cpus, NULL, KSL_DROP_CPU_MISSING);
	ksl_map_release(&series->attribute_ids);
	if (series->out_of_memory)
		return false;
	if (series->out_of_order)
		sort_by_end(series);
	return sum_up_drops(series);
}

void ksl_series_release(struct ksl_series *series)
{
	free(series->samples.items);
	free(series->open_waits.items);
	free(series->dropped.items);
	free(series->attributes.items);
	free(series->drops.items);
	ksl_map_release(&series->attribute_ids);
	ksl_names_release(&series->rows);
}
