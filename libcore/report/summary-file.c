/* SPDX-License-Identifier: LGPL-2.1-only */

/* A summary as a file: a JSON report, with all that its digest holds under the keys "summary". */
#include "libcore/report/summary-file.h"

#include "libcore/query/digest/digest.h"
#include "libcore/report/table-writer.h"

#include <stdlib.h>

struct saving {
	struct ksl_writing writing;
	struct ksl_digest *digest;
};

static const char *name_of(const struct saving *saving, uint32_t name)
{
	return name && name != KSL_UNKNOWN_ROW ? saving->digest->names.texts.items[name] : NULL;
}

static void add_identity(const struct saving *saving, struct ksl_values *values,
			 struct ksl_pool_identity whose)
{
	ksl_values_text(values, "name", name_of(saving, whose.task ? whose.task : whose.row));
	ksl_values_text(values, "formerly", name_of(saving, whose.former_name));
	ksl_values_optional(values, "cpu", whose.cpu, KSL_NO_CPU);
	ksl_values_optional(values, "prio", whose.prio, KSL_NO_PRIO);
}

static void write_distribution(struct ksl_json *json, const struct ksl_pool *pool)
{
	struct ksl_pool_bucket *buckets = ksl_pool_buckets(pool);
	json_object *up_to = json_object_new_array(), *counts = json_object_new_array();

	json->failed |= !buckets;
	for (size_t i = 0; buckets && i < pool->used; i++) {
		ksl_json_add(json, up_to, NULL, json_object_new_int64(buckets[i].up_to));
		ksl_json_add(json, counts, NULL, json_object_new_uint64(buckets[i].count));
	}
	ksl_json_write(json, "up_to", up_to);
	ksl_json_write(json, "counts", counts);
	free(buckets);
}

static void add_deadlines(struct ksl_values *values, const struct ksl_deadlines *deadlines)
{
	if (deadlines->deadline) {
		ksl_values_optional(values, "period", deadlines->deadline, KSL_MIXED_DEADLINES);
		ksl_values_number(values, "missed", (int64_t)deadlines->missed);
	}
	if (deadlines->has_delays) {
		ksl_values_number(values, "least_delay", deadlines->least_delay);
		ksl_values_number(values, "most_delay", deadlines->most_delay);
	}
}

static void write_pool(struct saving *saving, const struct ksl_pool *pool)
{
	struct ksl_json *json = &saving->writing.json;
	struct ksl_stats stats = ksl_tally_stats(&pool->tally);
	struct ksl_label total = ksl_format_total(stats.total);
	struct ksl_values values = {0};

	add_identity(saving, &values, ksl_identity_of(pool));
	ksl_values_number(&values, "min", stats.min);
	ksl_values_number(&values, "max", stats.max);
	ksl_values_text(&values, "total", total.text);
	ksl_values_time(&values, "min_at", stats.min_at, saving->writing.unit);
	ksl_values_time(&values, "max_at", stats.max_at, saving->writing.unit);
	add_deadlines(&values, &pool->deadlines);
	ksl_json_open_line(json, NULL);
	ksl_json_write_members(json, &values);
	ksl_json_write(json, "stddev", json_object_new_double(stats.stddev));
	write_distribution(json, pool);
	ksl_json_close_object(json);
}

static void write_unmeasured(struct saving *saving, const struct ksl_digested_metric *metric)
{
	struct ksl_json *json = &saving->writing.json;

	ksl_json_open_array(json, "open");
	for (size_t i = 0; i < metric->open.count; i++) {
		struct ksl_values values = {0};

		add_identity(saving, &values, metric->open.items[i].whose);
		ksl_values_time(&values, "since", metric->open.items[i].since,
				saving->writing.unit);
		ksl_values_number(&values, "at_least", metric->open.items[i].at_least);
		if (metric->open.items[i].deadline)
			ksl_values_number(&values, "period", metric->open.items[i].deadline);
		ksl_json_write_object(json, NULL, &values);
	}
	ksl_json_close_array(json);
	ksl_json_open_array(json, "dropped");
	for (uint32_t i = 0; i < metric->drops.count; i++) {
		const struct ksl_drop_sum *sum = ksl_map_value(&metric->drops, i);
		struct ksl_drop_identity identity = ksl_identity_of_drops(sum);
		struct ksl_values values = {0};

		add_identity(saving, &values, identity.whose);
		ksl_values_text(&values, "reason", ksl_drop_kinds[identity.reason].text);
		ksl_values_boolean(&values, "suspect", identity.weight & KSL_DROP_SUSPECT);
		ksl_values_boolean(&values, "may_break", identity.weight & KSL_DROP_MAY_BREAK);
		ksl_values_number(&values, "count", (int64_t)sum->count);
		ksl_values_number(&values, "longest", sum->longest);
		ksl_json_write_object(json, NULL, &values);
	}
	ksl_json_close_array(json);
}

