// SPDX-License-Identifier: LGPL-2.1-only
#include "libcore/report/writer.h"

#include <stdlib.h>
#include <string.h>

struct ksl_writer *ksl_writer_new(FILE *stream, const char *name, enum ksl_format format)
{
	struct ksl_writer *writer = malloc(sizeof(*writer));

	if (!writer)
		return NULL;
	*writer = (struct ksl_writer){
		.stream = stream,
		.stream_name = strdup(name),
		.format = format,
		.threshold = KSL_ABOVE_P99,
	};
	if (writer->stream_name)
		return writer;
	free(writer);
	return NULL;
}

void ksl_writer_free(struct ksl_writer *writer)
{
	if (!writer)
		return;
	ksl_strings_release(&writer->first_metrics);
	free(writer->stream_name);
	free(writer);
}

void ksl_writer_set_top(struct ksl_writer *writer, size_t top)
{
	writer->top = top;
	writer->top_given = true;
}

size_t ksl_writer_rows(const struct ksl_writer *writer)
{
	return writer->format == KSL_FORMAT_HTML && !writer->top_given ? KSL_HTML_ROWS
								       : writer->top;
}

void ksl_writer_fit_screen(struct ksl_writer *writer, int lines)
{
	writer->screen_lines = lines;
}

bool ksl_writer_put_first(struct ksl_writer *writer, const char *metric)
{
	return ksl_strings_adopt(&writer->first_metrics, strdup(metric));
}

bool ksl_writer_puts_first(const struct ksl_writer *writer, const struct ksl_series *series)
{
	const struct ksl_strings *first = &writer->first_metrics;

	return first->count &&
	       ksl_is_among(ksl_series_metric(series)->name, first->items, first->count);
}

void ksl_writer_set_grouping(struct ksl_writer *writer, enum ksl_grouping grouping)
{
	writer->grouping = grouping;
}

void ksl_writer_set_order(struct ksl_writer *writer, enum ksl_order order)
{
	writer->order = order;
}

void ksl_writer_set_histogram(struct ksl_writer *writer, bool histogram)
{
	writer->histogram = histogram;
}

void ksl_writer_set_raw(struct ksl_writer *writer, bool raw)
{
	writer->raw = raw;
}

void ksl_writer_set_blame_by(struct ksl_writer *writer, enum ksl_blame_by by)
{
	writer->blame_by = by;
}

void ksl_writer_set_span(struct ksl_writer *writer, bool span)
{
	writer->span = span;
}

void ksl_writer_set_blame_threshold(struct ksl_writer *writer, int64_t threshold)
{
	writer->threshold = threshold;
	writer->threshold_given = true;
}

void ksl_writer_set_warnings(struct ksl_writer *writer, ksl_warning *warning, void *context)
{
	writer->warning = warning;
	writer->warning_context = context;
}

void ksl_writer_set_progress(struct ksl_writer *writer, ksl_stage_progress *progress, void *context)
{
	writer->progress = progress;
	writer->progress_context = context;
}

static struct ksl_write_job job_about(const struct ksl_queried_run *run,
				      const struct ksl_writer *writer,
				      const struct ksl_query *query)
{
	return (struct ksl_write_job){
		.writer = writer,
		.query = query,
		.stream = writer->stream,
		.format = writer->format,
		.selection = query->selection,
		.analysis = run->analysis,
		.summary = ksl_analysis_summary(run->analysis),
		.series = run->series,
	};
}

bool ksl_write_job_begin_for(struct ksl_write_job *job, const struct ksl_writer *writer,
			     const struct ksl_query *query, unsigned int more_formats,
			     struct ksl_error *error)
{
	if (!ksl_query_has_run(query, error))
		return false;
	*job = job_about(&query->run, writer, query);
	if (!ksl_format_name(writer->format))
		return KSL_FAIL(error, "this version of the library has no format %d",
				(int)writer->format);
	return writer->format <= KSL_FORMAT_CSV || more_formats & 1U << writer->format ||
	       KSL_FAIL(error, "this command has no format %s%s", ksl_format_name(writer->format),
			writer->format == KSL_FORMAT_HTML
				? "; the page of report explains its worst samples"
				: "");
}

bool ksl_write_job_begin(struct ksl_write_job *job, const struct ksl_writer *writer,
			 const struct ksl_query *query, struct ksl_error *error)
{
	return ksl_write_job_begin_for(job, writer, query, 0, error);
}

const char *ksl_format_name(enum ksl_format format)
{
	static const char *const names[] = {
		[KSL_FORMAT_TEXT] = "text",   [KSL_FORMAT_JSON] = "json",
		[KSL_FORMAT_CSV] = "csv",     [KSL_FORMAT_SUMMARY] = "summary",
		[KSL_FORMAT_JUNIT] = "junit", [KSL_FORMAT_HTML] = "html"};

	return (size_t)format < KSL_LENGTH(names) ? names[format] : NULL;
}

struct ksl_write_job ksl_write_job_of_baseline(const struct ksl_write_job *job)
{
	return job_about(&job->query->baseline, job->writer, job->query);
}

bool ksl_write_job_progress(struct ksl_write_job *job, enum ksl_stage stage, double done)
{
	const struct ksl_writer *writer = job->writer;

	if (writer->progress && !writer->progress(stage, done, writer->progress_context))
		job->cancelled = true;
	return !job->cancelled;
}

bool ksl_write_job_end(const struct ksl_write_job *job, struct ksl_error *error)
{
	return ksl_stream_flush(job->stream, job->writer->stream_name, error) &&
	       (!job->cancelled || KSL_FAIL(error, "cancelled"));
}

static KSL_VPRINTF(3) void warn(const struct ksl_writer *writer, const struct ksl_analysis *run,
				const char *format, va_list arguments)
{
	struct ksl_error text;

	if (!writer->warning)
		return;
	ksl_error_vset(&text, format, arguments);
	writer->warning(text.message, run, writer->warning_context);
}

void ksl_warn_of_results(const struct ksl_write_job *job, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	warn(job->writer, NULL, format, arguments);
	va_end(arguments);
}

void ksl_warn_of_run(const struct ksl_write_job *job, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	warn(job->writer, job->analysis, format, arguments);
	va_end(arguments);
}
