// SPDX-License-Identifier: LGPL-2.1-only
#include "tests/support/script.h"

#include "libcore/base/text.h"
#include "libcore/query/explain/causes.h"

#include <inttypes.h>
#include <stdlib.h>

static struct ksl_explanation *last;

static const struct ksl_analysis *with_history(struct ksl_trace *trace)
{
	struct ksl_options *options = ksl_options_new();

	ksl_options_keep_history(options, true);

	const struct ksl_analysis *analysis = analyse_trace(trace, options);

	ksl_options_free(options);
	return analysis;
}

static const struct ksl_explanation *explain(struct ksl_sample sample)
{
	ksl_explanation_free(last);
	last = ksl_explain(&sample, NULL);
	assert_non_null(last);
	return last;
}

static struct ksl_sample worst_of(const struct ksl_series *series,
				  const struct ksl_selection *selection)
{
	struct ksl_sample worst;
	size_t count = 1;

	assert_true(ksl_series_worst(series, selection, &worst, &count));
	assert_int_equal(count, 1);
	return worst;
}

static const struct ksl_explanation *explain_script(const char *metric, const char *script)
{
	return explain(worst_of(series_of(with_history(script_trace(script)), metric), NULL));
}

static void assert_parts(const struct ksl_explanation *explanation, const char *expected)
{
	struct ksl_buffer text = {0};

	for (size_t i = 0; i < explanation->part_count; i++)
		ksl_buffer_printf(&text, "%s%" PRId64 " %s", i ? "; " : "",
				  explanation->parts[i].duration, explanation->parts[i].label);
	assert_string_equal(ksl_buffer_string(&text), expected);
	ksl_buffer_release(&text);
}

static bool says(const char *const *sentences, size_t count, const char *words)
{
	while (count && !strstr(sentences[count - 1], words))
		count--;
	return count > 0;
}

#define FOUND(explanation, words) says((explanation)->findings, (explanation)->finding_count, words)
#define MISSES(explanation, words) says((explanation)->missing, (explanation)->missing_count, words)

TEST(each_moment_belongs_to_the_innermost)
{
	const struct ksl_explanation *e = explain_script(
		"wakeup",
		"0 in 2:9; 10 waking 1:19; 20 softirq_entry vec=3; 25 irq_handler_entry irq=30 name=eth0;"
		"29 irq_handler_exit irq=30; 45 softirq_exit vec=3; 108 out 2:9 S; 110 in 1:19");

	assert_parts(e, "73 t2-2 (RT 90); 21 softirq NET_RX; 4 interrupt eth0; 2 idle");
	assert_string_equal(
		e->sentence,
		"t1-1 (RT 80) waited 100 ns for CPU 0; t2-2 (RT 90) ran for 73% of it.");
	assert_false(FOUND(e, "lower-priority"));
}

TEST(the_parts_follow_a_migration)
{
	const struct ksl_explanation *e = explain_script(
		"wakeup",
		"0 in 2; 0 c1 in 3; 0 c2 in 4; 10 c2 waking 1 2; 11 c2 sched_migrate_task pid=1 dest_cpu=0;"
		"12 c2 wakeup 1 0; 40 sched_migrate_task pid=1 dest_cpu=1; 50 c1 switch 3 R 1");

	assert_parts(e, "30 t2-2 (nice 0); 10 t3-3 (nice 0)");
	assert_int_equal(e->migration_count, 1);
	assert_int_equal(e->migrations[0].time, 40);
	assert_int_equal(e->migrations[0].from, 0);
	assert_int_equal(e->migrations[0].to, 1);
}

TEST(an_unrecorded_migration_is_said_to_be_one)
{
	const struct ksl_explanation *e =
		explain_script("wakeup", "0 in 2; 0 c1 in 3; 10 waking 1 0; 50 c1 switch 3 R 1");

	assert_parts(e, "40 t3-3 (nice 0)");
	assert_true(MISSES(e, "sched_migrate_task"));
	assert_true(MISSES(e, "No interrupts were recorded"));
}

TEST(the_waker_is_the_interrupt_and_not_the_task_on_the_line)
{
	const struct ksl_explanation *e = explain_script(
		"wakeup",
		"0 in 2; 10 irq_handler_entry irq=30 name=eth0; 12 <d.h.> waking 1; 13 irq_handler_exit irq=30; 20 switch 2 R 1");

	assert_int_equal(e->waker_count, 1);
	assert_string_equal(e->wakers[0].label, "interrupt eth0");
	assert_string_equal(ksl_format_flags(-1, e->flags).text, "d.h..");
	e = explain_script("wakeup", "0 in 2; 12 <d.h.> waking 1; 20 switch 2 R 1");
	assert_string_equal(e->wakers[0].label, "interrupt (unnamed)");
}

