// SPDX-License-Identifier: LGPL-2.1-only
#include "readers/perf/file.h"

static void take_info(struct ksl_perf_file *file, struct ksl_scan *body)
{
	uint64_t type = ksl_scan_number(body, 4);

	ksl_scan_skip(body, 4);
	if (type == KSL_AUXTRACE_CS_ETM && !file->auxtrace.etm)
		file->auxtrace.etm = ksl_etm_new(
			file->trace, ksl_scan_bytes(body, ksl_scan_left(body)), file->swap);
}

void ksl_perf_auxtrace_take(struct ksl_perf_file *file, const struct ksl_perf_record *record)
{
	struct ksl_perf_auxtrace *auxtrace = &file->auxtrace;
	struct ksl_text bytes = ksl_perf_body(record);
	struct ksl_scan body = ksl_scan_memory(bytes, file->swap);

	if (record->type == KSL_PERF_AUXTRACE_INFO) {
		take_info(file, &body);
		return;
	}
	if (record->type == KSL_PERF_TIME_CONV) {
		memcpy(auxtrace->time_conv, bytes.bytes,
		       KSL_MIN(bytes.length, sizeof(auxtrace->time_conv)));
		return;
	}

	struct ksl_perf_origin origin = ksl_perf_origin_of(&file->attrs, record);

	if (record->type == KSL_PERF_AUX_HW_ID) {
		ksl_etm_add_hw_id(auxtrace->etm, origin.cpu, ksl_scan_number(&body, 8));
		return;
	}

	struct ksl_aux_span span = {
		.offset = ksl_scan_number(&body, 8), .cpu = origin.cpu, .tid = -1};

	span.size = ksl_scan_number(&body, 8);

	uint64_t flags = ksl_scan_number(&body, 8);

	/* The sample ID begins with the process and the thread, as perf records hardware trace. */
	ksl_scan_skip(&body, 4);
	span.tid = (int32_t)ksl_scan_number(&body, 4);
	ksl_etm_add_aux(auxtrace->etm, span, flags);
}

void ksl_perf_auxtrace_take_block(struct ksl_perf_file *file, const struct ksl_perf_record *record,
				  uint64_t payload, uint64_t size)
{
	struct ksl_scan body = ksl_scan_memory(ksl_perf_body(record), file->swap);
	struct ksl_aux_span span = {.size = size};

	ksl_scan_skip(&body, 8); /* the size that it claims */
	span.offset = ksl_scan_number(&body, 8);
	ksl_scan_skip(&body, 12); /* the reference and the buffer's index */
	span.tid = (int32_t)ksl_scan_number(&body, 4);
	span.cpu = (int32_t)ksl_scan_number(&body, 4);
	ksl_etm_add_block(file->auxtrace.etm, span, payload);
}

bool ksl_perf_auxtrace_finish(struct ksl_perf_file *file)
{
	struct ksl_perf_auxtrace *auxtrace = &file->auxtrace;
	enum ksl_etm_company company = KSL_ETM_ALONE;

	if (file->index.bytes)
		company = strcmp(file->trace->clock, "perf") == 0 ? KSL_ETM_WITH_PERF_CLOCK
								  : KSL_ETM_WITH_OTHER_CLOCK;
	ksl_etm_set_time_conv(auxtrace->etm,
			      (struct ksl_text){auxtrace->time_conv, sizeof(auxtrace->time_conv)},
			      file->swap);
	return ksl_etm_finish(auxtrace->etm, file->fd, company);
}
