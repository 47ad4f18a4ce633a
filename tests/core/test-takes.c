/* SPDX-License-Identifier: LGPL-2.1-only */

/* The takes of a pass add up to the analysis of the whole trace, whenever they are made. */
#include "libcore/analysis/analysis.h"
#include "libcore/event/cursor.h"
#include "libcore/system/sweep.h"
#include "tests/support/script.h"

#include <inttypes.h>
#include <stdlib.h>

#define FSYNC "fsync: ext4_sync_file_enter(common_pid) -> ext4_sync_file_exit(common_pid)"
#define WAIT "wait: sched_waking(pid) -> sched_switch(next_pid)"

struct sum {
	struct ksl_strings lines; /* one for each sample, drop and gap */
	uint64_t events;
	size_t most_tasks, most_names, most_rows, most_open; /* in any one take */
};

static void add_line(struct sum *sum, const char *line)
{
	assert_true(ksl_strings_adopt(&sum->lines, strdup(line)));
}

static void add_interval(struct sum *sum, const struct ksl_series *series,
			 const struct ksl_stored_sample *interval, const char *what, int weight)
{
	const struct ksl_subject *subject = ksl_subject_of(series, interval);
	const struct ksl_tasks *tasks = &series->system->tasks;
	bool has_row = series->kind->rows == KSL_BY_ROW && subject->row != KSL_UNKNOWN_ROW;
	char line[512];

	/* A start that never ends is dropped when that turns out, so its end may differ. */
	snprintf(line, sizeof(line),
		 "%s %s (%d) from %" PRId64 " for %" PRId64
		 " on %d-%d: %s, %s-%d at %d, born %" PRId64,
		 series->kind->metric.name, what, weight, interval->end - interval->duration,
		 weight < 0 ? interval->duration : 0, interval->start_cpu, interval->end_cpu,
		 has_row ? series->rows.texts.items[subject->row] : "",
		 tasks->names.texts.items[subject->name], tasks->all.items[subject->task].pid,
		 subject->prio, tasks->all.items[subject->task].first_seen);
	add_line(sum, line);
}

static void add_analysis(struct sum *sum, struct ksl_analysis *analysis, bool is_last)
{
	assert_non_null(analysis);
	for (size_t i = 0; i < ksl_analysis_series_count(analysis); i++) {
		const struct ksl_series *series = ksl_analysis_series(analysis, i);

		sum->most_rows = KSL_MAX(sum->most_rows, series->rows.texts.count);
		sum->most_open = KSL_MAX(sum->most_open, series->open_waits.count);
		for (size_t at = 0; at < series->samples.count; at++)
			add_interval(sum, series, &series->samples.items[at], "sample", -1);
		for (size_t at = 0; is_last && at < series->open_waits.count; at++)
			add_interval(sum, series, &series->open_waits.items[at], "open", -1);
		for (size_t at = 0; at < series->dropped.count; at++) {
			const struct ksl_dropped *drop = &series->dropped.items[at];

			add_interval(sum, series, &drop->interval,
				     ksl_drop_kinds[drop->reason].text, drop->weight);
		}
	}
	for (size_t i = 0; i < analysis->summary.gap_count; i++) {
		const struct ksl_gap *gap = &analysis->summary.gaps[i];
		char line[128];

		snprintf(line, sizeof(line), "gap on %d from %" PRId64 " to %" PRId64 ": %" PRId64,
			 gap->cpu, gap->start, gap->end, gap->lost);
		add_line(sum, line);
	}
	sum->most_tasks = KSL_MAX(sum->most_tasks, analysis->system.tasks.all.count);
	sum->most_names = KSL_MAX(sum->most_names, analysis->system.tasks.names.texts.count);
	sum->events += analysis->summary.events;
	ksl_analysis_free(analysis);
}

static int order_lines(const void *a, const void *b)
{
	return strcmp(*(char *const *)a, *(char *const *)b);
}

static void sort_lines(struct sum *sum)
{
	ksl_sort(sum->lines.items, sum->lines.count, sizeof(char *), order_lines);
}

