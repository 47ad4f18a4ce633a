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
	struct idleness idle; /* of a CPU that had yet to notice the task or its timer */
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

/* A CPU that goes idle as the task leaves it runnable has not overslept. */
static bool waits_where_it_was_preempted(const struct ksl_builder *builder, int64_t time)
{
	const struct ksl_step *step =
		ksl_step_at(builder->analysis->system.history, builder->from.task, time);

	return step && step->phase == KSL_PHASE_PREEMPTED && !step->migrated && step->queued;
}

/* A holder is weaker only from when the waiting task is known to have had its priority. */
static void note_weaker_task(struct evidence *evidence, struct ksl_stretch stretch)
{
	const struct ksl_sample *sample = &evidence->builder->result.sample;
	const struct ksl_moment *change =
		ksl_prio_at(evidence->builder->analysis->system.history,
			    evidence->builder->from.task, stretch.end - 1);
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
	if (stretch->who.kind == KSL_ACTOR_IDLE &&
	    !waits_where_it_was_preempted(evidence->builder, stretch->start))
		note_idleness(stretch, &evidence->idle);
	if (stretch->who.kind > KSL_ACTOR_IDLE)
		evidence->behind_others += length_of(stretch);
	if (stretch->who.kind == KSL_ACTOR_TASK)
		note_weaker_task(evidence, *stretch);
}

void ksl_builder_keep_finding(struct ksl_builder *builder)
{
	const char *finding = ksl_texts_keep(&builder->texts);

	builder->texts.failed |= !KSL_PUSH(builder->findings, finding);
}

static void find_weaker_task(struct ksl_builder *builder, const struct evidence *evidence)
{
	const struct ksl_stretch *longest = &evidence->weaker_longest;

	if (!ksl_builder_reaches(builder, evidence->weaker_total, WEAKER_TASK_SHARE))
		return;
	ksl_buffer_add_string(&builder->texts.next, "A lower-priority task kept the CPU: ");
	ksl_word_actor(&builder->texts.next, ksl_actor_of(builder->analysis, longest->who));
	ksl_buffer_printf(&builder->texts.next, " ran for %s at a stretch on CPU %d.",
			  ksl_builder_duration(builder, length_of(longest)).text, longest->cpu);
	ksl_builder_keep_finding(builder);
}

static void find_slow_idle_exit(struct ksl_builder *builder, const struct evidence *evidence)
{
	const struct ksl_stretch *longest = &evidence->idle.longest;

	if (!ksl_builder_reaches(builder, evidence->idle.total, IDLE_HERE_SHARE))
		return;
	ksl_buffer_printf(
		&builder->texts.next,
		"Leaving idle was slow: CPU %d had nothing else to do, yet stayed idle for %s",
		longest->cpu, ksl_builder_duration(builder, evidence->idle.total).text);
	if (longest->who.id)
		ksl_buffer_printf(&builder->texts.next, " (idle state %u)", longest->who.id - 1);
	ksl_buffer_add_string(&builder->texts.next, ".");
	ksl_builder_keep_finding(builder);
}

static void find_idle_cpu(struct ksl_builder *builder, const struct evidence *evidence)
{
	const struct ksl_sample *sample = &builder->result.sample;
	struct idleness most = {0};

	if (!ksl_builder_is_wait_for_cpu(builder) ||
	    !ksl_builder_reaches(builder, evidence->behind_others, BEHIND_OTHERS_SHARE))
		return;
	for (int cpu = 0; cpu < builder->analysis->summary.cpus; cpu++) {
		struct idleness idle = {0};
		struct ksl_walk walk = {
			.analysis = builder->analysis, .visit = note_idleness, .context = &idle};

		if (!evidence->queued_on[cpu])
			ksl_walk_span(&walk,
				      (struct ksl_span){sample->start, sample->end, KSL_NO_TASK,
							(int16_t)cpu, KSL_PART_HELD});
		if (idle.total > most.total)
			most = idle;
	}
	if (!ksl_builder_reaches(builder, most.total, IDLE_ELSEWHERE_SHARE))
		return;
	ksl_buffer_printf(
		&builder->texts.next,
		"CPU %d sat idle for %s meanwhile; the trace does not say whether the task may run there.",
		most.longest.cpu, ksl_builder_duration(builder, most.total).text);
	ksl_builder_keep_finding(builder);
}

