/* SPDX-License-Identifier: LGPL-2.1-only */

/* Records what a task was inside as it went to sleep: a syscall, a futex, a lock or a function. */
#include "libcore/system/history/history.h"
#include "libcore/system/interrupt-names.h"
#include "libcore/system/syscall-names.h"

#define FUTEX_COMMAND 0x7f
#define FUTEX_WAIT 0
#define FUTEX_LOCK_PI 6
#define FUTEX_LOCK_PI2 13
/* What a mutex that has waiters holds: in glibc, bionic, Rust and Go, and in musl or if robust. */
#define STATE_BITS 3
#define CONTENDED 2
#define HAS_WAITERS 0x80000000U

/* A wake, and the wait after it, may have come since. */
#define MOST_STEPS_SINCE_SLEEP 4

static inline uint32_t task_of(struct ksl_system *system, const struct ksl_event *event)
{
	return ksl_tasks_get(&system->tasks, event->pid, event->time);
}

/* Condition variables, semaphores and joins wait with other commands or values than mutexes do. */
static void enter_futex(struct ksl_system *system, uint32_t task, int64_t address,
			int64_t operation, uint32_t value)
{
	struct ksl_task_notes *notes = ksl_history_notes(system, task);
	int64_t command = operation & FUTEX_COMMAND;
	bool is_held =
		(value & STATE_BITS) == CONTENDED || (value > HAS_WAITERS && value != UINT32_MAX);
	bool is_lock = (command == FUTEX_WAIT && is_held) || command == FUTEX_LOCK_PI ||
		       command == FUTEX_LOCK_PI2;

	if (notes)
		notes->lock =
			(struct ksl_sleep_note){.address = (uint64_t)address,
						.lock = is_lock ? KSL_FUTEX_LOCK : KSL_OTHER_FUTEX};
}

static inline void set_syscall(struct ksl_system *system, uint32_t id, int64_t syscall)
{
	struct ksl_task_history *task = ksl_history_task(system, id);

	if (task)
		task->syscall = (uint16_t)syscall;
	if (id < system->history->notes.count)
		system->history->notes.items[id].lock.lock = KSL_NO_LOCK;
}

static void on_raw_entry(struct ksl_binding *binding, const struct ksl_event *event)
{
	struct ksl_system *system = binding->listener->system;
	uint32_t task = task_of(system, event);
	int64_t number = ksl_bound_number(binding, event, 0);

	set_syscall(system, task, number >= 0 && number < KSL_NAMED_SYSCALL - 1 ? number + 1 : 0);
	if (number == (int64_t)binding->memo - 1 &&
	    ksl_event_array_length(event, &binding->fields[1]) > 2)
		enter_futex(system, task, ksl_event_array_at(event, &binding->fields[1], 0),
			    ksl_event_array_at(event, &binding->fields[1], 1),
			    (uint32_t)ksl_event_array_at(event, &binding->fields[1], 2));
}

static void on_named_entry(struct ksl_binding *binding, const struct ksl_event *event)
{
	struct ksl_system *system = binding->listener->system;
	uint32_t task = task_of(system, event), type = event->type->index;

	set_syscall(system, task, type < KSL_NAMED_SYSCALL ? KSL_NAMED_SYSCALL | type : 0);
	if (ksl_bound_has(binding, 0) && ksl_bound_has(binding, 1))
		enter_futex(system, task, ksl_bound_number(binding, event, 0),
			    ksl_bound_number(binding, event, 1),
			    (uint32_t)ksl_bound_number(binding, event, 2));
}

static void on_syscall_exit(struct ksl_binding *binding, const struct ksl_event *event)
{
	set_syscall(binding->listener->system, task_of(binding->listener->system, event), 0);
}

/* Within a futex, the kernel's own lock is only how it waits. */
static void on_contention(struct ksl_binding *binding, const struct ksl_event *event)
{
	struct ksl_system *system = binding->listener->system;
	struct ksl_task_notes *notes = ksl_history_notes(system, task_of(system, event));

	if (notes && notes->lock.lock <= KSL_KERNEL_LOCK)
		notes->lock = (struct ksl_sleep_note){
			.address = (uint64_t)ksl_bound_number(binding, event, 0),
			.lock = ksl_bound_has(binding, 0) ? KSL_KERNEL_LOCK : KSL_NO_LOCK};
}

