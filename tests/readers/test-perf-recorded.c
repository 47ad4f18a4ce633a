// SPDX-License-Identifier: LGPL-2.1-only

/* Real perf.data files: against perf script, and cut or scribbled on. */
#include "readers/words.h"
#include "tests/readers/samples.h"
#include "tests/support/testing.h"

#include <glob.h>
#include <inttypes.h>
#include <spawn.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

static const char *const bundled[] = {TEST_TRACES "/perf-sched.data", TEST_TRACES "/perf-pipe.data",
				      TEST_TRACES "/perf-zstd-callchains.data"};

static struct ksl_buffer run_perf_script(const char *path)
{
	char words[][48] = {
		"perf",	  "script", "--force", "--ns", "--fields=trace:cpu,time,event,trace,ip",
		"--input"};
	char *input = strdup(path);
	char *arguments[] = {words[0], words[1], words[2], words[3],
			     words[4], words[5], input,	   NULL};
	struct dat_file output = dat_file_of("", 0);
	posix_spawn_file_actions_t actions;
	pid_t child;
	int status = 0;

	posix_spawn_file_actions_init(&actions);
	posix_spawn_file_actions_adddup2(&actions, output.fd, STDOUT_FILENO);

	bool started = posix_spawnp(&child, "perf", &actions, NULL, arguments, environ) == 0;

	posix_spawn_file_actions_destroy(&actions);
	free(input);
	if (!started)
		skip();
	assert_int_equal(waitpid(child, &status, 0), child);
	assert_int_equal(status, 0);

	struct ksl_buffer text = load_file(output.path);

	dat_file_close(output);
	return text;
}

/* perf prints each event in its own way, but these fields as we do. */
static void assert_same_fields(struct ksl_text ours, struct ksl_text theirs)
{
	static const char *const names[] = {"prev_pid=",  "next_pid=", "next_comm=", "prev_state=",
					    "next_prio=", " pid=",     "runtime=",   "vec="};

	for (size_t i = 0; i < KSL_LENGTH(names); i++) {
		struct ksl_text own = ours, other = theirs;

		if (!ksl_take_through(&other, names[i]) || !ksl_take_through(&own, names[i]))
			continue;
		own = ksl_take_until(&own, ' ');
		other = ksl_take_until(&other, ' ');
		assert_int_equal(own.length, other.length);
		assert_memory_equal(own.bytes, other.bytes, own.length);
	}
}

/* perf prints a frame on each line after the event. */
static void assert_same_chain(struct ksl_text ours, struct ksl_text *script)
{
	uint64_t own = 0, frame = 0;

	if (!ksl_take_through(&ours, "callchain=["))
		return;
	while (ksl_starts_with(*script, "\t")) {
		struct ksl_text line = ksl_take_until(script, '\n');

		assert_true(ksl_take_number(&line, 16, &frame));
		if (frame >> 32 == UINT32_MAX) /* the kernel of x86-64 */
			assert_true(ksl_take_through(&ours, "0x") &&
				    ksl_take_number(&ours, 16, &own) && own == frame);
	}
	assert_true(ksl_text_equals(ours, "]"));
	ksl_take_until(script, '\n');
}

static void compare_with_perf(const char *path)
{
	struct ksl_buffer output = run_perf_script(path);
	struct reading reading = read_path(path);
	struct ksl_text script = {output.items, output.count};
	struct ksl_text lines = ksl_text_of(ksl_buffer_string(&reading.lines));

	assert_true(reading.events.count > 0);
	for (size_t i = 0; i < reading.events.count; i++) {
		const struct ksl_event *event = &reading.events.items[i];
		struct ksl_text ours = ksl_take_until(&lines, '\n');
		struct ksl_text theirs = ksl_take_until(&script, '\n');
		char parts[3][128];

		snprintf(parts[0], sizeof(parts[0]), "[%03d]", event->cpu);
		snprintf(parts[1], sizeof(parts[1]), " %" PRId64 ".%09" PRId64 ":",
			 event->time / 1000000000, event->time % 1000000000);
		snprintf(parts[2], sizeof(parts[2]), " %s:%s:", event->type->system,
			 event->type->name);
		for (size_t part = 0; part < KSL_LENGTH(parts); part++) {
			if (!ksl_contains(theirs, parts[part]))
				fail_msg("%s: '%s' is not in '%.*s'", path, parts[part],
					 (int)theirs.length, theirs.bytes);
		}
		assert_same_fields(ours, theirs);
		assert_same_chain(ours, &script);
	}
	assert_int_equal(script.length, 0);
	release_reading(&reading);
	ksl_buffer_release(&output);
}

