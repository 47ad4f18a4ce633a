// SPDX-License-Identifier: LGPL-2.1-only
#include "libcore/metrics/jobs.h"

#include "libcore/base/saturate.h"

static bool find_release(const struct ksl_release *job, const struct ksl_release *later,
			 struct ksl_mark *release)
{
	*release = ksl_mark_without_event(
		ksl_add_saturated(job->deadline, ksl_clock_offset_of(job, later)),
		later->waited.cpu);
	return later->has_clock;
}

static void end_job(struct ksl_jobs *jobs, const struct ksl_job_sink *sink,
		    const struct ksl_release *next)
{
	const struct ksl_release *job = &jobs->job;
	struct ksl_series *series = sink->series;
	struct ksl_subject subject = sink->subject;
	struct ksl_mark release;
	int64_t duration;

	if (!find_release(job, next, &release)) {
		ksl_series_drop(series, job->waited, next->waited, subject, KSL_DROP_CLOCK_UNKNOWN);
		return;
	}
	if (job->gaps_seen != next->gaps_seen) {
		ksl_series_drop(series, release, next->waited, subject, KSL_DROP_GAP);
		return;
	}
	/* Something else ended its wait, and it gave that deadline up. */
	if (!ksl_duration_between(release.time, next->waited.time, &duration)) {
		ksl_series_drop(series, job->waited, next->waited, subject, KSL_DROP_REISSUED);
		return;
	}
	jobs->shortest = KSL_MIN(jobs->shortest, duration);
	/* The deadlines between may have been armed on a CPU that was not recorded. */
	subject.needs_all_cpus = ksl_periods_between(job, next, jobs->period) != 1;
	ksl_series_add_job(series, &series->samples, release, next->waited, subject, jobs->period);
	if (job->waited.time >= release.time || (job->has_started && job->started >= release.time))
		ksl_series_add_job(series, &series->start_delays, release,
				   ksl_mark_without_event(job->waited.time >= release.time
								  ? job->waited.time
								  : job->started,
							  release.cpu),
				   subject, jobs->period);
}

static bool is_overdue(const struct ksl_jobs *jobs, int64_t time, int64_t periods)
{
	struct ksl_mark release;
	int64_t duration;

	return find_release(&jobs->job, &jobs->job, &release) &&
	       ksl_duration_between(release.time, time, &duration) &&
	       (double)duration > (double)periods * (double)jobs->period;
}

static void drop_job(const struct ksl_jobs *jobs, const struct ksl_job_sink *sink, int64_t until,
		     bool may_hide_a_miss)
{
	struct ksl_mark release;

	if (may_hide_a_miss && find_release(&jobs->job, &jobs->job, &release))
		ksl_series_drop(sink->series, release, ksl_mark_without_event(until, release.cpu),
				sink->subject, KSL_DROP_GIVEN_UP);
	else
		ksl_series_drop(sink->series, jobs->job.waited, (struct ksl_mark){0}, sink->subject,
				KSL_DROP_NEVER_ENDS);
}

static void forget_oldest(struct ksl_jobs *jobs, size_t count)
{
	jobs->pending.count -= count;
	if (count)
		memmove(jobs->pending.items, jobs->pending.items + count,
			jobs->pending.count * sizeof(struct ksl_release));
}

/* Makes jobs of those of the `count` oldest that are on the grid. Returns how many that passes. */
static size_t settle_oldest(struct ksl_jobs *jobs, const struct ksl_job_sink *sink, size_t count)
{
	size_t passed = 0;

	for (size_t i = 0; jobs->period && i < count; i++) {
		if (!ksl_periods_between(&jobs->job, &jobs->pending.items[i], jobs->period))
			continue;
		end_job(jobs, sink, &jobs->pending.items[i]);
		jobs->job = jobs->pending.items[i];
		passed = i + 1;
	}
	forget_oldest(jobs, passed);
	return passed;
}

void ksl_jobs_settle(struct ksl_jobs *jobs, const struct ksl_job_sink *sink)
{
	settle_oldest(jobs, sink, jobs->pending.count);
}

const struct ksl_release *ksl_jobs_current(const struct ksl_jobs *jobs)
{
	const struct ksl_release *current = &jobs->job;

	for (size_t i = 0; i < jobs->pending.count; i++) {
		if (ksl_periods_between(current, &jobs->pending.items[i], jobs->period))
			current = &jobs->pending.items[i];
	}
	return current;
}

/* Whether the loop may have had the shorter period all along, with every job too late for it. */
static bool may_have_skipped_always(const struct ksl_jobs *jobs, int64_t shorter)
{
	return ksl_periods_in(jobs->period, shorter, false) > 1 &&
	       jobs->shortest > jobs->period - shorter;
}

