// SPDX-License-Identifier: LGPL-2.1-only

/*
 * Level 0 lists the selected samples lane after lane, each lane by time. Every entry of a higher
 * level is the longest of FANOUT entries below it, so a range's longest takes a few steps a level.
 */
#include "libcore/query/filter.h"

#include <stdlib.h>

#define FANOUT_BITS 3
#define FANOUT (1U << FANOUT_BITS)
#define MAX_LEVELS 12

struct span {
	size_t first, end;
};

struct ksl_peaks {
	const struct ksl_stored_sample *samples;
	struct ksl_map lanes; /* from a lane's number to its span of level 0 */
	struct ksl_storage *storage;
	KSL_ARRAY(uint32_t) levels[MAX_LEVELS];
	size_t top;
};

void ksl_peaks_free(struct ksl_peaks *peaks)
{
	if (!peaks)
		return;
	for (size_t level = 0; level < MAX_LEVELS; level++)
		KSL_UNSTORE(peaks->storage, peaks->levels[level]);
	ksl_storage_free(peaks->storage);
	ksl_map_release(&peaks->lanes);
	free(peaks);
}

static int lane_of(const struct ksl_series *series, enum ksl_lanes lanes,
		   const struct ksl_stored_sample *sample)
{
	if (lanes == KSL_LANE_PER_PID)
		return series->analysis->system.tasks.all
			.items[ksl_group_of(series, KSL_BY_TASK, sample)]
			.pid;
	return lanes == KSL_LANE_PER_CPU ? ksl_sample_cpu(series, sample) : 0;
}

/* A sample's lane follows from its CPU or from its attributes, so each of those is looked up once.
 */
struct placing {
	const struct ksl_filter *filter;
	enum ksl_lanes lanes;
	uint32_t *entries_plus_one;
};

/* Each selected sample takes the next place in its lane. Without `members` it is only counted. */
static bool place_samples(struct ksl_peaks *peaks, struct placing placing, uint32_t *members)
{
	const struct ksl_filter *filter = placing.filter;

	for (size_t i = filter->first; i < filter->end; i++) {
		const struct ksl_stored_sample *sample = ksl_scanned_sample(filter->series, i);

		if (!ksl_filter_passes(filter, sample))
			continue;

		uint32_t *entry =
			&placing.entries_plus_one[placing.lanes == KSL_LANE_PER_CPU
							  ? (uint32_t)ksl_sample_cpu(filter->series,
										     sample)
							  : sample->attributes_id];

		if (!*entry) {
			int lane = lane_of(filter->series, placing.lanes, sample);

			*entry = ksl_map_add(&peaks->lanes, &lane, sizeof(lane)) + 1;
		}

		struct span *span = ksl_map_value(&peaks->lanes, *entry - 1);

		if (!span)
			return false;
		if (members)
			members[span->end] = (uint32_t)i;
		span->end++;
	}
	return true;
}

/* Turns each lane's count into an empty span at its place, and returns the sum. */
static size_t lay_out_lanes(struct ksl_peaks *peaks)
{
	size_t total = 0;

	for (uint32_t entry = 0; entry < peaks->lanes.count; entry++) {
		struct span *span = ksl_map_value(&peaks->lanes, entry);
		size_t count = span->end;

		*span = (struct span){total, total};
		total += count;
	}
	return total;
}

static inline size_t longer(const struct ksl_peaks *peaks, size_t best, size_t other)
{
	if (best == KSL_NO_SAMPLE)
		return other;

	int64_t lead = peaks->samples[other].duration - peaks->samples[best].duration;

	return lead > 0 || (lead == 0 && other < best) ? other : best;
}

static bool build_levels(struct ksl_peaks *peaks, size_t count)
{
	while (count > 1) {
		const uint32_t *below = peaks->levels[peaks->top++].items;
		size_t above_count = (count + FANOUT - 1) / FANOUT;

		if (!KSL_STORE_RESERVE(peaks->storage, peaks->levels[peaks->top], above_count))
			return false;

		uint32_t *above = peaks->levels[peaks->top].items;

		for (size_t i = 0; i < count; i++) {
			size_t so_far = i % FANOUT ? above[i / FANOUT] : KSL_NO_SAMPLE;

			above[i / FANOUT] = (uint32_t)longer(peaks, so_far, below[i]);
		}
		count = above_count;
	}
	return true;
}

