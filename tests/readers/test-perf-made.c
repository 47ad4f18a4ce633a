// SPDX-License-Identifier: LGPL-2.1-only

/* perf.data files that are made up: every form, disorder, losses and damage. */
#include "libcore/event/cursor.h"
#include "readers/perf/record.h"
#include "tests/readers/samples.h"
#include "tests/support/perf-writer.h"
#include "tests/support/testing.h"

#include <linux/perf_event.h>
#include <stdlib.h>
#include <unistd.h>

#define LEAST_PARTS (PERF_SAMPLE_IDENTIFIER | PERF_SAMPLE_TIME | PERF_SAMPLE_RAW)
#define OLD_PARTS                                                                                  \
	(PERF_SAMPLE_IP | PERF_SAMPLE_TID | PERF_SAMPLE_TIME | PERF_SAMPLE_ADDR | PERF_SAMPLE_ID | \
	 PERF_SAMPLE_STREAM_ID | PERF_SAMPLE_CPU | PERF_SAMPLE_READ | PERF_SAMPLE_RAW)

static const struct perf_style styles[] = {
	{0},
	{.container = PERF_PIPE, .attr_size = 200},
	{.container = PERF_SIMPLEPERF, .parts = OLD_PARTS, .attr_size = 112},
	{.compression = KSL_PERF_COMPRESSED, .attr_size = 200},
	{.container = PERF_PIPE, .compression = KSL_PERF_COMPRESSED2},
	{.parts = LEAST_PARTS},
};
static const struct dat_machine machines[] = {
	{0}, {.big_endian = true}, {.big_endian = true, .long_size = 4}};

static struct perf_writer begin(struct perf_style style)
{
	return perf_new(new_writer(machines[0]), style);
}

/* The pid repeats the number, since a reading keeps no fields. */
static void note(struct perf_writer *writer, int cpu, uint64_t time, int number)
{
	perf_add_sample(writer,
			(struct dat_event){.id = 1, .cpu = cpu, .time = time, .pid = number},
			DAT_VALUES({.number = number}, {.text = "text"}), NULL);
}

/* Frees the bytes. */
static struct reading read_sound(struct ksl_buffer bytes)
{
	struct reading reading = read_bytes(bytes.items, bytes.count);

	ksl_buffer_release(&bytes);
	if (!reading.trace)
		fail_msg("%s", reading.error.message);
	assert_string_equal(ksl_buffer_string(&reading.warnings), "");
	return reading;
}

static void assert_gap(const struct reading *reading, struct ksl_gap wanted)
{
	for (size_t i = 0; i < reading->gaps.count; i++) {
		const struct ksl_gap *gap = &reading->gaps.items[i];

		if (gap->cpu == wanted.cpu && gap->start == wanted.start) {
			assert_int_equal(gap->end, wanted.end);
			assert_int_equal(gap->lost, wanted.lost);
			return;
		}
	}
	fail_msg("CPU %d has no such gap", wanted.cpu);
}

static int by_time_cpu_and_pid(const void *left, const void *right)
{
	const struct dat_event *a = left, *b = right;

	if (a->time != b->time)
		return KSL_COMPARE(a->time, b->time);
	return a->cpu != b->cpu ? KSL_COMPARE(a->cpu, b->cpu) : KSL_COMPARE(a->pid, b->pid);
}

/* CPUs take turns, and times step back, tie and mix with other records, each once in `calm`. */
static void check_disorder(struct perf_writer writer, size_t count, uint64_t calm, uint64_t seed)
{
	struct dat_event *events = calloc(count, sizeof(*events));
	uint64_t times[PERF_WRITER_CPUS] = {0};
	int cpu = 0;

	for (size_t i = 0; i < count; i++) {
		if (!random_below(&seed, calm))
			cpu = (int)random_below(&seed, PERF_WRITER_CPUS);
		if (!random_below(&seed, calm))
			times[cpu] = random_below(&seed, times[cpu] + 1);
		if (!random_below(&seed, calm))
			perf_add_sample(&writer, (struct dat_event){.cpu = cpu}, NULL, NULL);
		if (!random_below(&seed, calm))
			perf_add_record(&writer, KSL_PERF_FINISHED_ROUND, ksl_text_of(""));
		times[cpu] += random_below(&seed, 3);
		events[i] = (struct dat_event){.cpu = cpu, .time = times[cpu], .pid = (int)i};
		note(&writer, cpu, times[cpu], (int)i);
	}
	qsort(events, count, sizeof(*events), by_time_cpu_and_pid);

	struct reading reading = read_sound(perf_finish(&writer));
	struct ksl_buffer lines = {0};

	assert_int_equal(reading.events.count, count);
	assert_int_equal(reading.gaps.count, 0);
	assert_string_equal(reading.trace->clock, "boot");
	for (size_t i = 0; i < count; i++) {
		assert_int_equal(reading.events.items[i].time, events[i].time);
		assert_int_equal(reading.events.items[i].cpu, events[i].cpu);
		assert_int_equal(reading.events.items[i].pid, events[i].pid);
		ksl_buffer_printf(&lines, "number=%d text=text\n", events[i].pid);
	}
	assert_string_equal(ksl_buffer_string(&reading.lines), ksl_buffer_string(&lines));
	ksl_buffer_release(&lines);
	release_reading(&reading);
	free(events);
}

