// SPDX-License-Identifier: LGPL-2.1-only
#include "watch/kernel/choice.h"

#include "libcore/analysis/options.h"
#include "libcore/event/type.h"
#include "libcore/metrics/kind.h"
#include "libcore/metrics/pair/bind.h"
#include "libcore/system/interrupt-names.h"

#include <stdlib.h>
#include <strings.h>

/* Always on, so available_events does not list it. */
#define MARKER_EVENT "ftrace:print"

/* What any explanation may need. Events that are very frequent, such as page faults, are left out.
 */
static const struct {
	const char *events;
	const char *shows; /* NULL if nobody need hear that they are missing */
} explaining[] = {
	{"sched_switch sched_waking sched_wakeup sched_wakeup_new sched_migrate_task "
	 "sched_process_fork sched_process_exec sched_process_exit task_rename",
	 "scheduling"},
	{KSL_IRQ_ENTRIES " " KSL_IRQ_EXITS " softirq_entry softirq_exit", "interrupts"},
	{"hrtimer_start hrtimer_start_expired hrtimer_cancel hrtimer_expire_*", "timers"},
	{"block_rq_issue block_rq_requeue block_rq_complete", "disk requests"},
	{"workqueue_execute_start workqueue_execute_end", "work items"},
	{"mm_vmscan_direct_reclaim_* mm_vmscan_memcg_reclaim_*", "memory reclaim"},
	{"sched_pi_setprio", "priority inheritance"},
	{"cpu_idle", "idle states"},
	{"suspend_resume sched_blocked_reason", NULL},
};

struct offer {
	struct ksl_event_type type; /* only its names */
	bool chosen;
};

struct offers {
	KSL_ARRAY(struct offer) all;
	char *text; /* which the names point into */
};

static bool list_offers(struct offers *offers, const char *available)
{
	char *rest;

	if (asprintf(&offers->text, "%s\n" MARKER_EVENT, available) < 0) {
		offers->text = NULL;
		return false;
	}
	for (char *line = strtok_r(offers->text, "\n", &rest); line;
	     line = strtok_r(NULL, "\n", &rest)) {
		char *colon = strchr(line, ':');

		if (!colon)
			continue;
		*colon = '\0';

		struct offer offer = {.type = {.system = line, .name = colon + 1}};

		if (!KSL_PUSH(offers->all, offer))
			return false;
	}
	return true;
}

/* Whether the kernel has any of them. */
static bool choose(struct offers *offers, const char *events)
{
	bool found = false;

	for (size_t i = 0; i < offers->all.count; i++) {
		if (ksl_type_matches(&offers->all.items[i].type, events))
			found = offers->all.items[i].chosen = true;
	}
	return found;
}

static bool is_chosen(const struct offers *offers, const char *events)
{
	for (size_t i = 0; i < offers->all.count; i++) {
		if (offers->all.items[i].chosen &&
		    ksl_type_matches(&offers->all.items[i].type, events))
			return true;
	}
	return false;
}

static void choose_for_explanations(struct offers *offers, struct ksl_buffer *missing)
{
	for (size_t i = 0; i < KSL_LENGTH(explaining); i++) {
		if (!choose(offers, explaining[i].events) && explaining[i].shows)
			ksl_buffer_printf(missing, "%s%s", missing->count ? ", " : "",
					  explaining[i].shows);
	}
}

static bool choose_for_metric(struct ksl_event_choice *choice, struct offers *offers,
			      const struct ksl_metric_kind *kind, struct ksl_error *error)
{
	const char *name = kind->metric.name;

	if (kind->records)
		choose(offers, kind->records);
	if (kind->tracer && choice->tracer)
		return KSL_FAIL(error, "%s cannot be watched beside the %s tracer", name,
				choice->tracer);
	if (kind->tracer) {
		choice->tracer = kind->tracer;
		return true;
	}
	for (size_t i = 0; i < KSL_MAX_NEEDS && kind->needs[i]; i++) {
		if (is_chosen(offers, kind->needs[i]))
			continue;
		ksl_error_set(error, "%s cannot be watched: this kernel has no %.*s event", name,
			      (int)strcspn(kind->needs[i], " "), kind->needs[i]);
		if (kind->kernel_option)
			ksl_error_append(error, ". It must be built with %s", kind->kernel_option);
		return false;
	}
	return true;
}

