/* SPDX-License-Identifier: LGPL-2.1-only */

/* The pages of report, check and compare. */
#include "tests/cli/shell.h"

#include <string.h>

#define OVER_TIME "The longest samples over time"
#define PATH "<figure class=\"path\">"

/* The page has the parts in this order, and needs nothing else. */
static void assert_page(const char *page, const char *const *parts)
{
	static const char *const foreign[] = {"<script", "src=", "url(", "://", "<link"};

	for (size_t i = 0; i < sizeof(foreign) / sizeof(*foreign); i++)
		assert_null(strstr(page, foreign[i]));
	for (; *parts; parts++) {
		const char *found = strstr(page, *parts);

		assert_string_equal(found ? *parts : "not found", *parts);
		page = found ? found : page;
	}
	assert_non_null(strstr(page, "</html>\n"));
}

static void a_report_begins_with_its_worst_sample(void **state)
{
	(void)state;
	assert_page(output_of("kslatency report $BEFORE -t 171 -m wakeup -o r.html && cat r.html"),
		    (const char *[]){"The worst of wakeup: cyclictest-171 (RT 80) waited 12.10 ms",
				     "<td>cyclictest</td>", "Samples by duration", OVER_TIME, PATH,
				     "sensor-poll-167 (RT 90): 98%", NULL});
}

static void a_check_begins_with_its_verdicts(void **state)
{
	struct outcome run =
		shell("kslatency check $BEFORE -f html -b 'wakeup[cyclictest].max < 5ms'");

	(void)state;
	assert_int_equal(run.status, 1);
	assert_page(run.out, (const char *[]){"1 budget: 1 broken", "class=\"broken\"",
					      "max &lt; 5ms", PATH, "<table>", OVER_TIME, NULL});
	assert_page(shell("kslatency check $LOST -f html -b 'wakeup.max < 500s'").out,
		    (const char *[]){"class=\"unproven\"", "Missing evidence", NULL});
}

static void a_comparison_draws_both_runs(void **state)
{
	(void)state;
	assert_page(output_of("kslatency compare $BEFORE $BEFORE -t 171 -m wakeup -f html"),
		    (const char *[]){"12.10 ms before, 12.10 ms after", "<table>",
				     "Before: " OVER_TIME, "After: " OVER_TIME, PATH, NULL});
}

static void a_summary_has_no_times_and_no_paths(void **state)
{
	static const char *const commands[] = {"report s.json", "compare s.json s.json",
					       "check s.json -b 'wakeup.max < 1ms'"};

	(void)state;
	output_of("kslatency report $BEFORE -f summary -o s.json");
	for (size_t i = 0; i < sizeof(commands) / sizeof(*commands); i++) {
		const char *page = shell("kslatency %s -f html", commands[i]).out;

		assert_page(page, (const char *[]){"<table>", "Samples by duration", NULL});
		assert_null(strstr(page, OVER_TIME));
		assert_null(strstr(page, PATH));
	}
}

static void names_stay_text(void **state)
{
	static const char *const commands[] = {"report '<i>.txt'", "compare '<i>.txt' '<i>.txt'",
					       "check '<i>.txt' -b 'wakeup[*].max < 1ns'"};

	(void)state;
	output_of("sed 's/bash/<i>\\&/g' '" TEST_TRACES "/sched.txt' > '<i>.txt'");
	for (size_t i = 0; i < sizeof(commands) / sizeof(*commands); i++) {
		const char *page = shell("kslatency %s -f html", commands[i]).out;

		assert_page(page, (const char *[]){"&lt;i&gt;.txt", "<td>&lt;i&gt;&amp;", NULL});
		assert_null(strstr(page, "<i>"));
	}
}

static void tables_are_cut_unless_all_is_asked_for(void **state)
{
	(void)state;
	assert_non_null(
		strstr(output_of("kslatency report $BEFORE -m wakeup -f html"), "left out"));
	assert_null(strstr(output_of("kslatency report $BEFORE -m wakeup -f html --top all"),
			   "left out"));
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_report_begins_with_its_worst_sample),
		cmocka_unit_test(a_check_begins_with_its_verdicts),
		cmocka_unit_test(a_comparison_draws_both_runs),
		cmocka_unit_test(a_summary_has_no_times_and_no_paths),
		cmocka_unit_test(names_stay_text),
		cmocka_unit_test(tables_are_cut_unless_all_is_asked_for),
	};

	return RUN_IN_SHELL(tests);
}
