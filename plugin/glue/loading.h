/* SPDX-License-Identifier: LGPL-2.1-only */

/* Who loads a stream's entries, and which of them. */
#ifndef KSL_LOADING_H
#define KSL_LOADING_H

#include "plugin/load/excerpt.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Has our reader load the stream, if it is one of KernelShark's own. */
void ksl_loading_attach(struct kshark_data_stream *stream);
/* A stream that has an excerpt goes on loading just that. */
void ksl_loading_detach(struct kshark_data_stream *stream);
/* Loads then seek by what an analysis has left in `walked`, which must outlast the attachment. */
void ksl_loading_seek_as(struct kshark_data_stream *stream, const struct ksl_trace *walked);
/* The excerpt with the events around `wanted`. `summary` is that of the whole trace. */
bool ksl_loading_find_excerpt(struct kshark_data_stream *stream, const struct ksl_summary *summary,
			      struct ksl_range wanted, struct ksl_range *excerpt);

#ifdef __cplusplus
}
#endif

#endif