static struct ksl_options *options_with_pairs(void)
{
	static const char *const pairs[] = {FSYNC, WAIT};
	struct ksl_options *options = ksl_options_new();

	for (size_t i = 0; i < 2; i++) {
		struct ksl_pair *pair = ksl_pair_parse(pairs[i], NULL);

		assert_true(ksl_options_add_pair(options, pair, NULL));
		ksl_pair_free(pair);
	}
	return options;
}

/* With `forgets_gaps`, the cursor tells of each gap only once, as a new one for each round does. */
static struct sum add_up_takes(struct ksl_trace *trace, const struct ksl_options *options,
			       uint64_t spacing, bool forgets_gaps)
{
	struct ksl_pass *pass = ksl_pass_new(trace, options);
	struct ksl_cursor *cursor = ksl_cursor_open(trace, NULL);
	struct sum sum = {0};
	uint64_t seed = spacing;

	for (const struct ksl_event *event; (event = ksl_cursor_next(cursor));) {
		assert_true(ksl_pass_add(pass, event));
		if (random_below(&seed, spacing))
			continue;
		add_analysis(&sum, ksl_pass_take_results(pass, cursor, false, NULL), false);

		size_t open = 0;

		for (size_t i = 0; forgets_gaps && i < cursor->gaps.count; i++) {
			if (cursor->gaps.items[i].end == INT64_MAX)
				cursor->gaps.items[open++] = cursor->gaps.items[i];
		}
		cursor->gaps.count = forgets_gaps ? open : cursor->gaps.count;
	}
	add_analysis(&sum, ksl_pass_take_results(pass, cursor, true, NULL), true);
	ksl_cursor_close(cursor);
	ksl_pass_free(pass);
	sort_lines(&sum);
	return sum;
}

/* Returns the sizes of the finer takes. */
static struct sum assert_takes_add_up(struct ksl_trace *trace, uint64_t takes)
{
	struct ksl_options *options = options_with_pairs();
	struct sum whole = {0}, finer = {0};

	add_analysis(&whole, ksl_analyse(trace, options, NULL), true);
	sort_lines(&whole);
	assert_true(whole.lines.count > 0);
	for (uint64_t round = 0; round < 2; round++) {
		struct sum sum = add_up_takes(trace, options,
					      whole.events / (takes >> round * 3) + 1, round);

		for (size_t i = 0; i < KSL_MIN(sum.lines.count, whole.lines.count); i++)
			assert_string_equal(sum.lines.items[i], whole.lines.items[i]);
		assert_int_equal(sum.lines.count, whole.lines.count);
		assert_int_equal(sum.events, whole.events);
		ksl_strings_release(&sum.lines);
		finer = round ? finer : sum;
	}
	ksl_strings_release(&whole.lines);
	ksl_options_free(options);
	ksl_trace_close(trace);
	return finer;
}

static void takes_of_a_file_add_up(void **path)
{
	assert_takes_add_up(open_trace(*path), 60);
}

TEST(a_sample_may_overlap_the_gap_of_an_earlier_take)
{
	assert_takes_add_up(script_trace("1 c0 in 1; 2 c1 in 2; 3 c0 (1) print buf='B|1|long';"
					 "4 c1 lost; 5 c1 out 2 S; 6 c1 in 2; 7 c1 out 2 S;"
					 "8 c0 (1) print buf=E; 9 c0 out 1 S"),
			    1000);
}

/* Each step's text is written with its time in place of @, and a number of its own in place of #.
 */
static struct ksl_trace *repeated(int rounds, int period, const char *steps)
{
	struct ksl_buffer script = {0};
	int64_t time = 0;

	for (int round = 0; round < rounds; round++) {
		for (const char *at = steps; *at; at++) {
			if (*at == '@')
				ksl_buffer_printf(&script, "%" PRId64, time += 1000000);
			else if (*at == '#')
				ksl_buffer_printf(&script, "%d", 100 + round % period);
			else
				ksl_buffer_add(&script, at, 1);
		}
	}

	struct ksl_trace *trace = script_trace(ksl_buffer_string(&script));

