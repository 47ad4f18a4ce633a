// SPDX-License-Identifier: LGPL-2.1-only
#include "watch/kernel/buffers.h"

#include "watch/kernel/description.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#define MIB ((size_t)1 << 20)
#define SIZE_FOR_ALL_CPUS (256 * MIB)
#define LEAST_SIZE (2 * MIB)
#define MOST_SIZE (16 * MIB)
#define WAKING_PERCENT "25"
/* Before Linux 6.1, poll() returns at the first event, whatever buffer_percent says. */
#define LEAST_WAIT_MS 10
#define NS_PER_SECOND INT64_C(1000000000)

static enum ksl_page_result read_page(struct ksl_page_source *source, int cpu, void *page,
				      size_t size, struct ksl_error *error)
{
	const struct ksl_kernel_buffers *buffers = (struct ksl_kernel_buffers *)source;
	int file = buffers->files[cpu].fd;
	ssize_t length = file < 0 ? 0 : read(file, page, size);

	if (length > 0) {
		memset((char *)page + length, 0, size - (size_t)length);
		return KSL_PAGE_GIVEN;
	}
	/* A CPU that has never been online has no buffer yet. */
	if (length == 0 || errno == EAGAIN || errno == EINTR || errno == ENODEV)
		return KSL_NO_PAGE_YET;
	ksl_error_set(error, "cannot read the events of CPU %d: %s", cpu, strerror(errno));
	return KSL_PAGE_FAILED;
}

static int64_t present_time(struct ksl_page_source *source)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return (int64_t)now.tv_sec * NS_PER_SECOND + now.tv_nsec -
	       ((struct ksl_kernel_buffers *)source)->clock_offset;
}

/* A time namespace shifts our clock, but not that of the events. */
static int64_t find_clock_offset(void)
{
	static const char clock[] = "monotonic";
	struct ksl_buffer text = {0};
	int64_t offset = 0;

	ksl_read_kernel_file(&text, "/proc/self/timens_offsets");

	char *at = strstr(ksl_buffer_string(&text), clock);

	if (at) {
		offset = strtoll(at + strlen(clock), &at, 10) * NS_PER_SECOND;
		offset += strtoll(at, NULL, 10);
	}
	ksl_buffer_release(&text);
	return offset;
}

/* Those that may come online count too. The list ends in the highest, as in "0-3". */
static int count_possible_cpus(void)
{
	struct ksl_buffer text = {0};
	long count = sysconf(_SC_NPROCESSORS_CONF);

	if (ksl_read_kernel_file(&text, "/sys/devices/system/cpu/possible")) {
		const char *list = ksl_buffer_string(&text), *last = list + text.count;

		while (last > list && last[-1] != '-' && last[-1] != ',')
			last--;
		count = strtol(last, NULL, 10) + 1;
	}
	ksl_buffer_release(&text);
	return (int)KSL_MIN(count, KSL_MAX_CPUS);
}

static bool set_size(const struct ksl_instance *instance, size_t size, struct ksl_error *error)
{
	size_t share = SIZE_FOR_ALL_CPUS / (size_t)sysconf(_SC_NPROCESSORS_ONLN);
	char kib[32];

	if (!size)
		size = KSL_MAX(LEAST_SIZE, KSL_MIN(share, MOST_SIZE));
	snprintf(kib, sizeof(kib), "%zu", size / 1024);
	return ksl_instance_set(instance, "buffer_size_kb", kib, error);
}

static bool open_cpu(struct ksl_kernel_buffers *buffers, const struct ksl_instance *instance,
		     struct ksl_error *error)
{
	int cpu = buffers->cpus++;
	char name[64];

	snprintf(name, sizeof(name), "per_cpu/cpu%d/trace_pipe_raw", cpu);
	buffers->files[cpu].fd = ksl_instance_open(instance, name, O_RDONLY | O_NONBLOCK);
	buffers->files[cpu].events = POLLIN;
	return buffers->files[cpu].fd >= 0 || errno == ENOENT || errno == ENODEV ||
	       KSL_FAIL(error, "cannot open the tracer's %s: %s", name, strerror(errno));
}

bool ksl_kernel_buffers_open(struct ksl_kernel_buffers *buffers,
			     const struct ksl_instance *instance, size_t size,
			     struct ksl_error *error)
{
	int cpus = count_possible_cpus();

	*buffers = (struct ksl_kernel_buffers){
		.source = {.read = read_page, .now = present_time},
		.page_size = (size_t)sysconf(_SC_PAGESIZE), /* as in any new instance */
		.files = ksl_array_new((size_t)cpus + 1, sizeof(*buffers->files)),
		.clock_offset = find_clock_offset(),
	};
	if (!buffers->files)
		return ksl_no_memory(error);
	ksl_instance_try(instance, "buffer_percent", WAKING_PERCENT);
	/* Only a buffer that overwrites marks the page before which it lost events. */
	if (!ksl_instance_set(instance, "options/overwrite", "1", error) ||
	    !ksl_instance_set(instance, "trace_clock", KSL_RECORDING_CLOCK, error) ||
	    !set_size(instance, size, error))
		return false;
	while (buffers->cpus < cpus) {
		if (!open_cpu(buffers, instance, error))
			return false;
	}
	return true;
}

void ksl_kernel_buffers_close(struct ksl_kernel_buffers *buffers)
{
	for (int cpu = 0; cpu < buffers->cpus; cpu++) {
		if (buffers->files[cpu].fd >= 0)
			close(buffers->files[cpu].fd);
	}
	free(buffers->files);
}

void ksl_kernel_buffers_wait(struct ksl_kernel_buffers *buffers, int file, int timeout_ms)
{
	struct pollfd *callers = &buffers->files[buffers->cpus];
	int64_t start = present_time(&buffers->source);

	*callers = (struct pollfd){.fd = file, .events = POLLIN};
	poll(buffers->files, (nfds_t)buffers->cpus + 1, timeout_ms);
	if (present_time(&buffers->source) - start < LEAST_WAIT_MS * (NS_PER_SECOND / 1000))
		poll(callers, 1, KSL_MIN(timeout_ms, LEAST_WAIT_MS));
}
