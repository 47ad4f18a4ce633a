/* SPDX-License-Identifier: LGPL-2.1-only */

/* Cuts a range of time out of a trace. */
#include "readers/clip.h"

#include "libcore/analysis/options.h"
#include "libcore/event/cursor.h"
#include "readers/reader.h"

#define EVENTS_BETWEEN_REPORTS 4096

static bool report_progress(const struct ksl_excerpt *excerpt, int64_t first, int64_t now)
{
	double span = (double)excerpt->range.to - (double)first;

	return !excerpt->progress ||
	       excerpt->progress(span > 0 ? KSL_MAX((double)now - (double)first, 0) / span : 0,
				 excerpt->progress_context);
}

static void visit_last_losses(const struct ksl_cursor *cursor, struct ksl_range range,
			      struct ksl_excerpt_visitor visitor)
{
	for (size_t i = 0; i < cursor->gaps.count; i++) {
		const struct ksl_gap *gap = &cursor->gaps.items[i];

		if (gap->start <= range.to && gap->end > range.to)
			visitor.loss(gap->cpu, KSL_MAX(KSL_MAX(gap->start, range.from), 0),
				     visitor.context);
	}
}

bool ksl_excerpt_visit(struct ksl_excerpt *excerpt, struct ksl_excerpt_visitor visitor,
		       struct ksl_error *error)
{
	struct ksl_cursor *cursor = ksl_cursor_open_range(excerpt->trace, excerpt->range.from,
							  excerpt->range.to, error);
	const struct ksl_event *event;
	int64_t first = 0;
	bool wanted = true;

	if (!cursor)
		return false;
	for (excerpt->event_count = 0; wanted && (event = ksl_cursor_next(cursor));) {
		if (!excerpt->event_count)
			first = event->time;
		visitor.event(event, visitor.context);
		wanted = excerpt->event_count++ % EVENTS_BETWEEN_REPORTS ||
			 report_progress(excerpt, first, event->time);
	}
	visit_last_losses(cursor, excerpt->range, visitor);
	ksl_cursor_close(cursor);
	if (!wanted)
		return KSL_FAIL(error, "cancelled");
	return excerpt->event_count || KSL_FAIL(error, "the range holds no events");
}

bool ksl_clip_is_text(const struct ksl_trace *trace)
{
	return trace->source != &ksl_tracedat_reader.source;
}

bool ksl_excerpt_write(struct ksl_excerpt *excerpt, FILE *stream, struct ksl_error *error)
{
	bool written = ksl_clip_is_text(excerpt->trace)
			       ? ksl_text_write_clip(excerpt, stream, error)
			       : ksl_dat_write_clip(excerpt, stream, error);

	return written && ksl_stream_flush(stream, "the clip", error);
}

bool ksl_clip_range(struct ksl_trace *trace, const struct ksl_options *options,
		    struct ksl_range range, FILE *stream, struct ksl_error *error)
{
	struct ksl_excerpt excerpt = {.trace = trace,
				      .range = range,
				      .progress = options ? options->progress : NULL,
				      .progress_context =
					      options ? options->progress_context : NULL};

	return ksl_excerpt_write(&excerpt, stream, error);
}
