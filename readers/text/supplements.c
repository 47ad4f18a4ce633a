// SPDX-License-Identifier: LGPL-2.1-only

/*
 * The fields that labels alone do not give as trace.dat has them: they are printed under another
 * name, under none, or with words after them. Each row is tried by itself, since kernels differ.
 */
#include "libcore/event/type.h"
#include "readers/text/tokens.h"
#include "readers/text/values.h"

#define DRM_JOBS "drm_sched_job drm_run_job drm_sched_job_queue drm_sched_job_run"
#define NVME "nvme_setup_cmd nvme_complete_rq"

static const struct ksl_form supplements[] = {
	{DRM_JOBS, "%*ring=%s, job count:%d, hw job count:%d%.", "ring job_count hw_job_count"},
	{DRM_JOBS, "%*ring=%s, job count:%d, hw job count:%d, client_id:%d",
	 "ring job_count hw_job_count client_id"},
	{DRM_JOBS, "%*ring=%s, %*", "name"},
	{DRM_JOBS, "%*fence=%u:%u, %*", "fence_context fence_seqno"},
	{"drm_sched_job_done", "fence=%s signaled", "fence"},
	{"drm_sched_job_done", "fence=%u:%u signaled", "fence_context fence_seqno"},

	{"jbd2_*", "%*sync %d%.", "sync_commit"},

	{"kvm_entry kvm_exit", "vcpu %d%.", "vcpu_id"},
	{"kvm_entry", "vcpu %d, %*", "vcpu_id"},
	{"kvm_exit", "%*reason %s rip %x%.", "exit_reason guest_rip"},

	{NVME " nvme_sq", "nvme%d: %*", "ctrl_id"},
	{NVME, "%*cmdid=%d, %*", "cid"},
	{"nvme_complete_rq", "%*res=%u, %*", "result"},

	{"writeback_start writeback_written writeback_queue writeback_exec writeback_wait",
	 "bdi %s: sb_dev %D %*kupdate=%d %*background=%d%.",
	 "name sb_dev for_kupdate for_background"},
};

uint32_t ksl_find_supplements(const struct ksl_event_type *type)
{
	uint32_t rows = 0;

	_Static_assert(KSL_LENGTH(supplements) <= 32, "a bit for each row");
	for (size_t i = 0; i < KSL_LENGTH(supplements); i++)
		rows |= (uint32_t)ksl_type_matches(type, supplements[i].events) << i;
	return rows;
}

void ksl_put_value(struct ksl_values *values, struct ksl_value value)
{
	size_t i = 0;

	while (i < values->count &&
	       (values->items[i].name.length != value.name.length ||
		memcmp(values->items[i].name.bytes, value.name.bytes, value.name.length) != 0))
		i++;
	if (i == KSL_MAX_VALUES)
		return;
	values->items[i] = value;
	values->count = KSL_MAX(values->count, i + 1);
}

void ksl_add_supplements(uint32_t rows, struct ksl_text text, struct ksl_values *values)
{
	struct ksl_values found;

	for (; rows; rows &= rows - 1) {
		const struct ksl_form *form = &supplements[__builtin_ctz(rows)];

		if (!ksl_form_match(form, text, &found))
			continue;
		ksl_form_name_values(form, &found);
		for (size_t i = 0; i < found.count; i++)
			ksl_put_value(values, found.items[i]);
	}
}
