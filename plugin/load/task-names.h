/* SPDX-License-Identifier: LGPL-2.1-only */

/* KernelShark's reader names a task that the file does not after a switch to it. */
#ifndef KSL_TASK_NAMES_H
#define KSL_TASK_NAMES_H

#include "libcore/event/source.h"

struct tep_handle;

struct ksl_task_names {
	const struct ksl_event_type *type; /* sched_switch, or NULL */
	const struct ksl_field *pid, *comm;
	struct ksl_map by_pid;
};

struct ksl_task_names ksl_task_names_for(const struct ksl_trace *trace);
/* For the events of `type`. */
bool ksl_task_names_note(struct ksl_task_names *names, const struct ksl_event *event);
/* Also releases them. */
void ksl_task_names_register(struct ksl_task_names *names, struct tep_handle *tep);

#endif
