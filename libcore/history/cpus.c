// SPDX-License-Identifier: LGPL-2.1-only

/* Records who has each CPU: the innermost of hard interrupt, softirq, task and idle. */
#include "libcore/history/history.h"
#include "libcore/metrics/interrupts.h"
#include "libcore/metrics/keyed.h"

#define IDLE_EXIT UINT32_MAX

struct recorder {
	struct ksl_buffer name;
};

struct ksl_who ksl_cpu_history_holder(const struct ksl_cpu_history *cpu)
{
	if (cpu->irq_depth)
		return cpu->irqs[KSL_MIN(cpu->irq_depth, KSL_MAX_NESTED_IRQS) - 1];
	return cpu->softirq.kind ? cpu->softirq : cpu->task;
}

static void add_moment(struct ksl_analysis *analysis, struct ksl_cpu_history *cpu, int64_t time,
		       bool at_timer)
{
	struct ksl_moment moment = {time, ksl_cpu_history_holder(cpu)};

	moment.who.at_timer = at_timer;
	if (cpu->moments.count)
		moment.time = KSL_MAX(time, cpu->moments.items[cpu->moments.count - 1].time);
	ksl_have_memory(analysis, KSL_PUSH(cpu->moments, moment));
}

/* A CPU's history begins with the trace, so that its first switch can tell who ran until then. */
static struct ksl_cpu_history *cpu_of(struct ksl_tap *tap, const struct ksl_event *event)
{
	struct ksl_analysis *analysis = tap->meter.analysis;
	struct ksl_cpu_history *cpu = ksl_history_cpu(analysis, event->cpu);

	if (cpu && !cpu->moments.count)
		add_moment(analysis, cpu, analysis->summary.start, false);
	return cpu && cpu->moments.count ? cpu : NULL;
}

static struct ksl_buffer *empty_name(struct ksl_tap *tap)
{
	struct ksl_buffer *name = &((struct recorder *)tap->meter.state)->name;

	name->count = 0;
	return name;
}

static struct ksl_who named(struct ksl_tap *tap, enum ksl_actor_kind kind,
			    const struct ksl_buffer *name)
{
	uint32_t id = ksl_names_add(&tap->meter.analysis->history->names,
				    (struct ksl_text){name->items, name->count});

	ksl_have_memory(tap->meter.analysis, id != KSL_MAP_NONE && !name->failed);
	return (struct ksl_who){.id = id, .prio = KSL_NO_PRIO, .kind = (uint8_t)kind};
}

enum { PREV = 0, NEXT = 2 };

static struct ksl_who task_in(struct ksl_tap *tap, const struct ksl_event *event, size_t first)
{
	int64_t pid = ksl_tap_number(tap, event, first);
	uint32_t task = ksl_tasks_get(&tap->meter.analysis->tasks, pid, event->time);

	if (!task)
		return (struct ksl_who){.prio = KSL_NO_PRIO,
					.kind = pid ? KSL_ACTOR_UNKNOWN : KSL_ACTOR_IDLE};
	return (struct ksl_who){
		.id = task, .prio = ksl_tap_prio(tap, event, first + 1), .kind = KSL_ACTOR_TASK};
}

/* Rewrites who ran beneath the interrupts since the last switch. */
static void correct_run(struct ksl_cpu_history *cpu, struct ksl_who task)
{
	for (size_t i = cpu->run_start; i < cpu->moments.count; i++) {
		struct ksl_who *who = &cpu->moments.items[i].who;

		task.at_timer = who->at_timer;
		if (who->kind <= KSL_ACTOR_TASK &&
		    (who->kind != KSL_ACTOR_IDLE || task.kind != KSL_ACTOR_IDLE))
			*who = task;
	}
}

