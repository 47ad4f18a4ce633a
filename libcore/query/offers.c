// SPDX-License-Identifier: LGPL-2.1-only

/* The pairs that a trace has the events for, ready to be measured. */
#include "libcore/base/string-list.h"
#include "libcore/metrics/kind.h"
#include "libcore/metrics/pair/guess.h"

#include <stdlib.h>

/* A text trace may name thousands of events. */
#define MOST_OFFERS 100

struct ksl_offers {
	KSL_ARRAY(struct ksl_offer) all;
	struct ksl_strings strings;
};

struct search {
	const struct ksl_analysis *analysis;
	const struct ksl_trace *trace;
	struct ksl_offers *offers;
	KSL_ARRAY(const struct ksl_event_type *) in_recipes;
};

static bool occurs(const struct search *search, const struct ksl_event_type *type)
{
	return type && ksl_analysis_event_count(search->analysis, type);
}

static bool is_name_taken(const struct search *search, const char *name)
{
	struct ksl_error why;

	for (size_t i = 0; i < search->offers->all.count; i++) {
		if (strcasecmp(search->offers->all.items[i].name, name) == 0)
			return true;
	}
	return ksl_analysis_find_series(search->analysis, name, &why) != NULL;
}

/* Passes over one that does not fit. False when memory runs out. */
static bool offer(struct search *search, const struct ksl_recipe *recipe)
{
	if (is_name_taken(search, recipe->name) || !ksl_recipe_fits(recipe, search->trace))
		return true;

	struct ksl_offers *offers = search->offers;
	struct ksl_buffer text = {0};

	ksl_recipe_write(recipe, &text);

	struct ksl_offer added = {
		ksl_strings_adopt(&offers->strings, strdup(recipe->name)), recipe->summary,
		ksl_strings_adopt(&offers->strings, strdup(ksl_buffer_string(&text)))};
	bool has_memory = added.name && added.pair && !text.failed && KSL_PUSH(offers->all, added);

	ksl_buffer_release(&text);
	return has_memory;
}

static bool offer_recipes(struct search *search)
{
	for (const struct ksl_recipe *recipe = ksl_recipes; recipe->name; recipe++) {
		const struct ksl_event_type *start =
			ksl_trace_find_type(search->trace, recipe->start);
		const struct ksl_event_type *end = ksl_trace_find_type(search->trace, recipe->end);

		if (!occurs(search, start) || !occurs(search, end) ||
		    !ksl_recipe_fits(recipe, search->trace))
			continue;
		if (!offer(search, recipe) || !KSL_PUSH(search->in_recipes, start) ||
		    !KSL_PUSH(search->in_recipes, end))
			return false;
	}
	return true;
}

/* By a built-in metric, or by a recipe. */
static bool is_covered(const struct search *search, const struct ksl_event_type *type)
{
	for (size_t i = 0; i < search->in_recipes.count; i++) {
		if (search->in_recipes.items[i] == type)
			return true;
	}
	for (size_t i = 0; i < ksl_builtin_metric_count(); i++) {
		const char *const *needs = ksl_metric_kinds[i].needs;

		for (size_t need = 0; need < KSL_MAX_NEEDS && needs[need]; need++) {
			if (ksl_type_matches(type, needs[need]))
				return true;
		}
	}
	return false;
}

static bool offer_guesses(struct search *search)
{
	for (size_t i = 0;
	     i < ksl_trace_type_count(search->trace) && search->offers->all.count < MOST_OFFERS;
	     i++) {
		const struct ksl_event_type *start = ksl_trace_type(search->trace, i);
		struct ksl_pair_guess guess;

		if (!occurs(search, start) || is_covered(search, start) ||
		    !ksl_guess_from_names(search->trace, start, NULL, &guess) ||
		    !occurs(search, guess.end) || is_covered(search, guess.end))
			continue;
		if (!offer(search,
			   &(struct ksl_recipe){guess.name, "guessed from the events' names",
						start->name, guess.end->name, guess.keys, ""}))
			return false;
	}
	return true;
}

struct ksl_offers *ksl_offer_pairs(const struct ksl_analysis *analysis)
{
	struct search search = {.analysis = analysis,
				.trace = ksl_analysis_trace(analysis),
				.offers = calloc(1, sizeof(struct ksl_offers))};
	bool is_summary = search.trace->source->analyse != NULL;
	bool found =
		search.offers && (is_summary || (offer_recipes(&search) && offer_guesses(&search)));

	free(search.in_recipes.items);
	if (found)
		return search.offers;
	ksl_offers_free(search.offers);
	return NULL;
}

const struct ksl_offer *ksl_offers_get(const struct ksl_offers *offers, size_t index)
{
	return index < offers->all.count ? &offers->all.items[index] : NULL;
}

void ksl_offers_free(struct ksl_offers *offers)
{
	if (!offers)
		return;
	free(offers->all.items);
	ksl_strings_release(&offers->strings);
	free(offers);
}
