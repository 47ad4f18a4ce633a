// SPDX-License-Identifier: LGPL-2.1-only

/* Records kernel stacks. ftrace writes one after its event; perf puts it in the event. */
#include "libcore/event/describe.h"
#include "libcore/system/history/history.h"
#include "libcore/system/interrupt-names.h"

#include <fnmatch.h>
#include <stdlib.h>

static void add_stack(struct ksl_binding *binding, const struct ksl_event *event, int64_t time)
{
	struct ksl_system *system = binding->listener->system;
	struct ksl_history *history = system->history;
	struct ksl_cpu_history *cpu = ksl_history_cpu(system, event->cpu);
	struct ksl_text recorded = ksl_event_bytes(event, &binding->fields[0]);

	history->stack_numbers.value_size = sizeof(uint32_t);

	struct ksl_stack_note note = {
		time, ksl_map_add(&history->stack_numbers, recorded.bytes, recorded.length)};

	if (!ksl_have_memory(system, cpu && note.frames != KSL_MAP_NONE &&
					     KSL_STORE(system->storage, cpu->stacks, note)) ||
	    note.frames < history->stacks.count)
		return;

	struct ksl_buffer text = {0};

	ksl_describe_frames(system->trace, event, &binding->fields[0], &text);
	ksl_have_memory(system,
			ksl_strings_adopt(&history->stacks, strdup(ksl_buffer_string(&text))) &&
				!text.failed);
	ksl_buffer_release(&text);
}

/* The frames of the tracer, the scheduler and its ways of waiting say nothing of why a task slept.
 */
static bool is_telling(struct ksl_text function)
{
	static const char *const plumbing[] = {
		"*trace*",   "perf_*",	       "*schedule*",   "*mutex_lock*",	"*rwsem_down*",
		"down_*",    "*rt_mutex*",     "*rtlock*",     "rt_spin_lock*", "*wait_on_bit*",
		"bit_wait*", "*wait_for_com*", "__switch_to*", "0x*",
	};
	char name[64];

	snprintf(name, sizeof(name), "%.*s", (int)KSL_MIN(function.length, sizeof(name)),
		 function.bytes);
	for (size_t i = 0; i < KSL_LENGTH(plumbing); i++) {
		if (fnmatch(plumbing[i], name, 0) == 0)
			return false;
	}
	return function.length;
}

static uint32_t function_plus_one(struct ksl_system *system, const char *frames)
{
	for (const char *frame = frames; *frame; frame += strspn(frame, "\n")) {
		size_t length = strcspn(frame, "\n");
		struct ksl_text function = ksl_function_in((struct ksl_text){frame, length});

		if (is_telling(function))
			return ksl_names_add(&system->names, function) + 1;
		frame += length;
	}
	return 0;
}

/* The stack of a switch is that of the task which left. */
static void note_sleep(struct ksl_system *system, int number, int64_t time)
{
	const struct ksl_cpu *cpu = &system->cpus[number];
	struct ksl_history *history = system->history;

	if (system->out_of_memory || cpu->switched_at != time ||
	    !ksl_sleeps(&system->tasks.all.items[cpu->previous].phase))
		return;

	const struct ksl_cpu_history *of_cpu = &history->cpus.items[number];
	uint32_t stack = of_cpu->stacks.items[of_cpu->stacks.count - 1].frames;
	uint32_t *function = ksl_map_value(&history->stack_numbers, stack);
	struct ksl_sleep_note *note = ksl_history_sleep_note(system, cpu->previous);

	ksl_history_note_sleep_stack(system, cpu->previous, history->stacks.items[stack]);
	if (!*function)
		*function = function_plus_one(system, history->stacks.items[stack]);
	if (note)
		note->function_plus_one = *function;
}

static void on_stack(struct ksl_binding *binding, const struct ksl_event *event)
{
	struct ksl_system *system = binding->listener->system;

	add_stack(binding, event, system->cpus[event->cpu].time);
	note_sleep(system, event->cpu, system->cpus[event->cpu].time);
}

static void on_call_chain(struct ksl_binding *binding, const struct ksl_event *event)
{
	add_stack(binding, event, event->time);
	note_sleep(binding->listener->system, event->cpu, event->time);
}

static bool takes_type(struct ksl_binding *binding, const struct ksl_event_type *type)
{
	const struct ksl_field *field =
		ksl_type_find_field(type, binding->handle == on_stack ? "caller" : "callchain");

	if (field)
		binding->fields[0] = *field;
	return field && field->kind != KSL_FIELD_NUMBER;
}

static const struct ksl_hook hooks[] = {
	{"kernel_stack", on_stack, {0}},
	{"*", on_call_chain, {0}},
	{0},
};

const struct ksl_listener_kind ksl_stack_listener = {.hooks = hooks, .takes_type = takes_type};
