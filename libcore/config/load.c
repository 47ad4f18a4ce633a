// SPDX-License-Identifier: LGPL-2.1-only
#include "libcore/config/config.h"
#include "libcore/config/document.h"
#include "libcore/query/budget/budget.h"

#include <ctype.h>
#include <stdlib.h>

typedef bool member_reader(struct ksl_config *config, const struct ksl_document *document,
			   const struct ksl_node *member);

/* NULL unless the value is a string without a NUL in it. */
static const char *string_of(json_object *value)
{
	const char *text =
		json_object_is_type(value, json_type_string) ? json_object_get_string(value) : NULL;

	return text && strlen(text) == (size_t)json_object_get_string_len(value) ? text : NULL;
}

static bool read_pair(struct ksl_config *config, const struct ksl_document *document,
		      const struct ksl_node *member)
{
	const char *text = string_of(member->value);
	struct ksl_error cause;

	if (!text)
		return ksl_document_fail(document, member->at,
					 "a pair is a string: \"NAME: START(KEY) -> END(KEY)\"");

	struct ksl_pair *pair = ksl_pair_parse(text, &cause);
	bool added = pair && ksl_config_add_pair(config, pair, &cause);

	ksl_pair_free(pair);
	if (added)
		return true;
	ksl_document_fail(document, member->at, "%s", cause.message);
	ksl_error_show_place(text, cause.position, document->error);
	return false;
}

/* Its metric may be a pair from elsewhere, so that is looked up only when the budget is used. */
static bool read_budget(struct ksl_config *config, const struct ksl_document *document,
			const struct ksl_node *member)
{
	const char *text = string_of(member->value);
	struct ksl_error cause;

	if (!text)
		return ksl_document_fail(document, member->at,
					 "a budget is a string: \"METRIC[ROW].STAT < LIMIT\"");
	if (config->budgets.count == KSL_MAX_BUDGETS)
		return ksl_document_fail(document, member->at,
					 "a config file has at most %d budgets", KSL_MAX_BUDGETS);

	struct ksl_budget *budget = ksl_budget_parse(text, &cause);

	if (!budget) {
		ksl_document_fail(document, member->at, "%s", cause.message);
		ksl_error_show_place(text, cause.position, document->error);
		return false;
	}
	budget->line = ksl_document_line(document, member->at);
	if (KSL_PUSH(config->budgets, budget))
		return true;
	ksl_budget_free(budget);
	return ksl_no_memory(document->error);
}

size_t ksl_budget_line(const struct ksl_budget *budget)
{
	return budget->line;
}

static bool no_such_metric(const struct ksl_config *config, const struct ksl_document *document,
			   const struct ksl_node *member)
{
	ksl_document_fail(document, member->key_at,
			  "'%.80s' is neither a built-in metric nor one of the file's pairs",
			  member->key);
	ksl_config_suggest_metric(config, member->key, document->error);
	return false;
}

static bool given_twice(const struct ksl_document *document, const struct ksl_node *member)
{
	return ksl_document_fail(document, member->key_at, "\"%s\" is given twice", member->key);
}

static bool read_threshold(struct ksl_config *config, const struct ksl_document *document,
			   const struct ksl_node *member)
{
	struct ksl_threshold threshold = {.metric = member->key};
	const char *text = string_of(member->value);
	size_t earlier = config->thresholds.count;
	struct ksl_error cause;

	if (!ksl_config_metric(config, member->key))
		return no_such_metric(config, document, member);
	if (!text)
		return ksl_document_fail(document, member->at,
					 "a threshold is a string with a unit, such as \"200 us\"");
	if (!ksl_parse_duration(text, &threshold.duration, &threshold.unit, &cause))
		return ksl_document_fail(document, member->at, "%s", cause.message);
	if (!ksl_config_set_threshold(config, &threshold))
		return ksl_no_memory(document->error);
	return config->thresholds.count > earlier || given_twice(document, member);
}

