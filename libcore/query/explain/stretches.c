/* SPDX-License-Identifier: LGPL-2.1-only */
#include "libcore/query/explain/stretches.h"

#include <stdlib.h>

/* A wait behind fewer is cut at once, since putting it off would cost more. */
#define MOMENTS_WORTH_PUTTING_OFF 32

static inline void visit(struct ksl_walk *walk, const struct ksl_stretch *stretch)
{
	if (walk->cut == KSL_CUT_PATH)
		ksl_visit_step(walk, *stretch);
	else if (stretch->end > stretch->start)
		walk->visit(stretch, walk->context);
}

/* Whether the holder is the very handler or request that was measured. */
static bool is_measured(const struct ksl_sample *sample, struct ksl_who who)
{
	const struct ksl_series *series = sample->series;

	if (who.kind != KSL_ACTOR_REQUEST)
		return who.kind && who.kind == series->kind->handler &&
		       strcmp(series->system->names.texts.items[who.id], sample->row) == 0;
	if (sample->index != KSL_NO_SAMPLE)
		return who.id == sample->index;
	return who.id >= series->samples.count &&
	       ksl_request_at(series, who.id)->duration == sample->duration;
}

/* Divides `whole` among those who had the CPU or the device. `sample` may be NULL. */
static void walk_moments(struct ksl_walk *walk, const ksl_moment_list *moments,
			 struct ksl_stretch whole, enum ksl_part_kind own,
			 const struct ksl_sample *sample)
{
	struct ksl_stretch stretch = whole;

	for (size_t next = ksl_moments_until(moments, whole.start);
	     stretch.start < whole.end && !walk->stops; next++, stretch.start = stretch.end) {
		stretch.who = next ? moments->items[next - 1].who : (struct ksl_who){0};
		stretch.end = next < moments->count ? KSL_MIN(moments->items[next].time, whole.end)
						    : whole.end;

		bool is_own = stretch.who.kind == KSL_ACTOR_TASK
				      ? stretch.who.id == whole.on
				      : sample && is_measured(sample, stretch.who);

		stretch.kind = is_own ? own : whole.kind;
		visit(walk, &stretch);
	}
}

void ksl_walk_cpu(struct ksl_walk *walk, struct ksl_stretch whole, enum ksl_part_kind own)
{
	walk_moments(walk, ksl_moments_of(walk->analysis->system.history, whole.cpu), whole, own,
		     NULL);
}

void ksl_walk_queue(struct ksl_walk *walk, struct ksl_stretch whole)
{
	const ksl_moment_list *moments = ksl_moments_of(walk->analysis->system.history, whole.cpu);
	size_t far = walk->put_off
			     ? ksl_moments_until(moments, whole.start) + MOMENTS_WORTH_PUTTING_OFF
			     : SIZE_MAX;

	if (far < moments->count && moments->items[far].time < whole.end)
		walk->put_off((struct ksl_span){whole.start, whole.end, KSL_NO_TASK,
						(int16_t)whole.cpu, (uint8_t)whole.kind},
			      walk->context);
	else
		walk_moments(walk, moments, whole, whole.kind, NULL);
}

/* `next` is the step that ends it, or NULL. */
static void visit_sleep(struct ksl_walk *walk, struct ksl_stretch stretch,
			const struct ksl_step *sleep, const struct ksl_step *next)
{
	const struct ksl_history *history = walk->analysis->system.history;
	uint32_t function =
		walk->cut == KSL_CUT_PARTS_BY_FUNCTION
			? ksl_note_on_sleep(history, stretch.on, sleep)->function_plus_one
			: 0;

	stretch.kind = sleep->phase == KSL_PHASE_BLOCKED ? KSL_PART_BLOCKED : KSL_PART_ASLEEP;
	if (function) {
		stretch.kind = KSL_PART_IN_FUNCTION;
		stretch.who = (struct ksl_who){.id = function - 1, .prio = KSL_NO_PRIO};
	} else if (next && ksl_is_wake(next) && walk->cut == KSL_CUT_PARTS) {
		stretch.who = ksl_waker_of(history, next);
	}
	visit(walk, &stretch);
}

