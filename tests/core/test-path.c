/* SPDX-License-Identifier: LGPL-2.1-only */
#include "tests/support/script.h"

#include "libcore/base/text.h"

#include <inttypes.h>

static struct ksl_explanation *last;

/* Of task 1, from `from` to `to`. */
static const struct ksl_explanation *explain_span(const char *script, int64_t from, int64_t to)
{
	struct ksl_options *options = ksl_options_new();
	struct ksl_sample span;

	ksl_explanation_free(last);
	ksl_options_keep_history(options, true);
	assert_true(ksl_analysis_span(analyse_trace(script_trace(script), options), "1", from, to,
				      &span, NULL));
	ksl_options_free(options);
	last = ksl_explain(&span, NULL);
	assert_non_null(last);
	return last;
}

/* Each step as "DURATION KIND NAME@ON". */
static void assert_path(const struct ksl_explanation *explanation, const char *expected)
{
	struct ksl_buffer text = {0};

	for (size_t i = 0; i < explanation->step_count; i++) {
		const struct ksl_path_step *step = &explanation->path[i];

		ksl_buffer_printf(&text, "%s%" PRId64 " %s %s@%d", i ? "; " : "",
				  step->end - step->start, ksl_step_kind_name(step),
				  step->actor.name, step->on.pid);
	}
	assert_string_equal(ksl_buffer_string(&text), expected);
	ksl_buffer_release(&text);
}

TEST(a_sleep_leads_to_whoever_kept_the_waker_from_its_cpu)
{
	assert_path(
		explain_span(
			"0 in 1; 0 c1 in 2; 10 out 1 S; 20 c1 switch 2 R 3; 70 c1 switch 3 S 2; 80 c1 waking 1 0; 85 in 1; 90 out 1 S",
			0, 90),
		"10 running t1@1; 10 running t2@2; 50 task t3@2; 10 running t2@2; 5 idle idle@1; 5 running t1@1");
}

TEST(a_completion_leads_to_the_request_and_then_to_its_issuer)
{
	assert_path(
		explain_span(
			"0 in 1; 0 c1 in 2; 10 out 1 D; 30 c1 block_rq_issue dev=1 sector=8 nr_sector=1 rwbs=R; 35 c1 out 2 S;"
			"79 c1 irq_handler_entry irq=5 name=disk; 80 c1 block_rq_complete dev=1 sector=8 nr_sector=1 rwbs=R; 80 c1 waking 1 0; 81 c1 irq_handler_exit irq=5; 85 in 1; 90 out 1 S",
			10, 80),
		"20 running t2@2; 50 request 0:1 read@1");
}

TEST(a_sleep_without_a_known_waker_is_the_tasks_own)
{
	assert_path(explain_span("0 in 1; 10 out 1 S; 50 c1 in 2; 90 c1 out 2 S", 10, 90),
		    "80 sleep t1@1");
}

TEST(tasks_that_wake_each_other_at_one_instant_end_the_path)
{
	const struct ksl_explanation *explanation = explain_span(
		"0 in 1; 0 c1 in 2; 10 out 1 S; 10 c1 out 2 S; 50 c1 (2) waking 1 0; 50 (1) waking 2 1; 50 in 1; 50 c1 in 2; 60 out 1 S",
		10, 50);

	assert_int_equal(explanation->cause_count, 1);
	assert_int_equal(explanation->causes->duration, 40);
}

/* Each task wakes the one before it, and the last one runs for most of the time. */
TEST(a_chain_may_be_deeper_than_the_stack)
{
	enum { TASKS = 30000, LONG_RUN = 1000000 };
	struct ksl_buffer script = {0};
	int time = 0;

	ksl_buffer_add_string(&script, "0 in 1;");
	for (int task = 1; task < TASKS; task++)
		ksl_buffer_printf(&script, "%d switch %d S %d;", ++time, task, task + 1);
	time += LONG_RUN;
	for (int task = TASKS; task > 1; task--, time++)
		ksl_buffer_printf(&script, "%d waking %d 0; %d switch %d S %d;", time, task - 1,
				  time, task, task - 1);

	const struct ksl_explanation *explanation =
		explain_span(ksl_buffer_string(&script), TASKS, time - 1);

	assert_int_equal(explanation->causes->actor.pid, TASKS);
	assert_int_equal(explanation->path->depth, TASKS - 1);
	assert_contains(explanation->sentence, "through t2, t3, t4 and 29,995 more, for t30000");
	ksl_buffer_release(&script);
}

TEST(a_long_pause_after_a_fault_counts_only_if_no_syscall_can_lie_in_it)
{
#define FAULT_AND_READ                                                                             \
	"0 in 1; 10 page_fault_user; 9000010 block_rq_issue dev=1 sector=8 nr_sector=1 rwbs=R; 9000020 out 1 S"
	assert_path(explain_span(FAULT_AND_READ, 10, 9000010), "9000000 running t1@1");
	assert_path(explain_span("0 c1 (2) sys_enter id=1;" FAULT_AND_READ, 10, 9000010),
		    "9000000 fault t1@1");
}

TEST(a_task_that_is_not_yet_queued_is_not_throttled)
{
#define GOES_IDLE "2000000 out 3 S; "
#define WOKEN "0 in 3; 0 c1 in 2; 5 sched_migrate_task pid=9 dest_cpu=1; 10 c1 waking 1 0; "
	assert_int_equal(
		explain_span(WOKEN "20 c1 wakeup 1 0; " GOES_IDLE "8000000 in 1", 10, 8000000)
			->causes->kind,
		KSL_PART_THROTTLED);
	assert_int_equal(
		explain_span(WOKEN GOES_IDLE "7999000 wakeup 1 0; 8000000 in 1", 10, 8000000)
			->causes->kind,
		KSL_PART_HELD);
	assert_int_equal(explain_span(WOKEN GOES_IDLE "8000000 in 1", 10, 8000000)->causes->kind,
			 KSL_PART_HELD);
}

TEST(a_task_that_may_have_moved_unseen_is_not_throttled)
{
	assert_int_equal(
		explain_span(
			"0 in 1:49; 10 switch 1:49 R 2:19; 1000000 out 2:19 S; 8000000 in 1:49", 10,
			8000000)
			->causes->kind,
		KSL_PART_HELD);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_sleep_leads_to_whoever_kept_the_waker_from_its_cpu),
		cmocka_unit_test(a_completion_leads_to_the_request_and_then_to_its_issuer),
		cmocka_unit_test(a_sleep_without_a_known_waker_is_the_tasks_own),
		cmocka_unit_test(tasks_that_wake_each_other_at_one_instant_end_the_path),
		cmocka_unit_test(a_chain_may_be_deeper_than_the_stack),
		cmocka_unit_test(
			a_long_pause_after_a_fault_counts_only_if_no_syscall_can_lie_in_it),
		cmocka_unit_test(a_task_that_is_not_yet_queued_is_not_throttled),
		cmocka_unit_test(a_task_that_may_have_moved_unseen_is_not_throttled),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
