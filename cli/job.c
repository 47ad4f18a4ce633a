// SPDX-License-Identifier: LGPL-2.1-only
#include "cli/job.h"

#include "cli/budgets.h"
#include "cli/options.h"
#include "cli/terminal.h"
#include "libcore/base/parallel.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

/* If there are two traces, the error says which. Always false. */
static bool name_trace(const struct job *job, const struct run *run, struct ksl_error *error)
{
	struct ksl_error cause = *error;

	if (job->request->trace_count > 1 && run->path)
		ksl_error_set(error, "%s: %s", run->path, cause.message);
	return false;
}

static const char *name_of(const struct run *run)
{
	return run->path_count > 1 ? ksl_analysis_summary(run->analysis)->file : run->path;
}

/* A ksl_warning, whose context is the job. */
static void warn(const char *text, const struct ksl_analysis *about, void *context)
{
	const struct job *job = context;

	if (about && job->baseline.path)
		warning("%s: %s", name_of(about == job->run.analysis ? &job->run : &job->baseline), text);
	else
		warning("%s", text);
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

	return (job->request->keep_history || is_judged) && job->request->trace_count <= 1 + job->request->baseline_count && job->request->baseline_count <= 1;
}

static bool make_options(const struct job *job, struct run *run, struct ksl_error *error)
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
	       name_trace(job, run, error);
}

static bool open_trace(const struct job *job, struct run *run, struct ksl_error *error)
{
	if (run->path_count > 1)
		return true;
	if (make_options(job, run, error))
		run->trace = ksl_trace_open(run->path, error);
	if (run->trace && job->request->tick_rate &&
	    !ksl_trace_set_tick_rate(run->trace, job->request->tick_rate, error))
		return false;
	return run->trace && load_kallsyms(job, run, error) &&
	       make_selection(run, job->request, error);
}

static void release(struct run *run)
{
	ksl_selection_free(run->selection);
	ksl_analysis_free(run->analysis);
	ksl_trace_close(run->trace);
	ksl_options_free(run->options);
}

/* Only its summary is kept, so memory does not grow with the traces' lengths. */
static struct ksl_analysis *summarise(const struct job *job, struct run *side, const char *path, struct ksl_error *error)
{
	struct run run = {.path = path, .path_count = 1};
	struct ksl_analysis *summary = NULL;

	if (open_trace(job, &run, error)) {
		run.analysis = ksl_analyse(run.trace, run.options, error);
		if (run.analysis && pairs_check(&job->pairs, job->request, run.trace, error))
			summary = ksl_summarise(run.analysis, run.selection, error);
		if (!summary)
			name_trace(job, &run, error);
	}
	if (path == side->path) {
		side->selection = run.selection;
		run.selection = NULL;
	}
	release(&run);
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

	merging->summaries[index] = summarise(merging->job, merging->side, merging->side->paths[index], &error);
	if (!merging->summaries[index] && !atomic_flag_test_and_set(&merging->has_failed))
		*merging->error = error;
}

