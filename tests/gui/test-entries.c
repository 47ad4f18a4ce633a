// SPDX-License-Identifier: LGPL-2.1-only

/* KernelShark's loaded entries give the same analysis as our reader. */
#include "plugin/entries/entries.h"
#include "tests/support/testing.h"

#include <libkshark-tepdata.h>

#include <stdlib.h>
#include <unistd.h>

struct loading {
	const char *dat;
	const char *pair;
	bool foreign;	/* through the field calls, which give no texts */
	int64_t offset; /* of every stream */
};

/* As KernelShark's sched_events plugin does. */
static void rewrite_pid(struct kshark_data_stream *stream, void *record, struct kshark_entry *entry)
{
	int64_t next = 0;

	assert_int_equal(kshark_read_record_field_int(stream, record, "next_pid", &next), 0);
	entry->pid = (int32_t)next;
}

static void open_streams(struct kshark_context *context, struct loading loading)
{
	char path[] = "/tmp/kslatency-XXXXXX.foreign";

	if (!loading.foreign) {
		assert_int_equal(kshark_open(context, loading.dat), 0);
		assert_true(kshark_tep_init_all_buffers(context, 0) >= 0);
		return;
	}

	int file = mkstemps(path, (int)strlen(".foreign"));

	assert_true(dprintf(file, "%s", loading.dat) > 0);
	close(file);
	if (!context->inputs)
		assert_non_null(kshark_register_plugin(context, "foreign", FOREIGN_PLUGIN));
	assert_int_equal(kshark_open(context, path), 0);
	unlink(path);
}

/* KernelShark's entries are freed before this returns, as a reload would. */
static struct ksl_trace *copy_entries(struct kshark_context *context, struct loading loading,
				      struct ksl_trace *header, struct ksl_event_span *span)
{
	struct ksl_trace *trace = ksl_entries_new(loading.dat, header);
	struct kshark_entry **rows = NULL;

	for (int id = 0; id < context->n_streams; id++)
		kshark_register_event_handler(
			context->stream[id],
			kshark_find_event_id(context->stream[id], "sched/sched_switch"),
			rewrite_pid);

	ssize_t count = kshark_load_all_entries(context, &rows);

	assert_true(count > 0);
	for (int id = 0; id < context->n_streams; id++) {
		if (loading.offset)
			kshark_set_clock_offset(context, rows, (size_t)count, id, loading.offset);
		assert_int_equal(ksl_stream_top(context->stream[id]), 0);
		assert_true(ksl_entries_add_stream(trace, context->stream[id]));
	}
	assert_true(ksl_entries_add_rows(trace, rows, (size_t)count));
	for (ssize_t row = 0; row < count; row++) {
		ksl_event_span_add_entry(span, context->stream[rows[row]->stream_id], rows[row]);
		free(rows[row]);
	}
	free(rows);
	return trace;
}

static void assert_same_summary(const struct ksl_summary *a, const struct ksl_summary *b)
{
	assert_int_equal(a->events, b->events);
	assert_int_equal(a->start, b->start);
	assert_int_equal(a->end, b->end);
	assert_int_equal(a->damaged, b->damaged);
	assert_int_equal(a->gap_count, b->gap_count);
	for (size_t i = 0; i < a->gap_count; i++) {
		assert_int_equal(a->gaps[i].cpu, b->gaps[i].cpu);
		assert_int_equal(a->gaps[i].start, b->gaps[i].start);
		assert_int_equal(a->gaps[i].end, b->gaps[i].end);
		assert_int_equal(a->gaps[i].lost, b->gaps[i].lost);
	}
}

static void assert_same_series(const struct ksl_series *a, const struct ksl_series *b, bool names)
{
	if (ksl_series_count(a) != ksl_series_count(b))
		fail_msg("%s has %zu samples, not %zu", ksl_series_metric(a)->name,
			 ksl_series_count(b), ksl_series_count(a));
	/* A timer whose callback has no name may repeat, so the same jobs end later, at the sleep.
	 */
	if (!names && strcmp(ksl_series_metric(a)->name, "response") == 0)
		return;
	for (size_t i = 0; i < ksl_series_count(a); i++) {
		struct ksl_sample x = ksl_series_sample(a, i), y = ksl_series_sample(b, i);

		assert_int_equal(x.start, y.start);
		assert_int_equal(x.end, y.end);
		assert_int_equal(x.pid, y.pid);
		assert_int_equal(x.prio, y.prio);
		assert_int_equal(x.cpu, y.cpu);
		assert_int_equal(x.start_cpu, y.start_cpu);
		assert_int_equal(x.end_cpu, y.end_cpu);
		assert_string_equal(ksl_type_name(x.end_event), ksl_type_name(y.end_event));
		if (names)
			assert_string_equal(x.row, y.row);
	}
}

