// SPDX-License-Identifier: LGPL-2.1-only
#include "plugin/load/excerpt.h"

#include "libcore/event/source.h"
#include "plugin/entries/entries.h"

#include <dlfcn.h>
#include <execinfo.h>
#include <stdlib.h>
#include <unistd.h>

#define USUAL_EXCERPT 1000000
#define LARGEST_WHOLE 12000000
#define BYTES_PER_ENTRY 150 /* with KernelShark's indexes and the analysis */
#define SHARE_OF_MEMORY 4
#define STEPS_PER_EXCERPT 64
#define MOST_CALLERS 32

/* KernelShark uses the first of a stream's calibration numbers, and saves them all in a session. */
enum { CLOCK_OFFSET, EXCERPT_FROM, EXCERPT_TO, CALIBRATION_SIZE };

struct ksl_excerpt_sizes ksl_excerpt_settings(void)
{
	const char *setting = getenv("KSLATENCY_WINDOW");

	if (setting && *setting && !setting[strspn(setting, "0123456789")]) {
		uint64_t events = strtoull(setting, NULL, 10);

		events = events && events < INT32_MAX ? events : INT32_MAX;
		return (struct ksl_excerpt_sizes){events, events};
	}
	if (setting && *setting)
		fprintf(stderr,
			"kslatency: KSLATENCY_WINDOW is ignored: '%s' is no number of events\n",
			setting);

	uint64_t memory = (uint64_t)sysconf(_SC_PHYS_PAGES) * (uint64_t)sysconf(_SC_PAGESIZE);
	uint64_t fitting = KSL_MIN(memory / SHARE_OF_MEMORY / BYTES_PER_ENTRY, LARGEST_WHOLE);

	return (struct ksl_excerpt_sizes){KSL_MAX(fitting, USUAL_EXCERPT), USUAL_EXCERPT};
}

static struct kshark_data_stream *top_of(struct kshark_data_stream *stream)
{
	struct kshark_context *context = NULL;

	return kshark_instance(&context) ? kshark_get_data_stream(context, ksl_stream_top(stream))
					 : stream;
}

bool ksl_excerpt_of(struct kshark_data_stream *stream, struct ksl_range *range)
{
	const struct kshark_data_stream *top = top_of(stream);

	if (top->calib_array_size != CALIBRATION_SIZE)
		return false;
	*range = (struct ksl_range){top->calib_array[EXCERPT_FROM], top->calib_array[EXCERPT_TO]};
	return true;
}

bool ksl_excerpt_set(struct kshark_data_stream *stream, struct ksl_range range)
{
	struct kshark_data_stream *top = top_of(stream);

	if (top->calib_array_size != CALIBRATION_SIZE) {
		int64_t *numbers = calloc(CALIBRATION_SIZE, sizeof(*numbers));

		if (!numbers)
			return false;
		numbers[CLOCK_OFFSET] = ksl_stream_offset(top);
		free(top->calib_array);
		top->calib = kshark_offset_calib;
		top->calib_array = numbers;
		top->calib_array_size = CALIBRATION_SIZE;
	}
	top->calib_array[EXCERPT_FROM] = range.from;
	top->calib_array[EXCERPT_TO] = range.to;
	return true;
}

/* Nothing but its place on the stack tells such a load from that of a file. */
static bool is_restoring_session(void)
{
	void *callers[MOST_CALLERS];
	Dl_info caller;

	for (int i = backtrace(callers, MOST_CALLERS); i--;) {
		if (dladdr(callers[i], &caller) && caller.dli_sname &&
		    strstr(caller.dli_sname, "KsSession"))
			return true;
	}
	return false;
}

/* Markers are row numbers, in a session too, and KernelShark does not check them. */
bool ksl_excerpt_may_begin(struct kshark_data_stream *stream)
{
	struct ksl_range range;

	return top_of(stream) == stream && !ksl_excerpt_of(stream, &range) &&
	       !stream->tasks->count && !stream->idle_cpus->count && !is_restoring_session();
}

uint64_t ksl_milestone_step(void)
{
	return KSL_MAX(ksl_excerpt_settings().excerpt / STEPS_PER_EXCERPT, 1);
}

size_t ksl_milestones_before(struct ksl_milestones milestones, int64_t time)
{
	size_t count;

	KSL_BISECT(count, 0, milestones.count, milestones.times[count] < time);
	return count;
}

struct ksl_range ksl_excerpt_around(struct ksl_milestones milestones, struct ksl_range wanted)
{
	size_t steps = (size_t)(ksl_excerpt_settings().excerpt / milestones.step);
	size_t before = KSL_MAX(ksl_milestones_before(milestones, wanted.from), 1) - 1;
	size_t after = KSL_MAX(ksl_milestones_before(milestones, wanted.to), before);
	size_t spare = steps - KSL_MIN(after - before, steps);
	size_t last = KSL_MIN(KSL_MAX(after + spare / 2, steps), milestones.count);
	size_t first = last - KSL_MIN(steps, last);

	return (struct ksl_range){first == 0 && milestones.from_start ? INT64_MIN
								      : milestones.times[first],
				  last == milestones.count && milestones.to_end
					  ? INT64_MAX
					  : milestones.times[KSL_MIN(last, milestones.count - 1)]};
}

struct search {
	KSL_ARRAY(int64_t) times;
	uint64_t step, excerpt;
	bool reached_end;
};

/* Walks on to half an excerpt after `time`. False if it began too many events before that. */
static bool walk_past(struct search *search, struct ksl_cursor *cursor, int64_t time)
{
	uint64_t seen = 0, before = 0;
	const struct ksl_event *event;

	search->times.count = 0;
	for (; (event = ksl_cursor_next(cursor)); seen++) {
		if (seen % search->step == 0 && !KSL_PUSH(search->times, event->time))
			return false;
		before += event->time < time;
		if (before > 4 * search->excerpt)
			return false;
		if (seen > KSL_MAX(before + search->excerpt / 2, search->excerpt) + search->step)
			break;
	}
	search->reached_end = !event;
	return true;
}

bool ksl_excerpt_search(struct ksl_trace *trace, const struct ksl_summary *summary,
			struct ksl_range wanted, struct ksl_range *excerpt)
{
	struct search search = {.step = ksl_milestone_step(),
				.excerpt = ksl_excerpt_settings().excerpt};
	double share = KSL_MIN((double)search.excerpt / (double)summary->events, 0.5);
	int64_t usual = (int64_t)((double)(summary->end - summary->start) * share);
	int64_t end = KSL_MIN(wanted.to, summary->end), from = 0;
	bool found = false;

	/* In a burst of events, a shorter time holds as many. */
	for (int64_t reach = usual + (end - KSL_MIN(wanted.from, end)); !found; reach /= 2) {
		struct ksl_error error;

		from = end - reach;

		struct ksl_cursor *cursor = ksl_cursor_open_range(trace, from, INT64_MAX, &error);

		found = cursor && walk_past(&search, cursor, end);
		ksl_cursor_close(cursor);
		if (!cursor || !reach)
			break;
	}
	found = found && search.times.count;
	if (found)
		*excerpt = ksl_excerpt_around(
			(struct ksl_milestones){search.times.items, search.times.count, search.step,
						from <= summary->start, search.reached_end},
			wanted);
	free(search.times.items);
	return found;
}
