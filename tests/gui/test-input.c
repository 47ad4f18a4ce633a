// SPDX-License-Identifier: LGPL-2.1-only

/* Through libkshark, the input plugin's stream holds what our reader gives. */
#include "libcore/event/cursor.h"
#include "tests/support/testing.h"

#include <libkshark-plugin.h>
#include <libkshark.h>

#include <glob.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define SEARCHERS 3

struct loaded {
	struct kshark_context *context;
	struct kshark_entry **rows;
	size_t count;
	int stream_id;
};

static struct kshark_context *context_with_plugin(void)
{
	struct kshark_context *context = NULL;

	assert_true(kshark_instance(&context));
	if (!context->inputs)
		assert_non_null(kshark_register_plugin(context, "kslatency", OUR_PLUGIN));
	return context;
}

static struct loaded load(const char *path)
{
	struct loaded loaded = {.context = context_with_plugin()};

	loaded.stream_id = kshark_open(loaded.context, path);
	assert_true(loaded.stream_id >= 0);

	ssize_t count = kshark_load_entries(loaded.context, loaded.stream_id, &loaded.rows);

	assert_true(count > 0);
	loaded.count = (size_t)count;
	return loaded;
}

/* A *.dat would go to KernelShark's reader. */
static struct loaded load_as_ours(const char *path)
{
	char folder[] = "/tmp/kslatency-test-XXXXXX", link[64];

	assert_non_null(mkdtemp(folder));
	snprintf(link, sizeof(link), "%s/link", folder);
	assert_int_equal(symlink(path, link), 0);
	setenv("XDG_CACHE_HOME", BUILD_FOLDER "/cache", true);

	struct loaded loaded = load(link);

	unlink(link);
	rmdir(folder);
	return loaded;
}

static void unload(struct loaded loaded)
{
	for (size_t row = 0; row < loaded.count; row++)
		free(loaded.rows[row]);
	free(loaded.rows);
	kshark_close(loaded.context, loaded.stream_id);
}

static void assert_same_text(char *ours, char *theirs)
{
	assert_string_equal(ours, theirs);
	free(ours);
	free(theirs);
}

static void assert_sorted_and_chained(struct loaded loaded)
{
	int cpus = loaded.context->stream[loaded.stream_id]->n_cpus;
	const struct kshark_entry **following = calloc((size_t)cpus, sizeof(struct kshark_entry *));

	assert_non_null(following);
	for (size_t row = loaded.count; row--;) {
		const struct kshark_entry *entry = loaded.rows[row];

		assert_true(row == 0 || loaded.rows[row - 1]->ts <= entry->ts);
		assert_in_range(entry->cpu, 0, cpus - 1);
		assert_ptr_equal(entry->next, following[entry->cpu]);
		following[entry->cpu] = entry;
	}
	free(following);
}

static int by_offset(const void *left, const void *right)
{
	const struct kshark_entry *const *a = left, *const *b = right;

	return KSL_COMPARE((*a)->offset, (*b)->offset);
}

static void assert_entry_is(const struct kshark_entry *entry, const struct ksl_event *event,
			    struct ksl_text fields)
{
	char *name = kshark_get_event_name(entry), *info = kshark_get_info(entry);

	assert_int_equal(entry->ts, event->time);
	assert_int_equal(entry->cpu, event->cpu);
	assert_int_equal(kshark_get_pid(entry), event->pid);
	assert_contains(name, ksl_type_name(event->type));
	assert_true(strlen(info) >= fields.length);
	assert_memory_equal(info + strlen(info) - fields.length, fields.bytes, fields.length);
	free(name);
	free(info);
}

static void assert_holds_every_event(const char *path)
{
	struct ksl_error error;
	struct ksl_trace *trace = ksl_trace_open(path, &error);

	if (!trace)
		fail_msg("%s: %s", path, error.message);

	struct ksl_cursor *cursor = ksl_cursor_open(trace, NULL);
	struct loaded loaded = load_as_ours(path);
	size_t losses = 0, loss_entries = 0;

	assert_sorted_and_chained(loaded);
	ksl_sort(loaded.rows, loaded.count, sizeof(struct kshark_entry *), by_offset);
	for (size_t row = 0; row < loaded.count; row++) {
		if (loaded.rows[row]->event_id == KS_EVENT_OVERFLOW) {
			loss_entries++;
			continue;
		}

		const struct ksl_event *event = ksl_cursor_next(cursor);

		assert_non_null(event);
		assert_entry_is(loaded.rows[row], event, ksl_cursor_print(cursor));
		losses += event->lost != 0;
	}
	assert_null(ksl_cursor_next(cursor));
	/* A gap that no event ends has an entry too, and so has a file without events. */
	assert_in_range(loss_entries, losses, losses + KSL_MAX(cursor->gaps.count, 1));
	unload(loaded);
	ksl_cursor_close(cursor);
	ksl_trace_close(trace);
}

static void check_all(const char *pattern)
{
	glob_t found;

	assert_int_equal(glob(pattern, GLOB_BRACE, NULL, &found), 0);
	for (size_t i = 0; i < found.gl_pathc; i++)
		assert_holds_every_event(found.gl_pathv[i]);
	globfree(&found);
}

TEST(bundled_traces_load_whole)
{
	check_all(TEST_TRACES "/{*.dat,*.txt,*.data}");
}

TEST(bundled_ctf_traces_load_whole)
{
	skip_without_ctf();
	check_all(TEST_TRACES "/lttng-*");
}

TEST(further_traces_load_whole)
{
	skip_without_more_traces();
	check_all(MORE_TRACES "/{recorded/*.*,public/{dat,text,perf}/*,public/coresight/*.data}");
}