TEST(sched_wakeup_on_the_target_cpu_names_no_waker)
{
	const struct ksl_explanation *e =
		explain_script("wakeup", "0 c2 in 3; 14 c2 <d.h.> wakeup 1 2; 20 c2 switch 3 R 1");

	assert_int_equal(e->waker_count, 0);
	assert_true(MISSES(e, "sched_waking"));
}

TEST(the_chain_leads_back_to_a_timer)
{
	const struct ksl_explanation *e = explain_script(
		"wakeup",
		"0 hrtimer_expire_entry hrtimer=1 now=0 function=f; 1 waking 3; 2 hrtimer_expire_exit; 3 in 3; 4 waking 2;"
		"5 switch 3 S 2; 6 c1 in 1; 8 waking 1; 9 c1 out 1 S; 90 c1 in 1");

	assert_int_equal(e->waker_count, 3);
	assert_int_equal(e->wakers[0].actor.pid, 2);
	assert_int_equal(e->wakers[1].actor.pid, 3);
	assert_string_equal(e->wakers[2].label, "timer f");
}

TEST(findings_need_proof)
{
	const struct ksl_explanation *e = explain_script(
		"wakeup", "0 in 2; 0 c1 out 3 S; 10 waking 1:19; 50 switch 2 R 1:19");

	assert_true(FOUND(e, "lower-priority task kept the CPU: t2-2"));
	assert_true(FOUND(e, "CPU 1 sat idle for 40 ns"));
	e = explain_script("wakeup", "0 in 2; 10 waking 1:19; 50 switch 2:9 R 1:19");
	assert_int_equal(e->finding_count, 0);
	e = explain_script(
		"wakeup",
		"0 out 2 S; 1 cpu_idle state=3; 10 c1 waking 1; 48 cpu_idle state=4294967295; 50 in 1");
	assert_true(FOUND(e, "stayed idle for 40 ns (idle state 3)"));
}

TEST(who_ran_is_known_from_the_switch_that_ends_the_run)
{
	assert_parts(explain_script("wakeup", "10 (2) waking 1; 50 switch 2 R 1"),
		     "40 t2-2 (nice 0)");
	assert_parts(explain_script("wakeup", "0 in 3; 10 waking 1; 50 switch 2 R 1"),
		     "40 unknown");
	assert_parts(explain_script("wakeup",
				    "0 in 2; 10 waking 1; 11 local_timer_entry; 50 switch 2 R 1"),
		     "40 t2-2 (nice 0)");
}

TEST(time_inside_a_task_names_who_ended_each_sleep_and_who_held_the_cpu)
{
	const struct ksl_explanation *e = explain_script(
		"function",
		"0 in 1; 5 switch 1 D 2; 6 c1 in 3; 40 waking 1 1; 50 c1 switch 3 R 1; 52 c1 local_timer_entry;"
		"55 c1 local_timer_exit; 56 c1 switch 1 R 3; 58 c1 switch 3 S 1; 60 c1 funcgraph_exit func=f calltime=0 rettime=60");

	assert_parts(
		e,
		"35 blocked, woken by t2-2 (nice 0); 10 running; 10 woken, behind t3-3 (nice 0); "
		"3 interrupt local_timer; 2 preempted, behind t3-3 (nice 0)");
	assert_int_equal(e->wakers[0].actor.pid, 2);
}

TEST(a_softirq_has_its_own_time_apart_from_its_interrupts)
{
	const struct ksl_explanation *e = explain_script(
		"softirq",
		"0 in 2; 5 softirq_entry vec=3; 15 local_timer_entry; 19 local_timer_exit; 35 softirq_exit vec=3");

	assert_parts(e, "26 running; 4 interrupt local_timer");
	assert_true(FOUND(e, "took the CPU from t2-2"));
}

TEST(timer_wakeup_begins_with_the_timers_lateness)
{
	assert_parts(
		explain_script(
			"timer-wakeup",
			"0 in 1; 1 hrtimer_start hrtimer=1 function=hrtimer_wakeup expires=100; 2 switch 1 S 2; 130 local_timer_entry;"
			"134 hrtimer_expire_entry hrtimer=1 now=134; 136 waking 1; 139 local_timer_exit; 146 switch 2 R 1"),
		"30 timer late, CPU in t2-2 (nice 0); 7 t2-2 (nice 0); 4 timer late, CPU in interrupt local_timer; "
		"3 interrupt local_timer; 2 timer firing, in interrupt local_timer");
}

#define RQ(time, pid, event, sector)                                                               \
#time " (" #pid ") block_rq_" #event " dev=0x800000 sector=" #sector " nr_sector=8 rwbs=W;"

