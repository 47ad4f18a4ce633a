/* SPDX-License-Identifier: LGPL-2.1-only */

/* What the commands that write about traces share: from opening them to closing the output. */
#ifndef KSL_CLI_JOB_H
#define KSL_CLI_JOB_H

#include "cli/pairs.h"

/* The exit status of a job whose output is complete. */
struct outcome {
	enum status status;
	struct ksl_error reason; /* for STATUS_BAD_INPUT */
};

struct job {
	const char *path;
	struct job *baseline;	 /* of two traces, the first; else NULL */
	struct outcome *outcome; /* NULL in a baseline */
	const struct request *request;
	struct pairs pairs;
	struct ksl_options *options;
	struct ksl_trace *trace;
	struct ksl_analysis *analysis;
	const struct ksl_summary *summary;
	struct ksl_selection *selection;
	KSL_ARRAY(const struct ksl_series *) series; /* the selected metrics */
	FILE *stream;
	const char *stream_name; /* for errors */
};

typedef bool job_writer(const struct job *job, struct ksl_error *error);

/* A warning, which names the trace if there are two. */
KSL_PRINTF(2) void job_warning(const struct job *job, const char *format, ...);

enum status job_run(const struct request *request, job_writer *write, struct ksl_error *error);

#endif
