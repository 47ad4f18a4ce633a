// SPDX-License-Identifier: LGPL-2.1-only
#include "cli/budgets.h"

static bool check_metric(const struct ksl_config *config, const struct ksl_budget *budget,
			 const char *source, struct ksl_error *error)
{
	struct ksl_error cause;

	return ksl_config_check_budget(config, budget, &cause) ||
	       refuse_text(source, ksl_budget_text(budget), &cause, error);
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
	const struct ksl_budget *budget;

	for (size_t i = 0; (budget = ksl_config_budget(config, i)); i++) {
		struct ksl_error place;

		ksl_error_set(&place, "%s, line %zu", request->config, ksl_budget_line(budget));
		if (!check_metric(config, budget, place.message, error))
			return false;
	}
	for (size_t i = 0; i < request->budgets.count; i++) {
		if (!add_typed(config, request->budgets.items[i], error))
			return false;
	}
	return ksl_config_budget(config, 0) || request->budget_use != BUDGETS_ALONE ||
	       KSL_FAIL(error, "there is no budget to check; give one, as in --budget "
			       "'wakeup.max < 5ms', or a --config file that has \"budgets\"");
}

static struct ksl_verdicts *judge(const struct job *job, struct ksl_error *error)
{
	const struct ksl_budget *budget;

	for (size_t i = 0; (budget = ksl_config_budget(job->pairs.config, i)); i++) {
		if (!ksl_query_add_budget(job->query, budget)) {
			ksl_no_memory(error);
			return NULL;
		}
	}
	ksl_query_allow_gaps(job->query, job->request->allow_gaps);
	return ksl_verdicts_new(job->query, error);
}

bool budgets_judge(const struct job *job, verdict_writer *write, struct ksl_error *error)
{
	const struct request *request = job->request;
	struct ksl_verdicts *verdicts = judge(job, error);

	if (!verdicts)
		return false;
	if (ksl_verdicts_lack_evidence(verdicts, &job->outcome->reason))
		job->outcome->status = STATUS_BAD_INPUT;
	else if (ksl_verdicts_count(verdicts).broken)
		job->outcome->status = STATUS_BROKEN;

	bool written = write(job->writer, job->query, verdicts, error);

	/* A log should tell why a run failed, wherever the results went, and if the disk was full.
	 */
	if ((written || ferror(job->stream)) && job->outcome->status != STATUS_DONE &&
	    (request->output || request->format != KSL_FORMAT_TEXT))
		ksl_verdicts_write_text(verdicts, stderr);
	ksl_verdicts_free(verdicts);
	return written;
}