static void find_interrupted(struct ksl_builder *builder)
{
	const struct ksl_sample *sample = &builder->result.sample;
	bool is_handler = false;

	for (size_t i = 0; builder->from.view == KSL_VIEW_CPU && i < builder->result.part_count;
	     i++)
		is_handler |= builder->result.parts[i].kind == KSL_PART_RUNNING;

	struct ksl_who before = ksl_holder_at(builder->analysis->system.history, sample->start_cpu,
					      sample->start - 1);

	if (!is_handler || before.kind == KSL_ACTOR_UNKNOWN)
		return;
	ksl_buffer_add_string(&builder->texts.next, "It took the CPU from ");
	ksl_word_actor(&builder->texts.next, ksl_actor_of(builder->analysis, before));
	ksl_buffer_add_string(&builder->texts.next, ".");
	ksl_builder_keep_finding(builder);
}

static void find_other_requests(struct ksl_builder *builder)
{
	const struct ksl_sample *sample = &builder->result.sample;
	const struct ksl_series *series = sample->series;
	size_t completed = 0, overtook = 0;

	if (builder->from.view != KSL_VIEW_DEVICE)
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
	ksl_builder_keep_finding(builder);
}

/* A run has no waker of its own, so it is told what came before it. */
static void find_start_of_run(struct ksl_builder *builder)
{
	const struct ksl_sample *sample = &builder->result.sample;
	const struct ksl_history *history = builder->analysis->system.history;
	struct ksl_steps steps = ksl_steps_of(history, sample->task_key);
	struct ksl_buffer *text = &builder->texts.next;
	size_t run = ksl_steps_until(steps, sample->start);

	if (!(sample->series->kind->activities & 1U << KSL_RUNNING))
		return;
	while (run && steps.items[run - 1].phase != KSL_PHASE_RUNNING)
		run--;

	const struct ksl_step *wait = run > 1 ? &steps.items[run - 2] : NULL;
	struct ksl_part before = {
		.actor = ksl_actor_of(builder->analysis, ksl_runner_at(history, sample->start_cpu,
								       sample->start - 1))};

	while (wait && wait->migrated)
		wait--;
	if (wait && wait->phase == KSL_PHASE_PREEMPTED) {
		ksl_buffer_printf(text, "The run resumed one that was preempted %s earlier",
				  ksl_builder_duration(builder, sample->start - wait->time).text);
	} else if (wait && ksl_is_wake(wait) && wait->waker_kind) {
		ksl_buffer_add_string(text, "The run began with a wake by ");
		ksl_word_actor(text, ksl_actor_of(builder->analysis, ksl_waker_of(history, wait)));
	} else {
		ksl_buffer_add_string(text,
				      wait && ksl_is_wake(wait)
					      ? "The run began with a wake"
					      : "The run began with a wake that was not recorded");
	}
	if (before.actor.kind)
		ksl_word_with_actor(text, "; it took the CPU from %", &before);
	ksl_buffer_add_string(text, ".");
	ksl_builder_keep_finding(builder);
}

static void find_window(struct ksl_builder *builder)
{
	const struct ksl_sample *sample = &builder->result.sample;

	if (!ksl_is_of_window(sample->series->kind, sample))
		return;
	ksl_buffer_add_string(&builder->texts.next, sample->series->kind->window_finding);
	ksl_builder_keep_finding(builder);
}

/* Whoever ran during a throttling or a suspend did nothing wrong. */
void ksl_builder_add_findings(struct ksl_builder *builder)
{
	struct evidence evidence = {.builder = builder};
	struct ksl_walk walk = {
		.analysis = builder->analysis, .visit = note_stretch, .context = &evidence};

	ksl_builder_add_path_findings(builder);
	if (!builder->was_throttled && builder->main_stretch.kind != KSL_PART_SUSPENDED)
		ksl_walk_sample(&walk, &builder->result.sample);
	find_weaker_task(builder, &evidence);
	find_slow_idle_exit(builder, &evidence);
	find_idle_cpu(builder, &evidence);
	find_interrupted(builder);
	find_other_requests(builder);
	find_start_of_run(builder);
	find_window(builder);
	ksl_walk_release(&walk);
}
