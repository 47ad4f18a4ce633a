// SPDX-License-Identifier: LGPL-2.1-only

/* Recorded and made-up trace.dat files give what libtracecmd gives. */
#include "tests/readers/reference.h"
#include "tests/readers/samples.h"
#include "tests/support/testing.h"

#include <glob.h>
#include <unistd.h>

#define ODD_OPTION_TRACE MORE_TRACES "/public/dat/x86_64-amdgpu-option8.dat"

static size_t compare_files(const char *pattern)
{
	glob_t found = {0};
	size_t compared = 0;

	glob(pattern, 0, NULL, &found);
	for (size_t i = 0; i < found.gl_pathc; i++) {
		const char *path = found.gl_pathv[i];

		if (strstr(path, "/large/") || strcmp(path, ODD_OPTION_TRACE) == 0)
			continue;
		print_message("%s\n", path);
		assert_true(assert_same_as_libtracecmd(path) > 0);
		compared++;
	}
	globfree(&found);
	return compared;
}

TEST(bundled_traces)
{
	assert_true(compare_files(EXAMPLE_TRACES "/*.dat") >= 2);
	assert_true(compare_files(TEST_TRACES "/*.dat") >= 3);
}

TEST(further_traces)
{
	if (compare_files(MORE_TRACES "/*/*.dat") + compare_files(MORE_TRACES "/*/*/*.dat") == 0)
		skip();
}

TEST(a_file_that_libtracecmd_refuses_for_a_reused_option_id)
{
	if (access(ODD_OPTION_TRACE, R_OK) != 0)
		skip();

	struct reading reading = read_path(ODD_OPTION_TRACE);

	assert_non_null(reading.trace);
	assert_int_equal(reading.trace->cpus, 4);
	assert_true(reading.events.count > 10000);
	assert_false(reading.damaged);
	release_reading(&reading);
}

static void compare_written(struct dat_writer *writer, size_t events)
{
	struct dat_file file = dat_finish(writer);

	assert_int_equal(assert_same_as_libtracecmd(file.path), events);
	dat_file_close(file);
}

/* Uses every kind of entry, and leaves CPU 1 empty. Returns how many events can be read. */
static size_t add_random_events(struct dat_writer *writer, int buffers, int count, uint64_t seed)
{
	uint64_t time = 5000000000;
	size_t kept = 0;

	for (int i = 0; i < count; i++) {
		uint64_t kind = random_below(&seed, 200);

		time += random_below(&seed, kind == 0 ? 1ULL << 36 : 100000);
		time -= kind == 1 ? 200000 : 0;
		kept += kind != 2;
		add_note(writer,
			 (struct dat_event){.time = time,
					    .cpu = random_below(&seed, 2) ? 2 : 0,
					    .pid = (int)random_below(&seed, 1 << 22),
					    .buffer = (int)random_below(&seed, (uint64_t)buffers),
					    .flags = (uint8_t)random_below(&seed, 256),
					    .preempt_count = (uint8_t)random_below(&seed, 256),
					    .discarded = kind == 2,
					    .absolute_time = kind == 3,
					    .lost = kind == 4 ? i + 1 : -(kind == 5)},
			 i);
	}
	return kept;
}

TEST(every_container_byte_order_word_size_and_page_size)
{
	static const uint32_t page_sizes[] = {4096, 16384, 65536};

	for (size_t i = 0; i < 3 * 4 * KSL_LENGTH(page_sizes); i++) {
		struct dat_machine machine = containers[i % 3];

		machine.big_endian = i / 3 % 2;
		machine.long_size = i / 6 % 2 ? 4 : 8;
		machine.page_size = page_sizes[i / 12];
		machine.cpus = 3;

		struct dat_writer *writer = new_writer(machine);

		dat_add_buffer(writer, "second", NULL, 0);
		compare_written(writer, add_random_events(writer, 2, 2000, i));
	}
}

/* Debian's libtracecmd is built without zlib. */
TEST(zlib_gives_what_zstd_gives)
{
	struct reading readings[2];

	for (size_t i = 0; i < 2; i++) {
		struct dat_writer *writer = new_writer((struct dat_machine){
			.cpus = 3, .big_endian = true, .compression = i ? "zlib" : "zstd"});
		size_t events = add_random_events(writer, 1, 5000, 1);

		readings[i] = read_written(writer);
		assert_int_equal(readings[i].events.count, events);
	}
	for (size_t i = 0; i < readings[0].events.count; i++)
		assert_int_equal(readings[0].events.items[i].time,
				 readings[1].events.items[i].time);
	assert_true(strcmp(ksl_buffer_string(&readings[0].lines),
			   ksl_buffer_string(&readings[1].lines)) == 0);
	release_reading(&readings[0]);
	release_reading(&readings[1]);
}

TEST(an_instance_with_its_own_page_size)
{
	struct dat_writer *writer = new_writer((struct dat_machine){.cpus = 3});

	dat_add_buffer(writer, "wide", NULL, 32768);
	compare_written(writer, add_random_events(writer, 2, 3000, 1));
}

