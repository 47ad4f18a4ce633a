// SPDX-License-Identifier: LGPL-2.1-only

/* What `explain` writes: the worst samples, and the blame for the tail. */
#include "libcore/analysis/analysis.h"
#include "libcore/report/columns.h"
#include "libcore/report/csv.h"
#include "libcore/report/explanation-json.h"
#include "libcore/report/selection-warnings.h"
#include "libcore/report/summary.h"

#include <stdlib.h>

#define DEFAULT_TOP 10
#define FEW_SAMPLES 5

typedef KSL_ARRAY(struct ksl_sample) sample_list;

struct explaining {
	struct ksl_write_job *job;
	sample_list worst;
	sample_list open; /* the waits that outlast the trace and belong among the worst */
	struct ksl_blame *blame;
	struct ksl_json json;
};

static int order_worst_first(const void *a, const void *b)
{
	const struct ksl_sample *left = a, *right = b;

	return left->duration != right->duration ? KSL_COMPARE(right->duration, left->duration)
						 : KSL_COMPARE(left->end, right->end);
}

static void keep_worst(sample_list *samples, size_t top)
{
	ksl_sort(samples->items, samples->count, sizeof(*samples->items), order_worst_first);
	samples->count = KSL_MIN(samples->count, top);
}

static bool add_worst(sample_list *worst, const struct ksl_series *series,
		      const struct ksl_selection *selection, size_t top)
{
	size_t found = KSL_MIN(top, ksl_series_count(series));

	if (!KSL_RESERVE(*worst, worst->count + found + 1) ||
	    !ksl_series_worst(series, selection, worst->items + worst->count, &found))
		return false;
	worst->count += found;
	return true;
}

static bool add_open(sample_list *open, const struct ksl_series *series,
		     const struct ksl_selection *selection, int64_t least)
{
	struct ksl_table *table = ksl_table_new(series, selection, KSL_BY_CPU);
	const struct ksl_open_wait *waits;
	size_t count = table ? ksl_table_open_waits(table, &waits) : 0;
	bool added = table != NULL;

	for (size_t i = 0; added && i < count && waits[i].at_least >= least; i++)
		added = KSL_PUSH(*open, waits[i].sample);
	ksl_table_free(table);
	return added;
}

static bool find_samples(struct explaining *explaining)
{
	const struct ksl_write_job *job = explaining->job;
	size_t top = !job->writer->top_given ? DEFAULT_TOP
		     : job->writer->top	     ? job->writer->top
					     : SIZE_MAX;
	sample_list *worst = &explaining->worst;
	bool found = true;

	for (size_t i = 0; found && i < job->series.count; i++)
		found = add_worst(worst, job->series.items[i], job->selection, top);
	keep_worst(worst, top);
	for (size_t i = 0; found && i < job->series.count; i++)
		found = add_open(
			&explaining->open, job->series.items[i], job->selection,
			worst->items && worst->count == top ? worst->items[top - 1].duration : 0);
	keep_worst(&explaining->open, top);
	return found;
}

static bool tell_blame_progress(double done, void *job)
{
	return ksl_write_job_progress(job, KSL_STAGE_BLAME, done);
}

static bool find_blame(struct explaining *explaining, struct ksl_error *error)
{
	struct ksl_write_job *job = explaining->job;

	if (!job->series.count)
		return KSL_FAIL(error, "the run has no metric to explain");
	tell_blame_progress(0, job);
	explaining->blame = ksl_blame_together(job->series.items, job->series.count, job->selection,
					       job->writer->threshold, job->writer->blame_by,
					       tell_blame_progress, job, error);
	ksl_write_job_progress(job, KSL_STAGE_NONE, 1);
	return explaining->blame != NULL;
}

/* A span is its own tail. */
static bool find_span(struct explaining *explaining, struct ksl_error *error)
{
	const struct ksl_write_job *job = explaining->job;
	const struct ksl_selection *selection = job->selection;
	struct ksl_sample span;

	if (selection->tasks.count != 1 || selection->rows.count || selection->cpus.count ||
	    selection->realtime)
		return KSL_FAIL(error,
				"a span is selected by one task and a range, and by nothing else");
	if (!ksl_analysis_span(job->analysis, selection->tasks.items[0], selection->from,
			       selection->to, &span, error))
		return false;
	explaining->blame = ksl_blame_of_sample(&span, job->writer->blame_by, NULL, NULL, error);
	return explaining->blame && (KSL_PUSH(explaining->worst, span) || ksl_no_memory(error));
}

static bool write_sample(struct explaining *explaining, const struct ksl_sample *sample,
			 size_t rank)
{
	const struct ksl_write_job *job = explaining->job;
	struct ksl_explanation *explanation = ksl_explain(sample, NULL);
	bool written = explanation != NULL;

	if (written && job->format == KSL_FORMAT_JSON) {
		ksl_json_write_explanation(&explaining->json, NULL, explanation);
	} else if (written && job->format == KSL_FORMAT_CSV) {
		for (size_t i = 0; i < explanation->part_count; i++) {
			struct ksl_values values =
				ksl_values_of_sample_part(sample, &explanation->parts[i]);

			ksl_csv_line(job->stream, &values);
		}
	} else if (written) {
		if (job->writer->span)
			putc('\n', job->stream);
		else
			fprintf(job->stream,
				sample->end_event ? "\n%zu. " : "\nStill open at the end, %zu. ",
				rank);
		written = ksl_explanation_write(explanation, job->stream);
	}
	ksl_explanation_free(explanation);
	return written;
}

