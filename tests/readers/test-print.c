// SPDX-License-Identifier: LGPL-2.1-only

/* Events as the kernel prints them, and the names of values in pairs. */
#include "tests/readers/samples.h"
#include "tests/support/testing.h"

#include <stdlib.h>

#define FIELDS                                                                                     \
	FIELD("int n", 8, 4, 1)                                                                    \
	FIELD("u32 bits", 12, 4, 0)                                                                \
	FIELD("u8 raw[4]", 16, 4, 0)                                                               \
	FIELD("__data_loc char[] name", 20, 4, 1) FIELD("void * where", 24, 8, 0)
#define RAW "n=-7 bits=11 raw=[0xa, 0x0, 0x0, 0x1] name=eth0 where=0xc0001004"

static void assert_prints(const char *format, const char *expected)
{
	for (int big = 0; big < 2; big++) {
		struct dat_writer *writer =
			dat_new((struct dat_machine){.big_endian = big,
						     .symbols = "c0001000 T first\n",
						     .strings = "0x10 : \"constant\"\n"});

		dat_add_event(writer,
			      (struct dat_event){
				      .id = dat_add_format(writer, "test", "e", FIELDS, format),
				      .time = 1},
			      DAT_VALUES({.number = -7}, {.number = 11},
					 {.text = "\n\0\0\1", .length = 4}, {.text = "eth0"},
					 {.number = 0xc0001004}));

		struct dat_file file = dat_finish(writer);
		struct ksl_trace *trace = ksl_trace_open(file.path, NULL);
		struct ksl_cursor *cursor = ksl_cursor_open(trace, NULL);

		assert_non_null(ksl_cursor_next(cursor));

		/* A format that prints a field in hex changes how name=value shows it. */
		char *raw = strdup(ksl_cursor_describe(cursor).bytes);

		assert_string_equal(ksl_cursor_print(cursor).bytes, expected ? expected : raw);
		free(raw);
		ksl_cursor_close(cursor);
		ksl_trace_close(trace);
		dat_file_close(file);
	}
}

static void assert_falls_back(const char *format)
{
	assert_prints(format, NULL);
}

TEST(conversions_are_the_kernels)
{
	assert_prints(
		"\"%d|%u|%04d|%-4x|%#x|%hhu|%c|100%%\\n\", REC->n, REC->n, REC->n, REC->bits, "
		"REC->bits, REC->n, REC->n ? 'y' : 'n'",
		"-7|4294967289|-007|b   |0xb|249|y|100%");
	assert_prints("\"%6s|%-6s|%.*s|\\\"%s\\\"\", __get_str(name), __get_str(name), 2, "
		      "__get_str(name), 16",
		      "  eth0|eth0  |et|\"constant\"");
	assert_prints("\"%p %ps %pS %pI4\", REC->where, REC->where, (void *)REC->where, REC->raw",
		      "0xc0001004 first first+0x4 10.0.0.1");
	assert_prints("\"%s %s %s\", __print_hex(REC->raw, 4), __print_hex_str(REC->raw, 2), "
		      "__print_array(REC->raw, 2, 1)",
		      "0a 00 00 01 0a00 {0xa,0x0}");
	assert_prints("\"a\\tb%s\", REC->raw", "a\\x09b");
}

TEST(tables_name_values)
{
	assert_prints("\"%s %s\", __print_symbolic(REC->n, { 1, \"ONE\" }, { -7, \"MINUS\" }), "
		      "__print_symbolic(REC->bits, { 1, \"ONE\" }, { })",
		      "MINUS 0xb");
	assert_prints("\"%s\", __print_flags(REC->bits, \"|\", { (1 << 1), \"B\" }, { 1, \"A\" }, "
		      "{ 5, \"NO\" })",
		      "B|A|0x8");
	assert_prints("\"%s %s\", __print_symbolic(REC->bits - 2, { RCU_SOFTIRQ, \"RCU\" }), "
		      "__print_flags(REC->bits & 1, \"|\", { 1 << UNKNOWN_BIT, \"WRONG\" })",
		      "RCU 0x1");
}

/* libtraceevent alone gets each of these wrong. */
TEST(expressions_follow_the_rules_of_c)
{
	assert_prints("\"%d %d %d\", REC->bits - 2 - 1, REC->bits * (1 + 2), REC->bits & (4 | 2)",
		      "8 33 2");
	assert_prints("\"%d %d %d %lld\", REC->n < 0, REC->n / 2, (s8)0xff, (long long)REC->n",
		      "1 -3 -1 -7");
	assert_prints("\"%s\", REC->n ? \"a\" : REC->bits ? \"b\" : \"c\"", "a");
	assert_prints("\"%d %d\", 2 * -REC->n + 1, (int)REC->raw[0] + !REC->bits", "15 10");
}

