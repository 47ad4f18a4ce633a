// SPDX-License-Identifier: LGPL-2.1-only
#include "libcore/query/explain/wording.h"

#include <stdlib.h>

const char *ksl_texts_keep(struct ksl_texts *texts)
{
	char *text = ksl_strings_adopt(&texts->kept, strdup(ksl_buffer_string(&texts->next)));

	texts->next.count = 0;
	if (text && !texts->next.failed)
		return text;
	texts->failed = true;
	return "";
}

void ksl_texts_release(struct ksl_texts *texts)
{
	ksl_strings_release(&texts->kept);
	ksl_buffer_release(&texts->next);
}

const char *ksl_actor_kind_name(enum ksl_actor_kind kind)
{
	static const char *const names[] = {"unknown", "idle",	"task",	  "softirq",
					    "irq",     "timer", "request"};

	return names[kind];
}

/* In a label and in a sentence, "%" stands for the actor. */
static const struct {
	const char *name, *label, *clause;
} part_words[] = {
	[KSL_PART_HELD] = {NULL, "%", "% ran"},
	[KSL_PART_RUNNING] = {"running", "running", "it ran"},
	[KSL_PART_PREEMPTED] = {"preempted", "preempted, behind %", "it was preempted, behind %,"},
	[KSL_PART_WOKEN] = {"wakeup", "woken, behind %", "it waited for a CPU, behind %,"},
	[KSL_PART_BLOCKED] = {"blocked", "blocked, woken by %",
			      "it was blocked, until woken by %,"},
	[KSL_PART_ASLEEP] = {"sleep", "asleep, woken by %", "it slept, until woken by %,"},
	[KSL_PART_TIMER_LATE] = {"timer-late", "timer late, CPU in %",
				 "the timer was late, with the CPU in %,"},
	[KSL_PART_TIMER_RUN] = {"timer-run", "timer firing, in %", "the timer was firing, in %,"},
};

const char *ksl_part_kind_name(const struct ksl_part *part)
{
	return part->kind == KSL_PART_HELD ? ksl_actor_kind_name(part->actor.kind)
					   : part_words[part->kind].name;
}

struct ksl_actor ksl_actor_of(const struct ksl_analysis *analysis, struct ksl_who who)
{
	const struct ksl_series *requests = analysis->devices.requests;
	struct ksl_actor actor = {who.kind, ksl_actor_kind_name(who.kind), KSL_NO_PID, KSL_NO_PRIO};

	if (who.kind == KSL_ACTOR_TASK) {
		actor.name = ksl_tasks_name(&analysis->system.tasks, who.id);
		actor.pid = analysis->system.tasks.all.items[who.id].pid;
		actor.prio = who.prio;
	} else if (who.kind == KSL_ACTOR_REQUEST) {
		struct ksl_sample request =
			ksl_series_expand(requests, ksl_request_at(requests, who.id));

		actor.name = request.row;
		actor.pid = request.pid;
	} else if (who.kind > KSL_ACTOR_TASK) {
		actor.name = who.id == KSL_MAP_NONE ? "(unnamed)"
						    : analysis->system.names.texts.items[who.id];
	}
	return actor;
}

void ksl_word_actor(struct ksl_buffer *text, struct ksl_actor actor)
{
	static const char *const prefixes[] = {"",	     "",       "",	     "softirq ",
					       "interrupt ", "timer ", "an earlier "};

	ksl_buffer_printf(text, "%s%s", prefixes[actor.kind], actor.name);
	if (actor.pid != KSL_NO_PID)
		ksl_buffer_printf(text, actor.kind == KSL_ACTOR_TASK ? "-%d" : " of pid %d",
				  actor.pid);
	if (actor.prio != KSL_NO_PRIO)
		ksl_buffer_printf(text, " (%s)", ksl_format_prio(actor.prio).text);
}

