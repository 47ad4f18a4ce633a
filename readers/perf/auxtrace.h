/* SPDX-License-Identifier: LGPL-2.1-only */

/* Hands the records on hardware trace to the CoreSight reader. */
#ifndef KSL_PERF_AUXTRACE_H
#define KSL_PERF_AUXTRACE_H

#include "readers/coresight/coresight.h"
#include "readers/perf/record.h"

struct ksl_perf_file;

struct ksl_perf_auxtrace {
	struct ksl_etm *etm; /* NULL without CoreSight */
	char time_conv[48];
};

/* AUXTRACE_INFO, AUX, AUX_OUTPUT_HW_ID or TIME_CONV */
void ksl_perf_auxtrace_take(struct ksl_perf_file *file, const struct ksl_perf_record *record);
/* `payload` is where the bytes of an AUXTRACE lie, and `size` how many of them the file has. */
void ksl_perf_auxtrace_take_block(struct ksl_perf_file *file, const struct ksl_perf_record *record,
				  uint64_t payload, uint64_t size);
/* Once the trace has its clock. False when memory runs out. */
bool ksl_perf_auxtrace_finish(struct ksl_perf_file *file);

#endif
