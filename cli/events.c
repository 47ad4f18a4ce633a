// SPDX-License-Identifier: LGPL-2.1-only
#include "cli/event-writer.h"
#include "cli/misses.h"
#include "cli/terminal.h"
#include "libcore/event/source.h"
#include "libcore/query/filter.h"

#include <stdlib.h>

#define PROGRESS_EVERY 4096 /* events */

/* One selected metric. */
struct track {
	struct ksl_filter filter;
	size_t place;
};

struct listing {
	const struct job *job;
	struct ksl_cursor *cursor;
	struct track *tracks;
	struct ksl_sample *deltas; /* the selected samples that end at the current event */
	struct event_writer writer;
	int64_t *lost; /* for each CPU, what its next line must tell of */
	bool listed_any;
};

static const char *task_of(const struct job *job, const struct ksl_event *event)
{
	return event->pid == 0 ? "<idle>"
			       : ksl_analysis_task_name(job->analysis, event->pid, event->time);
}

static size_t find_deltas(struct listing *listing, const struct ksl_event *event)
{
	size_t count = 0;

	for (size_t i = 0; i < listing->job->series.count; i++) {
		struct track *track = &listing->tracks[i];
		const struct ksl_series *series = track->filter.series;
		size_t index = ksl_series_ending_at(series, event, &track->place);

		if (index != KSL_NO_SAMPLE &&
		    track->filter.attributes[series->samples.items[index].attributes_id])
			listing->deltas[count++] = ksl_series_sample(series, index);
	}
	return count;
}

static void add_loss(struct listing *listing, const struct ksl_event *event)
{
	event_writer_add_loss(&listing->writer, event);
	ksl_add_loss(&listing->lost[event->cpu], event->lost);
}

static void warn_of_unlisted_losses(const struct listing *listing)
{
	const struct job *job = listing->job;

	for (int cpu = 0; job->request->format != KSL_FORMAT_TEXT && cpu < job->summary->cpus;
	     cpu++) {
		if (listing->lost[cpu])
			warning("CPU %d lost events, but has no selected event after that to show it",
				cpu);
	}
}

static void list_event(struct listing *listing, const struct ksl_event *event)
{
	const struct job *job = listing->job;
	const struct ksl_selection *selection = job->selection;

	if (event->time < selection->from || event->time > selection->to ||
	    !ksl_selection_has_cpu(selection, event->cpu))
		return;
	if (event->lost)
		add_loss(listing, event);

	const char *task = task_of(job, event);
	size_t delta_count = find_deltas(listing, event);

	/* A task's wakes and switch-ins are other tasks' events, but they end its samples. */
	if (!delta_count && (selection->realtime || selection->rows.count ||
			     !ksl_selection_has_task(selection, event->pid, task)))
		return;
	struct event_line line = {
		.event = event,
		.task = task,
		.buffer = ksl_trace_buffer_name(job->trace, event->buffer),
		.lost = listing->lost[event->cpu],
		.fields = ksl_cursor_describe(listing->cursor),
		.deltas = listing->deltas,
		.delta_count = delta_count,
	};

	event_writer_add(&listing->writer, &line);
	listing->lost[event->cpu] = 0;
	listing->listed_any = true;
}

static bool list_events(struct listing *listing)
{
	const struct ksl_event *event;
	struct progress_bar bar = progress_bar_start_beside("Listing", listing->job->stream);
	uint64_t seen = 0, total = listing->job->summary->events;
	bool good = true;

	for (size_t i = 0; i < listing->job->series.count; i++)
		good &= ksl_filter_init(&listing->tracks[i].filter, listing->job->series.items[i],
					listing->job->selection);
	event_writer_begin(&listing->writer, listing->job);
	while (good && !ferror_unlocked(listing->job->stream) &&
	       (event = ksl_cursor_next(listing->cursor))) {
		list_event(listing, event);
		if (++seen % PROGRESS_EVERY == 0)
			progress_bar_update((double)seen / (double)total, &bar);
	}
	progress_bar_clear(&bar);
	for (size_t i = 0; i < listing->job->series.count; i++)
		ksl_filter_release(&listing->tracks[i].filter);
	return event_writer_end(&listing->writer) && good;
}

static bool write_events(const struct job *job, struct ksl_error *error)
{
	struct listing listing = {.job = job, .cursor = ksl_cursor_open(job->trace, error)};

	if (!listing.cursor)
		return false;
	listing.lost = ksl_array_new((size_t)job->summary->cpus, sizeof(*listing.lost));
	listing.tracks = ksl_array_new(job->series.count, sizeof(*listing.tracks));
	listing.deltas = ksl_array_new(job->series.count, sizeof(*listing.deltas));

	bool listed = (listing.lost && listing.tracks && listing.deltas && list_events(&listing)) ||
		      ksl_no_memory(error);

	if (listed)
		warn_of_unlisted_losses(&listing);
	free(listing.lost);
	free(listing.tracks);
	free(listing.deltas);
	ksl_cursor_close(listing.cursor);
	warn_of_empty_pairs(job);
	if (listed && !listing.listed_any)
		warn_of_missing_samples(job);
	return listed;
}

static enum status run(const struct request *request, struct ksl_error *error)
{
	return job_run(request, write_events, error);
}

const struct command events_command = {
	.name = "events",
	.operands = "TRACE",
	.min_traces = 1,
	.max_traces = 1,
	.options = OPTIONS_SELECTION | OPTIONS_PAIRS | OPTIONS_OUTPUT,
	.summary = "every event, with the latencies that end there",
	.details =
		"Prints one line per event: task, CPU and latency flags, time, name, fields and,\n"
		"in brackets, the samples that end there. --metric chooses among those samples.\n"
		"--task keeps a task's own events and those that end its samples, and --rt only\n"
		"the events that end a real-time sample.",
	.examples =
		(const char *const[]){
			"trace.dat --cpu 1 --from 14.199 --to 14.212",
			"trace.dat --task cyclictest --metric wakeup",
			NULL,
		},
	.run = run,
};
