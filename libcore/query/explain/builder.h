/* SPDX-License-Identifier: LGPL-2.1-only */

/* An explanation while it is put together. */
#ifndef KSL_BUILDER_H
#define KSL_BUILDER_H

#include "libcore/query/explain/causes.h"

/* A step of the path, as the walk gave it. */
struct ksl_path_piece {
	struct ksl_stretch stretch;
	uint32_t cause; /* its number */
};

/* The tasks that lead from the sample's own to a stretch of its path, by depth. */
typedef KSL_ARRAY(uint32_t) ksl_chain;

struct ksl_builder {
	struct ksl_explanation result;
	const struct ksl_analysis *analysis;
	struct ksl_viewpoint from;
	struct ksl_causes parts, causes;
	struct ksl_storage *storage; /* of the next two */
	KSL_ARRAY(struct ksl_path_piece) pieces;
	KSL_ARRAY(struct ksl_path_step) path;
	struct ksl_stretch main_stretch; /* the longest of the first cause */
	ksl_progress *progress;
	void *context;
	bool cancelled;
	struct ksl_texts texts;
	KSL_ARRAY(struct ksl_waker) wakers;
	KSL_ARRAY(struct ksl_migration) migrations;
	KSL_ARRAY(const char *) findings, missing;
	KSL_ARRAY(struct ksl_stack) stacks;
	bool moved_unseen; /* it got another CPU than the one that it was last seen waiting for */
	bool has_wake;
	bool was_throttled;
};

/* Cuts the sample into its parts and its path. */
void ksl_builder_add_causes(struct ksl_builder *builder);
/* Its items are the caller's to free. If it has none, the builder has failed. */
ksl_chain ksl_builder_chain_to(struct ksl_builder *builder, const struct ksl_stretch *stretch);
/* The depth of the task that holds the lock which the chain's first awaits at `time`, or 0. */
size_t ksl_depth_of_holder(const struct ksl_history *history, ksl_chain chain, int64_t time);
void ksl_builder_word_sentence(struct ksl_builder *builder);
/* Keeps the text that was just written as a finding. */
void ksl_builder_keep_finding(struct ksl_builder *builder);
void ksl_builder_add_path_findings(struct ksl_builder *builder);
/* What the events prove, and which would have told more. */
void ksl_builder_add_findings(struct ksl_builder *builder);
void ksl_builder_add_missing(struct ksl_builder *builder);

/* Whether this much time is at least that share of the sample. */
static inline bool ksl_builder_reaches(const struct ksl_builder *builder, int64_t duration,
				       double share)
{
	return duration > 0 && (double)duration >= share * (double)builder->result.sample.duration;
}

static inline struct ksl_label ksl_builder_duration(const struct ksl_builder *builder,
						    int64_t duration)
{
	return ksl_format_duration((double)duration, builder->analysis->summary.unit);
}

static inline void ksl_builder_word_task(struct ksl_builder *builder, const char *before,
					 uint32_t task, int64_t time)
{
	ksl_buffer_add_string(&builder->texts.next, before);
	ksl_word_actor(&builder->texts.next, ksl_task_at(builder->analysis, task, time));
}

static inline bool ksl_builder_is_wait_for_cpu(const struct ksl_builder *builder)
{
	return builder->from.view == KSL_VIEW_QUEUE ||
	       builder->from.view == KSL_VIEW_TIMER_AND_QUEUE;
}

#endif