static bool write_metric(struct saving *saving, const struct ksl_series *series)
{
	struct ksl_json *json = &saving->writing.json;
	const struct ksl_digested_metric *metric =
		ksl_digest_metric(saving->digest, series->kind->metric.name,
				  series->pair ? series->pair->pair : NULL, NULL);
	struct ksl_table *table = metric ? ksl_table_new(series, NULL, KSL_BY_ROW) : NULL;

	if (!table)
		return false;
	ksl_json_open_section(&saving->writing,
			      &(struct ksl_section){series, &series->kind->metric, table,
						    ksl_table_row_count(table), NULL});
	ksl_table_free(table);
	ksl_json_open_object(json, "summary");
	ksl_json_write(json, "runs", json_object_new_uint64(metric->runs));
	ksl_json_open_array(json, "pools");
	for (uint32_t i = 0; i < metric->pools.count; i++)
		write_pool(saving, ksl_map_value(&metric->pools, i));
	ksl_json_close_array(json);
	write_unmeasured(saving, metric);
	ksl_json_close_object(json);
	ksl_json_close_object(json);
	return true;
}

static void write_evidence(struct saving *saving)
{
	const struct ksl_digest *digest = saving->digest;
	struct ksl_json *json = &saving->writing.json;
	struct ksl_values values = {0};

	ksl_values_number(&values, "version", KSL_SUMMARY_VERSION);
	ksl_values_number(&values, "runs", (int64_t)digest->runs);
	ksl_values_text(&values, "damage", digest->facts->warnings.damage);
	ksl_values_text(&values, "missing", digest->facts->warnings.missing);
	ksl_json_open_object(json, "summary");
	ksl_json_write_members(json, &values);
	ksl_json_open_array(json, "gaps");
	for (size_t i = 0; i < digest->gaps.count; i++) {
		values.count = 0;
		ksl_values_gap(&values, &digest->gaps.items[i], saving->writing.unit);
		ksl_json_write_object(json, NULL, &values);
	}
	ksl_json_close_array(json);
	ksl_json_open_object(json, "events");
	for (uint32_t i = 0; i < digest->event_counts.count; i++) {
		const uint64_t *count = ksl_map_value(&digest->event_counts, i);
		char *name = ksl_printable(ksl_map_key_of(count));

		ksl_json_write(json, name, name ? json_object_new_uint64(*count) : NULL);
		free(name);
	}
	ksl_json_close_object(json);
	ksl_json_close_object(json);
}

static void write_clips(struct saving *saving, const struct ksl_caught *clips, size_t count)
{
	ksl_json_open_array(&saving->writing.json, "clips");
	for (const struct ksl_caught *clip = clips; count--; clip++) {
		struct ksl_values values = {0};

		ksl_values_text(&values, "file", clip->file);
		ksl_values_text(&values, "metric", clip->metric);
		ksl_values_text(&values, "row", clip->row);
		ksl_values_text(&values, "task", clip->task);
		ksl_values_optional(&values, "pid", clip->pid, KSL_NO_PID);
		ksl_values_optional(&values, "cpu", clip->cpu, KSL_NO_CPU);
		ksl_values_time(&values, "start", clip->start, saving->writing.unit);
		ksl_values_time(&values, "end", clip->end, saving->writing.unit);
		ksl_values_number(&values, "duration", clip->end - clip->start);
		ksl_values_boolean(&values, "open", clip->is_open);
		ksl_values_text(&values, "cause", clip->cause);
		ksl_json_write_object(&saving->writing.json, NULL, &values);
	}
	ksl_json_close_array(&saving->writing.json);
}

/* Frees the digest, which may be NULL. */
static bool save(struct ksl_digest *digest, const struct ksl_analysis *run,
		 const struct ksl_caught *clips, size_t count, FILE *stream,
		 struct ksl_error *error)
{
	if (!digest)
		return ksl_no_memory(error);

	struct ksl_analysis *summary =
		ksl_digest_add_run(digest, run, error)
			? ksl_digest_results(digest, run->summary.file, error)
			: NULL;
	struct saving saving = {{summary,
				 &(struct ksl_report){.selection = digest->selection},
				 run->summary.unit,
				 stream,
				 {0}},
				digest};
	bool written = summary && ksl_json_writer.begin(&saving.writing);

	for (size_t i = 0; written && i < summary->series.count; i++)
		written = write_metric(&saving, &summary->series.items[i]);
	if (written) {
		ksl_json_close_object(&saving.writing.json);
		write_evidence(&saving);
		write_clips(&saving, clips, count);
		written = ksl_json_end(&saving.writing.json);
	}
	if (summary && !written)
		ksl_no_memory(error);
	ksl_analysis_free(summary);
	ksl_digest_free(digest);
	return written;
}

bool ksl_summary_save(const struct ksl_analysis *analysis, const struct ksl_caught *clips,
		      size_t count, FILE *stream, struct ksl_error *error)
{
	return save(ksl_digest_new(NULL), analysis, clips, count, stream, error) &&
	       ksl_stream_flush(stream, "the summary", error);
}

bool ksl_write_summary_file(const struct ksl_write_job *job, struct ksl_error *error)
{
	struct ksl_digest *digest = ksl_digest_new(job->selection);

	for (size_t i = 0; digest && i < job->series.count; i++) {
		if (!ksl_strings_adopt(&digest->only_metrics,
				       strdup(ksl_series_metric(job->series.items[i])->name))) {
			ksl_digest_free(digest);
			digest = NULL;
		}
	}
	return save(digest, job->analysis, NULL, 0, job->stream, error);
}