/* The task that leaves is the only proof of who really ran, and at which priority. */
static void settle_run(struct ksl_analysis *analysis, struct ksl_cpu_history *cpu,
		       struct ksl_who prev, int16_t cpu_number)
{
	if (cpu->task.kind == KSL_ACTOR_UNKNOWN) {
		correct_run(cpu, prev);
		if (prev.kind == KSL_ACTOR_TASK)
			ksl_history_ran_since(analysis, prev.id,
					      cpu->moments.items[cpu->run_start].time, cpu_number);
	} else if (cpu->task.kind != prev.kind ||
		   (prev.kind == KSL_ACTOR_TASK && cpu->task.id != prev.id)) {
		correct_run(cpu, (struct ksl_who){0});
	} else if (prev.prio < cpu->task.prio) {
		correct_run(cpu, prev);
	}
}

/* On PREEMPT_RT a softirq leaves and comes back with its task. */
static void swap_softirq(struct ksl_analysis *analysis, struct ksl_cpu_history *cpu,
			 struct ksl_who task, bool leaves)
{
	struct ksl_task_history *history =
		task.kind == KSL_ACTOR_TASK ? ksl_history_task(analysis, task.id) : NULL;

	if (history && leaves)
		history->softirq = cpu->softirq;
	cpu->softirq = history && !leaves ? history->softirq : (struct ksl_who){0};
}

/*
 * An interrupt whose exit was not recorded must not be blamed for all that follows its entry, so
 * that time goes back to what it interrupted.
 */
static void take_back_irqs(struct ksl_cpu_history *cpu)
{
	if (!cpu->irq_depth)
		return;
	cpu->irq_depth = 0;
	for (size_t i = cpu->irq_start; i < cpu->moments.count; i++)
		cpu->moments.items[i].who = ksl_cpu_history_holder(cpu);
}

static void on_switch(struct ksl_tap *tap, const struct ksl_event *event)
{
	struct ksl_analysis *analysis = tap->meter.analysis;
	struct ksl_cpu_history *cpu = cpu_of(tap, event);
	struct ksl_who prev = task_in(tap, event, PREV);

	if (!cpu)
		return;
	take_back_irqs(cpu);
	settle_run(analysis, cpu, prev, event->cpu);
	swap_softirq(analysis, cpu, prev, true);
	cpu->task = task_in(tap, event, NEXT);
	swap_softirq(analysis, cpu, cpu->task, false);
	cpu->timer = (struct ksl_who){0};
	add_moment(analysis, cpu, event->time, false);
	cpu->run_start = cpu->moments.count - 1;
}

static void on_irq_entry(struct ksl_tap *tap, const struct ksl_event *event)
{
	struct ksl_cpu_history *cpu = cpu_of(tap, event);
	struct ksl_buffer *name = empty_name(tap);

	if (!cpu)
		return;
	ksl_name_interrupt(tap, event, name);
	cpu->irqs[KSL_MIN(cpu->irq_depth, KSL_MAX_NESTED_IRQS - 1)] =
		named(tap, KSL_ACTOR_IRQ, name);
	if (!cpu->irq_depth++)
		cpu->irq_start = cpu->moments.count;
	add_moment(tap->meter.analysis, cpu, event->time, false);
}

static void on_irq_exit(struct ksl_tap *tap, const struct ksl_event *event)
{
	struct ksl_cpu_history *cpu = cpu_of(tap, event);

	if (!cpu || !cpu->irq_depth)
		return;
	cpu->irq_depth--;
	cpu->timer = (struct ksl_who){0};
	add_moment(tap->meter.analysis, cpu, event->time, false);
}

static void on_softirq_entry(struct ksl_tap *tap, const struct ksl_event *event)
{
	struct ksl_cpu_history *cpu = cpu_of(tap, event);
	struct ksl_buffer *name = empty_name(tap);

	if (!cpu)
		return;
	ksl_name_softirq(tap, ksl_tap_number(tap, event, 0), name);
	take_back_irqs(cpu);
	cpu->softirq = named(tap, KSL_ACTOR_SOFTIRQ, name);
	add_moment(tap->meter.analysis, cpu, event->time, false);
}

static void on_softirq_exit(struct ksl_tap *tap, const struct ksl_event *event)
{
	struct ksl_cpu_history *cpu = cpu_of(tap, event);

	if (!cpu)
		return;
	cpu->softirq = cpu->timer = (struct ksl_who){0};
	add_moment(tap->meter.analysis, cpu, event->time, false);
}

