// SPDX-License-Identifier: LGPL-2.1-only
#include "libcore/metrics/pair/recipes.h"

#define SCSI "scsi", "a SCSI command", "scsi_dispatch_cmd_start", "scsi_dispatch_cmd_done"
#define NVME "nvme", "an NVMe command", "nvme_setup_cmd", "nvme_complete_rq"
#define GPU "gpu", "a GPU job"
#define KVM "kvm", "a virtual CPU's exit from its guest", "kvm_exit", "kvm_entry"
#define ROS "callback", "a ROS 2 callback", "ros2:callback_start", "ros2:callback_end"

const struct ksl_recipe ksl_recipes[] = {
	{"fsync", "an fsync on ext4", "ext4_sync_file_enter", "ext4_sync_file_exit", "common_pid",
	 ""},
	{"f2fs-fsync", "an fsync on f2fs", "f2fs_sync_file_enter", "f2fs_sync_file_exit",
	 "common_pid", ""},
	{"commit", "a journal commit", "jbd2_start_commit", "jbd2_end_commit", "dev, transaction",
	 "by dev"},
	{"lock", "a wait for a kernel lock", "contention_begin", "contention_end",
	 "common_pid, lock_addr", "by lock_addr first"},
	{SCSI, "host_no, channel, id, lun, cmnd", "by cmnd[0]"},
	{NVME, "ctrl_id, qid, cid", "by opcode"},
	{NVME, "ctrl_id, qid, cid", "by ctrl_id"},
	{GPU, "amdgpu_sched_run_job", "dma_fence_signaled", "context, seqno", "by timeline"},
	{GPU, "drm_sched_job_run", "drm_sched_job_done", "fence_context, fence_seqno", "by name"},
	{GPU, "drm_run_job", "drm_sched_process_job", "fence", ""},
	{"fence-wait", "a wait for a DMA fence", "dma_fence_wait_start", "dma_fence_wait_end",
	 "common_pid", "by timeline"},
	{KVM, "common_pid", "by reason"},
	{KVM, "common_pid", ""},
	{ROS, "vtid, callback", "by callback"},
	{ROS, "common_pid, callback", "by callback"},
	{0},
};

void ksl_recipe_write(const struct ksl_recipe *recipe, struct ksl_buffer *text)
{
	ksl_buffer_printf(text, "%s: %s(%s) -> %s(%s)", recipe->name, recipe->start, recipe->keys,
			  recipe->end, recipe->keys);
	if (*recipe->ending)
		ksl_buffer_printf(text, " %s", recipe->ending);
}

bool ksl_recipe_fits(const struct ksl_recipe *recipe, const struct ksl_trace *trace)
{
	struct ksl_buffer text = {0};

	ksl_recipe_write(recipe, &text);

	struct ksl_pair *pair = ksl_pair_parse(ksl_buffer_string(&text), NULL);
	bool fits = pair && ksl_pair_check(pair, trace, NULL);

	ksl_pair_free(pair);
	ksl_buffer_release(&text);
	return fits;
}
