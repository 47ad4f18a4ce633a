/* SPDX-License-Identifier: LGPL-2.1-only */

/* Cuts a sample into stretches that each have one cause. They cover it exactly once. */
#ifndef KSL_STRETCHES_H
#define KSL_STRETCHES_H

#include "libcore/analysis/analysis.h"

struct ksl_stretch {
	enum ksl_part_kind kind;
	struct ksl_who who;
	int64_t start, end;
	int cpu;
};

/* The time from a timer's deadline until it was armed. No timer ever holds a CPU. */
static inline bool ksl_is_before_arming(enum ksl_part_kind kind, enum ksl_actor_kind actor)
{
	return kind == KSL_PART_TIMER_LATE && actor == KSL_ACTOR_TIMER;
}

typedef void ksl_stretch_visitor(const struct ksl_stretch *stretch, void *context);

void ksl_visit_sample(const struct ksl_sample *sample, ksl_stretch_visitor *visit, void *context);

/*
 * Some of a task's or a CPU's time, whose stretches are the same in any sample that it is part of.
 * None of their causes occurs in the rest of that sample.
 */
struct ksl_span {
	int64_t start, end;
	uint32_t task; /* KSL_NO_TASK for a CPU's time */
	int16_t cpu;
	uint8_t kind; /* enum ksl_part_kind, of a CPU's stretches */
};

typedef void ksl_span_visitor(struct ksl_span span, void *context);

/* As ksl_visit_sample(), except that spans go to `put_off` uncut. */
void ksl_visit_outside_spans(const struct ksl_sample *sample, ksl_stretch_visitor *visit,
			     ksl_span_visitor *put_off, void *context);
void ksl_visit_span(const struct ksl_history *history, struct ksl_span span,
		    ksl_stretch_visitor *visit, void *context);

/* What ksl_visit_sample() divides for this sample. Never KSL_VIEW_THREAD. */
enum ksl_view ksl_view_of(const struct ksl_sample *sample);

/* NULL unless the sample's timer was armed after its deadline. */
const struct ksl_moment *ksl_late_arming_of(const struct ksl_sample *sample);

struct ksl_steps {
	const struct ksl_step *items;
	size_t count;
};

struct ksl_steps ksl_steps_of(const struct ksl_history *history, uint32_t task);
/* How many of the steps are at or before `time`. */
size_t ksl_steps_until(struct ksl_steps steps, int64_t time);
/* Those of the wait for a CPU that ends the sample, without the switch-in. There may be none. */
struct ksl_steps ksl_steps_of_wait(const struct ksl_sample *sample);
/* The task's latest change of priority at or before `time`, or NULL. */
const struct ksl_moment *ksl_prio_at(const struct ksl_history *history, uint32_t task,
				     int64_t time);
struct ksl_who ksl_holder_at(const struct ksl_history *history, int cpu, int64_t time);
struct ksl_who ksl_waker_of(const struct ksl_history *history, const struct ksl_step *step);

#endif
