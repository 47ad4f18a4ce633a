// SPDX-License-Identifier: LGPL-2.1-only

/* Whatever is missing from a trace.dat, by loss, cut or damage, lies in a gap. */
#include "tests/readers/samples.h"
#include "tests/support/testing.h"

#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>

#define PAGE 4096
#define SECOND UINT64_C(1000000000)

static void assert_one_gap(struct reading *reading, struct ksl_gap expected)
{
	assert_int_equal(reading->gaps.count, 1);
	assert_int_equal(reading->gaps.items[0].cpu, expected.cpu);
	assert_int_equal(reading->gaps.items[0].start, expected.start);
	assert_int_equal(reading->gaps.items[0].end, expected.end);
	assert_int_equal(reading->gaps.items[0].lost, expected.lost);
	assert_false(reading->damaged);
}

TEST(lost_events_leave_a_gap_whatever_their_page_starts_with)
{
	for (int variant = 0; variant < 4; variant++) {
		struct dat_writer *writer = new_writer((struct dat_machine){.cpus = 2});
		int64_t lost = variant & 1 ? 9 : KSL_LOST_UNCOUNTED;

		/* The count of overwritten events includes those lost in mid-trace. */
		dat_add_text_option(writer, KSL_DAT_CPU_STATS, "CPU: 1\nentries: 0\noverrun: 9\n");
		add_notes(writer, (struct dat_event){.cpu = 1, .time = 10}, 2000, 1);
		add_notes(
			writer,
			(struct dat_event){
				.cpu = 1, .time = 5000, .lost = lost, .absolute_time = variant & 2},
			2, 1);

		struct reading reading = read_written(writer);

		assert_one_gap(&reading, (struct ksl_gap){1, 2009, 5000, lost});
		assert_int_equal(reading.events.items[2000].lost, lost);
		assert_int_equal(reading.events.items[2001].lost, 0);
		release_reading(&reading);
	}
}

TEST(an_overwritten_buffer_has_a_gap_up_to_its_first_event)
{
	for (int marked = 0; marked < 2; marked++) {
		struct dat_writer *writer = new_writer((struct dat_machine){.cpus = 2});
		int instance = dat_add_buffer(writer, "full", NULL, 0);

		dat_add_text_option(writer, KSL_DAT_CPU_STATS, "CPU: 1\noverrun: 0\n");
		dat_add_text_option(writer, KSL_DAT_CPU_STATS, "\nBuffer: full\n\n");
		dat_add_text_option(writer, KSL_DAT_CPU_STATS,
				    "CPU: 1\noverrun: 70\ncommit overrun: 0\n");
		add_note(writer, (struct dat_event){.cpu = 1, .time = 10}, 0);
		add_note(
			writer,
			(struct dat_event){
				.cpu = 1, .buffer = instance, .time = 500, .lost = marked ? 70 : 0},
			0);

		struct reading reading = read_written(writer);

		assert_one_gap(&reading, (struct ksl_gap){1, INT64_MIN, 500, 70});
		release_reading(&reading);
	}
}

TEST(a_recording_with_losses_has_only_those_gaps)
{
	struct reading reading = read_path(TEST_TRACES "/lost-events.dat");

	assert_int_equal(reading.gaps.count, 12);
	assert_false(reading.damaged);
	release_reading(&reading);
}

TEST(a_buffer_with_another_clock_is_left_out)
{
	for (size_t i = 0; i < 2; i++) {
		struct dat_writer *writer = new_writer(containers[i]);
		int mono = dat_add_buffer(writer, "a", "mono", 0);
		int counter = dat_add_buffer(writer, "b", "counter", 0);

		add_note(writer, (struct dat_event){.buffer = mono, .time = 10}, 0);
		add_note(writer, (struct dat_event){.buffer = counter, .time = 1}, 0);

		struct reading reading = read_written(writer);

		assert_string_equal(reading.trace->clock, "mono");
		assert_int_equal(reading.events.count, 1);
		assert_true(reading.damaged);
		assert_contains(
			ksl_buffer_string(&reading.warnings),
			"buffer 'b' is left out: its clock, counter, cannot be merged with mono");
		release_reading(&reading);
	}
}

