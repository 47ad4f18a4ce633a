/* SPDX-License-Identifier: LGPL-2.1-only */

/* Several runs: their merge, their spread, and limits that tell noise from change. */
#include "libcore/query/spread.h"
#include "tests/cli/shell.h"

#include <math.h>

#define SAME "'" MORE_TRACES "/planted/'same"
#define GATE " -m wakeup --rt -b 'wakeup[cyclictest].p99 < +10%%'"

/* Task "app" is woken ten times, and waits this many microseconds each time. */
static void write_run(const char *name, int wait)
{
	assert_int_equal(
		shell("for s in 1 2 3 4 5 6 7 8 9 10; do printf '"
		      "<idle>-0 [000] d... %%d.000000: sched_waking: comm=app pid=7 prio=120 target_cpu=000\\n"
		      "<idle>-0 [000] d... %%d.%06d: sched_switch: prev_comm=swapper/0 prev_pid=0 prev_prio=120 prev_state=R ==> next_comm=app next_pid=7 next_prio=120\\n"
		      "app-7 [000] d... %%d.500000: sched_switch: prev_comm=app prev_pid=7 prev_prio=120 prev_state=S ==> next_comm=swapper/0 next_pid=0 next_prio=120\\n"
		      "' $s $s $s; done > %s",
		      wait, name)
			.status,
		0);
}

static int write_runs(void **state)
{
	static const char *const names[] = {"a", "b", "c", "d", "e", "f"};
	int status = shell_begin(state);

	for (int i = 0; !status && i < 6; i++)
		write_run(names[i], 100 + 20 * i);
	return status;
}

TEST(a_report_merges_runs_and_shows_their_spread)
{
	json_object *wakeup = at(json_of("kslatency report a b f -f json"), "/metrics/wakeup");

	assert_int_equal(number_at(wakeup, "/all/count"), 30);
	assert_int_equal(number_at(wakeup, "/all/total"), 4200000);
	assert_int_equal(number_at(wakeup, "/spread/max/least"), 100000);
	assert_int_equal(number_at(wakeup, "/spread/max/median"), 120000);
	assert_int_equal(number_at(wakeup, "/spread/max/most"), 200000);
	assert_contains(output_of("kslatency report a b f"), "of 3 runs");
	assert_refused("kslatency report a nothing", "nothing: No such file");
	assert_refused("kslatency report a b c -o b", "b");
}

TEST(merged_summaries_equal_the_merged_traces)
{
	output_of(
		"kslatency report $MIX -f summary -o 1.json; kslatency report $BEFORE -f summary -o 2.json");
	assert_same_output("kslatency report 1.json 2.json -f csv",
			   "kslatency report $MIX $BEFORE -f csv");
	assert_same_output("kslatency report 1.json $BEFORE -f summary | kslatency report - -f csv",
			   "kslatency report 2.json $MIX -f csv");
}

TEST(summaries_of_different_selections_merge_whole_in_any_order)
{
	output_of("kslatency report $BEFORE --cpu 0 -f summary -o 1.json");
	output_of("kslatency report $BEFORE --rt -f summary -o 2.json");
	for (int first = 1; first <= 2; first++) {
		struct outcome report =
			shell("kslatency report %d.json %d.json -f json", first, 3 - first);

		assert_int_equal(number_at(parse_json(report.out), "/metrics/wakeup/all/count"),
				 7380);
	}
}

TEST(an_absolute_limit_holds_in_each_run)
{
	assert_contains(assert_verdict(1, "check a f b -b 'wakeup.p50 < 150us'"),
			"That is run 2 (f), the worst.");
	assert_verdict(0, "check a b c -b 'wakeup.p50 < 150us' -b 'wakeup.count <= 10'");
	assert_verdict(1, "check a b c -b 'wakeup.count > 10'");
	assert_contains(assert_verdict(2, "check a $MIX -b 'block.max < 1s'"), "run 1 (a): ");
}

TEST(a_relative_limit_breaks_only_beyond_the_noise)
{
	assert_contains(
		assert_verdict(1, "compare --before a b c --after d e f -b 'wakeup.max < +10%'"),
		"p = 0.050");
	assert_contains(
		assert_verdict(2, "compare --before a b d --after c e f -b 'wakeup.max < +10%'"),
		"record more runs");
	assert_verdict(0, "compare --after a b c -m wakeup --before d e f -b 'wakeup.max < +10%'");
	assert_verdict(1, "compare --after a b c --before d e f -b 'wakeup.max > -10%'");
	assert_verdict(1, "compare --before d e f --after a b c -b 'wakeup.max < -60%'");
	assert_verdict(2, "compare --before a --after d e f -b 'wakeup.max < +10%'");
	assert_contains(assert_verdict(1, "compare a f -b 'wakeup.max < +10%'"),
			"noise cannot be told from change");
	assert_refused("kslatency compare --before a b", "each need a run");
	assert_refused("kslatency compare a --after b", "neither side");
}

