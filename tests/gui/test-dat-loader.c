// SPDX-License-Identifier: LGPL-2.1-only

/* Our reader gives a stream of KernelShark's the entries that its own reader does. */
#include "plugin/load/dat-loader.h"
#include "plugin/load/excerpt.h"
#include "readers/tracedat/file.h"
#include "tests/support/testing.h"

#include <libkshark-plugin.h>
#include <libkshark-tepdata.h>

#include <fcntl.h>
#include <glob.h>
#include <stdlib.h>
#include <string.h>
#include <sys/sendfile.h>
#include <unistd.h>

struct entries {
	struct kshark_entry **rows;
	ssize_t count;
};

/* As KernelShark's sched_events plugin does. */
static void take_next_pid(struct kshark_data_stream *stream, void *record,
			  struct kshark_entry *entry)
{
	int64_t next = 0;

	assert_int_equal(kshark_read_record_field_int(stream, record, "next_pid", &next), 0);
	entry->pid = (int32_t)next;
}

/* The id of the top stream. */
static int open_file(struct kshark_context *context, const char *path, bool filtered)
{
	int top = kshark_open(context, path);

	assert_true(top >= 0 && kshark_tep_init_all_buffers(context, top) >= 0);
	for (int id = top; id < context->n_streams; id++) {
		struct kshark_data_stream *stream = context->stream[id];
		int switches = kshark_find_event_id(stream, "sched/sched_switch");

		if (switches >= 0)
			kshark_register_event_handler(stream, switches, take_next_pid);
		if (!filtered)
			continue;
		kshark_hash_id_add(stream->hide_cpu_filter, 1);
		assert_true(kshark_tep_add_filter_str(stream, "sched/sched_switch:next_prio<100") >=
			    0);
	}
	return top;
}

static void free_entries(struct entries entries)
{
	for (ssize_t row = 0; row < entries.count; row++)
		free(entries.rows[row]);
	free(entries.rows);
}

static struct entries load_by_ours(struct kshark_context *context, int id)
{
	struct ksl_dat_loader *loader = ksl_dat_loader_new(context->stream[id]);
	struct entries ours = {0};

	assert_non_null(loader);
	ours.count = ksl_dat_loader_load(loader, context, &ours.rows);
	assert_true(ours.count >= 0);
	ksl_dat_loader_free(loader);
	return ours;
}

static void assert_same_entry(const struct kshark_entry *ours, const struct kshark_entry *own)
{
	assert_int_equal(ours->ts, own->ts);
	assert_int_equal(ours->cpu, own->cpu);
	assert_int_equal(ours->offset, own->offset);
	assert_int_equal(ours->event_id, own->event_id);
	assert_int_equal(ours->pid, own->pid);
	assert_int_equal(ours->visible, own->visible);
}

static void assert_same_tasks(struct kshark_data_stream *ours, struct kshark_data_stream *own)
{
	int *pids = kshark_hash_ids(own->tasks);

	assert_int_equal(ours->tasks->count, own->tasks->count);
	assert_int_equal(ours->idle_cpus->count, own->idle_cpus->count);
	for (size_t i = 0; i < own->tasks->count; i++) {
		char *our_name = kshark_comm_from_pid(ours->stream_id, pids[i]);
		char *own_name = kshark_comm_from_pid(own->stream_id, pids[i]);

		assert_true(kshark_hash_id_find(ours->tasks, pids[i]));
		assert_string_equal(our_name, own_name);
		free(our_name);
		free(own_name);
	}
	free(pids);
}

static void assert_same_loads(const char *path, bool filtered)
{
	struct kshark_context *context = NULL;

	assert_true(kshark_instance(&context));
	context->filter_mask =
		KS_TEXT_VIEW_FILTER_MASK | KS_GRAPH_VIEW_FILTER_MASK | KS_EVENT_VIEW_FILTER_MASK;
	open_file(context, path, filtered);

	int streams = open_file(context, path, filtered);

	for (int id = 0; id < streams; id++) {
		struct entries own, ours = load_by_ours(context, streams + id);

		own.count = kshark_load_entries(context, id, &own.rows);
		assert_int_equal(ours.count, own.count);
		for (ssize_t row = 0; row < own.count; row++) {
			assert_same_entry(ours.rows[row], own.rows[row]);
			assert_int_equal(ours.rows[row]->stream_id, streams + id);
			assert_int_equal(!ours.rows[row]->next, !own.rows[row]->next);
			if (ours.rows[row]->next && own.rows[row]->next)
				assert_same_entry(ours.rows[row]->next, own.rows[row]->next);
		}
		assert_same_tasks(context->stream[streams + id], context->stream[id]);
		free_entries(own);
		free_entries(ours);
	}
	kshark_close_all(context);
}

static bool host_opens(const char *path)
{
	struct kshark_context *context = NULL;
	bool opens = kshark_instance(&context) && kshark_open(context, path) >= 0;

	kshark_close_all(context);
	return opens;
}

