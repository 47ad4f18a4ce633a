/* SPDX-License-Identifier: LGPL-2.1-only */

/* function_graph's calls, as funcgraph_entry and funcgraph_exit events. */
#ifndef KSL_TEXT_GRAPH_H
#define KSL_TEXT_GRAPH_H

#include "readers/text/columns.h"
#include "readers/text/decoder.h"

struct ksl_call {
	uint32_t function; /* its entry in `functions` */
	int64_t depth, time, duration;
};

/* Starts zeroed. */
struct ksl_graph {
	struct ksl_map functions;
	struct ksl_map open_calls; /* by task and depth */
	bool in_leaf;		   /* the line of `leaf` has an exit yet to give */
	struct ksl_call leaf;
	int64_t clock; /* for lines without a time: their durations, laid end to end */
};

void ksl_graph_release(struct ksl_graph *graph);
void ksl_graph_tell(const struct ksl_graph *graph, struct ksl_buffer *place);
bool ksl_graph_resume(struct ksl_graph *graph, struct ksl_text *place);
/* After lost events, a closing brace may belong to another call. */
void ksl_graph_forget(struct ksl_graph *graph);
/* From "f() {", "f();" or "}". The event has its pid and CPU; this gives it its time. */
bool ksl_graph_decode(struct ksl_graph *graph, struct ksl_decoder *decoder,
		      const struct ksl_columns *columns);
bool ksl_graph_end_leaf(struct ksl_graph *graph, struct ksl_decoder *decoder);

#endif
