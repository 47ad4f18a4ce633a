/* SPDX-License-Identifier: LGPL-2.1-only */

/*
 * Cuts a sample into stretches that each have one cause, and that cover it exactly once. Its parts
 * stop at a sleep; its critical path goes on to whatever ended that sleep.
 */
#ifndef KSL_STRETCHES_H
#define KSL_STRETCHES_H

#include "libcore/query/explain/lookup.h"

struct ksl_stretch {
	enum ksl_part_kind kind;
	struct ksl_who who;
	int64_t start, end;
	int cpu;
	uint32_t on;	/* the task whose time it is, or KSL_NO_TASK */
	uint32_t depth; /* on a path: how many wakes lie between that and the sample's task */
};

/* The time from a timer's deadline until it was armed. No timer ever holds a CPU. */
static inline bool ksl_is_before_arming(enum ksl_part_kind kind, enum ksl_actor_kind actor)
{
	return kind == KSL_PART_TIMER_LATE && actor == KSL_ACTOR_TIMER;
}

/* Some of a task's or a CPU's time, whose stretches are the same in any sample that it is part of.
 */
struct ksl_span {
	int64_t start, end;
	uint32_t task; /* KSL_NO_TASK for a CPU's time */
	int16_t cpu;
	uint8_t kind; /* enum ksl_part_kind, of a CPU's stretches */
};

/* A task's time on a path, with all that is needed to go on from there. */
struct ksl_link {
	int64_t start, end;
	int64_t at;    /* its sleeps must have ended by then */
	uint32_t ties; /* wakes at that very time on the way here */
	uint32_t task;
};

enum ksl_cut { KSL_CUT_PARTS, KSL_CUT_PARTS_BY_FUNCTION, KSL_CUT_PATH };

struct ksl_pending;

/* Set the members before `stops`, and release it after any number of walks. */
struct ksl_walk {
	const struct ksl_analysis *analysis;
	enum ksl_cut cut;
	void (*visit)(const struct ksl_stretch *stretch, void *context);
	/* May be NULL. It gets long spans uncut, so that those which overlap can be cut once. */
	void (*put_off)(struct ksl_span span, void *context);
	void *context;
	/* May be NULL. It gets what lies at `link_depth` on a path, in no particular order. */
	void (*put_off_link)(struct ksl_link link, void *context);
	uint32_t link_depth;

	bool stops; /* a visitor may set it, and so does a lack of memory */
	KSL_ARRAY(uint32_t)
	chain; /* during a visit: the tasks from the sample's own on, by depth */
	KSL_ARRAY(struct ksl_pending) pending;
	struct ksl_map quota_timers; /* by task */
};

void ksl_walk_sample(struct ksl_walk *walk, const struct ksl_sample *sample);
/* Only what lies within the span is put off. */
void ksl_walk_span(struct ksl_walk *walk, struct ksl_span span);
void ksl_walk_link(struct ksl_walk *walk, struct ksl_link link);
void ksl_walk_release(struct ksl_walk *walk);

/* Whose time is divided for a sample. */
struct ksl_viewpoint {
	enum ksl_view view; /* never KSL_VIEW_THREAD */
	uint32_t task;
};

struct ksl_viewpoint ksl_viewpoint_of(const struct ksl_sample *sample);

/* ---- Between the walks ---- */

/* Divides `whole` among those who had its CPU. Where that is `whole.on`, the kind becomes `own`. */
void ksl_walk_cpu(struct ksl_walk *walk, struct ksl_stretch whole, enum ksl_part_kind own);
/* The same for a wait, which is put off if it is long. */
void ksl_walk_queue(struct ksl_walk *walk, struct ksl_stretch whole);
void ksl_walk_path(struct ksl_walk *walk, uint32_t task, int64_t start, int64_t end);
/* Visits a stretch of a path, less what a suspend, a reclaim or a fault takes of it. */
void ksl_visit_step(struct ksl_walk *walk, struct ksl_stretch stretch);

#endif
