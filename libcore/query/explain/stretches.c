// SPDX-License-Identifier: LGPL-2.1-only
#include "libcore/query/explain/stretches.h"

#include "libcore/metrics/timer.h"

struct walk {
	const struct ksl_history *history;
	const struct ksl_sample *sample; /* NULL within a span */
	uint32_t task;
	enum ksl_view view;
	ksl_stretch_visitor *visit;
	ksl_span_visitor *put_off; /* may be NULL */
	void *context;
};

static const ksl_moment_list *moments_of(const struct ksl_history *history, int cpu)
{
	static const ksl_moment_list none;

	return cpu >= 0 && (size_t)cpu < history->cpus.count ? &history->cpus.items[cpu].moments
							     : &none;
}

static size_t moments_until(const ksl_moment_list *moments, int64_t time)
{
	size_t count;

	KSL_BISECT(count, 0, moments->count, moments->items[count].time <= time);
	return count;
}

struct ksl_who ksl_holder_at(const struct ksl_history *history, int cpu, int64_t time)
{
	const ksl_moment_list *moments = moments_of(history, cpu);
	size_t count = moments_until(moments, time);

	return count ? moments->items[count - 1].who : (struct ksl_who){0};
}

struct ksl_steps ksl_steps_of(const struct ksl_history *history, uint32_t task)
{
	if (task >= history->tasks.count)
		return (struct ksl_steps){0};
	return (struct ksl_steps){history->tasks.items[task].steps.items,
				  history->tasks.items[task].steps.count};
}

size_t ksl_steps_until(struct ksl_steps steps, int64_t time)
{
	size_t count;

	KSL_BISECT(count, 0, steps.count, steps.items[count].time <= time);
	return count;
}

/* The steps of the wait that goes on in steps.items[last], if that is one. */
static struct ksl_steps wait_until(struct ksl_steps steps, size_t last)
{
	size_t first = last;

	if (steps.items[last].phase > KSL_PHASE_PREEMPTED)
		return (struct ksl_steps){0};
	while (steps.items[first].migrated)
		first--;
	return (struct ksl_steps){&steps.items[first], last - first + 1};
}

/* The task may wait and run again at the same instant, so the time alone does not tell. */
struct ksl_steps ksl_steps_of_wait(const struct ksl_sample *sample)
{
	struct ksl_steps steps =
		ksl_steps_of(sample->series->analysis->system.history, sample->task_key);

	if (!sample->end_event && steps.count)
		return wait_until(steps, steps.count - 1);
	for (size_t i = ksl_steps_until(steps, sample->end - 1);
	     i < steps.count && steps.items[i].time == sample->end; i++) {
		if (!i || steps.items[i].phase != KSL_PHASE_RUNNING)
			continue;

		struct ksl_steps wait = wait_until(steps, i - 1);

		if (wait.count && wait.items->time >= sample->start)
			return wait;
	}
	return (struct ksl_steps){0};
}

const struct ksl_moment *ksl_prio_at(const struct ksl_history *history, uint32_t task, int64_t time)
{
	if (task >= history->tasks.count)
		return NULL;

	const ksl_moment_list *prios = &history->tasks.items[task].prios;
	size_t count = moments_until(prios, time);

	return count ? &prios->items[count - 1] : NULL;
}

struct ksl_who ksl_waker_of(const struct ksl_history *history, const struct ksl_step *step)
{
	struct ksl_who waker = {
		.id = step->waker_id, .prio = KSL_NO_PRIO, .kind = step->waker_kind};

	if (waker.kind == KSL_ACTOR_TASK) {
		struct ksl_who holder = ksl_holder_at(history, step->waker_cpu, step->time - 1);

		if (holder.kind == KSL_ACTOR_TASK && holder.id == waker.id)
			waker.prio = holder.prio;
	}
	return waker;
}

static bool is_own_request(const struct walk *walk, uint32_t id)
{
	if (walk->sample->index != KSL_NO_SAMPLE)
		return id == walk->sample->index;
	return id >= walk->sample->series->samples.count &&
	       ksl_request_at(walk->sample->series, id)->duration == walk->sample->duration;
}

/* Whether the holder is the very thing that was measured. */
static bool is_own(const struct walk *walk, struct ksl_who who)
{
	const struct ksl_sample *sample = walk->sample;

	if (who.kind == KSL_ACTOR_TASK)
		return walk->view == KSL_VIEW_TASK && who.id == walk->task;
	if (!sample)
		return false;
	if (who.kind == KSL_ACTOR_REQUEST)
		return is_own_request(walk, who.id);
	return who.kind > KSL_ACTOR_TASK && walk->view == KSL_VIEW_CPU &&
	       sample->series->kind->handler == who.kind &&
	       strcmp(sample->series->system->names.texts.items[who.id], sample->row) == 0;
}