static void assert_same_analysis(const struct ksl_analysis *read, const struct ksl_analysis *loaded,
				 bool names)
{
	assert_same_summary(ksl_analysis_summary(read), ksl_analysis_summary(loaded));
	assert_true(ksl_analysis_series_count(read) > 0);
	for (size_t i = 0; i < ksl_analysis_series_count(read); i++) {
		const struct ksl_series *series = ksl_analysis_series(read, i);
		struct ksl_error error;
		const struct ksl_series *other =
			ksl_analysis_find_series(loaded, ksl_series_metric(series)->name, &error);

		if (!other)
			fail_msg("%s", error.message);
		assert_same_series(series, other, names);
	}
}

static struct ksl_analysis *analyse_with(struct ksl_trace *trace, const char *pair_text)
{
	struct ksl_options *options = ksl_options_new();

	if (pair_text) {
		struct ksl_pair *pair = ksl_pair_parse(pair_text, NULL);

		assert_non_null(pair);
		assert_true(ksl_pair_check(pair, trace, NULL));
		assert_true(ksl_options_add_pair(options, pair, NULL));
		ksl_pair_free(pair);
	}

	struct ksl_analysis *analysis = ksl_analyse(trace, options, NULL);

	ksl_options_free(options);
	return analysis;
}

static void compare_sources(struct loading loading)
{
	struct kshark_context *context = NULL;
	struct ksl_event_span span = {0};
	struct ksl_trace *file = ksl_trace_open(loading.dat, NULL);

	assert_non_null(file);
	assert_true(kshark_instance(&context));
	open_streams(context, loading);

	struct ksl_trace *entries =
		copy_entries(context, loading, loading.foreign ? NULL : file, &span);
	struct ksl_analysis *read = analyse_with(file, loading.pair);
	struct ksl_analysis *loaded = analyse_with(entries, loading.pair);

	assert_non_null(read);
	assert_non_null(loaded);
	assert_same_analysis(read, loaded, !loading.foreign);
	assert_int_equal(span.events, ksl_analysis_summary(read)->events);
	assert_int_equal(span.start, ksl_analysis_summary(read)->start);
	assert_int_equal(span.end, ksl_analysis_summary(read)->end);

	ksl_analysis_free(read);
	ksl_analysis_free(loaded);
	ksl_trace_close(file);
	ksl_trace_close(entries);
	kshark_close_all(context);
}

TEST(a_plain_trace)
{
	compare_sources((struct loading){.dat = EXAMPLE_TRACES "/rt-before.dat"});
}

TEST(odd_task_names)
{
	compare_sources((struct loading){.dat = TEST_TRACES "/io-mix.dat"});
}

TEST(a_pair_has_the_same_rows)
{
	compare_sources(
		(struct loading){.dat = TEST_TRACES "/io-mix.dat",
				 .pair = "reads: block_rq_issue(dev, sector) if rwbs ~ \"R*\" -> "
					 "block_rq_complete(dev, sector) by dev"});
}

TEST(tracers_give_the_same_samples)
{
	const char *const traces[] = {MORE_TRACES "/recorded/function-graph.dat",
				      MORE_TRACES "/recorded/timerlat.dat"};

	for (size_t i = 0; i < sizeof(traces) / sizeof(*traces); i++) {
		if (access(traces[i], R_OK) != 0)
			skip();
		compare_sources((struct loading){.dat = traces[i]});
	}
}

TEST(lost_events_are_the_same_gaps)
{
	compare_sources((struct loading){.dat = TEST_TRACES "/lost-events.dat"});
}

TEST(instances_are_one_trace)
{
	compare_sources((struct loading){.dat = TEST_TRACES "/instances.dat"});
}

TEST(a_time_offset_is_taken_out)
{
	compare_sources((struct loading){.dat = TEST_TRACES "/lost-events.dat", .offset = 7654321});
}

TEST(another_input_plugin)
{
	compare_sources((struct loading){.dat = EXAMPLE_TRACES "/rt-before.dat", .foreign = true});
	compare_sources((struct loading){.dat = TEST_TRACES "/lost-events.dat", .foreign = true});
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_plain_trace),
		cmocka_unit_test(odd_task_names),
		cmocka_unit_test(a_pair_has_the_same_rows),
		cmocka_unit_test(tracers_give_the_same_samples),
		cmocka_unit_test(lost_events_are_the_same_gaps),
		cmocka_unit_test(instances_are_one_trace),
		cmocka_unit_test(a_time_offset_is_taken_out),
		cmocka_unit_test(another_input_plugin),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