/* Read in this order, whatever the file's, since the later ones name pairs. */
static const struct section {
	const char *key;
	json_type type;
	const char *shape;
	member_reader *read;
} sections[] = {
	{"schema", json_type_string, "a string", NULL},
	{"pairs", json_type_array, "a list in [ ]", read_pair},
	{"thresholds", json_type_object, "an object in { }", read_threshold},
	{"budgets", json_type_array, "a list in [ ]", read_budget},
};

/* The version comes before all else: a newer file may well have keys that are unknown here. */
static bool check_schema(const struct ksl_document *document, const ksl_node_list *members,
			 size_t root_at)
{
	const struct ksl_node *member = NULL;
	size_t prefix = strlen(KSL_CONFIG_SCHEMA);
	unsigned long version = 0;
	char *end = NULL;

	for (size_t i = 0; !member && i < members->count; i++) {
		if (strcasecmp(members->items[i].key, "schema") == 0)
			member = &members->items[i];
	}

	const char *schema = member ? string_of(member->value) : NULL;

	if (schema && strncasecmp(schema, KSL_CONFIG_SCHEMA, prefix) == 0 &&
	    isdigit((uint8_t)schema[prefix]))
		version = strtoul(schema + prefix, &end, 10);
	if (!version || *end)
		return ksl_document_fail(document, member ? member->at : root_at,
					 "a config file needs \"schema\": \"" KSL_CONFIG_SCHEMA
					 "%d\"",
					 KSL_CONFIG_VERSION);
	return version <= KSL_CONFIG_VERSION ||
	       ksl_document_fail(document, member->at,
				 "this is version %lu of the format, from a newer kslatency; "
				 "kslatency %s reads up to version %d",
				 version, ksl_version(), KSL_CONFIG_VERSION);
}

static bool place_section(const struct ksl_document *document, const struct ksl_node *member,
			  const struct ksl_node **found)
{
	struct ksl_suggestion suggestion = {.typed = member->key};

	for (size_t i = 0; i < KSL_LENGTH(sections); i++) {
		ksl_suggestion_consider(&suggestion, sections[i].key);
		if (strcasecmp(sections[i].key, member->key) != 0)
			continue;
		if (found[i])
			return given_twice(document, member);
		found[i] = member;
		return json_object_is_type(member->value, sections[i].type) ||
		       ksl_document_fail(document, member->at, "\"%s\" must be %s", member->key,
					 sections[i].shape);
	}
	ksl_document_fail(document, member->key_at, "there is no key \"%.80s\"", member->key);
	ksl_suggestion_append(&suggestion, document->error);
	for (size_t i = 0; !suggestion.best && i < KSL_LENGTH(sections); i++)
		ksl_error_append(document->error, "%s %s", i ? "," : "; the keys are",
				 sections[i].key);
	return false;
}

static bool read_section(struct ksl_config *config, struct ksl_document *document,
			 const struct ksl_node *section, member_reader *read)
{
	ksl_node_list members = {0};
	bool good = ksl_document_members(document, section, &members);

	for (size_t i = 0; good && i < members.count; i++)
		good = read(config, document, &members.items[i]);
	free(members.items);
	return good;
}

static bool read_config(struct ksl_config *config, struct ksl_document *document)
{
	const struct ksl_node *found[KSL_LENGTH(sections)] = {0};
	ksl_node_list members = {0};
	struct ksl_node root;
	bool good = ksl_document_read(document, &root) &&
		    (!json_object_is_type(root.value, json_type_object) ||
		     ksl_document_members(document, &root, &members)) &&
		    check_schema(document, &members, root.at);

	for (size_t i = 0; good && i < members.count; i++)
		good = place_section(document, &members.items[i], found);
	for (size_t i = 0; good && i < KSL_LENGTH(sections); i++) {
		if (found[i] && sections[i].read)
			good = read_section(config, document, found[i], sections[i].read);
	}
	free(members.items);
	return good;
}

struct ksl_config *ksl_config_load(const char *path, struct ksl_error *error)
{
	struct ksl_document document = {.path = path, .error = error};
	struct ksl_config *config = ksl_config_new();
	bool good = config ? read_config(config, &document) : ksl_no_memory(error);

	ksl_document_release(&document);
	if (good)
		return config;
	ksl_config_free(config);
	return NULL;
}
