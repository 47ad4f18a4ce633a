/* SPDX-License-Identifier: LGPL-2.1-only */
#include "cli/job.h"

static bool write_range(const struct job *job, struct ksl_error *error)
{
	return ksl_clip_range(job->run.trace, job->run.range, job->stream, error);
}

static bool find_worst(const struct job *job, struct ksl_sample *worst, struct ksl_error *error)
{
	const struct ksl_strings *metrics = &job->request->metrics;

	for (size_t i = 0; i < metrics->count; i++) {
		const struct ksl_series *series =
			ksl_analysis_find_series(job->run.analysis, metrics->items[i], error);
		struct ksl_sample sample;
		size_t count = 1;

		if (!series || !(ksl_series_worst(series, job->run.selection, &sample, &count) ||
				 ksl_no_memory(error)))
			return false;
		if (count && (!worst->series || sample.duration > worst->duration))
			*worst = sample;
	}
	return worst->series ||
	       KSL_FAIL(error, "no sample is selected, so there is nothing to clip");
}

static bool write_worst(const struct job *job, struct ksl_error *error)
{
	const char *typed = job->request->margin;
	enum ksl_unit unit = ksl_trace_unit(job->run.trace);
	struct ksl_sample worst = {0};
	struct ksl_range range;
	int64_t margin = -1;

	if ((typed && !job_parse_duration(job, "--margin", typed, "", &margin, error)) ||
	    !find_worst(job, &worst, error) ||
	    !ksl_clip_sample(job->run.trace, job->run.options, &worst, margin, job->stream, &range,
			     error))
		return false;
	printf("The clip runs from %s to %s. Its %s of %s ends at %s.\n",
	       ksl_format_time(range.from, unit, KSL_NANOSECONDS).text,
	       ksl_format_time(range.to, unit, KSL_NANOSECONDS).text,
	       ksl_series_metric(worst.series)->name,
	       ksl_format_duration((double)worst.duration, unit).text,
	       ksl_format_time(worst.end, unit, KSL_NANOSECONDS).text);
	return true;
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
	.summary = "a small trace.dat around the worst sample, for a bug report",
	.details =
		"Writes the events around the worst selected sample of a trace.dat, as many as give\n"
		"it the same explanation. With both --from and --to, writes all events between them.",
	.examples = (const char *const[]){"trace.dat --task cyclictest -o spike.dat", NULL},
	.run = run,
};
