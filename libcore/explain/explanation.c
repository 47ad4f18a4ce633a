// SPDX-License-Identifier: LGPL-2.1-only

/* Gathers the facts about one sample: its parts, wakers, migrations and stacks. */
#include "libcore/explain/draft.h"

#include <stdlib.h>

#define MAX_WAKERS 8

void ksl_explanation_free(struct ksl_explanation *explanation)
{
	struct ksl_draft *draft = (struct ksl_draft *)explanation;

	if (!draft)
		return;
	ksl_causes_release(&draft->causes);
	ksl_texts_release(&draft->texts);
	free(draft->wakers.items);
	free(draft->migrations.items);
	free(draft->findings.items);
	free(draft->missing.items);
	free(draft->stacks.items);
	free(draft);
}

static bool is_wake(const struct ksl_step *step)
{
	return step->phase == KSL_PHASE_WOKEN && !step->migrated;
}

/* The wake that the task was answering as it ran at `time`, or NULL. */
static const struct ksl_step *wake_before(const struct ksl_history *history, uint32_t task,
					  int64_t time)
{
	struct ksl_steps steps = ksl_steps_of(history, task);
	size_t count = ksl_steps_until(steps, time);

	while (count && steps.items[count - 1].time == time &&
	       steps.items[count - 1].phase != KSL_PHASE_RUNNING)
		count--;
	if (!count || steps.items[count - 1].phase > KSL_PHASE_RUNNING)
		return NULL;

	const struct ksl_step *step = &steps.items[count - 1];

	if (is_wake(step))
		return step;
	return step->wake_plus_one ? &steps.items[step->wake_plus_one - 1] : NULL;
}

static bool is_listed(const struct ksl_draft *draft, int pid)
{
	for (size_t i = 0; i < draft->wakers.count; i++) {
		if (draft->wakers.items[i].actor.pid == pid)
			return true;
	}
	return pid == draft->result.sample.pid;
}

/* The chain ends at an interrupt or a timer, or where two tasks only wake each other. */
static void add_wakers(struct ksl_draft *draft, const struct ksl_step *wake)
{
	const struct ksl_history *history = draft->analysis->history;

	draft->has_wake = wake != NULL;
	while (wake && wake->waker_kind != KSL_ACTOR_UNKNOWN && draft->wakers.count < MAX_WAKERS) {
		struct ksl_who who = ksl_waker_of(history, wake);
		struct ksl_waker waker = {.actor = ksl_actor_of(draft->analysis, who),
					  .time = wake->time,
					  .cpu = wake->waker_cpu};
		bool goes_on = who.kind == KSL_ACTOR_TASK && !is_listed(draft, waker.actor.pid);

		ksl_word_actor(&draft->texts.draft, waker.actor);
		waker.label = ksl_texts_keep(&draft->texts);
		draft->texts.failed |= !KSL_PUSH(draft->wakers, waker);
		wake = goes_on ? wake_before(history, who.id, wake->time) : NULL;
	}
}

static const struct ksl_part *largest_sleep(const struct ksl_draft *draft)
{
	for (size_t i = 0; i < draft->causes.ranked.count; i++) {
		const struct ksl_part *part = &draft->causes.ranked.items[i];

		if (part->kind == KSL_PART_BLOCKED || part->kind == KSL_PART_ASLEEP)
			return part;
	}
	return NULL;
}

/* The wake that began a wait for a CPU or, inside a task, the one that ended its largest sleep. */
static const struct ksl_step *main_wake(const struct ksl_draft *draft)
{
	const struct ksl_sample *sample = &draft->result.sample;
	const struct ksl_part *sleep = largest_sleep(draft);

	if (ksl_draft_is_wait_for_cpu(draft)) {
		struct ksl_steps wait = ksl_steps_of_wait(sample);

		return wait.count && is_wake(wait.items) ? wait.items : NULL;
	}
	if (!sleep)
		return NULL;

	struct ksl_steps steps = ksl_steps_of(draft->analysis->history, sample->task_key);
	size_t next = ksl_steps_until(steps, sleep->end - 1);

	return next < steps.count && steps.items[next].time == sleep->end &&
			       is_wake(&steps.items[next])
		       ? &steps.items[next]
		       : NULL;
}

static void add_migration(struct ksl_draft *draft, const struct ksl_step *step)
{
	if (step->migrated)
		draft->texts.failed |=
			!KSL_PUSH(draft->migrations,
				  (struct ksl_migration){step->time, step[-1].cpu, step->cpu});
}

