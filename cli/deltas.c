// SPDX-License-Identifier: LGPL-2.1-only
#include "cli/deltas.h"

#include "libcore/analysis/analysis.h"

#include <stdlib.h>

/* The field in which an event that ends a scheduler's sample names that sample's task. */
static const struct {
	const char *metric, *field;
} task_fields[] = {
	{"wakeup", "next_pid"},	  {"preempted", "next_pid"}, {"timer-wakeup", "next_pid"},
	{"cpu-busy", "next_pid"}, /* idle, which is no task */
	{"running", "prev_pid"},  {"blocked", "pid"},	     {"sleep", "pid"},
};

struct due {
	struct ksl_sample sample;
	size_t given; /* in the first of those that one CPU and type end: how many of them */
};

struct delta_track {
	const struct ksl_series *series;
	const char *task_field; /* or NULL */
	size_t count, next;
	struct ksl_sample upcoming; /* sample `next`, if that is below `count` */
	/* Those that end at the finder's time. A coarse clock gives many events the same one. */
	KSL_ARRAY(struct due) due;
};

static void move_to(struct delta_track *track, size_t index)
{
	track->next = index;
	if (index < track->count)
		track->upcoming = ksl_series_sample(track->series, index);
}

static int compare_ending(const struct ksl_sample *sample, int cpu,
			  const struct ksl_event_type *type)
{
	return sample->end_cpu != cpu ? KSL_COMPARE(sample->end_cpu, cpu)
				      : KSL_COMPARE((uintptr_t)sample->end_event, (uintptr_t)type);
}

static int order_by_ending(const void *a, const void *b)
{
	const struct ksl_sample *left = &((const struct due *)a)->sample;
	const struct ksl_sample *right = &((const struct due *)b)->sample;
	int order = compare_ending(left, right->end_cpu, right->end_event);

	return order ? order : KSL_COMPARE(left->index, right->index);
}

static bool collect_due(struct delta_track *track, int64_t time, bool stepped_back)
{
	track->due.count = 0;
	if (stepped_back)
		move_to(track, ksl_series_seek(track->series, time));
	for (; track->next < track->count && track->upcoming.end <= time;
	     move_to(track, track->next + 1)) {
		if (track->upcoming.end == time &&
		    !KSL_PUSH(track->due, (struct due){.sample = track->upcoming}))
			return false;
	}
	if (track->due.count > 1)
		ksl_sort(track->due.items, track->due.count, sizeof(struct due), order_by_ending);
	return true;
}

static bool is_about_another_task(const struct delta_track *track, const struct ksl_event *event,
				  const struct ksl_sample *sample)
{
	const struct ksl_field *field =
		track->task_field ? ksl_type_find_field(event->type, track->task_field) : NULL;

	if (!field || ksl_field_kind(field) != KSL_FIELD_NUMBER)
		return false;

	int64_t pid = ksl_event_number(event, field);

	if (pid == sample->pid)
		return false;
	if (!pid || !sample->task)
		return pid || sample->task;

	const struct ksl_tasks *tasks = &track->series->analysis->tasks;
	const struct ksl_task *named = &tasks->all.items[ksl_tasks_find(tasks, pid, event->time)];

	/* A thread that execs takes its leader's pid, and then no task is known under its old one.
	 */
	return named->pid == pid && named->first_seen <= event->time &&
	       event->time <= named->last_seen;
}

/* An event ends at most one sample of a metric: the first that is due and fits it. */
static bool take(struct delta_track *track, const struct ksl_event *event, struct ksl_sample *taken)
{
	struct due *due = track->due.items;
	size_t first;

	KSL_BISECT(first, 0, track->due.count,
		   compare_ending(&due[first].sample, event->cpu, event->type) < 0);
	size_t next = first < track->due.count ? first + due[first].given : first;

	if (next >= track->due.count ||
	    compare_ending(&due[first].sample, event->cpu, event->type) ||
	    compare_ending(&due[next].sample, event->cpu, event->type) ||
	    is_about_another_task(track, event, &due[next].sample))
		return false;
	*taken = due[next].sample;
	due[first].given++;
	return true;
}

static const char *task_field_of(const struct ksl_series *series)
{
	for (size_t i = 0; i < KSL_LENGTH(task_fields); i++) {
		if (strcmp(task_fields[i].metric, ksl_series_metric(series)->name) == 0)
			return task_fields[i].field;
	}
	return NULL;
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
		finder->tracks[i].task_field = task_field_of(job->series.items[i]);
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
