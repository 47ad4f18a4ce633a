// SPDX-License-Identifier: LGPL-2.1-only

/* Names for a perf.data's kernel addresses. */
#include "readers/perf/record.h"
#include "tests/cli/shell.h"
#include "tests/support/perf-writer.h"

#include <linux/perf_event.h>

#define TEXT UINT64_C(0xffffffff99200000)
#define MODULE UINT64_C(0xffffffffc0400000)
#define BUILD_ID "4142434445464748494a4b4c4d4e4f5051525354"
#define CACHED "'[kernel.kallsyms]'/" BUILD_ID
#define ROWS " -m workqueue -f json | grep -oE '\"(0xf|[a-z]+_work)[0-9a-f]*\"' | sort -u | xargs"
#define NAMED "0xffffffffc0402000 disk_work first_work\n"
#define UNNAMED "0xffffffff99200100 0xffffffffc0400040 0xffffffffc0402000\n"

/* Of another boot: `disk` has moved, and `other` lies where the recording has unknown code. */
#define SYMBOLS                                                                                    \
	"0000000000001000 A per_cpu\n"                                                             \
	"ffffffff81000000 T _text\n"                                                               \
	"ffffffff81000100 t first_work\n"                                                          \
	"ffffffff81000200 t second_work\n"                                                         \
	"ffffffff81001234 T _etext\n"                                                              \
	"ffffffffc0700040 t disk_work\t[my_disk]\n"                                                \
	"ffffffffc0700000 t disk_open\t[my_disk]\n"                                                \
	"ffffffffc0402000 t other_work\t[other]\n"

static void add_map(struct perf_writer *writer, const char *name, uint64_t start, uint64_t size)
{
	static const char build_id[] = "\x14\0\0\0ABCDEFGHIJKLMNOPQRST";
	struct ksl_buffer body = {0};

	dat_put(writer->dat, &body, 0, 8);
	dat_put(writer->dat, &body, start, 8);
	dat_put(writer->dat, &body, size, 8);
	dat_put(writer->dat, &body, start, 8);
	ksl_buffer_add(&body, build_id, sizeof(build_id) - 1);
	dat_put(writer->dat, &body, 0, 8);
	ksl_buffer_add(&body, name, strlen(name) + 1);
	while (body.count % 8)
		dat_put(writer->dat, &body, 0, 1);
	dat_put(writer->dat, &writer->data, KSL_PERF_MMAP2, 4);
	dat_put(writer->dat, &writer->data, PERF_RECORD_MISC_KERNEL | 1 << 14, 2);
	dat_put(writer->dat, &writer->data, KSL_PERF_HEADER_SIZE + body.count, 2);
	ksl_buffer_add(&writer->data, body.items, body.count);
	ksl_buffer_release(&body);
}

static void write_files(bool big_endian, bool has_maps)
{
	static const char fields[] = "field:void * work;\toffset:8;\tsize:8;\tsigned:0;\n"
				     "field:void * function;\toffset:16;\tsize:8;\tsigned:0;\n";
	static const char *const events[] = {"workqueue_queue_work", "workqueue_execute_start",
					     "workqueue_execute_end"};
	static const uint64_t functions[] = {TEXT + 0x100, MODULE + 0x40, MODULE + 0x2000};
	struct dat_writer *formats = dat_new((struct dat_machine){.big_endian = big_endian});
	int ids[KSL_LENGTH(events)];
	uint64_t time = 0;

	for (size_t i = 0; i < KSL_LENGTH(events); i++)
		ids[i] = dat_add_format(formats, "workqueue", events[i], fields,
					"\"function %ps\", REC->function");

	struct perf_writer writer = perf_new(formats, (struct perf_style){0});

	if (has_maps) {
		add_map(&writer, "[kernel.kallsyms]_text", TEXT, 0x1234);
		add_map(&writer, "/lib/modules/6.1.0/my-disk.ko.xz", MODULE, 0x4000);
	}
	for (size_t i = 0; i < KSL_LENGTH(functions); i++) {
		for (size_t event = 0; event < KSL_LENGTH(events); event++)
			perf_add_sample(
				&writer,
				(struct dat_event){
					.id = ids[event], .time = time += 1000, .pid = 5},
				DAT_VALUES({.number = 64}, {.number = (int64_t)functions[i]}),
				NULL);
	}

	struct ksl_buffer bytes = perf_finish(&writer);
	struct dat_file file = dat_file_of(bytes.items, bytes.count);

	assert_int_equal(
		shell("cat %s >perf.data; printf '%s' >symbols", file.path, SYMBOLS).status, 0);
	dat_file_close(file);
	ksl_buffer_release(&bytes);
}

TEST(symbols_of_another_boot_are_moved_to_the_recorded_places)
{
	for (int big_endian = 0; big_endian < 2; big_endian++) {
		write_files(big_endian, true);
		assert_string_equal(output_of("kslatency report perf.data" ROWS), UNNAMED);
		assert_string_equal(output_of("kslatency report perf.data --kallsyms symbols" ROWS),
				    NAMED);
	}
	assert_string_equal(output_of("KSLATENCY_KALLSYMS=symbols kslatency report perf.data" ROWS),
			    NAMED);
	assert_contains(output_of("cat symbols | kslatency events perf.data --kallsyms /dev/stdin"),
			"function disk_work");
	assert_contains(shell("kslatency info perf.data --kallsyms symbols").err,
			"from another boot");
}

