/* SPDX-License-Identifier: LGPL-2.1-only */

/* An explanation while it is put together. */
#ifndef KSL_BUILDER_H
#define KSL_BUILDER_H

#include "libcore/query/explain/causes.h"

struct ksl_builder {
	struct ksl_explanation result;
	const struct ksl_analysis *analysis;
	enum ksl_view view;
	struct ksl_causes causes;
	struct ksl_texts texts;
	KSL_ARRAY(struct ksl_waker) wakers;
	KSL_ARRAY(struct ksl_migration) migrations;
	KSL_ARRAY(const char *) findings, missing;
	KSL_ARRAY(struct ksl_stack) stacks;
	bool moved_unseen; /* it got another CPU than the one that it was last seen waiting for */
	bool has_wake;
	bool passed_over; /* its CPU chose to idle */
};

/* What the events prove, and which would have told more. */
void ksl_builder_add_findings(struct ksl_builder *builder);
void ksl_builder_add_missing(struct ksl_builder *builder);

static inline bool ksl_builder_is_wait_for_cpu(const struct ksl_builder *builder)
{
	return builder->view == KSL_VIEW_QUEUE || builder->view == KSL_VIEW_TIMER_AND_QUEUE;
}

#endif
