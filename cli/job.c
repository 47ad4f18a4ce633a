// SPDX-License-Identifier: LGPL-2.1-only
#include "cli/job.h"

#include "cli/budgets.h"
#include "cli/options.h"
#include "cli/terminal.h"
#include "libcore/base/parallel.h"
#include "libcore/report/output.h"

#include <stdarg.h>
#include <stdlib.h>

static bool name_trace(const struct job *job, struct ksl_error *error)
{
	struct ksl_error cause = *error;

	if (job->request->trace_count > 1)
		ksl_error_set(error, "%s: %s", job->path, cause.message);
	return false;
}

void job_warning(const struct job *job, const char *format, ...)
{
	struct ksl_error text;
	va_list arguments;

	va_start(arguments, format);
	ksl_error_vset(&text, format, arguments);
	va_end(arguments);
	name_trace(job, &text);
	warning("%s", text.message);
}

static bool parse_edge(const struct job *job, const char *option, const char *text, int64_t *time,
		       struct ksl_error *error)
{
	struct ksl_error cause;

	return !text || ksl_parse_time(text, ksl_trace_unit(job->trace), time, &cause) ||
	       KSL_FAIL(error, "%s: %s", option, cause.message);
}

static bool make_selection(struct job *job, struct ksl_error *error)
{
	const struct request *request = job->request;
	int64_t from = INT64_MIN, to = INT64_MAX;

	if (!parse_edge(job, "--from", request->from, &from, error) ||
	    !parse_edge(job, "--to", request->to, &to, error))
		return false;
	if (from > to)
		return KSL_FAIL(error, "--from %s is later than --to %s", request->from,
				request->to);
	job->selection = ksl_selection_copy(request->selection);
	if (!job->selection)
		return ksl_no_memory(error);
	ksl_selection_set_range(job->selection, from, to);
	return true;
}

static bool add_metrics(struct ksl_options *options, const struct request *request)
{
	const char *const *further = request->metrics.count ? request->further_metrics : NULL;
	bool added = true;

	for (size_t i = 0; added && i < request->metrics.count; i++)
		added = ksl_options_add_metric(options, request->metrics.items[i]);
	for (; added && further && *further; further++)
		added = ksl_options_add_metric(options, *further);
	return added;
}

/* No selection of metrics switches a budget off. */
static bool add_budget_metrics(const struct job *job)
{
	const struct request *request = job->request;
	const struct ksl_budget *budget;
	bool added = true;

	if (request->budget_use == BUDGETS_IGNORED ||
	    (request->budget_use == BUDGETS_TOO && !request->metrics.count))
		return true;
	for (size_t i = 0; added && (budget = ksl_config_budget(job->pairs.config, i)); i++)
		added = ksl_options_add_metric(job->options, ksl_budget_metric(budget));
	return added;
}

/* A broken budget names its cause in any format, if only in the log. */
static bool needs_history(const struct job *job)
{
	bool is_judged = job->outcome && job->request->budget_use != BUDGETS_IGNORED &&
			 ksl_config_budget(job->pairs.config, 0);

	return job->request->keep_history || is_judged;
}

static bool make_options(struct job *job, struct ksl_error *error)
{
	const struct request *request = job->request;
	const struct ksl_pair *pair;
	struct ksl_error cause;

	job->options = ksl_options_new();
	if (!job->options || !add_metrics(job->options, request) || !add_budget_metrics(job))
		return ksl_no_memory(error);
	ksl_options_keep_history(job->options, needs_history(job));
	if (request->arch && !ksl_options_set_arch(job->options, request->arch, &cause))
		return KSL_FAIL(error, "--arch: %s", cause.message);
	for (size_t i = 0; (pair = ksl_config_pair(job->pairs.config, i)); i++) {
		if (!ksl_options_add_pair(job->options, pair, error))
			return false;
	}
	return true;
}

static bool open_trace(struct job *job, struct ksl_error *error)
{
	if (make_options(job, error))
		job->trace = ksl_trace_open(job->path, error);
	if (job->trace && job->request->tick_rate &&
	    !ksl_trace_set_tick_rate(job->trace, job->request->tick_rate, error))
		return false;
	return job->trace && make_selection(job, error);
}

struct work {
	struct job *job;
	struct ksl_error error;
};

