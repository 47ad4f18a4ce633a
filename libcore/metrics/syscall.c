// SPDX-License-Identifier: LGPL-2.1-only

/* Syscalls pair by thread, and take their name from the entry: rt_sigreturn exits as number -1. */
#include "libcore/metrics/syscall-names.h"

#include <stdlib.h>

/* Rows are looked up millions of times, so the usual numbers skip the map. */
#define USUAL_NUMBERS 512
#define NO_NUMBER (-1)

/* What the trace has shown of one syscall. */
struct exits {
	bool returned, lacked_exit;
};

struct syscalls {
	struct ksl_keyed keyed;
	KSL_ARRAY(struct ksl_start) by_task; /* its value is the raw number */
	KSL_ARRAY(struct exits) by_row;	     /* for named events */
	uint32_t rows_plus_one[USUAL_NUMBERS];
	bool saw_raw_entry; /* then named events only repeat the raw ones */
	bool saw_raw_exit;
};

static inline struct ksl_start *call_of(struct ksl_tap *tap, uint32_t task)
{
	struct syscalls *syscalls = tap->meter.state;

	if (!task || !ksl_have_memory(tap->meter.analysis, KSL_COVER(syscalls->by_task, task)))
		return NULL;
	return &syscalls->by_task.items[task];
}

static struct exits *exits_of(struct ksl_meter *meter, uint32_t row)
{
	struct syscalls *syscalls = meter->state;

	return ksl_have_memory(meter->analysis,
			       row != KSL_MAP_NONE && KSL_COVER(syscalls->by_row, row))
		       ? &syscalls->by_row.items[row]
		       : NULL;
}

static bool is_called(const struct ksl_series *series, const struct ksl_start *call,
		      const char *prefix)
{
	return !series->out_of_memory &&
	       strncmp(series->rows.texts.items[call->subject.row], prefix, strlen(prefix)) == 0;
}

static void abandon(struct ksl_meter *meter, struct ksl_start *call)
{
	struct exits *exits = call->mark.set ? exits_of(meter, call->subject.row) : NULL;

	if (exits && !is_called(meter->series, call, "exit")) {
		exits->lacked_exit = true;
		ksl_drop_start(meter->series, call,
			       is_called(meter->series, call, "rt_sigreturn") ? KSL_DROP_NEVER_ENDS
									      : KSL_DROP_NO_END);
	}
	call->mark.set = false;
}

KSL_PER_EVENT void enter(struct ksl_tap *tap, const struct ksl_event *event, uint32_t row,
			 int64_t number)
{
	struct ksl_subject subject = ksl_subject_at(tap->meter.analysis, event, row);
	struct ksl_start *call = call_of(tap, subject.task);

	if (!call)
		return;
	if (call->mark.set)
		abandon(&tap->meter, call);
	call->mark = ksl_mark_at(event);
	call->subject = subject;
	call->value = number;
}

/* A thread's first exit is that of its fork, or of a call from before the trace. */
static void drop_exit(struct ksl_tap *tap, const struct ksl_event *event, struct ksl_start *call,
		      uint32_t row)
{
	bool is_first = !call || !call->subject.task;
	struct ksl_subject subject = ksl_subject_at(tap->meter.analysis, event, row);

	ksl_series_drop(tap->meter.series, (struct ksl_mark){0}, ksl_mark_at(event), subject,
			is_first ? KSL_DROP_START_OUTSIDE : KSL_DROP_NO_START);
	if (call)
		call->subject = subject;
}

KSL_PER_EVENT void leave(struct ksl_tap *tap, const struct ksl_event *event, struct ksl_start *call)
{
	ksl_add_in_thread(tap->meter.series, call->mark, ksl_mark_at(event), call->subject);
	call->mark.set = false;
}

static inline struct ksl_start *call_at(struct ksl_tap *tap, const struct ksl_event *event)
{
	return call_of(tap, ksl_tasks_get(&tap->meter.analysis->tasks, event->pid, event->time));
}

