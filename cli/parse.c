// SPDX-License-Identifier: LGPL-2.1-only

/* From the words of a command line to a request. */
#include "cli/options.h"
#include "libcore/base/text.h"

#include <getopt.h>
#include <stdlib.h>

#define OPERAND_CODE 1
#define FIRST_LONG_CODE 256

/* What getopt_long() returns for an option. */
static int code_of(size_t spec)
{
	return option_specs[spec].letter ? option_specs[spec].letter : FIRST_LONG_CODE + (int)spec;
}

static const struct option_spec *spec_of(int code)
{
	for (size_t i = 0; i < option_spec_count; i++) {
		if (code_of(i) == code)
			return &option_specs[i];
	}
	return NULL;
}

static void describe_options(struct option *names, struct ksl_buffer *letters)
{
	ksl_buffer_add_string(letters, ":");
	for (size_t i = 0; i < option_spec_count; i++) {
		const struct option_spec *spec = &option_specs[i];

		names[i] = (struct option){.name = spec->name,
					   .has_arg = spec->value ? required_argument : no_argument,
					   .val = code_of(i)};
		if (spec->letter)
			ksl_buffer_printf(letters, "%c%s", spec->letter, spec->value ? ":" : "");
	}
}

static bool is_ambiguous(const char *typed, struct ksl_error *error)
{
	size_t count = 0;

	ksl_error_set(error, "--%s is ambiguous; it may be", typed);
	for (size_t i = 0; *typed && i < option_spec_count; i++) {
		if (strncmp(option_specs[i].name, typed, strlen(typed)) == 0)
			ksl_error_append(error, "%s --%s", count++ ? "," : "",
					 option_specs[i].name);
	}
	return count > 1;
}

static bool unknown_option(const char *word, struct ksl_error *error)
{
	char typed[64];
	struct ksl_suggestion suggestion = {.typed = typed};

	word += strspn(word, "-");
	snprintf(typed, sizeof(typed), "%.*s", (int)strcspn(word, "="), word);
	if (is_ambiguous(typed, error))
		return false;
	for (size_t i = 0; i < option_spec_count; i++)
		ksl_suggestion_consider(&suggestion, option_specs[i].name);
	ksl_error_set(error, "there is no option --%s", typed);
	if (suggestion.best)
		ksl_error_append(error, "; did you mean --%s?", suggestion.best);
	return false;
}

/* Says why getopt_long() refused `word`. */
static bool refuse(const char *word, struct ksl_error *error)
{
	const struct option_spec *spec = spec_of(optopt);

	if (spec && spec->value)
		return KSL_FAIL(error, "--%s needs a value: %s", spec->name, spec->value);
	if (spec)
		return KSL_FAIL(error, "--%s takes no value", spec->name);
	if (optopt)
		return KSL_FAIL(error, "there is no option -%c", optopt);
	return unknown_option(word, error);
}

/* getopt_long() would read -top as --task op, and -output as --output utput. */
static bool check_dashes(char *const *words, bool stops_at_operand, struct ksl_error *error)
{
	while (*words && ((*words)[0] != '-' || !(*words)[1])) {
		if (stops_at_operand)
			return true;
		words++;
	}
	for (size_t i = 0; *words && i < option_spec_count; i++) {
		const char *name = option_specs[i].name;

		if (ksl_text_equals((struct ksl_text){*words + 1, strcspn(*words + 1, "=")}, name))
			return KSL_FAIL(error, "there is no option -%s; did you mean --%s?", name,
					name);
	}
	return true;
}

static bool apply(struct request *request, const struct command *command,
		  const struct option_spec *spec, struct ksl_error *error)
{
	struct ksl_error cause;

	if (spec->group != OPTIONS_GENERAL && !(command && (command->options & spec->group))) {
		const char *separator = "";

		ksl_error_set(error, "--%s only goes after these commands: ", spec->name);
		for (const struct command *const *other = commands; *other; other++) {
			if ((*other)->options & spec->group) {
				ksl_error_append(error, "%s%s", separator, (*other)->name);
				separator = ", ";
			}
		}
		return false;
	}
	request->selects |= (spec->group & OPTIONS_SAMPLES) != 0;
	return spec->apply(request, optarg, &cause) ||
	       KSL_FAIL(error, "--%s: %s", spec->name, cause.message);
}

