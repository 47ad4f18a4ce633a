// SPDX-License-Identifier: LGPL-2.1-only

/* Gathers the facts about one sample: its parts, wakers, migrations and stacks. */
#include "libcore/query/explain/builder.h"

#include <stdlib.h>

#define MAX_WAKERS 8

void ksl_explanation_free(struct ksl_explanation *explanation)
{
	struct ksl_builder *builder = (struct ksl_builder *)explanation;

	if (!builder)
		return;
	ksl_causes_release(&builder->parts);
	ksl_causes_release(&builder->causes);
	KSL_UNSTORE(builder->storage, builder->pieces);
	KSL_UNSTORE(builder->storage, builder->path);
	ksl_storage_free(builder->storage);
	ksl_texts_release(&builder->texts);
	free(builder->wakers.items);
	free(builder->migrations.items);
	free(builder->findings.items);
	free(builder->missing.items);
	free(builder->stacks.items);
	free(builder);
}

static bool is_listed(const struct ksl_builder *builder, int pid)
{
	for (size_t i = 0; i < builder->wakers.count; i++) {
		if (builder->wakers.items[i].actor.pid == pid)
			return true;
	}
	return pid == builder->result.sample.pid;
}

/* The chain ends at an interrupt or a timer, or where two tasks only wake each other. */
static void add_wakers(struct ksl_builder *builder, const struct ksl_step *wake)
{
	const struct ksl_history *history = builder->analysis->system.history;

	builder->has_wake = wake != NULL;
	while (wake && wake->waker_kind != KSL_ACTOR_UNKNOWN &&
	       builder->wakers.count < MAX_WAKERS) {
		struct ksl_who who = ksl_waker_of(history, wake);
		struct ksl_waker waker = {.actor = ksl_actor_of(builder->analysis, who),
					  .time = wake->time,
					  .cpu = wake->waker_cpu};
		bool goes_on = who.kind == KSL_ACTOR_TASK && !is_listed(builder, waker.actor.pid);

		ksl_word_actor(&builder->texts.next, waker.actor);
		waker.label = ksl_texts_keep(&builder->texts);
		builder->texts.failed |= !KSL_PUSH(builder->wakers, waker);
		wake = goes_on ? ksl_wake_before(history, who.id, wake->time) : NULL;
	}
}

static const struct ksl_part *largest_sleep(const struct ksl_builder *builder)
{
	for (size_t i = 0; i < builder->parts.ranked.count; i++) {
		const struct ksl_part *part = &builder->parts.ranked.items[i];

		if (part->kind == KSL_PART_BLOCKED || part->kind == KSL_PART_ASLEEP)
			return part;
	}
	return NULL;
}

/* The wake that began a wait for a CPU or, inside a task, the one that ended its largest sleep. */
static const struct ksl_step *main_wake(const struct ksl_builder *builder)
{
	const struct ksl_sample *sample = &builder->result.sample;
	const struct ksl_part *sleep = largest_sleep(builder);

	if (ksl_builder_is_wait_for_cpu(builder)) {
		struct ksl_steps wait = ksl_steps_of_wait(sample);

		return wait.count && ksl_is_wake(wait.items) ? wait.items : NULL;
	}
	if (!sleep)
		return NULL;

	struct ksl_steps steps =
		ksl_steps_of(builder->analysis->system.history, builder->from.task);
	size_t next = ksl_steps_until(steps, sleep->end - 1);

	return next < steps.count && steps.items[next].time == sleep->end &&
			       ksl_is_wake(&steps.items[next])
		       ? &steps.items[next]
		       : NULL;
}

static void add_migration(struct ksl_builder *builder, const struct ksl_step *step)
{
	if (step->migrated)
		builder->texts.failed |=
			!KSL_PUSH(builder->migrations,
				  (struct ksl_migration){step->time, step[-1].cpu, step->cpu});
}

static void follow_wait(struct ksl_builder *builder)
{
	struct ksl_steps wait = ksl_steps_of_wait(&builder->result.sample);

	if (!wait.count)
		return;
	builder->result.flags = wait.items->flags;
	builder->moved_unseen =
		builder->result.sample.end_event && !wait.items[wait.count - 1].queued;
	for (size_t i = 0; i < wait.count; i++)
		add_migration(builder, &wait.items[i]);
}