static inline uint32_t raw_row(struct ksl_tap *tap, int64_t number)
{
	struct syscalls *syscalls = tap->meter.state;
	uint32_t unusual = 0;
	uint32_t *row_plus_one =
		number >= 0 && number < USUAL_NUMBERS ? &syscalls->rows_plus_one[number] : &unusual;

	if (!*row_plus_one)
		*row_plus_one = ksl_row_of_number(tap, number, ksl_name_syscall) + 1;
	return *row_plus_one - 1;
}

static void on_raw_entry(struct ksl_tap *tap, const struct ksl_event *event)
{
	int64_t number = ksl_tap_number(tap, event, 0);

	((struct syscalls *)tap->meter.state)->saw_raw_entry = true;
	enter(tap, event, raw_row(tap, number), number);
}

static void on_raw_exit(struct ksl_tap *tap, const struct ksl_event *event)
{
	struct ksl_start *call = call_at(tap, event);
	int64_t number = ksl_tap_has(tap, 0) ? ksl_tap_number(tap, event, 0) : NO_NUMBER;

	((struct syscalls *)tap->meter.state)->saw_raw_exit = true;
	/* Another call's exit shows that events are missing. An exec may change the numbering. */
	if (call && call->mark.set && number != call->value && number >= 0 && call->value >= 0 &&
	    !is_called(tap->meter.series, call, "exec"))
		abandon(&tap->meter, call);
	if (call && call->mark.set)
		leave(tap, event, call);
	else
		drop_exit(tap, event, call, number < 0 ? KSL_UNKNOWN_ROW : raw_row(tap, number));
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
	if (!((const struct syscalls *)tap->meter.state)->saw_raw_entry)
		enter(tap, event, named_row(tap, event, "sys_enter_"), NO_NUMBER);
}

static void on_named_exit(struct ksl_tap *tap, const struct ksl_event *event)
{
	if (((const struct syscalls *)tap->meter.state)->saw_raw_entry)
		return;

	struct ksl_start *call = call_at(tap, event);
	uint32_t row = named_row(tap, event, "sys_exit_");
	struct exits *exits = exits_of(&tap->meter, row);

	if (exits)
		exits->returned = true;
	/* Named events are enabled one by one, so this may be another's exit. Any exec ends as
	 * execve. */
	if (call && call->mark.set && call->subject.row != row &&
	    !(is_called(tap->meter.series, call, "exec") &&
	      strcmp(event->type->name, "sys_exit_execve") == 0))
		abandon(&tap->meter, call);
	if (call && call->mark.set)
		leave(tap, event, call);
	else
		drop_exit(tap, event, call, row);
}

static void finish_call(struct ksl_meter *meter, struct ksl_start *call)
{
	const struct syscalls *syscalls = meter->state;
	const struct exits *exits = exits_of(meter, call->subject.row);

	if (!exits || is_called(meter->series, call, "exit"))
		return;
	if (!syscalls->saw_raw_exit && is_called(meter->series, call, "rt_sigreturn"))
		ksl_drop_start(meter->series, call, KSL_DROP_NEVER_ENDS);
	else if (!syscalls->saw_raw_exit && exits->lacked_exit && !exits->returned)
		ksl_series_drop_maybe_open(meter->series, call->mark, call->subject,
					   "trace-cmd record -e raw_syscalls");
	else
		ksl_add_open_in_thread(meter->series, call->mark, call->subject);
}

static void finish(struct ksl_meter *meter)
{
	struct syscalls *syscalls = meter->state;

	for (size_t task = 0; task < syscalls->by_task.count; task++) {
		if (syscalls->by_task.items[task].mark.set)
			finish_call(meter, &syscalls->by_task.items[task]);
	}
}

static void release(void *state)
{
	ksl_keyed_release(state);
	free(((struct syscalls *)state)->by_task.items);
	free(((struct syscalls *)state)->by_row.items);
}

static const struct ksl_hook hooks[] = {
	{"sys_enter", on_raw_entry, {"id"}},
	{"sys_exit", on_raw_exit, {"?id"}},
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
