/* SPDX-License-Identifier: LGPL-2.1-only */

/* What a perf.data tells of the kernel that was running: its build, and where its code lay. */
#ifndef KSL_PERF_KERNEL_H
#define KSL_PERF_KERNEL_H

#include "libcore/base/map.h"
#include "readers/perf/record.h"

#define KSL_PERF_KERNEL_NAME "[kernel.kallsyms]"
#define KSL_BUILD_ID_SIZE 20

struct ksl_perf_range {
	uint64_t start, end;
};

/* A zeroed one knows nothing. */
struct ksl_perf_kernel {
	char build_id[2 * KSL_BUILD_ID_SIZE + 1]; /* in hexadecimal */
	char reference[32];			  /* a symbol, such as _text */
	struct ksl_perf_range image;		  /* it starts at that symbol; 0 if unknown */
	struct ksl_map modules;			  /* their ranges, by name */
};

/* Takes an MMAP or MMAP2 record. False when memory runs out. */
bool ksl_perf_kernel_take_map(struct ksl_perf_kernel *kernel, const struct ksl_perf_record *record,
			      bool swap);
void ksl_perf_kernel_take_build_id(struct ksl_perf_kernel *kernel,
				   const struct ksl_perf_record *record);
/* The header's section that holds such records. */
void ksl_perf_kernel_read_build_ids(struct ksl_perf_kernel *kernel, struct ksl_scan *scan);

#endif
