/* SPDX-License-Identifier: LGPL-2.1-only */

/* A running decoder, as the reader sees it. */
#ifndef KSL_CTF_PROCESS_H
#define KSL_CTF_PROCESS_H

#include "readers/ctf/folders.h"
#include "readers/ctf/protocol.h"

struct ksl_ctf_process;

/* Puts its first frame in `description`. NULL on failure. */
struct ksl_ctf_process *ksl_ctf_start(const struct ksl_ctf_folders *folders,
				      struct ksl_buffer *description, struct ksl_error *error);
void ksl_ctf_stop(struct ksl_ctf_process *process);

/* If the decoder has died, the next frame will fail. */
void ksl_ctf_ask(struct ksl_ctf_process *process, struct ksl_ctf_request request);
bool ksl_ctf_receive(struct ksl_ctf_process *process, struct ksl_buffer *frame,
		     struct ksl_error *error);

/* Takes the next item off a frame. False at its end. */
static inline bool ksl_ctf_take_item(struct ksl_text *frame, struct ksl_ctf_item *item,
				     struct ksl_text *bytes)
{
	if (frame->length < sizeof(*item))
		return false;
	memcpy(item, frame->bytes, sizeof(*item));
	if (item->size > frame->length - sizeof(*item))
		return false;
	*bytes = (struct ksl_text){frame->bytes + sizeof(*item), item->size};
	frame->bytes += sizeof(*item) + item->size;
	frame->length -= sizeof(*item) + item->size;
	return true;
}

#endif
