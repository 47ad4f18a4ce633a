/* SPDX-License-Identifier: LGPL-2.1-only */

/* What the metrics share that pair starts and ends by key. */
#ifndef KSL_KEYED_H
#define KSL_KEYED_H

#include "libcore/analysis/analysis.h"
#include "libcore/analysis/starts.h"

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
	struct ksl_start start = {ksl_mark_at(event),
				  ksl_subject_at(tap->meter.analysis, event, row), 0};

	ksl_starts_open(ksl_starts_of(tap), tap->meter.series, repeat, start);
}

static inline void ksl_keyed_close(struct ksl_tap *tap, const struct ksl_event *event)
{
	ksl_starts_close(ksl_starts_of(tap), tap->meter.series, event);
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
void ksl_keyed_drop_unfinished(struct ksl_meter *meter);
void ksl_keyed_list_unfinished(struct ksl_meter *meter);
void ksl_keyed_release(void *state);

#define KSL_KEYED_ANALYSER(hook_table)                                                             \
	.state_size = sizeof(struct ksl_keyed), .hooks = (hook_table), .release = ksl_keyed_release

#endif
