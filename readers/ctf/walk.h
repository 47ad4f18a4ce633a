/* SPDX-License-Identifier: LGPL-2.1-only */

/* One walk through a CTF trace, with a lane for each stream. */
#ifndef KSL_CTF_WALK_H
#define KSL_CTF_WALK_H

#include "readers/ctf/process.h"

struct ksl_ctf_stream {
	struct ksl_text name; /* in the description */
	int16_t cpu;
	uint16_t buffer;
};

/* A trace's source_data. */
struct ksl_ctf {
	struct ksl_ctf_folders folders;
	struct ksl_buffer description;
	KSL_ARRAY(struct ksl_ctf_stream) streams;
	KSL_ARRAY(int) lost_cpus; /* of the streams that cannot be read at all */
	struct ksl_ctf_process
		*_Atomic unused; /* it described the trace; the first walk takes it */
};

void *ksl_ctf_begin(struct ksl_trace *trace, struct ksl_cursor *cursor, struct ksl_error *error);
double ksl_ctf_progress(const void *state);
void ksl_ctf_end(void *state);

#endif
