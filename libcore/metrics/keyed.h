/* SPDX-License-Identifier: LGPL-2.1-only */

/* What the metrics share that pair starts and ends by key. */
#ifndef KSL_KEYED_H
#define KSL_KEYED_H

#include "libcore/analysis/analysis.h"
#include "libcore/engine/starts.h"

/* An analyser's state, or its first member. */
struct ksl_keyed {
	struct ksl_starts starts;
	struct ksl_map rows_by_number;
};

static inline struct ksl_starts *ksl_starts_of(const struct ksl_tap *tap)
{
	return &((struct ksl_keyed *)tap->meter.state)->starts;
}

/* Opens an interval at this event and in its task, under the key that was just built. */
static inline void ksl_keyed_open(struct ksl_tap *tap, const struct ksl_event *event,
				  enum ksl_repeat repeat, uint32_t row)
{
	struct ksl_start start = {.mark = ksl_mark_at(event),
				  .subject = ksl_subject_at(tap->meter.analysis, event, row)};

	ksl_starts_open(ksl_starts_of(tap), tap->meter.series, repeat, start);
}

/* Takes the start that this event ends. If there is none, it drops the end, which has this row. */
static inline bool ksl_keyed_take(struct ksl_tap *tap, const struct ksl_event *event, uint32_t row,
				  struct ksl_start *start)
{
	if (ksl_starts_take(ksl_starts_of(tap), start))
		return true;
	ksl_starts_drop_end(ksl_starts_of(tap), tap->meter.series, event,
			    ksl_subject_at(tap->meter.analysis, event, row));
	return false;
}

/* For an interval that stays on one CPU. */
static inline void ksl_keyed_close(struct ksl_tap *tap, const struct ksl_event *event, uint32_t row)
{
	struct ksl_start start;

	if (ksl_keyed_take(tap, event, row, &start))
		ksl_series_add(tap->meter.series, start.mark, ksl_mark_at(event), start.subject);
}

static inline bool ksl_keyed_take_any(struct ksl_meter *meter, struct ksl_start *start)
{
	return ksl_starts_take_any(&((struct ksl_keyed *)meter->state)->starts, start);
}

static inline void ksl_drop_start(struct ksl_series *series, const struct ksl_start *start,
				  enum ksl_drop_reason reason)
{
	ksl_series_drop(series, start->mark, (struct ksl_mark){0}, start->subject, reason);
}

/* For a duration that the event itself reports, and that ends there. */
void ksl_add_duration(struct ksl_series *series, const struct ksl_event *event, int64_t duration,
		      struct ksl_subject subject);

typedef void ksl_row_namer(const struct ksl_tap *tap, int64_t number, struct ksl_buffer *name);

/* The row for a number. `namer` is asked once for each. */
uint32_t ksl_row_of_number(struct ksl_tap *tap, int64_t number, ksl_row_namer *namer);
/* The row of the function that a field points into, or names. */
uint32_t ksl_row_of_function(struct ksl_tap *tap, const struct ksl_event *event, size_t field);
ksl_row_namer ksl_name_function;

/* The usual members of struct ksl_analyser. */
void ksl_keyed_forget(struct ksl_meter *meter, int cpu);
void ksl_keyed_list_unfinished(struct ksl_meter *meter);
void ksl_keyed_list_in_threads(struct ksl_meter *meter);
void ksl_keyed_release(void *state);

#define KSL_KEYED_ANALYSER(hook_table)                                                             \
	.state_size = sizeof(struct ksl_keyed), .hooks = (hook_table), .release = ksl_keyed_release

#endif
