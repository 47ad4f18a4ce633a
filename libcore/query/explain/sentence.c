/* SPDX-License-Identifier: LGPL-2.1-only */

/* Tells a sample's story in a line: what it was, whom it waited for, and what took the time. */
#include "libcore/query/explain/builder.h"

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

static void word_subject(struct ksl_buffer *text, const struct ksl_sample *sample, int cpu)
{
	const struct ksl_metric_kind *kind = sample->series->kind;
	enum ksl_unit unit = sample->series->analysis->summary.unit;
	const char *phrase = kind->phrase ? kind->phrase : "NAME of TASK took TIME";
	struct ksl_actor task = {KSL_ACTOR_TASK, sample->task ? sample->task : "no known task",
				 sample->pid, sample->prio};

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

/* What happened to the sample's own task, or for one at a depth, to "which". */
static const char *clause_of(const struct ksl_builder *builder, const struct ksl_part *cause,
			     const struct ksl_stretch *longest)
{
	static const char *const clauses[][2] = {
		[KSL_PART_RAN] = {"it ran", "which ran"},
		[KSL_PART_AWAITED] = {"it waited for %", "which waited for %"},
		[KSL_PART_OWN_TIMER] = {"it slept on a timer", "which slept on a timer"},
		[KSL_PART_OWN_SLEEP] = {"it slept", "which slept"},
		[KSL_PART_RECLAIM] = {"it was in direct reclaim", "which was in direct reclaim"},
		[KSL_PART_FAULT] = {"it handled page faults", "which handled page faults"},
		[KSL_PART_THROTTLED] = {"it was throttled (inferred)",
					"which was throttled (inferred)"},
		[KSL_PART_SUSPENDED] = {"the machine was suspended",
					"and the machine was suspended"},
	};
	const struct ksl_sample *sample = &builder->result.sample;
	bool is_deep = longest->depth > 0;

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
						     : "which % interrupted";
	if (builder->from.view == KSL_VIEW_TASK)
		return was_waiting(builder, longest) ? "% kept it off the CPU" : "% interrupted it";
	if (cause->actor.kind == KSL_ACTOR_REQUEST)
		return "the device was busy with %";
	return cause->actor.kind == sample->series->kind->handler &&
			       strcmp(cause->actor.name, sample->row) == 0
		       ? "it ran"
		       : "% ran";
}

static void word_task(struct ksl_builder *builder, const char *before, uint32_t task, int64_t time)
{
	ksl_buffer_add_string(&builder->texts.next, before);
	ksl_word_actor(&builder->texts.next, ksl_task_at(builder->analysis, task, time));
}

/* "it waited for a lock held by logger", "it waited, through gateway and auth, for db" */
static void word_chain(struct ksl_builder *builder, const struct ksl_stretch *longest)
{
	struct ksl_buffer *text = &builder->texts.next;
	const uint32_t *chain = builder->main_chain.items;
	size_t depth = longest->depth, between = depth - 1;
	int64_t time = longest->start;

	ksl_buffer_add_string(text, "it waited");
	if (ksl_lock_awaited(builder->analysis->system.history, chain[0], time)) {
		word_task(builder, " for a lock held by ", chain[1], time);
		if (depth == 1)
			return;
		ksl_buffer_add_string(text, ", which waited");
		chain++;
		between--;
	}
	for (size_t i = 1; i <= KSL_MIN(between, MOST_TASKS_IN_BETWEEN); i++)
		ksl_buffer_printf(text, "%s%s",
				  i == 1	 ? ", through "
				  : i == between ? " and "
						 : ", ",
				  ksl_tasks_name(&builder->analysis->system.tasks, chain[i]));
	if (between > MOST_TASKS_IN_BETWEEN)
		ksl_buffer_printf(text, " and %s more",
				  ksl_format_count(between - MOST_TASKS_IN_BETWEEN).text);
	word_task(builder, between ? ", for " : " for ", longest->on, time);
}

/* Where the sample's own task slept, as far as the kernel said. */
static void word_reason(struct ksl_builder *builder, const struct ksl_stretch *longest)
{
	const struct ksl_history *history = builder->analysis->system.history;
	const struct ksl_step *step = ksl_step_at(history, longest->on, longest->start);
	const struct ksl_sleep_note *note =
		step && ksl_is_sleep(step) ? ksl_note_on_sleep(history, longest->on, step) : NULL;

	if (note && note->function_plus_one)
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
	if (builder->from.view == KSL_VIEW_TASK && builder->from.task != sample->task_key) {
		word_task(builder, "it ended in ", builder->from.task, sample->end);
		ksl_buffer_add_string(text, ", and there ");
	}
	if (longest->depth) {
		word_chain(builder, longest);
		ksl_buffer_add_string(text, ", ");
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
		ksl_buffer_printf(text, "%s %s with %s", i == 1 ? ", ahead of" : " and",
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

	word_subject(text, sample, moved ? longest->cpu : sample->cpu);
	if (arming)
		ksl_buffer_printf(text, "; the timer was armed %s after its deadline",
				  ksl_format_duration((double)arming->time - (double)sample->start,
						      builder->analysis->summary.unit)
					  .text);
	if (result->part_count &&
	    ksl_is_before_arming(result->parts->kind, result->parts->actor.kind))
		word_share(text, ", which is", result->parts->share);
	if (result->cause_count) {
		word_cause(builder, result->causes, longest);
		word_next_causes(text, result);
	}
	if (moved && sample->end_event)
		ksl_buffer_printf(text, ", and then it ran on CPU %d", sample->cpu);
	ksl_buffer_add_string(text, ".");
}
