// SPDX-License-Identifier: LGPL-2.1-only
#include "libcore/report/summary.h"

#include "libcore/analysis/analysis.h"
#include "libcore/query/selection.h"
#include "libcore/report/columns.h"

#define MOST_CLIPS_NAMED 3

struct ksl_wake_events ksl_wake_events_of(const struct ksl_analysis *analysis)
{
	static const char *const names[] = {"sched_waking", "sched_wakeup", "sched_wakeup_new"};
	struct ksl_wake_events found = {0};

	for (size_t i = 0; i < KSL_LENGTH(names); i++) {
		const struct ksl_event_type *type =
			ksl_trace_find_type(ksl_analysis_trace(analysis), names[i]);

		if (type && ksl_analysis_event_count(analysis, type))
			found.names[found.count++] = names[i];
	}
	return found;
}

static void add_selection(struct ksl_buffer *text, const char *title,
			  const struct ksl_selection *selection, enum ksl_unit unit)
{
	ksl_buffer_printf(text, "%s%ssamples", title, selection->realtime ? "real-time " : "");
	for (size_t i = 0; i < selection->tasks.count; i++) {
		ksl_buffer_add_string(text, i ? " or " : " of task ");
		ksl_buffer_add_printable(text, ksl_text_of(selection->tasks.items[i]));
	}
	for (size_t i = 0; i < selection->rows.count; i++) {
		ksl_buffer_add_string(text, i ? " or " : " in row ");
		ksl_buffer_add_printable(text, ksl_text_of(selection->rows.items[i]));
	}
	for (size_t i = 0; i < selection->cpus.count; i++)
		ksl_buffer_printf(text, "%s%d", i ? ", " : " on CPU ", selection->cpus.items[i]);
	if (selection->from != INT64_MIN)
		ksl_buffer_printf(text, " from %s",
				  ksl_format_time(selection->from, unit, KSL_NANOSECONDS).text);
	if (selection->to != INT64_MAX)
		ksl_buffer_printf(text, " up to %s",
				  ksl_format_time(selection->to, unit, KSL_NANOSECONDS).text);
	ksl_buffer_add_string(text, "\n");
}

static void add_trace(struct ksl_buffer *text, const struct ksl_analysis *analysis,
		      const struct ksl_selection *selection)
{
	const struct ksl_summary *summary = &analysis->summary;
	struct ksl_selection narrower = ksl_selection_beyond(analysis->selection, selection);

	ksl_buffer_printf(text, "%s: %s event%s on %d CPU%s", summary->file,
			  ksl_format_count(summary->events).text, ksl_plural(summary->events),
			  summary->cpus, ksl_plural((uint64_t)summary->cpus));
	if (analysis->runs > 1)
		ksl_buffer_printf(text, " in %s runs", ksl_format_count(analysis->runs).text);
	else if (summary->events)
		ksl_buffer_printf(
			text, ", %s from %s to %s",
			ksl_format_duration((double)summary->end - (double)summary->start,
					    summary->unit)
				.text,
			ksl_format_time(summary->start, summary->unit, KSL_MICROSECONDS).text,
			ksl_format_time(summary->end, summary->unit, KSL_MICROSECONDS).text);
	ksl_buffer_add_string(text, "\n");
	if (ksl_analysis_is_summary(analysis))
		ksl_buffer_add_string(text,
				      "A summary: its percentiles may be up to 0.1% too high.\n");
	if (ksl_selection_narrows(&narrower))
		add_selection(text, "It holds only: ", analysis->selection, summary->unit);
	if (summary->gap_count)
		ksl_buffer_printf(text, "Events are missing in %s gap%s.\n",
				  ksl_format_count(summary->gap_count).text,
				  ksl_plural(summary->gap_count));
	if (summary->damaged)
		ksl_buffer_add_string(text,
				      "The file is damaged: this is only its readable part.\n");
}

static void add_wake_events(struct ksl_buffer *text, struct ksl_wake_events wakes)
{
	ksl_buffer_add_string(text, "Wake events: ");
	for (size_t i = 0; i < wakes.count; i++)
		ksl_buffer_printf(text, "%s%s", i ? ", " : "", wakes.names[i]);
	ksl_buffer_add_string(text, wakes.count ? "\n" : "none\n");
}

static bool finish(struct ksl_buffer *text, const struct ksl_selection *selection,
		   enum ksl_unit unit, FILE *stream)
{
	if (ksl_selection_narrows(selection))
		add_selection(text, "Selected: ", selection, unit);
	fputs(ksl_buffer_string(text), stream);
	bool whole = !text->failed;

	ksl_buffer_release(text);
	return whole;
}

bool ksl_summary_write(const struct ksl_analysis *analysis, const struct ksl_selection *selection,
		       FILE *stream)
{
	const struct ksl_summary *summary = ksl_analysis_summary(analysis);
	struct ksl_buffer text = {0};

	add_trace(&text, analysis, selection);
	add_wake_events(&text, ksl_wake_events_of(analysis));
	for (size_t i = 0; i < KSL_MIN(analysis->clip_notes.count, MOST_CLIPS_NAMED); i++)
		ksl_buffer_printf(&text, "%s\n", analysis->clip_notes.items[i].text);
	return finish(&text, selection, summary->unit, stream);
}

bool ksl_summary_write_two(const struct ksl_analysis *before, const struct ksl_analysis *after,
			   const struct ksl_selection *selection, FILE *stream)
{
	struct ksl_buffer text = {0};

	ksl_buffer_add_string(&text, "Before  ");
	add_trace(&text, before, selection);
	ksl_buffer_add_string(&text, "After   ");
	add_trace(&text, after, selection);
	return finish(&text, selection, ksl_analysis_summary(after)->unit, stream);
}
