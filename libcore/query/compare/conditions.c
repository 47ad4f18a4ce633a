// SPDX-License-Identifier: LGPL-2.1-only

/* What makes two runs hard, or impossible, to compare. */
#include "libcore/base/text.h"
#include "libcore/query/compare/comparison.h"

static const char *clock_of(const struct ksl_summary *summary)
{
	return *summary->clock ? summary->clock : "unnamed";
}

bool ksl_clocks_are_comparable(const struct ksl_summary *before, const struct ksl_summary *after,
			       struct ksl_error *error)
{
	if (before->unit == after->unit &&
	    (before->unit == KSL_UNIT_NS || strcmp(before->clock, after->clock) == 0))
		return true;
	if (before->damaged || after->damaged)
		return KSL_FAIL(
			error,
			"the clocks do not compare, and %s is damaged, which may have cost it its clock",
			before->damaged ? before->file : after->file);
	return KSL_FAIL(
		error,
		"the clocks do not compare: %s counts %s (clock %s) and %s counts %s "
		"(clock %s); record both with one clock, such as 'trace-cmd record -C mono'",
		before->file, before->unit == KSL_UNIT_NS ? "time" : "ticks", clock_of(before),
		after->file, after->unit == KSL_UNIT_NS ? "time" : "ticks", clock_of(after));
}

static bool keep_note(struct ksl_comparing *comparing)
{
	return !comparing->texts.next.count ||
	       KSL_PUSH(comparing->notes, ksl_texts_keep(&comparing->texts));
}

static bool depends_on_wakes(const struct ksl_metric_kind *kind)
{
	for (size_t i = 0; i < KSL_MAX_NEEDS && kind->needs[i]; i++) {
		if (strstr(kind->needs[i], "sched_waking"))
			return true;
	}
	return false;
}

/* sched_wakeup_new does not count: a run in which nothing forked has none. */
static const char *wake_events_of(const struct ksl_analysis *analysis)
{
	static const char *const names[] = {"neither", "only sched_waking", "only sched_wakeup",
					    "sched_waking and sched_wakeup"};

	return names[ksl_system_saw(&analysis->system, "sched_waking") +
		     2 * ksl_system_saw(&analysis->system, "sched_wakeup")];
}

static void word_wake_events(struct ksl_comparing *comparing)
{
	const char *before = wake_events_of(comparing->series[KSL_BEFORE]->analysis);
	const char *after = wake_events_of(comparing->series[KSL_AFTER]->analysis);

	if (before != after && depends_on_wakes(comparing->series[KSL_AFTER]->kind))
		ksl_buffer_printf(&comparing->texts.next,
				  "The runs recorded different wake events (before: %s; after: "
				  "%s), so they may time a wake at different points.",
				  before, after);
}

static void word_missing(struct ksl_comparing *comparing, enum ksl_run run)
{
	const char *reason = ksl_series_why_missing(comparing->series[run]);

	if (reason)
		ksl_buffer_printf(&comparing->texts.next, "It is missing in the run %s: %s",
				  ksl_run_names[run], reason);
}

static void word_losses(struct ksl_comparing *comparing, enum ksl_run run)
{
	uint64_t count = ksl_series_count_drops(comparing->series[run], KSL_DROP_GAP);

	if (count)
		ksl_buffer_printf(
			&comparing->texts.next,
			"The run %s lacks at least %s sample%s, because events were lost.",
			ksl_run_names[run], ksl_format_count(count).text, ksl_plural(count));
}

static void word_open_wait(struct ksl_comparing *comparing, enum ksl_run run)
{
	const struct ksl_table *table = comparing->tables[run];
	const struct ksl_open_wait *waits;

	if (ksl_table_open_waits(table, &waits) &&
	    waits->at_least > ksl_table_all(table)->stats.max)
		ksl_buffer_printf(
			&comparing->texts.next,
			"When the run %s ended, %s had been open for %s, longer than any sample.",
			ksl_run_names[run], waits->name,
			ksl_format_duration((double)waits->at_least,
					    comparing->series[run]->analysis->summary.unit)
				.text);
}

bool ksl_compare_conditions(struct ksl_comparing *comparing)
{
	word_wake_events(comparing);

	bool good = keep_note(comparing);

	for (enum ksl_run run = 0; good && run < KSL_RUNS; run++) {
		word_missing(comparing, run);
		good = keep_note(comparing);
		word_losses(comparing, run);
		good = good && keep_note(comparing);
		word_open_wait(comparing, run);
		good = good && keep_note(comparing);
	}
	return good && !comparing->texts.next.failed;
}
