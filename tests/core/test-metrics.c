// SPDX-License-Identifier: LGPL-2.1-only
#include "tests/support/dat-writer.h"
#include "tests/support/script.h"

#include "libcore/event/source.h"

static const struct ksl_analysis *on_machine(const char *arch, const char *script)
{
	struct ksl_trace *trace = script_trace(script);

	ksl_trace_set_fact(trace->arch, ksl_text_of(arch));
	return analyse_trace(trace, NULL);
}

TEST(syscalls_pair_by_thread_and_are_named_by_their_entry)
{
	const struct ksl_analysis *a = on_machine(
		"x86_64",
		"0 (1) sys_enter id=15; 1 (1) sys_exit id=-1; 10 (1) sys_enter id=56; 40 c1 (1) sys_exit id=56;"
		"50 (2) sys_exit id=56; 60 (1) sys_enter id=231");

	assert_samples(a, "syscall", "rt_sigreturn=1 clone=30");
	assert_int_equal(drops_of(a, "syscall", "no end seen"), 0);
}

TEST(syscall_names_are_those_of_the_traced_machine)
{
	const char *script = "0 (1) sys_enter id=63; 1 (1) sys_exit";
	struct ksl_options *options = ksl_options_new();

	assert_samples(on_machine("aarch64", script), "syscall", "read=1");
	assert_samples(on_machine("armv7l", script), "syscall", "dup2=1");
	assert_samples(on_machine("", script), "syscall", "syscall 63=1");
	assert_false(ksl_options_set_arch(options, "z80", NULL));
	assert_true(ksl_options_set_arch(options, "AMD64", NULL));
	assert_samples(analyse_trace(script_trace(script), options), "syscall", "uname=1");
	ksl_options_free(options);
}

TEST(named_syscalls_pair_only_with_their_own_exit)
{
	const struct ksl_analysis *a = analyse_script(
		"0 (1) sys_enter_rt_sigreturn; 5 (1) sys_enter_read; 8 (1) sys_exit_read;"
		"10 (1) sys_enter_read; 90 (1) sys_exit_write; 100 (1) sys_enter_execveat; 104 (1) sys_exit_execve");

	assert_samples(a, "syscall", "read=3 execveat=4");
	assert_int_equal(drops_of(a, "syscall", "no end seen"), 2);
}

TEST(raw_and_named_events_of_one_syscall_make_one_sample)
{
	assert_samples(
		on_machine(
			"x86_64",
			"0 (1) sys_enter id=0; 1 (1) sys_enter_read; 7 (1) sys_exit_read; 8 (1) sys_exit"),
		"syscall", "read=8");
}

TEST(exec_from_a_thread_ends_its_syscall_under_the_new_pid)
{
	assert_samples(
		on_machine("x86_64",
			   "10 (101) sys_enter id=59; 20 c1 out 100 Z;"
			   "30 (100) sched_process_exec pid=100 old_pid=101; 40 (100) sys_exit"),
		"syscall", "execve=30");
}

#define RQ(time, event, rwbs, sector, length)                                                      \
#time " block_rq_" #event " dev=0x800000 sector=" #sector " nr_sector=" #length            \
	      " rwbs=" #rwbs ";"

TEST(a_request_runs_from_its_last_issue_to_its_final_completion)
{
	const char *script = RQ(0, issue, W, 100, 16) RQ(5, requeue, W, 100, 16)
		RQ(20, issue, W, 100, 16) RQ(30, complete, W, 100, 8) RQ(45, complete, W, 108, 8);

	assert_samples(analyse_script(script), "block", "8:0 write=25");
}

TEST(requests_pair_by_operation_and_a_new_issue_replaces_the_old)
{
	const char *script = RQ(0, issue, W, 100, 16) RQ(1, issue, RA, 7, 8) RQ(2, issue, R, 7, 8)
		RQ(10, complete, RA, 7, 8) RQ(20, complete, R, 7, 8) RQ(900, complete, R, 100, 16);
	const struct ksl_analysis *a = analyse_script(script);

	assert_samples(a, "block", "8:0 read=8");
	assert_string_equal(open_waits_of(a, "block"), "");
	assert_int_equal(drops_of(a, "block", "its end may not have been recorded"), 1);
}

