/* SPDX-License-Identifier: LGPL-2.1-only */

/* What listens to a trace: to its events, to the changes that they make to the system, or both. */
#ifndef KSL_LISTENER_H
#define KSL_LISTENER_H

#include "libcore/engine/series.h"

#define KSL_HOOK_FIELDS 8
#define KSL_MAX_OUTPUTS 5

struct ksl_binding;
struct ksl_interrupt;
struct ksl_sweep;
struct ksl_switch;
struct ksl_task_phase;
struct ksl_wake;
struct ksl_correction;

/* A listener at work on one trace. */
struct ksl_listener {
	const struct ksl_listener_kind *kind;
	struct ksl_system *system;
	void *state; /* zeroed at first */
	union {
		struct ksl_series *series;
		struct ksl_series *outputs[KSL_MAX_OUTPUTS]; /* where it feeds several metrics */
	};
};

typedef void ksl_handler(struct ksl_binding *binding, const struct ksl_event *event);

/*
 * Asks for the events of some types. A field is a number; with "$" before its name a text, and with
 * "*" either. With "?" before that it may be missing, and then reads as 0 or as empty.
 */
struct ksl_hook {
	const char *events; /* globs, each "name" or "system:name", separated by spaces */
	ksl_handler *handle;
	const char *fields[KSL_HOOK_FIELDS];
};

/* A hook bound to one type. */
struct ksl_binding {
	ksl_handler *handle;
	struct ksl_listener *listener;
	uint32_t memo; /* for the handler to remember something about the type; 0 at first */
	struct ksl_field fields[KSL_HOOK_FIELDS];
};

static inline int64_t ksl_bound_number(const struct ksl_binding *binding,
				       const struct ksl_event *event, size_t field)
{
	return ksl_number(event, &binding->fields[field]);
}

static inline bool ksl_bound_has(const struct ksl_binding *binding, size_t field)
{
	return binding->fields[field].name != NULL;
}

static inline int16_t ksl_bound_prio(const struct ksl_binding *binding,
				     const struct ksl_event *event, size_t field)
{
	int64_t prio = ksl_bound_number(binding, event, field);

	return (int16_t)(ksl_bound_has(binding, field) && prio >= -1 && prio < KSL_NO_PRIO
				 ? prio
				 : KSL_NO_PRIO);
}

/* All are optional. Tasks are given by their numbers. */
struct ksl_changes {
	/* The task's present phase is over at `end`. */
	void (*phase_ended)(struct ksl_listener *listener, uint32_t task, struct ksl_mark end);
	void (*phase_began)(struct ksl_listener *listener, uint32_t task,
			    const struct ksl_event *event);
	/* Its present phase is not true after all, or a gap hides its end. */
	void (*phase_dropped)(struct ksl_listener *listener, uint32_t task,
			      enum ksl_drop_reason reason);
	/* A phase ended whose start was not seen. */
	void (*phase_missed)(struct ksl_listener *listener, uint32_t task, int phase,
			     struct ksl_mark end, enum ksl_drop_reason reason);
	/* After any phase that the wake begins. */
	void (*task_woken)(struct ksl_listener *listener, uint32_t task,
			   const struct ksl_wake *wake);
	void (*task_moved)(struct ksl_listener *listener, uint32_t task, int64_t time, int16_t cpu);
	void (*prio_inherited)(struct ksl_listener *listener, uint32_t task, int16_t prio,
			       const struct ksl_event *event);
	/* By a sweep. Its number will be another task's. */
	void (*task_forgotten)(struct ksl_listener *listener, uint32_t task);

	/* Before the phases of its two tasks change. */
	void (*cpu_switched)(struct ksl_listener *listener, const struct ksl_switch *change);
	/* The CPU's switches since its last one are missing. */
	void (*cpu_lost)(struct ksl_listener *listener, int16_t cpu, enum ksl_drop_reason reason);
	/* Without a switch: see ksl_cpu_holder(). */
	void (*holder_changed)(struct ksl_listener *listener, int16_t cpu, int64_t time,
			       bool at_timer);
	void (*holder_corrected)(struct ksl_listener *listener,
				 const struct ksl_correction *correction);
	/* `interrupt` is NULL for an exit without an entry, and `exit` for an entry without an
	 * exit. */
	void (*interrupt_ended)(struct ksl_listener *listener,
				const struct ksl_interrupt *interrupt, const struct ksl_event *exit,
				int64_t identity);

	/* Before the CPU's state is forgotten, and before its next event. */
	void (*gap_ended)(struct ksl_listener *listener, int cpu);
};

struct ksl_listener_kind {
	/* All are optional. */
	size_t state_size;
	ksl_contents_list *list_state;
	const struct ksl_hook *hooks; /* up to one without a handler */
	/* It may turn down a type that a hook matches. */
	bool (*takes_type)(struct ksl_binding *binding, const struct ksl_event_type *type);
	struct ksl_changes on;
	/* Its samples are about to be taken away, and a copy of it to finish. It adds those that
	 * are certain by now, and holds back those that are not. */
	void (*prepare_take)(struct ksl_listener *listener, bool is_last);
	/* After a take: it must name each task and subject that its state refers to. See sweep.h.
	 */
	void (*sweep)(struct ksl_listener *listener, struct ksl_sweep *sweep);
	bool has_endless_rows; /* users' texts name them, so a sweep renumbers them */
	/* Results are due: it adds what is open. It hears of nothing more. */
	void (*finish)(struct ksl_listener *listener);
};

#endif
