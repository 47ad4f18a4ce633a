/* SPDX-License-Identifier: LGPL-2.1-only */

/* Supplies a walk with frames. A large trace's streams are shared out to a decoder on each core. */
#ifndef KSL_CTF_FEED_H
#define KSL_CTF_FEED_H

#include "readers/ctf/walk.h"

struct ksl_ctf_frame {
	struct ksl_buffer bytes;
	bool failed; /* then it is its stream's last */
	struct ksl_error error;
};

struct ksl_ctf_feed;

struct ksl_ctf_feed *ksl_ctf_feed_new(struct ksl_ctf *ctf, size_t type_count,
				      struct ksl_error *error);
/* A stream's next frame, valid until the one after is asked for. */
const struct ksl_ctf_frame *ksl_ctf_feed_next(struct ksl_ctf_feed *feed, size_t stream);
/* Lets later frames leave out the fields of a type. Call it at most once for each. */
void ksl_ctf_feed_skip(struct ksl_ctf_feed *feed, uint32_t type);
void ksl_ctf_feed_free(struct ksl_ctf_feed *feed);

#endif
