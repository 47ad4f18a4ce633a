// SPDX-License-Identifier: LGPL-2.1-only
#include "tests/watch/replay.h"

#include "libcore/event/cursor.h"
#include "tests/readers/samples.h"

#include <inttypes.h>
#include <stdlib.h>

static enum ksl_page_result read_page(struct ksl_page_source *source, int cpu, void *page,
				      size_t size, struct ksl_error *error)
{
	struct replay *replay = (struct replay *)source;
	struct ksl_page_writer *writer = &replay->cpus[cpu];

	if (replay->fails_to_read) {
		ksl_error_set(error, "the buffer is gone");
		return KSL_PAGE_FAILED;
	}
	if (cpu == replay->stalled_cpu)
		return KSL_NO_PAGE_YET;
	ksl_page_writer_end(writer);
	if (replay->bytes_read[cpu] == writer->bytes.count) {
		replay->bytes_read[cpu] = writer->bytes.count = 0;
		return KSL_NO_PAGE_YET;
	}
	memcpy(page, writer->bytes.items + replay->bytes_read[cpu], size);
	replay->bytes_read[cpu] += size;
	return KSL_PAGE_GIVEN;
}

static int64_t tell_time(struct ksl_page_source *source)
{
	return ((struct replay *)source)->now;
}

static void note_news(const struct ksl_caught *clip, void *replay)
{
	ksl_buffer_printf(&((struct replay *)replay)->news, "%" PRId64 "%s ",
			  (clip->end - clip->start) / MS, clip->is_open ? "+" : "");
}

struct replay *replay_new(const char *path, const char *metric)
{
	static int runs;
	struct replay *replay = calloc(1, sizeof(*replay));

	assert_non_null(replay);
	replay->header = load_file(path);
	replay->source = (struct ksl_page_source){
		{replay->header.items, replay->header.count}, read_page, tell_time};
	replay->stalled_cpu = KSL_NO_CPU;
	replay->trace = ksl_trace_open(path, NULL);
	assert_non_null(replay->trace);
	assert_in_range(replay->trace->cpus, 1, MOST_CPUS);
	replay->cursor = ksl_cursor_open(replay->trace, NULL);
	replay->next = ksl_cursor_next(replay->cursor);
	replay->now = replay->next->time;

	const struct ksl_dat_file *file = replay->trace->source_data;

	for (int cpu = 0; cpu < MOST_CPUS; cpu++)
		replay->cpus[cpu] = (struct ksl_page_writer){.points = &file->points,
							     .page_size = file->points.page_size};
	replay->options = ksl_options_new();
	replay->selection = ksl_selection_new();
	assert_true(!metric || ksl_options_add_metric(replay->options, metric));
	snprintf(replay->folder.text, sizeof(replay->folder.text), "run-%d", ++runs);
	replay->settings = (struct ksl_watch_settings){.options = replay->options,
						       .selection = replay->selection,
						       .keep = 3,
						       .folder = replay->folder.text,
						       .new_worst = note_news,
						       .context = replay};
	return replay;
}

void replay_free(struct replay *replay)
{
	ksl_watch_free(replay->watch);
	ksl_options_free(replay->options);
	ksl_selection_free(replay->selection);
	ksl_cursor_close(replay->cursor);
	ksl_trace_close(replay->trace);
	for (int cpu = 0; cpu < MOST_CPUS; cpu++)
		ksl_buffer_release(&replay->cpus[cpu].bytes);
	ksl_buffer_release(&replay->header);
	ksl_buffer_release(&replay->news);
	free(replay);
}

/* A kernel overwrites events only while nobody reads them. */
static bool is_losing_events(const struct replay *replay)
{
	for (size_t i = 0; i < replay->cursor->gaps.count; i++) {
		const struct ksl_gap *gap = &replay->cursor->gaps.items[i];

		if (gap->start < replay->now && replay->now < gap->end)
			return true;
	}
	return false;
}

