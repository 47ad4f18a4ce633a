// SPDX-License-Identifier: LGPL-2.1-only
#include "watch/clips.h"

#include "readers/reader.h"

#include "libcore/analysis/analysis.h"

#include <inttypes.h>
#include <stdlib.h>

#define NEW_SUMMARY ".summary.new"

static void free_clip(struct ksl_clip *clip)
{
	free(clip->cut.story);
	ksl_strings_release(&clip->texts);
	ksl_buffer_release(&clip->cause);
	free(clip);
}

void ksl_clips_discard(struct ksl_clips *clips, struct ksl_clip *clip)
{
	if (clip->is_published)
		return;
	ksl_folder_remove(clips->folder, clip->file.text);
	free_clip(clip);
}

bool ksl_clip_update(struct ksl_clip *clip, const struct ksl_sample *sample)
{
	struct ksl_range held = clip->cut.held;
	bool lacks_start = !clip->cut.shows_sample && held.from > sample->start;
	enum ksl_unit unit = sample->series->analysis->summary.unit;

	clip->caught.start = sample->start;
	clip->caught.end = sample->end;
	clip->caught.is_open = !sample->end_event;
	clip->cause.count = 0;
	ksl_buffer_add_string(&clip->cause, clip->cut.story);
	if (lacks_start || held.to < sample->end)
		ksl_buffer_printf(&clip->cause, " The clip holds only that %s, of %s%s.",
				  lacks_start ? "later part" : "first part",
				  clip->caught.is_open ? "at least " : "",
				  ksl_format_duration((double)sample->duration, unit).text);
	clip->caught.cause = ksl_buffer_string(&clip->cause);
	return !clip->cause.failed;
}

static bool describe(struct ksl_clip *clip, const struct ksl_sample *sample)
{
	struct ksl_caught *caught = &clip->caught;

	*caught = (struct ksl_caught){
		.file = clip->file.text,
		.metric = ksl_strings_adopt(&clip->texts,
					    strdup(ksl_series_metric(sample->series)->name)),
		.row = ksl_strings_adopt(&clip->texts, strdup(sample->row)),
		.task = sample->task ? ksl_strings_adopt(&clip->texts, strdup(sample->task)) : NULL,
		.pid = sample->pid,
		.cpu = sample->cpu};
	return caught->metric && caught->row && (caught->task || !sample->task) &&
	       ksl_clip_update(clip, sample);
}

static struct ksl_label spare_name(struct ksl_clips *clips)
{
	struct ksl_label name;

	snprintf(name.text, sizeof(name.text), ".clip-%" PRIu64 ".new", ++clips->made);
	return name;
}

struct ksl_clip *ksl_clips_cut(struct ksl_clips *clips, const struct ksl_sample *sample,
			       struct ksl_error *error)
{
	struct ksl_clip *clip = calloc(1, sizeof(*clip));

	if (!clip) {
		ksl_no_memory(error);
		return NULL;
	}
	clip->file = spare_name(clips);
	clip->is_news = true;

	FILE *stream = ksl_folder_create(clips->folder, clip->file.text, error);
	bool is_whole = stream && ksl_cut(&clips->cutter, sample, stream, &clip->cut, error) &&
			(describe(clip, sample) || ksl_no_memory(error));

	if (stream && ksl_folder_end_file(clips->folder, clip->file.text, stream, is_whole, error))
		return clip;
	free_clip(clip);
	return NULL;
}

/* ---- Publishing ---- */

static bool write_summary(struct ksl_clips *clips, const struct ksl_analysis *results,
			  struct ksl_error *error)
{
	size_t count = clips->ranked.count;
	struct ksl_caught *list = ksl_array_new(count, sizeof(*list));

	if (!list)
		return ksl_no_memory(error);
	for (size_t i = 0; i < count; i++) {
		struct ksl_clip *clip = clips->ranked.items[i];

		snprintf(clip->ranked.text, sizeof(clip->ranked.text), "worst-%zu.dat", i + 1);
		list[i] = clip->caught;
		list[i].file = clip->ranked.text;
	}

	FILE *stream = ksl_folder_create(clips->folder, NEW_SUMMARY, error);
	bool written =
		stream &&
		ksl_folder_end_file(clips->folder, NEW_SUMMARY, stream,
				    ksl_summary_save(results, list, count, stream, error), error);

	free(list);
	return written;
}

/* The list's count if it is not there. */
static size_t place_in(const ksl_clip_list *list, const struct ksl_clip *clip)
{
	size_t place = 0;

	while (place < list->count && list->items[place] != clip)
		place++;
	return place;
}

static bool rename_clip(struct ksl_clips *clips, struct ksl_clip *clip, struct ksl_label name,
			struct ksl_error *error)
{
	if (!ksl_folder_rename(clips->folder, clip->file.text, name.text, error))
		return false;
	clip->file = name;
	return true;
}

static bool has_its_name(const struct ksl_clip *clip)
{
	return strcmp(clip->file.text, clip->ranked.text) == 0;
}

/*
 * From the mildest up, so that a clip that sinks finds its name free. One that rises, as a hang
 * does, is put aside until its turn.
 */
static bool renumber(struct ksl_clips *clips, struct ksl_error *error)
{
	for (size_t i = 0; i < clips->published.count; i++) {
		struct ksl_clip *clip = clips->published.items[i];
		size_t rank = place_in(&clips->ranked, clip);

		if (rank == clips->ranked.count)
			ksl_folder_remove(clips->folder, clip->file.text);
		else if (rank < i && !rename_clip(clips, clip, spare_name(clips), error))
			return false;
	}
	for (size_t rank = clips->ranked.count; rank--;) {
		struct ksl_clip *clip = clips->ranked.items[rank];

		if (!has_its_name(clip) && !rename_clip(clips, clip, clip->ranked, error))
			return false;
	}
	return true;
}

/* Makes `to` the same as `from`, which it has room for, and frees what only it had. */
static void replace_list(struct ksl_clips *clips, ksl_clip_list *to, const ksl_clip_list *from)
{
	for (size_t i = 0; i < to->count; i++) {
		if (place_in(from, to->items[i]) < from->count)
			continue;
		if (to->items[i]->is_published)
			free_clip(to->items[i]);
		else
			ksl_clips_discard(clips, to->items[i]);
	}
	for (to->count = 0; to->count < from->count; to->count++) {
		to->items[to->count] = from->items[to->count];
		to->items[to->count]->is_published = true;
	}
	clips->has_changed = false;
}

bool ksl_clips_publish(struct ksl_clips *clips, const struct ksl_analysis *results,
		       struct ksl_error *error)
{
	if (clips->is_in_disorder)
		return KSL_FAIL(error, "the clips could not be renamed");
	if (!(KSL_RESERVE(clips->published, clips->ranked.count) || ksl_no_memory(error)) ||
	    !write_summary(clips, results, error)) {
		replace_list(clips, &clips->ranked, &clips->published);
		return false;
	}

	bool published = renumber(clips, error) && ksl_folder_rename(clips->folder, NEW_SUMMARY,
								     KSL_SUMMARY_OF_A_WATCH, error);

	clips->is_in_disorder = !published;
	replace_list(clips, &clips->published, &clips->ranked);
	return published;
}

void ksl_clips_release(struct ksl_clips *clips)
{
	replace_list(clips, &clips->ranked, &clips->published);
	for (size_t i = 0; i < clips->published.count; i++)
		free_clip(clips->published.items[i]);
	free(clips->ranked.items);
	free(clips->published.items);
}
