// SPDX-License-Identifier: LGPL-2.1-only

/* Fields, symbols and trace_printk(), seen through the lines that events print as. */
#include "tests/readers/samples.h"
#include "tests/support/testing.h"

#define SYMBOLS                                                                                    \
	"c0002000 t second\nc0001000 T first\nc0001000 t alias\nc0001800 t $a\n"                   \
	"c0001900 A absolute\nc0003000 t in_module\t[module]\n"

static void assert_lines(struct dat_writer *writer, const char *expected)
{
	struct reading reading = read_written(writer);

	assert_string_equal(ksl_buffer_string(&reading.warnings), "");
	assert_string_equal(ksl_buffer_string(&reading.lines), expected);
	release_reading(&reading);
}

static void add(struct dat_writer *writer, int id, const struct dat_value *values)
{
	dat_add_event(writer, (struct dat_event){.id = id, .time = 1}, values);
}

TEST(every_kind_of_field_in_either_byte_order)
{
	static const char fields[] =
		"field:s8 tiny; offset:8; size:1; signed:1;\n"
		"field:u16 mask; offset:10; size:2; signed:0;\n"
		"field:dev_t dev; offset:12; size:4; signed:0;\n"
		"field:char comm[TASK_COMM_LEN]; offset:16; size:8; signed:0;\n"
		"field:short pair[2]; offset:24; size:4; signed:1;\n"
		"field:__data_loc char[] name; offset:28; size:4; signed:0;\n"
		"field:__rel_loc char[] near; offset:32; size:4; signed:0;\n"
		"field:__data_loc u16[] list; offset:36; size:4; signed:0;\n"
		"field:struct x * where; offset:40; size:8; signed:0;\n"
		"field:u32 shifted; offset:48; size:4; signed:0;\n";

	for (int big = 0; big < 2; big++) {
		struct dat_writer *writer = dat_new((struct dat_machine){.big_endian = big});
		int id = dat_add_format(
			writer, "test", "all", fields,
			"\"%*d%% %s, \\\"%04x\\\" %x\", 2, REC->tiny, f(1, \",(\"), (int)REC->mask, REC->shifted >> 1");

		add(writer, id,
		    DAT_VALUES({.number = -3}, {.number = 0xbeef}, {.number = 8 << 20 | 1},
			       {.text = "a b"},
			       {.text = big ? "\xff\xfe\0\x07" : "\xfe\xff\x07\0", .length = 4},
			       {.text = "far"}, {.text = "near"},
			       {.text = big ? "\x01\0" : "\0\x01", .length = 2}, {.number = 0x1234},
			       {.number = 20}));
		assert_lines(
			writer,
			"tiny=-3 mask=0xbeef dev=8:1 comm=a b pair=[-2, 7] name=far near=near list=[256] where=0x1234 shifted=20\n");
	}
}

TEST(addresses_of_code_and_of_constant_strings_have_names)
{
	static const char fields[] = "field:void * function; offset:8; size:4; signed:0;\n"
				     "field:u32 printed; offset:12; size:4; signed:0;\n"
				     "field:const char * why; offset:16; size:4; signed:0;\n";

	for (size_t i = 0; i < KSL_LENGTH(containers); i++) {
		struct dat_machine machine = containers[i];

		machine.long_size = 4;
		machine.symbols = SYMBOLS;
		machine.strings = "0xc0001500 : \"Timer\"\n";

		struct dat_writer *writer = dat_new(machine);
		int id = dat_add_format(writer, "test", "call", fields,
					"\"%pS (%s)\", (void *)REC->printed, REC->why");

		add(writer, id,
		    DAT_VALUES({.number = 0xc0001000}, {.number = 0xc0001a00},
			       {.number = 0xc0001500}));
		add(writer, id,
		    DAT_VALUES({.number = 0xc0003000}, {.number = 0xc0000fff},
			       {.number = 0xd0000000}));
		assert_lines(writer, "function=first printed=first+0xa00 why=Timer\n"
				     "function=in_module printed=0xc0000fff why=0xd0000000\n");
	}
}

TEST(hidden_addresses_name_nothing)
{
	struct dat_writer *writer = dat_new(
		(struct dat_machine){.symbols = "0000000000000000 T a\n0000000000000000 T b\n"});

	add(writer,
	    dat_add_format(writer, "test", "call", FIELD("void * function", 8, 8, 0), "\"\""),
	    DAT_VALUES({.number = 16}));
	assert_lines(writer, "function=0x10\n");
}

