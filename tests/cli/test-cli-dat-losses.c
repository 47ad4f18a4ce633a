// SPDX-License-Identifier: LGPL-2.1-only

/* What the kernel's statistics in a trace.dat mean for a budget. */
#include "libcore/base/array.h"
#include "readers/tracedat/file.h"
#include "tests/cli/shell.h"
#include "tests/support/dat-writer.h"

static int check(const char *statistics, const char *options)
{
	struct dat_writer *writer = dat_new((struct dat_machine){.cpus = 2});
	const char *fields = "field:unsigned int vec;\toffset:8;\tsize:4;\tsigned:0;\n";
	int entry = dat_add_format(writer, "irq", "softirq_entry", fields, "\"\"");
	int leave = dat_add_format(writer, "irq", "softirq_exit", fields, "\"\"");

	dat_add_text_option(writer, KSL_DAT_CPU_STATS, statistics);
	dat_add_event(writer, (struct dat_event){.id = entry, .time = 10},
		      DAT_VALUES({.number = 1}));
	dat_add_event(writer, (struct dat_event){.id = leave, .time = 20},
		      DAT_VALUES({.number = 1}));

	struct dat_file file = dat_finish(writer);
	int status =
		shell("kslatency check %s -b 'softirq.max < 1ms' %s", file.path, options).status;

	dat_file_close(file);
	return status;
}

TEST(events_that_are_known_to_be_missing_prove_no_budget)
{
	static const char *const statistics[] = {
		"CPU: 0\ndropped events: 5\n", "CPU: 0\ncommit overrun: 5\ndropped events: 0\n",
		"CPU: 1\ndropped events: 5\n", "CPU: 1\nentries: 5\n"};

	for (size_t i = 0; i < KSL_LENGTH(statistics); i++) {
		assert_int_equal(check(statistics[i], ""), 2);
		assert_int_equal(check(statistics[i], "--allow-gaps"), 0);
	}
}

TEST(an_overwritten_start_does)
{
	assert_int_equal(check("CPU: 0\noverrun: 70\ncommit overrun: 0\ndropped events: 0\n", ""),
			 0);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(events_that_are_known_to_be_missing_prove_no_budget),
		cmocka_unit_test(an_overwritten_start_does),
	};

	return RUN_IN_SHELL(tests);
}
