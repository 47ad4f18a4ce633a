// SPDX-License-Identifier: LGPL-2.1-only

/* What a trace says of the recorded machine: its kernel, its tasks' names, and their states. */
#include "libcore/event/flags.h"
#include "readers/perfetto/file.h"

enum { SYSTEM_UTSNAME = 1, UTSNAME_RELEASE = 3, UTSNAME_MACHINE = 4 };
enum { TREE_PROCESS = 1, TREE_THREAD = 2, TASK_ID = 1, THREAD_NAME = 2, PROCESS_COMMAND = 3 };
enum { SWITCH_PREV_STATE = 4 };

/* Waking, no load and freezable: the kernel has masked them from its event since 4.14. */
#define UNMASKED_BITS 0x2600
#define PREEMPTED_IN_4_8 0x1000

void ksl_pf_read_system(struct ksl_trace *trace, struct ksl_text system_info)
{
	struct ksl_text utsname = ksl_find_field(system_info, SYSTEM_UTSNAME).bytes;

	if (!utsname.length)
		return;
	ksl_trace_set_fact(trace->kernel, ksl_find_field(utsname, UTSNAME_RELEASE).bytes);
	ksl_trace_set_fact(trace->arch, ksl_find_field(utsname, UTSNAME_MACHINE).bytes);
}

/* A kernel thread's name may hold a slash, but does not begin with one. */
static struct ksl_text program_of(struct ksl_text command)
{
	command = ksl_before_nul(command);
	if (ksl_peek(command) != '/')
		return command;
	command = ksl_take_until(&command, ' ');
	while (ksl_take_through(&command, "/"))
		continue;
	return command;
}

/* A process's command line stands in for the name of its first thread. */
bool ksl_pf_read_names(struct ksl_trace *trace, struct ksl_text process_tree)
{
	for (struct ksl_wire_field task; ksl_take_field(&process_tree, &task);) {
		uint64_t pid = ksl_find_field(task.bytes, TASK_ID).number;
		struct ksl_text name = {"", 0};

		if (!pid || pid > INT32_MAX)
			continue;
		if (task.id == TREE_THREAD)
			name = ksl_find_field(task.bytes, THREAD_NAME).bytes;
		else if (task.id == TREE_PROCESS && !ksl_trace_task_name(trace, (int)pid))
			name = program_of(ksl_find_field(task.bytes, PROCESS_COMMAND).bytes);
		if (name.length && !ksl_trace_name_task(trace, (int)pid, ksl_take(&name, 64)))
			return false;
	}
	return true;
}

uint64_t ksl_pf_state_bits(const struct ksl_pf_bundle *bundle)
{
	struct ksl_text column = bundle->columns[KSL_PF_SWITCH_STATE];
	uint64_t bits = 0;

	for (uint64_t state; ksl_take_varint(&column, &state);)
		bits |= state;
	for (size_t i = 0; i < bundle->events.count; i++) {
		const struct ksl_pf_plain_event *event = &bundle->events.items[i];

		if (event->type_id == KSL_PF_SWITCH)
			bits |= ksl_find_field(event->message, SWITCH_PREV_STATE).number;
	}
	return bits;
}

static struct ksl_state_codes old_codes(uint64_t preempted)
{
	return (struct ksl_state_codes){.preempted = preempted, .letters = "SDTtXZxKWPNn"};
}

/* The file has no event formats, so the kernel's release must tell, or else the values. */
void ksl_pf_set_states(struct ksl_trace *trace, uint64_t state_bits)
{
	int version = ksl_kernel_version(trace->kernel);

	if (version <= 0 && (state_bits & PREEMPTED_IN_4_8))
		version = KSL_KERNEL(4, 8, 0);
	if (version <= 0 || version >= KSL_KERNEL(4, 14, 0)) {
		/* Writers that use BPF give the task's own state. */
		if (state_bits & UNMASKED_BITS)
			trace->states = (struct ksl_state_codes){.preempted = 1 << KSL_STATE_BITS,
								 .letters = "SDTtXZPxKWNnLFff"};
	} else if (version >= KSL_KERNEL(4, 8, 0)) {
		trace->states = old_codes(PREEMPTED_IN_4_8);
	} else {
		trace->states = old_codes(version >= KSL_KERNEL(4, 2, 0) ? 0x800 : 0x400);
	}
}