TEST(every_form_gives_the_events_in_order)
{
	for (size_t style = 0; style < KSL_LENGTH(styles); style++) {
		for (size_t i = 0; i < KSL_LENGTH(machines); i++)
			check_disorder(perf_new(new_writer(machines[i]), styles[style]), 3000,
				       2 + i * i * 100, style);
	}
}

TEST(a_file_that_is_read_by_two_threads_gives_the_same)
{
	check_disorder(begin(styles[0]), 120000, 500, 1);
	check_disorder(begin(styles[1]), 120000, 5000, 2);
}

TEST(a_loss_lies_between_its_neighbours_on_its_cpu)
{
	for (size_t i = 0; i < KSL_LENGTH(styles) * 2; i++) {
		struct perf_writer writer = perf_new(new_writer(machines[i % 2]), styles[i / 2]);

		note(&writer, 2, 10, 0);
		note(&writer, 1, 20, 0);
		/* The kernel stamps the report later than the sample that it precedes. */
		perf_add_lost(&writer,
			      (struct dat_event){.id = 1, .cpu = 2, .time = 51, .lost = 7});
		note(&writer, 1, 30, 0);
		note(&writer, 2, 50, 0);
		note(&writer, 2, 60, 0);
		perf_add_lost(&writer, (struct dat_event){.cpu = 1, .time = 70, .lost = 3});

		struct reading reading = read_sound(perf_finish(&writer));

		assert_int_equal(reading.gaps.count, 2);
		assert_gap(&reading, (struct ksl_gap){2, 10, 50, 7});
		assert_gap(&reading, (struct ksl_gap){1, 30, INT64_MAX, 3});
		for (size_t event = 0; event < reading.events.count; event++)
			assert_int_equal(reading.events.items[event].lost, event == 3 ? 7 : 0);
		release_reading(&reading);
	}
}

TEST(the_final_totals_add_only_the_losses_that_were_never_reported)
{
	struct perf_writer writer = begin(styles[0]);

	for (int cpu = 1; cpu <= 2; cpu++) {
		note(&writer, cpu, 10, 0);
		perf_add_lost(&writer, (struct dat_event){.id = 1, .cpu = cpu, .lost = 5});
		note(&writer, cpu, 20, 0);
	}
	perf_add_lost_total(&writer, (struct dat_event){.id = 1, .cpu = 1, .lost = 5});
	perf_add_lost_total(&writer, (struct dat_event){.id = 1, .cpu = 2, .lost = 9});

	struct reading reading = read_sound(perf_finish(&writer));

	assert_int_equal(reading.gaps.count, 3);
	assert_gap(&reading, (struct ksl_gap){2, 20, INT64_MAX, 4});
	release_reading(&reading);
}

TEST(an_overwritten_buffer_is_stored_backwards_and_lacks_its_start)
{
	struct perf_writer writer = begin((struct perf_style){.backward = true});

	for (int number = 3; number > 0; number--)
		note(&writer, 1, 10 * (uint64_t)number, number);

	struct reading reading = read_sound(perf_finish(&writer));

	assert_string_equal(ksl_buffer_string(&reading.lines),
			    "number=1 text=text\nnumber=2 text=text\nnumber=3 text=text\n");
	assert_gap(&reading, (struct ksl_gap){1, INT64_MIN, 10, KSL_LOST_UNCOUNTED});
	release_reading(&reading);
}

