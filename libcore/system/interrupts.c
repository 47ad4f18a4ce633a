/* SPDX-License-Identifier: LGPL-2.1-only */

/* Follows what runs above each CPU's task: hard interrupts, softirqs and timers' callbacks. */
#include "libcore/system/interrupt-names.h"
#include "libcore/system/parts.h"

/* Names that are known by a number: a softirq's vector, or a callback's address. */
struct known_names {
	struct ksl_map softirqs, callbacks;
};

static struct ksl_who named(enum ksl_actor_kind kind, uint32_t name)
{
	return (struct ksl_who){.id = name, .prio = KSL_NO_PRIO, .kind = (uint8_t)kind};
}

/* Takes the name that was written to the system's buffer. */
static uint32_t keep_name(struct ksl_system *system)
{
	uint32_t name = ksl_names_add(&system->names,
				      (struct ksl_text){system->name.items, system->name.count});

	ksl_have_memory(system, name != KSL_MAP_NONE && !system->name.failed);
	system->name.count = 0;
	return name;
}

static uint32_t name_of_number(struct ksl_binding *binding, struct ksl_map *known, int64_t number,
			       void (*write)(const struct ksl_binding *, int64_t,
					     struct ksl_buffer *))
{
	struct ksl_system *system = binding->listener->system;

	known->value_size = sizeof(uint32_t);

	uint32_t *name_plus_one = ksl_map_put(known, &number, sizeof(number));

	if (!ksl_have_memory(system, name_plus_one))
		return KSL_MAP_NONE;
	if (!*name_plus_one) {
		write(binding, number, &system->name);
		*name_plus_one = keep_name(system) + 1;
	}
	return *name_plus_one - 1;
}

/* ---- Hard interrupts ---- */

/* A vector's name is that of its events, so it is the same every time. */
static uint32_t name_of_interrupt(struct ksl_binding *binding, const struct ksl_event *event)
{
	if (binding->memo)
		return binding->memo - 1;
	ksl_name_interrupt(binding, event, &binding->listener->system->name);

	uint32_t name = keep_name(binding->listener->system);

	if (!ksl_bound_has(binding, KSL_IRQ_NUMBER) && !ksl_bound_has(binding, KSL_IRQ_NAME) &&
	    !ksl_bound_has(binding, KSL_IRQ_REASON))
		binding->memo = name + 1;
	return name;
}

/* A handler's exit has only its number. Any other exit names its interrupt as the entry does. */
static int64_t identity_of(struct ksl_binding *binding, const struct ksl_event *event)
{
	return ksl_bound_has(binding, KSL_IRQ_NUMBER)
		       ? ksl_bound_number(binding, event, KSL_IRQ_NUMBER)
		       : INT64_MIN + name_of_interrupt(binding, event);
}

/* A handler whose exit is missing must not be blamed for all that follows its entry. */
void ksl_interrupts_lose(struct ksl_system *system, int16_t number, size_t depth)
{
	struct ksl_cpu *cpu = &system->cpus[number];

	while (cpu->interrupt_depth > depth) {
		const struct ksl_interrupt *lost = &cpu->interrupts[--cpu->interrupt_depth];
		struct ksl_correction correction = {number, lost->entry.time,
						    lost->softirq.set ? lost->softirq.time
								      : INT64_MAX,
						    lost->who, lost->beneath};

		if (lost->is_repeat)
			continue;
		KSL_TELL(system, holder_corrected, &correction);
		KSL_TELL(system, interrupt_ended, lost, NULL, lost->identity);
	}
}

/* How many lie beneath those that still have the CPU. */
static size_t ended_by_softirq(const struct ksl_cpu *cpu)
{
	size_t depth = cpu->interrupt_depth;

	while (depth && !cpu->interrupts[depth - 1].softirq.set)
		depth--;
	return depth;
}