static bool build(struct ksl_peaks *peaks, const struct ksl_filter *filter, enum ksl_lanes lanes)
{
	size_t keys = KSL_MAX(filter->series->attributes.count,
			      (size_t)filter->series->analysis->summary.cpus);
	struct placing placing = {filter, lanes, ksl_array_new(keys, sizeof(uint32_t))};

	peaks->samples = filter->series->samples.items;
	peaks->storage = ksl_storage_share(filter->series->storage);
	peaks->lanes = KSL_MAP(struct span);

	bool built = placing.entries_plus_one && place_samples(peaks, placing, NULL);

	if (built) {
		size_t count = lay_out_lanes(peaks);

		built = KSL_STORE_RESERVE(peaks->storage, peaks->levels[0], count) &&
			place_samples(peaks, placing, peaks->levels[0].items) &&
			build_levels(peaks, count);
	}
	free(placing.entries_plus_one);
	return built;
}

struct ksl_peaks *ksl_peaks_new(const struct ksl_series *series,
				const struct ksl_selection *selection, enum ksl_lanes lanes)
{
	struct ksl_peaks *peaks = calloc(1, sizeof(*peaks));
	struct ksl_filter filter;
	bool built = ksl_filter_init(&filter, series, selection) && peaks &&
		     build(peaks, &filter, lanes);

	ksl_filter_release(&filter);
	if (built)
		return peaks;
	ksl_peaks_free(peaks);
	return NULL;
}

static size_t longest_in(const struct ksl_peaks *peaks, size_t first, size_t end)
{
	size_t best = KSL_NO_SAMPLE;

	for (size_t level = 0; first < end; level++, first /= FANOUT, end /= FANOUT) {
		while (first < end && first % FANOUT)
			best = longer(peaks, best, peaks->levels[level].items[first++]);
		while (first < end && end % FANOUT)
			best = longer(peaks, best, peaks->levels[level].items[--end]);
	}
	return best;
}

static int64_t end_at(const struct ksl_peaks *peaks, size_t place)
{
	return peaks->samples[peaks->levels[0].items[place]].end;
}

/* The first place that ends at or after `time`. Gallops, since a pixel's samples are few. */
static size_t seek(const struct ksl_peaks *peaks, struct span span, int64_t time)
{
	size_t step = 1, place;

	for (; span.first + step <= span.end && end_at(peaks, span.first + step - 1) < time;
	     step *= 2)
		span.first += step;
	KSL_BISECT(place, span.first, KSL_MIN(span.first + step, span.end),
		   end_at(peaks, place) < time);
	return place;
}

static struct span span_from(const struct ksl_peaks *peaks, int lane, int64_t time)
{
	const struct span *span = ksl_map_get(&peaks->lanes, &lane, sizeof(lane));

	return span ? (struct span){seek(peaks, *span, time), span->end} : (struct span){0};
}

void ksl_peaks_find(const struct ksl_peaks *peaks, int lane, int64_t from, int64_t width,
		    size_t bins, size_t *longest)
{
	struct span rest = span_from(peaks, lane, from);

	for (size_t bin = 0; bin < bins; bin++) {
		if (__builtin_add_overflow(from, width, &from))
			from = INT64_MAX;

		size_t next = seek(peaks, rest, from);

		longest[bin] = longest_in(peaks, rest.first, next);
		rest.first = next;
	}
}

static size_t longest_crossing(const struct ksl_peaks *peaks, size_t level, uint64_t node,
			       struct span span, int64_t time, size_t best)
{
	uint64_t first = KSL_MAX(node << level * FANOUT_BITS, span.first);

	if (first >= KSL_MIN((node + 1) << level * FANOUT_BITS, span.end))
		return best;

	size_t peak = peaks->levels[level].items[node];
	bool can_start_in_time =
		end_at(peaks, (size_t)first) - peaks->samples[peak].duration < time;

	if (!can_start_in_time || longer(peaks, best, peak) != peak)
		return best;
	if (!level)
		return peak;
	for (uint64_t child = node * FANOUT; child < (node + 1) * FANOUT; child++)
		best = longest_crossing(peaks, level - 1, child, span, time, best);
	return best;
}

size_t ksl_peaks_crossing(const struct ksl_peaks *peaks, int lane, int64_t time)
{
	return longest_crossing(peaks, peaks->top, 0, span_from(peaks, lane, time), time,
				KSL_NO_SAMPLE);
}
