// SPDX-License-Identifier: LGPL-2.1-only
#include "libcore/config/config.h"

#include "libcore/report/json.h"

#include <inttypes.h>
#include <stdlib.h>

struct ksl_config *ksl_config_new(void)
{
	return calloc(1, sizeof(struct ksl_config));
}

void ksl_config_free(struct ksl_config *config)
{
	if (!config)
		return;
	ksl_strings_release(&config->metric_names);
	for (size_t i = 0; i < config->budgets.count; i++)
		ksl_budget_free(config->budgets.items[i]);
	free(config->budgets.items);
	free(config->thresholds.items);
	ksl_map_release(&config->threshold_numbers);
	ksl_pair_list_release(&config->pairs);
	free(config);
}

bool ksl_config_add_pair(struct ksl_config *config, const struct ksl_pair *pair,
			 struct ksl_error *error)
{
	return ksl_pair_list_add(&config->pairs, pair, error);
}

const char *ksl_config_metric(const struct ksl_config *config, const char *name)
{
	const struct ksl_pair *pair = ksl_pair_list_find(&config->pairs, name);

	for (size_t i = 0; i < ksl_builtin_metric_count(); i++) {
		if (strcasecmp(ksl_builtin_metric(i)->name, name) == 0)
			return ksl_builtin_metric(i)->name;
	}
	return pair ? pair->parts.name : NULL;
}

void ksl_config_suggest_metric(const struct ksl_config *config, const char *typed,
			       struct ksl_error *error)
{
	struct ksl_suggestion suggestion = {.typed = typed};

	for (size_t i = 0; i < ksl_builtin_metric_count(); i++)
		ksl_suggestion_consider(&suggestion, ksl_builtin_metric(i)->name);
	for (size_t i = 0; i < config->pairs.all.count; i++)
		ksl_suggestion_consider(&suggestion, config->pairs.all.items[i]->parts.name);
	ksl_suggestion_append(&suggestion, error);
}

bool ksl_config_set_threshold(struct ksl_config *config, const struct ksl_threshold *threshold)
{
	const char *known = ksl_config_metric(config, threshold->metric);
	char *name =
		ksl_strings_adopt(&config->metric_names, strdup(known ? known : threshold->metric));
	struct ksl_threshold copy = {name, threshold->duration, threshold->unit};

	if (!name || !KSL_RESERVE(config->thresholds, config->thresholds.count + 1))
		return false;

	uint32_t number = ksl_map_add(&config->threshold_numbers, name, strlen(name));

	if (number == KSL_MAP_NONE)
		return false;
	config->thresholds.items[number] = copy;
	config->thresholds.count = config->threshold_numbers.count;
	return true;
}

const struct ksl_pair *ksl_config_pair(const struct ksl_config *config, size_t index)
{
	return index < config->pairs.all.count ? config->pairs.all.items[index] : NULL;
}

const struct ksl_threshold *ksl_config_threshold(const struct ksl_config *config, size_t index)
{
	return index < config->thresholds.count ? &config->thresholds.items[index] : NULL;
}

bool ksl_config_add_budget(struct ksl_config *config, const struct ksl_budget *budget)
{
	struct ksl_budget *copy = ksl_budget_parse(ksl_budget_text(budget), NULL);

	if (copy && KSL_PUSH(config->budgets, copy))
		return true;
	ksl_budget_free(copy);
	return false;
}

const struct ksl_budget *ksl_config_budget(const struct ksl_config *config, size_t index)
{
	return index < config->budgets.count ? config->budgets.items[index] : NULL;
}

bool ksl_config_check_metric(const struct ksl_config *config, const char *name,
			     struct ksl_error *error)
{
	if (ksl_config_metric(config, name))
		return true;
	if (!error)
		return false;
	ksl_error_set(error, "there is no metric '%s'", name);
	ksl_config_suggest_metric(config, name, error);
	return false;
}

bool ksl_config_check_budget(const struct ksl_config *config, const struct ksl_budget *budget,
			     struct ksl_error *error)
{
	if (ksl_config_check_metric(config, ksl_budget_metric(budget), error))
		return true;
	if (error)
		error->position = 1;
	return false;
}

struct ksl_config *ksl_config_copy_budgets(const struct ksl_config *config)
{
	struct ksl_config *copy = ksl_config_new();

	for (size_t i = 0; copy && i < config->budgets.count; i++) {
		if (!ksl_config_add_budget(copy, config->budgets.items[i])) {
			ksl_config_free(copy);
			return NULL;
		}
	}
	return copy;
}

/* ---- Saving ---- */

/* In the largest unit that keeps every digit. */
static struct ksl_label exact_duration(const struct ksl_threshold *threshold)
{
	static const char *const units[] = {"ns", "us", "ms", "s"};
	bool is_time = threshold->unit == KSL_UNIT_NS;
	int64_t number = threshold->duration;
	struct ksl_label label;
	size_t unit = 0;

	for (; is_time && number && number % 1000 == 0 && unit + 1 < KSL_LENGTH(units); unit++)
		number /= 1000;
	snprintf(label.text, sizeof(label.text), "%" PRId64 " %s", number,
		 is_time ? units[unit] : "ticks");
	return label;
}

static void write_budgets(const struct ksl_config *config, struct ksl_json *json)
{
	ksl_json_open_array(json, "budgets");
	for (size_t i = 0; i < config->budgets.count; i++)
		ksl_json_write(json, NULL,
			       json_object_new_string(ksl_budget_text(config->budgets.items[i])));
	ksl_json_close_array(json);
}

static bool write_config(const struct ksl_config *config, FILE *stream)
{
	struct ksl_json json = ksl_json_begin_empty(stream);
	struct ksl_label schema;

	snprintf(schema.text, sizeof(schema.text), KSL_CONFIG_SCHEMA "%d", KSL_CONFIG_VERSION);
	ksl_json_write(&json, "schema", json_object_new_string(schema.text));
	ksl_json_open_array(&json, "pairs");
	for (size_t i = 0; i < config->pairs.all.count; i++)
		ksl_json_write(&json, NULL,
			       json_object_new_string(config->pairs.all.items[i]->text));
	ksl_json_close_array(&json);
	ksl_json_open_object(&json, "thresholds");
	for (size_t i = 0; i < config->thresholds.count; i++) {
		const struct ksl_threshold *threshold = &config->thresholds.items[i];

		/* That of a pair which is gone would make the file a bad one. */
		if (ksl_config_metric(config, threshold->metric))
			ksl_json_write(&json, threshold->metric,
				       json_object_new_string(exact_duration(threshold).text));
	}
	ksl_json_close_object(&json);
	if (config->budgets.count)
		write_budgets(config, &json);
	return ksl_json_end(&json);
}

bool ksl_config_write(const struct ksl_config *config, FILE *stream, struct ksl_error *error)
{
	if (config->budgets.count > KSL_MAX_BUDGETS)
		return KSL_FAIL(error, "a config file has at most %d budgets", KSL_MAX_BUDGETS);
	return write_config(config, stream) || ksl_no_memory(error);
}
