/* SPDX-License-Identifier: LGPL-2.1-only */

/*
 * Reads binary data in order, from memory or from a stretch of a file, and never past its end.
 * After a failure every call gives zero or nothing, so one check can follow many reads.
 */
#ifndef KSL_SCAN_H
#define KSL_SCAN_H

#include "libcore/base/bytes.h"
#include "libcore/base/text.h"

#define KSL_MAX_BLOCK ((size_t)256 << 20) /* of anything that is read or unpacked in one piece */

struct ksl_scan {
	uint64_t position, end;
	bool swap;
	const char *problem; /* NULL, or why a read failed */
	uint64_t allowance;  /* how many bytes its compressed blocks may yet unpack to */

	struct ksl_text ready; /* the bytes at `position` that are in memory */
	int fd;
	char *window;
	size_t capacity;
};

struct ksl_scan ksl_scan_memory(struct ksl_text bytes, bool swap);
struct ksl_scan ksl_scan_file(int fd, uint64_t start, uint64_t end, bool swap);
void ksl_scan_release(struct ksl_scan *scan);

/* Keeps the first problem. */
void ksl_scan_fail(struct ksl_scan *scan, const char *problem);
void ksl_scan_skip(struct ksl_scan *scan, uint64_t length);
/* What these two return is valid until the next call. */
struct ksl_text ksl_scan_bytes(struct ksl_scan *scan, uint64_t length);
struct ksl_text ksl_scan_string(struct ksl_scan *scan); /* ends in a NUL, which is left out */
/* An unsigned integer of 1, 2, 4 or 8 bytes. */
uint64_t ksl_scan_number(struct ksl_scan *scan, uint32_t size);
/* Bytes that follow their length, which is an integer of `size` bytes. */
struct ksl_text ksl_scan_block(struct ksl_scan *scan, uint32_t size);

static inline uint64_t ksl_scan_left(const struct ksl_scan *scan)
{
	return scan->end - scan->position;
}

/* False, with an error that names the part of the file, if there is a problem. */
bool ksl_check_part(const char *problem, const char *part, struct ksl_error *error);
/* Reads exactly `length` bytes. Returns NULL, or why it could not. */
const char *ksl_read_at(int fd, void *bytes, size_t length, uint64_t offset);

#endif
