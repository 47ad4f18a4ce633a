// SPDX-License-Identifier: LGPL-2.1-only

/* Records who has each CPU: the innermost of hard interrupt, softirq, task and idle. */
#include "libcore/metrics/interrupts.h"
#include "libcore/metrics/keyed.h"
#include "libcore/system/history/history.h"

#define IDLE_EXIT UINT32_MAX

struct recorder {
	struct ksl_buffer name;
	bool saw_switch;
	bool flags_show_softirqs;
};

struct ksl_who ksl_cpu_history_holder(const struct ksl_cpu_history *cpu)
{
	if (cpu->irq_depth)
		return cpu->irqs[cpu->irq_depth - 1].who;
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

/* At its last known priority. */
static struct ksl_who task_with_pid(struct ksl_analysis *analysis, int64_t pid, int64_t time)
{
	uint32_t task = ksl_tasks_get(&analysis->tasks, pid, time);

	if (!task)
		return (struct ksl_who){.prio = KSL_NO_PRIO,
					.kind = pid ? KSL_ACTOR_UNKNOWN : KSL_ACTOR_IDLE};
	return (struct ksl_who){
		.id = task, .prio = analysis->tasks.all.items[task].prio, .kind = KSL_ACTOR_TASK};
}

static struct ksl_who task_in(struct ksl_tap *tap, const struct ksl_event *event, size_t first)
{
	struct ksl_who task =
		task_with_pid(tap->meter.analysis, ksl_tap_number(tap, event, first), event->time);

