// SPDX-License-Identifier: LGPL-2.1-only

/* Single lines of ftrace text, and the ways in which files wrap and break them. */
#include "libcore/event/describe.h"
#include "tests/readers/samples.h"
#include "tests/support/testing.h"

#include <stdlib.h>
#include <zlib.h>

#define AT(time) "bash-7 [001] d.h1. " time ": "
#define TICK(time) AT(time) "softirq_raise: vec=1 [action=TIMER]\n"

/* Each event as "task-pid cpu+flags time name field=value ...". */
static void add_event(struct ksl_trace *trace, const struct ksl_event *event,
		      struct ksl_buffer *text)
{
	const char *task = ksl_trace_task_name(trace, event->pid);

	ksl_buffer_printf(text, "%s%s-%d %s %lld %s", ksl_trace_buffer_name(trace, event->buffer),
			  task ? task : "", event->pid,
			  ksl_format_flags(event->cpu, event->flags).text, (long long)event->time,
			  event->type->name);
	for (size_t i = 0; i < event->type->fields.count; i++) {
		const struct ksl_field *field = &event->type->fields.items[i];

		ksl_buffer_printf(text, " %s%c", field->name,
				  field->kind == KSL_FIELD_TEXT ? '~' : '=');
		ksl_describe_field(trace, event, field, text);
	}
	ksl_buffer_add_string(text, "\n");
}

static struct reading read_text(const char *text)
{
	return read_bytes(text, strlen(text));
}

static void assert_bytes_give(const void *bytes, size_t size, const char *expected)
{
	struct reading reading = read_bytes(bytes, size);
	struct ksl_buffer found = {0};

	if (!reading.trace)
		fail_msg("%s", reading.error.message);

	struct ksl_cursor *cursor = ksl_cursor_open(reading.trace, NULL);

	for (const struct ksl_event *event; (event = ksl_cursor_next(cursor));)
		add_event(reading.trace, event, &found);
	assert_contains(ksl_buffer_string(&found), expected);
	assert_false(reading.damaged);
	ksl_cursor_close(cursor);
	ksl_buffer_release(&found);
	release_reading(&reading);
}

static void assert_gives(const char *text, const char *expected)
{
	assert_bytes_give(text, strlen(text), expected);
}

static void assert_warns(const char *text, const char *warning, bool damaged)
{
	struct reading reading = read_text(text);

	assert_contains(ksl_buffer_string(&reading.warnings), warning);
	assert_int_equal(reading.damaged, damaged);
	release_reading(&reading);
}

static void assert_refused(const char *text, const char *message)
{
	struct reading reading = read_text(text);

	assert_null(reading.trace);
	assert_contains(reading.error.message, message);
}

TEST(columns_of_every_layout)
{
	static const char *const cases[][2] = {
		{"a-1 [002] d.h1 1.5: e:", "a-1 2d.h1. 1500000000 e\n"},
		{"a-1 [002] DBH21 1.000000001: e:", "a-1 2DBH21 1000000001 e\n"},
		{"a-1 (-------) [002] 9: e:", "a-1 2 9 e\n"},
		{"a-1    12dn.h5.1   48us+: e:", "a-1 12dnh51 48000 e\n"},
		{"Web Content-1-42 [001] 1.0: e:", "Web Content-1-42 1 "},
		{"a [003] b-9 [001] 1.0: e:", "a [003] b-9 1 "},
		{"  a-1 [002] 3: b-9 [001] 1.0: e:", "a-1 [002] 3: b-9 1 1000000000 e\n"},
		{"a-1    5dN.20  1.0: e:", "a-1 5dN.2. 1000000000 e\n"},
		{"<6>-6 [001] 1.0: e:", "<6>-6 1 "},
		{"[T1]-6 [001] 1.0: e:", "[T1]-6 1 "},
		{"12:34:58-6 [001] 1.0: e:", "12:34:58-6 1 "},
		{"             > a-6 [001] 1.0: e:", "> a-6 1 "},
		{"caf\xc3-9 [001] 1.0: e:", "caf\\xc3-9 1 "},
		{"io:             a: b-9 [001] 1.0: e:", "ioa: b-9 1 "},
	};

	for (size_t i = 0; i < KSL_LENGTH(cases); i++)
		assert_gives(cases[i][0], cases[i][1]);
}