TEST(a_flush_pairs_although_its_sector_changes)
{
	const char *script = RQ(0, issue, FF, 0, 0) RQ(80, complete, FF, 18446744073709551615, 0)
		RQ(81, complete, WS, 0, 0) RQ(90, issue, FWS, 0, 0)
			RQ(95, complete, WS, 4294967295, 0) RQ(100, issue, FWFS, 8, 8)
				RQ(103, complete, WFS, 8, 8);
	const struct ksl_analysis *a = analyse_script(script);

	assert_samples(a, "block", "8:0 flush=80 8:0 flush=5 8:0 write=3");
	assert_int_equal(drops_of(a, "block", "no start seen"), 0);
}

TEST(a_lost_completion_does_not_shift_later_requests)
{
	const char *script = RQ(0, issue, FF, 0, 0) "1 lost;" RQ(50, issue, FF, 0, 0)
		RQ(53, complete, FF, -1, 0);

	assert_samples(analyse_script(script), "block", "8:0 flush=3");
}

TEST(interrupts_nest_inside_a_softirq)
{
	const struct ksl_analysis *a = analyse_script(
		"0 softirq_entry vec=3; 10 irq_handler_entry irq=30 name=eth0; 11 c1 irq_vectors:hv_stimer_entry;"
		"12 c1 irq_vectors:hv_stimer_exit; 14 irq_handler_exit irq=30; 20 local_timer_entry; 22 local_timer_exit;"
		"23 ipi_entry reason=Rescheduling; 26 ipi_exit reason=Rescheduling; 30 softirq_exit vec=3");

	assert_samples(a, "irq", "hv_stimer=1 eth0=4 local_timer=2 Rescheduling=3");
	assert_samples(a, "softirq", "NET_RX=30");
}

TEST(a_softirq_that_is_switched_out_stays_with_its_task)
{
	assert_samples(
		analyse_script(
			"0 (1) softirq_entry vec=1; 5 (2) softirq_entry vec=1; 7 (2) softirq_exit vec=1;"
			"20 (1) softirq_exit vec=1"),
		"softirq", "TIMER=2 TIMER=20");
}

TEST(repeated_raises_merge)
{
	assert_samples(
		analyse_script(
			"0 softirq_raise vec=3; 2 softirq_raise vec=3; 3 c1 softirq_entry vec=3; 5 softirq_entry vec=3;"
			"6 softirq_raise vec=3; 8 softirq_exit vec=3; 9 softirq_entry vec=3"),
		"softirq-delay", "NET_RX=5 NET_RX=3");
}

TEST(a_timer_is_late_by_its_own_clock)
{
	const struct ksl_analysis *a = analyse_script(
		"7 hrtimer_start hrtimer=1 function=f expires=1050; 29 hrtimer_cancel hrtimer=1;"
		"30 hrtimer_expire_entry hrtimer=1 now=1020; 40 hrtimer_start hrtimer=1 function=f expires=9;"
		"41 hrtimer_start hrtimer=1 function=f expires=1050; 90 hrtimer_expire_entry hrtimer=1 now=1070");

	assert_samples(a, "timer", "f=0 f=20");
	assert_int_equal(drops_of(a, "timer", "no end seen"), 0);
}

TEST(lateness_in_nanoseconds_is_never_shown_as_ticks)
{
	struct ksl_trace *trace = script_trace(
		"7 hrtimer_start hrtimer=1 function=f expires=5; 9 hrtimer_expire_entry hrtimer=1 now=6");
	struct ksl_error error;

	ksl_trace_set_clock(trace, ksl_text_of("counter"));
	assert_null(ksl_analysis_find_series(analyse_trace(trace, NULL), "timer", &error));
	assert_contains(error.message, "does not count nanoseconds");
}

#define ARMED "0 in 1; 1 hrtimer_start hrtimer=1 function=hrtimer_wakeup expires=100;"
#define EXPIRES "110 hrtimer_expire_entry hrtimer=1 now=110;"

TEST(timer_wakeup_needs_the_timer_to_have_woken_the_sleeper)
{
	assert_samples(analyse_script(ARMED "2 out 1 S;" EXPIRES "112 waking 1; 130 c1 in 1"),
		       "timer-wakeup", "t1=30");
	assert_samples(analyse_script(ARMED "2 out 1 S; 105 c1 waking 1;" EXPIRES "130 in 1"),
		       "timer-wakeup", "");
	assert_samples(
		analyse_script(ARMED EXPIRES
			       "111 waking 1; 112 wakeup 1; 120 out 1 S; 500 waking 1; 505 in 1"),
		"timer-wakeup", "");
	assert_string_equal(
		open_waits_of(analyse_script(ARMED "2 out 1 S;" EXPIRES "112 waking 1; 300 other"),
			      "timer-wakeup"),
		"t1=200");
}

