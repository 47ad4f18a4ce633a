// SPDX-License-Identifier: LGPL-2.1-only

/*
 * Android's binder calls, from sending one until its thread receives the reply. A reply names only
 * the thread that it goes to, and answers that thread's innermost call. Calls nest because a server
 * may call back into the thread that waits for it.
 */
#include "libcore/metrics/keyed.h"

#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>

/* From linux/android/binder.h. */
#define TF_ONE_WAY 0x1
#define BR_DEAD_REPLY 0x7205
#define BR_FAILED_REPLY 0x7211
#define BR_FROZEN_REPLY 0x7212

#define RECORD_FAILURES "trace-cmd record -e binder"

enum { ID, TO_PROCESS, TO_THREAD, IS_REPLY, FLAGS, CODE };

struct calls {
	struct ksl_keyed by_thread;
	/* A server's name may show only later, so until the end a row is an entry of this map. */
	struct ksl_map targets;
};

struct target {
	uint32_t server; /* its main thread */
	uint32_t code;
	uint32_t failed;
};

/* A start's value is one of these, with the id of what was sent to its thread. */
enum stage { WAITING, REPLY_SENT, CALLBACK_SENT, SERVING_CALLBACK };

static int64_t staged(enum stage stage, int64_t id)
{
	return (int64_t)stage << 32 | (uint32_t)id;
}

static bool serves_callback(const struct ksl_start *call)
{
	return call->value == staged(SERVING_CALLBACK, 0);
}

static struct ksl_starts *calls_of(struct ksl_listener *listener, uint32_t thread)
{
	struct ksl_starts *starts = &((struct calls *)listener->state)->by_thread.starts;

	ksl_starts_key(starts, thread, 0);
	return starts;
}

static uint32_t task_with(struct ksl_listener *listener, int64_t pid)
{
	return ksl_tasks_get(&listener->system->tasks, pid, listener->system->now);
}

static uint32_t row_of(struct ksl_listener *listener, struct target target)
{
	struct ksl_map *targets = &((struct calls *)listener->state)->targets;

	targets->value_size = sizeof(target);

	uint32_t entry = ksl_map_add(targets, &target, sizeof(target));
	struct target *stored = ksl_map_value(targets, entry);

	if (!ksl_have_memory(listener->system, stored))
		return KSL_UNKNOWN_ROW;
	*stored = target;
	return entry;
}

/* NULL for a row that is not known. */
static const struct target *target_of(const struct ksl_listener *listener, uint32_t row)
{
	return row == KSL_UNKNOWN_ROW
		       ? NULL
		       : ksl_map_value(&((const struct calls *)listener->state)->targets, row);
}

/*
 * The thread has gone on without a reply, so its call failed at some time until now. Returns the
 * call within which it serves a callback, or NULL.
 */
static struct ksl_start *drop_failed(struct ksl_listener *listener, uint32_t thread)
{
	struct ksl_starts *calls = calls_of(listener, thread);
	struct ksl_start *call, failed;

	while ((call = ksl_starts_find(calls)) && !serves_callback(call) &&
	       ksl_starts_take(calls, &failed))
		ksl_series_drop_maybe_open(listener->series, failed.mark, failed.subject,
					   RECORD_FAILURES);
	return call;
}

/* Tells the receiver's innermost call what is on its way. */
static void announce(struct ksl_binding *binding, const struct ksl_event *event, enum stage stage)
{
	struct ksl_listener *listener = binding->listener;
	uint32_t receiver = task_with(listener, ksl_bound_number(binding, event, TO_THREAD));
	struct ksl_starts *calls = calls_of(listener, receiver);
	struct ksl_start *call = ksl_starts_find(calls);

	if (call)
		call->value = staged(stage, ksl_bound_number(binding, event, ID));
	else if (stage == REPLY_SENT)
		ksl_starts_drop_end(
			calls, listener->series, event,
			ksl_task_subject(&listener->system->tasks, receiver, KSL_UNKNOWN_ROW));
}

