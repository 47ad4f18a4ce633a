/* SPDX-License-Identifier: LGPL-2.1-only */

/* What the metrics share that pair starts and ends by key. */
#ifndef KSL_KEYED_H
#define KSL_KEYED_H

#include "libcore/engine/starts.h"
#include "libcore/metrics/measure.h"
#include "libcore/metrics/sweep-starts.h"
#include "libcore/system/interrupt-names.h"

/* A listener's state, or its first member. */
struct ksl_keyed {
	struct ksl_starts starts;
	struct ksl_map rows_by_number;
};

static inline struct ksl_starts *ksl_starts_of(const struct ksl_binding *binding)
{
	return &((struct ksl_keyed *)binding->listener->state)->starts;
}

/* Opens an interval at this event and in its task, under the key that was just built. */
static inline void ksl_keyed_open(struct ksl_binding *binding, const struct ksl_event *event,
				  enum ksl_repeat repeat, uint32_t row)
{
	struct ksl_start start = {.mark = ksl_mark_at(event),
				  .subject = ksl_subject_at(binding->listener->system, event, row)};

	ksl_starts_open(ksl_starts_of(binding), binding->listener->series, repeat, start);
}

/* Takes the start that this event ends. If there is none, it drops the end, which has this row. */
static inline bool ksl_keyed_take(struct ksl_binding *binding, const struct ksl_event *event,
				  uint32_t row, struct ksl_start *start)
{
	if (ksl_starts_take(ksl_starts_of(binding), start))
		return true;
	ksl_starts_drop_end(ksl_starts_of(binding), binding->listener->series, event,
			    ksl_subject_at(binding->listener->system, event, row));
	return false;
}

/* For an interval that stays on one CPU. */
static inline void ksl_keyed_close(struct ksl_binding *binding, const struct ksl_event *event,
				   uint32_t row)
{
	struct ksl_start start;

	if (ksl_keyed_take(binding, event, row, &start))
		ksl_series_add(binding->listener->series, start.mark, ksl_mark_at(event),
			       start.subject);
}

static inline bool ksl_keyed_take_any(struct ksl_listener *listener, struct ksl_start *start)
{
	return ksl_starts_take_any(&((struct ksl_keyed *)listener->state)->starts, start);
}

static inline void ksl_drop_now(struct ksl_series *series, const struct ksl_start *start,
				enum ksl_drop_reason reason)
{
	ksl_drop_start(series, start, series->system->now, reason);
}

/* For a duration that the event itself reports, and that ends there. */
void ksl_add_duration(struct ksl_series *series, const struct ksl_event *event, int64_t duration,
		      struct ksl_subject subject);

typedef void ksl_row_namer(const struct ksl_binding *binding, int64_t number,
			   struct ksl_buffer *name);

/* The row for a number. `namer` is asked once for each. */
uint32_t ksl_row_of_number(struct ksl_binding *binding, int64_t number, ksl_row_namer *namer);
/* The row of the function that a field points into, or names. */
uint32_t ksl_row_of_function(struct ksl_binding *binding, const struct ksl_event *event,
			     size_t field);

/* The usual members of struct ksl_listener_kind. */
void ksl_keyed_forget(struct ksl_listener *listener, int cpu);
void ksl_keyed_list_unfinished(struct ksl_listener *listener);
void ksl_keyed_list_in_threads(struct ksl_listener *listener);
void ksl_keyed_sweep(struct ksl_listener *listener, struct ksl_sweep *sweep);
void ksl_keyed_sweep_in_threads(struct ksl_listener *listener, struct ksl_sweep *sweep);
void ksl_keyed_list_state(void *state, struct ksl_contents *contents);

#define KSL_KEYED_STATE(hook_table)                                                                \
	.state_size = sizeof(struct ksl_keyed), .hooks = (hook_table),                             \
	.list_state = ksl_keyed_list_state
#define KSL_KEYED_LISTENER(hook_table) KSL_KEYED_STATE(hook_table), .sweep = ksl_keyed_sweep
/* For intervals that end in the thread that began them. */
#define KSL_THREAD_LISTENER(hook_table)                                                            \
	KSL_KEYED_STATE(hook_table), .sweep = ksl_keyed_sweep_in_threads

#endif