bool replay_until(struct replay *replay, int64_t time, int64_t step)
{
	if (!replay->watch)
		replay->watch = ksl_watch_new(&replay->settings, &replay->source, &replay->error);
	while (replay->watch && replay->next && replay->now < time) {
		replay->now += KSL_MIN(step, time - replay->now);
		for (; replay->next && replay->next->time <= replay->now;
		     replay->next = ksl_cursor_next(replay->cursor))
			ksl_page_writer_add(&replay->cpus[replay->next->cpu], replay->next);
		if (!is_losing_events(replay) && !ksl_watch_step(replay->watch, &replay->error))
			return false;
	}
	return replay->watch != NULL;
}

void replay_all(struct replay *replay, int64_t step)
{
	if (!replay_until(replay, INT64_MAX, step) ||
	    !ksl_watch_finish(replay->watch, &replay->error))
		fail_msg("%s", replay->error.message);
}

static struct ksl_phrase path_in(const struct replay *replay, const char *name)
{
	struct ksl_phrase path;

	snprintf(path.text, sizeof(path.text), "%s/%s", replay->settings.folder, name);
	return path;
}

/* The sample, or the open interval that is its first part. */
static struct ksl_explanation *explain_in(const struct ksl_analysis *analysis,
					  const struct ksl_caught *clip)
{
	const struct ksl_series *series = ksl_analysis_find_series(analysis, clip->metric, NULL);

	assert_non_null(series);
	for (size_t i = 0; i < ksl_series_count(series); i++) {
		struct ksl_sample sample = ksl_series_sample(series, i);

		if (sample.start == clip->start && sample.end == clip->end &&
		    sample.pid == clip->pid)
			return ksl_explain(&sample, NULL);
	}

	struct ksl_table *table = ksl_table_new(series, NULL, KSL_BY_ROW);
	struct ksl_explanation *explanation = NULL;
	const struct ksl_open_wait *waits;

	for (size_t i = ksl_table_open_waits(table, &waits); !explanation && i--;) {
		if (waits[i].since == clip->start && waits[i].pid == clip->pid)
			explanation = ksl_explain(&waits[i].sample, NULL);
	}
	ksl_table_free(table);
	return explanation;
}

const char *sentence_in_clip(const struct replay *replay, size_t index)
{
	static struct ksl_error sentence;
	const struct ksl_caught *clip = ksl_watch_clip(replay->watch, index);
	struct ksl_trace *trace = ksl_trace_open(path_in(replay, clip->file).text, NULL);

	assert_non_null(trace);
	ksl_options_keep_history(replay->options, true);

	struct ksl_analysis *analysis = ksl_analyse(trace, replay->options, NULL);
	struct ksl_explanation *explanation = explain_in(analysis, clip);

	ksl_error_set(&sentence, "%s", explanation ? explanation->sentence : "(not in the clip)");
	ksl_explanation_free(explanation);
	ksl_analysis_free(analysis);
	ksl_trace_close(trace);
	return sentence.message;
}

void assert_clips(const struct replay *replay, const char *lengths)
{
	json_object *summary =
		parse_json(shell("cat %s", path_in(replay, "summary.json").text).out);
	struct ksl_buffer found = {0}, files = {0};
	const struct ksl_caught *clip;
	size_t count = 0;

	ksl_buffer_add_string(&files, "summary.json\n");
	for (; (clip = ksl_watch_clip(replay->watch, count)); count++) {
		json_object *listed = json_object_array_get_idx(at(summary, "/clips"), count);

		ksl_buffer_printf(&found, "%s%" PRId64 "%s", count ? " " : "",
				  (clip->end - clip->start) / MS, clip->is_open ? "+" : "");
		ksl_buffer_printf(&files, "worst-%zu.dat\n", count + 1);
		assert_non_null(listed);
		assert_string_equal(text_at(listed, "/file"), clip->file);
		assert_string_equal(
			text_at(listed, "/start"),
			ksl_format_time(clip->start, KSL_UNIT_NS, KSL_NANOSECONDS).text);
		assert_contains(clip->cause, sentence_in_clip(replay, count));
	}
	if (lengths)
		assert_string_equal(ksl_buffer_string(&found), lengths);
	assert_int_equal(length_at(summary, "/clips"), count);
	assert_string_equal(shell("ls -Av %s", replay->settings.folder).out,
			    ksl_buffer_string(&files));
	ksl_buffer_release(&found);
	ksl_buffer_release(&files);
}