static void analyse_one(size_t index, void *context)
{
	struct work *work = (struct work *)context + index;

	work->job->analysis = ksl_analyse(work->job->trace, work->job->options, &work->error);
}

static bool analyse(struct job *job, struct ksl_error *error)
{
	struct progress_bar bar = progress_bar_start("Analysing");
	struct work works[] = {{.job = job}, {.job = job->baseline}};
	size_t count = job->baseline ? 2 : 1;

	ksl_options_set_progress(job->options, progress_bar_update, &bar);
	ksl_in_parallel(count, analyse_one, works);
	ksl_options_set_progress(job->options, NULL, NULL);
	progress_bar_clear(&bar);
	while (count--) {
		if (!works[count].job->analysis) {
			*error = works[count].error;
			return name_trace(works[count].job, error);
		}
	}
	return true;
}

/* In the analysis's order, so that the output does not depend on how they were asked for. */
static bool choose_series(struct job *job, struct ksl_error *error)
{
	const struct request *request = job->request;

	for (size_t i = 0; i < request->metrics.count; i++) {
		if (!ksl_analysis_find_series(job->analysis, request->metrics.items[i], error))
			return false;
	}
	for (size_t i = 0; i < ksl_analysis_series_count(job->analysis); i++) {
		const struct ksl_series *series = ksl_analysis_series(job->analysis, i);

		if ((request->budget_use == BUDGETS_ALONE ||
		     request_wants(request, ksl_series_metric(series)->name)) &&
		    !KSL_PUSH(job->series, series))
			return ksl_no_memory(error);
	}
	return true;
}

static bool review(struct job *job, struct ksl_error *error)
{
	job->summary = ksl_analysis_summary(job->analysis);
	for (size_t i = 0; i < job->summary->warning_count; i++)
		job_warning(job, "%s", job->summary->warnings[i]);
	/* Pairs are checked only now, since some formats reveal their events as they are read. */
	return (pairs_check(&job->pairs, job->request, job->trace, error) &&
		choose_series(job, error)) ||
	       name_trace(job, error);
}

static bool analyse_and_write(struct job *job, job_writer *write, struct ksl_error *error)
{
	return analyse(job, error) && (!job->baseline || review(job->baseline, error)) &&
	       review(job, error) && write(job, error) &&
	       ksl_stream_flush(job->stream, job->stream_name, error);
}

/* The file is opened first, so that a bad path does not cost an analysis. */
static bool write_file(struct job *job, job_writer *write, struct ksl_error *error)
{
	const struct request *request = job->request;
	const char *const inputs[] = {request->traces[0], job->path, request->config, NULL};
	struct ksl_output *output = ksl_output_open(request->output, inputs, error);

	if (!output)
		return false;
	job->stream = ksl_output_stream(output);
	job->stream_name = request->output;
	if (analyse_and_write(job, write, error))
		return ksl_output_commit(output, error);
	ksl_output_discard(output);
	return false;
}

static void release(struct job *job)
{
	free(job->series.items);
	ksl_selection_free(job->selection);
	ksl_analysis_free(job->analysis);
	ksl_trace_close(job->trace);
	ksl_options_free(job->options);
}

enum status job_run(const struct request *request, job_writer *write, struct ksl_error *error)
{
	struct outcome outcome = {.status = STATUS_DONE};
	struct job baseline = {.path = request->traces[0], .request = request};
	struct job job = {
		.path = request->traces[request->trace_count - 1],
		.baseline = request->trace_count > 1 ? &baseline : NULL,
		.outcome = &outcome,
		.request = request,
		.stream = stdout,
		.stream_name = "the output",
	};
	bool done = pairs_load(&job.pairs, request, error) &&
		    (request->budget_use == BUDGETS_IGNORED ||
		     budgets_load(job.pairs.config, request, error));

	baseline.pairs = job.pairs;
	done = done && (!job.baseline || open_trace(&baseline, error)) && open_trace(&job, error) &&
	       (request->output ? write_file : analyse_and_write)(&job, write, error);
	release(&baseline);
	release(&job);
	ksl_config_free(job.pairs.config);
	if (!done)
		return STATUS_BAD_INPUT;
	*error = outcome.reason;
	return outcome.status;
}
