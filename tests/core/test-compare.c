// SPDX-License-Identifier: LGPL-2.1-only

/* Comparisons and budgets, on scripted runs. */
#include "libcore/base/text.h"
#include "libcore/query/budget/shared-rows.h"
#include "tests/support/script.h"

#include <inttypes.h>
#include <math.h>

/* One wakeup on CPU 0. Without a name it ends a list. */
struct wait {
	const char *name;
	int pid, prio, duration;
};

#define WAITS(...) ((const struct wait[]){__VA_ARGS__, {0}})
#define RT 19
#define NORMAL 120

struct run {
	struct ksl_trace *trace;
	struct ksl_analysis *analysis;
	const struct ksl_series *wakeups;
};

static void add_switch(struct ksl_buffer *script, int time, const struct wait *from,
		       const struct wait *to)
{
	ksl_buffer_printf(script,
			  "%d sched_switch prev_comm='%s' prev_pid=%d prev_prio=%d prev_state=%d "
			  "next_comm='%s' next_pid=%d next_prio=%d\n",
			  time, from->name, from->pid, from->prio, from->pid != 0, to->name,
			  to->pid, to->prio);
}

/* A negative duration makes the last wait an open one. */
static struct run run_with(const char *wake_event, const struct wait *waits)
{
	static const struct wait idle = {"swapper", 0, NORMAL, 0};
	struct ksl_options *options = ksl_options_new();
	struct ksl_buffer script = {0};
	int time = 1000;

	for (const struct wait *wait = waits; wait->name; wait++, time += 10) {
		ksl_buffer_printf(&script, "%d %s comm='%s' pid=%d prio=%d target_cpu=0\n", time,
				  wake_event, wait->name, wait->pid, wait->prio);
		if (wait->duration < 0) {
			ksl_buffer_printf(&script, "%d end n=1\n", time - wait->duration);
			break;
		}
		time += wait->duration;
		add_switch(&script, time, &idle, wait);
		add_switch(&script, ++time, wait, &idle);
	}

	struct run run = {.trace = script_trace(ksl_buffer_string(&script))};

	ksl_options_keep_history(options, true);
	run.analysis = ksl_analyse(run.trace, options, NULL);
	run.wakeups = series_of(run.analysis, "wakeup");
	ksl_options_free(options);
	ksl_buffer_release(&script);
	return run;
}

static struct run run_of(const struct wait *waits)
{
	return run_with("sched_waking", waits);
}

static void release(struct run before, struct run after)
{
	ksl_analysis_free(before.analysis);
	ksl_analysis_free(after.analysis);
	ksl_trace_close(before.trace);
	ksl_trace_close(after.trace);
}

static struct ksl_comparison *compare(struct run one, struct run other)
{
	struct ksl_comparison *comparison = ksl_compare(one.wakeups, other.wakeups, NULL, NULL);

	assert_non_null(comparison);
	return comparison;
}

TEST(rows_are_pooled_by_name_and_class_and_ordered_by_regression)
{
	struct run before =
		run_of(WAITS({"a", 1, RT, 10}, {"a", 2, 9, 20}, {"a", 2, 9, 30},
			     {"a", 1, NORMAL, 500}, {"b", 3, NORMAL, 100}, {"old", 4, NORMAL, 7}));
	struct run after = run_of(WAITS({"a", 11, RT, 60}, {"a", 12, NORMAL, 400},
					{"b", 13, NORMAL, 150}, {"new", 14, NORMAL, 900}));
	struct ksl_comparison *comparison = compare(before, after);
	struct ksl_buffer rows = {0};

	for (size_t i = 0; i < comparison->row_count; i++) {
		const struct ksl_change *row = &comparison->rows[i];

		ksl_buffer_printf(&rows, "%s%s %" PRId64 ">%" PRId64 ";", row->name,
				  row->realtime ? "!" : "",
				  row->differences[KSL_COMPARED_MAX].before,
				  row->differences[KSL_COMPARED_MAX].after);
	}
	assert_string_equal(ksl_buffer_string(&rows),
			    "b 100>150;a! 30>60;a 500>400;new 0>900;old 7>0;");

	const struct ksl_difference *median = &comparison->rows[1].differences[KSL_COMPARED_P50];

	assert_int_equal(median->before, 20);
	assert_float_equal(median->change, 2, 0);
	assert_true(median->few_before);
	assert_true(isnan(comparison->rows[3].differences[KSL_COMPARED_MAX].change));
	assert_int_equal(comparison->note_count, 0);
	ksl_buffer_release(&rows);
	ksl_comparison_free(comparison);
	release(before, after);
}

