/* SPDX-License-Identifier: LGPL-2.1-only */

/* A walk over a trace that reads no fields. */
#ifndef KSL_HAS_EVENTS_H
#define KSL_HAS_EVENTS_H

#include <kslatency.h>

/*
 * Fails if the trace has nothing to show. It reads all events if `whole`, and else only the first.
 * `damaged`, which may be NULL, tells whether it met damage.
 */
bool ksl_trace_has_events(struct ksl_trace *trace, bool whole, bool *damaged,
			  struct ksl_error *error);

#endif
