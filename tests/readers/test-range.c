// SPDX-License-Identifier: LGPL-2.1-only

/* A cursor over a range gives what a whole walk gives there, on any number of cores. */
#include "libcore/event/cursor.h"
#include "tests/readers/samples.h"
#include "tests/support/perf-writer.h"
#include "tests/support/testing.h"

#include <inttypes.h>
#include <sched.h>
#include <stdlib.h>

#define RANGES 24

struct seen_event {
	struct ksl_event event; /* without its data */
	uint64_t hash;		/* of its data */
};

struct whole_walk {
	KSL_ARRAY(struct seen_event) events;
	size_t gap_count;
	bool damaged;
};

static uint64_t seed = 1;

static struct seen_event see(const struct ksl_event *event)
{
	struct seen_event seen = {*event, event->size};

	for (uint32_t i = 0; i < event->size; i++)
		seen.hash = seen.hash * 31 + event->data[i];
	return seen;
}

static struct whole_walk walk_whole(struct ksl_trace *trace)
{
	struct ksl_cursor *cursor = ksl_cursor_open(trace, NULL);
	struct whole_walk whole = {0};

	assert_non_null(cursor);
	for (const struct ksl_event *event; (event = ksl_cursor_next(cursor));)
		assert_true(KSL_PUSH(whole.events, see(event)));
	whole.gap_count = cursor->gaps.count;
	whole.damaged = ksl_cursor_damage(cursor) != NULL;
	ksl_cursor_close(cursor);
	return whole;
}

static void assert_same(const struct ksl_event *event, const struct seen_event *expected)
{
	assert_non_null(event);
	assert_int_equal(event->time, expected->event.time);
	assert_int_equal(event->cpu, expected->event.cpu);
	assert_int_equal(event->buffer, expected->event.buffer);
	assert_int_equal(event->type->index, expected->event.type->index);
	assert_int_equal(event->pid, expected->event.pid);
	assert_int_equal(event->flags.bits, expected->event.flags.bits);
	assert_int_equal(event->lost, expected->event.lost);
	assert_int_equal(event->rank, expected->event.rank);
	assert_int_equal(see(event).hash, expected->hash);
}

/* Returns whether the cursor did seek. */
static bool check_range(struct ksl_trace *trace, const struct whole_walk *whole, int64_t from,
			int64_t to)
{
	struct ksl_cursor *cursor = ksl_cursor_open_range(trace, from, to, NULL);

	assert_non_null(cursor);
	for (size_t i = 0; i < whole->events.count; i++) {
		const struct seen_event *expected = &whole->events.items[i];

		if (expected->event.time >= from && expected->event.time <= to)
			assert_same(ksl_cursor_next(cursor), expected);
	}
	assert_null(ksl_cursor_next(cursor));
	assert_null(ksl_cursor_next(cursor));
	if (!cursor->seeks_time) {
		assert_int_equal(cursor->gaps.count, whole->gap_count);
		assert_int_equal(ksl_cursor_damage(cursor) != NULL, whole->damaged);
	}

	/* A walk that makes no checkpoints counts the events that it passes down from the top. */
	bool seeked = cursor->seeks_time
			      ? UINT64_MAX - cursor->until_checkpoint + 2 < whole->events.count
			      : ksl_cursor_resumes(cursor);

	ksl_cursor_close(cursor);
	return seeked;
}

static bool check_random_range(struct ksl_trace *trace, const struct whole_walk *whole)
{
	size_t count = whole->events.count, first = random_below(&seed, count);
	size_t last = first + random_below(&seed, UINT64_C(1) << random_below(&seed, 13));
	int64_t a = whole->events.items[first].event.time;
	int64_t b = whole->events.items[KSL_MIN(last, count - 1)].event.time;

	return check_range(trace, whole, KSL_MIN(a, b) - (int64_t)random_below(&seed, 2),
			   KSL_MAX(a, b));
}

/* Returns how many of the ranges were found by seeking. */
static int check_file(const char *path, int ranges)
{
	struct ksl_trace *trace = ksl_trace_open(path, NULL);
	int seeks = 0;

	if (!trace)
		return 0; /* a damaged copy may be refused */

	struct whole_walk whole = walk_whole(trace);

	for (int i = 0; whole.events.count && i < ranges; i++)
		seeks += check_random_range(trace, &whole);
	free(whole.events.items);
	ksl_trace_close(trace);
	return seeks;
}

/* The same for a trace that has not been walked, as if it were large. */
static int check_file_by_time(const char *path)
{
	struct ksl_trace *walked = ksl_trace_open(path, NULL), *fresh = ksl_trace_open(path, NULL);
	struct whole_walk whole = walk_whole(walked);
	int seeks = 0;

	fresh->seeks_by_time = true;
	for (int i = 0; whole.events.count && i < RANGES; i++)
		seeks += check_random_range(fresh, &whole);
	assert_null(fresh->checkpoints);
	free(whole.events.items);
	ksl_trace_close(walked);
	ksl_trace_close(fresh);
	return seeks;
}

