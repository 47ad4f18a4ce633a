// SPDX-License-Identifier: LGPL-2.1-only

/* What `info` writes: what a trace holds, and which metrics and pairs it supports. */
#include "libcore/report/columns.h"
#include "libcore/report/csv.h"
#include "libcore/report/json.h"
#include "libcore/report/selection-warnings.h"
#include "libcore/report/summary.h"

#include <inttypes.h>
#include <stdlib.h>

#define GAPS_IN_TEXT 20
#define REGISTERS_IN_LINE 3

struct event_count {
	const char *system, *name;
	uint64_t count;
};

struct info {
	const struct ksl_write_job *job;
	const struct ksl_trace *trace;
	KSL_ARRAY(struct event_count) events; /* the most frequent first */
	uint64_t *samples;		      /* selected, for each of the job's series */
	struct ksl_offers *offers;
};

static int compare_events(const void *left, const void *right)
{
	const struct event_count *a = left, *b = right;
	int by_name = strcmp(a->name, b->name);

	if (a->count != b->count)
		return KSL_COMPARE(b->count, a->count);
	return by_name ? by_name : strcmp(a->system, b->system);
}

static bool count_events(struct info *info)
{
	const struct ksl_write_job *job = info->job;

	for (size_t i = 0; i < ksl_trace_type_count(info->trace); i++) {
		const struct ksl_event_type *type = ksl_trace_type(info->trace, i);
		struct event_count events = {ksl_type_system(type), ksl_type_name(type),
					     ksl_analysis_event_count(job->analysis, type)};

		if (events.count && !KSL_PUSH(info->events, events))
			return false;
	}
	ksl_sort(info->events.items, info->events.count, sizeof(struct event_count),
		 compare_events);
	return true;
}

static bool count_samples(struct info *info)
{
	const struct ksl_write_job *job = info->job;
	struct ksl_histogram histogram;

	info->samples = ksl_array_new(job->series.count, sizeof(*info->samples));
	for (size_t i = 0; info->samples && i < job->series.count; i++) {
		if (!ksl_series_histogram(job->series.items[i], job->selection, &histogram))
			return false;
		for (size_t bucket = 0; bucket < KSL_HISTOGRAM_BUCKETS; bucket++)
			info->samples[i] += histogram.counts[bucket];
	}
	return info->samples != NULL;
}

/* Whether the trace lacks the events of a metric that the user did not leave out. */
static bool is_unsupported(const struct ksl_write_job *job, const struct ksl_metric *metric)
{
	struct ksl_error why;

	return !job->query->metrics.count &&
	       !ksl_analysis_find_series(job->analysis, metric->name, &why);
}

/* ---- Text ---- */

static void add_fact(struct ksl_columns *columns, const char *name, const char *value)
{
	if (*value) {
		ksl_columns_cell(columns, name);
		ksl_columns_cell(columns, value);
	}
}

static bool print_facts(const struct info *info)
{
	const struct ksl_write_job *job = info->job;
	struct ksl_columns columns = {0};

	ksl_columns_add(&columns, "", KSL_ALIGN_LEFT);
	ksl_columns_add(&columns, "", KSL_ALIGN_LEFT);
	add_fact(&columns, "format", job->summary->format);
	add_fact(&columns, "kernel", job->summary->kernel);
	add_fact(&columns, "architecture", job->summary->arch);
	add_fact(&columns, "clock", job->summary->clock);
	add_fact(&columns, "unit", ksl_unit_name(job->summary->unit));
	for (size_t i = 0; i < ksl_trace_buffer_count(info->trace); i++)
		add_fact(&columns, "instance", ksl_trace_buffer_name(info->trace, i));
	putc('\n', job->stream);
	return ksl_columns_write(&columns, job->stream);
}

static struct ksl_label hex(uint64_t number)
{
	struct ksl_label label;

	snprintf(label.text, sizeof(label.text), "0x%" PRIx64, number);
	return label;
}