TEST(a_call_chain_is_the_kernels_frames_and_leaves_the_fields_alone)
{
	const uint64_t chain[] = {(uint64_t)PERF_CONTEXT_KERNEL, 0x1010, 0x2000,
				  (uint64_t)PERF_CONTEXT_USER,	 0x4000, 0};

	for (size_t i = 0; i < KSL_LENGTH(machines); i++) {
		struct dat_machine machine = machines[i];

		machine.symbols = "1000 T first\n2000 T second\n";

		struct dat_writer *formats = new_writer(machine);
		int tail = dat_add_format(formats, "test", "tail", FIELD("u8 bytes[]", 8, 0, 0),
					  "\"\"");
		struct perf_writer writer = perf_new(
			formats, (struct perf_style){.parts = OLD_PARTS | PERF_SAMPLE_CALLCHAIN});

		perf_add_sample(&writer, (struct dat_event){.id = 1, .pid = 9},
				DAT_VALUES({.number = 5}, {.text = "hello"}), chain);
		perf_add_sample(&writer, (struct dat_event){.id = tail},
				DAT_VALUES({.text = "\1\2\3\4", .length = 4}), chain);
		note(&writer, 0, 0, 6);

		struct reading reading = read_sound(perf_finish(&writer));

		assert_string_equal(ksl_buffer_string(&reading.lines),
				    "number=5 text=hello callchain=[first+0x10, second]\n"
				    "bytes=[0x1, 0x2, 0x3, 0x4] callchain=[first+0x10, second]\n"
				    "number=6 text=text callchain=[]\n");
		assert_int_equal(reading.events.items[0].pid, 9);
		release_reading(&reading);
	}
}

TEST(a_task_has_its_last_name_in_time)
{
	struct perf_writer writer = begin(styles[0]);

	perf_add_name(&writer, (struct dat_event){.pid = 10}, "shell");
	perf_add_name(&writer, (struct dat_event){.pid = 11, .time = 30}, "make");
	perf_add_name(&writer, (struct dat_event){.pid = 10, .time = 40}, "vi");
	perf_add_fork(&writer, (struct dat_event){.pid = 10, .time = 20, .cpu = 1}, 11);
	perf_add_fork(&writer, (struct dat_event){.pid = 10, .time = 25, .cpu = 1}, 12);

	struct reading reading = read_sound(perf_finish(&writer));

	assert_string_equal(ksl_trace_task_name(reading.trace, 10), "vi");
	assert_string_equal(ksl_trace_task_name(reading.trace, 11), "make");
	assert_string_equal(ksl_trace_task_name(reading.trace, 12), "shell");
	assert_int_equal(reading.trace->cpus, PERF_WRITER_CPUS);
	release_reading(&reading);
}

static struct ksl_buffer make_rounds(struct perf_style style)
{
	struct perf_writer writer = begin(style);

	for (int round = 1; round <= 4; round++) {
		perf_add_record(&writer, KSL_PERF_FINISHED_ROUND, ksl_text_of(""));
		note(&writer, 0, 100 * (uint64_t)round, round);
	}
	return perf_finish(&writer);
}

TEST(a_cut_stream_ends_in_a_gap_on_every_cpu)
{
	struct ksl_buffer bytes = make_rounds(styles[1]);
	struct reading reading = read_bytes(bytes.items, bytes.count - 1);

	assert_true(reading.damaged);
	assert_int_equal(reading.events.count, 3);
	assert_int_equal(reading.gaps.count, PERF_WRITER_CPUS);
	assert_gap(&reading, (struct ksl_gap){0, 300, INT64_MAX, KSL_LOST_UNCOUNTED});
	assert_gap(&reading, (struct ksl_gap){3, 200, INT64_MAX, KSL_LOST_UNCOUNTED});
	release_reading(&reading);
	ksl_buffer_release(&bytes);
}

TEST(an_unfinished_recording_is_read_if_it_has_its_formats)
{
	for (int is_simple = 0; is_simple <= 1; is_simple++) {
		struct ksl_buffer bytes = make_rounds(styles[is_simple ? 2 : 0]);
		size_t end = ksl_load64(bytes.items + 40, KSL_HOST_IS_BIG_ENDIAN) +
			     ksl_load64(bytes.items + 48, KSL_HOST_IS_BIG_ENDIAN);

		memset(bytes.items + 48, 0, 8);

		struct reading reading = read_bytes(bytes.items, end);

		assert_int_equal(reading.events.count, is_simple ? 4 : 0);
		assert_contains(is_simple ? ksl_buffer_string(&reading.warnings)
					  : reading.error.message,
				"never finished");
		release_reading(&reading);
		ksl_buffer_release(&bytes);
	}
}

