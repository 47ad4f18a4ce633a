/* SPDX-License-Identifier: LGPL-2.1-only */

/*
 * A KernelShark stream over a store. An entry's offset is its event's in the store, or for a loss
 * the number of lost events. All buffers of a file share the stream, since a session can restore
 * only those buffers that KernelShark's own reader has opened.
 */
#ifndef KSL_STREAM_H
#define KSL_STREAM_H

#include "plugin/input/store.h"

#include <libkshark.h>

static inline struct ksl_store *ksl_store_of(const struct kshark_data_stream *stream)
{
	return ((const struct kshark_generic_stream_interface *)stream->interface)->handle;
}

struct kshark_generic_stream_interface ksl_stream_methods(struct ksl_store *store);
ssize_t ksl_stream_load(struct kshark_data_stream *stream, struct kshark_context *context,
			struct kshark_entry ***loaded);

#endif