TEST(further_ctf_traces_load_whole)
{
	skip_without_ctf();
	skip_without_more_traces();
	check_all(MORE_TRACES "/{recorded/lttng-*,public/ctf/*}");
}

/* As KernelShark's sched_events plugin does. */
static void give_to_next(struct kshark_data_stream *stream, struct kshark_entry *entry)
{
	int64_t next = 0;

	if (entry->event_id == kshark_find_event_id(stream, "sched/sched_switch")) {
		assert_int_equal(kshark_read_event_field_int(entry, "next_pid", &next), 0);
		entry->pid = (int32_t)next;
		entry->visible &= (uint16_t)~KS_PLUGIN_UNTOUCHED_MASK;
	}
}

static struct kshark_entry *first_on_cpu(struct loaded loaded, int cpu)
{
	for (size_t row = 0; row < loaded.count; row++) {
		if (loaded.rows[row]->cpu == cpu)
			return loaded.rows[row];
	}
	return NULL;
}

TEST(a_trace_dat_looks_as_with_the_hosts_reader)
{
	struct loaded host = load(TEST_TRACES "/lost-events.dat");
	struct loaded ours = load_as_ours(TEST_TRACES "/lost-events.dat");
	struct kshark_data_stream *host_stream = host.context->stream[host.stream_id];

	assert_int_equal(ours.count, host.count);
	assert_int_equal(ours.context->stream[ours.stream_id]->n_cpus, host_stream->n_cpus);
	for (int cpu = 0; cpu < host_stream->n_cpus; cpu++) {
		struct kshark_entry *theirs = first_on_cpu(host, cpu);

		for (const struct kshark_entry *entry = first_on_cpu(ours, cpu); entry;
		     entry = entry->next, theirs = theirs->next) {
			assert_same_text(kshark_get_event_name(entry),
					 kshark_get_event_name(theirs));
			if (entry->event_id == KS_EVENT_OVERFLOW) {
				assert_int_equal(entry->offset, theirs->offset);
				continue;
			}
			give_to_next(host_stream, theirs);
			assert_int_equal(entry->ts, theirs->ts);
			assert_int_equal(entry->pid, theirs->pid);
			assert_int_equal(kshark_get_pid(entry), kshark_get_pid(theirs));
		}
	}
	unload(ours);
	unload(host);
}

TEST(events_lost_after_the_last_one_have_an_entry)
{
	skip_without_ctf();
	skip_without_more_traces();

	struct loaded loaded = load(MORE_TRACES "/public/ctf/4.15-discarded-sequences");
	size_t row = 0;

	while (row < loaded.count && loaded.rows[row]->event_id != KS_EVENT_OVERFLOW)
		row++;
	assert_true(row < loaded.count);
	assert_same_text(kshark_get_info(loaded.rows[row]), strdup("missed_events=728"));
	unload(loaded);
}

struct search {
	const struct loaded *loaded;
	size_t length;
};

static void *read_all_info(void *argument)
{
	struct search *search = argument;

	for (size_t row = 0; row < search->loaded->count; row++) {
		char *line = kshark_dump_entry(search->loaded->rows[row]);

		search->length += strlen(line);
		free(line);
	}
	return NULL;
}

TEST(several_threads_may_search_at_once)
{
	struct loaded loaded = load_as_ours(TEST_TRACES "/io-mix.dat");
	struct search searches[SEARCHERS], alone = {&loaded, 0};
	pthread_t threads[SEARCHERS];

	for (size_t i = 0; i < SEARCHERS; i++) {
		searches[i] = alone;
		assert_int_equal(pthread_create(&threads[i], NULL, read_all_info, &searches[i]), 0);
	}
	for (size_t i = 0; i < SEARCHERS; i++)
		pthread_join(threads[i], NULL);
	read_all_info(&alone);
	for (size_t i = 0; i < SEARCHERS; i++)
		assert_int_equal(searches[i].length, alone.length);
	unload(loaded);
}

/* As KernelShark's Pointer line asks, with whatever was on its stack. */
TEST(a_task_is_named_from_an_entry_of_junk)
{
	struct loaded loaded = load(TEST_TRACES "/perf-sched.data");
	uint64_t seed = 1;

	for (int round = 0; round < 20000; round++) {
		struct kshark_entry entry = {
			.stream_id = (int16_t)loaded.stream_id,
			.offset = (int64_t)random_below(&seed, round % 2 ? UINT32_MAX : 100000),
			.cpu = (int16_t)random_below(&seed, 2),
		};
		char *name = kshark_get_task(&entry);

		assert_non_null(name);
		if (entry.offset > 1 << 20)
			assert_string_equal(name, "<idle>");
		free(name);
	}
	unload(loaded);
}

TEST(what_is_no_trace_is_refused)
{
	assert_true(kshark_open(context_with_plugin(), OUR_PLUGIN) < 0);
	assert_true(kshark_open(context_with_plugin(), "/dev/null") < 0);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(bundled_traces_load_whole),
		cmocka_unit_test(bundled_ctf_traces_load_whole),
		cmocka_unit_test(further_traces_load_whole),
		cmocka_unit_test(further_ctf_traces_load_whole),
		cmocka_unit_test(a_trace_dat_looks_as_with_the_hosts_reader),
		cmocka_unit_test(events_lost_after_the_last_one_have_an_entry),
		cmocka_unit_test(several_threads_may_search_at_once),
		cmocka_unit_test(a_task_is_named_from_an_entry_of_junk),
		cmocka_unit_test(what_is_no_trace_is_refused),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
