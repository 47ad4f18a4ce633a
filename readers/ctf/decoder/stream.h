/* SPDX-License-Identifier: LGPL-2.1-only */

/* Turns one stream's messages into items. */
#ifndef KSL_CTF_STREAM_H
#define KSL_CTF_STREAM_H

#include "readers/ctf/decoder/event.h"

struct stream {
	bt_message_iterator *iterator;
	bt_message_array_const messages;
	uint64_t next, count;
	bool ended;
	struct ksl_error failure; /* why, if it ended too soon */

	const char *cut; /* NULL, or why its file ends too soon */

	const bt_stream *source;
	int16_t cpu;
	int64_t packet_start;	   /* or 0 */
	int64_t overwritten_until; /* or 0 */
};

static inline const bt_stream_class *class_of(const struct stream *stream)
{
	return bt_stream_borrow_class_const(stream->source);
}

/* Looks at the first messages. Fails if there are none. `folders` are those of its recording. */
struct stream open_stream(bt_message_iterator *iterator, const bt_value *folders);
/* Always takes the same number of messages, so that a new decoder cuts the same frames. */
void read_stream(struct stream *stream, struct event_writer *writer, struct ksl_buffer *frame);

#endif
