// SPDX-License-Identifier: LGPL-2.1-only
#include "libcore/metrics/pair/measure.h"

#include "libcore/base/text.h"
#include "libcore/metrics/pair/bind.h"

#include <inttypes.h>
#include <stdlib.h>

static const char *row_title(const struct ksl_pair *pair)
{
	if (pair->by.pattern.text)
		return pair->by.word.text;
	return *pair->parts.by ? pair->parts.by : "task";
}

struct ksl_pair_metric *ksl_pair_metric_new(const struct ksl_pair *pair)
{
	struct ksl_pair_metric *metric = calloc(1, sizeof(*metric));

	if (!metric)
		return NULL;
	metric->pair = ksl_pair_parse(pair->text, NULL);
	ksl_buffer_printf(&metric->record, "trace-cmd record -e %s",
			  ksl_side_recorded_as(&pair->sides[KSL_START]));
	if (strcmp(pair->parts.start.event, pair->parts.end.event) != 0)
		ksl_buffer_printf(&metric->record, " -e %s",
				  ksl_side_recorded_as(&pair->sides[KSL_END]));

	const char *record = ksl_buffer_string(&metric->record);

	if (!metric->pair || metric->record.failed) {
		ksl_pair_metric_free(metric);
		return NULL;
	}

	const struct ksl_pair_parts *parts = &metric->pair->parts;

	metric->kind = (struct ksl_metric_kind){
		.metric = {.name = parts->name,
			   .summary = metric->pair->definition,
			   .row_title = row_title(metric->pair),
			   .record = record},
		.listener = &ksl_pair_listener,
		.rows = *parts->by ? KSL_BY_ROW : KSL_BY_TASK,
	};
	return metric;
}

void ksl_pair_metric_free(struct ksl_pair_metric *metric)
{
	if (!metric)
		return;
	ksl_pair_free(metric->pair);
	ksl_buffer_release(&metric->record);
	ksl_buffer_release(&metric->note);
	free(metric);
}

static void describe_side(struct ksl_pair_metric *metric, size_t side, const char *noun)
{
	uint64_t events = metric->seen[side].events;

	ksl_buffer_printf(&metric->note, "%" PRIu64 " %s%s", events, noun, ksl_plural(events));
	if (metric->pair->sides[side].pattern_count)
		ksl_buffer_printf(&metric->note, " (%" PRIu64 " matched the pattern)",
				  metric->seen[side].matched);
	if (metric->pair->sides[side].filter.count)
		ksl_buffer_printf(&metric->note, " (%" PRIu64 " passed the filter)",
				  metric->seen[side].passed);
}

static void describe_counts(const struct ksl_series *series)
{
	struct ksl_pair_metric *metric = series->pair;

	ksl_buffer_add_string(&metric->note, "saw ");
	describe_side(metric, KSL_START, "start");
	ksl_buffer_add_string(&metric->note, " and ");
	describe_side(metric, KSL_END, "end");
	/* A file may describe events that were never switched on. */
	if (!metric->seen[KSL_START].events || !metric->seen[KSL_END].events)
		ksl_buffer_printf(&metric->note, ". Record with: %s", metric->kind.metric.record);
	else if (!metric->seen[KSL_START].matched || !metric->seen[KSL_END].matched)
		ksl_buffer_add_string(
			&metric->note,
			". A pattern must match the whole text; * stands for any part");
	else if (ksl_series_count_drops(series, KSL_DROP_GAP))
		ksl_buffer_add_string(&metric->note, ", but events were lost between them");
	else if (metric->seen[KSL_START].passed && metric->seen[KSL_END].passed)
		ksl_buffer_printf(&metric->note, ", but no end followed a start%s",
				  metric->pair->sides->key_count ? " with the same key" : "");
}

bool ksl_pair_metric_explain_counts(struct ksl_series *series)
{
	series->pair->fits_trace = true;
	if (!series->samples.count)
		describe_counts(series);
	ksl_buffer_string(&series->pair->note);
	return !series->pair->note.failed;
}

bool ksl_pair_metric_explain(struct ksl_series *series)
{
	struct ksl_pair_metric *metric = series->pair;
	struct ksl_error lack;

	if (ksl_pair_check(metric->pair, series->system->trace, &lack))
		return ksl_pair_metric_explain_counts(series);
	series->samples.count = series->open_waits.count = series->drops.count =
		series->dropped.count = 0;
	ksl_buffer_add_string(&metric->note, lack.message);
	ksl_buffer_string(&metric->note);
	return !metric->note.failed;
}

const char *ksl_series_note(const struct ksl_series *series)
{
	return series->pair && series->pair->note.count ? series->pair->note.items : NULL;
}

const char *ksl_series_why_missing(const struct ksl_series *series)
{
	return series->open_waits.count ? NULL : ksl_series_note(series);
}
