// SPDX-License-Identifier: LGPL-2.1-only

/*
 * How kernels and trace-cmd print the events whose labels are missing, are not the names of their
 * fields, or could be part of a task's name. The fields are named as in trace.dat.
 */
#include "libcore/event/type.h"
#include "readers/text/values.h"

#define SWITCH "prev_comm prev_pid prev_prio prev_state next_comm next_pid next_prio"
#define FORK "parent_comm parent_pid child_comm child_pid"
#define WAKES "sched_waking sched_wakeup sched_wakeup_new"
#define WORK_RUNS "workqueue_execute_start workqueue_execute_end workqueue_activate_work"
#define SCSI "scsi_dispatch_cmd_*"
#define SCSI_ADDRESS "host_no=%u channel=%u id=%u lun=%u data_sgl=%u prot_sgl=%u "
#define SCSI_FIELDS "host_no channel id lun data_sglen prot_sglen "
#define TIMER_START "hrtimer=%x function=%f expires=%d softexpires=%d"
#define TIMER_FIELDS "hrtimer function expires softexpires"
#define NOISE_COUNTS "hw_count nmi_count irq_count softirq_count thread_count"
#define PRINTS "print bprint bputs"

static const struct ksl_form forms[] = {
	{"sched_switch",
	 "prev_comm=%s prev_pid=%d prev_prio=%d prev_state=%S %*next_comm=%s next_pid=%d next_prio=%d%.",
	 SWITCH},
	{"sched_switch", "%s:%d [%d] %S ==> %s:%d [%d]", SWITCH},
	{"sched_switch", "%s:%d [%d] %S ==> %s:%d [%d] Latency: %* usecs", SWITCH},
	{WAKES, "comm=%s pid=%d prio=%d target_cpu=%d%.", "comm pid prio target_cpu"},
	{WAKES, "comm=%s pid=%d prio=%d success=%d target_cpu=%d%.",
	 "comm pid prio success target_cpu"},
	{WAKES, "%s:%d [%d] CPU:%d", "comm pid prio target_cpu"},
	{WAKES, "%s:%d [%d] success=%d CPU:%d", "comm pid prio success target_cpu"},
	{WAKES, "%s:%d [%d]<CANT FIND FIELD success> CPU:%d", "comm pid prio target_cpu"},
	/* The wakeup tracers' own two lines. */
	{"sched_switch", "%d:%d:%S ==> [%*] %d:%d:%* %s",
	 "prev_pid prev_prio prev_state next_pid next_prio next_comm"},
	{"sched_wakeup", "%*+ [%d] %d:%d:%* %s", "target_cpu pid prio comm"},

	{"sched_migrate_task", "comm=%s pid=%d prio=%d orig_cpu=%d dest_cpu=%d%.",
	 "comm pid prio orig_cpu dest_cpu"},
	{"sched_pi_setprio", "comm=%s pid=%d oldprio=%d newprio=%d%.", "comm pid oldprio newprio"},
	{"sched_process_fork", "comm=%s pid=%d child_comm=%s child_pid=%d", FORK},
	{"sched_process_fork", "parent_comm=%s parent_pid=%d child_comm=%s child_pid=%d", FORK},
	{"sched_process_exec", "filename=%s pid=%d old_pid=%d", "filename pid old_pid"},
	{"sched_process_exit", "comm=%s pid=%d prio=%d group_dead=%N", "comm pid prio group_dead"},
	{"sched_process_exit sched_process_free sched_process_wait", "comm=%s pid=%d prio=%d%.",
	 "comm pid prio"},
	{"task_newtask", "pid=%d comm=%s clone_flags=%x oom_score_adj=%d",
	 "pid comm clone_flags oom_score_adj"},
	{"task_rename", "pid=%d oldcomm=%s newcomm=%s oom_score_adj=%d",
	 "pid oldcomm newcomm oom_score_adj"},

	{"sys_enter", "NR %d (%a)", "id args"},
	{"sys_enter", "id=%d args=ARRAY[%A]", "id args"},
	{"sys_exit", "NR %d = %d", "id ret"},
	{"sys_exit", "id=%d ret=%d", "id ret"},
	{"sys_exit_*", "%d", "ret"},
	{"sys_exit_*", "__syscall_nr=%d ret=%d", "__syscall_nr ret"},

	{"irq_handler_entry", "irq=%d name=%s", "irq name"},
	{"softirq_raise softirq_entry softirq_exit", "vec=%u%.", "vec"},
	{"ipi_entry ipi_exit", "(%s)", "reason"},
	{"ipi_raise", "target_mask=%s (%s)", "target_cpus reason"},
	{"ipi_send_cpu", "cpu=%d callsite=%f callback=%f", "cpu callsite callback"},
	{"irq_disable irq_enable preempt_disable preempt_enable", "caller=%f parent=%f",
	 "caller parent"},
	{"irqs_off_section preempt_off_section", "duration=%u prio=%d caller=%f ended_at=%f",
	 "duration prio caller ended_at"},

	{"block_rq_issue block_rq_insert block_rq_merge block_io_start block_io_done",
	 "%D %s %u (%s) %u + %u %*[%s]", "dev rwbs bytes cmd sector nr_sector comm"},
	{"block_rq_complete block_rq_requeue block_rq_error", "%D %s (%s) %u + %u %*[%d]",
	 "dev rwbs cmd sector nr_sector error"},
	{"block_bio_complete", "%D %s %u + %u [%d]", "dev rwbs sector nr_sector error"},
	{"block_bio_queue block_bio_*merge block_getrq", "%D %s %u + %u [%s]",
	 "dev rwbs sector nr_sector comm"},
	{"block_touch_buffer block_dirty_buffer", "%D sector=%u size=%u", "dev sector size"},
	{"block_plug", "[%s]", "comm"},
	{"block_unplug", "[%s] %d", "comm nr_rq"},
	{SCSI, SCSI_ADDRESS "%*driver_tag=%d scheduler_tag=%d cmnd=(%*raw=%a)%.",
	 SCSI_FIELDS "driver_tag scheduler_tag cmnd"},
	{SCSI, SCSI_ADDRESS "%*cmnd=(%*raw=%a)%.", SCSI_FIELDS "cmnd"},

	{"workqueue_queue_work", "work%*=%x function=%f workqueue=%s req_cpu=%d cpu=%d",
	 "work function workqueue req_cpu cpu"},
	{WORK_RUNS, "work struct %x: function %f", "work function"},
	{WORK_RUNS, "work struct %x function=%f", "work function"},
	{WORK_RUNS, "work struct %x", "work"},

	{"hrtimer_init hrtimer_setup", "hrtimer=%x clockid=%N mode=%N", "hrtimer clockid mode"},
	{"hrtimer_init hrtimer_setup", "hrtimer=%x%.", "hrtimer"},
	{"hrtimer_start", TIMER_START " mode=%N was_armed=%N", TIMER_FIELDS " mode was_armed"},
	{"hrtimer_start", TIMER_START " mode=%N", TIMER_FIELDS " mode"},
	{"hrtimer_start", TIMER_START "%.", TIMER_FIELDS},
	{"hrtimer_expire_entry", "hrtimer=%x function=%f now=%d", "hrtimer function now"},
	{"hrtimer_expire_entry", "hrtimer=%x now=%d function=%f", "hrtimer now function"},
	{"hrtimer_expire_exit hrtimer_cancel hrtimer_start_expired", "hrtimer=%x", "hrtimer"},

	{"contention_begin", "%x (flags=%s)", "lock_addr flags"},
	{"contention_end", "%x (ret=%d)", "lock_addr ret"},

	{"timerlat", "#%u context %c timer_latency %u ns", "seqnum context timer_latency"},
	{"timerlat", "seq%*:%u context:%c timer_latency:%u", "seqnum context timer_latency"},
	{"hwlat", "#%u inner/outer(us): %u/%u%.", "seqnum duration outer_duration"},
	{"hwlat", "cnt:%u ts:%*inner:%u outer:%u%.", "seqnum duration outer_duration"},
	{"osnoise", "%u %u %* %u %u %u %u %u %u", "runtime noise max_sample " NOISE_COUNTS},
	{"osnoise", "noise:%u max_sample:%u hw:%u nmi:%u irq:%u softirq:%u thread:%u",
	 "noise max_sample " NOISE_COUNTS},
	{"sample_threshold", "start %t duration %u ns interference %u",
	 "start duration interference"},
	{"nmi_noise", "start %t duration %u ns", "start duration"},
	{"irq_noise", "%s:%d start %t duration %u ns", "desc vector start duration"},
	{"softirq_noise", "%*:%d start %t duration %u ns", "vector start duration"},
	{"thread_noise", "%s:%d start %t duration %u ns", "comm pid start duration"},

	{PRINTS, "ip=%* buf=%s", "buf"},
	{PRINTS, "%*: %s", "buf"},
	{PRINTS, "%*:%s", "buf"},
	{"raw_data", "# %x buf:%a", "id buf"},
	{"function", "%f <-%f", "ip parent_ip"},
	{"function", "ip=%f parent_ip=%f", "ip parent_ip"},
	{"function", "%f", "ip"},
	{"funcgraph_exit", "func=%f %*depth=%d %*calltime=%x rettime=%x%.",
	 "func depth calltime rettime"},
	{"kernel_stack", "size=%d caller=ARRAY[%A]", "size caller"},
};

const struct ksl_form *ksl_next_form(const struct ksl_event_type *type,
				     const struct ksl_form *after)
{
	for (const struct ksl_form *form = after ? after + 1 : forms;
	     form < forms + KSL_LENGTH(forms); form++) {
		if (ksl_type_matches(type, form->events))
			return form;
	}
	return NULL;
}