	if (task.kind == KSL_ACTOR_TASK)
		task.prio = ksl_tap_prio(tap, event, first + 1);
	return task;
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
 * A handler whose exit was not recorded must not be blamed for all that follows its entry, so its
 * moments go back to what it interrupted, which holds the CPU by now.
 */
static void take_back(struct ksl_cpu_history *cpu, struct ksl_who handler, size_t start)
{
	struct ksl_who holder = ksl_cpu_history_holder(cpu);

	for (size_t i = start; i < cpu->moments.count; i++) {
		struct ksl_who *who = &cpu->moments.items[i].who;

		holder.at_timer = who->at_timer;
		if (who->kind == handler.kind && who->id == handler.id)
			*who = holder;
	}
}

/* Leaves `depth` of them. */
static void take_back_irqs(struct ksl_cpu_history *cpu, size_t depth)
{
	while (cpu->irq_depth > depth) {
		const struct ksl_open_irq *irq = &cpu->irqs[--cpu->irq_depth];

		take_back(cpu, irq->who, irq->start);
	}
}

static void take_back_softirq(struct ksl_cpu_history *cpu)
{
	struct ksl_who softirq = cpu->softirq;

	cpu->softirq = (struct ksl_who){0};
	if (softirq.kind)
		take_back(cpu, softirq, cpu->softirq_start);
}

static void on_switch(struct ksl_tap *tap, const struct ksl_event *event)
{
	struct ksl_analysis *analysis = tap->meter.analysis;
	struct recorder *recorder = tap->meter.state;
	struct ksl_cpu_history *cpu = cpu_of(tap, event);
	struct ksl_who prev = task_in(tap, event, PREV);

	if (!cpu)
		return;
	recorder->saw_switch = true;
	take_back_irqs(cpu, 0);
	if (prev.kind == KSL_ACTOR_IDLE ||
	    (recorder->flags_show_softirqs && !(event->flags.bits & KSL_FLAG_SOFTIRQ)))
		take_back_softirq(cpu);
	settle_run(analysis, cpu, prev, event->cpu);
	swap_softirq(analysis, cpu, prev, true);
	cpu->task = task_in(tap, event, NEXT);
	swap_softirq(analysis, cpu, cpu->task, false);
	cpu->timer = (struct ksl_who){0};
	add_moment(analysis, cpu, event->time, false);
	cpu->run_start = cpu->softirq_start = cpu->moments.count - 1;
}

static int64_t irq_number(const struct ksl_tap *tap, const struct ksl_event *event)
{
	return ksl_tap_has(tap, KSL_IRQ_NUMBER) ? ksl_tap_number(tap, event, KSL_IRQ_NUMBER) : -1;
}

/* How many open interrupts lie beneath this one: all of them, if it is not open. */
static size_t depth_of(const struct ksl_cpu_history *cpu, int64_t number)
{
	size_t depth = 0;

	while (depth < cpu->irq_depth && cpu->irqs[depth].number != number)
		depth++;
	return depth;
}

static void on_irq_entry(struct ksl_tap *tap, const struct ksl_event *event)
{
	struct ksl_cpu_history *cpu = cpu_of(tap, event);
	struct ksl_buffer *name = empty_name(tap);
	int64_t number = irq_number(tap, event);

	if (!cpu)
		return;
	ksl_name_interrupt(tap, event, name);

	struct ksl_open_irq *outer = cpu->irq_depth ? &cpu->irqs[cpu->irq_depth - 1] : NULL;

	if (outer && !tap->meter.analysis->out_of_memory &&
	    ksl_tells_reason_of(tap,
				tap->meter.analysis->history->names.texts.items[outer->who.id])) {
		struct ksl_who vague = outer->who;

		outer->who = named(tap, KSL_ACTOR_IRQ, name);
		take_back(cpu, vague, outer->start);
		return;
	}
	take_back_irqs(cpu, KSL_MIN(depth_of(cpu, number), KSL_MAX_NESTED_IRQS - 1));
	cpu->irqs[cpu->irq_depth++] =
		(struct ksl_open_irq){named(tap, KSL_ACTOR_IRQ, name), number, cpu->moments.count,
				      ksl_tap_has(tap, KSL_IRQ_REASON)};
	add_moment(tap->meter.analysis, cpu, event->time, false);
}

static void on_irq_exit(struct ksl_tap *tap, const struct ksl_event *event)
{
	struct ksl_cpu_history *cpu = cpu_of(tap, event);
	size_t depth = cpu ? depth_of(cpu, irq_number(tap, event)) : 0;

	if (!cpu || depth == cpu->irq_depth)
		return;
	take_back_irqs(cpu, depth + 1);
	cpu->irq_depth = depth;
	if (cpu->timer_depth > depth)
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
	/* 32-bit Arm runs softirqs before an IPI's exit event. */
	if (cpu->irq_depth && cpu->irqs[cpu->irq_depth - 1].is_ipi)
		cpu->irq_depth--;
	take_back_irqs(cpu, 0);
	take_back_softirq(cpu);
	if (event->flags.bits & KSL_FLAG_SOFTIRQ)
		((struct recorder *)tap->meter.state)->flags_show_softirqs = true;
	cpu->softirq = named(tap, KSL_ACTOR_SOFTIRQ, name);
	cpu->softirq_start = cpu->moments.count;
	add_moment(tap->meter.analysis, cpu, event->time, false);
}

static void on_softirq_exit(struct ksl_tap *tap, const struct ksl_event *event)
{
	struct ksl_cpu_history *cpu = cpu_of(tap, event);

	if (!cpu)
		return;
	take_back_irqs(cpu, 0);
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
	cpu->timer_depth = cpu->irq_depth;
	cpu->timer_is_soft =
		(event->flags.bits & KSL_FLAGS_KNOWN) && !(event->flags.bits & KSL_FLAG_HARDIRQ);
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

	if (task.kind != KSL_ACTOR_TASK)
		return;
	ksl_history_prio(analysis, task.id, event->time, task.prio);
	for (size_t i = 0; i < analysis->history->cpus.count; i++) {
		struct ksl_cpu_history *cpu = &analysis->history->cpus.items[i];

		if (cpu->task.kind == KSL_ACTOR_TASK && cpu->task.id == task.id) {
			cpu->task = task;
			add_moment(analysis, cpu, event->time, false);
		}
	}
}

/* Where switches are recorded and none came, the task that all of a CPU's events name had it. */
static void settle_without_switch(struct ksl_meter *meter, struct ksl_cpu_history *cpu, int number)
{
	struct ksl_analysis *analysis = meter->analysis;
	int32_t pid = ksl_sole_pid(analysis, number);

	if (cpu->task.kind != KSL_ACTOR_UNKNOWN || pid == KSL_NO_PID ||
	    !((struct recorder *)meter->state)->saw_switch)
		return;
	if (!cpu->moments.count)
		add_moment(analysis, cpu, analysis->summary.start, false);
	if (!cpu->moments.count)
		return;

	struct ksl_who task = task_with_pid(analysis, pid, cpu->moments.items[cpu->run_start].time);

	settle_run(analysis, cpu, task, (int16_t)number);
	cpu->task = task;
}

static void finish(struct ksl_meter *meter)
{
	for (int number = 0; number < meter->analysis->summary.cpus; number++) {
		struct ksl_cpu_history *cpu = ksl_history_cpu(meter->analysis, number);

		if (cpu)
			settle_without_switch(meter, cpu, number);
	}
}

static void gap_ended(struct ksl_meter *meter, int number)
{
	struct ksl_cpu_history *cpu = ksl_history_cpu(meter->analysis, number);

	if (!cpu)
		return;
	settle_without_switch(meter, cpu, number);
	ksl_history_gap(meter->analysis, meter->analysis->previous_times[number], number,
			cpu->task.kind == KSL_ACTOR_TASK ? cpu->task.id : KSL_NO_TASK);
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
	{"sched_pi_setprio", on_inherit, {"pid", "newprio"}},
	{KSL_IRQ_ENTRIES, on_irq_entry, {KSL_IRQ_FIELDS}},
	{KSL_IRQ_EXITS, on_irq_exit, {KSL_IRQ_FIELDS}},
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
	.finish = finish,
	.release = release,
};