TEST(fields_are_those_of_trace_dat)
{
	static const char *const cases[][2] = {
		{"sched_switch: prev_comm=x prev_pid=1 prev_pid=5 prev_prio=-1 prev_state=D|K ==> next_comm=y next_pid=6 next_prio=9",
		 "prev_comm~x prev_pid=1 prev_pid=5 prev_prio=-1 prev_state=D next_comm~y next_pid=6"},
		{"sched_switch: a:1:5 [120] W ==> b [2]:6 [9]",
		 "prev_comm~a:1 prev_pid=5 prev_prio=120 prev_state=I next_comm~b [2] next_pid=6"},
		{"sched_switch: prev_comm=x prev_pid=5 prev_prio=1 prev_state=4096 next_comm=y next_pid=6 next_prio=9",
		 "prev_state=R+ "},
		{"0:120:R   + [001]      27: 98:R rcuc/1",
		 "sched_wakeup target_cpu=1 pid=27 prio=98"},
		{"workqueue_queue_work: work struct=00ab function=f [m] workqueue=events req_cpu=8 cpu=-1",
		 "workqueue_queue_work work=0xab function~f workqueue~events"},
		{"block_rq_issue: 8,16 WS 4096 () 72 + 8 be,0,4 [a [b]]",
		 "dev=8:16 rwbs~WS bytes=4096 cmd~ sector=72 nr_sector=8 comm~a [b]"},
		{"sys_enter: NR 1 (0, e7)", "id=1 args=[0x0, 0xe7]"},
		{"sys_read(fd: 10, count: ff)", "sys_enter_read fd=0x10 count=0xff"},
		{"sys_read(unsigned int fd: 3, char * buf: 0x10)",
		 "sys_enter_read fd=0x3 buf=0x10\n"},
		{"sys_openat(dfd: ffffff9c, filename: 10, flags: 80000, mode: 10)",
		 "dfd=0xffffff9c filename=0x10 flags=0x80000 mode=0x10\n"},
		{"sys_openat(dfd: 12, filename: 16 \"a, b: 1\", flags: O_RDWR|O_CREAT, mode: 0644)",
		 "dfd=0xc filename=0x10 __filename_val~a, b: 1 flags~O_RDWR|O_CREAT mode=0x1a4\n"},
		{"sys_write(fd: 2, buf: 0x10 (22:2c, ...) \"\", a: 1\", count: 0x14)",
		 "fd=0x2 buf=0x10 __buf_val~\", a: 1 count=0x14\n"},
		{"sys_link(oldname: 0x10 \"a\", newname: 0x20 \"b\")",
		 "oldname=0x10 __oldname_val~a newname=0x20 __newname_val~b\n"},
		{"sys_futex(uaddr: 0x10 (0), FUTEX_WAIT|FUTEX_PRIVATE_FLAG, val: 12)",
		 "uaddr=0x10 op~FUTEX_WAIT|FUTEX_PRIVATE_FLAG val=0xc\n"},
		{"sys_enter_open: filename: 0x00000010, flags: 0x00000000",
		 "filename=0x10 flags=0x0\n"},
		{"hrtimer_start: hrtimer=b1 function=f expires=2 softexpires=1 mode=ABS|PINNED|HARD was_armed=1",
		 "expires=2 softexpires=1 mode=10 was_armed=1\n"},
		{"hrtimer_start: hrtimer=b1 function=f expires=2 softexpires=1 mode=REL",
		 "softexpires=1 mode=1\n"},
		{"hrtimer_start: hrtimer=b1 function=f expires=2 softexpires=1 mode=NEW",
		 "softexpires=1\n"},
		{"hrtimer_start_expired: hrtimer=1000000000000010", "hrtimer=0x1000000000000010\n"},
		{"hrtimer_setup: hrtimer=b1 clockid=CLOCK_TAI mode=0x11",
		 "hrtimer=0xb1 clockid=11 mode=17\n"},
		{"hrtimer_rearm: next_event=5 deferred=1", "next_event=5 deferred=1\n"},
		{"sched_process_exit: comm=a pid=1 prio=9 group_dead=true",
		 "prio=9 group_dead=1\n"},
		{"sched_pi_setprio: comm=a b pid=1 oldprio=98 newprio=-1",
		 "comm~a b pid=1 oldprio=98 newprio=-1\n"},
		{"task_newtask: pid=1 comm=a clone_flags=1200000 oom_score_adj=0",
		 "clone_flags=0x1200000 "},
		{"block_rq_complete: 8,0 ZAS () 8 + 8 be,0,4 [0]",
		 "rwbs~ZAS cmd~ sector=8 nr_sector=8 error=0\n"},
		{"# 2a buf: 01 ff", "raw_data id=0x2a buf=[0x1, 0xff]\n"},
		{"sys_read -> 0xfffffffffffffff5", "sys_exit_read ret=-11"},
		{"#7     context thread timer_latency      932 ns",
		 "timerlat seqnum=7 context=1 timer_latency=932"},
		{"ipi_entry: (Rescheduling interrupts)", "reason~Rescheduling interrupts"},
		{"irq_disable: caller=f+0x1c/0x40 parent=0x0", "caller~f+0x1c "},
		{"0: B|1|a: b", "print buf~B|1|a: b"},
		{"print: tracing_mark_write: E", "print buf~E"},
		{"f <-g", "function ip~f parent_ip~g"},
		{"<stack trace>\n => f\n => g+0x1/0x2 [m]", "kernel_stack caller~f g+0x1/0x2\n"},
		{"e: dev 254,0 ino 12 ret -5", "e dev=254:0 ino=12 ret=-5"},
		{"e: comm=1 t=5 [ns] what=a b, p=00000000dd73f188 [x=y] z",
		 "e comm~1 t=5 what~a b p=0xdd73f188 x~y\n"},
	};

	for (size_t i = 0; i < KSL_LENGTH(cases); i++) {
		char line[256];

		snprintf(line, sizeof(line), AT("1.0") "%s\n", cases[i][0]);
		assert_gives(line, cases[i][1]);
	}
}