static void on_send(struct ksl_binding *binding, const struct ksl_event *event)
{
	struct ksl_listener *listener = binding->listener;
	uint32_t sender = task_with(listener, event->pid);
	struct ksl_start *outer = drop_failed(listener, sender);

	if (ksl_bound_number(binding, event, IS_REPLY)) {
		if (outer) {
			outer->value = staged(WAITING, 0);
			outer->called_off = false;
		}
		announce(binding, event, REPLY_SENT);
	} else if (sender && !(ksl_bound_number(binding, event, FLAGS) & TF_ONE_WAY)) {
		struct target target = {
			.server = task_with(listener, ksl_bound_number(binding, event, TO_PROCESS)),
			.code = (uint32_t)ksl_bound_number(binding, event, CODE)};

		ksl_keyed_open(binding, event, KSL_NEST, row_of(listener, target));
		announce(binding, event, CALLBACK_SENT);
	}
}

static void on_receive(struct ksl_binding *binding, const struct ksl_event *event)
{
	struct ksl_listener *listener = binding->listener;
	uint32_t thread = task_with(listener, event->pid);
	int64_t id = ksl_bound_number(binding, event, ID);
	struct ksl_starts *calls = calls_of(listener, thread);
	struct ksl_start *call = ksl_starts_find(calls), answered;

	if (call && call->value == staged(CALLBACK_SENT, id))
		call->value = staged(SERVING_CALLBACK, 0);
	else if (call && call->value == staged(REPLY_SENT, id) && ksl_starts_take(calls, &answered))
		ksl_add_in_thread(listener->series, answered.mark, ksl_mark_at(event),
				  answered.subject);
	else
		drop_failed(listener, thread);
}

/* Text has the command's name after its number. */
static int64_t command_of(const struct ksl_binding *binding, const struct ksl_event *event)
{
	if (binding->fields[0].kind != KSL_FIELD_TEXT)
		return ksl_bound_number(binding, event, 0);

	struct ksl_text text = ksl_event_text(event, &binding->fields[0]);
	char digits[sizeof("0x80407202")] = "";

	memcpy(digits, text.bytes, KSL_MIN(text.length, sizeof(digits) - 1));
	return strtoll(digits, NULL, 0);
}

static void on_return(struct ksl_binding *binding, const struct ksl_event *event)
{
	struct ksl_listener *listener = binding->listener;
	int64_t command = command_of(binding, event);

	if (command != BR_DEAD_REPLY && command != BR_FAILED_REPLY && command != BR_FROZEN_REPLY)
		return;

	struct ksl_starts *calls = calls_of(listener, task_with(listener, event->pid));
	struct ksl_start *call = ksl_starts_find(calls), failed;

	if (!call || serves_callback(call) || !ksl_starts_take(calls, &failed))
		return;

	const struct target *target = target_of(listener, failed.subject.row);

	if (target)
		failed.subject.row =
			row_of(listener, (struct target){target->server, target->code, true});
	ksl_add_in_thread(listener->series, failed.mark, ksl_mark_at(event), failed.subject);
}

/* A thread that is woken with nothing sent to it may have been told of a failure. */
static void on_wake(struct ksl_listener *listener, uint32_t task, const struct ksl_wake *wake)
{
	if (!((struct calls *)listener->state)->by_thread.starts.open.keys.count)
		return;

	struct ksl_start *call = ksl_starts_find(calls_of(listener, task));

	if (call && call->value == staged(WAITING, 0) &&
	    listener->system->tasks.all.items[task].phase.kind == KSL_PHASE_WOKEN) {
		call->called_off = true;
		call->called_off_at = wake->event->time;
	}
}

/* The codes that every binder object answers are four characters, such as _PNG and _CMD. */
static void add_code(struct ksl_buffer *name, uint32_t code)
{
	char letters[sizeof(code) + 1] = "";

	for (size_t i = 0; i < sizeof(code); i++)
		letters[i] = (char)(code >> CHAR_BIT * (sizeof(code) - 1 - i));
	if (strspn(letters, "_ABCDEFGHIJKLMNOPQRSTUVWXYZ") == sizeof(code))
		ksl_buffer_printf(name, " code %s", letters);
	else
		ksl_buffer_printf(name, " code %" PRIu32, code);
}