TEST(timer_wakeup_is_what_cyclictest_measured)
{
	const struct ksl_analysis *a =
		analyse_trace(open_trace(EXAMPLE_TRACES "/rt-before.dat"), NULL);
	struct ksl_table *table = ksl_table_new(series_of(a, "timer-wakeup"), NULL, KSL_BY_ROW);

	ksl_table_sort(table, KSL_SORT_COUNT);
	assert_int_equal(ksl_table_row(table, 0)->pid, 170);
	assert_int_equal(ksl_table_row(table, 0)->stats.count, 1500);
	assert_int_equal(ksl_table_row(table, 0)->stats.max, 4573685);
	assert_int_equal(ksl_table_row(table, 1)->pid, 171);
	assert_int_equal(ksl_table_row(table, 1)->stats.count, 1445);
	assert_int_equal(ksl_table_row(table, 1)->stats.max, 12174611);
	ksl_table_free(table);
}

TEST(work_can_be_queued_again_while_it_runs)
{
	const struct ksl_analysis *a = analyse_script(
		"0 workqueue_queue_work work=00ab function=f; 10 (5) workqueue_execute_start work=00ab function=f;"
		"12 workqueue_queue_work work=00ab function=f; 20 (5) workqueue_execute_end;"
		"25 (6) workqueue_execute_start work=00ab function=g;"
		"30 workqueue_queue_work work=00ab function=f; 500 workqueue_queue_work work=00ab function=f;"
		"510 (7) workqueue_execute_start work=00ab function=f");

	assert_samples(a, "workqueue-delay", "f=10 g=13 f=10");
	assert_samples(a, "workqueue", "f=10");
}

TEST(a_function_lasts_from_its_calltime_to_its_rettime)
{
	assert_samples(
		analyse_script("8 (2) funcgraph_exit func=f calltime=1006 rettime=1008; 9 c1 lost;"
			       "60 c1 (1) funcgraph_exit func=f calltime=1000 rettime=1060"),
		"function", "f=2 f=60");
}

TEST(timerlat_has_a_row_for_each_cpu_and_context)
{
	assert_samples(
		analyse_script(
			"50 c1 timerlat context=0 timer_latency=7; 60 c1 (9) timerlat context=1 timer_latency=17"),
		"timerlat", "CPU 1 irq=7 CPU 1 thread=17");
}

TEST(markers_nest_by_thread_or_match_by_cookie)
{
	assert_samples(
		analyse_script(
			"0 (11) print buf=B|10|a; 1 (12) print buf=B|10|b|c; 2 (11) print buf=B|10|in;"
			"3 (11) print buf=E|10; 4 (11) print buf=Exiting; 5 (11) print buf=E; 9 (12) print buf=E|10"),
		"marker", "in=1 a=5 b|c=8");
	assert_samples(
		analyse_script(
			"0 (11) print buf=S|10|x|1; 1 (11) print buf=S|10|x|2; 2 print buf=C|10|n|3; 7 (12) print buf=F|10|x|1"),
		"marker", "x=7");
	assert_null(ksl_analysis_find_series(analyse_script("0 print buf='free text'"), "marker",
					     NULL));
}

TEST(an_event_without_a_needed_field_is_reported)
{
	const struct ksl_summary *summary =
		ksl_analysis_summary(analyse_script("0 softirq_entry vector=1"));

	assert_int_equal(summary->warning_count, 1);
	assert_contains(summary->warnings[0], "no usable field 'vec'");
}

