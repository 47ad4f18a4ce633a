/* SPDX-License-Identifier: LGPL-2.1-only */
#include "libcore/event/warnings.h"
#include "libcore/system/parts.h"

#include <stdlib.h>

bool ksl_system_init(struct ksl_system *system, struct ksl_trace *trace)
{
	*system = (struct ksl_system){.trace = trace,
				      .start = INT64_MAX,
				      .now = INT64_MIN,
				      .cpus = ksl_sparse_new(KSL_MAX_CPUS * sizeof(struct ksl_cpu)),
				      .recording.misread_until = INT64_MIN};
	return system->cpus && ksl_tasks_init(&system->tasks) &&
	       ksl_system_add_listener(system, &ksl_identity_listener) &&
	       ksl_system_add_listener(system, &ksl_scheduler_listener) &&
	       ksl_system_add_listener(system, &ksl_interrupt_listener) &&
	       ksl_system_add_listener(system, &ksl_stop_listener);
}

struct ksl_listener *ksl_system_add_listener(struct ksl_system *system,
					     const struct ksl_listener_kind *kind)
{
	struct ksl_listener listener = {
		.kind = kind, .system = system, .state = ksl_array_new(kind->state_size, 1)};
	uint32_t number = (uint32_t)system->listeners.count;
	void (*wanted[KSL_CHANGES])(void);

	if (!listener.state || !KSL_PUSH(system->listeners, listener)) {
		free(listener.state);
		return NULL;
	}
	memcpy(wanted, &kind->on, sizeof(wanted));
	for (size_t change = 0; change < KSL_CHANGES; change++) {
		if (wanted[change] && !KSL_PUSH(system->told[change], number))
			return NULL;
	}
	return &system->listeners.items[number];
}

void ksl_system_add_cpus(struct ksl_system *system, int count)
{
	for (; system->cpu_count < count; system->cpu_count++)
		system->cpus[system->cpu_count].pid = KSL_NO_PID;
}

/* A gap makes us forget every task; each one learns of that when it is next looked at. */
void ksl_system_end_gap(struct ksl_system *system, int number)
{
	struct ksl_cpu *cpu = &system->cpus[number];

	ksl_interrupts_lose(system, (int16_t)number, 0);
	KSL_TELL(system, gap_ended, number);
	system->gaps++;
	cpu->is_followed = false;
	cpu->runner = cpu->softirq = cpu->timer = (struct ksl_who){0};
	cpu->pid = KSL_NO_PID;
	cpu->pid_changes = 0;
}

void ksl_system_prepare_take(struct ksl_system *system, bool is_last)
{
	for (size_t i = 0; i < system->listeners.count; i++) {
		struct ksl_listener *listener = &system->listeners.items[i];

		if (listener->kind->prepare_take)
			listener->kind->prepare_take(listener, is_last);
	}
}

void ksl_system_finish(struct ksl_system *system)
{
	if (system->start > system->now)
		system->start = system->now = 0;
	ksl_check_coverage(system);
	for (size_t i = 0; i < system->listeners.count; i++) {
		struct ksl_listener *listener = &system->listeners.items[i];

		if (listener->kind->finish)
			listener->kind->finish(listener);
	}
}

static void list_listener(void *object, struct ksl_contents *contents)
{
	struct ksl_listener *listener = object;
	const struct ksl_listener_kind *kind = listener->kind;

	if (contents->duplicates)
		ksl_own_block(contents, &listener->state, kind->state_size);
	if (listener->state && kind->list_state)
		kind->list_state(listener->state, contents);
	if (!contents->duplicates)
		free(listener->state);
}

void ksl_own_system(struct ksl_contents *contents, struct ksl_system *system)
{
	ksl_own_tasks(contents, &system->tasks);
	ksl_own_sparse(contents, &system->cpus, (size_t)system->cpu_count * sizeof(struct ksl_cpu),
		       KSL_MAX_CPUS * sizeof(struct ksl_cpu));
	ksl_own_names(contents, &system->names);
	KSL_OWN_ARRAY(contents, system->name);
	KSL_OWN_ARRAY(contents, system->silences);
	KSL_OWN_ARRAY(contents, system->event_counts);
	KSL_OWN_ARRAY(contents, system->types_seen_earlier);
	KSL_OWN_NESTED(contents, system->listeners, list_listener);
	for (size_t change = 0; change < KSL_CHANGES; change++)
		KSL_OWN_ARRAY(contents, system->told[change]);

	struct ksl_warnings warnings = system->warnings;

	system->warnings = (struct ksl_warnings){0};
	if (contents->duplicates)
		ksl_warnings_add_all(&system->warnings, &warnings);
	else
		ksl_warnings_release(&warnings);
}

bool ksl_system_saw(const struct ksl_system *system, const char *events)
{
	for (size_t type = 0; type < system->event_counts.count; type++) {
		bool was_seen = type < system->types_seen_earlier.count &&
				system->types_seen_earlier.items[type];

		if ((was_seen || system->event_counts.items[type]) &&
		    ksl_type_matches(system->trace->types.items[type], events))
			return true;
	}
	return false;
}
