/* SPDX-License-Identifier: LGPL-2.1-only */

/* Frames for the reader. */
#ifndef KSL_CTF_OUTPUT_H
#define KSL_CTF_OUTPUT_H

#include "readers/ctf/protocol.h"

/* Padding is zeroed too, since descriptions are compared as bytes. */
static inline void begin_item(struct ksl_ctf_item *item, enum ksl_ctf_kind kind)
{
	memset(item, 0, sizeof(*item));
	item->kind = (uint16_t)kind;
}

static inline void add_item(struct ksl_buffer *frame, struct ksl_ctf_item *item, const void *bytes,
			    size_t size)
{
	item->size = (uint32_t)size;
	ksl_buffer_add(frame, item, sizeof(*item));
	ksl_buffer_add(frame, bytes, size);
}

#define TEXTS(...) ((const char *const[]){__VA_ARGS__, NULL})

void add_texts(struct ksl_buffer *frame, struct ksl_ctf_item *item, const char *const *texts);
void add_message(struct ksl_buffer *frame, enum ksl_ctf_kind kind, const char *message);
void send_frame(const struct ksl_buffer *frame);

/* Tells the reader, and ends the program. `folder` is below the root, or "". */
KSL_PRINTF(2) _Noreturn void fail_in(const char *folder, const char *format, ...);
#define fail(...) fail_in("", __VA_ARGS__)

static inline void need_memory(bool got_it)
{
	if (!got_it)
		fail("out of memory");
}

#endif