static int check_bytes_by_time(const struct ksl_buffer *bytes)
{
	struct dat_file file = dat_file_of(bytes->items, bytes->count);
	int seeks = check_file_by_time(file.path);

	dat_file_close(file);
	return seeks;
}

static int check_bytes(const struct ksl_buffer *bytes, int ranges)
{
	struct dat_file file = dat_file_of(bytes->items, bytes->count);
	int seeks = check_file(file.path, ranges);

	dat_file_close(file);
	return seeks;
}

/* Spoils a few bytes of the later two thirds, and sometimes cuts the end off. */
static int check_damaged_copies(const struct ksl_buffer *sound, int copies)
{
	int seeks = 0;

	for (int copy = 0; copy < copies; copy++) {
		struct ksl_buffer bytes = {0};

		ksl_buffer_add(&bytes, sound->items, sound->count);
		for (int i = 0; bytes.items && i < 4 << copy; i++)
			bytes.items[bytes.count - 1 - random_below(&seed, bytes.count * 2 / 3)] =
				(char)random_below(&seed, 256);
		if (copy % 3 == 2)
			bytes.count -= random_below(&seed, bytes.count / 8);
		seeks += check_bytes(&bytes, RANGES / 2);
		ksl_buffer_release(&bytes);
	}
	return seeks;
}

static const char *const seekable[] = {
	TEST_TRACES "/instances.dat",	TEST_TRACES "/io-mix.dat",
	TEST_TRACES "/lost-events.dat", TEST_TRACES "/mixed-pages.dat",
	TEST_TRACES "/perf-sched.data", TEST_TRACES "/sched.txt",
};

TEST(recorded_traces_seek)
{
	for (size_t i = 0; i < KSL_LENGTH(seekable); i++) {
		if (!check_file(seekable[i], RANGES))
			fail_msg("no range of %s was found by seeking", seekable[i]);
	}
}

TEST(recorded_traces_seek_by_time)
{
	int seeks = 0;

	for (size_t i = 0; i < KSL_LENGTH(seekable); i++) {
		if (!strstr(seekable[i], ".txt"))
			seeks += check_file_by_time(seekable[i]);
	}
	assert_true(seeks > RANGES);
}

TEST(damaged_traces_seek)
{
	int seeks = 0;

	for (size_t i = 0; i < KSL_LENGTH(seekable); i++) {
		struct ksl_buffer bytes = load_file(seekable[i]);

		seeks += check_damaged_copies(&bytes, 4);
		ksl_buffer_release(&bytes);
	}
	assert_true(seeks > RANGES);
}

TEST(other_formats_read_from_the_start)
{
	assert_int_equal(check_file(TEST_TRACES "/etm.data", 4), 0);
	skip_without_ctf();
	assert_int_equal(check_file(TEST_TRACES "/lttng-scsi", 4), 0);
}

/* Five CPUs with many ties and some losses. */
static struct ksl_buffer write_notes(struct dat_machine machine, int count)
{
	machine.cpus = 5;

	struct dat_writer *writer = new_writer(machine);
	uint64_t time = 5000000000;

	for (int i = 0; i < count; i++) {
		time += random_below(&seed, 4) ? 0 : random_below(&seed, 1000);
		add_note(writer,
			 (struct dat_event){.time = time,
					    .cpu = (int)random_below(&seed, i < count / 2 ? 5 : 4),
					    .pid = i,
					    .lost = random_below(&seed, 500) == 0},
			 i);
	}
	return dat_finish_bytes(writer);
}

TEST(every_container_seeks)
{
	for (size_t i = 0; i < KSL_LENGTH(containers); i++) {
		struct ksl_buffer bytes = write_notes(containers[i], 12000);

		assert_true(check_bytes(&bytes, RANGES) > RANGES / 2);
		assert_true(check_bytes_by_time(&bytes) > RANGES / 2);
		assert_true(check_damaged_copies(&bytes, 8) > 0);
		ksl_buffer_release(&bytes);
	}
}

/* CPUs take turns and times step back, each once in `calm` samples. */
static struct ksl_buffer write_samples(int count, uint64_t calm)
{
	struct perf_writer writer =
		perf_new(new_writer((struct dat_machine){0}), (struct perf_style){0});
	struct dat_event event = {.id = 1, .time = 1000000};

	for (event.pid = 0; event.pid < count; event.pid++) {
		if (!random_below(&seed, calm))
			event.cpu = (int)random_below(&seed, PERF_WRITER_CPUS);
		if (!random_below(&seed, calm))
			event.time -= random_below(&seed, calm);
		if (!random_below(&seed, 10 * calm))
			perf_add_lost(&writer,
				      (struct dat_event){.id = 1, .cpu = event.cpu, .lost = 3});
		event.time += random_below(&seed, 3);
		perf_add_sample(&writer, event, DAT_VALUES({.number = 1}, {.text = "text"}), NULL);
	}
	return perf_finish(&writer);
}

