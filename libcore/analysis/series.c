// SPDX-License-Identifier: LGPL-2.1-only
#include "libcore/analysis/analysis.h"

#include <stdlib.h>

uint32_t ksl_series_look_up_owner(struct ksl_series *series, uint32_t row, uint32_t task,
				  int16_t prio, uint16_t start_type, uint16_t end_type)
{
	struct ksl_owner owner = {{row, task, prio}, start_type, end_type};
	uint64_t key[] = {
		(uint64_t)owner.subject.row << 32 | owner.subject.task,
		(uint64_t)(uint16_t)owner.subject.prio << 32 | (uint64_t)owner.start_type << 16 |
			owner.end_type,
	};
	uint32_t number = ksl_map_add(&series->owner_numbers, key, sizeof(key));

	if (number == series->owners.count && !KSL_PUSH(series->owners, owner))
		return KSL_MAP_NONE;
	return number;
}

void ksl_series_add_open_on(struct ksl_series *series, struct ksl_mark start, int16_t cpu,
			    struct ksl_subject subject)
{
	struct ksl_mark end = {series->analysis->summary.end, cpu, KSL_NO_TYPE, true};

	/* That CPU exists, though it may have left no event. */
	series->analysis->summary.cpus = KSL_MAX(series->analysis->summary.cpus, cpu + 1);
	ksl_series_add_to(series, &series->open_waits, start, end, subject);
}

void ksl_series_add_open(struct ksl_series *series, struct ksl_mark start,
			 struct ksl_subject subject)
{
	ksl_series_add_open_on(series, start, start.cpu, subject);
}

void ksl_series_add_cut_off(struct ksl_series *series, struct ksl_mark start,
			    struct ksl_subject subject)
{
	struct ksl_mark end = {series->analysis->summary.end, start.cpu, KSL_NO_TYPE, true};

	ksl_series_drop(series, KSL_DROP_NO_END);
	ksl_series_add_to(series, &series->cut_off, start, end, subject);
}

void ksl_series_drop(struct ksl_series *series, const char *reason)
{
	for (size_t i = 0; i < series->drops.count; i++) {
		if (strcmp(series->drops.items[i].reason, reason) == 0) {
			series->drops.items[i].count++;
			return;
		}
	}
	if (!KSL_PUSH(series->drops, (struct ksl_drop){reason, 1}))
		series->out_of_memory = true;
}

uint32_t ksl_series_row(struct ksl_series *series, struct ksl_text name)
{
	uint32_t row = ksl_names_add(&series->rows, name);

	series->out_of_memory |= row == KSL_MAP_NONE;
	return row;
}

static void drop_overlapping_gaps(struct ksl_series *series, ksl_sample_list *list)
{
	size_t kept = 0;

	for (size_t i = 0; i < list->count; i++) {
		struct ksl_stored_sample sample = list->items[i];
		int cpu = series->kind->gaps == KSL_GAP_ON_OWN_CPU ? sample.end_cpu : KSL_NO_CPU;

		if (!ksl_gaps_overlap(&series->analysis->gaps, cpu, sample.end - sample.duration,
				      sample.end))
			list->items[kept++] = sample;
		else if (list != &series->cut_off) /* those are counted already */
			ksl_series_drop(series, KSL_DROP_GAP);
	}
	list->count = kept;
}

/* A merge sort: it keeps ties in the trace's order, and only scans a list that is in order. */
static bool sort_by_end(struct ksl_stored_sample *samples, size_t count)
{
	size_t half = count / 2, in_order = 1;

	while (in_order < count && samples[in_order - 1].end <= samples[in_order].end)
		in_order++;
	if (in_order >= count)
		return true;
	if (!sort_by_end(samples, half) || !sort_by_end(samples + half, count - half))
		return false;

	struct ksl_stored_sample *left = ksl_array_new(half, sizeof(*left));

	if (!left)
		return false;
	memcpy(left, samples, half * sizeof(*left));
	for (size_t from_left = 0, from_right = half, to = 0; from_left < half; to++) {
		bool right_first =
			from_right < count && samples[from_right].end < left[from_left].end;

		samples[to] = right_first ? samples[from_right++] : left[from_left++];
	}
	free(left);
	return true;
}

bool ksl_series_finish(struct ksl_series *series)
{
	if (series->analysis->trace->untimed) {
		for (; series->samples.count; series->samples.count--)
			ksl_series_drop(series, KSL_DROP_UNTIMED);
		series->open_waits.count = series->cut_off.count = 0;
	}
	if (series->analysis->summary.gap_count && series->kind->gaps != KSL_GAP_NOWHERE) {
		drop_overlapping_gaps(series, &series->samples);
		drop_overlapping_gaps(series, &series->open_waits);
		drop_overlapping_gaps(series, &series->cut_off);
	}
	ksl_map_release(&series->owner_numbers);
	return !series->out_of_memory &&
	       (!series->out_of_order || sort_by_end(series->samples.items, series->samples.count));
}

void ksl_series_release(struct ksl_series *series)
{
	free(series->samples.items);
	free(series->open_waits.items);
	free(series->cut_off.items);
	free(series->owners.items);
	free(series->drops.items);
	ksl_map_release(&series->owner_numbers);
	ksl_names_release(&series->rows);
}