/* A handler does not nest in itself, nor a vector or an IPI in another. */
static size_t depth_for(const struct ksl_cpu *cpu, int64_t identity)
{
	size_t depth = ended_by_softirq(cpu);

	while (depth < cpu->interrupt_depth && cpu->interrupts[depth].identity != identity &&
	       (identity >= 0 || cpu->interrupts[depth].identity >= 0))
		depth++;
	return depth < KSL_MAX_NESTED_INTERRUPTS ? depth : 0;
}

/* Arm and RISC-V take every IPI in a handler of that name, in which an ipi_entry says why it came.
 */
static bool rename_outer(struct ksl_binding *binding, struct ksl_cpu *cpu, struct ksl_who reason)
{
	struct ksl_system *system = binding->listener->system;

	if (!ksl_bound_has(binding, KSL_IRQ_REASON) || !ksl_cpu_interrupt(cpu) ||
	    system->out_of_memory)
		return false;

	struct ksl_interrupt *outer = &cpu->interrupts[cpu->interrupt_depth - 1];
	struct ksl_correction correction = {outer->entry.cpu, outer->entry.time, INT64_MAX,
					    outer->who, reason};

	if (strcmp(system->names.texts.items[outer->who.id], "IPI") != 0)
		return false;
	outer->who = reason;
	KSL_TELL(system, holder_corrected, &correction);
	return true;
}

static void on_entry(struct ksl_binding *binding, const struct ksl_event *event)
{
	struct ksl_system *system = binding->listener->system;
	struct ksl_cpu *cpu = &system->cpus[event->cpu];
	struct ksl_interrupt entered = {
		.who = named(KSL_ACTOR_IRQ, name_of_interrupt(binding, event)),
		.identity = identity_of(binding, event),
		.entry = ksl_mark_at(event),
		.interrupted = ksl_subject_at(system, event, 0),
		.shown_by_flags = event->flags.bits & KSL_FLAG_HARDIRQ,
	};

	ksl_interrupts_lose(system, event->cpu, depth_for(cpu, entered.identity));
	entered.is_repeat = rename_outer(binding, cpu, entered.who);
	entered.beneath = ksl_cpu_holder(cpu);
	cpu->interrupts[cpu->interrupt_depth++] = entered;
	if (!entered.is_repeat)
		KSL_TELL(system, holder_changed, event->cpu, event->time, false);
}

static void on_end(struct ksl_binding *binding, const struct ksl_event *event)
{
	struct ksl_system *system = binding->listener->system;
	struct ksl_cpu *cpu = &system->cpus[event->cpu];
	int64_t identity = identity_of(binding, event);
	size_t depth = cpu->interrupt_depth;

	while (depth && cpu->interrupts[depth - 1].identity != identity)
		depth--;
	if (!depth) {
		KSL_TELL(system, interrupt_ended, NULL, event, identity);
		return;
	}
	ksl_interrupts_lose(system, event->cpu, depth);

	const struct ksl_interrupt *ended = &cpu->interrupts[--cpu->interrupt_depth];

	cpu->last_interrupt = ended->who;
	cpu->last_interrupt_at = event->time;
	if (cpu->timer_depth > cpu->interrupt_depth)
		cpu->timer = (struct ksl_who){0};
	KSL_TELL(system, interrupt_ended, ended, event, identity);
	if (!ended->is_repeat && !ended->softirq.set)
		KSL_TELL(system, holder_changed, event->cpu, event->time, false);
}

/* ---- Softirqs ---- */

static void lose_softirq(struct ksl_system *system, int16_t number)
{
	struct ksl_cpu *cpu = &system->cpus[number];
	struct ksl_correction correction = {number, cpu->softirq_since, INT64_MAX, cpu->softirq,
					    cpu->runner};

	cpu->softirq = (struct ksl_who){0};
	if (correction.wrong.kind)
		KSL_TELL(system, holder_corrected, &correction);
}

