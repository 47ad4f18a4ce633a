// SPDX-License-Identifier: LGPL-2.1-only

/* What the events prove about a sample. */
#include "libcore/query/explain/builder.h"

/* Below these shares of a sample, a fact is true of almost every wait. */
#define WEAKER_TASK_SHARE 0.1
#define IDLE_ELSEWHERE_SHARE 0.25
#define IDLE_HERE_SHARE 0.5
#define BEHIND_OTHERS_SHARE 0.5

struct idleness {
	int64_t total;
	struct ksl_stretch longest;
};

struct evidence {
	const struct ksl_builder *builder;
	int64_t weaker_total;
	struct ksl_stretch weaker_longest;
	struct idleness idle;	     /* of a CPU that had yet to notice the task or its timer */
	struct idleness passed_over; /* of the CPU that the task had left runnable */
	int64_t behind_others;
	bool queued_on[KSL_MAX_CPUS];
};

static int64_t length_of(const struct ksl_stretch *stretch)
{
	return stretch->end - stretch->start;
}

static void note_idleness(const struct ksl_stretch *stretch, void *context)
{
	struct idleness *idle = context;

	if (stretch->who.kind != KSL_ACTOR_IDLE)
		return;
	idle->total += length_of(stretch);
	if (length_of(stretch) > length_of(&idle->longest))
		idle->longest = *stretch;
}

static bool waits_where_it_was_preempted(const struct ksl_builder *builder, int64_t time)
{
	struct ksl_steps steps =
		ksl_steps_of(builder->analysis->system.history, builder->result.sample.task_key);
	size_t count = ksl_steps_until(steps, time);
	const struct ksl_step *step = count ? &steps.items[count - 1] : NULL;

	return step && step->phase == KSL_PHASE_PREEMPTED && !step->migrated && step->queued;
}

/* A holder is weaker only from when the waiting task is known to have had its priority. */
static void note_weaker_task(struct evidence *evidence, struct ksl_stretch stretch)
{
	const struct ksl_sample *sample = &evidence->builder->result.sample;
	const struct ksl_moment *change = ksl_prio_at(evidence->builder->analysis->system.history,
						      sample->task_key, stretch.end - 1);
	int prio = change ? KSL_MAX(change->who.prio, sample->prio) : sample->prio;

	if (!ksl_prio_is_realtime(prio) || stretch.who.prio == KSL_NO_PRIO ||
	    stretch.who.prio <= prio)
		return;
	if (change)
		stretch.start = KSL_MAX(stretch.start, change->time);
	evidence->weaker_total += length_of(&stretch);
	if (length_of(&stretch) > length_of(&evidence->weaker_longest))
		evidence->weaker_longest = stretch;
}

static void note_stretch(const struct ksl_stretch *stretch, void *context)
{
	struct evidence *evidence = context;
	bool is_queued =
		stretch->kind == KSL_PART_PREEMPTED || stretch->kind == KSL_PART_WOKEN ||
		(stretch->kind == KSL_PART_HELD && ksl_builder_is_wait_for_cpu(evidence->builder));

	if (stretch->kind == KSL_PART_TIMER_LATE)
		note_idleness(stretch, &evidence->idle);
	if (!is_queued || stretch->cpu < 0)
		return;
	evidence->queued_on[stretch->cpu] = true;
	if (stretch->who.kind == KSL_ACTOR_IDLE)
		note_idleness(stretch,
			      waits_where_it_was_preempted(evidence->builder, stretch->start)
				      ? &evidence->passed_over
				      : &evidence->idle);
	if (stretch->who.kind > KSL_ACTOR_IDLE)
		evidence->behind_others += length_of(stretch);
	if (stretch->who.kind == KSL_ACTOR_TASK)
		note_weaker_task(evidence, *stretch);
}

static bool reaches(const struct ksl_builder *builder, int64_t duration, double share)
{
	return duration > 0 && (double)duration >= share * (double)builder->result.sample.duration;
}

static struct ksl_label duration_in(const struct ksl_builder *builder, int64_t duration)
{
	return ksl_format_duration((double)duration, builder->analysis->summary.unit);
}

static void keep_finding(struct ksl_builder *builder)
{
	const char *finding = ksl_texts_keep(&builder->texts);

	builder->texts.failed |= !KSL_PUSH(builder->findings, finding);
}

static void find_weaker_task(struct ksl_builder *builder, const struct evidence *evidence)
{
	const struct ksl_stretch *longest = &evidence->weaker_longest;

	if (!reaches(builder, evidence->weaker_total, WEAKER_TASK_SHARE))
		return;
	ksl_buffer_add_string(&builder->texts.next, "A lower-priority task kept the CPU: ");
	ksl_word_actor(&builder->texts.next, ksl_actor_of(builder->analysis, longest->who));
	ksl_buffer_printf(&builder->texts.next, " ran for %s at a stretch on CPU %d.",
			  duration_in(builder, length_of(longest)).text, longest->cpu);
	keep_finding(builder);
}