TEST(files_large_enough_to_be_read_ahead)
{
	for (size_t i = 0; i < 3; i += 2) {
		struct dat_machine machine = containers[i];

		machine.cpus = 3;

		struct dat_writer *writer = new_writer(machine);
		size_t events = add_random_events(writer, 1, 120000, i);
		struct dat_file file = dat_finish(writer);
		struct ksl_trace *trace = ksl_trace_open(file.path, NULL);
		struct ksl_cursor *abandoned = ksl_cursor_open(trace, NULL);

		assert_non_null(ksl_cursor_next(abandoned));
		assert_int_equal(assert_same_as_libtracecmd(file.path), events);
		ksl_cursor_close(abandoned);
		ksl_trace_close(trace);
		dat_file_close(file);
	}
}

TEST(many_cpus)
{
	struct dat_writer *writer =
		new_writer((struct dat_machine){.cpus = 300, .compression = "zstd"});

	for (int cpu = 0; cpu < 300; cpu++)
		add_notes(writer, (struct dat_event){.cpu = cpu, .time = 1000 - (uint64_t)cpu}, 50,
			  7);
	compare_written(writer, 300 * 50);
}

static void add_rate(struct dat_writer *writer)
{
	struct ksl_buffer data = {0};

	dat_put(writer, &data, 795364314, 4);
	dat_put(writer, &data, 31, 4);
	dat_put(writer, &data, 123456, 8);
	dat_add_option(writer, KSL_DAT_TSC2NSEC, data.items, data.count);
	ksl_buffer_release(&data);
}

/* CPU 0 gets `count` corrections and the others three, all out of order. */
static void add_guest_shift(struct dat_writer *writer, size_t count, bool interpolate, bool scale)
{
	static const uint64_t times[] = {70000000000, 6000000000, 200000000000, 5010000000,
					 9000000000};
	static const int64_t offsets[] = {-4000, 123456, -777777, 5, 1000001};
	struct ksl_buffer data = {0};

	dat_put(writer, &data, 0x1234, 8);
	dat_put(writer, &data, interpolate, 4);
	dat_put(writer, &data, 3, 4);
	for (size_t cpu = 0; cpu < 3; cpu++) {
		size_t samples = cpu ? 3 : count;

		dat_put(writer, &data, samples, 4);
		for (size_t i = 0; i < samples; i++)
			dat_put(writer, &data, times[i], 8);
		for (size_t i = 0; i < samples; i++)
			dat_put(writer, &data, (uint64_t)offsets[i] + cpu, 8);
		for (size_t i = 0; i < samples; i++)
			dat_put(writer, &data, scale ? 1025 : 1, 8);
	}
	for (size_t i = 0; scale && i < count + 2 * 3; i++)
		dat_put(writer, &data, 10, 8);
	dat_add_option(writer, KSL_DAT_TIME_SHIFT, data.items, data.count);
	ksl_buffer_release(&data);
}

TEST(time_options_alone_and_together)
{
	for (unsigned int set = 1; set < 128; set++) {
		struct dat_machine machine = containers[set % 3];

		machine.cpus = 3;
		machine.big_endian = set % 7 < 3;

		struct dat_writer *writer = new_writer(machine);

		if (set & 1)
			dat_add_text_option(writer, KSL_DAT_DATE, "0x5f5e1000f4240");
		if (set & 2)
			dat_add_text_option(writer, KSL_DAT_OFFSET, "-1234567");
		if (set & 4)
			add_rate(writer);
		if (set & 8 || set >= 64)
			add_guest_shift(writer, 1 + set % 5, set & 16, set & 32);
		compare_written(writer, add_random_events(writer, 1, 600, set));
	}
}

TEST(a_rate_turns_ticks_into_nanoseconds)
{
	for (int has_rate = 0; has_rate < 2; has_rate++) {
		struct dat_writer *writer = new_writer((struct dat_machine){.clock = "x86-tsc"});

		if (has_rate)
			add_rate(writer);
		add_note(writer, (struct dat_event){.time = 2700000000}, 0);

		struct reading reading = read_written(writer);

		assert_int_equal(reading.trace->unit, has_rate ? KSL_UNIT_NS : KSL_UNIT_TICKS);
		assert_int_equal(reading.events.items[0].time, has_rate ? 999999999 : 2700000000);
		release_reading(&reading);
	}
}

/* libtracecmd leaves instances on the guest's clock, where they could not be merged. */
TEST(a_guest_shift_moves_instances_too)
{
	struct dat_writer *writer = new_writer((struct dat_machine){.cpus = 3});
	int instance = dat_add_buffer(writer, "second", NULL, 0);

	add_guest_shift(writer, 1, false, false);
	add_note(writer, (struct dat_event){.time = 10000}, 0);
	add_note(writer, (struct dat_event){.time = 10001, .buffer = instance}, 0);

	struct reading reading = read_written(writer);

	assert_int_equal(reading.events.items[0].time, 6000);
	assert_int_equal(reading.events.items[1].time, 6001);
	release_reading(&reading);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(bundled_traces),
		cmocka_unit_test(further_traces),
		cmocka_unit_test(a_file_that_libtracecmd_refuses_for_a_reused_option_id),
		cmocka_unit_test(every_container_byte_order_word_size_and_page_size),
		cmocka_unit_test(zlib_gives_what_zstd_gives),
		cmocka_unit_test(an_instance_with_its_own_page_size),
		cmocka_unit_test(files_large_enough_to_be_read_ahead),
		cmocka_unit_test(many_cpus),
		cmocka_unit_test(time_options_alone_and_together),
		cmocka_unit_test(a_rate_turns_ticks_into_nanoseconds),
		cmocka_unit_test(a_guest_shift_moves_instances_too),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
