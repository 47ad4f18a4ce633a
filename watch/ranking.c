// SPDX-License-Identifier: LGPL-2.1-only

/* Decides which samples have a clip. */
#include "libcore/query/filter.h"
#include "watch/clips.h"

#include <stdlib.h>

/* Something is open at any moment. What is younger than this will be seen again soon enough. */
#define SHORTEST_HANG 100000000

struct candidate {
	const struct ksl_series *series;
	const struct ksl_stored_sample *stored;
};

struct round {
	struct ksl_clips *clips;
	const struct ksl_watch_settings *settings;
	bool is_last;
	KSL_ARRAY(struct candidate) candidates;
};

static int64_t duration_of(const struct ksl_clip *clip)
{
	return clip->caught.end - clip->caught.start;
}

/* Of two equal samples, the earlier is kept. */
static int64_t shortest_to_rank(const struct round *round)
{
	const ksl_clip_list *ranked = &round->clips->ranked;

	return ranked->count < round->settings->keep
		       ? round->settings->above
		       : duration_of(ranked->items[ranked->count - 1]) + 1;
}

/* ---- Candidates ---- */

static bool add_candidates(struct round *round, const struct ksl_filter *filter,
			   const struct ksl_stored_sample *stored, size_t count, int64_t shortest)
{
	for (size_t i = 0; i < count; i++) {
		if (stored[i].duration >= shortest && ksl_filter_passes(filter, &stored[i]) &&
		    !KSL_PUSH(round->candidates, (struct candidate){filter->series, &stored[i]}))
			return false;
	}
	return true;
}

static bool add_series(struct round *round, const struct ksl_series *series)
{
	/* A hang that has a clip may end without growing. */
	int64_t shortest = KSL_MAX(shortest_to_rank(round) - 1, round->settings->above);
	struct ksl_filter filter;
	bool added = ksl_filter_init(&filter, series, round->settings->selection) &&
		     (filter.first == filter.end ||
		      add_candidates(round, &filter, series->samples.items + filter.first,
				     filter.end - filter.first, shortest)) &&
		     add_candidates(round, &filter, series->open_waits.items,
				    filter.reaches_trace_end ? series->open_waits.count : 0,
				    round->is_last ? shortest : KSL_MAX(shortest, SHORTEST_HANG));

	ksl_filter_release(&filter);
	return added;
}

static bool is_watched(const struct ksl_watch_settings *settings, const struct ksl_series *series)
{
	for (size_t i = 0; i < settings->metric_count; i++) {
		if (strcasecmp(settings->metrics[i], ksl_series_metric(series)->name) == 0)
			return true;
	}
	return !settings->metric_count;
}

static int order_worst_first(const void *a, const void *b)
{
	const struct candidate *left = a, *right = b;

	if (left->stored->duration != right->stored->duration)
		return KSL_COMPARE(right->stored->duration, left->stored->duration);
	return left->stored->end != right->stored->end
		       ? KSL_COMPARE(left->stored->end, right->stored->end)
		       : KSL_COMPARE(left->series, right->series);
}

/* ---- The ranking ---- */

/*
 * Whether a milder interval is part of the spike in a clip. It overlaps what the clip holds, and
 * shares its task or its CPU, or starts or ends with it, as when the whole machine stalls.
 */
static bool is_same_spike(const struct ksl_clip *worse, const struct ksl_caught *milder)
{
	const struct ksl_caught *own = &worse->caught;
	int64_t duration = milder->end - milder->start;

	if (milder->start >= worse->cut.held.to || milder->end <= worse->cut.held.from)
		return false;
	return milder->cpu == own->cpu || (milder->pid == own->pid && own->pid > 0) ||
	       llabs(milder->start - own->start) < duration ||
	       (!milder->is_open && !own->is_open && llabs(milder->end - own->end) < duration);
}

static bool is_in_worse_clip(const ksl_clip_list *ranked, const struct ksl_sample *sample)
{
	struct ksl_caught milder = {.pid = sample->pid,
				    .cpu = sample->cpu,
				    .start = sample->start,
				    .end = sample->end,
				    .is_open = !sample->end_event};

	for (size_t i = 0; i < ranked->count && duration_of(ranked->items[i]) >= sample->duration;
	     i++) {
		if (is_same_spike(ranked->items[i], &milder))
			return true;
	}
	return false;
}