static void find_slow_idle_exit(struct ksl_builder *builder, const struct evidence *evidence)
{
	const struct ksl_stretch *longest = &evidence->idle.longest;

	if (!reaches(builder, evidence->idle.total, IDLE_HERE_SHARE))
		return;
	ksl_buffer_printf(
		&builder->texts.next,
		"Leaving idle was slow: CPU %d had nothing else to do, yet stayed idle for %s",
		longest->cpu, duration_in(builder, evidence->idle.total).text);
	if (longest->who.id)
		ksl_buffer_printf(&builder->texts.next, " (idle state %u)", longest->who.id - 1);
	ksl_buffer_add_string(&builder->texts.next, ".");
	keep_finding(builder);
}

static void find_passed_over(struct ksl_builder *builder, const struct evidence *evidence)
{
	const struct idleness *idle = &evidence->passed_over;

	builder->passed_over = reaches(builder, idle->total, IDLE_HERE_SHARE);
	if (!builder->passed_over)
		return;
	ksl_buffer_printf(
		&builder->texts.next,
		"CPU %d went idle for %s although the task was runnable; the task may have been throttled.",
		idle->longest.cpu, duration_in(builder, idle->total).text);
	keep_finding(builder);
}

static void find_idle_cpu(struct ksl_builder *builder, const struct evidence *evidence)
{
	const struct ksl_sample *sample = &builder->result.sample;
	struct idleness most = {0};

	if (!ksl_builder_is_wait_for_cpu(builder) ||
	    !reaches(builder, evidence->behind_others, BEHIND_OTHERS_SHARE))
		return;
	for (int cpu = 0; cpu < builder->analysis->summary.cpus; cpu++) {
		struct idleness idle = {0};

		if (!evidence->queued_on[cpu])
			ksl_visit_span(builder->analysis->system.history,
				       (struct ksl_span){sample->start, sample->end, KSL_NO_TASK,
							 (int16_t)cpu, KSL_PART_HELD},
				       note_idleness, &idle);
		if (idle.total > most.total)
			most = idle;
	}
	if (!reaches(builder, most.total, IDLE_ELSEWHERE_SHARE))
		return;
	ksl_buffer_printf(
		&builder->texts.next,
		"CPU %d sat idle for %s meanwhile; the trace does not say whether the task may run there.",
		most.longest.cpu, duration_in(builder, most.total).text);
	keep_finding(builder);
}

static void find_interrupted(struct ksl_builder *builder)
{
	const struct ksl_sample *sample = &builder->result.sample;
	bool is_handler = false;

	for (size_t i = 0; builder->view == KSL_VIEW_CPU && i < builder->result.part_count; i++)
		is_handler |= builder->result.parts[i].kind == KSL_PART_RUNNING;

	struct ksl_who before = ksl_holder_at(builder->analysis->system.history, sample->start_cpu,
					      sample->start - 1);

	if (!is_handler || before.kind == KSL_ACTOR_UNKNOWN)
		return;
	ksl_buffer_add_string(&builder->texts.next, "It took the CPU from ");
	ksl_word_actor(&builder->texts.next, ksl_actor_of(builder->analysis, before));
	ksl_buffer_add_string(&builder->texts.next, ".");
	keep_finding(builder);
}

static void find_other_requests(struct ksl_builder *builder)
{
	const struct ksl_sample *sample = &builder->result.sample;
	const struct ksl_series *series = sample->series;
	size_t completed = 0, overtook = 0;

	if (builder->view != KSL_VIEW_DEVICE)
		return;

	uint32_t device = ksl_device_of_sample(sample);

	for (size_t i = ksl_series_seek(series, sample->start);
	     i < series->samples.count && series->samples.items[i].end <= sample->end; i++) {
		const struct ksl_stored_sample *other = &series->samples.items[i];

		if (i != sample->index && ksl_device_of(series, other) == device) {
			completed++;
			overtook += other->end - other->duration > sample->start;
		}
	}
	ksl_buffer_printf(&builder->texts.next, "Device %s completed ",
			  series->devices.texts.items[device]);
	if (completed)
		ksl_buffer_printf(&builder->texts.next,
				  "%zu more meanwhile, %zu of them issued later.", completed,
				  overtook);
	else
		ksl_buffer_add_string(&builder->texts.next, "nothing else meanwhile.");
	keep_finding(builder);
}

void ksl_builder_add_findings(struct ksl_builder *builder)
{
	struct evidence evidence = {.builder = builder};

	ksl_visit_sample(&builder->result.sample, note_stretch, &evidence);
	find_weaker_task(builder, &evidence);
	find_slow_idle_exit(builder, &evidence);
	find_passed_over(builder, &evidence);
	find_idle_cpu(builder, &evidence);
	find_interrupted(builder);
	find_other_requests(builder);
}
