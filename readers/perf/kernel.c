// SPDX-License-Identifier: LGPL-2.1-only
#include "readers/perf/kernel.h"

#include "readers/words.h"

#include <linux/perf_event.h>
#include <stdio.h>

#define MAP_HAS_BUILD_ID (1 << 14)
#define BUILD_ID_HAS_SIZE (1 << 15)
#define BUILD_ID_ROOM 24 /* with its size and padding */
#define MAX_MODULE_NAME 64

/* Guests and user space have other modes. */
static bool is_of_kernel(const struct ksl_perf_record *record)
{
	return (record->misc & PERF_RECORD_MISC_CPUMODE_MASK) == PERF_RECORD_MISC_KERNEL;
}

static void set_build_id(struct ksl_perf_kernel *kernel, const char *bytes, size_t size)
{
	for (size_t i = 0; i < KSL_MIN(size, KSL_BUILD_ID_SIZE); i++)
		snprintf(kernel->build_id + 2 * i, 3, "%02x", (uint8_t)bytes[i]);
}

/* The path is "[snd_pcm]" or "/lib/modules/.../snd-pcm.ko.xz". */
static bool add_module(struct ksl_perf_kernel *kernel, struct ksl_text path,
		       struct ksl_perf_range range)
{
	char name[MAX_MODULE_NAME];
	size_t length = 0;

	while (ksl_take_through(&path, "/"))
		continue;
	ksl_take_prefix(&path, "[");
	for (; length < KSL_MIN(path.length, sizeof(name)) && !strchr("].", path.bytes[length]);
	     length++)
		name[length] = (char)(path.bytes[length] == '-' ? '_' : path.bytes[length]);
	if (!length)
		return true;
	kernel->modules.value_size = sizeof(range);

	struct ksl_perf_range *kept = ksl_map_put(&kernel->modules, name, length);

	if (kept)
		*kept = range;
	return kept;
}

bool ksl_perf_kernel_take_map(struct ksl_perf_kernel *kernel, const struct ksl_perf_record *record,
			      bool swap)
{
	if (!is_of_kernel(record))
		return true;

	struct ksl_scan body = ksl_scan_memory(ksl_perf_body(record), swap);
	struct ksl_text build_id = {0};

	ksl_scan_skip(&body, 8); /* the process and the thread */

	uint64_t start = ksl_scan_number(&body, 8), size = ksl_scan_number(&body, 8);
	uint64_t reference_address = ksl_scan_number(&body, 8);

	if (record->type == KSL_PERF_MMAP2) {
		build_id = ksl_scan_bytes(&body, BUILD_ID_ROOM);
		ksl_scan_skip(&body, 8); /* the protection and the flags */
	}

	struct ksl_text name = ksl_scan_string(&body);

	if (body.problem)
		return true;
	if (!ksl_take_prefix(&name, KSL_PERF_KERNEL_NAME))
		return add_module(kernel, name, (struct ksl_perf_range){start, start + size});
	if (build_id.length && record->misc & MAP_HAS_BUILD_ID)
		set_build_id(kernel, build_id.bytes + 4, (uint8_t)build_id.bytes[0]);
	name = ksl_take_word(&name);
	if (name.length && name.length < sizeof(kernel->reference)) {
		snprintf(kernel->reference, sizeof(kernel->reference), "%.*s", (int)name.length,
			 name.bytes);
		kernel->image = (struct ksl_perf_range){reference_address, start + size};
	}
	return true;
}

static void take_build_id(struct ksl_perf_kernel *kernel, const struct ksl_perf_record *record,
			  struct ksl_text body)
{
	ksl_take(&body, 4); /* the process */

	struct ksl_text id = ksl_take(&body, BUILD_ID_ROOM), name = ksl_before_nul(body);

	if (is_of_kernel(record) &&
	    (ksl_text_equals(name, KSL_PERF_KERNEL_NAME) || ksl_contains(name, "/vmlinux")))
		set_build_id(kernel, id.bytes,
			     record->misc & BUILD_ID_HAS_SIZE ? (uint8_t)id.bytes[KSL_BUILD_ID_SIZE]
							      : KSL_BUILD_ID_SIZE);
}

void ksl_perf_kernel_take_build_id(struct ksl_perf_kernel *kernel,
				   const struct ksl_perf_record *record)
{
	take_build_id(kernel, record, ksl_perf_body(record));
}

void ksl_perf_kernel_read_build_ids(struct ksl_perf_kernel *kernel, struct ksl_scan *scan)
{
	while (ksl_scan_left(scan) >= KSL_PERF_HEADER_SIZE) {
		struct ksl_text header = ksl_scan_bytes(scan, KSL_PERF_HEADER_SIZE);

		if (scan->problem)
			return;

		struct ksl_perf_record record = ksl_perf_record_at(header.bytes, scan->swap);

		if (record.size <= KSL_PERF_HEADER_SIZE)
			return;

		struct ksl_text body = ksl_scan_bytes(scan, record.size - KSL_PERF_HEADER_SIZE);

		if (!scan->problem)
			take_build_id(kernel, &record, body);
	}
}
