/* SPDX-License-Identifier: LGPL-2.1-only */

/* Tells a sample's story in a line: what it was, whom it waited for, and what took the time. */
#include "libcore/query/explain/builder.h"

#include <stdlib.h>

#define MOST_TASKS_IN_BETWEEN 3
#define MOST_CAUSES_NAMED 3
#define MAJORITY 0.5
#define SHARE_WORTH_NAMING 0.1

static bool take_word(const char **phrase, const char *word)
{
	bool found = strncmp(*phrase, word, strlen(word)) == 0;

	*phrase += found ? strlen(word) : 0;
	return found;
}

static void word_subject(struct ksl_buffer *text, const struct ksl_sample *sample, int cpu,
			 bool is_across)
{
	const struct ksl_metric_kind *kind = sample->series->kind;
	enum ksl_unit unit = sample->series->analysis->summary.unit;
	const char *phrase = kind->phrase ? kind->phrase : "NAME of TASK took TIME";
	struct ksl_actor task = {KSL_ACTOR_TASK, sample->task ? sample->task : "no known task",
				 sample->pid, sample->prio};

	if (is_across && kind->phrase_across_threads)
		phrase = kind->phrase_across_threads;
	while (*phrase) {
		if (take_word(&phrase, "TASK"))
			ksl_word_actor(text, task);
		else if (take_word(&phrase, "ROW"))
			ksl_buffer_add_string(text, sample->row);
		else if (take_word(&phrase, "NAME"))
			ksl_buffer_add_string(text, kind->metric.name);
		else if (take_word(&phrase, "CPU"))
			ksl_buffer_printf(text, "CPU %d", cpu);
		else if (take_word(&phrase, "LENGTH"))
			ksl_buffer_add_string(
				text, ksl_format_duration((double)sample->duration, unit).text);
		else if (take_word(&phrase, "TIME"))
			ksl_buffer_printf(text, "%s%s", sample->end_event ? "" : "at least ",
					  ksl_format_duration((double)sample->duration, unit).text);
		else
			ksl_buffer_add(text, phrase++, 1);
	}
}

static bool crosses_threads(const struct ksl_builder *builder)
{
	return builder->from.view == KSL_VIEW_TASK &&
	       builder->from.task != builder->result.sample.task_key;
}

static void word_share(struct ksl_buffer *text, const char *link, double share)
{
	ksl_buffer_printf(text, "%s %s of it", link,
			  share < 1 ? ksl_format_share(share).text : "all");
}

static bool was_waiting(const struct ksl_builder *builder, const struct ksl_stretch *stretch)
{
	const struct ksl_step *step =
		ksl_step_at(builder->analysis->system.history, stretch->on, stretch->start);

	return step && step->phase <= KSL_PHASE_PREEMPTED;
}

/* Tasks of one name that each had their own share of the path. */
static bool is_crowd_on_path(const struct ksl_part *cause)
{
	return cause->tasks > 1 && cause->kind != KSL_PART_HELD;
}

/* What happened to the sample's own task, or for one at a depth, to "which". */
static const char *clause_of(const struct ksl_builder *builder, const struct ksl_part *cause,
			     const struct ksl_stretch *longest)
{
	static const char *const clauses[][2] = {
		[KSL_PART_RAN] = {"it ran", "which ran"},
		[KSL_PART_AWAITED] = {"it waited for %", "which waited for %"},
		[KSL_PART_OWN_TIMER] = {"it slept on a timer", "which slept on a timer"},
		[KSL_PART_OWN_SLEEP] = {"it slept", "which slept"},
		[KSL_PART_RECLAIM] = {"it did direct reclaim", "which did direct reclaim"},
		[KSL_PART_FAULT] = {"it handled page faults", "which handled page faults"},
		[KSL_PART_THROTTLED] = {"it was throttled (inferred)",
					"which got throttled (inferred)"},
		[KSL_PART_SUSPENDED] = {"the machine was suspended",
					"and the machine was suspended"},
	};
	const struct ksl_sample *sample = &builder->result.sample;
	bool is_deep = longest->depth > 0 || is_crowd_on_path(cause);

	if (cause->kind != KSL_PART_HELD)
		return clauses[cause->kind][is_deep];
	if (cause->actor.kind == KSL_ACTOR_UNKNOWN)
		return is_deep ? "of which the trace tells nothing"
			       : "the trace does not tell what went on";
	if (cause->actor.kind == KSL_ACTOR_IDLE && builder->from.view == KSL_VIEW_TASK)
		return is_deep ? "which waited for an idle CPU" : "it waited for an idle CPU";
	if (cause->actor.kind == KSL_ACTOR_IDLE)
		return "the CPU was idle";
	if (is_deep)
		return was_waiting(builder, longest) ? "which % kept off the CPU"
						     : "which lost the CPU to %";
	if (builder->from.view == KSL_VIEW_TASK)
		return was_waiting(builder, longest) ? "% kept it off the CPU"
						     : "it lost the CPU to %";
	if (sample->series->kind->own_time_clause && cause->actor.kind == KSL_ACTOR_TASK &&
	    cause->actor.pid == sample->pid)
		return sample->series->kind->own_time_clause;
	if (cause->actor.kind == KSL_ACTOR_REQUEST)
		return "the device was busy with %";
	return cause->actor.kind == sample->series->kind->handler &&
			       strcmp(cause->actor.name, sample->row) == 0
		       ? "it ran"
		       : "% ran";
}