TEST(events_equal_those_of_perf_script)
{
	for (size_t i = 0; i < KSL_LENGTH(bundled); i++)
		compare_with_perf(bundled[i]);
}

TEST(the_machine_is_known_in_both_modes)
{
	for (size_t i = 0; i < KSL_LENGTH(bundled); i++) {
		struct reading reading = read_path(bundled[i]);

		assert_non_null(reading.trace);
		assert_string_equal(reading.trace->kernel, "6.1.0-60-amd64");
		assert_string_equal(reading.trace->arch, "x86_64");
		assert_string_equal(reading.trace->clock, "perf");
		assert_int_equal(reading.trace->cpus, 4);
		assert_string_equal(ksl_trace_task_name(reading.trace, 16), "migration/0");
		release_reading(&reading);
	}
}

TEST(other_peoples_files_open)
{
	static const size_t tracepoints[] = {31, 1, 539, 551};
	glob_t found;

	if (glob(MORE_TRACES "/public/perf/*.data", 0, NULL, &found) != 0)
		skip();
	assert_int_equal(found.gl_pathc, KSL_LENGTH(tracepoints));
	assert_int_equal(glob(MORE_TRACES "/public/coresight/*.data", GLOB_APPEND, NULL, &found),
			 0);
	for (size_t i = 0; i < found.gl_pathc; i++) {
		struct reading reading = read_path(found.gl_pathv[i]);

		if (!reading.trace)
			fail_msg("%s", reading.error.message);
		if (i < KSL_LENGTH(tracepoints)) {
			assert_int_equal(reading.events.count, tracepoints[i]);
			/* The first follows one task. */
			assert_int_equal(reading.lacks_events, i == 0);
			assert_int_equal(reading.warnings.count > 0, i == 0);
		}
		release_reading(&reading);
	}
	globfree(&found);
}

TEST(a_cut_file_is_refused_or_says_what_it_lacks)
{
	uint64_t seed = 1;

	for (size_t i = 0; i < KSL_LENGTH(bundled); i++) {
		struct ksl_buffer bytes = load_file(bundled[i]);
		struct reading whole = read_path(bundled[i]);

		for (int round = 0; round < 60; round++) {
			/* An odd size, since a stream that is cut between records is a whole one.
			 */
			size_t size = 9 + (size_t)random_below(&seed, bytes.count / 2 - 5) * 2;
			struct reading cut = read_bytes(bytes.items, size);

			if (cut.trace)
				assert_true(cut.events.count == whole.events.count ||
					    (cut.damaged && cut.gaps.count));
			else
				assert_contains(cut.error.message, "cut short");
			release_reading(&cut);
		}
		release_reading(&whole);
		ksl_buffer_release(&bytes);
	}
}

static void assert_refused_or_in_order(const struct ksl_buffer *bytes)
{
	struct reading reading = read_bytes(bytes->items, bytes->count);
	int64_t time = 0;

	assert_true(reading.trace || *reading.error.message);
	for (size_t i = 0; i < reading.events.count; i++) {
		assert_true(reading.events.items[i].time >= time);
		time = reading.events.items[i].time;
	}
	release_reading(&reading);
}

TEST(scribbles_leave_the_events_in_order)
{
	uint64_t seed = 2;

	for (size_t round = 0; round < 300; round++) {
		struct ksl_buffer bytes = load_file(bundled[round % KSL_LENGTH(bundled)]);
		/* Every other time, among the headers. */
		size_t reach = round % 2 ? bytes.count : 2000;

		for (int i = 0; i < 6; i++)
			bytes.items[random_below(&seed, reach)] = (char)random_below(&seed, 256);
		assert_refused_or_in_order(&bytes);
		ksl_buffer_release(&bytes);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(events_equal_those_of_perf_script),
		cmocka_unit_test(the_machine_is_known_in_both_modes),
		cmocka_unit_test(other_peoples_files_open),
		cmocka_unit_test(a_cut_file_is_refused_or_says_what_it_lacks),
		cmocka_unit_test(scribbles_leave_the_events_in_order),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