TEST(a_request_shows_what_its_device_was_doing)
{
	const struct ksl_explanation *e =
		explain_script("block", RQ(0, 2, issue, 1) RQ(5, 1, issue, 2) RQ(6, 3, issue, 3)
						RQ(8, 0, complete, 3) RQ(30, 0, complete, 1)
							RQ(40, 0, complete, 2));

	assert_parts(e, "25 an earlier 8:0 write of pid 2; 10 the device's oldest request");
	assert_true(FOUND(e, "completed 2 more meanwhile, 1 of them issued later"));
}

TEST(stacks_belong_to_the_event_before_them)
{
	const struct ksl_explanation *e = explain_script(
		"wakeup",
		"0 in 2; 10 waking 1; 11 kernel_stack caller='try_to_wake_up pipe_write'; 12 other; 13 kernel_stack caller=x; 50 switch 2 R 1");

	assert_int_equal(e->stack_count, 1);
	assert_string_equal(e->stacks[0].frames, "try_to_wake_up\npipe_write");
}

static struct ksl_sample open_wait_of(const char *metric, const char *script)
{
	struct ksl_table *table = ksl_table_new(
		series_of(with_history(script_trace(script)), metric), NULL, KSL_BY_ROW);
	const struct ksl_open_wait *waits;

	assert_int_equal(ksl_table_open_waits(table, &waits), 1);

	struct ksl_sample sample = waits->sample;

	ksl_table_free(table);
	return sample;
}

TEST(an_open_wait_counts_for_the_cpu_that_it_is_queued_on)
{
	const char *scripts[][2] = {
		{"wakeup", "0 in 2; 0 c2 in 3; 10 c1 waking 1 2; 90 other"},
		{"wakeup", "0 in 2; 0 c2 in 3; 10 c1 waking 1 0; 11 c1 wakeup 1 2; 90 other"},
		{"preempted",
		 "0 switch 1 R 2; 0 c2 in 3; 10 sched_migrate_task pid=1 dest_cpu=2; 90 other"},
		{"timer-wakeup",
		 "0 in 1; 0 c2 in 3; 1 hrtimer_start hrtimer=1 function=hrtimer_wakeup expires=9; 2 out 1 S;"
		 "10 hrtimer_expire_entry hrtimer=1 now=10; 11 waking 1 0; 12 wakeup 1 2; 90 other"},
	};

	for (size_t i = 0; i < KSL_LENGTH(scripts); i++) {
		struct ksl_sample wait = open_wait_of(scripts[i][0], scripts[i][1]);

		assert_int_equal(wait.cpu, 2);
		assert_contains(explain(wait)->parts[0].label, "t3-3");
	}
}

TEST(a_task_that_evidently_runs_has_no_open_wait)
{
	const char *scripts[] = {
		"0 in 1; 1 c1 in 2; 2 c1 lost; 5 c1 out 2 S; 10 c1 waking 1 0; 90 c1 other",
		"0 c1 in 2; 10 c1 waking 1 0; 90 (1) other",
	};

	for (size_t i = 0; i < KSL_LENGTH(scripts); i++) {
		const struct ksl_analysis *a = analyse_script(scripts[i]);

		assert_string_equal(open_waits_of(a, "wakeup"), "");
		assert_int_equal(drops_of(a, "wakeup", "the task ran unseen"), 1);
	}
}

TEST(nobody_is_blamed_for_the_time_before_a_timer_was_armed)
{
	const char *script =
		"0 in 1; 90 hrtimer_start hrtimer=1 function=hrtimer_wakeup expires=10; 92 out 1 S;"
		"95 hrtimer_expire_entry hrtimer=1 now=95; 96 waking 1; 110 in 1";

	assert_parts(explain_script("timer", script), "3 idle; 2 t1-1 (nice 0)");

	const struct ksl_explanation *e = explain_script("timer-wakeup", script);

	assert_contains(
		e->sentence,
		"; the timer was armed 80 ns after its deadline, which is 80% of it; all told, it ran for 80% of it.");
	assert_parts(
		e,
		"80 deadline past, timer hrtimer_wakeup not yet armed; 14 idle; 3 timer late, CPU in idle; "
		"2 timer late, CPU in t1-1 (nice 0); 1 timer firing, in idle");
}

#define EXPIRY(callback)                                                                           \
	"0 in 1; 1 hrtimer_start hrtimer=1 function=" callback                                     \
	" expires=100; 2 switch 1 S 2; 105 hrtimer_expire_entry hrtimer=1 now=105;"

TEST(a_timers_wake_may_be_queued_on_another_cpu)
{
	assert_samples(analyse_script(EXPIRY("hrtimer_wakeup") "110 c1 wakeup 1 1; 150 c1 in 1"),
		       "timer-wakeup", "t1=50");
	assert_samples(analyse_script(EXPIRY(
			       "hrtimer_wakeup") "110 c1 waking 1; 110 c1 wakeup 1 1; 150 c1 in 1"),
		       "timer-wakeup", "");
	assert_int_equal(drops_of(analyse_script(EXPIRY("0x10") "110 c1 wakeup 1 1; 150 c1 in 1"),
				  "timer-wakeup", "the waker is not known"),
			 1);
	assert_int_equal(drops_of(analyse_script(EXPIRY(
					  "hrtimer_wakeup") "106 waking 1; 107 lost; 150 in 1"),
				  "timer-wakeup", "events were lost"),
			 1);
}