static bool write_samples(struct explaining *explaining, const sample_list *samples)
{
	struct ksl_write_job *job = explaining->job;
	bool written = true;

	for (size_t i = 0; written && i < samples->count && !ferror(job->stream); i++) {
		if (!ksl_write_job_progress(job, KSL_STAGE_EXPLAIN,
					    (double)i / (double)samples->count))
			break;
		written = write_sample(explaining, &samples->items[i], i + 1);
	}
	ksl_write_job_progress(job, KSL_STAGE_NONE, 1);
	return written;
}

static void write_note_on_small_tail(const struct explaining *explaining)
{
	uint64_t samples = explaining->blame->samples;

	if (samples && samples < FEW_SAMPLES && !explaining->job->writer->threshold_given)
		fprintf(explaining->job->stream,
			"Only %d sample%s, so these causes may be one-offs; --above 0 blames all.\n",
			(int)samples, ksl_plural(samples));
}

static bool write_text(struct explaining *explaining)
{
	const struct ksl_write_job *job = explaining->job;

	if (!ksl_summary_write(job->analysis, job->selection, job->stream) ||
	    !write_samples(explaining, &explaining->worst) ||
	    !write_samples(explaining, &explaining->open))
		return false;
	if (job->writer->span && job->writer->blame_by == KSL_BLAME_BY_WAKER)
		return true;
	putc('\n', job->stream);
	if (!ksl_blame_write(explaining->blame, job->summary->unit, job->stream))
		return false;
	if (!job->writer->span)
		write_note_on_small_tail(explaining);
	return true;
}

static bool write_csv(struct explaining *explaining)
{
	struct ksl_sample blank = {.series = &explaining->job->analysis->spans};
	struct ksl_values header = ksl_values_of_sample_part(&blank, &(struct ksl_part){0});

	if (explaining->open.count)
		ksl_warn_of_results(
			explaining->job,
			"CSV leaves out %zu wait%s that had not ended with the trace, the longest of at least %s; see text or JSON",
			explaining->open.count, ksl_plural(explaining->open.count),
			ksl_format_duration((double)explaining->open.items->duration,
					    explaining->job->summary->unit)
				.text);
	ksl_csv_header(explaining->job->stream, &header);
	return write_samples(explaining, &explaining->worst);
}

static void write_json_blame(struct ksl_json *json, const struct ksl_blame *blame)
{
	struct ksl_values values = {0};

	ksl_values_number(&values, "threshold", blame->threshold);
	ksl_values_number(&values, "samples", (int64_t)blame->samples);
	ksl_values_number(&values, "total", blame->total);
	ksl_json_write_object(json, "tail", &values);
	ksl_json_write_parts(json, "causes", blame->root_causes, blame->root_cause_count,
			     KSL_WITH_TASKS | KSL_WITH_SAMPLES);
	ksl_json_write_parts(json, "blame", blame->causes, blame->cause_count, KSL_WITH_SAMPLES);
}

static bool write_json_samples(struct explaining *explaining, const char *key,
			       const sample_list *samples)
{
	ksl_json_open_array(&explaining->json, key);

	bool written = write_samples(explaining, samples);

	ksl_json_close_array(&explaining->json);
	return written;
}

static bool write_json(struct explaining *explaining)
{
	const struct ksl_write_job *job = explaining->job;

	explaining->json = ksl_json_begin(job->stream, job->analysis);
	ksl_json_write_selection(&explaining->json, job->selection, job->summary->unit);
	if (!write_json_samples(explaining, "samples", &explaining->worst) ||
	    !write_json_samples(explaining, "open", &explaining->open))
		return false;
	write_json_blame(&explaining->json, explaining->blame);
	return ksl_json_end(&explaining->json);
}

static bool write_explanations(struct ksl_write_job *job, struct ksl_error *error)
{
	static bool (*const writers[])(struct explaining *) = {[KSL_FORMAT_TEXT] = write_text,
							       [KSL_FORMAT_JSON] = write_json,
							       [KSL_FORMAT_CSV] = write_csv};
	struct explaining explaining = {.job = job};
	bool found = job->writer->span
			     ? find_span(&explaining, error)
			     : find_blame(&explaining, error) &&
				       (find_samples(&explaining) ||
					ksl_no_room(job->analysis->system.storage, error));
	bool written = found && (writers[job->format](&explaining) ||
				 ksl_no_room(job->analysis->system.storage, error));

	if (written && !job->writer->span)
		ksl_warn_of_missing_samples(job);
	ksl_blame_free(explaining.blame);
	free(explaining.worst.items);
	free(explaining.open.items);
	return written;
}

bool ksl_write_explain(const struct ksl_writer *writer, const struct ksl_query *query,
		       struct ksl_error *error)
{
	struct ksl_write_job job;

	return ksl_write_job_begin(&job, writer, query, error) && write_explanations(&job, error) &&
	       ksl_write_job_end(&job, error);
}