static bool merge_runs(const struct job *job, struct run *side, struct ksl_error *error)
{
	struct merging merging = {job, side, ksl_array_new(side->path_count, sizeof(struct ksl_analysis *)), ATOMIC_FLAG_INIT, error};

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

struct work {
	struct run *run;
	struct ksl_error error;
};

static void analyse_one(size_t index, void *context)
{
	struct work *work = (struct work *)context + index;

	if (work->run->trace)
		work->run->analysis = ksl_analyse(work->run->trace, work->run->options, &work->error);
}

static bool analyse(struct job *job, struct ksl_error *error)
{
	if ((job->baseline.path_count > 1 && !merge_runs(job, &job->baseline, error)) || (job->run.path_count > 1 && !merge_runs(job, &job->run, error)))
		return false;

	struct progress_bar bar = progress_bar_start("Analysing");
	struct work works[] = {{.run = &job->run}, {.run = &job->baseline}};
	size_t count = job->baseline.path ? 2 : 1;

	if (job->run.options)
	ksl_options_set_progress(job->run.options, progress_bar_update, &bar);
	ksl_in_parallel(count, analyse_one, works);
	if (job->run.options)
	ksl_options_set_progress(job->run.options, NULL, NULL);
	progress_bar_clear(&bar);
	while (count--) {
		if (!works[count].run->analysis) {
			*error = works[count].error;
			return name_trace(job, works[count].run, error);
		}
	}
	return true;
}

/* For `check`, --metric only says which metrics the trace must have. */
static bool make_query(struct job *job, struct ksl_error *error)
{
	const struct request *request = job->request;

	job->query = ksl_query_new(job->run.selection);
	if (!job->query)
		return ksl_no_memory(error);
	for (size_t i = 0; request->budget_use != BUDGETS_ALONE && i < request->metrics.count;
	     i++) {
		if (!ksl_query_add_metric(job->query, request->metrics.items[i], error))
			return false;
	}
	return true;
}

static bool check_metrics(const struct run *run, const struct request *request,
			  struct ksl_error *error)
{
	for (size_t i = 0; i < request->metrics.count; i++) {
		if (!ksl_analysis_find_series(run->analysis, request->metrics.items[i], error))
			return false;
	}
	return true;
}

static bool add_to_query(struct job *job, const struct run *run, struct ksl_error *error)
{
	const struct ksl_summary *summary = ksl_analysis_summary(run->analysis);

	for (size_t i = 0; i < summary->warning_count; i++)
		warn(summary->warnings[i], run->analysis, job);
	/* Pairs are checked only now, since some formats reveal their events as they are read. */
	if ((run->trace && !pairs_check(&job->pairs, job->request, run->trace, error)) ||
	    !check_metrics(run, job->request, error))
		return name_trace(job, run, error);
	return run == &job->run ? ksl_query_add_run(job->query, run->analysis, error)
				: ksl_query_add_baseline(job->query, run->analysis, error);
}

static bool make_writer(struct job *job, struct ksl_error *error)
{
	const struct request *request = job->request;
	const struct ksl_pair *pair;

	job->writer = ksl_writer_new(job->stream, request->output ? request->output : "the output",
				     request->format);
	if (!job->writer)
		return ksl_no_memory(error);
	ksl_writer_set_warnings(job->writer, warn, job);
	ksl_writer_fit_screen(job->writer, terminal_size(job->stream).lines);
	if (request->top_given)
		ksl_writer_set_top(job->writer, request->top);
	/* A pair that was just typed is what the user looks for. */
	for (size_t i = job->pairs.first_typed; (pair = ksl_config_pair(job->pairs.config, i));
	     i++) {
		if (!ksl_writer_put_first(job->writer, ksl_pair_get_parts(pair)->name))
			return ksl_no_memory(error);
	}
	return true;
}

static bool analyse_and_write(struct job *job, job_writer *write, struct ksl_error *error)
{
	struct stage_bars bars = {.results = job->stream};

	if (!analyse(job, error) || !make_query(job, error) ||
	    (job->baseline.path && !add_to_query(job, &job->baseline, error)) ||
	    !add_to_query(job, &job->run, error) || !make_writer(job, error))
		return false;
	ksl_writer_set_progress(job->writer, stage_bars_update, &bars);
	return write(job, error);
}

/* The file is opened first, so that a bad path does not cost an analysis. */
static bool write_file(struct job *job, job_writer *write, struct ksl_error *error)
{
	const struct request *request = job->request;
	KSL_ARRAY(const char *) inputs = {0};
	bool listed = (!request->kallsyms || KSL_PUSH(inputs, request->kallsyms)) && (!request->config || KSL_PUSH(inputs, request->config));

	for (size_t i = 0; listed && i <= request->trace_count; i++)
		listed = KSL_PUSH(inputs, request->traces[i]);

	struct ksl_output *output = listed || ksl_no_memory(error) ? ksl_output_open(request->output, inputs.items, error) : NULL;

	free(inputs.items);
	if (!output)
		return false;
	job->stream = ksl_output_stream(output);
	if (analyse_and_write(job, write, error))
		return ksl_output_commit(output, error);
	ksl_output_discard(output);
	return false;
}

static bool load_config(struct job *job, struct ksl_error *error)
{
	return pairs_load(&job->pairs, job->request, error) &&
	       (job->request->budget_use == BUDGETS_IGNORED ||
		budgets_load(job->pairs.config, job->request, error));
}

bool job_prepare(struct job *job, struct ksl_error *error)
{
	return load_config(job, error) && make_options(job, &job->run, error) &&
	       ((job->run.selection = ksl_selection_copy(job->request->selection)) ||
		ksl_no_memory(error));
}

bool job_write_analysis(struct job *job, job_writer *write, struct ksl_error *error)
{
	return make_query(job, error) && add_to_query(job, &job->run, error) &&
	       make_writer(job, error) && write(job, error);
}

void job_release(struct job *job)
{
	ksl_writer_free(job->writer);
	ksl_query_free(job->query);
	release(&job->baseline);
	release(&job->run);
	ksl_config_free(job->pairs.config);
}

enum status job_run(const struct request *request, job_writer *write, struct ksl_error *error)
{
	struct outcome outcome = {.status = STATUS_DONE};
	struct job job = {
		.request = request,
		.baseline = {.path = request->baseline_count ? request->traces[0] : NULL, .paths = request->traces, .path_count = request->baseline_count},
		.run = {.path = request->traces[request->baseline_count], .paths = request->traces + request->baseline_count, .path_count = request->trace_count - request->baseline_count},
		.stream = stdout,
		.outcome = &outcome,
	};
	bool done = load_config(&job, error) &&
		    (!job.baseline.path || open_trace(&job, &job.baseline, error)) &&
		    open_trace(&job, &job.run, error) &&
		    (request->output ? write_file : analyse_and_write)(&job, write, error);

	job_release(&job);
	if (!done)
		return STATUS_BAD_INPUT;
	*error = outcome.reason;
	return outcome.status;
}

enum status job_run_on_samples(const struct request *request, job_writer *write,
			       struct ksl_error *error)
{
	struct request completed = *request;
	char name[256], *names[] = {name};

	completed.keep_history = true;
	if (!request->metrics.count) {
		request_default_metric(request, name, sizeof(name));
		completed.metrics.items = names;
		completed.metrics.count = KSL_LENGTH(names);
	}
	return job_run(&completed, write, error);
}

bool job_parse_duration(const struct job *job, const char *option, const char *text,
			const char *other_values, int64_t *duration, struct ksl_error *error)
{
	enum ksl_unit trace_unit = job->run.trace ? ksl_trace_unit(job->run.trace) : KSL_UNIT_NS;
	enum ksl_unit unit = trace_unit;
	struct ksl_error cause;

	*duration = 0;
	if (strcmp(text, "0") != 0 && !ksl_parse_duration(text, duration, &unit, &cause))
		return KSL_FAIL(error, "%s: %s%s", option, cause.message, other_values);
	return unit == trace_unit ||
	       KSL_FAIL(error, "%s: this trace's clock counts %s", option,
			unit == KSL_UNIT_NS ? "ticks, not time" : "time, not ticks");
}
