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

/* In a label, "%" stands for the actor. A kind without a name has that of its actor's kind. */
static const struct {
	const char *name, *label;
} part_words[] = {
	[KSL_PART_HELD] = {NULL, "%"},
	[KSL_PART_RUNNING] = {"running", "running"},
	[KSL_PART_PREEMPTED] = {"preempted", "preempted, behind %"},
	[KSL_PART_WOKEN] = {"wakeup", "woken, behind %"},
	[KSL_PART_BLOCKED] = {"blocked", "blocked, woken by %"},
	[KSL_PART_ASLEEP] = {"sleep", "asleep, woken by %"},
	[KSL_PART_TIMER_LATE] = {"timer-late", "timer late, CPU in %"},
	[KSL_PART_TIMER_RUN] = {"timer-run", "timer firing, in %"},
	[KSL_PART_RAN] = {"running", "% running"},
	[KSL_PART_AWAITED] = {NULL, "waiting for %"},
	[KSL_PART_OWN_TIMER] = {"timer", "% asleep on a timer"},
	[KSL_PART_OWN_SLEEP] = {"sleep", "% asleep"},
	[KSL_PART_RECLAIM] = {"reclaim", "% in direct reclaim"},
	[KSL_PART_FAULT] = {"fault", "% in page faults"},
	[KSL_PART_THROTTLED] = {"throttled", "% throttled"},
	[KSL_PART_SUSPENDED] = {"suspend", "machine suspended"},
	[KSL_PART_IN_FUNCTION] = {"function", "asleep or blocked in %"},
};

static const char *kind_name(enum ksl_part_kind kind, enum ksl_actor_kind actor)
{
	return part_words[kind].name ? part_words[kind].name : ksl_actor_kind_name(actor);
}

const char *ksl_part_kind_name(const struct ksl_part *part)
{
	return kind_name(part->kind, part->actor.kind);
}

const char *ksl_step_kind_name(const struct ksl_path_step *step)
{
	return kind_name(step->kind, step->actor.kind);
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

struct ksl_actor ksl_actor_in(const struct ksl_analysis *analysis,
			      const struct ksl_stretch *stretch)
{
	struct ksl_actor actor = ksl_actor_of(analysis, stretch->who);

	if (stretch->kind == KSL_PART_IN_FUNCTION)
		actor.name = analysis->system.names.texts.items[stretch->who.id];
	else if (stretch->kind == KSL_PART_SUSPENDED)
		actor.name = part_words[stretch->kind].name;
	return actor;
}

struct ksl_actor ksl_task_at(const struct ksl_analysis *analysis, uint32_t task, int64_t time)
{
	return ksl_actor_of(analysis, ksl_task_as_of(analysis->system.history, task, time));
}

static void word_name(struct ksl_buffer *text, struct ksl_actor actor)
{
	ksl_buffer_add_string(text, actor.name);
	if (actor.pid != KSL_NO_PID)
		ksl_buffer_printf(text, actor.kind == KSL_ACTOR_TASK ? "-%d" : " of pid %d",
				  actor.pid);
	if (actor.prio != KSL_NO_PRIO)
		ksl_buffer_printf(text, " (%s)", ksl_format_prio(actor.prio).text);
}

void ksl_word_actor(struct ksl_buffer *text, struct ksl_actor actor)
{
	static const char *const prefixes[] = {"",	     "",       "",	  "softirq ",
					       "interrupt ", "timer ", "request "};

	ksl_buffer_add_string(text, prefixes[actor.kind]);
	word_name(text, actor);
}

void ksl_word_with_actor(struct ksl_buffer *text, const char *words, const struct ksl_part *part)
{
	const char *place = strchr(words, '%');

	if (!place) {
		ksl_buffer_add_string(text, words);
		return;
	}
	/* What is said about an actor after a comma is left out if none is known. */
	if (part->actor.kind == KSL_ACTOR_UNKNOWN && memchr(words, ',', (size_t)(place - words))) {
		ksl_buffer_add(text, words, strcspn(words, ","));
		return;
	}
	ksl_buffer_add(text, words, (size_t)(place - words));
	if (part->tasks > 1)
		ksl_buffer_printf(text, "%s %s threads", ksl_format_count(part->tasks).text,
				  part->actor.name);
	else
		ksl_word_actor(text, part->actor);
	ksl_buffer_add_string(text, place + 1);
}

void ksl_word_part(struct ksl_buffer *text, const struct ksl_part *part, enum ksl_cut cut)
{
	const char *label = part_words[part->kind].label;

	if (part->kind == KSL_PART_WOKEN && part->actor.kind == KSL_ACTOR_IDLE)
		label = "woken, CPU still idle";
	else if (ksl_is_before_arming(part->kind, part->actor.kind))
		label = "deadline past, % not yet armed";
	else if (part->actor.kind == KSL_ACTOR_REQUEST && cut == KSL_CUT_PATH)
		label = "%";
	else if (part->actor.kind == KSL_ACTOR_REQUEST && part->kind == KSL_PART_RUNNING)
		label = "the device's oldest request";
	else if (part->actor.kind == KSL_ACTOR_REQUEST)
		label = NULL;
	if (label) {
		ksl_word_with_actor(text, label, part);
	} else {
		ksl_buffer_add_string(text, "an earlier ");
		word_name(text, part->actor);
	}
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
