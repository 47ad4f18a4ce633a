/* SPDX-License-Identifier: LGPL-2.1-only */

/* Finds a clip that explains a sample as the whole trace does, by trying ever wider ones. */
#include "libcore/analysis/options.h"
#include "libcore/engine/series.h"
#include "readers/clip.h"
#include "readers/reader.h"

#include <errno.h>

#define DEFAULT_MARGIN 10000000 /* 10 ms */
#define WIDENING 4
#define MOST_EVENTS_TO_WIDEN 2000000

struct search {
	const struct ksl_options *options; /* the caller's */
	struct ksl_explanation *story;
	struct ksl_clip_job job;
	double done, step; /* the shares of the progress before the current step, and in it */
	bool cancelled;
};

/* ---- Progress ---- */

static bool report_progress(double done, void *context)
{
	struct search *search = context;
	const struct ksl_options *options = search->options;

	search->cancelled |=
		options->progress &&
		!options->progress(search->done + done * search->step, options->progress_context);
	return !search->cancelled;
}

/* The number of steps is not known, so each takes a part of what is left. */
static void begin_step(struct search *search)
{
	search->done += search->step;
	search->step = (1 - search->done) / 3;
}

/* ---- Whether a clip will do ---- */

static bool have_same_parts(const struct ksl_part *a, const struct ksl_part *b, size_t count)
{
	for (size_t i = 0; i < count; i++) {
		if (a[i].duration != b[i].duration || strcmp(a[i].label, b[i].label) != 0)
			return false;
	}
	return true;
}

static bool have_same_story(const struct ksl_explanation *a, const struct ksl_explanation *b)
{
	bool same = strcmp(a->sentence, b->sentence) == 0 && a->cause_count == b->cause_count &&
		    a->part_count == b->part_count && a->finding_count == b->finding_count &&
		    a->step_count == b->step_count &&
		    have_same_parts(a->causes, b->causes, a->cause_count) &&
		    have_same_parts(a->parts, b->parts, a->part_count);

	for (size_t i = 0; same && i < a->step_count; i++)
		same = a->path[i].end == b->path[i].end &&
		       strcmp(a->path[i].label, b->path[i].label) == 0;
	for (size_t i = 0; same && i < a->finding_count; i++)
		same = strcmp(a->findings[i], b->findings[i]) == 0;
	return same;
}

static bool has_story(struct ksl_sample sample, const struct ksl_explanation *story)
{
	if (sample.start != story->sample.start || sample.end != story->sample.end ||
	    sample.pid != story->sample.pid)
		return false;

	struct ksl_explanation *own = ksl_explain(&sample, NULL);
	bool same = own && have_same_story(own, story);

	ksl_explanation_free(own);
	return same;
}

static bool holds_ended(const struct ksl_series *series, const struct ksl_explanation *story)
{
	for (size_t i = ksl_series_seek(series, story->sample.end); i < ksl_series_count(series);
	     i++) {
		struct ksl_sample sample = ksl_series_sample(series, i);

		if (sample.end != story->sample.end)
			break;
		if (has_story(sample, story))
			return true;
	}
	return false;
}

static bool holds_open(const struct ksl_series *series, const struct ksl_explanation *story)
{
	struct ksl_table *table = ksl_table_new(series, NULL, KSL_BY_CPU);
	const struct ksl_open_wait *waits;
	size_t count = table ? ksl_table_open_waits(table, &waits) : 0;
	bool found = false;

	for (size_t i = 0; !found && i < count; i++)
		found = has_story(waits[i].sample, story);
	ksl_table_free(table);
	return found;
}

static bool tells_story(struct search *search, FILE *clip)
{
	const char *metric = ksl_series_metric(search->story->sample.series)->name;
	struct ksl_options options = *search->options;
	char path[32];

	snprintf(path, sizeof(path), "/proc/self/fd/%d", fileno(clip));
	ksl_options_set_progress(&options, report_progress, search);
	begin_step(search);

	struct ksl_trace *trace = ksl_trace_open(path, NULL);
	struct ksl_analysis *analysis = trace ? ksl_analyse(trace, &options, NULL) : NULL;
	const struct ksl_series *series =
		analysis ? ksl_analysis_find_series(analysis, metric, NULL) : NULL;
	bool tells = series && (search->story->sample.end_event ? holds_ended : holds_open)(
				       series, search->story);

	ksl_analysis_free(analysis);
	ksl_trace_close(trace);
	return tells;
}

/* ---- Trials ---- */

static bool copy_file(FILE *from, FILE *to, struct ksl_error *error)
{
	char block[BUFSIZ];

	rewind(from);
	for (size_t length; (length = fread(block, 1, sizeof(block), from));)
		fwrite(block, 1, length, to);
	if (ferror(from))
		return KSL_FAIL(error, "cannot read a temporary file: %s", strerror(errno));
	return ksl_stream_flush(to, "the clip", error);
}

enum trial { WRITTEN, TOO_NARROW, FAILED };

static enum trial try_range(struct search *search, FILE *stream, struct ksl_error *error)
{
	FILE *clip = ksl_open_temporary();
	enum trial trial = FAILED;

	if (!clip) {
		ksl_error_set(error, "cannot make a temporary file (see TMPDIR): %s",
			      strerror(errno));
		return FAILED;
	}
	begin_step(search);
	if (ksl_clip_write(&search->job, clip, error)) {
		if (tells_story(search, clip))
			trial = copy_file(clip, stream, error) ? WRITTEN : FAILED;
		else if (search->cancelled)
			ksl_error_set(error, "cancelled");
		else
			trial = TOO_NARROW;
	}
	fclose(clip);
	return trial;
}

/* What led to a sample may lie long before it, and a task may get its name long after. */
static bool widen_and_write(struct search *search, int64_t margin, FILE *stream,
			    struct ksl_error *error)
{
	const struct ksl_sample *sample = &search->story->sample;
	const struct ksl_summary *whole = ksl_analysis_summary(sample->series->analysis);
	int64_t before = sample->start - whole->start, after = whole->end - sample->end;

	for (;; margin = KSL_MIN(KSL_MAX(margin, DEFAULT_MARGIN / 10), INT64_MAX / WIDENING) *
			 WIDENING) {
		search->job.range = (struct ksl_range){sample->start - KSL_MIN(margin, before),
						       sample->end + KSL_MIN(margin, after)};

		enum trial trial = try_range(search, stream, error);

		if (trial != TOO_NARROW)
			return trial == WRITTEN;
		if (margin >= KSL_MAX(before, after) ||
		    search->job.event_count > MOST_EVENTS_TO_WIDEN)
			return KSL_FAIL(
				error,
				"even a clip of %s events explains the sample otherwise than the whole trace; give --from and --to",
				ksl_format_count(search->job.event_count).text);
	}
}

bool ksl_clip_sample(struct ksl_trace *trace, const struct ksl_options *options,
		     const struct ksl_sample *sample, int64_t margin, FILE *stream,
		     struct ksl_range *range, struct ksl_error *error)
{
	struct search search = {
		.options = options,
		.job = {.trace = trace, .progress = report_progress, .progress_context = &search},
	};

	begin_step(&search);
	search.story = ksl_explain_with_progress(sample, report_progress, &search, error);

	bool written =
		search.story &&
		widen_and_write(&search, margin < 0 ? DEFAULT_MARGIN : margin, stream, error);

	*range = search.job.range;
	ksl_explanation_free(search.story);
	return written;
}
