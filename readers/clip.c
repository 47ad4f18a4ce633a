/* SPDX-License-Identifier: LGPL-2.1-only */

/* Cuts a range of time out of a trace. */
#include "readers/clip.h"

#include "libcore/analysis/options.h"
#include "libcore/event/cursor.h"
#include "readers/reader.h"

#define EVENTS_BETWEEN_REPORTS 4096

static bool report_progress(const struct ksl_clip_job *job, int64_t first, int64_t now)
{
	double span = (double)job->range.to - (double)first;

	return !job->progress ||
	       job->progress(span > 0 ? KSL_MAX((double)now - (double)first, 0) / span : 0,
			     job->progress_context);
}

static void visit_last_losses(const struct ksl_cursor *cursor, struct ksl_range range,
			      struct ksl_clip_visitor visitor)
{
	for (size_t i = 0; i < cursor->gaps.count; i++) {
		const struct ksl_gap *gap = &cursor->gaps.items[i];

		if (gap->start <= range.to && gap->end > range.to)
			visitor.loss(gap->cpu, KSL_MAX(KSL_MAX(gap->start, range.from), 0),
				     visitor.context);
	}
}

bool ksl_clip_visit(struct ksl_clip_job *job, struct ksl_clip_visitor visitor,
		    struct ksl_error *error)
{
	struct ksl_cursor *cursor =
		ksl_cursor_open_range(job->trace, job->range.from, job->range.to, error);
	const struct ksl_event *event;
	int64_t first = 0;
	bool wanted = true;

	if (!cursor)
		return false;
	for (job->event_count = 0; wanted && (event = ksl_cursor_next(cursor));) {
		if (!job->event_count)
			first = event->time;
		visitor.event(event, visitor.context);
		wanted = job->event_count++ % EVENTS_BETWEEN_REPORTS ||
			 report_progress(job, first, event->time);
	}
	visit_last_losses(cursor, job->range, visitor);
	ksl_cursor_close(cursor);
	if (!wanted)
		return KSL_FAIL(error, "cancelled");
	return job->event_count || KSL_FAIL(error, "the range holds no events");
}

bool ksl_clip_is_text(const struct ksl_trace *trace)
{
	return trace->source != &ksl_tracedat_reader.source;
}

bool ksl_clip_write(struct ksl_clip_job *job, FILE *stream, struct ksl_error *error)
{
	bool written = ksl_clip_is_text(job->trace) ? ksl_text_write_clip(job, stream, error)
						    : ksl_dat_write_clip(job, stream, error);

	return written && ksl_stream_flush(stream, "the clip", error);
}

bool ksl_clip_range(struct ksl_trace *trace, const struct ksl_options *options,
		    struct ksl_range range, FILE *stream, struct ksl_error *error)
{
	struct ksl_clip_job job = {.trace = trace,
				   .range = range,
				   .progress = options ? options->progress : NULL,
				   .progress_context = options ? options->progress_context : NULL};

	return ksl_clip_write(&job, stream, error);
}
