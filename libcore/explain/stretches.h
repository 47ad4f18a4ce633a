/* SPDX-License-Identifier: LGPL-2.1-only */

/* Cuts a sample into stretches that each have one cause. They cover it exactly once. */
#ifndef KSL_STRETCHES_H
#define KSL_STRETCHES_H

#include "libcore/history/history.h"

struct ksl_stretch {
	enum ksl_part_kind kind;
	struct ksl_who who;
	int64_t start, end;
	int cpu;
};

typedef void ksl_stretch_visitor(const struct ksl_stretch *stretch, void *context);

void ksl_visit_sample(const struct ksl_sample *sample, ksl_stretch_visitor *visit, void *context);
/* Who had a CPU, as KSL_PART_HELD. */
void ksl_visit_cpu(const struct ksl_history *history, int cpu, int64_t start, int64_t end,
		   ksl_stretch_visitor *visit, void *context);

/* What ksl_visit_sample() divides for this sample. Never KSL_VIEW_THREAD. */
enum ksl_view ksl_view_of(const struct ksl_sample *sample);

struct ksl_steps {
	const struct ksl_step *items;
	size_t count;
};

struct ksl_steps ksl_steps_of(const struct ksl_history *history, uint32_t task);
/* How many of the steps are at or before `time`. */
size_t ksl_steps_until(struct ksl_steps steps, int64_t time);
struct ksl_who ksl_holder_at(const struct ksl_history *history, int cpu, int64_t time);
struct ksl_who ksl_waker_of(const struct ksl_history *history, const struct ksl_step *step);

#endif