TEST(a_number_that_turns_into_text_is_not_misread)
{
	const char *text = AT("1.0") "e: v=12\n" AT("2.0") "e: v=12ab\n";

	assert_gives(text, "e v=12\nbash-7 1d.h1. 2000000000 e v~12ab\n");
	assert_warns(text, "v of e is a number on some lines and text on others", false);
}

TEST(calls_follow_their_task_without_times_or_names)
{
	const char *text = " 0)               |  f() {\n"
			   " 0)   1.500 us    |    g();\n"
			   " 0)   a-1    =>   b-2\n"
			   " 0)               |  h() {\n"
			   " 0)   ==========> |\n"
			   " 0)   2.000 us    |  }\n"
			   " 0)   b-2    =>   a-1\n"
			   " 0) + 10.000 us   |  }\n";

	assert_gives(text, "func~g depth=1 calltime=0 rettime=1500\n");
	assert_gives(text, "b-2 0 3500 funcgraph_exit func~h depth=0 calltime=1500 rettime=3500\n"
			   "a-1 0 10000 funcgraph_exit func~f depth=0 calltime=0 rettime=10000\n");
	assert_warns(text, "the lines have no times", false);
}

TEST(lost_events_are_gaps)
{
	struct reading reading = read_text("##### CPU 1 buffer started ####\n" TICK(
		"1") "CPU:1 [LOST 9 EVENTS]\n" TICK("5") "CPU:1 [EVENTS DROPPED]\n");
	const struct ksl_gap gaps[] = {{1, INT64_MIN, 1, -1}, {1, 1, 5, 9}, {1, 5, INT64_MAX, -1}};

	assert_int_equal(ksl_trace_unit(reading.trace), KSL_UNIT_TICKS);
	assert_int_equal(reading.gaps.count, KSL_LENGTH(gaps));
	for (size_t i = 0; i < KSL_LENGTH(gaps); i++) {
		assert_int_equal(reading.gaps.items[i].start, gaps[i].start);
		assert_int_equal(reading.gaps.items[i].end, gaps[i].end);
		assert_int_equal(reading.gaps.items[i].lost, gaps[i].lost);
	}
	assert_int_equal(reading.events.items[1].lost, 9);
	assert_false(reading.damaged);
	release_reading(&reading);
	assert_warns("# entries-in-buffer/entries-written: 1/7   #P:4\n" TICK("1.0"), "1 of the 7",
		     false);
}

