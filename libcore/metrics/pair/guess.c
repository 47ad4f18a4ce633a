// SPDX-License-Identifier: LGPL-2.1-only
#include "libcore/metrics/pair/guess.h"

#include "libcore/base/array.h"
#include "libcore/event/type.h"

#include <stdio.h>

#define LONGEST_EVENT_NAME 255

/* Words in the names of events that start something, and of those that end it, likeliest first. */
static const char *const start_words[] = {"enter", "entry", "start", "begin", "issue", "submit"};
static const struct {
	const char *word;
	bool in_same_context; /* the others may come in any task or interrupt */
} end_words[] = {{"exit", true},      {"end", true},	 {"done", false},
		 {"complete", false}, {"finish", false}, {"stop", false}};

/* Fields that tell one object from another, wherever its two events happen. */
static const char *const identities[] = {
	"dev, sector",
	"dev, transaction",
	"host_no, channel, id, lun, driver_tag",
	"context, seqno",
	"ino, offset",
	"work",
	"hrtimer",
	"timer",
};

/* Its bytes are NULL if the name has none. */
static struct ksl_text start_word_in(const char *name)
{
	while (*name) {
		struct ksl_text word = {name, strcspn(name, "_")};

		for (size_t i = 0; i < KSL_LENGTH(start_words); i++) {
			if (ksl_text_equals(word, start_words[i]))
				return word;
		}
		name += word.length + (name[word.length] == '_');
	}
	return (struct ksl_text){0};
}

/* The event's name without its start word. */
static void guess_name(const char *event, struct ksl_text word, struct ksl_pair_guess *guess)
{
	const char *rest = word.bytes ? word.bytes + word.length : "";
	int kept = (int)strlen(event);

	if (word.bytes && word.bytes > event) {
		kept = (int)(word.bytes - event) - 1;
	} else if (*rest) {
		kept = 0;
		rest++;
	}
	snprintf(guess->name, sizeof(guess->name), "%.*s%s", kept, event, rest);
}

/* Returns whether it comes in the start's task, or on its CPU. */
static bool guess_end(const struct ksl_trace *trace, const struct ksl_event_type *start,
		      struct ksl_text word, struct ksl_pair_guess *guess)
{
	for (size_t i = 0; word.bytes && i < KSL_LENGTH(end_words); i++) {
		char name[LONGEST_EVENT_NAME + 1];

		snprintf(name, sizeof(name), "%s%s%.*s%s%s", start->system,
			 start->system[0] ? ":" : "", (int)(word.bytes - start->name), start->name,
			 end_words[i].word, word.bytes + word.length);
		guess->end = ksl_trace_find_type(trace, name);
		if (guess->end)
			return end_words[i].in_same_context;
	}
	return false;
}

static bool has_fields(const struct ksl_event_type *type, const char *list)
{
	while (*list) {
		char name[LONGEST_EVENT_NAME + 1];
		size_t length = strcspn(list, ",");

		snprintf(name, sizeof(name), "%.*s", (int)length, list);
		if (!ksl_type_find_field(type, name))
			return false;
		list += length + strspn(list + length, ", ");
	}
	return true;
}

bool ksl_guess_from_names(const struct ksl_trace *trace, const struct ksl_event_type *start,
			  const struct ksl_event_type *end, struct ksl_pair_guess *guess)
{
	struct ksl_text word = start_word_in(start->name);

	*guess = (struct ksl_pair_guess){.end = end, .keys = ""};
	guess_name(start->name, word, guess);

	bool in_same_context = !end && guess_end(trace, start, word, guess);

	if (!guess->end)
		return false;
	for (size_t i = 0; i < KSL_LENGTH(identities); i++) {
		guess->keys = identities[i];
		if (has_fields(start, guess->keys) && has_fields(guess->end, guess->keys))
			return true;
	}
	/* An interrupt belongs to its CPU: the idle tasks of all CPUs share one pid. */
	guess->keys = strstr(start->system, "irq") ? "common_cpu" : "common_pid";
	return in_same_context;
}

struct ksl_pair_guess ksl_guess_pair(const struct ksl_trace *trace,
				     const struct ksl_event_type *start,
				     const struct ksl_event_type *end)
{
	struct ksl_pair_guess guess;

	ksl_guess_from_names(trace, start, end, &guess);
	for (const struct ksl_recipe *recipe = ksl_recipes; recipe->name; recipe++) {
		if (ksl_type_is(start, recipe->start) && (!end || ksl_type_is(end, recipe->end)) &&
		    ksl_recipe_fits(recipe, trace)) {
			guess.end = ksl_trace_find_type(trace, recipe->end);
			guess.keys = recipe->keys;
			break;
		}
	}
	return guess;
}