TEST(a_format_that_cannot_be_used_leaves_name_and_value)
{
	static const char *const formats[] = {
		"\"\"",
		"\"%d\", 1 / 0",
		"\"%d\", REC->n % (REC->bits - 11)",
		"\"%d\", REC->n << 99",
		"\"%d\", REC->raw[4]",
		"\"%d\", REC->raw[0][0]",
		"\"%d\", REC->missing",
		"\"%d %d\", REC->n",
		"\"%d\", jiffies - REC->n",
		"\"%d\", unknown(REC->n)",
		"\"%n\", REC->n",
		"\"%s\", __print_symbolic(REC->missing, { 1, \"A\" })",
		"\"%s\", __print_hex(REC->raw, 5000)",
		"\"%s\", __print_array(REC->raw, 1, 0)",
		"\"%pI6\", REC->raw",
		"\"%d\", (((REC->n",
		"\"%d",
	};

	assert_prints("", RAW);
	for (size_t i = 0; i < KSL_LENGTH(formats); i++)
		assert_falls_back(formats[i]);
}

TEST(nesting_has_a_limit)
{
	struct ksl_buffer format = {0};

	ksl_buffer_add_string(&format, "\"%d\", ");
	for (int i = 0; i < 100000; i++)
		ksl_buffer_add_string(&format, "~");
	ksl_buffer_add_string(&format, "REC->n");
	assert_falls_back(ksl_buffer_string(&format));
	ksl_buffer_release(&format);
}

/* ---- Pairs ---- */

/* In the shape of x86's: the names depend on a second field, and flags follow them. */
#define KVM_EXIT_FORMAT                                                                            \
	"\"reason %s%s%s ret=%s\", (REC->isa == 1) ? "                                             \
	"__print_symbolic(REC->exit_reason & 0xffff, { 12, \"HLT\" }, { 49, \"EPT_MISCONFIG\" }) " \
	": __print_symbolic(REC->exit_reason, { 0x078, \"hlt\" }), "                               \
	"(REC->isa == 1 && REC->exit_reason & ~0xffff) ? \" \" : \"\", (REC->isa == 1) ? "         \
	"__print_flags(REC->exit_reason & ~0xffff, \" \", { 0x80000000, \"FAILED\" }) : \"\", "    \
	"REC->ret ? \"handled\" : \"unhandled\""

static struct dat_file kvm_trace(void)
{
	static const int64_t exits[][3] = {
		{12, 1, 1}, {49, 1, 0}, {0x8000000c, 1, 2}, {7, 1, 1}, {0x78, 2, 1}};
	struct dat_writer *writer = dat_new((struct dat_machine){0});
	int leaves = dat_add_format(writer, "kvm", "kvm_exit",
				    FIELD("unsigned int exit_reason", 8, 4, 0)
					    FIELD("u32 isa", 12, 4, 0) FIELD("int ret", 16, 4, 1),
				    KVM_EXIT_FORMAT);
	int enters = dat_add_format(writer, "kvm", "kvm_entry", FIELD("u32 id", 8, 4, 0), "\"\"");

	for (uint64_t i = 0; i < KSL_LENGTH(exits); i++) {
		dat_add_event(writer,
			      (struct dat_event){.id = leaves, .time = 100 * i + 1, .pid = 7},
			      DAT_VALUES({.number = exits[i][0]}, {.number = exits[i][1]},
					 {.number = exits[i][2]}));
		dat_add_event(writer,
			      (struct dat_event){.id = enters, .time = 100 * i + 9, .pid = 7},
			      DAT_VALUES({0}));
	}
	return dat_finish(writer);
}

/* `expected` is the row of each sample, or else the error. */
static void assert_rows(const char *path, const char *definition, const char *expected)
{
	struct ksl_error error = {0};
	struct ksl_trace *trace = ksl_trace_open(path, &error);
	struct ksl_pair *pair = ksl_pair_parse(definition, &error);
	struct ksl_options *options = ksl_options_new();
	struct ksl_buffer rows = {0};

	assert_true(trace && pair && options);
	assert_true(ksl_options_add_pair(options, pair, &error));

	struct ksl_analysis *analysis = ksl_analyse(trace, options, &error);
	const struct ksl_series *series =
		analysis ? ksl_analysis_find_series(analysis, "p", NULL) : NULL;

	if (!ksl_pair_check(pair, trace, &error))
		ksl_buffer_add_string(&rows, error.message);
	for (size_t i = 0; series && i < ksl_series_count(series); i++)
		ksl_buffer_printf(&rows, "%s;", ksl_series_sample(series, i).row);
	assert_string_equal(ksl_buffer_string(&rows), expected);
	ksl_buffer_release(&rows);
	ksl_analysis_free(analysis);
	ksl_options_free(options);
	ksl_pair_free(pair);
	ksl_trace_close(trace);
}