TEST(a_holder_is_weaker_only_after_the_waiter_was_boosted)
{
	assert_false(FOUND(
		explain_script(
			"preempted",
			"0 switch 1 R 2:49; 99 sched_pi_setprio pid=1 newprio=19; 100 switch 2:49 S 1:19"),
		"lower-priority"));
	assert_false(FOUND(explain_script("preempted", "0 switch 1 R 2:49; 100 switch 2:49 S 1:19"),
			   "lower-priority"));
	assert_true(FOUND(
		explain_script(
			"preempted",
			"0 switch 1 R 2:49; 60 c1 sched_pi_setprio pid=1 newprio=19; 100 switch 2:49 S 1:19"),
		"t2-2 (RT 50) ran for 40 ns"));
}

TEST(a_cpu_that_idles_beside_a_runnable_task_is_not_slow_to_wake)
{
	const struct ksl_explanation *e =
		explain_script("preempted", "0 in 1; 10 out 1 R; 60 in 1");

	assert_int_equal(e->finding_count, 0);
	e = explain_script("preempted", "0 in 1; 10 out 1 R; 6000010 in 1");
	assert_int_equal(e->finding_count, 1);
	assert_true(FOUND(e, "probably throttled for 6.000 ms"));
	e = explain_script(
		"preempted",
		"0 c1 out 3 S; 10 switch 1 R 2; 11 sched_migrate_task pid=1 dest_cpu=1; 60 c1 in 1");
	assert_true(FOUND(e, "Leaving idle was slow: CPU 1"));
}

TEST(a_gap_hides_only_what_could_have_happened_in_it)
{
	assert_parts(
		explain_script(
			"syscall",
			"0 in 1; 10 sys_enter id=0; 20 sys_exit; 30 c1 other; 31 c1 lost; 40 c1 other; 50 out 1 S"),
		"10 running");
	assert_parts(
		explain_script(
			"syscall",
			"0 in 1; 3 c1 other; 4 c1 lost; 5 c1 other; 10 sys_enter id=0; 20 sys_exit; 50 out 1 S"),
		"10 running");
	assert_parts(
		explain_script(
			"function",
			"0 in 1; 10 other; 11 lost; 40 other; 45 funcgraph_exit func=f calltime=0 rettime=45; 50 out 1 S"),
		"30 unknown; 15 running");
	assert_parts(
		explain_script(
			"function",
			"0 in 1; 5 out 1 S; 30 c1 other; 31 c1 lost; 40 c1 other; 44 in 1; 45 funcgraph_exit func=f calltime=0 rettime=45"),
		"25 asleep; 14 unknown; 6 running");
}

TEST(a_handler_without_an_exit_loses_only_its_own_time)
{
	assert_parts(
		explain_script(
			"wakeup",
			"0 in 2; 0 waking 1; 10 irq_handler_entry irq=30 name=eth0; 20 irq_handler_entry irq=31 name=disk;"
			"90 irq_handler_exit irq=31; 100 switch 2 R 1"),
		"70 interrupt disk; 30 t2-2 (nice 0)");
	assert_parts(
		explain_script(
			"wakeup",
			"0 in 2; 0 waking 1; 10 irq_handler_entry irq=30 name=eth0; 20 irq_handler_entry irq=30 name=eth0;"
			"25 local_timer_entry; 90 irq_handler_exit irq=30; 100 switch 2 R 1"),
		"70 interrupt eth0; 30 t2-2 (nice 0)");
}

TEST(a_softirq_leaves_with_its_task_only_if_the_flags_agree)
{
	assert_parts(
		explain_script(
			"wakeup",
			"0 in 2; 0 waking 1; 10 <..s.> softirq_entry vec=3; 20 <d...> switch 2 R 3; 30 <d...> switch 3 S 2; 100 <d...> switch 2 R 1"),
		"90 t2-2 (nice 0); 10 t3-3 (nice 0)");
	assert_parts(
		explain_script(
			"wakeup",
			"0 in 2; 0 waking 1; 10 <..s.> softirq_entry vec=3; 20 <d.s.> switch 2 R 3; 30 <d...> switch 3 S 2;"
			"95 <..s.> softirq_exit vec=3; 100 <d...> switch 2 R 1"),
		"75 softirq NET_RX; 15 t2-2 (nice 0); 10 t3-3 (nice 0)");
}

