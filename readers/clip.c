/* SPDX-License-Identifier: LGPL-2.1-only */

/* Cuts a small trace out of a large one. */
#include "readers/clip.h"

#include "libcore/engine/series.h"
#include "libcore/event/cursor.h"
#include "readers/reader.h"

#include <errno.h>

#define DEFAULT_MARGIN 10000000 /* 10 ms */
#define WIDENING 4

bool ksl_visit_range(struct ksl_trace *trace, struct ksl_range range,
		     struct ksl_range_visitor visitor, struct ksl_error *error)
{
	struct ksl_cursor *cursor = ksl_cursor_open(trace, error);
	const struct ksl_event *event;
	bool any = false;

	if (!cursor)
		return false;
	/* By then each lane has read its next event, so every gap that has begun is known. */
	while ((event = ksl_cursor_next(cursor)) && event->time <= range.to) {
		any |= event->time >= range.from;
		if (event->time >= range.from)
			visitor.event(event, visitor.context);
	}
	for (size_t i = 0; i < cursor->gaps.count; i++) {
		const struct ksl_gap *gap = &cursor->gaps.items[i];

		if (gap->start <= range.to && gap->end > range.to)
			visitor.loss(gap->cpu, KSL_MAX(KSL_MAX(gap->start, range.from), 0),
				     visitor.context);
	}
	ksl_cursor_close(cursor);
	return any || KSL_FAIL(error, "the range holds no events");
}

bool ksl_clip_range(struct ksl_trace *trace, struct ksl_range range, FILE *stream,
		    struct ksl_error *error)
{
	if (trace->source != &ksl_tracedat_reader.source)
		return KSL_FAIL(error, "only a trace.dat can be clipped, and this is %s",
				trace->source->format);
	return ksl_dat_write_clip(trace, range, stream, error) &&
	       ((fflush(stream) == 0 && !ferror(stream)) ||
		KSL_FAIL(error, "cannot write the clip: %s", strerror(errno)));
}

/* ---- Around a sample ---- */

static bool have_same_story(const struct ksl_explanation *a, const struct ksl_explanation *b)
{
	bool same = strcmp(a->sentence, b->sentence) == 0 && a->cause_count == b->cause_count &&
		    a->part_count == b->part_count && a->finding_count == b->finding_count;

	for (size_t i = 0; same && i < a->cause_count; i++)
		same = a->causes[i].duration == b->causes[i].duration &&
		       strcmp(a->causes[i].label, b->causes[i].label) == 0;
	for (size_t i = 0; same && i < a->part_count; i++)
		same = a->parts[i].duration == b->parts[i].duration &&
		       strcmp(a->parts[i].label, b->parts[i].label) == 0;
	for (size_t i = 0; same && i < a->finding_count; i++)
		same = strcmp(a->findings[i], b->findings[i]) == 0;
	return same;
}

static bool holds_story(const struct ksl_series *series, const struct ksl_explanation *story)
{
	bool found = false;

	for (size_t i = 0; !found && i < ksl_series_count(series); i++) {
		struct ksl_sample sample = ksl_series_sample(series, i);
		struct ksl_explanation *own =
			sample.start == story->sample.start && sample.end == story->sample.end
				? ksl_explain(&sample, NULL)
				: NULL;

		found = own && have_same_story(own, story);
		ksl_explanation_free(own);
	}
	return found;
}

static bool tells_story(FILE *clip, const struct ksl_options *options,
			const struct ksl_explanation *story)
{
	char path[32];

	snprintf(path, sizeof(path), "/proc/self/fd/%d", fileno(clip));

	struct ksl_trace *trace = ksl_trace_open(path, NULL);
	struct ksl_analysis *analysis = trace ? ksl_analyse(trace, options, NULL) : NULL;
	const struct ksl_series *series =
		analysis ? ksl_analysis_find_series(
				   analysis, ksl_series_metric(story->sample.series)->name, NULL)
			 : NULL;
	bool tells = series && holds_story(series, story);

	ksl_analysis_free(analysis);
	ksl_trace_close(trace);
	return tells;
}

static int64_t add_up_to_limit(int64_t time, int64_t more)
{
	return time > INT64_MAX - more ? INT64_MAX : time + more;
}

/* What led to a sample may lie long before it, so the margins grow until the clip tells the same.
 */
static bool find_range(struct ksl_trace *trace, const struct ksl_options *options,
		       const struct ksl_explanation *story, int64_t margin, struct ksl_range *range,
		       struct ksl_error *error)
{
	const struct ksl_summary *whole = ksl_analysis_summary(story->sample.series->analysis);

	for (int64_t before = margin, after = margin;;) {
		*range = (struct ksl_range){
			KSL_MAX(story->sample.start -
					KSL_MIN(before, KSL_MAX(story->sample.start, 0)),
				whole->start),
			KSL_MIN(add_up_to_limit(story->sample.end, after), whole->end)};

		FILE *trial = ksl_open_temporary();

		if (!trial)
			return KSL_FAIL(error, "cannot make a temporary file (see TMPDIR): %s",
					strerror(errno));

		bool written = ksl_clip_range(trace, *range, trial, error);
		bool tells = written && tells_story(trial, options, story);

		fclose(trial);
		if (!written || tells)
			return written;
		if (range->from == whole->start && range->to == whole->end)
			return KSL_FAIL(
				error,
				"no clip explains the sample as the whole trace does; give --from and --to");

		int64_t *side = range->from > whole->start ? &before : &after;

		*side = *side < INT64_MAX / WIDENING
				? KSL_MAX(*side, DEFAULT_MARGIN / 10) * WIDENING
				: INT64_MAX;
	}
}

bool ksl_clip_sample(struct ksl_trace *trace, const struct ksl_options *options,
		     const struct ksl_sample *sample, int64_t margin, FILE *stream,
		     struct ksl_range *range, struct ksl_error *error)
{
	struct ksl_explanation *story = ksl_explain(sample, error);
	bool written = story &&
		       find_range(trace, options, story, margin < 0 ? DEFAULT_MARGIN : margin,
				  range, error) &&
		       ksl_clip_range(trace, *range, stream, error);

	ksl_explanation_free(story);
	return written;
}
