// SPDX-License-Identifier: LGPL-2.1-only
#include "watch/cut.h"

#include "libcore/analysis/analysis.h"
#include "libcore/analysis/options.h"
#include "libcore/event/cursor.h"

#include <stdlib.h>

/* These bound the memory that a clip takes, and the time in which no page is read. */
#define MOST_SAMPLE_BYTES (16 << 20)
#define HISTORY_MEMORY (32 << 20)

/* How far around a sample its explanation may look: whichever is less. */
struct reach {
	int64_t time;
	uint64_t bytes;
};

static const struct reach reach_after = {50000000, 256 << 10};
/* The second is for a sample that rests on earlier events, such as the arming of a timer. */
static const struct reach reaches_before[] = {{2000000000, 1 << 20}, {INT64_MAX, 8 << 20}};

/* How far a range can stretch from `time`, back if `sign` is -1. */
static int64_t stretch(const struct ksl_ring *ring, int64_t time, int sign, struct reach reach)
{
	int64_t low = 0,
		high = sign < 0 ? KSL_MIN(reach.time, time - ring->whole_from) : reach.time;

	while (low < high) {
		int64_t length = high - (high - low) / 2, other = time + sign * length;
		struct ksl_range range = {KSL_MIN(time, other), KSL_MAX(time, other)};

		if (ksl_ring_bytes_in(ring, range) <= reach.bytes)
			low = length;
		else
			high = length - 1;
	}
	return time + sign * low;
}

static int64_t end_that_fits(const struct ksl_ring *ring, const struct ksl_sample *sample)
{
	return stretch(ring, sample->start, 1, (struct reach){sample->duration, MOST_SAMPLE_BYTES});
}

bool ksl_can_cut_whole(const struct ksl_cutter *cutter, const struct ksl_sample *sample)
{
	return sample->start >= cutter->ring->whole_from &&
	       end_that_fits(cutter->ring, sample) == sample->end;
}

bool ksl_sample_is(const struct ksl_sample *sample, struct ksl_interval_id id)
{
	/* A timer's deadline is placed anew with each reading of its clock. */
	int64_t leeway = sample->start_event ? 0 : sample->duration / 16;

	/* A task's row changes with its name. */
	return llabs(sample->start - id.start) <= leeway && sample->pid == id.pid &&
	       strcmp(ksl_series_metric(sample->series)->name, id.metric) == 0 &&
	       (id.pid != KSL_NO_PID || strcmp(sample->row, id.row) == 0);
}

/* ---- The history around a sample ---- */

struct job {
	const struct ksl_cutter *cutter;
	struct ksl_trace *trace;
	struct ksl_options options; /* the watch's, with a history */
	const struct ksl_sample *sample;
	FILE *stream;
	struct ksl_cut *cut;
};

/* A task that is never switched within the range is known only from earlier events. */
static bool name_task(const struct job *job, const struct ksl_event *event)
{
	const char *name = event->pid > 0 ? ksl_analysis_task_name(job->sample->series->analysis,
								   event->pid, event->time)
					  : NULL;

	return !name || ksl_trace_name_task(job->trace, event->pid, ksl_text_of(name));
}

static bool add_events(const struct job *job, struct ksl_pass *pass, struct ksl_cursor *cursor)
{
	int named[64] = {0};

	for (const struct ksl_event *event; (event = ksl_cursor_next(cursor));) {
		int *slot = &named[(size_t)event->pid % KSL_LENGTH(named)];

		if ((*slot != event->pid && !name_task(job, event)) || !ksl_pass_add(pass, event))
			return false;
		*slot = event->pid;
	}
	return true;
}

static struct ksl_analysis *analyse_range(const struct job *job, struct ksl_range range,
					  struct ksl_error *error)
{
	/* A new pass guesses again how task states are coded, which the watch knows better. */
	struct ksl_state_codes states = job->trace->states;
	struct ksl_pass *pass = ksl_pass_new(job->trace, &job->options);

	job->trace->states = states;

	struct ksl_cursor *cursor = ksl_cursor_open_range(job->trace, range.from, range.to, error);
	struct ksl_analysis *analysis = NULL;

	if (cursor && ((pass && add_events(job, pass, cursor)) || ksl_no_memory(error)))
		analysis = ksl_pass_results(pass, cursor, error);
	job->trace->states = states;
	ksl_cursor_close(cursor);
	ksl_pass_free(pass);
	return analysis;
}

static bool find_again(const struct job *job, const struct ksl_analysis *analysis, bool is_open,
		       struct ksl_sample *found)
{
	const struct ksl_sample *sample = job->sample;
	struct ksl_interval_id id = {ksl_series_metric(sample->series)->name, sample->row,
				     sample->pid, sample->start};
	const struct ksl_series *series = ksl_analysis_find_series(analysis, id.metric, NULL);

	for (size_t i = 0; series && is_open && i < series->open_waits.count; i++) {
		*found = ksl_series_expand(series, &series->open_waits.items[i]);
		if (ksl_sample_is(found, id))
			return true;
	}
	if (!series || is_open)
		return false;
	for (size_t i = ksl_series_seek(series, sample->end); i < ksl_series_count(series); i++) {
		*found = ksl_series_sample(series, i);
		if (found->end != sample->end || ksl_sample_is(found, id))
			return found->end == sample->end;
	}
	return false;
}

