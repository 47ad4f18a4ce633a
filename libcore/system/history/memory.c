/* SPDX-License-Identifier: LGPL-2.1-only */

/*
 * Records each task's direct reclaims and page faults. A fault has no event for its end, so it
 * counts up to the last thing that the task did for it: a reclaim, a read, or a sleep for that.
 */
#include "libcore/system/history/history.h"

/* Any later, the task may have been back in user space, and have made a syscall. */
#define LONGEST_PAUSE_IN_A_FAULT_NS 5000000

struct seen {
	bool faults;
	bool all_syscalls;
};

static struct ksl_task_notes *notes_at(struct ksl_binding *binding, const struct ksl_event *event)
{
	struct ksl_system *system = binding->listener->system;

	return ksl_history_notes(system, ksl_tasks_get(&system->tasks, event->pid, event->time));
}

/* NULL unless the task is in a fault. */
static struct ksl_task_notes *faulting(const struct ksl_system *system, uint32_t task)
{
	const struct ksl_history *history = system->history;

	return task < history->notes.count && history->notes.items[task].in_fault
		       ? &history->notes.items[task]
		       : NULL;
}

static void end_fault(struct ksl_system *system, struct ksl_task_notes *notes)
{
	if (notes && notes->in_fault && notes->sure_fault.end > notes->sure_fault.start)
		ksl_have_memory(system,
				KSL_STORE(system->storage, notes->faults, notes->sure_fault));
	if (notes)
		notes->in_fault = notes->sleeps_in_fault = false;
}

/* After a long pause only a stack, or the absence of a recorded syscall, proves that it went on. */
static bool extend_fault(struct ksl_listener *listener, struct ksl_task_notes *notes, int64_t time,
			 bool reads_disk)
{
	const struct seen *seen = listener->state;

	if (!notes || !notes->in_fault)
		return false;

	bool was_sure = notes->sure_fault.end == notes->fault.end;
	bool paused = !notes->in_reclaim && !notes->sleeps_in_fault &&
		      (uint64_t)time - (uint64_t)notes->fault.end > LONGEST_PAUSE_IN_A_FAULT_NS;

	notes->fault.end = KSL_MAX(notes->fault.end, time);
	notes->fault.reads_disk |= reads_disk;
	if ((was_sure && !paused) || seen->all_syscalls || notes->last_blocked_in_fault)
		notes->sure_fault = notes->fault;
	return true;
}

void ksl_history_note_sleep_stack(struct ksl_system *system, uint32_t task, const char *frames)
{
	struct ksl_task_notes *notes = faulting(system, task);

	if (!notes)
		return;
	notes->last_blocked_in_fault =
		strstr(frames, "handle_mm_fault") || strstr(frames, "_page_fault") ||
		strstr(frames, "do_fault") || strstr(frames, "filemap_fault");
	if (notes->last_blocked_in_fault)
		notes->sure_fault = notes->fault;
}

static void on_fault(struct ksl_binding *binding, const struct ksl_event *event)
{
	struct ksl_task_notes *notes = notes_at(binding, event);

	end_fault(binding->listener->system, notes);
	if (!notes ||
	    (notes->faults.count && notes->faults.items[notes->faults.count - 1].end > event->time))
		return;
	notes->fault = notes->sure_fault = (struct ksl_period){event->time, event->time, false};
	notes->in_fault = true;
	((struct seen *)binding->listener->state)->faults = true;
}

static struct ksl_task_notes *faulting_at(struct ksl_binding *binding,
					  const struct ksl_event *event)
{
	const struct ksl_system *system = binding->listener->system;
	const struct seen *seen = binding->listener->state;

	return seen->faults && !(event->flags.bits & (KSL_FLAG_HARDIRQ | KSL_FLAG_SOFTIRQ))
		       ? faulting(system, ksl_tasks_find(&system->tasks, event->pid, INT64_MAX))
		       : NULL;
}

static void on_user_space(struct ksl_binding *binding, const struct ksl_event *event)
{
	end_fault(binding->listener->system, faulting_at(binding, event));
}