TEST(samples_out_of_order_seek)
{
	for (uint64_t calm = 3; calm < 1000; calm *= 10) {
		struct ksl_buffer bytes = write_samples(12000, calm);

		assert_true(check_bytes_by_time(&bytes) > RANGES / 2);
		assert_true(check_bytes(&bytes, RANGES) > RANGES / 2);
		ksl_buffer_release(&bytes);
	}
}

/* function_graph's lines, of which each depends on earlier ones. */
static struct ksl_buffer write_calls(const char *colour)
{
	static const char *const bodies[] = {
		"              |  outer() {",
		"              |    inner() {",
		"   1.500 us   |      leaf();",
		"   2.000 us   |    }",
		"   3.000 us   |  }",
		"              |  /* sched_waking: comm=a pid=15 prio=120 target_cpu=000 */",
		"              |  /* sched_waking: broken */",
	};
	struct ksl_buffer text = {0};

	ksl_buffer_add_string(&text, "# tracer: function_graph\n");
	for (int line = 0; line < 8000; line++) {
		uint64_t cpu = random_below(&seed, 3);

		if (!random_below(&seed, 300))
			ksl_buffer_printf(&text, "CPU:%" PRIu64 " [LOST 9 EVENTS]\n", 3 - cpu);
		ksl_buffer_printf(
			&text, "    5.%06d |   %" PRIu64 ")    bash-%" PRIu64 "    |%s%s\n",
			line / 2, cpu, 100 + cpu, bodies[random_below(&seed, KSL_LENGTH(bodies))],
			line > 6000 ? colour : "");
	}
	return text;
}

TEST(a_text_seeks_unless_it_has_colours)
{
	struct ksl_buffer plain = write_calls(""), coloured = write_calls("\033[0m");

	assert_true(check_bytes(&plain, RANGES) > RANGES / 2);
	assert_int_equal(check_bytes(&coloured, 4), 0);
	ksl_buffer_release(&plain);
	ksl_buffer_release(&coloured);
}

/* Frees the bytes, which are enough to be worth threads. */
static void check_on_one_core(struct ksl_buffer bytes)
{
	struct dat_file file = dat_file_of(bytes.items, bytes.count);
	struct ksl_trace *trace = ksl_trace_open(file.path, NULL);
	struct whole_walk whole = walk_whole(trace);
	cpu_set_t all, one;

	assert_true(bytes.count > 8 << 20);
	assert_true(check_random_range(trace, &whole) + check_random_range(trace, &whole));
	CPU_ZERO(&one);
	CPU_SET((size_t)sched_getcpu(), &one);
	assert_int_equal(sched_getaffinity(0, sizeof(all), &all), 0);
	assert_int_equal(sched_setaffinity(0, sizeof(one), &one), 0);

	struct ksl_trace *alone = ksl_trace_open(file.path, NULL);

	check_range(alone, &whole, INT64_MIN, INT64_MAX);
	assert_int_equal(sched_setaffinity(0, sizeof(all), &all), 0);
	ksl_trace_close(alone);
	ksl_trace_close(trace);
	free(whole.events.items);
	dat_file_close(file);
	ksl_buffer_release(&bytes);
}

TEST(one_core_gives_what_all_give)
{
	check_on_one_core(write_notes(containers[0], 120000));
	check_on_one_core(write_samples(120000, 2000));
}

TEST(the_first_range_reads_all_and_the_second_seeks)
{
	struct ksl_trace *walked = ksl_trace_open(seekable[0], NULL);
	struct ksl_trace *fresh = ksl_trace_open(seekable[0], NULL);
	struct whole_walk whole = walk_whole(walked);
	int64_t time = whole.events.items[whole.events.count - 9].event.time;

	assert_false(check_range(fresh, &whole, time, time));
	assert_true(check_range(fresh, &whole, time, INT64_MAX));
	check_range(fresh, &whole, INT64_MIN, INT64_MAX);
	check_range(fresh, &whole, INT64_MAX, INT64_MIN);
	free(whole.events.items);
	ksl_trace_close(walked);
	ksl_trace_close(fresh);
}

int main(int count, char **paths)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(recorded_traces_seek),
		cmocka_unit_test(recorded_traces_seek_by_time),
		cmocka_unit_test(damaged_traces_seek),
		cmocka_unit_test(other_formats_read_from_the_start),
		cmocka_unit_test(every_container_seeks),
		cmocka_unit_test(samples_out_of_order_seek),
		cmocka_unit_test(a_text_seeks_unless_it_has_colours),
		cmocka_unit_test(one_core_gives_what_all_give),
		cmocka_unit_test(the_first_range_reads_all_and_the_second_seeks),
	};

	/* Any other files can be named to try them. */
	for (int i = 1; i < count; i++)
		printf("%s: %d seeks, and %d by time\n", paths[i], check_file(paths[i], RANGES),
		       check_file_by_time(paths[i]));
	return count > 1 ? 0 : cmocka_run_group_tests(tests, NULL, NULL);
}
