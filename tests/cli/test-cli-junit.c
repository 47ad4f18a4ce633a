/* SPDX-License-Identifier: LGPL-2.1-only */

/* Verdicts as JUnit's XML. */
#include "tests/cli/shell.h"

#include <string.h>

static void each_budget_is_a_case_and_a_failure_has_its_cause(void **state)
{
	struct outcome run = shell("kslatency check $BEFORE -f junit"
				   " -b 'wakeup[cyclictest].max < 5ms' -b 'wakeup.max < 5s'");

	(void)state;
	assert_int_equal(run.status, 1);
	assert_non_null(strstr(run.out, "tests=\"2\" failures=\"1\" errors=\"0\""));
	assert_non_null(strstr(run.out, "name=\"wakeup[cyclictest].max &lt; 5ms\" time=\"0\">\n"
					"      <failure type=\"broken\" message=\"cyclictest"));
	assert_non_null(strstr(strstr(run.out, "<failure"), "sensor-poll-167"));
	assert_non_null(strstr(run.out, "<system-out>holds"));
}

static void an_unproven_budget_is_an_error(void **state)
{
	struct outcome run = shell("kslatency check $LOST -f junit -b 'wakeup.max < 500s'");

	(void)state;
	assert_int_equal(run.status, 2);
	assert_non_null(strstr(run.out, "tests=\"1\" failures=\"0\" errors=\"1\""));
	assert_non_null(strstr(run.out, "<error type=\"unproven\""));
}

static void compare_writes_it_to_a_file_named_xml(void **state)
{
	(void)state;
	assert_non_null(strstr(
		output_of(
			"kslatency compare $BEFORE $BEFORE -b 'wakeup.max < 5s' -o v.xml && cat v.xml"),
		"tests=\"1\" failures=\"0\" errors=\"0\""));
	assert_refused("kslatency compare $BEFORE $BEFORE -f junit", "there is none");
	assert_refused("kslatency report $BEFORE -f junit", "no format junit");
}

static void names_stay_text(void **state)
{
	(void)state;
	assert_non_null(strstr(
		shell("kslatency check $BEFORE -f junit -b 'wakeup[<a>&\357\277\277].max < 1s'")
			.out,
		"name=\"wakeup[&lt;a&gt;&amp;\\xef\\xbf\\xbf].max"));
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(each_budget_is_a_case_and_a_failure_has_its_cause),
		cmocka_unit_test(an_unproven_budget_is_an_error),
		cmocka_unit_test(compare_writes_it_to_a_file_named_xml),
		cmocka_unit_test(names_stay_text),
	};

	return RUN_IN_SHELL(tests);
}
