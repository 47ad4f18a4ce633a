/* SPDX-License-Identifier: LGPL-2.1-only */

/* Makes one trace of the recordings in a folder, and describes it. */
#ifndef KSL_CTF_SESSION_H
#define KSL_CTF_SESSION_H

#include "readers/ctf/decoder/graph.h"
#include "readers/ctf/decoder/stream.h"

struct session {
	struct graph graph;
	struct event_writer writer;
	KSL_ARRAY(struct stream) streams;
	uint16_t buffers;
};

/* The graph must be open. */
void open_session(struct session *session, struct ksl_buffer *description);

#endif
