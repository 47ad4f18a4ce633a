// SPDX-License-Identifier: LGPL-2.1-only
#include "cli/deltas.h"

#include <stdlib.h>
#include <string.h>

struct delta_track {
	const struct ksl_series *series;
	size_t count, next;
	struct ksl_sample upcoming; /* sample `next`, if that is below `count` */
	/* Those that end at the finder's time. A coarse clock gives many events the same one. */
	KSL_ARRAY(struct ksl_sample) due;
	size_t given; /* of `due`, from its start */
};

static void move_to(struct delta_track *track, size_t index)
{
	track->next = index;
	if (index < track->count)
		track->upcoming = ksl_series_sample(track->series, index);
}

static bool collect_due(struct delta_track *track, int64_t time, bool stepped_back)
{
	track->due.count = track->given = 0;
	if (stepped_back)
		move_to(track, ksl_series_seek(track->series, time));
	for (; track->next < track->count && track->upcoming.end <= time;
	     move_to(track, track->next + 1)) {
		if (track->upcoming.end == time && !KSL_PUSH(track->due, track->upcoming))
			return false;
	}
	return true;
}

/* An event ends at most one sample of a metric: the first that is due and fits it. */
static bool take(struct delta_track *track, const struct ksl_event *event, struct ksl_sample *taken)
{
	struct ksl_sample *due = track->due.items;

	for (size_t i = track->given; i < track->due.count; i++) {
		if (due[i].end_cpu == event->cpu && due[i].end_event == event->type) {
			*taken = due[i];
			memmove(&due[track->given + 1], &due[track->given],
				(i - track->given) * sizeof(*due));
			track->given++;
			return true;
		}
	}
	return false;
}

bool delta_finder_init(struct delta_finder *finder, const struct job *job)
{
	*finder = (struct delta_finder){
		.tracks = ksl_array_new(job->series.count, sizeof(*finder->tracks)),
		.found = ksl_array_new(job->series.count, sizeof(*finder->found)),
		.time = INT64_MAX, /* so that the first event seeks */
	};
	if (!finder->tracks || !finder->found)
		return false;
	finder->track_count = job->series.count;
	for (size_t i = 0; i < finder->track_count; i++) {
		finder->tracks[i].series = job->series.items[i];
		finder->tracks[i].count = ksl_series_count(job->series.items[i]);
	}
	return true;
}

bool delta_finder_visit(struct delta_finder *finder, const struct ksl_event *event)
{
	finder->found_count = 0;
	for (size_t i = 0; i < finder->track_count; i++) {
		struct delta_track *track = &finder->tracks[i];

		if (event->time != finder->time &&
		    !collect_due(track, event->time, event->time < finder->time))
			return false;
		if (take(track, event, &finder->found[finder->found_count]))
			finder->found_count++;
	}
	finder->time = event->time;
	return true;
}

void delta_finder_release(struct delta_finder *finder)
{
	for (size_t i = 0; i < finder->track_count; i++)
		free(finder->tracks[i].due.items);
	free(finder->tracks);
	free(finder->found);
}