struct ksl_sleep_note *ksl_history_sleep_note(struct ksl_system *system, uint32_t id)
{
	const struct ksl_task_history *task = ksl_history_task(system, id);
	struct ksl_task_notes *notes = task ? ksl_history_notes(system, id) : NULL;

	for (size_t back = 1; notes && back <= KSL_MIN(task->steps.count, MOST_STEPS_SINCE_SLEEP);
	     back++) {
		const struct ksl_step *step = &task->steps.items[task->steps.count - back];

		if (step->phase == KSL_PHASE_WOKEN)
			continue;
		if (step->phase != KSL_PHASE_BLOCKED && step->phase != KSL_PHASE_ASLEEP)
			break;
		if ((notes->sleeps.count &&
		     notes->sleeps.items[notes->sleeps.count - 1].since == step->time) ||
		    ksl_have_memory(system,
				    KSL_STORE(system->storage, notes->sleeps,
					      (struct ksl_sleep_note){.since = step->time})))
			return &notes->sleeps.items[notes->sleeps.count - 1];
	}
	return NULL;
}

static void phase_began(struct ksl_listener *listener, uint32_t task, const struct ksl_event *event)
{
	struct ksl_system *system = listener->system;
	struct ksl_task_notes *notes =
		task < system->history->notes.count ? &system->history->notes.items[task] : NULL;

	if (!notes || !notes->lock.lock || !ksl_sleeps(&system->tasks.all.items[task].phase))
		return;
	notes->lock.since = event->time;
	ksl_have_memory(system, KSL_STORE(system->storage, notes->sleeps, notes->lock));
}

enum { PID, IOWAIT, CALLER };

/* Android's kernels log this as they wake a blocked task. */
static void on_blocked_reason(struct ksl_binding *binding, const struct ksl_event *event)
{
	struct ksl_system *system = binding->listener->system;
	struct ksl_sleep_note *note = ksl_history_sleep_note(
		system,
		ksl_tasks_find(&system->tasks, ksl_bound_number(binding, event, PID), INT64_MAX));

	if (!note)
		return;
	note->iowait = ksl_bound_number(binding, event, IOWAIT) ||
		       ksl_bound_number(binding, event, CALLER + 1);
	/* A caller that the recorder could not name is 0. */
	if (binding->fields[CALLER].kind == KSL_FIELD_TEXT ||
	    ksl_bound_number(binding, event, CALLER))
		note->function_plus_one = ksl_system_function(binding, event, CALLER) + 1;
}

static bool takes_type(struct ksl_binding *binding, const struct ksl_event_type *type)
{
	const struct ksl_field *arguments = ksl_type_find_field(type, "args");
	int futex = binding->handle == on_raw_entry
			    ? ksl_syscall_number(binding->listener->system, "futex")
			    : -1;

	binding->memo = UINT32_MAX;
	if (futex >= 0 && arguments && arguments->kind == KSL_FIELD_ARRAY) {
		binding->fields[1] = *arguments;
		binding->memo = (uint32_t)futex + 1;
	}
	return true;
}

static const struct ksl_hook hooks[] = {
	{"sys_enter", on_raw_entry, {"id"}},
	{"sys_enter_*", on_named_entry, {"?uaddr", "?op", "?val"}},
	{"sys_exit sys_exit_*", on_syscall_exit, {0}},
	{"contention_begin", on_contention, {"?lock_addr"}},
	{"contention_end", on_contention, {0}},
	{"sched_blocked_reason", on_blocked_reason, {"pid", "?iowait", "*caller", "?io_wait"}},
	{0},
};

const struct ksl_listener_kind ksl_sleep_listener = {
	.hooks = hooks,
	.takes_type = takes_type,
	.on.phase_began = phase_began,
};