TEST(an_instance_that_was_split_off_is_only_mentioned)
{
	static const char option[] = "\0\0\0\0\0\0\0\0gone";
	struct dat_writer *writer = new_writer(containers[0]);

	dat_add_option(writer, KSL_DAT_BUFFER, option, sizeof(option));
	add_note(writer, (struct dat_event){.time = 10}, 0);

	struct reading reading = read_written(writer);

	assert_int_equal(reading.events.count, 1);
	assert_int_equal(reading.gaps.count, 0);
	assert_false(reading.damaged);
	assert_contains(ksl_buffer_string(&reading.warnings), "names buffer 'gone'");
	release_reading(&reading);
}

static bool is_in_gap(const struct reading *reading, const struct ksl_event *event)
{
	for (size_t i = 0; i < reading->gaps.count; i++) {
		struct ksl_gap gap = reading->gaps.items[i];

		if (gap.cpu == event->cpu && gap.start <= event->time && event->time <= gap.end)
			return true;
	}
	return false;
}

static struct ksl_map index_events(const struct reading *reading)
{
	struct ksl_map events = {0};

	for (size_t i = 0; i < reading->events.count; i++) {
		const struct ksl_event *event = &reading->events.items[i];
		int64_t key[] = {event->time,
				 (int64_t)event->pid << 32 | event->buffer << 16 | event->cpu};

		assert_int_not_equal(ksl_map_add(&events, key, sizeof(key)), KSL_MAP_NONE);
	}
	return events;
}

/* `part` has no event that `whole` lacks, and a gap and a warning for each that it lacks itself. */
static void assert_accounted_for(const struct reading *whole, const struct reading *part)
{
	struct ksl_map all = index_events(whole), found = index_events(part);
	size_t shared = 0;

	for (uint32_t i = 0; i < all.count; i++) {
		struct ksl_text key = ksl_map_key_of(ksl_map_value(&all, i));
		int64_t numbers[2];

		memcpy(numbers, key.bytes, sizeof(numbers));

		struct ksl_event event = {.time = numbers[0], .cpu = (int16_t)numbers[1]};

		if (ksl_map_find(&found, key.bytes, key.length) != KSL_MAP_NONE)
			shared++;
		else if (!is_in_gap(part, &event) || !part->damaged)
			fail_msg("the event at %" PRId64 " on CPU %d vanished", event.time,
				 event.cpu);
	}
	assert_int_equal(shared, found.count);
	ksl_map_release(&all);
	ksl_map_release(&found);
}

/* Two buffers and three CPUs, of which CPU 1 of the first is empty. */
static struct ksl_buffer make_trace(struct dat_machine machine, int events)
{
	machine.cpus = 3;
	machine.symbols = "ffff1000 T first\nffff2000 t second\n";
	machine.strings = "0x10 : \"%s %*d %pS\\n\"\n";
	machine.task_names = "1 init\n";

	struct dat_writer *writer = new_writer(machine);
	int instance = dat_add_buffer(writer, "second", NULL, 0);
	int bprint = dat_add_format(writer, "ftrace", "bprint",
				    FIELD("unsigned long ip", 8, 8, 0)
					    FIELD("const char * fmt", 16, 8, 0)
						    FIELD("u32 buf[]", 24, 0, 0),
				    "\"%ps: %s\", (void *)REC->ip, REC->fmt");

	dat_add_text_option(writer, KSL_DAT_CPU_STATS, "CPU: 1\nentries: 0\nread events: 0\n");
	dat_add_text_option(writer, KSL_DAT_CPU_STATS, "\nBuffer: second\n\n");
	dat_add_event(
		writer, (struct dat_event){.id = bprint, .time = 9 * SECOND},
		DAT_VALUES({.number = 0xffff1004}, {.number = 0x10},
			   {.text = "abc\0\3\0\0\0\7\0\0\0\0\x20\xff\xff\0\0\0", .length = 20}));
	for (int i = 0; i < 5; i++)
		add_notes(writer,
			  (struct dat_event){.buffer = i < 2 ? 0 : instance,
					     .cpu = i < 2 ? 2 * i : i - 2,
					     .time = 10 * SECOND + (uint64_t)i},
			  events, 1000);
	return dat_finish_bytes(writer);
}

/* Returns how many of the cut files still had events. */
static size_t check_cuts(struct ksl_buffer bytes, size_t from, size_t step)
{
	struct reading whole = read_bytes(bytes.items, bytes.count);
	size_t readable = 0;

	assert_false(whole.damaged);
	for (size_t size = from; size < bytes.count; size += size < 1500 ? 7 : step) {
		struct reading part = read_bytes(bytes.items, size);

		if (part.events.count > 0)
			assert_accounted_for(&whole, &part);
		else if (part.trace)
			assert_true(part.damaged);
		else
			assert_contains(part.error.message, "cut short");
		readable += part.events.count > 0;
		release_reading(&part);
	}
	release_reading(&whole);
	ksl_buffer_release(&bytes);
	return readable;
}

