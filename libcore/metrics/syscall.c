// SPDX-License-Identifier: LGPL-2.1-only

/* Syscalls pair by thread, and take their name from the entry: rt_sigreturn exits as number -1. */
#include "libcore/metrics/syscall-names.h"

#include <stdlib.h>

/* Rows are looked up millions of times, so the usual numbers skip the map. */
#define USUAL_NUMBERS 512

struct syscalls {
	struct ksl_keyed keyed;
	KSL_ARRAY(struct ksl_start) by_task;
	uint32_t rows_plus_one[USUAL_NUMBERS];
	bool saw_raw; /* then named events only repeat them */
};

static inline struct ksl_start *call_of(struct ksl_tap *tap, uint32_t task)
{
	struct syscalls *syscalls = tap->meter.state;

	if (!task || !ksl_have_memory(tap->meter.analysis, KSL_COVER(syscalls->by_task, task)))
		return NULL;
	return &syscalls->by_task.items[task];
}

static void abandon(struct ksl_series *series, struct ksl_start *call)
{
	if (!call->mark.set || series->out_of_memory)
		return;

	const char *name = series->rows.texts.items[call->subject.row];

	call->mark.set = false;
	if (strcmp(name, "exit") != 0 && strcmp(name, "exit_group") != 0)
		ksl_series_drop(series, KSL_DROP_NO_END);
}

KSL_PER_EVENT void enter(struct ksl_tap *tap, const struct ksl_event *event, uint32_t row)
{
	struct ksl_subject subject = ksl_subject_at(tap->meter.analysis, event, row);
	struct ksl_start *call = call_of(tap, subject.task);

	if (!call)
		return;
	abandon(tap->meter.series, call);
	call->mark = ksl_mark_at(event);
	call->subject = subject;
}

KSL_PER_EVENT void leave(struct ksl_tap *tap, const struct ksl_event *event, struct ksl_start *call)
{
	if (!call || !call->mark.set) {
		ksl_series_drop(tap->meter.series, KSL_DROP_NO_START);
		return;
	}
	ksl_series_add(tap->meter.series, call->mark, ksl_mark_at(event), call->subject);
	call->mark.set = false;
}

static inline struct ksl_start *call_at(struct ksl_tap *tap, const struct ksl_event *event)
{
	return call_of(tap, ksl_tasks_get(&tap->meter.analysis->tasks, event->pid, event->time));
}

static void on_raw_entry(struct ksl_tap *tap, const struct ksl_event *event)
{
	struct syscalls *syscalls = tap->meter.state;
	int64_t number = ksl_tap_number(tap, event, 0);
	uint32_t unusual = 0;
	uint32_t *row_plus_one =
		number >= 0 && number < USUAL_NUMBERS ? &syscalls->rows_plus_one[number] : &unusual;

	syscalls->saw_raw = true;
	if (!*row_plus_one)
		*row_plus_one = ksl_row_of_number(tap, number, ksl_name_syscall) + 1;
	enter(tap, event, *row_plus_one - 1);
}

static void on_raw_exit(struct ksl_tap *tap, const struct ksl_event *event)
{
	leave(tap, event, call_at(tap, event));
}

static uint32_t named_row(struct ksl_tap *tap, const struct ksl_event *event, const char *prefix)
{
	if (!tap->memo)
		tap->memo = ksl_series_row(tap->meter.series,
					   ksl_text_of(event->type->name + strlen(prefix))) +
			    1;
	return tap->memo - 1;
}

static void on_named_entry(struct ksl_tap *tap, const struct ksl_event *event)
{
	if (!((const struct syscalls *)tap->meter.state)->saw_raw)
		enter(tap, event, named_row(tap, event, "sys_enter_"));
}

static void on_named_exit(struct ksl_tap *tap, const struct ksl_event *event)
{
	if (((const struct syscalls *)tap->meter.state)->saw_raw)
		return;

	struct ksl_start *call = call_at(tap, event);

	/* Named events are enabled one by one, so this may be another's exit. Any exec ends as
	 * execve. */
	if (call && call->subject.row != named_row(tap, event, "sys_exit_") &&
	    strcmp(event->type->name, "sys_exit_execve") != 0)
		abandon(tap->meter.series, call);
	leave(tap, event, call);
}

static void finish(struct ksl_meter *meter)
{
	struct syscalls *syscalls = meter->state;

	for (size_t task = 0; task < syscalls->by_task.count; task++)
		abandon(meter->series, &syscalls->by_task.items[task]);
}

static void release(void *state)
{
	ksl_keyed_release(state);
	free(((struct syscalls *)state)->by_task.items);
}

static const struct ksl_hook hooks[] = {
	{"sys_enter", on_raw_entry, {"id"}},
	{"sys_exit", on_raw_exit, {0}},
	{"sys_enter_*", on_named_entry, {0}},
	{"sys_exit_*", on_named_exit, {0}},
	{0},
};

const struct ksl_analyser ksl_syscall_analyser = {
	.state_size = sizeof(struct syscalls),
	.hooks = hooks,
	.finish = finish,
	.release = release,
};
