// SPDX-License-Identifier: LGPL-2.1-only
#include "cli/job.h"

#include "cli/terminal.h"
#include "libcore/report/output.h"

#include <stdlib.h>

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

static struct ksl_options *new_options(const struct request *request)
{
	struct ksl_options *options = ksl_options_new();

	for (size_t i = 0; options && i < request->metrics.count; i++) {
		if (!ksl_options_add_metric(options, request->metrics.items[i])) {
			ksl_options_free(options);
			return NULL;
		}
	}
	return options;
}

static bool analyse(struct job *job, struct ksl_error *error)
{
	struct ksl_options *options = new_options(job->request);
	struct progress_bar bar = progress_bar_start();

	if (!options)
		return ksl_no_memory(error);
	ksl_options_set_progress(options, progress_bar_update, &bar);
	job->analysis = ksl_analyse(job->trace, options, error);
	progress_bar_clear(&bar);
	ksl_options_free(options);
	if (!job->analysis)
		return false;
	job->summary = ksl_analysis_summary(job->analysis);
	for (size_t i = 0; i < job->summary->warning_count; i++)
		warning("%s", job->summary->warnings[i]);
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
		if (!KSL_PUSH(job->series, ksl_analysis_series(job->analysis, i)))
			return ksl_no_memory(error);
	}
	return true;
}

static bool analyse_and_write(struct job *job, job_writer *write, struct ksl_error *error)
{
	return analyse(job, error) && choose_series(job, error) && write(job, error) &&
	       ksl_stream_flush(job->stream, job->stream_name, error);
}

/* The file is opened first, so that a bad path does not cost an analysis. */
static bool write_file(struct job *job, job_writer *write, struct ksl_error *error)
{
	const struct request *request = job->request;
	struct ksl_output *output = ksl_output_open(request->output, request->traces, error);

	if (!output)
		return false;
	job->stream = ksl_output_stream(output);
	job->stream_name = request->output;
	if (analyse_and_write(job, write, error))
		return ksl_output_commit(output, error);
	ksl_output_discard(output);
	return false;
}

enum status job_run(const struct request *request, job_writer *write, struct ksl_error *error)
{
	struct job job = {
		.request = request,
		.trace = ksl_trace_open(request->traces[0], error),
		.stream = stdout,
		.stream_name = "the output",
	};
	bool done = job.trace && make_selection(&job, error) &&
		    (request->output ? write_file : analyse_and_write)(&job, write, error);

	free(job.series.items);
	ksl_selection_free(job.selection);
	ksl_analysis_free(job.analysis);
	ksl_trace_close(job.trace);
	return done ? STATUS_DONE : STATUS_BAD_INPUT;
}