static bool print_coresight(const struct ksl_coresight *coresight, FILE *stream)
{
	struct ksl_columns columns = {0};
	struct ksl_buffer registers = {0};

	fprintf(stream, "\n  CoreSight: header version %u, PMU type %" PRIu32 ", %s, %zu CPU%s\n",
		coresight->header_version, coresight->pmu_type,
		coresight->snapshot ? "snapshot" : "no snapshot", coresight->cpu_count,
		ksl_plural(coresight->cpu_count));
	ksl_columns_add(&columns, "CPU", KSL_ALIGN_LEFT);
	ksl_columns_add(&columns, "protocol", KSL_ALIGN_LEFT);
	ksl_columns_add(&columns, "trace ID", KSL_ALIGN_LEFT);
	ksl_columns_add(&columns, "registers", KSL_ALIGN_LEFT);
	for (size_t i = 0; i < coresight->cpu_count; i++) {
		const struct ksl_coresight_cpu *cpu = &coresight->cpus[i];

		ksl_columns_cell(&columns, ksl_format_count((uint64_t)cpu->cpu).text);
		ksl_columns_cell(&columns, cpu->protocol);
		ksl_columns_cell(&columns, cpu->trace_id == KSL_NO_TRACE_ID
						   ? "none"
						   : hex((uint64_t)cpu->trace_id).text);
		for (size_t r = 0; r < cpu->register_count; r++) {
			bool is_last = r + 1 == cpu->register_count;

			ksl_buffer_printf(&registers, "%s%s=%s", registers.count ? " " : "",
					  cpu->registers[r].name,
					  hex(cpu->registers[r].value).text);
			if (!is_last && (r + 1) % REGISTERS_IN_LINE)
				continue;
			ksl_columns_cell(&columns, ksl_buffer_string(&registers));
			registers.count = 0;
			for (size_t blank = 1; !is_last && blank < columns.count; blank++)
				ksl_columns_cell(&columns, "");
		}
	}

	bool written = ksl_columns_write(&columns, stream) && !registers.failed;

	ksl_buffer_release(&registers);
	return written;
}

static bool print_metrics(const struct info *info)
{
	const struct ksl_write_job *job = info->job;
	struct ksl_columns columns = {0};

	ksl_columns_add(&columns, "metric", KSL_ALIGN_LEFT);
	ksl_columns_add(&columns, "samples", KSL_ALIGN_RIGHT);
	ksl_columns_add(&columns, "record it with", KSL_ALIGN_LEFT);
	for (size_t i = 0; i < job->series.count; i++) {
		ksl_columns_cell(&columns, ksl_series_metric(job->series.items[i])->name);
		ksl_columns_cell(&columns, ksl_format_count(info->samples[i]).text);
		ksl_columns_cell(&columns, "");
	}
	for (size_t i = 0; i < ksl_builtin_metric_count(); i++) {
		const struct ksl_metric *metric = ksl_builtin_metric(i);

		if (is_unsupported(job, metric)) {
			ksl_columns_cell(&columns, metric->name);
			ksl_columns_cell(&columns, "-");
			ksl_columns_cell(&columns, metric->record);
		}
	}
	putc('\n', job->stream);
	return ksl_columns_write(&columns, job->stream);
}

/* An offer has only its recipe's words or the names of events, so no single quote. */
static bool print_offers(const struct info *info)
{
	struct ksl_columns columns = {0};
	struct ksl_buffer option = {0};
	const struct ksl_offer *offer;

	ksl_columns_add(&columns, "pair on offer", KSL_ALIGN_LEFT);
	ksl_columns_add(&columns, "measure it with", KSL_ALIGN_LEFT);
	for (size_t i = 0; (offer = ksl_offers_get(info->offers, i)); i++) {
		option.count = 0;
		ksl_buffer_printf(&option, "--pair '%s'", offer->pair);
		ksl_columns_cell(&columns, offer->summary);
		ksl_columns_cell(&columns, ksl_buffer_string(&option));
	}
	putc('\n', info->job->stream);

	bool written = ksl_columns_write(&columns, info->job->stream) && !option.failed;

	ksl_buffer_release(&option);
	return written;
}

static bool print_events(const struct info *info)
{
	struct ksl_columns columns = {0};

	ksl_columns_add(&columns, "event", KSL_ALIGN_LEFT);
	ksl_columns_add(&columns, "system", KSL_ALIGN_LEFT);
	ksl_columns_add(&columns, "count", KSL_ALIGN_RIGHT);
	for (size_t i = 0; i < info->events.count; i++) {
		ksl_columns_cell(&columns, info->events.items[i].name);
		ksl_columns_cell(&columns, info->events.items[i].system);
		ksl_columns_cell(&columns, ksl_format_count(info->events.items[i].count).text);
	}
	putc('\n', info->job->stream);
	return ksl_columns_write(&columns, info->job->stream);
}

