// SPDX-License-Identifier: LGPL-2.1-only
#include "libcore/analysis/analysis.h"
#include "libcore/base/decimal.h"
#include "libcore/query/budget/tested-rows.h"
#include "libcore/query/explain/wording.h"
#include "libcore/query/table.h"
#include "libcore/report/columns.h"
#include "libcore/report/comparisons.h"
#include "libcore/report/verdicts.h"

#include <math.h>

#define MOST_BROKEN_ROWS 5
#define INDENT "          "

static struct ksl_label format_value(const struct ksl_verdict *verdict, double value)
{
	return ksl_is_a_count(verdict->budget->statistic)
		       ? ksl_format_count((uint64_t)value)
		       : ksl_format_duration(value, verdict->unit);
}

static void write_runs(const struct ksl_verdict *verdict, const char *title,
		       const struct ksl_spread *spread, FILE *stream)
{
	fprintf(stream, "%s %zu run%s of %s", title, spread->runs, ksl_plural(spread->runs),
		format_value(verdict, spread->least).text);
	if (spread->runs > 1)
		fprintf(stream, " to %s", format_value(verdict, spread->most).text);
}

static void write_tested_row(const struct ksl_verdict *verdict, const struct ksl_tested_row *result,
			     FILE *stream)
{
	enum ksl_order statistic = verdict->budget->statistic;
	uint64_t count = result->row.stats.count;
	const char *if_open = statistic == KSL_SORT_MAX ? "still open at the end, for " : "";
	bool is_one_interval = result->open && statistic == KSL_SORT_MAX;

	fprintf(stream, INDENT "%s: %s%s%s", ksl_describe_row(&result->row).text,
		is_one_interval ? if_open : ksl_order_name(statistic), is_one_interval ? "" : " ",
		format_value(verdict, result->value).text);
	if (result->runs_after.runs)
		fputs(" in the median run", stream);
	else if (!is_one_interval && statistic != KSL_SORT_COUNT)
		fprintf(stream, " of %s sample%s%s%s", ksl_format_count(count).text,
			ksl_plural(count), result->open ? " and what is still open" : "",
			count < ksl_samples_needed(statistic) ? " (too few to rely on)" : "");
	if (verdict->budget->relative)
		fprintf(stream, "; before %s%s", result->baseline_open ? if_open : "",
			format_value(verdict, result->baseline).text);
	if (result->baseline > 0)
		fprintf(stream, " (%s)",
			ksl_format_change(result->value / result->baseline - 1).text);
	if (!verdict->broken && verdict->tested.count > 1)
		fprintf(stream, "; the closest of %s rows",
			ksl_format_count(verdict->tested.count).text);
	putc('\n', stream);
	if (!result->runs_after.runs)
		return;
	write_runs(verdict, INDENT "  before:", &result->runs_before, stream);
	write_runs(verdict, "; after:", &result->runs_after, stream);
	fprintf(stream, "; p = %s\n", ksl_format_fixed(llround(result->chance * 1000), 3).text);
}

static void write_cause(const struct ksl_verdict *verdict, FILE *stream)
{
	const struct ksl_explanation *explanation = verdict->explanation;
	const struct ksl_blame *blame = verdict->blame;

	fprintf(stream, INDENT "Worst, from %s to %s:\n" INDENT "  %s\n",
		ksl_format_time(explanation->sample.start, verdict->unit, KSL_NANOSECONDS).text,
		ksl_format_time(explanation->sample.end, verdict->unit, KSL_NANOSECONDS).text,
		explanation->sentence);
	for (size_t i = 0; i < explanation->finding_count; i++)
		fprintf(stream, INDENT "  %s\n", explanation->findings[i]);
	if (!blame || !blame->root_cause_count)
		return;
	fprintf(stream, INDENT "First cause in the %s sample%s",
		ksl_format_count(blame->samples).text, ksl_plural(blame->samples));
	if (blame->threshold)
		fprintf(stream, " of %s or more",
			ksl_format_duration((double)blame->threshold, verdict->unit).text);
	fprintf(stream, ": %s, with %s of the time.\n", blame->root_causes->label,
		ksl_format_share(blame->root_causes->share).text);
}

static void write_clip_note(const struct ksl_sample *worst, FILE *stream)
{
	for (size_t i = 0; worst->series && i < worst->series->analysis->clip_notes.count; i++) {
		const struct ksl_clip_note *note = &worst->series->analysis->clip_notes.items[i];

		if (note->start == worst->start && note->end == worst->end)
			fprintf(stream, INDENT "  %s\n", note->text);
	}
}

void ksl_verdict_write_text(const struct ksl_verdict *verdict, FILE *stream)
{
	const char *word = ksl_verdict_has_doubt(verdict) ? "UNPROVEN" : "holds";
	size_t shown = KSL_MIN(verdict->tested.count, 1);

	if (verdict->broken)
		shown = KSL_MIN(verdict->broken, MOST_BROKEN_ROWS);
	fprintf(stream, "%-*s%s\n", (int)strlen(INDENT), verdict->broken ? "BROKEN" : word,
		verdict->budget->text);
	for (size_t i = 0; i < shown; i++) {
		write_tested_row(verdict, &verdict->tested.items[i], stream);
		if (!i && verdict->explanation)
			write_cause(verdict, stream);
		else if (verdict->broken && !verdict->budget->lower)
			write_clip_note(&verdict->tested.items[i].worst, stream);
	}
	if (verdict->broken > shown)
		fprintf(stream, INDENT "... and %s more row%s\n",
			ksl_format_count(verdict->broken - shown).text,
			ksl_plural(verdict->broken - shown));
	if (verdict->run && shown)
		fprintf(stream, INDENT "That is run %zu (%s), the worst.\n", verdict->run_number,
			verdict->run);
	if (ksl_verdict_note(verdict))
		fprintf(stream, INDENT "%s\n", ksl_verdict_note(verdict));
	fprintf(stream, INDENT "Not measured: %s dropped, %s open\n",
		ksl_format_count(verdict->unmeasured.dropped).text,
		ksl_format_count(verdict->unmeasured.open).text);
	if (ksl_verdict_has_doubt(verdict))
		fprintf(stream, INDENT "Missing evidence: %s\n", verdict->doubt.message);
}

void ksl_verdicts_write_counts(const struct ksl_verdicts *verdicts, FILE *stream)
{
	struct ksl_budget_counts counts = ksl_verdicts_count(verdicts);

	fprintf(stream, "\n%zu budget%s: %zu broken, %zu unproven, %zu held.\n", verdicts->count,
		ksl_plural(verdicts->count), counts.broken, counts.unproven, counts.held);
}

void ksl_verdicts_write_text(const struct ksl_verdicts *verdicts, FILE *stream)
{
	for (size_t i = 0; i < verdicts->count; i++)
		ksl_verdict_write_text(&verdicts->items[i], stream);
	ksl_verdicts_write_counts(verdicts, stream);
}