static void on_any_syscall(struct ksl_binding *binding, const struct ksl_event *event)
{
	((struct seen *)binding->listener->state)->all_syscalls = true;
	on_user_space(binding, event);
}

static void on_request(struct ksl_binding *binding, const struct ksl_event *event)
{
	struct ksl_task_notes *notes = faulting_at(binding, event);
	struct ksl_text operation = ksl_event_text(event, &binding->fields[0]);

	extend_fault(binding->listener, notes, event->time,
		     operation.length && operation.bytes[0] == 'R');
}

static void phase_began(struct ksl_listener *listener, uint32_t task, const struct ksl_event *event)
{
	struct ksl_task_notes *notes = faulting(listener->system, task);
	enum ksl_phase phase = listener->system->tasks.all.items[task].phase.kind;

	if (!notes)
		return;
	if (phase == KSL_PHASE_BLOCKED && extend_fault(listener, notes, event->time, false)) {
		notes->sleeps_in_fault = true;
	} else if (phase == KSL_PHASE_RUNNING && notes->sleeps_in_fault) {
		extend_fault(listener, notes, event->time, false);
		notes->sleeps_in_fault = false;
	} else if (phase >= KSL_PHASE_ASLEEP) {
		end_fault(listener->system, notes);
	}
}

static void on_reclaim(struct ksl_binding *binding, const struct ksl_event *event)
{
	struct ksl_task_notes *notes = notes_at(binding, event);

	extend_fault(binding->listener, notes, event->time, false);
	if (notes) {
		notes->reclaim_since = event->time;
		notes->in_reclaim = true;
	}
}

static void add_reclaim(struct ksl_listener *listener, struct ksl_task_notes *notes, int64_t end)
{
	const ksl_period_list *earlier = &notes->reclaims;
	struct ksl_period reclaim = {notes->reclaim_since, end, false};

	extend_fault(listener, notes, end, false);
	if (notes->in_reclaim && end > reclaim.start &&
	    (!earlier->count || earlier->items[earlier->count - 1].end <= reclaim.start))
		ksl_have_memory(listener->system,
				KSL_STORE(listener->system->storage, notes->reclaims, reclaim));
	notes->in_reclaim = false;
}

static void on_reclaim_end(struct ksl_binding *binding, const struct ksl_event *event)
{
	struct ksl_task_notes *notes = notes_at(binding, event);

	if (notes)
		add_reclaim(binding->listener, notes, event->time);
}

static void phase_dropped(struct ksl_listener *listener, uint32_t task, enum ksl_drop_reason reason)
{
	(void)reason;
	end_fault(listener->system, faulting(listener->system, task));
	if (task < listener->system->history->notes.count)
		listener->system->history->notes.items[task].in_reclaim = false;
}

static void finish(struct ksl_listener *listener)
{
	struct ksl_system *system = listener->system;
	bool ends_are_recorded = ksl_system_saw(system, "mm_vmscan_*_reclaim_end");

	for (size_t task = 0; task < system->history->notes.count; task++) {
		struct ksl_task_notes *notes = &system->history->notes.items[task];

		if (notes->in_reclaim && ends_are_recorded)
			add_reclaim(listener, notes, system->now);
		end_fault(system, notes);
	}
}

static const struct ksl_hook hooks[] = {
	{"page_fault_user page_fault_kernel", on_fault, {0}},
	{"sys_enter", on_any_syscall, {0}},
	{"sys_enter_* print", on_user_space, {0}},
	{"block_rq_issue", on_request, {"$rwbs"}},
	{"mm_vmscan_direct_reclaim_begin mm_vmscan_memcg_reclaim_begin", on_reclaim, {0}},
	{"mm_vmscan_direct_reclaim_end mm_vmscan_memcg_reclaim_end", on_reclaim_end, {0}},
	{0},
};

const struct ksl_listener_kind ksl_memory_listener = {
	.state_size = sizeof(struct seen),
	.hooks = hooks,
	.on = {.phase_began = phase_began, .phase_dropped = phase_dropped},
	.finish = finish,
};