/* Of the 20 ways to split six runs three against three. */
static int count_broken_splits(const char *after_suffix)
{
	int broken = 0;

	for (unsigned int split = 0; split < 64; split++) {
		struct ksl_label sides[2] = {{""}, {""}};
		size_t lengths[2] = {0};

		for (int run = 0; run < 6; run++) {
			unsigned int side = split >> run & 1;

			if (__builtin_popcount(split) == 3)
				lengths[side] += (size_t)snprintf(
					sides[side].text + lengths[side],
					sizeof(sides->text) - lengths[side], " s%d%s", run + 1,
					side ? after_suffix : "");
		}
		if (lengths[0])
			broken += shell("kslatency compare --before%s --after%s" GATE,
					sides[0].text, sides[1].text)
					  .status == 1;
	}
	return broken;
}

TEST(identical_runs_seldom_break_a_gate_and_slower_ones_always_do)
{
	skip_without_more_traces();
	/* The slower run is the same one with all its times stretched. */
	assert_int_equal(
		shell("for i in 1 2 3 4 5 6; do kslatency report " SAME
		      "$i.dat -m wakeup --rt -f summary -o s$i &&"
		      "trace-cmd report -t -i " SAME "$i.dat | grep sched_ |"
		      "mawk '{ match($0, /[0-9]+\\.[0-9]+: /); print substr($0, 1, RSTART - 1) sprintf(\"%%.9f\", 4 * substr($0, RSTART)) substr($0, RSTART + RLENGTH - 2) }' |"
		      "kslatency report - -m wakeup --rt -f summary -o s$i-slow || exit; done")
			.status,
		0);
	assert_in_range(count_broken_splits(""), 0, 1);
	assert_int_equal(count_broken_splits("-slow"), 20);
}

static double chance_by_trying_all(const double *values, unsigned int count,
				   unsigned int lower_count)
{
	unsigned int as_high = 0, all = 0, observed = 0;

	for (unsigned int lower = (1U << lower_count) - 1; lower < 1U << count; lower++) {
		unsigned int wins = 0;

		if ((unsigned int)__builtin_popcount(lower) != lower_count)
			continue;
		for (unsigned int pair = 0; pair < count * count; pair++) {
			if (lower >> pair / count & ~(lower >> pair % count) & 1)
				wins += (unsigned int)(1 + KSL_COMPARE(values[pair % count],
								       values[pair / count]));
		}
		observed = all++ ? observed : wins;
		as_high += wins >= observed;
	}
	return (double)as_high / all;
}

TEST(the_rank_test_is_exact)
{
	uint64_t seed = 1;
	double values[400];

	for (int round = 0; round < 200; round++) {
		unsigned int count = 2 + (unsigned int)random_below(&seed, 8),
			     lower = 1 + (unsigned int)random_below(&seed, count - 1);

		for (unsigned int i = 0; i < count; i++)
			values[i] = (double)random_below(&seed, 6);
		assert_true(fabs(ksl_chance_of_ranks(
					 &(ksl_value_list){values, lower, 0},
					 &(ksl_value_list){values + lower, count - lower, 0}) -
				 chance_by_trying_all(values, count, lower)) < 1e-12);
	}
	for (int i = 0; i < 400; i++)
		values[i] = i % 200 + (i >= 200 ? 30 : 0);
	assert_true(ksl_chance_of_ranks(&(ksl_value_list){values, 200, 0},
					&(ksl_value_list){values + 200, 200, 0}) < 0.001);
	assert_true(ksl_chance_of_ranks(&(ksl_value_list){values + 200, 200, 0},
					&(ksl_value_list){values, 200, 0}) > 0.999);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_report_merges_runs_and_shows_their_spread),
		cmocka_unit_test(merged_summaries_equal_the_merged_traces),
		cmocka_unit_test(summaries_of_different_selections_merge_whole_in_any_order),
		cmocka_unit_test(an_absolute_limit_holds_in_each_run),
		cmocka_unit_test(a_relative_limit_breaks_only_beyond_the_noise),
		cmocka_unit_test(identical_runs_seldom_break_a_gate_and_slower_ones_always_do),
		cmocka_unit_test(the_rank_test_is_exact),
	};

	return cmocka_run_group_tests(tests, write_runs, shell_end);
}
