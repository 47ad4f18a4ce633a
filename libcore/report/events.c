// SPDX-License-Identifier: LGPL-2.1-only

/* Which events `events` lists, and with which samples. */
#include "libcore/event/describe.h"
#include "libcore/query/event-deltas.h"
#include "libcore/report/event-lines.h"
#include "libcore/report/selection-warnings.h"

#include <stdlib.h>

#define PROGRESS_EVERY 4096 /* events */

struct listing {
	struct ksl_write_job *job;
	struct ksl_trace *trace;
	struct ksl_cursor *cursor;
	struct ksl_event_deltas deltas;
	struct ksl_event_lines lines;
	int64_t *lost; /* for each CPU, the events lost since its last line */
	bool listed_any;
};

static const char *task_of(const struct ksl_write_job *job, const struct ksl_event *event)
{
	return event->pid == 0 ? "<idle>"
			       : ksl_analysis_task_name(job->analysis, event->pid, event->time);
}

/* The "info" of JSON and CSV is always name=value, for programs to rely on. */
static bool prints_as_kernel(const struct ksl_write_job *job)
{
	return job->format == KSL_FORMAT_TEXT && !job->writer->raw;
}

static struct ksl_text fields_of(const struct listing *listing)
{
	return prints_as_kernel(listing->job) ? ksl_cursor_print(listing->cursor)
					      : ksl_cursor_describe(listing->cursor);
}

/* It only saves time, so it may leave types out. */
static void prepare_print(const struct listing *listing)
{
	struct ksl_trace *trace = listing->trace;
	KSL_ARRAY(const struct ksl_event_type *) used = {0};

	if (!prints_as_kernel(listing->job) || !trace->source->prepare_print)
		return;
	for (size_t i = 0; i < trace->types.count; i++) {
		const struct ksl_event_type *type = trace->types.items[i];

		if (ksl_analysis_event_count(listing->job->analysis, type) && !KSL_PUSH(used, type))
			break;
	}
	trace->source->prepare_print(trace, used.items, used.count);
	free(used.items);
}

/* The analysis has the same warning, if a pair needed the names of values. */
static void warn_of_printing(const struct listing *listing)
{
	const struct ksl_summary *summary = listing->job->summary;
	const char *warning = ksl_print_warning(listing->trace);

	for (size_t i = 0; warning && i < summary->warning_count; i++) {
		if (strcmp(summary->warnings[i], warning) == 0)
			return;
	}
	if (warning)
		ksl_warn_of_results(listing->job, "%s", warning);
}

static void add_loss(struct listing *listing, const struct ksl_event *event)
{
	ksl_event_lines_add_loss(&listing->lines, event);
	ksl_add_loss(&listing->lost[event->cpu], event->lost);
}

static void warn_of_unlisted_losses(const struct listing *listing)
{
	const struct ksl_write_job *job = listing->job;

	for (int cpu = 0; job->format != KSL_FORMAT_TEXT && cpu < job->summary->cpus; cpu++) {
		if (listing->lost[cpu])
			ksl_warn_of_results(
				job,
				"CPU %d lost events, but has no selected event after that to show it",
				cpu);
	}
}

static void list_event(struct listing *listing, const struct ksl_event *event)
{
	const struct ksl_write_job *job = listing->job;
	const struct ksl_selection *selection = job->selection;

	if (!ksl_selection_has_cpu(selection, event->cpu))
		return;
	if (event->lost)
		add_loss(listing, event);

	const char *task = task_of(job, event);
	size_t delta_count = ksl_event_deltas_find(&listing->deltas, event);

	/* A task's wakes and switch-ins are other tasks' events, but they end its samples. */
	if (!delta_count && (selection->realtime || selection->rows.count ||
			     !ksl_selection_has_task(selection, event->pid, task)))
		return;
	struct ksl_event_line line = {
		.event = event,
		.task = task,
		.buffer = ksl_trace_buffer_name(listing->trace, event->buffer),
		.lost = listing->lost[event->cpu],
		.fields = fields_of(listing),
		.deltas = listing->deltas.found,
		.delta_count = delta_count,
	};

	ksl_event_lines_add(&listing->lines, &line);
	listing->lost[event->cpu] = 0;
	listing->listed_any = true;
}

/* Of the time that is listed. */
static double share_before(const struct ksl_write_job *job, int64_t time)
{
	double start = (double)KSL_MAX(job->selection->from, job->summary->start);
	double end = (double)KSL_MIN(job->selection->to, job->summary->end);

	return end > start ? ((double)time - start) / (end - start) : 1;
}

static bool list_events(struct listing *listing)
{
	struct ksl_write_job *job = listing->job;
	const struct ksl_event *event;
	uint64_t seen = 0;
	bool goes_on = ksl_write_job_progress(job, KSL_STAGE_LIST, 0);

	prepare_print(listing);
	ksl_event_lines_begin(&listing->lines, job);
	while (goes_on && !ferror_unlocked(job->stream) &&
	       (event = ksl_cursor_next(listing->cursor))) {
		list_event(listing, event);
		if (++seen % PROGRESS_EVERY == 0)
			goes_on = ksl_write_job_progress(job, KSL_STAGE_LIST,
							 share_before(job, event->time));
	}
	ksl_write_job_progress(job, KSL_STAGE_NONE, 1);
	return ksl_event_lines_end(&listing->lines);
}

static bool write_events(struct ksl_write_job *job, struct ksl_trace *trace,
			 struct ksl_error *error)
{
	struct listing listing = {.job = job,
				  .trace = trace,
				  .cursor = ksl_cursor_open_range(trace, job->selection->from,
								  job->selection->to, error)};

	if (!listing.cursor)
		return false;
	listing.lost = ksl_array_new((size_t)job->summary->cpus, sizeof(*listing.lost));

	bool listed = (ksl_event_deltas_init(&listing.deltas, &job->series, job->selection) &&
		       listing.lost && list_events(&listing)) ||
		      ksl_no_memory(error);

	if (listed)
		warn_of_unlisted_losses(&listing);
	warn_of_printing(&listing);
	free(listing.lost);
	ksl_event_deltas_release(&listing.deltas);
	ksl_cursor_close(listing.cursor);
	ksl_warn_of_empty_pairs(job);
	if (listed && !listing.listed_any)
		ksl_warn_of_missing_samples(job);
	return listed;
}

bool ksl_write_events(const struct ksl_writer *writer, const struct ksl_query *query,
		      struct ksl_trace *trace, struct ksl_error *error)
{
	struct ksl_write_job job;

	if (!ksl_write_job_begin(&job, writer, query, error))
		return false;
	if (ksl_analysis_is_summary(job.analysis))
		return KSL_FAIL(error, KSL_SUMMARY_HAS_NO_EVENTS);
	if (trace != ksl_analysis_trace(job.analysis))
		return KSL_FAIL(error, "the trace is not that of the query's run");
	return write_events(&job, trace, error) && ksl_write_job_end(&job, error);
}