	ksl_buffer_release(&script);
	return trace;
}

#define SHORT_LIFE                                                                                 \
	"@ in 1; @ sched_process_fork child_pid=# child_comm=t#; @ new #; @ switch 1 S #;"         \
	"@ sys_enter id=0; @ sys_exit id=0; @ print buf='B|#|ends-#'; @ print buf='E|#|ends-#';"   \
	"@ hrtimer_start hrtimer=# expires=1 function=hrtimer_wakeup; @ hrtimer_cancel hrtimer=#;" \
	"@ print buf='S|#|span-#|1'; @ print buf='F|#|span-#|1'; @ sys_enter id=1; @ waking 1;"

TEST(dead_tasks_and_their_names_do_not_pile_up)
{
	struct sum sizes = assert_takes_add_up(
		repeated(
			6000, 6000,
			SHORT_LIFE
			"@ print buf='B|#|left-#'; @ print buf='B|#|inner-#'; @ print buf='S|#|lost-#|1'; @ out # X;"),
		400);

	assert_in_range(sizes.most_tasks, 2, KSL_FEW_LEFT_OVER + 200);
	assert_in_range(sizes.most_names, 2, KSL_FEW_LEFT_OVER + 200);
	assert_in_range(sizes.most_rows, 2, 2 * KSL_FEW_LEFT_OVER + 600);
}

TEST(a_pid_that_comes_back_is_a_new_task)
{
	assert_in_range(
		assert_takes_add_up(repeated(1000, 7, SHORT_LIFE "@ out # X;"), 400).most_tasks, 2,
		60);
	/* Only the next fork shows these deaths. */
	assert_in_range(
		assert_takes_add_up(repeated(1000, 7, SHORT_LIFE "@ out # S;"), 400).most_tasks, 2,
		60);
}

/* Each job has a wait of its own, so its end is known only some jobs later. */
TEST(jobs_that_are_settled_late_count_once)
{
	struct ksl_buffer script = {0};

	ksl_buffer_printf(
		&script,
		"1 waking 7; 2 in 7; 3 hrtimer_start hrtimer=1 expires=1000000 function=hrtimer_wakeup;");
	for (int64_t wait = 1, due = 1000000; wait <= 120; wait++) {
		ksl_buffer_printf(&script,
				  "%" PRId64 " hrtimer_expire_entry hrtimer=1 now=%" PRId64
				  " function=hrtimer_wakeup;",
				  due, due);

		int64_t armed = due + 1000;

		due += wait > 60 && wait <= 80 ? 4000000 : wait % 2 ? 2000000 : 8000000;
		ksl_buffer_printf(&script,
				  "%" PRId64 " hrtimer_start hrtimer=1 expires=%" PRId64
				  " function=hrtimer_wakeup;",
				  armed, due);
	}
	ksl_buffer_printf(&script, "2000000000 out 7 X; 2000000001 in 8; 2000000002 out 8 S");
	assert_true(ksl_series_count(series_of(analyse_script(ksl_buffer_string(&script)),
					       "response")) > 60);
	assert_takes_add_up(script_trace(ksl_buffer_string(&script)), 1000);
	ksl_buffer_release(&script);
}

TEST(binder_servers_do_not_pile_up)
{
	struct sum sizes = assert_takes_add_up(
		repeated(
			3000, 3000,
			"@ c1 in #; @ (1) binder_transaction debug_id=1 to_proc=# to_thread=0 reply=0 flags=0 code=#;"
			"@ c1 binder_transaction debug_id=2 to_proc=1 to_thread=1 reply=1 flags=0 code=0;"
			"@ (1) binder_transaction_received debug_id=2; @ c1 out # X;"),
		400);

	assert_in_range(sizes.most_tasks, 2, KSL_FEW_LEFT_OVER + 200);
	assert_in_range(sizes.most_rows, 2, 200);
}

TEST(each_of_many_gaps_is_given_once)
{
	assert_takes_add_up(
		repeated(1500, 3, "@ c0 in 1; @ c1 lost; @ c1 in #; @ c1 out # S; @ c0 out 1 S;"),
		400);
}

