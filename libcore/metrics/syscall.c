// SPDX-License-Identifier: LGPL-2.1-only

/* Syscalls pair by thread, and take their name from the entry: rt_sigreturn exits as number -1. */
#include "libcore/metrics/keyed.h"
#include "libcore/system/syscall-names.h"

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

static inline struct ksl_start *call_of(struct ksl_binding *binding, uint32_t task)
{
	struct syscalls *syscalls = binding->listener->state;

	if (!task ||
	    !ksl_have_memory(binding->listener->system, KSL_COVER(syscalls->by_task, task)))
		return NULL;
	return &syscalls->by_task.items[task];
}

static struct exits *exits_of(struct ksl_listener *listener, uint32_t row)
{
	struct syscalls *syscalls = listener->state;

	return ksl_have_memory(listener->system,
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

/* It has no named exit, and takes no time to speak of. */
static void drop_sigreturn(struct ksl_listener *listener, const struct ksl_start *call)
{
	ksl_drop_start(listener->series, call, call->mark.time, KSL_DROP_NEVER_ENDS);
}

static void abandon(struct ksl_listener *listener, struct ksl_start *call)
{
	struct exits *exits = call->mark.set ? exits_of(listener, call->subject.row) : NULL;

	if (exits && !is_called(listener->series, call, "exit")) {
		exits->lacked_exit = true;
		if (is_called(listener->series, call, "rt_sigreturn"))
			drop_sigreturn(listener, call);
		else
			ksl_drop_now(listener->series, call, KSL_DROP_NO_END);
	}
	call->mark.set = false;
}

KSL_PER_EVENT void enter(struct ksl_binding *binding, const struct ksl_event *event, uint32_t row,
			 int64_t number)
{
	struct ksl_subject subject = ksl_subject_at(binding->listener->system, event, row);
	struct ksl_start *call = call_of(binding, subject.task);

	if (!call)
		return;
	if (call->mark.set)
		abandon(binding->listener, call);
	call->mark = ksl_mark_at(event);
	call->subject = subject;
	call->value = number;
}

/* A thread's first exit is that of its fork, or of a call from before the trace. */
static void drop_exit(struct ksl_binding *binding, const struct ksl_event *event,
		      struct ksl_start *call, uint32_t row)
{
	bool is_first = !call || !call->subject.task;
	struct ksl_subject subject = ksl_subject_at(binding->listener->system, event, row);

	ksl_series_drop(binding->listener->series, (struct ksl_mark){0}, ksl_mark_at(event),
			subject, is_first ? KSL_DROP_START_OUTSIDE : KSL_DROP_NO_START);
	if (call)
		call->subject = subject;
}

KSL_PER_EVENT void leave(struct ksl_binding *binding, const struct ksl_event *event,
			 struct ksl_start *call)
{
	ksl_add_in_thread(binding->listener->series, call->mark, ksl_mark_at(event), call->subject);
	call->mark.set = false;
}

static inline struct ksl_start *call_at(struct ksl_binding *binding, const struct ksl_event *event)
{
	return call_of(binding,
		       ksl_tasks_get(&binding->listener->system->tasks, event->pid, event->time));
}

static void name_row(const struct ksl_binding *binding, int64_t number, struct ksl_buffer *name)
{
	ksl_name_syscall(binding->listener->system, number, name);
}

static inline uint32_t raw_row(struct ksl_binding *binding, int64_t number)
{
	struct syscalls *syscalls = binding->listener->state;
	uint32_t unusual = 0;
	uint32_t *row_plus_one =
		number >= 0 && number < USUAL_NUMBERS ? &syscalls->rows_plus_one[number] : &unusual;

	if (!*row_plus_one)
		*row_plus_one = ksl_row_of_number(binding, number, name_row) + 1;
	return *row_plus_one - 1;
}

static void on_raw_entry(struct ksl_binding *binding, const struct ksl_event *event)
{
	int64_t number = ksl_bound_number(binding, event, 0);

	((struct syscalls *)binding->listener->state)->saw_raw_entry = true;
	enter(binding, event, raw_row(binding, number), number);
}

static void on_raw_exit(struct ksl_binding *binding, const struct ksl_event *event)
{
	struct ksl_start *call = call_at(binding, event);
	int64_t number =
		ksl_bound_has(binding, 0) ? ksl_bound_number(binding, event, 0) : NO_NUMBER;

	((struct syscalls *)binding->listener->state)->saw_raw_exit = true;
	/* Another call's exit shows that events are missing. An exec may change the numbering. */
	if (call && call->mark.set && number != call->value && number >= 0 && call->value >= 0 &&
	    !is_called(binding->listener->series, call, "exec"))
		abandon(binding->listener, call);
	if (call && call->mark.set)
		leave(binding, event, call);
	else
		drop_exit(binding, event, call,
			  number < 0 ? KSL_UNKNOWN_ROW : raw_row(binding, number));
}

static uint32_t named_row(struct ksl_binding *binding, const struct ksl_event *event,
			  const char *prefix)
{
	if (!binding->memo)
		binding->memo = ksl_series_row(binding->listener->series,
					       ksl_text_of(event->type->name + strlen(prefix))) +
				1;
	return binding->memo - 1;
}

static void on_named_entry(struct ksl_binding *binding, const struct ksl_event *event)
{
	if (!((const struct syscalls *)binding->listener->state)->saw_raw_entry)
		enter(binding, event, named_row(binding, event, "sys_enter_"), NO_NUMBER);
}

static void on_named_exit(struct ksl_binding *binding, const struct ksl_event *event)
{
	if (((const struct syscalls *)binding->listener->state)->saw_raw_entry)
		return;

	struct ksl_start *call = call_at(binding, event);
	uint32_t row = named_row(binding, event, "sys_exit_");
	struct exits *exits = exits_of(binding->listener, row);

	if (exits)
		exits->returned = true;
	/* Named events are enabled one by one, so this may be another's exit. Any exec ends as
	 * execve. */
	if (call && call->mark.set && call->subject.row != row &&
	    !(is_called(binding->listener->series, call, "exec") &&
	      strcmp(event->type->name, "sys_exit_execve") == 0))
		abandon(binding->listener, call);
	if (call && call->mark.set)
		leave(binding, event, call);
	else
		drop_exit(binding, event, call, row);
}

static void finish_call(struct ksl_listener *listener, struct ksl_start *call)
{
	const struct syscalls *syscalls = listener->state;
	const struct exits *exits = exits_of(listener, call->subject.row);

	if (!exits || is_called(listener->series, call, "exit"))
		return;
	if (!syscalls->saw_raw_exit && is_called(listener->series, call, "rt_sigreturn"))
		drop_sigreturn(listener, call);
	else if (!syscalls->saw_raw_exit && exits->lacked_exit && !exits->returned)
		ksl_series_drop_maybe_open(listener->series, call->mark, call->subject,
					   "trace-cmd record -e raw_syscalls");
	else if (!listener->system->recording.switches && !exits->returned &&
		 is_called(listener->series, call, "syscall "))
		ksl_series_drop_maybe_open(
			listener->series, call->mark, call->subject,
			"trace-cmd record -e raw_syscalls -e sched, or give --arch to tell exit from a hang");
	else
		ksl_add_open_in_thread(listener->series, call->mark, call->subject);
}

static void note_returns(struct ksl_listener *listener)
{
	for (size_t i = 0; i < listener->series->attributes.count; i++) {
		const struct ksl_attributes *of_sample = &listener->series->attributes.items[i];
		struct exits *exits = of_sample->end_type == KSL_NO_TYPE
					      ? NULL
					      : exits_of(listener, of_sample->subject.row);

		if (exits)
			exits->returned = true;
	}
}

static void prepare_take(struct ksl_listener *listener, bool is_last)
{
	(void)is_last;
	note_returns(listener);
}

static void sweep_calls(struct ksl_listener *listener, struct ksl_sweep *sweep)
{
	struct syscalls *syscalls = listener->state;

	for (size_t task = 0; task < syscalls->by_task.count; task++) {
		struct ksl_start *call = &syscalls->by_task.items[task];

		if (!call->mark.set)
			continue;
		if (listener->system->tasks.all.items[task].ended) {
			finish_call(listener, call);
			call->mark.set = false;
		} else {
			ksl_sweep_keep_subject(sweep, &call->subject);
		}
	}
}

static void task_forgotten(struct ksl_listener *listener, uint32_t task)
{
	struct syscalls *syscalls = listener->state;

	if (task < syscalls->by_task.count)
		syscalls->by_task.items[task] = (struct ksl_start){0};
}

static void finish(struct ksl_listener *listener)
{
	struct syscalls *syscalls = listener->state;

	note_returns(listener);
	for (size_t task = 0; task < syscalls->by_task.count; task++) {
		if (syscalls->by_task.items[task].mark.set)
			finish_call(listener, &syscalls->by_task.items[task]);
	}
}

static void list_state(void *state, struct ksl_contents *contents)
{
	ksl_keyed_list_state(state, contents);
	KSL_OWN_ARRAY(contents, ((struct syscalls *)state)->by_task);
	KSL_OWN_ARRAY(contents, ((struct syscalls *)state)->by_row);
}

static const struct ksl_hook hooks[] = {
	{"sys_enter", on_raw_entry, {"id"}},
	{"sys_exit", on_raw_exit, {"?id"}},
	{"sys_enter_*", on_named_entry, {0}},
	{"sys_exit_*", on_named_exit, {0}},
	{0},
};

const struct ksl_listener_kind ksl_syscall_listener = {
	.state_size = sizeof(struct syscalls),
	.hooks = hooks,
	.on.task_forgotten = task_forgotten,
	.prepare_take = prepare_take,
	.sweep = sweep_calls,
	.finish = finish,
	.list_state = list_state,
};
