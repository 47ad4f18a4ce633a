/* SPDX-License-Identifier: LGPL-2.1-only */

/* What the commands that write about traces share: from opening them to closing the output. */
#ifndef KSL_CLI_JOB_H
#define KSL_CLI_JOB_H

#include "cli/kept-clip.h"
#include "cli/pairs.h"

/* The exit status of a job whose output is complete. */
struct outcome {
	enum status status;
	struct ksl_error reason; /* for STATUS_BAD_INPUT */
};

/* One side of the command line: a trace, or several that are merged. */
struct run {
	const char *path;	  /* NULL for a baseline that was not given */
	const char *const *paths; /* of which that is the first */
	size_t path_count;
	struct ksl_options *options;
	struct ksl_trace *trace;
	struct ksl_range range;		 /* of --from and --to */
	struct ksl_selection *selection; /* with its range in this trace's unit */
	struct ksl_analysis *analysis;
};

struct job {
	const struct request *request;
	struct pairs pairs;
	struct run baseline, run;
	struct ksl_query *query;
	FILE *stream;
	struct ksl_writer *writer; /* with the settings that all commands share */
	struct outcome *outcome;
};

typedef bool job_writer(const struct job *job, struct ksl_error *error);

enum status job_run(const struct request *request, job_writer *write, struct ksl_error *error);
/* The same, ready to explain samples: those of --metric, or else of the first --pair, or wakeups.
 */
enum status job_run_on_samples(const struct request *request, job_writer *write,
			       struct ksl_error *error);
/* On that clip, and on its sample unless the request selects another. It releases `kept`. */
enum status job_run_on_kept_clip(const struct request *request, struct kept_clip *kept,
				 job_writer *write, struct ksl_error *error);

/* The steps for a command that makes `run.analysis` itself, with `run.options` and no trace. */
bool job_prepare(struct job *job, struct ksl_error *error);
bool job_write_analysis(struct job *job, job_writer *write, struct ksl_error *error);
void job_release(struct job *job);

/* In the unit of the job's trace. `other_values` ends the error for a text that is no duration. */
bool job_parse_duration(const struct job *job, const char *option, const char *text,
			const char *other_values, int64_t *duration, struct ksl_error *error);

#endif
