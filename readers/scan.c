// SPDX-License-Identifier: LGPL-2.1-only
#include "readers/scan.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

#define READ_SIZE (16 * 1024)
#define MAX_STRING 4096

static const char ends_early[] = "the data ends too early";

struct ksl_scan ksl_scan_memory(struct ksl_text bytes, bool swap)
{
	return (struct ksl_scan){.end = bytes.length, .swap = swap, .ready = bytes, .fd = -1};
}

struct ksl_scan ksl_scan_file(int fd, uint64_t start, uint64_t end, bool swap)
{
	return (struct ksl_scan){.position = KSL_MIN(start, end),
				 .end = end,
				 .swap = swap,
				 .ready = {"", 0},
				 .fd = fd};
}

void ksl_scan_release(struct ksl_scan *scan)
{
	free(scan->window);
	scan->window = NULL;
}

const char *ksl_read_at(int fd, void *bytes, size_t length, uint64_t offset)
{
	for (size_t done = 0; done < length;) {
		ssize_t got =
			pread(fd, (char *)bytes + done, length - done, (off_t)(offset + done));

		if (got == 0)
			return "the file has shrunk since it was opened";
		if (got > 0)
			done += (size_t)got;
		else if (errno != EINTR)
			return "the system cannot read the file";
	}
	return NULL;
}

void ksl_scan_fail(struct ksl_scan *scan, const char *problem)
{
	if (!scan->problem)
		scan->problem = problem;
}

static bool make_ready(struct ksl_scan *scan, uint64_t length)
{
	if (length > ksl_scan_left(scan))
		ksl_scan_fail(scan, ends_early);
	if (length > KSL_MAX_BLOCK)
		ksl_scan_fail(scan, "a size is above the limit of 256 MiB");
	if (scan->problem || length <= scan->ready.length)
		return !scan->problem;

	size_t wanted = (size_t)KSL_MIN(KSL_MAX(length, READ_SIZE), ksl_scan_left(scan));

	if (wanted > scan->capacity && !ksl_array_grow(&scan->window, &scan->capacity, wanted, 1))
		scan->problem = "out of memory";
	else
		scan->problem = ksl_read_at(scan->fd, scan->window, wanted, scan->position);
	scan->ready = scan->problem ? ksl_text_of("") : (struct ksl_text){scan->window, wanted};
	return !scan->problem;
}

void ksl_scan_skip(struct ksl_scan *scan, uint64_t length)
{
	if (length > ksl_scan_left(scan))
		ksl_scan_fail(scan, ends_early);
	if (scan->problem)
		return;

	size_t in_memory = (size_t)KSL_MIN(length, scan->ready.length);

	scan->ready.bytes += in_memory;
	scan->ready.length -= in_memory;
	scan->position += length;
}

struct ksl_text ksl_scan_bytes(struct ksl_scan *scan, uint64_t length)
{
	if (!make_ready(scan, length))
		return ksl_text_of("");

	struct ksl_text bytes = {scan->ready.bytes, (size_t)length};

	ksl_scan_skip(scan, length);
	return bytes;
}

struct ksl_text ksl_scan_string(struct ksl_scan *scan)
{
	size_t most = (size_t)KSL_MIN(ksl_scan_left(scan), MAX_STRING);
	size_t length = make_ready(scan, most) ? strnlen(scan->ready.bytes, most) : 0;

	if (length == MAX_STRING)
		ksl_scan_fail(scan, "a name has no end");

	struct ksl_text string = ksl_scan_bytes(scan, length + 1);

	string.length -= string.length > 0;
	return string;
}

uint64_t ksl_scan_number(struct ksl_scan *scan, uint32_t size)
{
	struct ksl_text bytes = ksl_scan_bytes(scan, size);

	return (uint64_t)ksl_load(bytes.bytes, (uint32_t)bytes.length, false, scan->swap);
}

struct ksl_text ksl_scan_block(struct ksl_scan *scan, uint32_t size)
{
	return ksl_scan_bytes(scan, ksl_scan_number(scan, size));
}

bool ksl_check_part(const char *problem, const char *part, struct ksl_error *error)
{
	return !problem ||
	       KSL_FAIL(error, "the file is cut short or damaged: cannot read its %s: %s", part,
			problem);
}
