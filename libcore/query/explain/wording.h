/* SPDX-License-Identifier: LGPL-2.1-only */

/* The words of explanations. */
#ifndef KSL_WORDING_H
#define KSL_WORDING_H

#include "libcore/base/string-list.h"
#include "libcore/base/text.h"
#include "libcore/query/explain/stretches.h"

/* The texts that a result owns. A zeroed one is empty. */
struct ksl_texts {
	struct ksl_buffer next; /* the one that is being written */
	struct ksl_strings kept;
	bool failed;
};

/* Keeps the next text, and begins an empty one. */
const char *ksl_texts_keep(struct ksl_texts *texts);
void ksl_texts_release(struct ksl_texts *texts);

struct ksl_actor ksl_actor_of(const struct ksl_analysis *analysis, struct ksl_who who);
struct ksl_actor ksl_actor_in(const struct ksl_analysis *analysis,
			      const struct ksl_stretch *stretch);
/* The task at the priority that it had at `time`. */
struct ksl_actor ksl_task_at(const struct ksl_analysis *analysis, uint32_t task, int64_t time);
/* "sensor-poll-167 (RT 90)", "interrupt eth0" */
void ksl_word_actor(struct ksl_buffer *text, struct ksl_actor actor);
/* `words`, in which "%" stands for the part's actor, or for the crowd that it pools. */
void ksl_word_with_actor(struct ksl_buffer *text, const char *words, const struct ksl_part *part);
void ksl_word_part(struct ksl_buffer *text, const struct ksl_part *part, enum ksl_cut cut);
/* "98%", rounded down, or "<1%". */
struct ksl_label ksl_format_share(double share);
#endif