TEST(unread_lines_are_counted)
{
	assert_warns(TICK("1.0") "^C\nroot@box:~#\n",
		     "2 lines could not be read; the first is line 2: ^C", false);
	assert_warns(TICK("1.0") AT("2.0") "softirq_raise: vec=x\n" TICK("3.0"),
		     "1 event line could not be read, line 2", true);
	assert_warns(TICK("1.0") "bash-7 [00", "line 2: bash-7 [00", true);
	assert_warns(TICK("1.0") AT("2.0") "e: v=12", "line 2 has no line end", false);
	assert_warns(TICK("1.0") TICK("2"), "line 2", true);
}

static struct ksl_buffer atrace_of(const char *heading, const char *text, int level)
{
	struct ksl_buffer file = {0};
	uLongf size = compressBound(strlen(text));

	ksl_buffer_add_string(&file, heading);
	assert_true(ksl_buffer_make_room(&file, size));
	assert_int_equal(compress2((Bytef *)file.items + file.count, &size, (const Bytef *)text,
				   strlen(text), level),
			 Z_OK);
	file.count += size;
	return file;
}

TEST(wrappers_change_nothing)
{
	static const char *const texts[] = {
		"\xef\xbb\xbf" TICK("1.0"),
		"My trace\r\n$ cat trace\r\n\r\n" AT("1.0") "softirq_raise: vec=1\r\n",
		"capturing trace... done\nTRACE:\n# tracer: nop\n" TICK("1.0"),
		"<!DOCTYPE html>\n" TICK("9") "<script class=\"trace-data\">\n# tracer: nop\n" TICK(
			"1.0") "  </script>\n" TICK("9"),
	};
	const char *expected = "bash-7 1d.h1. 1000000000 softirq_raise vec=1\n";

	for (size_t i = 0; i < KSL_LENGTH(texts); i++)
		assert_gives(texts[i], expected);
	for (int level = Z_NO_COMPRESSION; level <= Z_BEST_COMPRESSION; level++) {
		struct ksl_buffer file = atrace_of("TRACE: below\nTRACE:\n", TICK("1.0"), level);

		assert_bytes_give(file.items, file.count, expected);
		ksl_buffer_release(&file);
	}
}

TEST(compressed_text_that_passed_a_terminal_is_refused)
{
	assert_refused("TRACE:\r\n\x78\x9c", "adb exec-out");
}

TEST(compressed_text_unpacks_only_so_far)
{
	struct ksl_buffer text = {0};

	ksl_buffer_add_string(&text, TICK("1.0"));
	while (text.count < 17 << 20)
		ksl_buffer_printf(&text, "#%4000s\n", "");
	ksl_buffer_add_string(&text, TICK("2.0"));

	struct ksl_buffer file =
		atrace_of("TRACE:\n", ksl_buffer_string(&text), Z_DEFAULT_COMPRESSION);
	struct reading reading = read_bytes(file.items, file.count);

	assert_contains(ksl_buffer_string(&reading.warnings), "over 200 times its size");
	assert_true(reading.damaged);
	release_reading(&reading);
	ksl_buffer_release(&file);
	ksl_buffer_release(&text);
}

TEST(other_text_is_refused)
{
	assert_refused("Shopping\n1) milk\n2) eggs | 12\n2024-01-02 [100] error: none\n",
		       "not a trace in a known format");
	assert_refused("\xff\xfe#", "UTF-16");
	assert_refused("# tracer: nop\n#\n", "no line with a task");
}