/* Releases from before the clock was first read go by the latest reading. */
static void share_clock(struct ksl_jobs *jobs)
{
	const struct ksl_release *latest = ksl_jobs_latest_release(jobs);

	for (struct ksl_release *release = jobs->pending.items; release < latest; release++) {
		if (release->has_clock)
			continue;
		release->has_clock = latest->has_clock;
		release->clock_offset = latest->clock_offset;
	}
}

/* A loop that keeps its period but starts it anew has only been late. */
static void enter_grid(struct ksl_jobs *jobs, const struct ksl_job_sink *sink, int64_t period)
{
	size_t first = ksl_first_on_grid(jobs->pending.items, jobs->pending.count, period);

	share_clock(jobs);
	first -= settle_oldest(jobs, sink, first);

	const struct ksl_release *next = &jobs->pending.items[first];

	if (jobs->period == period)
		end_job(jobs, sink, next);
	else if (jobs->period)
		drop_job(jobs, sink, next->waited.time,
			 is_overdue(jobs, next->waited.time, 1) ||
				 may_have_skipped_always(jobs, period));
	if (jobs->period != period)
		jobs->shortest = INT64_MAX;
	jobs->period = period;
	jobs->job = *next;
	forget_oldest(jobs, first + 1);
	ksl_jobs_settle(jobs, sink);
}

/* The server of normal tasks has a timer that refills too, and arms it in any of them. */
static int64_t find_period(struct ksl_jobs *jobs, const struct ksl_job_sink *sink)
{
	return ksl_jobs_latest_release(jobs)->use != KSL_TIMER_REFILL || sink->subject.prio < 0
		       ? ksl_find_period(jobs->pending.items, jobs->pending.count)
		       : 0;
}

/* Whether the last release is one period after another that came since the current job's. */
static bool resumes_period(const struct ksl_jobs *jobs, const struct ksl_release *current)
{
	const struct ksl_release *last = &jobs->pending.items[jobs->pending.count - 1];

	for (const struct ksl_release *at = current == &jobs->job ? jobs->pending.items
								  : current + 1;
	     last->use == current->use && at < last; at++) {
		if (ksl_periods_between(at, last, jobs->period) == 1)
			return true;
	}
	return false;
}

static bool are_all_on_grid(const struct ksl_release *last, int64_t period)
{
	for (const struct ksl_release *at = last; at > last - (KSL_GRID_POINTS - 1); at--) {
		if (!ksl_periods_between(at - 1, at, period))
			return false;
	}
	return true;
}

static void follow_grid(struct ksl_jobs *jobs, const struct ksl_job_sink *sink)
{
	const struct ksl_release *current = ksl_jobs_current(jobs);

	if (resumes_period(jobs, current)) {
		ksl_jobs_settle(jobs, sink);
		enter_grid(jobs, sink, jobs->period);
		return;
	}

	int64_t found = find_period(jobs, sink);

	/* While the old grid is still met, waits inside its jobs may seem to lie on another. */
	if (found &&
	    (current == &jobs->job ||
	     (found != jobs->period && are_all_on_grid(ksl_jobs_latest_release(jobs), found))))
		enter_grid(jobs, sink, found);
	else if (jobs->pending.count > KSL_GRID_POINTS)
		settle_oldest(jobs, sink, jobs->pending.count - KSL_GRID_POINTS);
}

bool ksl_jobs_add(struct ksl_jobs *jobs, const struct ksl_job_sink *sink,
		  const struct ksl_release *release)
{
	const struct ksl_release *latest = ksl_jobs_latest_release(jobs);
	bool is_in_step = jobs->period && ksl_follows(latest, release, jobs->period) &&
			  latest == ksl_jobs_current(jobs);

	if (jobs->pending.count == KSL_MOST_RELEASES)
		forget_oldest(jobs, KSL_MOST_RELEASES / 4);
	if (!KSL_PUSH(jobs->pending, *release))
		return false;
	if (is_in_step) {
		ksl_jobs_settle(jobs, sink);
	} else if (jobs->period) {
		follow_grid(jobs, sink);
	} else {
		int64_t period = find_period(jobs, sink);

		if (period)
			enter_grid(jobs, sink, period);
	}
	return true;
}

void ksl_jobs_end(struct ksl_jobs *jobs, const struct ksl_job_sink *sink, int64_t time,
		  int64_t periods_to_end)
{
	ksl_jobs_settle(jobs, sink);
	if (is_overdue(jobs, time, periods_to_end))
		drop_job(jobs, sink, time, true);
	else
		drop_job(jobs, sink, jobs->job.started,
			 jobs->job.has_started && is_overdue(jobs, jobs->job.started, 1));
	jobs->period = 0;
	jobs->pending.count = 0;
}
