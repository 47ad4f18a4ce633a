// SPDX-License-Identifier: LGPL-2.1-only

/* A persistent buffer that was saved after a reboot. */
#include "tests/readers/samples.h"
#include "tests/support/testing.h"

#include <unistd.h>

#define RECORDED MORE_TRACES "/../cases/last-boot.dat"
#define OLD_PLACES "boot:81001000\t[kernel]\nc0000000\tgone\n"

static const struct dat_machine machine = {
	.symbols = "81000000 T _text\n81000100 t first\n81001100 t second\n81002000 T _etext\n"
		   "c0000000 t newcomer\t[other]\n",
	.strings = "0x81000500 : \"reason\"\n"};

/* The top buffer has `current` events, and the persistent one an event for each address. */
static struct reading read_calls(uint16_t option, const char *text, int current)
{
	static const int64_t addresses[] = {0x81001100, 0x81002100, 0x81001500, 0xc0000010,
					    0x81004000};
	struct dat_writer *writer = dat_new(machine);
	int id = dat_add_format(writer, "test", "call", FIELD("void * function", 8, 8, 0),
				"\"%ps\", REC->function");
	int buffer = dat_add_buffer(writer, "boot", NULL, 0);

	dat_add_text_option(writer, option, text);
	for (int i = 0; i < current; i++)
		dat_add_event(writer, (struct dat_event){.id = id, .time = 5},
			      DAT_VALUES({.number = addresses[0]}));
	for (size_t i = 0; i < KSL_LENGTH(addresses); i++)
		dat_add_event(writer,
			      (struct dat_event){.id = id, .buffer = buffer, .time = 10 + i},
			      DAT_VALUES({.number = addresses[i]}));
	return read_written(writer);
}

TEST(names_are_those_of_the_boot_that_was_recorded)
{
	struct reading reading = read_calls(KSL_DAT_LAST_BOOT, OLD_PLACES, 0);

	assert_string_equal(ksl_buffer_string(&reading.lines),
			    "function=first\nfunction=second\nfunction=reason\n"
			    "function=0xc0000010\nfunction=0x81004000\n");
	assert_false(ksl_dat_suits_libtracecmd(reading.trace));
	release_reading(&reading);
}

TEST(without_the_old_places_there_are_no_names)
{
	struct reading reading = read_calls(
		KSL_DAT_CPU_STATS, "Buffer: boot\nCPU: 0\noldest event ts: 90.0\nnow ts: 5.0\n", 0);

	assert_contains(ksl_buffer_string(&reading.lines), "function=0x81001100\n");
	assert_contains(ksl_buffer_string(&reading.warnings), "from an earlier boot");
	release_reading(&reading);
}

TEST(two_boots_are_not_merged)
{
	struct reading reading = read_calls(KSL_DAT_LAST_BOOT, OLD_PLACES, 1);

	assert_string_equal(ksl_buffer_string(&reading.lines), "function=second\n");
	assert_true(reading.lacks_events);
	release_reading(&reading);
}

TEST(a_recording_has_the_names_of_the_kernel_and_its_modules)
{
	if (access(RECORDED, R_OK) != 0)
		skip();

	struct reading reading = read_path(RECORDED);
	const char *lines = ksl_buffer_string(&reading.lines);

	assert_contains(lines, "function=wb_workfn\n");
	assert_contains(lines, "function=netfs_free_request\n");
	assert_null(strstr(lines, "function=0x"));
	release_reading(&reading);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(names_are_those_of_the_boot_that_was_recorded),
		cmocka_unit_test(without_the_old_places_there_are_no_names),
		cmocka_unit_test(two_boots_are_not_merged),
		cmocka_unit_test(a_recording_has_the_names_of_the_kernel_and_its_modules),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
