// SPDX-License-Identifier: LGPL-2.1-only
#include "libcore/metrics/pair/bind.h"

/* The event without its system. */
static const char *short_name(const struct ksl_side *side)
{
	const char *system_end = strpbrk(side->event.text, ":/");

	return system_end ? system_end + 1 : side->event.text;
}

/* What is written to trace_marker has one name in trace.dat, and another in the kernel's text. */
static bool is_marker(const char *name)
{
	return strcasecmp(name, "print") == 0 || strcasecmp(name, "tracing_mark_write") == 0;
}

bool ksl_side_names(const struct ksl_side *side, const struct ksl_event_type *type)
{
	const char *name = short_name(side);
	size_t prefix = (size_t)(name - side->event.text);

	if (prefix && type->system[0] &&
	    (strlen(type->system) != prefix - 1 ||
	     strncasecmp(type->system, side->event.text, prefix - 1) != 0))
		return false;
	return strcasecmp(type->name, name) == 0 ||
	       (type->alias && strcasecmp(type->alias, name) == 0) ||
	       (is_marker(name) && is_marker(type->name) && ksl_type_find_field(type, "buf"));
}

const char *ksl_side_recorded_as(const struct ksl_side *side)
{
	return is_marker(short_name(side)) ? "ftrace:print" : side->event.text;
}

bool ksl_side_bind(struct ksl_bound_side *bound, const struct ksl_pair *pair, size_t side,
		   const struct ksl_event_type *type, struct ksl_error *error)
{
	const struct ksl_side *written = &pair->sides[side];
	bool good = true;

	*bound = (struct ksl_bound_side){
		.type = type,
		.key_count = written->key_count,
		.pattern_count = written->pattern_count,
		.has_row = pair->by.word.text && ksl_operand_exists(type, pair->by.word.text),
	};
	for (size_t i = 0; good && i < written->key_count; i++)
		good = ksl_operand_bind(&bound->keys[i], &written->keys[i], type, error);
	for (size_t i = 0; good && i < written->pattern_count; i++)
		good = ksl_operand_bind(&bound->patterns[i], &written->patterns[i], type, error);
	if (good && ksl_condition_bind(&bound->condition, written, type, error) &&
	    (!bound->has_row || ksl_operand_bind(&bound->row, &pair->by, type, error))) {
		if (bound->has_row)
			ksl_operand_use_names(&bound->row, type);
		return true;
	}
	ksl_condition_release(&bound->condition);
	*bound = (struct ksl_bound_side){0};
	return false;
}

/* ---- Checking a pair against a trace ---- */

static bool no_such_event(const struct ksl_side *side, const struct ksl_trace *trace,
			  struct ksl_error *error)
{
	struct ksl_suggestion suggestion = {.typed = short_name(side)};
	const char *system = "";

	for (size_t i = 0; i < trace->types.count; i++) {
		const struct ksl_event_type *type = trace->types.items[i];

		ksl_suggestion_consider(&suggestion, type->name);
		if (suggestion.best == type->name && suggestion.typed != side->event.text)
			system = type->system;
	}
	ksl_error_set(error, "the trace has no event '%.80s'", side->event.text);
	if (suggestion.best)
		ksl_error_append(error, "; did you mean %s%s%s?", system, *system ? ":" : "",
				 suggestion.best);
	else
		ksl_error_append(error, ". Record with: trace-cmd record -e %.80s",
				 ksl_side_recorded_as(side));
	return ksl_point_at(error, side->event.at);
}

/* Several types may have the name. One that has the fields is enough. */
static bool bind_any(struct ksl_bound_side *bound, const struct ksl_pair *pair, size_t side,
		     const struct ksl_trace *trace, struct ksl_error *error)
{
	bool named = false;

	for (size_t i = 0; i < trace->types.count; i++) {
		if (!ksl_side_names(&pair->sides[side], trace->types.items[i]))
			continue;
		if (ksl_side_bind(bound, pair, side, trace->types.items[i], named ? NULL : error))
			return true;
		named = true;
	}
	return !named && no_such_event(&pair->sides[side], trace, error);
}

/* The field of `type` that is of the partner's kind, and nearest to it in name. */
static const char *fitting_field(const struct ksl_event_type *type, const struct ksl_field *partner)
{
	struct ksl_suggestion suggestion = {.typed = partner->name};
	const char *last = NULL;
	size_t count = 0;

	for (size_t i = 0; i < type->fields.count; i++) {
		if (type->fields.items[i].kind == partner->kind) {
			last = type->fields.items[i].name;
			ksl_suggestion_consider(&suggestion, last);
			count++;
		}
	}
	for (size_t i = 0; ksl_pair_common_field(i); i++) {
		if (strcmp(ksl_pair_common_field(i), partner->name) == 0)
			return partner->name;
	}
	if (!suggestion.best && strstr(partner->name, "pid"))
		return "common_pid";
	return suggestion.best || count != 1 ? suggestion.best : last;
}

static bool check_keys(const struct ksl_pair *pair, const struct ksl_bound_side *sides,
		       struct ksl_error *error)
{
	for (size_t i = 0; i < sides->key_count; i++) {
		const struct ksl_operand *start = &sides[KSL_START].keys[i];
		const struct ksl_operand *end = &sides[KSL_END].keys[i];

		if (ksl_operand_kind(start) == ksl_operand_kind(end))
			continue;
		if (start->pattern || end->pattern)
			return KSL_FAIL_AT(
				error, pair->sides[KSL_END].keys[i].word.at,
				"key %zu is %s in the start and %s in the end, so they are "
				"never equal; %%d and %%x capture numbers, and %%s text",
				i + 1, ksl_operand_kind_name(start), ksl_operand_kind_name(end));

		struct ksl_suggestion suggestion = {
			.best = fitting_field(sides[KSL_END].type, &start->field)};

		ksl_error_set(error, "%s is %s, so it never equals the start's key %s, which is %s",
			      end->field.name, ksl_operand_kind_name(end), start->field.name,
			      ksl_operand_kind_name(start));
		ksl_suggestion_append(&suggestion, error);
		return ksl_point_at(error, pair->sides[KSL_END].keys[i].word.at);
	}
	return true;
}

static bool check_row(const struct ksl_pair *pair, const struct ksl_bound_side *sides,
		      struct ksl_error *error)
{
	struct ksl_suggestion suggestion = {.typed = pair->by.word.text};

	if (!suggestion.typed || sides[KSL_START].has_row || sides[KSL_END].has_row)
		return true;
	for (size_t side = 0; side < KSL_SIDES; side++)
		ksl_operand_suggest(sides[side].type, &suggestion);
	ksl_error_set(error, "neither event has a field '%.80s'", suggestion.typed);
	ksl_suggestion_append(&suggestion, error);
	return ksl_point_at(error, pair->by.word.at);
}

bool ksl_pair_check(const struct ksl_pair *pair, const struct ksl_trace *trace,
		    struct ksl_error *error)
{
	/* A summary has its pairs by name, or not at all. */
	if (trace->source->analyse)
		return true;

	struct ksl_bound_side sides[KSL_SIDES] = {0};
	bool fits = bind_any(&sides[KSL_START], pair, KSL_START, trace, error) &&
		    bind_any(&sides[KSL_END], pair, KSL_END, trace, error) &&
		    check_keys(pair, sides, error) && check_row(pair, sides, error);

	for (size_t side = 0; side < KSL_SIDES; side++)
		ksl_condition_release(&sides[side].condition);
	return fits;
}