TEST(different_wake_events_and_long_open_waits_are_noted)
{
	struct run before = run_with("sched_wakeup", WAITS({"a", 1, RT, 10}));
	struct run after = run_of(WAITS({"a", 1, RT, 10}, {"b", 2, RT, -99}));
	struct ksl_comparison *comparison = compare(before, after);

	assert_int_equal(comparison->note_count, 2);
	assert_contains(comparison->notes[0],
			"before: only sched_wakeup; after: only sched_waking");
	assert_contains(comparison->notes[1], "b had been open for 99 ns");
	ksl_comparison_free(comparison);
	release(before, after);
}

static struct run random_run(uint64_t *seed)
{
	static const char *const names[] = {"a", "b", "c", "d"};
	struct wait waits[41] = {0};

	for (uint64_t i = 0, count = 1 + random_below(seed, 40); i < count; i++) {
		int pid = 1 + (int)random_below(seed, 8);

		waits[i] = (struct wait){names[pid % 4], pid, random_below(seed, 2) ? RT : NORMAL,
					 (int)random_below(seed, 300)};
	}
	return run_of(waits);
}

static void assert_has_mirror(const struct ksl_comparison *mirror, const struct ksl_change *row)
{
	size_t found = 0;

	for (const struct ksl_change *other = mirror->rows;
	     other < mirror->rows + mirror->row_count; other++) {
		if (strcmp(other->name, row->name) != 0 || other->realtime != row->realtime)
			continue;
		found++;
		for (size_t i = 0; i < KSL_COMPARED_STATISTICS; i++) {
			assert_int_equal(other->differences[i].before, row->differences[i].after);
			assert_int_equal(other->differences[i].after, row->differences[i].before);
			assert_int_equal(other->differences[i].few_after,
					 row->differences[i].few_before);
		}
	}
	assert_int_equal(found, 1);
}

static void assert_unchanged(struct run run)
{
	struct ksl_comparison *same = compare(run, run);
	int64_t samples = 0;

	for (size_t row = 0; row < same->row_count; row++) {
		samples += same->rows[row].differences[KSL_COMPARED_COUNT].after;
		for (size_t i = 0; i < KSL_COMPARED_STATISTICS; i++)
			assert_int_equal(fpclassify(same->rows[row].differences[i].change),
					 FP_ZERO);
	}
	assert_int_equal(samples, ksl_series_count(run.wakeups));
	for (size_t i = 0; i < same->blame_count; i++)
		assert_int_equal(same->blame[i].before, same->blame[i].after);
	ksl_comparison_free(same);
}

TEST(a_run_equals_itself_and_swapping_runs_mirrors_them)
{
	uint64_t seed = 4;

	for (int round = 0; round < 100; round++) {
		struct run one = random_run(&seed), other = random_run(&seed);
		struct ksl_comparison *forth = compare(one, other), *back = compare(other, one);

		assert_unchanged(one);
		assert_int_equal(forth->row_count, back->row_count);
		for (size_t i = 0; i < forth->row_count; i++)
			assert_has_mirror(back, &forth->rows[i]);
		assert_int_equal(forth->blame_count, back->blame_count);
		for (size_t i = 0; i < forth->blame_count; i++)
			assert_int_equal(forth->blame[i].before, back->blame[i].after);
		ksl_comparison_free(forth);
		ksl_comparison_free(back);
		release(one, other);
	}
}

struct rule {
	const char *text, *verdict;
};

#define RULES(...) ((const struct rule[]){__VA_ARGS__, {0}})

/* It releases the runs. */
static void assert_verdicts(struct run before, struct run after, const struct rule *rules)
{
	struct ksl_shared_rows shared_rows = {0};
	struct ksl_evidence evidence = {
		.before = before.analysis, .after = after.analysis, .shared_rows = &shared_rows};

	for (const struct rule *rule = rules; rule->text; rule++) {
		struct ksl_budget *budget = ksl_budget_parse(rule->text, NULL);
		struct ksl_verdict verdict;

		assert_non_null(budget);
		assert_true(ksl_judge(&verdict, budget, &evidence));
		if (strcmp(ksl_verdict_name(&verdict), rule->verdict) != 0)
			fail_msg("%s: %s %s", rule->text, ksl_verdict_name(&verdict),
				 verdict.doubt.message);
		ksl_verdict_release(&verdict);
		ksl_budget_free(budget);
	}
	ksl_shared_rows_release(&shared_rows);
	release(before, after);
}

TEST(every_matching_row_must_hold)
{
	assert_verdicts(
		(struct run){0},
		run_of(WAITS({"a", 1, RT, 10}, {"a", 2, RT, 20}, {"x[0].y <z", 3, RT, 50})),
		RULES({"wakeup[a].max < 20ns", "broken"}, {"wakeup[a].max <= 20ns", "holds"},
		      {"wakeup[1].max < 20ns", "holds"}, {"wakeup[a-2].min < 20ns", "broken"},
		      {"wakeup[a].count <= 1", "holds"}, {"wakeup.count < 3", "broken"},
		      {"wakeup[*].total < 51ns", "holds"}, {"wakeup.total < 51ns", "broken"},
		      {"wakeup[x[0].y <z].p99.9 < 50ns", "broken"},
		      {" WAKEUP [ a ] . Avg\t<\t0.021 US\r\n", "holds"},
		      {"wakeup[b].count < 1", "unproven"}, {"wakeup.max < +1%", "unproven"},
		      {"wakeup.max < 99 ticks", "unproven"}));
}