/* "it waited for a lock held by logger", "it waited, through gateway and auth, for db" */
static void word_chain(struct ksl_builder *builder, const struct ksl_part *cause, ksl_chain chain,
		       int64_t time)
{
	struct ksl_buffer *text = &builder->texts.next;
	size_t last = chain.count - 1,
	       holder = is_crowd_on_path(cause)
				? 0
				: ksl_depth_of_holder(builder->analysis->system.history, chain,
						      time);

	ksl_buffer_add_string(text, "it waited");
	if (holder) {
		ksl_builder_word_task(builder, " for a lock held by ", chain.items[holder], time);
		if (holder == last)
			return;
		ksl_buffer_add_string(text, ", which waited");
	}

	size_t between = last - holder - 1;

	for (size_t i = 1; i <= KSL_MIN(between, MOST_TASKS_IN_BETWEEN); i++)
		ksl_buffer_printf(
			text, "%s%s",
			i == 1	       ? ", through "
			: i == between ? " and "
				       : ", ",
			ksl_tasks_name(&builder->analysis->system.tasks, chain.items[holder + i]));
	if (between > MOST_TASKS_IN_BETWEEN)
		ksl_buffer_printf(text, " and %s more",
				  ksl_format_count(between - MOST_TASKS_IN_BETWEEN).text);
	if (is_crowd_on_path(cause))
		ksl_word_with_actor(text, between ? ", for %" : " for %", cause);
	else
		ksl_builder_word_task(builder, between ? ", for " : " for ", chain.items[last],
				      time);
}

/* Where the task slept, as far as the kernel said, or which work it ran. */
static void word_reason(struct ksl_builder *builder, const struct ksl_stretch *longest)
{
	const struct ksl_sleep_note *note = ksl_note_on_sleep_at(builder->analysis->system.history,
								 longest->on, longest->start);
	const struct ksl_work *work =
		longest->kind == KSL_PART_RAN && longest->depth
			? ksl_work_at(&builder->analysis->work, longest->on, longest->start)
			: NULL;

	if (work && ksl_builder_reaches(builder,
					KSL_MIN(work->end, builder->result.sample.end) -
						KSL_MAX(work->start, builder->result.sample.start),
					MAJORITY * builder->result.causes->share))
		ksl_buffer_printf(&builder->texts.next, ", mostly in %s", work->name);
	if (note && note->lock > KSL_KERNEL_LOCK && longest->kind == KSL_PART_OWN_TIMER) {
		ksl_buffer_add_string(&builder->texts.next, ", until its wait on futex ");
		ksl_buffer_add_hex(&builder->texts.next, note->address);
		ksl_buffer_add_string(&builder->texts.next, " timed out");
	} else if (note && note->function_plus_one)
		ksl_buffer_printf(
			&builder->texts.next, ", in %s%s", note->iowait ? "I/O wait in " : "",
			builder->analysis->system.names.texts.items[note->function_plus_one - 1]);
}

static void word_cause(struct ksl_builder *builder, const struct ksl_part *cause,
		       const struct ksl_stretch *longest)
{
	struct ksl_buffer *text = &builder->texts.next;
	const struct ksl_sample *sample = &builder->result.sample;

	ksl_buffer_add_string(text, ksl_late_arming_of(sample) ? "; all told, " : "; ");
	if (crosses_threads(builder)) {
		ksl_builder_word_task(builder, "it ended in ", builder->from.task, sample->end);
		ksl_buffer_add_string(text, ", and there ");
	}
	if (longest->depth) {
		ksl_chain chain = ksl_builder_chain_to(builder, longest);

		if (chain.count)
			word_chain(builder, cause, chain, longest->start);
		free(chain.items);
		ksl_buffer_add_string(text, ", ");
	} else if (is_crowd_on_path(cause)) {
		ksl_word_with_actor(text, "it is one of %, ", cause);
	}
	ksl_word_with_actor(text, clause_of(builder, cause, longest), cause);
	word_share(text, " for", cause->share);
	word_reason(builder, longest);
}

/* A first cause that is not most of the time would mislead on its own. */
static void word_next_causes(struct ksl_buffer *text, const struct ksl_explanation *result)
{
	for (size_t i = 1;
	     i < KSL_MIN(result->cause_count, MOST_CAUSES_NAMED) &&
	     result->causes->share < MAJORITY && result->causes[i].share >= SHARE_WORTH_NAMING;
	     i++)
		ksl_buffer_printf(text, "%s %s with %s", i == 1 ? "; next is" : ", then",
				  result->causes[i].label,
				  ksl_format_share(result->causes[i].share).text);
}

void ksl_builder_word_sentence(struct ksl_builder *builder)
{
	const struct ksl_explanation *result = &builder->result;
	const struct ksl_sample *sample = &result->sample;
	const struct ksl_moment *arming = ksl_late_arming_of(sample);
	const struct ksl_stretch *longest = &builder->main_stretch;
	struct ksl_buffer *text = &builder->texts.next;
	bool moved = builder->from.view == KSL_VIEW_QUEUE && result->cause_count &&
		     longest->cpu != KSL_NO_CPU && longest->cpu != sample->cpu;

	word_subject(text, sample, moved ? longest->cpu : sample->cpu, crosses_threads(builder));
	if (arming)
		ksl_buffer_printf(text, "; the timer was armed %s after its deadline",
				  ksl_format_duration((double)arming->time - (double)sample->start,
						      builder->analysis->summary.unit)
					  .text);
	if (result->part_count &&
	    ksl_is_before_arming(result->parts->kind, result->parts->actor.kind))
		word_share(text, ", which is", result->parts->share);
	if (result->cause_count && !ksl_is_of_window(sample->series->kind, sample)) {
		word_cause(builder, result->causes, longest);
		word_next_causes(text, result);
	}
	if (moved && sample->end_event)
		ksl_buffer_printf(text, ", and then it ran on CPU %d", sample->cpu);
	ksl_buffer_add_string(text, ".");
}
