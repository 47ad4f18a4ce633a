/* SPDX-License-Identifier: LGPL-2.1-only */

/* Opens a side of the command line, and merges it if it has several traces. */
#include "cli/run.h"

#include "cli/options.h"
#include "libcore/base/parallel.h"

#include <stdatomic.h>
#include <stdlib.h>

bool run_name_in_error(const struct job *job, const struct run *run, struct ksl_error *error)
{
	struct ksl_error cause = *error;

	if (job->request->trace_count > 1 && run->path)
		ksl_error_set(error, "%s: %s", run->path, cause.message);
	return false;
}

static bool make_selection(struct run *run, const struct request *request, struct ksl_error *error)
{
	if (!request_range(request, ksl_trace_unit(run->trace), &run->range, error))
		return false;
	run->selection = ksl_selection_copy(request->selection);
	if (!run->selection)
		return ksl_no_memory(error);
	ksl_selection_set_range(run->selection, run->range.from, run->range.to);
	return true;
}

static bool add_metrics(struct ksl_options *options, const struct request *request)
{
	for (size_t i = 0; i < request->metrics.count; i++) {
		if (!ksl_options_add_metric(options, request->metrics.items[i]))
			return false;
	}
	return !request->metrics.count || !request->splits_time ||
	       ksl_options_add_activities(options);
}

/* A budget's metric is measured even if --metric leaves it out. */
static bool add_budget_metrics(struct ksl_options *options, const struct job *job)
{
	const struct request *request = job->request;
	const struct ksl_budget *budget;
	bool added = true;

	if (request->budget_use == BUDGETS_IGNORED ||
	    (request->budget_use == BUDGETS_TOO && !request->metrics.count))
		return true;
	for (size_t i = 0; added && (budget = ksl_config_budget(job->pairs.config, i)); i++)
		added = ksl_options_add_metric(options, ksl_budget_metric(budget));
	return added;
}

/* A broken budget names its cause in any format, if only in the log. Merged runs have no causes. */
static bool needs_history(const struct job *job, const struct run *run)
{
	bool is_judged = run == &job->run && job->request->budget_use != BUDGETS_IGNORED &&
			 ksl_config_budget(job->pairs.config, 0);

	return (job->request->keep_history || is_judged) &&
	       job->request->trace_count <= 1 + job->request->baseline_count &&
	       job->request->baseline_count <= 1;
}

bool run_make_options(const struct job *job, struct run *run, struct ksl_error *error)
{
	const struct request *request = job->request;
	const struct ksl_pair *pair;
	struct ksl_error cause;

	run->options = ksl_options_new();
	if (!run->options || !add_metrics(run->options, request) ||
	    !add_budget_metrics(run->options, job))
		return ksl_no_memory(error);
	ksl_options_keep_history(run->options, needs_history(job, run));
	if (request->arch && !ksl_options_set_arch(run->options, request->arch, &cause))
		return KSL_FAIL(error, "--arch: %s", cause.message);
	for (size_t i = 0; (pair = ksl_config_pair(job->pairs.config, i)); i++) {
		if (!ksl_options_add_pair(run->options, pair, error))
			return false;
	}
	return true;
}

static bool load_kallsyms(const struct job *job, const struct run *run, struct ksl_error *error)
{
	const char *path = job->request->kallsyms;

	return !path || ksl_trace_load_kallsyms(run->trace, path, error) ||
	       run_name_in_error(job, run, error);
}

bool run_open(const struct job *job, struct run *run, struct ksl_error *error)
{
	if (run->path_count > 1)
		return kept_clips_check_apart(run->paths, run->path_count, error);
	if (run_make_options(job, run, error))
		run->trace = ksl_trace_open(run->path, error);
	if (run->trace && job->request->tick_rate &&
	    !ksl_trace_set_tick_rate(run->trace, job->request->tick_rate, error))
		return false;
	return run->trace && load_kallsyms(job, run, error) &&
	       make_selection(run, job->request, error);
}

void run_release(struct run *run)
{
	ksl_selection_free(run->selection);
	ksl_analysis_free(run->analysis);
	ksl_trace_close(run->trace);
	ksl_options_free(run->options);
}

/* Only its summary is kept, so memory does not grow with the traces' lengths. */
static struct ksl_analysis *summarise(const struct job *job, struct run *side, const char *path,
				      struct ksl_error *error)
{
	struct run run = {.path = path, .path_count = 1};
	struct ksl_analysis *summary = NULL;

	if (run_open(job, &run, error)) {
		run.analysis = ksl_analyse(run.trace, run.options, error);
		if (run.analysis && pairs_check(&job->pairs, job->request, run.trace, error))
			summary = ksl_summarise(run.analysis, run.selection, error);
		if (!summary)
			run_name_in_error(job, &run, error);
	}
	if (path == side->path) {
		side->selection = run.selection;
		run.selection = NULL;
	}
	run_release(&run);
	return summary;
}

struct merging {
	const struct job *job;
	struct run *side;
	struct ksl_analysis **summaries;
	atomic_flag has_failed;
	struct ksl_error *error;
};

static void summarise_one(size_t index, void *context)
{
	struct merging *merging = context;
	struct ksl_error error;

	merging->summaries[index] =
		summarise(merging->job, merging->side, merging->side->paths[index], &error);
	if (!merging->summaries[index] && !atomic_flag_test_and_set(&merging->has_failed))
		*merging->error = error;
}

bool run_merge(const struct job *job, struct run *side, struct ksl_error *error)
{
	struct merging merging = {job, side,
				  ksl_array_new(side->path_count, sizeof(struct ksl_analysis *)),
				  ATOMIC_FLAG_INIT, error};

	if (!merging.summaries)
		return ksl_no_memory(error);
	ksl_in_parallel(side->path_count, summarise_one, &merging);
	if (!atomic_flag_test_and_set(&merging.has_failed))
		side->analysis = ksl_merge(merging.summaries, side->path_count, error);
	for (size_t i = 0; !side->analysis && i < side->path_count; i++)
		ksl_analysis_free(merging.summaries[i]);
	free(merging.summaries);
	return side->analysis != NULL;
}
