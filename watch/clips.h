/* SPDX-License-Identifier: LGPL-2.1-only */

/*
 * The worst samples so far, and their files. Changes gather under hidden names, and take effect
 * together with the summary.
 */
#ifndef KSL_WATCH_CLIPS_H
#define KSL_WATCH_CLIPS_H

#include "watch/cut.h"
#include "watch/folder.h"

struct ksl_clip {
	struct ksl_caught caught;
	struct ksl_cut cut;
	struct ksl_strings texts;
	struct ksl_buffer cause;
	struct ksl_label file;	 /* the name that it has now */
	struct ksl_label ranked; /* and the one for its rank */
	bool is_published;
	bool is_last_cut; /* of a hang: what it rests on has left the ring */
	bool is_news;	  /* it was cut or has ended, and nobody has heard of that */
};

typedef KSL_ARRAY(struct ksl_clip *) ksl_clip_list;

/* Set `folder` and `cutter`. */
struct ksl_clips {
	struct ksl_folder *folder;
	struct ksl_cutter cutter;
	ksl_clip_list ranked;	 /* worst first */
	ksl_clip_list published; /* what the folder shows */
	bool has_changed;	 /* in more than the length of a hang */
	bool is_in_disorder;	 /* a rename has failed, so a further one might overwrite a clip */
	uint64_t made;
};

/* Cuts a clip, which is in no list yet. */
struct ksl_clip *ksl_clips_cut(struct ksl_clips *clips, const struct ksl_sample *sample,
			       struct ksl_error *error);
/* The sample has grown or ended, beyond what its clip holds. */
bool ksl_clip_update(struct ksl_clip *clip, const struct ksl_sample *sample);
/* For one that is not ranked, or no longer. A published one lasts until the next publication. */
void ksl_clips_discard(struct ksl_clips *clips, struct ksl_clip *clip);
/* Gives the ranked clips their names, and writes the summary. Without room, nothing changes. */
bool ksl_clips_publish(struct ksl_clips *clips, const struct ksl_analysis *results,
		       struct ksl_error *error);
void ksl_clips_release(struct ksl_clips *clips);

/* Ranks the samples and hangs of a take that are among the worst. It is in ranking.c. */
bool ksl_clips_rank(struct ksl_clips *clips, const struct ksl_watch_settings *settings,
		    const struct ksl_analysis *take, bool is_last, struct ksl_error *error);

#endif
