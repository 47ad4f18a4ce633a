/* SPDX-License-Identifier: LGPL-2.1-only */

/* A writer's settings, and what every ksl_write_*() call shares. */
#ifndef KSL_WRITER_H
#define KSL_WRITER_H

#include "libcore/query/query.h"

struct ksl_writer {
	FILE *stream;
	char *stream_name;
	enum ksl_format format;

	size_t top;
	bool top_given;
	int screen_lines;
	struct ksl_strings first_metrics;
	enum ksl_grouping grouping;
	enum ksl_order order;
	bool histogram;
	bool raw;
	int64_t threshold;
	bool threshold_given;
	enum ksl_blame_by blame_by;
	bool span;

	ksl_warning *warning;
	void *warning_context;
	ksl_stage_progress *progress;
	void *progress_context;
};

/* One ksl_write_*() call, and the run that it is about. It owns nothing. */
struct ksl_write_job {
	const struct ksl_writer *writer;
	const struct ksl_query *query;
	FILE *stream;
	enum ksl_format format;
	const struct ksl_selection *selection;
	const struct ksl_analysis *analysis;
	const struct ksl_summary *summary;
	ksl_series_list series;
	bool cancelled;
};

/* Fails if the query has no run, or the writer's format is unknown. */
bool ksl_write_job_begin(struct ksl_write_job *job, const struct ksl_writer *writer,
			 const struct ksl_query *query, struct ksl_error *error);
/* The same, for a command that has these formats, as bits, beside text, JSON and CSV. */
bool ksl_write_job_begin_for(struct ksl_write_job *job, const struct ksl_writer *writer,
			     const struct ksl_query *query, unsigned int more_formats,
			     struct ksl_error *error);
/* The same job, but about the query's baseline. */
struct ksl_write_job ksl_write_job_of_baseline(const struct ksl_write_job *job);
/* False once the caller has cancelled the job. */
bool ksl_write_job_progress(struct ksl_write_job *job, enum ksl_stage stage, double done);
/* Flushes the stream. Fails if a write did, or the job was cancelled. */
bool ksl_write_job_end(const struct ksl_write_job *job, struct ksl_error *error);

/* Warnings for the writer's caller: about the results, and about the job's run. */
KSL_PRINTF(2) void ksl_warn_of_results(const struct ksl_write_job *job, const char *format, ...);
KSL_PRINTF(2) void ksl_warn_of_run(const struct ksl_write_job *job, const char *format, ...);

/* How many rows of each metric to write; 0 for all. */
size_t ksl_writer_rows(const struct ksl_writer *writer);
bool ksl_writer_puts_first(const struct ksl_writer *writer, const struct ksl_series *series);

#endif
