/* SPDX-License-Identifier: LGPL-2.1-only */

/* Records what the kernel decided over its tasks: boosts, refills of CPU quotas, and suspends. */
#include "libcore/event/describe.h"
#include "libcore/system/history/history.h"

static void on_inherit(struct ksl_binding *binding, const struct ksl_event *event)
{
	struct ksl_system *system = binding->listener->system;
	uint32_t lender = ksl_tasks_get(&system->tasks, event->pid, event->time);
	uint32_t task =
		ksl_tasks_get(&system->tasks, ksl_bound_number(binding, event, 0), event->time);
	struct ksl_task_notes *notes = ksl_history_notes(system, task);
	struct ksl_boost boost = {event->time, lender == task ? KSL_NO_TASK : lender,
				  ksl_bound_prio(binding, event, 1),
				  ksl_bound_prio(binding, event, 2)};

	if (!notes)
		return;

	if (notes->boosts.count) {
		const struct ksl_boost *last = &notes->boosts.items[notes->boosts.count - 1];

		if (last->prio < last->own_prio)
			boost.own_prio = last->own_prio;
		boost.time = KSL_MAX(boost.time, last->time);
	}
	ksl_have_memory(system, KSL_STORE(system->storage, notes->boosts, boost));
}

/* The system has named the callback by now. */
static void on_expiry(struct ksl_binding *binding, const struct ksl_event *event)
{
	struct ksl_system *system = binding->listener->system;
	struct ksl_history *history = system->history;
	uint32_t callback = system->cpus[event->cpu].timer.id;

	if (callback >= system->names.texts.count ||
	    strcmp(system->names.texts.items[callback], "sched_cfs_period_timer") != 0)
		return;

	struct ksl_text address = ksl_event_bytes(event, &binding->fields[0]);

	history->refill_timers.value_size = sizeof(uint64_t);

	struct ksl_refill refill = {
		system->now, ksl_map_add(&history->refill_timers, address.bytes, address.length)};

	if (ksl_have_memory(system, refill.timer != KSL_MAP_NONE &&
					    KSL_STORE(system->storage, history->refills, refill)))
		++*(uint64_t *)ksl_map_value(&history->refill_timers, refill.timer);
}

/* A trace clock that stops during a suspend gives it next to no length. */
static void on_suspend(struct ksl_binding *binding, const struct ksl_event *event)
{
	struct ksl_system *system = binding->listener->system;
	struct ksl_mark *since = binding->listener->state;
	struct ksl_buffer line = {0};

	ksl_print_event(system->trace, event, &line);

	const char *text = ksl_buffer_string(&line);

	if (strstr(text, "machine_suspend") && strstr(text, "begin")) {
		*since = ksl_mark_at(event);
		since->time = system->now;
	} else if (strstr(text, "machine_suspend") && since->set) {
		ksl_have_memory(system,
				KSL_PUSH(system->history->suspends,
					 (struct ksl_period){since->time, system->now, false}));
		since->set = false;
	}
	ksl_buffer_release(&line);
}

static const struct ksl_hook hooks[] = {
	{"sched_pi_setprio", on_inherit, {"pid", "?oldprio", "newprio"}},
	{"hrtimer_expire_entry", on_expiry, {"*hrtimer"}},
	{"suspend_resume", on_suspend, {0}},
	{0},
};

const struct ksl_listener_kind ksl_policy_listener = {
	.state_size = sizeof(struct ksl_mark), /* the start of a suspend */
	.hooks = hooks,
};