TEST(an_open_wait_can_break_any_statistic_but_not_prove_it)
{
	const struct wait *waits = WAITS({"a", 1, RT, 10}, {"b", 2, RT, -500});

	assert_verdicts((struct run){0}, run_of(waits),
			RULES({"wakeup.max < 500ns", "broken"}, {"wakeup.max < 501ns", "holds"},
			      {"wakeup[b].max < 100ns", "broken"},
			      {"wakeup[b].max < 1s", "unproven"},
			      {"wakeup[a].max < 100ns", "holds"}, {"wakeup.p99 < 100ns", "broken"},
			      {"wakeup.mean < 255ns", "broken"}, {"wakeup.mean <= 255ns", "holds"},
			      {"wakeup.total < 510ns", "broken"}, {"wakeup.count < 2", "broken"},
			      {"wakeup.min < 11ns", "holds"}));
	assert_verdicts(run_of(waits), run_of(waits), RULES({"wakeup.max <= +0%", "holds"}));
	assert_verdicts(run_of(WAITS({"a", 1, RT, 10})),
			run_of(WAITS({"a", 5, RT, 10}, {"a", 6, RT, -12})),
			RULES({"wakeup[a].max < +10%", "broken"}));
}

TEST(relative_limits_are_exact_and_need_a_baseline)
{
	assert_verdicts(
		run_of(WAITS({"a", 1, RT, 1000}, {"z", 2, RT, 0}, {"c", 3, RT, 5},
			     {"c", 4, NORMAL, 5})),
		run_of(WAITS({"a", 1, RT, 1100}, {"z", 8, RT, 1}, {"b", 9, RT, 5},
			     {"c", 7, NORMAL, 4})),
		RULES({"wakeup[a].max < +10%", "broken"}, {"wakeup[a].max <= +10%", "holds"},
		      {"wakeup[a].max < +10.001 %", "holds"}, {"wakeup[a].p50 < +100ns", "broken"},
		      {"wakeup[a].max < -1%", "broken"}, {"wakeup.count < +1", "holds"},
		      {"wakeup[1].max < +11%", "holds"}, {"wakeup[9].max < 6ns", "holds"},
		      {"wakeup[b].max < +10%", "unproven"}, {"wakeup[c].max < +10%", "unproven"},
		      {"wakeup[z].max < +10%", "unproven"}, {"wakeup[z].max < +2ns", "holds"}));
}

TEST(every_matching_row_must_reach_a_lower_bound)
{
	assert_verdicts(
		(struct run){0},
		run_of(WAITS({"a", 1, RT, 10}, {"a", 1, RT, 30}, {"a", 2, RT, 20})),
		RULES({"wakeup.count > 3", "broken"}, {"wakeup.count >= 3", "holds"},
		      {"wakeup[2].count > 1", "broken"}, {"wakeup[1].count>1", "holds"},
		      {"wakeup[a (RT)].count > 2", "holds"}, {"wakeup.min > 10ns", "broken"},
		      {"wakeup[a].mean >= 20ns", "holds"}, {"wakeup[a].max > 20ns", "broken"},
		      {"wakeup.p50 > 19ns", "holds"}, {"wakeup.total > 60ns", "broken"},
		      {"wakeup[b].count > 0", "unproven"}, {"wakeup.count > -1%", "unproven"}));
}

TEST(tasks_that_share_a_name_reach_a_least_count_or_total_together)
{
	const struct wait *waits =
		WAITS({"a", 1, RT, 10}, {"a", 1, RT, 30}, {"a", 2, NORMAL, 20}, {"b", 3, RT, 5});
	const struct rule *rules =
		RULES({"wakeup[a].count > 2", "holds"}, {"wakeup[a].count > 3", "broken"},
		      {"wakeup[a].total >= 60ns", "holds"}, {"wakeup[a].total > 60ns", "broken"},
		      {"wakeup[a (RT)].count > 2", "broken"}, {"wakeup[a-2].count > 1", "broken"},
		      {"wakeup[*].count > 1", "broken"}, {"wakeup[a].count < 3", "holds"});

	assert_verdicts((struct run){0}, run_of(waits), rules);
	assert_verdicts(run_of(waits), run_of(waits), rules);
	assert_verdicts(run_of(waits),
			run_of(WAITS({"a", 7, NORMAL, 1}, {"a", 7, NORMAL, 1}, {"a", 8, RT, 1})),
			RULES({"wakeup[a].count >= +0%", "holds"},
			      {"wakeup[a (RT)].count >= +0%", "broken"}));
}

