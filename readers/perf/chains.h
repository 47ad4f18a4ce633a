/* SPDX-License-Identifier: LGPL-2.1-only */

/*
 * Shows a sample's call chain as the field `callchain`. The kernel's part of the chain is appended
 * to a copy of the record, and its place is written over the common fields, which have been read.
 */
#ifndef KSL_PERF_CHAINS_H
#define KSL_PERF_CHAINS_H

#include "readers/tracepoint/tracepoints.h"

#define KSL_CHAIN_FIELD "callchain"

/* A zeroed one is empty; free(by_type.items) releases it. */
struct ksl_perf_chains {
	KSL_ARRAY(struct ksl_perf_chained {
		bool has_chain;
		uint32_t tail; /* the offset of a field that runs to the record's end, or 0 */
	})
	by_type;
};

/* Gives the field to the type with this format id, if there is one. False when memory runs out. */
bool ksl_perf_chains_declare(struct ksl_perf_chains *chains, const struct ksl_tracepoints *points,
			     uint64_t id);
/* Points a decoded event at `copy`, if its type has the field. False when memory runs out. */
bool ksl_perf_chains_attach(const struct ksl_perf_chains *chains, struct ksl_text chain, bool swap,
			    struct ksl_buffer *copy, struct ksl_event *event);
/* Adds the event's chain, which no print format knows of, to its printed line. */
void ksl_perf_chains_print(const struct ksl_perf_chains *chains, struct ksl_trace *trace,
			   const struct ksl_event *event, struct ksl_buffer *line);

#endif