/* Divides `whole` among those who had the CPU or the device. */
static void walk_moments(const struct walk *walk, const ksl_moment_list *moments,
			 struct ksl_stretch whole)
{
	struct ksl_stretch stretch = whole;

	for (size_t next = moments_until(moments, whole.start); stretch.start < whole.end;
	     next++, stretch.start = stretch.end) {
		stretch.who = next ? moments->items[next - 1].who : (struct ksl_who){0};
		stretch.end = next < moments->count ? KSL_MIN(moments->items[next].time, whole.end)
						    : whole.end;
		stretch.kind = whole.kind == KSL_PART_HELD && is_own(walk, stretch.who)
				       ? KSL_PART_RUNNING
				       : whole.kind;
		if (stretch.end > stretch.start)
			walk->visit(&stretch, walk->context);
	}
}

static void walk_cpu(const struct walk *walk, enum ksl_part_kind kind, int cpu, int64_t start,
		     int64_t end)
{
	walk_moments(walk, moments_of(walk->history, cpu),
		     (struct ksl_stretch){.kind = kind, .start = start, .end = end, .cpu = cpu});
}

/* `step` may be NULL, and `next` is the one that ends it, or NULL. */
static void walk_step(const struct walk *walk, const struct ksl_step *step,
		      const struct ksl_step *next, int64_t start, int64_t end)
{
	struct ksl_stretch stretch = {.start = start, .end = end, .cpu = KSL_NO_CPU};
	enum ksl_phase phase = step ? step->phase : KSL_PHASE_UNKNOWN;

	if (phase == KSL_PHASE_BLOCKED || phase == KSL_PHASE_ASLEEP) {
		stretch.kind = phase == KSL_PHASE_BLOCKED ? KSL_PART_BLOCKED : KSL_PART_ASLEEP;
		stretch.cpu = step->cpu;
		if (next)
			stretch.who = ksl_waker_of(walk->history, next);
		walk->visit(&stretch, walk->context);
	} else if (phase == KSL_PHASE_UNKNOWN) {
		walk->visit(&stretch, walk->context);
	} else if (phase == KSL_PHASE_RUNNING || walk->view != KSL_VIEW_TASK) {
		walk_cpu(walk, KSL_PART_HELD, step->cpu, start, end);
	} else {
		walk_cpu(walk, phase == KSL_PHASE_WOKEN ? KSL_PART_WOKEN : KSL_PART_PREEMPTED,
			 step->cpu, start, end);
	}
}

static void walk_task(const struct walk *walk, int64_t start, int64_t end)
{
	struct ksl_steps steps = ksl_steps_of(walk->history, walk->task);

	for (size_t next = ksl_steps_until(steps, start); start < end; next++) {
		const struct ksl_step *following = next < steps.count ? &steps.items[next] : NULL;
		int64_t until = following ? KSL_MIN(following->time, end) : end;

		if (until > start)
			walk_step(walk, next ? &steps.items[next - 1] : NULL, following, start,
				  until);
		start = until;
	}
}

void ksl_visit_span(const struct ksl_history *history, struct ksl_span span,
		    ksl_stretch_visitor *visit, void *context)
{
	struct walk walk = {.history = history,
			    .task = span.task,
			    .view = span.task ? KSL_VIEW_TASK : KSL_VIEW_CPU,
			    .visit = visit,
			    .context = context};

	if (span.task)
		walk_task(&walk, span.start, span.end);
	else
		walk_cpu(&walk, span.kind, span.cpu, span.start, span.end);
}

static void walk_span(const struct walk *walk, struct ksl_span span)
{
	if (!walk->put_off)
		ksl_visit_span(walk->history, span, walk->visit, walk->context);
	else if (span.start < span.end)
		walk->put_off(span, walk->context);
}

static void walk_cpu_span(const struct walk *walk, enum ksl_part_kind kind, int cpu, int64_t start,
			  int64_t end)
{
	walk_span(walk, (struct ksl_span){start, end, KSL_NO_TASK, (int16_t)cpu, (uint8_t)kind});
}

/* A span must not share a cause with the rest of its sample, so a migrated wait is cut at once. */
static void walk_queues(const struct walk *walk, int64_t start, int64_t end)
{
	struct ksl_steps steps = ksl_steps_of(walk->history, walk->task);
	size_t next = ksl_steps_until(steps, start);

	if (steps.items && next && steps.items[next - 1].phase <= KSL_PHASE_PREEMPTED &&
	    (next == steps.count || steps.items[next].time >= end))
		walk_cpu_span(walk, KSL_PART_HELD, steps.items[next - 1].cpu, start, end);
	else
		walk_task(walk, start, end);
}