TEST(an_open_wait_never_helps_a_lower_bound)
{
	const struct wait *waits = WAITS({"a", 1, RT, 10}, {"b", 2, RT, -500});

	assert_verdicts((struct run){0}, run_of(waits),
			RULES({"wakeup.count > 1", "broken"}, {"wakeup.max > 10ns", "broken"},
			      {"wakeup.total > 10ns", "broken"}, {"wakeup.p99 > 10ns", "broken"},
			      {"wakeup.mean >= 10ns", "holds"}, {"wakeup[*].count > 0", "broken"},
			      {"wakeup[b].total > 0ns", "broken"},
			      {"wakeup[b].max > 1ns", "unproven"},
			      {"wakeup[*].min > 1ns", "unproven"}));
	/* So many upper bounds share their rows, which count the open wait. */
	assert_verdicts((struct run){0}, run_of(waits),
			RULES({"wakeup[b].count < 1", "broken"}, {"wakeup[*].count < 1", "broken"},
			      {"wakeup[a].count < 2", "holds"}, {"wakeup[*].count < 2", "holds"},
			      {"wakeup[b].count > 0", "broken"}));
	assert_verdicts(run_of(waits), run_of(waits), RULES({"wakeup.count >= +0%", "holds"}));
	assert_verdicts(run_of(WAITS({"a", 1, RT, 10}, {"b", 2, RT, 10})), run_of(waits),
			RULES({"wakeup.count > -50%", "broken"}, {"wakeup.count >= -50%", "holds"},
			      {"wakeup[b].count > -1", "broken"}, {"wakeup[a].max > -1ns", "holds"},
			      {"wakeup[a].max > +1%", "broken"},
			      {"wakeup[b].max > -10%", "unproven"}));
}

TEST(an_upper_and_a_lower_bound_do_not_replace_each_other)
{
	struct ksl_budget *upper = ksl_budget_parse("wakeup.count < 9", NULL),
			  *lower = ksl_budget_parse("wakeup.count > 1", NULL),
			  *other = ksl_budget_parse("wakeup.count >= 5", NULL);

	assert_false(ksl_budget_same_subject(upper, lower));
	assert_true(ksl_budget_same_subject(other, lower));
	ksl_budget_free(upper);
	ksl_budget_free(lower);
	ksl_budget_free(other);
}

TEST(a_row_is_marked_only_by_a_budget_that_names_it)
{
	struct run run = run_of(WAITS({"a", 1, RT, 10}, {"b", 2, RT, 50}));
	struct ksl_table *table = ksl_table_new(run.wakeups, NULL, KSL_BY_ROW);

	for (const struct rule *rule = RULES(
		     {"wakeup[*].p50 < 20ns", "b"}, {"wakeup[a].max < 5ns", "a"},
		     {"wakeup.max < 5ns", "ba"}, {"wakeup.p50 < 5ns", ""}, {"sleep.max < 5ns", ""},
		     {"wakeup.max < +1ns", ""}, {"wakeup[*].p50 > 20ns", "a"},
		     {"wakeup.min > 20ns", "a"}, {"wakeup[a].count > 1", ""},
		     {"wakeup[1].count > 1", "a"}, {"wakeup.max > 20ns", ""});
	     rule->text; rule++) {
		struct ksl_budget *budget = ksl_budget_parse(rule->text, NULL);

		for (size_t i = 0; i < 2; i++) {
			const struct ksl_row *row = ksl_table_row(table, i);

			assert_int_equal(ksl_budget_broken_by(budget, run.wakeups, row),
					 strstr(rule->verdict, row->name) != NULL);
		}
		ksl_budget_free(budget);
	}
	ksl_table_free(table);
	release(run, (struct run){0});
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(rows_are_pooled_by_name_and_class_and_ordered_by_regression),
		cmocka_unit_test(different_wake_events_and_long_open_waits_are_noted),
		cmocka_unit_test(a_run_equals_itself_and_swapping_runs_mirrors_them),
		cmocka_unit_test(every_matching_row_must_hold),
		cmocka_unit_test(an_open_wait_can_break_any_statistic_but_not_prove_it),
		cmocka_unit_test(relative_limits_are_exact_and_need_a_baseline),
		cmocka_unit_test(every_matching_row_must_reach_a_lower_bound),
		cmocka_unit_test(an_open_wait_never_helps_a_lower_bound),
		cmocka_unit_test(tasks_that_share_a_name_reach_a_least_count_or_total_together),
		cmocka_unit_test(an_upper_and_a_lower_bound_do_not_replace_each_other),
		cmocka_unit_test(a_row_is_marked_only_by_a_budget_that_names_it),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