static void word_with_actor(struct ksl_buffer *text, const char *words, struct ksl_actor actor)
{
	const char *place = strchr(words, '%');

	/* What is said about an actor comes after a comma, and is left out if none is known. */
	if (place && place != words && actor.kind == KSL_ACTOR_UNKNOWN) {
		ksl_buffer_add(text, words, strcspn(words, ","));
	} else if (place) {
		ksl_buffer_add(text, words, (size_t)(place - words));
		ksl_word_actor(text, actor);
		ksl_buffer_add_string(text, place + 1);
	} else {
		ksl_buffer_add_string(text, words);
	}
}

void ksl_word_part(struct ksl_buffer *text, const struct ksl_part *part)
{
	bool is_request = part->kind == KSL_PART_RUNNING && part->actor.kind == KSL_ACTOR_REQUEST;

	if (part->kind == KSL_PART_WOKEN && part->actor.kind == KSL_ACTOR_IDLE) {
		ksl_buffer_add_string(text, "woken, CPU still idle");
		return;
	}
	if (ksl_is_before_arming(part->kind, part->actor.kind)) {
		word_with_actor(text, "deadline past, % not yet armed", part->actor);
		return;
	}
	word_with_actor(text,
			is_request ? "the device's oldest request" : part_words[part->kind].label,
			part->actor);
}

struct ksl_label ksl_format_share(double share)
{
	struct ksl_label label = {"<1%"};
	int percent = (int)(share * 100 + 0.5);

	/* The product may fall just short of a whole number, but equal quotients round alike. */
	percent -= percent / 100.0 > share;
	if (percent || share <= 0)
		snprintf(label.text, sizeof(label.text), "%d%%", percent);
	return label;
}

static bool take_word(const char **phrase, const char *word)
{
	bool found = strncmp(*phrase, word, strlen(word)) == 0;

	*phrase += found ? strlen(word) : 0;
	return found;
}

static void word_subject(struct ksl_buffer *text, const struct ksl_sample *sample)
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
			ksl_buffer_printf(text, "CPU %d", sample->cpu);
		else if (take_word(&phrase, "TIME"))
			ksl_buffer_printf(text, "%s%s", sample->end_event ? "" : "at least ",
					  ksl_format_duration((double)sample->duration, unit).text);
		else
			ksl_buffer_add(text, phrase++, 1);
	}
}

static const char *clause_of(const struct ksl_part *part)
{
	if (part->actor.kind == KSL_ACTOR_REQUEST)
		return part->kind == KSL_PART_RUNNING ? "it was the device's oldest request"
						      : "% was still in flight";
	if (part->kind == KSL_PART_WOKEN && part->actor.kind == KSL_ACTOR_IDLE)
		return "it waited for an idle CPU";
	if (part->kind == KSL_PART_HELD && part->actor.kind == KSL_ACTOR_IDLE)
		return "the CPU was idle";
	if (part->kind == KSL_PART_HELD && part->actor.kind == KSL_ACTOR_UNKNOWN)
		return "the trace does not tell what went on";
	return part_words[part->kind].clause;
}

static void word_share(struct ksl_buffer *text, const char *link, double share)
{
	ksl_buffer_printf(text, "%s %s of it", link,
			  share < 1 ? ksl_format_share(share).text : "all");
}

void ksl_word_sentence(struct ksl_buffer *text, const struct ksl_sample *sample,
		       const struct ksl_part *largest)
{
	const struct ksl_moment *arming = ksl_late_arming_of(sample);

	word_subject(text, sample);
	if (arming)
		ksl_buffer_printf(text, "; the timer was armed %s after its deadline",
				  ksl_format_duration((double)arming->time - (double)sample->start,
						      sample->series->analysis->summary.unit)
					  .text);
	if (largest && ksl_is_before_arming(largest->kind, largest->actor.kind)) {
		word_share(text, ", which is", largest->share);
	} else if (largest && largest->share >= 1 &&
		   (largest->kind == KSL_PART_BLOCKED || largest->kind == KSL_PART_ASLEEP)) {
		if (largest->actor.kind != KSL_ACTOR_UNKNOWN)
			word_with_actor(text, "; % woke it", largest->actor);
	} else if (largest) {
		ksl_buffer_add_string(text, "; ");
		word_with_actor(text, clause_of(largest), largest->actor);
		word_share(text, " for", largest->share);
	}
	ksl_buffer_add_string(text, ".");
}