static void on_timer_entry(struct ksl_tap *tap, const struct ksl_event *event)
{
	struct ksl_cpu_history *cpu = cpu_of(tap, event);
	struct ksl_buffer *name = empty_name(tap);
	struct ksl_text text = ksl_event_text(event, &tap->fields[0]);

	if (!cpu)
		return;
	if (tap->fields[0].kind == KSL_FIELD_TEXT)
		ksl_buffer_add(name, text.bytes, text.length);
	else
		ksl_name_function(tap, ksl_tap_number(tap, event, 0), name);
	cpu->timer = named(tap, KSL_ACTOR_TIMER, name);
	add_moment(tap->meter.analysis, cpu, event->time, true);
}

static void on_timer_exit(struct ksl_tap *tap, const struct ksl_event *event)
{
	struct ksl_cpu_history *cpu = cpu_of(tap, event);

	if (cpu)
		cpu->timer = (struct ksl_who){0};
}

static void on_idle(struct ksl_tap *tap, const struct ksl_event *event)
{
	struct ksl_cpu_history *cpu = cpu_of(tap, event);
	uint32_t state = (uint32_t)ksl_tap_number(tap, event, 0);

	if (!cpu || cpu->task.kind != KSL_ACTOR_IDLE)
		return;
	cpu->task.id = state == IDLE_EXIT ? 0 : state + 1;
	add_moment(tap->meter.analysis, cpu, event->time, false);
}

static void on_inherit(struct ksl_tap *tap, const struct ksl_event *event)
{
	struct ksl_analysis *analysis = tap->meter.analysis;
	struct ksl_who task = task_in(tap, event, 0);

	for (size_t i = 0; task.kind == KSL_ACTOR_TASK && i < analysis->history->cpus.count; i++) {
		struct ksl_cpu_history *cpu = &analysis->history->cpus.items[i];

		if (cpu->task.kind == KSL_ACTOR_TASK && cpu->task.id == task.id) {
			cpu->task = task;
			add_moment(analysis, cpu, event->time, false);
		}
	}
}

static void on_migrate(struct ksl_tap *tap, const struct ksl_event *event)
{
	uint32_t task = ksl_tasks_find(&tap->meter.analysis->tasks, ksl_tap_number(tap, event, 0),
				       INT64_MAX);

	ksl_history_migrate(tap->meter.analysis, task, event->time, ksl_tap_number(tap, event, 1));
}

static void gap_ended(struct ksl_meter *meter, int number)
{
	struct ksl_cpu_history *cpu = ksl_history_cpu(meter->analysis, number);

	if (!cpu)
		return;
	*cpu = (struct ksl_cpu_history){.moments = cpu->moments, .stacks = cpu->stacks};
	add_moment(meter->analysis, cpu, meter->analysis->previous_times[number], false);
	add_moment(meter->analysis, cpu, meter->analysis->summary.end, false);
	cpu->run_start = cpu->moments.count ? cpu->moments.count - 1 : 0;
}

static void release(void *state)
{
	ksl_buffer_release(&((struct recorder *)state)->name);
}

static const struct ksl_hook hooks[] = {
	{"sched_switch", on_switch, {"prev_pid", "?prev_prio", "next_pid", "?next_prio"}},
	{"sched_migrate_task", on_migrate, {"pid", "dest_cpu"}},
	{"sched_pi_setprio", on_inherit, {"pid", "newprio"}},
	{KSL_IRQ_ENTRIES, on_irq_entry, {KSL_IRQ_FIELDS}},
	{KSL_IRQ_EXITS, on_irq_exit, {0}},
	{"softirq_entry", on_softirq_entry, {"vec"}},
	{"softirq_exit", on_softirq_exit, {0}},
	{"hrtimer_expire_entry", on_timer_entry, {"?*function"}},
	{"hrtimer_expire_exit", on_timer_exit, {0}},
	{"cpu_idle", on_idle, {"state"}},
	{0},
};

const struct ksl_analyser ksl_cpu_history_analyser = {
	.state_size = sizeof(struct recorder),
	.hooks = hooks,
	.gap_ended = gap_ended,
	.release = release,
};