TEST(mutations_never_crash)
{
	static const char *const paths[] = {TEST_TRACES "/sched.txt",
					    TEST_TRACES "/function-graph.txt",
					    TEST_TRACES "/wakeup-rt-tracer.txt"};
	static const char bytes[] = "\n\0 -:=|[](){}.9x#";
	uint64_t seed = 1;
	size_t damaged = 0;

	for (size_t round = 0; round < 900; round++) {
		struct ksl_buffer text = load_file(paths[round % KSL_LENGTH(paths)]);
		size_t size = 1 + random_below(&seed, KSL_MIN(text.count, 12000));

		for (size_t i = 0; i < size / 100; i++)
			text.items[random_below(&seed, size)] =
				bytes[random_below(&seed, sizeof(bytes))];

		struct reading reading = read_bytes(text.items, size);

		for (size_t i = 0; i < reading.events.count; i++)
			assert_in_range(reading.events.items[i].time, 0, INT64_MAX - 1);
		damaged += reading.damaged;
		release_reading(&reading);
		ksl_buffer_release(&text);
	}
	assert_true(damaged > 0);
}

#define HEADER(entries)                                                                            \
	"# tracer: nop\n# entries-in-buffer/entries-written: " entries "/" entries "\n"
#define TWO_TICKS TICK("1.0") TICK("2.0")

static void assert_reading(struct reading reading, size_t events, size_t gaps, const char *warning)
{
	if (!reading.trace)
		fail_msg("%s", reading.error.message);
	assert_int_equal(reading.events.count, events);
	assert_int_equal(reading.gaps.count, gaps);
	if (*warning)
		assert_contains(ksl_buffer_string(&reading.warnings), warning);
	else
		assert_string_equal(ksl_buffer_string(&reading.warnings), "");
	release_reading(&reading);
}

TEST(a_cut_is_told)
{
	assert_reading(read_text(HEADER("5") TWO_TICKS), 2, 0,
		       "the header counts 5 events, but the text has 2");
	assert_warns(HEADER("5") TWO_TICKS "root@box:~# ", "1 line could not be read", false);
	assert_warns(TWO_TICKS "     <idl", "1 event line could not be read", true);
	assert_warns("<html>\n<script>\n# tracer: nop\n" TWO_TICKS, "the page is cut short", true);
}

TEST(zeros_are_damage_except_at_the_end)
{
	static const char hole[] = TICK("0.5") AT("0.7") "e: v=1\0\0\0\0 w=2\n" TWO_TICKS;
	static const char padded[] = TWO_TICKS "\0\0\n\0\0";

	assert_reading(read_bytes(hole, sizeof(hole) - 1), 3, 1,
		       "1 event line could not be read, line 2");
	assert_reading(read_bytes(padded, sizeof(padded)), 2, 0, "");
}

TEST(no_title_makes_a_difference)
{
	static const char *const titles[] = {"1) test-1 | before\n2) test-2 | after",
					     "run-1 [2] 10:30 before the fix",
					     "run-2 1 d... 5: x",
					     "cyclictest --pid=3",
					     "max 35 us on rt",
					     "see CPU:1 [LOST 9 EVENTS]"};
	static const char *const traces[] = {
		HEADER("2") TWO_TICKS, "cpus=2\n" TWO_TICKS,
		"<html>\n<script>\n" HEADER("2") TWO_TICKS "</script>\n",
		"# tracer: nop\r#\r#\r" AT("1.0") "e:\r" AT("2.0") "e:\r"};

	for (size_t i = 0; i < KSL_LENGTH(titles) * KSL_LENGTH(traces); i++) {
		char text[512];

		snprintf(text, sizeof(text), "%s\n%s", titles[i / KSL_LENGTH(traces)],
			 traces[i % KSL_LENGTH(traces)]);
		assert_reading(read_text(text), 2, 0, "");
	}
	assert_reading(read_text("1) test-1 | before\n" TWO_TICKS), 2, 0, "line 1: 1) test-1");
	assert_refused("run-1 [2] 10:30 before the fix\n", "no readable event");
}