/* Moves a clip up past all that are milder, and returns its rank. */
static size_t raise_clip(struct ksl_clips *clips, size_t rank)
{
	struct ksl_clip **items = clips->ranked.items, *clip = items[rank];

	for (; rank && duration_of(items[rank - 1]) < duration_of(clip); rank--) {
		items[rank] = items[rank - 1];
		clips->has_changed = true;
	}
	items[rank] = clip;
	return rank;
}

/* After a new clip has been put at `rank`. */
static void settle_new_clip(const struct round *round, size_t rank)
{
	ksl_clip_list *ranked = &round->clips->ranked;
	size_t count = raise_clip(round->clips, rank) + 1;
	const struct ksl_clip *worse = ranked->items[count - 1];

	for (size_t i = count; i < ranked->count; i++) {
		struct ksl_clip *clip = ranked->items[i];

		if (count < round->settings->keep && !is_same_spike(worse, &clip->caught))
			ranked->items[count++] = clip;
		else
			ksl_clips_discard(round->clips, clip);
	}
	ranked->count = count;
	round->clips->has_changed = true;
}

/* A hang is cut again each time that it has doubled, and when it ends. */
static bool is_worth_cutting_again(const struct ksl_clips *clips, const struct ksl_clip *clip,
				   const struct ksl_sample *sample)
{
	int64_t held = clip->cut.held.to - sample->start;

	return !clip->is_last_cut && (sample->end_event || sample->duration / 2 >= held) &&
	       ksl_can_cut_whole(&clips->cutter, sample);
}

static bool follow_hang(const struct round *round, size_t rank, const struct ksl_sample *sample,
			struct ksl_error *error)
{
	struct ksl_clips *clips = round->clips;
	struct ksl_clip *clip = clips->ranked.items[rank];

	if (is_worth_cutting_again(clips, clip, sample)) {
		struct ksl_clip *longer = ksl_clips_cut(clips, sample, error);

		if (!longer)
			return false;
		if (longer->cut.shows_sample) {
			ksl_clips_discard(clips, clip);
			clips->ranked.items[rank] = longer;
			settle_new_clip(round, rank);
			return true;
		}
		ksl_clips_discard(clips, longer);
		clip->is_last_cut = true;
	}
	if (sample->end_event)
		clip->is_news = clips->has_changed = true;
	if (!ksl_clip_update(clip, sample))
		return ksl_no_memory(error);
	raise_clip(clips, rank);
	return true;
}

static bool consider(const struct round *round, const struct ksl_sample *sample,
		     struct ksl_error *error)
{
	ksl_clip_list *ranked = &round->clips->ranked;

	for (size_t i = 0; i < ranked->count; i++) {
		const struct ksl_caught *caught = &ranked->items[i]->caught;

		if (caught->is_open &&
		    ksl_sample_is(sample, (struct ksl_interval_id){caught->metric, caught->row,
								   caught->pid, caught->start}))
			return follow_hang(round, i, sample, error);
	}
	if (sample->duration < shortest_to_rank(round) || is_in_worse_clip(ranked, sample) ||
	    sample->end < round->clips->cutter.ring->whole_from)
		return true;
	if (!KSL_RESERVE(*ranked, ranked->count + 1))
		return ksl_no_memory(error);
	ranked->items[ranked->count] = ksl_clips_cut(round->clips, sample, error);
	if (!ranked->items[ranked->count])
		return false;
	settle_new_clip(round, ranked->count++);
	return true;
}

bool ksl_clips_rank(struct ksl_clips *clips, const struct ksl_watch_settings *settings,
		    const struct ksl_analysis *take, bool is_last, struct ksl_error *error)
{
	struct round round = {.clips = clips, .settings = settings, .is_last = is_last};
	bool ok = true;

	for (size_t i = 0; ok && settings->keep && i < ksl_analysis_series_count(take); i++) {
		const struct ksl_series *series = ksl_analysis_series(take, i);

		ok = !is_watched(settings, series) || add_series(&round, series) ||
		     ksl_no_memory(error);
	}
	ksl_sort(round.candidates.items, round.candidates.count, sizeof(struct candidate),
		 order_worst_first);
	for (size_t i = 0; ok && i < round.candidates.count; i++) {
		struct candidate candidate = round.candidates.items[i];
		struct ksl_sample sample = ksl_series_expand(candidate.series, candidate.stored);

		if (sample.duration < shortest_to_rank(&round) - 1)
			break;
		ok = consider(&round, &sample, error);
	}
	free(round.candidates.items);
	return ok;
}