TEST(a_cut_file_gives_its_readable_part)
{
	for (size_t i = 0; i < KSL_LENGTH(containers); i++)
		assert_true(check_cuts(make_trace(containers[i], 600), 10, i < 2 ? 2039 : 311) >
			    60);
}

TEST(a_cut_recording_gives_its_readable_part)
{
	assert_true(check_cuts(load_file(TEST_TRACES "/instances.dat"), 950000, 397) > 60);
	assert_true(check_cuts(load_file(EXAMPLE_TRACES "/rt-before.dat"), 900000, 150001) >= 3);
}

TEST(a_file_that_lacks_only_its_last_options_keeps_every_event)
{
	for (size_t i = 1; i < KSL_LENGTH(containers); i++) {
		struct ksl_buffer bytes = make_trace(containers[i], 600);
		struct reading reading = read_bytes(bytes.items, bytes.count - 60);

		assert_int_equal(reading.events.count, 5 * 600 + 1);
		assert_int_equal(reading.gaps.count, 0);
		assert_contains(ksl_buffer_string(&reading.warnings), "cut short");
		release_reading(&reading);
		ksl_buffer_release(&bytes);
	}
}

static void check_damage(struct dat_machine machine, size_t at, const char *scribble, size_t length,
			 const char *warning)
{
	struct ksl_buffer bytes = make_trace(machine, 1500);
	struct reading whole = read_bytes(bytes.items, bytes.count);

	memcpy(bytes.items + at, scribble, length);

	struct reading part = read_bytes(bytes.items, bytes.count);

	assert_contains(ksl_buffer_string(&part.warnings), warning);
	assert_accounted_for(&whole, &part);
	assert_int_equal(part.gaps.count, 1);
	assert_true(part.gaps.items[0].end < INT64_MAX);
	release_reading(&whole);
	release_reading(&part);
	ksl_buffer_release(&bytes);
}

TEST(damage_costs_only_its_record_page_or_block)
{
	static const char hole[PAGE];
	struct dat_machine plain = containers[0];

	check_damage(plain, 3 * PAGE + 8, "\xff\xff", 2, "the header of a page is damaged");
	check_damage(plain, 3 * PAGE, hole, PAGE, "the header of a page is damaged");
	check_damage(plain, 3 * PAGE + 6, "\x01", 1, "the time of a page is damaged");
	check_damage(plain, 3 * PAGE + 4, "\0", 1, "the time of a page is damaged");
	check_damage(plain, PAGE + 16, "\0\0\0\0\xff\xff\xff\xff", 8, "a page is damaged");
	check_damage(plain, PAGE + 20, "\x63", 1, "fit none of the file's event formats");
	check_damage(containers[2], PAGE + 12, "junk", 4, "a compressed block is damaged");
	check_damage(containers[3], PAGE + 99, "junk", 4, "a compressed block is damaged");
	check_damage(containers[2], PAGE + 8, "\xff\xff\xff\xff", 4, "larger than the limit");
}

TEST(a_time_out_of_range_is_damage)
{
	struct dat_writer *writer = new_writer(containers[0]);

	dat_add_text_option(writer, KSL_DAT_OFFSET, "-100");
	add_note(writer, (struct dat_event){.time = 99}, 0);

	struct reading reading = read_written(writer);

	assert_int_equal(reading.events.count, 0);
	assert_contains(ksl_buffer_string(&reading.warnings), "their time is out of range");
	release_reading(&reading);
}

TEST(a_file_that_shrinks_while_it_is_open_is_damaged)
{
	struct ksl_buffer bytes = make_trace(containers[0], 600);
	struct dat_file file = dat_file_of(bytes.items, bytes.count);
	struct ksl_trace *trace = ksl_trace_open(file.path, NULL);

	assert_int_equal(ftruncate(file.fd, PAGE), 0);

	struct ksl_cursor *cursor = ksl_cursor_open(trace, NULL);

	assert_null(ksl_cursor_next(cursor));
	assert_contains(ksl_cursor_damage(cursor), "has shrunk");
	ksl_cursor_close(cursor);
	ksl_trace_close(trace);
	dat_file_close(file);
	ksl_buffer_release(&bytes);
}