static void follow_task(struct ksl_builder *builder)
{
	const struct ksl_sample *sample = &builder->result.sample;
	struct ksl_steps steps =
		ksl_steps_of(builder->analysis->system.history, builder->from.task);
	size_t end = ksl_steps_until(steps, sample->end);

	for (size_t i = ksl_steps_until(steps, sample->start - 1); i < end; i++) {
		const struct ksl_step *step = &steps.items[i];

		if (step->phase > KSL_PHASE_PREEMPTED)
			continue;
		builder->moved_unseen |=
			!step->queued && i + 1 < end && step[1].phase == KSL_PHASE_RUNNING;
		add_migration(builder, step);
	}
}

static void add_stack(struct ksl_builder *builder, const char *title, int cpu, int64_t time)
{
	const struct ksl_history *history = builder->analysis->system.history;
	size_t at;

	if (cpu < 0 || (size_t)cpu >= history->cpus.count)
		return;

	const struct ksl_cpu_history *of_cpu = &history->cpus.items[cpu];

	KSL_BISECT(at, 0, of_cpu->stacks.count, of_cpu->stacks.items[at].time < time);
	if (at == of_cpu->stacks.count || of_cpu->stacks.items[at].time != time)
		return;

	const char *frames = history->stacks.items[of_cpu->stacks.items[at].frames];

	if (frames[0])
		builder->texts.failed |=
			!KSL_PUSH(builder->stacks, (struct ksl_stack){title, time, cpu, frames});
}

static void add_stacks(struct ksl_builder *builder)
{
	const struct ksl_sample *sample = &builder->result.sample;
	const struct ksl_part *sleep = largest_sleep(builder);

	if (sample->start_event)
		add_stack(builder, "at the start", sample->start_cpu, sample->start);
	if (sleep && sleep->start != sample->start)
		add_stack(builder, "where it went to sleep", sleep->cpu, sleep->start);
	if (sample->end_event)
		add_stack(builder, "at the end", sample->end_cpu, sample->end);
}

static void gather(struct ksl_builder *builder)
{
	struct ksl_explanation *result = &builder->result;

	ksl_builder_add_causes(builder);
	if (builder->texts.failed)
		return;
	result->parts = builder->parts.ranked.items;
	result->part_count = builder->parts.ranked.count;
	result->causes = builder->causes.ranked.items;
	result->cause_count = builder->causes.ranked.count;
	result->path = builder->path.items;
	result->step_count = builder->path.count;
	ksl_builder_word_sentence(builder);
	result->sentence = ksl_texts_keep(&builder->texts);

	if (builder->from.view != KSL_VIEW_CPU && builder->from.view != KSL_VIEW_DEVICE)
		add_wakers(builder, main_wake(builder));
	if (ksl_builder_is_wait_for_cpu(builder))
		follow_wait(builder);
	else if (builder->from.view == KSL_VIEW_TASK)
		follow_task(builder);
	add_stacks(builder);
	ksl_builder_add_findings(builder);
	ksl_builder_add_missing(builder);

	result->wakers = builder->wakers.items;
	result->waker_count = builder->wakers.count;
	result->migrations = builder->migrations.items;
	result->migration_count = builder->migrations.count;
	result->findings = builder->findings.items;
	result->finding_count = builder->findings.count;
	result->missing = builder->missing.items;
	result->missing_count = builder->missing.count;
	result->stacks = builder->stacks.items;
	result->stack_count = builder->stacks.count;
}

struct ksl_explanation *ksl_explain_with_progress(const struct ksl_sample *sample,
						  ksl_progress *progress, void *context,
						  struct ksl_error *error)
{
	const struct ksl_analysis *analysis = sample->series->analysis;

	if (!ksl_can_explain(analysis, error))
		return NULL;

	struct ksl_builder *builder = malloc(sizeof(*builder));

	if (!builder) {
		ksl_no_memory(error);
		return NULL;
	}
	*builder = (struct ksl_builder){
		.result.sample = *sample,
		.analysis = analysis,
		.storage = ksl_storage_share(analysis->system.storage),
		.from = ksl_viewpoint_of(sample),
		.parts = {.analysis = analysis, .cut = KSL_CUT_PARTS},
		.causes = {.analysis = analysis, .cut = KSL_CUT_PATH},
		.progress = progress,
		.context = context,
	};
	gather(builder);
	if (!builder->texts.failed)
		return &builder->result;
	if (builder->cancelled)
		ksl_error_set(error, "cancelled");
	else
		ksl_no_room(analysis->system.storage, error);
	ksl_explanation_free(&builder->result);
	return NULL;
}

struct ksl_explanation *ksl_explain(const struct ksl_sample *sample, struct ksl_error *error)
{
	return ksl_explain_with_progress(sample, NULL, NULL, error);
}