TEST(a_file_that_shrinks_while_open_is_reported)
{
	struct ksl_buffer bytes = make_rounds(styles[0]);
	struct dat_file file = dat_file_of(bytes.items, bytes.count);
	struct ksl_error error;
	struct ksl_trace *trace = ksl_trace_open(file.path, &error);

	assert_non_null(trace);
	assert_int_equal(ftruncate(file.fd, 0), 0);

	struct ksl_cursor *cursor = ksl_cursor_open(trace, &error);

	assert_null(ksl_cursor_next(cursor));
	assert_contains(ksl_cursor_damage(cursor), "shrunk");
	ksl_cursor_close(cursor);
	ksl_trace_close(trace);
	dat_file_close(file);
	ksl_buffer_release(&bytes);
}

TEST(a_time_far_from_its_neighbours_is_damage)
{
	const int64_t second = 1000000000;
	struct perf_writer writer = begin(styles[0]);

	note(&writer, 1, (uint64_t)second, 1);
	note(&writer, 1, 1000 * (uint64_t)second, 2);
	note(&writer, 1, 5 * (uint64_t)second, 3);
	note(&writer, 1, 2000 * (uint64_t)second, 4);

	struct ksl_buffer bytes = perf_finish(&writer);
	struct reading reading = read_bytes(bytes.items, bytes.count);

	assert_int_equal(reading.events.count, 3);
	assert_true(reading.damaged);
	assert_gap(&reading, (struct ksl_gap){1, second, 5 * second, KSL_LOST_UNCOUNTED});
	release_reading(&reading);
	ksl_buffer_release(&bytes);
}

TEST(a_sample_cannot_swallow_others)
{
	struct perf_writer writer = begin(styles[0]);

	note(&writer, 0, 10, 1);

	size_t size = writer.data.count;

	note(&writer, 0, 20, 2);
	note(&writer, 1, 30, 3);
	writer.data.items[size + 6] = (char)(2 * size);

	struct ksl_buffer bytes = perf_finish(&writer);
	struct reading reading = read_bytes(bytes.items, bytes.count);

	assert_contains(ksl_buffer_string(&reading.warnings), "the size of a sample is damaged");
	assert_gap(&reading, (struct ksl_gap){1, INT64_MIN, INT64_MAX, KSL_LOST_UNCOUNTED});
	release_reading(&reading);
	ksl_buffer_release(&bytes);
}

TEST(a_sample_is_on_one_of_the_machines_cpus)
{
	enum { DATA_AT = 40, CPU_AT = 40 };
	struct ksl_buffer bytes = load_file(TEST_TRACES "/perf-sched.data");
	char *record = bytes.items + ksl_load64(bytes.items + DATA_AT, KSL_HOST_IS_BIG_ENDIAN);

	while (ksl_perf_record_at(record, KSL_HOST_IS_BIG_ENDIAN).type != KSL_PERF_SAMPLE)
		record += ksl_perf_record_at(record, KSL_HOST_IS_BIG_ENDIAN).size;
	record[CPU_AT + 1] = 16;

	struct reading reading = read_bytes(bytes.items, bytes.count);

	assert_int_equal(reading.trace->cpus, 4);
	assert_true(reading.damaged);
	release_reading(&reading);
	ksl_buffer_release(&bytes);
}

static struct reading read_finished(struct perf_writer *writer)
{
	struct ksl_buffer bytes = perf_finish(writer);
	struct reading reading = read_bytes(bytes.items, bytes.count);

	ksl_buffer_release(&bytes);
	assert_non_null(reading.trace);
	return reading;
}

TEST(settings_that_leave_out_events_are_found)
{
	static const struct {
		struct perf_style style;
		const char *warning;
		size_t gaps;
	} cases[] = {
		{{.thread = 7}, "only while certain tasks ran", 0},
		{{.more_online = 2}, "only 4 of 6 CPUs", 0},
		{{.parts = LEAST_PARTS, .period = 10}, "only a sample", PERF_WRITER_CPUS},
	};

	for (size_t i = 0; i < KSL_LENGTH(cases); i++) {
		struct perf_writer writer = begin(cases[i].style);

		note(&writer, 0, 10, 1);

		struct reading reading = read_finished(&writer);

		assert_true(reading.lacks_events && !reading.damaged);
		assert_contains(ksl_buffer_string(&reading.warnings), cases[i].warning);
		assert_int_equal(reading.gaps.count, cases[i].gaps);
		release_reading(&reading);
	}
}