static bool add_operand(struct request *request, const char *word, struct ksl_error *error)
{
	if (!KSL_PUSH(request->operands, word))
		return ksl_no_memory(error);
	if (request->side == BEFORE) {
		const char **place = &request->operands.items[request->baseline_count++];

		memmove(place + 1, place,
			(request->operands.count - request->baseline_count) * sizeof(*place));
		*place = word;
	}
	return true;
}

bool request_parse(struct request *request, const struct command *command, int argc, char **argv,
		   struct ksl_error *error)
{
	struct option *names = ksl_array_new(option_spec_count + 1, sizeof(*names));
	struct ksl_buffer letters = {0};
	bool stops_at_operand = command && command->runs_program;
	int code;

	request->selection = ksl_selection_new();
	ksl_buffer_add_string(&letters, stops_at_operand ? "+" : "-");
	if (names)
		describe_options(names, &letters);
	const char *short_options = ksl_buffer_string(&letters);
	bool good = (names && request->selection && !letters.failed) || ksl_no_memory(error);

	while (good && (good = check_dashes(argv + optind, stops_at_operand, error)) &&
	       (code = getopt_long(argc, argv, short_options, names, NULL)) != -1) {
		const struct option_spec *spec = spec_of(code);

		if (code == OPERAND_CODE)
			good = add_operand(request, optarg, error);
		else
			good = spec ? apply(request, command, spec, error)
				    : refuse(argv[optind - 1], error);
	}
	for (; good && optind < argc; optind++)
		good = add_operand(request, argv[optind], error);
	request->trace_count = request->operands.count;
	good = good && (KSL_PUSH(request->operands, NULL) || ksl_no_memory(error));
	request->traces = request->operands.items;

	const char *suffix = request->output ? strrchr(request->output, '.') : NULL;

	if (suffix && !request->format_given)
		format_from_suffix(suffix + 1, &request->format);
	ksl_buffer_release(&letters);
	free(names);
	return good;
}

void request_release(struct request *request)
{
	ksl_strings_release(&request->metrics);
	free(request->operands.items);
	free(request->pairs.items);
	free(request->budgets.items);
	free(request->events.items);
	ksl_selection_free(request->selection);
}

bool request_wants(const struct request *request, const char *metric)
{
	return ksl_is_among(metric, request->metrics.items, request->metrics.count);
}

static bool parse_edge(const char *option, const char *text, enum ksl_unit unit, int64_t *time,
		       struct ksl_error *error)
{
	struct ksl_error cause;

	return !text || ksl_parse_time(text, unit, time, &cause) ||
	       KSL_FAIL(error, "%s: %s", option, cause.message);
}

bool request_range(const struct request *request, enum ksl_unit unit, struct ksl_range *range,
		   struct ksl_error *error)
{
	*range = (struct ksl_range){INT64_MIN, INT64_MAX};
	return parse_edge("--from", request->from, unit, &range->from, error) &&
	       parse_edge("--to", request->to, unit, &range->to, error) &&
	       (range->from <= range->to ||
		KSL_FAIL(error, "--from %s is later than --to %s", request->from, request->to));
}

/* A pair that was just typed is what the user wants explained. */
void request_default_metric(const struct request *request, char *name, size_t size)
{
	struct ksl_pair *pair =
		request->pairs.count ? ksl_pair_parse(request->pairs.items[0], NULL) : NULL;

	snprintf(name, size, "%s",
		 pair ? ksl_pair_get_parts(pair)->name : ksl_builtin_metric(0)->name);
	ksl_pair_free(pair);
}