static void scribble(struct ksl_buffer *bytes, uint64_t *seed)
{
	static const uint8_t edges[] = {0, 1, 0x7f, 0x80, 0xff, '9', '\n', '%'};
	/* The header, the last options and the starts of pages are where most can go wrong. */
	size_t places[] = {random_below(seed, 1800), bytes->count - 1 - random_below(seed, 150),
			   random_below(seed, bytes->count / PAGE) * PAGE + random_below(seed, 64),
			   random_below(seed, bytes->count)};
	size_t at = places[random_below(seed, KSL_LENGTH(places))];

	for (size_t end = at + 1 + random_below(seed, 4); at < KSL_MIN(end, bytes->count); at++)
		bytes->items[at] =
			(char)(random_below(seed, 2) ? edges[random_below(seed, sizeof(edges))]
						     : random_below(seed, 256));
}

TEST(scribbles_give_an_error_or_events_within_bounds)
{
	size_t refused = 0, damaged = 0;

	for (uint64_t round = 0; round < 3000; round++) {
		struct ksl_buffer bytes = make_trace(containers[round % 4], 60);
		uint64_t seed = round;

		for (uint64_t left = 1 + round % 3; left > 0; left--)
			scribble(&bytes, &seed);

		struct reading reading = read_bytes(bytes.items, bytes.count);

		for (size_t i = 0; i < reading.events.count; i++) {
			const struct ksl_event *event = &reading.events.items[i];

			assert_in_range(event->time, 0, INT64_MAX - 1);
			assert_in_range(event->cpu, 0, reading.trace->cpus - 1);
			assert_true(event->buffer < ksl_trace_buffer_count(reading.trace));
			assert_true(event->size >= event->type->fixed_size);
		}
		assert_true(reading.trace || *reading.error.message);
		refused += !reading.trace;
		damaged += reading.damaged;
		release_reading(&reading);
		ksl_buffer_release(&bytes);
	}
	assert_true(refused > 100 && damaged > 100);
}

/* One CPU, with enough pages for several batches. */
static struct ksl_buffer make_long_trace(struct dat_machine machine, const char *statistics)
{
	struct dat_writer *writer = new_writer(machine);

	dat_add_text_option(writer, KSL_DAT_CPU_STATS, statistics);
	add_notes(writer, (struct dat_event){.time = 10 * SECOND}, 1600, 1000);
	return dat_finish_bytes(writer);
}

TEST(a_damaged_time_is_found_in_any_page)
{
	struct ksl_buffer bytes = make_long_trace(
		containers[0], "CPU: 0\noldest event ts: 10.001600\nnow ts: 10.500000\n");
	struct reading whole = read_bytes(bytes.items, bytes.count);

	assert_true(bytes.count > 34 * PAGE);
	for (size_t at = PAGE + 5; at < bytes.count; at += PAGE) {
		bytes.items[at] ^= 1;

		struct reading part = read_bytes(bytes.items, bytes.count);

		assert_contains(ksl_buffer_string(&part.warnings), "the time of a page is damaged");
		assert_accounted_for(&whole, &part);
		release_reading(&part);
		bytes.items[at] ^= 1;
	}
	release_reading(&whole);
	ksl_buffer_release(&bytes);
}

TEST(long_pauses_and_a_reboot_are_no_damage)
{
	static const char *const statistics[] = {
		"CPU: 0\noldest event ts: 9000.000000\nnow ts: 16000.500000\n",
		"CPU: 0\noldest event ts: 16000.000000\nnow ts: 15990.000000\n"};

	for (size_t i = 0; i < KSL_LENGTH(statistics); i++) {
		struct dat_writer *writer = new_writer(containers[0]);

		dat_add_text_option(writer, KSL_DAT_CPU_STATS, statistics[i]);
		add_notes(writer, (struct dat_event){.time = 10 * SECOND}, 1599, 10 * SECOND);
		add_note(writer, (struct dat_event){.time = 16000 * SECOND, .lost = 1}, 0);

		struct reading reading = read_written(writer);

		assert_int_equal(reading.events.count, 1600);
		assert_false(reading.damaged);
		release_reading(&reading);
	}
}

TEST(erased_flash_is_no_time_stamp)
{
	char erased[PAGE - 16];

	memset(erased, 0xff, sizeof(erased));
	check_damage(containers[0], 3 * PAGE + 16, erased, sizeof(erased), "a page is damaged");
}

static char *find(struct ksl_buffer bytes, const char *part, size_t length)
{
	char *found = memmem(bytes.items, bytes.count, part, length);

	assert_non_null(found);
	return found;
}