TEST(offline_cpus_a_stated_period_and_a_tasks_own_syscalls_lack_nothing)
{
	struct dat_writer *formats = dat_new(machines[0]);
	int id = dat_add_format(formats, "raw_syscalls", "sys_enter", FIELD("long id", 8, 8, 1),
				"\"\"");
	struct perf_writer writer = perf_new(
		formats, (struct perf_style){.thread = 7, .period = 10, .more_offline = 60});

	perf_add_sample(&writer, (struct dat_event){.id = id, .time = 10},
			DAT_VALUES({.number = 1}), NULL);

	struct reading reading = read_sound(perf_finish(&writer));

	assert_int_equal(reading.trace->cpus, PERF_WRITER_CPUS);
	release_reading(&reading);
}

TEST(a_throttled_tracepoint_leaves_a_gap_and_a_counter_none)
{
	struct perf_writer writer = begin(styles[0]);

	perf_add_throttle(&writer, (struct dat_event){.id = 0, .cpu = 0, .time = 5}, true);
	perf_add_throttle(&writer, (struct dat_event){.id = 1, .cpu = 1, .time = 20}, true);
	note(&writer, 1, 30, 1);
	perf_add_throttle(&writer, (struct dat_event){.id = 1, .cpu = 1, .time = 40}, false);
	note(&writer, 1, 50, 2);
	perf_add_throttle(&writer, (struct dat_event){.id = 1, .cpu = 2, .time = 60}, true);

	struct reading reading = read_sound(perf_finish(&writer));

	assert_gap(&reading, (struct ksl_gap){1, 20, 40, KSL_LOST_UNCOUNTED});
	assert_gap(&reading, (struct ksl_gap){1, 30, 50, KSL_LOST_UNCOUNTED});
	assert_gap(&reading, (struct ksl_gap){2, 60, INT64_MAX, KSL_LOST_UNCOUNTED});
	assert_int_equal(reading.gaps.count, 3);
	release_reading(&reading);
}

TEST(a_pipe_that_ends_within_a_round_is_cut)
{
	for (int is_whole = 0; is_whole < 2; is_whole++) {
		struct perf_writer writer = begin((struct perf_style){.container = PERF_PIPE});

		perf_add_record(&writer, KSL_PERF_FINISHED_INIT, ksl_text_of(""));
		note(&writer, 0, 10, 1);
		if (is_whole)
			perf_add_record(&writer, KSL_PERF_FINISHED_ROUND, ksl_text_of(""));

		struct reading reading = read_finished(&writer);

		assert_int_equal(reading.damaged, !is_whole);
		assert_int_equal(reading.gaps.count, is_whole ? 0 : PERF_WRITER_CPUS);
		release_reading(&reading);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(every_form_gives_the_events_in_order),
		cmocka_unit_test(a_file_that_is_read_by_two_threads_gives_the_same),
		cmocka_unit_test(a_loss_lies_between_its_neighbours_on_its_cpu),
		cmocka_unit_test(the_final_totals_add_only_the_losses_that_were_never_reported),
		cmocka_unit_test(an_overwritten_buffer_is_stored_backwards_and_lacks_its_start),
		cmocka_unit_test(a_call_chain_is_the_kernels_frames_and_leaves_the_fields_alone),
		cmocka_unit_test(a_task_has_its_last_name_in_time),
		cmocka_unit_test(a_cut_stream_ends_in_a_gap_on_every_cpu),
		cmocka_unit_test(an_unfinished_recording_is_read_if_it_has_its_formats),
		cmocka_unit_test(a_file_that_shrinks_while_open_is_reported),
		cmocka_unit_test(a_time_far_from_its_neighbours_is_damage),
		cmocka_unit_test(a_sample_cannot_swallow_others),
		cmocka_unit_test(a_sample_is_on_one_of_the_machines_cpus),
		cmocka_unit_test(settings_that_leave_out_events_are_found),
		cmocka_unit_test(
			offline_cpus_a_stated_period_and_a_tasks_own_syscalls_lack_nothing),
		cmocka_unit_test(a_throttled_tracepoint_leaves_a_gap_and_a_counter_none),
		cmocka_unit_test(a_pipe_that_ends_within_a_round_is_cut),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