/* Debian's kernels lack these events, so the trace is generated from the kernel's definition. */
TEST(disabled_sections_are_named_after_their_caller)
{
	const char *names[] = {"irq_disable", "preempt_disable", "irq_enable", "preempt_enable"};
	const int64_t callers[] = {0x120, 0x210, 0x300, 0x300};
	struct dat_writer *writer = dat_new((struct dat_machine){
		.symbols =
			"ffffffff81000000 T _stext\nffffffff81000100 T spin_lock_irq\nffffffff81000200 t tick\n"});

	for (size_t i = 0; i < KSL_LENGTH(names); i++) {
		int id = dat_add_format(
			writer, "preemptirq", names[i],
			"\tfield:s32 caller_offs;\toffset:8;\tsize:4;\tsigned:1;\n"
			"\tfield:s32 parent_offs;\toffset:12;\tsize:4;\tsigned:1;\n",
			"\"caller=%pS\", (void *)((unsigned long)(_stext) + REC->caller_offs)");

		dat_add_event(writer,
			      (struct dat_event){.id = id, .time = 100 + i * i * 10, .pid = 5},
			      DAT_VALUES({.number = callers[i]}, {.number = 0}));
	}

	struct dat_file file = dat_finish(writer);
	const struct ksl_analysis *a = analyse_trace(open_trace(file.path), NULL);

	assert_samples(a, "irqs-off", "spin_lock_irq=40");
	assert_samples(a, "preempt-off", "tick=80");
	dat_file_close(file);
}

TEST(a_tasks_time_divides_within_the_range)
{
	const struct ksl_analysis *a = analyse_script(
		"0 in 1; 10 out 1 D; 30 waking 1; 33 in 1; 40 out 1 S; 60 waking 1; 100 other");
	struct ksl_selection *selection = ksl_selection_new();
	struct ksl_time_split split;

	ksl_selection_set_range(selection, 5, 85);
	assert_true(ksl_analysis_split_time(a, selection, &split));
	assert_memory_equal(split.durations, ((double[]){12, 28, 20, 20}), sizeof(split.durations));
	assert_true(split.shares[KSL_BLOCKED] == 0.25);
	ksl_selection_free(selection);
}

TEST(a_run_or_sleep_that_the_trace_cuts_off_is_time_spent)
{
	const struct ksl_analysis *a =
		analyse_script("0 waking 1; 0 in 1; 10 switch 1 S 2; 100 other");
	struct ksl_time_split split;

	assert_true(ksl_analysis_split_time(a, NULL, &split));
	assert_memory_equal(split.durations, ((double[]){100, 0, 0, 90}), sizeof(split.durations));
	assert_samples(a, "running", "t1=10");
	assert_string_equal(open_waits_of(a, "sleep"), "t1=90");
	assert_string_equal(open_waits_of(a, "running"), "t2=90");
	assert_string_equal(open_waits_of(a, "cpu-busy"), "CPU 0=100");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(syscalls_pair_by_thread_and_are_named_by_their_entry),
		cmocka_unit_test(syscall_names_are_those_of_the_traced_machine),
		cmocka_unit_test(named_syscalls_pair_only_with_their_own_exit),
		cmocka_unit_test(raw_and_named_events_of_one_syscall_make_one_sample),
		cmocka_unit_test(exec_from_a_thread_ends_its_syscall_under_the_new_pid),
		cmocka_unit_test(a_request_runs_from_its_last_issue_to_its_final_completion),
		cmocka_unit_test(requests_pair_by_operation_and_a_new_issue_replaces_the_old),
		cmocka_unit_test(a_flush_pairs_although_its_sector_changes),
		cmocka_unit_test(a_lost_completion_does_not_shift_later_requests),
		cmocka_unit_test(interrupts_nest_inside_a_softirq),
		cmocka_unit_test(a_softirq_that_is_switched_out_stays_with_its_task),
		cmocka_unit_test(repeated_raises_merge),
		cmocka_unit_test(a_timer_is_late_by_its_own_clock),
		cmocka_unit_test(lateness_in_nanoseconds_is_never_shown_as_ticks),
		cmocka_unit_test(timer_wakeup_needs_the_timer_to_have_woken_the_sleeper),
		cmocka_unit_test(timer_wakeup_is_what_cyclictest_measured),
		cmocka_unit_test(work_can_be_queued_again_while_it_runs),
		cmocka_unit_test(a_function_lasts_from_its_calltime_to_its_rettime),
		cmocka_unit_test(timerlat_has_a_row_for_each_cpu_and_context),
		cmocka_unit_test(markers_nest_by_thread_or_match_by_cookie),
		cmocka_unit_test(an_event_without_a_needed_field_is_reported),
		cmocka_unit_test(disabled_sections_are_named_after_their_caller),
		cmocka_unit_test(a_tasks_time_divides_within_the_range),
		cmocka_unit_test(a_run_or_sleep_that_the_trace_cuts_off_is_time_spent),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