static struct ksl_label gap_edge(int64_t time, enum ksl_unit unit)
{
	if (time == INT64_MIN || time == INT64_MAX)
		return (struct ksl_label){"unknown"};
	return ksl_format_time(time, unit, KSL_NANOSECONDS);
}

static bool print_gaps(const struct ksl_write_job *job)
{
	const struct ksl_summary *summary = job->summary;
	size_t shown = KSL_MIN(summary->gap_count, GAPS_IN_TEXT);
	struct ksl_columns columns = {0};

	ksl_columns_add(&columns, "gap on CPU", KSL_ALIGN_LEFT);
	ksl_columns_add(&columns, "from", KSL_ALIGN_RIGHT);
	ksl_columns_add(&columns, "to", KSL_ALIGN_RIGHT);
	ksl_columns_add(&columns, "events lost", KSL_ALIGN_RIGHT);
	for (const struct ksl_gap *gap = summary->gaps; gap < summary->gaps + shown; gap++) {
		ksl_columns_cell(&columns, ksl_format_count((uint64_t)gap->cpu).text);
		ksl_columns_cell(&columns, gap_edge(gap->start, summary->unit).text);
		ksl_columns_cell(&columns, gap_edge(gap->end, summary->unit).text);
		ksl_columns_cell(&columns, gap->lost == KSL_LOST_UNCOUNTED
						   ? "unknown"
						   : ksl_format_count((uint64_t)gap->lost).text);
	}
	putc('\n', job->stream);
	if (!ksl_columns_write(&columns, job->stream))
		return false;
	if (shown < summary->gap_count)
		fprintf(job->stream, "  ... %s more left out (--format json lists all)\n",
			ksl_format_count(summary->gap_count - shown).text);
	return true;
}

static bool write_text(const struct info *info)
{
	const struct ksl_write_job *job = info->job;
	const struct ksl_coresight *coresight = ksl_trace_coresight(info->trace);

	return ksl_summary_write(job->analysis, job->selection, job->stream) && print_facts(info) &&
	       (!coresight || print_coresight(coresight, job->stream)) && print_metrics(info) &&
	       (!ksl_offers_get(info->offers, 0) || print_offers(info)) && print_events(info) &&
	       (!job->summary->gap_count || print_gaps(job));
}

/* ---- JSON and CSV ---- */

static struct ksl_values event_values(const struct event_count *events)
{
	struct ksl_values values = {0};

	ksl_values_text(&values, "system", events->system);
	ksl_values_text(&values, "event", events->name);
	ksl_values_number(&values, "count", (int64_t)events->count);
	return values;
}

static void write_json_metrics(const struct info *info, struct ksl_json *json)
{
	const struct ksl_write_job *job = info->job;

	ksl_json_open_object(json, "supported");
	for (size_t i = 0; i < job->series.count; i++)
		ksl_json_write(json, ksl_series_metric(job->series.items[i])->name,
			       json_object_new_uint64(info->samples[i]));
	ksl_json_close_object(json);
	ksl_json_open_object(json, "unsupported");
	for (size_t i = 0; i < ksl_builtin_metric_count(); i++) {
		const struct ksl_metric *metric = ksl_builtin_metric(i);

		if (is_unsupported(job, metric))
			ksl_json_write(json, metric->name, json_object_new_string(metric->record));
	}
	ksl_json_close_object(json);
}

static void write_json_offers(const struct ksl_offers *offers, struct ksl_json *json)
{
	const struct ksl_offer *offer;

	ksl_json_open_array(json, "offered_pairs");
	for (size_t i = 0; (offer = ksl_offers_get(offers, i)); i++) {
		struct ksl_values values = {0};

		ksl_values_text(&values, "name", offer->name);
		ksl_values_text(&values, "summary", offer->summary);
		ksl_values_text(&values, "pair", offer->pair);
		ksl_json_write_object(json, NULL, &values);
	}
	ksl_json_close_array(json);
}

static void write_json_gaps(const struct ksl_summary *summary, struct ksl_json *json)
{
	ksl_json_open_array(json, "gaps");
	for (size_t i = 0; i < summary->gap_count; i++) {
		const struct ksl_gap *gap = &summary->gaps[i];
		struct ksl_values values = {0};

		ksl_values_gap(&values, gap, summary->unit);
		ksl_json_write_object(json, NULL, &values);
	}
	ksl_json_close_array(json);
}