#define IN_SOFT_TIMER                                                                              \
	"0 in 2; 10 <..s.> softirq_entry vec=8; 11 <..s.> hrtimer_expire_entry hrtimer=1 now=0 function=f;"
#define NESTED(wake)                                                                               \
	"12 <d.H.> irq_handler_entry irq=30 name=eth0;" wake "14 <d.H.> irq_handler_exit irq=30;"

TEST(an_interrupt_within_a_timer_is_a_waker_of_its_own)
{
	const char *scripts[][2] = {
		{IN_SOFT_TIMER NESTED("13 <d.H.> waking 1;") "30 c1 in 1", "interrupt eth0"},
		{IN_SOFT_TIMER NESTED("13 waking 1;") "30 c1 in 1", "interrupt eth0"},
		{IN_SOFT_TIMER "13 <d.H.> waking 1; 30 c1 in 1", "interrupt (unnamed)"},
		{IN_SOFT_TIMER NESTED("") "15 <d.s.> waking 1; 30 c1 in 1", "timer f"},
	};

	for (size_t i = 0; i < KSL_LENGTH(scripts); i++)
		assert_string_equal(explain_script("wakeup", scripts[i][0])->wakers[0].label,
				    scripts[i][1]);
}

TEST(shares_are_rounded_down_exactly)
{
	for (int whole = 1; whole <= 200; whole++) {
		for (int part = (whole + 99) / 100; part <= whole; part++)
			assert_int_equal(
				strtol(ksl_format_share((double)part / whole).text, NULL, 10),
				part * 100 / whole);
	}
}

TEST(a_wait_keeps_its_own_waker_when_times_tie)
{
	const struct ksl_explanation *e = explain_script(
		"wakeup",
		"0 in 2; 10 waking 1; 50 switch 2 R 1; 50 switch 1 S 3; 50 waking 1; 55 switch 3 R 1");

	assert_int_equal(e->wakers[0].actor.pid, 2);
	e = explain_script(
		"preempted",
		"0 switch 1 R 2; 50 switch 2 S 1; 50 switch 1 S 3; 50 waking 1; 55 switch 3 S 1");
	assert_int_equal(e->waker_count, 0);
}

TEST(a_request_that_never_completed_was_in_flight)
{
	const char *script = RQ(0, 2, issue, 1) RQ(10, 1, issue, 2) RQ(50, 0, complete, 2);

	assert_parts(explain_script("block", script), "40 an earlier 8:0 write of pid 2");
	assert_parts(explain(open_wait_of("block", script)), "50 the device's oldest request");
}

TEST(a_cpu_that_never_switches_belongs_to_the_one_task_on_its_events)
{
	assert_parts(explain(open_wait_of(
			     "wakeup", "0 c1 in 2; 5 (3) other; 10 c1 waking 1 0; 90 (3) other")),
		     "80 <...>-3");
	assert_parts(
		explain(open_wait_of(
			"wakeup",
			"0 c1 in 2; 5 (4) other; 6 (4) sched_migrate_task pid=5 dest_cpu=1; 10 c1 waking 1 0; 90 (3) other")),
		"80 unknown");
}

TEST(a_cause_has_the_priority_of_most_of_its_time)
{
	assert_parts(
		explain_script(
			"wakeup",
			"0 in 2; 0 waking 1; 30 switch 2 R 3; 31 switch 3 R 2:39; 51 switch 2:39 R 3; 52 switch 3 S 2:39; 72 switch 2:39 S 1"),
		"70 t2-2 (RT 60); 2 t3-3 (nice 0)");
}

static bool is_among(const struct ksl_part *part, const struct ksl_part *causes, size_t count,
		     enum ksl_cut cut)
{
	for (const struct ksl_part *cause = causes; cause < causes + count; cause++) {
		if (strcmp(ksl_part_kind_name(cause), ksl_part_kind_name(part)) != 0 ||
		    strcmp(cause->actor.name, part->actor.name) != 0 ||
		    cause->duration != part->duration || cause->samples != part->samples)
			continue;
		if (cut == KSL_CUT_PATH
			    ? cause->tasks == part->tasks
			    : strcmp(cause->label, part->label) == 0 &&
				      cause->start == part->start && cause->end == part->end &&
				      cause->cpu == part->cpu)
			return true;
	}
	return false;
}

struct plain_sum {
	struct ksl_causes causes;
	KSL_ARRAY(uint64_t) last_sample; /* by cause */
};

static void add_plainly(const struct ksl_stretch *stretch, void *context)
{
	struct plain_sum *sum = context;
	uint32_t cause = ksl_causes_add_time(&sum->causes, stretch, stretch->end - stretch->start);

	assert_true(KSL_COVER(sum->last_sample, cause));
	ksl_cause_at(&sum->causes, cause)->samples +=
		sum->last_sample.items[cause] != sum->causes.samples;
	sum->last_sample.items[cause] = sum->causes.samples;
}