void ksl_interrupts_switch(struct ksl_system *system, const struct ksl_switch *change)
{
	const struct ksl_event *event = change->event;
	struct ksl_cpu *cpu = &system->cpus[event->cpu];
	struct ksl_task *tasks = system->tasks.all.items;

	ksl_interrupts_lose(system, event->cpu, 0);
	if (change->prev.kind == KSL_ACTOR_IDLE ||
	    (system->recording.flags_show_softirqs && !(event->flags.bits & KSL_FLAG_SOFTIRQ)))
		lose_softirq(system, event->cpu);
	if (change->prev.id)
		tasks[change->prev.id].softirq = cpu->softirq;
	cpu->softirq = tasks[change->next.id].softirq;
	cpu->softirq_since = event->time;
	tasks[change->next.id].softirq = (struct ksl_who){0};
}

/* An interrupt that is still open ends here, if its exit follows and shows that it was around. */
static void on_softirq_entry(struct ksl_binding *binding, const struct ksl_event *event)
{
	struct ksl_system *system = binding->listener->system;
	struct known_names *known = binding->listener->state;
	struct ksl_cpu *cpu = &system->cpus[event->cpu];

	for (size_t i = ended_by_softirq(cpu); i < cpu->interrupt_depth; i++)
		cpu->interrupts[i].softirq = ksl_mark_at(event);
	lose_softirq(system, event->cpu);
	if (event->flags.bits & KSL_FLAG_SOFTIRQ)
		system->recording.flags_show_softirqs = true;
	cpu->softirq = named(KSL_ACTOR_SOFTIRQ,
			     name_of_number(binding, &known->softirqs,
					    ksl_bound_number(binding, event, 0), ksl_name_softirq));
	cpu->softirq_since = event->time;
	KSL_TELL(system, holder_changed, event->cpu, event->time, false);
}

static void on_softirq_exit(struct ksl_binding *binding, const struct ksl_event *event)
{
	struct ksl_system *system = binding->listener->system;
	struct ksl_cpu *cpu = &system->cpus[event->cpu];

	ksl_interrupts_lose(system, event->cpu, ended_by_softirq(cpu));
	cpu->softirq = cpu->timer = (struct ksl_who){0};
	KSL_TELL(system, holder_changed, event->cpu, event->time, false);
}

/* ---- Timers. Only a history shows their names, which would cost the loading of symbols. ---- */

static void on_timer_entry(struct ksl_binding *binding, const struct ksl_event *event)
{
	struct ksl_system *system = binding->listener->system;
	struct known_names *known = binding->listener->state;
	struct ksl_cpu *cpu = &system->cpus[event->cpu];
	uint32_t name = KSL_MAP_NONE;

	if (system->history && binding->fields[0].kind == KSL_FIELD_TEXT)
		name = ksl_system_function(binding, event, 0);
	else if (system->history)
		name = name_of_number(binding, &known->callbacks,
				      ksl_bound_number(binding, event, 0), ksl_name_function);
	cpu->timer = named(KSL_ACTOR_TIMER, name);
	cpu->timer_depth = cpu->interrupt_depth;
	cpu->timer_is_soft =
		(event->flags.bits & KSL_FLAGS_KNOWN) && !(event->flags.bits & KSL_FLAG_HARDIRQ);
	KSL_TELL(system, holder_changed, event->cpu, event->time, true);
}

static void on_timer_exit(struct ksl_binding *binding, const struct ksl_event *event)
{
	binding->listener->system->cpus[event->cpu].timer = (struct ksl_who){0};
}

static void list_state(void *state, struct ksl_contents *contents)
{
	struct known_names *known = state;

	ksl_own_map(contents, &known->softirqs);
	ksl_own_map(contents, &known->callbacks);
}

static const struct ksl_hook hooks[] = {
	{KSL_IRQ_ENTRIES, on_entry, {KSL_IRQ_FIELDS}},
	{KSL_IRQ_EXITS, on_end, {KSL_IRQ_FIELDS}},
	{"softirq_entry", on_softirq_entry, {"vec"}},
	{"softirq_exit", on_softirq_exit, {0}},
	{"hrtimer_expire_entry", on_timer_entry, {"?*function"}},
	{"hrtimer_expire_exit", on_timer_exit, {0}},
	{0},
};

const struct ksl_listener_kind ksl_interrupt_listener = {
	.state_size = sizeof(struct known_names),
	.list_state = list_state,
	.hooks = hooks,
};
