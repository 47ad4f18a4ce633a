/* SPDX-License-Identifier: LGPL-2.1-only */
#include "cli/job.h"

#include <stdlib.h>

static void name_format(const struct job *job)
{
	if (ksl_clip_is_text(job->run.trace))
		puts("The clip is ftrace text, since only a trace.dat gives a trace.dat.");
}

static bool write_range(const struct job *job, struct ksl_error *error)
{
	if (!ksl_clip_range(job->run.trace, NULL, job->run.range, job->stream, error))
		return false;
	name_format(job);
	return true;
}

static bool describe_clip(const struct job *job, const struct ksl_sample *sample,
			  struct ksl_range range, struct ksl_error *error)
{
	enum ksl_unit unit = ksl_trace_unit(job->run.trace);
	char *command = ksl_view_command(job->request->output, sample);

	if (!command)
		return ksl_no_memory(error);
	name_format(job);
	printf("The clip runs from %s to %s. Its %s of %s %s at %s.\nTo open it there:\n  %s\n",
	       ksl_format_time(range.from, unit, KSL_NANOSECONDS).text,
	       ksl_format_time(range.to, unit, KSL_NANOSECONDS).text,
	       ksl_series_metric(sample->series)->name,
	       ksl_format_duration((double)sample->duration, unit).text,
	       sample->end_event ? "ends" : "is still open",
	       ksl_format_time(sample->end, unit, KSL_NANOSECONDS).text, command);
	free(command);
	return true;
}

static bool write_worst(const struct job *job, struct ksl_error *error)
{
	const char *typed = job->request->margin;
	struct ksl_sample worst;
	struct ksl_range range;
	int64_t margin = -1;

	return (!typed || job_parse_duration(job, "--margin", typed, "", &margin, error)) &&
	       ksl_query_find_worst(job->query, &worst, error) &&
	       ksl_clip_sample(job->run.trace, job->run.options, &worst, margin, job->stream,
			       &range, error) &&
	       describe_clip(job, &worst, range, error);
}

static enum status run(const struct request *request, struct ksl_error *error)
{
	if (!request->output) {
		ksl_error_set(error, "a clip needs a file: give -o FILE");
		return STATUS_BAD_INPUT;
	}
	return request->from && request->to ? job_run(request, write_range, error)
					    : job_run_on_samples(request, write_worst, error);
}

const struct command clip_command = {
	.name = "clip",
	.operands = "TRACE",
	.min_traces = 1,
	.max_traces = 1,
	.options = OPTIONS_SELECTION | OPTIONS_PAIRS | OPTIONS_CLIP,
	.summary = "a small trace around the worst sample, for a bug report",
	.details =
		"Writes the events around the worst selected sample, as many as give it the same\n"
		"explanation, and prints the command that opens the clip there. With both --from and\n"
		"--to, writes all events between them. A trace.dat gives a trace.dat, and any other\n"
		"format gives ftrace text.",
	.examples = (const char *const[]){"trace.dat --task cyclictest -o spike.dat",
					  "perf.data --metric preempted -o spike.txt", NULL},
	.run = run,
};