/* ---- The story ---- */

static bool is_own_doing(const struct ksl_explanation *explanation, int own_pid)
{
	int64_t own = 0;

	for (size_t i = 0; i < explanation->step_count; i++) {
		const struct ksl_path_step *step = &explanation->path[i];

		if (step->actor.kind == KSL_ACTOR_TASK && step->actor.pid == own_pid &&
		    (step->kind == KSL_PART_HELD || step->kind == KSL_PART_RAN))
			own += step->end - step->start;
	}
	return own_pid && own && own >= explanation->causes->duration / 2;
}

static bool tell_story(const struct job *job, const struct ksl_sample *sample,
		       struct ksl_error *error)
{
	struct ksl_explanation *explanation = ksl_explain(sample, error);
	struct ksl_buffer story = {0};

	if (!explanation)
		return false;
	ksl_buffer_add_string(&story, explanation->sentence);
	if (is_own_doing(explanation, job->cutter->own_pid))
		ksl_buffer_add_string(&story, " This watch itself is a cause: leave it a CPU that "
					      "the watched tasks do not use.");
	ksl_explanation_free(explanation);
	job->cut->story = story.failed ? NULL : strdup(ksl_buffer_string(&story));
	ksl_buffer_release(&story);
	return job->cut->story || ksl_no_memory(error);
}

/* ---- Cutting ---- */

static bool write_range(const struct job *job, struct ksl_range range, struct ksl_error *error)
{
	return ksl_clip_range(job->trace, NULL, range, job->stream, error);
}

/* `range` is the one that explained the sample. Trying narrower ones pays only if it is mostly
 * margin. */
static bool write_sample(const struct job *job, const struct ksl_sample *sample,
			 struct ksl_range range, struct ksl_error *error)
{
	const struct ksl_ring *ring = job->cutter->ring;
	struct ksl_range taken;

	if (ksl_ring_bytes_in(ring, job->cut->held) > ksl_ring_bytes_in(ring, range) / 2)
		return write_range(job, range, error);
	/* That needs a temporary file, and nothing is lost for want of one. */
	return ksl_clip_sample(job->trace, &job->options, sample, -1, job->stream, &taken, error) ||
	       (!ferror(job->stream) && ftell(job->stream) == 0 && write_range(job, range, error));
}

/* Succeeds, without `shows_sample`, if the ring does not hold what the sample rests on. */
static bool cut_from_start(const struct job *job, struct ksl_error *error)
{
	const struct ksl_ring *ring = job->cutter->ring;
	const struct ksl_sample *sample = job->sample;
	int64_t end = end_that_fits(ring, sample);
	bool is_open = !sample->end_event || end < sample->end, ok = true;
	struct ksl_range range = {INT64_MAX, is_open ? end : stretch(ring, end, 1, reach_after)};

	for (size_t i = 0; ok && !job->cut->shows_sample && i < KSL_LENGTH(reaches_before); i++) {
		int64_t from = stretch(ring, sample->start, -1, reaches_before[i]);
		struct ksl_sample found;

		if (from == range.from)
			break;
		range.from = from;

		struct ksl_analysis *analysis = analyse_range(job, range, error);

		ok = analysis != NULL;
		if (ok && find_again(job, analysis, is_open, &found)) {
			job->cut->shows_sample = true;
			job->cut->held = (struct ksl_range){found.start, found.end};
			ok = tell_story(job, &found, error) &&
			     write_sample(job, &found, range, error);
		}
		ksl_analysis_free(analysis);
	}
	return ok;
}

/* All that can be told then is what the sample's task did in the time that is held. */
static bool cut_from_end(const struct job *job, struct ksl_error *error)
{
	const struct ksl_ring *ring = job->cutter->ring;
	const struct ksl_sample *sample = job->sample;
	struct reach reach = {sample->duration + reach_after.time, MOST_SAMPLE_BYTES};
	struct ksl_range range = {stretch(ring, sample->end, -1, reach), sample->end};
	struct ksl_analysis *analysis = analyse_range(job, range, error);
	struct ksl_range *held = &job->cut->held;
	struct ksl_label pid;
	struct ksl_sample span;
	bool ok = analysis != NULL;

	*held = (struct ksl_range){KSL_MAX(range.from, sample->start), range.to};
	snprintf(pid.text, sizeof(pid.text), "%d", sample->pid);
	if (ok && sample->pid > 0 &&
	    ksl_analysis_span(analysis, pid.text, held->from, held->to, &span, NULL))
		ok = tell_story(job, &span, error);
	else if (ok &&
		 !(job->cut->story = strdup("The events that were still held show no cause.")))
		ok = ksl_no_memory(error);
	ksl_analysis_free(analysis);
	return ok && write_range(job, range, error);
}

bool ksl_cut(const struct ksl_cutter *cutter, const struct ksl_sample *sample, FILE *stream,
	     struct ksl_cut *cut, struct ksl_error *error)
{
	struct job job = {cutter, cutter->ring->file->trace, *cutter->options, sample, stream, cut};

	ksl_options_keep_history(&job.options, true);
	ksl_options_set_memory_limit(&job.options, HISTORY_MEMORY);
	*cut = (struct ksl_cut){0};
	return (sample->start < cutter->ring->whole_from || cut_from_start(&job, error)) &&
	       (cut->shows_sample || cut_from_end(&job, error));
}
