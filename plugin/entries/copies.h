/* SPDX-License-Identifier: LGPL-2.1-only */

/* What a trace of entries keeps as its source_data. */
#ifndef KSL_COPIES_H
#define KSL_COPIES_H

#include "plugin/entries/decoder.h"

#include <stdatomic.h>

/* What the stream's methods need of a kshark_entry, with the trace's own time. */
struct ksl_copy {
	int64_t time;
	int64_t offset;
	int32_t pid;
	int16_t event_id;
	uint16_t visible;
};

struct ksl_cpu_copies {
	KSL_ARRAY(struct ksl_copy) entries;
};

struct ksl_stream_copies {
	struct kshark_data_stream *stream;
	const struct ksl_decoder *decoder;
	KSL_ARRAY(struct ksl_cpu_copies) cpus;
};

struct ksl_copies {
	KSL_ARRAY(struct ksl_stream_copies) streams;
	struct ksl_tracepoints types; /* a file's buffers share their event ids */
	struct ksl_trace *header;
	uint64_t count;
	atomic_bool abandoned;
};

void *ksl_copies_begin(struct ksl_trace *trace, struct ksl_cursor *cursor, struct ksl_error *error);
double ksl_copies_progress(const void *state);
void ksl_copies_end(void *state);

#endif
