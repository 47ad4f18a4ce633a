/* SPDX-License-Identifier: LGPL-2.1-only */

/*
 * The osnoise and timerlat tracers say afterwards how long something had the CPU. That fills in the
 * history where the interrupts or the switches themselves were not recorded.
 */
#include "libcore/system/history/history.h"
#include "libcore/system/interrupt-names.h"

/* More than can come during one noise. */
#define MOST_MOMENTS 1024

enum { DURATION, NAME, PID, PRIO = 1 };

static bool insert_moment(struct ksl_system *system, ksl_moment_list *moments, size_t at,
			  struct ksl_moment moment)
{
	if (!ksl_have_memory(system, ksl_moments_add(system->storage, moments, moment)))
		return false;
	memmove(&moments->items[at + 1], &moments->items[at],
		(moments->count - 1 - at) * sizeof(moment));
	moments->items[at] = moment;
	return true;
}

/* The duration leaves out what interrupted it, so it is laid backwards over the time of anything
 * weaker. */
static void add_noise(struct ksl_binding *binding, const struct ksl_event *event,
		      struct ksl_who who)
{
	struct ksl_system *system = binding->listener->system;
	struct ksl_cpu_history *cpu = ksl_history_cpu(system, event->cpu);
	int64_t left = ksl_bound_number(binding, event, DURATION), end = event->time;

	if (!cpu || left <= 0 || system->trace->unit != KSL_UNIT_NS)
		return;

	ksl_moment_list *moments = &cpu->moments;

	if ((!moments->count &&
	     !insert_moment(system, moments, 0, (struct ksl_moment){.time = INT64_MIN})) ||
	    moments->items[moments->count - 1].time > end)
		return;

	size_t at = moments->count,
	       lowest = KSL_MAX(cpu->run_start, at > MOST_MOMENTS ? at - MOST_MOMENTS : 0);

	if (!insert_moment(system, moments, at,
			   (struct ksl_moment){end, ksl_cpu_holder(&system->cpus[event->cpu])}))
		return;
	for (; left && at > lowest; end = moments->items[--at].time) {
		struct ksl_moment *moment = &moments->items[at - 1];
		uint64_t length = (uint64_t)end - (uint64_t)moment->time;

		if (moment->who.kind >= who.kind)
			continue;
		if (length > (uint64_t)left) {
			insert_moment(system, moments, at, (struct ksl_moment){end - left, who});
			return;
		}
		moment->who = who;
		left -= (int64_t)length;
	}
}

static void on_handler_noise(struct ksl_binding *binding, const struct ksl_event *event)
{
	struct ksl_system *system = binding->listener->system;
	const struct ksl_cpu *cpu = &system->cpus[event->cpu];
	bool is_softirq = ksl_type_is(event->type, "softirq_noise");
	struct ksl_text name = ksl_text_of("NMI");

	if (is_softirq ? cpu->softirq_since : cpu->last_interrupt.kind || cpu->interrupt_depth)
		return;
	if (binding->fields[NAME].kind == KSL_FIELD_TEXT) {
		name = ksl_event_text(event, &binding->fields[NAME]);
	} else if (is_softirq) {
		ksl_name_softirq(binding, ksl_bound_number(binding, event, PID), &system->name);
		name = (struct ksl_text){system->name.items, system->name.count};
	}

	struct ksl_who who = {ksl_names_add(&system->names, name), KSL_NO_PRIO,
			      is_softirq ? KSL_ACTOR_SOFTIRQ : KSL_ACTOR_IRQ, false};

	system->name.count = 0;
	if (ksl_have_memory(system, who.id != KSL_MAP_NONE))
		add_noise(binding, event, who);
}

static void on_thread_noise(struct ksl_binding *binding, const struct ksl_event *event)
{
	struct ksl_system *system = binding->listener->system;

	if (system->recording.switches)
		return;

	uint32_t task =
		ksl_tasks_get(&system->tasks, ksl_bound_number(binding, event, PID), event->time);

	if (task && !system->tasks.all.items[task].name)
		ksl_tasks_see_comm(&system->tasks, task, event, &binding->fields[NAME]);
	add_noise(
		binding, event,
		(struct ksl_who){task, KSL_NO_PRIO, task ? KSL_ACTOR_TASK : KSL_ACTOR_IDLE, false});
}

/* A latency report's section was all its task's if no line names another. */
static void on_section(struct ksl_binding *binding, const struct ksl_event *event)
{
	struct ksl_system *system = binding->listener->system;

	if (system->recording.switches || event->pid == KSL_NO_PID ||
	    ksl_sole_pid(system, event->cpu) != event->pid)
		return;

	uint32_t task = ksl_tasks_get(&system->tasks, event->pid, event->time);

	add_noise(binding, event,
		  (struct ksl_who){task, ksl_bound_prio(binding, event, PRIO),
				   task ? KSL_ACTOR_TASK : KSL_ACTOR_IDLE, false});
}

static const struct ksl_hook hooks[] = {
	{"irq_noise softirq_noise nmi_noise", on_handler_noise, {"duration", "?$desc", "?vector"}},
	{"thread_noise", on_thread_noise, {"duration", "?$comm", "pid"}},
	{KSL_SECTION_EVENTS, on_section, {"duration", "?prio"}},
	{0},
};

const struct ksl_listener_kind ksl_noise_listener = {.hooks = hooks};
