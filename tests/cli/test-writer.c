// SPDX-License-Identifier: LGPL-2.1-only

/* The library's writers, as a program other than the command uses them. */
#include "tests/cli/shell.h"

#include <stdlib.h>

struct setup {
	struct ksl_trace *trace;
	struct ksl_analysis *analysis;
	struct ksl_query *query;
	struct ksl_writer *writer;
	FILE *stream;
	char *text;
	size_t length;
};

static void set_up(struct setup *setup, const struct ksl_selection *selection,
		   enum ksl_format format)
{
	struct ksl_options *options = ksl_options_new();

	ksl_options_keep_history(options, true);
	setup->trace = ksl_trace_open(EXAMPLE_TRACES "/rt-before.dat", NULL);
	assert_non_null(setup->trace);
	setup->analysis = ksl_analyse(setup->trace, options, NULL);
	ksl_options_free(options);
	setup->stream = open_memstream(&setup->text, &setup->length);
	setup->writer = ksl_writer_new(setup->stream, "the test's stream", format);
	setup->query = ksl_query_new(selection);
	assert_true(ksl_query_add_run(setup->query, setup->analysis, NULL));
}

static void tear_down(struct setup *setup)
{
	ksl_query_free(setup->query);
	ksl_writer_free(setup->writer);
	fclose(setup->stream);
	free(setup->text);
	ksl_analysis_free(setup->analysis);
	ksl_trace_close(setup->trace);
}

TEST(a_metric_may_be_named_after_the_run)
{
	struct setup setup;

	set_up(&setup, NULL, KSL_FORMAT_JSON);
	ksl_writer_set_top(setup.writer, 3);
	assert_true(ksl_query_add_metric(setup.query, "wakeup", NULL));
	assert_true(ksl_write_explain(setup.writer, setup.query, NULL));
	assert_string_equal(setup.text,
			    output_of("kslatency explain $BEFORE -m wakeup -n 3 -f json"));
	tear_down(&setup);
}

TEST(a_comparison_needs_a_baseline_but_no_verdicts)
{
	struct setup setup;
	struct ksl_error error;

	set_up(&setup, NULL, KSL_FORMAT_TEXT);
	assert_false(ksl_write_compare(setup.writer, setup.query, NULL, &error));
	assert_contains(error.message, "no baseline");
	assert_true(ksl_query_add_baseline(setup.query, setup.analysis, NULL));
	assert_true(ksl_write_compare(setup.writer, setup.query, NULL, NULL));
	assert_string_equal(setup.text, output_of("kslatency compare $BEFORE $BEFORE"));
	tear_down(&setup);
}

TEST(a_query_that_cannot_be_answered_is_refused)
{
	struct ksl_query *empty = ksl_query_new(NULL);
	struct setup setup;
	struct ksl_error error;

	set_up(&setup, NULL, KSL_FORMAT_TEXT);
	assert_false(ksl_write_report(setup.writer, empty, &error));
	assert_contains(error.message, "no run");
	assert_null(ksl_verdicts_new(empty, NULL));
	assert_false(ksl_query_add_run(setup.query, setup.analysis, &error));
	assert_contains(error.message, "one run");
	assert_false(ksl_query_add_metric(setup.query, "wakup", &error));
	assert_contains(error.message, "wakeup");
	assert_false(ksl_write_events(setup.writer, setup.query, NULL, &error));
	assert_contains(error.message, "not that of the query's run");
	ksl_query_free(empty);
	tear_down(&setup);
}

static void keep_warning(const char *text, const struct ksl_analysis *run, void *kept)
{
	ksl_error_set(kept, "%s: %s", ksl_analysis_summary(run)->file, text);
}

TEST(the_caller_hears_why_a_selection_is_empty)
{
	struct ksl_selection *selection = ksl_selection_new();
	struct ksl_error warning = {.message = ""};
	struct setup setup;

	assert_true(ksl_selection_add_task(selection, "cyclictst"));
	set_up(&setup, selection, KSL_FORMAT_CSV);
	ksl_selection_free(selection);
	ksl_writer_set_warnings(setup.writer, keep_warning, &warning);
	assert_true(ksl_write_report(setup.writer, setup.query, NULL));
	assert_contains(warning.message, "rt-before.dat: no task that matches 'cyclictst'");
	tear_down(&setup);
}

static bool stop_halfway(enum ksl_stage stage, double done, void *last_done)
{
	if (stage != KSL_STAGE_NONE)
		*(double *)last_done = done;
	return done < 0.5 || stage == KSL_STAGE_NONE;
}

TEST(the_caller_can_cancel)
{
	struct setup setup;
	struct ksl_error error;
	double last_done = 0;

	set_up(&setup, NULL, KSL_FORMAT_TEXT);
	ksl_writer_set_progress(setup.writer, stop_halfway, &last_done);
	assert_false(ksl_write_events(setup.writer, setup.query, setup.trace, &error));
	assert_string_equal(error.message, "cancelled");
	assert_true(last_done >= 0.5 && last_done < 0.6);
	tear_down(&setup);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_metric_may_be_named_after_the_run),
		cmocka_unit_test(a_comparison_needs_a_baseline_but_no_verdicts),
		cmocka_unit_test(a_query_that_cannot_be_answered_is_refused),
		cmocka_unit_test(the_caller_hears_why_a_selection_is_empty),
		cmocka_unit_test(the_caller_can_cancel),
	};

	return RUN_IN_SHELL(tests);
}