static void write_json_unit(const struct ksl_coresight_cpu *cpu, struct ksl_json *json)
{
	struct ksl_values values = {0}, registers = {0};
	struct ksl_label digits[KSL_MAX_REGISTERS];

	ksl_values_number(&values, "cpu", cpu->cpu);
	ksl_values_text(&values, "protocol", cpu->protocol);
	ksl_values_optional(&values, "trace_id", cpu->trace_id, KSL_NO_TRACE_ID);
	for (size_t i = 0; i < cpu->register_count; i++) {
		digits[i] = hex(cpu->registers[i].value);
		ksl_values_text(&registers, cpu->registers[i].name, digits[i].text);
	}
	ksl_json_open_object(json, NULL);
	ksl_json_write_members(json, &values);
	ksl_json_write_object(json, "registers", &registers);
	ksl_json_close_object(json);
}

static void write_json_coresight(const struct ksl_coresight *coresight, struct ksl_json *json)
{
	struct ksl_values values = {0};

	ksl_values_number(&values, "header_version", coresight->header_version);
	ksl_values_number(&values, "pmu_type", coresight->pmu_type);
	ksl_values_boolean(&values, "snapshot", coresight->snapshot);
	ksl_json_open_object(json, "coresight");
	ksl_json_write_members(json, &values);
	ksl_json_open_array(json, "cpus");
	for (size_t i = 0; i < coresight->cpu_count; i++)
		write_json_unit(&coresight->cpus[i], json);
	ksl_json_close_array(json);
	ksl_json_close_object(json);
}

static bool write_json(const struct info *info)
{
	const struct ksl_write_job *job = info->job;
	struct ksl_json json = ksl_json_begin(job->stream, job->analysis);

	ksl_json_write_selection(&json, job->selection, job->summary->unit);
	ksl_json_open_array(&json, "buffers");
	for (size_t i = 0; i < ksl_trace_buffer_count(info->trace); i++)
		ksl_json_write(&json, NULL,
			       json_object_new_string(ksl_trace_buffer_name(info->trace, i)));
	ksl_json_close_array(&json);
	if (ksl_trace_coresight(info->trace))
		write_json_coresight(ksl_trace_coresight(info->trace), &json);
	write_json_metrics(info, &json);
	write_json_offers(info->offers, &json);
	ksl_json_open_array(&json, "event_counts");
	for (size_t i = 0; i < info->events.count; i++) {
		struct ksl_values values = event_values(&info->events.items[i]);

		ksl_json_write_object(&json, NULL, &values);
	}
	ksl_json_close_array(&json);
	write_json_gaps(job->summary, &json);
	return ksl_json_end(&json);
}

static bool write_csv(const struct info *info)
{
	struct ksl_values values = event_values(&(struct event_count){0});

	ksl_csv_header(info->job->stream, &values);
	for (size_t i = 0; i < info->events.count; i++) {
		values = event_values(&info->events.items[i]);
		ksl_csv_line(info->job->stream, &values);
	}
	return true;
}

static bool write_info(const struct ksl_write_job *job, struct ksl_error *error)
{
	static bool (*const writers[])(const struct info *) = {
		[KSL_FORMAT_TEXT] = write_text,
		[KSL_FORMAT_JSON] = write_json,
		[KSL_FORMAT_CSV] = write_csv,
	};
	struct info info = {.job = job,
			    .trace = ksl_analysis_trace(job->analysis),
			    .offers = ksl_offer_pairs(job->analysis)};

	ksl_warn_of_empty_pairs(job);
	if (ksl_selection_narrows(job->selection))
		ksl_warn_of_missing_samples(job);
	bool written = info.offers && count_events(&info) && count_samples(&info) &&
		       writers[job->format](&info);

	free(info.events.items);
	free(info.samples);
	ksl_offers_free(info.offers);
	return written || ksl_no_memory(error);
}

bool ksl_write_info(const struct ksl_writer *writer, const struct ksl_query *query,
		    struct ksl_error *error)
{
	struct ksl_write_job job;

	return ksl_write_job_begin(&job, writer, query, error) && write_info(&job, error) &&
	       ksl_write_job_end(&job, error);
}