/* Returns where the rest of the sample begins. */
static int64_t walk_until_armed(const struct walk *walk)
{
	const struct ksl_sample *sample = walk->sample;
	const struct ksl_moment *arming = ksl_late_arming_of(sample);

	if (!arming || !sample->duration)
		return sample->start;

	struct ksl_stretch stretch = {KSL_PART_TIMER_LATE, arming->who, sample->start,
				      KSL_MIN(arming->time, sample->end), KSL_NO_CPU};

	walk->visit(&stretch, walk->context);
	return stretch.end;
}

static void walk_timer_and_queue(const struct walk *walk, int64_t start)
{
	const struct ksl_sample *sample = walk->sample;
	const ksl_moment_list *moments = moments_of(walk->history, sample->start_cpu);
	struct ksl_steps wait = ksl_steps_of_wait(sample);
	int64_t wake = wait.count ? KSL_MAX(wait.items->time, start) : start, expiry = wake;

	for (size_t i = moments_until(moments, wake); i && moments->items[i - 1].time >= start;
	     i--) {
		if (moments->items[i - 1].who.at_timer) {
			expiry = moments->items[i - 1].time;
			break;
		}
	}
	walk_cpu_span(walk, KSL_PART_TIMER_LATE, sample->start_cpu, start, expiry);
	walk_cpu_span(walk, KSL_PART_TIMER_RUN, sample->start_cpu, expiry, wake);
	walk_queues(walk, wake, sample->end);
}

static void walk_device(const struct walk *walk)
{
	const struct ksl_sample *sample = walk->sample;

	walk_moments(walk,
		     &sample->series->analysis->devices.moments.items[ksl_device_of_sample(sample)],
		     (struct ksl_stretch){
			     .start = sample->start, .end = sample->end, .cpu = KSL_NO_CPU});
}

const struct ksl_moment *ksl_late_arming_of(const struct ksl_sample *sample)
{
	struct ksl_timer_sample key = {sample->start, sample->end, sample->task_key};

	return ksl_map_get(&sample->series->late_armings, &key, sizeof(key));
}

enum ksl_view ksl_view_of(const struct ksl_sample *sample)
{
	enum ksl_view view = sample->series->kind->view;

	if (view == KSL_VIEW_TASK && !sample->task_key)
		return KSL_VIEW_CPU;
	if (view != KSL_VIEW_THREAD)
		return view;

	struct ksl_steps steps =
		ksl_steps_of(sample->series->analysis->system.history, sample->task_key);

	/* Either step at that instant will do: the event may lie just before a switch, or just
	 * after. */
	for (size_t i = ksl_steps_until(steps, sample->end); i; i--) {
		const struct ksl_step *step = &steps.items[i - 1];

		if (step->phase == KSL_PHASE_RUNNING && step->cpu == sample->end_cpu)
			return KSL_VIEW_TASK;
		if (step->time < sample->end)
			break;
	}
	return sample->end_event || !sample->task_key ? KSL_VIEW_CPU : KSL_VIEW_TASK;
}

void ksl_visit_outside_spans(const struct ksl_sample *sample, ksl_stretch_visitor *visit,
			     ksl_span_visitor *put_off, void *context)
{
	struct walk walk = {sample->series->analysis->system.history,
			    sample,
			    sample->task_key,
			    ksl_view_of(sample),
			    visit,
			    put_off,
			    context};
	int64_t start = walk_until_armed(&walk);

	if (walk.view == KSL_VIEW_TASK)
		walk_span(&walk,
			  (struct ksl_span){.start = start, .end = sample->end, .task = walk.task});
	else if (walk.view == KSL_VIEW_QUEUE)
		walk_queues(&walk, start, sample->end);
	else if (walk.view == KSL_VIEW_TIMER_AND_QUEUE)
		walk_timer_and_queue(&walk, start);
	else if (walk.view == KSL_VIEW_DEVICE)
		walk_device(&walk);
	else if (sample->series->kind->handler)
		walk_cpu(&walk, KSL_PART_HELD, sample->end_cpu, start, sample->end);
	else
		walk_cpu_span(&walk, KSL_PART_HELD, sample->end_cpu, start, sample->end);
}

void ksl_visit_sample(const struct ksl_sample *sample, ksl_stretch_visitor *visit, void *context)
{
	ksl_visit_outside_spans(sample, visit, NULL, context);
}