static uint32_t name_row(struct ksl_listener *listener, const struct target *target)
{
	const struct ksl_system *system = listener->system;
	const struct ksl_task *server = &system->tasks.all.items[target->server];
	const char *known = server->comm[0] ? ksl_tasks_name(&system->tasks, target->server)
					    : ksl_trace_task_name(system->trace, server->pid);
	struct ksl_buffer name = {0};

	if (known)
		ksl_buffer_add_string(&name, known);
	else
		ksl_buffer_printf(&name, "pid %" PRId32, server->pid);
	add_code(&name, target->code);
	if (target->failed)
		ksl_buffer_add_string(&name, " (failed)");

	uint32_t row = ksl_series_row(listener->series, ksl_text_of(ksl_buffer_string(&name)));

	ksl_have_memory(listener->system, !name.failed);
	ksl_buffer_release(&name);
	return row;
}

static void finish(struct ksl_listener *listener)
{
	struct ksl_series *series = listener->series;
	bool shows_failures = ksl_system_saw(listener->system, "binder_return");

	for (struct ksl_start call; ksl_keyed_take_any(listener, &call);) {
		const struct ksl_task *caller =
			&listener->system->tasks.all.items[call.subject.task];

		if (call.called_off && call.value == staged(WAITING, 0) && !shows_failures &&
		    !caller->ended && !caller->exiting)
			ksl_series_drop_maybe_open(series, call.mark, call.subject,
						   RECORD_FAILURES);
		else
			ksl_add_open_in_thread(series, call.mark, call.subject);
	}
	for (size_t i = 0; i < series->attributes.count; i++) {
		uint32_t *row = &series->attributes.items[i].subject.row;
		const struct target *target = target_of(listener, *row);

		if (target)
			*row = name_row(listener, target);
	}
}

static void sweep_calls(struct ksl_listener *listener, struct ksl_sweep *sweep)
{
	struct calls *calls = listener->state;

	if (!calls->by_thread.starts.open.keys.count)
		ksl_map_release(&calls->targets);
	for (uint32_t row = 0; row < calls->targets.count; row++)
		ksl_sweep_keep_task(sweep, target_of(listener, row)->server);
	ksl_keyed_sweep_in_threads(listener, sweep);
}

static void list_state(void *state, struct ksl_contents *contents)
{
	ksl_keyed_list_state(state, contents);
	ksl_own_map(contents, &((struct calls *)state)->targets);
}

/* The kernel prints some fields under other names than it records them. */
static bool bind_printed_names(struct ksl_binding *binding, const struct ksl_event_type *type)
{
	static const char *const printed[] = {
		[ID] = "transaction", [TO_PROCESS] = "dest_proc", [TO_THREAD] = "dest_thread"};
	size_t needed = binding->handle == on_send ? KSL_LENGTH(printed) : 1;

	for (size_t i = 0; i < needed; i++) {
		const struct ksl_field *field = ksl_type_find_field(type, printed[i]);

		if (field && field->kind == KSL_FIELD_NUMBER)
			binding->fields[i] = *field;
		if (!ksl_bound_has(binding, i))
			return false;
	}
	return true;
}

static const struct ksl_hook hooks[] = {
	{"binder_transaction",
	 on_send,
	 {"?debug_id", "?to_proc", "?to_thread", "reply", "flags", "code"}},
	{"binder_transaction_received", on_receive, {"?debug_id"}},
	{"binder_return", on_return, {"*cmd"}},
	{0},
};

const struct ksl_listener_kind ksl_binder_listener = {
	.state_size = sizeof(struct calls),
	.list_state = list_state,
	.hooks = hooks,
	.takes_type = bind_printed_names,
	.on = {.task_woken = on_wake, .gap_ended = ksl_keyed_forget},
	.sweep = sweep_calls,
	.finish = finish,
};