TEST(joined_traces_count_nothing_twice)
{
	assert_reading(read_text(HEADER("2") TWO_TICKS HEADER("2") TICK("1.5")), 2, 1,
		       "time starts over");
	assert_reading(read_text(TWO_TICKS TWO_TICKS), 2, 1, "up to line 3: time starts over");
	assert_reading(read_text(TWO_TICKS HEADER("1") TICK("3.0")), 3, 1, "another trace follows");
	assert_reading(read_text(TWO_TICKS TICK("1.5")), 3, 0, "");
}

TEST(the_first_line_of_an_event_can_be_broken_too)
{
	const char *text = AT("0.1") "e:\n" AT("0.5") "softirq_raise: ve\n" TWO_TICKS;
	struct ksl_buffer file = atrace_of("TRACE:\n", text, Z_DEFAULT_COMPRESSION);

	assert_reading(read_text(text), 3, 1, "1 event line could not be read, line 2");
	assert_reading(read_bytes(file.items, file.count), 3, 1, "1 event line could not be read");
	assert_reading(read_text(AT("1.0") "softirq_raise: n=1\n" AT("2.0") "softirq_raise: n=2\n"),
		       2, 0, "");
	ksl_buffer_release(&file);
}

TEST(a_repeated_header_is_no_gap)
{
	assert_reading(read_text(HEADER("3") TWO_TICKS HEADER("3") TICK("3.0")), 3, 0, "");
	assert_reading(read_text(HEADER("2") TWO_TICKS HEADER("2")), 2, 0, "");
	assert_reading(read_text(HEADER("1") TICK("0.5") HEADER("3") TWO_TICKS), 3, 1,
		       "the header counts 3 events, but the text has 2");
}

#define OVERWRITTEN "# tracer: nop\n# entries-in-buffer/entries-written: 3/9   #P:4\n"
#define STARTED "##### CPU 2 buffer started ####\n"
#define LATE_CPU "bash-8 [002] d.h1. 3.0: e:\n"

TEST(an_overwritten_start_is_a_gap_with_or_without_its_line)
{
	static const char *const texts[] = {OVERWRITTEN TWO_TICKS STARTED LATE_CPU,
					    OVERWRITTEN TWO_TICKS LATE_CPU};

	for (size_t i = 0; i < KSL_LENGTH(texts); i++) {
		struct reading reading = read_text(texts[i]);

		assert_int_equal(reading.trace->cpus, 4);
		assert_int_equal(reading.gaps.count, 1);
		assert_int_equal(reading.gaps.items[0].cpu, 2);
		assert_int_equal(reading.gaps.items[0].start, INT64_MIN);
		assert_int_equal(reading.gaps.items[0].end, 3000000000);
		release_reading(&reading);
	}
}

TEST(an_event_may_follow_a_printk_on_its_line)
{
	const char *text = HEADER("2") AT("1.0") "probe: n=5            " TICK("2.0");

	assert_gives(text, "probe n=5\nbash-7 1d.h1. 2000000000 softirq_raise vec=1\n");
	assert_reading(read_text(text), 2, 0, "");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(columns_of_every_layout),
		cmocka_unit_test(fields_are_those_of_trace_dat),
		cmocka_unit_test(a_number_that_turns_into_text_is_not_misread),
		cmocka_unit_test(calls_follow_their_task_without_times_or_names),
		cmocka_unit_test(lost_events_are_gaps),
		cmocka_unit_test(unread_lines_are_counted),
		cmocka_unit_test(wrappers_change_nothing),
		cmocka_unit_test(compressed_text_that_passed_a_terminal_is_refused),
		cmocka_unit_test(compressed_text_unpacks_only_so_far),
		cmocka_unit_test(other_text_is_refused),
		cmocka_unit_test(mutations_never_crash),
		cmocka_unit_test(a_cut_is_told),
		cmocka_unit_test(zeros_are_damage_except_at_the_end),
		cmocka_unit_test(no_title_makes_a_difference),
		cmocka_unit_test(joined_traces_count_nothing_twice),
		cmocka_unit_test(the_first_line_of_an_event_can_be_broken_too),
		cmocka_unit_test(a_repeated_header_is_no_gap),
		cmocka_unit_test(an_overwritten_start_is_a_gap_with_or_without_its_line),
		cmocka_unit_test(an_event_may_follow_a_printk_on_its_line),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
