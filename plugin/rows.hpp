// SPDX-License-Identifier: LGPL-2.1-only
#pragma once

#include "plugin/entries/entries.h"

namespace ksl {

// KernelShark's entries of all streams, in time order. Valid until control returns to it.
struct Rows {
	kshark_entry **entries = nullptr;
	size_t count = 0;
};

// NULL if there is none. Not for use while KernelShark loads on another thread.
inline kshark_data_stream *streamById(int id)
{
	kshark_context *context = nullptr;
	return kshark_instance(&context) ? kshark_get_data_stream(context, id) : nullptr;
}

} // namespace ksl