TEST(a_stack_has_as_many_entries_as_its_record)
{
	struct dat_writer *writer = dat_new((struct dat_machine){.long_size = 4});
	int id = dat_add_format(writer, "ftrace", "kernel_stack",
				FIELD("unsigned long caller[8]", 8, 32, 0), "\"\"");
	static const char stack[48];

	add(writer, id, DAT_VALUES({.text = stack, .length = 8}));
	add(writer, id, DAT_VALUES({.text = stack, .length = 48}));

	struct reading reading = read_written(writer);
	struct ksl_cursor *cursor = ksl_cursor_open(reading.trace, NULL);
	const struct ksl_field *caller = ksl_type_field(ksl_trace_type(reading.trace, 0), 0);

	assert_int_equal(ksl_event_array_length(ksl_cursor_next(cursor), caller), 2);
	assert_int_equal(ksl_event_array_length(ksl_cursor_next(cursor), caller), 12);
	ksl_cursor_close(cursor);
	release_reading(&reading);
}

TEST(task_states_follow_the_print_format)
{
	struct dat_writer *writer = dat_new((struct dat_machine){0});
	int id = dat_add_format(
		writer, "sched", "sched_switch", FIELD("long prev_state", 8, 8, 1),
		"\"prev_state=%s%s\", REC->prev_state & (1024-1) ? __print_flags(REC->prev_state & (1024-1), \"|\", { 1, \"S\"} , { 2, \"D\" }, { 128, \"K\" }) : \"R\", REC->prev_state & 1024 ? \"+\" : \"\"");

	add(writer, id, DAT_VALUES({.number = 1024}));
	add(writer, id, DAT_VALUES({.number = 130}));
	assert_lines(writer, "prev_state=R+\nprev_state=D|K\n");
}

static void assert_printed(const char *uname, const char *format, struct ksl_text arguments,
			   const char *expected)
{
	char strings[256];

	snprintf(strings, sizeof(strings), "0x10 : \"%s\"\n", format);

	struct dat_writer *writer = dat_new((struct dat_machine){
		.long_size = 4, .uname = uname, .symbols = SYMBOLS, .strings = strings});
	int id = dat_add_format(writer, "ftrace", arguments.bytes ? "bprint" : "bputs",
				arguments.bytes ? FIELD("unsigned long ip", 8, 4, 0)
							  FIELD("const char * fmt", 12, 4, 0)
								  FIELD("u32 buf", 16, 0, 0)
						: FIELD("unsigned long ip", 8, 4, 0)
							  FIELD("const char * str", 12, 4, 0),
				"\"\"");

	add(writer, id,
	    DAT_VALUES({.number = 0xc0002004}, {.number = 0x10},
		       {.text = arguments.bytes, .length = arguments.length}));
	assert_lines(writer, expected);
}

#define PACKED(bytes) ((struct ksl_text){bytes, sizeof(bytes) - 1})

TEST(trace_printk_shows_its_text)
{
	assert_printed(NULL, "100%d \\\"sure\\\"\\n", (struct ksl_text){0},
		       "second: 100%d \"sure\"\n");
	assert_printed(NULL, "%d|%5u|%-4x|%#06x|%+d%%\\n",
		       PACKED("\xfe\xff\xff\xff\x07\0\0\0\xab\0\0\0\x0c\0\0\0\x01\0\0\0"),
		       "second: -2|    7|ab  |0x000c|+1%\n");
	assert_printed(NULL, "%s %c %hd %lld %*.2s.",
		       PACKED("a\0x\0\xff\xff\0\0\0\0\0\0\x01\0\0\0\x04\0\0\0long\0"),
		       "second: a x -1 4294967296   lo.\n");
	assert_printed(NULL, "%ps %pS %p %pI4",
		       PACKED("\x04\x10\0\xc0\x04\x10\0\xc0\x09\0\0\0"
			      "1.2.3.4\0"),
		       "second: first first+0x4 0x9 1.2.3.4\n");
	assert_printed("Linux old 4.4.0 armv7l", "%pI4", PACKED("\x09\0\0\0"), "second: 0x9\n");
	assert_printed(NULL, "a\\nb %s", PACKED("\x1b[m\0"), "second: a\\x0ab \\x1b[m\n");
}

TEST(trace_printk_with_damaged_arguments_shows_what_it_can)
{
	assert_printed(NULL, "%d and %d", PACKED("\x01\0\0\0"), "second: 1 and [unreadable]\n");
	assert_printed(NULL, "is %s", PACKED("none"), "second: is [unreadable]\n");
	assert_printed(NULL, "%n", PACKED("\x01\0\0\0"), "second: [unreadable]\n");
	assert_printed(NULL, "ends in %", PACKED("\x01\0\0\0"), "second: ends in [unreadable]\n");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(every_kind_of_field_in_either_byte_order),
		cmocka_unit_test(addresses_of_code_and_of_constant_strings_have_names),
		cmocka_unit_test(hidden_addresses_name_nothing),
		cmocka_unit_test(a_stack_has_as_many_entries_as_its_record),
		cmocka_unit_test(task_states_follow_the_print_format),
		cmocka_unit_test(trace_printk_shows_its_text),
		cmocka_unit_test(trace_printk_with_damaged_arguments_shows_what_it_can),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