TEST(starts_that_never_end_are_given_up_but_counted)
{
	const int count = 2 * KSL_MOST_LEFT_OVER;
	struct ksl_trace *trace = repeated(count, count, "@ (1) print buf='S|1|lost|#';");
	struct sum sum = add_up_takes(trace, NULL, 5000, false);

	assert_in_range(sum.most_open, KSL_MOST_LEFT_OVER, KSL_MOST_LEFT_OVER * 3 / 2);
	assert_int_equal(sum.lines.count, count);
	ksl_strings_release(&sum.lines);
	ksl_trace_close(trace);
}

TEST(a_take_lists_what_is_open_though_it_has_no_events_of_its_own)
{
	struct ksl_trace *trace = script_trace("1 in 1; 2 waking 2; 9 (1) tick");
	struct ksl_pass *pass = ksl_pass_new(trace, NULL);
	struct ksl_cursor *cursor = ksl_cursor_open(trace, NULL);
	struct ksl_analysis *take = NULL;

	for (const struct ksl_event *event; (event = ksl_cursor_next(cursor));) {
		assert_true(ksl_pass_add(pass, event));
		ksl_analysis_free(take);
		take = ksl_pass_take_results(pass, cursor, false, NULL);
	}
	assert_int_equal(ksl_analysis_summary(take)->events, 1);
	assert_string_equal(open_waits_of(take, "wakeup"), "t2=7");
	ksl_analysis_free(take);
	ksl_cursor_close(cursor);
	ksl_pass_free(pass);
	ksl_trace_close(trace);
}

TEST(a_pass_with_a_history_gives_no_takes)
{
	struct ksl_trace *trace = script_trace("1 in 1");
	struct ksl_options *options = ksl_options_new();
	struct ksl_cursor *cursor = ksl_cursor_open(trace, NULL);
	struct ksl_error error;

	ksl_options_keep_history(options, true);

	struct ksl_pass *pass = ksl_pass_new(trace, options);

	assert_null(ksl_pass_take_results(pass, cursor, false, &error));
	assert_contains(error.message, "history");
	ksl_pass_free(pass);
	ksl_cursor_close(cursor);
	ksl_options_free(options);
	ksl_trace_close(trace);
}

#define OF_FILE(name)                                                                              \
	{                                                                                          \
		name, takes_of_a_file_add_up, NULL, NULL, (char[])                                 \
		{                                                                                  \
			TEST_TRACES "/" name                                                       \
		}                                                                                  \
	}

int main(void)
{
	const struct CMUnitTest tests[] = {
		OF_FILE("io-mix.dat"),
		OF_FILE("lost-events.dat"),
		OF_FILE("6.12-arm64-ipi.dat"),
		OF_FILE("7.3-syscalls.txt"),
		OF_FILE("7.3-zone-append.txt"),
		OF_FILE("function-graph.txt"),
		OF_FILE("chains/disk.dat"),
		OF_FILE("chains/forks.dat"),
		OF_FILE("loops/disturbed.dat"),
		OF_FILE("planted/flight.dat"),
		OF_FILE("planted/flow.dat"),
		OF_FILE("planted/periodic.dat"),
		OF_FILE("planted/rpc.dat"),
		OF_FILE("planted/softirq.dat"),
		cmocka_unit_test(a_sample_may_overlap_the_gap_of_an_earlier_take),
		cmocka_unit_test(dead_tasks_and_their_names_do_not_pile_up),
		cmocka_unit_test(a_pid_that_comes_back_is_a_new_task),
		cmocka_unit_test(jobs_that_are_settled_late_count_once),
		cmocka_unit_test(binder_servers_do_not_pile_up),
		cmocka_unit_test(each_of_many_gaps_is_given_once),
		cmocka_unit_test(starts_that_never_end_are_given_up_but_counted),
		cmocka_unit_test(a_take_lists_what_is_open_though_it_has_no_events_of_its_own),
		cmocka_unit_test(a_pass_with_a_history_gives_no_takes),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