static void assert_all_load_alike(const char *pattern)
{
	glob_t found;

	if (glob(pattern, GLOB_BRACE, NULL, &found) != 0)
		skip();
	for (size_t i = 0; i < found.gl_pathc; i++) {
		struct ksl_error error;
		struct ksl_trace *trace = ksl_trace_open(found.gl_pathv[i], &error);

		if (trace && ksl_dat_suits_libtracecmd(trace) && !trace->warnings.damage &&
		    host_opens(found.gl_pathv[i]))
			assert_same_loads(found.gl_pathv[i], false);
		ksl_trace_close(trace);
	}
	globfree(&found);
}

TEST(test_traces_load_alike)
{
	assert_all_load_alike(TEST_TRACES "/*.dat");
}

TEST(more_traces_load_alike)
{
	assert_all_load_alike(MORE_TRACES "/{recorded/{clock-*,overwritten},public/dat/*}.dat");
}

TEST(filters_hide_the_same_entries)
{
	assert_same_loads(EXAMPLE_TRACES "/rt-before.dat", true);
}

TEST(a_damaged_file_gives_its_readable_events)
{
	char path[] = "/tmp/kslatency-XXXXXX.dat", junk[300];
	int copy = mkstemps(path, (int)strlen(".dat"));
	int original = open(EXAMPLE_TRACES "/rt-before.dat", O_RDONLY);
	ssize_t size = sendfile(copy, original, NULL, INT32_MAX);
	struct kshark_context *context = NULL;
	struct ksl_error error;
	struct ksl_trace *trace = ksl_trace_open(path, &error);
	const struct ksl_dat_file *file = trace->source_data;
	const struct ksl_dat_stream *cpu = file->readable.items[0];
	struct entries ours;

	assert_true(kshark_instance(&context));
	assert_true(size > 0);
	memset(junk, 0x5a, sizeof(junk));
	assert_true(pwrite(copy, junk, sizeof(junk), (off_t)(cpu->offset + cpu->size / 2)) > 0);
	open_file(context, path, false);

	struct ksl_dat_loader *loader = ksl_dat_loader_new(context->stream[0]);
	struct ksl_analysis *analysis = ksl_analyse(trace, NULL, &error);

	assert_non_null(loader);
	ours.count = ksl_dat_loader_load(loader, context, &ours.rows);
	assert_true(ksl_dat_loader_saw_damage(loader));
	assert_int_equal(ours.count, ksl_analysis_summary(analysis)->events);
	for (ssize_t row = 0; row < ours.count; row += 7) {
		char *info = ksl_dat_loader_info(loader, ours.rows[row]);

		assert_true(*info);
		free(info);
	}
	free_entries(ours);
	ksl_dat_loader_free(loader);
	kshark_close_all(context);
	ksl_analysis_free(analysis);
	ksl_trace_close(trace);
	close(original);
	close(copy);
	unlink(path);
}

TEST(an_excerpt_is_a_slice_around_what_is_wanted)
{
	const char *path = EXAMPLE_TRACES "/rt-before.dat";
	struct kshark_context *context = NULL;
	struct ksl_error error;
	struct ksl_trace *trace = ksl_trace_open(path, &error);
	struct ksl_analysis *analysis = ksl_analyse(trace, NULL, &error);
	struct entries own;

	assert_true(kshark_instance(&context));
	open_file(context, path, false);
	own.count = kshark_load_entries(context, 0, &own.rows);
	setenv("KSLATENCY_WINDOW", "640", true);
	for (ssize_t tenth = 0; tenth <= 10; tenth++) {
		ssize_t row = (own.count - 101) * tenth / 10, first = 0;
		struct ksl_range wanted = {own.rows[row]->ts, own.rows[row + 100]->ts}, excerpt;

		assert_true(ksl_excerpt_search(trace, ksl_analysis_summary(analysis), wanted,
					       &excerpt));
		assert_true(excerpt.from <= wanted.from && excerpt.to >= wanted.to);
		assert_true(ksl_excerpt_set(context->stream[0], excerpt));

		struct entries ours = load_by_ours(context, 0);

		assert_in_range(ours.count, 400, 650);
		while (own.rows[first]->ts < excerpt.from)
			first++;
		for (ssize_t i = 0; i < ours.count; i++)
			assert_same_entry(ours.rows[i], own.rows[first + i]);
		free_entries(ours);
	}
	unsetenv("KSLATENCY_WINDOW");
	free_entries(own);
	kshark_close_all(context);
	ksl_analysis_free(analysis);
	ksl_trace_close(trace);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(test_traces_load_alike),
		cmocka_unit_test(more_traces_load_alike),
		cmocka_unit_test(filters_hide_the_same_entries),
		cmocka_unit_test(a_damaged_file_gives_its_readable_events),
		cmocka_unit_test(an_excerpt_is_a_slice_around_what_is_wanted),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