/* Within a wait for a CPU, all of the time is held by someone, and needs no other kind. */
static void walk_parts(struct ksl_walk *walk, uint32_t task, int64_t start, int64_t end,
		       bool is_wait)
{
	struct ksl_steps steps = ksl_steps_of(walk->analysis->system.history, task);

	for (size_t next = ksl_steps_until(steps, start); start < end && !walk->stops; next++) {
		const struct ksl_step *step = next ? &steps.items[next - 1] : NULL;
		const struct ksl_step *following = next < steps.count ? &steps.items[next] : NULL;
		struct ksl_stretch stretch = {.start = start,
					      .end = following ? KSL_MIN(following->time, end)
							       : end,
					      .cpu = KSL_NO_CPU,
					      .on = task};

		start = stretch.end;
		if (!step || step->phase == KSL_PHASE_UNKNOWN) {
			visit(walk, &stretch);
			continue;
		}
		stretch.cpu = step->cpu;
		if (ksl_is_sleep(step)) {
			visit_sleep(walk, stretch, step, following);
		} else if (step->phase == KSL_PHASE_RUNNING) {
			ksl_walk_cpu(walk, stretch, is_wait ? KSL_PART_HELD : KSL_PART_RUNNING);
		} else {
			stretch.kind = is_wait				? KSL_PART_HELD
				       : step->phase == KSL_PHASE_WOKEN ? KSL_PART_WOKEN
									: KSL_PART_PREEMPTED;
			ksl_walk_queue(walk, stretch);
		}
	}
}

void ksl_walk_span(struct ksl_walk *walk, struct ksl_span span)
{
	if (!span.task)
		ksl_walk_cpu(walk,
			     (struct ksl_stretch){.kind = span.kind,
						  .start = span.start,
						  .end = span.end,
						  .cpu = span.cpu},
			     span.kind);
	else if (walk->cut == KSL_CUT_PATH)
		ksl_walk_path(walk, span.task, span.start, span.end);
	else
		walk_parts(walk, span.task, span.start, span.end, false);
}

static void walk_wait(struct ksl_walk *walk, uint32_t task, int64_t start, int64_t end)
{
	if (walk->cut == KSL_CUT_PATH)
		ksl_walk_path(walk, task, start, end);
	else
		walk_parts(walk, task, start, end, true);
}

/* Returns where the rest of the sample begins. */
static int64_t walk_until_armed(struct ksl_walk *walk, const struct ksl_sample *sample)
{
	const struct ksl_moment *arming = ksl_late_arming_of(sample);

	if (!arming || !sample->duration)
		return sample->start;

	struct ksl_stretch stretch = {.kind = KSL_PART_TIMER_LATE,
				      .who = arming->who,
				      .start = sample->start,
				      .end = KSL_MIN(arming->time, sample->end),
				      .cpu = KSL_NO_CPU};

	if (walk->cut == KSL_CUT_PATH)
		ksl_walk_path(walk, sample->task_key, stretch.start, stretch.end);
	else
		visit(walk, &stretch);
	return stretch.end;
}

static void walk_timer_and_queue(struct ksl_walk *walk, const struct ksl_sample *sample)
{
	const ksl_moment_list *moments =
		ksl_moments_of(walk->analysis->system.history, sample->start_cpu);
	struct ksl_steps wait = ksl_steps_of_wait(sample);
	int64_t start = walk_until_armed(walk, sample);
	int64_t wake = wait.count ? KSL_MIN(KSL_MAX(wait.items->time, start), sample->end)
				  : sample->end,
		expiry = wake;
	bool is_path = walk->cut == KSL_CUT_PATH;
	struct ksl_stretch late = {.kind = is_path ? KSL_PART_HELD : KSL_PART_TIMER_LATE,
				   .start = start,
				   .cpu = sample->start_cpu,
				   .on = sample->task_key};

	for (size_t i = ksl_moments_until(moments, wake); i && moments->items[i - 1].time >= start;
	     i--) {
		if (moments->items[i - 1].who.at_timer) {
			expiry = moments->items[i - 1].time;
			break;
		}
	}
	late.end = expiry;
	ksl_walk_queue(walk, late);
	late.kind = is_path ? KSL_PART_HELD : KSL_PART_TIMER_RUN;
	late.start = expiry;
	late.end = wake;
	ksl_walk_queue(walk, late);
	walk_wait(walk, sample->task_key, wake, sample->end);
}