TEST(events_that_the_lists_leave_out_are_damage)
{
	for (int fault = 0; fault < 3; fault++) {
		struct dat_writer *writer =
			new_writer((struct dat_machine){.version = 6, .cpus = 2});
		int instance = dat_add_buffer(writer, "other", NULL, 0);

		dat_add_text_option(writer, KSL_DAT_CPU_STATS,
				    "CPU: 1\nentries: 0\nread events: 99\n");
		dat_add_text_option(writer, KSL_DAT_CPU_STATS,
				    "\nBuffer: other\n\nCPU: 0\nentries: 99\n");
		add_notes(writer, (struct dat_event){.time = 10}, 99, 1);
		add_notes(writer, (struct dat_event){.time = 10, .cpu = 1}, 99, 1);
		add_notes(writer, (struct dat_event){.time = 10, .buffer = instance}, 99, 1);

		struct ksl_buffer bytes = dat_finish_bytes(writer);
		struct reading whole = read_bytes(bytes.items, bytes.count);
		char *sizes = find(bytes, "flyrecord", 10) + 10 + 8;

		assert_string_equal(ksl_buffer_string(&whole.warnings), "");
		if (fault == 0)
			sizes[1] = PAGE >> 8;
		else if (fault == 1)
			sizes[16 + 1] = 0;
		else
			find(bytes, "other", 6)[-14] = 99; /* the id of its option */

		struct reading part = read_bytes(bytes.items, bytes.count);

		assert_contains(ksl_buffer_string(&part.warnings), "leaves out");
		assert_accounted_for(&whole, &part);
		release_reading(&whole);
		release_reading(&part);
		ksl_buffer_release(&bytes);
	}
}

TEST(statistics_of_events_that_were_not_saved_are_no_damage)
{
	for (size_t i = 0; i < KSL_LENGTH(containers); i++) {
		struct ksl_buffer bytes = make_long_trace(
			containers[i], "CPU: 1\nentries: 5\nBuffer: gone\nCPU: 0\nentries: 5\n");
		struct reading reading = read_bytes(bytes.items, bytes.count);

		assert_contains(ksl_buffer_string(&reading.warnings),
				"on CPU 1, but the file holds none");
		assert_contains(ksl_buffer_string(&reading.warnings), "of buffer 'gone', but");
		assert_false(reading.damaged);
		assert_int_equal(reading.gaps.count, 0);
		release_reading(&reading);
		ksl_buffer_release(&bytes);
	}
}

TEST(a_file_unpacks_only_so_far)
{
	struct dat_machine machine = containers[2];
	char *names = calloc(2 * KSL_UNPACK_ALLOWANCE + 1, 1);

	machine.task_names = memset(names, '\n', 2 * KSL_UNPACK_ALLOWANCE);

	struct reading reading = read_written(new_writer(machine));

	assert_contains(ksl_buffer_string(&reading.warnings), "over 1,000 times its size");
	release_reading(&reading);
	free(names);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(lost_events_leave_a_gap_whatever_their_page_starts_with),
		cmocka_unit_test(an_overwritten_buffer_has_a_gap_up_to_its_first_event),
		cmocka_unit_test(a_recording_with_losses_has_only_those_gaps),
		cmocka_unit_test(a_buffer_with_another_clock_is_left_out),
		cmocka_unit_test(an_instance_that_was_split_off_is_only_mentioned),
		cmocka_unit_test(a_cut_file_gives_its_readable_part),
		cmocka_unit_test(a_cut_recording_gives_its_readable_part),
		cmocka_unit_test(a_file_that_lacks_only_its_last_options_keeps_every_event),
		cmocka_unit_test(damage_costs_only_its_record_page_or_block),
		cmocka_unit_test(a_time_out_of_range_is_damage),
		cmocka_unit_test(a_file_that_shrinks_while_it_is_open_is_damaged),
		cmocka_unit_test(scribbles_give_an_error_or_events_within_bounds),
		cmocka_unit_test(a_damaged_time_is_found_in_any_page),
		cmocka_unit_test(long_pauses_and_a_reboot_are_no_damage),
		cmocka_unit_test(erased_flash_is_no_time_stamp),
		cmocka_unit_test(events_that_the_lists_leave_out_are_damage),
		cmocka_unit_test(statistics_of_events_that_were_not_saved_are_no_damage),
		cmocka_unit_test(a_file_unpacks_only_so_far),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
