/* SPDX-License-Identifier: LGPL-2.1-only */

/* What the commands that write about one trace share: from opening it to closing the output. */
#ifndef KSL_CLI_JOB_H
#define KSL_CLI_JOB_H

#include "cli/pairs.h"

struct job {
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

enum status job_run(const struct request *request, job_writer *write, struct ksl_error *error);

#endif
