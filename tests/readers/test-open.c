// SPDX-License-Identifier: LGPL-2.1-only
#include "tests/readers/samples.h"
#include "tests/support/testing.h"

#include <pthread.h>
#include <signal.h>
#include <unistd.h>

#define EXAMPLE EXAMPLE_TRACES "/rt-before.dat"

static void assert_refused(const char *path, const char *cause)
{
	struct ksl_error error;

	assert_null(ksl_trace_open(path, &error));
	assert_null(ksl_trace_open(path, NULL));
	assert_contains(error.message, path);
	assert_contains(error.message, cause);
}

static void assert_bytes_refused(const char *bytes, size_t size, const char *cause)
{
	struct dat_file file = dat_file_of(bytes, size);

	assert_refused(file.path, cause);
	dat_file_close(file);
}

TEST(what_is_no_trace_is_refused_with_the_cause)
{
	assert_refused(TEST_TRACES "/absent.dat", "No such file");
	assert_refused(TEST_TRACES "/planted", "directory");
	assert_refused("/dev/null", "empty");
	assert_refused("/dev/zero", "not a trace in a known format");
	assert_bytes_refused("", 0, "empty");
	assert_bytes_refused("\x7f"
			     "ELF\x02\x01",
			     6, "not a trace in a known format (trace.dat");
}

TEST(what_cannot_be_read_of_trace_dat_is_named)
{
	static const char newer[] = KSL_TRACING_MAGIC "8\0\0\x08\0\x10\0\0";
	static const char packed[] = KSL_TRACING_MAGIC "7\0\0\x08\0\x10\0\0lz4\0";
	struct ksl_buffer bytes = dat_finish_bytes(new_writer(containers[0]));

	assert_bytes_refused(newer, sizeof(newer), "version 8");
	assert_bytes_refused(packed, sizeof(packed), "compressed with 'lz4'");
	assert_bytes_refused(bytes.items, 100, "cut short or damaged: cannot read its page layout");
	memcpy(memmem(bytes.items, bytes.count, "flyrecord", 10), "latency  ", 10);
	assert_bytes_refused(bytes.items, bytes.count, "holds only a latency tracer's text: ");
	ksl_buffer_release(&bytes);
}

struct pouring {
	int fd;
	struct ksl_buffer bytes;
	ssize_t written;
};

static void *pour(void *argument)
{
	struct pouring *pouring = argument;

	pouring->written = write(pouring->fd, pouring->bytes.items, pouring->bytes.count);
	close(pouring->fd);
	return NULL;
}

TEST(a_pipe_on_standard_input_reads_like_the_file)
{
	int ends[2];
	pthread_t thread;

	signal(SIGPIPE, SIG_IGN);
	assert_int_equal(pipe(ends), 0);
	assert_int_equal(dup2(ends[0], STDIN_FILENO), STDIN_FILENO);

	struct pouring pouring = {ends[1], load_file(EXAMPLE), 0};

	assert_int_equal(pthread_create(&thread, NULL, pour, &pouring), 0);

	struct reading piped = read_path("-"), direct = read_path(EXAMPLE);

	close(ends[0]);
	close(STDIN_FILENO);
	pthread_join(thread, NULL);
	assert_int_equal(pouring.written, pouring.bytes.count);
	assert_true(direct.events.count > 0);
	assert_true(strcmp(ksl_buffer_string(&piped.lines), ksl_buffer_string(&direct.lines)) == 0);
	release_reading(&piped);
	release_reading(&direct);
	ksl_buffer_release(&pouring.bytes);
}

TEST(the_facts_of_a_recording)
{
	struct ksl_trace *trace = ksl_trace_open(EXAMPLE, NULL);

	assert_string_equal(trace->clock, "mono");
	assert_string_equal(trace->arch, "x86_64");
	assert_contains(trace->kernel, "-rt-amd64");
	assert_int_equal(trace->cpus, 2);
	assert_string_equal(ksl_trace_task_name(trace, 171), "cyclictest");
	ksl_trace_close(trace);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(what_is_no_trace_is_refused_with_the_cause),
		cmocka_unit_test(what_cannot_be_read_of_trace_dat_is_named),
		cmocka_unit_test(a_pipe_on_standard_input_reads_like_the_file),
		cmocka_unit_test(the_facts_of_a_recording),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