static void assert_is_the_plain_sum(const struct ksl_part *causes, size_t count,
				    const struct ksl_series *series, enum ksl_cut cut)
{
	struct plain_sum sum = {.causes = {.analysis = series->analysis, .cut = cut}};
	struct ksl_walk walk = {
		.analysis = series->analysis, .cut = cut, .visit = add_plainly, .context = &sum};
	struct ksl_texts texts = {0};

	for (size_t i = 0; i < ksl_series_count(series); i++) {
		struct ksl_sample sample = ksl_series_sample(series, i);

		ksl_causes_count_sample(&sum.causes, &sample);
		ksl_walk_sample(&walk, &sample);
	}
	ksl_causes_rank(&sum.causes, &texts);
	assert_int_equal(count, sum.causes.ranked.count);
	for (size_t i = 0; i < count; i++)
		assert_true(is_among(&sum.causes.ranked.items[i], causes, count, cut));
	ksl_walk_release(&walk);
	ksl_causes_release(&sum.causes);
	ksl_texts_release(&texts);
	free(sum.last_sample.items);
}

static void assert_path_covers_the_sample(const struct ksl_explanation *e)
{
	int64_t time = e->sample.start, rest = e->sample.duration;

	for (size_t i = 0; i < e->step_count; i++) {
		assert_int_equal(e->path[i].start, time);
		assert_true(e->path[i].end > time && e->path[i].cause < e->cause_count);
		time = e->path[i].end;
	}
	assert_int_equal(time, e->sample.end);
	for (size_t i = 0; i < e->cause_count; i++)
		rest -= e->causes[i].duration;
	assert_int_equal(rest, 0);
}

static void assert_everything_adds_up(const struct ksl_analysis *analysis)
{
	for (size_t metric = 0; metric < ksl_analysis_series_count(analysis); metric++) {
		const struct ksl_series *series = ksl_analysis_series(analysis, metric);
		struct ksl_blame *blame = ksl_blame_new(series, NULL, 0, NULL);
		int64_t unblamed = 0;

		for (size_t i = 0; i < ksl_series_count(series); i++) {
			const struct ksl_explanation *e = explain(ksl_series_sample(series, i));
			int64_t rest = e->sample.duration;

			for (size_t part = 0; part < e->part_count; part++) {
				assert_true(e->parts[part].duration > 0);
				assert_true(e->parts[part].start >= e->sample.start &&
					    e->parts[part].end <= e->sample.end);
				rest -= e->parts[part].duration;
			}
			assert_int_equal(rest, 0);
			assert_path_covers_the_sample(e);
			unblamed += e->sample.duration;
		}
		for (size_t cause = 0; cause < blame->cause_count; cause++)
			unblamed -= blame->causes[cause].duration;
		assert_int_equal(unblamed, 0);
		assert_is_the_plain_sum(blame->causes, blame->cause_count, series, KSL_CUT_PARTS);
		assert_is_the_plain_sum(blame->root_causes, blame->root_cause_count, series,
					KSL_CUT_PATH);
		ksl_blame_free(blame);
	}
}

TEST(parts_add_up_for_every_recorded_sample)
{
	const char *paths[] = {EXAMPLE_TRACES "/rt-before.dat", TEST_TRACES "/io-mix.dat",
			       TEST_TRACES "/lost-events.dat",	TEST_TRACES "/instances.dat",
			       TEST_TRACES "/chains/forks.dat", TEST_TRACES "/planted/reclaim.dat"};

	for (size_t i = 0; i < KSL_LENGTH(paths); i++)
		assert_everything_adds_up(with_history(open_trace(paths[i])));
}

/* Any event may follow any other, so these traces contradict themselves in every way. */
static void add_random_event(struct ksl_buffer *script, uint64_t *seed, int64_t time)
{
	static const char *const forms[] = {
		"in #",
		"out # S",
		"out # D",
		"switch # R #",
		"switch # S #",
		"out # Z",
		"waking # #",
		"wakeup # #",
		"sched_migrate_task pid=# dest_cpu=#",
		"local_timer_entry",
		"local_timer_exit",
		"softirq_entry vec=#",
		"softirq_exit vec=#",
		"softirq_raise vec=#",
		"sys_enter id=#",
		"sys_exit",
		"cpu_idle state=#",
		"hrtimer_start hrtimer=# function=hrtimer_wakeup expires=#",
		"hrtimer_expire_entry hrtimer=# now=1#",
		"block_rq_issue dev=# sector=# nr_sector=1 rwbs=R",
		"block_rq_complete dev=# sector=# nr_sector=1 rwbs=R",
		"funcgraph_exit func=f calltime=# rettime=4#",
		"print buf=B|1|#",
		"print buf=E",
		"sched_process_fork parent_pid=# child_pid=#",
		"page_fault_user",
		"mm_vmscan_direct_reclaim_begin",
		"mm_vmscan_direct_reclaim_end",
	};
	const char *form =
		random_below(seed, 200) ? forms[random_below(seed, KSL_LENGTH(forms))] : "lost";

	ksl_buffer_printf(script, "%" PRId64 " c%d ", time, (int)random_below(seed, 3));
	for (; *form; form++)
		ksl_buffer_add(script, *form == '#' ? &"123"[random_below(seed, 3)] : form, 1);
	ksl_buffer_add_string(script, ";");
}