TEST(the_cache_is_searched_by_build_id)
{
	write_files(false, true);
	output_of("mkdir -p home/.debug/" CACHED " old/'[kernel.kallsyms]'; cp symbols old/" CACHED
		  "; cp symbols home/.debug/" CACHED "/kallsyms");

	struct outcome outcome = shell("HOME=home kslatency report perf.data" ROWS);

	assert_string_equal(outcome.out, NAMED);
	assert_string_equal(outcome.err, "");
	assert_string_equal(output_of("PERF_BUILDID_DIR=old kslatency report perf.data" ROWS),
			    NAMED);
	output_of("sed -Ei 's/^[0-9a-f]+/0000000000000000/' old/" CACHED);
	outcome = shell("PERF_BUILDID_DIR=old kslatency report perf.data" ROWS);
	assert_string_equal(outcome.out, UNNAMED);
	assert_contains(outcome.err, "all its addresses are 0");
}

TEST(a_recording_s_header_gives_its_build_id)
{
	output_of(
		"mkdir -p '[kernel.kallsyms]'; echo junk >'[kernel.kallsyms]'/8fddfbc7b55d85bd726e91699b31380df514499c");
	assert_contains(
		shell("PERF_BUILDID_DIR=. kslatency info " TEST_TRACES "/perf-sched.data").err,
		"499c: line 1 is not");
}

TEST(call_chains_get_names)
{
	output_of(
		"printf 'ffffffff81000000 T _text\\nffffffff810df000 T waker\\nffffffff81e01d32 T _etext\\n' >symbols");
	assert_contains(output_of("kslatency events --kallsyms symbols " TEST_TRACES
				  "/perf-zstd-callchains.data"),
			"callchain=[waker+0x");
}

/* Functions are made to begin 4 or 5 bytes before the frames of the first stack. */
TEST(call_chains_reveal_another_build_of_the_same_size)
{
	output_of(
		"kslatency events --raw " TEST_TRACES "/perf-zstd-callchains.data >events; "
		"grep -m1 -o 'callchain=.*' events | grep -oE '0x[0-9a-f]+' | sed -n 1,3p >frames");
	for (int offset = 4; offset <= 5; offset++) {
		struct outcome outcome = shell(
			"{ printf 'ffffffff99200000 T _text\\nffffffff9a000000 T asm_exc_page_fault\\n"
			"ffffffff9a001d32 T _etext\\n'; while read -r frame; do printf '%%x t f\\n' "
			"$((frame - %d)); done <frames; } >symbols; kslatency info --kallsyms symbols %s",
			offset, TEST_TRACES "/perf-zstd-callchains.data");

		assert_int_equal(outcome.status, offset == 4 ? 2 : 0);
		assert_int_equal(strstr(outcome.err, "follows no call") != NULL, offset == 4);
	}
}

TEST(symbols_that_would_give_wrong_names_are_refused)
{
	static const char *const changes[][2] = {
		{"s/^[0-9a-f]+/0000000000000000/", "all its addresses are 0"},
		{"d", "the file is empty"},
		{"3s/^/?/", "line 3 is not"},
		{"/_text/d", "it lacks _text"},
		{"s/81001234/81001334/", "size is 0x1234"},
		{"s/81000100/810000f0/", "a function at 0xffffffff99200100"},
		{"s/c0700040/c0700030/", "a function at 0xffffffffc0400040"},
	};

	write_files(false, true);
	for (size_t i = 0; i < KSL_LENGTH(changes); i++) {
		assert_int_equal(shell("sed -E '%s' symbols >changed", changes[i][0]).status, 0);
		assert_refused("kslatency report perf.data --kallsyms changed", changes[i][1]);
	}
	assert_refused("kslatency report perf.data --kallsyms absent", "absent: No such file");
	assert_refused(
		"kslatency report perf.data --kallsyms '[kernel.kallsyms]'/8fddfbc7b55d85bd726e91699b31380df514499c/kallsyms",
		"has the build id " BUILD_ID);
	assert_refused("kslatency report perf.data --kallsyms symbols -o symbols", "symbols");
}

TEST(what_cannot_be_checked_or_used_gets_a_warning)
{
	write_files(false, false);
	assert_contains(shell("kslatency info perf.data --kallsyms symbols").err,
			"does not tell where the kernel lay");
	assert_contains(shell("kslatency info $MIX --kallsyms symbols").err,
			"only a perf.data takes one");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(symbols_of_another_boot_are_moved_to_the_recorded_places),
		cmocka_unit_test(the_cache_is_searched_by_build_id),
		cmocka_unit_test(a_recording_s_header_gives_its_build_id),
		cmocka_unit_test(call_chains_get_names),
		cmocka_unit_test(call_chains_reveal_another_build_of_the_same_size),
		cmocka_unit_test(symbols_that_would_give_wrong_names_are_refused),
		cmocka_unit_test(what_cannot_be_checked_or_used_gets_a_warning),
	};

	return RUN_IN_SHELL(tests);
}
