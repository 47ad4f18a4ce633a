// SPDX-License-Identifier: LGPL-2.1-only

/* What `check` writes. */
#include "libcore/report/html-pages.h"
#include "libcore/report/selection-warnings.h"
#include "libcore/report/summary.h"
#include "libcore/report/verdicts.h"

static bool write_verdicts(const struct ksl_write_job *job, const struct ksl_verdicts *verdicts,
			   struct ksl_error *error)
{
	if (job->format == KSL_FORMAT_JUNIT)
		return ksl_verdicts_write_junit(verdicts, job, error);
	if (job->format == KSL_FORMAT_HTML)
		return ksl_check_write_html(job, verdicts) || ksl_no_memory(error);
	if (job->format == KSL_FORMAT_CSV) {
		ksl_verdicts_write_csv(verdicts, job->stream);
		return true;
	}
	if (job->format == KSL_FORMAT_JSON) {
		struct ksl_json json = ksl_json_begin(job->stream, job->analysis);

		ksl_json_write_selection(&json, job->selection, job->summary->unit);
		ksl_verdicts_write_json(verdicts, &json);
		return ksl_json_end(&json) || ksl_no_memory(error);
	}
	if (!ksl_summary_write(job->analysis, job->selection, job->stream))
		return ksl_no_memory(error);
	putc('\n', job->stream);
	ksl_verdicts_write_text(verdicts, job->stream);
	return true;
}

bool ksl_write_check(const struct ksl_writer *writer, const struct ksl_query *query,
		     const struct ksl_verdicts *verdicts, struct ksl_error *error)
{
	struct ksl_write_job job;

	if (!ksl_write_job_begin_for(&job, writer, query,
				     1U << KSL_FORMAT_JUNIT | 1U << KSL_FORMAT_HTML, error))
		return false;
	/* Without any metric, each verdict says what to record. */
	if (job.series.count)
		ksl_warn_of_missing_samples(&job);
	return write_verdicts(&job, verdicts, error) && ksl_write_job_end(&job, error);
}

bool ksl_budgets_check(const struct ksl_analysis *analysis, const struct ksl_check *check,
		       struct ksl_budget_counts *counts, FILE *stream)
{
	return ksl_budgets_check_with_progress(analysis, check, NULL, NULL, counts, stream);
}

bool ksl_budgets_check_with_progress(const struct ksl_analysis *analysis,
				     const struct ksl_check *check, ksl_progress *progress,
				     void *context, struct ksl_budget_counts *counts, FILE *stream)
{
	struct ksl_query *query = ksl_query_new(check->selection);
	struct ksl_verdicts *verdicts = NULL;
	bool ready = query && ksl_query_add_run(query, analysis, NULL);

	for (size_t i = 0; ready && i < check->budget_count; i++)
		ready = ksl_query_add_budget(query, check->budgets[i]);
	if (ready) {
		ksl_query_allow_gaps(query, check->allow_gaps);
		query->progress = progress;
		query->context = context;
		verdicts = ksl_verdicts_new(query, NULL);
	}

	bool judged = verdicts != NULL;

	*counts = judged ? ksl_verdicts_count(verdicts) : (struct ksl_budget_counts){0};
	if (judged && stream)
		ksl_verdicts_write_text(verdicts, stream);
	ksl_verdicts_free(verdicts);
	ksl_query_free(query);
	return judged;
}