TEST(parts_add_up_for_every_generated_sample)
{
	for (uint64_t round = 0; round < 150; round++) {
		struct ksl_buffer script = {0};
		uint64_t seed = round;

		for (int64_t i = 0, time = 100; i < 400; i++) {
			time += (int64_t)random_below(&seed, 8) - (round % 3 == 0);
			add_random_event(&script, &seed, time);
		}
		assert_everything_adds_up(with_history(script_trace(ksl_buffer_string(&script))));
		ksl_buffer_release(&script);
	}
}

/* Many tasks queue for two CPUs, and each is in many calls at once. */
TEST(blame_of_overlapping_samples_is_their_plain_sum)
{
	for (uint64_t round = 0; round < 40; round++) {
		struct ksl_buffer script = {0};
		uint64_t seed = round;
		int running[2] = {0};

		for (int i = 0, time = 500; i < 300; i++, time += (int)random_below(&seed, 6)) {
			int cpu = (int)random_below(&seed, 2),
			    task = 2 * (int)random_below(&seed, 10) + cpu + 1;

			ksl_buffer_printf(&script, "%d c%d ", time, cpu);
			if (random_below(&seed, 2)) {
				ksl_buffer_printf(&script,
						  "funcgraph_exit func=f calltime=%d rettime=400;",
						  (int)random_below(&seed, 400));
			} else {
				ksl_buffer_printf(&script, "switch %d R %d:%d;", running[cpu], task,
						  118 + (int)random_below(&seed, 3));
				running[cpu] = task;
			}
		}
		assert_everything_adds_up(with_history(script_trace(ksl_buffer_string(&script))));
		ksl_buffer_release(&script);
	}
}

TEST(blame_that_threads_share_is_the_plain_sum)
{
	struct ksl_buffer script = {0};
	uint64_t seed = 3;

	for (int i = 0, running = 0; i < 21000; i++) {
		int task = (running + (int)random_below(&seed, 3)) % 4 + 1;

		ksl_buffer_printf(&script, "%d switch %d R %d:%d;",
				  10 * i + (int)random_below(&seed, 9), running, task,
				  118 + (int)random_below(&seed, 3));
		running = task;
	}
	assert_everything_adds_up(with_history(script_trace(ksl_buffer_string(&script))));
	ksl_buffer_release(&script);
}

/* Tasks go to sleep in any order, and then each wakes the next. */
TEST(blame_down_a_long_chain_of_wakes_is_the_plain_sum)
{
	enum { TASKS = 60 };

	for (uint64_t round = 0; round < 30; round++) {
		struct ksl_buffer script = {0};
		uint64_t seed = round;
		int order[TASKS] = {0}, time = 0, running = 0;

		for (int i = 0; i < TASKS; i++) {
			int other = round < 2 ? i : (int)random_below(&seed, (uint64_t)i + 1);

			order[i] = order[other];
			order[other] = round ? i + 1 : TASKS - i;
		}
		for (int i = 0; i < TASKS; running = order[i++]) {
			ksl_buffer_printf(&script, "%d switch %d S %d; %d sys_enter id=1;", time,
					  running, order[i], time + 1);
			time += 2 + (int)random_below(&seed, 9);
		}
		ksl_buffer_printf(&script, "%d switch %d S 99;", time, running);
		for (int task = 1; task <= TASKS; task++, time += 2 + (int)random_below(&seed, 9))
			ksl_buffer_printf(
				&script, "%d waking %d 0; %d switch %d S %d; %d sys_exit;",
				time + 1, task, time + 2, task > 1 ? task - 1 : 99, task, time + 3);
		assert_everything_adds_up(with_history(script_trace(ksl_buffer_string(&script))));
		ksl_buffer_release(&script);
	}
}

static const struct ksl_explanation *expect_first_cause(const char *path, const char *task,
							const char *label)
{
	const struct ksl_series *wakeups = series_of(with_history(open_trace(path)), "wakeup");
	struct ksl_selection *selection = ksl_selection_new();

	assert_true(ksl_selection_add_task(selection, task));

	struct ksl_blame *blame = ksl_blame_new(wakeups, selection, KSL_ABOVE_P99, NULL);

	assert_contains(explain(worst_of(wakeups, selection))->parts[0].label, label);
	assert_contains(blame->causes[0].label, label);
	ksl_blame_free(blame);
	ksl_selection_free(selection);
	return last;
}