/* Either step at that instant will do: the event may lie just before a switch, or just after. */
static bool runs_at_end(const struct ksl_sample *sample)
{
	struct ksl_steps steps = ksl_steps_of(sample->series->system->history, sample->task_key);

	for (size_t i = ksl_steps_until(steps, sample->end); i; i--) {
		const struct ksl_step *step = &steps.items[i - 1];

		if (step->phase == KSL_PHASE_RUNNING && step->cpu == sample->end_cpu)
			return true;
		if (step->time < sample->end)
			break;
	}
	return false;
}

/* A sample that crosses threads is about the one in which it ends, unless that is a bystander. */
struct ksl_viewpoint ksl_viewpoint_of(const struct ksl_sample *sample)
{
	const struct ksl_metric_kind *kind = sample->series->kind;
	struct ksl_viewpoint own = {KSL_VIEW_TASK, sample->task_key},
			     cpu = {KSL_VIEW_CPU, sample->task_key};

	if (kind->view == KSL_VIEW_TASK)
		return sample->task_key ? own : cpu;
	if (kind->view != KSL_VIEW_THREAD)
		return (struct ksl_viewpoint){kind->view, sample->task_key};
	if (runs_at_end(sample) || (!sample->end_event && sample->task_key))
		return own;
	if (!sample->end_event || kind->gaps == KSL_GAP_ON_OWN_CPU ||
	    ksl_type_is(sample->end_event, "sched_switch"))
		return cpu;

	struct ksl_who last =
		ksl_holder_at(sample->series->system->history, sample->end_cpu, sample->end);

	return last.kind == KSL_ACTOR_TASK ? (struct ksl_viewpoint){KSL_VIEW_TASK, last.id} : cpu;
}

void ksl_walk_sample(struct ksl_walk *walk, const struct ksl_sample *sample)
{
	const struct ksl_analysis *analysis = walk->analysis;
	struct ksl_viewpoint from = ksl_viewpoint_of(sample);
	struct ksl_span span = {.start = sample->start, .end = sample->end, .task = from.task};
	struct ksl_stretch whole = {
		.start = sample->start, .end = sample->end, .cpu = sample->end_cpu};
	enum ksl_part_kind own = walk->cut == KSL_CUT_PATH ? KSL_PART_HELD : KSL_PART_RUNNING;

	if (ksl_is_of_window(sample->series->kind, sample)) {
		visit(walk, &whole);
	} else if (from.view == KSL_VIEW_TASK && walk->put_off) {
		walk->put_off(span, walk->context);
	} else if (from.view == KSL_VIEW_TASK) {
		ksl_walk_span(walk, span);
	} else if (from.view == KSL_VIEW_QUEUE) {
		walk_wait(walk, from.task, sample->start, sample->end);
	} else if (from.view == KSL_VIEW_TIMER_AND_QUEUE) {
		walk_timer_and_queue(walk, sample);
	} else if (from.view == KSL_VIEW_DEVICE) {
		whole.cpu = KSL_NO_CPU;
		walk_moments(walk, &analysis->devices.moments.items[ksl_device_of_sample(sample)],
			     whole, own, sample);
	} else if (sample->series->kind->handler) {
		walk_moments(walk, ksl_moments_of(analysis->system.history, whole.cpu), whole, own,
			     sample);
	} else {
		ksl_walk_queue(walk, whole);
	}
}

void ksl_walk_release(struct ksl_walk *walk)
{
	free(walk->chain.items);
	free(walk->pending.items);
	ksl_map_release(&walk->quota_timers);
}
