// SPDX-License-Identifier: LGPL-2.1-only
#include "cli/budgets.h"

#include "libcore/config/config.h"

static bool check_metric(const struct ksl_config *config, const struct ksl_budget *budget,
			 const char *source, struct ksl_error *error)
{
	if (ksl_config_metric(config, budget->metric))
		return true;
	ksl_error_set(error, "%s: there is no metric '%s'", source, budget->metric);
	ksl_config_suggest_metric(config, budget->metric, error);
	ksl_pair_show_place(budget->text, 1, error);
	return false;
}

static bool add_typed(struct ksl_config *config, const char *text, struct ksl_error *error)
{
	struct ksl_error cause;
	struct ksl_budget *budget = ksl_budget_parse(text, &cause);

	if (!budget)
		return refuse_text("--budget", text, &cause, error);

	bool added = check_metric(config, budget, "--budget", error) &&
		     (ksl_config_add_budget(config, budget) || ksl_no_memory(error));

	ksl_budget_free(budget);
	return added;
}

bool budgets_load(struct ksl_config *config, const struct request *request, struct ksl_error *error)
{
	for (size_t i = 0; i < config->budgets.count; i++) {
		struct ksl_error place;

		ksl_error_set(&place, "%s, line %zu", request->config,
			      config->budgets.items[i]->line);
		if (!check_metric(config, config->budgets.items[i], place.message, error))
			return false;
	}
	for (size_t i = 0; i < request->budgets.count; i++) {
		if (!add_typed(config, request->budgets.items[i], error))
			return false;
	}
	return config->budgets.count || request->budget_use != BUDGETS_ALONE ||
	       KSL_FAIL(error, "there is no budget to check; give one, as in --budget "
			       "'wakeup.max < 5ms', or a --config file that has \"budgets\"");
}

static void note_verdict(struct outcome *outcome, const struct ksl_verdict *verdict)
{
	if (outcome->status == STATUS_BAD_INPUT)
		return;
	if (verdict->broken)
		outcome->status = STATUS_BROKEN;
	if (ksl_verdict_has_doubt(verdict)) {
		outcome->status = STATUS_BAD_INPUT;
		ksl_error_set(&outcome->reason, "missing evidence for '%s': %s",
			      verdict->budget->text, verdict->doubt.message);
	}
}

static bool judge(const struct job *job, ksl_verdict_list *verdicts)
{
	const struct ksl_config *config = job->pairs.config;
	struct ksl_evidence evidence = {
		.before = job->baseline ? job->baseline->analysis : NULL,
		.after = job->analysis,
		.selection = job->selection,
		.allow_gaps = job->request->allow_gaps,
	};

	for (size_t i = 0; i < config->budgets.count; i++) {
		if (!KSL_COVER(*verdicts, i) ||
		    !ksl_judge(&verdicts->items[i], config->budgets.items[i], &evidence))
			return false;
		note_verdict(job->outcome, &verdicts->items[i]);
	}
	return true;
}

bool budgets_judge(const struct job *job, verdict_writer *write, struct ksl_error *error)
{
	const struct request *request = job->request;
	ksl_verdict_list verdicts = {0};
	bool written =
		(judge(job, &verdicts) || ksl_no_memory(error)) && write(job, &verdicts, error);

	/* A log should tell why a run failed, wherever the results went. */
	if (written && job->outcome->status != STATUS_DONE &&
	    (request->output || request->format != KSL_FORMAT_TEXT))
		ksl_verdicts_write_text(&verdicts, stderr);
	ksl_verdicts_release(&verdicts);
	return written;
}