static void follow_wait(struct ksl_draft *draft)
{
	struct ksl_steps wait = ksl_steps_of_wait(&draft->result.sample);

	if (!wait.count)
		return;
	draft->result.flags = wait.items->flags;
	draft->moved_unseen = draft->result.sample.end_event && !wait.items[wait.count - 1].queued;
	for (size_t i = 0; i < wait.count; i++)
		add_migration(draft, &wait.items[i]);
}

static void follow_task(struct ksl_draft *draft)
{
	const struct ksl_sample *sample = &draft->result.sample;
	struct ksl_steps steps = ksl_steps_of(draft->analysis->history, sample->task_key);
	size_t end = ksl_steps_until(steps, sample->end);

	for (size_t i = ksl_steps_until(steps, sample->start - 1); i < end; i++) {
		const struct ksl_step *step = &steps.items[i];

		if (step->phase > KSL_PHASE_PREEMPTED)
			continue;
		draft->moved_unseen |=
			!step->queued && i + 1 < end && step[1].phase == KSL_PHASE_RUNNING;
		add_migration(draft, step);
	}
}

static void add_stack(struct ksl_draft *draft, const char *title, int cpu, int64_t time)
{
	const struct ksl_history *history = draft->analysis->history;
	size_t at;

	if (cpu < 0 || (size_t)cpu >= history->cpus.count)
		return;

	const struct ksl_cpu_history *of_cpu = &history->cpus.items[cpu];

	KSL_BISECT(at, 0, of_cpu->stacks.count, of_cpu->stacks.items[at].time < time);
	if (at == of_cpu->stacks.count || of_cpu->stacks.items[at].time != time)
		return;

	const char *frames =
		*(char **)ksl_map_value(&history->stacks, of_cpu->stacks.items[at].frames);

	if (frames[0])
		draft->texts.failed |=
			!KSL_PUSH(draft->stacks, (struct ksl_stack){title, time, cpu, frames});
}

static void add_stacks(struct ksl_draft *draft)
{
	const struct ksl_sample *sample = &draft->result.sample;
	const struct ksl_part *sleep = largest_sleep(draft);

	if (sample->start_event)
		add_stack(draft, "at the start", sample->start_cpu, sample->start);
	if (sleep && sleep->start != sample->start)
		add_stack(draft, "where it went to sleep", sleep->cpu, sleep->start);
	if (sample->end_event)
		add_stack(draft, "at the end", sample->end_cpu, sample->end);
}

static void gather(struct ksl_draft *draft)
{
	struct ksl_explanation *result = &draft->result;

	ksl_causes_add(&draft->causes, &result->sample);
	ksl_causes_rank(&draft->causes, &draft->texts);
	result->parts = draft->causes.ranked.items;
	result->part_count = draft->causes.ranked.count;
	ksl_word_sentence(&draft->texts.draft, &result->sample,
			  result->part_count ? result->parts : NULL);
	result->sentence = ksl_texts_keep(&draft->texts);

	if (draft->view != KSL_VIEW_CPU && draft->view != KSL_VIEW_DEVICE)
		add_wakers(draft, main_wake(draft));
	if (ksl_draft_is_wait_for_cpu(draft))
		follow_wait(draft);
	else if (draft->view == KSL_VIEW_TASK)
		follow_task(draft);
	add_stacks(draft);
	ksl_draft_add_findings(draft);
	ksl_draft_add_missing(draft);

	result->wakers = draft->wakers.items;
	result->waker_count = draft->wakers.count;
	result->migrations = draft->migrations.items;
	result->migration_count = draft->migrations.count;
	result->findings = draft->findings.items;
	result->finding_count = draft->findings.count;
	result->missing = draft->missing.items;
	result->missing_count = draft->missing.count;
	result->stacks = draft->stacks.items;
	result->stack_count = draft->stacks.count;
}

struct ksl_explanation *ksl_explain(const struct ksl_sample *sample, struct ksl_error *error)
{
	const struct ksl_analysis *analysis = sample->series->analysis;

	if (!ksl_can_explain(analysis, error))
		return NULL;

	struct ksl_draft *draft = malloc(sizeof(*draft));

	if (draft) {
		*draft = (struct ksl_draft){
			.result.sample = *sample,
			.analysis = analysis,
			.view = ksl_view_of(sample),
			.causes.analysis = analysis,
		};
		gather(draft);
		if (!draft->causes.failed && !draft->texts.failed)
			return &draft->result;
		ksl_explanation_free(&draft->result);
	}
	ksl_no_memory(error);
	return NULL;
}