#define KVM_PAIR(filter, field)                                                                    \
	"p: kvm_exit(common_pid) " filter " -> kvm_entry(common_pid) by " field

TEST(rows_have_the_kernels_names)
{
	struct dat_file file = kvm_trace();

	assert_rows(file.path, KVM_PAIR("", "reason"), "HLT;EPT_MISCONFIG;HLT FAILED;7;hlt;");
	assert_rows(file.path, KVM_PAIR("", "exit_reason"), "HLT;EPT_MISCONFIG;HLT FAILED;7;hlt;");
	assert_rows(file.path, KVM_PAIR("", "ret"), "handled;unhandled;2;handled;handled;");
	assert_rows(file.path, KVM_PAIR("", "isa"), "1;1;1;1;2;");
	dat_file_close(file);
}

TEST(filters_take_names_and_numbers)
{
	struct dat_file file = kvm_trace();

	assert_rows(file.path, KVM_PAIR("if reason == HLT", "reason"), "HLT;");
	assert_rows(file.path, KVM_PAIR("if reason == 49", "reason"), "EPT_MISCONFIG;");
	assert_rows(file.path, KVM_PAIR("if exit_reason ~ \"HLT*\"", "reason"), "HLT;HLT FAILED;");
	assert_rows(file.path, KVM_PAIR("if ret != handled", "ret"), "unhandled;2;");
	assert_rows(
		file.path, KVM_PAIR("if reason == HTL", "reason"),
		"reason is a number or a name such as HLT, which 'HTL' is not; did you mean HLT?");
	dat_file_close(file);
}

TEST(text_traces_have_the_same_names)
{
	static const char text[] =
		"# tracer: nop\n"
		" vm-7 [000] .... 1.000001: kvm_exit: vcpu 0 reason HLT rip 0x10 info1 0x0\n"
		" vm-7 [000] .... 1.000002: kvm_entry: vcpu 0, rip 0x10\n"
		" vm-7 [000] ..s. 1.000003: softirq_entry: vec=9 [action=RCU]\n"
		" vm-7 [000] ..s. 1.000004: softirq_exit: vec=9 [action=RCU]\n";
	struct dat_file file = dat_file_of(text, strlen(text));

	assert_rows(file.path, KVM_PAIR("", "reason"), "HLT;");
	assert_rows(file.path, "p: softirq_entry(cpu) if vec == RCU -> softirq_exit(cpu) by vec",
		    "RCU;");
	dat_file_close(file);
}

TEST(recordings_print_as_their_kernel_does)
{
	static const char *const cases[][2] = {
		{TEST_TRACES "/io-mix.dat", "vec=9 [action=RCU]"},
		{TEST_TRACES "/io-mix.dat", "ret=handled"},
		{TEST_TRACES "/perf-sched.data", "prev_state=S ==> next_comm="},
	};

	for (size_t i = 0; i < KSL_LENGTH(cases); i++) {
		struct ksl_trace *trace = ksl_trace_open(cases[i][0], NULL);

		assert_non_null(trace);

		struct ksl_cursor *cursor = ksl_cursor_open(trace, NULL);

		do
			assert_non_null(ksl_cursor_next(cursor));
		while (!strstr(ksl_cursor_print(cursor).bytes, cases[i][1]));
		ksl_cursor_close(cursor);
		ksl_trace_close(trace);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(conversions_are_the_kernels),
		cmocka_unit_test(tables_name_values),
		cmocka_unit_test(expressions_follow_the_rules_of_c),
		cmocka_unit_test(a_format_that_cannot_be_used_leaves_name_and_value),
		cmocka_unit_test(nesting_has_a_limit),
		cmocka_unit_test(rows_have_the_kernels_names),
		cmocka_unit_test(filters_take_names_and_numbers),
		cmocka_unit_test(text_traces_have_the_same_names),
		cmocka_unit_test(recordings_print_as_their_kernel_does),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
