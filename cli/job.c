// SPDX-License-Identifier: LGPL-2.1-only
#include "cli/job.h"

#include "cli/budgets.h"
#include "cli/options.h"
#include "cli/run.h"
#include "cli/terminal.h"
#include "libcore/base/parallel.h"

#include <stdlib.h>
#include <string.h>

static const char *name_of(const struct run *run)
{
	return run->path_count > 1 ? ksl_analysis_summary(run->analysis)->file : run->path;
}

/* A ksl_warning, whose context is the job. */
static void warn(const char *text, const struct ksl_analysis *about, void *context)
{
	const struct job *job = context;

	if (about && job->baseline.path)
		warning("%s: %s", name_of(about == job->run.analysis ? &job->run : &job->baseline),
			text);
	else
		warning("%s", text);
}

struct work {
	struct run *run;
	struct ksl_error error;
};

static void analyse_one(size_t index, void *context)
{
	struct work *work = (struct work *)context + index;

	if (work->run->trace)
		work->run->analysis =
			ksl_analyse(work->run->trace, work->run->options, &work->error);
}

static bool analyse(struct job *job, struct ksl_error *error)
{
	if ((job->baseline.path_count > 1 && !run_merge(job, &job->baseline, error)) ||
	    (job->run.path_count > 1 && !run_merge(job, &job->run, error)))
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
			return run_name_in_error(job, works[count].run, error);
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
		return run_name_in_error(job, run, error);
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
	bool listed = (!request->kallsyms || KSL_PUSH(inputs, request->kallsyms)) &&
		      (!request->config || KSL_PUSH(inputs, request->config));

	for (size_t i = 0; listed && i <= request->trace_count; i++)
		listed = KSL_PUSH(inputs, request->traces[i]);

	struct ksl_output *output = listed || ksl_no_memory(error)
					    ? ksl_output_open(request->output, inputs.items, error)
					    : NULL;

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
	return load_config(job, error) && run_make_options(job, &job->run, error) &&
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
	run_release(&job->baseline);
	run_release(&job->run);
	ksl_config_free(job->pairs.config);
}

enum status job_run(const struct request *request, job_writer *write, struct ksl_error *error)
{
	struct outcome outcome = {.status = STATUS_DONE};
	struct job job = {
		.request = request,
		.baseline = {.path = request->baseline_count ? request->traces[0] : NULL,
			     .paths = request->traces,
			     .path_count = request->baseline_count},
		.run = {.path = request->traces[request->baseline_count],
			.paths = request->traces + request->baseline_count,
			.path_count = request->trace_count - request->baseline_count},
		.stream = stdout,
		.outcome = &outcome,
	};
	bool done = load_config(&job, error) &&
		    (!job.baseline.path || run_open(&job, &job.baseline, error)) &&
		    run_open(&job, &job.run, error) &&
		    (request->output ? write_file : analyse_and_write)(&job, write, error);

	job_release(&job);
	if (!done)
		return STATUS_BAD_INPUT;
	*error = outcome.reason;
	return outcome.status;
}

enum status job_run_on_kept_clip(const struct request *request, struct kept_clip *kept,
				 job_writer *write, struct ksl_error *error)
{
	struct request completed = *request;
	enum status status = STATUS_BAD_INPUT;
	char *names[] = {kept->metric.text};
	const char *pairs[] = {kept->pair};
	bool takes_its_sample = !request->selects && !request->pairs.count;

	completed.traces = (const char *const[]){kept->path, NULL};
	if (takes_its_sample) {
		completed.metrics =
			(struct ksl_strings){.items = names, .count = KSL_LENGTH(names)};
		/* A config is likely where the watch had its pair from. */
		completed.pairs.items = pairs;
		completed.pairs.count = kept->pair && !request->config;
	}
	if (!takes_its_sample || !*kept->pid.text ||
	    ksl_selection_add_task(request->selection, kept->pid.text) || ksl_no_memory(error))
		status = job_run(&completed, write, error);
	kept_clip_release(kept);
	return status;
}

enum status job_run_on_samples(const struct request *request, job_writer *write,
			       struct ksl_error *error)
{
	struct request completed = *request;
	char name[256], *names[] = {name};
	struct kept_clip kept;

	completed.keep_history = true;
	if (!request->metrics.count) {
		request_default_metric(request, name, sizeof(name));
		completed.metrics.items = names;
		completed.metrics.count = KSL_LENGTH(names);
	}
	if (kept_clip_find_worst(request->traces[0], &kept) ||
	    kept_clip_find(request->traces[0], &kept))
		return job_run_on_kept_clip(&completed, &kept, write, error);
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
