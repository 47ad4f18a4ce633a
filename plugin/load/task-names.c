// SPDX-License-Identifier: LGPL-2.1-only
#include "plugin/load/task-names.h"

#include <event-parse.h>

#define LONGEST_NAME 63

struct task_name {
	int pid, cpu_plus_one;
	char text[LONGEST_NAME + 1];
};

struct ksl_task_names ksl_task_names_for(const struct ksl_trace *trace)
{
	struct ksl_task_names names = {.by_pid = KSL_MAP(struct task_name)};

	for (size_t i = 0; i < trace->types.count && !names.type; i++) {
		const struct ksl_event_type *type = trace->types.items[i];

		if (!ksl_type_is(type, "sched_switch"))
			continue;
		names.pid = ksl_type_find_field(type, "next_pid");
		names.comm = ksl_type_find_field(type, "next_comm");
		if (names.pid && names.pid->kind == KSL_FIELD_NUMBER && names.comm &&
		    names.comm->kind == KSL_FIELD_TEXT)
			names.type = type;
	}
	return names;
}

/* It reads CPU by CPU, and the first name stays. */
bool ksl_task_names_note(struct ksl_task_names *names, const struct ksl_event *event)
{
	int pid = (int)ksl_number(event, names->pid);
	struct task_name *name = ksl_map_put(&names->by_pid, &pid, sizeof(pid));

	if (name && (!name->cpu_plus_one || event->cpu + 1 < name->cpu_plus_one)) {
		struct ksl_text text = ksl_event_text(event, names->comm);

		*name = (struct task_name){.pid = pid, .cpu_plus_one = event->cpu + 1};
		memcpy(name->text, text.bytes, KSL_MIN(text.length, LONGEST_NAME));
	}
	return name != NULL;
}

void ksl_task_names_register(struct ksl_task_names *names, struct tep_handle *tep)
{
	for (uint32_t i = 0; i < names->by_pid.count; i++) {
		const struct task_name *name = ksl_map_value(&names->by_pid, i);

		if (name->pid >= 0 && !tep_is_pid_registered(tep, name->pid))
			tep_register_comm(tep, name->text, name->pid);
	}
	ksl_map_release(&names->by_pid);
}