static bool choose_for_side(struct offers *offers, const struct ksl_pair *pair,
			    const struct ksl_side *side, struct ksl_error *error)
{
	struct ksl_suggestion suggestion = {.typed = side->event.text};
	bool found = strcmp(ksl_side_recorded_as(side), MARKER_EVENT) == 0 &&
		     choose(offers, MARKER_EVENT);

	for (size_t i = 0; i < offers->all.count; i++) {
		struct offer *offer = &offers->all.items[i];

		if (ksl_side_names(side, &offer->type))
			found = offer->chosen = true;
		ksl_suggestion_consider(&suggestion, offer->type.name);
	}
	if (found)
		return true;
	ksl_error_set(error, "%s cannot be watched: this kernel has no event '%s'",
		      pair->parts.name, side->event.text);
	ksl_suggestion_append(&suggestion, error);
	return false;
}

static bool check_names(const struct ksl_options *options, struct ksl_error *error)
{
	for (size_t i = 0; i < options->metrics.count; i++) {
		struct ksl_suggestion suggestion = {.typed = options->metrics.items[i]};
		bool known = ksl_pair_list_find(&options->pairs, suggestion.typed) != NULL;

		for (size_t kind = 0; kind < ksl_builtin_metric_count(); kind++) {
			known |= strcasecmp(ksl_builtin_metric(kind)->name, suggestion.typed) == 0;
			ksl_suggestion_consider(&suggestion, ksl_builtin_metric(kind)->name);
		}
		if (!known) {
			ksl_error_set(error, "there is no metric '%s'", suggestion.typed);
			ksl_suggestion_append(&suggestion, error);
			return false;
		}
	}
	return options->metrics.count || KSL_FAIL(error, "name the metrics that are to be watched");
}

static bool choose_for_options(struct ksl_event_choice *choice, struct offers *offers,
			       const struct ksl_options *options, struct ksl_error *error)
{
	for (size_t i = 0; i < ksl_builtin_metric_count(); i++) {
		if (ksl_options_want(options, ksl_metric_kinds[i].metric.name) &&
		    !choose_for_metric(choice, offers, &ksl_metric_kinds[i], error))
			return false;
	}
	for (size_t i = 0; i < options->pairs.all.count; i++) {
		const struct ksl_pair *pair = options->pairs.all.items[i];

		if (!ksl_options_want(options, pair->parts.name))
			continue;
		if (!choose_for_side(offers, pair, &pair->sides[KSL_START], error) ||
		    !choose_for_side(offers, pair, &pair->sides[KSL_END], error))
			return false;
		choose(offers, KSL_FUTEX_EVENTS);
	}
	return true;
}

/* As in trace-cmd, a word alone may name a system. */
static bool choose_named(struct offers *offers, const char *name, struct ksl_error *error)
{
	char system[64];

	snprintf(system, sizeof(system), "%s:*", name);
	return choose(offers, name) || choose(offers, system) ||
	       KSL_FAIL(error, "this kernel has no event '%s'", name);
}

static bool list_chosen(struct ksl_event_choice *choice, const struct offers *offers)
{
	for (size_t i = 0; i < offers->all.count; i++) {
		const struct offer *offer = &offers->all.items[i];
		char *name;

		if (!offer->chosen)
			continue;
		if (ksl_type_matches(&offer->type, MARKER_EVENT))
			choice->needs_markers = true;
		else if (asprintf(&name, "%s:%s", offer->type.system, offer->type.name) < 0 ||
			 !ksl_strings_adopt(&choice->events, name))
			return false;
	}
	return !choice->missing.failed;
}

bool ksl_choose_events(struct ksl_event_choice *choice,
		       const struct ksl_recording_settings *settings, const char *available,
		       struct ksl_error *error)
{
	struct offers offers = {0};
	bool done = check_names(settings->options, error) &&
		    (list_offers(&offers, available) || ksl_no_memory(error));

	choose_for_explanations(&offers, &choice->missing);
	done = done && choose_for_options(choice, &offers, settings->options, error);
	for (size_t i = 0; done && i < settings->event_count; i++)
		done = choose_named(&offers, settings->events[i], error);
	done = done && (list_chosen(choice, &offers) || ksl_no_memory(error));
	free(offers.all.items);
	free(offers.text);
	return done;
}

void ksl_event_choice_release(struct ksl_event_choice *choice)
{
	ksl_strings_release(&choice->events);
	ksl_buffer_release(&choice->missing);
}