TEST(planted_causes_are_named)
{
	assert_string_equal(
		expect_first_cause(EXAMPLE_TRACES "/rt-before.dat", "171", "sensor-poll-167")
			->sentence,
		"cyclictest-171 (RT 80) waited 12.10 ms for CPU 1; sensor-poll-167 (RT 90) ran for 98% of it.");
	expect_first_cause(TEST_TRACES "/planted/softirq.dat", "ticker", "softirq NET_RX");
	assert_true(FOUND(
		expect_first_cause(TEST_TRACES "/planted/big-poller.dat", "ticker", "big-poller"),
		"lower-priority"));
}

static bool cancel(double done, void *calls)
{
	(void)done;
	++*(int *)calls;
	return false;
}

TEST(blame_stops_when_it_is_cancelled)
{
	const struct ksl_series *wakeups =
		series_of(with_history(open_trace(EXAMPLE_TRACES "/rt-before.dat")), "wakeup");
	struct ksl_error error;
	int calls = 0;

	assert_null(ksl_blame_together(&wakeups, 1, NULL, 0, KSL_BLAME_BY_WAKER, cancel, &calls,
				       &error));
	assert_string_equal(error.message, "cancelled");
	assert_int_equal(calls, 1);
}

TEST(an_analysis_without_history_says_so)
{
	struct ksl_sample sample =
		worst_of(series_of(analyse_script("0 waking 1; 5 in 1"), "wakeup"), NULL);
	struct ksl_error error;

	assert_null(ksl_explain(&sample, &error));
	assert_contains(error.message, "ksl_options_keep_history");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(each_moment_belongs_to_the_innermost),
		cmocka_unit_test(the_parts_follow_a_migration),
		cmocka_unit_test(an_unrecorded_migration_is_said_to_be_one),
		cmocka_unit_test(the_waker_is_the_interrupt_and_not_the_task_on_the_line),
		cmocka_unit_test(sched_wakeup_on_the_target_cpu_names_no_waker),
		cmocka_unit_test(the_chain_leads_back_to_a_timer),
		cmocka_unit_test(findings_need_proof),
		cmocka_unit_test(who_ran_is_known_from_the_switch_that_ends_the_run),
		cmocka_unit_test(
			time_inside_a_task_names_who_ended_each_sleep_and_who_held_the_cpu),
		cmocka_unit_test(a_softirq_has_its_own_time_apart_from_its_interrupts),
		cmocka_unit_test(timer_wakeup_begins_with_the_timers_lateness),
		cmocka_unit_test(a_request_shows_what_its_device_was_doing),
		cmocka_unit_test(stacks_belong_to_the_event_before_them),
		cmocka_unit_test(an_open_wait_counts_for_the_cpu_that_it_is_queued_on),
		cmocka_unit_test(a_task_that_evidently_runs_has_no_open_wait),
		cmocka_unit_test(nobody_is_blamed_for_the_time_before_a_timer_was_armed),
		cmocka_unit_test(a_timers_wake_may_be_queued_on_another_cpu),
		cmocka_unit_test(a_holder_is_weaker_only_after_the_waiter_was_boosted),
		cmocka_unit_test(a_cpu_that_idles_beside_a_runnable_task_is_not_slow_to_wake),
		cmocka_unit_test(a_gap_hides_only_what_could_have_happened_in_it),
		cmocka_unit_test(a_handler_without_an_exit_loses_only_its_own_time),
		cmocka_unit_test(a_softirq_leaves_with_its_task_only_if_the_flags_agree),
		cmocka_unit_test(an_interrupt_within_a_timer_is_a_waker_of_its_own),
		cmocka_unit_test(shares_are_rounded_down_exactly),
		cmocka_unit_test(a_wait_keeps_its_own_waker_when_times_tie),
		cmocka_unit_test(a_request_that_never_completed_was_in_flight),
		cmocka_unit_test(a_cpu_that_never_switches_belongs_to_the_one_task_on_its_events),
		cmocka_unit_test(a_cause_has_the_priority_of_most_of_its_time),
		cmocka_unit_test(parts_add_up_for_every_recorded_sample),
		cmocka_unit_test(parts_add_up_for_every_generated_sample),
		cmocka_unit_test(blame_of_overlapping_samples_is_their_plain_sum),
		cmocka_unit_test(blame_that_threads_share_is_the_plain_sum),
		cmocka_unit_test(blame_down_a_long_chain_of_wakes_is_the_plain_sum),
		cmocka_unit_test(planted_causes_are_named),
		cmocka_unit_test(blame_stops_when_it_is_cancelled),
		cmocka_unit_test(an_analysis_without_history_says_so),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
