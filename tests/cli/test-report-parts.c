// SPDX-License-Identifier: LGPL-2.1-only

/* The parts of the report writers that the bundled traces do not reach. */
#include "libcore/report/columns.h"
#include "libcore/report/csv.h"
#include "libcore/report/json.h"
#include "tests/cli/shell.h"

#include <locale.h>
#include <stdlib.h>

TEST(columns_align_wide_and_combining_characters)
{
	static const char *const cells[] = {"\u65e5\u672c", "", "1", "e\u0301", "", "200"};
	struct ksl_columns columns = {0};
	char text[128] = "";
	FILE *stream = fmemopen(text, sizeof(text), "w");

	ksl_columns_add(&columns, "who", KSL_ALIGN_LEFT);
	ksl_columns_add(&columns, "unused", KSL_ALIGN_LEFT);
	ksl_columns_add(&columns, "n", KSL_ALIGN_RIGHT);
	for (size_t i = 0; i < KSL_LENGTH(cells); i++)
		ksl_columns_cell(&columns, cells[i]);
	assert_true(ksl_columns_write(&columns, stream));
	fclose(stream);
	assert_string_equal(text, "  who     n\n  \u65e5\u672c    1\n  e\u0301     200\n");
}

TEST(csv_quotes_and_disarms_text_but_not_numbers)
{
	static const char *const texts[] = {"a,b", "-2", " @x", "+1", "", "plain"};
	struct ksl_values values = {0};
	char text[128] = "";
	FILE *stream = fmemopen(text, sizeof(text), "w");

	for (size_t i = 0; i < KSL_LENGTH(texts); i++)
		ksl_values_text(&values, "key", texts[i]);
	ksl_values_number(&values, "key", -1);
	ksl_values_decimal(&values, "key", 1.9996);
	ksl_csv_line(stream, &values);
	fclose(stream);
	assert_string_equal(text, "\"a,b\",\"'-2\",\"' @x\",\"'+1\",,plain,-1,2.000\n");
}

TEST(json_keeps_every_digit_of_a_huge_total)
{
	struct ksl_row row = {.stats = {.count = 3, .total = {.high = 1, .low = 1}}};
	struct ksl_values values = {0};
	char text[1024] = "";
	struct ksl_json json = {.stream = fmemopen(text, sizeof(text), "w")};

	ksl_values_statistics(&values, &row, KSL_UNIT_NS);
	ksl_json_write_object(&json, NULL, &values);
	fclose(json.stream);
	assert_contains(text, "\"total\": 18446744073709551617,");
}

/* The plugin calls the library under the user's locale, and must get the command's output. */
TEST(no_format_depends_on_the_locale)
{
	static const char *const formats[] = {"text", "json", "csv"};
	struct ksl_trace *trace = ksl_trace_open(TEST_TRACES "/io-mix.dat", NULL);
	struct ksl_analysis *analysis = ksl_analyse(trace, NULL, NULL);

	setenv("LOCPATH", output_of("localedef -i de_DE -f ISO-8859-1 ./de && printf %s $PWD"), 1);
	assert_non_null(setlocale(LC_ALL, "de"));
	unsetenv("LOCPATH");
	assert_string_equal(localeconv()->decimal_point, ",");
	for (size_t i = 0; i < KSL_LENGTH(formats); i++) {
		struct ksl_report report = {.format = (enum ksl_format)i};
		struct ksl_output *output = ksl_output_open("export", NULL, NULL);

		assert_true(ksl_report_write(analysis, &report, ksl_output_stream(output), NULL));
		assert_true(ksl_output_commit(output, NULL));
		assert_int_equal(
			shell("kslatency report $MIX -f %s | cmp export", formats[i]).status, 0);
	}
	setlocale(LC_ALL, "C");
	ksl_analysis_free(analysis);
	ksl_trace_close(trace);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(columns_align_wide_and_combining_characters),
		cmocka_unit_test(csv_quotes_and_disarms_text_but_not_numbers),
		cmocka_unit_test(json_keeps_every_digit_of_a_huge_total),
		cmocka_unit_test(no_format_depends_on_the_locale),
	};

	return RUN_IN_SHELL(tests);
}
